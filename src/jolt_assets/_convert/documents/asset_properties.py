"""The properties that `export` writes for what has no object of its own: the document, its layers and conveyors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.typed_values import as_structure
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._scene.names import PREFIX, derived_id, printable
from jolt_assets._scene.placement import mirrored
from jolt_assets.models import Conveyor, Document, Layer, Settings


@dataclass(frozen=True)
class Asset:
    """An object that stands for a document, and for its root body."""

    part: Part
    identity: dict[str, Any]
    """The document's `configuration_id`, and its `name` if it has one."""
    layers: list[dict[str, Any]]
    settings: dict[str, Any] | None


def asset_of(part: Part, mirror_x: bool) -> Asset | None:
    if not part.uuid("configuration_id"):
        return None
    properties = part.properties
    settings = properties.group("settings", Settings)
    for name in ("object_gravity", "character_gravity"):
        if settings and name in settings:
            settings[name] = (mirrored(settings[name], mirror_x) + 0.0).tolist()
    identity = {"configuration_id": properties.take("configuration_id"), **typed_name(properties)}
    return Asset(part, identity, _typed_layers(properties), settings)


def typed_name(properties: Properties) -> dict[str, Any]:
    """Return the `name` field that the properties give, if they give one."""
    return {field: printable(name, None) for field, name in properties.fields(Document, ["name"]).items()}


def conveyor_fields(body: Part, key: str, frame: Frame, mirror_x: bool) -> dict[str, Any] | None:
    """Return a body's conveyor, if it has one. `key` and `frame` are those of the body's record."""
    fields = body.properties.group("conveyor", Conveyor) if body.is_exported else None
    if fields is None or body.properties.failed:
        return None
    if direction := fields.get("direction"):
        direction = mirrored(direction, mirror_x) + 0.0
        if fields.get("space", "local") == "local":  # typed along the object's own axes
            direction = rounded(body.frame.axes @ direction @ frame.axes)
        fields["direction"] = direction.tolist()
    return {**fields, "body": key}


def _typed_layers(properties: Properties) -> list[dict[str, Any]]:
    entries = as_structure(properties.take("layers"))
    if "layers" not in properties:
        return []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) and "key" in entry for entry in entries):
        properties.error(f"{PREFIX}layers must be a list of layers, each with a key")
        return []
    layers = [properties.read_group(Layer, entry, f"{PREFIX}layers[{index}] ") for index, entry in enumerate(entries)]
    return [{"id": derived_id("layer", layer["key"]), **layer} for layer in layers if "key" in layer]
