"""How far apart, or how deep in each other, pairs of convex things are."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns
from jolt_assets_runtime._engine.collision.epa import deepest_points
from jolt_assets_runtime._engine.collision.gjk import nearest_points
from jolt_assets_runtime._engine.collision.solids import Convexes, Solids, Triangles
from jolt_assets_runtime._engine.collision.supports import Difference
from jolt_assets_runtime._engine.math import TINY, Floats, Mask, cross, dot, dots, length, unit

# Added to a first guess, so that it is never zero and favours no face of a symmetric solid.
_NUDGE: Final = np.array([2.0, 3.0, 6.0]) * 1e-9
_ON_FACE: Final = 1e-9  # m
_ON_EDGE: Final = 1e-4  # as a barycentric weight
_SAME_NORMAL_COSINE: Final = math.cos(math.radians(1))


@dataclass
class Separations(Columns):
    normal: Floats
    """The normal from A to B."""
    on_a: Floats
    on_b: Floats
    distance: Floats
    """The distance, negative for an overlap. It is not exact beyond the reach that was asked for."""


def separations(a: Solids, b: Convexes, reach: Floats) -> Separations:
    if not isinstance(b, Solids) or b.table.is_round[b.parts].all():
        return _search(a, b, reach)
    flat = (~b.table.is_round[b.parts]).nonzero()[0]
    if len(flat) == len(reach):
        found, settled = _over_face(a, b, reach)
    else:
        normal, on_a, on_b = np.zeros((3, len(reach), 3))
        found = Separations(normal, on_a, on_b, np.zeros(len(reach)))
        settled = np.zeros(len(reach), bool)
        some, settled[flat] = _over_face(a.take(flat), b.take(flat), reach[flat])
        found.put(flat, some)
    if not settled.all():
        rest = (~settled).nonzero()[0]
        found.put(rest, _search(a.take(rest), b.take(rest), reach[rest]))
    return found


def _over_face(a: Solids, b: Solids, reach: Floats) -> tuple[Separations, Mask]:
    """Try the face of polytope B that A is most in front of, and say where that is provably the answer.

    It is if A's lowest point is over the face itself, as for anything on a floor, or is out of reach.
    """
    planes = b.planes()[1]
    normals = planes[:, :, :3]
    offsets = planes[:, :, 3] - b.margin[:, None]
    face = np.arange(len(reach)), (dots(normals, a.center) - offsets).argmax(axis=1)
    outward = normals[face]
    lowest = a.cores()(-outward.T).T
    margin = a.margin
    if (sharp := b.table.is_plane[b.parts]).any():  # against a plane, Jolt does not round corners
        lowest = np.where(sharp[:, None], a.surfaces()(-outward.T).T, lowest)
        margin = np.where(sharp, 0, margin)
    height = dot(lowest, outward) - offsets[face]
    # Above the core, the point's foot must be on the face. Inside it, no other face may be nearer.
    probe = lowest - np.maximum(height, 0)[:, None] * outward
    on_face = (dots(normals, probe) - offsets).max(axis=1) <= np.minimum(height, 0) + _ON_FACE
    distance = height - margin - b.margin
    on_a = lowest - margin[:, None] * outward
    return Separations(-outward, on_a, on_a - distance[:, None] * outward, distance), on_face | (distance > reach)


def _search(a: Solids, b: Convexes, reach: Floats) -> Separations:
    margins = a.margin + b.margin
    guess = a.center - b.center + _NUDGE
    start = b.normal + _NUDGE if isinstance(b, Triangles) else guess
    on_core, gap, apart = nearest_points(Difference(a.cores(), b.cores()), start, reach + margins)
    normal = unit(-gap)
    distance = length(gap) - margins
    on_a = on_core + a.margin[:, None] * normal
    if not apart.all():
        deep = (~apart).nonzero()[0]
        surfaces = Difference(a.take(deep).surfaces(), b.take(deep).surfaces())
        normal[deep], on_a[deep], depth = deepest_points(surfaces, unit(-start[deep]))
        distance[deep] = -depth
    return Separations(normal, on_a, on_a + distance[:, None] * normal, distance)


def smooth_seams(found: Separations, triangles: Triangles, motion: Floats) -> None:
    """Give a contact the normal of its triangle, unless it is on a real edge or corner, as Jolt does.

    A normal that hinders A's `motion` less than the triangle's would is kept too: that is a graze.
    """
    inward = -triangles.normal
    active = triangles.active_edges
    keep = dot(motion, found.normal - inward) < 0
    if active.any():
        corners = triangles.corners - found.on_b[:, None]
        # The area between the point and each edge, which is zero if the point is on it.
        areas = dot(cross(corners, corners[:, [1, 2, 0]]), triangles.normal[:, None])
        on_edge = areas < _ON_EDGE * areas.sum(axis=1, keepdims=True) + TINY
        aligned = dot(found.normal, inward) > _SAME_NORMAL_COSINE
        keep |= (on_edge & active).any(axis=1) | active.all(axis=1) | (aligned & active.any(axis=1))
    np.copyto(found.normal, inward, where=~keep[:, None])
