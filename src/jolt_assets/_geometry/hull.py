"""What Jolt makes of a cloud of points.

Its builder grows a hull from a seed tetrahedron, farthest point first, leaves out the points within
a tolerance of the hull so far, and stops at 256 vertices. An exact hull, such as Qhull's, shows none of that.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._geometry import screens
from jolt_assets._geometry.hull_growth import GrowingHull
from jolt_assets._geometry.vectors import Floats, Floats32, Indices, cross, dot

# Points within this many noise floors of one plane make a two-faced polygon.
_FLAT_NOISE_FLOORS = 6
# Needles up to about 35 noise floors wide made the builder fail, at random, or gave several times the true volume.
_LINE_NOISE_FLOORS = 64


class Flaw(Enum):
    """Why some points give no solid."""

    NO_AREA = auto()
    """The points are too few, too close together or on one line: Jolt rejects them, or builds rounding noise."""
    FLAT = auto()
    """The points lie in one plane: Jolt builds a polygon without volume, or fails."""


@dataclass(frozen=True)
class Seed:
    """The tetrahedron that Jolt's builder starts from, or the reason why there is none."""

    flaw: Flaw | None
    corners: tuple[int, ...]
    """The first tetrahedron, as indices of points."""
    noise_floor: float
    """The float32 error of a distance, in metres. It grows with the distance from the shape's origin."""
    thickness: float
    """How far the farthest point is from the plane of the first three."""

    @property
    def tolerance(self) -> float:
        return max(self.noise_floor, limits.HULL_TOLERANCE)


@dataclass(frozen=True)
class Hull:
    """A convex solid."""

    vertices: Floats
    """The (n, 3) corners."""
    triangles: Indices
    """The (m, 3) faces, counter-clockwise seen from outside."""
    cut_short: bool = False
    """Whether the vertex limit, and not the tolerance, ended the build."""

    @property
    def volume(self) -> float:
        a, b, c = (self.vertices - self.vertices[0])[self.triangles.T]
        return float(dot(a, cross(b, c)).sum() / 6)

    @property
    def area(self) -> float:
        a, b, c = self.vertices[self.triangles.T]
        return float(np.linalg.norm(cross(b - a, c - a), axis=1).sum() / 2)


def find_seed(points: ArrayLike) -> Seed:
    """Return Jolt's first tetrahedron for (n, 3) finite points, found in float32 as it does."""
    cloud: Floats32 = np.asarray(points, np.float32).reshape(-1, 3)
    if len(cloud) < 3:
        return Seed(Flaw.NO_AREA, (), 0.0, 0.0)
    noise_floor = screens.noise_floor(float(np.abs(cloud).max(axis=0).sum(dtype=np.float64)))
    with np.errstate(over="ignore", invalid="ignore"):
        a = int(dot(cloud, cloud).argmax())
        to_a = cloud[a] - cloud
        b = int(dot(to_a, to_a).argmax())
        normals = cross(to_a, cloud[b] - cloud)
        areas = dot(normals, normals)
    c = int(areas.argmax())
    if a == b or areas[c] < np.float32(limits.MIN_CROSS_PRODUCT_SQUARED):
        return Seed(Flaw.NO_AREA, (), noise_floor, 0.0)

    exact = cloud.astype(np.float64) - cloud[a]
    normal = cross(exact[b], exact[c])
    double_area = float(np.linalg.norm(normal))
    width = double_area / float(np.linalg.norm(exact[b]))
    if width <= min(_LINE_NOISE_FLOORS * noise_floor, limits.HULL_TOLERANCE):
        return Seed(Flaw.NO_AREA, (), noise_floor, 0.0)
    heights = np.abs(exact @ normal) / double_area
    d = int(heights.argmax())
    flat = heights[d] <= _FLAT_NOISE_FLOORS * noise_floor
    return Seed(Flaw.FLAT if flat else None, (a, b, c, d), noise_floor, float(heights[d]))


def engine_hull(points: ArrayLike, seed: Seed | None = None) -> Hull:
    """Return the solid that Jolt builds from points whose seed has no flaw."""
    seed = seed or find_seed(points)
    if seed.flaw:
        raise ValueError("the points enclose no volume")
    cloud = np.asarray(points, np.float32).astype(np.float64)
    hull = GrowingHull(cloud, seed.corners, seed.tolerance, seed.noise_floor)
    while (point := hull.next_point()) is not None and not hull.has_vertices(limits.MAX_HULL_VERTICES):
        hull.add(point)
    return Hull(*_corners_of(cloud, hull.triangles), cut_short=point is not None)


def exact_hull(points: ArrayLike) -> Hull:
    """Return the true hull of points that enclose a volume.

    It comes straight from Qhull: trimesh's drops the faces that have no area, and can need networkx to wind the rest.
    """
    from scipy.spatial import ConvexHull  # takes longer to import than most runs take

    cloud = np.asarray(points, np.float64)
    rounded, _ = rounded_out(cloud)
    triangles = ConvexHull(rounded).simplices.astype(np.intp)
    a, b, c = (cloud - cloud.mean(axis=0))[triangles.T]
    inward = dot(a, cross(b - a, c - a)) < 0
    triangles[inward] = triangles[inward, ::-1]
    return Hull(*_corners_of(cloud, triangles))


def rounded_out(points: Floats) -> tuple[Floats, Floats]:
    """Return the points turned and squeezed into a round cloud, and the factor that stretches each axis back.

    Qhull loses precision on thin or distant clouds, and this map keeps a hull's topology.
    """
    rounded, stretch, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return rounded, stretch


def _corners_of(cloud: Floats, triangles: Indices) -> tuple[Floats, Indices]:
    used, renumbered = np.unique(triangles, return_inverse=True)
    return cloud[used], renumbered.reshape(-1, 3)
