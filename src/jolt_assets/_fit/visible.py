"""Which objects of a model the game draws, and which of those are meant to collide."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from jolt_assets._convert.objects.detail_levels import later_level_marks
from jolt_assets._convert.objects.marks import NO_SHAPE
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.stand_ins import is_stand_in, is_trigger, with_groups
from jolt_assets._geometry.fit.surface import area_vectors, lengths
from jolt_assets._geometry.vectors import Mask
from jolt_assets._scene.scene import SceneObject, Surface

_UNSEEN_HINTS = ("navmesh", "occonly")
_THINNEST = 1e-5  # a triangle's area, as a share of its longest side squared


class VisibleObject(NamedTuple):
    """A mesh that the game draws, in the asset's frame."""

    name: str
    surface: Surface
    must_collide: Mask
    """Which triangles should collide: no slivers, and none of a sensor's mesh or one whose `jolt_shape` is none."""


def visible_objects(parts: list[Part], meshes: Mapping[SceneObject, Surface]) -> dict[Part, VisibleObject]:
    """Return what is drawn of each part that has a visible mesh. `meshes` are those that the file gives."""
    seen = [part for part in parts if not _is_unseen(part)]
    later_levels = later_level_marks(seen, {})
    return {
        part: _placed(part, mesh)
        for part in seen
        if (mesh := meshes.get(part.item)) and len(mesh.triangles)
        if not any(one.item in later_levels for one in with_groups(part))
    }


def _placed(part: Part, mesh: Surface) -> VisibleObject:
    surface = mesh.transformed(part.item.matrix)
    corners = surface.vertices[surface.triangles]
    longest = lengths(corners - np.roll(corners, 1, axis=1)).max(axis=1)
    has_area = lengths(area_vectors(corners)) > _THINNEST * longest**2
    return VisibleObject(part.label, surface, has_area & _is_solid(part))


def _is_unseen(part: Part) -> bool:
    is_trigger_volume = part.mark is not None and is_trigger(part)
    is_cutter = part.item.is_cutter and part.mark is None
    is_hinted = any(one.hint in _UNSEEN_HINTS for one in with_groups(part))
    return is_trigger_volume or is_cutter or is_hinted or is_stand_in(part)


def _is_solid(part: Part) -> bool:
    if colliders := [child for child in part.children if child.mark and is_stand_in(child)]:
        return not all(map(is_trigger, colliders))
    is_left_out = any(str(one.properties.peek("shape") or "").lower() == NO_SHAPE for one in with_groups(part))
    return not is_trigger(part) and (part.mark is not None or not is_left_out)
