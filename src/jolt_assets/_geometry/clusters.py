"""Grouping nodes that are linked, and points that coincide.

`validate` groups the triangles of every large mesh, so a sound one is handled by scipy, without importing trimesh.
"""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.vectors import Floats, Floats32, Indices

# A unit vector that no grid or wall of a model is likely to be square to.
_SLANTED_AXIS = np.array([0.4812118250596034, 0.5772156649015329, 0.6597387179455812])
# More points than this within welding distance along that axis may be a dense speck.
_CROWD = 48


def label_components(count: int, a: Indices, b: Indices) -> Indices:
    """Return, for each of `count` nodes, the least node that the links a[i]-b[i] join it to."""
    if not len(a):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    groups, labels = connected_components(coo_array((np.ones(len(a)), (a, b)), shape=(count, count)), directed=False)
    least = np.full(groups, count)
    np.minimum.at(least, labels, np.arange(count))
    return least[labels]


def coincident_leaders(points: Floats | Floats32, distance: float) -> Indices:
    """Return, for each point, the first of the cluster of points that lie within `distance` of each other.

    trimesh's `merge_vertices` rounds instead, and so parts two close points that round different ways.
    """
    exact = points.astype(np.float64)
    everyone = np.arange(len(points))
    places = np.einsum("ij,j->i", exact, _SLANTED_AXIS)
    distinct = np.unique(places)
    has_copies = len(distinct) < len(points)
    if not has_copies and not (np.diff(distinct) <= distance).any():
        return everyone
    # n points in one spot would make n² pairs, so one stands for all its copies, or for its part of a speck.
    if (distinct[_CROWD:] - distinct[:-_CROWD] <= distance).any():
        order = np.argsort(places, kind="stable")
        firsts, group = _equal_rows(np.round(exact[order] / (distance / 4)))
        stand_ins = order[firsts]
        links = np.hstack([_close_pairs(exact, stand_ins, distance), [order, stand_ins[group]]])
        return label_components(len(points), *links)
    firsts, group = _equal_rows(exact) if has_copies else (everyone, everyone)
    return label_components(len(points), *_close_pairs(exact, firsts, distance))[firsts[group]]


def _close_pairs(points: Floats, among: Indices, distance: float) -> Indices:
    """Return the (2, n) pairs, among some of the points, that lie within `distance` of each other."""
    from scipy.spatial import KDTree

    tree = KDTree(points[among], balanced_tree=False, compact_nodes=False)
    return among[tree.query_pairs(distance, output_type="ndarray").T]


def _equal_rows(rows: Floats) -> tuple[Indices, Indices]:
    """Return the first row of each group of equal rows, and the group of each row."""
    from trimesh.grouping import unique_rows

    firsts, groups = unique_rows((rows + 0.0).view(np.int64))  # as bits, which trimesh does not round; -0 becomes 0
    return firsts, groups
