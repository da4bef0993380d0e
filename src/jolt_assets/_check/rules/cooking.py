"""What `cook` changed, and output that is out of date. Paths start at the shape."""

from __future__ import annotations

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, NOTE, PROJECT, UPSTREAM, WARNING, Rules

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
HULL_RECENTRED = RULES.define(
    "hull-recentred",
    NOTE,
    ENGINE,
    summary="Cooking moved a distant hull's offset from its points into the shape's `position`.",
    explanation="Jolt's hull builder loses precision far from the shape's origin. The collider stays where it was.",
    hint="Keep the points near the origin, and place the shape with `position`.",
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
STALE_OUTPUT = RULES.define(
    "stale-output",
    ERROR,
    PROJECT,
    summary="A cooked file is missing, or is not what cooking would write now.",
    explanation="`cook --check` reports it when a source, an option or a cooked file has changed since the last cook.",
    hint="Run the same command without --check, and commit the result.",
)
ORPHANED_OUTPUT = RULES.define(
    "orphaned-output",
    WARNING,
    PROJECT,
    summary="A cooked document has no source any more.",
    explanation="`cook --check` reports it when it is given a folder or pattern, and the output holds a cooked "
    "document that none of the sources gives. It is a warning, since the document may have been cooked from another "
    "folder, and `cook` never deletes it.",
    hint="If its source was deleted or renamed, delete it and its buffers. Otherwise check all its folder's sources "
    "in one command, or ignore this code for the file.",
)
