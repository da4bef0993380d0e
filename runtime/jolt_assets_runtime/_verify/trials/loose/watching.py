"""The trial in which a group of loose bodies is left as it was authored, and what it measures."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import numpy as np

from jolt_assets_runtime._verify.asset import Asset, frame_of
from jolt_assets_runtime._verify.engine import BodyGroup, Floats, dot, length, manifolds_of, rotate
from jolt_assets_runtime._verify.stage import Moment, Script, Take
from jolt_assets_runtime._verify.trials.free_bodies import (
    IN_THE_AIR,
    MOST_TILT,
    add_floor,
    falls,
    is_ball,
    is_thrown,
)
from jolt_assets_runtime._verify.trials.loose.groups import FLIGHT_TIME, Group, middle_of

WATCHING_TIME: Final = 6.0  # s
MOST_SHIFT: Final = 0.06  # m; Jolt lets a body settle 2 cm into each thing below it
_AFTERMATH: Final = 1.0  # s for which the trial goes on once a body is plainly out of place
_PLAINLY: Final = 2.5  # times the shift or the tilt that is allowed
_LANDING_TIME: Final = 1.0  # s; a body that nothing holds by then is falling or floating
_TOUCHING: Final = 0.004  # m
_BEARS: Final = 0.1  # the least upward part of the normal of a contact that holds a body up
_QUIET_SHIFT: Final = 0.001  # m in five looks
_LOOK_TIME: Final = 0.1  # s between two looks, once every body has landed


class Meeting(NamedTuple):
    """A contact with another body, in the asset's frame. `other` is None for the floor that the trial adds."""

    other: str | None
    depth: float
    away: Floats
    point: Floats


@dataclass
class Outcome:
    """What became of one loose body."""

    is_flying: bool
    """Whether it was thrown, or placed in mid-air."""
    start: list[Meeting] = field(default_factory=list)
    """Its contacts in the first step."""
    supports: list[Meeting] = field(default_factory=list)
    """The contacts that first held it up."""
    deepest: dict[str | None, float] = field(default_factory=dict)
    """Its deepest overlap with each body that it was seen to touch."""
    carrier: str | None = None
    """The fixed or joined body that it stands on, through any stack."""
    shift: Floats = field(default_factory=lambda: np.zeros(3))
    """How far it went on its carrier after it had landed."""
    tilt: float = 0.0
    path: list[Floats] = field(default_factory=list)
    """The places of its middle at each step, if anything in the group flies."""
    left: Moment | None = None
    """When it was first seen to be falling, or out of place."""

    @property
    def unrest(self) -> float:
        """How far it is out of place, where 1 is the most that is allowed."""
        return 0.0 if self.is_flying else max(float(length(self.shift)) / MOST_SHIFT, self.tilt / MOST_TILT)


def watch(asset: Asset, group: Group, floor: Floats | None, take: Take) -> Script[dict[str, Outcome]]:
    """Let a group run, on a floor if one is given, until it is still or has plainly gone wrong."""
    if floor is not None:
        add_floor(take, asset.up, floor)
    watcher = _Watcher(asset, group, take)
    moving = BodyGroup(take.world, [take.instance.bodies[key] for key in group.bodies])
    places = moving.centers, moving.frames
    end = take.steps(WATCHING_TIME)
    step = 0
    while step < end:
        yield
        step += 1
        watcher.trace()
        if watcher.is_landing or step == 1:
            watcher.land(step)
        if step % take.steps(_LOOK_TIME):
            if watcher.has_sensors:
                watcher.meet()
            continue
        watcher.meet()
        if watcher.measure() > _PLAINLY:
            end = min(end, step + take.steps(_AFTERMATH))
        if not moving.is_any_awake:
            break
        if step % (5 * take.steps(_LOOK_TIME)) == 0:
            before, places = places, (moving.centers, moving.frames)
            if all(np.abs(old - new).max() < _QUIET_SHIFT for old, new in zip(before, places, strict=True)):
                break
        if step >= take.steps(FLIGHT_TIME) and all(outcome.is_flying for outcome in watcher.outcomes.values()):
            break
    watcher.measure()
    return watcher.outcomes


class _Watcher:
    def __init__(self, asset: Asset, group: Group, take: Take) -> None:
        self._up = asset.up
        self._take = take
        records = [group.bodies[key] for key in group.loose]
        bodies = [take.instance.bodies[key] for key in group.loose]
        self.outcomes = {body.key: Outcome(is_thrown(body)) for body in records}
        self.has_sensors = any(body.sensor for body in group.bodies.values())
        self._sensors = {key for key, body in group.bodies.items() if body.sensor}
        self._keys = {body.handle: key for key, body in take.instance.bodies.items()}
        self._handles = np.array([body.handle for body in bodies])
        self._bodies = BodyGroup(take.world, bodies)
        self._carriers = BodyGroup(take.world, [None] * len(bodies))
        self._starts = self._bodies.centers
        self._middles = np.array([(middle_of(asset, one) - one.position) @ frame_of(one) for one in records])
        self._can_tilt = np.array([not is_ball(body) for body in records])
        self._own_ups = self._up @ self._bodies.frames
        self._rests = self._poses()
        self._unlanded = {body.key for body in records if falls(asset, body) and not is_thrown(body)}
        self.trace()

    @property
    def is_landing(self) -> bool:
        return bool(self._unlanded)

    def trace(self) -> None:
        if self.is_landing or any(outcome.is_flying for outcome in self.outcomes.values()):
            middles = self._bodies.origins + rotate(self._bodies.frames, self._middles) - self._take.origin
            for outcome, middle in zip(self.outcomes.values(), middles, strict=True):
                outcome.path.append(middle)

    def meet(self) -> dict[str, list[Meeting]]:
        """Note the overlaps of the last step, and return each body's contacts with solid ones."""
        meetings: dict[str, list[Meeting]] = {key: [] for key in self.outcomes}
        for touch in manifolds_of(self._take.world, self._handles):
            key, other = self._keys[touch.body], self._keys.get(touch.other)
            deepest = self.outcomes[key].deepest
            deepest[other] = max(deepest.get(other, -math.inf), touch.depth)
            if other not in self._sensors:
                meetings[key].append(Meeting(other, touch.depth, touch.away, touch.point - self._take.origin))
        return meetings

    def land(self, step: int) -> None:
        """Find the bodies that have come to stand on something, and those that have fallen too far for that."""
        meetings = self.meet()
        if step == 1:
            for key, outcome in self.outcomes.items():
                outcome.start = meetings[key]
        landed = set()
        while newly := {key for key in sorted(self._unlanded) if self._finds_support(key, meetings[key])}:
            landed |= newly
            self._unlanded -= newly
        fallen = (self._starts - self._bodies.centers) @ self._up
        for (key, outcome), depth in zip(self.outcomes.items(), fallen, strict=True):
            if key in self._unlanded and (depth > IN_THE_AIR or step >= self._take.steps(_LANDING_TIME)):
                outcome.is_flying = True
                outcome.left = Moment(self._take.world.time)
                self._unlanded.remove(key)
        if landed:
            bodies = self._take.instance.bodies
            carriers = [bodies[one.carrier] if one.carrier else None for one in self.outcomes.values()]
            self._carriers = BodyGroup(self._take.world, carriers)
            is_new = np.array([key in landed for key in self.outcomes])
            # One that stands from the start may have been pushed out of something already.
            poses = self._poses() if step > 1 else self._poses(self._starts)
            self._rests[:, is_new] = poses[:, is_new]

    def _finds_support(self, key: str, meetings: list[Meeting]) -> bool:
        outcome = self.outcomes[key]
        outcome.supports = [
            one
            for one in meetings
            if one.depth > -_TOUCHING and one.away @ self._up > _BEARS and one.other not in self._unlanded
            if not (one.other in self.outcomes and self.outcomes[one.other].is_flying)
        ]
        if not outcome.supports:
            return False
        other = max(outcome.supports, key=lambda one: float(one.away @ self._up)).other
        outcome.carrier = self.outcomes[other].carrier if other in self.outcomes else other
        return True

    def _poses(self, centers: Floats | None = None) -> Floats:
        """Return each body's centre, and the direction that was up for it, in its carrier's frame."""
        offsets = (self._bodies.centers if centers is None else centers) - self._carriers.origins
        ups = rotate(self._bodies.frames, self._own_ups)
        return np.array([rotate(self._carriers.frames.mT, vectors) for vectors in (offsets, ups)])

    def measure(self) -> float:
        """Note how far each body has moved and tipped, and return the greatest unrest."""
        places, ups = self._poses()
        shifts = rotate(self._carriers.frames, places - self._rests[0])
        tilts = np.where(self._can_tilt, np.degrees(np.arccos(np.clip(dot(ups, self._rests[1]), -1, 1))), 0)
        for outcome, shift, tilt in zip(self.outcomes.values(), shifts, tilts.tolist(), strict=True):
            outcome.shift = shift
            outcome.tilt = tilt
            if not outcome.left and outcome.unrest > 1:
                outcome.left = Moment(self._take.world.time)
        return max(outcome.unrest for outcome in self.outcomes.values())
