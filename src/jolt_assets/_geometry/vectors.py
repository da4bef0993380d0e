"""Array types, and vector arithmetic without the overhead of numpy's general versions."""

from __future__ import annotations

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Floats32: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

_Float = TypeVar("_Float", bound=np.floating[Any])


def cross(a: NDArray[_Float], b: NDArray[_Float]) -> NDArray[_Float]:
    """Cross products along the last axis, in the precision of the input."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    product = np.empty((*x.shape, 3), x.dtype)
    product[..., 0], product[..., 1], product[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return product


def dot(a: NDArray[_Float], b: NDArray[_Float]) -> NDArray[_Float]:
    """Dot products along the last axis, summed in the order that Jolt sums them."""
    terms = a * b
    total: NDArray[_Float] = terms[..., 0] + terms[..., 1] + terms[..., 2]
    return total


def rotation_matrix(quaternion: ArrayLike) -> Floats:
    """The (3, 3) matrix of a quaternion [x, y, z, w], which is normalised first."""
    q = np.asarray(quaternion, np.float64)
    x, y, z, w = q / np.linalg.norm(q)
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
