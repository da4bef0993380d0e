"""How the two ends of joints stand to each other."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns
from jolt_assets_runtime._engine.joints.table import JointTable, Kind
from jolt_assets_runtime._engine.math import (
    TINY,
    Floats,
    Indices,
    Mask,
    dot,
    from_matrix,
    length,
    multiply,
    transposed,
    unit,
)

# Jolt's rule for a hinge whose axes are a right angle apart or more.
_SQUARE: Final = 1e-3  # the cosine from which it applies, and the sine below which the axes are opposed
_STEEPEST: Final = 99.0  # the tangent that it then takes
_IS_FIXED: Final = np.isin(range(Kind.STICK + 1), (Kind.SLIDER, Kind.WELD, Kind.STICK))  # by kind: all three rotations


@dataclass
class JointPoses(Columns):
    """The poses of joints' ends, in the world's frame. An axis of length 2 runs over end A and end B."""

    rows: Indices
    kind: Indices
    ends: Indices
    anchors: Floats
    """The (n, 2, 3) anchor points."""
    axes: Floats
    """Each end's two normals and its axis, as the rows of (n, 2, 3, 3)."""
    relative: Floats
    """A's normals and axis along B's, as the columns of (n, 3, 3)."""
    coordinate: Floats
    """The (n, 2) coordinates, as in the table."""

    @staticmethod
    def of(joints: JointTable, rows: Indices) -> JointPoses:
        bodies = joints.bodies
        ends = joints.ends.take(rows, axis=0)
        kind = joints.kind[rows]
        matrices = bodies.matrix.take(ends, axis=0)
        anchors = bodies.origin.take(ends, axis=0) + dot(matrices, joints.anchors.take(rows, axis=0)[:, :, None])
        frames = matrices @ joints.frames.take(rows, axis=0)
        axes = transposed(frames)
        relative = axes[:, 1] @ frames[:, 0]
        twist = np.arctan2(relative[:, 1, 0] - relative[:, 0, 1], relative[:, 0, 0] + relative[:, 1, 1])

        gap = anchors[:, 0] - anchors[:, 1]
        coordinate = np.zeros((len(rows), 2))
        along = np.where(kind == Kind.SLIDER, dot(gap, axes[:, 1, 2]), length(gap))
        # An angle is known only within a turn. Take the nearest to the last, if the joint counts its turns.
        last = joints.coordinate[rows, 0] * joints.counts_turns[rows]
        coordinate[:, 0] = np.where(kind == Kind.HINGE, last + wrapped(twist - last), along)
        if (sticks := kind == Kind.STICK).any():
            leaning = relative[sticks, :, 2]
            sine = length(leaning[:, :2])
            coordinate[sticks] = leaning[:, :2] * (np.arctan2(sine, leaning[:, 2]) / (sine + TINY))[:, None]
        return JointPoses(rows, kind, ends, anchors, axes, relative, coordinate)

    @property
    def gap(self) -> Floats:
        """The vector from B's anchor to A's."""
        return self.anchors[:, 0] - self.anchors[:, 1]

    def free_directions(self) -> Floats:
        """Return the linear and angular direction in which each coordinate grows, as (n, 2, 6)."""
        directions = np.zeros((len(self), 2, 6))
        axis = self.axes[:, 1, 2]
        directions[:, 0, :3] = np.where((self.kind == Kind.SLIDER)[:, None], axis, 0)
        directions[:, 0, 3:] = np.where((self.kind == Kind.HINGE)[:, None], axis, 0)
        if (spans := self.kind == Kind.DISTANCE).any():
            # Anchors that coincide have no direction between them, so any will do.
            directions[spans, 0, :3] = np.where(self.coordinate[spans, :1] > 0, unit(self.gap[spans]), axis[spans])
        if (sticks := self.kind == Kind.STICK).any():  # the stick's own normals, as Jolt's swing motors use
            directions[sticks, :, 3:] = self.axes[sticks, 0, 1::-1] * [[1], [-1]]
        return directions

    def misalignment(self, limits: Floats) -> Floats:
        """Return how far Jolt takes A to be turned from where its joint allows, as (n, 3) along B's axes.

        That is 2·sin(θ/2) for an angle θ, but tan θ for a hinge. It is 0 for joints that leave rotation free.
        """
        kind = self.kind
        errors = np.zeros((len(self), 3))
        if np.count_nonzero(hinges := kind == Kind.HINGE):
            errors[:, 1::-1] = self._hinge_slopes(hinges) * (hinges[:, None] * (1, -1))
        if np.count_nonzero(fixed := _IS_FIXED[kind]):
            turns = from_matrix(self.relative)
            if np.count_nonzero(sticks := kind == Kind.STICK):
                allowed = self.coordinate[sticks]
                allowed *= np.minimum(limits[sticks, 1] / (length(allowed) + TINY), 1)[:, None]
                turns[sticks] = multiply(turns[sticks], _tilted(-allowed))
            np.copyto(errors, _error(turns), where=fixed[:, None])
        return errors

    def tilt_errors(self, sticks: Mask, goals: Floats) -> Floats:
        """Return how far Jolt's swing motors take sticks to be from their goals, along their two free directions."""
        return _error(multiply(_tilted(-goals), from_matrix(self.relative[sticks])))[:, 1::-1] * (1, -1)

    def _hinge_slopes(self, hinges: Mask) -> Floats:
        """Return how far A's axis leans along each of B's two normals, for each unit along B's axis."""
        sideways, upright = self.relative[:, :2, 2], self.relative[:, 2:, 2]
        slopes = sideways / np.maximum(upright, _SQUARE)
        for one in (hinges & (upright[:, 0] <= _SQUARE)).nonzero()[0].tolist():
            way = sideways[one]
            if length(way) < _SQUARE:
                axes = self.axes[one, 1]
                way = axes[:2] @ side_of(axes[2])
            slopes[one] = _STEEPEST * unit(way)
        return slopes


def wrapped(angles: Floats) -> Floats:
    """Return angles brought within ±π."""
    return angles - math.tau * np.rint(angles / math.tau)


def side_of(axis: Floats) -> Floats:
    """The direction, square to a hinge's axis, by way of which Jolt brings an opposed axis round."""
    x, y, z = axis
    return unit(np.array((z, 0, -x) if abs(x) > abs(y) else (0, z, -y)))


def _tilted(tilts: Floats) -> Floats:
    """The quaternions of sticks at these coordinates. A tilt towards +X is a turn about +Y."""
    angles = length(tilts)
    quaternions = np.zeros((len(tilts), 4))
    quaternions[:, 1::-1] = tilts * (1, -1) * (np.sin(angles / 2) / (angles + TINY))[:, None]
    quaternions[:, 3] = np.cos(angles / 2)
    return quaternions


def _error(quaternions: Floats) -> Floats:
    """Return Jolt's measure of each rotation: 2·sin(θ/2) along its axis, the short way round."""
    return quaternions[:, :3] * np.copysign(2, quaternions[:, 3:])
