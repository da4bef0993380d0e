"""Triangles that show a primitive or a height field, in its own frame and counter-clockwise seen from outside."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.vectors import Floats, Indices

Triangles: TypeAlias = tuple[Floats, Indices]

# A capsule then has 242 vertices, few enough for a hull, and every round shape has some on each axis.
_AROUND = 20
_RINGS_PER_END = 6
_BOX_CORNERS = np.array([[(corner >> axis & 1) - 0.5 for axis in range(3)] for corner in range(8)])
_BOX_FACES = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])
_HALVES = [0, 1, 2, 0, 2, 3]


def primitive_triangles(kind: str, dimensions: Mapping[str, Any]) -> Triangles:
    """Of a box, sphere, capsule or cylinder, tapered or not, with its dimensions named as in a document."""
    if kind == "box":
        return _BOX_CORNERS * dimensions["size"], _BOX_FACES[:, _HALVES].reshape(-1, 3)
    top, bottom = end_radii(dimensions)
    height = dimensions.get("height", top + bottom)
    if kind.endswith("cylinder"):
        return _lathe(np.array([(0, -height / 2), (bottom, -height / 2), (top, height / 2), (0, height / 2)]))
    return _lathe(_two_balls(top, bottom, max(height - top - bottom, 0.0)))


def end_radii(dimensions: Mapping[str, Any]) -> tuple[float, float]:
    """The top and the bottom radius of a round shape."""
    if "radius" in dimensions:
        return dimensions["radius"], dimensions["radius"]
    return dimensions["top_radius"], dimensions["bottom_radius"]


def rectangle_triangles(width: float, depth: float) -> Triangles:
    """In the plane z = 0, facing +Z."""
    return _BOX_CORNERS[[0, 1, 3, 2]] * (width, depth, 0), np.reshape(_HALVES, (2, 3))


def height_field_triangles(heights: Floats, cell_size: ArrayLike) -> Triangles:
    """Of (n, n) heights with NaN for holes. Every other sample is a vertex, even if no triangle uses it."""
    count, solid = len(heights), ~np.isnan(heights).ravel()
    rows, columns = np.indices(heights.shape).reshape(2, -1)
    places = (np.column_stack([columns, rows]) - (count - 1) / 2) * np.asarray(cell_size)
    first = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    triangles = (first + np.array([0, 1, count + 1, count]))[:, _HALVES].reshape(-1, 3)
    renumbered = np.cumsum(solid) - 1
    return np.column_stack([places, heights.ravel()])[solid], renumbered[triangles[solid[triangles].all(axis=1)]]


def _two_balls(top: float, bottom: float, distance: float) -> Floats:
    """The outline of the hull of two spheres whose centres are `distance` apart."""
    lower, upper = (bottom, -distance / 2), (top, distance / 2)
    if is_one_ball := distance <= abs(top - bottom):
        lower = upper = max(lower, upper)
    seam = 0.0 if is_one_ball else math.asin((bottom - top) / distance)
    arcs = []
    for (radius, centre), ends in ((lower, (-math.pi / 2, seam)), (upper, (seam, math.pi / 2))):
        latitudes = np.linspace(*ends, _RINGS_PER_END + 1)
        arcs.append(np.column_stack([radius * np.cos(latitudes), centre + radius * np.sin(latitudes)]))
    return np.concatenate([arcs[0], arcs[1][int(is_one_ball) :]])


def _lathe(outline: Floats) -> Triangles:
    """Spin (radius, z) pairs about Z. The first and the last are the poles."""
    radii, heights = outline[1:-1][outline[1:-1, 0] > 0].T[:, :, None]
    angles = np.arange(_AROUND) * (math.tau / _AROUND)
    cos, sin = np.cos(angles).round(12), np.sin(angles).round(12)
    rings = np.stack([radii * cos, radii * sin, heights.repeat(_AROUND, axis=1)], axis=-1).reshape(-1, 3)
    grid = np.arange(len(rings)).reshape(-1, _AROUND)
    after = np.roll(grid, -1, axis=1)
    sides = np.stack([grid[:-1], after[:-1], after[1:], grid[1:]], axis=-1)[..., _HALVES].reshape(-1, 3)
    bottom = np.column_stack([np.full(_AROUND, len(rings)), after[0], grid[0]])
    top = np.column_stack([np.full(_AROUND, len(rings) + 1), grid[-1], after[-1]])
    poles = [(0, 0, outline[0, 1]), (0, 0, outline[-1, 1])]
    return np.concatenate([rings, poles]), np.concatenate([bottom, sides, top])
