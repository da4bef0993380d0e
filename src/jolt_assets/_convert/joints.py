"""Joints, from `jolt_joint` properties, glTF's physics extensions, or Blender's rigid-body constraints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from jolt_assets import models
from jolt_assets._convert.joint_fields import end_fields, hinge_limits
from jolt_assets._convert.joint_freedom import Freedom, find_freedom
from jolt_assets._convert.log import Log
from jolt_assets._convert.parts import Part
from jolt_assets._convert.physics_joints import NodeJoint
from jolt_assets._convert.placement import mirrored, rounded
from jolt_assets._convert.properties import PREFIX, Properties
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._mesh_files.scene import Constraint, SceneObject
from jolt_assets._rules.conversion import NOT_CONVERTED
from jolt_assets._wording import counted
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
    """The joints between two of `bodies`, or one and the world; the others are reported."""
    finder = _Finder(parts, bodies, log)
    return [link for part in parts if (link := finder.link_of(part))]


def joint_fields(
    link: Link,
    placed: Mapping[Part | None, tuple[str, Frame]],
    mass_of: Callable[[Part], MassProperties | None],
    mirror_x: bool,
    log: Log,
) -> dict[str, Any]:
    """All the fields of a joint but its id, key and name. `placed` has each body's key and frame."""
    kind, source, physics = link.type, link.source, link.part.item.physics
    frames = (link.far_end.frame, link.part.frame)
    anchors: Sequence[Any] = [frame.position for frame in frames]
    axes: Sequence[Any]
    if isinstance(source, dict):
        # Mirror-X mirrors an object's X as an axis of rotation and its Z as a direction, which is what these need.
        fields, axes = source, [frame.axes[:, 0 if kind == "hinge" else 2] for frame in frames]
    elif isinstance(source, Constraint):
        axis = mirrored((0, 0, 1), mirror_x, axial=True) if kind == "hinge" else mirrored((1, 0, 0), mirror_x)
        fields, axes = _constraint_fields(source, link, log), [frame.axes @ axis for frame in frames]
    else:
        assert physics and physics.joint
        joint = NodeJoint(physics.joint, source, link.far_end, link.part, log)
        fields = joint.fields(lambda: [mass_of(body) if body else None for body in (link.a, link.b)])
        anchors, axes = joint.anchors, joint.axes
    bodies = [placed[body] if body else (None, Frame()) for body in (link.a, link.b)]
    return {"type": kind, **end_fields(kind, bodies, anchors, axes), **fields}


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
            link, reason = self._from_properties(part), f"it has a {PREFIX}joint"
        elif item.physics and item.physics.joint:
            freedom = find_freedom(item.physics.joint.description.limits)
            link, reason = self._from_nodes(part, freedom, item.physics.joint.connected), "it has a glTF joint"
        elif item.constraint:
            link, reason = self._from_constraint(part, item.constraint), "it is a rigid-body constraint"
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


def _constraint_fields(constraint: Constraint, link: Link, log: Log) -> dict[str, Any]:
    fields: dict[str, Any] = {"collide": constraint.collide}
    if constraint.limits and constraint.limits[0] <= constraint.limits[1]:  # else Blender has none
        low, high = constraint.limits
        is_hinge = link.type == "hinge"
        fields["limits"] = hinge_limits(low, high, link.part, log) if is_hinge else rounded([low, high]).tolist()
    return fields
