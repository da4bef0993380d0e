"""The shape and the joint that the engine builds for a control's moving part."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets._parts.controls import ControlPart, Motion, Point, part_of
from jolt_assets._parts.shapes import dimensions_of
from jolt_assets.models._shared import IDENTITY
from jolt_assets_runtime._engine.arguments import as_vector
from jolt_assets_runtime._engine.debug import whole_surface
from jolt_assets_runtime._engine.joints.table import Kind
from jolt_assets_runtime._engine.math import Floats, length, turned_by
from jolt_assets_runtime._engine.shapes.shape import Shape

_KINDS: Final = {Motion.SLIDES: Kind.SLIDER, Motion.TURNS: Kind.HINGE, Motion.TILTS: Kind.STICK}
_UNTURNED: Final = np.array([0.0, 0, 0, 1])
_REMEMBERED_SHAPES: Final = 256

_Piece: TypeAlias = tuple[str, tuple[Any, ...], tuple[float, ...], tuple[float, ...]]
"""A shape's type, the arguments of its constructor, its position and its rotation."""


@dataclass(frozen=True)
class Layout:
    """A control's shape and joint, in the control's frame. The joint's coordinate is offset + scale·value."""

    part: ControlPart
    shape: Shape
    kind: int
    frame: Floats
    """The joint's frame. Its columns are two normals and the axis."""
    offset: float
    scale: float
    grip: Point
    low: float
    """The least value. A joystick's values fill the unit disc."""
    high: float

    def reach(self, grip: Floats) -> float:
        """Return the leverage of a force at a point of the moving part: 1 if it slides, or else the arm in metres."""
        return self.part.leverage(grip.tolist())

    def inertia(self, mass: float) -> float:
        """Return what a hand has to stop: the mass, or the moment of inertia about the pivot."""
        if self.kind == Kind.SLIDER:
            return mass
        axis = self.frame[:, 0 if self.kind == Kind.STICK else 2]
        own = self.shape._mass.with_mass(mass)
        center = own.center
        about_center = 0.4 * mass if own.gets_false_inertia else axis @ own.inertia @ axis
        return float(about_center + mass * (center @ center - (center @ axis) ** 2))

    def pose(self, coordinate: Floats) -> tuple[Floats, Floats]:
        """Return the position and rotation of the moving part at a joint coordinate."""
        first, second = coordinate
        if self.kind == Kind.SLIDER:
            return self.frame[:, 2] * first, _UNTURNED
        turn = np.array([-second, first, 0]) if self.kind == Kind.STICK else self.frame[:, 2] * first
        return np.zeros(3), turned_by(_UNTURNED, turn)


def layout_of(record: models.Control) -> Layout:
    """Return the layout of a control whose hulls, if it has any, are inline."""
    part = part_of(record)
    frame = np.roll(np.eye(3), part.axis + 1, axis=0) @ np.diag([1, part.direction, part.direction])
    if record.shapes:
        shape = _shape_of(tuple(map(_piece, record.shapes)))
        grip = _grip(shape, part.motion, part.axis)
    else:
        shape = _shape_of(tuple((*primitive, IDENTITY) for primitive in part.primitives))
        grip = part.grip
    return Layout(part, shape, _KINDS[part.motion], frame, part.offset, part.scale, grip, *part.value_range)


def _piece(shape: models.Shape) -> _Piece:
    sizes = (tuple(map(tuple, shape.points or ())),) if isinstance(shape, models.Convex) else _dimensions(shape)
    return shape.type, sizes, tuple(shape.position), tuple(shape.rotation)


def _dimensions(shape: models.Shape) -> tuple[Any, ...]:
    sizes = dimensions_of(shape.type, vars(shape)).values()
    return tuple(tuple(size) if isinstance(size, list) else size for size in sizes)


@lru_cache(_REMEMBERED_SHAPES)
def _grip(shape: Shape, motion: Motion, axis: int) -> Point:
    """Return the point of a control's own shapes where a hand has most leverage, or their centre if it slides."""
    if motion is Motion.SLIDES:
        return shape.center_of_mass
    points = whole_surface(shape)[0]
    arms = points if motion is Motion.TILTS else np.delete(points, axis, axis=1)
    return as_vector(points[length(arms).argmax()])


@lru_cache(_REMEMBERED_SHAPES)  # so that like controls share a shape, as plain boxes and cylinders do
def _shape_of(pieces: tuple[_Piece, ...]) -> Shape:
    return Shape.compound(getattr(Shape, kind)(*sizes).placed(*pose) for kind, sizes, *pose in pieces)
