"""Strict JSON parsing that goes on past the faults which leave the meaning clear."""

from __future__ import annotations

import gc
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.rule import JsonPath
from jolt_assets._format.jsontext.extent import COMMENT, STRING, has_too_many_containers, offset_of_excess_nesting
from jolt_assets._format.jsontext.positions import Locator

_COMMENTS = re.compile(f"{STRING}|(?P<found>{COMMENT})")
_TRAILING_COMMAS = re.compile(rf"{STRING}|[\[{{:,]\s*+,++|(?P<found>,)(?=\s*+[\]}}])")
_LONGEST_INTEGER = 400  # digits; no float holds more, and Python refuses to convert many more


class FaultKind(Enum):
    SYNTAX = auto()
    TOO_DEEP = auto()
    TOO_MANY = auto()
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
    """The result of parsing. If a fault stopped the parser, `locator` is None and `value` means nothing."""

    value: Any
    locator: Locator | None
    faults: list[Fault] = field(default_factory=list)


class NonFiniteWord(float):
    """NaN or Infinity, written as a word."""


class _RepeatsNames(dict[str, Any]):
    """An object in which a name stood twice."""


def parse_json(text: str) -> ParsedJson:
    if has_too_many_containers(text):
        return ParsedJson(None, None, [Fault(FaultKind.TOO_MANY, 0)])
    if (offset := offset_of_excess_nesting(text)) is not None:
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
        faults.extend(islice(_marked_faults(value, (), locator), limits.MAX_TEXT_FAULTS))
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
    # JSON has no cycles, and looking for them among millions of new arrays takes most of the time.
    pauses_collector = len(text) > limits.MEBIBYTE and gc.isenabled()
    if pauses_collector:
        gc.disable()
    try:
        value = json.loads(text, object_pairs_hook=build_object, parse_constant=build_constant, parse_int=parse_int)
    finally:
        if pauses_collector:
            gc.enable()
    return value, marked


def _long_integer(digits: str) -> float:
    return int(digits) if len(digits) <= _LONGEST_INTEGER else float(digits)


def _blank(pattern: re.Pattern[str], text: str, kind: FaultKind, faults: list[Fault]) -> str:
    blanked = io.StringIO(newline="")
    done = 0
    most = len(faults) + limits.MAX_TEXT_FAULTS
    for match in pattern.finditer(text):
        if match.lastgroup:
            start, end = match.span()
            blanked.write(text[done:start] + " " * (end - start))
            done = end
            if len(faults) < most:
                faults.append(Fault(kind, start))
    return blanked.getvalue() + text[done:]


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
