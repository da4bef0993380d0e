"""The depth of an overlap, by the expanding polytope algorithm, for many pairs at once.

The shortest way out of an overlap leads to the point on the surface of A − B that is nearest the origin.
A polytope inside A − B is pushed out at its nearest face until that face lies on the surface.

As in GJK, a few pairs are quicker one at a time, in floats.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, Runs, find_sorted
from jolt_assets_runtime._engine.collision.supports import Difference, Farthest, Point
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, cross, dot, length, perpendicular

_MAX_POINTS: Final = 48
_MAX_FACETS: Final = 4 * _MAX_POINTS  # twice what a polytope can have: past it, rounding has torn the surface
_TOLERANCE: Final = 1e-5  # m, and as a share of the depth
_TETRAHEDRON: Final = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
_NEXT: Final = np.array([1, 2, 0])
_NO_FACE: Final = 1e100
_SLIVER_SINE: Final = 1e-10
_IN_FRONT: Final = _TOLERANCE * 1e-4  # m
_NARROWEST_BATCH: Final = 12

_Facet: TypeAlias = tuple[float, float, float, float, int, int, int]
"""One facet's distance, normal and corners."""


@dataclass
class _Facets(Columns):
    """The triangles of all the polytopes, in order of pair."""

    pair: Indices
    corners: Indices
    normal: Floats
    distance: Floats
    """The distance from the origin. It is negative while the origin is outside, so such a facet goes first."""


def deepest_points(difference: Difference, start: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each pair's normal from A to B, deepest point of A, and depth. `start` is a unit guess."""
    if len(start) < _NARROWEST_BATCH:
        ends = [_expand_alone(difference.alone(row), guess) for row, guess in enumerate(start.tolist())]
        normal, corners, depth = map(np.array, zip(*ends, strict=True))
    else:
        normal, corners, depth = _expand_together(difference, start)
    depth[np.isinf(depth)] = 0  # two solids so small that their difference has no facets
    return normal, _point_on_a(corners, normal), depth


def _expand_together(difference: Difference, start: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each pair's normal, the (3, 6) corners of its nearest facet, and its depth."""
    count = len(start)
    points = np.zeros((count, _MAX_POINTS, 6))
    points[:, :4] = _tetrahedra(difference, start)
    facets = _facets(points, np.arange(count).repeat(4), np.tile(_TETRAHEDRON, (count, 1)))
    normal = start.copy()
    depth = np.full(count, np.inf)
    corners = np.zeros((count, 3), np.intp)

    searching = np.arange(count)
    for newest in range(4, _MAX_POINTS):
        runs = Runs(facets.pair)
        nearest = facets.take(runs.argmax(-facets.distance))
        pairs = nearest.pair
        if len(pairs) < len(searching):
            kept = searching.searchsorted(pairs)
            searching = pairs
            difference = difference.take(kept)
        points[pairs, newest] = farthest = difference(nearest.normal.T).T
        reached = dot(farthest[:, :3], nearest.normal)
        # Every direction tried is a way out, so a search that runs out of points still has the best so far.
        sound = nearest.distance < _NO_FACE
        growing = sound & (reached - nearest.distance > _TOLERANCE * (1 + reached))
        better = sound & (reached < depth[pairs] + np.where(growing, 0, _TOLERANCE))
        improved = pairs[better]
        best = better.nonzero()[0]
        normal[improved], corners[improved] = nearest.normal.take(best, axis=0), nearest.corners.take(best, axis=0)
        depth[improved] = reached[best]
        if not np.count_nonzero(growing):
            break
        facets = _grown(facets.where(growing[runs.run_of]), points, newest)
        if not len(facets):
            break
    return normal, points[np.arange(count)[:, None], corners], depth


def _tetrahedra(difference: Difference, start: Floats) -> Floats:
    """Four points that span a volume, with the last in front of the first three."""

    def farthest_from(base: Floats, directions: Floats) -> Floats:
        ahead, behind = difference(directions.T).T, difference(-directions.T).T
        return np.where(dot((ahead + behind - 2 * base)[:, :3], directions)[:, None] >= 0, ahead, behind)

    first, second = difference(start.T).T, difference(-start.T).T
    line = (second - first)[:, :3]
    third = farthest_from(first, perpendicular(line))
    normal = cross(line, (third - first)[:, :3])
    fourth = farthest_from(first, normal)
    points = np.stack([first, second, third, fourth], axis=1)
    behind = dot((fourth - first)[:, :3], normal) < 0
    points[behind, :2] = points[behind, 1::-1]
    return points


def _facets(points: Floats, pairs: Indices, corners: Indices) -> _Facets:
    p, q, r = points[pairs, corners.T, :3]
    one, other = q - p, r - p
    area = cross(one, other)
    size = length(area)
    normal = area / (size + TINY)[:, None]
    is_sliver = size <= _SLIVER_SINE * np.sqrt(dot(one, one) * dot(other, other))
    return _Facets(pairs, corners, normal, np.where(is_sliver, _NO_FACE, dot(normal, p)))


def _grown(facets: _Facets, points: Floats, newest: int) -> _Facets:
    """Replace the facets that the newest point sees with a fan from their outline to it."""
    seen = dot(facets.normal, points[facets.pair, newest, :3]) > facets.distance + _IN_FRONT
    pairs = facets.pair[seen].repeat(3)
    starts = facets.corners[seen]
    starts, ends = starts.ravel(), starts.take(_NEXT, axis=1).ravel()
    base = pairs * _MAX_POINTS**2
    edges = np.sort(base + starts * _MAX_POINTS + ends)
    outline = ~find_sorted(edges, base + ends * _MAX_POINTS + starts)[1]  # the edges that no seen facet walks back
    corners = np.array([starts, ends, np.full(len(starts), newest)]).T[outline]
    joined = _Facets.join([facets.where(~seen), _facets(points, pairs[outline], corners)])
    return joined.take(joined.pair.argsort(kind="stable"))


def _expand_alone(farthest: Farthest, start: Point) -> tuple[Point, list[Point], float]:
    """Return what `_expand_together` does, for one pair."""
    points = _tetrahedron(farthest, start)
    facets = [_facet(points, *corners) for corners in _TETRAHEDRON.tolist()]
    best = start, [points[0]] * 3, math.inf
    while 0 < len(facets) <= _MAX_FACETS and len(points) < _MAX_POINTS:
        distance, x, y, z, i, j, k = min(facets)
        if distance == _NO_FACE:
            break
        points.append(farthest(x, y, z))
        px, py, pz = points[-1][:3]
        reached = px * x + py * y + pz * z
        growing = reached - distance > _TOLERANCE * (1 + reached)
        if reached < best[2] + (0 if growing else _TOLERANCE):
            best = (x, y, z), [points[i], points[j], points[k]], reached
        if not growing:
            break
        unseen = []
        edges: list[tuple[int, int]] = []
        for facet in facets:
            distance, x, y, z, i, j, k = facet
            if px * x + py * y + pz * z > distance + _IN_FRONT:
                edges += (i, j), (j, k), (k, i)
            else:
                unseen.append(facet)
        facets = unseen + [_facet(points, i, j, len(points) - 1) for i, j in edges if (j, i) not in edges]
    return best


def _tetrahedron(farthest: Farthest, start: Point) -> list[Point]:
    """Return what `_tetrahedra` does, for one pair."""
    first, second = farthest(*start), farthest(-start[0], -start[1], -start[2])

    def farthest_from_first(x: float, y: float, z: float) -> tuple[Point, float]:
        both = farthest(x, y, z), farthest(-x, -y, -z)
        ahead, behind = ((p[0] - first[0]) * x + (p[1] - first[1]) * y + (p[2] - first[2]) * z for p in both)
        return (both[0], ahead) if ahead + behind >= 0 else (both[1], behind)

    x, y, z = (second[axis] - first[axis] for axis in range(3))
    _, _, across = min((abs(x), 0, (0.0, z, -y)), (abs(y), 1, (-z, 0.0, x)), (abs(z), 2, (y, -x, 0.0)))
    third, _ = farthest_from_first(*across)
    fourth, height = farthest_from_first(*_facet([first, second, third], 0, 1, 2)[1:4])
    return [second, first, third, fourth] if height < 0 else [first, second, third, fourth]


def _facet(points: list[Point], i: int, j: int, k: int) -> _Facet:
    p, q, r = points[i], points[j], points[k]
    ux, uy, uz = q[0] - p[0], q[1] - p[1], q[2] - p[2]
    vx, vy, vz = r[0] - p[0], r[1] - p[1], r[2] - p[2]
    x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    size = math.hypot(x, y, z)
    is_sliver = size <= _SLIVER_SINE * math.hypot(ux, uy, uz) * math.hypot(vx, vy, vz)
    size += TINY
    x, y, z = x / size, y / size, z / size
    return _NO_FACE if is_sliver else x * p[0] + y * p[1] + z * p[2], x, y, z, i, j, k


def _point_on_a(corners: Floats, normal: Floats) -> Floats:
    """Blend the corners' points of A by the weights of the origin's foot on their triangle."""
    places = corners[:, :, :3]
    weights = np.maximum(dot(cross(places[:, [1, 2, 0]], places[:, [2, 0, 1]]), normal[:, None]), TINY)
    point: Floats = np.einsum("nk,nkj->nj", weights / weights.sum(axis=1, keepdims=True), corners[:, :, 3:])
    return point
