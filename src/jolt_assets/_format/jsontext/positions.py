"""Where a value stands in JSON text. Worked out on demand, as most files have no findings."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple, TypeAlias

from jolt_assets._base.rule import JsonPath

_SPACE = " \t\r\n"
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# A scalar, or an array of numbers. For any other value this is empty, and `_end_of` must find its end.
_PLAIN_VALUE = rf'({_STRING}|[-+.\w]++|\[[^\[\]{{"]*+\]|(?=[\[{{]))'
_NEXT_ITEM = re.compile(rf"[{_SPACE},]*+{_PLAIN_VALUE}")
_NEXT_FIELD = re.compile(rf"[{_SPACE},]*+({_STRING})[{_SPACE}:]++{_PLAIN_VALUE}")
# Passes over strings and arrays of numbers in bulk, since a mesh has millions.
_NEXT_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|\[[^"\[\]{{}}]*+\]|{_STRING})*+(?:([\[{{])|[\]}}])')
_LINE_END = re.compile(r"\r\n?|\n")
_EXCERPT_REACH = 60
_CONTAINERS_KEPT = 256


class Member(NamedTuple):
    """Offsets of one entry of an object or array."""

    name: str | int
    start: int
    """The offset of its name in an object, or of its value in an array."""
    value_start: int
    value_end: int


_Entry: TypeAlias = tuple[str | int, int, int, int]
"""A member as a plain tuple, which is far quicker to make."""


def pointer(path: JsonPath) -> str:
    """A path as a JSON Pointer (RFC 6901)."""
    text = "/%s" * len(path) % path
    if "~" in text or text.count("/") > len(path):
        return "".join(f"/{str(step).replace('~', '~0').replace('/', '~1')}" for step in path)
    return text


class Locator:
    """Finds values in text that parses as JSON."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, path: JsonPath) -> Member:
        """The value at a path, or as much of the path as there is. Of equal names the last counts."""
        found = self._whole
        entries_at = self._entries_at
        for step in path:
            entry = entries_at(found[2]).get(step)
            if entry is None:
                break
            found = entry
        return Member._make(found)

    def members(self, container: int) -> list[Member]:
        """The entries of the object or array at an offset, with repeated names."""
        return list(map(Member._make, _entries(self.text, container)))

    @cached_property
    def _whole(self) -> _Entry:
        start = len(self.text) - len(self.text.lstrip(_SPACE))
        return "", start, start, len(self.text)

    @cached_property
    def _entries_at(self) -> Callable[[int], dict[str | int, _Entry]]:
        text = self.text

        @lru_cache(_CONTAINERS_KEPT)  # each search passes through the large ones, which keeps them among the latest
        def by_name(container: int) -> dict[str | int, _Entry]:
            return {entry[0]: entry for entry in _entries(text, container)}

        return by_name


def _entries(text: str, container: int) -> Iterator[_Entry]:
    end = container + 1
    if text[container] == "[":
        for index in count():
            if not (item := _NEXT_ITEM.match(text, end)):
                return
            start, end = item.span(1)
            if end == start:
                end = _end_of(text, start)
            yield index, start, start, end
    elif text[container] == "{":
        while field := _NEXT_FIELD.match(text, end):
            name = field[1]
            start, end = field.span(2)
            if end == start:
                end = _end_of(text, start)
            yield json.loads(name) if "\\" in name else name[1:-1], field.start(1), start, end


def _end_of(text: str, container: int) -> int:
    depth = 1
    for bracket in _NEXT_BRACKET.finditer(text, container + 1):
        depth += 1 if bracket[1] else -1
        if not depth:
            return bracket.end()
    return len(text)


class Place(NamedTuple):
    """A line and a column, with the text around it."""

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
        return [0, *map(re.Match.end, _LINE_END.finditer(self._text))]

    def place(self, offset: int) -> Place:
        text = self._text
        starts = self._starts
        line = bisect_right(starts, offset)
        start, end = starts[line - 1], starts[line] if line < len(starts) else len(text)
        if end - start <= 2 * _EXCERPT_REACH:
            return Place(line, offset - start + 1, text[start:end].rstrip("\r\n"), offset - start)
        first = start if offset - start <= 2 * _EXCERPT_REACH else offset - _EXCERPT_REACH
        last = min(end, max(offset + _EXCERPT_REACH, first + 2 * _EXCERPT_REACH))
        before = "..." if first > start else ""
        after = "..." if text[last : min(end, last + 3)].strip("\r\n") else ""
        excerpt = before + text[first:last].rstrip("\r\n") + after
        return Place(line, offset - start + 1, excerpt, len(before) + offset - first)
