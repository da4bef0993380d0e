"""A whole model as the one shape of a .jcol."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from jolt_assets import jcol
from jolt_assets._base.rule import ERROR, PROJECT, Rules
from jolt_assets._base.wording import counted, show
from jolt_assets._convert.colliders.builder import colliders_in_place
from jolt_assets._convert.documents.origin import document_frame
from jolt_assets._convert.documents.storage import GeometryChecks
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._convert.placement import pose_fields
from jolt_assets._parts.shapes import STORED_TYPES
from jolt_assets._scene.scene import joined

RULES = Rules("Converting")
SEVERAL_SHAPES = RULES.define(
    "several-shapes",
    ERROR,
    PROJECT,
    summary="The output is a `.jcol`, and the model is not one mesh, hull or height field.",
    explanation="Triangle meshes are joined, but other colliders would change their shape if they were.",
    hint="Write a .json, or join the colliders on purpose with --as mesh or --as convex.",
)


def build(parts: list[Part], target: Path, options: Options, log: Log) -> dict[Path, bytes]:
    """Return the file for all colliders together. A buffer has no pose, so they are baked where they stand."""
    for part in parts:
        if part.control is part or part.body is part or (part.mark and part.item.surface is None):
            log.report(NOT_CONVERTED, part.label, "a .jcol holds only geometry", "Write a .json to keep the rest.")
        if part.control is not None or (part.mark and part.item.surface is None):
            log.skipped(part.label, "a .jcol holds only geometry")
    fixed = (part for part in parts if part.control is None)
    marked = {part: (part.mark, part.item.surface) for part in fixed if part.mark and part.item.surface}
    if not marked:
        return {}
    kinds = {mark.shape for mark, _ in marked.values()}
    kind = options.shape or min(kinds)
    if not options.shape and kinds != {"mesh"} and (len(marked) > 1 or kind not in STORED_TYPES):
        message = f"a .jcol holds one mesh, hull or height field, and the file marks {counted(len(marked), 'collider')}"
        log.report(SEVERAL_SHAPES, None, f"{message}: {', '.join(sorted(kinds))}")
        return {}
    for part, (mark, _) in marked.items():
        log.used(part.label, kind if len(marked) == 1 else f"part of the {kind}", mark.source)
    to_buffer = document_frame(marked, options).inverse().matrix()
    surface = joined(surface.transformed(to_buffer @ part.item.matrix) for part, (_, surface) in marked.items())
    first = next(iter(marked))
    colliders = colliders_in_place(first, surface, kind, replace(options, cook=True), log)
    if options.merge_static and kind == "mesh" and len(colliders) == 1:
        from jolt_assets._convert.documents.merging import merged_in_place  # shapely is slow to import

        colliders = merged_in_place(colliders[0], options)
    if len(colliders) > 1:
        message = f"a .jcol holds one shape, and the {kind} needs {len(colliders)} to stay within the limits"
        log.report(SEVERAL_SHAPES, None, message, "Write a .json with --cook, which gives each piece a buffer.")
    if len(colliders) != 1:
        return {}
    if pose := pose_fields(colliders[0].frame):
        where = " and ".join(f"`{name}` {show(value)}" for name, value in pose.items())
        log.report(NOT_CONVERTED, None, "a height field's buffer is centred on its origin", f"Give its shape {where}.")
    return {target: jcol.encode(GeometryChecks(log).checked(colliders[0]))}
