"""Which bodies are joined, by `jolt_joint` properties, glTF's physics extensions, or Blender's constraints."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from jolt_assets._base.wording import counted
from jolt_assets._convert.gltf_physics.freedom import Freedom, find_freedom
from jolt_assets._convert.joints.constraints import BlenderJoint, blender_joint
from jolt_assets._convert.joints.typed import TypedJoint, typed_fields, typed_joint
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.extras import merged_extras
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.references import JOINT_BODIES
from jolt_assets._convert.objects.stand_ins import is_stand_in
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.scene import Constraint, SceneObject

_NAME_THE_BODIES = f"Name two objects that have colliders, in {PREFIX}joint_body_a and {PREFIX}joint_body_b."


@dataclass(frozen=True)
class Link:
    """A joint between the objects of two bodies, where None is the world. It measures `a` relative to `b`."""

    part: Part
    typed: TypedJoint
    """What its properties say, which wins over the `source`."""
    a: Part | None
    b: Part | None
    source: BlenderJoint | Freedom | None
    """Blender's constraint, or what a glTF joint leaves free."""
    far_end: Part
    """The object that places the end a, as `part` places the end b."""

    @property
    def type(self) -> str:
        return self.typed.type

    @property
    def props(self) -> list[str]:
        return [body.prop for body in (self.a, self.b) if body]

    @property
    def extras(self) -> dict[str, Any] | None:
        """The game's own data, from both its objects, unless the second is something else as well."""
        far = None if self.far_end.mark or self.far_end.holder is self.far_end else self.far_end.extras
        return merged_extras(far, self.part.extras, self.part.properties.extras("joint_"))


def find_links(parts: list[Part], bodies: set[Part | None], log: Log) -> list[Link]:
    """Return the joints between two of `bodies`, or one and the world; the others are reported."""
    finder = _Finder(parts, bodies, log)
    links = [link for part in parts if (link := finder.link_of(part))]
    for part in parts:
        if (constraint := part.item.constraint) and constraint.type == "MOTOR" and "joint" not in part.properties:
            finder.add_motor(part, constraint, links)
    return links


def joined_props(parts: list[Part]) -> list[set[str]]:
    """Return the props that each joint of the file involves, whether or not it could be converted."""
    props = {part.item: part.prop for part in parts}
    joints = []
    for part in parts:
        item = part.item
        ends = list(item.constraint.ends) if item.constraint else []
        if item.physics and item.physics.joint:
            ends.append(item.physics.joint.connected)
        ends += [end.item for end in part.named.values() if end]
        if ends:
            joints.append({props[end] for end in (item, *ends) if end in props})
    return joints


class _Finder:
    def __init__(self, parts: list[Part], bodies: set[Part | None], log: Log) -> None:
        self._parts = {part.item: part for part in parts}
        self._bodies = bodies
        self._log = log
        self._far_ends: defaultdict[Part, list[Part]] = defaultdict(list)
        for part in parts:
            if (joint := part.named.get("end_of")) and "joint" in joint.properties:
                self._far_ends[joint].append(part)
            elif joint:
                part.properties.error(f"{PREFIX}end_of names {quoted(joint.label)}, which has no {PREFIX}joint")

    def link_of(self, part: Part) -> Link | None:
        item = part.item
        if "joint" in part.properties:
            link = self._from_properties(part)
            reason = f"it has a {PREFIX}joint"
        elif item.physics and item.physics.joint:
            freedom = find_freedom(item.physics.joint.description.limits)
            link = self._from_nodes(part, freedom, item.physics.joint.connected)
            reason = "it has a glTF joint"
        elif item.constraint and item.constraint.type != "MOTOR":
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
        typed = typed_joint(properties)
        for name in ("id", "key", "name") if part.is_exported else ("id", "key"):  # lest one that is left out be blamed
            properties.take(name)
        far_ends = self._far_ends[part]
        if len(far_ends) > 1 or (part.is_exported and not far_ends and not part.named):
            message = f"the joint needs one object whose {PREFIX}end_of names it"
            hint = "Export both ends of a joint. On a copy of an end, name the copy of the joint."
            properties.error(f"{message}, and the file has {counted(len(far_ends), 'such object')}", hint)
        far_end = far_ends[0] if far_ends else part
        unnamed = _unnamed_bodies(part, far_end)
        a, b = (self._named_body(part, name, other) for name, other in zip(JOINT_BODIES, unnamed, strict=True))
        if typed is None or properties.failed:
            return None
        link = self._between(part, typed, None, (a, b), far_end)
        if link and not part.is_exported and not any(end and "motion" in end.options for end in (a, b)):
            hint = f"Set {PREFIX}motion to dynamic on the one that should move."
            self._log.report(NOT_CONVERTED, part.label, "the joint has no effect, as neither of its bodies moves", hint)
        return link

    def _named_body(self, joint: Part, name: str, unnamed: Part | None) -> Part | None:
        if (end := joint.named.get(name)) is None:
            return None if name in joint.named else unnamed
        if end.control is not None:
            message = f"{PREFIX}{name} names {quoted(end.label)}, which belongs to a control"
            joint.properties.error(message, "A joint joins bodies, and a control has its own.")
        # A visible mesh stands for its collider, if that has the body's options.
        inner = [child for child in end.children if child.body is child and is_stand_in(child)]
        return inner[0] if (end.carrier is None or end.carrier not in self._bodies) and len(inner) == 1 else end.carrier

    def _from_nodes(self, part: Part, freedom: Freedom | None, connected: SceneObject) -> Link | None:
        if freedom is None:
            message = "there is no joint that moves as its limits allow, so it is left out and its bodies are loose"
            hint = (
                "Limit it as a weld, ball, hinge or slider is limited, or by a distance alone. "
                "To slide and turn, use a slider and a hinge with a body between them."
            )
            self._log.report(NOT_CONVERTED, part.label, message, hint)
            return None
        if connected not in self._parts:
            self._log.report(NOT_CONVERTED, part.label, "the joint is left out: its other end is not imported")
            return None
        far_end = self._parts[connected]
        typed = typed_fields(freedom.type, part.properties)
        return self._between(part, typed, freedom, (far_end.carrier, part.carrier), far_end)

    def _between(
        self,
        part: Part,
        typed: TypedJoint,
        source: Freedom | None,
        ends: tuple[Part | None, Part | None],
        far_end: Part,
    ) -> Link | None:
        # What is static and has no collider is as good as the world.
        a, b = (None if end and end not in self._bodies and not end.moves else end for end in ends)
        if a is b or any(end and end not in self._bodies for end in (a, b)):
            hint = _NAME_THE_BODIES if a is b and source is None else ""
            what = "both its ends are on one body, or on the world" if a is b else "one of its bodies has no collider"
            self._log.report(NOT_CONVERTED, part.label, f"the joint is left out: {what}", hint)
            return None
        return Link(part, typed, a, b, source, far_end)

    def _from_constraint(self, part: Part, constraint: Constraint) -> Link | None:
        if (joint := blender_joint(part, constraint)) is None:
            kind = constraint.type.lower().replace("_", " ")
            message = f"there is no joint that moves as this {kind} constraint allows"
            hint = "Set both limits to 0 on all axes but one, or on the three linear ones."
            self._log.report(NOT_CONVERTED, part.label, message, hint)
            return None
        if (ends := self._constrained(part, constraint)) is None:
            return None
        a, b = reversed(ends) if joint.type == "slider" else ends
        return Link(part, typed_fields(joint.type, part.properties), a, b, joint, part)

    def _constrained(self, part: Part, constraint: Constraint) -> tuple[Part, Part] | None:
        """Return the bodies of a constraint's first and second object, if it can act on them."""
        ends = (self._parts[end].body if end in self._parts else None for end in constraint.ends)
        a, b = (end if end in self._bodies else None for end in ends)
        if a is None or b is None or a is b or not (a.moves or b.moves):
            message = "the constraint does not join two bodies of which one moves"
            self._log.report(NOT_CONVERTED, part.label, message, "Set its First and Second to two rigid bodies.")
            return None
        return a, b

    def add_motor(self, part: Part, constraint: Constraint, links: list[Link]) -> None:
        """Give a Motor constraint to the hinge or slider between its bodies. Alone it holds nothing in place."""
        if (ends := self._constrained(part, constraint)) is None:
            return
        alike = [link for link in links if (link.a, link.b) in (ends, ends[::-1])]
        # What a constraint measures is the first body's turn, and the second's travel.
        for kind, axis, measured in (
            ("hinge", constraint.angular[0], ends[0]),
            ("slider", constraint.linear[0], ends[1]),
        ):
            if axis.motor is None:
                continue
            speed, effort = axis.motor
            for link in alike:
                own_speed = speed if link.a is measured else -speed
                if isinstance(link.source, BlenderJoint) and link.source.take_motor(part, kind, own_speed, effort):
                    if part.mark is None:
                        self._log.used(
                            part.label, f"the motor of {quoted(link.part.label)}", "it is a Motor constraint"
                        )
                    break
            else:
                message = f"its {'angular' if kind == 'hinge' else 'linear'} motor is left out"
                hint = f"Join the same bodies by a {kind} along this object's X, with no spring or other motor."
                if any(link.source is None and link.type == kind for link in alike):
                    message += f", as it can't drive a {PREFIX}joint"
                    hint = f"Give that joint a {PREFIX}joint_motor_speed instead."
                else:
                    message += f", as it has no {kind} to drive"
                self._log.report(NOT_CONVERTED, part.label, message, hint)


def _unnamed_bodies(joint: Part, far_end: Part) -> tuple[Part | None, Part | None]:
    """Return the bodies a and b of a joint where it does not name them."""
    named = [joint.named[name] for name in JOINT_BODIES if name in joint.named]
    if joint.is_exported or not named:  # those that its objects are on; a lone one holds its body to the world
        return far_end.carrier, None if far_end is joint else joint.carrier
    # The world, unless the joint is plainly meant for the body that it is on.
    others = [end.carrier for end in named if end and end.carrier]
    is_meant = joint.body is joint or (joint.moves and not any(other.moves for other in others))
    own = joint.carrier if is_meant and joint.carrier not in others else None
    return own, own
