"""What holds for a whole document: the identity of an exported one, and the world's settings."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from jolt_assets._base.wording import show
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._scene.names import PREFIX, printable
from jolt_assets._scene.placement import mirrored
from jolt_assets.models import Document, Settings

_GRAVITIES = ("object_gravity", "character_gravity")


@dataclass(frozen=True)
class TypedSettings:
    """The world's settings as one object, or the scene, gives them."""

    properties: Properties
    fields: dict[str, Any]
    """In Blender's frame."""
    prop: str | None = None
    """The prop that the object belongs to."""


@dataclass(frozen=True)
class Asset:
    """An object that stands for an exported document, and for its root body."""

    part: Part
    identity: dict[str, Any]
    """The document's `configuration_id`, and its `name` if it has one."""
    settings: list[TypedSettings]


def asset_of(part: Part) -> Asset | None:
    if not part.uuid("configuration_id"):
        return None
    properties = part.properties
    identity = {"configuration_id": properties.take("configuration_id"), **typed_name(properties)}
    return Asset(part, identity, typed_settings(properties))


def typed_name(properties: Properties) -> dict[str, Any]:
    """Return the `name` field that the properties give, if they give one."""
    return {field: printable(name, None) for field, name in properties.fields(Document, ["name"]).items()}


def typed_settings(properties: Properties, prop: str | None = None) -> list[TypedSettings]:
    """Return the settings that some properties give, as a list of one or of none."""
    fields = properties.group("settings", Settings) if properties else None
    return [] if fields is None else [TypedSettings(properties, fields, prop)]


def merged_settings(sources: Iterable[TypedSettings], mirror_x: bool) -> dict[str, Any]:
    """Return the settings of several objects together, in the asset's frame. Two values for one are an error."""
    first: dict[str, TypedSettings] = {}
    for source in sources:
        for name, value in source.fields.items():
            if (earlier := first.setdefault(name, source)).fields[name] != value:
                other = f"{earlier.properties.owner} has {show(earlier.fields[name])}"
                hint = "A world has one value for each setting. Remove one of the two."
                source.properties.error(f"{PREFIX}settings_{name} is {show(value)}, but {other}", hint)
    settings = {name: source.fields[name] for name, source in first.items()}
    return settings | {
        name: (mirrored(settings[name], mirror_x) + 0.0).tolist() for name in _GRAVITIES if name in settings
    }
