"""A record's fields as the `jolt_` properties that `convert` reads, by their names without the prefix."""

from __future__ import annotations

import json
import re
from collections.abc import Container
from typing import Any

from jolt_assets._export.glb import Json
from jolt_assets.models._base import Model

IDENTITY_FIELDS = ("id", "key", "name", "extras")
POSE_FIELDS = ("position", "rotation")

_PLAIN_NAME = re.compile(r"\w{1,40}", re.ASCII)  # Blender cuts a property's name at 63 bytes
_INT32 = range(-(2**31), 2**31)


def known_fields(record: Model, *, without: Container[str] = (), defaults: bool = True) -> Json:
    """Return the fields that have a value. Without `defaults`, leave out those at their default."""
    return {
        name: game_data(value) if name == "extras" else _plain(value)
        for name, field in type(record).model_fields.items()
        if name not in without and (value := getattr(record, name)) is not None and (defaults or value != field.default)
    }


def identity(record: Model, order: int) -> Json:
    """Return the properties that make the same record come back, in the same place in its list."""
    others = type(record).model_fields.keys() - IDENTITY_FIELDS
    return flattened({**known_fields(record, without=others), "order": order})


def game_data(extras: Json) -> Json | str:
    """Return a record's `extras` as a group of properties, or as JSON text if Blender would change any."""
    if extras and all(_PLAIN_NAME.fullmatch(name) and _suits_blender(value) for name, value in extras.items()):
        return extras
    return json.dumps(extras)


def _suits_blender(value: Any) -> bool:
    if isinstance(value, float):  # its exporter writes a whole one as an integer
        return not value.is_integer()
    return (isinstance(value, str) and value.isprintable()) or (isinstance(value, int) and value in _INT32)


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
