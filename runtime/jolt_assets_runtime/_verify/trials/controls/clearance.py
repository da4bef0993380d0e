"""Whether a control gets to its ends without hitting another control, or a body."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Final

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._base.wording import listed
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.trials.controls import doors
from jolt_assets_runtime._verify.trials.controls.carrying import Stance, all_stances
from jolt_assets_runtime._verify.trials.controls.guards import Guard, examine_guard
from jolt_assets_runtime._verify.trials.controls.making_room import shifting, shortening
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.surroundings import Surroundings
from jolt_assets_runtime._verify.trials.controls.sweeping import (
    CONTROL_BLOCKED,
    OVERLAP,
    Copies,
    Obstacle,
    Stop,
    find_stops,
    held_at,
)
from jolt_assets_runtime._verify.trials.controls.travel import Travel, control_label, mounting_advice
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

CONTROLS_COLLIDE = RULES.define(
    "controls-collide",
    WARNING,
    ENGINE,
    summary="Two controls hit each other, or a rider hits something, when two are moved at once.",
    explanation="Each has a clear way while the other rests. But they move through the same space, or one carries the "
    "other to where it can't be worked. An interlock may mean to.",
    hint="Move the two apart, or shorten their travel.",
)

CLEARANCE: Final = TrialKind("clearance", "moved past the bodies and the controls around it, wherever those may be")

_ROOM: Final = 0.005  # m


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if asset.document.controls:
        surroundings = Surroundings(asset)
        for index, rig in asset.rigs():
            path = ("controls", index)
            asset.coverage.tried(CLEARANCE, path)
            yield diagnose_with_margin(
                path, rig.record, partial(_examine, surroundings, index), partial(_confirm, surroundings, rig.record)
            )
        yield from doors.checks(surroundings)


def _examine(
    surroundings: Surroundings, first: int, record: models.Control, overlap: float = OVERLAP
) -> Check[Fault | None]:
    """Return a control's fault. Of the controls that may be moved into its way, only those from `first` on count.

    So each pair is tried once.
    """
    asset = surroundings.asset
    own = Sweep(asset.rig(record))
    bodies, others = surroundings.near(own.rig)
    if not bodies and not others and not own.rig.carriers:
        return None
    guarded = {index: guard for index, other in others.items() if (guard := Guard.of(own, other.rig))}
    guards = [other.rig for index, other in others.items() if index not in guarded and Guard.of(other, own.rig)]
    hatches = surroundings.hatches_over(own.rig, bodies)
    opened = {one.key for guard in guards for one in (guard.record, *guard.riders)}
    opened |= {other.rig.record.key for other in others.values() if other.rig.base in hatches}
    others = {index: other for index, other in others.items() if other.rig.record.key not in opened}
    held = [
        copy
        for index, other in others.items()
        if index >= first and index not in guarded
        for value in other.values_meeting(own, overlap)
        for copy in held_at(other.rig, value)
    ]
    settings = [_at_rest(others.values()), *([held] if held else [])]
    # Shifting one part of an assembly would take it off the rest.
    is_loose = not (guards or guarded or hatches or own.rig.riders or own.rig.carriers)
    faults = yield from together(
        [
            _examine_ways(surroundings, own, bodies, hatches, settings, overlap, may_shift=is_loose),
            *(examine_guard(asset, guard) for guard in guarded.values()),
            *(
                _examine_carried(surroundings, stance, record, opened, hatches, overlap)
                for stance in all_stances(asset, own.rig)
            ),
        ]
    )
    return min(filter(None, faults), key=lambda fault: fault.rule is CONTROLS_COLLIDE, default=None)


def _examine_ways(
    surroundings: Surroundings,
    own: Sweep,
    bodies: list[models.Body],
    hatches: dict[str, models.Body],
    settings: list[Copies],
    overlap: float,
    *,
    may_shift: bool,
) -> Check[Fault | None]:
    """Return the fault of a control whose carriers rest. A hatch may stop it while shut, but must not overlap it."""
    asset, record = surroundings.asset, own.rig.record
    stops = yield from _find_own_stops(asset, record, bodies, settings, overlap)
    if stops and hatches and not stops[0].hit.is_at_rest:
        bodies = [hatches.get(body.key, body) for body in bodies]
        stops = yield from _find_own_stops(asset, record, bodies, settings, overlap)
        words = f"with {listed(list(map(label, hatches.values())), 'and')} wide open"
        return _given(words, _fault(record, stops, may_shift=False)) if stops else None
    if stops and stops[0].hit.is_at_rest and (leaf := surroundings.leaf_at(own.rig, bodies)):
        fault = _fault(record, stops, may_shift=False)
        advice = mounting_advice(leaf)
        return replace(fault, message=f"{fault.message}; {advice}")
    return _fault(record, stops, may_shift=may_shift) if stops else None


def _examine_carried(
    surroundings: Surroundings,
    stance: Stance,
    record: models.Control,
    guards: set[str],
    hatches: Container[str],
    overlap: float,
) -> Check[Fault | None]:
    """Return the fault of a rider that can't be worked where one of its carriers has taken it.

    `guards` and `hatches` are the keys of the controls and the bodies that are opened first.
    """
    rig = stance.asset.rig(record)
    bodies, others = surroundings.near(rig)
    close = {body.key for body in surroundings.asset.whole_scenery.bodies_near(*rig.swept_bounds)}
    bodies = [body for body in bodies if body.key in close and body.key not in hatches]
    moved = {rider.key for rider in rig.mounts.riders_of(*(one for one in rig.carriers if one.key in rig.mounts.held))}
    resting = _at_rest(other for other in others.values() if other.rig.record.key not in moved | guards)
    if not bodies and not resting:
        return None
    stops = yield from find_stops(stance.asset, record, bodies, [resting], overlap)
    # A carrier that takes it into something has a finding of its own.
    if not stops or stops[0].hit.is_at_rest:
        return None
    return replace(_given(stance.words, _fault(record, stops, may_shift=False)), rule=CONTROLS_COLLIDE)


def _at_rest(others: Iterable[Sweep]) -> Copies:
    return [(other.rig.pieces_at(other.travel.resting)[0], Obstacle(other.travel.label)) for other in others]


def _find_own_stops(
    asset: Asset, record: models.Control, bodies: list[models.Body], settings: list[Copies], overlap: float
) -> Check[list[Stop]]:
    """Return a control's stops, but for another control that hits it at rest: that one has a finding of its own."""
    stops = yield from find_stops(asset, record, bodies, settings, overlap)
    return [stop for stop in stops if not (stop.hit.obstacle.is_held and stop.hit.is_at_rest)]


def _fault(record: models.Control, stops: list[Stop], *, may_shift: bool) -> Fault:
    travel = Travel(record)
    hit, end, trial = stops[0]
    found = travel.words(hit.value)
    cures = shifting(record, hit) if may_shift else []
    if hit.is_at_rest:
        message = f"at {found}, {travel.label} is {metres(hit.depth)} inside {hit.obstacle.label}"
    else:
        meets = f"carries {control_label(hit.rider)} into" if hit.rider else "hits"
        message = f"{travel.label} {meets} {hit.obstacle.label} at {found}, on its way to {travel.words(end)}"
        values = {goal: one.value for one, goal, _ in reversed(stops)}
        shorter = shortening(record, [(value, goal) for goal, value in values.items()])
        cures = cures + shorter if hit.obstacle.is_held else shorter + cures
    rule = CONTROLS_COLLIDE if hit.obstacle.is_held else CONTROL_BLOCKED
    return Fault(rule, message, f"an obstacle at {found}", "a clear way to each end", trial, cures)


def _given(circumstance: str, fault: Fault) -> Fault:
    return replace(fault, message=f"{circumstance}, {fault.message}")


def _confirm(
    surroundings: Surroundings, record: models.Control, cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    """Return `fault` unless the cure clears every way. A control that was shifted must have some room to spare."""
    overlap = OVERLAP if cured.position == record.position else -_ROOM
    return fault if (yield from _examine(surroundings, 0, cured, overlap)) else None
