"""The physics settings of a .blend that no asset gets, in the words of Blender's panels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

_SIMULATIONS = {
    "CLOTH": "Cloth",
    "SOFT_BODY": "Soft Body",
    "COLLISION": "Collision",
    "FLUID": "Fluid",
    "DYNAMIC_PAINT": "Dynamic Paint",
}
_DEFAULT_MARGIN = 0.04
_ALWAYS_WITH_MARGIN = ("MESH", "CONE")  # the other shapes have a checkbox for it
_SLEEP_SPEEDS = {"deactivate_linear_velocity": 0.4, "deactivate_angular_velocity": 0.5}
_WORLD_DEFAULTS = {
    "time_scale": ("Speed", 1),
    "substeps_per_frame": ("Substeps Per Frame", 10),
    "solver_iterations": ("Solver Iterations", 10),
    "use_split_impulse": ("Split Impulse", False),
}
_SPRING_AXES = ("x", "y", "z", "ang_x", "ang_y", "ang_z")
_DEFAULT_GRAVITY = (0, 0, -9.81)


def object_losses(record: dict[str, Any]) -> list[str]:
    """Return a sentence for each setting of an object that is left out, and is not at its default."""
    lost = [f"its {_SIMULATIONS[kind]} physics" for kind in record["modifiers"] if kind in _SIMULATIONS]
    if record["has_force_field"]:
        lost.append("its Force Field")
    if record["simulates_particles"]:
        lost.append("the physics of its particles")
    body = record.get("rigid_body")
    joint = record.get("constraint")
    if body:
        lost += _body_losses(body, has_modifiers=bool(record["modifiers"]))
    if joint:
        lost += _constraint_losses(joint)
    if (body or joint) and record["is_animated"]:
        lost.append("its animation")
    return [f"the asset does not get {what}" for what in lost]


def scene_losses(physics: dict[str, Any]) -> list[str]:
    """Return a sentence for each changed setting of the scene's gravity and its Rigid Body World."""
    lost = []
    if any(map(_differs, physics["gravity"], _DEFAULT_GRAVITY)):
        lost.append(f"the scene's Gravity of ({', '.join(f'{part:g}' for part in physics['gravity'])})")
    if world := physics["world"]:
        changed = [label for name, (label, default) in _WORLD_DEFAULTS.items() if _differs(world[name], default)]
        if any(_differs(weight, 1) for weight in physics["field_weights"]):
            changed.append("Field Weights")
        lost += (f"the Rigid Body World's {label}" for label in changed)
    return [f"the asset does not get {what}" for what in lost]


def _body_losses(body: dict[str, Any], *, has_modifiers: bool) -> Iterator[str]:
    shape = body["collision_shape"]
    margin = body["collision_margin"]
    if margin > 0 and (body["use_margin"] or (shape in _ALWAYS_WITH_MARGIN and _differs(margin, _DEFAULT_MARGIN))):
        yield "its rigid body's Collision Margin"
    if shape == "MESH" and body["use_deform"]:
        yield "its rigid body's Deforming option"
    if shape in ("MESH", "CONVEX_HULL") and body["mesh_source"] == "BASE" and has_modifiers:
        yield "its rigid body's Source of Base, and has the mesh with its modifiers"
    if body["type"] == "ACTIVE" and body["use_deactivation"]:
        if body["use_start_deactivated"]:
            yield "its rigid body's Start Deactivated option"
        if any(_differs(body[name], default) for name, default in _SLEEP_SPEEDS.items()):
            yield "its rigid body's Deactivation velocities"


def _constraint_losses(joint: dict[str, Any]) -> Iterator[str]:
    if not joint["enabled"]:
        yield "its constraint, which is not Enabled"
        return
    if joint["use_breaking"]:
        yield "its constraint's Breakable option"
    if joint["use_override_solver_iterations"]:
        yield "its constraint's Override Iterations option"
    springs = (axis for axis in _SPRING_AXES if joint["type"] == "GENERIC_SPRING" and joint[f"use_spring_{axis}"])
    if joint["spring_type"] == "SPRING1" and any(joint[f"spring_damping_{axis}"] for axis in springs):
        yield "the Damping of its springs, as their Type is Blender 2.7"


def _differs(value: float, default: float) -> bool:
    return not math.isclose(value, default, rel_tol=1e-6)
