"""Mass, centre of mass and inertia as Jolt computes them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._geometry.hull import Hull
from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets._geometry.vectors import Floats, cross, dot
from jolt_assets._parts.shapes import SolidMass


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


def primitive(solid: SolidMass) -> MassProperties:
    """Of one of the solids in `primitives`."""
    return MassProperties(solid.mass, np.array([0.0, 0.0, solid.center_z]), np.diag(solid.moments))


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


def _point_inertia(mass: float, offset: Floats) -> Floats:
    inertia: Floats = mass * (offset @ offset * np.eye(3) - np.outer(offset, offset))
    return inertia
