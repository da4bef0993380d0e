"""Joints as blocks for the solver, with rows in Jolt's order: motor, locked translations, locked rotations, limit.

A row along a linear direction d and an angular one t measures d·(vₐ + ωₐ × rₐ − v_b − ω_b × r_b) + t·(ωₐ − ω_b),
so its Jacobian is [d, rₐ × d + t, −d, −r_b × d − t]. In a weld and a stick, the translations and the rotations
change places, and a stick's limit is its cone, which goes before both.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.constants import BAUMGARTE
from jolt_assets_runtime._engine.dynamics.solver import Blocks
from jolt_assets_runtime._engine.joints import relax
from jolt_assets_runtime._engine.joints.poses import JointPoses, wrapped
from jolt_assets_runtime._engine.joints.table import JointTable, Kind, Power
from jolt_assets_runtime._engine.math import SKEW_COMPONENT, SKEW_SIGN, Floats, Indices, Mask, cross, dot, length, unit

# The rows that a joint may have. Blocks leave out those that none of their joints has.
_MOTOR: Final = slice(0, 2)
_CONE: Final = 2
_LINEAR: Final = slice(3, 6)
_ANGULAR: Final = slice(6, 9)
_LOCKS: Final = slice(3, 9)
_TWIST: Final = 8
_LIMIT: Final = 9
_ROWS: Final = 10

_LOCKED_BY_KIND: Final = {  # along, and about, the two normals and the axis
    Kind.BALL: ((1, 1, 1), (0, 0, 0)),
    Kind.HINGE: ((1, 1, 1), (1, 1, 0)),
    Kind.SLIDER: ((1, 1, 0), (1, 1, 1)),
    Kind.WELD: ((1, 1, 1), (1, 1, 1)),
    Kind.DISTANCE: ((0, 0, 0), (0, 0, 0)),
    Kind.STICK: ((1, 1, 1), (1, 1, 1)),  # in a position pass; only its twist is locked for velocities
}
_LOCKED: Final = np.array([locked for _, locked in sorted(_LOCKED_BY_KIND.items())], float)
_AT_LIMIT: Final = 1e-9  # m or rad: a joint that is made at its limit must be there whatever the rounding
_LEAST_DRIFT: Final = 1e-6  # m or rad, about what Jolt's float32 can tell: less is not worth a position pass
_NO_LIMIT: Final = 1e100  # m or rad: unlike infinity, it can be multiplied by the mass of a row of zeros

# [d, t] times a (6, 12) matrix is the Jacobian. Its entries are fixed, or one of the arms' six components with a sign.
_WITHOUT_ARMS: Final = np.hstack([np.eye(6), -np.eye(6)])
_ARM_COMPONENT: Final = np.zeros((6, 12), np.intp)
_ARM_COMPONENT[:3, 3:6] = SKEW_COMPONENT
_ARM_COMPONENT[:3, 9:] = 3 + SKEW_COMPONENT
_ARM_SIGN: Final = np.zeros((6, 12))
_ARM_SIGN[:3, 3:6] = -SKEW_SIGN
_ARM_SIGN[:3, 9:] = SKEW_SIGN


class JointRows:
    """The rows of some joints, as they stand now."""

    def __init__(self, joints: JointTable, rows: Indices) -> None:
        self._joints = joints
        self.poses = JointPoses.of(joints, rows)
        self._solved: tuple[Blocks, Indices, Floats] | None = None
        """The velocity blocks, which rows they kept, and the directions of the locks."""

    def velocity_blocks(self, seconds: float, warmth: float) -> list[Blocks]:
        """Return the blocks for the velocity passes. `warmth` scales the last step's impulses."""
        joints = self._joints
        rows = self.poses.rows
        free = self.poses.free_directions()
        directions = self._lock_directions()
        if np.count_nonzero(sticks := self.poses.kind == Kind.STICK):
            directions[sticks, _ANGULAR] = 0
            directions[sticks, _TWIST, 3:] = self.poses.axes[sticks, 0, 2]
        self._put_in_order(directions)
        target, impulse = np.zeros((2, len(rows), _ROWS))
        motors = self._motors(free, seconds, directions, target)
        limits = self._limits(free, seconds, directions, target)
        wanted: Mask = np.logical_or.reduce(directions, axis=2)
        if not len(kept := _kept_rows(wanted)):
            return []
        impulse[:, _MOTOR] = joints.motor_impulse.take(rows, axis=0)
        impulse[:, _CONE] = impulse[:, _LIMIT] = joints.limit_impulse[rows]
        impulse[:, _LOCKS] = dot(directions[:, _LOCKS], joints.lock_impulse.take(rows, axis=0)[:, None])
        if np.count_nonzero(sliders := self.poses.kind == Kind.SLIDER):
            impulse[sliders, _LINEAR] = joints.lock_impulse[rows[sliders], :3]
        impulse *= np.where(wanted, warmth, 0)  # a row that rests forgets

        motor_rows = np.count_nonzero(kept < _MOTOR.stop)
        is_held = len(motors) > 2
        has_cone = _CONE in kept.tolist()
        has_limit = kept[-1] == _LIMIT
        method = relax.for_velocity(int(motor_rows), is_held=is_held, has_cone=has_cone, has_limit=has_limit)
        blocks = Blocks(
            self.poses.ends[:, 0],
            self.poses.ends[:, 1],
            self._jacobian(directions.take(kept, axis=1)),
            target.T.take(kept, axis=0),
            impulse.T.take(kept, axis=0),
            np.array([*limits, *motors]),
            method,
            _lock_runs(kept.tobytes()),
        )
        self._solved = blocks, kept, directions[:, _LOCKS]
        return [blocks]

    def keep_impulses(self) -> None:
        joints = self._joints
        rows = self.poses.rows
        impulse = np.zeros((len(rows), _ROWS))
        if self._solved:
            blocks, kept, locks = self._solved
            impulse[:, kept] = blocks.impulse.T
            joints.lock_impulse[rows] = np.einsum("nr,nrk->nk", impulse[:, _LOCKS], locks)
            if np.count_nonzero(sliders := self.poses.kind == Kind.SLIDER):
                joints.lock_impulse[rows[sliders], :3] = impulse[sliders, _LINEAR]
        joints.motor_impulse[rows] = impulse[:, _MOTOR]
        joints.limit_impulse[rows] = impulse[:, _CONE] + impulse[:, _LIMIT]

    def foresee(self, seconds: float) -> None:
        """Note where the solved velocities lead. A long step can turn a hinge by more than half a turn."""
        poses, joints = self.poses, self._joints
        if np.count_nonzero(counting := joints.counts_turns[poses.rows]):
            spins = joints.bodies.velocity[poses.ends, 3:]
            turned = dot(spins[:, 0] - spins[:, 1], poses.axes[:, 1, 2]) * seconds
            joints.coordinate[poses.rows, 0] = poses.coordinate[:, 0] + np.where(counting, turned, 0)
        if self._solved and np.count_nonzero(joints.hand_effort[poses.rows]):
            blocks, kept, _ = self._solved
            motors = blocks.jacobian[kept < _MOTOR.stop]
            velocities = joints.bodies.velocity.take(poses.ends, axis=0)
            foreseen = poses.coordinate.copy()
            foreseen[:, : len(motors)] += np.einsum("rkn,nk->nr", motors, velocities.reshape(-1, 12)) * seconds
            joints.foreseen[poses.rows] = foreseen

    def note_stretch(self) -> None:
        """Record the errors of rigid distances at the start of the step, for the first position pass."""
        rows = self.poses.rows
        if np.count_nonzero(spans := self.poses.kind == Kind.DISTANCE):
            self._joints.stretch[rows] = np.where(spans & (self._joints.motor[rows, 1] == 0), _excess(self._room()), 0)

    def position_blocks(self) -> Blocks | None:
        """Blocks whose "velocity" is a displacement, for the joints that have drifted. Soft rows have none."""
        poses = self.poses
        room = self._room()
        excess = _excess(room)
        if np.count_nonzero(spans := poses.kind == Kind.DISTANCE):
            # Jolt corrects a distance by its error of one pass ago, and looks anew only if there was one.
            earlier = self._joints.stretch[poses.rows]
            self._joints.stretch[poses.rows] = np.where(earlier != 0, excess, 0)
            excess = np.where(spans, earlier * np.logical_or(*_holding(room)), excess)
            room[:, spans] = -excess[spans]
        drifts = np.zeros((len(excess), _ROWS))
        drifts[:, _LINEAR] = dot(poses.axes[:, 1], poses.gap[:, None]) * _LOCKED[poses.kind, 0]
        drifts[:, _ANGULAR] = poses.misalignment(self._joints.limits.take(poses.rows, axis=0))
        if not len(some := (dot(drifts, drifts) + excess * excess > _LEAST_DRIFT**2).nonzero()[0]):
            return None

        directions = self._lock_directions()
        self._put_in_order(directions, drifts)
        # A stick's cone is part of its misalignment.
        directions[:, _LIMIT] = np.where((poses.kind == Kind.STICK)[:, None], 0, poses.free_directions()[:, 0])
        wanted: Mask = np.logical_or.reduce(directions.take(some, axis=0), axis=2)
        wanted[:, _LIMIT] = True
        kept = _kept_rows(wanted)
        target = -drifts.take(some, axis=0).T.take(kept, axis=0)
        return Blocks(
            poses.ends[some, 0],
            poses.ends[some, 1],
            self._jacobian(directions.take(kept, axis=1)).take(some, axis=2),
            target,
            np.zeros(target.shape),
            np.minimum(np.maximum(room.take(some, axis=1), -_NO_LIMIT), _NO_LIMIT),
            relax.for_position,
            _lock_runs(kept.tobytes()),
            BAUMGARTE,
        )

    def _lock_directions(self) -> Floats:
        """Return the (n, rows, 6) directions of the locks, with the motor's and limit's rows left empty."""
        poses = self.poses
        axes = poses.axes
        directions = np.zeros((len(poses.rows), _ROWS, 6))
        locked = axes[:, None, 1] * _LOCKED.take(poses.kind, axis=0)[..., None]
        directions[:, _LINEAR, :3], directions[:, _ANGULAR, 3:] = locked[:, 0], locked[:, 1]
        return directions

    def _put_in_order(self, *tables: Floats) -> None:
        """Put the rotation rows first where Jolt does. With a long arm, ten passes in another order end far off."""
        if np.count_nonzero(swap := (self.poses.kind == Kind.WELD) | (self.poses.kind == Kind.STICK)):
            for table in tables:
                table[swap, _LINEAR], table[swap, _ANGULAR] = table[swap, _ANGULAR], table[swap, _LINEAR]

    def _motors(self, free: Floats, seconds: float, directions: Floats, target: Floats) -> list[Floats]:
        """Fill in the motors' rows, and return their parameters.

        Friction is a motor that aims at a speed of 0, so it acts only while the real one is off.
        """
        joints, poses, rows = self._joints, self.poses, self.poses.rows
        power, hand = joints.power[rows], joints.hand_effort[rows]
        most, frequency, damping = joints.motor.take(rows, axis=0).T
        effort = np.where(power == Power.OFF, joints.friction[rows], most)
        if not np.count_nonzero(acts := effort + hand > 0):
            return []
        goal = joints.target.take(rows, axis=0)
        error = poses.coordinate - goal
        if np.count_nonzero(wraps := self._wraps()):
            error[wraps] = wrapped(error[wraps])
        if np.count_nonzero(sticks := (poses.kind == Kind.STICK) & (power == Power.POSITION)):
            error[sticks] = poses.tilt_errors(sticks, goal[sticks])
        softness, rate = relax.spring(np.where(power == Power.POSITION, frequency, 0), damping, seconds)
        speed = target[:, _MOTOR] = np.where((power == Power.SPEED)[:, None], goal, -rate[:, None] * error)
        directions[:, _MOTOR] = np.where(acts[:, None, None], free, 0)
        has_stick = bool(np.count_nonzero(directions[:, 1]))
        if not (has_stick or np.count_nonzero(hand)):
            return [softness, effort * seconds]
        excess = joints.hand_velocity.take(rows, axis=0) - speed
        return [softness, effort * seconds, hand * seconds, *excess.T[: 1 + has_stick]]

    def _limits(self, free: Floats, seconds: float, directions: Floats, target: Floats) -> list[Floats]:
        """Fill in the limits' rows. A limit exists only in a step that begins at or beyond it."""
        poses = self.poses
        room = self._room()
        at_low, at_high = _holding(room)
        softness = np.zeros(len(at_low))
        if not np.count_nonzero(holds := at_low | at_high):
            return [softness] * relax.MOTOR_PARAMETERS
        directions[:, _LIMIT] = np.where(holds[:, None], free[:, 0], 0)
        if np.count_nonzero(sticks := holds & (poses.kind == Kind.STICK)):  # the cone is straight ahead of the tilt
            directions[sticks, _CONE, 3:] = unit(cross(poses.axes[sticks, 1, 2], poses.axes[sticks, 0, 2]))
            directions[sticks, _LIMIT] = 0
        if np.count_nonzero(spans := poses.kind == Kind.DISTANCE):
            _, frequency, damping = self._joints.motor.take(poses.rows, axis=0).T
            softness, rate = relax.spring(frequency * spans, damping, seconds)
            target[:, _LIMIT] = -rate * _excess(room)
        return [softness, np.where(at_high, -np.inf, 0), np.where(at_low, np.inf, 0)]

    def _room(self) -> Floats:
        """Return the way to the low limit and to the high one, as (2, n)."""
        poses = self.poses
        limits = self._joints.limits.take(self.poses.rows, axis=0).T
        place = np.where(poses.kind == Kind.STICK, length(poses.coordinate), poses.coordinate[:, 0])
        if np.count_nonzero(circular := self._wraps() & (limits[1] < np.inf)):  # the nearer may be across ±180°
            middle = (limits[0, circular] + limits[1, circular]) / 2
            place[circular] = middle + wrapped(place[circular] - middle)
        return limits - place

    def _wraps(self) -> Mask:
        wraps: Mask = (self.poses.kind == Kind.HINGE) & ~self._joints.counts_turns[self.poses.rows]
        return wraps

    def _jacobian(self, directions: Floats) -> Floats:
        """Return the Jacobian of (n, rows, 6) directions."""
        poses = self.poses
        # Where the anchors may part, both bodies are pushed at A's, or the pair would gain spin.
        parted = ((poses.kind == Kind.SLIDER) | (poses.kind == Kind.DISTANCE))[:, None, None]
        places = np.where(parted, poses.anchors[:, :1], poses.anchors)
        arms = places - self._joints.bodies.position.take(poses.ends, axis=0)
        spread = arms.reshape(-1, 6).take(_ARM_COMPONENT, axis=1) * _ARM_SIGN + _WITHOUT_ARMS
        return (directions @ spread).transpose(1, 2, 0)


def _kept_rows(wanted: Mask) -> Indices:
    """Return the rows to keep, given which of its rows each joint wants."""
    kept: Indices = np.logical_or.reduce(wanted).nonzero()[0]
    return kept


@lru_cache
def _lock_runs(kept: bytes) -> list[slice]:
    """Where the locked translations, and rotations, are among the rows that were kept."""
    first, second, end = np.frombuffer(kept, np.intp).searchsorted((_LINEAR.start, _ANGULAR.start, _LIMIT)).tolist()
    return [run for run in (slice(first, second), slice(second, end)) if run.start < run.stop]


def _excess(room: Floats) -> Floats:
    """How far each joint is beyond a limit: below 0 at the low one."""
    excess: Floats = -np.maximum(room[0], 0) - np.minimum(room[1], 0)
    return excess


def _holding(room: Floats) -> tuple[Mask, Mask]:
    """Whether the low limit holds each joint, and the high one. Limits that are equal both do."""
    fixed = room[0] == room[1]
    return fixed | (room[0] >= -_AT_LIMIT), fixed | (room[1] <= _AT_LIMIT)
