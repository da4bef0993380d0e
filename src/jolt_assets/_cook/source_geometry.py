"""A shape's geometry as arrays, even if there is more or less of it than the format allows."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pydantic_core import ValidationError

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import BufferPathError, resolve_buffer
from jolt_assets._base.rule import Problem
from jolt_assets._check.rules import buffers, heightfields, values
from jolt_assets._check.rules.tree import Node
from jolt_assets._format.shape_geometry import height_field_geometry, shape_type
from jolt_assets.models import Convex, HeightField, Mesh
from jolt_assets.models._base import Model
from jolt_assets.models._layout import layout_of

INLINE_FIELDS: dict[type[Model], tuple[str, ...]] = {
    Convex: ("points",),
    Mesh: ("vertices", "triangles"),
    HeightField: ("sample_count", "cell_size", "heights"),
}


def read_geometry(shape: Node, folder: Path | None) -> jcol.Geometry | list[Problem] | None:
    """Return a shape's geometry, or its faults, or None if it has none or its fields are too broken to read.

    The paths of the faults start at the shape.
    """
    fields = INLINE_FIELDS.get(shape.model, ())
    present = [name for name in fields if name in shape.raw]
    if fields and not present and shape.get("buffer") is not None:
        return _from_buffer(shape, folder or Path())
    if not fields or "buffer" in shape.raw or len(present) < len(fields):
        return None
    if shape.model is HeightField:
        count, cell_size, heights = map(shape.get, fields)
        if count is None or cell_size is None or heights is None:
            return None
        if len(heights) != count * count:
            return [heightfields.wrong_height_count(len(heights), count)]
        return height_field_geometry(count, heights, cell_size)
    if not all(isinstance(shape.raw[name], list) for name in fields):
        return None
    if faults := [fault for name in fields if shape.get(name) is None for fault in _faults_in_rows(shape, name)]:
        return faults
    rows = [shape.raw[name] for name in fields]
    return jcol.ConvexGeometry(*rows) if shape.model is Convex else jcol.MeshGeometry(*rows)


def _from_buffer(shape: Node, folder: Path) -> jcol.Geometry | list[Problem]:
    try:
        geometry = buffers.read_buffer(resolve_buffer(folder, shape.get("buffer")))
    except BufferPathError as error:
        return [buffers.bad_path(error)]
    if isinstance(geometry, Problem):
        return [geometry]
    if shape_type(geometry) != shape.get("type"):
        return [buffers.wrong_kind(shape_type(geometry), shape.get("type"))]
    repairable = (values.LIMIT_EXCEEDED, values.TOO_FEW_ITEMS)
    return [problem for problem in buffers.check_content(geometry) if problem.rule not in repairable] or geometry


def _faults_in_rows(shape: Node, name: str) -> list[Problem]:
    """Check a list in runs that are within its limit, since pydantic looks no further than a wrong length."""
    layout = layout_of(shape.model)
    faults = list[Problem]()
    rows: list[Any] = shape.raw[name]
    for start in range(0, len(rows), limits.MAX_CONVEX_POINTS):
        try:
            layout.values_validator.validate_python({name: rows[start : start + limits.MAX_CONVEX_POINTS]})
        except ValidationError as error:
            for details in error.errors(include_url=False):
                if len(place := details["loc"]) > 1:
                    details["loc"] = (name, start + int(place[1]), *place[2:])
                    faults += values.explain_error(details, layout.fields[name], ())
    return faults
