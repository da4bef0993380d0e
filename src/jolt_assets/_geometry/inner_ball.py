"""A quick proof, without numpy, that a cloud of points is stout: a ball that fits inside its hull."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

from jolt_assets import _limits as limits

Point: TypeAlias = Sequence[float]


def noise_floor(reach: float) -> float:
    """Jolt's float32 error in a distance, where `reach` is max|x| + max|y| + max|z|."""
    return 3 * 2.0**-23 * reach


def inner_radius(points: Sequence[Point]) -> float:
    """The radius of the ball inside a large tetrahedron of the points. The hull holds at least this."""
    a = max(points, key=sum)
    b = max(points, key=lambda point: math.dist(point, a))
    ax, ay, az = a
    offsets = [(x - ax, y - ay, z - az) for x, y, z in points]
    u = (b[0] - ax, b[1] - ay, b[2] - az)
    v = max(offsets, key=lambda offset: math.hypot(*_cross(u, offset)))
    nx, ny, nz = normal = _cross(u, v)
    height, w = max((abs(nx * x + ny * y + nz * z), (x, y, z)) for x, y, z in offsets)
    sides = (normal, _cross(v, w), _cross(w, u))
    # The four faces' area vectors sum to zero, and the radius is three volumes over the area.
    area = sum(math.hypot(*side) for side in sides) + math.hypot(*map(sum, zip(*sides, strict=True)))
    return height / area if area else 0.0


def is_plainly_sound(points: Sequence[Point]) -> bool:
    """Whether Jolt is sure to build the hull as it is. False means only that a closer look is needed."""
    if not 4 <= len(points) <= limits.MAX_HULL_VERTICES:
        return False
    reach = sum(max(map(abs, axis)) for axis in zip(*points, strict=True))
    tolerance = max(noise_floor(reach), limits.HULL_TOLERANCE)
    # A convex solid that holds a ball of radius r has at most 3 / r of area for its volume.
    return 3 * tolerance <= limits.SAFE_HULL_SKIN * inner_radius(points)


def _cross(a: Point, b: Point) -> tuple[float, float, float]:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
