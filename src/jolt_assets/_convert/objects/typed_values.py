"""Reads what an artist typed into a custom property as the value of a field."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from jolt_assets._base import limits
from jolt_assets._base.wording import BOUND_WORDS
from jolt_assets._scene.names import key_from
from jolt_assets.models._values import Key

NOT_A_KEY = "but a key is a-z, then a-z, 0-9 and _"

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_LONGEST_TEXT = 65536
_KINDS = {
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_from_float": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "string_pattern_mismatch": "of the form that the field has in a document",
    "tuple_type": "a list of numbers",
}


class Reading(NamedTuple):
    value: Any
    flaw: str = ""
    """What was wrong with it, if the artist should know."""


class BadValueError(ValueError):
    """No reading suits the field. The message says what it must be."""


def read_field(model: type[BaseModel], name: str, typed: Any) -> Reading:
    """Return the first reading of a property that the model's field accepts."""
    errors: list[ErrorDetails] = []
    for reading in _key_readings(typed) if _takes_keys(model, name) else _readings(typed):
        try:
            value = _adapter(model, name).validate_python(reading.value)
            return Reading(list(value) if isinstance(value, tuple) else value, reading.flaw)
        except ValidationError as error:
            errors.append(error.errors()[0])
    if _takes_keys(model, name):
        raise BadValueError("the keys of layers, with commas between them")
    # A reading that has the right type and the wrong size says the most.
    requirement = _requirement(next((e for e in errors if not e["type"].endswith("_type")), errors[0]))
    text = typed.strip() if isinstance(typed, str) else ""
    if requirement.startswith("a list") and "," in text and _NUMBER.fullmatch(text):
        raise BadValueError(f"{requirement}; put a space after the comma, which could be a decimal one")
    if _MAY_BE_THOUSANDS.fullmatch(text):
        raise BadValueError("a number; in text, this comma could be a decimal one or set off thousands")
    raise BadValueError(requirement)


def as_word(text: str) -> str:
    """Return text as a lower-case word with underscores, such as `pull_handle` for `Pull Handle`."""
    return re.sub(r"[\s.-]+", "_", text.strip().lower())


def as_structure(typed: Any) -> Any:
    """Parse a list or group that was typed as text, since Blender's panel has no other way to enter some."""
    if not isinstance(typed, str) or len(typed) > _LONGEST_TEXT:
        return typed
    text = typed.strip()
    for candidate in (text, text.replace("'", '"').replace("(", "[").replace(")", "]")):
        try:
            if isinstance(parsed := json.loads(candidate), list | dict):
                return parsed
        except (ValueError, RecursionError):
            continue
    words = re.split(r"\s*;\s*|,?\s+" if re.search(r"[\s;]", text) else ",", text.strip("[]() "))
    numbers = [_number(word) for word in words]
    return typed if None in numbers else numbers


def as_names(typed: Any) -> Any:
    """Split text such as `debris, player` into a list. Anything else stays as it is."""
    if not isinstance(typed, str) or typed.lstrip().startswith(("[", "{")):
        return typed
    return [name.strip() for name in re.split(r"[,;]" if re.search("[,;]", typed) else r"\s", typed) if name.strip()]


def _key_readings(typed: Any) -> Iterator[Reading]:
    yield Reading(names := as_names(as_structure(typed)))
    if isinstance(names, list) and all(isinstance(name, str) and name.strip() for name in names):
        yield Reading(list(map(key_from, names)), NOT_A_KEY)


def _takes_keys(model: type[BaseModel], name: str) -> bool:
    annotation = model.model_fields[name].annotation
    return list[Key] in (annotation, *get_args(annotation))


def _readings(typed: Any) -> Iterator[Reading]:
    if typed is None:  # no field takes it from a property, though some do in code
        typed = "null"
    yield Reading(typed)
    if isinstance(typed, str):
        if (number := _number(typed.strip())) is not None:
            yield Reading(number, "a number typed as text")
        if (word := as_word(typed)) in _FLAGS:
            yield Reading(_FLAGS[word], "true or false typed as text")
        yield Reading(word)
        if number is None:
            yield Reading(as_structure(typed))
    elif type(typed) in (int, float) and typed in (0, 1):  # FBX and old Blenders have no booleans
        yield Reading(bool(typed))


def _number(text: str) -> float | None:
    if len(text) > 100 or not _NUMBER.fullmatch(text) or _MAY_BE_THOUSANDS.fullmatch(text):
        return None
    return float(text.replace(",", "."))


@cache
def _adapter(model: type[BaseModel], name: str) -> TypeAdapter[Any]:
    field = model.model_fields[name]
    annotated: Any = Annotated
    return TypeAdapter(annotated[(field.annotation, None, *field.metadata)])


def _requirement(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    subject = "a list of numbers, each " if error["loc"] else ""
    for bound, words in BOUND_WORDS.items():
        if bound in context:
            limit = context[bound]
            return f"{subject}{words} {0 if limit == limits.FLOAT32_UNDERFLOW else limit:g}"
    if length := context.get("min_length") or context.get("max_length"):
        return f"a list of {length} numbers"
    if "expected" in context:
        return str(context["expected"]).replace("'", "")
    return "a list of numbers" if subject else _KINDS.get(error["type"], "of another kind")
