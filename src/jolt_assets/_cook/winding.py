"""Turning a mesh's triangles to face the right way."""

from __future__ import annotations

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets._geometry.clusters import label_components
from jolt_assets._geometry.mesh_topology import cavities, edge_keys, measure_triangles, orient, two_sided_triangles
from jolt_assets._geometry.vectors import Floats, Indices, Mask


def turned(triangles: Indices, which: Mask) -> Indices:
    """The first corner stays first, so that Jolt's float32 area comes out the same."""
    result = triangles.copy()
    result[which] = triangles[which][:, [0, 2, 1]]
    return result


def wrongly_wound(points: Floats, triangles: Indices, *, turn_outward: bool) -> Mask:
    """Which triangles to reverse so that neighbours agree and, if wanted, closed shells face outward."""
    found = orient(points, triangles)
    wrong = found.against_neighbours & ~found.unorientable
    if wrong.any():
        # The greater area decides first, so that a room or a cavity with one wrong face stays one.
        areas, _ = measure_triangles(points, triangles, found.shell)
        shell = found.shell + 1
        wrong ^= (np.bincount(shell, np.where(wrong, areas, -areas)) > 0)[shell]
        if turn_outward:
            found = orient(points, turned(triangles, wrong))
    if not turn_outward:
        return wrong
    wrong ^= found.inside_out
    if found.has_junctions:
        wrong ^= _touching_and_inside_out(points, turned(triangles, wrong), found.shell)
    return wrong


def inside_out_before_welding(points: Floats, triangles: Indices, welded: Indices) -> Mask:
    """The closed shells that face inward, which can't be told apart once they are welded to what they touch.

    A shell that lies on its own reversed copy is two-sided on purpose.
    """
    found = orient(points, triangles)
    if not found.inside_out.any():
        return found.inside_out
    shell = found.shell + 1
    has_one_sided_face: Mask = np.bincount(shell, ~two_sided_triangles(welded))[shell] > 0
    return found.inside_out & has_one_sided_face


def _touching_and_inside_out(points: Floats, triangles: Indices, shell: Indices) -> Mask:
    """Closed solids that face inward and share an edge, or a face, with others."""
    members = np.flatnonzero(shell >= 0)
    faces, label = triangles[members], np.searchsorted(members, shell[members])
    # A solid that shares a face falls into several shells, which are closed only together.
    is_loose = ~_is_closed(faces, label)
    loose = faces[is_loose]
    group = label_components(len(points), loose[:, :2].ravel(), loose[:, 1:].ravel())[loose[:, 0]]
    _, firsts, group = np.unique(group, return_index=True, return_inverse=True)
    label[is_loose] = np.flatnonzero(is_loose)[firsts][group]

    closed = _is_closed(faces, label)
    areas, volumes = measure_triangles(points, faces, label)
    inward = closed & (np.bincount(label, volumes + limits.WELD_DISTANCE * areas) < 0)[label]
    if inward.any() and (closed & ~inward).any():
        inward &= ~cavities(points, faces, np.where(inward, label, -1), faces[closed & ~inward])
    found = np.zeros(len(triangles), bool)
    found[members] = inward
    return found


def _is_closed(triangles: Indices, label: Indices) -> Mask:
    """Whether, among the triangles with each one's label, every edge is run along equally often both ways."""
    labels, edges = np.repeat(label, 3), np.unique(edge_keys(triangles), return_inverse=True)[1]
    _, edge_of_label = np.unique(labels * len(edges) + edges, return_inverse=True)
    balance = np.bincount(edge_of_label, np.sign(triangles[:, [1, 2, 0]] - triangles).ravel())
    closed: Mask = np.bincount(labels, balance[edge_of_label] != 0)[label] == 0
    return closed
