"""A shape's piece, from as much of its record as is sound."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import JoltAssetsError, jcol
from jolt_assets._check.toolkit import Node
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets._geometry.toolkit import Frame, exact_hull, find_seed
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, STORED_TYPES, dimensions_of
from jolt_assets.models._shared import IDENTITY, ORIGIN
from jolt_assets_runtime._report.pieces import FARTHEST, Piece, dots, joined, path, rim, solid
from jolt_assets_runtime._verify.engine import Floats, Indices, Shape, whole_surface

MOST_SAMPLES: Final = 257  # a side; that makes as many triangles as the largest mesh has


class Figure(NamedTuple):
    """A shape in its own frame."""

    piece: Piece | None = None
    """The piece to draw. It is None for a plane, and for what is too broken to draw."""
    shape: Shape | None = None
    """The runtime's shape, if it has a mass."""
    geometry: jcol.Geometry | None = None
    note: str = ""


def pose_of(node: Node) -> Frame:
    """Return a node's pose. A broken position or rotation counts as the default."""
    position = np.array(node.get("position") or ORIGIN, float)
    rotation = np.array(node.get("rotation") or IDENTITY, float)
    return Frame.at(position, rotation if rotation.any() else IDENTITY)


def record_of(node: Node, needed: Iterable[str]) -> Any:
    """Return a node's record without its nested objects, or None if it lacks a needed field that is required."""
    values = {name: value for name, value in node.values.items() if value is not None}
    required = {name for name, field in node.model.model_fields.items() if field.is_required()}
    return None if required.intersection(needed) - values.keys() else node.model.model_construct(**values)


def figure_of(node: Node, folder: Path) -> Figure:
    kind = node.get("type")
    with suppress(JoltAssetsError):
        if kind in STORED_TYPES:
            record = record_of(node, ())
            heights = node.get("heights")
            if heights is not None and len(heights) != (node.get("sample_count") or 0) ** 2:
                return Figure()
            return stored_figure(shape_geometry(record, folder))
        sizes = dimensions_of(kind, node.values) if kind in PRIMITIVE_TYPES else {}
        if sizes and None not in sizes.values():
            shape = getattr(Shape, kind)(**sizes)
            return Figure(solid(*whole_surface(shape)), shape)
    return Figure()


def stored_figure(geometry: jcol.Geometry) -> Figure:
    if isinstance(geometry, jcol.ConvexGeometry):
        return _hull(geometry)
    if isinstance(geometry, jcol.MeshGeometry):
        triangles = geometry.triangles.astype(np.intp)
        is_sound = np.append(are_finite(geometry.vertices), False).take(triangles, mode="clip").all(axis=1)
        note = f"is drawn without {(~is_sound).sum():,} of its triangles, for a bad corner"
        piece = solid(geometry.vertices.astype(np.float64), triangles[is_sound])
        return Figure(piece, None, geometry, "" if is_sound.all() else note)
    return _height_field(geometry)


def are_finite(points: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    return np.asarray((np.abs(points) <= FARTHEST).all(axis=-1))


def _hull(geometry: jcol.ConvexGeometry) -> Figure:
    """Return the figure of a hull as Jolt builds it, or else of its bare points."""
    with suppress(JoltAssetsError, ArithmeticError):
        if are_finite(geometry.points).all():
            return Figure(*_built_hull(geometry.points.astype(np.float32).tobytes()), geometry)
    return Figure(authored_hull(geometry), None, geometry)


@lru_cache(maxsize=256)  # a level has many copies of few hulls
def _built_hull(points: bytes) -> tuple[Piece, Shape]:
    shape = Shape.convex(np.frombuffer(points, np.float32).reshape(-1, 3))
    return solid(*whole_surface(shape)), shape


def authored_hull(geometry: jcol.ConvexGeometry) -> Piece:
    """Return the points, with the edges of their true hull, or their rim if they are flat."""
    points = geometry.points[are_finite(geometry.points)].astype(np.float64)
    if len(points) < 3:
        return dots(points)
    if not find_seed(points).flaw:
        hull = exact_hull(points)
        outline = solid(hull.vertices, hull.triangles)
        return Piece(outline.vertices, edges=outline.edges, dots=np.arange(len(outline.vertices)))
    return joined([dots(points), rim(points)])


def _height_field(field: jcol.HeightFieldGeometry) -> Figure:
    count = len(field.heights)
    if count < 2:
        return Figure()
    kept = np.unique(np.linspace(0, count - 1, min(count, MOST_SAMPLES)).round().astype(np.intp))
    if len(kept) < count:
        kept = _through_extremes(field, kept)
    vertices, triangles = grid_surface(field, kept)
    note = f"is drawn with {len(kept)} of its {count} samples a side" if len(kept) < count else ""
    if len(triangles):
        return Figure(solid(vertices, triangles), None, field, note)
    corners = vertices[[0, len(kept) - 1, -1, -len(kept), 0]]
    return Figure(path(np.column_stack([corners[:, :2], np.zeros(5)])), None, field)


def _through_extremes(field: jcol.HeightFieldGeometry, kept: Indices) -> Indices:
    """Shift the nearest inner lines onto the highest and the lowest sample, so that thinning hides no spike."""
    is_solid = are_finite(field.heights[..., None])
    kept = kept.copy()
    for signed in (field.heights, -field.heights):
        for line in divmod(int(np.where(is_solid, signed, -np.inf).argmax()), len(is_solid)):
            if line not in kept:
                kept[1 + np.abs(kept[1:-1] - line).argmin()] = line
    return np.unique(kept)


def grid_surface(field: jcol.HeightFieldGeometry, kept: Indices) -> tuple[Floats, Indices]:
    """Return the surface of some rows and columns of a field. A hole keeps its vertex, and loses its triangles."""
    count = len(kept)
    steps = kept - (len(field.heights) - 1) / 2
    x, y = np.meshgrid(steps * field.cell_size[0], steps * field.cell_size[1])
    vertices = np.stack([x, y, field.heights[np.ix_(kept, kept)]], axis=-1).reshape(-1, 3)
    cells = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (cells + np.array([[0, 1, count + 1], [0, count + 1, count]])).reshape(-1, 3)
    return vertices, triangles[are_finite(vertices)[triangles].all(axis=1)]
