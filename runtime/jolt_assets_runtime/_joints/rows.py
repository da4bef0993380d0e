"""Joints as blocks for the solver, in Jolt's stages: motors, locked translations, locked rotations, limits.

A row along a linear direction d and an angular one t measures d·(vₐ + ωₐ × rₐ − v_b − ω_b × r_b) + t·(ωₐ − ω_b),
so its Jacobian is [d, rₐ × d + t, −d, −r_b × d − t].
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._dynamics.solver import Blocks, Relax
from jolt_assets_runtime._joints import relax
from jolt_assets_runtime._joints.poses import JointPoses, wrapped
from jolt_assets_runtime._joints.table import JointTable, Kind, Power
from jolt_assets_runtime._math import TINY, Floats, Indices, Mask, cross, dot, length, transposed, unit

_LINEAR: Final = 0
_ANGULAR: Final = 1
_LOCKS: Final = {  # along, and about, the two normals and the axis
    Kind.BALL: ((1, 1, 1), (0, 0, 0)),
    Kind.HINGE: ((1, 1, 1), (1, 1, 0)),
    Kind.SLIDER: ((1, 1, 0), (1, 1, 1)),
    Kind.WELD: ((1, 1, 1), (1, 1, 1)),
    Kind.DISTANCE: ((0, 0, 0), (0, 0, 0)),
    Kind.STICK: ((1, 1, 1), (0, 0, 1)),
}
_LOCKED: Final = np.array([_LOCKS[kind] for kind in Kind], float)
_AT_LIMIT: Final = 1e-9  # m or rad: a joint that is made at its limit must be there whatever the rounding
_LEAST_DRIFT: Final = 1e-6  # m or rad, about what Jolt's float32 can tell: less is not worth a position pass
_DISTURBING_DRIFT: Final = 1e-4  # m or rad: easing more may put the later stages of the joint in error too
_EYE: Final = np.eye(3)


@dataclass
class _Stage:
    blocks: Blocks
    rows: Indices
    store: Floats
    """The table's column for the impulses."""
    directions: Floats | None = None
    """(n, 3, 3), if that column is in the world's frame."""


class JointRows:
    """The rows of some joints, as they stand now."""

    def __init__(self, joints: JointTable, rows: Indices) -> None:
        self._joints, self._stages = joints, list[_Stage]()
        self.poses = poses = JointPoses.of(joints, rows)
        # Where the anchors may part, both bodies are pushed at A's, or the pair would gain spin.
        parted = ((poses.kind == Kind.SLIDER) | (poses.kind == Kind.DISTANCE))[:, None, None]
        places = np.where(parted, poses.anchors[:, :1], poses.anchors)
        self._arms = places - joints.bodies.position.take(poses.ends, axis=0)

    def velocity_blocks(self, seconds: float, warmth: float) -> list[Blocks]:
        """`warmth` scales the last step's impulses."""
        free = self.poses.free_directions()
        self._stages = [*self._motors(free, seconds), *self._locks(), *self._limits(free, seconds)]
        for stage in self._stages:
            stage.blocks.impulse *= warmth
        return [stage.blocks for stage in self._stages]

    def keep_impulses(self) -> None:
        rows = self.poses.rows
        self._joints.motor_impulse[rows] = self._joints.limit_impulse[rows] = 0  # a row that rests forgets
        for stage in self._stages:
            impulse = stage.blocks.impulse.T
            if stage.directions is not None:
                impulse = (impulse[:, None] @ stage.directions)[:, 0]
            stage.store[stage.rows, : impulse.shape[1]] = impulse

    def predict_turns(self, seconds: float) -> None:
        """Advance the turn counts by the solved spins, since a long step can turn a hinge by more than half a turn."""
        poses, joints = self.poses, self._joints
        if (counting := joints.counts_turns[poses.rows]).any():
            spins = joints.bodies.velocity[poses.ends, 3:]
            turned = dot(spins[:, 0] - spins[:, 1], poses.axes[:, 1, 2]) * seconds
            joints.coordinate[poses.rows, 0] = poses.coordinate[:, 0] + turned * counting

    def note_stretch(self) -> None:
        """Record the errors of rigid distances at the start of the step, for the first position pass."""
        rows = self.poses.rows
        rigid = (self.poses.kind == Kind.DISTANCE) & (self._joints.motor[rows, 1] == 0)
        self._joints.stretch[rows] = _excess(self._room()) * rigid if rigid.any() else 0

    def position_blocks(self) -> list[Blocks]:
        """Blocks whose "velocity" is a displacement, for the joints that have drifted. Soft rows have none."""
        poses, blocks, locked = self.poses, [], _LOCKED[self.poses.kind]
        drifts = np.stack([dot(poses.axes[:, 1], poses.gap[:, None]), poses.turn], axis=1) * locked
        sizes = length(drifts)
        disturbed = np.zeros(len(poses), bool)
        for half in (_LINEAR, _ANGULAR):
            wanted = (sizes[:, half] > _LEAST_DRIFT) | (disturbed & locked[:, half].any(axis=1))
            disturbed |= sizes[:, half] > _DISTURBING_DRIFT
            if len(some := wanted.nonzero()[0]):
                directions, _ = self._lock_directions(some, half)
                target = -dot(directions, drifts[some, half, None] @ poses.axes[some, 1])
                blocks.append(self._blocks(some, _widened(directions, half), target, relax.relax_drift))

        room = self._room()
        excess = _excess(room)
        if (spans := poses.kind == Kind.DISTANCE).any():
            # Jolt corrects a distance by its error of one pass ago, and looks anew only if there was one.
            earlier = self._joints.stretch[poses.rows]
            self._joints.stretch[poses.rows] = excess * (earlier != 0)
            excess = np.where(spans, earlier * np.logical_or(*_holding(room)), excess)
            room[:, spans] = -excess[spans]
        if len(some := ((np.abs(excess) > _LEAST_DRIFT) | (disturbed & (room[1] < np.inf))).nonzero()[0]):
            directions, target = self._limit_directions(some, poses.free_directions()), np.zeros((len(some), 1))
            blocks.append(self._blocks(some, directions, target, relax.relax_overshoot, None, list(room[:, some])))
        return blocks

    def _motors(self, free: Floats, seconds: float) -> Iterator[_Stage]:
        """Friction is a motor that aims at a speed of 0, so it acts only while the real one is off."""
        joints, poses, rows = self._joints, self.poses, self.poses.rows
        power, held = joints.power[rows], joints.hand_effort[rows] > 0
        effort = np.where(power == Power.OFF, joints.friction[rows], joints.motor[rows, 0])
        if not (effort.any() or held.any()):
            return
        target = joints.target.take(rows, axis=0)
        error = poses.coordinate - target
        error = np.where(self._wraps()[:, None], wrapped(error), error)
        softness, rate = relax.spring(joints.motor[rows, 1] * (power == Power.POSITION), joints.motor[rows, 2], seconds)
        speed = np.where((power == Power.SPEED)[:, None], target, -rate[:, None] * error)

        for wanted, method in ((~held & (effort > 0), relax.relax_motor), (held, relax.relax_held_motor)):
            if not len(some := wanted.nonzero()[0]):
                continue
            width, chosen = 1 + int((poses.kind[some] == Kind.STICK).any()), rows[some]
            parameters = [softness[some], effort[some] * seconds]
            if wanted is held:
                excess = joints.hand_velocity[chosen] - speed[some]
                parameters += [joints.hand_effort[chosen] * seconds, *excess.T[:width]]
            impulse = joints.motor_impulse[chosen, :width]
            blocks = self._blocks(some, free[some, :width], speed[some, :width], method, impulse, parameters)
            yield _Stage(blocks, chosen, joints.motor_impulse)

    def _locks(self) -> Iterator[_Stage]:
        for half in (_LINEAR, _ANGULAR):
            if len(some := _LOCKED[self.poses.kind, half].any(axis=1).nonzero()[0]):
                rows, store = self.poses.rows[some], self._joints.lock_impulse[:, half]
                directions, duals = self._lock_directions(some, half)
                impulse = dot(duals, store[rows, None])
                blocks = self._blocks(some, _widened(directions, half), 0 * impulse, relax.relax_lock, impulse)
                yield _Stage(blocks, rows, store, directions)

    def _lock_directions(self, some: Indices, half: int) -> tuple[Floats, Floats]:
        """Directions dᵢ that span the locked ones, and the duals that split an impulse among them.

        Jolt solves a stage's rows at once, by inverting their K. Gram-Schmidt makes dᵢ·K·dⱼ = 0 instead, after
        which each row can be solved alone with the same result.
        """
        poses, bodies = self.poses, self._joints.bodies
        kind, ends, axes = poses.kind[some], poses.ends[some], poses.axes[some]
        directions = axes[:, 1] * _LOCKED[kind, half, :, None]
        inertia = bodies.inverse_inertia.take(ends, axis=0)
        if half == _LINEAR:  # K = Σ (E/m + [r]×·I⁻¹·[r]×ᵀ)
            skews = cross(self._arms[some, :, None], _EYE)
            each = skews @ inertia @ transposed(skews) + bodies.inverse_mass[ends][:, :, None, None] * _EYE
        else:
            each, sticks = inertia, kind == Kind.STICK
            if sticks.any():  # the twist changes with the spin about the line midway between the two axes
                directions[sticks, 2] = unit(axes[sticks, 0, 2] + axes[sticks, 1, 2])
        coupling, duals = each[:, 0] + each[:, 1], np.empty_like(directions)
        for index in range(3):
            direction = directions[:, index]
            response = dot(coupling, direction[:, None])
            duals[:, index] = response / (dot(response, direction)[:, None] + TINY)
            later = directions[:, index + 1 :]
            later -= dot(later, duals[:, index, None])[:, :, None] * direction[:, None]
        return directions, duals

    def _limits(self, free: Floats, seconds: float) -> Iterator[_Stage]:
        """A limit exists only in a step that begins at or beyond it."""
        joints, room = self._joints, self._room()
        at_low, at_high = _holding(room)
        if not len(some := (at_low | at_high).nonzero()[0]):
            return
        rows = self.poses.rows[some]
        frequency = joints.motor[rows, 1] * (self.poses.kind[some] == Kind.DISTANCE)
        softness, rate = relax.spring(frequency, joints.motor[rows, 2], seconds)
        parameters = [softness, np.where(at_high[some], -np.inf, 0), np.where(at_low[some], np.inf, 0)]
        directions, target = self._limit_directions(some, free), -(rate * _excess(room[:, some]))[:, None]
        blocks = self._blocks(some, directions, target, relax.relax_limit, joints.limit_impulse[rows], parameters)
        yield _Stage(blocks, rows, joints.limit_impulse)

    def _room(self) -> Floats:
        """(2, n): the way to the low limit, and to the high one."""
        poses, limits = self.poses, self._joints.limits.take(self.poses.rows, axis=0).T
        place = np.where(poses.kind == Kind.STICK, length(poses.coordinate), poses.coordinate[:, 0])
        if (circular := self._wraps() & (limits[1] < np.inf)).any():  # the nearer limit may be across ±180°
            middle = limits[:, circular].mean(axis=0)
            place[circular] = middle + wrapped(place[circular] - middle)
        room: Floats = limits - place
        return room

    def _limit_directions(self, some: Indices, free: Floats) -> Floats:
        """(n, 1, 6). A stick's cone is straight ahead of its tilt."""
        weights = np.where((self.poses.kind[some] == Kind.STICK)[:, None], unit(self.poses.coordinate[some]), (1, 0))
        directions: Floats = weights[:, None] @ free[some]
        return directions

    def _wraps(self) -> Mask:
        wraps: Mask = (self.poses.kind == Kind.HINGE) & ~self._joints.counts_turns[self.poses.rows]
        return wraps

    def _blocks(
        self,
        some: Indices,
        directions: Floats,
        target: Floats,
        method: Relax,
        impulse: Floats | None = None,
        parameters: list[Floats] | None = None,
    ) -> Blocks:
        """From (n, rows, 6) directions, and (n, rows) targets and impulses."""
        along = np.ascontiguousarray(directions.transpose(1, 2, 0))
        jacobian = np.concatenate([along, -along], axis=1)
        if along[:, :3].any():
            x, y, z = jacobian.reshape(len(along), 2, 6, -1)[:, :, :3].transpose(2, 0, 1, 3)
            arm_x, arm_y, arm_z = self._arms[some].T
            jacobian[:, 3::6] += arm_y * z - arm_z * y
            jacobian[:, 4::6] += arm_z * x - arm_x * z
            jacobian[:, 5::6] += arm_x * y - arm_y * x
        a, b = self.poses.ends[some].T
        first = np.zeros_like(target.T) if impulse is None else impulse.T.copy()
        return Blocks(a, b, jacobian, target.T, first, np.reshape(parameters or [], (-1, len(some))), method)


def _widened(directions: Floats, half: int) -> Floats:
    """(n, 3, 3) linear or angular directions, as (n, 3, 6)."""
    wide = np.zeros((len(directions), 3, 2, 3))
    wide[:, :, half] = directions
    return wide.reshape(-1, 3, 6)


def _excess(room: Floats) -> Floats:
    """How far each joint is beyond a limit: below 0 at the low one."""
    excess: Floats = -np.maximum(room[0], 0) - np.minimum(room[1], 0)
    return excess


def _holding(room: Floats) -> tuple[Mask, Mask]:
    """Whether the low limit holds each joint, and the high one. Limits that are equal both do."""
    fixed = room[0] == room[1]
    return fixed | (room[0] >= -_AT_LIMIT), fixed | (room[1] <= _AT_LIMIT)
