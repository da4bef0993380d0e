"""A short cut for the usual document: plain JSON, with every field in order.

Pydantic parses and checks it whole, in about half the time. The result is the tree that `parse_json` and `read_tree`
give, and text that is refused here goes to them, to find out what is wrong.
"""

from __future__ import annotations

import math
from functools import cache, partial
from typing import Any

from pydantic_core import CoreSchema, SchemaValidator, core_schema, from_json

from jolt_assets._base import limits
from jolt_assets._base.rule import JsonPath
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets.models import Document
from jolt_assets.models._base import Alternatives, Model
from jolt_assets.models._layout import Family, FieldLayout, Layout, layout_of

# Text is parsed here before any limit on its content is checked, and twice if it is refused.
_LONGEST_TEXT = limits.MEBIBYTE
_SHAPE = "shape"


def read_sound(text: str) -> Tree | None:
    """A document's tree, or None if there may be a fault in its text, or a missing, unknown or broken field."""
    if len(text) > _LONGEST_TEXT:
        return None
    try:
        data = from_json(text, allow_inf_nan=False, cache_strings="keys")
        objects: list[dict[str, Any]] = []
        root = _node(data, _validator().validate_python(data), layout_of(Document), (), objects)
    except ValueError:
        return None
    # This parser drops a repeated name in silence, which leaves a colon over. That of a URL follows no name.
    spare_colons = text.count(":") - sum(map(len, objects))
    return None if spare_colons and spare_colons != text.count("://") else Tree(root)


def _node(
    raw: dict[str, Any], values: dict[str, Any], layout: Layout, path: JsonPath, objects: list[dict[str, Any]]
) -> Node:
    objects.append(raw)
    if "extras" in raw:
        _gather(raw["extras"], len(path) + 2, objects)
    nested: dict[str, list[Node]] = {}
    for field in layout.nested:
        if (name := field.name) not in raw:
            continue
        held = values.pop(name)
        layouts = _layouts(field)
        if field.is_list:
            nodes = nested[name] = []
            for index, item in enumerate(held):
                nodes.append(_node(raw[name][index], item, layouts[item.get("type")], (*path, name, index), objects))
        else:
            nested[name] = [_node(raw[name], held, layouts[held.get("type")], (*path, name), objects)]
    return Node(layout.model, path, raw, values, nested)


def _gather(value: Any, depth: int, objects: list[dict[str, Any]]) -> None:
    """Add the objects in some of the game's own data. Raises ValueError for what the long way must report."""
    if isinstance(value, dict):
        objects.append(value)
        value = list(value.values())
    if isinstance(value, list):
        if depth > limits.MAX_NESTING:
            raise ValueError("it is too deep")
        for item in value:
            _gather(item, depth + 1, objects)
    elif isinstance(value, float) and math.isinf(value):
        raise ValueError("a number overflows")


@cache
def _layouts(field: FieldLayout) -> dict[str | None, Layout]:
    """Return the layouts of the objects in a field, by their `type` if they have one."""
    if isinstance(field.holds, Family):
        return {kind: layout_of(model) for kind, model in field.holds.members.items()}
    return {None: layout_of(field.holds)}


@cache
def _validator() -> SchemaValidator:
    # Bodies and every type of control hold shapes, whose validator is built only once.
    shapes = _union_schema(layout_of(Document).fields["shapes"].holds, ref=_SHAPE)
    return SchemaValidator(core_schema.definitions_schema(_object_schema(Document), [shapes]))


@cache
def _object_schema(model: type[Model]) -> CoreSchema:
    layout = layout_of(model)
    fields = {}
    for name, field in layout.fields.items():
        schema = _field_schema(field)
        if name in layout.defaults and not field.required:
            schema = core_schema.with_default_schema(schema, default=layout.defaults[name])
        fields[name] = core_schema.typed_dict_field(schema, required=field.required)
    whole = core_schema.typed_dict_schema(fields, extra_behavior="forbid", strict=True)
    if layout.alternatives:
        return core_schema.no_info_before_validator_function(partial(_one_of, layout.alternatives), whole)
    return whole


def _field_schema(field: FieldLayout) -> CoreSchema:
    if field.holds is None:
        return field.core_schema()
    schema: CoreSchema
    if isinstance(field.holds, Family):
        is_shape = field.holds.noun == _SHAPE
        schema = core_schema.definition_reference_schema(_SHAPE) if is_shape else _union_schema(field.holds)
    else:
        schema = _object_schema(field.holds)
    if not field.is_list:
        return schema
    least, most = field.length_range
    return core_schema.list_schema(schema, min_length=least, max_length=most, strict=True, fail_fast=True)


def _union_schema(family: Any, ref: str | None = None) -> CoreSchema:
    members = {kind: _object_schema(model) for kind, model in family.members.items()}
    return core_schema.tagged_union_schema(members, "type", ref=ref)


def _one_of(alternatives: Alternatives, raw: Any) -> Any:
    if isinstance(raw, dict) and not alternatives.allows(raw):
        raise ValueError(f"give {alternatives}")
    return raw
