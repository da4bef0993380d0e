"""The shape that a collider or trigger of glTF's physics extensions has, once its node is scaled."""

from __future__ import annotations

from typing import Any

import numpy as np

from jolt_assets._convert.objects.marks import NO_SHAPE, Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.rotations import turn_onto
from jolt_assets._geometry.tessellation import end_radii, primitive_triangles
from jolt_assets._geometry.vectors import Floats, cross, unit
from jolt_assets._scene.scene import Surface

# Scales that differ by less than this share are even, and axes as near to square are not sheared.
_EVEN = 1e-3
_REUSING_GEOMETRY = ("mesh", "convex", "auto", "decompose", "heightfield")


def volume_mark(part: Part, typed: Mark | None) -> Mark | None:
    """Return the mark of an object with a volume, whose geometry then replaces the mesh that is only for looks.

    A `typed` mark for another kind of shape wins, and keeps the mesh if there is one.
    """
    item = part.item
    physics = part.item.physics
    volume = part.volume
    if physics is None or volume is None or (typed and typed.shape == NO_SHAPE):
        return typed
    geometry = volume.geometry
    source = f"it has a glTF {'trigger' if volume.is_trigger else 'collider'}"
    if not item.matrix[:3, :3].any():
        return Mark(NO_SHAPE, "its scale is 0, which turns its collider off")
    space = Frame(axes=physics.space).matrix()
    if isinstance(geometry, Surface):
        is_overruled = typed is not None and typed.shape not in _REUSING_GEOMETRY
        mark = typed or Mark("convex" if volume.is_hull else "mesh", source)
        surface = geometry.transformed(space)
    else:
        is_overruled = typed is not None and _family(typed.shape) != _family(geometry.type)
        space = space @ geometry.frame.matrix()
        kind = typed.shape if typed and typed.shape.startswith("tapered") else _plainest_type(geometry)
        mark = typed if typed and is_overruled else Mark(kind, source, implicit=(geometry, item.matrix @ space))
        surface = _points_of(geometry).transformed(space)
    if not is_overruled or item.surface is None:
        item.surface = surface
        item.kind = "mesh"
    return mark


def scaled_primitive(kind: str, primitive: Primitive, matrix: Floats) -> Primitive | None:
    """Return a primitive under a 4 × 4 transform, as one of the type `kind`, or None if that distorts it."""
    if kind == "plane":
        return _plane(matrix)
    frame = Frame.of(matrix)
    stretch = frame.axes.T @ matrix[:3, :3]  # the frame keeps Z, then Y, so any shear is below the diagonal
    x, y, z = scales = np.abs(stretch.diagonal())
    if not scales.all() or (np.abs(np.tril(stretch, -1)) > _EVEN * scales).any():
        return None
    given = primitive.dimensions
    if kind == "box":
        return Primitive(kind, {"size": given["size"] * scales}, frame)
    even = scales[:2] if kind.endswith("cylinder") else scales
    if np.ptp(even) > _EVEN * even.max():
        return None
    top, bottom = (radius * (x + y) / 2 for radius in end_radii(given))
    fields: dict[str, Any] = {"top_radius": top, "bottom_radius": bottom} if "tapered" in kind else {"radius": top}
    if kind.endswith("capsule"):
        fields["height"] = (given["height"] - sum(end_radii(given))) * z + top + bottom
    elif kind != "sphere":
        fields["height"] = given["height"] * z
    return Primitive(kind, fields, frame)


def _plane(matrix: Floats) -> Primitive | None:
    x, y, z = matrix[:3, :3].T
    normal = cross(x, y) * (-1 if cross(x, y) @ z < 0 else 1)
    if not np.linalg.norm(normal) > 0:
        return None
    frame = Frame.of(matrix)
    return Primitive("plane", {}, frame @ Frame(axes=turn_onto(2, unit(normal) @ frame.axes)))


def _family(kind: str) -> str:
    return kind.removeprefix("tapered_")


def _plainest_type(primitive: Primitive) -> str:
    is_tapered = "top_radius" in primitive.dimensions and len(set(end_radii(primitive.dimensions))) > 1
    return primitive.type if is_tapered else _family(primitive.type)


def _points_of(primitive: Primitive) -> Surface:
    if primitive.type == "plane":
        return Surface(np.zeros((1, 3)), np.empty((0, 3), np.intp))
    return Surface(*primitive_triangles(primitive.type, primitive.dimensions))
