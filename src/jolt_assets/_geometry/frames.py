"""Rigid frames: what is left of a transform once its scale, shear and mirroring are baked into geometry."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import permutations, product

import numpy as np

from jolt_assets._geometry.vectors import Floats, cross

_AXIS_RELABELLINGS = np.array(
    [
        turn
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
        if np.linalg.det(turn := np.eye(3)[:, order] * signs) > 0
    ]
)
# Below this, relative to the longest axis, an axis has been scaled to nothing.
_COLLAPSED = 1e-9


@dataclass(frozen=True, eq=False)
class Frame:
    """A position, and right-handed unit axes as the columns of a matrix."""

    position: Floats = field(default_factory=lambda: np.zeros(3))
    axes: Floats = field(default_factory=lambda: np.eye(3))

    @classmethod
    def of(cls, matrix: Floats) -> Frame:
        """The frame of a 4 × 4 transform. Z keeps its direction, then Y, so a mirror comes out as one in X."""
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
        """A frame that was given within this one."""
        return Frame(self.position + self.axes @ inner.position, self.axes @ inner.axes)

    def inverse(self) -> Frame:
        return Frame(-self.position @ self.axes, self.axes.T)

    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes, self.position
        return matrix

    def quaternion(self) -> Floats:
        """[x, y, z, w], with w ≥ 0."""
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = self.axes
        # Each row is the quaternion times four times one of its components; the largest is the most exact.
        products = np.array(
            [
                [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
                [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
                [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
                [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
            ]
        )
        quaternion = unit(products[products.diagonal().argmax()])
        return -quaternion if quaternion[3] < 0 else quaternion


def unit(vector: Floats) -> Floats:
    direction: Floats = vector / np.linalg.norm(vector)
    return direction


def turn_onto(axis: int, direction: Floats) -> Floats:
    """The least rotation that points the axis of that number along a unit direction."""
    start = np.eye(3)[axis]
    if start @ direction < -1 + 1e-9:
        kept = np.eye(3)[0 if axis == 2 else 2]  # half a turn about Z, or about X if Z itself turns
        half_turn: Floats = 2 * np.outer(kept, kept) - np.eye(3)
        return half_turn
    skew = np.outer(direction, start) - np.outer(start, direction)
    turn: Floats = np.eye(3) + skew + skew @ skew / (1 + start @ direction)
    return turn


def about_z(angle: float) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def least_turned(axes: Floats) -> Floats:
    """Of the 24 ways to label a box's axes, the one nearest to no rotation."""
    options = axes @ _AXIS_RELABELLINGS
    best: Floats = options[np.trace(options, axis1=1, axis2=2).round(6).argmax()]
    return best
