"""The shapes that a collider is made of, and the checks on a model before it is fitted or measured."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._base.lengths import DEFAULT_OPENING, DEFAULT_TOLERANCE, parse_length
from jolt_assets._geometry.fit.surface import area_vectors, lengths
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.rotations import turn_onto
from jolt_assets._geometry.vectors import Floats, Indices, unit

# Of the diagonal squared. Rounding a line to float32 leaves less.
_LEAST_AREA = 1e-6


@dataclass(frozen=True, eq=False)
class ConvexPoints:
    """The hull of (n, 3) points, which are given in `frame`."""

    points: Floats
    frame: Frame = field(default_factory=Frame)


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    """A mesh, height field or plane as triangles, whose vertices are given in `frame`."""

    vertices: Floats
    triangles: Indices
    frame: Frame = field(default_factory=Frame)
    is_ground: bool = False
    """Whether all below z = 0 in `frame` is solid, as it is below a plane."""


Shape: TypeAlias = Primitive | ConvexPoints | TriangleMesh


class UnusableModelError(ValueError):
    """A model that has no surface to fit. `cause` is empty, not-finite, point, line, too-small or too-large."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, eq=False)
class UprightModel:
    """A model's triangles, centred and with Z up, and the lengths to judge it by, in metres."""

    corners: Floats
    """(n, 3, 3)"""
    frame: Frame
    """Takes these coordinates back to the caller's."""
    diagonal: float
    tolerance: float
    opening: float


def upright_model(
    vertices: ArrayLike, triangles: ArrayLike, tolerance: float | None, opening: float | None, up: ArrayLike
) -> UprightModel:
    """Check a model and stand it up. Raises UnusableModelError for the model, and ValueError for an option."""
    for name, length in (("tolerance", tolerance), ("opening", opening)):
        if length is not None and not 0 < length < math.inf:
            raise ValueError(f"the {name} must be a length above 0, not {length}")
    upward = np.asarray(up, np.float64)
    if upward.shape != (3,) or not 0 < np.linalg.norm(upward) < math.inf:
        raise ValueError(f"up must be a direction, not {upward.tolist()}")

    corners = np.asarray(vertices, np.float64).reshape(-1, 3)[np.asarray(triangles, np.intp).reshape(-1, 3)]
    if not len(corners):
        raise UnusableModelError("empty", "the model has no faces")
    if not np.isfinite(corners).all():
        raise UnusableModelError("not-finite", "the model has a vertex whose position is not a number")
    if np.abs(corners).max() > limits.MAX_COORDINATE:
        raise UnusableModelError("too-large", f"the model reaches over {limits.MAX_COORDINATE:g} m from the origin")
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    diagonal = float(lengths(high - low))
    if diagonal == 0:
        raise UnusableModelError("point", "all the model's vertices are at one point")
    if diagonal < 2 * limits.HULL_TOLERANCE:
        message = f"the model is only {diagonal * 1000:.2g} mm across, which is too small for Jolt"
        raise UnusableModelError("too-small", message)
    if lengths(area_vectors(corners)).sum() < _LEAST_AREA * diagonal**2:
        raise UnusableModelError("line", "the model's faces have no area: they are only lines")

    frame = Frame((low + high) / 2, turn_onto(2, unit(upward)))
    corners = ((corners.reshape(-1, 3) - frame.position) @ frame.axes).reshape(-1, 3, 3)
    tolerance = tolerance or parse_length(DEFAULT_TOLERANCE, "--tolerance").metres(diagonal)
    opening = opening or parse_length(DEFAULT_OPENING, "--opening").metres(diagonal)
    return UprightModel(corners, frame, diagonal, tolerance, opening)
