"""The depth of an overlap, by the expanding polytope algorithm, for many pairs at once.

The shortest way out of an overlap leads to the point on the surface of A − B that is nearest the origin.
A polytope inside A − B is pushed out at its nearest face until that face lies on the surface.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, Runs, find_sorted
from jolt_assets_runtime._engine.collision.gjk import support_of_difference
from jolt_assets_runtime._engine.collision.solids import Support
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, cross, dot, length, perpendicular

_MAX_POINTS: Final = 48
_TOLERANCE: Final = 1e-5  # m, and as a share of the depth
_TETRAHEDRON: Final = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
_NEXT: Final = np.array([1, 2, 0])
_NO_FACE: Final = 1e100


@dataclass
class _Facets(Columns):
    """The triangles of all the polytopes, in order of pair."""

    pair: Indices
    corners: Indices
    normal: Floats
    distance: Floats
    """The distance from the origin. It is negative while the origin is outside, so such a facet goes first."""


def deepest_points(a: Support, b: Support, start: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each pair's normal from A to B, deepest point of A, and depth. `start` is a unit guess."""
    count = len(start)
    # A point is six numbers: its place in A − B, and the point of A that it came from.
    points = np.zeros((count, _MAX_POINTS, 6))
    points[:, :4] = _tetrahedra(a, b, start)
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
            a, b = a.take(kept), b.take(kept)
        points[pairs, newest] = farthest = support_of_difference(a, b, nearest.normal)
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

    depth[np.isinf(depth)] = 0  # two solids so small that their difference has no facets
    return normal, _point_on_a(points[np.arange(count)[:, None], corners], normal), depth


def _tetrahedra(a: Support, b: Support, start: Floats) -> Floats:
    """Four points that span a volume, with the last in front of the first three."""

    def farthest_from(base: Floats, directions: Floats) -> Floats:
        ahead, behind = support_of_difference(a, b, directions), support_of_difference(a, b, -directions)
        return np.where(dot((ahead + behind - 2 * base)[:, :3], directions)[:, None] >= 0, ahead, behind)

    first, second = support_of_difference(a, b, start), support_of_difference(a, b, -start)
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
    is_sliver = size <= 1e-10 * np.sqrt(dot(one, one) * dot(other, other))
    return _Facets(pairs, corners, normal, np.where(is_sliver, _NO_FACE, dot(normal, p)))


def _grown(facets: _Facets, points: Floats, newest: int) -> _Facets:
    """Replace the facets that the newest point sees with a fan from their outline to it."""
    seen = dot(facets.normal, points[facets.pair, newest, :3]) > facets.distance + _TOLERANCE * 1e-4
    pairs = facets.pair[seen].repeat(3)
    starts = facets.corners[seen]
    starts, ends = starts.ravel(), starts.take(_NEXT, axis=1).ravel()
    base = pairs * _MAX_POINTS**2
    edges = np.sort(base + starts * _MAX_POINTS + ends)
    outline = ~find_sorted(edges, base + ends * _MAX_POINTS + starts)[1]  # the edges that no seen facet walks back
    corners = np.array([starts, ends, np.full(len(starts), newest)]).T[outline]
    joined = _Facets.join([facets.where(~seen), _facets(points, pairs[outline], corners)])
    return joined.take(joined.pair.argsort(kind="stable"))


def _point_on_a(corners: Floats, normal: Floats) -> Floats:
    """Blend the corners' points of A by the weights of the origin's foot on their triangle."""
    places = corners[:, :, :3]
    weights = np.maximum(dot(cross(places[:, [1, 2, 0]], places[:, [2, 0, 1]]), normal[:, None]), TINY)
    point: Floats = np.einsum("nk,nkj->nj", weights / weights.sum(axis=1, keepdims=True), corners[:, :, 3:])
    return point
