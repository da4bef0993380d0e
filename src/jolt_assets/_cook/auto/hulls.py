"""Thinning a hull to few points, which Jolt builds as they are."""

from __future__ import annotations

import numpy as np

from jolt_assets._check.rules.hulls import check_hull
from jolt_assets._cook.auto.bounds import Bounds
from jolt_assets._cook.auto.coverage import Coverage
from jolt_assets._cook.auto.prop import Prop
from jolt_assets._geometry import primitive_fit
from jolt_assets._geometry.fit.inputs import ConvexPoints
from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid
from jolt_assets._geometry.fit.surface import lengths
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import engine_hull, exact_hull, find_seed
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats

# How far a corner that is left out may stand from the hull: a share of the tolerance, and of the mean thickness.
_MOST_LOSS = 0.5
_MOST_LOSS_OF_THICKNESS = 0.25
_LEAST_BUILT = 0.7  # of a hull's volume
_AROUND = np.array([(np.cos(turn), np.sin(turn), 0) for turn in 0.1 + np.arange(8) * np.pi / 4])


def thinned(bounds: Bounds, coverage: Coverage, hull: HullSolid, max_vertices: int) -> HullSolid:
    """Return the hull of few of a hull's corners, taken farthest first until it does the same duty."""
    prop, corners, duty = bounds.prop, hull.vertices, coverage.duty(hull)
    seed = find_seed(corners - corners.mean(axis=0))
    if seed.flaw:
        return hull
    is_kept = np.zeros(len(corners), bool)
    is_kept[list(seed.corners)] = True
    if len(base := np.flatnonzero(prop.is_on_floor(corners))):
        is_kept[base[(_AROUND @ corners[base].T).argmax(axis=1)][: max_vertices - len(seed.corners)]] = True
    loss = min(_MOST_LOSS * bounds.tolerance, _MOST_LOSS_OF_THICKNESS * 2 * hull.volume / hull.area)
    while not is_kept.all():
        fewer = HullSolid(corners[is_kept])
        if is_kept.sum() >= max_vertices:
            return fewer
        gaps = np.where(is_kept, -1, fewer.distances(corners, 2 * loss))
        if gaps.max() > 2 * loss:
            gaps = np.where(gaps > 2 * loss, fewer.heights(corners), -1)
        elif gaps.max() <= loss:
            duty = duty[~coverage.covers(fewer, duty)]
            if not len(duty):
                return fewer
            gaps = np.where(is_kept, -np.inf, -lengths(corners - coverage.points[duty[0]]))
        is_kept[gaps.argmax()] = True
    return hull


def buildable(prop: Prop, hull: HullSolid) -> ConvexPoints | Primitive:
    """Return a hull centred on its own origin, or the box around it if it is too small for Jolt to build."""
    frame = Frame((hull.low + hull.high) / 2)
    points = hull.vertices - frame.position
    if _is_sound(points):
        return ConvexPoints(points, frame)
    # Without the corners that Jolt would leave out, there is nothing left for it to lose.
    built = None if find_seed(points).flaw else engine_hull(points)
    if built and built.volume > _LEAST_BUILT * hull.volume and _is_sound(built.vertices):
        return ConvexPoints(built.vertices, frame)
    box = primitive_fit.fit("box", exact_hull(hull.vertices)).primitive
    if PrimitiveSolid(box).low[2] < prop.floor - prop.level:
        return primitive_fit.on_bounds("box", hull.vertices)
    return box


def _is_sound(points: Floats) -> bool:
    return not any(True for _ in check_hull(points.astype(np.float32)))
