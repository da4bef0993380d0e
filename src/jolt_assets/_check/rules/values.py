"""The type and range of single values: pydantic's errors, in our words."""

from __future__ import annotations

import math
import re
from functools import cache
from typing import Any, get_args

from pydantic_core import ErrorDetails

from jolt_assets._base import limits
from jolt_assets._base.findings import Basis
from jolt_assets._base.rule import ENGINE, ERROR, PROJECT, UPSTREAM, JsonPath, Problem, Problems, Rules
from jolt_assets._base.wording import BOUND_WORDS, did_you_mean, listed, show
from jolt_assets._format.jsontext.parsing import NonFiniteWord
from jolt_assets.models._base import Mark
from jolt_assets.models._layout import FieldLayout
from jolt_assets.models._values import KEY_PATTERN, UUID_PATTERN

RULES = Rules("Values")

WRONG_TYPE = RULES.define(
    "wrong-type",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A value is of the wrong JSON type.",
    explanation='`true` and `"3"` are not numbers, and 0 and 1 are not booleans. A whole number may be written `3.0`. '
    "To leave an option unset, leave its field out; do not write null.",
    hint="Write a value of the expected type.",
    example=('"radius": "0.5"', '"radius": 0.5'),
)
WRONG_LENGTH = RULES.define(
    "wrong-length",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A vector has the wrong number of components.",
    explanation="Positions and sizes have three, quaternions four, and ranges two.",
    hint="Write every component, and no more.",
    example=('"rotation": [0, 0, 90]', '"rotation": [0, 0, 0.7071068, 0.7071068]'),
)
OUT_OF_RANGE = RULES.define(
    "out-of-range",
    ERROR,
    PROJECT,
    ENGINE,
    UPSTREAM,
    summary="A number is outside its field's range.",
    explanation="Jolt rejects some such values and takes others in silence: a box without thickness sends a dynamic "
    "body to a NaN position, and objects fall through a height field with a negative cell size.",
    hint="Use a value in the range.",
    example=('"radius": 0', '"radius": 0.05'),
)
FLOAT32_RANGE = RULES.define(
    "float32-range",
    ERROR,
    ENGINE,
    UPSTREAM,
    summary="A number does not fit a float32.",
    explanation="Jolt holds numbers as float32 and does not check them. Past 3.4e38 a number becomes infinite, and "
    "below 7e-46 it becomes 0.",
    hint="Use a realistic value, in metres, kilograms and seconds.",
)
INVALID_CHOICE = RULES.define(
    "invalid-choice",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A field has none of the words that it allows.",
    explanation="The words are in lower case. This covers `format`, `motion`, `space` and `stepping_mode`.",
    hint="Use one of the expected words.",
    example=('"motion": "Dynamic"', '"motion": "dynamic"'),
)
INVALID_UUID = RULES.define(
    "invalid-uuid",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="An id is not a UUID.",
    explanation="A UUID is 32 hexadecimal digits in groups of 8, 4, 4, 4 and 12, in either letter case, without "
    "braces.",
    hint="Write a UUID, or remove the field and run `jolt-assets fix` to get a new one.",
)
INVALID_KEY = RULES.define(
    "invalid-key",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A key is not a lower-case identifier.",
    explanation=f"Programs look records up by key. It starts with a-z, goes on with a-z, 0-9 and _, and has at most "
    f"{limits.MAX_KEY_LENGTH} characters.",
    hint="Use a-z, 0-9 and _, starting with a letter. Free text goes in `name`.",
    example=('"key": "Start Button"', '"key": "start_button", "name": "Start Button"'),
)
INVALID_CACHE_KEY = RULES.define(
    "invalid-cache-key",
    ERROR,
    UPSTREAM,
    summary=f"A cache key is not ASCII, or is longer than {limits.MAX_CACHE_KEY_LENGTH} characters.",
    explanation="The upstream extension's shape cache takes no other.",
    hint="Use a short ASCII name.",
)
LIMIT_EXCEEDED = RULES.define(
    "limit-exceeded",
    ERROR,
    UPSTREAM,
    PROJECT,
    summary="A list has more items than the loader takes.",
    explanation=f"The limits are {limits.MAX_SHAPES_PER_BODY} shapes on a body or control, "
    f"{limits.MAX_CONVEX_POINTS} points in a convex shape, {limits.MAX_MESH_VERTICES} vertices and "
    f"{limits.MAX_MESH_TRIANGLES} triangles in a mesh, "
    f"{limits.MAX_SAMPLE_COUNT}² heights, {limits.MAX_DETENTS} detents on a control, {limits.MAX_LAYERS} layers with "
    "`default`, and `settings.max_bodies` bodies and controls.",
    hint="Use fewer.",
)
TOO_FEW_ITEMS = RULES.define(
    "too-few-items",
    ERROR,
    ENGINE,
    summary="A list has too few items to make a shape.",
    explanation="A solid needs 4 points, a mesh needs a triangle, and a body needs a shape.",
    hint="Add what is missing, or remove the record.",
)

_EXPECTED_TYPES = {
    "float_type": "a number",
    "int_from_float": "a whole number",
    "bool_type": "true or false",
    "string_type": "a string",
    "string_unicode": "a string of whole Unicode characters",
    "tuple_type": "an array",
    "list_type": "an array",
    "dict_type": "an object",
}
_LISTS_OF_TRIPLES = ("points", "vertices", "triangles")
_WAYS_TO_FEWER = {
    "shapes": "Merge shapes, or spread static ones over several bodies.",
    "points": "Keep only the points on the hull, or simplify the model.",
    "vertices": "Weld or simplify the mesh, or split it into several shapes.",
    "triangles": "Simplify the mesh, or split it into several shapes.",
    "heights": "Split the terrain into several height fields.",
}


def explain_error(details: ErrorDetails, field: FieldLayout, owner: JsonPath) -> Problems:
    """The finding for one of pydantic's errors in a field of the object at `owner`."""
    kind = details["type"]
    value = details["input"]
    context = details.get("ctx", {})
    path = (*owner, *details["loc"])
    if field.name == "version" or isinstance(value, NonFiniteWord):
        return  # each has a rule of its own
    if kind == "finite_number" or (kind == "float_type" and type(value) is int):
        yield beyond_float32(value, path, field)
    elif kind in _EXPECTED_TYPES:
        yield from wrong_type(value, _EXPECTED_TYPES[kind], field, path)
    elif kind.startswith(("greater_than", "less_than")):
        yield _outside_bound(value, context, field, path)
    elif kind == "literal_error":
        yield _invalid_choice(value, field, path)
    elif kind.startswith("string_"):
        yield _malformed_text(value, context.get("pattern"), field, path)
    elif (
        field.name in _LISTS_OF_TRIPLES and context["field_type"] == "List" and value and not isinstance(value[0], list)
    ):
        yield from wrong_type(value, "an array of triples, not one flat array", field, path)
    elif context["field_type"] == "List":
        yield from check_item_count(len(value), field, path)
    elif len(value) != (wanted := context.get("min_length") or context["max_length"]):
        message = f"{_label(path)} must have {wanted} components, but has {len(value)}"
        basis = _type_basis(field)
        yield WRONG_LENGTH.at(path, message, show(value), f"{wanted} numbers", hint=_hint(field), basis=basis)


def wrong_type(value: Any, expected: str, field: FieldLayout, path: JsonPath) -> Problems:
    if isinstance(value, NonFiniteWord):
        return
    hint = _hint(field)
    if isinstance(value, str) and expected in ("a number", "true or false"):
        hint = f"Write it without quotes. {field.info.description or ''}".strip()
    elif (value is None or value is False) and not field.required and path[-1] == field.name:
        hint = f"To leave it unset, remove `{field.name}`."
    message = f"{_label(path)} must be {expected}, but is {show(value)}"
    yield WRONG_TYPE.at(path, message, show(value), expected, hint=hint, basis=_type_basis(field))


def check_item_count(count: int, field: FieldLayout, path: JsonPath) -> Problems:
    least, most = field.length_range
    if count < least:
        message = f"too few {field.name}: there must be at least {least}, but there are {count}"
        yield TOO_FEW_ITEMS.at(path, message, str(count), f"at least {least}")
    elif most is not None and count > most:
        message = f"too many {field.name}: the limit is {most}, but there are {count}"
        yield LIMIT_EXCEEDED.at(path, message, str(count), f"at most {most}", hint=_WAYS_TO_FEWER.get(field.name, ""))


def beyond_float32(value: float, path: JsonPath, field: FieldLayout | None = None) -> Problem:
    basis = UPSTREAM if field and Mark.DIMENSION in field.marks else ENGINE
    actual = "beyond any float" if isinstance(value, float) and math.isinf(value) else show(value)
    if abs(value) < 1:
        message = f"{_label(path)} is {actual}, which is 0 as a float32"
        expected = "at least 1.4e-45"
    else:
        message = f"{_label(path)} is {actual}, which is not finite as a float32"
        expected = "within ±3.4e38"
    return FLOAT32_RANGE.at(path, message, actual, expected, basis=basis)


def too_wide(path: JsonPath, width: float, most: float) -> Problem:
    message = f"the shape is {width:.3g} m wide, so Jolt's float32 arithmetic overflows on it"
    return FLOAT32_RANGE.at(path, message, f"{width:.3g} m", f"below {most:.3g} m")


def _outside_bound(value: float, context: dict[str, Any], field: FieldLayout, path: JsonPath) -> Problem:
    ((relation, bound),) = context.items()
    vanishes = bound == limits.FLOAT32_UNDERFLOW
    if abs(value) >= limits.FLOAT32_OVERFLOW or (vanishes and value > 0):
        return beyond_float32(value, path, field)
    expected = f"{BOUND_WORDS[relation]} {show(0 if vanishes else bound)}"
    message = f"{_label(path)} must be {expected}, but is {show(value)}"
    # A negative index is as bad for Jolt as one past the end, although the list's limit is upstream's.
    basis = ENGINE if field.name == "triangles" else _range_basis(field)
    return OUT_OF_RANGE.at(path, message, show(value), expected, hint=_hint(field), basis=basis)


def _invalid_choice(value: Any, field: FieldLayout, path: JsonPath) -> Problem:
    choices = get_args(field.annotation)
    expected = listed(map(show, choices))
    suggestion = did_you_mean(value, choices) if isinstance(value, str) else ""
    message = f"{_label(path)} must be {expected}, but is {show(value)}"
    hint = suggestion + _hint(field)
    return INVALID_CHOICE.at(path, message, show(value), expected, hint=hint, basis=_range_basis(field))


def _malformed_text(value: str, pattern: str | None, field: FieldLayout, path: JsonPath) -> Problem:
    if pattern == UUID_PATTERN:
        message = f"{_label(path)} must be a UUID, but is {show(value)}"
        return INVALID_UUID.at(path, message, show(value), "8-4-4-4-12 hexadecimal digits", basis=_range_basis(field))
    if pattern == KEY_PATTERN:
        near = "_".join(re.findall("[a-z0-9]+", value.lower())).lstrip("0123456789_")[: limits.MAX_KEY_LENGTH]
        hint = f"Try {show(near)}. {INVALID_KEY.hint}" if near else ""
        message = f"{show(value)} is not a valid key"
        expected = f"a match for {KEY_PATTERN.strip('^$')}"
        return INVALID_KEY.at(path, message, show(value), expected, hint=hint, basis=_range_basis(field))
    fault = f"has {len(value)} characters" if value.isascii() else "is not ASCII"
    expected = f"at most {limits.MAX_CACHE_KEY_LENGTH} ASCII characters"
    return INVALID_CACHE_KEY.at(path, f"`cache_key` {fault}; it must be {expected}", show(value), expected)


def _label(path: JsonPath) -> str:
    """The end of a path, as `size[1]`."""
    indices = ""
    for step in reversed(path):
        if isinstance(step, str):
            break
        indices = f"[{step}]{indices}"
    return f"`{step}{indices}`"


@cache
def _hint(field: FieldLayout) -> str:
    return f"Correct `{field.name}`. {field.info.description or ''}".strip()


@cache
def _type_basis(field: FieldLayout) -> Basis:
    return UPSTREAM if Mark.UPSTREAM in field.marks else PROJECT


@cache
def _range_basis(field: FieldLayout) -> Basis:
    if field.marks & {Mark.UPSTREAM_RANGE, Mark.DIMENSION}:
        return UPSTREAM
    return ENGINE if Mark.ENGINE_RANGE in field.marks else PROJECT
