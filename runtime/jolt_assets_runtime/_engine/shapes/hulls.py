"""Turns the triangles of a convex hull into a polytope: whole faces, and a core inside a margin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from jolt_assets._geometry.toolkit import Hull
from jolt_assets_runtime._engine.constants import CONVEX_RADIUS, MAX_ROUNDING_ERROR
from jolt_assets_runtime._engine.math import TINY, Floats, cross, length, perpendicular, unit
from jolt_assets_runtime._engine.shapes.parts import Polytope

# Of the hull's size. Enough for a flat face whose corners were rounded to float32 or to six decimals.
_COPLANAR_TOLERANCE: Final = 2e-5
_COPLANAR_COSINE: Final = 0.9999
_LEAST_FOLD: Final = math.radians(1)  # between faces that pin a vertex
_MOST_FACES_TRIED: Final = 32


def hull_polytope(hull: Hull, center: Floats) -> Polytope:
    points = hull.vertices - center
    planes, faces = _faces(points, hull)
    core, margin = _core(points, planes, faces)
    return Polytope(points, core, margin, np.zeros(3), planes, faces).placed(np.eye(3), center)


def _faces(points: Floats, hull: Hull) -> tuple[Floats, tuple[tuple[int, ...], ...]]:
    """Merge coplanar triangles, the largest first, so that a body rests on a whole face."""
    corners = points[hull.triangles]
    areas = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = unit(areas)
    tolerance = _COPLANAR_TOLERANCE * np.abs(hull.vertices).max()
    tangents = perpendicular(normals)
    frames = np.stack([tangents, cross(normals, tangents)], axis=2)
    # A sliver's normal is noise, and its neighbours close the solid without it.
    free = length(areas) > 1e-9 * length(areas).max()
    planes, faces = [], []
    for seed in np.argsort(-length(areas), kind="stable"):
        if not free[seed]:
            continue
        heights = points @ normals[seed]
        in_plane = np.abs(heights - heights[hull.triangles[seed, 0]]) <= tolerance
        merged = free & in_plane[hull.triangles].all(axis=1) & (normals @ normals[seed] > _COPLANAR_COSINE)
        merged[seed] = True
        free &= ~merged
        members = np.unique(hull.triangles[merged])
        x, y = ((points[members] - points[members].mean(axis=0)) @ frames[seed]).T
        faces.append(tuple(members[np.arctan2(y, x).argsort()].tolist()))
        planes.append([*normals[seed], heights.max()])
    return np.array(planes), tuple(faces)


def _core(points: Floats, planes: Floats, faces: Sequence[tuple[int, ...]]) -> tuple[Floats, float]:
    """Return Jolt's core and margin: each vertex follows three of its faces as they move in by the margin.

    The margin is at most half the hull's thickness, and takes no more than a set distance off any corner.
    """
    faces_at: list[list[int]] = [[] for _ in points]
    for number, face in enumerate(faces):
        for vertex in face:
            faces_at[vertex].append(number)
    drifts = np.array([_drift(planes[around, :3]) for around in faces_at])
    thickness = (planes[:, 3] - (points @ planes[:, :3].T).min(axis=0)).min()
    sharpest = max(float(length(drifts).max()) - 1, TINY)
    margin = min(CONVEX_RADIUS, float(thickness) / 2, MAX_ROUNDING_ERROR / sharpest)
    return points + margin * drifts, margin


def _drift(normals: Floats) -> Floats:
    """How a vertex moves when the most unlike of its faces, three or two or one, move in by 1."""
    if not len(normals):  # it lies on slivers alone, so inside some face
        return np.zeros(3)
    normals = normals[:: -(-len(normals) // _MOST_FACES_TRIED)]
    volumes = np.abs(cross(normals[:, None], normals) @ normals.T)
    cosines = normals @ normals.T
    if volumes.max() > math.sin(_LEAST_FOLD):
        chosen = normals[list(np.unravel_index(volumes.argmax(), volumes.shape))]
    elif cosines.min() < math.cos(_LEAST_FOLD):
        chosen = normals[list(np.unravel_index(cosines.argmin(), cosines.shape))]
    else:
        chosen = normals[:1]
    return np.linalg.lstsq(chosen, -np.ones(len(chosen)))[0].astype(np.float64)
