"""Conveyor belts: what they add to the contacts of their cargo.

A belt moves nothing itself. It changes the speed that friction aims at, so it can neither lift nor grip harder
than friction allows. Centring and alignment are more rows for the solver, each with a cap.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, find_sorted
from jolt_assets_runtime._engine.bodies.table import DYNAMIC, Bodies
from jolt_assets_runtime._engine.collision.contacts import Contacts
from jolt_assets_runtime._engine.collision.manifolds import find_manifolds
from jolt_assets_runtime._engine.collision.part_pairs import Placements
from jolt_assets_runtime._engine.constants import SPECULATIVE_DISTANCE
from jolt_assets_runtime._engine.dynamics.solver import Block, Blocks, Lane, Lanes, still_wanted
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, cross, dot, length, rotate, unit, unrotate

TOP_CONE_COSINE: Final = 0.5  # 60° from the host's +Z

_FASTEST_STEERING: Final = np.array([[0.5], [math.pi]])  # m/s and rad/s; any faster would throw light cargo about
_UPRIGHT_COSINE: Final = math.sqrt(0.5)
_LEAST_TANGENT: Final = 1e-6  # below this share of a direction along the top, the centre line is rounding noise


@dataclass
class BeltRows(Columns):
    """The settings of one belt or many, as the solver wants them."""

    host: Indices
    direction: Floats
    """The unit direction of the belt."""
    is_local: Mask
    speed: Floats
    layer_mask: Indices
    most_force: Floats
    most_torque: Floats
    """The greatest torque that aligns cargo, as `most_force` centres it. Each is 0 while it is off."""
    yaw_step: Floats
    """The angle between the headings that cargo is aligned to, in radians."""


class Belts:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._by_host: dict[int, BeltRows] = {}
        """The belts by their host's handle, so that none passes to the next body in its host's slot."""
        self._table: BeltRows | None = None

    def put(self, host: int, belt: BeltRows) -> None:
        self._by_host[host] = belt
        self._table = None

    def remove(self, host: int) -> None:
        del self._by_host[host]
        self._table = None

    def wake_cargo(self, host: int, near: Indices, layer_mask: int) -> None:
        """Wake those of the slots `near` a host that are on these layers and touch its real shape."""
        bodies = self._bodies
        near = near[(bodies.motion[near] == DYNAMIC) & ~bodies.sensor[near] & (near != host)]
        near = near[(layer_mask >> bodies.layer[near]) & 1 == 1]
        # One that is awake may be about to sleep, and a fresh timer does it no harm.
        bodies.wake(near[bodies.active[near]])
        sleepers = near[~bodies.active[near]]
        if len(sleepers):
            reach = np.full(len(sleepers), SPECULATIVE_DISTANCE)
            touches = find_manifolds(bodies, Placements.of(bodies, sleepers, np.full_like(sleepers, host), reach))
            if touches is not None:
                bodies.wake(sleepers[touches.placement])

    def drive(self, friction: Blocks, contacts: Contacts, normal: Floats, seconds: float) -> list[Blocks]:
        """Aim the friction rows of the contacts on top of belts. Returns the blocks that steer their cargo."""
        if not self._by_host:
            return []
        bodies = self._bodies
        if self._table is None:
            self._table = BeltRows.join([self._by_host[host] for host in sorted(self._by_host)])
        table = self._table
        # Body A is the freer one, so it is the cargo, and the normal points from it into the host.
        which, carried = find_sorted(table.host, contacts.handles[:, 1])
        carried &= bodies.motion[contacts.b] != DYNAMIC
        carried &= (table.layer_mask[which] >> bodies.layer[contacts.a]) & 1 == 1
        carried &= -dot(normal, bodies.matrix[contacts.b, :, 2]) >= TOP_CONE_COSINE - 1e-9
        rows = carried.nonzero()[0]
        if not len(rows):
            return []
        belts = table.take(which[rows])
        frames = bodies.matrix[contacts.b[rows]]
        direction = np.where(belts.is_local[:, None], rotate(frames, belts.direction), belts.direction)
        # A friction row along tangent t measures t·(v_host − v_cargo), and the surface adds s: it aims at −t·s.
        surface = direction * belts.speed[:, None]
        friction.target[:2, rows] = -np.einsum("rkn,nk->rn", friction.jacobian[:2, 6:9, rows], surface)

        steered = ((belts.most_force > 0) | (belts.most_torque > 0)).nonzero()[0]
        if not len(steered):
            return []
        # The caps are for each body, however many manifolds it touches the belt with.
        steered = steered[np.unique(contacts.key[rows[steered]], return_index=True)[1]]
        return [_steering(bodies, contacts.take(rows[steered]), belts.take(steered), direction[steered], seconds)]


def _steering(bodies: Bodies, contacts: Contacts, belts: BeltRows, direction: Floats, seconds: float) -> Blocks:
    """A row across the belt through the cargo's centre of mass, and a row about the host's +Z.

    Each is a PD controller F = −c·(v + x/h), for an offset x and a speed v relative to the host, held to its cap.
    Solved beside friction, c can be as large as it likes, so the row simply aims at v = −x/h. A softer one would
    stop wherever its force fell below friction, which is far from square for a small box.

    A push at the centre of mass, against friction at the base, would topple a tall box. So for cargo that stands
    on a face, a third row about the belt's direction lets the push act as low as the surface. A ball still rolls.
    """
    cargo, hosts = contacts.a, contacts.b
    up = bodies.matrix[hosts, :, 2]
    across = cross(direction, up)
    across = np.where((length(across) > _LEAST_TANGENT)[:, None], unit(across), 0)
    jacobian = np.zeros((3, 12, len(cargo)))
    jacobian[0, :3] = across.T
    jacobian[0, 6:9] = -across.T
    jacobian[0, 9:] = -cross(bodies.position[cargo] - bodies.position[hosts], across).T
    jacobian[1, 3:6] = up.T
    jacobian[1, 9:] = -up.T
    jacobian[2, 3:6] = cross(up, across).T
    jacobian[2, 9:] = -cross(up, across).T
    height = np.abs(dot(rotate(bodies.matrix[cargo], contacts.local_a[:, 0]), up))
    height[contacts.used.sum(axis=1) <= 2] = 0

    yaw = _yaw(bodies.matrix[cargo], bodies.matrix[hosts])
    offset = dot(bodies.position[cargo] - bodies.origin[hosts], across)
    errors = np.array([offset, yaw - np.round(yaw / belts.yaw_step) * belts.yaw_step])
    caps = np.array([belts.most_force, belts.most_torque])
    braking = caps * [bodies.inverse_mass[cargo], dot(up, rotate(bodies.inverse_inertia[cargo], up))]
    # From v = √(a·x), half of the cap's deceleration a stops the cargo in time, so it never overshoots.
    fastest = np.minimum(np.sqrt(np.abs(braking * errors)), _FASTEST_STEERING)
    target = np.vstack([np.clip(-errors / seconds, -fastest, fastest), np.zeros_like(height)])
    parameters = np.vstack([caps * seconds, height])
    return Blocks(cargo, hosts, jacobian, target, np.zeros_like(target), parameters, _relax_steering)


def _yaw(cargo: Floats, hosts: Floats) -> Floats:
    """The heading of each cargo's X axis on its host's top, or of its Z axis if it lies on its side and may roll."""
    x_axis, z_axis = unrotate(hosts, cargo[:, :, 0]), unrotate(hosts, cargo[:, :, 2])
    heading = np.where(np.abs(z_axis[:, 2:]) > _UPRIGHT_COSINE, x_axis, z_axis)
    return np.arctan2(heading[:, 1], heading[:, 0])


def _relax_steering(wanted: Lanes, block: Block) -> list[Lane]:
    most_push, most_twist, height = block.parameters
    impulse = block.impulse
    changes: list[Lane] = []
    for row in range(3):
        # |λ| ≤ strength·h for the push and the twist. The roll can be no more than the push has about the surface.
        cap = (most_push, most_twist)[row] if row < 2 else abs(impulse[0]) * height
        old = impulse[row]
        total = old + still_wanted(wanted[row], block.coupling[row], changes)
        impulse[row] = block.larger(block.smaller(total, cap), -cap)
        changes.append(impulse[row] - old)
    return changes
