"""Makes height fields of a grid mesh."""

from __future__ import annotations

import contextlib
from typing import Any

from jolt_assets._base.rule import ERROR, PROJECT, WARNING, Rules
from jolt_assets._base.wording import counted, length
from jolt_assets._convert.colliders.known_shapes import heights_on_grid
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.grid_recovery import Grid, NotAGridError, recover_grid, square_tiles
from jolt_assets._geometry.vectors import Floats, cross
from jolt_assets._scene.scene import Surface
from jolt_assets.models import HeightField

RULES = Rules("Converting")
POOR_FIT = RULES.define(
    "poor-fit",
    WARNING,
    PROJECT,
    summary="A mesh does not have the shape that it is marked as.",
    explanation="Uneven scale makes an ellipsoid of a sphere, and on a parent it shears a turned box. The primitive "
    "would collide where the mesh is not, so the mesh's convex hull is used. A height field is kept, but can differ "
    "from its mesh between the samples.",
    hint="Even out the scale of the object and its parents, or mark it as convex.",
)
NOT_A_GRID = RULES.define(
    "not-a-grid",
    ERROR,
    PROJECT,
    summary="A mesh that is to be a height field is not an evenly spaced grid.",
    explanation="A height field has one height at each point of a grid: no walls, no overhangs, and no vertices "
    "moved sideways.",
    hint="Move a grid's vertices along Z only, or convert it as a mesh.",
)


def height_field_tiles(surface: Surface, axes: Floats, label: str, log: Log) -> list[tuple[dict[str, Any], Frame]]:
    """Return the fields of each tile, and its frame within that of the object, which has these `axes`."""
    try:
        grid, frame = _find_grid(surface, axes)
    except NotAGridError as error:
        log.report(NOT_A_GRID, label, f"it is not a regular grid: {error}")
        return []
    hint = "Convert it as a mesh if that matters."
    if grid.filled_triangles:
        message = f"the height field fills a gap of {counted(grid.filled_triangles, 'triangle')}"
        log.report(POOR_FIT, label, message, f"Make a hole by deleting vertices, not faces. {hint}")
    if grid.is_rough:
        message = (
            f"Jolt splits some cells the other way, which moves the surface by up to {length(grid.diagonal_error)}"
        )
        log.report(POOR_FIT, label, message, hint)
    cell_size = [float(f"{side:.7g}") for side in grid.cell_size]  # its error adds up over a whole row
    return [
        ({"sample_count": len(heights), "cell_size": cell_size, "heights": rounded(heights)}, frame @ centre)
        for heights, centre in square_tiles(grid)
    ]


def exported_height_field(part: Part, surface: Surface) -> dict[str, Any] | None:
    """Return the fields of a height field that `export` wrote, or None if its mesh has changed since.

    Holes at the rim hide a field's size from its mesh, so `export` gives it in properties.
    """
    fields = part.properties.fields(HeightField, ("sample_count", "cell_size")) if part.is_exported else {}
    if len(fields) < 2 or part.moves or not len(surface.triangles):
        return None
    heights = heights_on_grid(surface, fields["sample_count"], fields["cell_size"])
    return None if heights is None else {**fields, "heights": rounded(heights)}


def _find_grid(surface: Surface, axes: Floats) -> tuple[Grid, Frame]:
    """Find the grid along the object's own Z, else along the world's, since an import may lie any way up."""
    a, b, c = surface.vertices[surface.triangles.T]
    if axes[2, 2] > 0 or cross(b - a, c - a)[:, 2].sum() > 0:
        with contextlib.suppress(NotAGridError):
            return recover_grid(surface.vertices, surface.triangles), Frame()
    return recover_grid(surface.vertices @ axes.T, surface.triangles), Frame(axes=axes.T)
