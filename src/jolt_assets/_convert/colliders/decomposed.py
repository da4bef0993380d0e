"""Cutting a concave object into convex parts."""

from __future__ import annotations

import numpy as np

from jolt_assets._base.errors import InputError
from jolt_assets._base.wording import counted, length
from jolt_assets._convert.colliders.collider import Orientation, Task
from jolt_assets._convert.colliders.flat_parts import FLAT_PART, convex_slabs, slab_thickness
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.placement import rounded
from jolt_assets._cook.decompose import decompose
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.notes import HULL_THICKENED
from jolt_assets._cook.options import CookOptions
from jolt_assets._geometry.hull import Flaw, find_seed
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Surface


def decomposed_hulls(
    task: Task, surface: Surface, orientation: Orientation, how: CookOptions, log: Log
) -> list[Floats] | None:
    """Return the points of each convex part of a surface, or None if it has no solid part and none may be made."""
    label = task.part.label
    try:
        made = decompose(
            rounded(surface.vertices),
            surface.triangles,
            max_parts=task.most_parts,
            max_vertices=how.max_vertices,
            thicken=how.thicken,
        )
    except InputError as error:
        raise InputError(error.code, error.message, quoted(label)) from error
    if made.thickened_shells and how.thicken:
        message = f"thickened {counted(made.thickened_shells, 'flat or thin surface')} to {length(how.thicken)}"
        log.report(HULL_THICKENED, label, message)
    hulls = list(made.parts)
    flat = [Surface(shell.vertices.astype(np.float64), shell.triangles) for shell in made.flat]
    thickened = []
    for sheet in flat if task.mends_flat else ():
        room = task.most_parts - len(hulls)
        if room and find_seed(sheet.vertices).flaw is Flaw.FLAT:
            slabs = [cook_hull(points, how.max_vertices) for points in convex_slabs(sheet, orientation.up())]
            if 0 < len(solid := [hull.points for hull in slabs if not hull.flaw]) <= room:
                hulls += solid
                thickened.append(sheet)
    if not hulls and not (flat and task.mends_flat):
        return None
    if thickened:
        thickness = length(max(map(slab_thickness, thickened)))
        message = f"it has {counted(len(thickened), 'flat surface')}, given a thickness of {thickness} at most"
        log.report(FLAT_PART, label, message)
    if left_out := len(flat) - len(thickened):
        message = f"left out {counted(left_out, 'flat surface')} that a hull cannot follow"
        log.report(NOT_CONVERTED, label, message, "Give flat parts a thickness, or pass --thicken 0.01.")
    return [rounded(points) for points in hulls]
