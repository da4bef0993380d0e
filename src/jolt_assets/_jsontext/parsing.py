"""Strict JSON parsing that goes on past the faults which leave the meaning clear."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from jolt_assets import _limits as limits
from jolt_assets._jsontext.positions import JsonPath, Locator

_STRING = r'"(?:[^"\\\r\n]++|\\.)*+"?'
_COMMENT = r"(?://|\#)[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_COMMENTS = re.compile(f"{_STRING}|(?P<found>{_COMMENT})")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|[\[{{:,]\s*+,++|(?P<found>,)(?=\s*+[\]}}])")
_BRACKETS = re.compile(rf"{_STRING}|{_COMMENT}|(?P<open>[\[{{])|(?P<close>[\]}}])")
_ESCAPES = re.compile(rb"\\.")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}/#'))
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_LONGEST_INTEGER = 400  # digits; no float holds more, and Python refuses to convert many more


class FaultKind(Enum):
    SYNTAX = auto()
    TOO_DEEP = auto()
    COMMENT = auto()
    TRAILING_COMMA = auto()
    DUPLICATE_NAME = auto()
    NON_FINITE = auto()


@dataclass(frozen=True)
class Fault:
    """A way in which text is not JSON."""

    kind: FaultKind
    offset: int
    detail: str = ""
    """The parser's complaint, the repeated name, or the word that is no number."""
    path: JsonPath = ()
    first_offset: int = 0
    """Where a repeated name first stood."""


@dataclass(frozen=True)
class ParsedJson:
    """What text holds. If a fault stopped the parser, `locator` is None and `value` means nothing."""

    value: Any
    locator: Locator | None
    faults: list[Fault] = field(default_factory=list)


class NonFiniteWord(float):
    """NaN or Infinity, written as a word."""


class _RepeatsNames(dict[str, Any]):
    """An object in which a name stood twice."""


def parse_json(text: str) -> ParsedJson:
    if (offset := _offset_of_excess_nesting(text)) is not None:
        return ParsedJson(None, None, [Fault(FaultKind.TOO_DEEP, offset)])
    faults: list[Fault] = []
    try:
        value, marked = _parse(text)
    except ValueError:
        # Blanking keeps every offset, so positions in the repaired text hold in the file too.
        text = _blank(_COMMENTS, text, FaultKind.COMMENT, faults)
        text = _blank(_TRAILING_COMMAS, text, FaultKind.TRAILING_COMMA, faults)
        try:
            value, marked = _parse(text, any_integer=True)
        except json.JSONDecodeError as error:
            earlier = [fault for fault in faults if fault.offset < error.pos]
            return ParsedJson(None, None, [*earlier, Fault(FaultKind.SYNTAX, error.pos, error.msg)])
    locator = Locator(text)
    if marked:
        faults.extend(_marked_faults(value, (), locator))
    return ParsedJson(value, locator, faults)


def _parse(text: str, *, any_integer: bool = False) -> tuple[Any, bool]:
    """The value, and whether it holds a marker of a repeated name or a non-finite word."""
    marked = False

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal marked
        members = dict(pairs)
        if len(members) == len(pairs):
            return members
        marked = True
        return _RepeatsNames(members)

    def build_constant(word: str) -> float:
        nonlocal marked
        marked = True
        return NonFiniteWord(word)

    parse_int = _long_integer if any_integer else None
    value = json.loads(text, object_pairs_hook=build_object, parse_constant=build_constant, parse_int=parse_int)
    return value, marked


def _long_integer(digits: str) -> float:
    return int(digits) if len(digits) <= _LONGEST_INTEGER else float(digits)


def _blank(pattern: re.Pattern[str], text: str, kind: FaultKind, faults: list[Fault]) -> str:
    def replace(match: re.Match[str]) -> str:
        if match["found"] is None:
            return match[0]
        faults.append(Fault(kind, match.start()))
        return " " * len(match[0])

    return pattern.sub(replace, text)


def _marked_faults(value: Any, path: JsonPath, locator: Locator) -> Iterator[Fault]:
    if isinstance(value, NonFiniteWord):
        found = locator.find(path)
        yield Fault(FaultKind.NON_FINITE, found.value_start, locator.text[found.value_start : found.value_end], path)
        return
    if isinstance(value, _RepeatsNames):
        firsts: dict[str | int, int] = {}
        for name, start, _, _ in locator.members(locator.find(path).value_start):
            if firsts.setdefault(name, start) != start:
                yield Fault(FaultKind.DUPLICATE_NAME, start, str(name), (*path, name), firsts[name])
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list | NonFiniteWord):
            yield from _marked_faults(item, (*path, step), locator)


def _offset_of_excess_nesting(text: str) -> int | None:
    if _is_plainly_shallow(text):
        return None
    depth = 0
    for token in _BRACKETS.finditer(text):
        if token.lastgroup == "close":
            depth = max(depth - 1, 0)
        elif token.lastgroup == "open":
            depth += 1
            if depth > limits.MAX_NESTING:
                return token.start()
    return None


def _is_plainly_shallow(text: str) -> bool:
    """A test that runs in C: strip innermost pairs of brackets, a level at a time, until none is left."""
    data = text.encode("utf-8", "replace")
    if b"\\" in data:
        data = _ESCAPES.sub(b"", data)
    structure = data.translate(_AS_SQUARE, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(structure.split(b'"')[::2])
    if b"/" in brackets or b"#" in brackets:
        return False  # a comment may hold quotes and brackets
    for levels in range(limits.MAX_NESTING + 1):
        if b"[]" not in brackets:
            return levels + brackets.count(b"[") <= limits.MAX_NESTING
        if b"[" * (limits.MAX_NESTING + 1) in brackets:
            break
        brackets = brackets.replace(b"[]", b"")
    return False
