"""What a field shows for a property that may have been typed by hand. Judging the value is the command's work."""

import json
import math
import re
from typing import Any

from .forms import Field
from .properties import as_word

_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_LARGEST_WHOLE = 2**31 - 1


def understood(field: Field, typed: Any) -> Any:
    """Return a value in the form that its field shows, or None if it has no such form."""
    if typed is None:
        return None
    match field.type:
        case "number":
            return _number(typed)
        case "whole":
            number = _number(typed)
            return int(number) if number is not None and number % 1 == 0 and abs(number) <= _LARGEST_WHOLE else None
        case "flag":
            return _FLAGS.get(as_word(typed)) if isinstance(typed, str) else bool(typed) if typed in (0, 1) else None
        case "choice":
            return _choice(field, typed)
        case "vector":
            numbers = [_number(entry) for entry in as_list(typed)]
            return numbers if len(numbers) == field.size and None not in numbers else None
        case "keys":
            words = as_list(typed)
            return ", ".join(words) if all(isinstance(word, str) for word in words) else None
    name = getattr(typed, "name", typed)
    return name if isinstance(name, str) else None


def as_structure(typed: Any) -> Any:
    """Return the list or group that was typed as text, or else the value as it is."""
    if not isinstance(typed, str):
        return typed
    try:
        return json.loads(typed.replace("'", '"').replace("(", "[").replace(")", "]"))
    except (ValueError, RecursionError):
        return typed


def as_list(typed: Any) -> list[Any]:
    """Return the entries of a list, of text such as `0, 0.5, 1`, or of a lone value."""
    typed = as_structure(typed)
    if isinstance(typed, str):
        words = re.split(r"\s*;\s*|,?\s+" if re.search(r"[\s;]", typed.strip()) else ",", typed.strip("[]() "))
        return [word if (number := _number(word)) is None else number for word in words if word]
    return typed if isinstance(typed, list) else [] if typed is None else [typed]


def as_typed(number: float) -> float:
    """Return the number that was typed into one of Blender's float32 fields."""
    return float(f"{number:.7g}")


def _number(typed: Any) -> float | None:
    if isinstance(typed, str) and not _MAY_BE_THOUSANDS.fullmatch(typed.strip()):
        try:
            typed = float(typed.replace(",", "."))
        except ValueError:
            return None
    return float(typed) if type(typed) in (int, float) and math.isfinite(typed) else None


def _choice(field: Field, typed: Any) -> str | None:
    if not isinstance(typed, str):
        return None
    by_spelling = {value.lower(): value for value, _, _ in field.choices} | (field.synonyms or {})
    return by_spelling.get(typed.strip().lower().removeprefix("+")) or by_spelling.get(as_word(typed))
