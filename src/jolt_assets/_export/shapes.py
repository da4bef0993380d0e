"""A shape as a mesh to look at, with what a collider needs of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jolt_assets import jcol, models
from jolt_assets._export.extras import known_fields
from jolt_assets._export.glb import Json
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets._geometry import tessellation
from jolt_assets._geometry.hull import exact_hull
from jolt_assets._geometry.vectors import Indices
from jolt_assets._scene.scene import Surface
from jolt_assets.models._shapes import ShapeBase

_PLANE_SHOWN = 20.0  # metres across


@dataclass(frozen=True)
class Form:
    """A shape without its place, in its own frame and the asset's axes."""

    type: str
    fields: Json
    """The shape's dimensions, or a hull's points."""
    surface: Surface
    properties: Json
    """What `convert` needs besides the mesh."""


def form_of(shape: models.Shape, folder: Path | None) -> Form:
    if isinstance(shape, models.Plane):
        return Form(shape.type, {}, Surface(*tessellation.rectangle_triangles(_PLANE_SHOWN, _PLANE_SHOWN)), {})
    if not isinstance(shape, models.Convex | models.Mesh | models.HeightField):
        fields = known_fields(shape, without=ShapeBase.model_fields)
        return Form(shape.type, fields, Surface(*tessellation.primitive_triangles(shape.type, fields)), {})
    geometry = shape_geometry(shape, folder)
    if isinstance(geometry, jcol.ConvexGeometry):
        hull = exact_hull(geometry.points)
        return Form(shape.type, {"points": geometry.points}, Surface(hull.vertices, _in_order(hull.triangles)), {})
    if isinstance(geometry, jcol.MeshGeometry):
        return Form(shape.type, {}, Surface(geometry.vertices.astype(float), geometry.triangles.astype(np.intp)), {})
    heights = np.where(geometry.holes, np.nan, geometry.heights.astype(float))
    cell_size = [float(str(np.float32(side))) for side in geometry.cell_size]  # as it was typed
    surface = Surface(*tessellation.height_field_triangles(heights, cell_size))
    return Form(shape.type, {}, surface, {"sample_count": len(heights), "cell_size": cell_size})


def _in_order(triangles: Indices) -> Indices:
    """Sort triangles, each from its lowest corner, so that the order in which Qhull found them does not show."""
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    return np.unique(turned, axis=0)
