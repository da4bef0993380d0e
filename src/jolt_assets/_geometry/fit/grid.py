"""A lattice of cubic cells, which are named by one number each."""

from __future__ import annotations

import math

import numpy as np
from scipy import ndimage

from jolt_assets._geometry.vectors import Floats, Indices, Mask


class Grid:
    """Cells of side `cell`, whose middles run from `low` to `high` or just beyond."""

    def __init__(self, low: Floats, high: Floats, cell: float) -> None:
        self.low = low
        self.cell = cell
        self.shape = tuple(math.ceil(extent / cell) + 1 for extent in high - low)
        self.size = math.prod(self.shape)

    def cells_of(self, points: Floats) -> Indices:
        """Return the cell of each point, or the nearest cell if it is outside the grid."""
        x, y, z = np.clip((points - self.low) / self.cell + 0.5, 0, np.subtract(self.shape, 1)).astype(np.intp).T
        cells: Indices = (x * self.shape[1] + y) * self.shape[2] + z
        return cells

    def middles(self, cells: Indices) -> Floats:
        """Return the middles of some cells."""
        return self.low + self.cell * np.column_stack(np.unravel_index(cells, self.shape))

    def every(self, step: int) -> Mask:
        """Return which cells lie on a lattice that is `step` times as coarse."""
        chosen = np.zeros(self.shape, bool)
        chosen[::step, ::step, ::step] = True
        return chosen.ravel()

    def nearest_seeds(self, seeds: Indices) -> Indices:
        """Return, for every cell, the index in `seeds` of the nearest of those cells. Of repeats, the last counts."""
        numbers = np.full(self.size, -1)
        np.maximum.at(numbers, seeds, np.arange(len(seeds)))
        is_empty = numbers.reshape(self.shape) < 0
        nearest = ndimage.distance_transform_edt(is_empty, return_distances=False, return_indices=True)
        x, y, z = nearest.reshape(3, -1)
        found: Indices = numbers.take((x * self.shape[1] + y) * self.shape[2] + z)
        return found

    def distances(self, points: Floats, chosen: Indices) -> Floats:
        """Return how far every cell's middle is from the one of `points` that is chosen for it."""
        squares = np.zeros(self.shape)
        for axis, steps in enumerate(np.indices(self.shape, sparse=True)):
            gaps = (points[:, axis] - self.low[axis]).take(chosen).reshape(self.shape) - self.cell * steps
            squares += gaps * gaps
        return np.sqrt(squares).ravel()

    def regions(self, is_open: Mask) -> Indices:
        """Return a label for every cell: 0 if it is closed, else one that it shares with all that it joins."""
        labels: Indices = ndimage.label(is_open.reshape(self.shape))[0].ravel().astype(np.intp)
        return labels

    def grown(self, chosen: Mask) -> Mask:
        """Return some cells together with all that touch them."""
        grown: Mask = ndimage.maximum_filter(chosen.reshape(self.shape), 3).ravel()
        return grown
