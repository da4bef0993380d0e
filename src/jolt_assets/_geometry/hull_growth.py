"""Quickhull with a tolerance, one point at a time, so that the caller can stop it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from jolt_assets._geometry.vectors import Floats, Indices, cross, dot

# Float64 error in a distance, as a share of the float32 noise floor.
_ROUNDING = 2.0**-22


class GrowingHull:
    """A hull of some of the points. Each point outside it is filed under the face that it is highest above."""

    def __init__(self, points: Floats, seed: Sequence[int], tolerance: float, noise_floor: float) -> None:
        self._points = points - points[list(seed)].mean(axis=0)
        self._tolerance = tolerance
        self._noise_floor = noise_floor
        self._on_plane = noise_floor * _ROUNDING
        self._added = len(seed)

        a, b, c, d = seed
        if dot(self._points[a], cross(self._points[b], self._points[c])) < 0:
            b, c = c, b
        self._corners = np.array([[a, b, c], [a, d, b], [b, d, c], [c, d, a]], np.intp)
        self._normals, self._offsets = self._planes(self._corners)
        self._alive = np.ones(4, bool)
        self._face = np.zeros(len(points), np.intp)
        self._height = np.zeros(len(points))
        self._file(np.arange(len(points)), np.arange(4))

    @property
    def triangles(self) -> Indices:
        return self._corners[self._alive]

    def has_vertices(self, count: int) -> bool:
        """Return whether the hull has at least so many vertices; a new point can swallow earlier ones."""
        return self._added >= count and int(self._alive.sum()) // 2 + 2 >= count

    def next_point(self) -> int | None:
        """Return the point to add next, or None when all are within the tolerance."""
        if self._height.max() <= self._tolerance:
            outside = np.flatnonzero(self._height > 0)
            if not len(outside):
                return None
            self._file(outside, np.flatnonzero(self._alive))
            if self._height.max() <= self._tolerance:
                return self._farthest_overhang(outside)
        return int(self._height.argmax())

    def add(self, point: int) -> None:
        """Replace the faces that a point can see with a cone from it to their rim."""
        seen = self._alive & (self._normals @ self._points[point] - self._offsets > self._on_plane)
        edges = {edge for a, b, c in self._corners[seen].tolist() for edge in ((a, b), (b, c), (c, a))}
        cone = np.array([(a, b, point) for a, b in edges if (b, a) not in edges], np.intp).reshape(-1, 3)
        self._height[point] = 0
        self._added += 1
        if not len(cone):
            return
        orphans = np.flatnonzero(seen[self._face] & (self._height > 0))
        normals, offsets = self._planes(cone)
        first_new = len(self._corners)
        self._corners = np.concatenate([self._corners, cone])
        self._normals = np.concatenate([self._normals, normals])
        self._offsets = np.concatenate([self._offsets, offsets])
        self._alive = np.concatenate([self._alive & ~seen, np.ones(len(cone), bool)])
        self._file(orphans, np.arange(first_new, len(self._corners)))

    def _planes(self, triangles: Indices) -> tuple[Floats, Floats]:
        a, b, c = self._points[triangles.T]
        normals = cross(b - a, c - a)
        normals /= np.maximum(np.sqrt(dot(normals, normals)), np.finfo(float).tiny)[:, None]
        return normals, dot(normals, a)

    def _heights(self, points: Indices, faces: Indices) -> Floats:
        heights: Floats = self._points[points] @ self._normals[faces].T - self._offsets[faces]
        return heights

    def _file(self, points: Indices, faces: Indices) -> None:
        heights = self._heights(points, faces)
        highest = heights.max(axis=1)
        self._face[points] = faces[heights.argmax(axis=1)]
        self._height[points] = np.where(highest > self._on_plane, highest, 0)

    def _farthest_overhang(self, outside: Indices) -> int | None:
        """Return the point farthest beyond its face's edge, or None if all are within the tolerance.

        A point can be close to a face's plane and yet far beyond its edge, as on a thin plate.
        """
        faces = np.flatnonzero(self._alive)
        heights = self._heights(outside, faces)
        # Jolt merges faces that are coplanar within the noise floor, so the nearest of those counts.
        rows, columns = np.nonzero((heights > 0) & (heights >= self._height[outside, None] - self._noise_floor))
        overhang = np.full(len(outside), np.inf)
        np.minimum.at(overhang, rows, self._distance_past_edges(outside[rows], faces[columns]))
        overhang[np.isinf(overhang)] = 0
        self._height[outside[overhang <= self._tolerance]] = 0
        return int(outside[overhang.argmax()]) if overhang.max() > self._tolerance else None

    def _distance_past_edges(self, points: Indices, faces: Indices) -> Floats:
        """Return the distance from each point to its face's nearest edge, or 0 if it lies over the face."""
        starts = self._points[self._corners[faces]]
        edges = starts[:, [1, 2, 0]] - starts
        offsets = self._points[points, None] - starts
        over_face = (dot(cross(edges, offsets), self._normals[faces, None]) >= 0).all(axis=1)
        gaps = offsets - edges * np.clip(dot(offsets, edges) / dot(edges, edges), 0, 1)[..., None]
        return np.where(over_face, 0, np.sqrt(dot(gaps, gaps).min(axis=1)))
