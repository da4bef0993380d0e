"""Parting a mesh from distant triangles, which make Jolt's vertex grid too coarse for its detail."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.mesh_sanitize import collapsed_triangles
from jolt_assets._geometry.vectors import Floats32, Indices, Mask, dot

# A triangle with a shorter edge, in metres, is a sliver, and not worth a shape of its own.
_SHORTEST_GOOD_EDGE = 9e-4
# An empty stretch of this share of the mesh's extent parts what is near from what is far.
_LEAST_GAP = 0.2
_MOST_PARTS = 16


def part_from_strays(vertices: Floats32, triangles: Indices) -> list[Indices]:
    """Return the triangles in groups: just one, unless more groups save good triangles from collapsing."""
    parts: list[Indices] = []
    rest = triangles
    while len(parts) + 1 < _MOST_PARTS and (core := _core(vertices, rest)) is not None:
        parts.append(rest[core])
        rest = rest[~core]
    return [*parts, rest]


def _core(vertices: Floats32, triangles: Indices) -> Mask | None:
    """Return the triangles around those that are at risk, if fewer collapse on a grid of their own."""
    at_risk = _good_but_collapsed(vertices, triangles)
    core = np.ones(len(triangles), bool)
    best = None
    fewest = at_risk.sum()
    while at_risk.any() and (side := _side_of_gap(vertices, triangles[core], at_risk)) is not None:
        saved_for_later = at_risk[~side].any()
        core[core] = side
        at_risk = _good_but_collapsed(vertices, triangles[core])
        if at_risk.sum() < fewest and not (saved_for_later and at_risk.any()):
            best = core.copy()
            fewest = at_risk.sum()
    return best


def _good_but_collapsed(vertices: Floats32, triangles: Indices) -> Mask:
    collapsed, _ = collapsed_triangles(vertices, triangles)
    corners = vertices[triangles[collapsed]].astype(np.float64)
    edges = corners - corners[:, [1, 2, 0]]
    collapsed[collapsed] = dot(edges, edges).min(axis=1) >= _SHORTEST_GOOD_EDGE**2
    return collapsed


def _side_of_gap(vertices: Floats32, triangles: Indices, at_risk: Mask) -> Mask | None:
    """Return the triangles wholly on one side of the widest gap between vertices: the side with more at risk."""
    used = np.sort(vertices[np.unique(triangles)].astype(np.float64), axis=0)
    gaps = np.diff(used, axis=0)
    row, axis = np.unravel_index(gaps.argmax(), gaps.shape)
    if gaps[row, axis] < _LEAST_GAP * (used[-1] - used[0]).max():
        return None
    below = vertices[:, axis][triangles] <= used[row, axis]
    side: Mask = max(below.all(axis=1), ~below.any(axis=1), key=lambda side: int(at_risk[side].sum()))
    return side if at_risk[side].any() else None
