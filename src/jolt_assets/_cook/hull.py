"""Reducing any number of points to the few that Jolt needs for their hull."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._check.rules.hulls import THIN_HULL, check_hull
from jolt_assets._cook.hull_reduction import Cloud
from jolt_assets._geometry.hull import Flaw, find_seed
from jolt_assets._geometry.vectors import Floats, Floats32

# Jolt's builder fails at random on hulls whose mean thickness is few noise floors: on half of them at 8, on one
# in twenty at 100, and hardly ever beyond 512, which is 0.02% of the width.
_RISKY_NOISE_FLOORS = 2 / limits.NOISY_SLAB_SKIN  # where `validate` starts to warn
_SAFE_NOISE_FLOORS = 512
# More noise than this comes from a hull's distance, which is not for thickness to cure.
_MOST_NOISE_PER_WIDTH = 4e-6
# A needle is thin in two directions.
_MOST_ROUNDS = 4


@dataclass(frozen=True)
class CookedHull:
    """The vertices of a hull. With a `flaw` there is none, and `check_hull(points)` says why."""

    points: Floats32
    flaw: Flaw | None = None
    full_vertices: int = 0
    """How many vertices the hull had before it was reduced."""
    volume_lost: float = 0.0
    """The share of the volume that reducing took, from 0 to 1."""
    mean_thickness: float = 0.0
    """Twice the volume over the area, in metres."""
    thickened: bool = False
    padded_to: float = 0.0
    """The thickness in metres that was given, unasked, to a hull so thin for its width that Jolt might fail."""


def cook_hull(
    points: ArrayLike, max_vertices: int = limits.MAX_HULL_VERTICES, thicken: float | None = None, *, pad: bool = True
) -> CookedHull:
    """Keep at most `max_vertices` (4 or more) of (n, 3) finite points. Cooking the result changes nothing.

    With `thicken`, a hull that is flat, or too thin for Jolt, grows equally on both sides to so many metres.
    With `pad`, one that Jolt might fail to build gets the little thickness that it needs.
    """
    hull = _reduced(np.asarray(points, np.float32).reshape(-1, 3), max_vertices)
    thickened = False
    padded_to = 0.0
    for _ in range(_MOST_ROUNDS):
        if thicken and _wants_thickening(hull, thicken):
            thickened = True
            thickness = thicken
        elif pad and (thickness := _safe_thickness(hull)):
            padded_to = thickness
        else:
            break
        hull = _reduced(_slab(hull.points, thickness), max_vertices)
    return replace(hull, thickened=thickened, padded_to=padded_to)


def _reduced(points: Floats32, limit: int) -> CookedHull:
    seed = find_seed(points)
    if seed.flaw:
        return CookedHull(points, seed.flaw)
    full = cloud = Cloud(points.astype(np.float64))
    kept = full.corners
    if len(kept) > limit:
        kept = full.reduced(seed, limit)
    # Among fewer points, Qhull may find one more to be no vertex.
    while len(kept) < len(cloud.points):
        cloud = Cloud(cloud.points[kept])
        kept = cloud.corners
    vertices = cloud.points.astype(np.float32)
    lost = max(1 - cloud.volume / full.volume, 0.0) if len(full.corners) > limit else 0.0
    return CookedHull(vertices, find_seed(vertices).flaw, len(full.corners), lost, 2 * cloud.volume / cloud.area)


def _wants_thickening(hull: CookedHull, thickness: float) -> bool:
    if hull.flaw is Flaw.NO_AREA or np.ptp(hull.points @ _thinnest_way(hull.points)) > 0.75 * thickness:
        return False
    return hull.flaw is Flaw.FLAT or _is_thin(hull)


def _safe_thickness(hull: CookedHull) -> float:
    """Return the thickness that a hull needs for Jolt to be sure to build it, or 0 if it has enough."""
    if hull.flaw or len(hull.points) <= 4:  # a tetrahedron has no faces to merge
        return 0.0
    width = float(np.ptp(hull.points.astype(np.float64), axis=0).max())
    noise = min(find_seed(hull.points).noise_floor, _MOST_NOISE_PER_WIDTH * width)
    floors = hull.mean_thickness / noise
    is_at_risk = floors < _RISKY_NOISE_FLOORS or (floors < _SAFE_NOISE_FLOORS and _is_thin(hull))
    # A needle needs twice as much across as a plate, for the same mean.
    return 2.5 * _SAFE_NOISE_FLOORS * noise if is_at_risk else 0.0


def _slab(points: Floats32, thickness: float) -> Floats32:
    """Return the outline of some points, between two parallel faces that are at least `thickness` apart."""
    normal = _thinnest_way(points)
    heights = points @ normal
    outline = points - np.outer(heights - (heights.min() + heights.max()) / 2, normal)
    offset = normal * max(thickness, float(np.ptp(heights))) / 2
    return np.concatenate([outline - offset, outline + offset]).astype(np.float32)


def _is_thin(hull: CookedHull) -> bool:
    return any(problem.rule is THIN_HULL for problem in check_hull(hull.points))


def _thinnest_way(points: Floats32) -> Floats:
    exact = points.astype(np.float64)
    normal: Floats = np.linalg.svd(exact - exact.mean(axis=0), full_matrices=False)[2][2]
    return normal if normal[np.abs(normal).argmax()] > 0 else -normal  # LAPACK's own sign varies
