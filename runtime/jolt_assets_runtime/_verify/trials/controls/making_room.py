"""The cures for a control that hits something: a shorter travel, or another place."""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._parts.controls import part_of
from jolt_assets.models._shared import LinearControl, RotaryControl
from jolt_assets_runtime._verify.asset import frame_of
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import length, unit
from jolt_assets_runtime._verify.trials.controls.sweeping import Hit

_SHIFTS: Final = (0.01, 0.02, 0.05, 0.1, 0.2)  # m, by which a cure may move a control
_SHORTENED: Final = 0.9  # of the travel that was free
_LEAST_KEPT: Final = 0.25  # of the travel; with less, moving the control is the better cure


def shortening(record: models.Control, stops: list[tuple[complex, complex]]) -> list[Cure]:
    """Return a cure that shortens the travel. Each of `stops` is where it was stopped, and where it was going."""
    if isinstance(record, LinearControl | models.Joystick):
        part = part_of(record)
        middle = -part.offset / part.scale  # the value at which it is at its position
        free = min(abs(value - middle) / (1 - middle) for value, _ in stops)
        name, unit_name = ("travel", "m") if isinstance(record, LinearControl) else ("max_angle", "degrees")
        return [lowered((name,), getattr(record, name) * free * _SHORTENED, unit_name)] if free > _LEAST_KEPT else []
    if record.min_angle is None or record.max_angle is None:
        return []
    cure = NO_CHANGE
    span = record.max_angle - record.min_angle
    for value, end in stops:
        angle = value.real if isinstance(record, RotaryControl) else record.min_angle + value.real * span
        margin = min(span, 90) * (1 - _SHORTENED) / 2
        if end.real > value.real:
            cure += lowered(("max_angle",), angle - margin, "degrees")
        else:
            cure += raised(("min_angle",), angle + margin, "degrees")
    kept = cure.applied_to(record)
    assert kept.min_angle is not None
    assert kept.max_angle is not None
    start = record.initial_angle if isinstance(record, RotaryControl) else None
    holds_start = start is None or kept.min_angle <= start <= kept.max_angle
    return [cure] if kept.max_angle - kept.min_angle > _LEAST_KEPT * span and holds_start else []


def shifting(record: models.Control, hit: Hit) -> list[Cure]:
    """Return cures that shift a control along its mounting surface: away from the obstacle, or to either side."""
    frame = frame_of(record)
    away = hit.away @ frame * (1, 1, 0)
    ways = [np.array([side, 0.0, 0.0]) for side in (1, -1)]
    if length(away) > 0.1:
        ways.insert(0, unit(away))
    return [changed(("position",), rounded(record.position + frame @ way * shift)) for shift in _SHIFTS for way in ways]
