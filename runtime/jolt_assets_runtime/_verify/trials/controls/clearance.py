"""Whether a control gets to its ends without hitting another control, or a body."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._parts.controls import Disc, part_of
from jolt_assets.models._shared import DEFAULT_LAYER, ROOT_KEY, LinearControl, RotaryControl
from jolt_assets_runtime._verify.asset import Asset, frame_of, held_still, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import Floats, contacts_of, length, unit
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling
from jolt_assets_runtime._verify.trials.controls.travel import Travel, without_detents

RULES = Rules("Verifying")

CONTROL_BLOCKED = RULES.define(
    "control-blocked",
    ERROR,
    ENGINE,
    summary="A control hits another control or a body within its travel.",
    explanation="A control collides with everything but its parent. The others are where they rest.",
    hint="Move the two apart, or shorten the travel. Shapes of the root body are never in the way.",
)


OVERLAP: Final = 0.001  # m; parts that are modelled flush may overlap by less
_STICK_DIRECTIONS: Final = 16
_SHIFTS: Final = (0.01, 0.02, 0.05, 0.1, 0.2)  # m, by which a cure may move a control
_SHORTENED: Final = 0.9  # of the travel that was free
_LEAST_KEPT: Final = 0.25  # of the travel; with less, moving the control is the better cure


class _Hit(NamedTuple):
    obstacle: str
    value: complex
    depth: float
    away: Floats
    """The direction from the obstacle towards the control."""
    is_at_rest: bool = False


class _Surroundings:
    def __init__(self, asset: Asset) -> None:
        self.asset = asset
        layer = DEFAULT_LAYER  # every control is on it
        self._bodies = [
            held_still(body)
            for body in asset.bodies
            if body.key != ROOT_KEY and not body.sensor and asset.layers_meet(layer, body.layer)
        ]
        self._controls = [Travel(record) for record in asset.document.controls if asset.layers_meet(layer, layer)]
        bounds = [asset.bounds(body) for body in self._bodies] + [travel.swept_bounds for travel in self._controls]
        self._bounds = np.array(bounds).reshape(-1, 2, 3)

    def near(self, travel: Travel) -> tuple[list[models.Body], list[models.Control]]:
        low, high = travel.swept_bounds
        close = ((self._bounds[:, 0] <= high) & (self._bounds[:, 1] >= low)).all(axis=1).tolist()
        bodies = [body for body, is_close in zip(self._bodies, close, strict=False) if is_close]
        others = [other for other, is_close in zip(self._controls, close[len(self._bodies) :], strict=True) if is_close]
        return bodies, [_at_home(other) for other in others if other.record.key != travel.record.key]


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if asset.document.controls:
        surroundings = _Surroundings(asset)
        for index, record in enumerate(asset.document.controls):
            yield diagnose(("controls", index), record, partial(_examine, surroundings))


def _at_home(travel: Travel) -> models.Control:
    return travel.record if travel.home is None else travel.starting_at(travel.home)


def _examine(surroundings: _Surroundings, record: models.Control) -> Check[Fault | None]:
    travel = Travel(record)
    asset = surroundings.asset
    bodies, others = surroundings.near(travel)
    if not bodies and not others:
        return None
    # With nothing of its own to work against the hand, only an obstacle can stop it.
    loose = without_detents(_at_home(travel)).model_copy(update={"resistance": 0.0})
    if travel.home is not None:
        loose = loose.model_copy(update={"auto_return": False})
    scene = asset.scene(*bodies, controls=[loose, *others])
    routes = _routes(Travel(loose))
    names = {body.key: label(body) for body in bodies}
    trials = [Trial(asset, scene, partial(_sweep, Travel(loose), names, route)) for route in routes]
    hits = yield from measure(trials)
    blocked = [(hit, route[-1], trial) for hit, route, trial in zip(hits, routes, trials, strict=True) if hit]
    if not blocked:
        return None
    hit, end, trial = blocked[0]
    found = travel.words(hit.value)
    shortening = []
    if hit.is_at_rest:
        message = f"at {found}, {travel.label} is {metres(hit.depth)} inside {hit.obstacle}"
    else:
        message = f"{travel.label} hits {hit.obstacle} at {found}, on its way to {travel.words(end)}"
        shortening = _shortening(record, [(one.value, goal) for one, goal, _ in blocked])
    return Fault(
        CONTROL_BLOCKED,
        message,
        f"an obstacle at {found}",
        "a clear way to each end",
        trial,
        shortening + _moving(record, hit),
    )


def _routes(travel: Travel) -> list[list[complex]]:
    if travel.tilts:
        rim = [cmath.rect(1, math.tau * step / _STICK_DIRECTIONS) for step in range(_STICK_DIRECTIONS + 1)]
        quarter = _STICK_DIRECTIONS // 4
        return [rim[first : first + quarter + 1] for first in range(0, _STICK_DIRECTIONS, quarter)]
    if isinstance(travel.part, Disc):
        return [[travel.initial]]  # it fills the same space at every angle
    return [[travel.towards(travel.initial, end)] for end in travel.ends]


def _sweep(travel: Travel, names: dict[str, str], route: list[complex], take: Take) -> Script[_Hit | None]:
    obstacles = {take.instance.bodies[key].handle: name for key, name in names.items()}
    for key, other in take.instance.controls.items():
        if key != travel.record.key:  # a still copy, which the hand can't push aside
            position, rotation = other.body.transform
            copy = take.add(other.body.shape, position - take.origin, rotation)
            obstacles[copy.handle] = Travel(other.settings).label
            other.destroy()
    hand = Handling(take, travel)
    start = hand.value
    yield from hand.step()
    if at_rest := [hit for hit in _touches(hand, obstacles) if hit.depth > OVERLAP]:
        return at_rest[0]._replace(value=start, is_at_rest=True)
    # A fast grip can get into an obstacle, and past it, before the contact stops it.
    overlaps: list[_Hit] = []
    hand.after_step = lambda: overlaps.extend(hit for hit in _touches(hand, obstacles) if hit.depth > OVERLAP)
    for goal in route:
        has_arrived = yield from hand.move(goal)
        if hits := overlaps or ([] if has_arrived else _touches(hand, obstacles)):
            return hits[0]
    return None


def _touches(hand: Handling, obstacles: dict[int, str]) -> list[_Hit]:
    return [
        _Hit(obstacles[contact.other], hand.value, contact.depth, contact.away)
        for contact in contacts_of(hand.take.world, hand.control.body)
        if contact.depth > -OVERLAP
    ]


def _shortening(record: models.Control, stops: list[tuple[complex, complex]]) -> list[Cure]:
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


def _moving(record: models.Control, hit: _Hit) -> list[Cure]:
    """Return cures that shift a control along its mounting surface: away from the obstacle, or to either side."""
    frame = frame_of(record)
    away = hit.away @ frame * (1, 1, 0)
    ways = [np.array([side, 0.0, 0.0]) for side in (1, -1)]
    if length(away) > 0.1:
        ways.insert(0, unit(away))
    return [changed(("position",), rounded(record.position + frame @ way * shift)) for shift in _SHIFTS for way in ways]
