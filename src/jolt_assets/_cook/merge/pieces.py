"""Cutting a merged surface into pieces within the mesh limits, whose borders do not bump.

Jolt takes the border of a shape for a real edge, even where another shape goes on flush with it or overlaps it.
So each piece has a skirt: a copy of the floor beyond its border, which sinks too gently to make a crease, and ends
too deep to be touched. It sinks as a parabola: a straight slope of 2° still throws a crate by over a centimetre.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from jolt_assets._base import limits
from jolt_assets._cook.merge.arrays import WALKABLE, area_vectors, edge_balance, normalised
from jolt_assets._cook.merge.burial import CLEARANCE
from jolt_assets._geometry.vectors import Floats, Indices

_SKIRT_WIDTH = 2.0
_POINTS_PER_EDGE = 17
_LEAST_OWN_SHARE = 1 / 8


def pieces_of(vertices: Floats, triangles: Indices) -> Iterator[tuple[Floats, Indices]]:
    """Yield the vertices and triangles of each piece. A surface within the limits is one piece."""
    if _fits(triangles):
        yield vertices, triangles
        return
    is_floor = normalised(area_vectors(vertices[triangles]))[:, 2] > WALKABLE
    waiting = _halves(vertices, triangles, np.arange(len(triangles)))
    while waiting:
        own = waiting.pop()
        if not _fits(triangles[own]):
            waiting += _halves(vertices, triangles, own)
            continue
        distances = _distances_from(vertices, triangles[own])
        nearest = distances[triangles].min(axis=1)
        skirt = np.setdiff1d(np.flatnonzero(is_floor & (nearest < _SKIRT_WIDTH)), own)
        if len(own) > _LEAST_OWN_SHARE * limits.MAX_MESH_VERTICES and not _fits(triangles[np.union1d(own, skirt)]):
            waiting += _halves(vertices, triangles, own)
            continue
        while not _fits(piece := triangles[np.union1d(own, skirt)]):  # a scan so fine that the skirt must be narrower
            skirt = skirt[np.argsort(nearest[skirt], kind="stable")[: len(skirt) // 2]]
        yield vertices - np.outer(np.minimum(distances / _SKIRT_WIDTH, 1) ** 2, [0, 0, CLEARANCE]), piece


def _distances_from(vertices: Floats, piece: Indices) -> Floats:
    """Return how far each vertex is from a piece's border: 0 for its own, and infinity beyond a skirt's width."""
    is_open = edge_balance(piece)[2] > 0
    border = np.linspace(vertices[piece[is_open]], vertices[np.roll(piece, -1, axis=1)[is_open]], _POINTS_PER_EDGE)
    distances = np.asarray(KDTree(border.reshape(-1, 3)).query(vertices, distance_upper_bound=_SKIRT_WIDTH)[0])
    distances[piece] = 0
    return distances


def _fits(triangles: Indices) -> bool:
    return len(triangles) <= limits.MAX_MESH_TRIANGLES and len(np.unique(triangles)) <= limits.MAX_MESH_VERTICES


def _halves(vertices: Floats, triangles: Indices, chosen: Indices) -> list[Indices]:
    centres = vertices[triangles[chosen]].mean(axis=1)
    return np.array_split(chosen[np.argsort(centres[:, np.ptp(centres, axis=0).argmax()], kind="stable")], 2)
