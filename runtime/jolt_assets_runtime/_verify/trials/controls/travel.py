"""What trials need to know of a control, whichever of the nine it is.

A value is held as a complex number, so that one `abs(a - b)` serves a joystick's tilt and every other control.
"""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.wording import show
from jolt_assets.models._controls import LinearControl, RotaryControl
from jolt_assets_runtime._verify.asset import Asset, frame_of, placed
from jolt_assets_runtime._verify.cures import Cure, lowered, rounded, spring_cures
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE, Floats, initial_value, layout_of

_FINE_DETENT: Final = 0.02  # of the travel; two decimals could not tell in from out
_TURN: Final = 370.0  # degrees; every pose comes up in a little over one turn, so more turns show nothing new


class Travel:
    def __init__(self, record: models.Control) -> None:
        self.record = record
        self.label = f"the {record.type.replace('_', ' ')} {show(record.key)}"
        self.effort, self.unit = ("max_force", "N") if isinstance(record, LinearControl) else ("max_torque", "N·m")
        self.low, self.high, self.turn = 0.0, 1.0, math.inf
        """With `low` and `high`: a little more than one turn, in the control's value units."""
        if isinstance(record, RotaryControl):
            self.low = -math.inf if record.min_angle is None else record.min_angle
            self.high = math.inf if record.max_angle is None else record.max_angle
            self.turn = _TURN
        elif isinstance(record, models.Knob):
            self.turn = _TURN / (record.max_angle - record.min_angle)
        self.span = min(self.high - self.low, self.turn)
        """What tolerances of the hand are shares of."""

    @property
    def initial(self) -> complex:
        return as_point(initial_value(self.record))

    @property
    def home(self) -> complex | None:
        """Where `auto_return` takes it."""
        record = self.record
        return as_point(record.target) if not isinstance(record, RotaryControl) and record.auto_return else None

    @property
    def ends(self) -> list[complex]:
        if isinstance(self.record, models.Joystick):
            return [1, 1j, -1, -1j]
        return [self.low, self.high] if math.isfinite(self.low) else [self.initial - _TURN, self.initial + _TURN]

    def within(self, point: complex) -> complex:
        if isinstance(self.record, models.Joystick):
            return point / max(abs(point), 1)
        return min(max(point.real, self.low), self.high)

    def is_at_a_stop(self, point: complex) -> bool:
        if isinstance(self.record, models.Joystick):
            return math.isclose(abs(point), 1)
        return not self.low < point.real < self.high

    def towards(self, start: complex, goal: complex) -> complex:
        """The goal, or the point one turn along the way to it."""
        distance = abs(goal - start)
        return goal if distance <= self.turn else start + (goal - start) * self.turn / distance

    def as_value(self, point: complex) -> Any:
        return (point.real, point.imag) if isinstance(self.record, models.Joystick) else float(point.real)

    def starting_at(self, point: complex) -> models.Control:
        name = "initial_angle" if isinstance(self.record, RotaryControl) else "initial_value"
        return self.record.model_copy(update={name: self.as_value(point)})

    def words(self, point: complex) -> str:
        if isinstance(self.record, RotaryControl):
            return f"{show(rounded([point.real], 2)[0])}°"
        decimals = 4 if any(detent.capture_range < _FINE_DETENT for detent in self.record.detents) else 2
        parts = rounded([point.real, point.imag], decimals)
        return show(parts if isinstance(self.record, models.Joystick) else parts[0])

    @property
    def grip_arm(self) -> float:
        """What turns the hand's force into the unit of the control's efforts."""
        layout = layout_of(self.record)
        return layout.reach(np.array(layout.grip))

    def load(self, asset: Asset) -> float:
        """About the most that its own weight can ask of a motor."""
        record, gravity = self.record, np.array(asset.settings.object_gravity) @ frame_of(self.record)
        match record:
            case models.Slider():
                felt = abs(gravity[1])
            case models.Button() | models.PullHandle():
                felt = abs(gravity[2])
            case models.Lever() | models.Switch():
                felt = math.hypot(gravity[1], gravity[2]) * self.grip_arm / 2
            case models.Joystick():
                felt = asset.gravity * self.grip_arm / 2
            case models.Crank():
                felt = math.hypot(gravity[0], gravity[1]) * self.grip_arm
            case _:
                felt = 0.0
        return float(record.mass * felt)

    def stiffening(self, asset: Asset, spring: Any, *path: str | int) -> list[Cure]:
        return spring_cures(path, spring, self.effort, self.unit, self.load(asset))

    def easing(self, present: float, *path: str | int) -> list[Cure]:
        """Cures that bring an effort well below the hand's."""
        hand = DEFAULT_HAND_FORCE * self.grip_arm
        return [lowered(path, hand * share, self.unit) for share in (0.5, 0.2) if present > hand * share]

    @property
    def swept_bounds(self) -> Floats:
        """The least and the greatest corner of a box around all its poses, in the asset's frame."""
        record = self.record
        match record:
            case models.Button() | models.PullHandle() | models.Slider():
                along = (0, record.travel / 2, 0) if isinstance(record, models.Slider) else (0, 0, record.travel)
                extent = np.array(record.size) / 2 + along
            case models.Lever() | models.Switch():
                radius = math.hypot(record.size[1] / 2, record.size[2])
                extent = np.array([record.size[0] / 2, radius, radius])
            case models.Joystick():
                extent = np.full(3, math.hypot(record.radius, record.height))
            case models.Crank():
                radius = record.radius + 2 * record.handle_radius
                extent = np.array([radius, radius, record.handle_height + record.handle_radius])
            case _:
                extent = np.array([record.radius, record.radius, record.height / 2])
        center, reach = placed(record, np.zeros(3)), np.abs(frame_of(record)) @ extent
        return np.array([center - reach, center + reach])


def as_point(value: Any) -> complex:
    return value if isinstance(value, float | int) else complex(*value)


def place_of(detent: Any) -> complex:
    return complex(detent.x, detent.y) if isinstance(detent, models.JoystickDetent) else detent.value


def without_detents(record: models.Control) -> models.Control:
    return record.model_copy(
        update={"periodic_detents": None} if isinstance(record, RotaryControl) else {"detents": []}
    )
