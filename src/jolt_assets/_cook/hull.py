"""From any number of points to the few that Jolt needs for their hull."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets import _limits as limits
from jolt_assets._cook.hull_reduction import Cloud
from jolt_assets._geometry.hull import Flaw, find_seed
from jolt_assets._geometry.vectors import Floats32
from jolt_assets._rules.hulls import THIN_HULL, check_hull


@dataclass(frozen=True)
class CookedHull:
    """The vertices of a hull. With a `flaw` there is none, and `check_hull(points)` says why."""

    points: Floats32
    flaw: Flaw | None = None
    full_vertices: int = 0
    """How many vertices the hull had before it was reduced."""
    volume_lost: float = 0.0
    """The share of the volume that reducing took, from 0 to 1."""
    thickened: bool = False


def cook_hull(
    points: ArrayLike, max_vertices: int = limits.MAX_HULL_VERTICES, thicken: float | None = None
) -> CookedHull:
    """Keep at most `max_vertices` (4 or more) of (n, 3) finite points. Cooking the result changes nothing.

    With `thicken`, a hull that is flat, or too thin for Jolt, grows equally on both sides to so many metres.
    """
    cloud = np.asarray(points, np.float32).reshape(-1, 3)
    hull = _reduced(cloud, max_vertices)
    for _ in range(2):  # a narrow strip is thin in two directions
        thick = None if thicken is None else _thickened(hull, cloud, thicken)
        if thick is None:
            break
        cloud, hull = thick, _reduced(thick, max_vertices, thickened=True)
    return hull


def _reduced(points: Floats32, limit: int, *, thickened: bool = False) -> CookedHull:
    seed = find_seed(points)
    if seed.flaw:
        return CookedHull(points, seed.flaw, thickened=thickened)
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
    return CookedHull(vertices, find_seed(vertices).flaw, len(full.corners), lost, thickened)


def _thickened(hull: CookedHull, points: Floats32, thickness: float) -> Floats32 | None:
    if hull.flaw is Flaw.NO_AREA:
        return None
    exact = hull.points.astype(np.float64)
    normal = np.linalg.svd(exact - exact.mean(axis=0), full_matrices=False)[2][2]
    normal *= np.sign(normal[np.abs(normal).argmax()])  # its sign is up to the LAPACK at hand
    present = float(np.ptp(exact @ normal))
    if present > 0.75 * thickness:
        return None
    if not hull.flaw and not any(problem.rule is THIN_HULL for problem in check_hull(hull.points)):
        return None
    offset = normal * (thickness - present) / 2
    return np.concatenate([points - offset, points + offset]).astype(np.float32)
