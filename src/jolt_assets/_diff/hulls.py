"""How a convex hull changed, whatever points it is made from."""

from __future__ import annotations

from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.wording import length
from jolt_assets._cook.hull import cook_hull
from jolt_assets._diff.values import FLOAT32_NOISE, Reshaping, larger_or_smaller
from jolt_assets._geometry.vectors import Floats, Floats32

_BLOCK = 256  # points to measure against all the faces of a hull at once


def hull_change(old: Floats32, new: Floats32) -> Reshaping | None:
    """Return how the hull of some finite points changed, or None."""
    before, after = _corners(old), _corners(new)
    if not (gap := hull_gap(before, after)) or _is_reduction(old, before, after) or _is_reduction(new, after, before):
        return None
    first, second = ({"volume": hull_volume(corners), "vertices": len(corners)} for corners in (before, after))
    words = larger_or_smaller(first["volume"], second["volume"]) or f"reshaped by about {length(gap)}"
    return Reshaping(words, first, second)


def hull_gap(old: Floats, new: Floats) -> float:
    """Return about how far apart the hulls of two sets of points are, or 0 if only rounding parts them."""
    gap = max(_outside(old, new), _outside(new, old))
    return gap if gap > 2 * FLOAT32_NOISE * max(np.abs(old).max(), np.abs(new).max()) else 0.0


def hull_volume(points: Floats | Floats32) -> float:
    hull = _hull(points.astype(np.float64))
    return float(hull.volume) if hull else 0.0


def farthest(points: Floats | Floats32, others: Floats | Floats32) -> float:
    """Return the greatest distance from one of the points to the nearest of the others."""
    from scipy.spatial import KDTree

    return float(np.max(KDTree(others).query(points)[0]))


def _hull(points: Floats) -> Any:
    """Return Qhull's hull of some points, or None if they enclose nothing."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return ConvexHull(points) if len(points) > 3 and np.isfinite(points).all() else None
    except QhullError:
        return None


def _corners(points: Floats32) -> Floats:
    exact = points.astype(np.float64)
    hull = _hull(exact - exact.mean(axis=0))
    corners: Floats = exact[hull.vertices] if hull else exact
    return corners


def _outside(points: Floats, others: Floats) -> float:
    """Return how far the farthest point lies above a face of the others' hull."""
    centre = others.mean(axis=0)
    if not (hull := _hull(others - centre)):
        return farthest(points, others)
    normals, offsets = hull.equations[:, :3].T, hull.equations[:, 3]
    blocks = (points[start : start + _BLOCK] - centre for start in range(0, len(points), _BLOCK))
    return max(float((block @ normals + offsets).max()) for block in blocks)


def _is_reduction(points: Floats32, corners: Floats, other: Floats) -> bool:
    """Return whether a hull with more vertices than Jolt keeps is cut down to the other by cooking."""
    is_too_large = len(corners) > limits.MAX_HULL_VERTICES >= len(other)
    return is_too_large and not hull_gap(cook_hull(points).points.astype(np.float64), other)
