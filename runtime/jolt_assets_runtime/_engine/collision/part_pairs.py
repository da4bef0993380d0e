"""Finds, for pairs of bodies, the pairs of their parts, or of a part and a triangle, that may touch.

All of it is in the frame of the second body's shape, so a mesh is never transformed. The first body
can move, so its parts are convex.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, expand
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.solids import Solids, Triangles
from jolt_assets_runtime._engine.math import (
    Floats,
    Indices,
    dot,
    make_boxes,
    overlap,
    placed_boxes,
    swept_boxes,
    transposed,
    unrotate,
)
from jolt_assets_runtime._engine.shapes.table import PartTable
from jolt_assets_runtime._engine.shapes.triangles import TriangleMesh

# A batch pads every solid to the most points in it. This bounds the waste, and keeps a batch in the cache.
_POINTS_PER_BATCH: Final = 65536


@dataclass
class Placements(Columns):
    """Pairs of bodies, with the pose of A's shape in the frame of B's."""

    a: Indices
    b: Indices
    matrix: Floats
    offset: Floats
    reach: Floats
    """The widest gap that matters."""

    @staticmethod
    def of(bodies: Bodies, a: Indices, b: Indices, reach: Floats) -> Placements:
        frame = bodies.matrix.take(b, axis=0)
        offset = unrotate(frame, bodies.origin.take(a, axis=0) - bodies.origin.take(b, axis=0))
        return Placements(a, b, transposed(frame) @ bodies.matrix.take(a, axis=0), offset, reach)


@dataclass
class PartPairs:
    placement: Indices
    a: Solids
    b: Solids | Triangles
    part_b: Indices
    """B's row in the table of parts, which for a triangle is that of its mesh."""

    @property
    def parts(self) -> Indices:
        """The rows of A and B in the table of parts, as (n, 2)."""
        return np.column_stack([self.a.parts, self.part_b])

    def take(self, rows: Indices) -> PartPairs:
        return PartPairs(self.placement[rows], self.a.take(rows), self.b.take(rows), self.part_b[rows])


def part_pairs(bodies: Bodies, placements: Placements, sweep: Floats | None = None) -> Iterator[PartPairs]:
    """Non-empty batches of the pairs whose boxes are in reach, at any point of A's `sweep` if it has one."""
    table = bodies.table

    def solids(rows: Indices, parts: Indices) -> Solids:
        return Solids(table, parts, (placements.matrix.take(rows, axis=0), placements.offset.take(rows, axis=0)))

    rows, parts_a = expand(bodies.first_part[placements.a], bodies.part_count[placements.a])
    parts_b = bodies.first_part[placements.b]
    if len(rows) == len(placements) == bodies.part_count[placements.b].sum() and not table.is_mesh[parts_b].any():
        yield from _batches(table, PartPairs(rows, solids(rows, parts_a), Solids(table, parts_b), parts_b))
        return

    centers, extents = table.box_center[parts_a], table.box_extent[parts_a]
    boxes = placed_boxes(centers, extents, placements.matrix[rows], placements.offset[rows])
    boxes -= placements.reach[rows, None]
    if sweep is not None:
        boxes = swept_boxes(boxes, sweep[rows])
    others = placements.b[rows]
    counts = bodies.part_count[others]
    if counts.max(initial=0) > 1:
        counts[~overlap(boxes, _boxes(bodies.box_center[others], bodies.box_extent[others]))] = 0
    queries, parts_b = expand(bodies.first_part[others], counts)
    close = overlap(boxes[queries], _boxes(table.box_center[parts_b], table.box_extent[parts_b]))
    is_mesh = table.is_mesh[parts_b]

    if (convex := close & ~is_mesh).any():
        found, met = queries[convex], parts_b[convex]
        pairs = PartPairs(rows[found], solids(rows[found], parts_a[found]), Solids(table, met), met)
        yield from _batches(table, pairs)
    if (meshes := close & is_mesh).any():
        found, met, triangles = _triangles(table, boxes, queries[meshes], parts_b[meshes])
        pairs = PartPairs(rows[found], solids(rows[found], parts_a[found]), triangles, met)
        # A triangle is one-sided: it ignores a solid whose centre is behind it.
        in_front = dot(triangles.normal, pairs.a.center - triangles.corners[:, 0]) >= 0
        if in_front.any():
            yield from _batches(table, pairs if in_front.all() else pairs.take(in_front.nonzero()[0]))


def _boxes(centers: Floats, extents: Floats) -> Floats:
    return make_boxes(centers - extents, centers + extents)


def _triangles(
    table: PartTable, boxes: Floats, queries: Indices, meshes: Indices
) -> tuple[Indices, Indices, Triangles]:
    """Return the triangles in some boxes, after the query and the mesh that each belongs to."""
    found, met, batches = [], [], []
    for part in sorted(set(meshes.tolist())):
        mesh = table.parts[part]
        asking = queries[meshes == part]
        assert isinstance(mesh, TriangleMesh)
        rows, triangles = mesh.tree.overlapping(boxes[asking])
        found.append(asking[rows])
        met.append(np.full(len(rows), part))
        batches.append(Triangles(mesh.corners(triangles), mesh.normals[triangles], mesh.active_edges[triangles]))
    return np.concatenate(found), np.concatenate(met), Triangles.join(batches)


def _batches(table: PartTable, pairs: PartPairs) -> Iterator[PartPairs]:
    widths = table.core_span[pairs.a.parts, 1]
    if isinstance(pairs.b, Solids):
        widths = np.maximum(widths, table.core_span[pairs.b.parts, 1])
    if len(widths) * widths.max() <= _POINTS_PER_BATCH:
        yield pairs
        return
    order = np.argsort(-widths, kind="stable")
    while len(order):
        size = max(_POINTS_PER_BATCH // max(int(widths[order[0]]), 8), 1)
        yield pairs.take(order[:size])
        order = order[size:]
