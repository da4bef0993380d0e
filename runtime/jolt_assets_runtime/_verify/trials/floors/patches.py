"""The faces of a mesh that point down, in patches that join edge to edge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.toolkit import Edges, coincident_leaders, find_edges, label_components, measure_triangles
from jolt_assets_runtime._verify.engine import Floats, Indices, Mask, TriangleMesh


@dataclass(frozen=True)
class Patches:
    faces: Indices
    label: Indices
    """For each triangle of the mesh, the first of its patch."""
    rim: Indices
    """The half-edges at which patches end."""
    is_against: Mask
    """For each of those, whether the face beyond it is wound the other way."""
    is_loose: Mask
    """For each of those, whether it lacks a single face beyond it."""


def find_patches(mesh: TriangleMesh, faces_down: Mask) -> Patches:
    """Return the patches of the faces that point down, without the undersides of sound, closed solids."""
    triangles = coincident_leaders(mesh.vertices, limits.WELD_DISTANCE)[mesh.triangles]
    edges = find_edges(triangles)
    chosen = faces_down & ~_is_on_a_solid(mesh.vertices, triangles, edges)
    one, other = edges.first // 3, edges.second // 3
    inner = chosen[one] & chosen[other]

    is_rim = chosen.repeat(3)
    is_against = np.zeros_like(is_rim)
    is_loose = np.ones_like(is_rim)
    for halves in (edges.first, edges.second):
        is_rim[halves[inner]] = False
        is_against[halves] = edges.same_way
        is_loose[halves] = False
    label = label_components(len(triangles), one[inner], other[inner])
    return Patches(np.flatnonzero(chosen), label, np.flatnonzero(is_rim), is_against[is_rim], is_loose[is_rim])


def _is_on_a_solid(vertices: Floats, triangles: Indices, edges: Edges) -> Mask:
    """Return which triangles belong to a closed shell whose faces all point outward."""
    count = len(triangles)
    one, other = edges.first[~edges.same_way] // 3, edges.second[~edges.same_way] // 3
    shell = label_components(count, one, other)
    neighbours = np.bincount(np.concatenate([one, other]), minlength=count)
    is_closed = np.bincount(shell, neighbours < 3, count) == 0
    volume = np.bincount(shell, measure_triangles(vertices, triangles, shell)[1], count)
    is_solid: Mask = (is_closed & (volume > 0))[shell]
    return is_solid
