"""Batches of convex things as collision sees them: by their farthest point, and face, in a direction."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final, Protocol, Self

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, padded
from jolt_assets_runtime._engine.collision.supports import Rounding, Support
from jolt_assets_runtime._engine.math import (
    Floats,
    Indices,
    Mask,
    cross,
    dot,
    dots,
    gathered,
    length,
    rotate,
    transform,
    unit,
    unrotate,
)
from jolt_assets_runtime._engine.shapes.table import PartTable

_CAP_CORNERS: Final = 8
_CAP_ANGLES: Final = np.arange(_CAP_CORNERS) * (2 * math.pi / _CAP_CORNERS)
_CAP_CIRCLE: Final = np.column_stack([np.cos(_CAP_ANGLES), np.sin(_CAP_ANGLES)])
_LEAST_CAP_RADIUS: Final = 1e-3  # m
_CAP_TILT: Final = math.sin(math.radians(5))  # beyond which a cap's polygon turns a corner to the contact
_LEVEL_ENDS: Final = 0.02  # m; a capsule lies on its side if its ends are this level


@dataclass
class Faces(Columns):
    """A polygon, an edge (count 2) or nothing (count 0) for each solid."""

    corners: Floats
    """(n, k, 3), counter-clockwise about the normal. Beyond its count a face repeats its last corner."""
    count: Indices
    normal: Floats


class Convexes(Protocol):
    @property
    def margin(self) -> Floats: ...
    @property
    def center(self) -> Floats: ...
    def take(self, rows: Indices) -> Self: ...
    def cores(self) -> Support: ...
    def surfaces(self) -> Support: ...
    def faces(self, directions: Floats) -> Faces:
        """The faces that look most nearly along unit directions."""


@dataclass
class Triangles(Columns):
    corners: Floats
    normal: Floats
    active_edges: Mask

    @property
    def margin(self) -> Floats:
        return np.zeros(len(self))

    @property
    def center(self) -> Floats:
        center: Floats = self.corners.sum(axis=1) / 3
        return center

    def cores(self) -> Support:
        return Support(self.corners.transpose(1, 2, 0))

    def surfaces(self) -> Support:
        return self.cores()

    def faces(self, directions: Floats) -> Faces:
        return Faces(self.corners, np.full(len(self), 3), self.normal)


@dataclass
class Solids:
    """Convex parts, in their shapes' own frames unless they are given a pose."""

    table: PartTable
    parts: Indices
    pose: tuple[Floats, Floats] | None = None
    """The matrices and offsets that place the solids."""

    @property
    def margin(self) -> Floats:
        return self.table.margin[self.parts]

    @property
    def center(self) -> Floats:
        center = self.table.center.take(self.parts, axis=0)
        return center if self.pose is None else rotate(self.pose[0], center) + self.pose[1]

    def take(self, rows: Indices) -> Solids:
        pose = self.pose and (self.pose[0].take(rows, axis=0), self.pose[1].take(rows, axis=0))
        return Solids(self.table, self.parts[rows], pose)

    def cores(self) -> Support:
        return self._support(self.table.core_span, self.margin[:, None, None])

    def surfaces(self) -> Support:
        return self._support(self.table.outer_span, 0.0)

    def planes(self) -> tuple[Indices, Floats]:
        """Return the (n, k) rows of polytopes' planes in the table, and the planes in their own frames."""
        rows = padded(*self.table.plane_span.take(self.parts, axis=0).T)
        return rows, self.table.planes.rows.take(rows, axis=0)

    def faces(self, directions: Floats) -> Faces:
        local = directions if self.pose is None else unrotate(self.pose[0], directions)
        is_round = self.table.is_round[self.parts]
        round_count = np.count_nonzero(is_round)
        if not round_count:
            faces = self._flat_faces(local)
        elif round_count == len(is_round):
            faces = self._round_faces(local)
        else:
            rounds, flats = is_round.nonzero()[0], (~is_round).nonzero()[0]
            both = [self.take(rounds)._round_faces(local[rounds]), self.take(flats)._flat_faces(local[flats])]
            width = max(some.corners.shape[1] for some in both)
            for some in both:
                some.corners = some.corners.take(np.arange(width), axis=1, mode="clip")
            faces = Faces.join(both).take(np.concatenate([rounds, flats]).argsort())
        if self.pose is None:
            return faces
        return Faces(transform(faces.corners, *self.pose), faces.count, rotate(self.pose[0], faces.normal))

    def _points(self, spans: Indices) -> Floats:
        points: Floats = self.table.points.rows.take(padded(*spans.T), axis=0)
        return points

    def _support(self, spans: Indices, inset: Floats | float) -> Support:
        rows = padded(*spans.take(self.parts, axis=0).T).T
        points = self._turned(self.table.points.rows.take(rows, axis=0))
        if self.pose is not None:
            points += np.ascontiguousarray(self.pose[1].T)
        radii = self.table.radii.take(self.parts, axis=0)
        if np.count_nonzero(radii):
            radii = np.maximum(radii - inset, 0)
        if not np.count_nonzero(radii):
            return Support(points)
        rims = self._turned(self.table.frame[self.parts, :2].swapaxes(0, 1))
        balls, discs = radii.T[:, :, None].copy()
        return Support(points, Rounding(points[:2].copy(), rims, discs, balls if np.count_nonzero(balls) else None))

    def _turned(self, vectors: Floats) -> Floats:
        """Return (k, n, 3) vectors of the solids' own frames, turned by their poses, as (k, 3, n)."""
        turned: Floats = np.ascontiguousarray(vectors.swapaxes(1, 2))
        if self.pose is not None:
            turned = np.einsum("ijn,kjn->kin", np.ascontiguousarray(self.pose[0].transpose(1, 2, 0)), turned)
        return turned

    def _flat_faces(self, directions: Floats) -> Faces:
        rows, planes = self.planes()
        best = rows[:, 0] + dots(planes[:, :, :3], directions).argmax(axis=1)
        spans = self.table.polygons.rows.take(best, axis=0)
        return Faces(self._points(spans), spans[:, 1], self.table.planes.rows[best, :3])

    def _round_faces(self, directions: Floats) -> Faces:
        """The line along the side, or an octagon on a cap. A ball, or one end of a capsule, has no face."""
        frame, radii = gathered(self.table.frame, self.parts), gathered(self.table.radii, self.parts)
        ends = self._points(self.table.outer_span.take(self.parts, axis=0))
        axes = frame[:, 2]
        balls = radii[:, :, 0]
        discs = radii[:, :, 1]
        # By cross products, so that rounding keeps it square to the axis.
        along, across = dot(directions, axes), cross(axes, cross(directions, axes))
        radial = unit(across)
        height = dot(ends[:, 1] - ends[:, 0], axes)
        side = ends + balls[:, :, None] * directions[:, None] + discs[:, :, None] * radial[:, None]

        has_caps = discs.any(axis=1)
        side_normal = unit(radial * height[:, None] + axes * (discs[:, :1] - discs[:, 1:]))
        level = (np.abs(dot(side[:, 1] - side[:, 0], directions)) < _LEVEL_ENDS) & (height > 0)
        on_side = np.where(has_caps, dot(directions, side_normal) > np.abs(along), level)
        end = np.arange(len(along)), (along > 0).astype(np.intp)
        on_cap = ~on_side & (discs[end] > _LEAST_CAP_RADIUS)
        if not on_cap.any():
            return Faces(side, 2 * on_side, directions)

        normal = axes * np.sign(along)[:, None]
        x = np.where((length(across) > _CAP_TILT)[:, None], radial, frame[:, 0]) * discs[end][:, None]
        cap = ends[end][:, None] + _CAP_CIRCLE @ np.stack([x, cross(normal, x)], axis=1)
        corners = np.where(on_cap[:, None, None], cap, side.take(np.arange(_CAP_CORNERS), axis=1, mode="clip"))
        return Faces(corners, 2 * on_side + _CAP_CORNERS * on_cap, normal)
