"""A record's fields as the `jolt_` properties that `convert` reads, by their names without the prefix."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from jolt_assets._export.glb import Json
from jolt_assets.models._base import Model

IDENTITY_FIELDS = ("id", "key", "name")
POSE_FIELDS = ("position", "rotation")


def known_fields(record: Model, *, without: Container[str] = (), defaults: bool = True) -> Json:
    """Return the fields that have a value. Without `defaults`, leave out those at their default."""
    return {
        name: _plain(value)
        for name, field in type(record).model_fields.items()
        if name not in without and (value := getattr(record, name)) is not None and (defaults or value != field.default)
    }


def identity(record: Model, order: int) -> Json:
    """Return the properties that make the same record come back, in the same place in its list."""
    return {**{name: value for name in IDENTITY_FIELDS if (value := getattr(record, name)) is not None}, "order": order}


def flattened(fields: Json, group: str = "") -> Json:
    """Return a property for each part of a group, which Blender's panel edits best. An empty group is `true`."""
    flat: Json = {}
    for name, value in fields.items():
        flat |= flattened(value, f"{group}{name}_") if value and isinstance(value, dict) else {group + name: value}
    return {name: True if value == {} else value for name, value in flat.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Model):
        return known_fields(value)
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
