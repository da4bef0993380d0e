"""What each control is: the solids of its moving part, its axis, its range and its grip.

Everything is in the control's frame, in metres. The joint's coordinate, in metres or radians, is offset + scale·value.
"""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, TypeAlias

from jolt_assets import models
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, Block, Solid, SolidMass

Point: TypeAlias = tuple[float, float, float]
X, Y, Z = range(3)


class Motion(Enum):
    SLIDES = auto()
    TURNS = auto()
    TILTS = auto()


class PlacedPrimitive(NamedTuple):
    """One primitive of a moving part, along the control's axes."""

    type: str
    dimensions: tuple[Any, ...]
    position: Point = (0, 0, 0)

    @property
    def solid(self) -> Solid:
        return PRIMITIVE_TYPES[self.type].solid(*self.dimensions)


@dataclass(frozen=True)
class ControlPart(ABC):
    """The moving part of one control. A field is read only when it is needed, so some may still be missing."""

    fields: Mapping[str, Any]

    dimensions: ClassVar[tuple[str, ...]]
    """The fields that give it its size."""
    motion: ClassVar[Motion] = Motion.TURNS
    axis: ClassVar[int] = Z
    """The axis that it slides along, turns about or tilts away from."""
    direction: ClassVar[int] = 1
    """The sign of the way along that axis in which the value grows."""
    usual_angles: ClassVar[tuple[float, float] | None] = None
    """The limits in degrees that `convert` gives it, if it must have some."""
    modelled_value: ClassVar[float | tuple[float, float]] = 0.0
    """The value at which it is at its `position`, unless its angles say otherwise."""

    @property
    @abstractmethod
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        """What it is made of, at coordinate 0."""

    @property
    @abstractmethod
    def grip(self) -> Point:
        """The point where a hand takes hold, unless the hand names another."""

    @property
    @abstractmethod
    def swept_extents(self) -> Point:
        """The half extents of a box about the origin that holds it in every pose."""

    @property
    def offset(self) -> float:
        return math.radians(self.fields["min_angle"])

    @property
    def scale(self) -> float:
        return math.radians(self.degrees_per_unit)

    @property
    def degrees_per_unit(self) -> float:
        """The angle that it turns through as its value grows by 1."""
        return float(self.fields["max_angle"] - self.fields["min_angle"])

    @property
    def value_range(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def initial_value(self) -> float | tuple[float, float]:
        value: float | tuple[float, float] = self.fields["initial_value"]
        return value

    @property
    def grip_arm(self) -> float:
        """The leverage of a force at the grip."""
        return self.leverage(self.grip)

    @property
    def weight_arm(self) -> float:
        """The leverage of its own weight, as motors are sized for it. It is 0 for a balanced part."""
        return self.grip_arm / 2

    @property
    def nominal_mass(self) -> SolidMass:
        """The mass properties of the one solid that its default mass and its motors are sized for."""
        return self.primitives[0].solid.mass()

    def leverage(self, point: Sequence[float]) -> float:
        """Return what turns a force at a point into an effort: 1 if it slides, or else the arm in metres."""
        return math.hypot(*(point[axis] for axis in (X, Y, Z) if axis != self.axis))

    def load(self, gravity: Sequence[float]) -> float:
        """Return about the greatest effort that a gravity, given in its frame, puts on each kilogram of it."""
        return self.leverage(gravity) * self.weight_arm

    def inertia_size(self, mass: float) -> float:
        """Return the length of its vector of principal moments, which is what Jolt compares with its least inertia."""
        primitives = self.primitives
        if len(primitives) == 1:
            solid = primitives[0].solid.mass()
            return math.hypot(*solid.moments) * mass / solid.mass
        total = xx = yy = zz = xy = xz = yz = 0.0
        middle = (0.0, 0.0, 0.0)
        for primitive in primitives:  # each is joined to those before it, by the parallel axis theorem
            own, center_z, moments = primitive.solid.mass()
            x, y, z = map(operator.sub, primitive.position, middle)
            z += center_z
            share = own / (total + own)
            reduced = total * share
            xx += moments[X] + reduced * (y * y + z * z)
            yy += moments[Y] + reduced * (x * x + z * z)
            zz += moments[Z] + reduced * (x * x + y * y)
            xy, xz, yz = xy + reduced * x * y, xz + reduced * x * z, yz + reduced * y * z
            middle = (middle[X] + share * x, middle[Y] + share * y, middle[Z] + share * z)
            total += own
        return math.hypot(xx, yy, zz, xy, xy, xz, xz, yz, yz) * mass / total


class Sliding(ControlPart):
    """A box that slides along one axis."""

    dimensions = ("size",)
    motion = Motion.SLIDES
    modelled_value: ClassVar[float] = 0.0
    usual_travel: ClassVar[float]
    """The travel that `convert` gives it, as a multiple of its length along the axis."""

    @property
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        return (PlacedPrimitive("box", (tuple(self.fields["size"]),)),)

    @property
    def grip(self) -> Point:
        return 0, 0, 0

    @property
    def swept_extents(self) -> Point:
        extents = [side / 2 for side in self.fields["size"]]
        extents[self.axis] += self.scale * (1 - self.modelled_value)
        return extents[X], extents[Y], extents[Z]

    @property
    def offset(self) -> float:
        return 0.0 - self.scale * self.modelled_value

    @property
    def scale(self) -> float:
        return float(self.fields["travel"])

    def leverage(self, point: Sequence[float]) -> float:
        return 1.0

    def load(self, gravity: Sequence[float]) -> float:
        return abs(gravity[self.axis])


class Arm(ControlPart):
    """A box that rises from its pivot along +Z and swings about X."""

    dimensions = ("size",)
    axis = X

    @property
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        size = tuple(self.fields["size"])
        return (PlacedPrimitive("box", (size,), (0, 0, size[Z] / 2)),)

    @property
    def grip(self) -> Point:
        return 0, 0, self.fields["size"][Z]

    @property
    def swept_extents(self) -> Point:
        width, depth, height = self.fields["size"]
        radius = math.hypot(depth / 2, height)
        return width / 2, radius, radius


class Disc(ControlPart):
    """A cylinder that turns about its own axis, so it is balanced and fills the same space at every angle."""

    dimensions = ("radius", "height")

    @property
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        return (PlacedPrimitive("cylinder", (self.fields["radius"], self.fields["height"])),)

    @property
    def grip(self) -> Point:
        return self.fields["radius"], 0, 0

    @property
    def swept_extents(self) -> Point:
        return self.fields["radius"], self.fields["radius"], self.fields["height"] / 2

    @property
    def weight_arm(self) -> float:
        return 0.0


class Rotary(ControlPart):
    """A part whose value is its accumulated angle in degrees, with or without limits."""

    @property
    def offset(self) -> float:
        return 0.0

    @property
    def degrees_per_unit(self) -> float:
        return 1.0

    @property
    def value_range(self) -> tuple[float, float]:
        low, high = self.fields.get("min_angle"), self.fields.get("max_angle")
        return (-math.inf, math.inf) if low is None or high is None else (low, high)

    @property
    def initial_value(self) -> float:
        low, high = self.value_range
        angle: float | None = self.fields.get("initial_angle")
        return min(max(0.0, low), high) if angle is None else angle


class Button(Sliding):
    direction = -1
    usual_travel = 0.5


class PullHandle(Sliding):
    usual_travel = 2.0


class Slider(Sliding):
    axis = Y
    modelled_value = 0.5
    usual_travel = 4.0


class Lever(Arm):
    usual_angles = (-45.0, 45.0)


class Switch(Arm):
    usual_angles = (-30.0, 30.0)


class Knob(Disc):
    usual_angles = (-135.0, 135.0)


class Wheel(Rotary, Disc):
    """A disc that counts its turns."""


class Crank(Rotary):
    """An arm along +X, with a handle that stands on its end."""

    dimensions = ("radius", "handle_radius", "handle_height")

    @property
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        reach, radius, height = (self.fields[name] for name in self.dimensions)
        arm = PlacedPrimitive("box", ((reach, 2 * radius, radius),), (reach / 2, 0, 0))
        return arm, PlacedPrimitive("cylinder", (radius, height), (reach, 0, height / 2))

    @property
    def grip(self) -> Point:
        return self.primitives[1].position

    @property
    def swept_extents(self) -> Point:
        reach, radius, height = (self.fields[name] for name in self.dimensions)
        return reach + 2 * radius, reach + 2 * radius, height + radius

    @property
    def weight_arm(self) -> float:
        return self.grip_arm

    @property
    def nominal_mass(self) -> SolidMass:
        """The mass properties of a bar as long as the arm and as high as the handle."""
        reach, radius, height = (self.fields[name] for name in self.dimensions)
        return Block((reach, 2 * radius, height)).mass()


class Joystick(ControlPart):
    """A cylinder that rises from its pivot along +Z and tilts. Its value is a point in the unit disc."""

    dimensions = ("radius", "height")
    motion = Motion.TILTS
    modelled_value = (0.0, 0.0)

    @property
    def primitives(self) -> tuple[PlacedPrimitive, ...]:
        height = self.fields["height"]
        return (PlacedPrimitive("cylinder", (self.fields["radius"], height), (0, 0, height / 2)),)

    @property
    def grip(self) -> Point:
        return 0, 0, self.fields["height"]

    @property
    def swept_extents(self) -> Point:
        reach = math.hypot(self.fields["radius"], self.fields["height"])
        return reach, reach, reach

    @property
    def offset(self) -> float:
        return 0.0

    @property
    def degrees_per_unit(self) -> float:
        return float(self.fields["max_angle"])

    @property
    def value_range(self) -> tuple[float, float]:
        return -1.0, 1.0

    def leverage(self, point: Sequence[float]) -> float:
        return math.hypot(*point)


CONTROL_PARTS: dict[str, type[ControlPart]] = {
    "button": Button,
    "pull_handle": PullHandle,
    "slider": Slider,
    "lever": Lever,
    "switch": Switch,
    "knob": Knob,
    "joystick": Joystick,
    "wheel": Wheel,
    "crank": Crank,
}


def part_of(control: models.Control) -> ControlPart:
    """Return the moving part of a control."""
    return CONTROL_PARTS[control.type](vars(control))
