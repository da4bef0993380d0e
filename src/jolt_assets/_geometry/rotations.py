"""Rotations, as quaternions [x, y, z, w] and as matrices. The components of a batch run along its last axes.

scipy's `Rotation` converts Euler angles and rotation vectors. The rest is written out because the runtime's step needs
the speed, and most commands would otherwise import scipy: see "Keeping it fast" in docs/runtime-internals.md.
"""

from __future__ import annotations

import warnings
from itertools import permutations, product
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.vectors import TINY, Floats, length, unit

_EYE: Final = np.eye(3)
_EYE_4: Final = np.eye(4)
# The entries of [v]×, the matrix of v × ·, are v's components with these signs.
SKEW_COMPONENT: Final = np.array([[0, 2, 1], [2, 0, 0], [1, 0, 0]])
SKEW_SIGN: Final = np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
# R = E + 2·[v]×² + 2w·[v]×. Each entry of R − E is the sum of two products of q's components, with these factors.
_FIRST_TERM: Final = np.array([[[1, 0, 0], [0, 0, 1], [0, 1, 0]], [[1, 1, 2], [1, 0, 2], [2, 2, 0]]])
_SECOND_TERM: Final = np.array([[[2, 2, 1], [2, 2, 0], [1, 0, 1]], [[2, 3, 3], [3, 2, 3], [3, 3, 1]]])
_FIRST_FACTOR: Final = 2 - 4 * _EYE
_SECOND_FACTOR: Final = 2 * (SKEW_SIGN - _EYE)
# a ⊗ b = L(a)·b, where L's entries are a's components with these signs.
_PRODUCT_COMPONENT: Final = np.array([[3, 2, 1, 0], [2, 3, 0, 1], [1, 0, 3, 2], [0, 1, 2, 3]])
_PRODUCT_SIGN: Final = np.array([[1.0, -1, 1, 1], [1, 1, -1, 1], [-1, 1, 1, 1], [-1, -1, -1, 1]])
_AXIS_RELABELLINGS: Final = np.array(
    [
        turn
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
        if np.linalg.det(turn := _EYE[:, order] * signs) > 0
    ]
)
_OPPOSED: Final = 4.5e-5  # unit vectors whose sum is shorter point opposite ways


def _outer_product(matrix: Floats) -> Floats:
    """Return 4·q·qᵀ − E, flat, for the quaternion q of a rotation matrix."""
    trace = np.trace(matrix)
    skew = (matrix - matrix.T)[(2, 0, 1), (1, 2, 0)]
    return np.block([[matrix + matrix.T - trace * _EYE, skew[:, None]], [skew, trace]]).ravel()


_OUTER_PRODUCT: Final = np.array([_outer_product(entry) for entry in np.eye(9).reshape(9, 3, 3)])


def to_matrix(quaternions: Floats) -> Floats:
    """Return the matrices of unit quaternions."""
    products = quaternions[..., :, None] * quaternions[..., None, :]
    first = products[..., _FIRST_TERM[0], _FIRST_TERM[1]] * _FIRST_FACTOR
    second = products[..., _SECOND_TERM[0], _SECOND_TERM[1]] * _SECOND_FACTOR
    matrices: Floats = first + second + _EYE
    return matrices


def rotation_matrix(quaternion: ArrayLike) -> Floats:
    """Return the matrix of one quaternion of any length. That of a zero one is not a number."""
    values = np.asarray(quaternion, np.float64)
    return np.ascontiguousarray(to_matrix(values / length(values)))


def from_matrix(matrices: Floats) -> Floats:
    """Return the quaternions of (n, 3, 3) rotations, with w ≥ 0."""
    # 4·q·qᵀ is linear in the matrix. Each of its rows is a multiple of q, and the longest loses the least precision.
    outer = (matrices.reshape(-1, 9) @ _OUTER_PRODUCT).reshape(-1, 4, 4) + _EYE_4
    longest = outer[np.arange(len(outer)), outer.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    quaternions: Floats = longest / np.copysign(length(longest), longest[:, 3])[:, None]
    return quaternions


def multiply(a: Floats, b: Floats) -> Floats:
    """Return the quaternion that turns by b, and then by a."""
    both: Floats = np.einsum("...ij,...j->...i", a[..., _PRODUCT_COMPONENT] * _PRODUCT_SIGN, b)
    return both


def turned_by(quaternions: Floats, turns: Floats) -> Floats:
    """Return quaternions after turning them about world axes by the lengths of `turns`, in radians."""
    angles = length(turns)[..., None]
    steps = np.concatenate([turns * (np.sin(angles / 2) / (angles + TINY)), np.cos(angles / 2)], axis=-1)
    return unit(multiply(steps, quaternions))


def turn_between(start: Floats, end: Floats) -> Floats:
    """Return the shortest turn from one quaternion to another: the inverse of `turned_by`."""
    from scipy.spatial.transform import Rotation

    return Rotation.from_quat(multiply(end, start * (-1, -1, -1, 1))).as_rotvec()


def from_euler(degrees: Floats) -> Floats:
    """Return the quaternion of turns about the fixed X, then Y, then Z axis, which are Jolt's Euler angles."""
    from scipy.spatial.transform import Rotation

    return Rotation.from_euler("xyz", degrees, degrees=True).as_quat()


def to_euler(quaternion: Floats) -> Floats:
    """Return the angles that `from_euler` takes. Where X and Z turn about one axis, X has all of that turn."""
    from scipy.spatial.transform import Rotation

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of that case
        return Rotation.from_quat(quaternion).as_euler("xyz", degrees=True) + 0.0


def swing(start: Floats, end: Floats, normal: Floats | None = None) -> Floats:
    """Return the matrix of the shortest rotation from one unit vector to another, which leaves no twist.

    Opposed vectors take half a turn about `normal`, or else about one that is chosen for them.
    """
    middle = start + end
    if length(middle) < _OPPOSED:
        return rotation_matrix(np.append(turn_onto(2, start)[:, 0] if normal is None else normal, 0))
    # Two mirrorings. Unlike a quaternion, they keep a quarter turn exact.
    return _EYE - 2 * np.outer(middle, middle) / (middle @ middle) + 2 * np.outer(end, start)


def turn_onto(axis: int, direction: Floats) -> Floats:
    """Return the matrix of the shortest rotation that points the axis of that number along a unit direction."""
    return swing(_EYE[axis], direction, normal=_EYE[0 if axis == 2 else 2])


def about_z(angle: float) -> Floats:
    """Return the matrix of a turn about Z, in radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def least_turned(axes: Floats) -> Floats:
    """Return a box's axes, labelled in that one of the 24 ways which is nearest to no rotation."""
    options = axes @ _AXIS_RELABELLINGS
    best: Floats = options[np.trace(options, axis1=1, axis2=2).round(6).argmax()]
    return best
