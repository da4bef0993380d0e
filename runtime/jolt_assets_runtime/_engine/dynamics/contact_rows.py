"""Contacts as blocks for the solver.

A manifold's rows are two of friction at the mean of its points, one of twist about its normal, and one
for each point along the normal. A row at arms rₐ and r_b along direction d measures
d·(v_b + ω_b × r_b − vₐ − ωₐ × rₐ), so its Jacobian is [−d, −rₐ × d, d, r_b × d].

Each arm ends on its own body's surface, as measured on npm jolt-physics 1.1.2. Jolt 5.5 ends both midway
between the surfaces, which differs only in the leverage of friction during an overlap.
"""

from __future__ import annotations

from functools import reduce
from operator import add, mul
from typing import Final

import numpy as np

from jolt_assets._base import limits
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.contacts import ContactPoints, Contacts
from jolt_assets_runtime._engine.constants import BAUMGARTE, MANIFOLD_POINTS, MAX_CORRECTED_DEPTH, MIN_BOUNCE_SPEED
from jolt_assets_runtime._engine.dynamics.solver import Block, Blocks, Lane, Lanes, still_wanted
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, cross, dot, dots, gathered, perpendicular

_TWIST: Final = 2
FIRST_POINT: Final = 3
_OTHER_AXES: Final = np.array([1, 2, 0, 1])  # component i of a cross product is made of axes [i] and [i + 1]


def velocity_blocks(bodies: Bodies, contacts: Contacts, points: ContactPoints) -> Blocks:
    """Blocks that stop all approach and sliding, from no impulse. `set_targets` and `warm_start` refine them."""
    count = len(contacts)
    widths = _widths(points)
    width = int(widths.max())
    means = points.means()
    tangent = perpendicular(points.normal)
    directions, on_a, on_b = np.zeros((3, FIRST_POINT + width, 3, count))
    directions[0] = tangent.T
    directions[1] = cross(points.normal, tangent).T
    directions[FIRST_POINT:] = points.normal.T * points.used.T[:width, None]
    for places, mean, each in zip((on_a, on_b), means, (points.on_a, points.on_b), strict=True):
        places[:FIRST_POINT] = mean.T
        places[FIRST_POINT:] = each.transpose(1, 2, 0)[:width]
    jacobian = _jacobian(bodies, contacts, directions, on_a, on_b)
    jacobian[_TWIST, 3:6] = -points.normal.T
    jacobian[_TWIST, 9:] = points.normal.T

    spokes = points.on_a[:, :width] - means[0][:, None]
    spokes -= dots(spokes, points.normal)[:, :, None] * points.normal[:, None]
    parameters = np.empty((1 + width, count))
    parameters[0] = np.sqrt(bodies.friction[contacts.a] * bodies.friction[contacts.b])
    parameters[1:] = np.sqrt(np.einsum("nkj,nkj->kn", spokes, spokes)) * parameters[0]
    rows = FIRST_POINT + widths
    target, impulse = np.zeros((2, FIRST_POINT + width, count))
    return Blocks(contacts.a, contacts.b, jacobian, target, impulse, parameters, _relax_velocity, row_counts=rows)


def set_targets(blocks: Blocks, bodies: Bodies, closing: Floats | float = 0.0, gained: Floats | None = None) -> None:
    """Let each point approach at up to its `closing` speed, (n, 4), unless it bounces.

    `gained` is the velocity that each body got from gravity and forces in this step. Bouncing that
    back too would add energy.
    """
    rows = blocks.jacobian[FIRST_POINT:]
    allowed = np.transpose(closing)[: len(rows)] if np.ndim(closing) else closing
    blocks.target[FIRST_POINT:] = -allowed
    restitution = np.maximum(bodies.restitution[blocks.a], bodies.restitution[blocks.b])
    if not np.count_nonzero(restitution):
        return
    velocity = np.concatenate([bodies.velocity[blocks.a], bodies.velocity[blocks.b]], axis=1)
    approach = -np.einsum("rkn,nk->rn", rows, velocity)
    bounces = (restitution > 0) & (approach > np.maximum(allowed, MIN_BOUNCE_SPEED))
    if gained is not None:
        approach -= np.maximum(dot(gained[blocks.a] - gained[blocks.b], blocks.jacobian[_TWIST, 9:].T), 0)
    np.copyto(blocks.target[FIRST_POINT:], restitution * approach, where=bounces)


def warm_start(blocks: Blocks, contacts: Contacts, scale: float) -> None:
    blocks.impulse[:_TWIST] = np.einsum("rkn,nk->rn", blocks.jacobian[:_TWIST, 6:9], contacts.friction_impulse)
    blocks.impulse[_TWIST] = contacts.twist_impulse
    blocks.impulse[FIRST_POINT:] = contacts.normal_impulse.T[: len(blocks.impulse) - FIRST_POINT]
    blocks.impulse *= scale


def keep_impulses(blocks: Blocks, contacts: Contacts) -> None:
    contacts.friction_impulse[:] = np.einsum("rkn,rn->nk", blocks.jacobian[:_TWIST, 6:9], blocks.impulse[:_TWIST])
    contacts.twist_impulse[:] = blocks.impulse[_TWIST]
    contacts.normal_impulse[:, : len(blocks.impulse) - FIRST_POINT] = blocks.impulse[FIRST_POINT:].T


def position_blocks(bodies: Bodies, contacts: Contacts, points: ContactPoints) -> Blocks:
    """Blocks whose "velocity" is a displacement, and whose error is the gap that it leaves, plus the slop."""
    widths = _widths(points)
    width = int(widths.max())
    directions = points.normal.T * points.used.T[:width, None]
    on_a, on_b = points.on_a.transpose(1, 2, 0)[:width], points.on_b.transpose(1, 2, 0)[:width]
    jacobian = _jacobian(bodies, contacts, directions, on_a, on_b)
    target = np.ascontiguousarray(points.depth.T[:width]) - limits.PENETRATION_SLOP
    impulse = np.zeros_like(target)
    return Blocks(contacts.a, contacts.b, jacobian, target, impulse, target[:0], _relax_position, row_counts=widths)


def _widths(points: ContactPoints) -> Indices:
    """Return how many of the four places each manifold has, up to the last that it uses."""
    widths: Indices = MANIFOLD_POINTS - points.used[:, ::-1].argmax(axis=1)
    return widths


def _jacobian(bodies: Bodies, contacts: Contacts, directions: Floats, on_a: Floats, on_b: Floats) -> Floats:
    """Return the Jacobian of (rows, 3, n) directions and points of application."""
    jacobian = np.empty((len(directions), 12, len(contacts)))
    along = directions.take(_OTHER_AXES, axis=1)
    np.negative(directions, out=jacobian[:, :3])
    jacobian[:, 6:9] = directions
    arm_a = (gathered(bodies.position, contacts.a).T - on_a).take(_OTHER_AXES, axis=1)  # reversed: A is pushed back
    arm_b = (on_b - gathered(bodies.position, contacts.b).T).take(_OTHER_AXES, axis=1)
    for arm, torque in ((arm_a, jacobian[:, 3:6]), (arm_b, jacobian[:, 9:])):
        np.subtract(arm[:, :3] * along[:, 1:], arm[:, 1:] * along[:, :3], out=torque)
    return jacobian


def _relax_velocity(wanted: Lanes, block: Block) -> list[Lane]:
    # Friction goes first, limited by the last pass's loads: |λ_tangent| ≤ μ·Σλ, |λ_twist| ≤ μ·Σ(λ·spoke).
    impulse = block.impulse
    coupling = block.coupling
    larger = block.larger
    friction, *leverages = block.parameters
    old_x, old_y, old_twist, *loads = impulse
    grip = friction * reduce(add, loads)
    x, y = old_x + wanted[0], old_y + wanted[1]
    scale = grip / (larger((x * x + y * y) ** 0.5, grip) + TINY)
    impulse[0], impulse[1] = x * scale, y * scale
    changes = [impulse[0] - old_x, impulse[1] - old_y]

    if len(loads) > 1:
        grip = reduce(add, map(mul, loads, leverages))
        twist = old_twist + still_wanted(wanted[_TWIST], coupling[_TWIST], changes)
        impulse[_TWIST] = larger(block.smaller(twist, grip), -grip)
    else:  # one point has no leverage
        impulse[_TWIST] = 0.0 * old_twist
    changes.append(impulse[_TWIST] - old_twist)

    for row, load in enumerate(loads, FIRST_POINT):  # a contact pushes, and never pulls: λ ≥ 0
        impulse[row] = larger(load + still_wanted(wanted[row], coupling[row], changes), 0.0)
        changes.append(impulse[row] - load)
    return changes


def _relax_position(wanted: Lanes, block: Block) -> list[Lane]:
    changes: list[Lane] = []
    for push, coupling, mass in zip(wanted, block.coupling, block.mass, strict=True):
        counted = block.smaller(still_wanted(push, coupling, changes), MAX_CORRECTED_DEPTH * mass)
        changes.append(BAUMGARTE * block.larger(counted, 0.0))
    return changes
