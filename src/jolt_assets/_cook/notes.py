"""What cooking did to a hull or a mesh, as problems whose paths start at the shape."""

from __future__ import annotations

from jolt_assets._base.rule import Problems
from jolt_assets._base.wording import counted, length, listed
from jolt_assets._check.rules import cooking, hulls, meshes, values
from jolt_assets._cook.hull import CookedHull
from jolt_assets._cook.mesh import RepairedMesh
from jolt_assets._cook.options import CookOptions
from jolt_assets._geometry.hull import Flaw
from jolt_assets.models import Convex
from jolt_assets.models._layout import layout_of

_NOTICEABLE_AREA = 0.01


def hull_problems(hull: CookedHull, options: CookOptions) -> Problems:
    """An error if the hull has a flaw, else notes."""
    if len(hull.points) < 3:
        yield from values.check_item_count(len(hull.points), layout_of(Convex).fields["points"], ("points",))
        return
    if hull.flaw:
        for problem in hulls.check_hull(hull.points):
            can_thicken = hull.flaw is Flaw.FLAT and problem.hint == hulls.FLAT_HULL.hint
            hint = f"Pass --thicken 0.01 to make it 1 cm thick, or change the model. {problem.hint}"
            yield problem._replace(hint=hint) if can_thicken and not options.thicken else problem
        return
    if hull.thickened and options.thicken:
        yield cooking.HULL_THICKENED.at(("points",), f"thickened the hull to {length(options.thicken)}")
    if hull.padded_to:
        message = f"thickened the hull to {length(hull.padded_to)}: Jolt can fail on one so thin for its width"
        yield cooking.HULL_THICKENED.at(("points",), message)
    if hull.full_vertices > options.max_vertices:
        lost = f"{hull.volume_lost:.2%}"
        message = f"reduced the hull from {hull.full_vertices:,} to {len(hull.points)} vertices: {lost} of volume lost"
        yield cooking.HULL_REDUCED.at(("points",), message, f"{lost} of the volume lost")


def mesh_problems(mesh: RepairedMesh) -> Problems:
    """An error if nothing is left of the mesh, else notes, and a warning if much is gone."""
    path, repairs = ("triangles",), mesh.repairs
    if not mesh.pieces:
        message = "the mesh has no triangle that Jolt would keep: it drops as degenerate those of 0.5 mm² or less"
        hint = cooking.SURFACE_LOST.hint
        yield meshes.MESH_REJECTED.at(path, message, "0 triangles left", "at least 1", hint=hint)
        return
    counts = [
        ("welded", repairs.welded_vertices, "vertex", "vertices"),
        ("dropped", repairs.degenerate_triangles, "degenerate triangle", ""),
        ("dropped", repairs.collapsed_triangles, "collapsed triangle", ""),
        ("removed", repairs.duplicate_triangles, "duplicate triangle", ""),
        ("removed", repairs.loose_vertices, "loose vertex", "loose vertices"),
        ("reversed the winding of", repairs.reversed_triangles, "triangle", ""),
    ]
    if done := [f"{verb} {counted(count, one, many)}" for verb, count, one, many in counts if count]:
        room = f". If the shell that faced inward is a room, ignore {meshes.INSIDE_OUT_MESH.code}"
        yield cooking.MESH_REPAIRED.at(path, listed(done, "and") + (room if mesh.turned_outward else ""))
    if len(mesh.pieces) > 1:
        why = "so that distant triangles cost no others" if mesh.has_strays else "to stay within the limits"
        sizes = f"the largest has {counted(len(mesh.pieces[0].triangles), 'triangle')}"
        yield cooking.MESH_SPLIT.at(path, f"split the mesh into {len(mesh.pieces)} shapes, {why}: {sizes}")
    if mesh.area_lost > _NOTICEABLE_AREA:
        message = f"{mesh.area_lost:.0%} of the surface is made of triangles too small for Jolt, and was dropped"
        yield cooking.SURFACE_LOST.at(path, message, f"{mesh.area_lost:.0%} of the area lost")
