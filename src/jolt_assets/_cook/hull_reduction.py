"""Choosing the vertices of a hull that matter most."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.hull import Seed, rounded_out
from jolt_assets._geometry.hull_growth import GrowingHull
from jolt_assets._geometry.vectors import Floats, Indices, cross, dot

# A batch takes only points that are at least this share as far out as the farthest.
_BATCH_DEPTH = 0.6
# With no more vertices than this, each one holds too much volume to be chosen in a batch.
_FEW_VERTICES = 96
# Past this area * tolerance / volume, the points that Jolt leaves out are worth a share of the volume.
_THICK_SKIN = 0.01
_BLOCK = 1024
# trimesh merges the vertices of a hull that agree to eight decimals.
_MERGED_WITHIN = 2e-8


class Cloud:
    """Points that enclose a volume, with the corners, volume and area of their hull."""

    def __init__(self, points: Floats) -> None:
        from trimesh.convex import convex_hull  # takes longer to import than most hulls take to cook

        self.points = points
        self._rounded, self._stretch = rounded_out(points)
        hull = convex_hull(self._rounded, qhull_options=None, repair=False)  # repairing can need networkx
        vertices = np.asarray(hull.vertices)
        self.corners = _numbers_of(vertices, self._rounded)
        """The numbers of the points that are vertices of the hull, in rising order."""
        a, b, c = (vertices * self._stretch)[np.asarray(hull.faces).T]
        normals = cross(b - a, c - a)
        self.volume = float(np.abs(dot(a, normals)).sum() / 6)  # the faces are wound either way
        self.area = float(np.linalg.norm(normals, axis=1).sum() / 2)

    def reduced(self, seed: Seed, limit: int) -> Indices:
        """Return at most `limit` corners, the farthest first, leaving out those that are only rounding noise."""
        chosen = np.array(seed.corners)
        if limit <= _FEW_VERTICES or self.area * seed.tolerance > _THICK_SKIN * self.volume:
            chosen = self._as_jolt_chooses(seed, limit)
        noise = min(seed.noise_floor, 1e-4 * self.volume / self.area)
        return self._grown(chosen, limit, noise)

    def _as_jolt_chooses(self, seed: Seed, limit: int) -> Indices:
        """Return corners chosen one at a time, from which Jolt builds the hull that it would have built from all."""
        among = np.union1d(self.corners, seed.corners)
        start = np.searchsorted(among, seed.corners).tolist()
        hull = GrowingHull(self.points[among], start, seed.tolerance, seed.noise_floor)
        while not hull.has_vertices(limit) and (point := hull.next_point()) is not None:
            hull.add(point)
        return among[np.unique(hull.triangles)]

    def _grown(self, chosen: Indices, limit: int, noise: float) -> Indices:
        """Return the chosen corners and more, added in batches of those that stand highest above their hull."""
        from scipy.spatial import ConvexHull

        outside = np.setdiff1d(self.corners, chosen)
        lifted = np.column_stack([self._rounded, np.ones(len(self._rounded))])
        while len(chosen) < limit and len(outside):
            planes = ConvexHull(self._rounded[chosen]).equations
            planes /= np.linalg.norm(planes[:, :3] / self._stretch, axis=1, keepdims=True)  # heights in metres
            faces, heights = _highest_faces(lifted[outside], planes)
            is_out = heights > noise
            outside = outside[is_out]
            faces = faces[is_out]
            heights = heights[is_out]
            if not len(outside):
                break
            order = np.argsort(-heights, kind="stable")
            order = order[heights[order] >= _BATCH_DEPTH * heights[order[0]]]
            peaks = order[np.sort(np.unique(faces[order], return_index=True)[1])]
            batch = peaks[_apart(lifted[outside[peaks]], planes, heights[peaks])][: limit - len(chosen)]
            chosen = np.concatenate([chosen, outside[batch]])
            outside = np.delete(outside, batch)
        return np.sort(chosen)


def _numbers_of(vertices: Floats, points: Floats) -> Indices:
    """Return the numbers of the points that are the vertices of their hull."""
    from scipy.spatial import ConvexHull, KDTree

    distances, _ = KDTree(vertices).query(points, distance_upper_bound=_MERGED_WITHIN)
    numbers = np.flatnonzero(np.isfinite(distances))
    if len(numbers) == len(vertices):
        return numbers
    # trimesh does not say which copy of a point Qhull took, and the order of the cooked points depends on it.
    return np.sort(ConvexHull(points).vertices).astype(np.intp)


def _highest_faces(points: Floats, planes: Floats) -> tuple[Indices, Floats]:
    """Return the plane that each point is highest above, and its height there."""
    faces = np.empty(len(points), np.intp)
    heights = np.empty(len(points))
    for start in range(0, len(points), _BLOCK):
        block = slice(start, start + _BLOCK)
        above = points[block] @ planes.T
        faces[block] = above.argmax(axis=1)
        heights[block] = above[np.arange(len(above)), faces[block]]
    return faces, heights


def _apart(points: Floats, planes: Floats, heights: Floats) -> list[int]:
    """Return those of the points, in order of merit, that stand well above no face that an earlier one does."""
    seen = np.packbits(points @ planes.T > 0.25 * heights[:, None], axis=1)
    taken = 0
    batch = []
    for index, row in enumerate(seen):
        faces = int.from_bytes(row.tobytes())
        if not faces & taken:
            taken |= faces
            batch.append(index)
    return batch
