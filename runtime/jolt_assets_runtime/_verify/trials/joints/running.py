"""A hinge or slider in a running trial: the hand that pushes it, and what it is up against."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._verify.asset import frame_of
from jolt_assets_runtime._verify.engine import (
    DEFAULT_HAND_FORCE,
    BodyState,
    Floats,
    JointState,
    cross,
    length,
    touches_on,
    unit,
)
from jolt_assets_runtime._verify.stage import Measured, Moment, Script, Take, Trial
from jolt_assets_runtime._verify.trials.joints.axes import Axis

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


class Hindrance(NamedTuple):
    """The bodies that are against a joint's way."""

    obstacle: models.Body | None = None
    load: models.Body | None = None
    """A dynamic body that it would have to lift."""
    is_by_control: bool = False
    """Whether it is a control on its body that meets the obstacle."""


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
        carried = self._carried()
        for _ in range(self.take.steps(max(_PUSHING_TIME, 2 * span / fastest))):
            speed = min(max((goal - self.value) * _HAND_CLOSING, -fastest), fastest)
            self._state.push(force * self.axis.grip_arm, speed)
            yield from self.step()
            steps_there = steps_there + 1 if abs(goal - self.value) <= _ARRIVED * span else 0
            has_stopped = self.time - began > _STILL_TIME and self.spread(_STILL_TIME) < _STILL * span
            if has_stopped or self._is_snagged(speed, carried) or steps_there >= self.take.steps(_HELD_TIME):
                break
        self._state.let_go()
        for key in self.axis.assembly.bodies:  # a hand only nears its goal, and must not throw it
            BodyState(self.take.world, self.take.instance.bodies[key]).stop()

    def hindrance(self, way: float) -> Hindrance:
        """Return what its moving side touches that works against a move, whose direction is the sign of `way`."""
        axis = self.axis
        bodies = self.take.instance.bodies
        moving = [bodies[key].handle for key in axis.moving_keys]
        records = {body.handle: axis.asset.members[key].record for key, body in bodies.items()}
        found = Hindrance()
        by_controls = list(touches_on(self.take.world, self._carried(), _TOUCHING))
        for number, touch in enumerate([*by_controls, *touches_on(self.take.world, moving, _TOUCHING)]):
            record = records.get(touch.other)
            if record is None or self._motion_at(touch.point, way) @ touch.towards < _OPPOSING:
                continue
            rises = touch.towards @ axis.asset.up
            if record.motion == "dynamic" and rises > _CARRIED:
                found = found._replace(load=record)
            elif axis.assembly.is_pinned or rises > -_CARRIED:  # the ground is not in a vehicle's way
                found = found._replace(obstacle=record, is_by_control=number < len(by_controls))
        if axis.loop_length and axis.assembly.is_pinned and not found.obstacle:
            found = found._replace(obstacle=next(self._met_by_linkage(records), None))
        if found.load:
            self.take.mark(self.take.instance.bodies[found.load.key])
        return found

    def _motion_at(self, point: Floats, way: float) -> Floats:
        """Return the direction in which a point of its moving side goes, in a move that has the sign of `way`."""
        axis = self.axis
        local_axis = axis.joint.axis_a if axis.sign > 0 else axis.joint.axis_b
        direction = unit(self._body_state.frame @ local_axis) * math.copysign(1, way) * axis.sign
        return unit(cross(direction, point - np.array(self._joint.anchors[0]))) if axis.turns else direction

    def _carried(self) -> list[int]:
        """Return the handles of the controls' bodies on its moving side."""
        records = self.axis.asset.mounts.locked_on(self.axis.moving_keys)
        return [self.take.instance.controls[record.key].body.handle for record in records]

    def _is_snagged(self, way: float, carried: list[int]) -> bool:
        """Return whether it drives a control into a fixed body. A hand would force so light a part right through."""
        world = self.take.world
        return bool(carried) and any(
            world.body(touch.other).motion == "static" and self._motion_at(touch.point, way) @ touch.towards > _HEAD_ON
            for touch in touches_on(world, carried, -_TOUCHING)
        )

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


def axis_trial(
    axis: Axis, script: Callable[..., Script[Measured]], *arguments: Any, gets_floor: bool = True
) -> Trial[Measured]:
    """Return a trial of a joint's assembly. The script gets a `Running`, and then the arguments."""
    return axis.assembly.trial(axis.asset, partial(_run, axis, script, arguments), gets_floor=gets_floor)


def _run(
    axis: Axis, script: Callable[..., Script[Measured]], arguments: tuple[Any, ...], take: Take
) -> Script[Measured]:
    return script(Running(axis, take), *arguments)
