"""The first thing that a body hits on a straight path."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.part_pairs import PartPairs, Placements, part_pairs
from jolt_assets_runtime._engine.collision.separation import separations, smooth_seams
from jolt_assets_runtime._engine.collision.solids import Solids, Triangles
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, dot, length

_MAX_ADVANCES: Final = 20
_ARRIVED: Final = 1e-4  # m


@dataclass
class SweepHits(Columns):
    """The hits of moving parts, in the frame of B's shape."""

    placement: Indices
    fraction: Floats
    """The share of the path that is covered when the shapes meet."""
    normal: Floats
    point: Floats
    parts: Indices


def sweep(bodies: Bodies, placements: Placements, paths: Floats) -> SweepHits | None:
    """Every hit between parts as each A moves along its path, given in the frame of its B."""
    hits = [hit for pairs in part_pairs(bodies, placements, paths) for hit in _advance(pairs, paths[pairs.placement])]
    return SweepHits.join(hits) if hits else None


def _advance(pairs: PartPairs, paths: Floats) -> list[SweepHits]:
    """Move solids on to the plane between them, before which convex ones can't meet: conservative advancement."""
    hits = []
    fraction = np.zeros(len(paths))
    for advances in range(_MAX_ADVANCES, 0, -1):
        assert pairs.a.pose is not None
        matrix, offset = pairs.a.pose
        moved = Solids(pairs.a.table, pairs.a.parts, (matrix, offset + fraction[:, None] * paths))
        found = separations(moved, pairs.b, length(paths) * (1 - fraction) + _ARRIVED)
        approach = dot(paths, found.normal)
        arrived = (found.distance < _ARRIVED) | (advances == 1)
        ahead = fraction + found.distance / np.maximum(approach, TINY)
        if arrived.any():
            if isinstance(pairs.b, Triangles):
                smooth_seams(found, pairs.b, paths)
                arrived_in_front = arrived & (dot(paths, pairs.b.normal) < 0)
            else:
                arrived_in_front = arrived
            hits.append(
                SweepHits(pairs.placement, fraction, found.normal, found.on_b, pairs.parts).where(arrived_in_front)
            )
        going = (~arrived & (ahead <= 1)).nonzero()[0]
        if not len(going):
            break
        pairs = pairs.take(going)
        paths = paths[going]
        fraction = ahead[going]
    return hits
