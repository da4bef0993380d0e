"""One step, in Jolt's order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets._base import limits
from jolt_assets_runtime._engine.bodies.table import DYNAMIC, KINEMATIC, SLOT_MASK, Bodies
from jolt_assets_runtime._engine.collision.broad_phase import BroadPhase, pair_slots
from jolt_assets_runtime._engine.collision.contacts import ContactCache, ContactPoints, Contacts
from jolt_assets_runtime._engine.constants import SPECULATIVE_DISTANCE, VELOCITY_PASSES
from jolt_assets_runtime._engine.controls.table import ControlTable
from jolt_assets_runtime._engine.conveyors.belts import Belts
from jolt_assets_runtime._engine.dynamics import ccd, contact_rows
from jolt_assets_runtime._engine.dynamics.impacts import ImpactSensors
from jolt_assets_runtime._engine.dynamics.integration import accelerate, displace, within_limits
from jolt_assets_runtime._engine.dynamics.positions import ease_joints_and_overlaps, ease_overlaps
from jolt_assets_runtime._engine.dynamics.sleep import sleep_still_islands
from jolt_assets_runtime._engine.dynamics.solver import Blocks, Masses, solve
from jolt_assets_runtime._engine.joints.rows import JointRows
from jolt_assets_runtime._engine.joints.table import JointTable
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, multiply, overlap, to_matrix, unit

# Friction is limited by the pass before, so a sweep's one normal and one friction impulse take two.
_SWEEP_PASSES: Final = 2


@dataclass
class Touches(ContactPoints):
    """What events need of a step's manifolds."""

    handles: Indices
    sensors: Mask
    """Whether A and B are sensors, as (n, 2) like `handles`."""
    parts: Indices

    @staticmethod
    def of(bodies: Bodies, contacts: Contacts, points: ContactPoints) -> Touches:
        sensors = bodies.sensor[contacts.handles & SLOT_MASK]
        located = points.normal, points.on_a, points.on_b, points.depth, points.used
        return Touches(*located, contacts.handles, sensors, contacts.parts)


class Simulation:
    """The engine. It trusts its callers: `World` and `Body` check what users pass."""

    def __init__(self) -> None:
        self.bodies = Bodies()
        self.broad_phase = BroadPhase(self.bodies)
        self.impacts = ImpactSensors(self.bodies)
        self.belts = Belts(self.bodies)
        self.joints = JointTable(self.bodies)
        self.controls = ControlTable(self.joints)
        self.layers_collide: Mask = np.ones((limits.MAX_LAYERS, limits.MAX_LAYERS), bool)
        self._gravities: Floats = np.zeros((2, 3))
        self._cache = ContactCache(self.bodies)
        self._last_seconds = 1.0
        self.no_touches = Touches.of(self.bodies, self._cache.none, self._cache.none.located(self.bodies))

    def step(self, seconds: float) -> Touches:
        bodies = self.bodies
        awake = bodies.active.nonzero()[0]
        if not len(awake):
            self._cache.finish(self._cache.none)
            return self.no_touches

        gained = accelerate(bodies, awake[bodies.motion[awake] == DYNAMIC], self._gravities, seconds)
        contacts = self._find_contacts()
        solid = contacts
        sensed = self._cache.none
        if np.count_nonzero(contacts.sensor):
            solid, sensed = contacts.where(~contacts.sensor), contacts.where(contacts.sensor)
        touches = [Touches.of(bodies, sensed, sensed.located(bodies)) if len(sensed) else self.no_touches]
        joints = self._prepare_joints(seconds)
        joint_blocks = joints.velocity_blocks(seconds, seconds / self._last_seconds) if joints else []
        if len(solid):
            touches.append(self._solve_velocities(solid, joint_blocks, gained, seconds))
        elif joint_blocks:
            self._solve(bodies.velocity, joint_blocks, VELOCITY_PASSES)

        awake = bodies.active.nonzero()[0]
        swept = self._advance(awake, seconds)
        if len(swept):
            touches.append(self._solve_sweeps(swept))
            awake = bodies.active.nonzero()[0]
        links = solid.a, solid.b
        if joints:
            self._finish_joints(joints, solid, seconds)
            ends = joints.poses.ends
            links = np.concatenate([solid.a, ends[:, 0]]), np.concatenate([solid.b, ends[:, 1]])
        elif len(solid):
            ease_overlaps(bodies, solid)
        self.broad_phase.follow(awake)
        sleep_still_islands(bodies, awake, links, seconds)

        self._cache.finish(Contacts.join([solid, sensed, swept]))
        self.impacts.finish_step()
        self._last_seconds = seconds
        return Touches.join(touches)

    def set_gravities(self, for_objects: Sequence[float], for_characters: Sequence[float]) -> None:
        gravities = np.array([for_objects, for_characters])
        if (gravities != self._gravities).any():
            self._gravities = gravities
            self.bodies.wake((self.bodies.motion == DYNAMIC).nonzero()[0])

    def remove(self, slot: int) -> None:
        """Remove a body and its joints. The controls on it must have gone already."""
        self.wake_around(slot)
        for row in self.joints.of_body(slot):
            if row in self.controls.specs:
                self.controls.remove(row)
            self.joints.remove(row)
        self.bodies.remove(slot)
        self.broad_phase.mark(slot)
        self.impacts.latest.pop(slot, None)

    def jump(self, slot: int, origin: Floats, rotation: Floats) -> None:
        """Put a body at a pose, and take its controls along."""
        bodies = self.bodies
        if parts := self.controls.carried_by(slot):
            turn = multiply(rotation, bodies.rotation[slot] * (-1, -1, -1, 1))
            for part in parts:
                arm = to_matrix(turn) @ (bodies.origin[part] - bodies.origin[slot])
                self._put(part, origin + arm, unit(multiply(turn, bodies.rotation[part])))
        self._put(slot, origin, rotation)

    def _put(self, slot: int, origin: Floats, rotation: Floats) -> None:
        self.wake_around(slot)
        self.bodies.set_pose(slot, origin, rotation)
        self.broad_phase.mark(slot)
        self.wake_around(slot)

    def wake_around(self, slot: int) -> None:
        """Wake a body, and those that may rest on it or hang from it."""
        self.bodies.wake(self.broad_phase.neighbours(slot))
        if rows := self.joints.of_body(slot):
            self.bodies.wake(self.joints.ends[rows].ravel())

    def _may_collide(self, a: Indices, b: Indices) -> Mask:
        """Return which pairs Jolt lets collide. A is at least as free to move as B."""
        bodies = self.bodies
        allowed: Mask = self.layers_collide[bodies.layer[a], bodies.layer[b]]
        if len(self.joints):
            allowed &= ~self.joints.keeps_apart(a, b)
        driven = bodies.motion[a] != DYNAMIC
        if np.count_nonzero(driven):  # a kinematic body meets only sensors, unless the other is dynamic
            allowed &= ~driven | bodies.sensor[b] | (bodies.sensor[a] & (bodies.motion[b] == KINEMATIC))
        return allowed

    def _find_contacts(self) -> Contacts:
        """The contacts of awake bodies. A sleeper that one touches or is joined to wakes, and brings its own."""
        bodies = self.bodies
        low, high = pair_slots(self.broad_phase.pairs())
        if not len(low):
            self.joints.wake_joined()
            return self._cache.none
        found = []
        waiting = np.ones(len(low), bool)
        while True:
            self.joints.wake_joined()
            due = waiting & (bodies.active[low] | bodies.active[high])
            a, b = low[due], high[due]
            swapped = bodies.motion[a] < bodies.motion[b]
            a, b = np.where(swapped, b, a), np.where(swapped, a, b)
            near = overlap(bodies.box.take(a, axis=0) - SPECULATIVE_DISTANCE, bodies.box.take(b, axis=0))
            near &= self._may_collide(a, b)
            found.append(self._cache.find(a[near], b[near]))
            if not self._wake_touched(found[-1]):
                return Contacts.join(found).in_key_order()
            waiting &= ~due

    def _wake_touched(self, contacts: Contacts) -> bool:
        bodies = self.bodies
        ends = np.array([contacts.a, contacts.b])
        sleepers = ends[(bodies.motion[ends] == DYNAMIC) & ~(bodies.active[ends] | contacts.sensor)]
        if len(sleepers):
            bodies.wake(sleepers)
        return bool(len(sleepers))

    def _solve(self, velocity: Floats, kinds: list[Blocks], passes: int) -> None:
        solve(velocity, Masses(self.bodies.inverse_mass, self.bodies.inverse_inertia), kinds, passes)

    def _prepare_joints(self, seconds: float) -> JointRows | None:
        if not len(self.joints) or not len(rows := self.joints.running()):
            return None
        if len(controls := self.controls.among(rows)):
            self.controls.before_step(controls, seconds)
        return JointRows(self.joints, rows)

    def _finish_joints(self, joints: JointRows, contacts: Contacts, seconds: float) -> None:
        joints.keep_impulses()
        joints.foresee(seconds)
        ease_joints_and_overlaps(self.joints, joints, contacts)
        if len(controls := self.controls.among(joints.poses.rows)):
            self.controls.after_step(controls, seconds)

    def _solve_velocities(self, contacts: Contacts, joints: list[Blocks], gained: Floats, seconds: float) -> Touches:
        bodies = self.bodies
        points = contacts.located(self.bodies)
        self.impacts.measure(contacts, points)
        blocks = contact_rows.velocity_blocks(bodies, contacts, points)
        # Across a gap s the bodies may close at s/h.
        contact_rows.set_targets(blocks, bodies, np.maximum(-points.depth, 0) / seconds, gained)
        contact_rows.warm_start(blocks, contacts, seconds / self._last_seconds)
        steering = self.belts.drive(blocks, contacts, points.normal, seconds)
        self._solve(bodies.velocity, [*joints, *steering, blocks], VELOCITY_PASSES)
        contact_rows.keep_impulses(blocks, contacts)
        return Touches.of(bodies, contacts, points)

    def _advance(self, awake: Indices, seconds: float) -> Contacts:
        """Move the bodies by their velocities. Returns the contacts that stopped swept ones."""
        bodies = self.bodies
        self._hold_speeds(awake)
        displacement = bodies.velocity.take(awake, axis=0) * seconds
        fast = ccd.needs_sweep(bodies, awake, displacement[:, :3])
        if not np.count_nonzero(fast):
            displace(bodies, awake, displacement)
            return self._cache.none

        slots = awake[fast]
        paths = displacement[fast, :3]
        displacement[fast, :3] = 0  # the turn is not swept
        displace(bodies, awake, displacement)
        self.broad_phase.follow(awake)
        travelled, contacts = ccd.first_hits(bodies, self.broad_phase, self._may_collide, slots, paths)
        bodies.position[slots] += paths * travelled[:, None]
        bodies.refresh(slots)
        return contacts or self._cache.none

    def _solve_sweeps(self, contacts: Contacts) -> Touches:
        bodies = self.bodies
        points = contacts.located(self.bodies)
        self._wake_touched(contacts)
        self._cache.inherit(contacts)
        self.impacts.measure(contacts, points)
        blocks = contact_rows.velocity_blocks(bodies, contacts, points)
        contact_rows.set_targets(blocks, bodies)
        self._solve(bodies.velocity, [blocks], _SWEEP_PASSES)
        self._hold_speeds(np.concatenate([contacts.a, contacts.b]))
        bodies.revision[contacts.a] += 1  # one point is no manifold to reuse
        return Touches.of(bodies, contacts, points)

    def _hold_speeds(self, slots: Indices) -> None:
        dynamic = slots[self.bodies.motion[slots] == DYNAMIC]
        self.bodies.velocity[dynamic] = within_limits(self.bodies.velocity.take(dynamic, axis=0))
