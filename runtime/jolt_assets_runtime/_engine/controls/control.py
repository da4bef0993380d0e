"""A control, and its events."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Final, TypeAlias, cast

import numpy as np

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets.models._shared import DEFAULT_LAYER, RotaryControl
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import Quaternion, Vector, VectorLike
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.controls.detents import NO_DETENT
from jolt_assets_runtime._engine.controls.mounts import Pose, composed
from jolt_assets_runtime._engine.controls.spec import ControlSpec, as_pair
from jolt_assets_runtime._engine.controls.table import DEFAULT_HAND_FORCE, Changes, ControlTable, EventType
from jolt_assets_runtime._engine.errors import InvalidOperationError
from jolt_assets_runtime._engine.extras import BodyExtras, Extras, copied
from jolt_assets_runtime._engine.joints.handle import RowHandle
from jolt_assets_runtime._engine.joints.poses import JointPoses
from jolt_assets_runtime._engine.joints.table import Kind
from jolt_assets_runtime._engine.math import Floats, cross, limited, to_matrix, unit

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World

Value: TypeAlias = Any
"""A control's value: a float, or (x, y) for a joystick. A union would make a program prove which at each use."""

_LEAST_REACH: Final = 1e-6  # m


@dataclass(frozen=True)
class ControlEvent:
    """A change of a control's state in one step. The control may have been destroyed since."""

    type: EventType
    control: Control
    value: Value
    index: int | None
    """The detent, or the switch's new position."""


class Control(RowHandle):
    """A handle to one control of a world. Get one from `Instance.controls` or `World.create_control`."""

    __slots__ = ()
    _NOUN = "control"

    @property
    def type(self) -> str:
        """The control's type, such as "button"."""
        return self._spec.record.type

    @property
    def settings(self) -> models.Control:
        """A copy of its record, with the options of its creation and the present `target` and `auto_return`."""
        record = self._spec.record
        now = {} if isinstance(record, RotaryControl) else {"target": self.target, "auto_return": self.auto_return}
        return record.model_copy(update=now, deep=True)

    @property
    def authoring_id(self) -> str:
        return self._spec.record.id

    @property
    def authoring_key(self) -> str:
        return self._spec.record.key

    @property
    def authoring_name(self) -> str | None:
        return self._spec.record.name

    @property
    def authoring_configuration_id(self) -> str | None:
        """The `configuration_id` of the control's asset, or None if it was made from a record alone."""
        return self._spec.configuration_id

    @property
    def extras(self) -> Extras:
        """A copy of its record's `extras`, or an empty dict."""
        return copied(self._spec.record.extras)

    @property
    def body(self) -> Body:
        """The moving part."""
        return cast(Body, self._end(0))

    @property
    def parent(self) -> Body | None:
        """The body that the control is mounted on, which may be another's moving part, or None for the world."""
        return self._end(1)

    @property
    def transform(self) -> tuple[Vector, Quaternion]:
        """The position and rotation of the moving part, in the world."""
        return self.body.transform

    @property
    def value(self) -> Value:
        """The reading: 0 to 1, (x, y) in the unit disc for a joystick, or accumulated degrees for a wheel or crank."""
        return self._shown(self._table.value[self._row])

    @property
    def is_pressed(self) -> bool:
        """Whether a button has reached `pressed_threshold`, and not been back at `released_threshold` since."""
        return bool(self._table.pressed[self._row])

    @property
    def switch_position(self) -> int | None:
        """The number of a switch's nearest position, from 0. None for other types."""
        return int(self._table.position[self._row]) if self.type == "switch" else None

    @property
    def detent(self) -> int | None:
        """The index of the detent that holds it. A periodic one's is its angle over the step, through all turns."""
        index = int(self._table.detent[self._row])
        return None if index == NO_DETENT else index

    @property
    def events(self) -> tuple[ControlEvent, ...]:
        """The control's events from the last `step` or `update`."""
        self._simulation()
        return tuple(event for event in self._world.control_events if event.control == self)

    @property
    def target(self) -> Value:
        """The value that `auto_return` pulls the control to. While that is off, the target is idle."""
        return self._shown(self._driven("target").target[self._row])

    @target.setter
    def target(self, value: Value) -> None:
        table = self._driven("target")
        target = self._checked(value, "target")
        if table.auto_return[self._row] and (target != table.target[self._row]).any():
            self.body.activate()
        table.target[self._row] = target

    @property
    def auto_return(self) -> bool:
        """Whether the drive pulls the control to `target`. That wins over detents."""
        return bool(self._table.auto_return[self._row])

    @auto_return.setter
    def auto_return(self, on: bool) -> None:
        table = self._driven("auto_return")
        if check.flag(on, "auto_return") != table.auto_return[self._row]:
            table.auto_return[self._row] = on
            self.body.activate()

    @property
    def is_driving(self) -> bool:
        return bool(self._table.driving[self._row])

    def drive_to(self, value: Value) -> None:
        """Pull the control to a value with its drive and hold it there, until `stop_driving` or `grab`."""
        table = self._driven("drive_to")
        table.drive_goal[self._row] = self._checked(value, "value")
        table.driving[self._row] = True
        self.body.activate()

    def stop_driving(self) -> None:
        """Leave the control to its auto-return, detents or resistance again."""
        if self.is_driving:
            self._table.driving[self._row] = False
            self.body.activate()

    @property
    def is_grabbed(self) -> bool:
        return bool(self._simulation().joints.hand_effort[self._row] > 0)

    def grab(self, at: VectorLike | None = None, max_force: float = DEFAULT_HAND_FORCE) -> None:
        """Take hold at a point in the world, or else at the usual grip, with at most `max_force` newtons."""
        layout = self._spec.layout
        force = check.positive(max_force, "max_force")
        grip = np.array(layout.grip, float)
        if at is not None:
            bodies, slot = self.body._place()
            grip = (check.vector(at, "at") - bodies.origin[slot]) @ bodies.matrix[slot]
            if layout.reach(grip) < _LEAST_REACH:
                raise check.bad_value("at", "a point off the control's pivot, where a hand can turn it", at)
        self._table.grip[self._row] = grip
        self._table.grab(self._row, force, layout.reach(grip))

    def move(self, value: Value, speed: float | None = None) -> None:
        """Move the hand towards a value, at `speed` value units a second or else at a hand's usual pace."""
        self._held("move")
        self._move(self._checked(value, "value"), speed)

    def move_to(self, point: VectorLike, speed: float | None = None) -> None:
        """Move the hand towards the value that brings its grip nearest to a point in the world."""
        table = self._held("move_to")
        layout = self._spec.layout
        joints = self._simulation().joints
        pose = JointPoses.of(joints, np.array([self._row]))
        (own_axes, axes), (own_anchor, pivot) = pose.axes[0], pose.anchors[0]
        grip = axes @ (own_anchor - pivot + table.grip[self._row] @ layout.frame @ own_axes)
        change = _way(layout.kind, grip, axes @ (check.vector(point, "point") - pivot))
        value = (pose.coordinate[0] + change - table.offset[self._row]) / layout.scale
        value = limited(value, 1) if layout.kind == Kind.STICK else as_pair(np.clip(value[0], layout.low, layout.high))
        self._move(value, speed)

    def release(self) -> None:
        """Let go of the control, if a hand holds it. It keeps its speed."""
        if self.is_grabbed:
            joints = self._simulation().joints
            joints.hand_effort[self._row] = joints.motor_impulse[self._row] = 0
            self.body.activate()

    def destroy(self) -> None:
        """Remove the control, its moving part and its riders, and keep its parent. Doing so again does nothing."""
        if self.is_valid:
            self.body.destroy()

    @property
    def _table(self) -> ControlTable:
        return self._simulation().controls

    @property
    def _spec(self) -> ControlSpec:
        return self._table.specs[self._row]

    def _driven(self, request: str) -> ControlTable:
        if isinstance(self._spec.record, RotaryControl):
            raise InvalidOperationError("no-drive", f"a {self.type} has no drive; grab it and move it", request)
        return self._table

    def _held(self, request: str) -> ControlTable:
        if not self.is_grabbed:
            raise InvalidOperationError("not-grabbed", "no hand holds the control; call grab first", request)
        return self._table

    def _move(self, value: Floats, speed: float | None) -> None:
        self._table.move(self._row, value, None if speed is None else check.positive(speed, "speed"))

    def _checked(self, value: Value, name: str) -> Floats:
        layout = self._spec.layout
        if layout.kind != Kind.STICK:
            return as_pair(check.number(value, name, layout.low, layout.high))
        tilt = check.vector(value, name, 2)
        if math.hypot(*tilt) > 1 + limits.UNIT_DISC_TOLERANCE:
            raise check.bad_value(name, "a tilt (x, y) in the unit disc", value)
        return limited(tilt, 1)

    def _shown(self, pair: Floats) -> Value:
        return _as_value(pair, self._spec.layout.kind == Kind.STICK)

    def __repr__(self) -> str:
        if not self.is_valid:
            return f"<Control {self._serial}, destroyed>"
        return f"<Control {self.authoring_key}, {self.type} at {np.round(self.value, 4).tolist()}>"


def make_control(world: World, spec: ControlSpec, parent: int, frame: Pose | None = None) -> Control:
    """Make a control on the body in a slot. `frame` is the asset's position and rotation in the parent's frame."""
    simulation = world._simulation()
    layout = spec.layout
    bodies = simulation.bodies
    mount = (spec.position, spec.rotation)
    if frame is not None:
        mount = composed(frame, mount)
    start = layout.pose(as_pair(layout.offset) + layout.scale * spec.start)
    position, rotation = composed(composed((bodies.origin[parent], bodies.rotation[parent]), mount), start)
    slot = world._make(replace(spec.part, position=position, rotation=rotation), DEFAULT_LAYER)._place()[1]
    world._extras[slot] = BodyExtras(spec.record.extras, [shape.extras for shape in spec.record.shapes])
    if (velocity := bodies.velocity[parent]).any():  # or a moving parent would seem to have been kicked
        bodies.velocity[slot] = velocity
        bodies.velocity[slot, :3] += cross(velocity[3:], bodies.position[slot] - bodies.position[parent])
    frames = np.array([layout.frame, to_matrix(mount[1]) @ layout.frame])
    row = simulation.joints.add(layout.kind, (slot, parent), np.array([np.zeros(3), mount[0]]), frames)
    simulation.controls.add(row, spec)
    return Control(world, row)


def events_of(world: World, changes: list[Changes]) -> Iterator[ControlEvent]:
    for group in changes:
        for number, (row, serial) in enumerate(zip(group.rows.tolist(), group.serials.tolist(), strict=True)):
            index = None if group.index is None else int(group.index[number])
            value = _as_value(group.values[number], bool(group.is_pair[number]))
            yield ControlEvent(group.type, Control(world, row, serial), value, index)


def _as_value(pair: Floats, is_pair: bool) -> Value:
    return tuple((pair + 0.0).tolist()) if is_pair else float(pair[0] + 0.0)  # without −0.0


def _way(kind: int, grip: Floats, goal: Floats) -> Floats:
    """The change of the joint's coordinate that brings the grip nearest to the goal. Both are in the joint's frame."""
    if kind == Kind.SLIDER:
        return as_pair(goal[2] - grip[2])
    if kind == Kind.HINGE:
        return as_pair(math.atan2(cross(grip, goal)[2], grip[:2] @ goal[:2]))
    from_tilt, to_tilt = (unit(point[:2]) * math.atan2(math.hypot(*point[:2]), point[2]) for point in (grip, goal))
    return to_tilt - from_tilt
