"""The engine's arithmetic on batches of vectors, rotations and boxes. The components run along the last axis."""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets._geometry.toolkit import (
    SKEW_COMPONENT,
    SKEW_SIGN,
    TINY,
    Floats,
    Indices,
    Mask,
    cross,
    from_euler,
    from_matrix,
    length,
    multiply,
    swing,
    to_euler,
    to_matrix,
    turn_between,
    turned_by,
    unit,
)

__all__ = [
    "SKEW_COMPONENT",
    "SKEW_SIGN",
    "TINY",
    "Floats",
    "Indices",
    "Mask",
    "cross",
    "from_euler",
    "from_matrix",
    "length",
    "multiply",
    "swing",
    "to_euler",
    "to_matrix",
    "turn_between",
    "turned_by",
    "unit",
]

_EYE: Final = np.eye(3)


def gathered(array: Floats, rows: Indices) -> Floats:
    """Return some rows, laid out so that each component is contiguous.

    What is computed from such arrays keeps that layout, and takes a third of the time: numpy's inner loops then
    run over the batch, and not over three components.
    """
    return np.asfortranarray(array.take(rows, axis=0))


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.vecdot(a, b)
    return product


def limited(vectors: Floats, most: float) -> Floats:
    """Return the vectors, with those that are longer than `most` shortened to it."""
    return vectors * (most / np.maximum(length(vectors), most))[..., None]


def perpendicular(directions: Floats) -> Floats:
    """Return a unit vector square to each of (n, 3) directions."""
    helper = _EYE.take(np.abs(directions).argmin(axis=-1), axis=0)
    return unit(cross(directions, helper))


def dots(points: Floats, directions: Floats) -> Floats:
    """Return the dot products of (n, k, 3) points with (n, 3) directions."""
    products: Floats = np.einsum("nkj,nj->nk", points, directions)
    return products


def rotate(matrices: Floats, vectors: Floats) -> Floats:
    """Return (n, 3) vectors turned by (n, 3, 3) matrices."""
    turned: Floats = np.einsum("nij,nj->ni", matrices, vectors)
    return turned


def unrotate(matrices: Floats, vectors: Floats) -> Floats:
    turned: Floats = np.einsum("nji,nj->ni", matrices, vectors)
    return turned


def transform(points: Floats, matrices: Floats, offsets: Floats) -> Floats:
    """Return (n, k, 3) points, each row turned by its matrix and then moved by its offset."""
    moved: Floats = np.einsum("nij,nkj->nki", np.asfortranarray(matrices), np.asfortranarray(points))
    moved += np.asfortranarray(offsets)[:, None]
    return moved


def transposed(matrices: Floats) -> Floats:
    # A copy, because matmul is several times slower on a view.
    return np.ascontiguousarray(matrices.swapaxes(-1, -2))


def make_boxes(low: Floats, high: Floats) -> Floats:
    """Return axis-aligned boxes as (n, 6): [low, −high].

    In this form a union is a minimum, growing is a subtraction, and containment is one comparison.
    """
    return np.concatenate([low, -high], axis=-1)


def placed_boxes(centers: Floats, extents: Floats, matrices: Floats, offsets: Floats) -> Floats:
    """Return the boxes around local boxes, given by centre and half extents, that are turned and moved."""
    middle = rotate(matrices, centers) + offsets
    reach = rotate(np.abs(matrices), extents)
    return make_boxes(middle - reach, middle + reach)


def swept_boxes(boxes: Floats, motions: Floats) -> Floats:
    return boxes + np.minimum(make_boxes(motions, motions), 0)


def opposed(boxes: Floats) -> Floats:
    """Return boxes as [high, −low]. Another box overlaps one of these if it is nowhere greater."""
    return -boxes.take((3, 4, 5, 0, 1, 2), axis=-1)


def overlap(a: Floats, b: Floats) -> Mask:
    overlapping: Mask = np.logical_and.reduce(a <= opposed(b), axis=-1)
    return overlapping
