"""Rigid frames: a position and a rotation, without scale, shear or mirroring."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.rotations import from_matrix, rotation_matrix
from jolt_assets._geometry.vectors import Floats, cross, unit

# Below this, relative to the longest axis, an axis has been scaled to nothing.
_COLLAPSED = 1e-9


@dataclass(frozen=True, eq=False)
class Frame:
    """A position, and right-handed unit axes as the columns of a matrix."""

    position: Floats = field(default_factory=lambda: np.zeros(3))
    axes: Floats = field(default_factory=lambda: np.eye(3))

    @classmethod
    def at(cls, position: ArrayLike, quaternion: ArrayLike) -> Frame:
        """Return the frame with a position and a rotation [x, y, z, w]."""
        return cls(np.array(position, np.float64), rotation_matrix(quaternion))

    @classmethod
    def of(cls, matrix: Floats) -> Frame:
        """Return the frame of a 4 × 4 transform. Z keeps its direction, then Y, so a mirror is taken as one in X."""
        _, y, z = matrix[:3, :3].T
        longest = np.abs(matrix[:3, :3]).max()
        if np.linalg.norm(cross(y, z)) > _COLLAPSED * longest**2:
            z = unit(z)
            x = unit(cross(y, z))
            return cls(matrix[:3, 3], np.column_stack([x, cross(z, x), z]))
        left, _, right = np.linalg.svd(matrix[:3, :3])
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        return cls(matrix[:3, 3], left @ right)

    def __matmul__(self, inner: Frame) -> Frame:
        """Return a frame that is given within this one, as seen from outside."""
        return Frame(self.position + self.axes @ inner.position, self.axes @ inner.axes)

    def place(self, points: ArrayLike) -> Floats:
        """Return points that are given within this frame, as seen from outside."""
        return self.turn(points) + self.position

    def turn(self, vectors: ArrayLike) -> Floats:
        """Return directions that are given within this frame, as seen from outside."""
        return np.asarray(vectors, np.float64) @ self.axes.T

    def inverse(self) -> Frame:
        return Frame(-self.position @ self.axes, self.axes.T)

    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes, self.position
        return matrix

    def quaternion(self) -> Floats:
        """Return the rotation as [x, y, z, w], with w ≥ 0."""
        quaternion: Floats = from_matrix(self.axes[None])[0]
        return quaternion
