"""The narrow phase: for each pair of bodies, a manifold of up to four points for each way that they touch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, Runs
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.clipping import contact_points
from jolt_assets_runtime._engine.collision.part_pairs import PartPairs, Placements, part_pairs
from jolt_assets_runtime._engine.collision.separation import separations, smooth_seams
from jolt_assets_runtime._engine.collision.solids import Triangles
from jolt_assets_runtime._engine.constants import (
    MANIFOLD_POINTS,
    MANIFOLD_TOLERANCE,
    MAX_MANIFOLDS_PER_PAIR,
    SAME_MANIFOLD_COSINE,
)
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, cross, dot, rotate, unit, unrotate

_LEAST_SQUARE: Final = 1e-6  # m²; Jolt's floor for a squared distance or depth when it ranks points
_ON_LINE: Final = 1e-9  # m², twice the area between a point and the line of the first two


@dataclass
class Manifolds(Columns):
    """The manifolds of some placements, in order of placement and in the frame of B's shape."""

    placement: Indices
    normal: Floats
    """The normal from A to B."""
    on_a: Floats
    on_b: Floats
    """The (n, 4, 3) points on B; `on_a` has those on A. A point that is not used repeats one that is."""
    used: Mask
    parts: Indices
    """The (n, 2) rows in the table of parts of the two that touch most deeply."""


@dataclass
class _Touches(Columns):
    """The pairs of parts that touch, one a row."""

    placement: Indices
    normal: Floats
    distance: Floats
    point_count: Indices
    parts: Indices


@dataclass
class _Points(Columns):
    on_a: Floats
    on_b: Floats


def find_manifolds(bodies: Bodies, placements: Placements) -> Manifolds | None:
    batches = [batch for pairs in part_pairs(bodies, placements) if (batch := _touch(bodies, placements, pairs))]
    if not batches:
        return None
    touches, points = _Touches.join([batch[0] for batch in batches]), _Points.join([batch[1] for batch in batches])

    if (touches.placement[1:] > touches.placement[:-1]).all():
        placement = touches.placement
        normal = touches.normal
        parts = touches.parts
        manifold_of = np.arange(len(touches)).repeat(touches.point_count)
    else:
        placement, normal, merged_into = _merge(touches)
        manifold_of = merged_into.repeat(touches.point_count)
        # The solver loads the first point most. If that were a nearby seam's, a resting ball would roll off.
        order = np.lexsort((touches.distance.repeat(touches.point_count), manifold_of))
        order = order[np.count_nonzero(manifold_of < 0) :]
        manifold_of = manifold_of[order]
        points = points.take(order)
        parts = touches.parts[np.arange(len(touches)).repeat(touches.point_count)[order][Runs(manifold_of).starts]]

    runs = Runs(manifold_of)
    counts = runs.counts[:, None]
    used = np.arange(MANIFOLD_POINTS) < counts
    chosen = runs.starts[:, None] + np.where(used, np.arange(MANIFOLD_POINTS), 0)
    if (crowded := counts[:, 0] > MANIFOLD_POINTS).any():
        centers = rotate(placements.matrix, bodies.local_center[placements.a]) + placements.offset
        best, distinct = _best_four(points, runs, normal, centers[placement])
        chosen[crowded], used[crowded] = best[crowded], distinct[crowded]
    on_a, on_b = points.on_a.take(chosen, axis=0), points.on_b.take(chosen, axis=0)
    return Manifolds(placement, normal, on_a, on_b, used, parts)


def _touch(bodies: Bodies, placements: Placements, pairs: PartPairs) -> tuple[_Touches, _Points] | None:
    reach = placements.reach[pairs.placement]
    found = separations(pairs.a, pairs.b, reach)
    touching = (found.distance < reach).nonzero()[0]
    if not len(touching):
        return None
    if len(touching) < len(reach):
        pairs = pairs.take(touching)
        found = found.take(touching)
        reach = reach[touching]
    if isinstance(pairs.b, Triangles):
        a, b = placements.a[pairs.placement], placements.b[pairs.placement]
        smooth_seams(found, pairs.b, unrotate(bodies.matrix[b], bodies.velocity[a, :3]))
    if bodies.table.is_ball[pairs.a.parts].all():  # a ball has no face to clip
        owners, on_a, on_b = np.arange(len(found)), found.on_a, found.on_b
    else:
        faces_a, faces_b = pairs.a.faces(found.normal), pairs.b.faces(-found.normal)
        owners, on_a, on_b = contact_points(faces_a, faces_b, found, reach + MANIFOLD_TOLERANCE)
    touches = _Touches(pairs.placement, found.normal, found.distance, np.bincount(owners), pairs.parts)
    return touches, _Points(on_a, on_b)


def _merge(touches: _Touches) -> tuple[Indices, Floats, Indices]:
    """Group the touches of each placement by normal, the deepest first.

    Returns each group's placement and mean normal, and each touch's group: -1 beyond the most that Jolt keeps.
    """
    waiting = np.lexsort((touches.distance, touches.placement))
    group = np.full(len(touches), -1)
    for number in range(MAX_MANIFOLDS_PER_PAIR):
        placement, normal = touches.placement[waiting], touches.normal[waiting]
        leaders = placement.searchsorted(placement)
        alike = dot(normal, normal[leaders]) > SAME_MANIFOLD_COSINE
        group[waiting[alike]] = placement[alike] * MAX_MANIFOLDS_PER_PAIR + number
        waiting = waiting[~alike]
        if not len(waiting):
            break
    kept = group >= 0
    labels, group[kept] = np.unique(group[kept], return_inverse=True)
    normals = np.zeros((len(labels), 3))
    np.add.at(normals, group[kept], touches.normal[kept])
    return labels // MAX_MANIFOLDS_PER_PAIR, unit(normals), group


def _best_four(points: _Points, runs: Runs, normals: Floats, centers: Floats) -> tuple[Indices, Mask]:
    """Choose four points as Jolt does: the one with most leverage on A, the farthest from it, and one to each side.

    The first two favour deep points. Returns their rows, and which of the four are distinct.
    """
    normal = normals[runs.run_of]
    arms = points.on_a - centers[runs.run_of]
    arms -= dot(arms, normal)[:, None] * normal
    gaps = points.on_b - points.on_a
    weight = np.maximum(dot(gaps, gaps), _LEAST_SQUARE)

    first = runs.argmax(np.maximum(dot(arms, arms), _LEAST_SQUARE) * weight)
    arms -= arms[first][runs.run_of]
    spread = dot(arms, arms)
    second = runs.argmax(np.where(spread > _ON_LINE, np.maximum(spread, _LEAST_SQUARE) * weight, 0))
    side = dot(arms, cross(arms[second], normals)[runs.run_of])
    left, right = runs.argmax(-side), runs.argmax(side)

    distinct = np.column_stack([first >= 0, side[left] < -_ON_LINE, spread[second] > _ON_LINE, side[right] > _ON_LINE])
    return np.where(distinct, np.column_stack([first, left, second, right]), first[:, None]), distinct
