"""Whether a control gets to its ends without hitting another control, or a body."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._parts.controls import Disc, part_of
from jolt_assets.models._shared import DEFAULT_LAYER, ROOT_KEY, LinearControl, RotaryControl
from jolt_assets_runtime._verify.asset import Asset, frame_of, held_still, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import BoxTree, Floats, contacts_of, length, make_boxes, unit
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.travel import Travel, without_detents
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

CONTROL_BLOCKED = RULES.define(
    "control-blocked",
    ERROR,
    ENGINE,
    summary="A control hits another control or a body within its travel.",
    explanation="A control collides with everything but its parent. The others are where they rest.",
    hint="Move the two apart, or shorten the travel. Shapes of the root body are never in the way.",
)
CONTROLS_COLLIDE = RULES.define(
    "controls-collide",
    WARNING,
    ENGINE,
    summary="Two controls hit each other when both are moved.",
    explanation="Each is clear of the other at rest, but they move through the same space. An interlock may mean to.",
    hint="Move the two apart, or shorten their travel.",
)

CLEARANCE: Final = TrialKind("clearance", "moved past the bodies and the controls around it, wherever those may be")

OVERLAP: Final = 0.001  # m; parts that are modelled flush may overlap by less
_ROOM: Final = 0.005  # m
_STICK_DIRECTIONS: Final = 16
_SHIFTS: Final = (0.01, 0.02, 0.05, 0.1, 0.2)  # m, by which a cure may move a control
_SHORTENED: Final = 0.9  # of the travel that was free
_LEAST_KEPT: Final = 0.25  # of the travel; with less, moving the control is the better cure


class _Placed(NamedTuple):
    """Another control at one of its values."""

    travel: Travel
    value: complex
    is_held: bool = False
    """Whether it takes a second hand to put it there."""


class _Obstacle(NamedTuple):
    label: str
    is_held: bool = False


class _Hit(NamedTuple):
    obstacle: _Obstacle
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
        controls = asset.document.controls if asset.layers_meet(layer, layer) else []
        self._sweeps = [Sweep(Travel(record)) for record in controls]
        bounds = [asset.bounds(body) for body in self._bodies] + [sweep.travel.swept_bounds for sweep in self._sweeps]
        corners = np.array(bounds).reshape(-1, 2, 3)
        self._tree = BoxTree(make_boxes(corners[:, 0], corners[:, 1]))

    def near(self, travel: Travel) -> tuple[list[models.Body], dict[int, Sweep]]:
        """Return the bodies within a control's reach, and the other controls by their indices."""
        close = sorted(self._tree.overlapping(make_boxes(*travel.swept_bounds).reshape(-1, 6))[1].tolist())
        count = len(self._bodies)
        others = {number - count: self._sweeps[number - count] for number in close if number >= count}
        return [self._bodies[number] for number in close if number < count], {
            index: other for index, other in others.items() if other.travel.record.key != travel.record.key
        }


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if asset.document.controls:
        surroundings = _Surroundings(asset)
        for index, record in enumerate(asset.document.controls):
            path = ("controls", index)
            asset.coverage.tried(CLEARANCE, path)
            yield diagnose_with_margin(
                path, record, partial(_examine, surroundings, index), partial(_confirm, surroundings, record)
            )


def _examine(
    surroundings: _Surroundings, first: int, record: models.Control, overlap: float = OVERLAP
) -> Check[Fault | None]:
    """Return a control's fault. Of the controls that may be moved into its way, only those from `first` on count.

    So each pair is tried once.
    """
    travel = Travel(record)
    asset = surroundings.asset
    bodies, others = surroundings.near(travel)
    if not bodies and not others:
        return None
    # With nothing of its own to work against the hand, only an obstacle can stop it.
    loose = without_detents(travel.starting_at(travel.resting)).model_copy(update={"resistance": 0.0})
    if travel.home is not None:
        loose = loose.model_copy(update={"auto_return": False})
    resting = [_Placed(other.travel, other.travel.resting) for other in others.values()]
    own = Sweep(travel)
    held = [
        _Placed(other.travel, value, is_held=True)
        for index, other in others.items()
        if index >= first
        for value in other.values_meeting(own, overlap)
    ]
    names = {body.key: label(body) for body in bodies}
    scene = asset.scene(*bodies, controls=[loose])
    sweeps = [
        (route, copies) for copies in ([resting, held] if held else [resting]) for route in _routes(Travel(loose))
    ]
    trials = [
        Trial(asset, scene, partial(_sweep, Travel(loose), names, copies, route, overlap), len(copies))
        for route, copies in sweeps
    ]
    hits = yield from measure(trials)
    # Another control that hits this one at rest has a finding of its own.
    blocked = [
        (hit, route[-1], trial)
        for hit, (route, _), trial in zip(hits, sweeps, trials, strict=True)
        if hit and not (hit.obstacle.is_held and hit.is_at_rest)
    ]
    if not blocked:
        return None
    hit, end, trial = blocked[0]
    found = travel.words(hit.value)
    cures = _moving(record, hit)
    if hit.is_at_rest:
        message = f"at {found}, {travel.label} is {metres(hit.depth)} inside {hit.obstacle.label}"
    else:
        message = f"{travel.label} hits {hit.obstacle.label} at {found}, on its way to {travel.words(end)}"
        stops = {goal: one.value for one, goal, _ in reversed(blocked)}
        shortening = _shortening(record, [(value, goal) for goal, value in stops.items()])
        cures = cures + shortening if hit.obstacle.is_held else shortening + cures
    rule = CONTROLS_COLLIDE if hit.obstacle.is_held else CONTROL_BLOCKED
    return Fault(rule, message, f"an obstacle at {found}", "a clear way to each end", trial, cures)


def _confirm(
    surroundings: _Surroundings, record: models.Control, cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    """Return `fault` unless the cure clears every way. A control that was shifted must have some room to spare."""
    overlap = OVERLAP if cured.position == record.position else -_ROOM
    return fault if (yield from _examine(surroundings, 0, cured, overlap)) else None


def _routes(travel: Travel) -> list[list[complex]]:
    if travel.tilts:
        rim = [cmath.rect(1, math.tau * step / _STICK_DIRECTIONS) for step in range(_STICK_DIRECTIONS + 1)]
        quarter = _STICK_DIRECTIONS // 4
        return [rim[first : first + quarter + 1] for first in range(0, _STICK_DIRECTIONS, quarter)]
    if isinstance(travel.part, Disc):
        return [[travel.initial]]  # it fills the same space at every angle
    return [[travel.towards(travel.initial, end)] for end in travel.ends]


def _sweep(
    travel: Travel, names: dict[str, str], others: list[_Placed], route: list[complex], overlap: float, take: Take
) -> Script[_Hit | None]:
    obstacles = {take.instance.bodies[key].handle: _Obstacle(name) for key, name in names.items()}
    for other, value, is_held in others:
        copy = take.add(other.layout.shape, *other.pose_at(value))  # a still one, which the hand can't push aside
        name = f"{other.label}, which is held at {other.words(value)}," if is_held else other.label
        obstacles[copy.handle] = _Obstacle(name, is_held)
    hand = Handling(take, travel)
    start = hand.value
    yield from hand.step()
    if at_rest := _touches(hand, obstacles, overlap):
        return at_rest[0]._replace(value=start, is_at_rest=True)
    # A fast grip can get into an obstacle, and past it, before the contact stops it.
    overlaps: list[_Hit] = []
    hand.after_step = lambda: overlaps.extend(_touches(hand, obstacles, overlap))
    for goal in route:
        has_arrived = yield from hand.move(goal)
        if hits := overlaps or ([] if has_arrived else _touches(hand, obstacles, -OVERLAP)):
            return hits[0]
    return None


def _touches(hand: Handling, obstacles: dict[int, _Obstacle], least_depth: float) -> list[_Hit]:
    world = hand.take.world
    contacts = [contact for contact in contacts_of(world, hand.control.body) if contact.depth > least_depth]
    if contacts:
        hand.take.mark(world.body(contacts[0].other))
    return [_Hit(obstacles[contact.other], hand.value, contact.depth, contact.away) for contact in contacts]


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
