"""Replacing a file in one step, and clearing what a killed run left behind.

A run holds its temporary file locked, and the system lifts the lock however the run ends. So a file that can be
locked belongs to no live run. On Windows an open file can't be deleted, which does the same.
"""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from jolt_assets._base.files import reason

if sys.platform != "win32":
    import fcntl

_TEMPORARY = re.compile(r"\.(?P<marked>jolt-assets-)?[0-9a-f]{16}\.tmp")
# An earlier release neither marked nor locked its temporary files, so their age and content have to tell.
_UNMARKED_SECONDS = 3600
_UNMARKED_CONTENT = re.compile(rb"\A\x89JCOL|joltphysics-authoring|jolt-assets")
_UNMARKED_BYTES = 1024
_ATTEMPTS = 5
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds
_IN_USE = "Another program may have it open, such as the game, an editor or a virus scanner: close that, and try again"
_NAMES_PER_SWEEP = 100
_sweeps_to_skip: dict[Path, int] = {}


def replace_file(target: Path, content: bytes) -> None:
    """Write a file in one step, keeping its permissions. Raises OSError, and then the old one is whole."""
    mode = mode_of_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    # For an instant the temporary file is not locked, and another run may clear it.
    for _ in range(_ATTEMPTS - 1):
        with suppress(FileNotFoundError):
            return _write_and_rename(target, content, mode)
    return _write_and_rename(target, content, mode)


def mode_of_writable(target: Path) -> int | None:
    """Return a file's permissions, or None if it is new. Raises OSError if it can't be replaced."""
    try:
        mode = target.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.isdir(nearest := next(filter(os.path.lexists, target.parents), target.parent)):
            raise OSError(errno.ENOTDIR, f"{nearest.name} is not a folder") from None
        return None
    if not (stat.S_ISREG(mode) and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only, or not a regular file")
    return stat.S_IMODE(mode)


def clear_temporaries(folder: Path) -> None:
    """Delete the temporary files that killed runs left in a folder.

    A process lists a large folder only now and then, so that thousands of calls to `save` take linear time.
    """
    if _sweeps_to_skip.get(folder):
        _sweeps_to_skip[folder] -= 1
        return
    with suppress(OSError):
        names = os.listdir(folder)
        _sweeps_to_skip[folder] = len(names) // _NAMES_PER_SWEEP
        for name in filter(None, map(_TEMPORARY.fullmatch, names)):
            with suppress(OSError):
                _delete_if_abandoned(folder / name[0], is_marked=bool(name["marked"]))


def _write_and_rename(target: Path, content: bytes, mode: int | None) -> None:
    temporary = target.parent / f".jolt-assets-{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # where a drive has no locks, nothing is cleared either
                _lock(file)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            if mode is not None:
                temporary.chmod(mode)
            if sys.platform == "win32":  # which renames no open file
                file.close()
            _rename(temporary, target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _rename(temporary: Path, target: Path) -> None:
    """Put a file in place. Windows refuses while a program has either open, which for a scanner is only a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(temporary, target)
        time.sleep(pause)
    try:
        os.replace(temporary, target)
    except PermissionError as error:
        raise OSError(error.errno, f"{reason(error).rstrip('.')}. {_IN_USE}") from error


def _delete_if_abandoned(path: Path, *, is_marked: bool) -> None:
    """Delete a temporary file. Raises OSError if a live run holds it."""
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return
    with path.open("r+b") as file:
        _lock(file)
        is_old = time.time() - status.st_mtime > _UNMARKED_SECONDS
        is_ours = is_marked or (is_old and _UNMARKED_CONTENT.search(file.read(_UNMARKED_BYTES)))
    if is_ours:
        path.unlink()


def _lock(file: BinaryIO) -> None:
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
