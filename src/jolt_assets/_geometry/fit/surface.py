"""Points spread over triangles, and the nearest point of those triangles to any other.

trimesh has both, but its samples are random and miss slivers, and its nearest point needs rtree.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from jolt_assets._geometry.vectors import Floats, Indices, cross, dot

_MANY_SAMPLES = 100_000
_TINY_DETAILS = 3
# In spacings: no point of a triangle is farther than this from one of its samples.
_SAMPLE_REACH = 1.12
_NEIGHBOURS_TRIED = (1, 8, 64, 256)
# Beyond so many spacings, the nearest sample's triangle is within 2% of the nearest one.
_CLOSE_SPACINGS = 4
_PAIRS_AT_ONCE = 100_000


def lengths(vectors: Floats) -> Floats:
    """Return the lengths along the last axis."""
    return np.sqrt(dot(vectors, vectors))


def directions(vectors: Floats) -> Floats:
    """Return the vectors at unit length. A zero vector stays zero."""
    return vectors / np.maximum(lengths(vectors), 1e-150)[..., None]


def area_vectors(corners: Floats) -> Floats:
    """Return the normals of (n, 3, 3) triangles, each as long as its triangle's area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def cube_numbers(points: Floats, size: float) -> Indices:
    """Return a number for each point, which it shares with those in the same cube of a lattice."""
    low = points.min(axis=0)
    size = max(size, float((points.max(axis=0) - low).max()) / 2**20)  # so that the number fits in 63 bits
    x, y, z = ((points - low) / size + 0.5).astype(np.intp).T
    numbers: Indices = (x * (y.max() + 1) + y) * (z.max() + 1) + z
    return numbers


def one_per_cube(points: Floats, size: float) -> Indices:
    """Return the index of the first point in each cube of a lattice."""
    if not len(points):
        return np.empty(0, np.intp)
    numbers = cube_numbers(points, size)
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    return np.sort(order[np.diff(numbers, prepend=-1) > 0])


def spread_over(corners: Floats, spacing: float) -> tuple[Floats, Indices]:
    """Return points at most `spacing` apart on (n, 3, 3) triangles, corners included, and each one's triangle."""
    sides = lengths(np.roll(corners, -1, axis=1) - corners)
    # Rows run parallel to the longest side, so a sliver costs no more than its length.
    longest = sides.argmax(axis=1)
    a, b, apex = (corners[np.arange(len(corners)), (longest + turn) % 3] for turn in range(3))
    heights = lengths(cross(directions(b - a), apex - a))
    triangle, rise = _steps(np.maximum(np.ceil(heights / spacing), 1))
    starts = a[triangle] + rise[:, None] * (apex - a)[triangle]
    spans = (1 - rise[:, None]) * (b - a)[triangle]
    row, along = _steps(np.ceil(lengths(spans) / spacing))
    return starts.take(row, axis=0) + along[:, None] * spans.take(row, axis=0), triangle[row]


def _steps(intervals: Floats) -> tuple[Indices, Floats]:
    """Return the even steps from 0 to 1 for each count of intervals, and which count each belongs to."""
    counts = intervals.astype(np.intp) + 1
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, (np.arange(len(owner)) - (counts.cumsum() - counts)[owner]) / np.maximum(intervals, 1)[owner]


def closest_on_triangles(points: Floats, corners: Floats) -> Floats:
    """Return the point of each triangle that is closest to the point of the same index."""
    sides = np.roll(corners, -1, axis=1) - corners
    offsets = points[:, None] - corners
    normals = directions(cross(sides[:, 0], sides[:, 1]))
    closest = points - normals * dot(offsets[:, 0], normals)[:, None]
    beside = np.flatnonzero((dot(cross(sides, offsets), normals[:, None]) <= 0).any(axis=1))
    sides, offsets = sides[beside], offsets[beside]
    along = np.clip(dot(offsets, sides) / np.maximum(dot(sides, sides), 1e-300), 0, 1)
    gaps = offsets - along[..., None] * sides
    closest[beside] = points[beside] - gaps[np.arange(len(beside)), dot(gaps, gaps).argmin(axis=1)]
    return closest


class Surface:
    """Triangles with samples `spacing` apart. Tiny triangles of a dense mesh share one for each `detail`.

    With `quick`, a distance among crowded slivers may be up to a spacing too long.
    """

    def __init__(self, corners: Floats, spacing: float, detail: float, *, quick: bool = False) -> None:
        self._neighbours_tried = _NEIGHBOURS_TRIED[:2] if quick else _NEIGHBOURS_TRIED
        self.corners = corners
        longest = lengths(corners - np.roll(corners, 1, axis=1)).max(axis=1)
        self._spacing = min(spacing, max(float(longest.max(initial=0)), detail))
        self.points, self.triangle_of = spread_over(corners, spacing)
        if len(self.points) > _MANY_SAMPLES:
            # Only a tiny triangle can do without its samples, as its neighbours are then near enough.
            kept = longest[self.triangle_of] > _TINY_DETAILS * detail
            tiny = np.flatnonzero(~kept)
            kept[tiny[one_per_cube(self.points[tiny], detail)]] = True
            self.points, self.triangle_of = self.points[kept], self.triangle_of[kept]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points, leafsize=32, balanced_tree=False, compact_nodes=False)

    def normals(self, triangles: Indices) -> Floats:
        """Return the unit normals of some triangles."""
        return directions(area_vectors(self.corners[triangles]))

    def nearest(self, points: Floats, exact_beyond: float = np.inf) -> tuple[Floats, Indices]:
        """Return the nearest point of the surface to each point, and its triangle.

        The nearest sample may belong to a triangle that is only almost the nearest. Where that leaves a distance
        over `exact_beyond`, more samples are tried.
        """
        found, triangles = np.empty_like(points), np.empty(len(points), np.intp)
        unsure = np.arange(len(points))
        for count in self._neighbours_tried:
            if not len(unsure):
                break
            searched = np.empty(len(points))
            for block in np.array_split(unsure, len(unsure) * count // _PAIRS_AT_ONCE + 1):
                found[block], triangles[block], searched[block] = self._among_neighbours(points[block], count)
            gaps = lengths(found[unsure] - points[unsure])
            may_be_nearer = searched[unsure] < np.hypot(gaps, _SAMPLE_REACH * self._spacing)
            unsure = unsure[may_be_nearer & (gaps > exact_beyond) & (gaps < _CLOSE_SPACINGS * self._spacing)]
        return found, triangles

    def distance(self, points: Floats, exact_beyond: float = np.inf) -> Floats:
        """Return how far each point is from the surface."""
        return lengths(self.nearest(points, exact_beyond)[0] - points)

    def _among_neighbours(self, points: Floats, count: int) -> tuple[Floats, Indices, Floats]:
        """Return the nearest point and triangle among those of `count` samples, and the last sample's distance."""
        count = min(count, len(self.points))
        reaches, samples = self._tree.query(points, count)
        triangles = self.triangle_of[np.ravel(samples)]
        repeated = points.repeat(count, axis=0)
        closest = closest_on_triangles(repeated, self.corners.take(triangles, axis=0))
        best = lengths(closest - repeated).reshape(-1, count).argmin(axis=1) + count * np.arange(len(points))
        return closest[best], triangles[best], np.reshape(reaches, (-1, count))[:, -1]
