"""Grouping: nodes that are linked, and points that coincide."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.vectors import Floats, Floats32, Indices

# A unit vector that no grid or wall of a model is likely to be square to.
_SWEEP_AXIS = (0.4812118250596034, 0.5772156649015329, 0.6597387179455812)
# With more points than this within reach along the axis, a tree is quicker than the sweep.
_MOST_SWEEPS = 48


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


def sorted_with_order(keys: Indices) -> tuple[Indices, Indices]:
    """Keys of 0 or more in stable order, and where each came from."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting keys with their index in the low bits is several times quicker than argsort.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return packed, order


def coincident_leaders(points: Floats | Floats32, distance: float) -> Indices:
    """For each point, the first of the cluster of points that lie within `distance` of each other."""
    if len(points) < 2:
        return np.arange(len(points))
    # Points that are close are close along any line too, so only neighbours along one are compared.
    along = np.einsum("ij,j->i", points, np.array(_SWEEP_AXIS))
    along -= along.min()
    scale = 2.0 ** min(62 - len(points).bit_length(), 48) / max(float(along.max()), distance)
    along *= scale
    places, order = sorted_with_order(along.astype(np.intp))
    ordered = points.take(order, axis=0)

    # Exact copies go first, as n of them would make n² pairs.
    differs = ordered[1:] != ordered[:-1]
    is_new = np.ones(len(points), bool)
    is_new[1:] = differs[:, 0] | differs[:, 1] | differs[:, 2]
    starts = np.flatnonzero(is_new)
    firsts, distinct = order.take(starts), ordered.take(starts, axis=0).astype(np.float64)

    pairs = _pairs_by_sweep(distinct, places.take(starts), distance * scale + 2, distance)
    a, b = firsts[_pairs_by_tree(distinct, distance) if pairs is None else pairs]
    if len(a):
        firsts = label_components(len(points), a, b)[firsts]
    leaders = np.empty(len(points), np.intp)
    leaders[order] = np.repeat(firsts, np.diff(starts, append=len(points)))
    return leaders


def _pairs_by_sweep(points: Floats, places: Indices, reach: float, distance: float) -> Indices | None:
    """(2, n) close pairs among points in the order of their `places`, or None if they are too crowded."""
    if (places[_MOST_SWEEPS:] - places[:-_MOST_SWEEPS] <= reach).any():
        return None
    found = [np.empty((2, 0), np.intp)]
    near, step = np.flatnonzero(np.diff(places) <= reach), 1
    while len(near):
        gaps = points.take(near + step, axis=0) - points.take(near, axis=0)
        close = near[np.einsum("ij,ij->i", gaps, gaps) <= distance**2]
        found.append(np.stack([close, close + step]))
        step += 1
        near = near[: np.searchsorted(near, len(points) - step)]
        near = near[places.take(near + step) - places.take(near) <= reach]
    return np.concatenate(found, axis=1)


def _pairs_by_tree(points: Floats, distance: float) -> Indices:
    from scipy.spatial import KDTree  # takes longer to import than most runs take

    # Snapping keeps a dense speck from making n² pairs.
    snapped = np.round(points / (distance / 4)) + 0.0
    _, firsts, copy_of = np.unique(snapped, axis=0, return_index=True, return_inverse=True)
    near = firsts[KDTree(points[firsts]).query_pairs(distance, output_type="ndarray")]
    return np.concatenate([near.T, [np.arange(len(points)), firsts[copy_of.ravel()]]], axis=1)
