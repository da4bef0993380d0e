"""The distance between convex solids, by Gilbert, Johnson and Keerthi's algorithm, for many pairs at once.

It seeks the point of the difference A − B that is nearest the origin. Each round adds the support
point in that direction to a triangle of earlier ones, and keeps the best three of the four.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets_runtime._engine.collision.solids import Support
from jolt_assets_runtime._engine.math import TINY, Floats, Mask

_MAX_ROUNDS: Final = 40
_RELATIVE_TOLERANCE: Final = 1e-6
_TOUCHING: Final = 1e-6  # m; any nearer, and the direction between the solids is noise
_WORTH_PACKING: Final = 24  # finished pairs

_NEXT: Final = np.array([1, 2, 0])
_UNUSED: Final = np.array([2, 0, 1] * 2)  # the corner that each candidate does without


def nearest_points(a: Support, b: Support, start: Floats, reach: Floats) -> tuple[Floats, Floats, Mask]:
    """Return each pair's nearest point of A, the gap to it from B's nearest point, and whether they are apart.

    `start` is a guess at the gap. The search ends early, with a gap that is too long, once it is sure
    to exceed `reach`.
    """
    # A point is six numbers: its place in A − B, and the point of A that it came from. The last axis is the pair.
    best = support_of_difference(a, b, -start).T
    count = len(start)
    simplex = np.array([best] * 3)
    found = np.empty_like(best)
    apart = np.zeros(count, bool)
    rows = np.arange(count)
    searching = np.ones(count, bool)
    reach_squared = reach * reach
    squared = np.einsum("jn,jn->n", best[:3], best[:3])
    for _ in range(_MAX_ROUNDS):
        newest = support_of_difference(a, b, -best[:3].T).T
        # Nothing in A − B is nearer than bound / |gap|.
        bound = np.einsum("jn,jn->n", best[:3], newest[:3])
        searching &= (bound < squared * (1 - _RELATIVE_TOLERANCE)) & (bound * np.abs(bound) <= reach_squared * squared)
        remaining = int(np.count_nonzero(searching))
        if not remaining:
            break
        if len(rows) - remaining >= max(_WORTH_PACKING, remaining // 2):
            found[:, rows] = best
            apart[rows] = (bound > 0) & (squared > _TOUCHING**2)
            kept = searching.nonzero()[0]
            a, b = a.take(kept), b.take(kept)
            rows = rows[kept]
            searching = searching[kept]
            reach_squared = reach_squared[kept]
            squared = squared[kept]
            bound, best, newest, simplex = (array.take(kept, axis=-1) for array in (bound, best, newest, simplex))
        nearer, nearer_squared = _advance(simplex, newest)
        searching &= nearer_squared < squared * (1 - 1e-12)
        np.copyto(best, nearer, where=searching)
        np.copyto(squared, nearer_squared, where=searching)
        searching &= squared > _TOUCHING**2
    found[:, rows] = best
    apart[rows] = (bound > 0) & (squared > _TOUCHING**2)
    return found[3:].T, found[:3].T, apart


def support_of_difference(a: Support, b: Support, directions: Floats) -> Floats:
    """Return as (n, 6) the farthest point of A − B in each direction, and the point of A that it comes from."""
    on_a = a(directions)
    return np.concatenate([(on_a - b(-directions)).T, on_a.T]).T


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
    on_edges = (np.minimum(np.maximum(p, 0), ee) / (ee + TINY))[:, None] * edges
    candidates = np.concatenate([on_edges, (s * scale)[:, None] * edges + (t * scale)[:, None] * following])
    candidates += newest
    squared = np.einsum("ijn,ijn->in", candidates[:, :3], candidates[:, :3])
    pairs = np.arange(newest.shape[1])
    choice = squared.argmin(axis=0)
    simplex[_UNUSED[choice], :, pairs] = newest.T
    return candidates[choice, :, pairs].T, squared[choice, pairs]
