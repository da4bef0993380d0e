"""Quick proofs that small, ordinary geometry has no finding.

On a few points numpy's overhead is most of the work, and importing it takes longer than a whole small run.
Each test leaves wide margins, and False means only that the full rules must take a look.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain, combinations
from typing import TypeAlias

from jolt_assets._base import limits

Point: TypeAlias = Sequence[float]
Triangle: TypeAlias = Sequence[int]

_MOST_TRIANGLES = 128
# Several times what float32 rounding or Jolt's grid can move a vertex, as a share of the largest coordinate.
_VERTEX_SHIFT = 1e-5


def noise_floor(reach: float) -> float:
    """Return Jolt's float32 error in a distance, where `reach` is max|x| + max|y| + max|z|."""
    return 3 * 2.0**-23 * reach


def inner_radius(points: Sequence[Point]) -> float:
    """Return the radius of the ball inside a large tetrahedron of the points. The hull holds at least this."""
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


def is_plain_hull(points: Sequence[Point]) -> bool:
    """Return whether Jolt is sure to build the hull as it is."""
    if not 4 <= len(points) <= limits.MAX_HULL_VERTICES:
        return False
    reach = sum(max(map(abs, axis)) for axis in zip(*points, strict=True))
    # A convex solid that holds a ball of radius r has at most 3 / r of area for its volume.
    volume_per_area = inner_radius(points) / 3
    is_thick = limits.SAFE_HULL_SKIN * volume_per_area >= limits.HULL_TOLERANCE
    return is_thick and noise_floor(reach) <= limits.NOISY_SLAB_SKIN * volume_per_area and reach < limits.MAX_HULL_WIDTH


def is_plain_mesh(vertices: Sequence[Point], triangles: Sequence[Triangle]) -> bool:
    """Return whether a mesh is one welded surface of stout triangles, wound alike, and outward if it is closed."""
    if len(triangles) > _MOST_TRIANGLES or max(chain(*triangles)) >= len(vertices):
        return False
    owners: dict[tuple[int, int], int] = {}
    for number, (a, b, c) in enumerate(triangles):
        owners[a, b] = owners[b, c] = owners[c, a] = number
    if len(owners) < 3 * len(triangles) or not _is_one_piece(triangles, owners):
        return False

    shift = _VERTEX_SHIFT * max(map(abs, chain(*vertices)))
    least_double_area = 2 * math.sqrt(limits.MIN_CROSS_PRODUCT_SQUARED)
    volume = 0.0
    for a, b, c in triangles:
        (x, y, z), (bx, by, bz), (cx, cy, cz) = vertices[a], vertices[b], vertices[c]
        u, v = (bx - x, by - y, bz - z), (cx - x, cy - y, cz - z)
        nx, ny, nz = _cross(u, v)
        if math.hypot(nx, ny, nz) <= least_double_area + shift * (math.hypot(*u) + math.hypot(*v)):
            return False
        volume += nx * x + ny * y + nz * z

    rim = [vertices[a] for a, b in owners if (b, a) not in owners]
    if not rim:
        return volume > 0
    apart = 2 * limits.WELD_DISTANCE + shift
    return all(math.dist(p, q) > apart for p, q in combinations(rim, 2))


def is_plain_height_field(sample_count: int, heights: Sequence[float | None], cell_size: Sequence[float]) -> bool:
    """Return whether a field has the right number of heights, a solid cell, and too little relief to lose precision."""
    solid = [height for height in heights if height is not None]
    # A hole takes at most six triangles.
    has_triangles = 6 * (len(heights) - len(solid)) < 2 * (sample_count - 1) ** 2
    if len(heights) != sample_count**2 or not has_triangles or max(*solid, *cell_size) >= limits.MAX_HULL_WIDTH:
        return False
    return (max(solid) - min(solid)) / (2**limits.HEIGHT_SAMPLE_BITS - 1) <= limits.PENETRATION_SLOP


def _is_one_piece(triangles: Sequence[Triangle], owners: dict[tuple[int, int], int]) -> bool:
    reached = {0}
    pending = [0]
    while pending:
        a, b, c = triangles[pending.pop()]
        for edge in ((b, a), (c, b), (a, c)):
            if (neighbour := owners.get(edge, 0)) not in reached:
                reached.add(neighbour)
                pending.append(neighbour)
    return len(reached) == len(triangles)


def _cross(a: Point, b: Point) -> tuple[float, float, float]:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
