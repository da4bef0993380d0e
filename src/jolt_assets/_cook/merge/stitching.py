"""Welding loose triangles into a mesh, and closing its T-junctions."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from jolt_assets._base import limits
from jolt_assets._cook.merge.arrays import (
    TOLERANCE,
    area_vectors,
    bounds_of,
    components,
    edge_balance,
    normalised,
    overlapping,
)
from jolt_assets._geometry.mesh_sanitize import duplicate_triangles
from jolt_assets._geometry.vectors import Floats, Indices, Mask

_REACH = 2 * TOLERANCE  # each of two faces may have moved by the tolerance
_WIDEST_CRACK = 3e-3
_MOST_ROUNDS = 40  # each halves the junctions on an edge


def stitched(corners: Floats) -> tuple[Floats, Indices]:
    """Return the vertices and triangles of a mesh in which (n, 3, 3) triangles share their edges where they meet."""
    vertices, triangles = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    triangles = triangles.reshape(-1, 3)
    levelness = np.full(len(vertices), -1.0)
    np.maximum.at(levelness, triangles, normalised(area_vectors(corners))[:, 2:])
    triangles = _leaders(vertices, np.arange(len(vertices)), limits.WELD_DISTANCE, levelness)[triangles]
    # Farther only along open edges, so that fine detail elsewhere stays.
    triangles = _closed(vertices, triangles, np.unique(_open_edges(triangles)[2]), _REACH, levelness)
    if len(cracks := _crack_vertices(vertices, triangles)):
        triangles = _closed(vertices, triangles, cracks, _WIDEST_CRACK, levelness)
    return vertices, triangles[~duplicate_triangles(triangles)]


def _closed(vertices: Floats, triangles: Indices, loose: Indices, distance: float, levelness: Floats) -> Indices:
    """Return the triangles with the loose vertices welded within a distance, and without T-junctions."""
    triangles = _leaders(vertices, loose, distance, levelness)[triangles]
    is_loose = np.isin(np.arange(len(vertices)), loose)
    for _ in range(_MOST_ROUNDS):
        triangles = triangles[~_slivers(vertices, triangles, is_loose)]
        split = _split_at_junctions(vertices, triangles)
        if len(split) == len(triangles):
            break
        triangles = split
    return triangles


def _crack_vertices(vertices: Floats, triangles: Indices) -> Indices:
    """Return the vertices around narrow holes, which details as small as the tolerance leave behind."""
    _, _, ends = _open_edges(triangles)
    _, firsts, loops = np.unique(components(len(vertices), *ends.T)[ends[:, 0]], return_index=True, return_inverse=True)
    starts, stops = vertices[ends.T] - vertices[ends[firsts, 0]][loops]
    doubled_areas = np.zeros((len(firsts), 3))
    np.add.at(doubled_areas, loops, np.cross(starts, stops))
    perimeters = np.bincount(loops, np.linalg.norm(stops - starts, axis=1))
    return np.unique(ends[(np.linalg.norm(doubled_areas, axis=1) < _WIDEST_CRACK * perimeters)[loops]])


def _leaders(vertices: Floats, chosen: Indices, distance: float, levelness: Floats) -> Indices:
    """Return the vertex that each is welded to. A floor's vertex leads, so that the floor stays flat."""
    chosen = chosen[np.argsort(-levelness[chosen], kind="stable")]
    pairs = KDTree(vertices[chosen]).query_pairs(distance, output_type="ndarray")
    labels = components(len(chosen), pairs[:, 0], pairs[:, 1])
    leaders = np.arange(len(vertices))
    leaders[chosen] = chosen[np.unique(labels, return_index=True)[1]][labels]
    return leaders


def _slivers(vertices: Floats, triangles: Indices, is_loose: Mask) -> Mask:
    """Return which triangles welding has collapsed, or clipping has left as a hairline."""
    corners = vertices[triangles]
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    is_thin = np.linalg.norm(area_vectors(corners), axis=1) <= TOLERANCE * longest
    is_collapsed = (triangles == np.roll(triangles, 1, axis=1)).any(axis=1)
    slivers: Mask = is_collapsed | (is_thin & is_loose[triangles].all(axis=1))
    return slivers


def _open_edges(triangles: Indices) -> tuple[Indices, Indices, Indices]:
    """Return the triangle, the first corner and the (n, 2) vertices of each edge that has no reverse."""
    rows, sides = np.nonzero(edge_balance(triangles)[2])
    return rows, sides, np.column_stack([triangles[rows, sides], triangles[rows, (sides + 1) % 3]])


def _split_at_junctions(vertices: Floats, triangles: Indices) -> Indices:
    """Return the triangles, with each that has other vertices on an open edge split at the middlemost."""
    rows, sides, ends = _open_edges(triangles)
    loose = np.unique(ends)
    edges, found = overlapping(bounds_of(vertices[ends]), bounds_of(vertices[loose, None]), _REACH)
    found = loose[found]
    along = vertices[ends[edges, 1]] - vertices[ends[edges, 0]]
    offsets = vertices[found] - vertices[ends[edges, 0]]
    shares = np.einsum("ij,ij->i", offsets, along) / np.einsum("ij,ij->i", along, along)
    is_junction = np.linalg.norm(offsets - shares[:, None] * along, axis=1) <= _REACH
    is_junction &= (shares > 0) & (shares < 1) & (triangles[rows[edges]] != found[:, None]).all(axis=1)
    best = np.flatnonzero(is_junction)
    best = best[np.lexsort((found[best], edges[best], np.abs(shares[best] - 0.5)))]
    split, firsts = np.unique(rows[edges[best]], return_index=True)
    best = best[firsts]
    start, end = ends[edges[best]].T
    apex = triangles[split, (sides[edges[best]] + 2) % 3]
    halves = np.column_stack([start, found[best], apex]), np.column_stack([found[best], end, apex])
    return np.concatenate([np.delete(triangles, split, axis=0), *halves])
