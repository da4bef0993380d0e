"""A control's value over time: the tour that it is taken on, and what its plot marks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.wording import listed
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.engine import Floats
from jolt_assets_runtime._verify.stage import Script, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling, control_trial
from jolt_assets_runtime._verify.trials.controls.travel import Travel, place_of

MOST_MARKS: Final = 25  # more would merge into a band
_MOST_TURNS: Final = 10  # on one way of a tour
_MOST_TOLD: Final = 6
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
            share = _longest_way(travel) / abs(end - hand.value)
            yield from _visit(hand, end if share >= 1 else hand.value + share * (end - hand.value), None)
    notches = list(_notches(travel, hand.value)) if travel.home is None else []
    for point, nudge in notches[:: max(math.ceil(len(notches) / _NOTCHES_VISITED), 1)]:
        beside = point + nudge if travel.within(point + nudge) == point + nudge else travel.within(point - nudge)
        yield from _visit(hand, beside, nudge / 5)


def _longest_way(travel: Travel) -> float:
    return _MOST_TURNS * travel.turn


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


def curve(record: models.Control, readings: Floats, store: Store, to_its_limits: bool) -> dict[str, Any]:
    """Return a control's plot. That of a wheel spans the angles that it took, and with `to_its_limits` those too."""
    travel = Travel(record)
    is_rotary = isinstance(record, RotaryControl)
    is_too_long = _longest_way(travel) < travel.high - travel.low < math.inf
    span = [-1.0 if travel.tilts else 0.0, 1.0]
    if is_rotary:
        angles = readings[np.isfinite(readings[:, 0]), 0].tolist()
        if to_its_limits and math.isfinite(travel.low) and not is_too_long:
            angles += [travel.low, travel.high]
        span = [min(angles), max(angles)]
    notches = list(_notch_marks(travel, *span))
    stride = max(math.ceil(len(notches) / MOST_MARKS), 1)
    notes = list(_facts(travel))
    if stride > 1:
        notes.append(f"One detent in {stride} is marked.")
    if to_its_limits and is_too_long:
        notes.append(f"The tour stops after {_MOST_TURNS} turns.")
    return {
        "title": f"{record.type.replace('_', ' ').capitalize()} “{record.key}”",
        "kind": "stick" if travel.tilts else "angle" if is_rotary else "share",
        "span": span,
        "readings": store.floats(readings.T),
        "marks": [*_marks(travel), *notches[::stride]],
        "note": " ".join(notes),
    }


def _facts(travel: Travel) -> Iterator[str]:
    """Yield, as sentences, the values that a plot has no room to label."""
    record = travel.record
    if isinstance(record, RotaryControl):
        is_limited = math.isfinite(travel.low)
        yield f"It turns from {travel.low:g}° to {travel.high:g}°." if is_limited else "It turns without end."
        if spring := record.periodic_detents:
            yield f"A detent every {360 / spring.count:.4g}°."
        return
    if isinstance(record, models.Knob):
        yield f"0 is {record.min_angle:g}°, and 1 is {record.max_angle:g}°."
    if places := [travel.words(place_of(detent)) for detent in record.detents]:
        yield f"{'Detents' if len(places) > 1 else 'A detent'} at {listed(places, 'and', _MOST_TOLD)}."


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
