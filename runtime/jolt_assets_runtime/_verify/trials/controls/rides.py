"""Controls on a parent that accelerates or leans: each must stay where it was left.

To a control, both are a change of gravity. So the parent stands still, and a force makes up the difference.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, JsonPath, Rules
from jolt_assets._base.wording import listed, show
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, raised, rounded, spring_cures
from jolt_assets_runtime._verify.engine import Floats, length, perpendicular, unit
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.stage import Script
from jolt_assets_runtime._verify.trials.controls.detents import sampled
from jolt_assets_runtime._verify.trials.controls.handling import Handling, control_trial
from jolt_assets_runtime._verify.trials.controls.strokes import FAR_FROM_TARGET
from jolt_assets_runtime._verify.trials.controls.travel import Travel, place_of

RULES = Rules("Verifying")

CONTROL_SHIFTS = RULES.define(
    "control-shifts",
    WARNING,
    ENGINE,
    summary="A control works itself when its parent accelerates or leans.",
    explanation="A control's own mass pulls on it as the vehicle speeds up, brakes, turns or tilts. It is tried only "
    "with `--acceleration` or `--tilt`, or their settings in the config.",
    hint="Make whatever holds it stronger: its drive, its detents or its `resistance`. A lighter control needs less.",
)

RIDE: Final = TrialKind("ride", "left alone on a parent that accelerates or leans")

_RIDE_TIME: Final = 2.0  # s
_CRANK_SHIFT: Final = 20.0  # degrees
_STICK_DIRECTIONS: Final = 8
_RESISTANCES: Final = (1.3, 2)  # times the load


class _Place(NamedTuple):
    """A value at which a control may be left."""

    value: complex
    spring: JsonPath = ()
    """The path of the drive or detent that holds it there. It is empty if only its resistance does."""


class _Shift(NamedTuple):
    value: complex
    is_pressed: bool


def examinations(
    asset: Asset, path: JsonPath, record: models.Control
) -> list[Callable[[models.Control], Check[Fault | None]]]:
    """Return the examination of a control on the move, if it is to have one."""
    if not (asset.acceleration or asset.tilt):
        asset.coverage.skipped(RIDE, "neither an acceleration nor a tilt is given", path)
    elif asset.rig(record).is_balanced:
        asset.coverage.skipped(RIDE, "it is balanced", path)
    else:
        asset.coverage.tried(RIDE, path)
        return [partial(_examine, asset)]
    return []


def _examine(asset: Asset, record: models.Control) -> Check[Fault | None]:
    travel = Travel(record)
    gravity = np.array(asset.settings.object_gravity)
    rig = asset.rig(record)
    rides = [(place, way) for place in _places(travel) for way in rig.ways(place.value, _STICK_DIRECTIONS)]
    trials = [
        control_trial(asset, travel.starting_at(place.value), _ride, rig, _felt(asset, way) - gravity)
        for place, way in rides
    ]
    shifts = yield from measure(trials)
    failed = {number: abs(shift.value - rides[number][0].value) for number, shift in enumerate(shifts) if shift}
    if not failed:
        return None
    worst = max(failed, key=failed.__getitem__)
    place, way = rides[worst]
    shift = shifts[worst]
    assert shift
    found, expected = travel.words(shift.value), travel.words(place.value)
    outcome = "presses itself" if shift.is_pressed else f"moves from {expected} to {found}"
    message = f"when its parent {_motion_words(asset, way)}, {travel.label} {outcome}"
    cures = _cures(asset, travel, list(dict.fromkeys(rides[number][0].spring for number in failed)))
    return Fault(CONTROL_SHIFTS, message, f"a move to {found}", f"a rest at {expected}", trials[worst], cures)


def _places(travel: Travel) -> list[_Place]:
    record = travel.record
    if travel.home is not None:
        return [_Place(travel.home, ("drive",))]
    if isinstance(record, RotaryControl):
        if not record.periodic_detents:
            return [_Place(travel.initial)]
        step = 360 / record.periodic_detents.count
        return [_Place(travel.within(round(travel.initial.real / step) * step), ("periodic_detents",))]
    places = [_Place(place_of(record.detents[at]), ("detents", at)) for at in sampled(travel, record.detents)]
    resting = [_Place(travel.initial)]
    if isinstance(record, models.Switch):
        resting = [_Place(value, ("drive",)) for value in np.linspace(0, 1, record.positions).tolist()]
    return places + [
        place
        for place in resting
        if all(abs(place.value - place_of(detent)) > detent.capture_range for detent in record.detents)
    ]


def _felt(asset: Asset, way: Floats) -> Floats:
    """Return the gravity that is felt on a parent that leans and accelerates so as to pull hardest along a way."""
    down = -asset.up
    sideways = way - down * (way @ down)
    sideways = unit(sideways) if length(sideways) > 1e-6 else perpendicular(down)
    lean = min(math.radians(asset.tilt), math.acos(np.clip(way @ down, -1, 1)))
    felt: Floats = asset.gravity * (down * math.cos(lean) + sideways * math.sin(lean)) + asset.acceleration * way
    return felt


def _motion_words(asset: Asset, way: Floats) -> str:
    accelerates = f"accelerates at {asset.acceleration:g} m/s² along {show(rounded(-way, 2))}"
    leans = f"leans by up to {asset.tilt:g}°"
    return listed(
        [words for words, amount in ((accelerates, asset.acceleration), (leans, asset.tilt)) if amount], "and"
    )


def _ride(hand: Handling, rig: Rig, pull: Floats) -> Script[_Shift | None]:
    """Pull on each kilogram of a control and its riders, and return how far it got if it left its place."""
    control = hand.control
    record = hand.travel.record
    start = hand.value
    at_first = control.is_pressed, control.switch_position
    detent = control.detent
    allowed = _CRANK_SHIFT if isinstance(record, RotaryControl) else FAR_FROM_TARGET
    forces = [(hand.take.instance.controls[one.key].body, one.mass * pull) for one in (record, *rig.riders)]
    farthest = start
    has_changed = False
    was_pressed = False
    for _ in range(hand.take.steps(_RIDE_TIME)):
        for body, force in forces:
            body.add_force(force)
        before = hand.value
        yield from hand.step()
        farthest = max(farthest, hand.value, key=lambda value: abs(value - start))
        was_pressed |= control.is_pressed and not at_first[0]
        has_changed |= (control.is_pressed, control.switch_position) != at_first
        has_changed |= detent is not None and control.detent != detent
        if abs(hand.value - before) < 1e-6 * allowed:
            break
    return _Shift(farthest, was_pressed) if has_changed or abs(farthest - start) > allowed else None


def _cures(asset: Asset, travel: Travel, springs: list[JsonPath]) -> list[Cure]:
    """Return cures that strengthen each of the things that gave way, all by the same step."""
    record = travel.record
    rig = asset.rig(record)
    load = max(
        rig.mass * float(_felt(asset, way) @ way) * rig.weight_leverage
        for place in _places(travel)
        for way in rig.ways(place.value, _STICK_DIRECTIONS)
    )
    each = []
    for path in springs:
        if path:
            spring = getattr(record, str(path[0]))
            each.append(spring_cures(path, spring[path[1]] if path[1:] else spring, travel.effort, travel.unit, load))
        else:
            each.append([raised(("resistance",), load * step, travel.unit) for step in _RESISTANCES])
    steps = range(max(map(len, each)))
    return [sum((cures[min(step, len(cures) - 1)] for cures in each), NO_CHANGE) for step in steps]
