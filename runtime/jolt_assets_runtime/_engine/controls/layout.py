"""The moving part and the constraint that each type of control stands for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets.models._controls import LinearControl, RotaryControl
from jolt_assets_runtime._engine.joints.table import Kind
from jolt_assets_runtime._engine.math import Floats, turned_by
from jolt_assets_runtime._engine.shapes.shape import Shape

# A joint's frame, in the control's: the columns are two normals and the axis.
_ALONG_Z: Final = np.eye(3)
_ALONG_X: Final = _ALONG_Z[:, [1, 2, 0]]
_ALONG_Y: Final = _ALONG_Z[:, [2, 0, 1]]
_AGAINST_Z: Final = np.diag([1.0, -1, -1])
_UNTURNED: Final = np.array([0.0, 0, 0, 1])
_REMEMBERED_SHAPES: Final = 256

_Point: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True)
class Layout:
    """In the control's frame. The joint's coordinate is offset + scale·value."""

    shape: Shape
    kind: int
    frame: Floats
    offset: float
    scale: float
    grip: _Point
    """Where a hand takes hold, unless it says otherwise."""
    low: float = 0.0
    high: float = 1.0
    """With `low`: the range of the value. A stick's is the unit disc."""

    def reach(self, grip: Floats) -> float:
        """The leverage of a force at a point of the moving part: 1 if it slides, or else the arm in metres."""
        if self.kind == Kind.SLIDER:
            return 1.0
        return math.hypot(*(grip if self.kind == Kind.STICK else (grip @ self.frame)[:2]))

    def inertia(self, mass: float) -> float:
        """What a hand has to stop: the mass, or the moment of inertia about the pivot."""
        if self.kind == Kind.SLIDER:
            return mass
        properties, axis = self.shape._mass, self.frame[:, 0 if self.kind == Kind.STICK else 2]
        center, own = properties.center, properties.with_mass(mass)
        about_center = 0.4 * mass if own.gets_false_inertia else axis @ own.inertia @ axis
        return float(about_center + mass * (center @ center - (center @ axis) ** 2))

    def pose(self, coordinate: Floats) -> tuple[Floats, Floats]:
        """The position and rotation of the moving part."""
        first, second = coordinate
        if self.kind == Kind.SLIDER:
            return self.frame[:, 2] * first, _UNTURNED
        turn = np.array([-second, first, 0]) if self.kind == Kind.STICK else self.frame[:, 2] * first
        return np.zeros(3), turned_by(_UNTURNED, turn)


def layout_of(record: models.Control) -> Layout:
    if isinstance(record, LinearControl):
        frame = {"button": _AGAINST_Z, "pull_handle": _ALONG_Z, "slider": _ALONG_Y}[record.type]
        offset = -record.travel / 2 if isinstance(record, models.Slider) else 0.0
        return Layout(Shape.box(record.size), Kind.SLIDER, frame, offset, record.travel, (0, 0, 0))
    if isinstance(record, models.Joystick):
        stick = _standing(Shape.cylinder(record.radius, record.height), record.height)
        return Layout(stick, Kind.STICK, _ALONG_Z, 0.0, math.radians(record.max_angle), (0, 0, record.height), low=-1)
    if isinstance(record, RotaryControl):
        return _rotary(record)
    offset, scale = math.radians(record.min_angle), math.radians(record.max_angle - record.min_angle)
    if isinstance(record, models.Knob):
        disc = Shape.cylinder(record.radius, record.height)
        return Layout(disc, Kind.HINGE, _ALONG_Z, offset, scale, (record.radius, 0, 0))
    height = record.size[2]
    return Layout(_standing(Shape.box(record.size), height), Kind.HINGE, _ALONG_X, offset, scale, (0, 0, height))


def initial_value(record: models.Control) -> float | tuple[float, float]:
    if not isinstance(record, RotaryControl):
        return record.initial_value
    low, high = _angles(record)
    return min(max(0.0, low), high) if record.initial_angle is None else record.initial_angle


def _rotary(record: models.Wheel | models.Crank) -> Layout:
    if isinstance(record, models.Wheel):
        shape, height = Shape.cylinder(record.radius, record.height), 0.0
    else:
        shape, height = _crank(record.radius, record.handle_radius, record.handle_height), record.handle_height / 2
    return Layout(shape, Kind.HINGE, _ALONG_Z, 0.0, math.radians(1), (record.radius, 0, height), *_angles(record))


def _angles(record: RotaryControl) -> tuple[float, float]:
    low, high = record.min_angle, record.max_angle
    return (-math.inf, math.inf) if low is None or high is None else (low, high)


# These are remembered so that like controls share a shape, as plain boxes and cylinders do.
@lru_cache(_REMEMBERED_SHAPES)
def _standing(shape: Shape, height: float) -> Shape:
    return shape.placed((0, 0, height / 2))


@lru_cache(_REMEMBERED_SHAPES)
def _crank(radius: float, handle_radius: float, handle_height: float) -> Shape:
    arm = Shape.box((radius, 2 * handle_radius, handle_radius)).placed((radius / 2, 0, 0))
    return Shape.compound([arm, Shape.cylinder(handle_radius, handle_height).placed((radius, 0, handle_height / 2))])
