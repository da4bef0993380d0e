"""Which of our joints the limits of a glTF joint add up to."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from jolt_assets._base.limits import MAX_COORDINATE

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Drive, Limit

_LOCKED = 1e-6  # metres or radians


class Span(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of(cls, limit: Limit) -> Span:
        """Return a limit's span. A huge number counts as infinity, which JSON lacks."""
        low = -math.inf if limit.min is None or limit.min < -MAX_COORDINATE else limit.min
        return cls(low, math.inf if limit.max is None or limit.max > MAX_COORDINATE else limit.max)

    def __and__(self, other: Span) -> Span:
        return Span(max(self.low, other.low), min(self.high, other.high))

    @property
    def is_point(self) -> bool:
        return self.high - self.low <= _LOCKED

    @property
    def is_zero(self) -> bool:
        return self.is_point and abs(self.low) <= _LOCKED

    @property
    def is_limited(self) -> bool:
        return self != Span()


@dataclass
class Freedom:
    """What a joint leaves free, in the space of its node."""

    type: str
    axis: int = 0
    """The axis of a hinge or slider."""
    span: Span = field(default_factory=Span)
    """The range of the joint's angle, travel or length."""
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    """Where it holds the connected node, along the axes that are locked."""
    spring: Limit | None = None
    """The soft limit on the length of a rope or spring."""
    drive: Drive | None = None
    """The drive that a soft limit on the axis of a hinge or slider amounts to."""
    losses: list[str] = field(default_factory=list)

    def is_moved_by(self, drive: Drive) -> bool:
        return (self.type, drive.type) in (("hinge", "angular"), ("slider", "linear")) and drive.axis == self.axis


def find_freedom(limits: Sequence[Limit]) -> Freedom | None:
    """Return what a joint's limits leave free, or None if no joint of ours is like it."""
    # A spring on the only axis that is free without it, as in a suspension, is a drive and no lock.
    springs = {index: drive for index, limit in enumerate(limits) if (drive := limit.as_drive())}
    if len(springs) == 1:
        (drive,) = springs.values()
        freedom = _freedom_of(limit for index, limit in enumerate(limits) if index not in springs)
        if freedom and freedom.is_moved_by(drive):
            freedom.drive = drive
            return freedom
    return _freedom_of(limits)


def _freedom_of(limits: Iterable[Limit]) -> Freedom | None:
    found = _Limits(limits)
    sliding = [axis for axis, span in enumerate(found.linear) if not span.is_point]
    turning = [axis for axis, span in enumerate(found.angular) if not span.is_zero]
    if not sliding:
        if len(turning) == 1:
            freedom = Freedom("hinge", turning[0], found.angular[turning[0]])
        else:
            freedom = Freedom("ball" if turning else "weld")
    elif len(sliding) == 1 and not turning:
        freedom = Freedom("slider", sliding[0], found.linear[sliding[0]])
    elif found.distance.is_limited and not any(span.is_limited for span in found.linear) and not found.has_tube:
        length = found.distance & Span(0, math.inf)
        is_slack = length.low == 0 and length.high > 0
        freedom = Freedom("rope" if is_slack else "spring", span=length, spring=found.soft_distance)
    else:
        return None
    freedom.offset = [span.low if span.is_point else 0.0 for span in found.linear]
    freedom.losses = found.losses_as(freedom.type)
    return freedom


class _Limits:
    """A joint's limits, axis by axis. Several on one axis all hold."""

    def __init__(self, limits: Iterable[Limit]) -> None:
        self.linear = [Span()] * 3
        self.angular = [Span()] * 3
        self.distance = Span()
        self._distances: list[Limit] = []
        self.has_tube = self._has_cone = self._is_soft = self._is_reversed = self._has_damper = False
        for limit in limits:
            if limit.stiffness != 0:
                self._add(limit)
            elif limit.damping:
                self._has_damper = True
        self.soft_distance = self._soft_distance()
        is_pivot = self.soft_distance is None or any(span.is_limited for span in self.angular)
        if self.distance.high <= _LOCKED and is_pivot:
            self.linear = [Span(0, 0)] * 3
            self.distance = Span()

    def _add(self, limit: Limit) -> None:
        span = Span.of(limit)
        is_linear = limit.linear_axes is not None
        spans = self.linear if is_linear else self.angular
        axes = set(limit.linear_axes or limit.angular_axes or ())
        if span.low > span.high:
            self._is_reversed = True
            return
        self._is_soft |= limit.stiffness is not None
        if is_linear and len(axes) == 3:
            self.distance &= span
            self._distances.append(limit)
        elif len(axes) == 1 or span.high <= _LOCKED:
            for axis in axes:
                spans[axis] &= span if len(axes) == 1 else Span(0, 0)
        elif span.low > 0 or span.high < (math.inf if is_linear else math.pi):
            self.has_tube |= is_linear
            self._has_cone |= not is_linear

    def _soft_distance(self) -> Limit | None:
        """Return a soft limit on the distance that the hard ones let the bodies reach."""
        reach = Span(0, math.inf)
        for limit in self._distances:
            if limit.stiffness is None:
                reach &= Span.of(limit)
        return next((soft for soft in self._distances if soft.stiffness and reach & Span.of(soft) != reach), None)

    def losses_as(self, kind: str) -> list[str]:
        is_distance = kind in ("rope", "spring")
        limits_turning = any(span.is_limited and span.high - span.low < math.tau - _LOCKED for span in self.angular)
        losses = {
            f"a {kind} joint has no such angular limits, so they are left out": (
                (self._has_cone and kind not in ("weld", "slider"))
                or (limits_turning and (is_distance or kind == "ball"))
            ),
            "its limit on a distance is left out": kind == "slider" and (self.distance.is_limited or self.has_tube),
            "its soft limits become hard": self._is_soft and not is_distance,
            "its limits on the distance become one, which is soft": (
                is_distance and self.soft_distance is not None and len(self._distances) > 1
            ),
            "a limit that only damps it is left out": self._has_damper,
            "a limit whose min is above its max is left out": self._is_reversed,
        }
        return [loss for loss, applies in losses.items() if applies]
