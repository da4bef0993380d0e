"""The arrays of a convex, mesh or height-field shape, wherever the document keeps them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import resolve_buffer
from jolt_assets._base.errors import InputError
from jolt_assets.models import Convex, HeightField, Mesh


def shape_geometry(shape: Convex | Mesh | HeightField, folder: Path | None) -> jcol.Geometry:
    """The geometry of a valid shape. A buffer is read from `folder`, or from the current one."""
    if shape.buffer is not None:
        return jcol.read(resolve_buffer(folder or Path.cwd(), shape.buffer))
    match shape:
        case Convex(points=list(points)):
            return jcol.ConvexGeometry(points)
        case Mesh(vertices=list(vertices), triangles=list(triangles)):
            return jcol.MeshGeometry(vertices, triangles)
        case HeightField(sample_count=int(count), heights=list(heights), cell_size=(x, y)):
            return height_field_geometry(count, heights, (x, y))
    raise InputError("bad-geometry", f"the {shape.type} has neither its geometry nor a buffer", shape.id)


def height_field_geometry(
    sample_count: int, heights: Sequence[float | None], cell_size: ArrayLike
) -> jcol.HeightFieldGeometry:
    """A height field from the flat list of a document, in which None is a hole."""
    filled = [limits.FLOAT32_MAX if height is None else height for height in heights]
    return jcol.HeightFieldGeometry(np.reshape(filled, (sample_count, sample_count)), cell_size)


def shape_type(geometry: jcol.Geometry) -> str:
    """The `type` of the shape that takes some geometry."""
    if isinstance(geometry, jcol.ConvexGeometry):
        return "convex"
    return "mesh" if isinstance(geometry, jcol.MeshGeometry) else "heightfield"
