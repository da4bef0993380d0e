"""Which of a mesh's triangles face the wrong way, and whether that is beyond doubt.

Making all neighbours agree, as trimesh's `fix_winding` does, turns a sound floor over when a ramp with no underside
shares an edge with it. So a closed shell is judged by its volume (`shells`), a piece that stands on a surface is no
fault (`standing`), and an open surface is turned only on strong evidence, never where it can be stood on (`votes`).
"""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.mesh_sanitize import duplicate_triangles
from jolt_assets._geometry.mesh_topology import joining_triangles, turned, two_sided_triangles
from jolt_assets._geometry.vectors import Floats, Indices, Mask
from jolt_assets._geometry.winding.shells import RoomTest, inward_shells
from jolt_assets._geometry.winding.surface import Surface
from jolt_assets._geometry.winding.votes import outvoted, suspects

UP = (0.0, 0.0, 1.0)
# Mending one face can settle the case of another.
_MOST_ROUNDS = 6


@dataclass(frozen=True)
class Winding:
    """A verdict on each triangle. Two-sided faces and repeats are never at fault."""

    flipped: Mask
    """Wound against its neighbours, beyond doubt."""
    doubtful: Mask
    """Wound against its neighbours, where either side might be the wrong one."""
    inside_out: Mask
    """Part of a closed shell that faces inward, once its flipped triangles are mended, and is no cavity."""
    may_be_room: Mask
    """Part of a shell that is inside out but has things in it, as a room has."""
    is_mixed: Mask
    """Part of a shell in which neighbours disagree."""

    def to_reverse(self, *, mend_mixed: bool = True, turn_outward: bool = True) -> Mask:
        """Return the triangles that are safe to reverse, for the repairs that are wanted."""
        outward = self.inside_out & ~self.may_be_room & turn_outward
        return self.flipped ^ outward if mend_mixed else outward & ~self.is_mixed


def judge_winding(points: Floats, triangles: Indices, up: ArrayLike = UP, is_room: RoomTest | None = None) -> Winding:
    """Judge the triangles of a welded mesh. `up` is a unit vector in its frame, and matters only where it is mixed."""
    judged = joining_triangles(triangles, duplicate_triangles(triangles)) & ~two_sided_triangles(triangles)
    verdicts = np.zeros((len(fields(Winding)), len(triangles)), bool)
    if judged.any():
        verdicts[:, judged] = _judge_one_sided(
            points, triangles.compress(judged, axis=0), np.asarray(up, np.float64), is_room
        )
    return Winding(*verdicts)


def _judge_one_sided(points: Floats, triangles: Indices, up: Floats, is_room: RoomTest | None) -> list[Mask]:
    first = surface = Surface(points, triangles, up)
    flipped = np.zeros(len(triangles), bool)
    for _ in range(_MOST_ROUNDS):
        if not surface.conflicts.any() or not (wrong := outvoted(surface)).any():
            break
        flipped ^= wrong
        surface = Surface(points, turned(triangles, flipped), up)
    inside_out, may_be_room = inward_shells(surface, is_room)
    # Where mending would make a shell that is inside out, its floor was right and the vote was not.
    if (misled := inside_out & ~first.shells.closed).any():
        flipped &= ~misled
        surface = Surface(points, turned(triangles, flipped), up)
        inside_out, may_be_room = inward_shells(surface, is_room)
    return [flipped, suspects(surface), inside_out, may_be_room, first.is_mixed]
