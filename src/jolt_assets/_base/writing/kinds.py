"""Telling what a file is by its content, to decide whether an output may replace it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import is_lfs_pointer, read_if_present
from jolt_assets._base.formats import FORMAT, is_scenario
from jolt_assets._base.jcol_container import SIGNATURE

_END_BYTES = 64 * 1024
_BUFFER_START = SIGNATURE.partition(b"\r")[0]  # the rest does not survive a change of line ends


class Existing:
    """A file that stands where an output would go. Only its two ends are read, until more is asked for."""

    def __init__(self, path: Path) -> None:
        """Read the two ends of a file. Raises OSError."""
        self.path = path
        with path.open("rb") as file:
            self.first_bytes = file.read(_END_BYTES)
            self._size = file.seek(0, os.SEEK_END)
            file.seek(max(0, self._size - _END_BYTES))
            self._last_bytes = file.read()

    @cached_property
    def head(self) -> str:
        """The start of the text, with LF line ends and no byte order mark."""
        return decode_text(self.first_bytes).text.replace("\r\n", "\n")

    @property
    def tail(self) -> str:
        """The end of the text, in which only ASCII can be relied on."""
        if self._size <= _END_BYTES:
            return self.head
        return self._last_bytes.replace(b"\0", b"").decode("latin-1").replace("\r\n", "\n")

    @cached_property
    def content(self) -> bytes:
        """All of the file, or nothing if it is larger than any document."""
        return read_if_present(self.path)

    @property
    def is_blank(self) -> bool:
        return self._size <= _END_BYTES and not self.head.strip()

    @property
    def is_buffer(self) -> bool:
        return self.first_bytes.startswith(_BUFFER_START)

    def described(self) -> str:
        """Return what the file is, in words such as "an asset"."""
        if is_lfs_pointer(self.first_bytes):
            return "a Git LFS pointer"
        if self.is_buffer:
            return "a buffer"
        if self.first_bytes.startswith(b"glTF"):
            return "a model"
        if is_scenario(self.path):
            return "a scenario"
        return "an asset" if self.head.lstrip().startswith("{") and f'"{FORMAT}"' in self.head else "a file"


Kind: TypeAlias = Callable[[Existing], str | None]
"""A kind of output. It returns None for a file that it may replace, and for any other the reason why not."""


def written_by(command: str, recognises: Callable[[Existing], object]) -> Kind:
    """Return the kind of output that replaces what `recognises` takes for the work of a command."""

    def objection(file: Existing) -> str | None:
        return None if recognises(file) else f"the output would replace {file.described()} that {command} did not write"

    return objection


def json_pattern(template: str) -> re.Pattern[str]:
    """Compile a pattern in which a space stands for any white space or none, as a formatter may leave it."""
    return re.compile(template.replace(" ", r"\s*"))


def unchanged(content: bytes) -> Kind:
    """Return the kind that replaces only the content that was read, and not what an editor has saved since."""

    def objection(file: Existing) -> None:
        if file.content != content:
            raise InputError("cannot-write", "the file changed while it was being repaired", str(file.path))

    return objection


def new_file(file: Existing) -> str | None:
    """Object to replacing any file. This is the `Kind` of an output that must be new."""
    return f"the output would replace {file.described()}"


def any_buffer(file: Existing) -> str | None:
    """Object to replacing anything but a buffer of ours, which may be damaged."""
    return None if file.is_buffer else f"the output would replace {file.described()} that is no buffer of jolt-assets"
