"""How the two ends of joints stand to each other."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from jolt_assets_runtime._arrays import Columns
from jolt_assets_runtime._joints.table import JointTable, Kind
from jolt_assets_runtime._math import TINY, Floats, Indices, dot, length, transposed, unit


@dataclass
class JointPoses(Columns):
    """In the world's frame. An axis of length 2 runs over end A and end B."""

    rows: Indices
    kind: Indices
    ends: Indices
    anchors: Floats
    """(n, 2, 3)"""
    axes: Floats
    """(n, 2, 3, 3): each end's two normals and its axis, as rows."""
    turn: Floats
    """(n, 3), along B's axes: the swing that takes B's axis to A's, and the twist that is left."""
    coordinate: Floats
    """(n, 2), as in the table."""

    @staticmethod
    def of(joints: JointTable, rows: Indices) -> JointPoses:
        bodies, ends, kind = joints.bodies, joints.ends.take(rows, axis=0), joints.kind[rows]
        matrices = bodies.matrix.take(ends, axis=0)
        anchors = bodies.origin.take(ends, axis=0) + dot(matrices, joints.anchors.take(rows, axis=0)[:, :, None])
        frames = matrices @ joints.frames.take(rows, axis=0)
        axes = transposed(frames)
        turn = _swing_and_twist(axes[:, 1] @ frames[:, 0])

        gap, coordinate = anchors[:, 0] - anchors[:, 1], np.zeros((len(rows), 2))
        along = np.where(kind == Kind.SLIDER, dot(gap, axes[:, 1, 2]), length(gap))
        # An angle is known only within a turn. Take the nearest to the last, if the joint counts its turns.
        last = joints.coordinate[rows, 0] * joints.counts_turns[rows]
        coordinate[:, 0] = np.where(kind == Kind.HINGE, last + wrapped(turn[:, 2] - last), along)
        if (sticks := kind == Kind.STICK).any():  # a tilt towards +X is a turn about +Y
            coordinate[sticks] = turn[sticks, 1::-1] * (1, -1)
        return JointPoses(rows, kind, ends, anchors, axes, turn, coordinate)

    @property
    def gap(self) -> Floats:
        """From B's anchor to A's."""
        gap: Floats = self.anchors[:, 0] - self.anchors[:, 1]
        return gap

    def free_directions(self) -> Floats:
        """(n, 2, 6): the linear and angular direction in which each coordinate grows."""
        directions, axis = np.zeros((len(self), 2, 6)), self.axes[:, 1, 2]
        directions[:, 0, :3] = axis * (self.kind == Kind.SLIDER)[:, None]
        directions[:, 0, 3:] = axis * (self.kind == Kind.HINGE)[:, None]
        if (spans := self.kind == Kind.DISTANCE).any():
            # Anchors that coincide have no direction between them, so any will do.
            directions[spans, 0, :3] = np.where(self.coordinate[spans, :1] > 0, unit(self.gap[spans]), axis[spans])
        if (sticks := self.kind == Kind.STICK).any():  # the stick's own normals, as Jolt's swing motors use
            directions[sticks, :, 3:] = self.axes[sticks, 0, 1::-1] * [[1], [-1]]
        return directions


def wrapped(angles: Floats) -> Floats:
    """Within ±π."""
    within: Floats = angles - math.tau * np.rint(angles / math.tau)
    return within


def _swing_and_twist(relative: Floats) -> Floats:
    x, y, z = relative[:, :, 2].T
    sine = np.hypot(x, y)
    angle = np.arctan2(sine, z)
    turn, scale = np.empty((len(relative), 3)), angle / (sine + TINY)
    turn[:, 0] = np.where(sine > 0, -y * scale, angle)  # opposed axes swing about any normal
    turn[:, 1] = x * scale
    turn[:, 2] = np.arctan2(relative[:, 1, 0] - relative[:, 0, 1], relative[:, 0, 0] + relative[:, 1, 1])
    return turn
