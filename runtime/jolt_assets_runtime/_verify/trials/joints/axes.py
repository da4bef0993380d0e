"""What trials need to know of a hinge or slider. Values are in radians or metres."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Final, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, placed
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict
from jolt_assets_runtime._verify.cures import Cure, raised
from jolt_assets_runtime._verify.engine import (
    Floats,
    cross,
    length,
    local_bounds,
)
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly, joint_label
from jolt_assets_runtime._verify.trials.joints.starts import ends_of
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

AxisJoint: TypeAlias = models.HingeJoint | models.SliderJoint

_ENDLESS_SLIDE: Final = 5.0  # m each way, within which a slider without limits may meet other bodies
_SWEPT_POSES: Final = 17
_STRONGER: Final = (2, 5, 20, 100, 1000)
_LEAST_EFFORT: Final = 0.01  # of the assembly's weight; a cure starts from no less
_HAND_SPEED: Final = 1.0  # m/s at the grip
_HAND_SPIN: Final = 3.0  # rad/s


class Axis:
    """One hinge or slider of an assembly."""

    def __init__(self, asset: Asset, assembly: Assembly, index: int) -> None:
        joint = assembly.joints[index]
        assert isinstance(joint, AxisJoint)
        self.asset = asset
        self.assembly = assembly
        self.index = index
        self.joint = joint
        self.path: JsonPath = ("joints", index)
        self.label = joint_label(joint)
        self.turns = joint.type == "hinge"
        self.scale = math.radians(1) if self.turns else 1.0
        """The radians or metres in one unit of the joint's limits and target."""
        self.effort_unit = "N·m" if self.turns else "N"
        self.near = math.radians(10) if self.turns else 0.05
        """The distance within which it counts as being at a place."""
        self.low, self.high = (end * self.scale for end in joint.limits or (-math.inf, math.inf))
        self.sign = 1 if joint.body_a in assembly.bodies else -1
        """1 if the body that it moves is `body_a`, and -1 if that end is fixed."""
        self.body = assembly.bodies[(joint.body_a if self.sign > 0 else joint.body_b) or ""]

    @cached_property
    def start(self) -> float:
        a, b = ends_of(self.asset, self.joint)
        return 0.0 if self.turns else float((a.anchor - b.anchor) @ b.axis)

    @cached_property
    def grip_arm(self) -> float:
        """The factor that turns a force at the body's far edge into the unit of the joint's efforts."""
        if not self.turns:
            return 1.0
        corners = np.array(list(itertools.product(*zip(*local_bounds(self.asset.shape_of(self.body)), strict=True))))
        end = ends_of(self.asset, self.joint)[0]
        return float(length(cross(placed(self.body, corners) - end.anchor, end.axis)).max())

    @property
    def hand_speed(self) -> float:
        return min(_HAND_SPEED / self.grip_arm, _HAND_SPIN)

    @property
    def twins(self) -> dict[int, models.Joint]:
        """The joints between its two bodies, itself among them, such as a door's upper and lower hinge."""
        ends = self._nodes(self.joint)
        return {index: joint for index, joint in self.assembly.joints.items() if self._nodes(joint) == ends}

    @cached_property
    def sides(self) -> dict[str | None, int]:
        """How many other joints lie between its body and each body that they lead to. None is all that is fixed."""
        twins = self.twins
        links = defaultdict(list)
        for index, joint in self.assembly.joints.items():
            if index not in twins:
                for one, other in itertools.permutations(self._nodes(joint), 2):
                    links[one].append(other)
        distances: dict[str | None, int] = {self.body.key: 0}
        for node in (waiting := list(distances)):
            for other in links[node]:
                if other not in distances:
                    distances[other] = distances[node] + 1
                    waiting.append(other)
        return distances

    @property
    def moving_keys(self) -> list[str]:
        """The keys of its body, and of those that surely move with it."""
        is_one_side = not self.loop_length and None not in self.sides
        return [key for key in (self.sides if is_one_side else [self.body.key]) if key]

    @property
    def loop_length(self) -> int:
        """The number of joints in the shortest loop that it is part of, or 0."""
        (other,) = self._nodes(self.joint) - {self.body.key}
        return self.sides.get(other, -1) + 1

    def _nodes(self, joint: models.Joint) -> set[str | None]:
        return {key if key in self.assembly.bodies else None for key in (joint.body_a, joint.body_b)}

    def swept(self, points: Floats) -> Floats:
        """Return the places that points of its body pass through between its limits."""
        end = ends_of(self.asset, self.joint)[1]
        most = math.pi if self.turns else _ENDLESS_SLIDE
        low, high = (self.low - self.start, self.high - self.start) if self.joint.limits else (-most, most)
        ways = self.sign * np.linspace(low, high, _SWEPT_POSES)[:, None, None]
        if self.turns:
            sideways = cross(end.axis, points - end.anchor)
            moves = np.sin(ways) * sideways + (1 - np.cos(ways)) * cross(end.axis, sideways)
        else:
            moves = ways * end.axis
        places: Floats = (points + moves).reshape(-1, 3)
        return places

    def words(self, value: float) -> str:
        if self.turns:
            return f"{round(math.remainder(math.degrees(value), 360))}°"
        return metres(round(value, 3) + 0.0)

    def with_fields(self, **fields: Any) -> Axis:
        joints = {**self.assembly.joints, self.index: self.joint.model_copy(update=fields)}
        return Axis(self.asset, replace(self.assembly, joints=joints), self.index)

    def stronger(self, field: str, effort: float) -> list[Cure]:
        """Return cures that raise the effort of its motor or drive."""
        weight = sum(self.assembly.masses(self.asset).values()) * self.asset.gravity
        least = max(effort, weight * _LEAST_EFFORT)
        return [raised((field, "max_effort"), least * step, self.effort_unit).under(self.path) for step in _STRONGER]

    def diagnose(
        self, examine: Callable[[Axis], Check[Fault | None]], is_cured: Callable[[Axis], Check[bool]]
    ) -> Check[list[Verdict]]:
        """Examine it, and advise the first cure of its assembly that `is_cured` accepts."""

        def confirm(assembly: Assembly, fault: Fault) -> Check[Fault | None]:
            return None if (yield from is_cured(Axis(self.asset, assembly, self.index))) else fault

        return diagnose_with_margin(self.path, self.assembly, lambda _: examine(self), confirm)
