"""From a value of a converted document back to its object, and to the property that gives it."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeGuard

from jolt_assets._base.rule import JsonPath
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._scene.names import derived_id
from jolt_assets._scene.placement import mirrored
from jolt_assets.models import BodyOptions
from jolt_assets.models._bodies import ROOT_KEY

_RECORDS = ("shapes", "bodies", "controls", "joints", "conveyors")
# What comes from where an object is and what it is called.
_UNTYPED = {"id", "name", "position", "rotation", "shapes", "parent_body", "parent_control", "body"}
_UNTYPED |= {f"{name}_{end}" for name in ("body", "anchor", "axis") for end in "ab"}
_GROUPS = ("drive", "motor", "spring", "periodic_detents", "impact_sensor")
_MIRRORED = {"velocity", "angular_velocity", "center_of_mass_offset", "conveyor_direction"}
_MIRRORED |= {"settings_object_gravity", "settings_character_gravity"}
_DECIMALS = 6


class Trace(NamedTuple):
    """Where a value of a document comes from."""

    object: str | None
    property: str | None = None
    """The property's name without the prefix, or None if no property gives the value."""
    value: Any = None
    """What to type into it, in Blender's frame. None if the document leaves the value out."""


class Tracer:
    """Traces the values of one document. `built` is its data as converted, which tells what came from the model."""

    def __init__(self, built: dict[str, Any], source_map: SourceMap) -> None:
        self.source_map = source_map
        owners = [built, *built.get("bodies", ()), *built.get("controls", ())]
        records = (record for owner in owners for name in _RECORDS for record in owner.get(name, ()))
        self._objects = {record["id"]: record.get("name") for record in records} | source_map.objects

    @property
    def labels(self) -> list[str]:
        """The objects that the document comes from."""
        return list(filter(None, [*self._objects.values(), self.source_map.root, self.source_map.world]))

    def trace(self, data: dict[str, Any], path: JsonPath) -> Trace:
        """Return the object and the property behind a path of `data`, which is that document with any edits.

        The value is the one that makes a conversion give what `data` has there.
        """
        match path:
            case ("body", *rest):
                return self._of_body(self.source_map.root, ROOT_KEY, data.get("body", {}), rest)
            case ("settings", *rest):
                return self._typed(Trace(self.source_map.world), "settings_", data.get("settings", {}), rest)
            case ("layers", *_):
                return Trace(self.source_map.world, "layers", list(map(_as_typed, data.get("layers", ()))))
            case ("extras", _, *_):
                return self._typed(Trace(self.source_map.root), "", data, list(path))
            case (str(category), int(index), *rest) if category in _RECORDS and index < len(data.get(category, ())):
                return self._of_record(data, category, data[category][index], rest)
        return Trace(self.source_map.root if path[:1] == ("shapes",) else None)

    def in_blender(self, vector: list[float], *, axial: bool = False) -> list[float]:
        """Return a vector of the asset's frame in Blender's."""
        return _mirrored(vector, self.source_map.mirror_x, axial=axial)

    def _of_record(self, data: dict[str, Any], category: str, record: dict[str, Any], rest: list[str | int]) -> Trace:
        owner = Trace(self._objects.get(record.get("id")))
        match category, rest:
            case "bodies" | "controls", ["shapes", int(index), *inner] if index < len(record.get("shapes", ())):
                return self._of_record(data, "shapes", record["shapes"][index], inner)
            case "shapes", ["type"]:
                return Trace(owner.object, owner.object and "shape", record.get("type"))
            case "joints", ["type"]:
                return Trace(owner.object, owner.object and "joint", record.get("type"))
            case "shapes", ["key" | "extras", *_]:
                prefix = "shape_" if owner.object in self.source_map.one_node_bodies else ""
                return self._typed(owner, prefix, record, rest)
            case ("joints", ["key"]) | ("controls", _):
                return self._typed(owner, "", record, rest)
            case "joints", _:
                return self._typed(owner, "joint_", record, rest)
            case "bodies", _:
                return self._of_body(owner.object, record.get("key", ""), record, rest)
            case "conveyors", _:
                return self._of_conveyor(data, record, rest)
        return owner

    def _of_body(self, label: str | None, key: str, fields: dict[str, Any], rest: list[str | int]) -> Trace:
        if rest and rest[0] not in (*BodyOptions.model_fields, "key", "extras"):
            return Trace(label)
        if _is_vector(offset := fields.get("center_of_mass_offset")):
            shift = self.source_map.shifts.get(key, (0, 0, 0))
            own = self._along_object(key, [whole - added for whole, added in zip(offset, shift, strict=True)])
            fields = {**fields, "center_of_mass_offset": own}
        return self._typed(Trace(label), "", fields, rest)

    def _of_conveyor(self, data: dict[str, Any], fields: dict[str, Any], rest: list[str | int]) -> Trace:
        key = fields.get("body", "")
        hosts = (self._objects.get(body.get("id")) for body in data.get("bodies", ()) if body.get("key") == key)
        if fields.get("space") != "world" and _is_vector(direction := fields.get("direction")):
            own = _mirrored(self._along_object(key, direction), key in self.source_map.flipped)
            fields = {**fields, "direction": own}
        return self._typed(
            Trace(self.source_map.root if key == ROOT_KEY else next(hosts, None)), "conveyor_", fields, rest
        )

    def _along_object(self, key: str, vector: list[float]) -> list[float]:
        """Return a vector of a body's frame along the axes of its object."""
        if key != ROOT_KEY or not self.source_map.root_axes:
            return vector
        return [sum(a * b for a, b in zip(axis, vector, strict=True)) for axis in self.source_map.root_axes]

    def _typed(self, owner: Trace, prefix: str, fields: dict[str, Any], rest: list[str | int]) -> Trace:
        """Trace a field whose property has the field's name. A group has one for each part, and a list is one whole."""
        if owner.object is None or not rest or rest[0] in _UNTYPED:
            return owner
        name, value = f"{prefix}{rest[0]}", fields.get(str(rest[0]))
        if rest[0] in _GROUPS and len(rest) > 1 and isinstance(value, dict):
            name, value = f"{name}_{rest[1]}", value.get(rest[1])
        elif rest[0] in (*_GROUPS, "limits") and value is None:
            value = False
        elif rest[0] == "extras" and len(rest) > 1:
            name, value = f"{name}_{rest[1]}", (value or {}).get(rest[1])
        elif name in _MIRRORED and _is_vector(value):
            value = self.in_blender(value, axial=name == "angular_velocity")
        return Trace(owner.object, name, value)


def _as_typed(layer: dict[str, Any]) -> dict[str, Any]:
    is_derived = layer.get("id") == derived_id("layer", layer.get("key", ""))
    return {name: value for name, value in layer.items() if name != "id" or not is_derived}


def _is_vector(value: Any) -> TypeGuard[list[float]]:
    return isinstance(value, list) and len(value) == 3 and all(type(item) in (int, float) for item in value)


def _mirrored(vector: list[float], mirror_x: bool, *, axial: bool = False) -> list[float]:
    numbers = mirrored(vector, mirror_x, axial=axial).round(_DECIMALS).tolist()
    return [int(number) if number.is_integer() else number for number in numbers]
