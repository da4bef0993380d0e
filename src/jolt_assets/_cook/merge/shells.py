"""The connected shells of the meshes to merge, and which of them enclose something."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from jolt_assets._cook.merge.arrays import (
    TOLERANCE,
    WALKABLE,
    area_vectors,
    bounds_of,
    components,
    edge_balance,
    encloses,
    grouped,
    normalised,
    overlapping,
)
from jolt_assets._geometry.vectors import Floats, Indices, Mask

_MOST_CONVEX_TRIANGLES = 256  # the test for convexity is quadratic
_LEAST_VOLUME = 1e-9
_SMALLEST_ROOM = (2.5, 2.5, 2.2)  # m
_STANDING_ROOM = 1.8  # m
_MOST_CONTENTS = 16  # that are tried for a shell, since each takes a pass over its triangles


class Kind(IntEnum):
    """What a shell encloses."""

    SHEET = 0
    """Nothing: it is open, two-sided, a room, or the outside of a furnished place."""
    LID = 1
    """A convex solid whose underside was left out."""
    CONVEX = 2
    CONCAVE = 3


class Shells:
    """All the triangles of some welded meshes, each with its mesh and its shell."""

    def __init__(self, meshes: Sequence[tuple[Floats, Indices]]) -> None:
        offsets = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
        triangles = np.concatenate([faces + offset for (_, faces), offset in zip(meshes, offsets, strict=False)])
        self.corners: Floats = np.concatenate([vertices for vertices, _ in meshes])[triangles]
        self.areas = area_vectors(self.corners)
        self.normals = normalised(self.areas)
        self.bounds = bounds_of(self.corners)
        self.mesh_of: Indices = np.repeat(np.arange(len(meshes)), [len(faces) for _, faces in meshes])
        edges, uses, self._unmatched = edge_balance(triangles)
        self.shell_of = self._find_shells(edges)
        self.members = grouped(np.arange(len(triangles)), self.shell_of, self.shell_of.max() + 1)
        """The triangles of each shell."""
        self.shell_bounds = np.concatenate([bounds_of(self.corners[own].reshape(1, -1, 3)) for own in self.members])
        self.is_tangled = (uses > 2).any(axis=1) & ~self._is_two_sided(triangles)[self.shell_of]
        """Which triangles have an edge that several solids share, as tiles in one object do once it is welded."""
        self.kinds: Indices = np.array([self._kind(own) for own in self.members])
        self.kinds[self._furnished()] = Kind.SHEET

    def _find_shells(self, edges: Indices) -> Indices:
        """Return each triangle's shell. The closed shells of a mesh with a cavity count as one."""
        count = len(edges)
        shell_of = components(count + edges.max() + 1, np.arange(count).repeat(3), count + edges.ravel())[:count]
        is_closed = np.bincount(shell_of, self._unmatched.sum(axis=1)) == 0
        anchors = self.corners[np.unique(shell_of, return_index=True)[1], 0]
        volumes = np.bincount(shell_of, np.einsum("ij,ij->i", self.corners[:, 0] - anchors[shell_of], self.areas))
        is_hollow = np.isin(self.mesh_of, self.mesh_of[(is_closed & (volumes < -_LEAST_VOLUME))[shell_of]])
        labels = np.where(is_hollow & is_closed[shell_of], len(volumes) + self.mesh_of, shell_of)
        return np.unique(labels, return_inverse=True)[1]

    def _is_two_sided(self, triangles: Indices) -> Mask:
        """Return which shells have a reversed copy of every triangle."""
        _, places, uses = np.unique(np.sort(triangles, axis=1), axis=0, return_inverse=True, return_counts=True)
        return np.asarray(np.bincount(self.shell_of, uses[places.ravel()] == 1) == 0)

    def _kind(self, own: Indices) -> Kind:
        corners = self.corners[own] - self.corners[own[0], 0]
        rim = corners[self._unmatched[own] > 0]
        if not len(rim):
            if (corners[:, 0] * self.areas[own]).sum() <= _LEAST_VOLUME:
                return Kind.SHEET
            is_plain = not self.is_tangled[own].any() and _is_convex(corners, self.normals[own])
            return Kind.CONVEX if is_plain else Kind.CONCAVE
        up = normalised(self.areas[own].sum(axis=0))  # the missing faces' normal, reversed
        is_lid = up[2] > WALKABLE and np.ptp(rim @ up) <= TOLERANCE < np.ptp(corners @ up)
        return Kind.LID if is_lid and _is_convex(corners, self.normals[own]) else Kind.SHEET

    def _furnished(self) -> list[int]:
        """Return the shells that hold another, with room to stand: a sky box, or the outside of a building.

        A mesh is hollow in Jolt, so the game may go on in there, and what is inside must not count as buried.
        """
        low, high = self.shell_bounds.transpose(1, 0, 2)
        roomy = np.flatnonzero((self.kinds != Kind.SHEET) & (high - low >= _SMALLEST_ROOM).all(axis=1))
        if not len(roomy):
            return []
        inner, which = overlapping(self.shell_bounds, self.shell_bounds[roomy])
        outer = roomy[which]
        tops = np.column_stack([(low + high)[inner, :2] / 2, high[inner, 2]])
        heads = tops.copy()
        heads[:, 2] = np.maximum(tops[:, 2], low[inner, 2] + _STANDING_ROOM)
        # Furniture may be sunk into the floor, so only its top has to be within.
        is_within = ((low[inner] >= low[outer] - TOLERANCE) & (high[inner] <= high[outer] + TOLERANCE))[:, :2].all(1)
        is_within &= (tops[:, 2] > low[outer, 2] + TOLERANCE) & (heads[:, 2] < high[outer, 2] - TOLERANCE)
        furnished = []
        for shell, pairs in zip(roomy, grouped(np.flatnonzero(is_within), which[is_within], len(roomy)), strict=True):
            corners = self.corners[self.members[shell]]
            tried = pairs[:: len(pairs) // _MOST_CONTENTS + 1]
            if any(encloses(corners, tops[pair]) and encloses(corners, heads[pair]) for pair in tried):
                furnished.append(int(shell))
        return furnished


def _is_convex(corners: Floats, normals: Floats) -> bool:
    if len(corners) > _MOST_CONVEX_TRIANGLES:
        return False
    heights = corners.reshape(-1, 3) @ normals.T - (corners[:, 0] * normals).sum(axis=1)
    return bool(heights.max() <= TOLERANCE / 10)
