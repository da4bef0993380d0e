"""Which fields each object has. Reading them also builds the tree that the other rules work on."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Container, Iterator
from functools import cache
from typing import Any

from pydantic_core import ErrorDetails, ValidationError

from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, JsonPath, Problem, Problems, Rules
from jolt_assets._base.wording import closest, did_you_mean, listed, show
from jolt_assets._check.rules import values
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets.models import BodyOptions, Document
from jolt_assets.models._base import Mark, Model
from jolt_assets.models._layout import Family, FieldLayout, Layout, layout_of

RULES = Rules("Fields")

MISSING_FIELD = RULES.define(
    "missing-field",
    ERROR,
    PROJECT,
    UPSTREAM,
    summary="A required field is missing.",
    explanation="The finding points at the object that lacks it, and describes the field.",
    hint="Add the field.",
    example=('{"type": "sphere"}', '{"type": "sphere", "radius": 0.5}'),
)
UNKNOWN_FIELD = RULES.define(
    "unknown-field",
    WARNING,
    PROJECT,
    summary="An object has a field that the format does not define.",
    explanation="It has no effect, so a misspelt option silently keeps its default. It survives a load and save.",
    hint="Remove the field, or move it into `extras` if it is the game's own data.",
    example=('"fricton": 0.8', '"friction": 0.8'),
)
UNKNOWN_TYPE = RULES.define(
    "unknown-type",
    ERROR,
    PROJECT,
    summary="A shape, control or joint has a type that the format does not define.",
    explanation="A loader must not drop it silently. The fields that all types share are still checked.",
    hint="Use one of the known types.",
    example=('"type": "cube"', '"type": "box"'),
)
CONFLICTING_FIELDS = RULES.define(
    "conflicting-fields",
    ERROR,
    PROJECT,
    summary="An object has fields that exclude each other.",
    explanation="Geometry is inline or in a buffer, a joint has a motor or a drive, and a control has one parent. "
    "With both, one would be lost.",
    hint="Remove one of them.",
)

# The rules of the document and of identity report these, with a repair.
_REPORTED_ELSEWHERE = frozenset({"id", "configuration_id", "version"})
_REQUIRED_UPSTREAM = frozenset({Mark.UPSTREAM, Mark.UPSTREAM_NAME})
_ITEMS_AT_ONCE = 1000
_LIKELY_TYPES = {"cube": "box", "hull": "convex", "convex_hull": "convex", "trimesh": "mesh", "fixed": "weld"}
_LIKELY_FIELDS = {"max_force": "max_torque", "max_torque": "max_force", "kind": "type"}


def read_tree(data: dict[str, Any], problems: list[Problem]) -> Tree:
    """Check every object's fields and values, adding to `problems`."""
    return Tree(read_object(data, Document, problems))


def read_object(data: dict[str, Any], model: type[Model], problems: list[Problem]) -> Node:
    """Check the fields and values of any model's data, adding to `problems`."""
    return _read_object(data, layout_of(model), (), problems)


def _read_object(
    raw: dict[str, Any], layout: Layout, path: JsonPath, problems: list[Problem], family: Family | None = None
) -> Node:
    try:
        sound = layout.values_validator.validate_python(raw)
    except ValidationError as error:
        sound = _salvage(raw, layout, path, error, problems)
    node = Node(layout.model, path, raw, layout.defaults | sound, {})

    if not layout.required <= raw.keys():
        problems.extend(_missing(node, layout, layout.required.difference(raw) - _REPORTED_ELSEWHERE))
    if not layout.names.issuperset(raw):
        problems.extend(_unknown_fields(node, layout, family))
    if (extras := node.get("extras")) and _has_overflow(extras):
        problems.extend(_overflows(extras, node.at("extras")))
    if layout.alternatives and not layout.alternatives.allows(raw):
        problems.extend(_broken_alternatives(node, layout))
    for field in layout.nested:
        if field.name in raw:
            node.nested[field.name] = _read_nested(raw[field.name], field, (*path, field.name), problems)
    return node


def _salvage(
    raw: dict[str, Any], layout: Layout, path: JsonPath, error: ValidationError, problems: list[Problem]
) -> dict[str, Any]:
    broken: dict[str, None] = {}
    is_few = error.error_count() <= _ITEMS_AT_ONCE
    for details in error.errors(include_url=False) if is_few else _errors_in_slices(raw, layout):
        name = str(details["loc"][0])
        broken[name] = None
        problems.extend(values.explain_error(details, layout.fields[name], path))
    rest = {name: value for name, value in raw.items() if name not in broken}
    sound: dict[str, Any] = layout.values_validator.validate_python(rest)
    return sound | broken


def _errors_in_slices(raw: dict[str, Any], layout: Layout) -> Iterator[ErrorDetails]:
    """Yield an object's errors, checking long lists in slices, since pydantic takes a kilobyte for each."""
    for name in filter(raw.__contains__, layout.defaults):
        value = raw[name]
        field = layout.fields[name]
        most = field.length_range[1] or math.inf
        if not (field.is_list and isinstance(value, list) and _ITEMS_AT_ONCE < len(value) <= most):
            yield from _errors(layout, name, value)
            continue
        for start in range(0, len(value), _ITEMS_AT_ONCE):
            for details in _errors(layout, name, value[start : start + _ITEMS_AT_ONCE]):
                if inside := details["loc"][1:]:  # the last slice may be too short, although the list is not
                    details["loc"] = (name, start + int(inside[0]), *inside[1:])
                    yield details


def _errors(layout: Layout, name: str, value: Any) -> list[ErrorDetails]:
    try:
        layout.values_validator.validate_python({name: value})
    except ValidationError as error:
        return error.errors(include_url=False)
    return []


def _read_nested(value: Any, field: FieldLayout, path: JsonPath, problems: list[Problem]) -> list[Node]:
    if not field.is_list:
        entries = [(path, value)]
    elif isinstance(value, list):
        problems.extend(values.check_item_count(len(value), field, path))
        entries = [((*path, index), item) for index, item in enumerate(value)]
    else:
        problems.extend(values.wrong_type(value, "an array", field, path))
        return []

    nodes = []
    holds = field.holds
    for place, item in entries:
        if not isinstance(item, dict):
            problems.extend(values.wrong_type(item, "an object", field, place))
        elif isinstance(holds, Family):
            model = _member_of(holds, item, place, problems)
            nodes.append(_read_object(item, layout_of(model), place, problems, holds))
        elif holds is not None:
            nodes.append(_read_object(item, layout_of(holds), place, problems))
    return nodes


def _member_of(family: Family, raw: dict[str, Any], path: JsonPath, problems: list[Problem]) -> type[Model]:
    kind = raw.get("type", family.default_type)
    if not isinstance(kind, str):
        return family.common  # whose own `type` field reports it
    if kind in family.members:
        return family.members[kind]
    likely = _LIKELY_TYPES.get(kind.lower(), kind)
    suggestion = did_you_mean(likely, family.members)
    message = f"unknown {family.noun} type {show(kind)}"
    hint = suggestion + UNKNOWN_TYPE.hint
    foreign = not suggestion or likely != kind
    problems.append(
        UNKNOWN_TYPE.at((*path, "type"), message, show(kind), _type_names(family), hint=hint, looks_foreign=foreign)
    )
    return family.common


@cache
def _type_names(family: Family) -> str:
    return listed(family.members)


def _missing(node: Node, layout: Layout, names: Container[str]) -> Problems:
    strangers = [name for name in node.raw if name not in layout.names]
    for name, field in layout.fields.items():
        if name in names:
            basis = UPSTREAM if field.marks & _REQUIRED_UPSTREAM else PROJECT
            yield MISSING_FIELD.at(
                node.path,
                f"the {_noun(node.model)} is missing `{name}`",
                "nothing",
                f"`{name}`",
                hint=f"Add `{name}`. {field.info.description or ''}".strip(),
                basis=basis,
                looks_foreign=basis is PROJECT and bool(strangers) and not closest(name, strangers),
            )


def _unknown_fields(node: Node, layout: Layout, family: Family | None) -> Problems:
    # Nobody knows which fields an unknown type has.
    is_known_type = not (family and layout.model is family.common) and not layout.model.__name__.startswith("Any")
    for name, value in node.raw.items():
        if name in layout.names:
            continue
        path = (*node.path, name)
        actual = show(name)
        if not isinstance(value, dict | list) or _has_overflow(value):
            yield from _overflows(value, path)
        if not name.isascii() and name.encode(errors="ignore").decode() != name:  # no model could hold it
            message = f"the field name {actual} has half a surrogate pair"
            yield values.WRONG_TYPE.at(path, message, actual, "whole characters", hint="Rename the field.")
        elif is_known_type:
            advice = _advice_on_unknown(name, node, layout, family)
            message = f"the {_noun(layout.model)} has an unknown field {actual}{advice}"
            hint = "Correct the field, or remove it." if advice else ""
            yield UNKNOWN_FIELD.at(path, message, actual, hint=hint, at_name=True)


def _advice_on_unknown(name: str, node: Node, layout: Layout, family: Family | None) -> str:
    if layout.model is Document and name in layout_of(BodyOptions).names:
        return "; the root body's options go inside `body`"
    if layout.model is BodyOptions and name == "extras":
        return "; the root body's `extras` are the document's"
    if family and (owners := _types_by_field(family).get(name)):
        return f"; only a {listed(owners)} has it"
    likely = _LIKELY_FIELDS.get(name, name)
    if match := closest(likely, layout.fields):
        absent = [known for known in sorted(layout.names) if known not in node.raw]
        return f"; did you mean {show(closest(likely, absent) or match)}?"
    return ""


@cache
def _types_by_field(family: Family) -> dict[str, list[str]]:
    types: dict[str, list[str]] = {}
    for kind, model in family.members.items():
        for name in layout_of(model).names:
            types.setdefault(name, []).append(kind)
    return types


def _has_overflow(value: Any) -> bool:
    """Return whether a value holds infinity. It runs in C, since there may be millions of numbers."""
    try:
        json.dumps(value, allow_nan=False, check_circular=False)
    except (ValueError, TypeError):
        return True
    return False


def _overflows(value: Any, path: JsonPath) -> Problems:
    """Report each number, such as 1e999, that reads as infinity and so could not be saved again."""
    if type(value) is float and not math.isfinite(value):
        yield values.beyond_float32(value, path)
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _overflows(item, (*path, step))


def _broken_alternatives(node: Node, layout: Layout) -> Problems:
    assert layout.alternatives is not None
    begun = layout.alternatives.begun(node.raw)
    choice = str(layout.alternatives)
    if len(begun) > 1:
        first, second = (next(name for name in group if name in node.raw) for group in begun[:2])
        message = f"the {_noun(node.model)} has both `{first}` and `{second}`"
        yield CONFLICTING_FIELDS.at(node.at(second), message, f"both `{first}` and `{second}`", choice, at_name=True)
    elif begun:
        yield from _missing(node, layout, [name for name in begun[0] if name not in node.raw])
    else:
        message = f"the {_noun(node.model)} is missing its geometry: {choice}"
        foreign = not node.raw.keys() <= layout.names
        yield MISSING_FIELD.at(node.path, message, "nothing", choice, hint=f"Add {choice}.", looks_foreign=foreign)


@cache
def _noun(model: type[Model]) -> str:
    """Return a model's name in words, such as "tapered capsule"."""
    words = [word.lower() for word in re.findall("[A-Z][a-z]+", model.__name__)]
    plain = [word for word in words if word not in ("any", "base", "linear", "angular", "options")]
    return " ".join([*plain, "shape"] if plain == ["convex"] else plain)
