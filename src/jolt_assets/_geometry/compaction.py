"""Leaving out the vertices that no triangle uses."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from jolt_assets._geometry.vectors import Floats, Floats32, Indices, Mask

_Vertices = TypeVar("_Vertices", Floats, Floats32)


def used_vertices(count: int, triangles: Indices) -> Mask:
    """Return which of `count` vertices are a corner of some triangle."""
    is_used = np.zeros(count, bool)
    is_used[triangles.ravel()] = True
    return is_used


def compacted(vertices: _Vertices, triangles: Indices) -> tuple[_Vertices, Indices]:
    """Return the mesh with only the vertices that its triangles use, in their order."""
    # What `Trimesh.remove_unreferenced_vertices` does, but float32 vertices stay float32.
    from trimesh.grouping import unique_bincount

    used, renumbered = unique_bincount(triangles.ravel().astype(np.intp), return_inverse=True)
    return vertices.take(used, axis=0), renumbered.reshape(-1, 3)
