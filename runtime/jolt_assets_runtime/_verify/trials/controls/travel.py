"""What trials need to know of a control, whatever its type.

A value is held as a complex number, so that one `abs(a - b)` serves a joystick's tilt and every other control.
"""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.wording import show
from jolt_assets._parts.controls import Disc, Motion, Rotary, part_of
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._verify.asset import Asset, frame_of, placed
from jolt_assets_runtime._verify.cures import Cure, lowered, rounded, spring_cures
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE, Floats

_FINE_DETENT: Final = 0.02  # of the travel; two decimals could not tell in from out
_TURN: Final = 370.0  # degrees; every pose comes up in a little over one turn, so more turns show nothing new


class Travel:
    def __init__(self, record: models.Control) -> None:
        self.record = record
        self.label = f"the {record.type.replace('_', ' ')} {show(record.key)}"
        self.part = part = part_of(record)
        self.tilts = part.motion is Motion.TILTS
        self.effort, self.unit = ("max_force", "N") if part.motion is Motion.SLIDES else ("max_torque", "N·m")
        self.low, self.high = (0.0, 1.0) if self.tilts else part.value_range
        self.turn = _TURN / part.degrees_per_unit if isinstance(part, Rotary | Disc) else math.inf
        """A little more than one turn, in the control's value units."""
        self.span = min(self.high - self.low, self.turn)
        """The range of values that the hand's tolerances are shares of."""

    @property
    def initial(self) -> complex:
        return as_point(self.part.initial_value)

    @property
    def home(self) -> complex | None:
        """The value that `auto_return` takes it to, or None if that is off."""
        record = self.record
        return as_point(record.target) if not isinstance(record, RotaryControl) and record.auto_return else None

    @property
    def ends(self) -> list[complex]:
        if self.tilts:
            return [1, 1j, -1, -1j]
        return [self.low, self.high] if math.isfinite(self.low) else [self.initial - _TURN, self.initial + _TURN]

    def within(self, point: complex) -> complex:
        if self.tilts:
            return point / max(abs(point), 1)
        return min(max(point.real, self.low), self.high)

    def is_at_a_stop(self, point: complex) -> bool:
        if self.tilts:
            return math.isclose(abs(point), 1)
        return not self.low < point.real < self.high

    def towards(self, start: complex, goal: complex) -> complex:
        """Return the goal, or the point one turn along the way to it."""
        distance = abs(goal - start)
        return goal if distance <= self.turn else start + (goal - start) * self.turn / distance

    def as_value(self, point: complex) -> Any:
        return (point.real, point.imag) if self.tilts else float(point.real)

    def starting_at(self, point: complex) -> models.Control:
        name = "initial_angle" if isinstance(self.record, RotaryControl) else "initial_value"
        return self.record.model_copy(update={name: self.as_value(point)})

    def words(self, point: complex) -> str:
        if isinstance(self.record, RotaryControl):
            return f"{show(rounded([point.real], 2)[0])}°"
        decimals = 4 if any(detent.capture_range < _FINE_DETENT for detent in self.record.detents) else 2
        parts = rounded([point.real, point.imag], decimals)
        return show(parts if self.tilts else parts[0])

    @property
    def grip_arm(self) -> float:
        """The factor that turns the hand's force into the unit of the control's efforts."""
        return self.part.grip_arm

    def load(self, asset: Asset) -> float:
        """Return about the most that the control's own weight can ask of a motor."""
        gravity = np.array(asset.settings.object_gravity) @ frame_of(self.record)
        return self.record.mass * self.part.load(gravity.tolist())

    def stiffening(self, asset: Asset, spring: Any, *path: str | int) -> list[Cure]:
        return spring_cures(path, spring, self.effort, self.unit, self.load(asset))

    def easing(self, present: float, *path: str | int) -> list[Cure]:
        """Return cures that bring an effort well below the hand's."""
        hand = DEFAULT_HAND_FORCE * self.grip_arm
        return [lowered(path, hand * share, self.unit) for share in (0.5, 0.2) if present > hand * share]

    @property
    def swept_bounds(self) -> Floats:
        """The least and the greatest corner of a box around all its poses, in the asset's frame."""
        center = placed(self.record, np.zeros(3))
        reach = np.abs(frame_of(self.record)) @ self.part.swept_extents
        return np.array([center - reach, center + reach])


def as_point(value: Any) -> complex:
    return value if isinstance(value, float | int) else complex(*value)


def place_of(detent: Any) -> complex:
    return complex(detent.x, detent.y) if isinstance(detent, models.JoystickDetent) else detent.value


def without_detents(record: models.Control) -> models.Control:
    return record.model_copy(
        update={"periodic_detents": None} if isinstance(record, RotaryControl) else {"detents": []}
    )
