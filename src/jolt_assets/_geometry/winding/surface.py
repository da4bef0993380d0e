"""A one-sided mesh, with the groupings and measures that judging its winding needs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.clusters import label_components
from jolt_assets._geometry.mesh_topology import (
    Edges,
    edge_keys,
    find_edges,
    measure_triangles,
    sides,
    total_by,
    touching_half_edges,
    turned,
)
from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross, dot
from jolt_assets._geometry.winding.standing import Contacts, standing_edges

# Cosines of the angle by which the surface bends at an edge. Nothing that stands on a floor leans out as far as 55°.
_LEVEL = np.cos(np.radians(30))
_SMOOTH = np.cos(np.radians(55))
_COINCIDENT = -np.cos(np.radians(1))


class Shells(NamedTuple):
    """For each triangle, the surface that it is part of, edge to edge."""

    label: Indices
    against_first: Mask
    twisted: Mask
    closed: Mask
    """Whether it has no rim, and holds a volume."""


@dataclass(frozen=True)
class Surface:
    """Triangles without repeats or reversed copies. A link is an edge that exactly two of them share."""

    points: Floats
    triangles: Indices
    up: Floats

    @cached_property
    def edges(self) -> Edges:
        return find_edges(self.triangles)

    @cached_property
    def links(self) -> Indices:
        """The (2, n) triangles on the two sides of each link."""
        return np.stack([self.edges.first, self.edges.second]) // 3

    @cached_property
    def corners(self) -> Floats:
        return self.points.take(self.triangles, axis=0)

    @cached_property
    def areas(self) -> Floats:
        """Twice each triangle's area."""
        return np.sqrt(dot(self._area_vectors, self._area_vectors))

    @cached_property
    def normals(self) -> Floats:
        return self._area_vectors / np.maximum(self.areas, np.finfo(float).tiny)[:, None]

    @cached_property
    def rise(self) -> Floats:
        """How far each triangle faces up: 1 for a floor, 0 for a wall and -1 for a ceiling."""
        return self.normals @ self.up

    @cached_property
    def is_smooth(self) -> Mask:
        """Which links join faces that continue each other, whichever way they are wound."""
        found: Mask = self._bend(self.edges.first, self.edges.second) > _SMOOTH
        return found

    @cached_property
    def patches(self) -> Indices:
        """A label for each triangle, shared by those that are linked and wound alike."""
        return self.grouped(~self.edges.same_way)

    @cached_property
    def standing(self) -> Mask:
        """Which links disagree for a sound reason: one face stands on the other, or lies in it."""
        disputed = np.flatnonzero(self.edges.same_way)
        standing = np.zeros(len(self.edges.same_way), bool)
        if not len(disputed):
            return standing
        one, other = self.links
        has_free_edge = np.bincount(self.links.ravel(), minlength=len(self.triangles)) < 3
        is_open = total_by(self._linked_sides[0], has_free_edge) > 0
        standing[disputed] = self._bend(self.edges.first[disputed], self.edges.second[disputed]) < _COINCIDENT
        folds = np.flatnonzero(self.edges.same_way & ~self.is_smooth & ~standing & is_open[one])
        if len(folds):
            # Of two faces that disagree, just one has the other in front of it: the ground.
            centres = self.corners.mean(axis=1)
            first_is_ground = dot(self.normals[one[folds]], centres[other[folds]] - centres[one[folds]]) > 0
            ground_edge = np.where(first_is_ground, self.edges.first[folds], self.edges.second[folds])
            piece = self.patches[np.where(first_is_ground, other[folds], one[folds])]
            standing[folds] = standing_edges(self.corners, Contacts(ground_edge, piece), self._sheets(), self.patches)
        return standing

    @cached_property
    def conflicts(self) -> Mask:
        """Which links have a wrongly wound triangle on one side."""
        return self.edges.same_way & ~self.standing

    @cached_property
    def is_mixed(self) -> Mask:
        """Which triangles are in a shell that has a conflict."""
        return np.isin(self.shells.label, self.shells.label[self.links[0, self.conflicts]])

    @cached_property
    def shells(self) -> Shells:
        count = len(self.triangles)
        joined = ~self.standing
        label, against_first, twisted = self._linked_sides if joined.all() else self.sides(joined)
        neighbours = np.bincount(self.links.compress(joined, axis=1).ravel(), minlength=count)
        closed = (total_by(label, neighbours < 3) == 0) & ~twisted
        if 2 * len(joined) + len(self.edges.open) < 3 * count:
            label, no_rim = _closed_across_junctions(self.triangles, label, against_first, twisted)
            # A floor tile closes the ramp on it, but is no bottom of it.
            closed |= no_rim & ~np.isin(label, label[self.links[:, self.edges.same_way]])
        if closed.any():
            areas, volumes = measure_triangles(self.points, turned(self.triangles, against_first), label)
            closed &= np.abs(total_by(label, volumes)) > limits.WELD_DISTANCE * total_by(label, areas)
        return Shells(label, against_first, twisted, closed)

    def grouped(self, links: Mask) -> Indices:
        """Return a label for each triangle, shared by those that the chosen links join."""
        return label_components(len(self.triangles), *self.links.compress(links, axis=1))

    def sides(self, links: Mask) -> tuple[Indices, Mask, Mask]:
        """Return `mesh_topology.sides` for the surfaces that the chosen links make."""
        one, other = self.links.compress(links, axis=1)
        return sides(len(self.triangles), one, other, self.edges.same_way[links])

    @cached_property
    def _linked_sides(self) -> tuple[Indices, Mask, Mask]:
        return self.sides(np.ones(len(self.edges.same_way), bool))

    @cached_property
    def _area_vectors(self) -> Floats:
        a, b, c = self.corners.transpose(1, 0, 2)
        return cross(b - a, c - a)

    def _bend(self, first: Indices, second: Indices) -> Floats:
        """Return the cosine of the angle by which the surface bends between pairs of half-edges on one edge."""
        starts = self.triangles.ravel()
        alignment = dot(self.normals[first // 3], self.normals[second // 3])
        return np.where(starts[first] == starts[second], -alignment, alignment)

    def _sheets(self) -> Indices:
        """Return a label shared by faces that continue each other, also under a wall that stands on their edge."""
        first, second = touching_half_edges(self.triangles)
        bend = self._bend(first, second)
        # At the foot of a gentle ramp, the floor goes on under it, and not up it.
        straightest = np.full(self.triangles.size, _LEVEL)
        np.maximum.at(straightest, np.concatenate([first, second]), np.tile(bend, 2))
        goes_on = bend >= np.maximum(straightest[first], straightest[second])
        return label_components(len(self.triangles), first[goes_on] // 3, second[goes_on] // 3)


def _closed_across_junctions(triangles: Indices, shell: Indices, reverse: Mask, twisted: Mask) -> tuple[Indices, Mask]:
    """Return the shells, and which triangles are in a closed one, where solids share edges or faces.

    Surfaces that are open alone count as one shell if, as they are wound, they close each other.
    """
    closed = _has_no_rim(turned(triangles, reverse), shell) & ~twisted
    rest = np.flatnonzero(~closed)
    if len(rest):
        first, second = touching_half_edges(triangles[rest])
        group = rest[label_components(len(rest), first // 3, second // 3)]
        is_mixed = total_by(group, (reverse | twisted)[rest]) > 0
        joined = _has_no_rim(triangles[rest], group) & ~is_mixed
        shell = shell.copy()
        shell[rest[joined]] = group[joined]
        closed[rest[joined]] = True
    return shell, closed


def _has_no_rim(triangles: Indices, shell: Indices) -> Mask:
    """Return which triangles are in a shell that runs along each of its edges equally often in both directions."""
    owner = shell.repeat(3)
    edge = np.unique(edge_keys(triangles), return_inverse=True)[1]
    owned_edge = np.unique(owner * len(owner) + edge, return_inverse=True)[1]
    balance = total_by(owned_edge, np.sign(triangles[:, [1, 2, 0]] - triangles).ravel())
    has_no_rim: Mask = np.bincount(owner, balance != 0)[shell] == 0
    return has_no_rim
