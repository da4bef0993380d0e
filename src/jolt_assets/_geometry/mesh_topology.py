"""How a mesh's triangles join: seams, winding and shells.

Half-edge h runs from corner h % 3 of triangle h // 3 to the next corner.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets._geometry.clusters import coincident_leaders, label_components, sorted_with_order
from jolt_assets._geometry.mesh_sanitize import cyclic_keys, duplicate_triangles
from jolt_assets._geometry.vectors import Floats, Floats32, Indices, Mask, cross, dot

__all__ = [
    "Edges",
    "Orientation",
    "Surface",
    "cavities",
    "coincident_leaders",
    "edge_keys",
    "find_edges",
    "inspect_surface",
    "label_components",
    "measure_triangles",
    "orient",
    "two_sided_triangles",
]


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
    shell: Indices
    """A label for each triangle, shared by those that join edge to edge. -1 if it is two-sided or a repeat."""
    unorientable: Mask
    """Part of a surface with only one side, such as a Möbius strip, which no reversing can mend."""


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
    open_keys = edge_keys(welded)[edges.open]
    _, group, sharers = np.unique(open_keys, return_inverse=True, return_counts=True)
    # A face's rim meets that of its own back, which is no seam.
    own_back = two_sided_triangles(welded)[edges.open // 3]
    on_seam[edges.open[sharers[group] > 1 + own_back] // 3] = True
    return Surface(on_seam, orient(points, welded))


def find_edges(triangles: Indices) -> Edges:
    ordered, order = sorted_with_order(edge_keys(triangles))
    begins = np.ones(len(order) + 2, bool)
    begins[1:-2] = ordered[1:] != ordered[:-1]
    pairs = np.flatnonzero(begins[:-2] & ~begins[1:-1] & begins[2:])
    first, second = order[pairs], order[pairs + 1]
    starts = triangles.ravel()
    return Edges(first, second, starts[first] == starts[second], order[begins[:-2] & begins[1:-1]])


def joining_triangles(triangles: Indices, duplicate: Mask) -> Mask:
    """The triangles that make up the surface. Slivers do, since a shell without them would not be closed."""
    a, b, c = triangles.T
    joining: Mask = (a != b) & (b != c) & (c != a) & ~duplicate
    return joining


def two_sided_triangles(triangles: Indices) -> Mask:
    """Which triangles have a reversed copy."""
    front, back = cyclic_keys(np.concatenate([triangles, triangles[:, ::-1]])).reshape(2, -1)
    either = np.sort(np.minimum(front, back))
    if (either[1:] != either[:-1]).all():
        alone: Mask = front == back
        return alone
    back = np.sort(back)
    found: Mask = back[np.minimum(np.searchsorted(back, front), len(back) - 1)] == front
    return found


def orient(points: Floats, triangles: Indices, edges: Edges | None = None) -> Orientation:
    """Find the triangles to reverse so that neighbours agree and closed shells face outward."""
    judged = ~two_sided_triangles(triangles)
    if edges is None:
        judged &= ~duplicate_triangles(triangles)
    if len(triangles) and judged.all():
        return _orient_one_sided(points, triangles, edges or find_edges(triangles))
    against, inside_out, unorientable = np.zeros((3, len(triangles)), bool)
    shell = np.full(len(triangles), -1)
    if judged.any():
        found = _orient_one_sided(points, triangles[judged], find_edges(triangles[judged]))
        against[judged], inside_out[judged] = found.against_neighbours, found.inside_out
        shell[judged], unorientable[judged] = np.flatnonzero(judged)[found.shell], found.unorientable
    return Orientation(against, inside_out, shell, unorientable)


def measure_triangles(points: Floats, triangles: Indices, shell: Indices) -> tuple[Floats, Floats]:
    """Twice each triangle's area, and six times its share of its shell's volume. A label is a triangle's index."""
    # Measuring from a point of the shell keeps a small, distant one precise.
    a, b, c = (points.take(corner, axis=0) for corner in triangles.T)
    normals = cross(b - a, c - a)
    return np.sqrt(dot(normals, normals)), dot(a - a.take(shell, axis=0), normals)


def edge_keys(triangles: Indices) -> Indices:
    """A number for each half-edge, the same for all that join the same two vertices."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    keys: Indices = np.minimum(starts, ends) * (int(starts.max(initial=0)) + 1) + np.maximum(starts, ends)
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


def _orient_one_sided(points: Floats, triangles: Indices, edges: Edges) -> Orientation:
    count = len(triangles)
    one, other = edges.first // 3, edges.second // 3
    has_junctions = 2 * len(one) + len(edges.open) < 3 * count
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

    neighbours = np.bincount(np.concatenate([one, other]), minlength=count)
    closed = (np.bincount(shell, neighbours < 3, count) == 0)[shell]
    if has_junctions:
        shell, closed = _closed_across_junctions(triangles, shell, reverse, one_sided_strip)
    if not closed.any() and not edges.same_way.any():
        return Orientation(reverse, reverse, shell, one_sided_strip)
    areas, volumes = measure_triangles(points, triangles, shell)
    sign = np.where(reverse, -1, 1)
    volume = np.bincount(shell, sign * volumes, count)[shell]
    closed &= np.abs(volume) > limits.WELD_DISTANCE * np.bincount(shell, areas, count)[shell]
    reverse = reverse ^ np.where(closed, volume < 0, np.bincount(shell, sign * areas, count)[shell] < 0)
    if not reverse.any() and not one_sided_strip.any():
        return Orientation(reverse, reverse, shell, one_sided_strip)

    inside_out = closed & (np.bincount(shell, ~reverse, count) == 0)[shell]
    against = reverse & ~inside_out & ~one_sided_strip
    against[one[edges.same_way & one_sided_strip[one]]] = True
    outward = closed & ~inside_out
    if inside_out.any() and outward.any():
        solid = np.where(reverse[:, None], triangles[:, ::-1], triangles)[outward]
        inside_out &= ~cavities(points, triangles, np.where(inside_out, shell, -1), solid)
    return Orientation(against, inside_out, shell, one_sided_strip)


def _closed_across_junctions(triangles: Indices, shell: Indices, reverse: Mask, twisted: Mask) -> tuple[Indices, Mask]:
    """The shells, and which triangles are in a closed one, where solids share edges or faces.

    Surfaces that are open alone count as one shell if, as they are wound, they close each other.
    """
    wound = np.where(reverse[:, None], triangles[:, ::-1], triangles)
    closed = _has_no_rim(wound, shell) & ~twisted
    rest = np.flatnonzero(~closed)
    if len(rest):
        ordered, order = sorted_with_order(edge_keys(triangles[rest]))
        shared = ordered[1:] == ordered[:-1]
        group = rest[label_components(len(rest), order[1:][shared] // 3, order[:-1][shared] // 3)]
        is_mixed = np.bincount(group, (reverse | twisted)[rest])[group] > 0
        joined = _has_no_rim(triangles[rest], group) & ~is_mixed
        shell = shell.copy()
        shell[rest[joined]], closed[rest[joined]] = group[joined], True
    return shell, closed


def _has_no_rim(triangles: Indices, shell: Indices) -> Mask:
    """Which triangles are in a shell that runs along each of its edges equally often in both directions."""
    owner = shell.repeat(3)
    edge = np.unique(edge_keys(triangles), return_inverse=True)[1]
    owned_edge = np.unique(owner * len(owner) + edge, return_inverse=True)[1]
    balance = np.bincount(owned_edge, np.sign(triangles[:, [1, 2, 0]] - triangles).ravel())
    has_no_rim: Mask = np.bincount(owner, balance[owned_edge] != 0)[shell] == 0
    return has_no_rim


def cavities(points: Floats, triangles: Indices, shell: Indices, solid: Indices) -> Mask:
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
