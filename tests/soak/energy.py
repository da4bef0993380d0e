"""Whether the bodies of a world have more energy of motion than anything could have given them.

Each body has a budget: its kinetic energy at the start, and the most work that each source can have done since.

- Gravity: m·g·v·h in each step in which the body goes downhill.
- A motor, drive, detent or hand: its effort limit times the way that its joint went.
- A soft rope or spring: its greatest force, m·ω²·stretch for the lighter end, times the change in its length.
- A belt or kinematic body: what throws the body at twice the speed of its surface, as a perfect bounce does.
- Jolt's position passes turn a body and keep its spin, which changes the energy of one that is not round.

Restitution is at most 1, so it adds nothing, and nor do contacts, rigid joints, friction and damping.
Bodies that have touched or are joined pool their budgets. Others do not, so a heavy one hides no light one's fault.
"""

import math

import numpy as np

from jolt_assets_runtime._engine.bodies.table import SLOT_MASK, Motion
from jolt_assets_runtime._engine.joints.poses import JointPoses
from jolt_assets_runtime._engine.joints.table import Kind, Power

RUNAWAY = 2  # times the budget: ten passes of a solver are not exact
CREEP = 0.05  # m/s that every body may have for nothing, which is under the speed that Jolt takes for rest
STEERING = 0.5  # m/s, and with π rad/s the fastest that a belt centres and aligns


class EnergyAudit:
    """Watches every step of a world from now on. `worst` is the greatest ratio of energy to budget, and its step.

    `worst_without_joints` is the greatest ratio of the pools that hold no joint.
    """

    def __init__(self, world):
        self.world = world
        self._simulation = world._simulation()
        bodies = self._bodies = self._simulation.bodies
        self._slots = np.flatnonzero(bodies.motion == Motion.DYNAMIC)
        self.mass = bodies.mass * (bodies.motion == Motion.DYNAMIC)
        self.inertia = np.zeros_like(bodies.local_inverse_inertia)
        self.inertia[self._slots] = np.linalg.inv(bodies.local_inverse_inertia[self._slots])
        self._radius = np.linalg.norm(np.abs(bodies.box_center - bodies.local_center) + bodies.box_extent, axis=1)
        gravities = np.array([world.settings.object_gravity, world.settings.character_gravity])
        self.weight = gravities[bodies.character.astype(int)] * (bodies.gravity_factor * self.mass)[:, None]
        self._budget = self._energy(bodies.matrix) + self.mass * CREEP**2 / 2
        self._pool = np.arange(len(self.mass))
        self._thrown = np.zeros((len(self.mass), 2))  # the fastest surface, and spin, that each body has met
        joints = self._simulation.joints
        self._coordinates = joints.coordinate.copy()
        if len(rows := joints.listing.rows):
            self._coordinates[rows] = JointPoses.of(joints, rows).coordinate
        self.steps = []
        self.worst = (0.0, 0)
        self.worst_without_joints = 0.0
        self.engine, self._simulation.step = self._simulation.step, self._audited_step

    def _audited_step(self, seconds):
        bodies = self._bodies
        joints = self._simulation.joints
        matrices = bodies.matrix.copy()
        touches = self.engine(seconds)
        self.steps.append(seconds)
        state = bodies.position, bodies.rotation, bodies.velocity, joints.coordinate, self._simulation.controls.value
        if not all(np.isfinite(values).all() for values in state):
            raise FloatingPointError(f"the state is not finite after step {len(self.steps)}")

        energy = self._energy(bodies.matrix)
        self._budget += np.maximum(energy - self._energy(matrices), 0)
        self._budget += np.maximum((self.weight * bodies.velocity[:, :3]).sum(axis=1), 0) * seconds
        for row in joints.listing.rows.tolist():
            self._credit_joint(row, self._coordinates[row])
            self._meet(*joints.ends[row].tolist())
        self._coordinates = joints.coordinate.copy()
        for a, b in (touches.handles[~touches.sensors.any(axis=1)] & SLOT_MASK).tolist():
            self._meet(a, b)
        for pool in set(self._pool[self._slots].tolist()):
            members = self._pool == pool
            speed, spin = 2 * self._thrown[members].max(axis=0)
            thrown = self.mass[members].sum() * speed**2 + np.einsum("nii->", self.inertia[members]) * spin**2
            ratio = energy[members].sum() / (self._budget[members].sum() + thrown / 2)
            self.worst = max(self.worst, (float(ratio), len(self.steps)))
            if not members[joints.ends[joints.listing.rows]].any():
                self.worst_without_joints = max(self.worst_without_joints, float(ratio))
        return touches

    def _energy(self, matrices):
        velocity = self._bodies.velocity
        spin = np.einsum("nji,nj->ni", matrices, velocity[:, 3:])
        turning = np.einsum("ni,nij,nj->n", spin, self.inertia, spin)
        return (self.mass * (velocity[:, :3] ** 2).sum(axis=1) + turning) / 2

    def _credit_joint(self, row, before):
        joints = self._simulation.joints
        ends = [slot for slot in joints.ends[row].tolist() if self.mass[slot]]
        if not ends:
            return
        effort, frequency, _ = joints.motor[row].tolist()
        now = joints.coordinate[row]
        low, high = joints.limits[row].tolist()
        way = math.dist(now, before)
        if joints.kind[row] == Kind.HINGE and not joints.counts_turns[row]:
            way = min(way, math.tau - way)
        if joints.kind[row] == Kind.DISTANCE:
            stretch = max(low - min(now[0], before[0]), max(now[0], before[0]) - high, 0)
            force = self.mass[ends].min() * (math.tau * frequency) ** 2 * stretch
        else:
            force = effort * (joints.power[row] != Power.OFF) + joints.hand_effort[row]
        self._budget[ends[0]] += force * way

    def _meet(self, a, b):
        bodies = self._bodies
        if self.mass[a] and self.mass[b]:
            self._pool[self._pool == self._pool[a]] = self._pool[b]
            return
        body, driver = (a, b) if self.mass[a] else (b, a)
        spin = math.hypot(*bodies.velocity[driver, 3:])
        arm = math.dist(bodies.position[body], bodies.position[driver]) + self._radius[body]
        speed = math.hypot(*bodies.velocity[driver, :3]) + spin * arm
        if belt := self.world._conveyors.get(int(bodies.handle[driver])):
            speed += abs(belt.speed) + STEERING * belt.center_objects
            spin += math.pi * belt.align_rotation
        self._thrown[body] = np.maximum(self._thrown[body], (speed, spin))
