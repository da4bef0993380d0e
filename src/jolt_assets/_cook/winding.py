"""Turning a mesh's triangles to face the right way."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.mesh_topology import measure_triangles, orient, two_sided_triangles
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
    return wrong ^ found.inside_out if turn_outward else wrong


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
