"""Turns an exception into one line that names the cause."""

import contextlib
import errno
import os
import sys

from jolt_assets import JoltAssetsError
from jolt_assets._base.files import reason
from jolt_assets_cli._console.interrupts import raise_if_interrupted
from jolt_assets_cli._console.terminal import complain

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


def explain_failure(error: Exception) -> None:
    """Say why a command could not run, if there is anywhere left to say it."""
    raise_if_interrupted()
    with contextlib.suppress(OSError):
        sys.stdout.flush()  # so that in a shared log the complaint follows the report
    if message := _cause(error):
        with contextlib.suppress(OSError):
            complain(message)


def _cause(error: Exception) -> str | None:
    if isinstance(error, JoltAssetsError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if not isinstance(error, OSError):
        if os.environ.get("JOLT_ASSETS_DEBUG"):
            raise error
        return f"internal fault, {error!r}. Please report it; JOLT_ASSETS_DEBUG=1 shows where it arose."
    if error.filename is not None:
        return f"{error.filename}: {reason(error)}"
    if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL):
        return None  # the reader has had enough; Windows calls that an invalid argument
    if isinstance(error, FileNotFoundError) and not _has_current_folder():
        return "the current folder no longer exists"
    return f"cannot write: {reason(error)}" if error.errno in _WRITE_FAILURES else reason(error)


def _has_current_folder() -> bool:
    try:
        return bool(os.getcwd())
    except OSError:
        return False
