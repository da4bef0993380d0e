"""Vectors, quaternions [x, y, z, w] and boxes, in batches: the components run along the last axis."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross

__all__ = ["Floats", "Indices", "Mask", "cross"]

TINY: Final = 1e-150
"""Guards a division. Its square is still above 0."""

_EYE: Final = np.eye(3)
_ROW, _COLUMN = np.indices((3, 3))
# The entries of [v]×, the matrix of v × ·, are v's components with these signs.
SKEW_COMPONENT: Final = np.array([[0, 2, 1], [2, 0, 0], [1, 0, 0]])
SKEW_SIGN: Final = np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
_WITH_W: Final = np.where(_ROW == _COLUMN, 3, SKEW_COMPONENT)
_WITH_W_SIGN: Final = SKEW_SIGN + _EYE
# a ⊗ b = L(a)·b, where L's entries are a's components with these signs.
_PRODUCT_COMPONENT: Final = np.array([[3, 2, 1, 0], [2, 3, 0, 1], [1, 0, 3, 2], [0, 1, 2, 3]])
_PRODUCT_SIGN: Final = np.array([[1.0, -1, 1, 1], [1, 1, -1, 1], [-1, 1, 1, 1], [-1, -1, -1, 1]])
_EYE_4: Final = np.eye(4)


def _outer_product(matrix: Floats) -> Floats:
    """4·q·qᵀ − E, flat, for the quaternion q of a rotation matrix."""
    trace, skew = np.trace(matrix), (matrix - matrix.T)[(2, 0, 1), (1, 2, 0)]
    return np.block([[matrix + matrix.T - trace * _EYE, skew[:, None]], [skew, trace]]).ravel()


_OUTER_PRODUCT: Final = np.array([_outer_product(entry) for entry in np.eye(9).reshape(9, 3, 3)])


def gathered(array: Floats, rows: Indices) -> Floats:
    """Some rows, laid out so that each component is contiguous.

    What is computed from such arrays keeps that layout, and takes a third of the time: numpy's inner loops then
    run over the batch, and not over three components.
    """
    return np.asfortranarray(array.take(rows, axis=0))


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.vecdot(a, b)
    return product


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Zero stays zero."""
    scaled: Floats = vectors / (length(vectors)[..., None] + TINY)
    return scaled


def limited(vectors: Floats, most: float) -> Floats:
    """Shortened to a length of `most`, where longer."""
    scaled: Floats = vectors * (most / np.maximum(length(vectors), most))[..., None]
    return scaled


def perpendicular(directions: Floats) -> Floats:
    """A unit vector square to each of (n, 3) directions."""
    helper = _EYE.take(np.abs(directions).argmin(axis=-1), axis=0)
    return unit(cross(directions, helper))


def dots(points: Floats, directions: Floats) -> Floats:
    """(n, k, 3) with (n, 3)."""
    products: Floats = np.einsum("nkj,nj->nk", points, directions)
    return products


def rotate(matrices: Floats, vectors: Floats) -> Floats:
    """(n, 3, 3) times (n, 3)."""
    turned: Floats = np.einsum("nij,nj->ni", matrices, vectors)
    return turned


def unrotate(matrices: Floats, vectors: Floats) -> Floats:
    turned: Floats = np.einsum("nji,nj->ni", matrices, vectors)
    return turned


def transform(points: Floats, matrices: Floats, offsets: Floats) -> Floats:
    """(n, k, 3) points, each row turned by its matrix and then moved by its offset."""
    moved: Floats = np.einsum("nij,nkj->nki", np.asfortranarray(matrices), np.asfortranarray(points))
    moved += np.asfortranarray(offsets)[:, None]
    return moved


def transposed(matrices: Floats) -> Floats:
    # A copy, because matmul is several times slower on a view.
    return np.ascontiguousarray(matrices.swapaxes(-1, -2))


def to_matrix(quaternions: Floats) -> Floats:
    # R = (2w² − 1)·E + 2·v·vᵀ + 2w·[v]×
    with_w = quaternions[..., _WITH_W] * _WITH_W_SIGN * quaternions[..., 3, None, None]
    matrices: Floats = 2 * (quaternions[..., _ROW] * quaternions[..., _COLUMN] + with_w) - _EYE
    return matrices


def from_matrix(matrices: Floats) -> Floats:
    """The quaternions of (n, 3, 3) rotations, with w ≥ 0."""
    # 4·q·qᵀ is linear in the matrix. Each of its rows is a multiple of q, and the longest loses the least precision.
    outer = (matrices.reshape(-1, 9) @ _OUTER_PRODUCT).reshape(-1, 4, 4) + _EYE_4
    longest = outer[np.arange(len(outer)), outer.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    quaternions: Floats = longest / np.copysign(length(longest), longest[:, 3])[:, None]
    return quaternions


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation b, and then a."""
    product: Floats = np.einsum("...ij,...j->...i", a[..., _PRODUCT_COMPONENT] * _PRODUCT_SIGN, b)
    return product


def turned_by(quaternions: Floats, turns: Floats) -> Floats:
    """Rotations after turning about world axes by the lengths of `turns`, in radians."""
    angles = length(turns)[..., None]
    steps = np.concatenate([turns * (np.sin(angles / 2) / (angles + TINY)), np.cos(angles / 2)], axis=-1)
    return unit(multiply(steps, quaternions))


def turn_between(start: Floats, end: Floats) -> Floats:
    """The shortest turn from one rotation to another: the inverse of `turned_by`."""
    step = multiply(end, start * (-1, -1, -1, 1))
    axis = math.copysign(1, step[3]) * step[:3]
    return unit(axis) * (2 * math.atan2(math.hypot(*axis), abs(step[3])))


def quaternion_from_euler(degrees: Floats) -> Floats:
    """Turns about the fixed X, then Y, then Z axis, as Jolt's Euler angles do."""
    quaternion = np.array([0.0, 0.0, 0.0, 1.0])
    for turn in np.diag(np.radians(degrees)):
        quaternion = turned_by(quaternion, turn)
    return quaternion


def euler_from_matrix(matrix: Floats) -> Floats:
    cos_y = math.hypot(matrix[0, 0], matrix[1, 0])
    y = math.atan2(-matrix[2, 0], cos_y)
    if cos_y < 1e-8:  # X and Z turn about one axis, so X takes it all
        return np.degrees([math.atan2(-matrix[1, 2], matrix[1, 1]), y, 0.0]) + 0.0
    return np.degrees([math.atan2(matrix[2, 1], matrix[2, 2]), y, math.atan2(matrix[1, 0], matrix[0, 0])]) + 0.0


def make_boxes(low: Floats, high: Floats) -> Floats:
    """Axis-aligned boxes as (n, 6): [low, −high].

    In this form a union is a minimum, growing is a subtraction, and containment is one comparison.
    """
    return np.concatenate([low, -high], axis=-1)


def placed_boxes(centers: Floats, extents: Floats, matrices: Floats, offsets: Floats) -> Floats:
    """The boxes around local boxes, given by centre and half extents, that are turned and moved."""
    middle, reach = rotate(matrices, centers) + offsets, rotate(np.abs(matrices), extents)
    return make_boxes(middle - reach, middle + reach)


def swept_boxes(boxes: Floats, motions: Floats) -> Floats:
    return boxes + np.minimum(make_boxes(motions, motions), 0)


def opposed(boxes: Floats) -> Floats:
    """[high, −low]: a box overlaps these if it is nowhere greater."""
    return -boxes.take((3, 4, 5, 0, 1, 2), axis=-1)


def overlap(a: Floats, b: Floats) -> Mask:
    overlapping: Mask = np.logical_and.reduce(a <= opposed(b), axis=-1)
    return overlapping
