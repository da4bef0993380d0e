"""Leaving out the vertices that no triangle uses."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from jolt_assets._geometry.vectors import Floats, Floats32, Indices, Mask

_Vertices = TypeVar("_Vertices", Floats, Floats32)


def used_vertices(count: int, triangles: Indices) -> Mask:
    is_used = np.zeros(count, bool)
    is_used[triangles.ravel()] = True
    return is_used


def compacted(vertices: _Vertices, triangles: Indices) -> tuple[_Vertices, Indices]:
    """The mesh with only the vertices that its triangles use, in their order."""
    used = np.flatnonzero(used_vertices(len(vertices), triangles))
    if len(used) == len(vertices):
        return vertices, triangles
    numbers = np.empty(len(vertices), np.intp)
    numbers[used] = np.arange(len(used))
    return vertices.take(used, axis=0), numbers.take(triangles)
