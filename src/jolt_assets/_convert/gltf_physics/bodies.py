"""Which body each collider and trigger of glTF's physics extensions is on, and the options that it gives that.

The extensions put materials and filters on colliders, and need no static body. Ours have them on bodies.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from jolt_assets._base.wording import listed, show
from jolt_assets._convert.gltf_physics.bare_ends import fill_bare_bodies, joint_ends, report_broken_chains
from jolt_assets._convert.gltf_physics.layers import Layers
from jolt_assets._convert.gltf_physics.materials import report_materials
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import PREFIX
from jolt_assets.models import BodyOptions

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Filter
    from jolt_assets._scene.gltf_physics.reader import Volume

_SAME = 1e-4


def gather_bodies(parts: list[Part], log: Log) -> None:
    """Settle `body`, `options` and `carrier`, for parts that have their marks and the bodies that are declared."""
    fill_bare_bodies(parts, log)
    if volumes := {part: part.volume for part in parts if part.volume and part.mark}:
        _Gatherer(parts, volumes, log).gather()
        report_materials(volumes, log)
        report_broken_chains(parts, log)


def overlay(body: Part, options: dict[str, Any], from_extension: Mapping[str, Any], log: Log) -> None:
    """Add to a body's options what the extensions say, except where a property of its own says otherwise."""
    for name, value in from_extension.items():
        if name not in body.properties or name not in options:
            options[name] = value
        elif name not in body.tuned and not _is_same(options[name], value):
            message = f"{PREFIX}{name} wins over the physics extension, which gives {show(value)}"
            log.report(NOT_CONVERTED, body.label, message, "Make the two agree, or remove the property.")


def _is_same(first: Any, second: Any) -> bool:
    return bool(first == second if isinstance(first, str) else np.allclose(first, second, _SAME, _SAME))


class _Gatherer:
    def __init__(self, parts: list[Part], volumes: dict[Part, Volume], log: Log) -> None:
        self._log = log
        self._parts = {part.item: part for part in parts}
        self._volumes = volumes
        self._solid_bodies = {part.body for part in parts if part.mark and not self._is_trigger(part)}
        self._sharers = {part: self._inseparable(part) for part in volumes}
        self._filters: defaultdict[object, list[Filter | None]] = defaultdict(list)
        """The filters of the volumes that must share a layer."""
        for part, volume in volumes.items():
            if not _has_layer(part):
                self._filters[self._sharers[part]].append(volume.filter)
        self._layers = Layers(self._filters.values(), log)
        self._keys = {group: self._layers.key_of(filters) for group, filters in self._filters.items()}
        self._options = {part: self._options_of(part, volume) for part, volume in volumes.items()}
        self._loose = {part for part in volumes if part.body is None and not self._is_trigger(part)}
        """The static colliders that are on no body yet."""
        self._hosts: dict[Part, dict[str, Any]] = {}
        """The static objects that joints are fixed to, with the options of their first collider."""
        self._groups: dict[Part, bool] = {}
        self._sensor_owners: dict[Part, Part] = {}
        self._static_owners: defaultdict[Part, dict[str, Part]] = defaultdict(dict)

    def gather(self) -> None:
        for end, other in joint_ends(list(self._parts.values())):
            if end.carrier is None:
                end.carrier = self._host_of(end, other)
        members: defaultdict[Part | None, list[Part]] = defaultdict(list)
        for part in sorted(self._volumes, key=lambda part: part.body is not part):  # a body's own collider leads
            members[self._owner_of(part)].append(part)
        for owner, parts in members.items():
            if owner is not None:
                self._make_body(owner, parts)

    def _inseparable(self, part: Part) -> object:
        """Return what a volume has in common with those that must be on one body with it."""
        if self._is_trigger(part):
            compound = part.item.physics and part.item.physics.compound
            is_whole_body = part.moves and part.body not in self._solid_bodies
            return part.body if is_whole_body else compound or part.item
        return part.body if part.body and not _is_static_node(part.body) else part

    def _is_trigger(self, part: Part) -> bool:
        return part in self._volumes and self._volumes[part].is_trigger

    def _options_of(self, part: Part, volume: Volume) -> dict[str, Any]:
        """Return the body options of a volume that are not the default, or that a property may contradict."""
        options: dict[str, Any] = {"sensor": volume.is_trigger}
        if not _has_layer(part):
            options["layer"] = self._keys[self._sharers[part]]
        if material := volume.material:
            options |= {"friction": material.dynamic_friction, "restitution": min(material.restitution, 1.0)}
        return {
            name: value
            for name, value in options.items()
            if value != BodyOptions.model_fields[name].default or (part.body and name in part.body.properties)
        }

    def _host_of(self, end: Part, other: Part) -> Part | None:
        """Return the collider or group of colliders that a joint's static end is on, or None for the world."""
        parent = end.parent
        host = first = next((part for part in end.lineage() if part in self._loose), None)
        # A parent of both ends holds a whole scene, through which the joined body must not fall.
        if host is None and parent and _is_free(parent) and parent not in other.lineage():
            host = parent
            first = next((child for child in parent.children if child in self._loose), None)
        if host is None or first is None:
            return None
        self._hosts[host] = self._options[first]
        return host

    def _owner_of(self, part: Part) -> Part | None:
        body = part.body
        options = self._options[part]
        is_solid = body and (body in self._solid_bodies or _is_static_node(body)) and not body.options.get("sensor")
        if self._is_trigger(part) and (body is None or is_solid):
            return self._sensor_owner(part)
        if body is not None:
            return self._static_owner(body, part) if _is_static_node(body) else body
        host = next((above for above in part.lineage() if above in self._hosts), None)
        if host and self._hosts[host] == options:
            return host
        if not options:
            return None
        return part.parent if part.parent and self._is_group(part.parent) else part

    def _static_owner(self, body: Part, part: Part) -> Part:
        """Return the body for a static body's collider. Those with another material or filter get one of their own."""
        owners = self._static_owners[body]
        owner = owners.setdefault(repr(sorted(self._options[part].items())), part if owners else body)
        owner.options = dict(body.options)
        return owner

    def _sensor_owner(self, part: Part) -> Part:
        """Return the object whose body a trigger is on. A compound trigger is one body, on its node if that is free."""
        compound = part.item.physics and part.item.physics.compound
        holder = self._parts[compound] if compound else part
        is_free = (_is_free(holder) or self._is_trigger(holder)) and holder.body is not holder
        if is_free and holder not in self._hosts:
            return holder
        return self._sensor_owners.setdefault(holder, part)

    def _is_group(self, parent: Part) -> bool:
        """Return whether the static colliders just below a plain node are alike, and so make one body."""
        if parent not in self._groups:
            options = [self._options[child] for child in parent.children if child in self._loose]
            is_plain = _is_free(parent) and parent.item.physics is None and parent not in self._hosts
            self._groups[parent] = is_plain and all(other == options[0] for other in options)
        return self._groups[parent]

    def _make_body(self, owner: Part, parts: list[Part]) -> None:
        first = owner if owner in parts else parts[0]
        options = self._options[first]
        filters = self._filters.get(self._sharers[first], [])
        if owner.body is not owner and owner.body and owner.moves:
            message = f"a body is a sensor as a whole, so this trigger will not move with {quoted(owner.body.label)}"
            self._log.report(NOT_CONVERTED, owner.label, message, "It is a kinematic body, for your program to move.")
            owner.options["motion"] = "kinematic"
        for part in (owner, *parts):
            part.body = owner
        overlay(owner, owner.options, options, self._log)
        if gained := self._layers.gained_by(filters):
            message = "its colliders have different filters, and a body has one layer, so they all collide with"
            message += f" the layer{'s' * (len(gained) > 1)} {listed(map(show, gained), 'and')}"
            self._log.report(NOT_CONVERTED, owner.label, message, "To keep the filters, make two bodies and weld them.")
        if "layer" in options or any(filters):
            owner.ignores = self._layers.ignores
        for part in parts:
            if differing := sorted({name for name, _ in self._options[part].items() ^ options.items()}):
                message = f"a body has one {listed(differing, 'and one')}, so it takes that of {quoted(first.label)}"
                self._log.report(NOT_CONVERTED, part.label, message)


def _is_free(part: Part) -> bool:
    """Return whether an object can stand for a body of others' colliders."""
    return part.mark is None and part.control is None


def _is_static_node(body: Part) -> bool:
    """Return whether the file says that a body is static, as only OMI's physics can."""
    return bool(body.item.physics and body.item.physics.motion) and not body.moves


def _has_layer(part: Part) -> bool:
    return part.body is not None and "layer" in part.body.properties
