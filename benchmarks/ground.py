"""The large mesh that several suites work on."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.vectors import Floats, Indices


def rough_ground(side: int) -> tuple[Floats, Indices]:
    """A square of `side` by `side` vertices, half a metre apart, at random heights of up to a metre."""
    x, y = np.meshgrid(np.arange(side) / 2, np.arange(side) / 2)
    vertices = np.column_stack([x.ravel(), y.ravel(), np.random.default_rng(1).random(side * side).round(3)])
    cells = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return vertices, (cells + np.array([0, 1, side + 1, 0, side + 1, side])).reshape(-1, 3)
