"""The regular grid of heights that a terrain mesh was made from."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.heightfield import solid_triangle_count
from jolt_assets._geometry.rotations import about_z
from jolt_assets._geometry.vectors import Floats, Indices

# How far a vertex may be from its grid point, as a share of a cell. Draco's rounding stays below it.
_OFF_GRID = 0.03
# The diagonal is worth a quarter turn of the field once it moves the surface by this share of a cell.
_WORTH_TURNING = 0.1
# Holes take memory too, and a few triangles can span any number of them.
_MOST_SAMPLES_PER_TRIANGLE = 16
_SAMPLES_ALWAYS_ALLOWED = 4 * limits.MAX_SAMPLE_COUNT**2


class NotAGridError(ValueError):
    """The mesh is no height field. The message says why."""


@dataclass(frozen=True)
class Grid:
    """A regular grid of heights, indexed [y, x], with NaN for a hole."""

    heights: Floats
    cell_size: Floats
    frame: Frame
    """The grid's frame, whose origin is the sample [0, 0] at height 0."""
    diagonal_error: float
    """How far the surface moves at most, where the mesh splits a cell the other way than Jolt."""
    filled_triangles: int
    """How many triangles the mesh lacks although it has their vertices; Jolt's holes are samples, not faces."""

    @property
    def is_rough(self) -> bool:
        """Whether the diagonal error is enough to matter."""
        return bool(self.diagonal_error > _WORTH_TURNING * self.cell_size.min())


def recover_grid(vertices: Floats, triangles: Indices) -> Grid:
    """Return the grid of a mesh whose heights run along Z, turned about Z in any way. Raises NotAGridError."""
    corners = vertices[triangles]
    edges = (corners - np.roll(corners, 1, axis=1))[..., :2]
    # A triangle's shortest edge is a side of a cell, and four times the angle is the same for all four sides.
    sides = edges[np.arange(len(edges)), (edges**2).sum(axis=2).argmin(axis=1)]
    angle = float(np.angle(((sides[:, 0] + 1j * sides[:, 1]) ** 4).sum())) / 4
    angle = 0.0 if abs(angle) < 1e-6 else angle
    grid = _grid_along(about_z(angle), corners)
    if grid.is_rough:
        turned = _grid_along(about_z(angle + math.pi / 2), corners)
        if turned.diagonal_error < grid.diagonal_error / 2:
            return turned
    return grid


def _grid_along(axes: Floats, corners: Floats) -> Grid:
    corners = corners @ axes
    flat = corners[..., :2]
    low = flat.min(axis=(0, 1))
    extent = np.ptp(flat, axis=(0, 1))
    typical = np.median(np.ptp(flat, axis=1), axis=0)
    if (typical < limits.WELD_DISTANCE).any():
        raise NotAGridError("seen from above, most of its faces have no area")
    cells = np.maximum(np.round(extent / np.ptp(flat, axis=1).mean(axis=0)), 1)
    cell_size = extent / cells
    places = (flat - low) / cell_size
    index = places.round().astype(np.intp)
    if np.abs(places - index).max() > _OFF_GRID or (np.ptp(index, axis=1) != 1).any():
        raise NotAGridError("seen from above, its faces are not the cells of an evenly spaced grid")
    padded = np.maximum(cells + 1, min(cells.max() + 1, limits.MAX_SAMPLE_COUNT))
    if padded.prod() > max(_MOST_SAMPLES_PER_TRIANGLE * len(corners), _SAMPLES_ALWAYS_ALLOWED):
        raise NotAGridError("its faces cover too little of the square fields that it would need")

    columns, rows = index[..., 0], index[..., 1]
    heights = np.full((int(cells[1]) + 1, int(cells[0]) + 1), np.nan)
    heights[rows, columns] = corners[..., 2]
    if np.abs(heights[rows, columns] - corners[..., 2]).max() > limits.HULL_TOLERANCE:
        raise NotAGridError("it has more than one height at some points")

    # A triangle has both ends of the diagonal from (x, y) to (x+1, y+1) if its x + y spans 2.
    crosswise = index[np.ptp(index.sum(axis=2), axis=1) != 2].min(axis=1)
    twist = np.abs(heights[:-1, :-1] + heights[1:, 1:] - heights[:-1, 1:] - heights[1:, :-1]) / 2
    error = float(np.fmax.reduce(twist[crosswise[:, 1], crosswise[:, 0]], initial=0.0))
    filled = max(solid_triangle_count(np.isnan(heights)) - len(corners), 0)
    return Grid(heights, cell_size, Frame(axes @ [*low, 0.0], axes), error, filled)


def square_tiles(grid: Grid) -> Iterator[tuple[Floats, Frame]]:
    """Yield square fields within the limits, padded with holes, each with the frame at its centre."""
    step = limits.MAX_SAMPLE_COUNT - 1  # neighbours share a row of samples
    for row in range(0, grid.heights.shape[0] - 1, step):
        for column in range(0, grid.heights.shape[1] - 1, step):
            part = grid.heights[row : row + step + 1, column : column + step + 1]
            count = max(*part.shape, limits.MIN_SAMPLE_COUNT)
            tile = np.full((count, count), np.nan)
            tile[: part.shape[0], : part.shape[1]] = part
            if solid_triangle_count(np.isnan(tile)):
                centre = (np.array([column, row]) + (count - 1) / 2) * grid.cell_size
                yield tile, grid.frame @ Frame(np.array([*centre, 0.0]))
