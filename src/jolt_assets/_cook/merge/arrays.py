"""The tolerance of merging, and the searches and groupings that its steps share."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jolt_assets._geometry.vectors import Floats, Indices

Regions: TypeAlias = NDArray[Any]
"""An array of shapely's geometries."""

TOLERANCE = 5e-4
"""The metres within which faces touch, or lie in one plane. Float32 noise stays below it for kilometres."""
WALKABLE = 0.5
"""The least Z of the normal of a face that things slide over: a slope of 60°."""

_QUERIES_AT_ONCE = 2048


def bounds_of(points: Floats) -> Floats:
    """Return the (n, 2, 3) low and high corners of (n, k, 3) sets of points."""
    return np.stack([points.min(axis=1), points.max(axis=1)], axis=1)


def overlapping(first: Floats, second: Floats, margin: float = TOLERANCE) -> tuple[Indices, Indices]:
    """Return the pairs of bounds, one from each array, that come within `margin` of each other."""
    tree = shapely.STRtree(_footprints(second))
    grown = first + np.array([[-margin], [margin]])
    found = [np.empty((2, 0), np.intp)]
    for start in range(0, len(first), _QUERIES_AT_ONCE):
        a, b = tree.query(_footprints(grown[start : start + _QUERIES_AT_ONCE]))
        a += start
        meet = (grown[a, 0, 2] <= second[b, 1, 2]) & (second[b, 0, 2] <= grown[a, 1, 2])
        found.append(np.stack([a[meet], b[meet]]))
    a, b = np.concatenate(found, axis=1)
    return a, b


def _footprints(bounds: Floats) -> Regions:
    return np.asarray(shapely.box(*bounds[:, :, :2].reshape(-1, 4).T))


def components(count: int, a: Indices, b: Indices) -> Indices:
    """Return a label for each of `count` things, the same for those that the pairs (a, b) connect."""
    graph = coo_array((np.ones(len(a), bool), (a, b)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


def grouped(values: Indices, labels: Indices, count: int) -> list[Indices]:
    """Return the values that have each label from 0 to `count` - 1, in their order."""
    ends = np.bincount(labels, minlength=count).cumsum()
    return np.split(values[np.argsort(labels, kind="stable")], ends[:-1])


def area_vectors(corners: Floats) -> Floats:
    """Return the normal of each of (n, 3, 3) triangles, with twice the triangle's area for its length."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def normalised(vectors: Floats) -> Floats:
    """Return vectors of length 1, or of length 0 for those that have no direction."""
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result


def edge_balance(triangles: Indices) -> tuple[Indices, Indices, Indices]:
    """Return, for the (n, 3) edges from each corner to the next: a number, the uses, and the uses without a reverse."""
    starts = triangles.ravel()
    ends = np.roll(triangles, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * (starts.max(initial=0) + 1) + np.maximum(starts, ends)
    _, edges, uses = np.unique(keys, return_inverse=True, return_counts=True)
    unmatched = np.abs(np.bincount(edges, np.sign(ends - starts))).astype(np.intp)
    edges = edges.reshape(-1, 3)
    return edges, uses[edges], unmatched[edges]


def encloses(corners: Floats, point: Floats) -> bool:
    """Return whether closed triangles wind around a point, by their solid angles (Van Oosterom and Strackee)."""
    a, b, c = normalised(corners - point).transpose(1, 0, 2)
    halves = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    return bool(halves.sum() > np.pi)
