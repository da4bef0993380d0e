"""Reading with a limit, and writing all or nothing."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from pathlib import Path
from typing import TypeAlias

from jolt_assets._errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]


class FileTooLargeError(OSError):
    """A file is past the limit that its reader set."""

    def __init__(self, size: int) -> None:
        super().__init__(errno.EFBIG, f"the file is too large, at {size:,} bytes")
        self.size = size


def read_bounded(path: Path, limit: int) -> bytes:
    """Read a regular file of at most `limit` bytes, or raise OSError without reading it."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
        raise OSError(errno.EINVAL, "it is not a regular file")
    if status.st_size > limit:
        raise FileTooLargeError(status.st_size)
    return path.read_bytes()


def reason(error: OSError) -> str:
    """The system's words for a failure, without the number and the path."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def write_atomically(path: StrPath, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions; a failure leaves the old one whole."""
    target = Path(os.path.realpath(path))  # write through a symlink, not over it
    temporary = target.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only, or not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        temporary.replace(target)
    except OSError as error:
        raise InputError("cannot-write", f"cannot write the file: {reason(error)}", str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def is_lfs_pointer(data: bytes) -> bool:
    """Whether this is the stand-in that Git leaves when a large file has not been fetched."""
    return data.startswith(b"version https://git-lfs")
