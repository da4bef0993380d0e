"""Array types, and vector arithmetic without the overhead of numpy's general versions."""

from __future__ import annotations

from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Floats32: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

TINY: Final = 1e-150
"""A number that keeps a divisor above 0. Its square is above 0 too."""

_Float = TypeVar("_Float", bound=np.floating[Any])


def cross(a: NDArray[_Float], b: NDArray[_Float]) -> NDArray[_Float]:
    """Return the cross products along the last axis, in the precision of the input."""
    ax, ay, az = a[..., 0], a[..., 1], a[..., 2]
    bx, by, bz = b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    product = np.empty((*x.shape, 3), x.dtype)
    product[..., 0], product[..., 1], product[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return product


def dot(a: NDArray[_Float], b: NDArray[_Float]) -> NDArray[_Float]:
    """Return the dot products along the last axis, summed in the order that Jolt sums them."""
    terms = a * b
    total: NDArray[_Float] = terms[..., 0] + terms[..., 1] + terms[..., 2]
    return total


def length(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.vecdot(vectors, vectors))
    return lengths


def unit(vectors: Floats) -> Floats:
    """Return the vectors scaled to length 1. A zero vector stays zero."""
    return vectors / (length(vectors)[..., None] + TINY)
