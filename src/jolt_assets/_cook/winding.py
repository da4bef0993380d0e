"""Choosing which of a mesh's triangles to reverse."""

from __future__ import annotations

from collections.abc import Container

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._check.rules.meshes import INSIDE_OUT_MESH, MIXED_WINDING
from jolt_assets._geometry.mesh_sanitize import duplicate_triangles
from jolt_assets._geometry.mesh_topology import label_shells, total_by, two_sided_triangles
from jolt_assets._geometry.vectors import Floats, Indices, Mask
from jolt_assets._geometry.winding import judge_winding
from jolt_assets._geometry.winding.shells import RoomTest


class Turner:
    """Picks the triangles that are wrong beyond doubt, unless their rule is ignored, and remembers what it met."""

    def __init__(self, ignored: Container[str], up: ArrayLike, is_room: RoomTest | None) -> None:
        self._is_room = is_room
        self._up = up
        self._mends_mixed = MIXED_WINDING.code not in ignored
        self.turns_outward = INSIDE_OUT_MESH.code not in ignored
        self.has_turned_outward = False
        self.has_seen_mixed = False

    def wrongly_wound(self, points: Floats, triangles: Indices) -> Mask:
        """Return which triangles of a welded mesh to reverse."""
        winding = judge_winding(points, triangles, self._up, self._is_room)
        wrong = winding.to_reverse(mend_mixed=self._mends_mixed, turn_outward=self.turns_outward)
        self.has_turned_outward |= bool((wrong & winding.inside_out).any())
        self.has_seen_mixed |= bool(winding.is_mixed.any())
        # A repeat that is kept must not become its original's back.
        if wrong.any() and (repeats := duplicate_triangles(triangles)).any():
            from trimesh.grouping import unique_rows

            _, original = unique_rows(np.sort(triangles, axis=1))
            wrong |= repeats & (total_by(original, wrong) > 0)
        return wrong

    def inside_out_before_welding(self, points: Floats, triangles: Indices, welded: Indices) -> Mask:
        """Return the closed shells that face inward, which can't be told apart once welded to what they touch.

        A shell that lies on its own reversed copy is two-sided on purpose.
        """
        winding = judge_winding(points, triangles, is_room=self._is_room)
        inward = winding.to_reverse(mend_mixed=False, turn_outward=self.turns_outward)
        if inward.any():
            inward &= total_by(label_shells(len(points), triangles), ~two_sided_triangles(welded)) > 0
        self.has_turned_outward |= bool(inward.any())
        return inward
