"""The distance between convex solids, by Gilbert, Johnson and Keerthi's algorithm, for many pairs at once.

It seeks the point of the difference A − B that is nearest the origin. Each round adds the support
point in that direction to a triangle of earlier ones, and keeps the best three of the four.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets_runtime._collision.solids import Support
from jolt_assets_runtime._math import TINY, Floats, Mask, dot

_MAX_ROUNDS: Final = 40
_RELATIVE_TOLERANCE: Final = 1e-6
_TOUCHING: Final = 1e-6  # m; any nearer, and the direction between the solids is noise
_WORTH_PACKING: Final = 24  # finished pairs

_NEXT: Final = np.array([1, 2, 0])
_SLOTS: Final = np.arange(3)


def nearest_points(a: Support, b: Support, start: Floats, reach: Floats) -> tuple[Floats, Floats, Mask]:
    """For each pair: the nearest point of A, the gap from B's nearest point to it, and whether they are apart.

    `start` is a guess at the gap. The search ends early, with a gap that is too long, once it is sure
    to exceed `reach`.
    """
    # A point is six numbers: its place in A − B, and the point of A that it came from.
    best = _support(a, b, start)
    simplex = best[:, None].repeat(3, axis=1)
    found, apart = np.empty_like(best), np.zeros(len(best), bool)
    rows, searching, reach_squared = np.arange(len(best)), np.ones(len(best), bool), reach * reach
    squared = dot(best[:, :3], best[:, :3])
    for _ in range(_MAX_ROUNDS):
        newest = _support(a, b, best[:, :3])
        # Nothing in A − B is nearer than bound / |gap|.
        bound = dot(best[:, :3], newest[:, :3])
        searching &= (bound < squared * (1 - _RELATIVE_TOLERANCE)) & (bound * np.abs(bound) <= reach_squared * squared)
        remaining = int(np.count_nonzero(searching))
        if not remaining:
            break
        if len(rows) - remaining >= max(_WORTH_PACKING, remaining // 2):
            found[rows], apart[rows] = best, (bound > 0) & (squared > _TOUCHING**2)
            kept = searching.nonzero()[0]
            a, b = a.take(kept), b.take(kept)
            rows, searching, reach_squared, squared = rows[kept], searching[kept], reach_squared[kept], squared[kept]
            bound, best, newest, simplex = bound[kept], best[kept], newest[kept], simplex[kept]
        nearer, nearer_squared = _advance(simplex, newest)
        searching &= nearer_squared < squared * (1 - 1e-12)
        np.copyto(best, nearer, where=searching[:, None])
        np.copyto(squared, nearer_squared, where=searching)
        searching &= squared > _TOUCHING**2
    found[rows], apart[rows] = best, (bound > 0) & (squared > _TOUCHING**2)
    return found[:, 3:], found[:, :3], apart


def _support(a: Support, b: Support, gaps: Floats) -> Floats:
    on_a = a(-gaps)
    return np.concatenate([on_a - b(gaps), on_a], axis=1)


def _advance(simplex: Floats, newest: Floats) -> tuple[Floats, Floats]:
    """The nearest point on the three triangles that join `newest` to the simplex, and its squared distance.

    `newest` replaces the corner that this point does not need.
    """
    edges = simplex - newest[:, None]
    e = edges[:, :, :3]
    # Triangle i is newest + s·eᵢ + t·eᵢ₊₁. The origin's foot on it solves [ee ef; ef ff]·[s t] = [p q].
    ee, ef, p = dot(e, e), dot(e, e.take(_NEXT, axis=1)), -dot(e, newest[:, None, :3])
    ff, q = ee.take(_NEXT, axis=1), p.take(_NEXT, axis=1)
    determinant, s, t = ee * ff - ef * ef, p * ff - q * ef, q * ee - p * ef
    inside = (np.minimum(s, t) > 0) & (s + t < determinant)
    scale = inside / np.maximum(determinant, TINY)

    # Six candidates: on the three edges, then on the three triangles.
    weights = np.zeros((len(e), 6, 3))
    weights[:, _SLOTS, _SLOTS] = np.minimum(np.maximum(p, 0), ee) / (ee + TINY)
    weights[:, _SLOTS + 3, _SLOTS], weights[:, _SLOTS + 3, _NEXT] = s * scale, t * scale
    candidates = weights @ edges + newest[:, None]
    squared = dot(candidates[:, :, :3], candidates[:, :, :3])
    rows, choice = np.arange(len(e)), squared.argmin(axis=1)
    simplex[rows, (choice + 2) % 3] = newest
    return candidates[rows, choice], squared[rows, choice]
