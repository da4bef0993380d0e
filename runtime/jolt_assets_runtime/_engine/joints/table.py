"""The state of all joints, one array a property, with a row for each. A control is such a joint too."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import clear_row, find_sorted, make_room
from jolt_assets_runtime._engine.bodies.table import DYNAMIC, Bodies
from jolt_assets_runtime._engine.collision.broad_phase import pair_keys
from jolt_assets_runtime._engine.math import Floats, Indices, Mask


# These are plain numbers, since numpy takes five times as long to compare an array with a member of an enum.
class Kind:
    BALL: Final = 0
    HINGE: Final = 1
    SLIDER: Final = 2
    WELD: Final = 3
    DISTANCE: Final = 4
    STICK: Final = 5
    """A ball that tilts within a cone, and does not twist."""


class Power:
    OFF: Final = 0
    SPEED: Final = 1
    POSITION: Final = 2


@dataclass(frozen=True)
class _Listing:
    """The joints that exist."""

    rows: Indices
    a: Indices
    b: Indices
    apart: Indices
    """The sorted keys of the pairs that do not collide."""


class JointTable:
    """The state of all joints, in metres and radians, of end A relative to end B. Slot 0 is the world."""

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self._free: list[int] = []
        self._used = self._made = 0
        self._by_slot: dict[int, set[int]] = {}

        self.serial: Indices = np.zeros(0, np.intp)
        """The joint's number among all that were ever made. 0 while the row is free."""
        self.kind: Indices = np.zeros(0, np.intp)
        self.ends: Indices = np.zeros((0, 2), np.intp)
        self.anchors: Floats = np.zeros((0, 2, 3))
        """The anchors, measured from each body's origin so that they outlast its shape."""
        self.frames: Floats = np.zeros((0, 2, 3, 3))
        """Each end's frame in its body's. The columns are two normals and the axis, and coincide at angle 0."""
        self.collide: Mask = np.zeros(0, bool)

        self.coordinate: Floats = np.zeros((0, 2))
        """The angle, travel or distance after the last step. Only a stick has a second."""
        self.counts_turns: Mask = np.zeros(0, bool)
        self.limits: Floats = np.zeros((0, 2))
        self.friction: Floats = np.zeros(0)
        self.power: Indices = np.zeros(0, np.intp)
        self.target: Floats = np.zeros((0, 2))
        self.motor: Floats = np.zeros((0, 3))
        """The effort limit, frequency and damping. The last two are also those of a soft distance."""
        self.hand_effort: Floats = np.zeros(0)
        """The greatest effort of the hand that holds it, or 0."""
        self.hand_velocity: Floats = np.zeros((0, 2))
        self.foreseen: Floats = np.zeros((0, 2))
        """The coordinate that the solved velocities alone would give, while a hand holds it."""

        self.stretch: Floats = np.zeros(0)
        """How far a rigid distance was beyond its limits when the position passes last looked."""

        self.motor_impulse: Floats = np.zeros((0, 2))
        self.limit_impulse: Floats = np.zeros(0)
        self.lock_impulse: Floats = np.zeros((0, 6))
        """The locks' linear and angular impulse in the world's frame. A slider's linear one is along B's axes."""

    def __len__(self) -> int:
        return self._used - len(self._free)

    def add(self, kind: int, ends: tuple[int, int], anchors: Floats, frames: Floats) -> int:
        """Take a row for a joint without limits or a motor, whose bodies do not collide."""
        row = self._free.pop() if self._free else self._used
        self._used = max(self._used, row + 1)
        self._made += 1
        if row == len(self.serial):
            make_room(self, row + 1)
        self.serial[row] = self._made
        self.kind[row] = kind
        self.ends[row] = ends
        self.anchors[row] = anchors
        self.frames[row] = frames
        self.limits[row] = (-np.inf, np.inf)
        for slot in ends:
            self._by_slot.setdefault(slot, set()).add(row)
        self.changed(row)
        return row

    def remove(self, row: int) -> None:
        self.changed(row)
        for slot in self.ends[row].tolist():
            self._by_slot[slot].remove(row)
        clear_row(self, row)
        self._free.append(row)

    def changed(self, row: int) -> None:
        """Note that a joint comes, goes or has new settings, which wakes its bodies."""
        vars(self).pop("listing", None)
        self.bodies.wake(self.ends[row])

    def of_body(self, slot: int) -> list[int]:
        return sorted(self._by_slot.get(slot, ()))

    @cached_property
    def listing(self) -> _Listing:
        rows = self.serial.nonzero()[0]
        rows = rows[self.serial[rows].argsort()]  # the order of solving must not depend on which rows were free
        a, b = self.ends[rows].T
        return _Listing(rows, a, b, np.unique(pair_keys(a, b)[~self.collide[rows]]))

    def keeps_apart(self, a: Indices, b: Indices) -> Mask:
        """Which pairs of slots a joint stops from colliding."""
        apart = self.listing.apart
        return find_sorted(apart, pair_keys(a, b))[1] if len(apart) else np.zeros(len(a), bool)

    def running(self) -> Indices:
        """The rows with an awake, dynamic end."""
        listing = self.listing
        free = self.bodies.active & (self.bodies.motion == DYNAMIC)
        rows: Indices = listing.rows[free[listing.a] | free[listing.b]]
        return rows

    def wake_joined(self) -> None:
        """Wake the dynamic bodies that joints lead to from awake ones."""
        bodies = self.bodies
        while len(self):  # nearly always one round, which costs far less than scipy's connected components
            a, b = self.listing.a, self.listing.b
            ends = np.concatenate([a[bodies.active[b]], b[bodies.active[a]]])
            sleepers = ends[~bodies.active[ends] & (bodies.motion[ends] == DYNAMIC)]
            if not len(sleepers):
                break
            bodies.wake(sleepers)
