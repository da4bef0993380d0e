"""Deleting the buffers that a document has given up, unless another document names them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from jolt_assets._base import limits
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.files import FileTooLargeError, Stamp, is_lfs_pointer, read_bounded, read_if_present
from jolt_assets._base.inputs import buffers_named_in
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import new_file
from jolt_assets._check.source import large_file_is_ours
from jolt_assets._cook.buffer_names import cooked_names_in, is_intact

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_AFTER_A_SLASH = re.compile(r'(?<=[/\\])[^"/\\]*')
_MOST_BYTES_HELD = 128 * limits.MEBIBYTE


def remove_old_buffers(given_up: Mapping[Path, set[str]], suffixes: set[str]) -> None:
    """Delete buffers, given as names by folder, that are as `cook` wrote them and that no document names.

    A document is a JSON file, or one with any of `suffixes`. Where one can't be read, the buffers below it stay.
    """
    users = _Users(suffixes)
    for folder, names in given_up.items():
        with suppress(OSError):  # a buffer that stays behind does no harm
            for batch in _batches(folder, names - users.names_used_in(folder)):
                _remove(folder, batch, users)


def unused_buffers(folder: Path, names: set[str]) -> set[str]:
    """Return those of a folder's buffers that no document names. None count as unused if there is no telling."""
    try:
        return names - _Users(set()).names_used_in(folder)
    except OSError:
        return set()


def _batches(folder: Path, names: set[str]) -> Iterator[dict[str, bytes]]:
    """Yield the content of the intact buffers by name, no more at a time than memory should hold."""
    batch: dict[str, bytes] = {}
    size = 0
    for name in sorted(names):
        content = read_if_present(folder / name, limits.MAX_BUFFER_BYTES)
        if is_intact(name, content) and not os.path.islink(folder / name):
            batch[name] = content
            size += len(content)
        if size > _MOST_BYTES_HELD:
            yield batch
            batch = {}
            size = 0
    if batch:
        yield batch


def _remove(folder: Path, buffers: dict[str, bytes], users: _Users) -> None:
    """Delete buffers, and put back any that another run has taken up meanwhile.

    That run looks for its buffers again after writing its document, so one of the two notices, without a lock.
    """
    for name in buffers:
        with suppress(OSError):
            (folder / name).unlink()
    for name in users.names_used_in(folder) & buffers.keys():
        if not os.path.lexists(folder / name):
            Guard(force=True).write(Output(folder / name, buffers[name], new_file))


class _Users:
    """Finds the buffers that documents name, and reads a document again only if it has changed."""

    def __init__(self, suffixes: set[str]) -> None:
        self._suffixes = tuple(suffixes)
        self._known: dict[tuple[Path, bool], tuple[Stamp | None, set[str]]] = {}

    def names_used_in(self, folder: Path) -> set[str]:
        """Return the buffer names in the documents of a folder and of all above it. Raises OSError."""
        starts = {Path(os.path.abspath(folder)), Path(os.path.realpath(folder))}
        names: set[str] = set()
        for above in {above for start in starts for above in (start, *start.parents)}:
            for name in os.listdir(above):
                if ".json" in name.lower() or name.lower().endswith(self._suffixes):
                    names |= self._names_in(above / name, is_above=above not in starts)
        return names

    def _names_in(self, path: Path, *, is_above: bool) -> set[str]:
        key, stamp = (path, is_above), Stamp.of(path)
        if key not in self._known or self._known[key][0] != stamp:
            self._known[key] = stamp, _read_names(path, is_above=is_above) if os.path.isfile(path) else set()
        return self._known[key][1]


def _read_names(document: Path, *, is_above: bool) -> set[str]:
    """Return the buffer names in a file, however they are spelt. Raises OSError if there is no telling."""
    try:
        content = read_bounded(document, limits.MAX_DOCUMENT_BYTES)
    except FileNotFoundError:
        return set()
    except FileTooLargeError:
        if large_file_is_ours(document):
            raise
        return set()
    if is_lfs_pointer(content):
        raise OSError("the file has not been fetched")
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), decode_text(content).text)
    if is_above and not os.path.islink(document):  # a bare name is then of another buffer, in its own folder
        text = '"'.join(_AFTER_A_SLASH.findall(text))
    links = filter(os.path.islink, buffers_named_in(content, document.parent))
    return cooked_names_in(text.lower()) | {os.path.basename(os.path.realpath(link)) for link in links}
