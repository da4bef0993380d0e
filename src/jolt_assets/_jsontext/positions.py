"""Where a value stands in JSON text. Worked out on demand, as most files have no findings."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple, TypeAlias

JsonPath: TypeAlias = tuple[str | int, ...]

_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_LINE_END = re.compile(r"\r\n?|\n")
_EXCERPT_REACH = 60
# Values are skipped, not kept, and `len` takes an integer of any size.
_skip = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len).raw_decode


class Member(NamedTuple):
    """Offsets of one entry of an object or array."""

    name: str | int
    start: int
    """Of its name in an object, of its value in an array."""
    value_start: int
    value_end: int


def pointer(path: JsonPath) -> str:
    """A path as a JSON Pointer (RFC 6901)."""
    return "".join(f"/{str(step).replace('~', '~0').replace('/', '~1')}" for step in path)


class Locator:
    """Finds values in text that parses as JSON."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._by_name: dict[int, dict[str | int, Member]] = {}

    def find(self, path: JsonPath) -> Member:
        """The value at a path, or as much of the path as there is. Of equal names the last counts."""
        start = self._after(_SPACE, 0)
        found = Member("", start, start, len(self.text))
        for step in path:
            container = found.value_start
            if container not in self._by_name:
                self._by_name[container] = {member.name: member for member in self.members(container)}
            if step not in self._by_name[container]:
                break
            found = self._by_name[container][step]
        return found

    def members(self, container: int) -> list[Member]:
        """The entries of the object or array at an offset, with repeated names."""
        text = self.text
        if not text.startswith(("{", "["), container):
            return []
        members: list[Member] = []
        at = self._after(_SPACE, container + 1)
        while text[at] not in "]}":
            start, name = at, len(members)
            if text[container] == "{":
                name, at = _skip(text, at)
                at = self._after(_SEPARATOR, at)
            end = _skip(text, at)[1]
            members.append(Member(name, start, at, end))
            at = self._after(_SEPARATOR, end)
        return members

    def _after(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self.text, offset)
        return match.end() if match else offset


class Place(NamedTuple):
    """An offset as people count it, with the text around it."""

    line: int
    column: int
    excerpt: str
    excerpt_offset: int


class Lines:
    """The lines of a text, which may end in LF, CRLF or CR."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self._text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        end = self._starts[line] if line < len(self._starts) else len(self._text)
        first = start if offset - start <= 2 * _EXCERPT_REACH else offset - _EXCERPT_REACH
        last = min(end, max(offset + _EXCERPT_REACH, first + 2 * _EXCERPT_REACH))
        before = "..." if first > start else ""
        after = "..." if self._text[last : min(end, last + 3)].strip("\r\n") else ""
        excerpt = before + self._text[first:last].rstrip("\r\n") + after
        return Place(line, offset - start + 1, excerpt, len(before) + offset - first)
