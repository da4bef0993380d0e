"""An index of an asset's solid shapes, so that a question about one place costs the same in a level of any size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._verify.engine import (
    BoxTree,
    Floats,
    Indices,
    Mask,
    Shape,
    TriangleMesh,
    center_and_extent,
    cross,
    dot,
    length,
    make_boxes,
    placed_boxes,
    ray_entries,
    surface_mesh,
)

_RAYS_AT_ONCE: Final = 2048  # bounds the memory of a query
_FLUSH: Final = 1e-4  # m; of a front and a back this close together, the front counts as the nearer
_NUDGE: Final = np.array([2.0, 3.0, 6.0]) * 1e-4  # m; a ray that starts in a solid enters it at once
_FARTHER: Final = 8  # times as far, at each further try of a ray that has met nothing


class Solid(NamedTuple):
    """A shape, and its pose in the asset's frame."""

    body: models.Body
    number: int
    """Its index among the body's shapes."""
    shape: Shape
    matrix: Floats
    offset: Floats


class Sight(NamedTuple):
    """Distances along rays. Each is infinite if there is no such face in reach."""

    front: Floats
    """The distance to the first face that is seen from its front."""
    back: Floats
    """The distance to the first face seen from behind with no front to match, which means the ray began inside."""

    @property
    def clear(self) -> Floats:
        """The distance to the first face of either kind."""
        return np.minimum(self.front, self.back)


class Hit(NamedTuple):
    """The face that a ray met."""

    body: models.Body
    distance: float
    normal: Floats


class Scenery:
    """Solid shapes in the asset's frame, indexed for rays and for finding neighbours."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self.solids = solids
        extents = np.array([center_and_extent(solid.shape) for solid in solids]).reshape(-1, 2, 3)
        matrices = np.array([solid.matrix for solid in solids]).reshape(-1, 3, 3)
        offsets = np.array([solid.offset for solid in solids]).reshape(-1, 3)
        self._boxes = placed_boxes(extents[:, 0], extents[:, 1], matrices, offsets)
        self._tree = BoxTree(self._boxes)
        self._span = 2 * float(length(np.abs(self._boxes).max(axis=0, initial=0)))
        self._surfaces: dict[Shape, TriangleMesh] = {}

    def bodies_near(self, low: Floats, high: Floats) -> list[models.Body]:
        """Return, in order, the bodies with a shape whose bounds meet a box, or one of several boxes."""
        bodies = (self.solids[index].body for index in self._near(low, high).tolist())
        return list({body.key: body for body in bodies}.values())

    def lowest_near(self, low: Floats, high: Floats, up: Floats) -> float:
        """Return the least height of the shapes whose bounds meet a box."""
        boxes = self._boxes[self._near(low, high)]
        return float(np.minimum(boxes[:, :3] * up, -boxes[:, 3:] * up).sum(axis=1).min(initial=np.inf))

    def contains(self, points: Floats) -> Mask:
        """Return which points are in one of the shapes. A mesh or height field has no inside."""
        inside = np.zeros(len(points), bool)
        for row, index in zip(*self._tree.overlapping(make_boxes(points, points).reshape(-1, 6)), strict=True):
            solid = self.solids[index]
            start = (points[row] - solid.offset) @ solid.matrix
            inside[row] |= any(fraction == 0 for fraction, _ in ray_entries(solid.shape, start, _NUDGE))
        return inside

    def look(
        self,
        starts: Floats,
        directions: Floats,
        reach: Floats | float,
        *,
        walls_by: Floats | None = None,
        without: str | None = None,
    ) -> Sight:
        """Return what rays see along unit directions.

        Given the way up as `walls_by`, they see only faces steeper than 45°. They pass through the body `without`.
        """
        count = len(starts)
        directions = np.broadcast_to(directions, starts.shape)
        reaches = np.broadcast_to(reach, count)
        sight = Sight(np.full(count, np.inf), np.full(count, np.inf))
        for first in range(0, count, _RAYS_AT_ONCE):
            some = slice(first, first + _RAYS_AT_ONCE)
            if not (hits := list(self._hits(starts[some], directions[some] * reaches[some, None], without))):
                continue
            rays, fractions, normals = map(np.concatenate, zip(*(hit[1:] for hit in hits), strict=True))
            if walls_by is not None:
                is_wall = (normals @ walls_by) ** 2 < 0.5
                rays, fractions, normals = rays[is_wall], fractions[is_wall], normals[is_wall]
            rays += first
            _record(sight, rays, fractions * reaches[rays], dot(normals, directions[rays]) > 0)
        return sight

    def look_far(
        self, starts: Floats, direction: Floats, reach: float, *, for_front: bool = False, without: str | None = None
    ) -> Sight:
        """Return what rays see, going on to the scenery's end while they see nothing (with `for_front`, no front)."""
        sight = self.look(starts, direction, reach, without=without)
        while reach < self._span and (unmet := np.isinf(sight.front if for_front else sight.clear)).any():
            reach *= _FARTHER
            sight.front[unmet], sight.back[unmet] = self.look(starts[unmet], direction, reach, without=without)
        return sight

    def first_hit(self, start: Floats, direction: Floats, reach: float, without: str | None = None) -> Hit | None:
        """Return the first face that one ray sees from its front, or None. It passes through the body `without`."""
        hits = [
            Hit(solid.body, float(fraction) * reach, normal)
            for solid, _, fractions, normals in self._hits(start[None], direction[None] * reach, without)
            for fraction, normal in zip(fractions, normals, strict=True)
            if normal @ direction < 0
        ]
        return min(hits, key=lambda hit: hit.distance, default=None)

    def _near(self, low: Floats, high: Floats) -> Indices:
        return np.unique(self._tree.overlapping(make_boxes(low, high).reshape(-1, 6))[1])

    def _hits(
        self, starts: Floats, motions: Floats, without: str | None
    ) -> Iterator[tuple[Solid, Indices, Floats, Floats]]:
        """Yield each shape on the way, with the segments that cross it, how far along, and the normals there."""
        rays, met = self._tree.crossed(starts, motions)
        for index in np.unique(met).tolist():
            solid = self.solids[index]
            own = rays[met == index]
            if solid.body.key == without:
                continue
            mesh = self.surface(solid.shape)
            rows, fractions, triangles = _crossings(
                mesh, (starts[own] - solid.offset) @ solid.matrix, motions[own] @ solid.matrix
            )
            yield solid, own[rows], fractions, mesh.normals[triangles] @ solid.matrix.T

    def surface(self, shape: Shape) -> TriangleMesh:
        """Return a solid's triangles, in its own frame."""
        if shape not in self._surfaces:
            self._surfaces[shape] = surface_mesh(shape)
        return self._surfaces[shape]


def _crossings(mesh: TriangleMesh, starts: Floats, motions: Floats) -> tuple[Indices, Floats, Indices]:
    """Return each segment that crosses a triangle from either side, how far along it does so, and the triangle."""
    rows, triangles = mesh.tree.crossed(starts, motions)
    corners = mesh.corners(triangles) - starts[rows, None]
    normals = mesh.normals[triangles]
    sides = dot(cross(corners, corners[:, [1, 2, 0]]), motions[rows, None])
    gaps = dot(corners[:, 0], normals)
    closing = dot(motions[rows], normals)
    crosses = ((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & (gaps * closing >= 0)
    crosses &= np.abs(gaps) < np.abs(closing)
    return rows[crosses], gaps[crosses] / closing[crosses], triangles[crosses]


def _record(sight: Sight, rays: Indices, distances: Floats, is_back: Mask) -> None:
    np.minimum.at(sight.front, rays[~is_back], distances[~is_back])
    order = np.lexsort((np.where(is_back, distances + _FLUSH, distances), rays))
    rays, distances, steps = rays[order], distances[order], np.where(is_back[order], 1, -1)
    total = steps.cumsum()
    is_out = total > (total - steps)[rays.searchsorted(rays)]
    np.minimum.at(sight.back, rays[is_out], distances[is_out])
