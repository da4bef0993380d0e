"""How a mesh's triangles join: seams, winding and shells.

Half-edge h runs from corner h % 3 of triangle h // 3 to the next corner.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets._geometry.mesh_sanitize import cyclic_keys, duplicate_triangles
from jolt_assets._geometry.vectors import Floats, Floats32, Indices, Mask, cross, dot


@dataclass(frozen=True)
class Edges:
    """The half-edges of a mesh, grouped by the two vertices that they share."""

    first: Indices
    second: Indices
    """With `first`: the two halves of each edge that has exactly two."""
    same_way: Mask
    """For each such pair, whether both run the same way, so that their triangles disagree on the front."""
    open: Indices
    """The half-edges that no other triangle shares."""


@dataclass(frozen=True)
class Orientation:
    """Which triangles face the wrong way. Two-sided faces never do."""

    against_neighbours: Mask
    """Wound against the rest of their surface: inward on a closed one, else with the smaller area."""
    inside_out: Mask
    """Part of a closed shell that faces wholly inward, and is not a cavity in another."""


@dataclass(frozen=True)
class Surface:
    """What is wrong with the way a mesh's triangles join."""

    on_seam: Mask
    """Which triangles meet a neighbour along an edge without sharing its vertices."""
    orientation: Orientation


def inspect_surface(vertices: Floats32, triangles: Indices) -> Surface:
    """The seams and winding of triangles that Jolt keeps. Winding is judged across seams too."""
    points = vertices.astype(np.float64)
    edges = find_edges(triangles)
    on_seam = np.zeros(len(triangles), bool)
    welded = _weld_open_edges(points, triangles, edges.open)
    if welded is None:
        return Surface(on_seam, orient(points, triangles, edges))
    open_keys = _edge_keys(welded)[edges.open]
    _, group, sharers = np.unique(open_keys, return_inverse=True, return_counts=True)
    # A face's rim meets that of its own back, which is no seam.
    own_back = two_sided_triangles(welded)[edges.open // 3]
    on_seam[edges.open[sharers[group] > 1 + own_back] // 3] = True
    return Surface(on_seam, orient(points, welded))


def find_edges(triangles: Indices) -> Edges:
    keys = _edge_keys(triangles)
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    begins = np.ones(len(keys) + 2, bool)
    begins[1:-2] = ordered[1:] != ordered[:-1]
    pairs = np.flatnonzero(begins[:-2] & ~begins[1:-1] & begins[2:])
    first, second = order[pairs], order[pairs + 1]
    starts = triangles.ravel()
    return Edges(first, second, starts[first] == starts[second], order[begins[:-2] & begins[1:-1]])


def two_sided_triangles(triangles: Indices) -> Mask:
    """Which triangles have a reversed copy."""
    front, back = cyclic_keys(np.concatenate([triangles, triangles[:, ::-1]])).reshape(2, -1)
    back = np.sort(back)
    found: Mask = back[np.minimum(np.searchsorted(back, front), len(back) - 1)] == front
    return found


def orient(points: Floats, triangles: Indices, edges: Edges | None = None) -> Orientation:
    """Find the triangles to reverse so that neighbours agree and closed shells face outward."""
    judged = ~two_sided_triangles(triangles)
    if edges is None:
        judged &= ~duplicate_triangles(triangles)
    against, inside_out = np.zeros((2, len(triangles)), bool)
    if judged.any():
        if edges is None or not judged.all():
            edges = find_edges(triangles[judged])
        against[judged], inside_out[judged] = _orient_one_sided(points, triangles[judged], edges)
    return Orientation(against, inside_out)


def label_components(count: int, a: Indices, b: Indices) -> Indices:
    """For each of `count` nodes, the least node that the links a[i]-b[i] join it to.

    scipy.sparse.csgraph would do, but it takes longer to import than this takes on the largest mesh.
    """
    labels = np.arange(count)
    while len(a):
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while ((jumped := labels[labels]) != labels).any():
            labels = jumped
        a, b = labels[a], labels[b]
        apart = a != b
        a, b = a[apart], b[apart]
    return labels


def _edge_keys(triangles: Indices) -> Indices:
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    keys: Indices = (np.minimum(starts, ends) << 32) | np.maximum(starts, ends)
    return keys


def _weld_open_edges(points: Floats, triangles: Indices, open_edges: Indices) -> Indices | None:
    """The triangles with coincident rim vertices merged, or None if there are none.

    Only rims are welded, so that closed shells which touch stay apart.
    """
    if not len(open_edges):
        return None
    on_rim = np.zeros(len(points), bool)
    on_rim[triangles.ravel()[open_edges]] = True
    on_rim[triangles[:, [1, 2, 0]].ravel()[open_edges]] = True
    rim = np.flatnonzero(on_rim)
    leaders = coincident_leaders(points[rim], limits.WELD_DISTANCE)
    if (leaders == np.arange(len(rim))).all():
        return None
    merged = np.arange(len(points))
    merged[rim] = rim[leaders]
    return merged[triangles]


def coincident_leaders(points: Floats, distance: float) -> Indices:
    """For each point, the first of the cluster of points that lie within `distance` of each other."""
    # Points that are close are close along any line too, and most meshes have none.
    along = np.sort(points @ np.array([0.48, 0.6, 0.64]))
    if (along[1:] - along[:-1] > distance).all():
        return np.arange(len(points))
    from scipy.spatial import KDTree

    # Exact copies go first, as n of them would make n² pairs; snapping does the same for a dense speck.
    snapped = np.round(points / (distance / 4)) + 0.0
    _, firsts, copy_of = np.unique(snapped, axis=0, return_index=True, return_inverse=True)
    near = firsts[KDTree(points[firsts]).query_pairs(distance, output_type="ndarray")]
    return label_components(len(points), near[:, 0], near[:, 1])[firsts[copy_of.ravel()]]


def _orient_one_sided(points: Floats, triangles: Indices, edges: Edges) -> tuple[Mask, Mask]:
    count = len(triangles)
    one, other = edges.first // 3, edges.second // 3
    if edges.same_way.any():
        # Node t is a triangle as wound and node t + count its reverse; linked nodes agree.
        twist = edges.same_way * count
        sides = label_components(
            2 * count, np.concatenate([one, one + count]), np.concatenate([other + twist, other + count - twist])
        )
        shell, reverse = sides.reshape(2, -1).min(axis=0), sides[:count] > sides[count:]
        one_sided_strip = sides[:count] == sides[count:]
    else:
        shell = label_components(count, one, other)
        reverse = one_sided_strip = np.zeros(count, bool)

    # Measuring from a point of the shell keeps a small, distant one precise.
    a, b, c = points[triangles.T] - points[triangles[shell, 0]]
    normals = cross(b - a, c - a)
    areas, sign = np.sqrt(dot(normals, normals)), np.where(reverse, -1, 1)
    neighbours = np.bincount(np.concatenate([one, other]), minlength=count)
    closed = (np.bincount(shell, neighbours < 3, count) == 0)[shell]
    volume = np.bincount(shell, sign * dot(a, normals), count)[shell]
    closed &= np.abs(volume) > limits.WELD_DISTANCE * np.bincount(shell, areas, count)[shell]
    reverse = reverse ^ np.where(closed, volume < 0, np.bincount(shell, sign * areas, count)[shell] < 0)
    if not reverse.any() and not one_sided_strip.any():
        return reverse, reverse

    inside_out = closed & (np.bincount(shell, ~reverse, count) == 0)[shell]
    against = reverse & ~inside_out & ~one_sided_strip
    against[one[edges.same_way & one_sided_strip[one]]] = True
    outward = closed & ~inside_out
    if inside_out.any() and outward.any():
        solid = np.where(reverse[:, None], triangles[:, ::-1], triangles)[outward]
        inside_out &= ~_cavities(points, triangles, np.where(inside_out, shell, -1), solid)
    return against, inside_out


def _cavities(points: Floats, triangles: Indices, shell: Indices, solid: Indices) -> Mask:
    """Which triangles belong to a shell (not -1) that lies wholly inside the outward-facing `solid`."""
    walls = points[solid]
    low, high = walls.min(axis=1), walls.max(axis=1)
    order = np.argsort(shell, kind="stable")
    cavity = np.zeros(len(triangles), bool)
    for members in np.split(order, np.flatnonzero(np.diff(shell[order])) + 1):
        if shell[members[0]] >= 0:
            corners = points[triangles[members].ravel()]
            extremes = corners[np.concatenate([corners.argmin(axis=0), corners.argmax(axis=0)])]
            cavity[members] = all(_is_inside(point, walls, low, high) for point in extremes)
    return cavity


def _is_inside(point: Floats, walls: Floats, low: Floats, high: Floats) -> bool:
    """Whether a ray up from the point leaves more walls than it enters."""
    # The nudge keeps the ray off the edges of a mesh that is laid out on a grid.
    x, y, z = point + limits.WELD_DISTANCE * np.array([0.0137, 0.0291, 1.0])
    near = np.flatnonzero((low[:, 0] <= x) & (x <= high[:, 0]))
    near = near[(low[near, 1] <= y) & (y <= high[near, 1])]
    corners = walls[near] - (x, y, z)
    weights = cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])[..., 2]
    facing = (weights > 0).all(axis=1).astype(int) - (weights < 0).all(axis=1)
    above = facing * dot(weights, corners[..., 2]) > 0
    return bool(facing[above].sum() > 0)
