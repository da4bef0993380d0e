"""Which shells touch, and how their triangles lie to each other."""

from __future__ import annotations

import numpy as np

from jolt_assets._cook.merge.arrays import TOLERANCE, WALKABLE, components, encloses, grouped, normalised, overlapping
from jolt_assets._cook.merge.shells import Kind, Shells
from jolt_assets._geometry.vectors import Floats, Indices, Mask

_PAIRS_AT_ONCE = 20_000
_PARALLEL = 0.999


class Contacts:
    """The relations between the triangles of shells that touch. Each is a pair of arrays: triangles, and partners."""

    def __init__(self, shells: Shells) -> None:
        self._shells = shells
        shell_of = shells.shell_of
        triangles, others = overlapping(shells.bounds, shells.shell_bounds)
        is_candidate = (shell_of[triangles] != others) | shells.is_tangled[triangles]
        triangles, others = triangles[is_candidate], others[is_candidate]
        near = np.unique(triangles)
        a, b = (near[side] for side in overlapping(shells.bounds[near], shells.bounds[near]))
        a, b = a[a < b], b[a < b]

        self.cluster_of = self._clusters(a, b)
        """A label for each shell, the same for all that touch, directly or through others."""
        together = self.cluster_of[shell_of[a]] == self.cluster_of[shell_of[b]]
        a, b = a[together], b[together]
        # What lies wholly within a solid touches nothing, and stays: it may be a room within a building's outside.
        buries = (shells.kinds[others] != Kind.SHEET) & (
            self.cluster_of[shell_of[triangles]] == self.cluster_of[others]
        )
        triangles, others = triangles[buries], others[buries]
        is_clear, is_inside = _clear_of_surface(shells, triangles, others)
        self.solids = triangles[~is_clear], others[~is_clear]
        """Triangles, and the shells that may bury them."""
        self.swallowed = triangles[is_inside]
        """The triangles that are known to be deep within a solid."""

        facing = np.einsum("ij,ij->i", shells.normals[a], shells.normals[b])
        self.flush = self._coplanar(a[facing > _PARALLEL], b[facing > _PARALLEL])
        """Neighbours that lie in one plane and face the same way."""
        self.pressed = self._pressed(*_both_ways(*self._coplanar(a[facing < -_PARALLEL], b[facing < -_PARALLEL])))
        """Triangles, and those that lie face to face with them and hide them."""
        self.hanging = self._hanging(*_both_ways(a, b))
        """Steep triangles, and the floors without a solid beneath them from which they hang."""

    def _clusters(self, a: Indices, b: Indices) -> Indices:
        shells = self._shells
        labels = np.arange(len(shells.members))
        # One contact is enough to join two shells, so samples from all over settle most pairs without a test.
        while (apart := labels[shells.shell_of[a]] != labels[shells.shell_of[b]]).any():
            a, b = a[apart], b[apart]
            sample = np.arange(0, len(a), len(a) // _PAIRS_AT_ONCE + 1)
            met = sample[_touch(shells.corners[a[sample]], shells.corners[b[sample]])]
            labels = components(len(labels), labels[shells.shell_of[a[met]]], labels[shells.shell_of[b[met]]])[labels]
            a, b = np.delete(a, sample), np.delete(b, sample)
        return labels

    def _heights(self, triangles: Indices, planes: Indices) -> Floats:
        """Return how far the corners of some triangles are in front of the planes of others."""
        corners = self._shells.corners
        heights: Floats = np.einsum(
            "ijk,ik->ij", corners[triangles] - corners[planes, :1], self._shells.normals[planes]
        )
        return heights

    def _coplanar(self, a: Indices, b: Indices) -> tuple[Indices, Indices]:
        # Either way round, since a small triangle's plane is not exact far from it.
        apart = np.minimum(np.abs(self._heights(a, b)).max(axis=1), np.abs(self._heights(b, a)).max(axis=1))
        return a[apart <= TOLERANCE], b[apart <= TOLERANCE]

    def _pressed(self, a: Indices, b: Indices) -> tuple[Indices, Indices]:
        """Keep the pairs in which b is a solid's, or a is a solid's underside. Two sheets may be a wall's two sides."""
        shells = self._shells
        is_solid = shells.kinds[shells.shell_of] >= Kind.CONVEX
        hides = (is_solid[b] | (is_solid[a] & (shells.normals[a, 2] < -WALKABLE))) & (
            shells.shell_of[a] != shells.shell_of[b]
        )
        return a[hides], b[hides]

    def _hanging(self, a: Indices, b: Indices) -> tuple[Indices, Indices]:
        shells = self._shells
        is_steep = np.abs(shells.normals[:, 2]) <= WALKABLE
        is_thin_floor = (shells.normals[:, 2] > WALKABLE) & (shells.kinds[shells.shell_of] < Kind.CONVEX)
        wanted = is_steep[a] & is_thin_floor[b]
        a, b = a[wanted], b[wanted]
        hangs = np.abs(self._heights(a, b).max(axis=1)) <= TOLERANCE
        hangs &= self._heights(b, a).max(axis=1) > TOLERANCE  # the floor goes on in front of it
        return a[hangs], b[hangs]


def _clear_of_surface(shells: Shells, triangles: Indices, solids: Indices) -> tuple[Mask, Mask]:
    """Return which triangles are well away from a concave solid's surface, and which of those are inside it.

    One test settles a whole run of them, where cutting a rock in the plane of each would take quadratic time.
    """
    is_clear = np.zeros(len(triangles), bool)
    is_inside = np.zeros(len(triangles), bool)
    concave = np.flatnonzero(shells.kinds[solids] == Kind.CONCAVE)
    for own, pairs in zip(shells.members, grouped(concave, solids[concave], len(shells.members)), strict=True):
        if not len(pairs):
            continue
        clear = np.delete(pairs, overlapping(shells.bounds[triangles[pairs]], shells.bounds[own])[0])
        is_clear[clear] = True
        bounds = shells.bounds[triangles[clear]]
        _, firsts, runs = np.unique(components(len(clear), *overlapping(bounds, bounds, 0)), True, True)
        is_inside[clear] = np.array([encloses(shells.corners[own], low) for low in bounds[firsts, 0]], bool)[runs]
    return is_clear, is_inside


def _both_ways(a: Indices, b: Indices) -> tuple[Indices, Indices]:
    return np.concatenate([a, b]), np.concatenate([b, a])


def _touch(first: Floats, second: Floats) -> Mask:
    """Return which pairs of triangles no axis separates by more than the tolerance."""
    second = second - first[:, :1]
    first = first - first[:, :1]
    edges = [np.roll(corners, -1, axis=1) - corners for corners in (first, second)]
    normals = [np.cross(sides[:, :1], sides[:, 1:2]) for sides in edges]
    outward = [np.cross(sides, normal) for sides, normal in zip(edges, normals, strict=True)]
    across = np.cross(edges[0][:, :, None], edges[1][:, None]).reshape(-1, 9, 3)
    axes = normalised(np.concatenate([*normals, *outward, across], axis=1)).transpose(0, 2, 1)
    one, other = first @ axes, second @ axes
    gaps = np.maximum(one.min(axis=1) - other.max(axis=1), other.min(axis=1) - one.max(axis=1))
    touch: Mask = gaps.max(axis=1) <= TOLERANCE
    return touch
