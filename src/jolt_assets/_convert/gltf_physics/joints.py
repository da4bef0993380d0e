"""Converting a joint of glTF's physics extensions to one of ours.

Theirs measures the connected node relative to the joint's own, so those are our ends a and b.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from jolt_assets._convert.gltf_physics.freedom import Freedom
from jolt_assets._convert.gltf_physics.layers import APPROXIMATED
from jolt_assets._convert.gltf_physics.motion import direction_along, node_axes
from jolt_assets._convert.joints.ends import ENDLESS, hinge_limits, oscillator, significant
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.effective_mass import mass_about, mass_along, mass_between
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.rotations import swing
from jolt_assets._geometry.vectors import Floats, cross

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Drive
    from jolt_assets._scene.gltf_physics.reader import Joint

_ALIGNED = math.radians(0.5)
_ANGLE_DECIMALS = 5
# A brake is like dry friction if it has its full effort at this speed, in m/s or rad/s.
_CREEP = 0.1
# One that does not even have it at this speed is a damper, and nothing like it.
_BRISK = 1.0


class NodeJoint:
    """One joint between two nodes, in the asset's frame."""

    def __init__(self, joint: Joint, freedom: Freedom, a: Part, b: Part, log: Log) -> None:
        self._joint = joint
        self._freedom = freedom
        self._ends = a, b
        self._log = log
        self._is_hinge = freedom.type == "hinge"
        self._metres = float(np.linalg.norm(b.item.physics.space[0])) if b.item.physics else 1.0
        self._frames = _of_one_hand(a, b)
        held_at = b.frame.position + direction_along(self._frames[1], freedom.offset) * self._metres
        self.anchors = a.frame.position, held_at
        along = np.eye(3)[freedom.axis]
        self.axes = tuple(direction_along(frame, along, axial=self._is_hinge) for frame in self._frames)

    def fields(self, masses: Callable[[], Sequence[MassProperties | None]]) -> dict[str, Any]:
        """Return all the joint's fields but its ends. `masses` are those of the two bodies."""
        freedom = self._freedom
        drives = [drive for drive in (*self._joint.description.drives, freedom.drive) if drive and _is_active(drive)]
        fields: dict[str, Any] = {"collide": self._joint.collide}
        for loss in freedom.losses:
            self._lose(loss)
        if freedom.type in ("weld", "slider") and (angle := self._misalignment()) > _ALIGNED:
            self._lose(f"its two frames start {math.degrees(angle):.0f}° apart, and will not be turned into line")
        if freedom.type in ("rope", "spring"):
            fields |= self._length() | self._spring(masses)
        elif freedom.type in ("hinge", "slider"):
            fields |= self._hinge_limits() if self._is_hinge else self._slider_limits()
            if drive := next(filter(freedom.is_moved_by, drives), None):
                drives.remove(drive)
                fields |= self._power(drive, masses)
        if drives:
            self._lose("a drive or spring is left out: only a hinge or a slider has one, on its own axis")
        return fields

    def _misalignment(self) -> float:
        """Return the turn between the two frames that a weld or slider of ours would keep."""
        a, b = self._frames
        if self._freedom.type == "slider":
            a = swing(*self.axes) @ a
        return math.acos(min(max((float((a * b).sum()) - 1) / 2, -1.0), 1.0))

    def _start_angle(self) -> float:
        """Return the angle that a hinge has in the file, where ours has 0."""
        across = np.eye(3)[(self._freedom.axis + 1) % 3]
        a, b = (frame @ across for frame in self._frames)
        a = swing(*self.axes) @ a
        angle = math.atan2(cross(b, a) @ self.axes[1], b @ a)
        middle = sum(self._freedom.span) / 2
        if math.isfinite(middle):
            angle += math.tau * round((middle - angle) / math.tau)
        return angle if round(angle, _ANGLE_DECIMALS) else 0.0

    def _goes_round(self) -> bool:
        span = self._freedom.span
        return not span.is_limited or math.tau - 1e-6 <= span.high - span.low < math.inf

    def _hinge_target(self, angle: float) -> float:
        """Return a hinge's target in degrees. With limits it can't take the short way round to a target past them."""
        angle -= self._start_angle()
        angle = math.remainder(angle, math.tau) if self._goes_round() else min(max(angle, -math.pi), math.pi)
        return round(math.degrees(angle), 4)

    def _hinge_limits(self) -> dict[str, Any]:
        span = self._freedom.span
        start = self._start_angle()
        if self._goes_round():
            return {}
        low, high = (limit - start if math.isfinite(limit) else math.copysign(math.pi, limit) for limit in span)
        return {"limits": hinge_limits(low, high, self._ends[1], self._log)}

    def _slider_limits(self) -> dict[str, Any]:
        return {"limits": self._in_metres()} if self._freedom.span.is_limited else {}

    def _length(self) -> dict[str, Any]:
        return {"length": self._in_metres()}

    def _in_metres(self) -> Any:
        return rounded(np.clip(np.multiply(self._freedom.span, self._metres), -ENDLESS, ENDLESS)).tolist()

    def _spring(self, masses: Callable[[], Sequence[MassProperties | None]]) -> dict[str, Any]:
        soft = self._freedom.spring
        if soft is None or not soft.stiffness or not (mass := mass_between(masses(), self.anchors)):
            return {}
        return {"spring": oscillator(soft.stiffness / mass, soft.damping / mass)}

    def _power(self, drive: Drive, masses: Callable[[], Sequence[MassProperties | None]]) -> dict[str, Any]:
        """Return the fields for a glTF drive: those of a drive, a motor or friction."""
        mass = (
            mass_about(self.axes[1], masses()) if self._is_hinge else mass_along(self.axes[1], masses(), self.anchors)
        )
        if drive.mode not in ("force", "acceleration") or not mass:
            self._lose("its drive is left out: " + ("its mode is unknown" if mass else "neither body is dynamic"))
            return {}
        per_mass = 1 / mass if drive.mode == "force" else 1.0
        scale = 1.0 if self._is_hinge else self._metres
        if drive.stiffness:
            # k·(p₀ − p) + c·(v₀ − v) is the pull towards p₀ + c·v₀/k, at rest.
            target = (drive.position_target + drive.damping * drive.velocity_target / drive.stiffness) * scale
            if self._is_hinge and math.isfinite(target):
                target = self._hinge_target(target)
            spring = oscillator(drive.stiffness * per_mass, drive.damping * per_mass)
            return {"drive": {"target": round(target, 6) + 0.0, "max_effort": drive.max_force or ENDLESS, **spring}}
        speed = drive.velocity_target * scale
        per_speed = drive.damping * per_mass * mass
        most = drive.max_force or math.inf
        if not speed and per_speed * _BRISK <= most:
            self._lose("its drive only damps it, and is left out: a joint's friction is dry")
            return {}
        if (stall := per_speed * (abs(speed) or _CREEP)) < most:
            message = "its drive's effort grows with the error in speed, whereas Jolt's is the same at any error"
            self._log.report(APPROXIMATED, self._ends[1].label, message)
        return {"motor": {"speed": speed, "max_effort": min(most, significant(stall))}} if speed else {"friction": most}

    def _lose(self, message: str) -> None:
        self._log.report(NOT_CONVERTED, self._ends[1].label, message)


def _of_one_hand(a: Part, b: Part) -> list[Floats]:
    """Return the axes of both ends with the same handedness, since no turn aligns a mirrored frame with another."""
    frames = [node_axes(a), node_axes(b)]
    is_mirrored = [bool(np.linalg.det(end.item.matrix[:3, :3]) < 0) for end in (a, b)]
    if sum(is_mirrored) == 1:
        most_opposed = (frames[0] * frames[1]).sum(axis=0).argmin()
        frames[is_mirrored.index(True)][:, most_opposed] *= -1
    return frames


def _is_active(drive: Drive) -> bool:
    return drive.max_force != 0 and bool(drive.stiffness or drive.damping)
