"""The order in which the solver relaxes blocks: by colours, whose members share no dynamic body."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.math import Floats, Indices

_NARROWEST_BATCH: Final = 10
_WIDEST_BATCH: Final = 1024  # more would not fit in the processor's cache


@dataclass
class Group:
    """Blocks whose rows are worked out together, in the order that they are relaxed."""

    members: Indices
    colours: list[slice]
    """The members of each wide colour."""
    narrow: slice
    """The rest of the members."""


def groups_of(a: Indices, b: Indices, inverse_mass: Floats, row_counts: Indices | None) -> list[Group]:
    """Return the groups of the blocks between bodies `a` and `b`."""
    count = len(a)
    if count < _NARROWEST_BATCH:
        return [Group(np.arange(count), [], slice(0, count))]
    movable_a, movable_b = (np.where(inverse_mass[side] > 0, side, -1) for side in (a, b))
    # Long blocks go first, which leaves the later colours with few rows.
    order = np.arange(count) if row_counts is None else (-row_counts).argsort(kind="stable")
    return _schedule(np.array([order, movable_a[order], movable_b[order]]).tobytes())


@lru_cache(maxsize=24)  # from one step to the next, most scenes keep their contacts and joints
def _schedule(blocks_and_bodies: bytes) -> list[Group]:
    """Colour the blocks greedily, and gather the colours into groups. Body -1 cannot move."""
    order, bodies_a, bodies_b = np.frombuffer(blocks_and_bodies, np.intp).reshape(3, -1)
    colour = _colours(bodies_a, bodies_b)
    sizes = np.bincount(colour)
    wide_runs: list[list[Indices]] = [[]]
    for number in np.flatnonzero(sizes >= _NARROWEST_BATCH):
        members = order[colour == number]
        for batch in np.array_split(members, -(-len(members) // _WIDEST_BATCH)):
            if sum(map(len, wide_runs[-1])) + len(batch) > _WIDEST_BATCH:
                wide_runs.append([])
            wide_runs[-1].append(batch)
    groups = []
    for wide in wide_runs:
        runs = [*wide, order[sizes[colour] < _NARROWEST_BATCH] if wide is wide_runs[-1] else order[:0]]
        *colours, narrow = (slice(*ends) for ends in pairwise(accumulate(map(len, runs), initial=0)))
        groups.append(Group(np.concatenate(runs), colours, narrow))
    return groups


def _colours(bodies_a: Indices, bodies_b: Indices) -> Indices:
    taken = [0] * (max(bodies_a.max(), bodies_b.max()) + 2)
    colours = []
    for a, b in zip(bodies_a.tolist(), bodies_b.tolist(), strict=True):
        taken[-1] = 0
        by_either = taken[a] | taken[b]
        lowest_free = ~by_either & (by_either + 1)
        taken[a] |= lowest_free
        taken[b] |= lowest_free
        colours.append(lowest_free.bit_length())
    return np.array(colours, np.intp)
