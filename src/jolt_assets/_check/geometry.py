"""Runs the geometry rules on a shape's arrays, wherever they are kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from jolt_assets import jcol
from jolt_assets._base.buffer_paths import BufferPathError, resolve_buffer
from jolt_assets._base.findings import Severity
from jolt_assets._base.rule import Problem
from jolt_assets._base.wording import show
from jolt_assets._check.rules import buffers, heightfields, hulls, meshes
from jolt_assets._check.rules.tree import Node
from jolt_assets._format.shape_geometry import height_field_geometry, shape_type
from jolt_assets._geometry.screens import Point
from jolt_assets._geometry.vectors import Floats32
from jolt_assets.models import Convex, Mesh


@dataclass
class CheckedGeometry:
    """The problems of one shape's geometry, and what later rules need of it."""

    problems: list[Problem] = field(default_factory=list)
    buffer: Path | None = None
    hull: Floats32 | None = None
    """The points of a convex shape that has a volume."""

    @property
    def hull_points(self) -> list[Point] | None:
        return None if self.hull is None else self.hull.tolist()

    def check(self, geometry: jcol.Geometry) -> list[Problem]:
        if isinstance(geometry, jcol.HeightFieldGeometry):
            return list(heightfields.check_height_field(geometry))
        if isinstance(geometry, jcol.MeshGeometry):
            return list(meshes.check_mesh(geometry.vertices, geometry.triangles.astype(np.intp)))
        found = list(hulls.check_hull(geometry.points))
        if not any(problem.rule.severity is Severity.ERROR for problem in found):
            self.hull = geometry.points
        return found


def check_lone_buffer(path: Path) -> list[Problem]:
    return [problem._replace(path=()) for problem in _check_buffer(path).problems]


def check_shape(
    shape: Node, folder: Path | None, seen_buffers: dict[tuple[str, str], CheckedGeometry]
) -> CheckedGeometry:
    """Check a convex, mesh or height-field shape. Without a folder, its buffer is not looked for.

    A level names one buffer many times, so `seen_buffers` keeps the result for each path and type.
    """
    result = CheckedGeometry()
    inline = _inline_geometry(shape)
    if inline is not None:
        found = [inline] if isinstance(inline, Problem) else result.check(inline)
        result.problems += [problem._replace(path=shape.path + problem.path) for problem in found]
    reference = shape.get("buffer")
    kind = shape.get("type")
    if reference is not None and folder is not None:
        if (reference, kind) not in seen_buffers:
            seen_buffers[reference, kind] = _check_reference(folder, reference, kind)
        stored = seen_buffers[reference, kind]
        if stored.hull is not None:
            result.hull = stored.hull
        result.problems += [
            problem._replace(path=shape.at("buffer"), message=f"{show(reference)}: {problem.message}")
            for problem in stored.problems
        ]
    return result


def _check_reference(folder: Path, reference: str, wanted_type: str) -> CheckedGeometry:
    try:
        return _check_buffer(resolve_buffer(folder, reference), wanted_type)
    except BufferPathError as error:
        return CheckedGeometry([buffers.bad_path(error)])


def _check_buffer(path: Path, wanted_type: str | None = None) -> CheckedGeometry:
    result = CheckedGeometry(buffer=path)
    geometry = buffers.read_buffer(path)
    if isinstance(geometry, Problem):
        result.problems = [geometry]
    elif wanted_type not in (None, shape_type(geometry)):
        result.problems = [buffers.wrong_kind(shape_type(geometry), str(wanted_type))]
    else:
        result.problems = list(buffers.check_content(geometry)) or result.check(geometry)
    return result


def _inline_geometry(shape: Node) -> jcol.Geometry | Problem | None:
    if shape.model is Convex:
        points = shape.get("points")
        return None if points is None else jcol.ConvexGeometry(points)
    if shape.model is Mesh:
        vertices = shape.get("vertices")
        triangles = shape.get("triangles")
        return None if vertices is None or triangles is None else jcol.MeshGeometry(vertices, triangles)
    count = shape.get("sample_count")
    heights = shape.get("heights")
    if count is None or heights is None:
        return None
    if len(heights) != count * count:
        return heightfields.wrong_height_count(len(heights), count)
    return height_field_geometry(count, heights, shape.get("cell_size") or (1, 1))
