"""Which bodies are near each other.

The tree holds a loose box around each body, and the pairs of loose boxes that overlap are kept from
step to step. Only a body that leaves its loose box is looked up again, so a quiet world costs little.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import with_room
from jolt_assets_runtime._engine.bodies.table import SLOT_BITS, SLOT_MASK, STATIC, Bodies
from jolt_assets_runtime._engine.box_tree import EMPTY, BoxTree
from jolt_assets_runtime._engine.constants import SPECULATIVE_DISTANCE
from jolt_assets_runtime._engine.math import (
    Floats,
    Indices,
    Mask,
    dot,
    length,
    limited,
    overlap,
    swept_boxes,
    unit,
    unrotate,
)

_SLACK: Final = 0.05  # m on every side
_LOOK_AHEAD: Final = 0.1  # s of a body's motion that its loose box covers
_FARTHEST_AHEAD: Final = 1.0  # m
_LONGEST_SCAN: Final = 256  # changed bodies that are quicker to test one by one than to index


def pair_keys(a: Indices, b: Indices) -> Indices:
    """One number for each pair of slots, whichever comes first."""
    keys: Indices = (np.minimum(a, b) << SLOT_BITS) | np.maximum(a, b)
    return keys


def pair_slots(keys: Indices) -> tuple[Indices, Indices]:
    return keys >> SLOT_BITS, keys & SLOT_MASK


def may_touch(bodies: Bodies, a: Indices, b: Indices) -> Mask:
    """Return which pairs have no clear gap along the line between their middles. Most pairs in a pile have one.

    Along that line a body reaches no further than its own turned box, or than the ball around its only part.
    """
    shift = bodies.box.take(b, axis=0) - bodies.box.take(a, axis=0)
    between = (shift[:, :3] - shift[:, 3:]) / 2
    line = unit(between)
    gap = length(between)
    for slots in (a, b):
        local = unrotate(bodies.matrix.take(slots, axis=0), line)
        ball = np.where(bodies.part_count[slots] == 1, bodies.table.outer_radius[bodies.first_part[slots]], np.inf)
        gap -= np.minimum(dot(np.abs(local), bodies.box_extent.take(slots, axis=0)), ball)
    return gap < SPECULATIVE_DISTANCE


class BroadPhase:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._loose: Floats = np.zeros((0, 6))
        self._tree = BoxTree(self._loose)
        self._refits = 0
        self._pairs: Indices = np.zeros(0, np.intp)
        self._changed: set[int] = set()

    def mark(self, slot: int) -> None:
        """Note that a body was added, removed or moved by hand, or changed its motion type."""
        self._changed.add(slot)

    def follow(self, slots: Indices) -> None:
        """Note that a step moved these bodies."""
        held = self._loose.take(slots, axis=0) <= self._bodies.box.take(slots, axis=0) - SPECULATIVE_DISTANCE / 2
        if not held.all():
            self._changed.update(slots[~held.all(axis=1)].tolist())

    def pairs(self) -> Indices:
        """The sorted keys of the pairs that may be within the speculative distance, and are not both static."""
        self._catch_up()
        return self._pairs

    def overlapping(self, boxes: Floats) -> tuple[Indices, Indices]:
        """Each overlap of one of `boxes` with a body's box, as (row, slot)."""
        self._catch_up()
        rows, slots = self._tree.overlapping(boxes)
        close = overlap(boxes[rows], self._bodies.box[slots])
        return rows[close], slots[close]

    def neighbours(self, slot: int) -> Indices:
        """The bodies that may touch this one, itself included. Cheap to ask between single changes."""
        if len(self._changed) > _LONGEST_SCAN:
            self._catch_up()
        box = self._bodies.box[slot : slot + 1] - SPECULATIVE_DISTANCE
        near = np.concatenate([self._tree.overlapping(box)[1], np.fromiter(self._changed, np.intp)])
        return near[overlap(box, self._bodies.box[near])]

    def along(self, start: Floats, motion: Floats) -> Indices:
        """The bodies that a segment may hit."""
        self._catch_up()
        return self._tree.along(start, motion)

    def _catch_up(self) -> None:
        if not self._changed:
            return
        bodies = self._bodies
        slots = np.array(sorted(self._changed))
        self._changed.clear()
        ahead = limited(bodies.velocity[slots, :3] * _LOOK_AHEAD, _FARTHEST_AHEAD)
        exists = bodies.handle[slots] > 0
        loose = np.where(exists[:, None], swept_boxes(bodies.box[slots], ahead) - _SLACK, EMPTY)
        self._index(slots, loose)

        rows, others = self._tree.overlapping(loose[exists])
        moved = slots[exists][rows]
        wanted = (moved != others) & (np.maximum(bodies.motion[moved], bodies.motion[others]) != STATIC)
        changed = np.zeros(len(self._loose), bool)
        changed[slots] = True
        wanted &= ~changed[others] | (moved < others)  # two changed bodies find each other
        a, b = pair_slots(self._pairs)
        kept = self._pairs[~(changed[a] | changed[b])]
        self._pairs = np.sort(np.concatenate([kept, pair_keys(moved[wanted], others[wanted])]))

    def _index(self, slots: Indices, loose: Floats) -> None:
        known = len(self._loose)
        self._loose = with_room(self._loose, len(self._bodies.handle))
        self._loose[known:] = EMPTY
        self._loose[slots] = loose
        self._refits += len(slots)
        # Building costs about as much as looking up every body, so this at most doubles the work.
        if len(self._tree) != len(self._loose) or self._refits > len(self._bodies):
            self._tree = BoxTree(self._loose)
            self._refits = 0
        else:
            self._tree.refit(slots, loose)
