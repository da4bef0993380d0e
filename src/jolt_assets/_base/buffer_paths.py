"""Finds the file that a shape's `buffer` names, with the same result on every system."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from jolt_assets._base.errors import JoltAssetsError

ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][A-Za-z0-9+.-]*:")  # a root, a share, a drive or a URL
_UNPORTABLE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)


class BufferPathError(JoltAssetsError):
    """A buffer path leads to no file. `code` is that of the finding which `validate` would report."""

    def __init__(self, code: str, message: str, context: str = "", similar: str | None = None) -> None:
        super().__init__(code, message, context)
        self.similar = similar
        """The path that was probably meant."""


def buffer_parts(reference: str) -> list[str]:
    """The folders and file name of a buffer path, which may use either slash."""
    if ABSOLUTE.match(reference):
        raise BufferPathError("bad-buffer-path", "the buffer path is absolute", reference)
    if found := _UNPORTABLE.search(reference):
        message = f"the buffer path holds {found[0]!r}, which Windows does not allow in a file name"
        raise BufferPathError("bad-buffer-path", message, reference)
    parts: list[str] = []
    for part in reference.replace("\\", "/").split("/"):
        if part == "..":
            if not parts:
                raise _outside(reference)
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    if not parts:
        raise BufferPathError("bad-buffer-path", "the buffer path names no file", reference)
    if device := next(filter(WINDOWS_DEVICE.match, parts), None):
        raise BufferPathError("bad-buffer-path", f"on Windows {device!r} names a device, not a file", reference)
    return parts


def resolve_buffer(folder: Path, reference: str) -> Path:
    """The file that a buffer path names, in or below `folder` and in exactly that letter case."""
    parts = buffer_parts(reference)
    on_disk: list[str] = []
    for depth, part in enumerate(parts):
        if not _leads_into(folder, on_disk):  # not even the names in a linked folder are read
            raise _outside(reference)
        # Asking the folder, not opening the file, finds a wrong case on Windows and macOS too.
        names = _names_in(folder.joinpath(*on_disk), wanted=part)
        spellings = names.get(_folded(part))
        if not spellings:
            raise _missing(reference, on_disk, parts[depth:], names)
        on_disk.append(part if part in spellings else min(spellings))
    if not _leads_into(folder, on_disk):
        raise _outside(reference)
    if list(map(_composed, on_disk)) != list(map(_composed, parts)):
        message = "the buffer path is in the wrong letter case, so it fails wherever case matters"
        raise BufferPathError("buffer-wrong-case", message, reference, "/".join(on_disk))
    return folder.joinpath(*on_disk)


def _leads_into(folder: Path, parts: list[str]) -> bool:
    """Whether a path is still in its folder once links are followed."""
    return not parts or Path(os.path.realpath(folder.joinpath(*parts))).is_relative_to(os.path.realpath(folder))


def _outside(reference: str) -> BufferPathError:
    return BufferPathError("bad-buffer-path", "the buffer path leads outside the document's folder", reference)


def _missing(reference: str, found: list[str], rest: list[str], names: dict[str, list[str]]) -> BufferPathError:
    from difflib import get_close_matches

    suffix = Path(_folded(rest[0])).suffix
    candidates = [name for name in names if not suffix or name.endswith(suffix)]
    close = get_close_matches(_folded(rest[0]), candidates, n=1, cutoff=0.8)
    similar = "/".join([*found, names[close[0]][0], *rest[1:]]) if close else None
    return BufferPathError("buffer-missing", "the buffer file does not exist", reference, similar)


def _composed(name: str) -> str:
    """Return a name with its accents composed. macOS may store an accented letter as two code points."""
    return unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return _composed(name).casefold()


def _names_in(folder: Path, wanted: str) -> dict[str, list[str]]:
    """A folder's entries by their folded names, listed once for all the documents that share it."""
    try:
        key = (folder.absolute(), folder.stat().st_mtime_ns)
        names = _listing(*key)
        if (wanted in names.get(_folded(wanted), ())) != os.path.lexists(folder / wanted):
            _listing.cache_clear()  # it may have changed within one tick of the clock
            names = _listing(*key)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError:  # so that opening the file succeeds, or gives the real cause
        return {_folded(wanted): [wanted]}
    return names


@lru_cache(maxsize=16)
def _listing(folder: Path, _changed: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_folded(name), []).append(name)
    return names
