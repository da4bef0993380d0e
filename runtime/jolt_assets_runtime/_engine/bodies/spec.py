"""A body that has been checked but not yet made, so that making several is all or nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import numpy as np

from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.bodies.table import Motion
from jolt_assets_runtime._engine.dynamics.integration import within_limits
from jolt_assets_runtime._engine.dynamics.simulation import Simulation
from jolt_assets_runtime._engine.errors import InvalidOperationError
from jolt_assets_runtime._engine.math import Floats
from jolt_assets_runtime._engine.shapes.shape import Shape, require_shape

PLAIN_OPTIONS: Final[dict[str, Callable[[Any, str], float | bool]]] = {
    "friction": partial(check.number, least=0),
    "restitution": partial(check.number, least=0, most=1),
    "linear_damping": partial(check.number, least=0),
    "angular_damping": partial(check.number, least=0),
    "gravity_factor": check.number,
    "allow_sleeping": check.flag,
    "character": check.flag,
    "sensor": check.flag,
    "ccd": check.flag,
}
"""The check of each option that is held as it is, in the array of `Bodies` that has its name."""

_MOTIONS: Final = {motion.name.lower(): motion for motion in Motion}


def motion_named(name: str) -> Motion:
    if not isinstance(name, str) or name not in _MOTIONS:
        raise check.bad_value("motion", '"static", "kinematic" or "dynamic"', name)
    return _MOTIONS[name]


def require_possible(shape: Shape, motion: Motion, *, sensor: bool, ccd: bool) -> None:
    """Refuse the combinations that Jolt, or the upstream loader, has no meaning for."""
    if shape.static_only and motion is not Motion.STATIC:
        message = f"a mesh, height field or plane must be static, so this {shape.type} can't be {motion.name.lower()}"
        raise InvalidOperationError("static-only-shape", message, "motion")
    if ccd and (motion is not Motion.DYNAMIC or sensor):
        raise InvalidOperationError("ccd-not-possible", "only a dynamic body that is no sensor can have it", "ccd")
    if ccd and shape.inner_radius <= 0:
        raise InvalidOperationError("ccd-not-possible", f"this {shape.type} has an inner radius of 0", "ccd")


@dataclass(frozen=True)
class BodySpec:
    shape: Shape
    position: Floats
    rotation: Floats
    motion: Motion
    mass: float
    center_offset: Floats
    velocity: Floats
    least_impact: float | None
    plain: dict[str, float | bool]

    @staticmethod
    def checked(shape: Shape, options: dict[str, Any]) -> BodySpec:
        """Return a checked spec. `options` has each physical keyword of `World.create_body` but the layer."""
        motion = motion_named(options["motion"])
        plain = {name: rule(options[name], name) for name, rule in PLAIN_OPTIONS.items()}
        require_possible(require_shape(shape, "shape"), motion, sensor=options["sensor"], ccd=options["ccd"])
        velocity = np.concatenate([check.vector(options[name], name) for name in ("velocity", "angular_velocity")])
        is_moving = np.count_nonzero(velocity)
        if motion is Motion.STATIC and is_moving:
            raise InvalidOperationError("wrong-motion", "a static body has none; set its motion too", "velocity")
        mass, least_impact = options["mass"], options["impact_threshold"]
        return BodySpec(
            shape,
            check.vector(options["position"], "position"),
            check.rotation(options["rotation"], "rotation"),
            motion,
            shape.mass if mass is None else check.positive(mass, "mass"),
            check.vector(options["center_of_mass_offset"], "center_of_mass_offset"),
            within_limits(velocity)[0] if is_moving else velocity,
            None if least_impact is None else check.number(least_impact, "impact_threshold", 0),
            plain,
        )


def make_bodies(simulation: Simulation, specs: Sequence[BodySpec], layers: Sequence[int]) -> list[int]:
    """Add the bodies to the simulation, and return their handles."""
    if not specs:
        return []
    bodies = simulation.bodies
    taken = []
    for spec, layer in zip(specs, layers, strict=True):
        taken.append(slot := bodies.add(spec.shape, spec.center_offset))
        for name, value in spec.plain.items():
            getattr(bodies, name)[slot] = value
        bodies.layer[slot] = layer
        bodies.mass[slot] = spec.mass
        bodies.senses_impacts[slot] = spec.least_impact is not None
        bodies.least_impact[slot] = spec.least_impact or 0
        bodies.set_motion(slot, spec.motion)
        bodies.velocity[slot] = spec.velocity
        simulation.broad_phase.mark(slot)
    slots = np.array(taken)
    bodies.set_poses(slots, np.array([spec.position for spec in specs]), np.array([spec.rotation for spec in specs]))
    bodies.wake(slots)
    handles: list[int] = bodies.handle[slots].tolist()
    return handles
