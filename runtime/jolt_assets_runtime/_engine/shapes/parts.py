"""The convex solids that shapes are made of, in their shape's frame.

Like Jolt, collision treats a solid as a smaller *core* wrapped in a *margin*. Resting bodies overlap
by less than their margins, so the distance between cores, which is cheap to find, gives the depth.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Final, TypeAlias

import numpy as np

from jolt_assets._base.limits import PLANE_HALF_EXTENT
from jolt_assets_runtime._engine.constants import CONVEX_RADIUS
from jolt_assets_runtime._engine.math import Floats

_BOX_CORNERS: Final = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_BOX_NORMALS: Final = np.array([[-1.0, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]])
_BOX_FACES: Final = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


@dataclass(frozen=True, eq=False)
class Polytope:
    """A box, a hull, or the block under a plane."""

    points: Floats
    core: Floats
    margin: float
    center: Floats
    """The centre of mass."""
    planes: Floats
    """Each face's outward unit normal, and its dot product with the face's points, as (faces, 4)."""
    faces: tuple[tuple[int, ...], ...]
    """Indices of points, counter-clockwise seen from outside."""
    is_plane: bool = False

    @property
    def bounds(self) -> Floats:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def placed(self, matrix: Floats, offset: Floats) -> Polytope:
        normals = self.planes[:, :3] @ matrix.T
        return replace(
            self,
            points=self.points @ matrix.T + offset,
            core=self.core @ matrix.T + offset,
            center=matrix @ self.center + offset,
            planes=np.column_stack([normals, self.planes[:, 3] + normals @ offset]),
        )


@dataclass(frozen=True, eq=False)
class Round:
    """The hull of two balls, or of two discs, on one axis: a sphere, capsule, cylinder or cone."""

    points: Floats
    """The centres of the bottom and the top end, as (2, 3)."""
    core: Floats
    margin: float
    center: Floats
    frame: Floats
    """Its own X, Y and Z axes as rows. Z runs from the bottom to the top."""
    balls: Floats
    discs: Floats
    """The radii of the two end discs, as `balls` has those of the balls. One of the two pairs is zero."""

    @property
    def bounds(self) -> Floats:
        reach = self.balls[:, None] + self.discs[:, None] * np.hypot(self.frame[0], self.frame[1])
        return np.array([(self.points - reach).min(axis=0), (self.points + reach).max(axis=0)])

    def placed(self, matrix: Floats, offset: Floats) -> Round:
        return replace(
            self,
            points=self.points @ matrix.T + offset,
            core=self.core @ matrix.T + offset,
            center=matrix @ self.center + offset,
            frame=self.frame @ matrix.T,
        )


ConvexPart: TypeAlias = Polytope | Round


def box(half_extents: Floats, margin: float = CONVEX_RADIUS) -> Polytope:
    margin = min(margin, float(half_extents.min()))
    planes = np.column_stack([_BOX_NORMALS, half_extents.repeat(2)])
    core = _BOX_CORNERS * (half_extents - margin)
    return Polytope(_BOX_CORNERS * half_extents, core, margin, np.zeros(3), planes, _BOX_FACES)


def plane() -> Polytope:
    """Return the block that stands for a plane. Jolt's is solid behind its face and ends at its half extent."""
    block = box(PLANE_HALF_EXTENT * np.array([1, 1, 0.5]), margin=0.0)
    return replace(block, is_plane=True).placed(np.eye(3), np.array([0, 0, -PLANE_HALF_EXTENT / 2]))


def between_balls(top_radius: float, bottom_radius: float, span: float, center: Floats) -> Round:
    """Return the hull of two balls whose centres are `span` apart."""
    radii = np.array([bottom_radius, top_radius])
    ends = _ends(span / 2)
    if span <= abs(top_radius - bottom_radius):  # one ball holds the other
        larger = [int(radii.argmax())] * 2
        radii, ends = radii[larger], ends[larger]
    return Round(ends, ends, float(radii.min()), center, np.eye(3), radii, np.zeros(2))


def between_discs(top_radius: float, bottom_radius: float, height: float, center: Floats) -> Round:
    margin = min(CONVEX_RADIUS, top_radius, bottom_radius, height / 2)
    radii = np.array([bottom_radius, top_radius])
    return Round(_ends(height / 2), _ends(height / 2 - margin), margin, center, np.eye(3), np.zeros(2), radii)


def _ends(half_length: float) -> Floats:
    return np.array([[0, 0, -half_length], [0, 0, half_length]], np.float64)
