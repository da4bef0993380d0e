"""The state of all controls, and what they do in each step. A control has the row of its joint."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._engine.arrays import clear_row, make_room
from jolt_assets_runtime._engine.controls.detents import NO_DETENT, Detents, motor_of
from jolt_assets_runtime._engine.joints.table import JointTable, Kind, Power
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, Mask, length, limited

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.controls.spec import ControlSpec

DEFAULT_HAND_FORCE: Final = 200.0  # N
_HAND_SPEED: Final = 1.0  # m/s: below the 1.2 at which a contact is seen too late
_HAND_SPIN: Final = 2 * math.tau  # rad/s
_HAND_CLOSING: Final = 0.5  # the share of its way that a hand goes in one step; all of it would ring
_STILL: Final = 1e-4  # of its range a second, or rad/s without one: a control that is slower has arrived
_AT_THRESHOLD: Final = 1e-6  # a motor nears 0 or 1 without end, and a threshold may lie there

EventType: TypeAlias = Literal["pressed", "released", "detent_captured", "detent_released", "switched"]


@dataclass(frozen=True)
class Changes:
    """The events of one type in one step."""

    type: EventType
    rows: Indices
    serials: Indices
    values: Floats
    is_pair: Mask
    index: Indices | None


class ControlTable:
    """The state of all controls. Values, targets and goals are pairs in the control's own units."""

    def __init__(self, joints: JointTable) -> None:
        self._joints = joints
        self.specs: dict[int, ControlSpec] = {}
        """Each control's spec by row, in order of creation."""
        self.changes: list[Changes] = []
        """The changes since the world last took them."""
        self._detents: Detents | None = None

        self.exists: Mask = np.zeros(0, bool)
        self.offset: Floats = np.zeros((0, 2))
        self.scale: Floats = np.zeros((0, 1))
        self.range: Floats = np.zeros((0, 2))
        self.value: Floats = np.zeros((0, 2))
        self.stays_awake: Mask = np.zeros(0, bool)
        """Whether it is kept awake on its way to a target. If not, it sleeps by Jolt's own rule."""
        self.still_speed: Floats = np.zeros(0)

        self.drive: Floats = np.zeros((0, 3))
        self.auto_return: Mask = np.zeros(0, bool)
        self.target: Floats = np.zeros((0, 2))
        self.driving: Mask = np.zeros(0, bool)
        self.drive_goal: Floats = np.zeros((0, 2))

        self.first_detent: Indices = np.zeros(0, np.intp)
        self.detent_count: Indices = np.zeros(0, np.intp)
        self.detent: Indices = np.zeros(0, np.intp)
        self.least_capture: Floats = np.zeros(0)

        self.thresholds: Floats = np.zeros((0, 2))
        """The values at which a button is released and pressed. Infinite for other types."""
        self.pressed: Mask = np.zeros(0, bool)
        self.press_count: Indices = np.zeros(0, np.intp)
        self.release_count: Indices = np.zeros(0, np.intp)
        self.last_position: Indices = np.zeros(0, np.intp)
        """The number of a switch's last position. 0 for other types."""
        self.position: Indices = np.zeros(0, np.intp)

        self.inertia: Floats = np.zeros(0)
        self.reach: Floats = np.zeros(0)
        self.grip: Floats = np.zeros((0, 3))
        self.hand_goal: Floats = np.zeros((0, 2))
        self.hand_speed: Floats = np.zeros(0)
        """How fast the hand changes the joint's coordinate."""
        self.slip: Floats = np.zeros((0, 2))
        """How fast a held control's coordinate changed beyond its velocity, as on a parent that spins."""

    def add(self, row: int, spec: ControlSpec) -> None:
        """Make a control of a new joint, whose body already stands at the first value."""
        if row >= len(self.exists):
            make_room(self, row + 1)
        joints = self._joints
        record = spec.record
        layout = spec.layout
        self.specs[row] = spec
        self.exists[row] = True
        self.stays_awake[row] = True
        self.offset[row, 0] = layout.offset
        self.scale[row] = layout.scale
        self.range[row] = (layout.low, layout.high)
        self.inertia[row] = spec.inertia
        self.still_speed[row] = _STILL * (1.0 if isinstance(record, RotaryControl) else min(layout.scale, 1.0))
        self.detent_count[row] = len(spec.detents)
        self.detent[row] = NO_DETENT
        self._detents = None
        self.least_capture[row] = spec.detents.capture.min(initial=np.inf)
        self.thresholds[row] = np.inf
        if not isinstance(record, RotaryControl):
            self.drive[row] = motor_of(record.drive)
            self.auto_return[row] = record.auto_return
            self.target[row, : np.size(record.target)] = record.target
        if isinstance(record, models.Button):
            slack = min(_AT_THRESHOLD, (record.pressed_threshold - record.released_threshold) / 4)
            self.thresholds[row] = record.released_threshold + slack, record.pressed_threshold - slack
        if isinstance(record, models.Switch):
            self.last_position[row] = record.positions - 1

        joints.limits[row] = layout.offset + layout.scale * self.range[row]
        joints.friction[row] = record.resistance
        joints.counts_turns[row] = layout.kind == Kind.HINGE
        joints.coordinate[row] = self.offset[row] + layout.scale * spec.start

        # The state in which it starts is no event.
        value = self.value[row] = limited(spec.start, 1) if layout.kind == Kind.STICK else spec.start
        self.pressed[row] = value[0] >= self.thresholds[row, 1]
        self.position[row] = round(value[0] * self.last_position[row])
        if len(spec.detents) and not self.auto_return[row]:
            one = slice(row, row + 1)
            arguments = self.detent_count[one], self.detent[one], self.value[one], self.range[one]
            self.detent[one] = spec.detents.holding(np.zeros(1, np.intp), *arguments)

    def remove(self, row: int) -> None:
        del self.specs[row]
        self._detents = None
        clear_row(self, row)

    def carried_by(self, slot: int) -> list[int]:
        """Return the slots of the moving parts that a body carries, directly or not, each before its own riders."""
        slots = [slot]
        for carrier in slots:  # which grows
            ends = (self._joints.ends[row].tolist() for row in self._joints.of_body(carrier) if row in self.specs)
            slots += [part for part, parent in ends if parent == carrier]
        return slots[1:]

    def among(self, rows: Indices) -> Indices:
        """Return those of some joints that are controls."""
        rows = rows[rows < len(self.exists)]
        return rows[self.exists[rows]]

    def grab(self, row: int, force: float, reach: float) -> None:
        """Put a hand on a control, which holds it where it is."""
        self.driving[row] = False
        self.reach[row] = reach
        self.slip[row] = 0
        self._joints.hand_effort[row] = max(force * reach, TINY)
        self.move(row, self.value[row], None)

    def move(self, row: int, value: Floats, speed: float | None) -> None:
        """Send the hand on a control to its goal, at `speed` value units a second."""
        self.hand_goal[row] = value
        if speed is None:  # a hand that slides has a reach of 1, and so never meets the limit on spin
            self.hand_speed[row] = min(_HAND_SPEED / self.reach[row], _HAND_SPIN)
        else:
            self.hand_speed[row] = speed * self.scale[row, 0]
        self._joints.bodies.wake(self._joints.ends[row, :1])

    def before_step(self, rows: Indices, seconds: float) -> None:
        """Set the motors and hands of the running controls. Each line overrides those before it."""
        joints = self._joints
        last = self.last_position[rows]
        goal = np.zeros((len(rows), 2))
        motor = self.drive.take(rows, axis=0)
        goal[:, 0] = self.position[rows] / np.maximum(last, 1)
        returning, driving = self.auto_return[rows], self.driving[rows]
        if (captured := (self.detent[rows] != NO_DETENT) & ~returning & ~driving).any():
            detents = self._all_detents()
            found, goal[captured] = detents.located(self.first_detent[rows[captured]], self.detent[rows[captured]])
            motor[captured] = detents.motor[found]
        np.copyto(goal, self.target.take(rows, axis=0), where=returning[:, None])
        np.copyto(goal, self.drive_goal.take(rows, axis=0), where=driving[:, None])
        joints.power[rows] = np.where((last > 0) | captured | returning | driving, Power.POSITION, Power.OFF)
        joints.target[rows] = self._coordinates(rows, goal)
        joints.motor[rows] = motor

        if len(held := rows[joints.hand_effort[rows] > 0]):
            way = self._coordinates(held, self.hand_goal[held]) - joints.coordinate[held]
            distance = length(way)
            # v² = 2·a·s, where braking takes half of the hand's strength.
            stoppable = np.sqrt(joints.hand_effort[held] / self.inertia[held] * distance)
            speed = np.minimum(np.minimum(distance * (_HAND_CLOSING / seconds), stoppable), self.hand_speed[held])
            joints.hand_velocity[held] = way * (speed / (distance + TINY))[:, None] - self.slip[held]

    def after_step(self, rows: Indices, seconds: float) -> None:
        """Read the joints, note what changed, and keep awake those that are held or on their way."""
        joints = self._joints
        before = self.value.take(rows, axis=0)
        value = (joints.coordinate.take(rows, axis=0) - self.offset.take(rows, axis=0)) / self.scale[rows]
        if (sticks := joints.kind[rows] == Kind.STICK).any():
            value[sticks] = limited(value[sticks], 1)
        value[:, 0] = np.minimum(np.maximum(value[:, 0], self.range[rows, 0]), self.range[rows, 1])
        self.value[rows] = value
        self._follow_buttons(rows, value[:, 0])
        self._follow_switches(rows, value[:, 0])
        notched = self.detent_count[rows] > 0
        recaptured = self._follow_detents(rows[notched], before[notched])
        if len(held := rows[joints.hand_effort[rows] > 0]):
            self.slip[held] = (joints.coordinate[held] - joints.foreseen[held]) / seconds

        moving = length(value - before) * self.scale[rows, 0] > self.still_speed[rows] * seconds
        busy = (joints.hand_effort[rows] > 0) | (moving & (joints.power[rows] != Power.OFF) & self.stays_awake[rows])
        restless = np.concatenate([rows[busy], recaptured[self.stays_awake[recaptured]]])
        joints.bodies.sleep_timer[joints.ends[restless, 0]] = -seconds  # the sleep test adds this step

    def _coordinates(self, rows: Indices, values: Floats) -> Floats:
        return self.offset.take(rows, axis=0) + self.scale[rows] * values

    def _follow_buttons(self, rows: Indices, value: Floats) -> None:
        released_at, pressed_at = self.thresholds.take(rows, axis=0).T
        was = self.pressed[rows]
        if (flipped := np.where(was, value <= released_at, value >= pressed_at)).any():
            presses, releases = rows[flipped & ~was], rows[flipped & was]
            self.pressed[presses] = True
            self.pressed[releases] = False
            self.press_count[presses] += 1
            self.release_count[releases] += 1
            self._note("pressed", presses)
            self._note("released", releases)

    def _follow_switches(self, rows: Indices, value: Floats) -> None:
        position = np.rint(value * self.last_position[rows])
        if len(moved := (position != self.position[rows]).nonzero()[0]):
            self.position[rows[moved]] = position[moved]
            self._note("switched", rows[moved], self.position[rows[moved]])

    def _follow_detents(self, rows: Indices, before: Floats) -> Indices:
        """Update which detent holds each control, and return the rows that one has just caught."""
        if not len(rows):
            return rows
        detents = self._all_detents()
        old = self.detent[rows]
        value = self.value.take(rows, axis=0)
        new = detents.holding(self.first_detent[rows], self.detent_count[rows], old, value, self.range[rows])
        overridden = self.auto_return[rows] | self.driving[rows]
        new[overridden] = NO_DETENT
        let_go = (new != old) & (old != NO_DETENT)
        self._note("detent_released", rows[let_go], old[let_go])
        is_fast = length(value - before) > self.least_capture[rows]
        for one in (is_fast & ~overridden & (let_go | (old == NO_DETENT))).nonzero()[0].tolist():
            new[one] = self._click_through(rows[one : one + 1], before[one], old[one], new[one])
        self.detent[rows] = new
        caught = (new != old) & (new != NO_DETENT)
        self._note("detent_captured", rows[caught], new[caught])
        return rows.compress(caught)

    def _click_through(self, rows: Indices, start: Floats, old: int, new: int) -> int:
        """Note the detents that one control has passed within a step. Returns the one that holds it now."""
        detents = self.specs[rows[0]].detents
        end = self.value[rows[0]]
        passed = detents.passed(start, end, old)
        passed = passed[passed != new]
        if new == NO_DETENT and len(passed) and detents.keeps(np.zeros(1, np.intp), passed[-1:], end[None])[0]:
            passed, new = passed[:-1], passed[-1]
        for index in passed[:, None]:
            self._note("detent_captured", rows, index)
            self._note("detent_released", rows, index)
        return new

    def _all_detents(self) -> Detents:
        if self._detents is None:
            rows = list(self.specs)
            self.first_detent[rows] = self.detent_count[rows].cumsum() - self.detent_count[rows]
            self._detents = Detents.join([spec.detents for spec in self.specs.values()])
        return self._detents

    def _note(self, kind: EventType, rows: Indices, index: Indices | None = None) -> None:
        if len(rows):
            is_pair = self._joints.kind[rows] == Kind.STICK
            self.changes.append(Changes(kind, rows, self._joints.serial[rows], self.value[rows], is_pair, index))
