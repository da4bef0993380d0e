"""Quick stand-ins for the hull of very many points."""

from __future__ import annotations

import numpy as np
from scipy.spatial import QhullError

from jolt_assets._geometry.fit.solids import HullSolid
from jolt_assets._geometry.vectors import Floats

_MANY_POINTS = 300


def _even_directions(count: int) -> Floats:
    heights = np.linspace(-1, 1, count)
    turns, radii = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - heights**2)
    return np.column_stack([radii * np.cos(turns), radii * np.sin(turns), heights])


_DIRECTIONS = _even_directions(96)


def mean_width(points: Floats) -> float:
    """Return a measure of size that does not depend on how the points are turned."""
    return float(np.ptp(_DIRECTIONS @ points.T, axis=1).mean())


def outermost(points: Floats) -> Floats:
    """Return a few points as they are, and of many only those that lie farthest in some direction."""
    if len(points) <= _MANY_POINTS:
        return points
    return points.take(np.unique((_DIRECTIONS @ points.T).argmax(axis=1)), axis=0)


def outline(points: Floats, slack: float) -> Floats:
    """Return some of the points, whose hull leaves none of the others much more than `slack` outside."""
    kept, outside = outermost(points), points
    while len(kept) < len(points):
        try:
            hull = HullSolid(kept)
        except QhullError:
            return points
        outside = outside[hull.heights(outside) > slack]
        if not len(outside):
            break
        heights = hull.plane_heights(outside)
        kept = np.concatenate([kept, outside[np.unique(heights.argmax(axis=1)[heights.max(axis=1) > slack])]])
    return kept
