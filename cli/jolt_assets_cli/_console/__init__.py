"""The process and its terminal: exit statuses, signals, safe text and the progress bar."""
