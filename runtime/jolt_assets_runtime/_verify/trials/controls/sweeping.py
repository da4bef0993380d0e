"""The trial in which a control is moved to its ends, with its riders, among things that stand still."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets.models._shared import ROOT_KEY
from jolt_assets_runtime._verify.asset import Asset, held_still, label
from jolt_assets_runtime._verify.checks import Check, measure
from jolt_assets_runtime._verify.engine import Body, Floats, contacts_of
from jolt_assets_runtime._verify.rigs import Piece, Rig, without_detents
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling
from jolt_assets_runtime._verify.trials.controls.travel import Travel, control_label

RULES = Rules("Verifying")

CONTROL_BLOCKED = RULES.define(
    "control-blocked",
    ERROR,
    ENGINE,
    summary="A control hits another control or a body within its travel, or its guard does not open.",
    explanation="A control collides with everything but its parent. Its riders go along, and the others are where they "
    "rest. A guard, which is a control with `shapes` that closes over another, is opened first. So is a hatch: a body "
    "on a hinge or slider that lies over it.",
    hint="Move the two apart or shorten the travel. A guard needs `shapes` that leave it hollow, and must open wide "
    "and away from what it covers. A control's parent is never in its way.",
)

OVERLAP: Final = 0.001  # m; parts that are modelled flush may overlap by less
_STICK_DIRECTIONS: Final = 16
_FEELER_STRIDE: Final = 0.005  # m in one step
_FEELER_MASS: Final = 1e-3  # of the control's


class Obstacle(NamedTuple):
    label: str
    is_held: bool = False
    """Whether it takes a second hand to put it there."""
    is_guard: bool = False
    """Whether it is to blame for a hit, which a replay then shows from its side."""


Copies = Sequence[tuple[Piece, Obstacle]]
"""Other controls, as still copies that the hand can't push aside."""


class Hit(NamedTuple):
    obstacle: Obstacle
    value: complex
    depth: float
    away: Floats
    """The direction from the obstacle towards the control."""
    rider: models.Control | None
    """The rider that meets the obstacle, unless it is the control itself."""
    is_at_rest: bool = False


class Stop(NamedTuple):
    hit: Hit
    end: complex
    """The value that it was on its way to."""
    trial: Trial[Any]


def held_at(rig: Rig, value: complex) -> list[tuple[Piece, Obstacle]]:
    """Return copies of a control that a second hand holds at a value, and of its riders."""
    travel = Travel(rig.record)
    held = f"{travel.label}, which is held at {travel.words(value)},"
    return [
        (piece, Obstacle(f"{control_label(piece.record)} on {held}" if number else held, is_held=True))
        for number, piece in enumerate(rig.pieces_at(value))
    ]


def add_copy(take: Take, piece: Piece) -> Body:
    """Add a still copy of a control's moving part to a trial."""
    body = take.add(piece.shape, piece.frame.position, piece.frame.quaternion())
    take.doubles[body] = piece.record
    return body


def find_stops(
    asset: Asset,
    record: models.Control,
    bodies: list[models.Body],
    settings: list[Copies],
    overlap: float = OVERLAP,
    guard: models.Control | None = None,
) -> Check[list[Stop]]:
    """Move a control along each of its ways, among some bodies and each setting of other controls.

    A `guard` stands in the scene as itself, on the world, so that a replay shows it.
    """
    travel = Travel(record)
    # With nothing of its own to work against the hand, only an obstacle can stop it.
    loose = without_detents(travel.starting_at(travel.resting)).model_copy(update={"resistance": 0.0})
    if travel.home is not None:
        loose = loose.model_copy(update={"auto_return": False})
    rig = asset.rig(loose)
    names = {body.key: label(body) for body in bodies}
    if rig.base != ROOT_KEY and rig.base not in names:  # without it, the control would stand on the root
        bodies = [*bodies, held_still(asset.members[rig.base].record).model_copy(update={"sensor": True})]
    has_base = any(body.key == rig.base for body in bodies)
    still = {carrier.key: Obstacle(control_label(carrier)) for carrier in rig.carriers}
    controls = rig.controls(has_base=has_base, locks_riders=True)
    if guard:
        still[guard.key] = Obstacle(control_label(guard), is_held=True, is_guard=True)
        controls.append(guard)
    scene = asset.scene(*bodies, controls=controls)
    sweeps = [(route, copies) for copies in settings for route in _routes(rig)]
    trials = [
        Trial(asset, scene, partial(_sweep, rig, names, still, copies, route, overlap), len(copies))
        for route, copies in sweeps
    ]
    hits = yield from measure(trials)
    return [Stop(hit, route[-1], trial) for hit, (route, _), trial in zip(hits, sweeps, trials, strict=True) if hit]


def _routes(rig: Rig) -> list[list[complex]]:
    travel = Travel(rig.record)
    if travel.tilts:
        rim = [cmath.rect(1, math.tau * step / _STICK_DIRECTIONS) for step in range(_STICK_DIRECTIONS + 1)]
        quarter = _STICK_DIRECTIONS // 4
        return [rim[first : first + quarter + 1] for first in range(0, _STICK_DIRECTIONS, quarter)]
    if rig.is_round:
        return [[travel.initial]]
    return [[travel.towards(travel.initial, end)] for end in travel.ends]


def _sweep(
    rig: Rig,
    names: dict[str, str],
    still: dict[str, Obstacle],
    copies: Copies,
    route: list[complex],
    overlap: float,
    take: Take,
) -> Script[Hit | None]:
    obstacles = {take.instance.bodies[key].handle: Obstacle(name) for key, name in names.items()}
    obstacles |= {add_copy(take, piece).handle: obstacle for piece, obstacle in copies}
    for key, obstacle in still.items():
        body = take.instance.controls[key].body
        body.motion = "static"
        obstacles[body.handle] = obstacle
    hand = Handling(take, Travel(rig.record))
    if rig.riders:
        _make_feelers(hand, rig)
    start = hand.value
    yield from hand.step()
    if at_rest := _touches(hand, obstacles, overlap, []):
        return at_rest[0]._replace(value=start, is_at_rest=True)
    # A rider that is in the way already has a finding of its own.
    riders = [rider for rider in rig.riders if not _is_inside(take, rider, obstacles, overlap)]
    # A fast grip can get into an obstacle, and past it, before the contact stops it.
    overlaps: list[Hit] = []
    hand.after_step = lambda: overlaps.extend(_touches(hand, obstacles, overlap, riders))
    for goal in route:
        has_arrived = yield from hand.move(goal)
        if hits := overlaps or ([] if has_arrived else _touches(hand, obstacles, -OVERLAP, riders)):
            return hits[0]
    return None


def _make_feelers(hand: Handling, rig: Rig) -> None:
    """Make riders light sensors that are carried slowly. A solid one would bend aside on its joint, and slip past."""
    for rider in rig.riders:
        body = hand.take.instance.controls[rider.key].body
        body.sensor = True
        body.mass = rig.record.mass * _FEELER_MASS
    farthest = max(map(rig.part.leverage, rig.corners.tolist()))
    hand.top_speed = _FEELER_STRIDE / hand.take.step_seconds / (farthest * rig.part.scale)


def _is_inside(take: Take, rider: models.Control, obstacles: dict[int, Obstacle], least_depth: float) -> bool:
    contacts = contacts_of(take.world, take.instance.controls[rider.key].body)
    return any(contact.other in obstacles and contact.depth > max(least_depth, OVERLAP) for contact in contacts)


def _touches(
    hand: Handling, obstacles: dict[int, Obstacle], least_depth: float, riders: list[models.Control]
) -> list[Hit]:
    take = hand.take
    hits = []
    for rider in (None, *riders):
        body = (take.instance.controls[rider.key] if rider else hand.control).body
        for other, depth, away in contacts_of(take.world, body):
            if depth > least_depth and other in obstacles:
                take.mark(body if obstacles[other].is_guard else take.world.body(other))
                hits.append(Hit(obstacles[other], hand.value, depth, away, rider))
    return hits
