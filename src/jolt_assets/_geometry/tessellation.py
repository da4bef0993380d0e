"""Triangles that show a primitive or a height field, in its own frame and counter-clockwise seen from outside."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets._parts.shapes import Block, Discs, Solid, primitive_solid

Triangles: TypeAlias = tuple[Floats, Indices]

# A capsule then has 242 vertices, few enough for a hull, and every round shape has some on each axis.
_AROUND = 20
_RINGS_PER_END = 6
# trimesh merges vertices and drops triangles by fixed tolerances, so every outline is revolved at this size.
_LATHE_SIZE = 1000.0
_BOX_CORNERS = np.array([[(corner >> axis & 1) - 0.5 for axis in range(3)] for corner in range(8)])
_BOX_FACES = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])
_HALVES = [0, 1, 2, 0, 2, 3]


def primitive_triangles(kind: str, dimensions: Mapping[str, Any]) -> Triangles:
    """Return the triangles of a primitive, whose dimensions are named as in a document."""
    return solid_triangles(primitive_solid(kind, dimensions))


def solid_triangles(solid: Solid) -> Triangles:
    if isinstance(solid, Block):  # from the corners, so that an asset of boxes does not import trimesh
        return _BOX_CORNERS * solid.size, _BOX_FACES[:, _HALVES].reshape(-1, 3)
    top, bottom, height = solid.top_radius, solid.bottom_radius, solid.height
    if isinstance(solid, Discs):
        return lathe(two_discs(top, bottom, height))
    return lathe(two_balls(top, bottom, max(height - top - bottom, 0.0)))


def end_radii(dimensions: Mapping[str, Any]) -> tuple[float, float]:
    """Return the top and the bottom radius of a round shape."""
    if "radius" in dimensions:
        return dimensions["radius"], dimensions["radius"]
    return dimensions["top_radius"], dimensions["bottom_radius"]


def rectangle_triangles(width: float, depth: float) -> Triangles:
    """Return the triangles of a rectangle in the plane z = 0, facing +Z."""
    return _BOX_CORNERS[[0, 1, 3, 2]] * (width, depth, 0), np.reshape(_HALVES, (2, 3))


def height_field_triangles(heights: Floats, cell_size: ArrayLike) -> Triangles:
    """Return the triangles of (n, n) heights with NaN for holes. Each sample but a hole is a vertex, used or not."""
    count = len(heights)
    solid = ~np.isnan(heights).ravel()
    rows, columns = np.indices(heights.shape).reshape(2, -1)
    places = (np.column_stack([columns, rows]) - (count - 1) / 2) * np.asarray(cell_size)
    first = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    triangles = (first + np.array([0, 1, count + 1, count]))[:, _HALVES].reshape(-1, 3)
    renumbered = np.cumsum(solid) - 1
    return np.column_stack([places, heights.ravel()])[solid], renumbered[triangles[solid[triangles].all(axis=1)]]


def two_discs(top: float, bottom: float, distance: float) -> Floats:
    """Return the outline of the hull of two discs with these radii, `distance` apart."""
    return np.array([(0, -distance / 2), (bottom, -distance / 2), (top, distance / 2), (0, distance / 2)])


def two_balls(top: float, bottom: float, distance: float, rings: int = _RINGS_PER_END) -> Floats:
    """Return the outline of the hull of two spheres with these radii, whose centres are `distance` apart."""
    lower, upper = (bottom, -distance / 2), (top, distance / 2)
    if is_one_ball := distance <= abs(top - bottom):
        lower = upper = max(lower, upper)
    seam = 0.0 if is_one_ball else math.asin((bottom - top) / distance)
    arcs = []
    for (radius, centre), ends in ((lower, (-math.pi / 2, seam)), (upper, (seam, math.pi / 2))):
        latitudes = np.linspace(*ends, rings + 1)
        arcs.append(np.column_stack([radius * np.cos(latitudes), centre + radius * np.sin(latitudes)]))
    return np.concatenate(arcs)


def lathe(outline: Floats, around: int = _AROUND) -> Triangles:
    """Return the triangles of an outline spun about Z. Its (radius, z) pairs run from the bottom pole to the top."""
    reach = np.abs(outline).max(axis=0)
    sized = (outline / np.where(reach > 0, reach, 1) * _LATHE_SIZE).round(9)
    vertices, triangles = _revolved(sized.tobytes(), around)
    return vertices * reach[[0, 0, 1]], triangles.copy()


@lru_cache(maxsize=64)  # all spheres have one outline at this size, and so have all cylinders
def _revolved(outline: bytes, around: int) -> Triangles:
    from trimesh.creation import revolve  # slow to import, and only round shapes need it

    mesh = revolve(np.frombuffer(outline).reshape(-1, 2), sections=around)
    return (np.asarray(mesh.vertices) / _LATHE_SIZE).round(12), np.asarray(mesh.faces, np.intp)
