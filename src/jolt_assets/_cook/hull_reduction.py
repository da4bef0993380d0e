"""Choosing the vertices of a hull that matter most."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from jolt_assets._geometry.hull import Hull, Seed
from jolt_assets._geometry.hull_growth import GrowingHull
from jolt_assets._geometry.vectors import Floats, Indices

# A batch takes only points that are at least this share as far out as the farthest.
_BATCH_DEPTH = 0.6
# With no more vertices than this, each one holds too much volume to be chosen in a batch.
_FEW_VERTICES = 96
# Past this area * tolerance / volume, the points that Jolt leaves out are worth a share of the volume.
_THICK_SKIN = 0.01
_BLOCK = 1024


class Cloud:
    """Points that enclose a volume. Qhull sees them stretched to a round cloud, on which it stays precise."""

    def __init__(self, points: Floats) -> None:
        from scipy.spatial import ConvexHull  # takes longer to import than most meshes take to cook

        self.points = points
        self._rounded, self._stretch, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        hull = ConvexHull(self._rounded)
        self.corners: Indices = np.sort(hull.vertices).astype(np.intp)
        """Which points are vertices of the hull."""
        self.volume = float(hull.volume * self._stretch.prod())
        self._faces = hull.simplices.astype(np.intp)

    @cached_property
    def area(self) -> float:
        return Hull(self.points, self._faces).area

    def reduced(self, seed: Seed, limit: int) -> Indices:
        """At most `limit` corners, the farthest first, leaving out those that are only rounding noise."""
        chosen = np.array(seed.corners)
        if limit <= _FEW_VERTICES or self.area * seed.tolerance > _THICK_SKIN * self.volume:
            chosen = self._as_jolt_chooses(seed, limit)
        noise = min(seed.noise_floor, 1e-4 * self.volume / self.area)
        return self._grown(chosen, limit, noise)

    def _as_jolt_chooses(self, seed: Seed, limit: int) -> Indices:
        """One at a time. Given these points among others, Jolt builds the hull that it would have built from all."""
        among = np.union1d(self.corners, seed.corners)
        start = np.searchsorted(among, seed.corners).tolist()
        hull = GrowingHull(self.points[among], start, seed.tolerance, seed.noise_floor)
        while not hull.has_vertices(limit) and (point := hull.next_point()) is not None:
            hull.add(point)
        return among[np.unique(hull.triangles)]

    def _grown(self, chosen: Indices, limit: int, noise: float) -> Indices:
        from scipy.spatial import ConvexHull

        outside = np.setdiff1d(self.corners, chosen)
        lifted = np.column_stack([self._rounded, np.ones(len(self._rounded))])
        while len(chosen) < limit and len(outside):
            planes = ConvexHull(self._rounded[chosen]).equations
            planes /= np.linalg.norm(planes[:, :3] / self._stretch, axis=1, keepdims=True)  # heights in metres
            faces, heights = _highest_faces(lifted[outside], planes)
            is_out = heights > noise
            outside, faces, heights = outside[is_out], faces[is_out], heights[is_out]
            if not len(outside):
                break
            order = np.argsort(-heights, kind="stable")
            order = order[heights[order] >= _BATCH_DEPTH * heights[order[0]]]
            peaks = order[np.sort(np.unique(faces[order], return_index=True)[1])]
            batch = peaks[_apart(lifted[outside[peaks]], planes, heights[peaks])][: limit - len(chosen)]
            chosen, outside = np.concatenate([chosen, outside[batch]]), np.delete(outside, batch)
        return np.sort(chosen)


def _highest_faces(points: Floats, planes: Floats) -> tuple[Indices, Floats]:
    faces, heights = np.empty(len(points), np.intp), np.empty(len(points))
    for start in range(0, len(points), _BLOCK):
        block = slice(start, start + _BLOCK)
        above = points[block] @ planes.T
        faces[block] = above.argmax(axis=1)
        heights[block] = above[np.arange(len(above)), faces[block]]
    return faces, heights


def _apart(points: Floats, planes: Floats, heights: Floats) -> list[int]:
    """Of points in order of merit, those that stand well above no face that an earlier one does."""
    seen = np.packbits(points @ planes.T > 0.25 * heights[:, None], axis=1)
    taken, batch = 0, []
    for index, row in enumerate(seen):
        faces = int.from_bytes(row.tobytes())
        if not faces & taken:
            taken |= faces
            batch.append(index)
    return batch
