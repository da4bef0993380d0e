"""Which detent holds each control. Places and ranges are in the control's value units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._engine.arrays import Columns, Runs, expand
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, dot, length

NO_DETENT: Final = np.iinfo(np.intp).min  # a periodic detent's index may be negative
_ROUNDING: Final = 1e-9  # of a value, so that a range includes its ends
_FARTHEST_NOTCH: Final = 2.0**53  # beyond it a float64 tells no notch from the next, and an index could overflow
_MOST_CLICKS: Final = limits.MAX_PERIODIC_DETENTS  # in one step, which is a whole turn at least

_Detent: TypeAlias = models.LinearDetent | models.AngularDetent | models.JoystickDetent


@dataclass
class Detents(Columns):
    """One detent a row, or one row for all of a control's periodic ones."""

    place: Floats
    """The (n, 2) values at which the detents lie."""
    period: Floats
    """The distance at which a detent repeats, or 0."""
    capture: Floats
    release: Floats
    motor: Floats
    """The (n, 3) motor settings, as in the joint table."""

    @staticmethod
    def of(record: models.Control) -> Detents:
        if not isinstance(record, RotaryControl):
            rows = [(*_place(one), 0, one.capture_range, one.release_range, *motor_of(one)) for one in record.detents]
        elif each := record.periodic_detents:
            rows = [(0, 0, 360 / each.count, each.capture_angle, each.release_angle, *motor_of(each))]
        else:
            rows = []
        table = np.array(rows, float).reshape(-1, 8)
        return Detents(table[:, :2], table[:, 2], table[:, 3], table[:, 4], table[:, 5:])

    def located(self, first: Indices, index: Indices) -> tuple[Indices, Floats]:
        """The row and the place of a detent of each of some controls, whose own rows begin at `first`."""
        period = self.period[first]
        rows = first + np.where(period == 0, index, 0)
        place = self.place.take(rows, axis=0)
        place[:, 0] += index * period
        return rows, place

    def keeps(self, first: Indices, index: Indices, values: Floats) -> Mask:
        """Whether each of these detents would go on holding its control at a value."""
        rows, place = self.located(first, index)
        return length(values - place) <= self.release[rows] + _ROUNDING

    def passed(self, start: Floats, end: Floats, held: int) -> Indices:
        """Return those of a control's detents whose capture ranges a straight move goes through, in order.

        The one that `held` it at the start hides those within its release range.
        """
        index = np.arange(len(self))
        way = end - start
        if period := self.period[0]:
            first, last = _nearest_notch(np.array([start[0], end[0]]), period).astype(np.intp).tolist()
            index = last - int(np.sign(last - first)) * np.arange(min(abs(last - first) + 1, _MOST_CLICKS))
        own = np.zeros_like(index)
        rows, place = self.located(own, index)
        share = dot(place - start, way) / dot(way, way)
        nearest = start + share[:, None] * way
        met = (share > 0) & (share < 1) & (length(nearest - place) <= self.capture[rows] + _ROUNDING)
        if held != NO_DETENT:
            met &= ~self.keeps(own, own + held, nearest)
        return index[met][share[met].argsort(kind="stable")]

    def holding(self, first: Indices, count: Indices, held: Indices, values: Floats, ranges: Floats) -> Indices:
        """The index that holds each control now: the one that `held` it until that lets go, or the nearest in reach."""
        index = held.copy()
        kept = (held != NO_DETENT).nonzero()[0]
        index[kept[~self.keeps(first[kept], held[kept], values[kept])]] = NO_DETENT

        if len(free := (index == NO_DETENT).nonzero()[0]):
            owners, rows = expand(first[free], count[free])
            owners = free[owners]
            period = self.period[rows]
            candidates = rows - first[owners]
            if (repeats := period > 0).any():
                candidates[repeats] = _nearest_notch(values[owners[repeats], 0], period[repeats])
            place = self.located(first[owners], candidates)[1]
            distance = length(values[owners] - place)
            reachable = np.abs(place[:, 0] - np.clip(place[:, 0], *ranges[owners].T)) <= _ROUNDING
            distance[~reachable | (distance > self.capture[rows] + _ROUNDING)] = np.inf
            nearest = Runs(owners).argmax(-distance)
            index[free] = np.where(distance[nearest] < np.inf, candidates[nearest], NO_DETENT)
        return index


def motor_of(record: models.LinearDrive | models.AngularDrive | models.PeriodicDetents | _Detent) -> Floats:
    """The effort limit, frequency and damping."""
    is_linear = isinstance(record, models.LinearDrive | models.LinearDetent)
    return np.array([getattr(record, "max_force" if is_linear else "max_torque"), record.frequency, record.damping])


def _nearest_notch(angles: Floats, period: Floats) -> Floats:
    return np.clip(np.rint(angles / period), -_FARTHEST_NOTCH, _FARTHEST_NOTCH)


def _place(detent: _Detent) -> tuple[float, float]:
    return (detent.x, detent.y) if isinstance(detent, models.JoystickDetent) else (detent.value, 0.0)
