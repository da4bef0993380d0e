"""The one-sided triangles of a mesh or a height field."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jolt_assets._geometry.toolkit import find_edges, stored_heights
from jolt_assets.jcol import HeightFieldGeometry
from jolt_assets_runtime._engine.box_tree import BoxTree
from jolt_assets_runtime._engine.constants import ACTIVE_EDGE_COSINE, FOLDED_EDGE_COSINE
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, cross, dot, make_boxes, unit


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    """A part of a static shape, in the shape's frame. What is derived is built when first needed."""

    vertices: Floats
    triangles: Indices
    """The (n, 3) triangles, counter-clockwise seen from the front. There may be none."""

    @property
    def bounds(self) -> Floats:
        used = self.vertices[self.triangles.ravel()] if len(self.triangles) else np.zeros((1, 3))
        return np.array([used.min(axis=0), used.max(axis=0)])

    def placed(self, matrix: Floats, offset: Floats) -> TriangleMesh:
        return TriangleMesh(self.vertices @ matrix.T + offset, self.triangles)

    def corners(self, triangles: Indices) -> Floats:
        return self.vertices.take(self.triangles.take(triangles, axis=0), axis=0)

    @cached_property
    def tree(self) -> BoxTree:
        corners = self.vertices[self.triangles.T]
        return BoxTree(make_boxes(corners.min(axis=0), corners.max(axis=0)))

    @cached_property
    def normals(self) -> Floats:
        a, b, c = self.vertices[self.triangles.T]
        return unit(cross(b - a, c - a))

    @cached_property
    def active_edges(self) -> Mask:
        """Whether the edge from each of the (n, 3) corners to the next is a real edge, that a body can catch on.

        One that two triangles share is not, if it is concave or nearly flat.
        """
        edges = find_edges(self.triangles)
        one, other = self.normals[edges.first // 3], self.normals[edges.second // 3]
        starts, ends = self.triangles.ravel()[edges.first], self.triangles[:, [1, 2, 0]].ravel()[edges.first]
        cosine = dot(one, other)
        convex = dot(cross(one, other), self.vertices[ends] - self.vertices[starts]) >= 0
        smooth = (cosine >= FOLDED_EDGE_COSINE) & (~convex | (cosine >= ACTIVE_EDGE_COSINE))
        active = np.ones(self.triangles.size, bool)
        active[edges.first[smooth]] = active[edges.second[smooth]] = False
        return active.reshape(-1, 3)


def height_field_triangles(field: HeightFieldGeometry) -> TriangleMesh:
    """Return two triangles a cell, at the heights that Jolt stores, centred on the origin."""
    count = len(field.heights)
    holes = field.holes
    heights = np.zeros(holes.shape) if holes.all() else np.nan_to_num(stored_heights(field.heights, holes))
    steps = np.arange(count) - (count - 1) / 2
    x, y = np.meshgrid(steps * field.cell_size[0], steps * field.cell_size[1])
    cells = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (cells + np.array([[0, 1, count + 1], [0, count + 1, count]])).reshape(-1, 3)
    vertices = np.stack([x, y, heights], axis=-1).reshape(-1, 3)
    return TriangleMesh(vertices, triangles[~holes.ravel()[triangles].any(axis=1)])
