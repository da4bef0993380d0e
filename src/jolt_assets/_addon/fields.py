"""A field of the add-on's panel, from a field of a model."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

from pydantic import BaseModel

from jolt_assets._base import limits
from jolt_assets.models._units import UNITS

Entry: TypeAlias = dict[str, Any]
"""The arguments of one of the classes in the add-on's `storage/forms.py`."""

_SMALLEST = 1e-5  # what a field takes in place of "just above 0"; Blender shows nothing finer
_MARGIN = 1e-3  # what it stays below a limit that is not allowed itself
_LABELS = {"ccd": "Swept (CCD)", "restitution": "Bounciness", "center_of_mass_offset": "Mass Offset"}


def model_fields(model: type[BaseModel], names: Iterable[str], group: str = "", **units: str) -> list[Entry]:
    """Return the entries of those of some fields that a model has. `group` goes before their names.

    `units` are for the fields whose name does not tell theirs.
    """
    units = UNITS | units
    entries = []
    for name in filter(model.model_fields.__contains__, names):
        schema = _schemas(model)[name]
        label = _LABELS.get(name, title(name)) + (f" ({units[name]})" if name in units else "")
        entry = {"name": group + name, "label": label, "description": schema["description"]}
        entry["is_coarse"] = units.get(name) in ("°", "Hz")
        entries.append(entry | _kind(schema.get("anyOf", [schema])[0]) | {"default": schema.get("default")})
    return entries


def choice(name: str, label: str, description: str, choices: dict[str, str], **more: Any) -> Entry:
    """Return the entry of a property that no model has. `choices` has the description of each value."""
    options = [(value, title(value), text) for value, text in choices.items()]
    return {"name": name, "label": label, "description": description, "type": "choice", "choices": options, **more}


def title(name: str) -> str:
    return name.replace("_", " ").title()


@cache
def _schemas(model: type[BaseModel]) -> dict[str, Any]:
    return dict(model.model_json_schema()["properties"])


def _kind(schema: dict[str, Any]) -> Entry:
    """Return the type and the range that a JSON Schema gives."""
    if "enum" in schema:
        return {"type": "choice", "choices": [(value, title(value), "") for value in schema["enum"]]}
    if schema["type"] == "array":
        item = _kind(schema["items"])
        return {"type": "keys"} if item["type"] == "key" else item | {"type": "vector", "size": schema["minItems"]}
    kind = {"number": "number", "integer": "whole", "boolean": "flag", "string": "key"}[schema["type"]]
    above, below = schema.get("exclusiveMinimum", -1), schema.get("exclusiveMaximum", limits.FLOAT32_OVERFLOW)
    least = schema.get("minimum", _SMALLEST if above >= 0 else None)
    most = schema.get("maximum", below - _MARGIN if below < limits.FLOAT32_OVERFLOW else None)
    return {"type": kind, "least": least, "most": most}
