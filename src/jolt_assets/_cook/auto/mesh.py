"""The model's triangles in the form that is cut into pieces."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets._geometry.clusters import label_components
from jolt_assets._geometry.compaction import compacted, used_vertices
from jolt_assets._geometry.fit.free_space import FreeSpace
from jolt_assets._geometry.fit.surface import area_vectors, cube_numbers, directions, lengths
from jolt_assets._geometry.vectors import Floats, Indices, Mask


def welded(corners: Floats, size: float) -> tuple[Floats, Indices]:
    """Return triangles with one vertex for each cube of `size`, the same whatever their order and winding.

    The vertex that is kept is the outermost, so that corners stay sharp. Triangles that collapse are kept as lines
    or points, because a wire is still part of the model.
    """
    points = corners.reshape(-1, 3)
    _, cube = np.unique(cube_numbers(points, size), return_inverse=True)
    # The slight slant settles ties, and a point on the floor always wins.
    merit = lengths(points) + points @ (3e-7, 2e-7, 1e-7)
    merit[points[:, 2] == points[:, 2].min()] += 2 * merit.max()
    best = np.full(cube.max() + 1, -np.inf)
    np.maximum.at(best, cube, merit)
    is_best = merit == best[cube]
    vertices = np.empty((len(best), 3))
    vertices[cube[is_best]] = points[is_best]

    triangles = np.sort(cube.reshape(-1, 3), axis=1)
    triangles = triangles[np.lexsort(triangles.T)]
    triangles = triangles[np.diff(triangles, axis=0, prepend=-1).any(axis=1)]
    is_whole = np.diff(triangles, axis=1).all(axis=1)
    is_shown = np.zeros(len(vertices), bool)
    is_shown[triangles[is_whole]] = True
    return vertices, triangles[is_whole | ~is_shown[triangles].all(axis=1)]


@dataclass(frozen=True, eq=False)
class Patch:
    """Some of the model's triangles, or parts of them."""

    vertices: Floats
    triangles: Indices
    facing: Floats
    """For each triangle, the unit normal of its open side. Zero if both sides are open, or neither is."""
    shell: Indices
    """For each triangle, a label that it shares with those that it was joined to in the model."""

    @classmethod
    def of(cls, vertices: Floats, triangles: Indices, space: FreeSpace) -> Patch:
        """Return the whole model. Free space tells which way its triangles face, since winding can't be trusted."""
        corners = vertices[triangles]
        normals = directions(area_vectors(corners))
        middles, step = corners.mean(axis=1), normals * space.cell
        is_front_open, is_back_open = (space.rough_beyond(middles + way) < -space.cell / 2 for way in (step, -step))
        side = is_front_open.astype(np.intp) - is_back_open
        shells = label_components(len(vertices), triangles[:, :2].ravel(), triangles[:, 1:].ravel())
        return cls(vertices, triangles, normals * side[:, None], shells[triangles[:, 0]])

    def only(self, chosen: Mask) -> Patch:
        """Return the patch of some triangles."""
        return Patch(*compacted(self.vertices, self.triangles[chosen]), self.facing[chosen], self.shell[chosen])

    def side_points(self, plane: Floats, slack: float) -> tuple[Floats, Floats]:
        """Return the vertices that `cut` would give each side, which is much quicker than cutting."""
        heights, is_behind, is_ahead = self._sides(plane, slack)
        is_cut = is_behind & is_ahead
        starts, ends = self.triangles[is_cut].ravel(), self.triangles[is_cut][:, [1, 2, 0]].ravel()
        is_crossing = heights[starts] * heights[ends] < 0
        crossings = self._crossings(heights, starts[is_crossing], ends[is_crossing])
        count = len(self.vertices)
        behind = used_vertices(count, self.triangles[is_behind]) & (heights <= 0)
        ahead = used_vertices(count, self.triangles[is_ahead]) & (heights >= 0)
        return np.concatenate([self.vertices[behind], crossings]), np.concatenate([self.vertices[ahead], crossings])

    def cut(self, plane: Floats, slack: float) -> tuple[Patch, Patch]:
        """Return what is behind a plane and what is ahead. A vertex within `slack` of it counts as on it."""
        heights, is_behind, is_ahead = self._sides(plane, slack)
        cut = np.flatnonzero(is_behind & is_ahead)
        # Each cut triangle has a tip alone on its side, and leaves a quadrilateral on the other.
        is_over = heights[self.triangles[cut]] > 0
        is_tip_ahead = is_over.sum(axis=1) == 1
        first = (is_over == is_tip_ahead[:, None]).argmax(axis=1)
        tip, left, right = (self.triangles[cut, (first + turn) % 3] for turn in range(3))
        count = len(self.vertices)
        starts, ends = np.tile(tip, 2), np.concatenate([left, right])
        edges, edge_of = np.unique(np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True)
        vertices = np.concatenate([self.vertices, self._crossings(heights, *np.divmod(edges, count))])
        on_left, on_right = count + edge_of.reshape(2, -1)
        parts = [(tip, on_left, on_right), (on_left, left, right), (on_left, right, on_right)]

        uncut = np.flatnonzero(is_behind != is_ahead)
        triangles = np.concatenate([self.triangles[uncut], *map(np.column_stack, parts)])
        source = np.concatenate([uncut, cut, cut, cut])
        goes_ahead = np.concatenate([is_ahead[uncut], is_tip_ahead, ~is_tip_ahead, ~is_tip_ahead])
        both = Patch(vertices, triangles, self.facing[source], self.shell[source])
        return both.only(~goes_ahead), both.only(goes_ahead)

    def _sides(self, plane: Floats, slack: float) -> tuple[Floats, Mask, Mask]:
        """Return the vertices' heights above a plane, and which triangles have a part behind it and ahead of it."""
        heights = self.vertices @ plane[:3] + plane[3]
        heights[np.abs(heights) < slack] = 0
        a, b, c = heights[self.triangles.T]
        is_behind, is_ahead = np.minimum(np.minimum(a, b), c) < 0, np.maximum(np.maximum(a, b), c) > 0
        # A triangle in the plane goes with the solid that it is the face of. If that is not known, with most others.
        flat = np.flatnonzero(~is_behind & ~is_ahead)
        forward = self.facing[flat] @ plane[:3]
        is_ahead[flat] = np.where(forward == 0, forward.sum(), forward) < -0.5
        is_behind[flat] = ~is_ahead[flat]
        return heights, is_behind, is_ahead

    def _crossings(self, heights: Floats, starts: Indices, ends: Indices) -> Floats:
        share = heights[starts] / (heights[starts] - heights[ends])
        return self.vertices[starts] + share[:, None] * (self.vertices[ends] - self.vertices[starts])
