"""A control's value over time: the tour that it is taken on, and what its plot marks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.engine import Floats
from jolt_assets_runtime._verify.stage import Script, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling, control_trial
from jolt_assets_runtime._verify.trials.controls.travel import Travel, place_of

MOST_MARKS: Final = 40  # more would merge into a band
_NOTCHES_VISITED: Final = 3
_PAUSE: Final = 0.2  # s
_LONGEST_REST: Final = 2.5  # s


def tour(asset: Asset, record: models.Control) -> Trial[None]:
    """Return a trial that makes the moves of `verify` on one time line, with the control as it was authored."""
    return control_trial(asset, record, _tour)


def _tour(hand: Handling) -> Script[None]:
    travel = hand.travel
    yield from hand.settle(travel.span, seconds=_LONGEST_REST)
    ends = travel.ends if len(travel.ends) > 2 else sorted(travel.ends, key=lambda end: -abs(end - hand.value))
    for end in ends:
        if abs(end - hand.value) > travel.span / 5:
            yield from _visit(hand, travel.towards(hand.value, end), None)
    notches = list(_notches(travel, hand.value)) if travel.home is None else []
    for point, nudge in notches[:: max(math.ceil(len(notches) / _NOTCHES_VISITED), 1)]:
        beside = point + nudge if travel.within(point + nudge) == point + nudge else travel.within(point - nudge)
        yield from _visit(hand, beside, nudge / 5)


def _visit(hand: Handling, goal: complex, tolerance: float | None) -> Script[None]:
    yield from hand.move(goal, tolerance)
    for _ in range(hand.take.steps(_PAUSE)):
        yield from hand.step()
    yield from hand.settle(50 * tolerance if tolerance else hand.travel.span, seconds=_LONGEST_REST)


def _notches(travel: Travel, value: complex) -> Iterator[tuple[complex, float]]:
    """Yield the places that should draw the control in, each with a distance from which it should."""
    record = travel.record
    if isinstance(record, RotaryControl):
        if spring := record.periodic_detents:
            step = 360 / spring.count
            if (angle := round((value.real + min(travel.span / 4, 90)) / step) * step) == travel.within(angle):
                yield angle, spring.capture_angle / 2
        return
    for detent in record.detents:
        yield place_of(detent), detent.capture_range / 2
    if isinstance(record, models.Switch):
        yield from ((place, 0.3 / (record.positions - 1)) for place in np.linspace(0, 1, record.positions).tolist())


def curve(record: models.Control, readings: Floats, store: Store) -> dict[str, Any]:
    values = readings[:, :2][np.isfinite(readings[:, 0])]
    is_stick = isinstance(record, models.Joystick)
    is_rotary = isinstance(record, RotaryControl)
    lowest = -1 if is_stick else 0
    span = [float(values[:, 0].min()), float(values[:, 0].max())] if is_rotary and len(values) else [lowest, 1]
    notches = list(_notch_marks(Travel(record), *span))
    stride = max(math.ceil(len(notches) / MOST_MARKS), 1)
    return {
        "title": f"{record.type.replace('_', ' ').capitalize()} “{record.key}”",
        "kind": "stick" if is_stick else "angle" if is_rotary else "share",
        "span": span,
        "readings": store.floats(readings.T),
        "marks": [*_marks(Travel(record)), *notches[::stride]],
        "note": f"One detent in {stride} is marked." if stride > 1 else "",
    }


def _marks(travel: Travel) -> Iterator[dict[str, Any]]:
    record = travel.record
    if isinstance(record, models.Button):
        yield {"kind": "pressed", "at": record.pressed_threshold}
        yield {"kind": "released", "at": record.released_threshold}
    if isinstance(record, RotaryControl) and math.isfinite(travel.low):
        yield from ({"kind": "limit", "at": limit} for limit in (travel.low, travel.high))
    if isinstance(record, models.Switch):
        yield from ({"kind": "position", "at": place} for place in np.linspace(0, 1, record.positions).tolist())
    if travel.home is not None:
        yield from ({"kind": "target", "at": part} for part in _parts(travel, travel.home))


def _notch_marks(travel: Travel, low: float, high: float) -> Iterator[dict[str, Any]]:
    record = travel.record
    if not isinstance(record, RotaryControl):
        for detent in record.detents:
            for part in _parts(travel, place_of(detent)):
                yield _detent_mark(part, detent.capture_range, detent.release_range)
    elif spring := record.periodic_detents:
        step = 360 / spring.count
        first = math.ceil(low / step - 0.5)
        for number in range(first, min(math.floor(high / step + 0.5), first + 100_000) + 1):
            yield _detent_mark(number * step, spring.capture_angle, spring.release_angle)


def _detent_mark(at: float, capture: float, release: float) -> dict[str, Any]:
    return {"kind": "detent", "at": at, "capture": capture, "release": release}


def _parts(travel: Travel, point: complex) -> list[float]:
    return sorted({point.real, point.imag}) if isinstance(travel.record, models.Joystick) else [point.real]
