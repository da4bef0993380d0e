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
from jolt_assets._geometry.vectors import Floats
from jolt_assets._parts.shapes import SolidMass


@dataclass(frozen=True)
class MassProperties:
    """The mass, centre of mass and inertia of a shape or a body, in its own frame."""

    mass: float
    center: Floats
    """The (3,) centre of mass."""
    inertia: Floats
    """The (3, 3) inertia tensor about the centre of mass."""

    def placed(self, position: ArrayLike, rotation: ArrayLike) -> MassProperties:
        """Return these properties in the parent's frame."""
        turn = rotation_matrix(rotation)
        center = turn @ self.center + np.asarray(position, np.float64)
        return MassProperties(self.mass, center, turn @ self.inertia @ turn.T)

    def with_mass(self, mass: float) -> MassProperties:
        return MassProperties(mass, self.center, self.inertia * (mass / self.mass))

    def with_center_offset(self, offset: ArrayLike) -> MassProperties:
        """Return these properties with the centre moved. As in Jolt, the whole mass at that distance adds inertia."""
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
    """Return the mass properties of a primitive solid."""
    return MassProperties(solid.mass, np.array([0.0, 0.0, solid.center_z]), np.diag(solid.moments))


def convex(hull: Hull) -> MassProperties:
    """Return the mass properties of a hull at the default density."""
    from trimesh.triangles import mass_properties

    middle = hull.vertices.mean(axis=0)  # measuring from here keeps a small, distant hull precise
    solid = mass_properties((hull.vertices - middle)[hull.triangles], density=limits.DENSITY)
    return MassProperties(float(solid.mass), middle + solid.center_mass, np.asarray(solid.inertia))


def compound(parts: Sequence[MassProperties]) -> MassProperties:
    """Return the sum of parts that are already placed. Overlaps count twice."""
    mass = sum(part.mass for part in parts)
    center = np.sum([part.mass * part.center for part in parts], axis=0) / mass
    inertia = np.sum([part.inertia + _point_inertia(part.mass, part.center - center) for part in parts], axis=0)
    return MassProperties(mass, center, inertia)


def _point_inertia(mass: float, offset: Floats) -> Floats:
    return mass * (offset @ offset * np.eye(3) - np.outer(offset, offset))
