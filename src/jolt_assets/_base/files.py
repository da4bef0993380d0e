"""Reading files, with a limit."""

from __future__ import annotations

import errno
import os
import re
import stat
from pathlib import Path
from typing import NamedTuple, TypeAlias

from jolt_assets._base import limits

StrPath: TypeAlias = str | os.PathLike[str]

_NULL_DEVICE = re.compile(r"(/dev/null|(?i:(//\./)?nul:?))(/|$)")


class FileTooLargeError(OSError):
    """A file is past the limit that its reader set."""

    def __init__(self, size: int) -> None:
        super().__init__(errno.EFBIG, f"the file is too large, at {size:,} bytes")
        self.size = size


class Stamp(NamedTuple):
    """A file's identity and state, which differ after any write, replacement or change of permissions."""

    device: int
    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, file: Path | int) -> Stamp | None:
        try:
            status = os.stat(file)
        except (OSError, ValueError):
            return None
        return cls(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def read_bounded(path: Path, limit: int) -> bytes:
    """Read a regular file of at most `limit` bytes, or raise OSError without reading it."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
        raise OSError(errno.EINVAL, "it is not a regular file")
    if status.st_size > limit:
        raise FileTooLargeError(status.st_size)
    with path.open("rb", buffering=0) as file:
        return file.read()


def read_if_present(path: Path, limit: int = limits.MAX_DOCUMENT_BYTES) -> bytes:
    """Return a file's bytes, which are empty if it can't be read."""
    try:
        return read_bounded(path, limit)
    except (OSError, ValueError):
        return b""


def is_null_device(path: StrPath) -> bool:
    """Return whether a path is /dev/null or NUL, or lies in it. Both work everywhere, so a script can be shared."""
    return bool(_NULL_DEVICE.match(Path(path).as_posix()))


def holds(path: Path, content: bytes) -> bool:
    """Return whether a file already has this content. Text may have CRLF, as Git on Windows checks it out."""
    present = read_if_present(path)
    is_text = path.suffix.lower() not in (".jcol", ".glb")
    return present == content or (is_text and present.replace(b"\r\n", b"\n") == content)


def reason(error: OSError) -> str:
    """The system's words for a failure, without the number and the path."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def is_lfs_pointer(data: bytes) -> bool:
    """Whether this is the stand-in that Git leaves when a large file has not been fetched."""
    return data.startswith(b"version https://git-lfs")
