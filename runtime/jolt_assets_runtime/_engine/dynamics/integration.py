"""Semi-implicit Euler, as Jolt does it: forces change velocities, and the solved velocities change poses."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.bodies.table import SPEED_LIMITS, Bodies
from jolt_assets_runtime._engine.math import Floats, Indices, gathered, length, rotate, turned_by

_SURELY_WITHIN_LIMITS: Final = SPEED_LIMITS.min() / math.sqrt(3)  # for each component


def accelerate(bodies: Bodies, slots: Indices, gravities: Floats, seconds: float) -> Floats:
    """Apply forces and damping to dynamic bodies: v ← (v + h·(g + F/m))·max(0, 1 − c·h), with no gyroscopic term.

    `gravities` are the object's and the character's. Uses up the forces, and returns h·(g + F/m) by slot.
    """
    change = np.zeros((len(slots), 2, 3))
    change[:, 0] = gravities.take(bodies.character[slots], axis=0) * bodies.gravity_factor[slots, None]
    force = bodies.force.take(slots, axis=0)
    if np.count_nonzero(force):
        change[:, 0] += force[:, :3] * bodies.inverse_mass[slots, None]
        change[:, 1] = rotate(bodies.inverse_inertia[slots], force[:, 3:])
        bodies.force[slots] = 0
    change *= seconds
    damping = np.array([bodies.linear_damping[slots], bodies.angular_damping[slots]]).T[:, :, None]
    velocity = bodies.velocity.take(slots, axis=0).reshape(-1, 2, 3) + change
    bodies.velocity[slots] = within_limits(velocity * np.maximum(1 - damping * seconds, 0))
    gained = np.zeros_like(bodies.position)
    gained[slots] = change[:, 0]
    return gained


def within_limits(velocity: Floats) -> Floats:
    """Return (n, 6) velocities held to Jolt's greatest speed and spin."""
    if np.abs(velocity).max(initial=0) < _SURELY_WITHIN_LIMITS:
        return velocity.reshape(-1, 6)
    pairs = velocity.reshape(-1, 2, 3)
    held: Floats = pairs * (SPEED_LIMITS / np.maximum(length(pairs), SPEED_LIMITS))[:, :, None]
    return held.reshape(-1, 6)


def displace(bodies: Bodies, slots: Indices, displacement: Floats) -> None:
    """Move bodies, and turn them about their centres of mass, by the rows of (n, 6)."""
    bodies.position[slots] = bodies.position.take(slots, axis=0) + displacement[:, :3]
    bodies.rotation[slots] = turned_by(gathered(bodies.rotation, slots), np.asfortranarray(displacement[:, 3:]))
    bodies.refresh(slots)
