"""Doors and drawers that run into a control, as they do into a handle that was left on the root."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE, contacts_of
from jolt_assets_runtime._verify.rigs import Piece
from jolt_assets_runtime._verify.stage import Script, Trial
from jolt_assets_runtime._verify.trials.controls.hatches import is_hatch
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.surroundings import Surroundings
from jolt_assets_runtime._verify.trials.controls.sweeping import OVERLAP, add_copy
from jolt_assets_runtime._verify.trials.controls.travel import mounting_advice
from jolt_assets_runtime._verify.trials.joints.axes import Axis
from jolt_assets_runtime._verify.trials.joints.pushing import JAMMED, Stop, is_pushed, jam, push_to_limits
from jolt_assets_runtime._verify.trials.joints.running import Running, axis_trial

_MOST_POSES: Final = 8  # between a control's ends, in which it may let the door by


class _Meeting(NamedTuple):
    stop: Stop | None
    """None if the two overlap from the start."""
    control: str
    """The key of the control that is in the way."""


def checks(surroundings: Surroundings) -> Iterator[Check[list[Verdict]]]:
    asset = surroundings.asset
    moving = {body.key for body in asset.bodies if body.motion == "dynamic"}
    for leaf in surroundings.leaves.values():
        if not is_pushed(leaf) or not leaf.assembly.is_pinned or not asset.layers_meet(DEFAULT_LAYER, leaf.body.layer):
            continue
        way = leaf.swept(np.array(list(itertools.product(*asset.bounds(leaf.body).T))))
        near = surroundings.within(way.min(axis=0), way.max(axis=0))[1].values()
        if fixed := {one.rig.record.key: one for one in near if one.rig.base not in moving}:
            yield diagnose(leaf.path, leaf, partial(_examine, fixed))


def _examine(controls: dict[str, Sweep], leaf: Axis) -> Check[Fault | None]:
    """Return the fault of a leaf that runs into a control, unless that is its latch."""
    trial = _trial(leaf, [one.rig.pieces_at(one.travel.resting)[0] for one in controls.values()])
    (meeting,) = yield from measure([trial])
    if meeting is None or meeting.stop is None:  # a control that starts inside it has a finding of its own
        return None
    other = controls[meeting.control]
    cause = f"where {label(leaf.body)} is up against {other.travel.label}"
    if is_hatch(leaf, other.rig):
        return jam(leaf, meeting.stop, cause, trial)
    if (yield from _is_latch(leaf, other)):
        return None
    return jam(leaf, meeting.stop, f"{cause}; {mounting_advice(leaf.body)}", trial)


def _is_latch(leaf: Axis, control: Sweep) -> Check[bool]:
    """Return whether a control lets a leaf by at some value. A rider is taken to, since it can be carried away."""
    if control.rig.carriers:
        return True
    values = [*control.values[:: math.ceil(len(control.values) / _MOST_POSES)], control.values[-1]]
    return None in (yield from measure(_trial(leaf, control.rig.pieces_at(value)) for value in values))


def _trial(leaf: Axis, pieces: list[Piece]) -> Trial[_Meeting | None]:
    return axis_trial(leaf, _push_among, pieces, gets_floor=False)


def _push_among(running: Running, pieces: list[Piece]) -> Script[_Meeting | None]:
    take = running.take
    copies = {add_copy(take, piece).handle: piece.record.key for piece in pieces}
    body = take.instance.bodies[running.axis.body.key]

    def met(least_depth: float) -> list[int]:
        return [one.other for one in contacts_of(take.world, body) if one.other in copies and one.depth > least_depth]

    yield from running.step()
    if handles := met(OVERLAP):
        return _Meeting(None, copies[handles[0]])
    stop = yield from push_to_limits(running, DEFAULT_HAND_FORCE, JAMMED)
    if not stop or not (handles := met(-OVERLAP)):
        return None
    take.mark(take.world.body(handles[0]))
    return _Meeting(stop, copies[handles[0]])
