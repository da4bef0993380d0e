"""What cooking did to a hull or a mesh, as problems whose paths start at the shape."""

from __future__ import annotations

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, NOTE, UPSTREAM, WARNING, Problems, Rules
from jolt_assets._base.wording import counted, length, listed
from jolt_assets._check.rules import hulls, meshes, values
from jolt_assets._cook.hull import CookedHull
from jolt_assets._cook.mesh import RepairedMesh
from jolt_assets._cook.options import CookOptions
from jolt_assets._geometry.hull import Flaw
from jolt_assets.models import Convex
from jolt_assets.models._layout import layout_of

RULES = Rules("Cooking")

HULL_REDUCED = RULES.define(
    "hull-reduced",
    NOTE,
    UPSTREAM,
    summary="Cooking left out some of a hull's vertices, and with them some volume.",
    explanation=f"Jolt keeps at most {limits.MAX_HULL_VERTICES} vertices, and `--max-vertices` can ask for fewer. The "
    "farthest points are kept, so the collider lies inside the model.",
    hint="If the loss matters, raise --max-vertices, or use a primitive or several hulls.",
)
HULL_THICKENED = RULES.define(
    "hull-thickened",
    NOTE,
    ENGINE,
    summary="Cooking made a flat or very thin hull thicker.",
    explanation="It grows equally on both sides, to the thickness that `--thicken` asks for. Without that option, a "
    "hull that has a volume but is so thin that Jolt's builder might fail gets about 0.05% of its width.",
    hint="To decide where the surface lies, model the thickness.",
)
MESH_REPAIRED = RULES.define(
    "mesh-repaired",
    NOTE,
    ENGINE,
    summary="Cooking welded vertices, removed triangles or vertices, or reversed triangles.",
    explanation="The message gives each count. Faces with a reversed copy stay two-sided. A face is reversed only "
    "if it is wrong beyond doubt. To turn a repair off, ignore the rule of the fault that it mends, such as "
    "`inside-out-mesh` for a room.",
    hint="To have the source match, use Mesh > Clean Up and Mesh > Normals > Flip in Blender.",
)
MESH_SPLIT = RULES.define(
    "mesh-split",
    NOTE,
    ENGINE,
    summary="Cooking made several shapes of one mesh.",
    explanation="Either the mesh is past the limits even when welded, or distant triangles would have made Jolt drop "
    "good ones. The largest piece keeps the shape's id, and the others follow the body's last shape.",
    hint="To decide where the cuts lie, split the mesh yourself. Delete distant triangles that are there by mistake.",
)
SURFACE_LOST = RULES.define(
    "surface-lost",
    WARNING,
    ENGINE,
    summary="The triangles that cooking had to drop made up a noticeable part of a mesh.",
    explanation="Jolt takes no triangle of 0.5 mm² or less. Where a surface is made of them, it is left with holes.",
    hint="Check the units, which are metres, or model a coarser collider.",
)

_NOTICEABLE_AREA = 0.01


def hull_problems(hull: CookedHull, options: CookOptions) -> Problems:
    """Yield an error if the hull has a flaw, and otherwise notes on what changed."""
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
        yield HULL_THICKENED.at(("points",), f"thickened the hull to {length(options.thicken)}")
    if hull.padded_to:
        message = f"thickened the hull to {length(hull.padded_to)}: Jolt can fail on one so thin for its width"
        yield HULL_THICKENED.at(("points",), message)
    if hull.full_vertices > options.max_vertices:
        lost = f"{hull.volume_lost:.2%}"
        message = f"reduced the hull from {hull.full_vertices:,} to {len(hull.points)} vertices: {lost} of volume lost"
        yield HULL_REDUCED.at(("points",), message, f"{lost} of the volume lost")


def mesh_problems(mesh: RepairedMesh) -> Problems:
    """Yield an error if nothing is left of the mesh, and otherwise notes, and a warning if much is gone."""
    path = ("triangles",)
    repairs = mesh.repairs
    if not mesh.pieces:
        message = "the mesh has no triangle that Jolt would keep: it drops as degenerate those of 0.5 mm² or less"
        hint = SURFACE_LOST.hint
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
        yield MESH_REPAIRED.at(path, listed(done, "and") + (room if mesh.turned_outward else ""))
    if len(mesh.pieces) > 1:
        why = "so that distant triangles cost no others" if mesh.has_strays else "to stay within the limits"
        sizes = f"the largest has {counted(len(mesh.pieces[0].triangles), 'triangle')}"
        yield MESH_SPLIT.at(path, f"split the mesh into {len(mesh.pieces)} shapes, {why}: {sizes}")
    if mesh.area_lost > _NOTICEABLE_AREA:
        message = f"{mesh.area_lost:.0%} of the surface is made of triangles too small for Jolt, and was dropped"
        yield SURFACE_LOST.at(path, message, f"{mesh.area_lost:.0%} of the area lost")
