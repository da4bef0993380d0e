"""What trials need to know of a hinge or slider, and what they do with one. Values are in radians or metres."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, frame_of, placed
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict
from jolt_assets_runtime._verify.cures import Cure, raised
from jolt_assets_runtime._verify.engine import (
    DEFAULT_HAND_FORCE,
    BodyState,
    Floats,
    JointState,
    cross,
    length,
    local_bounds,
    touches_on,
    unit,
)
from jolt_assets_runtime._verify.stage import Measured, Moment, Script, Take, Trial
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
_HAND_CLOSING: Final = 10.0  # times its way a second, once it is near
_PUSHING_TIME: Final = 8.0  # s
_ARRIVED: Final = 0.03  # of the range
_HELD_TIME: Final = 0.15  # s; a part that only swings up to a place has not been brought there
_STILL: Final = 5e-4  # of the range, in `_STILL_TIME`
_STILL_TIME: Final = 0.5  # s
_TOUCHING: Final = 0.002  # m
_OPPOSING: Final = 0.02  # the least cosine between a contact's normal and the way that its point is to move
_HEAD_ON: Final = 0.5  # the least cosine between a contact's normal and the way that its point has come
_CARRIED: Final = 0.5  # the least cosine between a load's contact normal and the way up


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

    def trial(
        self, script: Callable[..., Script[Measured]], *arguments: Any, gets_floor: bool = True
    ) -> Trial[Measured]:
        """Return a trial of its assembly. The script gets a `Running`, and then the arguments."""
        return self.assembly.trial(self.asset, partial(_run, self, script, arguments), gets_floor=gets_floor)

    def diagnose(
        self, examine: Callable[[Axis], Check[Fault | None]], is_cured: Callable[[Axis], Check[bool]]
    ) -> Check[list[Verdict]]:
        """Examine it, and advise the first cure of its assembly that `is_cured` accepts."""

        def confirm(assembly: Assembly, fault: Fault) -> Check[Fault | None]:
            return None if (yield from is_cured(Axis(self.asset, assembly, self.index))) else fault

        return diagnose_with_margin(self.path, self.assembly, lambda _: examine(self), confirm)


class Hindrance(NamedTuple):
    """The bodies that are against a joint's way."""

    obstacle: models.Body | None = None
    load: models.Body | None = None
    """A dynamic body that it would have to lift."""


class Running:
    """A hinge or slider in a running trial."""

    def __init__(self, axis: Axis, take: Take) -> None:
        self.axis = axis
        self.take = take
        self._joint = take.instance.joints[axis.joint.key or axis.joint.id]
        self._state = JointState(take.world, self._joint)
        self._body = take.instance.bodies[axis.body.key]
        self._body_state = BodyState(take.world, self._body)
        self.values = [axis.start]
        """Its value at each step so far. A hinge's is counted through its turns."""
        self.asleep_at: float | None = None
        """The value at which it first fell asleep. It was woken at once, and has been kept awake since."""
        self.asleep_moment: Moment | None = None

    @property
    def value(self) -> float:
        return self.values[-1]

    @property
    def time(self) -> float:
        return (len(self.values) - 1) * self.take.step_seconds

    @property
    def effort(self) -> float:
        """The effort that its motor or drive gave in the last step."""
        return abs(self._state.motor_impulse) / self.take.step_seconds

    def latest(self, seconds: float) -> list[float]:
        return self.values[-self.take.steps(seconds) - 1 :]

    def spread(self, seconds: float) -> float:
        """Return the width of the range that it has moved in, in the last seconds."""
        values = self.latest(seconds)
        return max(values) - min(values)

    def step(self) -> Script[None]:
        yield
        change = self._state.coordinate - self.value
        self.values.append(self.value + (math.remainder(change, math.tau) if self.axis.turns else change))
        if not self._body_state.is_awake:
            self.asleep_at = self.value
            self.asleep_moment = Moment(self.time)
            self._body.allow_sleeping = False

    def push(self, goal: float, span: float, force: float = DEFAULT_HAND_FORCE) -> Script[None]:
        """Push it towards a goal by hand, until it is there, has stopped or is out of time. `span` is its range."""
        fastest = self.axis.hand_speed
        began = self.time
        steps_there = 0
        for _ in range(self.take.steps(max(_PUSHING_TIME, 2 * span / fastest))):
            speed = min(max((goal - self.value) * _HAND_CLOSING, -fastest), fastest)
            self._state.push(force * self.axis.grip_arm, speed)
            yield from self.step()
            steps_there = steps_there + 1 if abs(goal - self.value) <= _ARRIVED * span else 0
            has_stopped = self.time - began > _STILL_TIME and self.spread(_STILL_TIME) < _STILL * span
            if has_stopped or steps_there >= self.take.steps(_HELD_TIME):
                break
        self._state.let_go()
        for key in self.axis.assembly.bodies:  # a hand only nears its goal, and must not throw it
            BodyState(self.take.world, self.take.instance.bodies[key]).stop()

    def hindrance(self, way: float) -> Hindrance:
        """Return what its moving side touches that works against a move, whose direction is the sign of `way`."""
        axis = self.axis
        bodies = self.take.instance.bodies
        is_one_side = not axis.loop_length and None not in axis.sides
        moving = [bodies[key].handle for key in (axis.sides if is_one_side else [axis.body.key]) if key]
        records = {body.handle: axis.asset.members[key].record for key, body in bodies.items()}
        local_axis = axis.joint.axis_a if axis.sign > 0 else axis.joint.axis_b
        direction = unit(self._body_state.frame @ local_axis) * math.copysign(1, way) * axis.sign
        pivot = np.array(self._joint.anchors[0])
        found = Hindrance()
        for touch in touches_on(self.take.world, moving, _TOUCHING):
            record = records.get(touch.other)
            motion = unit(cross(direction, touch.point - pivot)) if axis.turns else direction
            if record is None or motion @ touch.towards < _OPPOSING:
                continue
            rises = touch.towards @ axis.asset.up
            if record.motion == "dynamic" and rises > _CARRIED:
                found = found._replace(load=record)
            elif axis.assembly.is_pinned or rises > -_CARRIED:  # the ground is not in a vehicle's way
                found = found._replace(obstacle=record)
        if axis.loop_length and axis.assembly.is_pinned and not found.obstacle:
            found = found._replace(obstacle=next(self._met_by_linkage(records), None))
        if found.load:
            self.take.mark(self.take.instance.bodies[found.load.key])
        return found

    def _met_by_linkage(self, records: dict[int, models.Body]) -> Iterator[models.Body]:
        """Yield the bodies that the other parts of its linkage have run into, as a crank's piston may."""
        axis = self.axis
        for key, record in axis.assembly.bodies.items():
            body = self.take.instance.bodies[key]
            state = BodyState(self.take.world, body)
            for touch in touches_on(self.take.world, [body.handle], _TOUCHING):
                other = records.get(touch.other)
                first_offset = frame_of(record) @ ((touch.point - state.center) @ state.frame)
                way = touch.point - self.take.origin - axis.asset.center_of_mass(record) - first_offset
                is_head_on = way @ touch.towards > max(_HEAD_ON * float(length(way)), _TOUCHING)
                if key != axis.body.key and other and other.motion != "dynamic" and is_head_on:
                    yield other


def _run(
    axis: Axis, script: Callable[..., Script[Measured]], arguments: tuple[Any, ...], take: Take
) -> Script[Measured]:
    return script(Running(axis, take), *arguments)
