"""The distance between convex solids, by Gilbert, Johnson and Keerthi's algorithm, for many pairs at once.

It seeks the point of the difference A − B that is nearest the origin. Each round adds the support
point in that direction to a triangle of earlier ones, and keeps the best three of the four.

A round of numpy calls costs as much as several pairs' rounds in floats, so the last few pairs finish alone.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets_runtime._engine.collision.supports import Difference, Farthest, Point
from jolt_assets_runtime._engine.math import TINY, Floats, Mask, dot

_MAX_ROUNDS: Final = 40
_RELATIVE_TOLERANCE: Final = 1e-6
_LEAST_PROGRESS: Final = 1e-12  # as a share of the squared distance
_TOUCHING: Final = 1e-6  # m; any nearer, and the direction between the solids is noise
_WORTH_PACKING: Final = 24  # finished pairs
_NARROWEST_BATCH: Final = 10

_NEXT: Final = np.array([1, 2, 0])
_UNUSED: Final = np.array([2, 0, 1] * 2)  # the corner that each candidate does without


def nearest_points(difference: Difference, start: Floats, reach: Floats) -> tuple[Floats, Floats, Mask]:
    """Return each pair's nearest point of A, the gap to it from B's nearest point, and whether they are apart.

    `start` is a guess at the gap. The search ends early, with a gap that is too long, once it is sure
    to exceed `reach`.
    """
    if len(start) < _NARROWEST_BATCH:
        ends = []
        for row, (direction, limit) in enumerate(zip((-start).tolist(), reach.tolist(), strict=True)):
            farthest = difference.alone(row)
            first = farthest(*direction)
            ends.append(_search_alone(farthest, [first] * 3, first, limit, _MAX_ROUNDS))
        found = np.array(ends).T
    else:
        found = _search_together(difference, start, reach)
    gap = found[:3].T
    return found[3:6].T, gap, (found[6] > 0) & (dot(gap, gap) > _TOUCHING**2)


def _search_together(difference: Difference, start: Floats, reach: Floats) -> Floats:
    """Return as (7, n) each pair's nearest point, and a bound: nothing in A − B is nearer than bound / |gap|."""
    best = difference(np.ascontiguousarray(-start.T))
    simplex = np.array([best] * 3)
    found = np.empty((7, len(start)))
    rows = np.arange(len(start))
    searching = np.ones(len(start), bool)
    reach_squared = reach * reach
    squared = np.einsum("jn,jn->n", best[:3], best[:3])
    for rounds_left in range(_MAX_ROUNDS, 0, -1):  # noqa: B007 (read after the loop)
        newest = difference(-best[:3])
        bound = np.einsum("jn,jn->n", best[:3], newest[:3])
        searching &= (bound < squared * (1 - _RELATIVE_TOLERANCE)) & (bound * np.abs(bound) <= reach_squared * squared)
        remaining = int(np.count_nonzero(searching))
        if remaining < _NARROWEST_BATCH:
            break
        if len(rows) - remaining >= max(_WORTH_PACKING, remaining // 3):
            found[:6, rows] = best
            found[6, rows] = bound
            kept = searching.nonzero()[0]
            difference = difference.take(kept)
            rows = rows[kept]
            searching = searching[kept]
            reach_squared = reach_squared[kept]
            squared = squared[kept]
            bound, best, newest, simplex = (array.take(kept, axis=-1) for array in (bound, best, newest, simplex))
        nearer, nearer_squared = _advance(simplex, newest)
        searching &= nearer_squared < squared * (1 - _LEAST_PROGRESS)
        np.copyto(best, nearer, where=searching)
        np.copyto(squared, nearer_squared, where=searching)
        searching &= squared > _TOUCHING**2
    found[:6, rows] = best
    found[6, rows] = bound
    for one in searching.nonzero()[0].tolist():
        state = simplex[:, :, one].tolist(), best[:, one].tolist()
        found[:, rows[one]] = _search_alone(difference.alone(one), *state, float(reach[rows[one]]), rounds_left)
    return found


def _advance(simplex: Floats, newest: Floats) -> tuple[Floats, Floats]:
    """The nearest point on the three triangles that join `newest` to the simplex, and its squared distance.

    `newest` replaces the corner that this point does not need.
    """
    edges = simplex - newest
    following = edges.take(_NEXT, axis=0)
    e, f = edges[:, :3], following[:, :3]
    # Triangle i is newest + s·eᵢ + t·eᵢ₊₁. The origin's foot on it solves [ee ef; ef ff]·[s t] = [p q].
    ee = np.einsum("ijn,ijn->in", e, e)
    ef = np.einsum("ijn,ijn->in", e, f)
    p = -np.einsum("ijn,jn->in", e, newest[:3])
    ff, q = ee.take(_NEXT, axis=0), p.take(_NEXT, axis=0)
    determinant = ee * ff - ef * ef
    s = p * ff - q * ef
    t = q * ee - p * ef
    inside = (np.minimum(s, t) > 0) & (s + t < determinant)
    scale = inside / np.maximum(determinant, TINY)

    # Six candidates: on the three edges, then on the three triangles.
    candidates = np.empty((6, *newest.shape))
    np.multiply((np.minimum(np.maximum(p, 0), ee) / (ee + TINY))[:, None], edges, out=candidates[:3])
    np.add((s * scale)[:, None] * edges, (t * scale)[:, None] * following, out=candidates[3:])
    candidates += newest
    squared = np.einsum("ijn,ijn->in", candidates[:, :3], candidates[:, :3])
    choice = squared.argmin(axis=0)
    components = np.arange(newest.size).reshape(newest.shape)
    simplex.put(_UNUSED[choice] * newest.size + components, newest)
    return candidates.take(choice * newest.size + components), squared.min(axis=0)


def _search_alone(farthest: Farthest, simplex: list[Point], best: Point, reach: float, rounds: int) -> Point:
    """Return the seven numbers that `_search_together` does, for one pair."""
    x, y, z = best[:3]
    squared = x * x + y * y + z * z
    for _ in range(rounds):
        x, y, z = best[:3]
        newest = farthest(-x, -y, -z)
        bound = x * newest[0] + y * newest[1] + z * newest[2]
        if bound >= squared * (1 - _RELATIVE_TOLERANCE) or bound * abs(bound) > reach * reach * squared:
            break
        nearer, nearer_squared = _advance_alone(simplex, newest)
        if nearer_squared >= squared * (1 - _LEAST_PROGRESS):
            break
        best = nearer
        squared = nearer_squared
        if squared <= _TOUCHING**2:
            break
    return *best, bound


def _advance_alone(simplex: list[Point], newest: Point) -> tuple[Point, float]:
    """Return what `_advance` does, for one pair."""
    x, y, z = newest[:3]
    edges: list[Point] = []
    candidates = []  # each is a squared distance, a rank that settles ties, s and t
    for corner in simplex:
        ex, ey, ez = corner[0] - x, corner[1] - y, corner[2] - z
        ee = ex * ex + ey * ey + ez * ez
        p = -(ex * x + ey * y + ez * z)
        s = 0.0 if p <= 0 else 1.0 if p >= ee else p / ee
        cx, cy, cz = x + s * ex, y + s * ey, z + s * ez
        candidates.append((cx * cx + cy * cy + cz * cz, len(edges), s, 0.0))
        edges.append((ex, ey, ez, ee, p))
    for side in range(3):
        ex, ey, ez, ee, p = edges[side]
        fx, fy, fz, ff, q = edges[side - 2]
        ef = ex * fx + ey * fy + ez * fz
        s = p * ff - q * ef
        t = q * ee - p * ef
        if s > 0 and t > 0 and s + t < (determinant := ee * ff - ef * ef):
            s /= determinant
            t /= determinant
            cx, cy, cz = s * ex + t * fx + x, s * ey + t * fy + y, s * ez + t * fz + z
            candidates.append((cx * cx + cy * cy + cz * cz, 3 + side, s, t))
    squared, rank, s, t = min(candidates)
    side = rank % 3
    corners = zip(newest, simplex[side], simplex[side - 2], strict=True)
    nearest = [s * (one - new) + t * (other - new) + new for new, one, other in corners]
    simplex[side - 1] = newest
    return nearest, squared
