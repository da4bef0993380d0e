"""Convex shapes that can tell how far a point is from them."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from jolt_assets._geometry.fit.surface import lengths
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import end_radii, primitive_triangles
from jolt_assets._geometry.vectors import Floats, Indices, Mask, dot

_PAIRS_AT_ONCE = 500_000


class Solid:
    """A convex shape. `vertices` and `triangles` are its surface, or lie just inside it if it is round."""

    vertices: Floats
    triangles: Indices

    def __init__(self, vertices: Floats, triangles: Indices, padding: float = 0.0) -> None:
        self.vertices = vertices
        self.triangles = triangles
        self.low: Floats = vertices.min(axis=0) - padding
        self.high: Floats = vertices.max(axis=0) + padding

    def heights(self, points: Floats) -> Floats:
        """Return a height for each point that is negative inside, and never more than its distance outside."""
        raise NotImplementedError

    def distances(self, points: Floats, limit: float) -> Floats:
        """Return how far each point is outside: 0 if it is inside, and some figure over `limit` if it is farther."""
        found = np.full(len(points), np.inf)
        near = np.flatnonzero(self.is_near(points, limit))
        found[near] = self._distances(points.take(near, axis=0), limit)
        return found

    def is_near(self, points: Floats, margin: float = 0.0) -> Mask:
        """Return which points are within `margin` of the bounding box."""
        within = (points >= self.low - margin) & (points <= self.high + margin)
        is_near: Mask = within[:, 0] & within[:, 1] & within[:, 2]
        return is_near

    def _distances(self, points: Floats, limit: float) -> Floats:
        return np.maximum(self.heights(points), 0)


class HullSolid(Solid):
    """The hull of some points. Raises scipy's QhullError if they enclose no volume."""

    def __init__(self, points: Floats) -> None:
        hull = ConvexHull(points)
        is_used = np.zeros(len(points), bool)
        is_used[hull.simplices] = True
        super().__init__(points[is_used], (is_used.cumsum() - 1)[hull.simplices])
        self.planes: Floats = hull.equations
        """For each triangle, its outward normal and the origin's height above it."""
        self.volume = float(hull.volume)
        self.area = float(hull.area)

    def plane_heights(self, points: Floats) -> Floats:
        """Return the height of each point above each plane, as (planes, points)."""
        heights: Floats = self.planes[:, :3] @ points.T
        heights += self.planes[:, 3:]
        return heights

    def heights(self, points: Floats) -> Floats:
        step = _PAIRS_AT_ONCE // len(self.planes) + 1
        starts = range(0, max(len(points), 1), step)
        return np.concatenate([self.plane_heights(points[start : start + step]).max(axis=0) for start in starts])

    def _distances(self, points: Floats, limit: float) -> Floats:
        found = np.maximum(self.heights(points), 0)
        noise = 1e-7 * float((self.high - self.low).max())
        outside = np.flatnonzero((found > noise) & (found <= limit))
        step = _PAIRS_AT_ONCE // len(self.planes) + 1
        for start in range(0, len(outside), step):
            block = outside[start : start + step]
            # A point is nearest to the face that it is highest above, if it is over that face. If not, to an edge.
            normals = self.planes[self.plane_heights(points[block]).argmax(axis=0), :3]
            beside = block[self.heights(points[block] - found[block, None] * normals) > noise]
            found[beside] = self._to_edges(points[beside])
        return found

    @cached_property
    def _edges(self) -> tuple[Floats, Floats]:
        """Each edge's start, from the low corner of the bounding box, and its span."""
        starts, ends = self.triangles.ravel(), self.triangles[:, [1, 2, 0]].ravel()
        count = len(self.vertices)
        starts, ends = np.divmod(np.unique(np.minimum(starts, ends) * count + np.maximum(starts, ends)), count)
        return self.vertices[starts] - self.low, self.vertices[ends] - self.vertices[starts]

    def _to_edges(self, points: Floats) -> Floats:
        starts, spans = self._edges
        points = points - self.low
        squares = dot(spans, spans)[:, None]
        along = spans @ points.T - dot(starts, spans)[:, None]
        share = np.clip(along / squares, 0, 1)
        gaps = dot(starts, starts)[:, None] - 2 * starts @ points.T + share * (share * squares - 2 * along)
        distances: Floats = np.sqrt(np.maximum(gaps.min(axis=0) + dot(points, points), 0))
        return distances


class PrimitiveSolid(Solid):
    """A box, sphere, capsule or cylinder, tapered or not."""

    def __init__(self, primitive: Primitive) -> None:
        vertices, triangles = primitive_triangles(primitive.type, primitive.dimensions)
        bulge = 0.0 if primitive.type == "box" else 0.03 * max(end_radii(primitive.dimensions))
        super().__init__(vertices @ primitive.frame.axes.T + primitive.frame.position, triangles, bulge)
        self.primitive = primitive

    def local(self, points: Floats) -> Floats:
        """Return points in the primitive's own frame."""
        return (points - self.primitive.frame.position) @ self.primitive.frame.axes

    def heights(self, points: Floats) -> Floats:
        local, dimensions = self.local(points), self.primitive.dimensions
        if self.primitive.type == "box":
            over = np.abs(local) - np.asarray(dimensions["size"]) / 2
            inside = np.minimum(np.maximum(np.maximum(over[:, 0], over[:, 1]), over[:, 2]), 0)
            heights: Floats = lengths(np.maximum(over, 0)) + inside
            return heights
        top, bottom = end_radii(dimensions)
        outline = _above_cylinder if self.primitive.type.endswith("cylinder") else _above_capsule
        height = dimensions.get("height", top + bottom)
        return outline(np.hypot(local[:, 0], local[:, 1]), local[:, 2], top, bottom, height)


def _above_cylinder(radial: Floats, axial: Floats, top: float, bottom: float, height: float) -> Floats:
    over_cap = np.abs(axial) - height / 2
    to_cap = np.hypot(np.maximum(radial - np.where(axial > 0, top, bottom), 0), over_cap)
    out, up, flare = radial - bottom, axial + height / 2, top - bottom
    share = np.clip((out * flare + up * height) / (flare**2 + height**2), 0, 1)
    distances = np.minimum(to_cap, np.hypot(out - share * flare, up - share * height))
    return np.where((over_cap < 0) & (out * height < up * flare), -distances, distances)


def _above_capsule(radial: Floats, axial: Floats, top: float, bottom: float, height: float) -> Floats:
    """Return the height above the nearest of the balls that grow evenly from one end's to the other's."""
    length = max(height - top - bottom, 0.0)
    up = axial + length / 2
    if length <= abs(top - bottom):
        share = np.full(len(up), float(top > bottom))
    else:
        slope = (top - bottom) / length
        share = np.clip((up + radial * slope / np.sqrt(1 - slope**2)) / length, 0, 1)
    heights: Floats = np.hypot(radial, up - share * length) - bottom - share * (top - bottom)
    return heights
