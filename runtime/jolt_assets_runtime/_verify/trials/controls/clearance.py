"""Whether a control gets to its ends without hitting another control, or a body."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._parts.controls import part_of
from jolt_assets.models._shared import DEFAULT_LAYER, LinearControl, RotaryControl
from jolt_assets_runtime._verify.asset import Asset, frame_of, held_still
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import BoxTree, length, make_boxes, unit
from jolt_assets_runtime._verify.trials.controls.guards import Guard, examine_guard
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.sweeping import (
    CONTROL_BLOCKED,
    OVERLAP,
    Copies,
    Hit,
    Obstacle,
    find_stops,
    held_at,
)
from jolt_assets_runtime._verify.trials.controls.travel import control_label
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

CONTROLS_COLLIDE = RULES.define(
    "controls-collide",
    WARNING,
    ENGINE,
    summary="Two controls hit each other when both are moved.",
    explanation="Each is clear of the other at rest, but they move through the same space. An interlock may mean to.",
    hint="Move the two apart, or shorten their travel.",
)

CLEARANCE: Final = TrialKind("clearance", "moved past the bodies and the controls around it, wherever those may be")

_ROOM: Final = 0.005  # m
_SHIFTS: Final = (0.01, 0.02, 0.05, 0.1, 0.2)  # m, by which a cure may move a control
_SHORTENED: Final = 0.9  # of the travel that was free
_LEAST_KEPT: Final = 0.25  # of the travel; with less, moving the control is the better cure


class _Surroundings:
    def __init__(self, asset: Asset) -> None:
        self.asset = asset
        layer = DEFAULT_LAYER  # every control is on it
        self._bodies = [
            held_still(body) for body in asset.bodies if not body.sensor and asset.layers_meet(layer, body.layer)
        ]
        rigs = asset.rigs() if asset.layers_meet(layer, layer) else ()
        self._sweeps = [(index, Sweep(rig)) for index, rig in rigs]
        bounds = [asset.bounds(body) for body in self._bodies] + [sweep.rig.swept_bounds for _, sweep in self._sweeps]
        corners = np.array(bounds).reshape(-1, 2, 3)
        self._tree = BoxTree(make_boxes(corners[:, 0], corners[:, 1]))

    def near(self, own: Sweep) -> tuple[list[models.Body], dict[int, Sweep]]:
        """Return the bodies that a control or its riders may hit, and the unrelated controls by their indices."""
        rig = own.rig
        close = sorted(self._tree.overlapping(make_boxes(*rig.swept_bounds).reshape(-1, 6))[1].tolist())
        count = len(self._bodies)
        bodies = [self._bodies[number] for number in close if number < count]
        if not rig.riders and not rig.carriers:
            bodies = [body for body in bodies if body.key != rig.base]
        family = {record.key for record in (rig.record, *rig.riders, *rig.carriers)}
        others = (self._sweeps[number - count] for number in close if number >= count)
        return bodies, {index: other for index, other in others if other.rig.record.key not in family}


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if asset.document.controls:
        surroundings = _Surroundings(asset)
        for index, rig in asset.rigs():
            path = ("controls", index)
            asset.coverage.tried(CLEARANCE, path)
            yield diagnose_with_margin(
                path, rig.record, partial(_examine, surroundings, index), partial(_confirm, surroundings, rig.record)
            )


def _examine(
    surroundings: _Surroundings, first: int, record: models.Control, overlap: float = OVERLAP
) -> Check[Fault | None]:
    """Return a control's fault. Of the controls that may be moved into its way, only those from `first` on count.

    So each pair is tried once.
    """
    asset = surroundings.asset
    own = Sweep(asset.rig(record))
    bodies, others = surroundings.near(own)
    if not bodies and not others and not own.rig.carriers:
        return None
    guarded = {index: guard for index, other in others.items() if (guard := Guard.of(own, other.rig))}
    guards = [other.rig for index, other in others.items() if index not in guarded and Guard.of(other, own.rig)]
    opened = {one.key for guard in guards for one in (guard.record, *guard.riders)}
    others = {index: other for index, other in others.items() if other.rig.record.key not in opened}
    resting = [
        (other.rig.pieces_at(other.travel.resting)[0], Obstacle(other.travel.label)) for other in others.values()
    ]
    held = [
        copy
        for index, other in others.items()
        if index >= first and index not in guarded
        for value in other.values_meeting(own, overlap)
        for copy in held_at(other.rig, value)
    ]
    # Shifting one part of an assembly would take it off the rest.
    may_shift = not (guards or guarded or own.rig.riders or own.rig.carriers)
    sweep = _examine_ways(asset, own, bodies, [resting, held] if held else [resting], overlap, may_shift=may_shift)
    faults = yield from together([sweep, *(examine_guard(asset, guard) for guard in guarded.values())])
    return min(filter(None, faults), key=lambda fault: fault.rule is CONTROLS_COLLIDE, default=None)


def _examine_ways(
    asset: Asset, own: Sweep, bodies: list[models.Body], settings: list[Copies], overlap: float, *, may_shift: bool
) -> Check[Fault | None]:
    travel = own.travel
    stops = yield from find_stops(asset, travel.record, bodies, settings, overlap)
    # Another control that hits this one at rest has a finding of its own.
    blocked = [stop for stop in stops if not (stop.hit.obstacle.is_held and stop.hit.is_at_rest)]
    if not blocked:
        return None
    hit, end, trial = blocked[0]
    found = travel.words(hit.value)
    cures = _moving(travel.record, hit) if may_shift else []
    if hit.is_at_rest:
        message = f"at {found}, {travel.label} is {metres(hit.depth)} inside {hit.obstacle.label}"
    else:
        meets = f"carries {control_label(hit.rider)} into" if hit.rider else "hits"
        message = f"{travel.label} {meets} {hit.obstacle.label} at {found}, on its way to {travel.words(end)}"
        values = {goal: one.value for one, goal, _ in reversed(blocked)}
        shortening = _shortening(travel.record, [(value, goal) for goal, value in values.items()])
        cures = cures + shortening if hit.obstacle.is_held else shortening + cures
    rule = CONTROLS_COLLIDE if hit.obstacle.is_held else CONTROL_BLOCKED
    return Fault(rule, message, f"an obstacle at {found}", "a clear way to each end", trial, cures)


def _confirm(
    surroundings: _Surroundings, record: models.Control, cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    """Return `fault` unless the cure clears every way. A control that was shifted must have some room to spare."""
    overlap = OVERLAP if cured.position == record.position else -_ROOM
    return fault if (yield from _examine(surroundings, 0, cured, overlap)) else None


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


def _moving(record: models.Control, hit: Hit) -> list[Cure]:
    """Return cures that shift a control along its mounting surface: away from the obstacle, or to either side."""
    frame = frame_of(record)
    away = hit.away @ frame * (1, 1, 0)
    ways = [np.array([side, 0.0, 0.0]) for side in (1, -1)]
    if length(away) > 0.1:
        ways.insert(0, unit(away))
    return [changed(("position",), rounded(record.position + frame @ way * shift)) for shift in _SHIFTS for way in ways]
