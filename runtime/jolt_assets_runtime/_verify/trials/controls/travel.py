"""What trials need to know of a control, whatever its type."""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.wording import show
from jolt_assets._parts.controls import Disc, Motion, Rotary, part_of
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.cures import Cure, lowered, rounded, spring_cures
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE, layout_of
from jolt_assets_runtime._verify.rigs import as_point, as_value, home_value, resting_value, starting_at
from jolt_assets_runtime._verify.trials.margins import scaled

_FINE_DETENT: Final = 0.02  # of the travel; two decimals could not tell in from out
_HEAVY: Final = 0.25  # of a hand's effort
_TURN: Final = 370.0  # degrees; every pose comes up in a little over one turn, so more turns show nothing new


class Travel:
    def __init__(self, record: models.Control) -> None:
        self.record = record
        self.label = control_label(record)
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
        return home_value(self.record)

    @property
    def resting(self) -> complex:
        """The value at which it is when nobody has touched it."""
        return resting_value(self.record)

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
        return as_value(self.record, point)

    def starting_at(self, point: complex) -> models.Control:
        return starting_at(self.record, point)

    def words(self, point: complex) -> str:
        if isinstance(self.record, RotaryControl):
            return f"{show(rounded([point.real], 2)[0])}°"
        decimals = 4 if any(detent.capture_range < _FINE_DETENT for detent in self.record.detents) else 2
        parts = rounded([point.real, point.imag], decimals)
        return show(parts if self.tilts else parts[0])

    @property
    def grip_arm(self) -> float:
        """The factor that turns the hand's force into the unit of the control's efforts."""
        return self.part.leverage(layout_of(self.record).grip) if self.record.shapes else self.part.grip_arm

    def load(self, asset: Asset) -> float:
        """Return about the most that the weight of the control and its riders can ask of a motor."""
        return asset.rig(self.record).load(np.array(asset.settings.object_gravity))

    def stiffening(self, asset: Asset, spring: Any, *path: str | int) -> list[Cure]:
        """Return the cures for a spring that gives way. One that carried a heavy control would beat the hand too."""
        cures = spring_cures(path, spring, self.effort, self.unit, self.load(asset))
        for lighter in self.lightening(asset):
            load = Travel(lighter.applied_to(self.record)).load(asset)
            cures += [lighter, *(lighter + cure for cure in spring_cures(path, spring, self.effort, self.unit, load))]
        return cures

    def lightening(self, asset: Asset) -> list[Cure]:
        """Return the cure for a control whose own weight takes much of a hand's strength, if it is one."""
        most = DEFAULT_HAND_FORCE * self.grip_arm * _HEAVY
        load = self.load(asset)
        return [lowered(("mass",), self.record.mass * most / load, "kg")] if load > most else []

    def may_resist_hand(self, asset: Asset) -> bool:
        """Return whether its weight and its greatest effort come to over half of a hand's."""
        record = self.record
        springs = [record.periodic_detents] if isinstance(record, RotaryControl) else [record.drive, *record.detents]
        effort = max([record.resistance, *(getattr(spring, self.effort) for spring in springs if spring)])
        return effort + self.load(asset) > DEFAULT_HAND_FORCE * self.grip_arm / 2

    def scaled(self, factor: float) -> models.Control:
        """Return the control with its resistance and all its springs made stronger or weaker by a factor."""
        record = self.record
        changes: dict[str, Any] = {"resistance": record.resistance * factor}
        if not isinstance(record, RotaryControl):
            changes["drive"] = scaled(record.drive, factor)
            changes["detents"] = [scaled(detent, factor) for detent in record.detents]
        elif record.periodic_detents:
            changes["periodic_detents"] = scaled(record.periodic_detents, factor)
        return record.model_copy(update=changes)

    def easing(self, present: float, *path: str | int) -> list[Cure]:
        """Return cures that bring an effort well below the hand's."""
        hand = DEFAULT_HAND_FORCE * self.grip_arm
        return [lowered(path, hand * share, self.unit) for share in (0.5, 0.2) if present > hand * share]


def control_label(record: models.Control) -> str:
    return f"the {record.type.replace('_', ' ')} {show(record.key)}"


def mounting_advice(body: models.Body) -> str:
    """Return the words for a control that may have been meant to stand on a body."""
    return f"if it belongs on {label(body)}, set its `parent_body` to {show(body.key)}"


def place_of(detent: Any) -> complex:
    return complex(detent.x, detent.y) if isinstance(detent, models.JoystickDetent) else detent.value
