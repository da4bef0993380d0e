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
from jolt_assets._scene.scene import SceneObject, Surface

_UNSEEN_HINTS = ("navmesh", "occonly")
_THINNEST = 1e-5  # a triangle's area, as a share of its longest side squared


class VisibleObject(NamedTuple):
    """A mesh that the game draws, in the asset's frame."""

    name: str
    surface: Surface
    is_solid: bool
    """Whether it should collide. A sensor's mesh need not, nor one whose `jolt_shape` is none."""


def visible_objects(parts: list[Part], meshes: Mapping[SceneObject, Surface]) -> dict[Part, VisibleObject]:
    """Return what is drawn of each part that has a visible mesh. `meshes` are those that the file gives."""
    seen = [part for part in parts if not _is_unseen(part)]
    later_levels = later_level_marks(seen, {})
    surfaces = {
        part: _without_lines(meshes[part.item].transformed(part.item.matrix))
        for part in seen
        if part.item in meshes and not any(one.item in later_levels for one in with_groups(part))
    }
    return {
        part: VisibleObject(part.label, surface, _is_solid(part))
        for part, surface in surfaces.items()
        if len(surface.triangles)
    }


def _without_lines(surface: Surface) -> Surface:
    """Return a surface without the triangles that are too thin to show."""
    corners = surface.vertices[surface.triangles]
    longest = lengths(corners - np.roll(corners, 1, axis=1)).max(axis=1)
    return Surface(surface.vertices, surface.triangles[lengths(area_vectors(corners)) > _THINNEST * longest**2])


def _is_unseen(part: Part) -> bool:
    is_trigger_volume = part.mark is not None and is_trigger(part)
    is_cutter = part.item.is_cutter and part.mark is None
    is_hinted = any(one.hint in _UNSEEN_HINTS for one in with_groups(part))
    return is_trigger_volume or is_cutter or is_hinted or is_stand_in(part)


def _is_solid(part: Part) -> bool:
    if colliders := [child for child in part.children if child.mark and is_stand_in(child)]:
        return not all(map(is_trigger, colliders))
    is_left_out = any(str(one.properties.peek("shape")).lower() == NO_SHAPE for one in with_groups(part))
    return not is_trigger(part) and (part.mark is not None or not is_left_out)
