"""The trial in which an asset's own cargo rides its belts, and the route that it should take."""

from __future__ import annotations

import itertools
import math
from collections import deque
from typing import Final, Literal, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._verify.asset import Asset, frame_of
from jolt_assets_runtime._verify.engine import BodyState, Floats, cross, length, manifolds_of, unit
from jolt_assets_runtime._verify.scenery import Scenery
from jolt_assets_runtime._verify.stage import Script, Take
from jolt_assets_runtime._verify.trials.free_bodies import has_flat_base
from jolt_assets_runtime._verify.trials.loose.groups import DEEPEST_FALL, Group

MOST_CARGO_TILT: Final = 35.0  # degrees, both from its first pose and from the belt that it is on
RIDING_TIME: Final = 20.0  # s, not counting the stretches that are skipped
_LAST_STRETCH: Final = 0.6  # m at the end of a line, where cargo may drop off or meet a stop
_WIDEST_GAP: Final = 1.0  # m; a belt that begins farther on belongs to another line
_HIGHEST_STEP: Final = 0.4  # m
_DEEPEST_STEP: Final = 1.0  # m
_SAME_LEVEL: Final = 0.05  # m
_MOST_BELTS: Final = 12  # in one route, which keeps the cost of a long line full of cargo linear
_STALL_TIME: Final = 1.0  # s
_STALLED: Final = 0.25  # of the belt's speed
_STEADY_TIME: Final = 0.7  # s, longer than Jolt takes to put a body to sleep
_STEADY: Final = 0.03  # of the belt's speed
_LOOK_TIME: Final = 0.1  # s
_RAY_SPACING: Final = 0.03  # m
_MOST_RAYS: Final = 16  # along each side of the cargo's front
_FLAT: Final = 0.002  # m


class Leg(NamedTuple):
    """One belt of a route."""

    conveyor: int
    key: str
    way: Floats
    speed: float
    normal: Floats
    entry: Floats
    exit: Floats
    """The points of its top at which the cargo should get on, and off."""
    is_opposed: bool
    """Whether it meets the last belt head on, and so runs against `way`."""


class Ride(NamedTuple):
    """How a piece of cargo came to grief."""

    key: str
    mishap: Literal["sleeps", "stops", "falls", "trips"]
    leg: int
    place: Floats
    tilt: float
    ahead: str | None
    """The body that is in its way."""


def route_from(
    asset: Asset, belts: Scenery, conveyors: dict[str, tuple[int, models.Conveyor]], start: Floats
) -> list[Leg]:
    """Return the belts that should carry what starts above a point, one after the other."""
    up = asset.up
    legs: list[Leg] = []
    tries = [(start, DEEPEST_FALL)]
    while len(legs) < _MOST_BELTS:
        hits = ((point, belts.first_hit(point, -up, reach, legs[-1].key if legs else None)) for point, reach in tries)
        point, hit = next(((point, hit) for point, hit in hits if hit), (start, None))
        if not hit or any(leg.key == hit.body.key for leg in legs):
            break
        index, conveyor = conveyors[hit.body.key]
        direction = unit(np.array(conveyor.direction, float)) * conveyor.speed
        direction = frame_of(hit.body) @ direction if conveyor.space == "local" else direction
        velocity = direction - hit.normal * (hit.normal @ direction)
        way = unit(velocity)
        entry = point - hit.distance * up
        is_opposed = bool(legs and way @ legs[-1].way < -0.5)
        # One that runs back on a lower level begins another line.
        if not velocity.any() or (is_opposed and (legs[-1].exit - entry) @ up > _SAME_LEVEL):
            break
        way = -way if is_opposed else way
        end = entry + way * float(((asset.extremes(hit.body, way) - entry) @ way).max())
        legs.append(Leg(index, hit.body.key, way, float(length(velocity)), hit.normal, entry, end, is_opposed))
        gaps = np.arange(0.01, _WIDEST_GAP, 0.07)
        tries = [(end + gap * way + _HIGHEST_STEP * up, _HIGHEST_STEP + _DEEPEST_STEP) for gap in gaps]
    return legs


def ride(asset: Asset, group: Group, legs: list[Leg], take: Take) -> Script[Ride | None]:
    """Let a pile of cargo ride to the end of its route, and return the first mishap, if there is one."""
    riders = [_Rider(asset, group.bodies[key], legs, take) for key in group.loose]
    others = [body for key, body in group.bodies.items() if key not in group.loose]
    # Nothing can be skipped if things move beside the belt.
    is_still = all(body.motion == "static" for body in others)
    scenery = asset.scenery_of(one for one in others if asset.layers_meet(one.layer, riders[0].record.layer))
    for _ in range(round(RIDING_TIME / _LOOK_TIME)):
        yield from take.wait(_LOOK_TIME)
        for rider in riders:
            rider.advance()
        if any(rider.has_arrived for rider in riders):
            break
        if mishap := next(filter(None, (rider.mishap() for rider in riders)), None):
            take.mark()
            yield from take.wait(_LOOK_TIME * 3)
            return mishap
        if is_still and all(rider.is_steady for rider in riders) and len({rider.leg for rider in riders}) == 1:
            distance = min(rider.clear_way(scenery) for rider in riders)
            for rider in riders:
                rider.skip(distance)
    return None


class _Rider:
    """One piece of cargo on its way."""

    def __init__(self, asset: Asset, record: models.Body, legs: list[Leg], take: Take) -> None:
        self.record = record
        self.leg = 0
        self._asset = asset
        self._legs = legs
        self._take = take
        self._body = take.instance.bodies[record.key]
        self._state = BodyState(take.world, self._body)
        self._look_seconds = take.steps(_LOOK_TIME) * take.step_seconds
        self._last_place = self._place
        self._first_frame = self._state.frame.copy()
        self._shares: deque[float] = deque(maxlen=round(_STALL_TIME / _LOOK_TIME))
        """Its latest speeds along the route, as shares of the belt's."""
        self._steady_time = 0.0
        self._delay = 0.0
        """The time by which it is more than half as slow as the belts."""
        self._has_landed = False
        self._rolls = not has_flat_base(asset, record, legs[0].normal)
        """Whether it is meant to turn: a ball, a drum on its side, or a box that is dropped askew."""

    @property
    def _place(self) -> Floats:
        return self._state.center - self._take.origin

    @property
    def _way_left(self) -> float:
        leg = self._legs[self.leg]
        return float((leg.exit - self._place) @ leg.way)

    @property
    def has_arrived(self) -> bool:
        front = max(_LAST_STRETCH, self._state.diameter / 2 + _LAST_STRETCH / 2)
        return self.leg == len(self._legs) - 1 and self._way_left < front

    @property
    def is_steady(self) -> bool:
        return self._steady_time >= _STEADY_TIME

    def advance(self) -> None:
        """Note how far it has come since the last look."""
        if self.leg + 1 < len(self._legs):
            leg, following = self._legs[self.leg : self.leg + 2]
            if (self._place - following.entry) @ leg.way > 0:
                self.leg += 1
        leg = self._legs[self.leg]
        velocity = (self._place - self._last_place) / self._look_seconds
        self._last_place = self._place
        if not self._has_landed:
            self._has_landed = not self._state.is_awake or any(
                manifolds_of(self._take.world, np.array([self._body.handle]))
            )
            return
        near = self._legs[max(self.leg - 1, 0) : self.leg + 2]
        share = max(float(velocity @ one.way) for one in near) / min(one.speed for one in near)
        self._shares.append(share)
        self._delay += self._look_seconds * (1 - 2 * min(share, 1))
        is_steady = length(velocity - leg.way * leg.speed) < _STEADY * leg.speed
        self._steady_time = self._steady_time + self._look_seconds if is_steady else 0.0

    def mishap(self) -> Ride | None:
        tilt = self._tilt()
        height = max(float((self._place - one.entry) @ one.normal) for one in self._legs[self.leg : self.leg + 2])
        is_stalled = len(self._shares) == self._shares.maxlen and max(self._shares) < _STALLED
        is_gaining = bool(self._shares) and self._shares[-1] > max(self._shares[0], 0) + _STEADY
        mishap: Literal["sleeps", "stops", "falls", "trips"]
        if tilt > MOST_CARGO_TILT:
            mishap = "trips"
        elif height < -self._state.diameter / 2:
            mishap = "falls"
        elif not self._state.is_awake:
            mishap = "sleeps"
        elif (is_stalled and not is_gaining) or (self._delay > 3 * _STALL_TIME):
            mishap = "stops"
        else:
            return None
        return Ride(self.record.key, mishap, self.leg, self._place, tilt, self._ahead())

    def _tilt(self) -> float:
        """Return its tilt in degrees: from its first pose or from its first pose on the belt, whichever is less."""
        if self._rolls:
            return 0.0
        turned = self._state.frame @ self._first_frame.T @ self._legs[0].normal
        near = [self._legs[0], *self._legs[max(self.leg - 1, 0) : self.leg + 2]]
        return math.degrees(math.acos(min(max(float(turned @ leg.normal) for leg in near), 1)))

    def _ahead(self) -> str | None:
        leg = self._legs[self.leg]
        size = self._state.diameter
        points = self._corners()
        front = float(((points - self._place) @ leg.way).max())
        starts = self._front_rays(points, leg) - leg.way * (front + size / 2)
        scenery = self._asset.whole_scenery
        distances = scenery.look(starts, leg.way, front + size / 2 + 0.05, without=self.record.key).front
        hit = scenery.first_hit(starts[distances.argmin()], leg.way, front + size / 2 + 0.05, self.record.key)
        return hit.body.key if hit else None

    def _corners(self) -> Floats:
        """Return the corners of its own bounding box, where it is."""
        low, high = self._body.shape.bounds
        corners = np.array(list(itertools.product(*zip(low, high, strict=True))))
        placed: Floats = corners @ self._state.frame.T + self._body.position - self._take.origin
        return placed

    def _front_rays(self, corners: Floats, leg: Leg) -> Floats:
        """Return a grid of points over its front, a little above the belt."""
        axes = np.array([leg.way, cross(leg.normal, leg.way), leg.normal])
        own = (corners - leg.entry) @ axes.T
        low, high = own.min(axis=0), own.max(axis=0)
        low[2] = max(low[2], 0) + _FLAT
        counts = np.clip(np.ceil((high - low) / _RAY_SPACING) + 1, 2, _MOST_RAYS).astype(int)
        grid = itertools.product([high[0]], *(np.linspace(low[axis], high[axis], counts[axis]) for axis in (1, 2)))
        points: Floats = np.array(list(grid)) @ axes + leg.entry
        return points

    def clear_way(self, scenery: Scenery) -> float:
        """Return how far it can go before it meets anything but more of the same flat belt."""
        leg = self._legs[self.leg]
        front = self._front_rays(self._corners(), leg)
        reach = float((leg.exit - front[0]) @ leg.way)
        if reach <= _RAY_SPACING:
            return 0.0
        reach = min(reach, float(scenery.look(front, leg.way, reach).clear.min()))
        ahead = np.linspace(0, reach, min(math.ceil(reach / _RAY_SPACING) + 1, 512))
        middle = front.mean(axis=0)
        height = float((middle - leg.entry) @ leg.normal)
        depths = scenery.look(middle + ahead[:, None] * leg.way, -leg.normal, 2 * height).front
        uneven = ahead[np.abs(depths - height) > _FLAT]
        return max(float(uneven.min(initial=reach)) - 2 * _RAY_SPACING, 0.0)

    def skip(self, distance: float) -> None:
        """Move it on along its belt, over a stretch in which nothing would change."""
        self._steady_time = 0.0
        if distance:
            self._body.position = np.add(self._body.position, distance * self._legs[self.leg].way)
            self._last_place = self._place
