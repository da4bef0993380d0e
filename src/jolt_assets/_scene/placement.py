"""A scene in the asset's frame and in metres."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base.formats import UpAxis
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Y_UP, Constraint, ConstraintAxis, Scene

_MIRROR_X = np.array([-1.0, 1.0, 1.0])


def place_scene(scene: Scene, metres_per_unit: float, *, mirror_x: bool, up: UpAxis | None = None) -> None:
    """Scale a scene, and mirror both the world and each object's own frame, so that none turns left-handed.

    `up` is the one that the scene was read with.
    """
    change = np.diag([*(metres_per_unit * (_MIRROR_X if mirror_x else np.ones(3))), 1.0])
    change_frames(scene, change, np.diag(1 / change.diagonal()))
    for item in scene.objects:
        if item.physics is not None:
            item.physics.space = change[:3, :3] @ (np.eye(3) if up == "z" else Y_UP.T)
        item.drawn_half_size *= metres_per_unit
        if item.constraint:
            item.constraint = _in_metres(item.constraint, metres_per_unit)
    scene.metres_per_unit = metres_per_unit


def _in_metres(constraint: Constraint, unit: float) -> Constraint:
    """Return a constraint whose bodies move as they did. Masses stay, so a force scales as a length does."""

    def scaled(pair: tuple[float, float] | None, first: float, second: float) -> tuple[float, float] | None:
        return pair and (pair[0] * first, pair[1] * second)

    linear = (
        ConstraintAxis(scaled(axis.limits, unit, unit), axis.spring, scaled(axis.motor, unit, unit))
        for axis in constraint.linear
    )
    angular = (
        ConstraintAxis(axis.limits, scaled(axis.spring, unit**2, unit**2), scaled(axis.motor, 1, unit**2))
        for axis in constraint.angular
    )
    return replace(constraint, linear=tuple(linear), angular=tuple(angular))


def change_frames(scene: Scene, change: Floats, undo: Floats) -> None:
    """Apply a 4 × 4 matrix, whose inverse is `undo`, to the world and to each object's own frame."""
    changed = cache(lambda surface: surface.transformed(change))  # so that instances go on sharing a surface
    for item in scene.objects:
        item.matrix = change @ item.matrix @ undo
        if item.surface is not None:
            item.surface = changed(item.surface)


def mirrored(vector: ArrayLike, mirror_x: bool, *, axial: bool = False) -> Floats:
    """Return a vector from Blender in the asset's frame. An axis of rotation mirrors as (x, −y, −z)."""
    signs = (-_MIRROR_X if axial else _MIRROR_X) if mirror_x else np.ones(3)
    return np.asarray(vector, np.float64) * signs
