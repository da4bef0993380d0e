"""What each primitive shape is: a block, or the hull of two balls or two discs on the Z axis.

Masses follow Jolt's formulas. Lengths are in metres.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from jolt_assets._base import limits


class SolidMass(NamedTuple):
    """The mass properties of a solid at the default density."""

    mass: float
    center_z: float
    moments: tuple[float, float, float]
    """The moments of inertia about the centre of mass, along the solid's axes."""


@dataclass(frozen=True)
class Block:
    """A box, centred on its origin."""

    size: Sequence[float]

    def mass(self) -> SolidMass:
        x, y, z = self.size
        mass = limits.DENSITY * x * y * z
        moments = (mass * (y * y + z * z) / 12, mass * (x * x + z * z) / 12, mass * (x * x + y * y) / 12)
        return SolidMass(mass, 0.0, moments)


@dataclass(frozen=True)
class Balls:
    """The hull of two balls, with the origin midway between their centres. The height runs from tip to tip."""

    top_radius: float
    bottom_radius: float
    height: float

    def mass(self) -> SolidMass:
        """Return the mass that Jolt gives it. For unequal balls that is the mass of a box of their mean diameter."""
        top, bottom = self.top_radius, self.bottom_radius
        if top == bottom:
            return _capsule_mass(top, self.height)
        larger = max(top, bottom)
        width = top + bottom
        if self.height <= 2 * larger:
            return ball_mass(larger)._replace(center_z=math.copysign((self.height - width) / 2, top - bottom))
        return Block((width, width, self.height)).mass()._replace(center_z=(top - bottom) / 2)


@dataclass(frozen=True)
class Discs:
    """The hull of two discs, with the origin midway between them."""

    top_radius: float
    bottom_radius: float
    height: float

    def mass(self) -> SolidMass:
        # Integrals of discs up the axis, where the radius runs linearly from b to t.
        t, b = self.top_radius, self.bottom_radius
        scale = limits.DENSITY * math.pi * self.height
        mass = scale * (t * t + t * b + b * b) / 3
        center = scale * self.height * (t * t - b * b) / 12 / mass
        axial = scale * (t**4 + t**3 * b + t * t * b * b + t * b**3 + b**4) / 10
        across = axial / 2 + scale * self.height**2 * (2 * t * t + t * b + 2 * b * b) / 60 - mass * center**2
        return SolidMass(mass, center, (across, across, axial))


Solid: TypeAlias = Block | Balls | Discs


class PrimitiveType(NamedTuple):
    """The fields that give a primitive its size, and the function that makes its solid from them, in that order."""

    dimensions: tuple[str, ...]
    solid: Callable[..., Solid]


PRIMITIVE_TYPES = {
    "box": PrimitiveType(("size",), Block),
    "sphere": PrimitiveType(("radius",), lambda radius: Balls(radius, radius, 2 * radius)),
    "capsule": PrimitiveType(("radius", "height"), lambda radius, height: Balls(radius, radius, height)),
    "cylinder": PrimitiveType(("radius", "height"), lambda radius, height: Discs(radius, radius, height)),
    "tapered_capsule": PrimitiveType(("top_radius", "bottom_radius", "height"), Balls),
    "tapered_cylinder": PrimitiveType(("top_radius", "bottom_radius", "height"), Discs),
}
STORED_TYPES = ("convex", "mesh", "heightfield")
"""The shapes whose geometry is arrays, inline or in a buffer. The plane is the only shape in neither table."""


def dimensions_of(kind: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that give a primitive its size. One that is missing is None."""
    return {name: fields.get(name) for name in PRIMITIVE_TYPES[kind].dimensions}


def primitive_solid(kind: str, fields: Mapping[str, Any]) -> Solid:
    """Return the solid of a primitive, whose fields are named as in a document."""
    dimensions, solid = PRIMITIVE_TYPES[kind]
    return solid(*(fields[name] for name in dimensions))


def ball_mass(radius: float) -> SolidMass:
    mass = limits.DENSITY * 4 / 3 * math.pi * radius**3
    moment = 0.4 * mass * radius**2
    return SolidMass(mass, 0.0, (moment, moment, moment))


def _capsule_mass(radius: float, height: float) -> SolidMass:
    length = max(height - 2 * radius, 0.0)
    shaft = limits.DENSITY * math.pi * radius**2 * length
    caps = ball_mass(radius).mass
    caps_spread = 0.4 * radius**2 + length * (2 * length + 3 * radius) / 8
    across = shaft * (3 * radius**2 + length**2) / 12 + caps * caps_spread
    return SolidMass(shaft + caps, 0.0, (across, across, (shaft / 2 + 0.4 * caps) * radius**2))
