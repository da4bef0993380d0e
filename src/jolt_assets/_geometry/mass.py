"""Mass, centre of mass and inertia as Jolt computes them. Round shapes run along Z."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets import _limits as limits
from jolt_assets._geometry.hull import Hull
from jolt_assets._geometry.vectors import Floats, cross, dot, rotation_matrix


@dataclass(frozen=True)
class MassProperties:
    """Of a shape or a body, in its own frame."""

    mass: float
    center: Floats
    """(3,) the centre of mass."""
    inertia: Floats
    """(3, 3) about the centre of mass."""

    def placed(self, position: ArrayLike, rotation: ArrayLike) -> MassProperties:
        """The same in the parent's frame."""
        turn = rotation_matrix(rotation)
        center = turn @ self.center + np.asarray(position, np.float64)
        return MassProperties(self.mass, center, turn @ self.inertia @ turn.T)

    def with_mass(self, mass: float) -> MassProperties:
        return MassProperties(mass, self.center, self.inertia * (mass / self.mass))

    def with_center_offset(self, offset: ArrayLike) -> MassProperties:
        """Jolt moves the centre of mass, and adds the inertia of the whole mass at that distance."""
        shift = np.asarray(offset, np.float64)
        return MassProperties(self.mass, self.center + shift, self.inertia + _point_inertia(self.mass, shift))

    @property
    def inertia_size(self) -> float:
        """The length of the vector of principal moments, which equals the tensor's Frobenius norm."""
        return math.hypot(*self.inertia.ravel())

    @property
    def gets_false_inertia(self) -> bool:
        """Whether Jolt 5.5 and 5.6 take the inertia for zero, and use a 1 m ball's."""
        return self.inertia_size <= limits.MIN_INERTIA


def box(size: Sequence[float]) -> MassProperties:
    x, y, z = size
    mass = limits.DENSITY * x * y * z
    return MassProperties(mass, np.zeros(3), mass / 12 * np.diag([y * y + z * z, x * x + z * z, x * x + y * y]))


def sphere(radius: float) -> MassProperties:
    mass = limits.DENSITY * 4 / 3 * math.pi * radius**3
    return _round(mass, 0.0, 0.4 * mass * radius**2, 0.4 * mass * radius**2)


def cylinder(radius: float, height: float) -> MassProperties:
    return tapered_cylinder(radius, radius, height)


def capsule(radius: float, height: float) -> MassProperties:
    length = max(height - 2 * radius, 0.0)
    shaft, caps = limits.DENSITY * math.pi * radius**2 * length, sphere(radius).mass
    axial = (shaft / 2 + 0.4 * caps) * radius**2
    across = shaft * (3 * radius**2 + length**2) / 12 + caps * (
        0.4 * radius**2 + length * (2 * length + 3 * radius) / 8
    )
    return _round(shaft + caps, 0.0, across, axial)


def tapered_cylinder(top_radius: float, bottom_radius: float, height: float) -> MassProperties:
    # Integrals of discs up the axis, where r runs linearly from b to t.
    t, b = top_radius, bottom_radius
    scale = limits.DENSITY * math.pi * height
    mass = scale * (t * t + t * b + b * b) / 3
    center = scale * height * (t * t - b * b) / 12 / mass
    axial = scale * (t**4 + t**3 * b + t * t * b * b + t * b**3 + b**4) / 10
    along = scale * height**2 * (2 * t * t + t * b + 2 * b * b) / 60
    return _round(mass, center, axial / 2 + along - mass * center**2, axial)


def tapered_capsule(top_radius: float, bottom_radius: float, height: float) -> MassProperties:
    """Jolt's estimate, a box as wide as the mean diameter, and not the true solid."""
    if top_radius == bottom_radius:
        return capsule(top_radius, height)
    larger = max(top_radius, bottom_radius)
    if height <= 2 * larger:
        along = math.copysign((height - top_radius - bottom_radius) / 2, top_radius - bottom_radius)
        return replace(sphere(larger), center=np.array([0.0, 0.0, along]))
    width = top_radius + bottom_radius
    return replace(box((width, width, height)), center=np.array([0.0, 0.0, (top_radius - bottom_radius) / 2]))


def convex(hull: Hull) -> MassProperties:
    # The solid is cut into tetrahedra that share a point inside it.
    apex = hull.vertices.mean(axis=0)
    corners = (hull.vertices - apex)[hull.triangles]
    masses = limits.DENSITY * dot(corners[:, 0], cross(corners[:, 1], corners[:, 2])) / 6
    mass, sums = float(masses.sum()), corners.sum(axis=1)
    center = masses @ sums / (4 * mass)
    spread = (np.einsum("t,tci,tcj->ij", masses, corners, corners) + (masses * sums.T) @ sums) / 20
    return MassProperties(mass, apex + center, np.trace(spread) * np.eye(3) - spread - _point_inertia(mass, center))


def compound(parts: Sequence[MassProperties]) -> MassProperties:
    """A plain sum of parts that are already placed, so overlaps count twice."""
    mass = sum(part.mass for part in parts)
    center = np.sum([part.mass * part.center for part in parts], axis=0) / mass
    inertia = np.sum([part.inertia + _point_inertia(part.mass, part.center - center) for part in parts], axis=0)
    return MassProperties(mass, center, inertia)


def _round(mass: float, center: float, across: float, axial: float) -> MassProperties:
    return MassProperties(mass, np.array([0.0, 0.0, center]), np.diag([across, across, axial]))


def _point_inertia(mass: float, offset: Floats) -> Floats:
    inertia: Floats = mass * (offset @ offset * np.eye(3) - np.outer(offset, offset))
    return inertia
