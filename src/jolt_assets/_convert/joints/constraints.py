"""The joint that one of Blender's rigid-body constraints amounts to, with the motors on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from jolt_assets._convert.joints.ends import ENDLESS, hinge_limits, oscillator, significant
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.effective_mass import mass_about, mass_along, mass_between
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.placement import mirrored
from jolt_assets._scene.scene import Constraint, ConstraintAxis

_LOCKED = 1e-6  # metres or radians
_PARALLEL = math.cos(math.radians(1))


@dataclass
class BlenderJoint:
    """A constraint as one of our joints. A slider's end a is its second object, and any other's is its first."""

    part: Part
    constraint: Constraint
    type: str
    index: int = 0
    """Which of the object's axes a hinge or slider has."""
    motor: tuple[Part, float, float] | None = None
    """The object of the Motor constraint that drives it, and the speed and effort along that one's X."""
    losses: list[str] = field(default_factory=list)

    @property
    def free(self) -> ConstraintAxis:
        """What the constraint says of the axis that the joint moves on."""
        return (self.constraint.angular if self.type == "hinge" else self.constraint.linear)[self.index]

    def take_motor(self, motor: Part, kind: str, speed: float, effort: float) -> bool:
        """Take a motor for a `kind` of joint between the same bodies, if this is one on its axis and has no other."""
        is_along = abs(motor.frame.axes[:, 0] @ self.part.frame.axes[:, self.index]) > _PARALLEL
        if self.type != kind or not is_along or self.motor or _is_stiff(self.free):
            return False
        self.motor = motor, speed, effort
        return True

    def axis(self, mirror_x: bool) -> Floats:
        return _axis_of(self.part, self.index, self.type, mirror_x)

    def anchors(self, mirror_x: bool) -> list[Floats]:
        """Return the anchors a and b. An axis that is locked away from 0 holds the second object there."""
        frame = self.part.frame
        offset = [axis.limits[0] if axis.limits and _is_held(axis) else 0.0 for axis in self.constraint.linear]
        if self.type == "slider":
            offset[self.index] = 0.0
        first = frame.place(mirrored(offset, mirror_x))
        return [frame.position, first] if self.type == "slider" else [first, frame.position]

    def fields(self, masses: Callable[[], Sequence[MassProperties | None]], mirror_x: bool, log: Log) -> dict[str, Any]:
        """Return all the joint's fields but its ends. `masses` are those of the two bodies."""
        for loss in self.losses:
            log.report(NOT_CONVERTED, self.part.label, loss)
        fields: dict[str, Any] = {"collide": self.constraint.collide}
        if self.type == "spring":
            spring = _spring(self.free, mass_between(masses(), self.anchors(mirror_x)))
            return fields | {"length": [0, 0]} | ({"spring": spring} if spring else {})
        if self.type not in ("hinge", "slider"):
            return fields
        axis = self.axis(mirror_x)
        is_hinge = self.type == "hinge"
        if limits := self.free.limits:
            fields["limits"] = hinge_limits(*limits, self.part, log) if is_hinge else rounded(limits).tolist()
        if _is_stiff(self.free):
            mass = mass_about(axis, masses()) if is_hinge else mass_along(axis, masses(), self.anchors(mirror_x))
            if spring := _spring(self.free, mass):
                fields["drive"] = {"target": 0.0, "max_effort": ENDLESS, **spring}
        if self.motor:
            motor, speed, effort = self.motor
            speed *= math.copysign(1, axis @ _axis_of(motor, 0, self.type, mirror_x))
            fields["motor"] = {"speed": significant(speed) + 0.0, "max_effort": significant(effort)}
            fields["collide"] &= bool(motor.item.constraint and motor.item.constraint.collide)
        return fields


def blender_joint(part: Part, constraint: Constraint) -> BlenderJoint | None:
    """Return the joint that moves as a constraint allows, or None if none does."""
    sliding = [index for index, axis in enumerate(constraint.linear) if not _is_held(axis)]
    turning = [index for index, axis in enumerate(constraint.angular) if not _is_held(axis, at_zero=True)]
    if constraint.type == "HINGE" or (len(turning) == 1 and not sliding):  # a Hinge is one even with no room to turn
        joint = BlenderJoint(part, constraint, "hinge", turning[0] if turning else 2)
    elif constraint.type == "SLIDER" or (len(sliding) == 1 and not turning):
        joint = BlenderJoint(part, constraint, "slider", sliding[0] if sliding else 0)
    elif not sliding:
        joint = BlenderJoint(part, constraint, "ball" if turning else "weld")
    elif len(set(constraint.linear)) == 1 and _is_stiff(constraint.linear[0]) and not constraint.linear[0].limits:
        joint = BlenderJoint(part, constraint, "spring")
    else:
        return None
    if joint.type in ("ball", "spring"):
        if any(axis.limits and axis.limits[1] - axis.limits[0] < math.tau - _LOCKED for axis in constraint.angular):
            joint.losses.append(f"its angular limits are left out, since a {joint.type} joint turns freely")
        if any(constraint.angular[index].spring for index in turning):
            joint.losses.append(f"its angular springs are left out, since a {joint.type} joint turns freely")
    elif joint.type != "weld" and not _is_stiff(joint.free) and any(joint.free.spring or ()):
        joint.losses.append("its spring only damps it, and is left out: a joint's friction is dry")
    return joint


def _is_held(axis: ConstraintAxis, *, at_zero: bool = False) -> bool:
    if axis.limits is None:
        return False
    low, high = axis.limits
    return high - low <= _LOCKED and (abs(low) <= _LOCKED or not at_zero)


def _is_stiff(axis: ConstraintAxis) -> bool:
    return bool(axis.spring and axis.spring[0])


def _spring(axis: ConstraintAxis, mass: float | None) -> dict[str, float] | None:
    return oscillator(axis.spring[0] / mass, axis.spring[1] / mass) if axis.spring and mass else None


def _axis_of(part: Part, index: int, kind: str, mirror_x: bool) -> Floats:
    return part.frame.turn(mirrored(np.eye(3)[index], mirror_x, axial=kind == "hinge"))
