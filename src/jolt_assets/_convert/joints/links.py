"""Which bodies are joined, by `jolt_joint` properties, glTF's physics extensions, or Blender's constraints."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, get_args

from jolt_assets import models
from jolt_assets._base.wording import counted
from jolt_assets._convert.gltf_physics.freedom import Freedom, find_freedom
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.scene import Constraint, SceneObject
from jolt_assets.models._base import Model
from jolt_assets.models._joints import HingeDrive, JointBase, SliderDrive

_CONSTRAINT_TYPES = {"FIXED": "weld", "POINT": "ball", "HINGE": "hinge", "SLIDER": "slider"}
_MODELS: dict[str, type[JointBase]] = {
    model.model_fields["type"].default: model for model in get_args(get_args(models.Joint)[0])
}
_PLAIN_FIELDS = ("collide", "limits", "friction", "length")


@dataclass(frozen=True)
class Link:
    """A joint between the objects of two bodies, where None is the world. It measures `a` relative to `b`."""

    part: Part
    type: str
    a: Part | None
    b: Part | None
    source: Constraint | Freedom | dict[str, Any]
    """Blender's constraint, what a glTF joint leaves free, or the fields that properties give."""
    far_end: Part
    """The object that places the end a, as `part` places the end b."""

    @property
    def props(self) -> list[str]:
        return [body.prop for body in (self.a, self.b) if body]


def find_links(parts: list[Part], bodies: set[Part | None], log: Log) -> list[Link]:
    """Return the joints between two of `bodies`, or one and the world; the others are reported."""
    finder = _Finder(parts, bodies, log)
    return [link for part in parts if (link := finder.link_of(part))]


def joined_props(parts: list[Part]) -> list[set[str]]:
    """Return the props that each joint of the file involves, whether or not it could be converted."""
    props = {part.item: part.prop for part in parts}
    joints: defaultdict[object, set[str]] = defaultdict(set)
    for part in parts:
        item = part.item
        ends = list(item.constraint.ends) if item.constraint else []
        if item.physics and item.physics.joint:
            ends.append(item.physics.joint.connected)
        if ends:
            joints[part] = {props[end] for end in (item, *ends) if end in props}
        if joint_id := part.uuid("id" if "joint" in part.properties else "end_of"):
            joints[joint_id.lower()].add(part.prop)
    return list(joints.values())


class _Finder:
    def __init__(self, parts: list[Part], bodies: set[Part | None], log: Log) -> None:
        self._parts = {part.item: part for part in parts}
        self._bodies = bodies
        self._log = log
        self._far_ends: defaultdict[str, list[Part]] = defaultdict(list)
        for part in parts:
            if joint_id := part.uuid("end_of"):
                self._far_ends[joint_id.lower()].append(part)

    def link_of(self, part: Part) -> Link | None:
        item = part.item
        if part.is_exported and "joint" in part.properties:
            link = self._from_properties(part)
            reason = f"it has a {PREFIX}joint"
        elif item.physics and item.physics.joint:
            freedom = find_freedom(item.physics.joint.description.limits)
            link = self._from_nodes(part, freedom, item.physics.joint.connected)
            reason = "it has a glTF joint"
        elif item.constraint:
            link = self._from_constraint(part, item.constraint)
            reason = "it is a rigid-body constraint"
        else:
            return None
        if link is not None:
            for end, became in ((link.far_end, "an end of a joint"), (part, f"a {link.type} joint")):
                if end.mark is None and end.control is None:
                    self._log.used(end.label, became, reason if end is part else "a joint leads to it")
        return link

    def _from_properties(self, part: Part) -> Link | None:
        properties = part.properties
        if (kind := properties.choice("joint", _MODELS, {})) is None:
            return None
        fields = _typed_fields(kind, properties)
        for name in ("id", "key", "name"):  # lest a joint that is left out be blamed for these as well
            properties.take(name)
        ends = self._far_ends[(part.uuid("id") or "").lower()]
        for end in ends:
            end.properties.take("end_of")
        if len(ends) != 1:
            message = f"the joint needs one object whose {PREFIX}end_of is its {PREFIX}id"
            hint = f"Export both ends of a joint. Give a copy of a joint a {PREFIX}id of its own, at both ends."
            properties.error(f"{message}, and the file has {counted(len(ends), 'such object')}", hint)
        return None if properties.failed else self._between(part, kind, fields, ends[0])

    def _from_nodes(self, part: Part, freedom: Freedom | None, connected: SceneObject) -> Link | None:
        if freedom is None:
            hint = "Limit it as a weld, ball, hinge or slider is limited, or by a distance alone."
            self._log.report(NOT_CONVERTED, part.label, "there is no joint that moves as its limits allow", hint)
            return None
        if connected not in self._parts:
            self._log.report(NOT_CONVERTED, part.label, "the joint is left out: its other end is not imported")
            return None
        return self._between(part, freedom.type, freedom, self._parts[connected])

    def _between(self, part: Part, kind: str, source: Freedom | dict[str, Any], far_end: Part) -> Link | None:
        ends = [end.carrier for end in (far_end, part)]
        # What is static and has no collider is as good as the world.
        a, b = (None if end and end not in self._bodies and not end.moves else end for end in ends)
        if a is b or any(end and end not in self._bodies for end in (a, b)):
            what = "both its ends are on one body, or on the world" if a is b else "one of its bodies has no collider"
            self._log.report(NOT_CONVERTED, part.label, f"the joint is left out: {what}")
            return None
        return Link(part, kind, a, b, source, far_end)

    def _from_constraint(self, part: Part, constraint: Constraint) -> Link | None:
        ends = (self._parts[end].body if end in self._parts else None for end in constraint.ends)
        a, b = (end if end in self._bodies else None for end in ends)
        if constraint.type not in _CONSTRAINT_TYPES:
            kind = constraint.type.lower().replace("_", " ")
            hint = "Use a Fixed, Point, Hinge or Slider constraint."
            self._log.report(NOT_CONVERTED, part.label, f"there is no joint for a {kind} constraint", hint)
            return None
        if a is None or b is None or a is b or not (a.moves or b.moves):
            message = "the constraint does not join two bodies of which one moves"
            self._log.report(NOT_CONVERTED, part.label, message, "Set its First and Second to two rigid bodies.")
            return None
        if constraint.type == "SLIDER":  # Blender measures a hinge from its second object to its first, but not this
            a, b = b, a
        return Link(part, _CONSTRAINT_TYPES[constraint.type], a, b, constraint, part)


def _typed_fields(kind: str, properties: Properties) -> dict[str, Any]:
    model = _MODELS[kind]
    fields = properties.fields(model, (name for name in _PLAIN_FIELDS if name in model.model_fields), "joint_")
    groups: dict[str, type[Model]] = {
        "motor": models.Motor,
        "drive": HingeDrive if kind == "hinge" else SliderDrive,
        "spring": models.Spring,
    }
    for name, group in groups.items():
        if name in model.model_fields and (typed := properties.group(f"joint_{name}", group)) is not None:
            fields[name] = typed
    return fields
