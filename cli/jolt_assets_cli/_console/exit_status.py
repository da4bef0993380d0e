"""The exit statuses of every command."""

CLEAN = 0
FAILED = 1
COULD_NOT_RUN = 2
INTERRUPTED = 130
