"""The farthest point of a convex solid in a direction, which is all that GJK and EPA know of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from jolt_assets_runtime._engine.math import TINY, Floats, Indices

Point: TypeAlias = Sequence[float]
Farthest: TypeAlias = Callable[[float, float, float], Point]
"""The support of one solid, or of one difference, for a direction given as floats."""


@dataclass
class Rounding:
    """A disc, and perhaps a ball, around each of a solid's first two points. The last axis runs over the solids."""

    centers: Floats
    """The (2, 3, n) points."""
    rims: Floats
    """Two unit vectors that span the plane of the discs, as (2, 3, n)."""
    discs: Floats
    """The (2, 1, n) radii of the discs, as `balls` has those of the balls."""
    balls: Floats | None

    def take(self, rows: Indices) -> Rounding:
        centers, rims, discs = (array.take(rows, axis=2) for array in (self.centers, self.rims, self.discs))
        return Rounding(centers, rims, discs, None if self.balls is None else self.balls.take(rows, axis=2))


class Support:
    """The farthest point of each of n solids in a direction. The last axis of every array runs over the solids."""

    def __init__(self, points: Floats, rounding: Rounding | None = None) -> None:
        """Take (k, 3, n) points."""
        self._points = np.ascontiguousarray(points)
        self._components = np.arange(3 * points.shape[2]).reshape(3, -1)
        self._rounding = rounding

    def take(self, rows: Indices) -> Support:
        return Support(self._points.take(rows, axis=2), self._rounding and self._rounding.take(rows))

    def __call__(self, directions: Floats) -> Floats:
        """Return the (3, n) farthest points in (3, n) directions."""
        points = self._points
        if rounding := self._rounding:
            # By way of the rims, so that rounding errors can't lift a direction along the axis out of the disc's plane.
            across = np.einsum("ijn,jn->in", rounding.rims, directions)
            across /= np.hypot(across[0], across[1]) + TINY
            np.add(rounding.centers, rounding.discs * np.einsum("ijn,in->jn", rounding.rims, across), out=points[:2])
            if rounding.balls is not None:
                points[:2] += rounding.balls * (directions / (np.linalg.norm(directions, axis=0) + TINY))
        farthest = np.einsum("kjn,jn->kn", points, directions).argmax(axis=0)
        found: Floats = points.take(farthest * self._components.size + self._components)
        return found

    def alone(self, row: int) -> Farthest:
        """Return the support of one solid."""
        points = self._points[:, :, row].copy()
        if rounding := self._rounding:
            discs = rounding.discs[:, 0, row].tolist()
            balls = [0.0, 0.0] if rounding.balls is None else rounding.balls[:, 0, row].tolist()
            if any(discs) or any(balls):
                return _round(rounding.centers[:, :, row].tolist(), rounding.rims[:, :, row].tolist(), discs, balls)
        listed = points.tolist()
        return lambda x, y, z: listed[points.dot((x, y, z)).argmax()]


def _round(centers: list[Point], rims: list[Point], discs: list[float], balls: list[float]) -> Farthest:
    (ux, uy, uz), (vx, vy, vz) = rims
    (px, py, pz), (qx, qy, qz) = centers

    def farthest(x: float, y: float, z: float) -> Point:
        u = ux * x + uy * y + uz * z
        v = vx * x + vy * y + vz * z
        across = math.hypot(u, v) + TINY
        size = math.hypot(x, y, z) + TINY
        rise = (qx - px) * x + (qy - py) * y + (qz - pz) * z
        end = int(rise + (discs[1] - discs[0]) * across + (balls[1] - balls[0]) * size > 0)
        cx, cy, cz = centers[end]
        u *= discs[end] / across
        v *= discs[end] / across
        ball = balls[end] / size
        return cx + u * ux + v * vx + ball * x, cy + u * uy + v * vy + ball * y, cz + u * uz + v * vz + ball * z

    return farthest


@dataclass
class Difference:
    """The sets A − B of n pairs. A point of one is six numbers: its place, and the point of A that it comes from."""

    a: Support
    b: Support

    def take(self, rows: Indices) -> Difference:
        return Difference(self.a.take(rows), self.b.take(rows))

    def __call__(self, directions: Floats) -> Floats:
        """Return the (6, n) farthest points in (3, n) directions."""
        on_a = self.a(directions)
        return np.concatenate([on_a - self.b(-directions), on_a])

    def alone(self, row: int) -> Farthest:
        """Return the support of one pair's difference."""
        of_a, of_b = self.a.alone(row), self.b.alone(row)

        def farthest(x: float, y: float, z: float) -> Point:
            ax, ay, az = of_a(x, y, z)
            bx, by, bz = of_b(-x, -y, -z)
            return ax - bx, ay - by, az - bz, ax, ay, az

        return farthest
