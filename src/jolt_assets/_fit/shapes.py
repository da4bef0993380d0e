"""The solid shapes of a document, in the asset's frame."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jolt_assets import jcol, models
from jolt_assets._base.rule import JsonPath
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets._geometry.fit.inputs import ConvexPoints, Shape, TriangleMesh
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import height_field_triangles, rectangle_triangles
from jolt_assets._geometry.vectors import Floats
from jolt_assets._parts.controls import part_of
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, dimensions_of

_PLANE = "plane"


class PlacedShape(NamedTuple):
    """A shape to measure, and the record that it comes from."""

    path: JsonPath
    label: str
    """What a message calls it, such as `the box "Lid"`."""
    shape: Shape
    is_dynamic: bool = False

    @property
    def is_plane(self) -> bool:
        return isinstance(self.shape, Primitive) and self.shape.type == _PLANE


def solid_shapes(document: models.Document) -> list[PlacedShape]:
    """Return the shapes of every body but the sensors, and the moving part of each control as it is modelled."""
    placed = list(_shapes_of((), document.shapes, document.body, Frame(), document.folder))
    for index, body in enumerate(document.bodies):
        frame = Frame.at(body.position, body.rotation)
        placed += _shapes_of(("bodies", index), body.shapes, body, frame, document.folder)
    for index, control in enumerate(document.controls):
        frame = Frame.at(control.position, control.rotation)
        placed += _shapes_of(("controls", index), control.shapes, None, frame, document.folder)
        for kind, sizes, position in () if control.shapes else part_of(control).primitives:
            dimensions = dict(zip(PRIMITIVE_TYPES[kind].dimensions, sizes, strict=True))
            primitive = Primitive(kind, dimensions, frame @ Frame(np.array(position, np.float64)))
            placed.append(PlacedShape(("controls", index), f'the {control.type} "{control.key}"', primitive))
    return placed


def clipped_plane(plane: PlacedShape, points: Floats) -> TriangleMesh:
    """Return the rectangle of an endless plane that lies over or under a model's points."""
    frame = plane.shape.frame
    flat = frame.inverse().place(points) * (1, 1, 0)
    low, high = flat.min(axis=0), flat.max(axis=0)
    vertices, triangles = rectangle_triangles(*(high - low)[:2])
    return TriangleMesh(vertices + (low + high) / 2, triangles, frame, is_ground=True)


def _shapes_of(
    path: JsonPath, shapes: list[models.Shape], body: models.BodyOptions | None, frame: Frame, folder: Path | None
) -> Iterator[PlacedShape]:
    if body and body.sensor:
        return
    is_dynamic = body is not None and body.motion == "dynamic"
    for index, shape in enumerate(shapes):
        kind = {"convex": "hull", "heightfield": "height field"}.get(shape.type, shape.type.replace("_", " "))
        label = f'the {kind} "{name}"' if (name := shape.name or shape.key) else f"the {kind}"
        solid = _solid(shape, frame @ Frame.at(shape.position, shape.rotation), folder)
        yield PlacedShape((*path, "shapes", index), label, solid, is_dynamic)


def _solid(shape: models.Shape, frame: Frame, folder: Path | None) -> Shape:
    if isinstance(shape, models.Plane):
        return Primitive(_PLANE, {}, frame)
    if not isinstance(shape, models.Convex | models.Mesh | models.HeightField):
        return Primitive(shape.type, dimensions_of(shape.type, vars(shape)), frame)
    geometry = shape_geometry(shape, folder)
    if isinstance(geometry, jcol.ConvexGeometry):
        return ConvexPoints(geometry.points.astype(np.float64), frame)
    if isinstance(geometry, jcol.MeshGeometry):
        return TriangleMesh(geometry.vertices.astype(np.float64), geometry.triangles.astype(np.intp), frame)
    heights = np.where(geometry.holes, np.nan, geometry.heights.astype(np.float64))
    return TriangleMesh(*height_field_triangles(heights, geometry.cell_size), frame)
