"""Shapes that are found again in their own frame, in the meshes that `export` makes of them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.heightfield import solid_triangle_count
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Surface

_MOST_STRAY = 0.01  # of the larger radius
_BELOW_POLE = 1e-4  # of the height; nearer to a pole, rounding decides the radius
_ON_GRID = 1e-3  # of a cell


def tapered_capsule_along_z(points: Floats) -> Primitive | None:
    """Return the hull of two spheres on the Z axis, if the points lie on those. It needs a vertex at each tip."""
    low, high = points[:, 2].min(), points[:, 2].max()
    radial = (points[:, :2] ** 2).sum(axis=1)
    radii = []
    for depth in (high - points[:, 2], points[:, 2] - low):
        # The sphere that touches the tip and has a point on it. The points of the other sphere give larger ones.
        below = depth > _BELOW_POLE * (high - low)
        through = (radial[below] + depth[below] ** 2) / (2 * depth[below])
        is_on_it = through < through.min() * (1 + _BELOW_POLE)
        radii.append(float(through[is_on_it][depth[below][is_on_it].argmax()]))  # the most exact of them
    top, bottom = radii
    centres = high - top, low + bottom
    strays = [np.abs(np.sqrt(radial + (points[:, 2] - z) ** 2) - r) for z, r in zip(centres, radii, strict=True)]
    if np.minimum(*strays).max() > _MOST_STRAY * max(radii):
        return None
    dimensions = {"top_radius": top, "bottom_radius": bottom, "height": high - low}
    return Primitive("tapered_capsule", dimensions, Frame(np.array([0, 0, sum(centres) / 2])))


def heights_on_grid(surface: Surface, count: int, cell_size: Sequence[float]) -> Floats | None:
    """Return the (n, n) heights, with NaN for holes, of a mesh that is a height field of that size about its origin."""
    places = surface.vertices[:, :2] / cell_size + (count - 1) / 2
    if not (np.abs(places - places.round().clip(0, count - 1)) < _ON_GRID).all():
        return None
    index = places.round().astype(np.intp)
    heights = np.full((count, count), np.nan)
    heights[index[:, 1], index[:, 0]] = surface.vertices[:, 2]
    corners = index[surface.triangles]
    # Each triangle is half a cell, and has both ends of the diagonal from (x, y) to (x+1, y+1).
    is_split_alike = (np.ptp(corners, axis=1) == 1).all() and (np.ptp(corners.sum(axis=2), axis=1) == 2).all()
    has_one_height = (heights[index[:, 1], index[:, 0]] == surface.vertices[:, 2]).all()
    is_whole = solid_triangle_count(np.isnan(heights)) == len(corners)
    return heights if is_split_alike and has_one_height and is_whole else None
