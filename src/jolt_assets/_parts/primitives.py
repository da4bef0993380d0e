"""Jolt's mass formulas for the primitives, without numpy, so that a plain document never loads it.

Each function's arguments are named as the shape's fields. Round shapes run along Z.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jolt_assets._base import limits


class Solid(NamedTuple):
    """A primitive at the default density."""

    mass: float
    center_z: float
    moments: tuple[float, float, float]
    """About the centre of mass, along the shape's axes."""


def box(size: Sequence[float]) -> Solid:
    x, y, z = size
    mass = limits.DENSITY * x * y * z
    return Solid(mass, 0.0, (mass * (y * y + z * z) / 12, mass * (x * x + z * z) / 12, mass * (x * x + y * y) / 12))


def sphere(radius: float) -> Solid:
    mass = limits.DENSITY * 4 / 3 * math.pi * radius**3
    moment = 0.4 * mass * radius**2
    return Solid(mass, 0.0, (moment, moment, moment))


def cylinder(radius: float, height: float) -> Solid:
    return tapered_cylinder(radius, radius, height)


def capsule(radius: float, height: float) -> Solid:
    length = max(height - 2 * radius, 0.0)
    shaft, caps = limits.DENSITY * math.pi * radius**2 * length, sphere(radius).mass
    across = shaft * (3 * radius**2 + length**2) / 12 + caps * (
        0.4 * radius**2 + length * (2 * length + 3 * radius) / 8
    )
    return Solid(shaft + caps, 0.0, (across, across, (shaft / 2 + 0.4 * caps) * radius**2))


def tapered_cylinder(top_radius: float, bottom_radius: float, height: float) -> Solid:
    # Integrals of discs up the axis, where the radius runs linearly from b to t.
    t, b = top_radius, bottom_radius
    scale = limits.DENSITY * math.pi * height
    mass = scale * (t * t + t * b + b * b) / 3
    center = scale * height * (t * t - b * b) / 12 / mass
    axial = scale * (t**4 + t**3 * b + t * t * b * b + t * b**3 + b**4) / 10
    across = axial / 2 + scale * height**2 * (2 * t * t + t * b + 2 * b * b) / 60 - mass * center**2
    return Solid(mass, center, (across, across, axial))


def tapered_capsule(top_radius: float, bottom_radius: float, height: float) -> Solid:
    """Jolt's estimate, a box as wide as the mean diameter, and not the true solid."""
    if top_radius == bottom_radius:
        return capsule(top_radius, height)
    larger, width = max(top_radius, bottom_radius), top_radius + bottom_radius
    if height <= 2 * larger:
        return sphere(larger)._replace(center_z=math.copysign((height - width) / 2, top_radius - bottom_radius))
    return box((width, width, height))._replace(center_z=(top_radius - bottom_radius) / 2)


FORMULAS: dict[str, tuple[Callable[..., Solid], tuple[str, ...]]] = {
    "box": (box, ("size",)),
    "sphere": (sphere, ("radius",)),
    "capsule": (capsule, ("radius", "height")),
    "cylinder": (cylinder, ("radius", "height")),
    "tapered_capsule": (tapered_capsule, ("top_radius", "bottom_radius", "height")),
    "tapered_cylinder": (tapered_cylinder, ("top_radius", "bottom_radius", "height")),
}
"""For each primitive type, its formula and the fields that it takes."""
