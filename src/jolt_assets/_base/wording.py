"""Formats values, counts and suggestions for messages."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

_LARGEST_PLAIN_WHOLE = 1e15
_SURROGATE = re.compile("[\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode

BOUND_WORDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
"""The words for each bound, by pydantic's name for it."""

_LONGEST_VALUE = 60
_MOST_ITEMS = 6
_LONGEST_WORD = 120
_LEAST_LIKENESS = 0.7
_CONTAINERS = (list, tuple, dict)


def show(value: Any) -> str:
    """A value as JSON, cut short if it is long."""
    if isinstance(value, _CONTAINERS) and value:
        if isinstance(value, dict):
            return "an object"
        if len(value) > _MOST_ITEMS or any(isinstance(item, _CONTAINERS) for item in value):
            return f"an array of {counted(len(value), 'item')}"
    return shorten(format_inline(value), _LONGEST_VALUE)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[object], conjunction: str = "or", most: int = 12) -> str:
    """Join items as `a, b or c`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def length(metres: float) -> str:
    """A length in a unit that suits it."""
    if 0 < abs(metres) < 0.1:
        return f"{metres * 1000:.3g} mm"
    return f"{metres / 1000:.4g} km" if abs(metres) >= 1000 else f"{metres:.3g} m"


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a misspelling of."""
    return _closest(word[:_LONGEST_WORD], tuple(choices))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the closest choice, or an empty string if none is close."""
    match = closest(word, choices)
    return f"Did you mean {show(match)}? " if match else ""


@lru_cache(maxsize=256)  # an exporter makes the same slip in every record
def _closest(word: str, choices: tuple[str, ...]) -> str | None:
    """Return what `difflib.get_close_matches` would, but compare only the choices that could win, for speed."""
    letters = _letters(word)
    bag = _bag(letters)
    size = len(letters)
    # Two words are at most as alike as the letters that they share allow.
    hopefuls = [
        (most, other, choice)
        for other, other_size, other_bag, choice in _spellings(choices)
        if (most := 2 * (bag & other_bag).bit_count() / (size + other_size)) >= _LEAST_LIKENESS
    ]
    if not hopefuls:
        return None
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=letters)
    best = (_LEAST_LIKENESS, "")
    winner = None
    for most, other, choice in sorted(hopefuls, reverse=True):
        if (most, other) < best:
            break
        matcher.set_seq1(other)
        if (score := (matcher.ratio(), other)) > best:
            best, winner = score, choice
    return winner


@lru_cache(maxsize=64)
def _spellings(choices: tuple[str, ...]) -> list[tuple[str, int, int, str]]:
    by_letters = {_letters(choice): choice for choice in choices}
    return [
        (letters, len(letters), _bag(letters), choice)
        for letters, choice in by_letters.items()
        if 0 < len(letters) <= 2 * _LONGEST_WORD
    ]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _bag(letters: str) -> int:
    """Return a mask with a bit for each letter and each repeat of it. Beyond ASCII, letters share their bits."""
    bag = 0
    for letter in letters:
        bit = 1 << ord(letter) % 128
        while bag & bit:
            bit <<= 128
        bag |= bit
    return bag


def format_inline(value: Any) -> str:
    """A value on one line. A whole number has no decimal point."""
    if isinstance(value, str):  # UTF-8 can't hold half a surrogate pair, but an escape can
        text = _encode(value)
        return text if text.isascii() else _SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    if type(value) is int or (isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_PLAIN_WHOLE):
        return str(int(value))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_inline, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{format_inline(name)}: {format_inline(item)}" for name, item in value.items()) + "}"
    return _encode(value)
