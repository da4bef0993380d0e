"""Detents, periodic detents and a switch's positions: each must capture, hold and let go."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, JsonPath, Rule, Rules
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, measure, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, lowered
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE
from jolt_assets_runtime._verify.stage import Moment, Script
from jolt_assets_runtime._verify.trials.controls.handling import Handling, control_trial
from jolt_assets_runtime._verify.trials.controls.strokes import FAR_FROM_TARGET, FROZEN_SHORT, SLEEPS_ON_THE_WAY
from jolt_assets_runtime._verify.trials.controls.travel import Travel, place_of

RULES = Rules("Verifying")

DETENT_MISSED = RULES.define(
    "detent-missed",
    ERROR,
    ENGINE,
    summary="A detent does not capture a control that is brought to it.",
    explanation="Another detent has not let go by then, or this one is too weak to draw the control in.",
    hint="Keep each `release_range` short of the next detent, and make the detent stiff enough to be felt.",
)
DETENT_SLIPS = RULES.define(
    "detent-slips",
    ERROR,
    ENGINE,
    summary="A control falls out of a detent, or a switch out of a position, under its own weight.",
    explanation="The spring gives by more than the release range, or its effort limit is below the load. `resistance` "
    "does not help, because it acts only while no motor does.",
    hint="Make the spring stiffer or stronger, or the control lighter.",
)
DETENT_STICKS = RULES.define(
    "detent-sticks",
    ERROR,
    ENGINE,
    summary="A hand can't get a control out of a detent.",
    explanation="The detent is stronger than the hand's 200 N, or its release range covers all of the travel.",
    hint="Lower the detent's effort, or its release range.",
)


NOTCH: Final = TrialKind("detent", "brought to its detents or positions, let go there, and pulled out")

EVENLY_SAMPLED: Final = 8  # of a long list; its weakest and its strongest are tried as well
_NUDGE: Final = 0.5  # of the capture range; off centre, so that no balance on a knife's edge passes for a hold
_PAST_RELEASE: Final = 1.1  # of the release range
_SWITCH_NUDGE: Final = 0.3  # of the distance between positions


class _Notch(NamedTuple):
    """A detent of any kind."""

    number: int
    """Its index, as `Control.detent` gives it."""
    point: complex
    capture: float
    release: float
    spring: Any
    path: JsonPath


class _Outcome(NamedTuple):
    rule: Rule | None = None
    value: complex = 0
    holder: int | None = None
    """The detent that had the control then."""
    moment: Moment | None = None


def examinations(asset: Asset, record: models.Control) -> Iterator[Callable[[models.Control], Check[Fault | None]]]:
    """Yield an examination for each of a control's detents that is tried, and one for a switch's positions."""
    travel = Travel(record)
    if isinstance(record, RotaryControl):
        if record.periodic_detents:
            yield partial(_examine_periodic, asset)
    elif travel.home is None:
        for number in sampled(travel, record.detents):
            yield partial(_examine_listed, asset, number)
        if isinstance(record, models.Switch):
            yield partial(_examine_switch, asset)


def sampled(travel: Travel, detents: Sequence[Any]) -> list[int]:
    """Return the indices of the detents that are tried."""
    numbers = range(len(detents))
    if len(detents) <= 2 * EVENLY_SAMPLED:
        return list(numbers)
    in_order = sorted(numbers, key=lambda number: (place_of(detents[number]).real, place_of(detents[number]).imag))
    chosen = {in_order[round(place)] for place in np.linspace(0, len(detents) - 1, EVENLY_SAMPLED)}
    for name in (travel.effort, "frequency", "damping", "release_range"):
        values = np.array([getattr(detent, name) for detent in detents])
        chosen |= {int(values.argmin()), int(values.argmax())}
    return sorted(chosen)


def _examine_listed(asset: Asset, number: int, record: Any) -> Check[Fault | None]:
    notches = [
        _Notch(index, place_of(detent), detent.capture_range, detent.release_range, detent, ("detents", index))
        for index, detent in enumerate(record.detents)
    ]
    return _examine_notch(asset, Travel(record), notches.pop(number), notches)


def _examine_periodic(asset: Asset, record: Any) -> Check[Fault | None]:
    travel = Travel(record)
    spring = record.periodic_detents
    step = 360 / spring.count
    # A wheel is balanced, so its notches are all alike. Gravity pulls a crank hardest at some angle.
    low = max(travel.low, min(travel.initial.real, travel.high - 360))
    angles = np.linspace(low, low + 360, 2 if asset.rig(record).is_balanced else EVENLY_SAMPLED, endpoint=False)
    first, last = np.ceil(travel.low / step), np.floor(travel.high / step)
    indices = sorted({int(np.clip(round(angle / step), first, last)) for angle in angles}) if first <= last else []
    notches = [
        _Notch(index, index * step, spring.capture_angle, spring.release_angle, spring, ("periodic_detents",))
        for index in indices
    ]
    faults = yield from together(_examine_notch(asset, travel, notch, []) for notch in notches)
    return next(filter(None, faults), None)


def _examine_notch(asset: Asset, travel: Travel, notch: _Notch, others: list[_Notch]) -> Check[Fault | None]:
    is_stick = isinstance(travel.record, models.Joystick)
    outward = notch.point / abs(notch.point) if is_stick and notch.point else 1
    sides: list[complex] = [outward * turn for turn in ((1, -1, 1j, -1j) if is_stick else (1, -1))]
    exits = [travel.within(notch.point + side * notch.release * _PAST_RELEASE) for side in sides]
    way_out = max(exits, key=lambda point: round(abs(point - notch.point) / notch.release, 6))
    # The hardest way in is from a neighbour that lets go late.
    rival = max(others, key=lambda other: other.release - abs(other.point - notch.point), default=None)
    start = rival.point if rival and abs(rival.point - notch.point) <= rival.release else way_out
    nudges = [travel.within(notch.point + side * notch.capture * _NUDGE) for side in sides]
    trial = control_trial(asset, travel.starting_at(start), _work, notch, nudges, way_out)
    (outcome,) = yield from measure([trial])
    if outcome.rule is None:
        return None

    detent = f"the detent at {travel.words(notch.point)}"
    found = travel.words(outcome.value)
    cures = travel.stiffening(asset, notch.spring, *notch.path)
    expected = f"a rest at {travel.words(notch.point)}"
    holder = next((other for other in others if other.number == outcome.holder), None)
    if outcome.rule is DETENT_SLIPS and outcome.holder == notch.number:
        message = f"{travel.label} sags from {detent} to {found} under its own weight"
    elif outcome.rule is DETENT_SLIPS:
        message = f"{travel.label} falls out of {detent} under its own weight, and goes on to {found}"
    elif outcome.rule is SLEEPS_ON_THE_WAY:
        message = f"{travel.label} would fall asleep in Jolt at {found}, on its way into {detent}"
    elif outcome.rule is DETENT_MISSED and holder:
        message = f"{travel.label} is brought to {detent}, but the one at {travel.words(holder.point)} still holds it"
        cures = [_narrowed(holder, abs(holder.point - notch.point))]
    elif outcome.rule is DETENT_MISSED:
        message = f"{detent} does not draw {travel.label} in: it stays at {found}"
    else:
        room = abs(way_out - notch.point)
        expected = "a value beyond the release range"
        if room <= notch.release:
            message = f"{detent} never lets go of {travel.label}: its release range covers all of the travel"
            cures = [_narrowed(notch, room / 2)]
        else:
            message = f"a hand of {DEFAULT_HAND_FORCE:g} N gets {travel.label} only to {found}, and not out of {detent}"
            cures = travel.easing(getattr(notch.spring, travel.effort), *notch.path, travel.effort)
    return Fault(outcome.rule, message, found, expected, trial, cures, at=notch.path, moment=outcome.moment)


def _narrowed(notch: _Notch, room: float) -> Cure:
    """Return the cure that makes a detent let go well within some distance."""
    names = (
        ("release_angle", "capture_angle")
        if notch.path == ("periodic_detents",)
        else ("release_range", "capture_range")
    )
    capture = lowered((*notch.path, names[1]), 0.4 * room) if notch.capture > 0.5 * room else NO_CHANGE
    return lowered((*notch.path, names[0]), 0.6 * room) + capture


def _work(hand: Handling, notch: _Notch, nudges: list[complex], way_out: complex) -> Script[_Outcome]:
    control = hand.control
    tolerance = notch.capture / 10
    if not (yield from hand.move(notch.point, tolerance)) and control.detent != notch.number:
        return _Outcome()  # what stops the hand has a finding of its own
    if control.detent != notch.number:
        return _Outcome(DETENT_MISSED, hand.value, control.detent)

    starts = []
    rests = []
    asleep = _Outcome()
    for nudge in dict.fromkeys(nudges):
        yield from hand.move(nudge, tolerance)
        starts.append(hand.value)
        rest = yield from hand.settle(10 * notch.capture, watch_sleep=True)
        rests.append(rest.value)
        if rest.frozen is not None and abs(rest.frozen - rest.value) > notch.capture * _NUDGE / 2:
            asleep = _Outcome(SLEEPS_ON_THE_WAY, rest.frozen, moment=rest.frozen_moment)
        # A stop within the release range can catch a control that the detent has dropped.
        on_a_stop = abs(hand.value - notch.point) > notch.capture and hand.travel.is_at_a_stop(hand.value)
        # So can a wide release range, far from the detent.
        sags = abs(hand.value - notch.point) > max(FAR_FROM_TARGET * hand.travel.span, notch.capture * _NUDGE)
        if control.detent != notch.number or on_a_stop or sags:
            return _Outcome(DETENT_SLIPS, hand.value, control.detent)
    # Gravity shifts where it rests, but a detent that works brings it to that one place from either side.
    if len(rests) > 1 and abs(rests[0] - rests[1]) > abs(starts[0] - starts[1]) / 2 > tolerance:
        return _Outcome(DETENT_MISSED, max(rests, key=lambda rest: abs(rest - notch.point)))

    yield from hand.move(way_out, min(tolerance, notch.release * (_PAST_RELEASE - 1) / 2))
    return _Outcome(DETENT_STICKS, hand.value) if control.detent == notch.number else asleep


def _examine_switch(asset: Asset, switch: Any) -> Check[Fault | None]:
    travel = Travel(switch)
    spacing = 1 / (switch.positions - 1)
    starts = [
        (number * spacing, start)
        for number in range(switch.positions)
        for side in (1, -1)
        if 0 < (start := (number + side * _SWITCH_NUDGE) * spacing) < 1
        if not any(
            abs(detent.value - number * spacing) < spacing / 2 + detent.release_range for detent in switch.detents
        )
    ]
    trials = [control_trial(asset, travel.starting_at(start), _snap, spacing) for _, start in starts]
    rests = yield from measure(trials)
    cures = travel.stiffening(asset, switch.drive, "drive")
    asleep = None
    for (position, start), trial, rest in zip(starts, trials, rests, strict=True):
        released = f"let go at {travel.words(start)}, {travel.label}"
        expected = travel.words(position)
        if abs((farthest := rest.farthest_from(position)) - position) > min(
            _SWITCH_NUDGE * spacing * 0.9, FAR_FROM_TARGET
        ):
            message = f"{released} ends at {travel.words(farthest)}, and not in its position at {expected}"
            return Fault(DETENT_SLIPS, message, travel.words(farthest), expected, trial, cures)
        if (
            rest.frozen is not None
            and abs(rest.frozen - position) - abs(rest.value - position) > FROZEN_SHORT * spacing
        ):
            found = travel.words(rest.frozen)
            message = f"{released} would fall asleep in Jolt at {found}, on its way to {expected}"
            asleep = Fault(SLEEPS_ON_THE_WAY, message, found, expected, trial, cures, moment=rest.frozen_moment)
    return asleep


def _snap(hand: Handling, spacing: float) -> Script[Any]:
    return hand.settle(spacing, watch_sleep=True)
