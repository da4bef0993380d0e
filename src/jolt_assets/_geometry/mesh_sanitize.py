"""The triangles that Jolt drops from a mesh, by its own float32 arithmetic."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.compaction import used_vertices
from jolt_assets._geometry.vectors import Floats32, Indices, Mask

_GRID_STEPS = np.float32(2**limits.MESH_GRID_BITS - 1)
_LEAST_EXTENT = np.float32(1e-20)
# So many triangles at a time stay in the processor's cache.
_BLOCK = 8192


@dataclass(frozen=True)
class Sanitized:
    """The fate of each triangle in one pass. At most one mask is set for a triangle."""

    too_small: Mask
    collapsed: Mask
    """The triangles with two corners on one point of the grid that Jolt stores vertices on."""
    duplicate: Mask
    grid_step: float
    """The coarsest step of that grid, in metres."""

    @property
    def kept(self) -> Mask:
        return ~(self.too_small | self.collapsed | self.duplicate)


def sanitize(vertices: Floats32, triangles: Indices) -> Sanitized:
    """Return what one of Jolt's passes drops from a mesh: at least one triangle, finite, with indices in range.

    Dropping a triangle can shrink the bounds and so move the grid: Jolt then rejects the mesh if
    `collapsed_triangles` finds any among the survivors.
    """
    too_small = small_triangles(vertices, triangles)
    collapsed, grid_step = collapsed_triangles(vertices, triangles)
    collapsed &= ~too_small
    duplicate = np.zeros(len(triangles), bool)
    sound = np.flatnonzero(~(too_small | collapsed))
    duplicate[sound] = duplicate_triangles(triangles[sound])
    return Sanitized(too_small, collapsed, duplicate, grid_step)


def small_triangles(vertices: Floats32, triangles: Indices) -> Mask:
    """Return which triangles have an area of 0.5 mm² or less, whatever the size of the mesh.

    trimesh's `nondegenerate_faces` goes by a triangle's height, and keeps many that Jolt drops.
    """
    axes = np.ascontiguousarray(vertices.T)
    small = np.empty(len(triangles), bool)
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(triangles), _BLOCK):
            corners = axes.take(triangles[start : start + _BLOCK].T, axis=1)  # axis, corner, triangle
            (ux, vx), (uy, vy), (uz, vz) = corners[:, 1:] - corners[:, :1]
            x = uy * vz - uz * vy
            y = uz * vx - ux * vz
            z = ux * vy - uy * vx
            small[start : start + _BLOCK] = x * x + y * y + z * z <= np.float32(limits.MIN_CROSS_PRODUCT_SQUARED)
    return small


def collapsed_triangles(vertices: Floats32, triangles: Indices) -> tuple[Mask, float]:
    """Return which triangles have two corners on one point of Jolt's vertex grid, and the grid's coarsest step.

    trimesh knows of no such grid, whose step depends on the bounds of the mesh.
    """
    is_used = used_vertices(len(vertices), triangles)
    used = np.ascontiguousarray(vertices.compress(is_used, axis=0).T)
    low = used.min(axis=1, keepdims=True)
    with np.errstate(over="ignore", invalid="ignore"):
        extent = np.maximum(used.max(axis=1, keepdims=True) - low, _LEAST_EXTENT)
        x, y, z = ((used - low) * (_GRID_STEPS / extent) + np.float32(0.5)).astype(np.int64)
    cell = np.zeros(len(vertices), np.int64)
    cell[is_used] = (x << 2 * limits.MESH_GRID_BITS) | (y << limits.MESH_GRID_BITS) | z
    a, b, c = cell.take(triangles).T
    return (a == b) | (b == c) | (c == a), float(extent.max() / _GRID_STEPS)


def duplicate_triangles(triangles: Indices) -> Mask:
    """Return which triangles repeat an earlier one's indices in the same cyclic order.

    trimesh's `unique_faces` ignores the order, and so would delete the back of a two-sided face.
    """
    _, firsts = np.unique(cyclic_keys(triangles), return_index=True)
    duplicate = np.ones(len(triangles), bool)
    duplicate[firsts] = False
    return duplicate


def cyclic_keys(triangles: Indices) -> Indices:
    """Return a number for each triangle, the same for (a, b, c), (b, c, a) and (c, a, b)."""
    count = int(triangles.max(initial=0)) + 1
    a, b, c = np.ascontiguousarray(triangles.T)
    if count**3 < 2**63:
        keys: Indices = (a * count + b) * count + c
        np.minimum(keys, (b * count + c) * count + a, out=keys)
        np.minimum(keys, (c * count + a) * count + b, out=keys)
        return keys
    start = triangles.argmin(axis=1)[:, None]
    rotated = np.take_along_axis(triangles, (start + np.arange(3)) % 3, axis=1)
    return np.unique(rotated, axis=0, return_inverse=True)[1].ravel()
