"""Guards: controls with shapes of their own that close over another control, and how wide they open."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._geometry.toolkit import Frame
from jolt_assets._parts.controls import Disc, Rotary
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault
from jolt_assets_runtime._verify.cures import Cure, changed, rounded
from jolt_assets_runtime._verify.engine import Floats, as_vector, center_and_extent, cross, length, perpendicular
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.scenery import Scenery
from jolt_assets_runtime._verify.stage import Script
from jolt_assets_runtime._verify.trials.controls.finger import FINGER_RADIUS
from jolt_assets_runtime._verify.trials.controls.handling import Handling, control_trial
from jolt_assets_runtime._verify.trials.controls.pairs import Sweep
from jolt_assets_runtime._verify.trials.controls.reach import FINGER_LENGTH, directions, scenery_of
from jolt_assets_runtime._verify.trials.controls.sweeping import CONTROL_BLOCKED, add_copy, find_stops, held_at
from jolt_assets_runtime._verify.trials.controls.travel import Travel

_OVERHEAD: Final = directions(24, math.radians(30))
_APPROACHES: Final = directions(64, math.radians(45))
_COVERED: Final = 0.5  # of the directions overhead
_SWINGS: Final = (90, 110, 135, 160)  # degrees, through which a cure may open a guard


class Guard:
    """A control with shapes of its own, and the neighbour that it closes over."""

    def __init__(self, cover: Sweep, inner: Rig) -> None:
        self.cover = cover
        self.inner = inner
        self._scenery = scenery_of(cover.rig.pieces)
        self._center = inner.resting_center
        up = inner.mount.axes[:, 2]
        self._top = self._center + up * float(((inner.resting_frame.place(inner.corners) - self._center) @ up).max())
        travel = cover.travel
        self._values = cover.values if isinstance(travel.part, Disc | Rotary) else [*travel.ends, travel.resting]

    @staticmethod
    def of(cover: Sweep, inner: Rig) -> Guard | None:
        """Return the first control as the guard of the second, or None if it is not one."""
        return guard if cover.rig.record.shapes and (guard := Guard(cover, inner)).closes else None

    @property
    def closes(self) -> bool:
        """Whether it lies over the neighbour or around it, at rest or at one of its ends."""
        return any(self._covers_at(self.cover.rig.frame_at(value).inverse()) for value in self._values)

    @cached_property
    def widest(self) -> tuple[complex, bool]:
        """The value at which it is most out of the way, and whether a finger then gets to the neighbour."""

        def room(value: complex) -> tuple[int, float]:
            frame = self.cover.rig.frame_at(value)
            return self._ways_in(frame.inverse()), float(length(frame.place(self.cover.rig.center) - self._center))

        rooms = {value: room(value) for value in self._values}
        best = max(rooms, key=rooms.__getitem__)
        return best, rooms[best][0] > 0

    def _covers_at(self, inward: Frame) -> bool:
        """Return whether it covers the neighbour. `inward` takes points from the asset's frame to the guard's."""
        middle, extent = center_and_extent(self.cover.rig.layout.shape)
        is_around = bool((np.abs(inward.place([self._center, self._top]) - middle) < extent).all())
        return is_around or lies_over(self._scenery, inward, self.inner)

    def _ways_in(self, inward: Frame) -> int:
        """Return from how many directions a finger gets past the guard to the neighbour's highest point."""
        ways = self.inner.mount.turn(_APPROACHES)
        side = np.array([perpendicular(way) for way in ways])
        around: Floats = np.array([0 * side, side, -side, cross(ways, side), cross(side, ways)]) * FINGER_RADIUS
        starts = inward.place((self._top + around).reshape(-1, 3))
        sight = self._scenery.look(starts, np.tile(inward.turn(ways), (len(around), 1)), FINGER_LENGTH)
        return int(np.isinf(sight.clear).reshape(len(around), -1).all(axis=0).sum())


def lies_over(cover: Scenery, inward: Frame, inner: Rig) -> bool:
    """Return whether some shapes lie close over a control. `inward` takes points from the asset's frame to theirs."""
    ways = inward.turn(inner.mount.turn(_OVERHEAD))
    starts = np.broadcast_to(inward.place(inner.resting_center), ways.shape)
    return bool(np.isfinite(cover.look(starts, ways, inner.reach + FINGER_LENGTH).clear).mean() >= _COVERED)


def examine_guard(asset: Asset, guard: Guard) -> Check[Fault | None]:
    """Return the fault of a guard that is still in the way of the control beneath it when it is wide open."""
    cover = guard.cover.travel
    inner = Travel(guard.inner.record)
    value, lets_finger_in = guard.widest
    rig = guard.cover.rig
    pose = {"position": as_vector(rig.mount.position), "rotation": tuple(rig.mount.quaternion().tolist())}
    opened = cover.starting_at(value).model_copy(update=pose | {"parent_body": None, "parent_control": None})
    stops = yield from find_stops(asset, inner.record, [], [held_at(rig, value)[1:]], guard=opened)
    stop = next((stop for stop in stops if stop.hit.obstacle.is_held), None)
    if stop:
        outcome = f"{inner.label} still hits it at {inner.words(stop.hit.value)}"
    elif not lets_finger_in:
        outcome = f"no finger gets to {inner.label}"
    else:
        return None
    message = f"{cover.label} is a guard that does not open far enough: with it at {cover.words(value)}, {outcome}"
    trial = stop.trial if stop else control_trial(asset, cover.record, _open_over, guard.inner, value)
    return Fault(CONTROL_BLOCKED, message, "a guard in the way", "a guard that opens clear", trial, _widening(cover))


def _open_over(hand: Handling, inner: Rig, value: complex) -> Script[None]:
    """Open a guard over a still copy of the control that it covers, for a replay."""
    covered = add_copy(hand.take, inner.pieces_at(inner.mounts.value_of(inner.record))[0])
    yield from hand.move(value)
    hand.take.mark(covered)


def _widening(cover: Travel) -> list[Cure]:
    """Return cures that move the end at which a hinged guard is open, if it rests shut at the other."""
    record = cover.record
    if not isinstance(record, models.Lever | models.Switch) or cover.resting not in (0, 1):
        return []
    if cover.resting == 0:
        angles = [record.min_angle + swing for swing in _SWINGS]
        return [changed(("max_angle",), angle) for angle in rounded(angles) if record.max_angle < angle <= 180]
    angles = [record.max_angle - swing for swing in _SWINGS]
    return [changed(("min_angle",), angle) for angle in rounded(angles) if -180 <= angle < record.min_angle]
