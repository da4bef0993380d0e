"""Blender's rigid bodies and constraints, from their settings.

The signs and units here are those that its simulation shows, which tests/blender/make_constraints.py runs.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from jolt_assets._scene.scene import Constraint, ConstraintAxis, RigidBody, SceneObject

_SHAPES = {"CONVEX_HULL": "convex", "CONE": "tapered_cylinder"}
_AXES = ("lin_x", "lin_y", "lin_z", "ang_x", "ang_y", "ang_z")
# The axes that each type leaves to its limits. The others are locked.
_OPEN_AXES = {"FIXED": (), "HINGE": ("ang_z",), "SLIDER": ("lin_x",), "PISTON": ("lin_x", "ang_x"), "POINT": _AXES[3:]}
_WITHOUT_LIMITS = ("POINT", "MOTOR")


def rigid_body(settings: dict[str, Any]) -> RigidBody:
    simulated = settings["type"] == "ACTIVE" and settings["enabled"]
    motion = "kinematic" if settings["kinematic"] else "dynamic" if simulated else "static"
    names = ["friction", "restitution", *(("mass", "linear_damping", "angular_damping") if motion == "dynamic" else ())]
    shape = settings["collision_shape"]
    return RigidBody(
        shape=_SHAPES.get(shape, shape.lower()),
        options={"motion": motion, **{name: as_typed(settings[name]) for name in names}},
        collections=frozenset(index + 1 for index, is_in in enumerate(settings["collision_collections"]) if is_in),
    )


def constraint(settings: dict[str, Any], ends: tuple[SceneObject | None, SceneObject | None]) -> Constraint:
    axes = [ConstraintAxis(_limits(settings, axis), _spring(settings, axis), _motor(settings, axis)) for axis in _AXES]
    return Constraint(
        type=settings["type"],
        ends=ends,
        linear=tuple(axes[:3]),
        angular=tuple(axes[3:]),
        collide=not settings["disable_collisions"],
    )


def as_typed(value: float) -> float:
    """Return the number that was typed into one of Blender's float32 fields."""
    return float(str(np.float32(value)))


def _limits(settings: dict[str, Any], axis: str) -> tuple[float, float] | None:
    kind = settings["type"]
    if axis not in _OPEN_AXES.get(kind, _AXES):
        return 0.0, 0.0
    low, high = (settings[f"limit_{axis}_{end}"] for end in ("lower", "upper"))
    if kind in _WITHOUT_LIMITS or not settings[f"use_limit_{axis}"] or low > high:
        return None
    return (-high, -low) if (kind, axis) == ("PISTON", "ang_x") else (low, high)  # it alone measures the other way


def _spring(settings: dict[str, Any], axis: str) -> tuple[float, float] | None:
    name = axis.removeprefix("lin_")
    if settings["type"] != "GENERIC_SPRING" or not settings[f"use_spring_{name}"]:
        return None
    damping = settings[f"spring_damping_{name}"] if settings["spring_type"] == "SPRING2" else 0.0
    return as_typed(settings[f"spring_stiffness_{name}"]), as_typed(damping)


def _motor(settings: dict[str, Any], axis: str) -> tuple[float, float] | None:
    kind, along = axis.split("_")
    if settings["type"] != "MOTOR" or along != "x" or not settings[f"use_motor_{kind}"]:
        return None
    speed = as_typed(settings[f"motor_{kind}_target_velocity"])
    # Max Impulse acts as a force or torque, at any frame rate and number of substeps.
    effort = as_typed(settings[f"motor_{kind}_max_impulse"])
    return (-speed if kind == "lin" else speed, effort) if effort else None
