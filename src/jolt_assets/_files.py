"""Reading with a limit, and writing all or nothing."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from pathlib import Path
from typing import TypeAlias

from jolt_assets import _limits as limits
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


def read_if_present(path: Path, limit: int = limits.MAX_DOCUMENT_BYTES) -> bytes:
    """A file's bytes, or none if it can't be read."""
    try:
        return read_bounded(path, limit)
    except (OSError, ValueError):
        return b""


def holds(path: Path, content: bytes) -> bool:
    """Whether a file needs no writing. Git on Windows checks text out with CRLF."""
    present, is_text = read_if_present(path), path.suffix.lower() not in (".jcol", ".glb")
    return present == content or (is_text and present.replace(b"\r\n", b"\n") == content)


def reason(error: OSError) -> str:
    """The system's words for a failure, without the number and the path."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def write_atomically(path: StrPath, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions; a failure leaves the old one whole."""
    target = Path(os.path.realpath(path))  # write through a symlink, not over it
    temporary = target.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        old_mode = _mode_of_writable(target)
        _make_folder(target.parent)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None:
            temporary.chmod(old_mode)
        temporary.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_new(path: Path, data: bytes) -> bool:
    """Write a file, whole or not at all, unless something has that name. Tells whether it did."""
    if os.path.lexists(path):
        return False
    try:
        _make_folder(path.parent)
        path.touch(exist_ok=False)  # claims the name, even against another process
    except OSError as error:
        raise _cannot_write(path, error) from error
    try:
        write_atomically(path, data)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return True


def _mode_of_writable(target: Path) -> int | None:
    """A file's permissions, or None if it is new. Raises OSError if it must not be replaced, as for a link loop."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not (stat.S_ISREG(mode) and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only, or not a regular file")
    return stat.S_IMODE(mode)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise OSError(errno.ENOTDIR, f"{folder.name} is not a folder") from None


def _cannot_write(path: StrPath, error: OSError) -> InputError:
    return InputError("cannot-write", f"cannot write the file: {reason(error)}", str(path))


def is_lfs_pointer(data: bytes) -> bool:
    """Whether this is the stand-in that Git leaves when a large file has not been fetched."""
    return data.startswith(b"version https://git-lfs")
