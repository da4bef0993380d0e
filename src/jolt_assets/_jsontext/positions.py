"""Where a value stands in JSON text. Worked out on demand, as most files have no findings."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, TypeAlias

JsonPath: TypeAlias = tuple[str | int, ...]

_SPACE = " \t\r\n"
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# A scalar, or an array of numbers. For any other value this is empty, and the parser must find its end.
_PLAIN_VALUE = rf'(?P<value>{_STRING}|[-+.\w]++|\[[^\[\]{{"]*+\]|(?=[\[{{]))'
_NEXT_ITEM = re.compile(rf"[{_SPACE},]*+{_PLAIN_VALUE}")
_NEXT_FIELD = re.compile(rf"[{_SPACE},]*+(?P<name>{_STRING})[{_SPACE}:]++{_PLAIN_VALUE}")
_LINE_END = re.compile(r"\r\n?|\n")
_EXCERPT_REACH = 60
_CONTAINERS_KEPT = 256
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
        found, members_at = self._whole, self._members_at
        for step in path:
            member = members_at(found.value_start).get(step)
            if member is None:
                break
            found = member
        return found

    def members(self, container: int) -> list[Member]:
        """The entries of the object or array at an offset, with repeated names."""
        return _members(self.text, container)

    @cached_property
    def _whole(self) -> Member:
        start = len(self.text) - len(self.text.lstrip(_SPACE))
        return Member("", start, start, len(self.text))

    @cached_property
    def _members_at(self) -> Callable[[int], dict[str | int, Member]]:
        # Each search passes through the large containers, which keeps them among the latest.
        return lru_cache(_CONTAINERS_KEPT)(partial(_members_by_name, self.text))


def _members_by_name(text: str, container: int) -> dict[str | int, Member]:
    return {member.name: member for member in _members(text, container)}


def _members(text: str, container: int) -> list[Member]:
    is_object = text[container] == "{"
    if not is_object and text[container] != "[":
        return []
    members: list[Member] = []
    next_entry, end = (_NEXT_FIELD if is_object else _NEXT_ITEM).match, container + 1
    while entry := next_entry(text, end):
        value_start, end = entry.span("value")
        if end == value_start:
            end = _skip(text, value_start)[1]
        if is_object:
            name = json.loads(quoted) if "\\" in (quoted := entry["name"]) else quoted[1:-1]
            members.append(Member(name, entry.start("name"), value_start, end))
        else:
            members.append(Member(len(members), value_start, value_start, end))
    return members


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
        text, starts = self._text, self._starts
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
