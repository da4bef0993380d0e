"""Values and counts as messages give them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from jolt_assets._jsontext.formatting import format_inline

BOUND_WORDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
"""By the names that pydantic gives its bounds."""

_LONGEST_VALUE = 60
_MOST_ITEMS = 6


def show(value: Any) -> str:
    """A value as JSON, cut short if it is long."""
    if isinstance(value, list | tuple) and (len(value) > _MOST_ITEMS or any(map(_is_container, value))):
        return f"an array of {counted(len(value), 'item')}"
    if isinstance(value, dict) and value:
        return "an object"
    return shorten(format_inline(value), _LONGEST_VALUE)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[object], conjunction: str = "or", most: int = 12) -> str:
    """`a, b or c`."""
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
    return _closest(word, tuple(choices))


@lru_cache(maxsize=1024)  # an exporter makes the same slip in every record
def _closest(word: str, choices: tuple[str, ...]) -> str | None:
    from difflib import get_close_matches

    by_letters = {_letters(choice): choice for choice in choices}
    found = get_close_matches(_letters(word[: _LONGEST_VALUE * 2]), by_letters, n=1, cutoff=0.7)
    return by_letters[found[0]] if found else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to go before a hint, or nothing."""
    match = closest(word, choices)
    return f"Did you mean {show(match)}? " if match else ""


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _is_container(value: Any) -> bool:
    return isinstance(value, list | tuple | dict)
