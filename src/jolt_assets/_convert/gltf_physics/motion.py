"""Converting the `motion` of glTF's physics extensions to the options of a moving body."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base.wording import length, show
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.gltf_physics.bodies import overlay
from jolt_assets._convert.gltf_physics.layers import APPROXIMATED
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.effective_mass import solid_of
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets._geometry.vectors import Floats

_SAME_MASS = 1e-3
_SAME_INERTIA = 0.1
_SAME_CENTER = 1e-5  # metres, which rounding accounts for
_NEAR_CENTER = 0.01
_CENTER_HINT = "Godot exports an automatic centre so. For the shapes' own, set jolt_center_of_mass_offset to 0, 0, 0."


def add_motion(body: Part, colliders: Sequence[Collider], frame: Frame, options: dict[str, Any], log: Log) -> None:
    """Complete a body's `options`, which are in the asset's terms already. `frame` is that of its record."""
    physics = body.item.physics
    if physics is None or (motion := physics.motion) is None or not body.moves:
        return
    found: dict[str, Any] = {}
    metres = np.linalg.norm(physics.space[0])
    velocity_axes = physics.space / metres if motion.has_world_velocities else node_axes(body)
    for name, vector in (("velocity", motion.linear_velocity), ("angular_velocity", motion.angular_velocity)):
        if any(vector):
            direction = direction_along(velocity_axes, vector, axial=name != "velocity")
            found[name] = rounded(direction * (metres if name == "velocity" else 1)).tolist()
    if motion.gravity_factor != 1:
        found["gravity_factor"] = motion.gravity_factor
    if motion.mass == 0 and not motion.is_kinematic:
        message = "its mass is infinite, so it becomes kinematic: neither forces nor contacts will turn it"
        log.report(NOT_CONVERTED, body.label, message, "Give it a mass.")
    needs_solid = motion.center_of_mass or motion.inertia_diagonal or (body.is_exported and "mass" not in options)
    solid = solid_mass(colliders) if needs_solid else None
    # For other programs, `export` writes out the mass that a document leaves to the volume.
    is_from_volume = body.is_exported and solid and math.isclose(motion.mass or 0, solid.mass, rel_tol=_SAME_MASS)
    # A default of OMI's gives way to a property without a word.
    if motion.mass and not is_from_volume and ("mass" in motion.model_fields_set or "mass" not in options):
        found["mass"] = motion.mass
    has_center = "center_of_mass" in motion.model_fields_set
    if motion.center_of_mass and solid and (has_center or "center_of_mass_offset" not in options):
        center = body.item.matrix[:3] @ [*(physics.space @ motion.center_of_mass), 1]
        offset = rounded((center - solid.center) @ frame.axes)
        if (distance := float(np.linalg.norm(offset))) > _SAME_CENTER:
            found["center_of_mass_offset"] = offset.tolist()
        if distance > _NEAR_CENTER and not has_center:
            message = f"by OMI's default its centre of mass is its origin, {length(distance)} from that of its shapes"
            log.report(APPROXIMATED, body.label, message, _CENTER_HINT)
    overlay(body, options, found, log)
    if motion.inertia_diagonal and (whole := moving_mass(solid, frame, options)):
        axes = node_axes(body) @ rotation_matrix(motion.inertia_orientation)
        moments = (axes.T @ whole.inertia @ axes).diagonal()
        if not np.allclose(motion.inertia_diagonal, moments, _SAME_INERTIA, 0):
            ours = show([float(f"{moment:.3g}") for moment in moments])
            message = f"its inertia of {show(motion.inertia_diagonal)} kg·m² is left out, and its shapes give {ours}"
            log.report(NOT_CONVERTED, body.label, message, "A body's inertia follows from its shapes and its mass.")


def node_axes(part: Part) -> Floats:
    """Return the axes of a node's space in the asset's frame, as columns of length 1 however the node is scaled."""
    space = part.item.physics.space if part.item.physics else np.eye(3)
    axes = part.item.matrix[:3, :3] @ space
    if not abs(np.linalg.det(axes)) > 0:
        axes = part.frame.axes @ space
    unscaled: Floats = axes / np.linalg.norm(axes, axis=0)
    return unscaled


def direction_along(axes: Floats, vector: ArrayLike, *, axial: bool = False) -> Floats:
    """Return the direction of a vector that is given along a node's axes, which may be left-handed."""
    direction: Floats = axes @ np.asarray(vector, np.float64) * (np.sign(np.linalg.det(axes)) if axial else 1)
    return direction


def solid_mass(colliders: Sequence[Collider]) -> MassProperties | None:
    """Return the mass properties of a moving body's shapes in the asset's frame, or None if one has no volume."""
    try:
        with np.errstate(all="raise", under="ignore"):
            solid = solid_of((collider.type, collider.fields, collider.frame) for collider in colliders)
    except (ArithmeticError, ValueError):
        return None
    return solid if solid.mass > 0 else None


def moving_mass(solid: MassProperties | None, frame: Frame, options: dict[str, Any]) -> MassProperties | None:
    """Return the mass properties that a joint pulls on, in the asset's frame, or None unless the body is dynamic."""
    if solid is None or options.get("motion") != "dynamic":
        return None
    whole = solid.with_center_offset(frame.axes @ options.get("center_of_mass_offset", np.zeros(3)))
    return whole.with_mass(options.get("mass", whole.mass))
