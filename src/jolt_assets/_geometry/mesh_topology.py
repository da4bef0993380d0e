"""How a mesh's triangles join: edges, seams and sides.

Half-edge h runs from corner h % 3 of triangle h // 3 to the next corner.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.clusters import coincident_leaders, label_components
from jolt_assets._geometry.compaction import used_vertices
from jolt_assets._geometry.mesh_sanitize import cyclic_keys
from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross, dot


@dataclass(frozen=True)
class Edges:
    """The half-edges of a mesh, grouped by the two vertices that they share."""

    first: Indices
    second: Indices
    """The other half of each edge in `first`. These are the edges that have exactly two."""
    same_way: Mask
    """For each such pair, whether both run the same way, so that their triangles disagree on the front."""
    open: Indices
    """The half-edges that no other triangle shares."""


def find_seams(points: Floats, triangles: Indices) -> tuple[Mask, Indices]:
    """Return which triangles meet a neighbour without sharing its vertices, and the triangles with no such seam."""
    on_seam = np.zeros(len(triangles), bool)
    open_edges = find_edges(triangles).open
    welded = _weld_open_edges(points, triangles, open_edges)
    if welded is None:
        return on_seam, triangles
    _, group, sharers = np.unique(edge_keys(welded)[open_edges], return_inverse=True, return_counts=True)
    # A face's rim meets that of its own back, which is no seam.
    own_back = two_sided_triangles(welded)[open_edges // 3]
    on_seam[open_edges[sharers[group] > 1 + own_back] // 3] = True
    return on_seam, welded


def find_edges(triangles: Indices) -> Edges:
    """Return the edges that two triangles share, and those on a rim.

    trimesh's `face_adjacency` has the same pairs, but neither the half-edges nor the way that they run.
    """
    ordered, order = _by_edge(triangles)
    begins = np.ones(len(order) + 2, bool)
    begins[1:-2] = ordered[1:] != ordered[:-1]
    pairs = np.flatnonzero(begins[:-2] & ~begins[1:-1] & begins[2:])
    first, second = order[pairs], order[pairs + 1]
    starts = triangles.ravel()
    return Edges(first, second, starts[first] == starts[second], order[begins[:-2] & begins[1:-1]])


def touching_half_edges(triangles: Indices) -> tuple[Indices, Indices]:
    """Return pairs of half-edges that join the same two vertices. Of up to four on one edge, every pair is given."""
    ordered, order = _by_edge(triangles)
    steps = [(np.flatnonzero(ordered[step:] == ordered[:-step]), step) for step in (1, 2, 3)]
    return np.concatenate([order[at] for at, _ in steps]), np.concatenate([order[at + step] for at, step in steps])


def turned(triangles: Indices, which: Mask) -> Indices:
    """Return the triangles with some reversed. The first corner stays first, so Jolt's float32 area is the same."""
    result = triangles.copy()
    result[which] = triangles[which][:, [0, 2, 1]]
    return result


def sides(count: int, one: Indices, other: Indices, disagree: Mask) -> tuple[Indices, Mask, Mask]:
    """Group linked triangles into surfaces, and part each surface into the two sets that are wound alike.

    Returns each triangle's surface, as its first triangle; whether it is wound against that one; and whether the
    surface is twisted, as a Möbius strip is, so that no reversing makes all its links agree.
    """
    if not disagree.any():
        return label_components(count, one, other), np.zeros(count, bool), np.zeros(count, bool)
    # Node t is a triangle as wound and node t + count its reverse; linked nodes agree.
    twist = np.where(disagree, count, 0)
    starts, ends = np.concatenate([one, one + count]), np.concatenate([other + twist, other + count - twist])
    as_wound, as_reversed = label_components(2 * count, starts, ends).reshape(2, -1)
    return np.minimum(as_wound, as_reversed), as_wound > as_reversed, as_wound == as_reversed


def label_shells(vertex_count: int, triangles: Indices) -> Indices:
    """Return a label for each triangle, shared by those that hang together, if only by a vertex."""
    from trimesh.geometry import faces_to_edges
    from trimesh.graph import connected_component_labels

    labels: Indices = connected_component_labels(faces_to_edges(triangles), vertex_count).astype(np.intp)
    return labels[triangles[:, 0]]


def total_by(label: Indices, values: Floats | Mask | Indices) -> Floats:
    """Return, for each triangle, the sum of `values` over all triangles with its label."""
    return np.bincount(label, values).astype(np.float64).take(label)


def members_by(label: Indices, chosen: Mask) -> list[Indices]:
    """Return the chosen triangles' numbers, in one array for each label."""
    numbers = np.flatnonzero(chosen)
    numbers = numbers[np.argsort(label[numbers], kind="stable")]
    return np.split(numbers, np.flatnonzero(np.diff(label[numbers])) + 1) if len(numbers) else []


def joining_triangles(triangles: Indices, duplicate: Mask) -> Mask:
    """Return which triangles make up the surface. Slivers do, since a shell without them would not be closed."""
    a, b, c = triangles.T
    joining: Mask = (a != b) & (b != c) & (c != a) & ~duplicate
    return joining


def two_sided_triangles(triangles: Indices) -> Mask:
    """Return which triangles have a reversed copy."""
    front, back = cyclic_keys(np.concatenate([triangles, triangles[:, ::-1]])).reshape(2, -1)
    back.sort()  # `np.isin` takes several times as long
    found: Mask = back.take(back.searchsorted(front), mode="clip") == front
    return found


def measure_triangles(points: Floats, triangles: Indices, shell: Indices) -> tuple[Floats, Floats]:
    """Return twice each triangle's area, and six times its share of the volume of its shell, named by a triangle."""
    # Measuring from a point of the shell keeps a small, distant one precise.
    a, b, c = (points.take(corner, axis=0) for corner in triangles.T)
    normals = cross(b - a, c - a)
    return np.sqrt(dot(normals, normals)), dot(a - a.take(shell, axis=0), normals)


def edge_keys(triangles: Indices) -> Indices:
    """Return a number for each half-edge, the same for all that join the same two vertices."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    keys: Indices = np.minimum(starts, ends) * (int(starts.max(initial=0)) + 1) + np.maximum(starts, ends)
    return keys


def _by_edge(triangles: Indices) -> tuple[Indices, Indices]:
    """Return the keys of all half-edges in rising order, and the half-edge of each."""
    keys = edge_keys(triangles)
    order = np.argsort(keys, kind="stable")
    return keys[order], order


def _weld_open_edges(points: Floats, triangles: Indices, open_edges: Indices) -> Indices | None:
    """Return the triangles with coincident rim vertices merged, or None if there are none.

    Only rims are welded, so that closed shells which touch stay apart.
    """
    if not len(open_edges):
        return None
    ends = np.array([triangles.ravel()[open_edges], triangles[:, [1, 2, 0]].ravel()[open_edges]])
    rim = np.flatnonzero(used_vertices(len(points), ends))
    leaders = coincident_leaders(points[rim], limits.WELD_DISTANCE)
    if (leaders == np.arange(len(rim))).all():
        return None
    merged = np.arange(len(points))
    merged[rim] = rim[leaders]
    return merged[triangles]
