"""What Jolt stores of a height field."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.vectors import Floats, Floats32, Mask

_FIELD_STEPS = 65534
_BLOCK_STEPS = 2**limits.HEIGHT_SAMPLE_BITS - 1


def solid_triangle_count(holes: Mask) -> int:
    """Return how many triangles touch no hole."""
    solid = ~holes
    diagonal = solid[:-1, :-1] & solid[1:, 1:]
    return int((diagonal & solid[:-1, 1:]).sum() + (diagonal & solid[1:, :-1]).sum())


def stored_heights(heights: Floats32, holes: Mask) -> Floats:
    """Return the (n, n) heights after Jolt has quantised them, with NaN for holes. At least one sample is solid.

    Each block of samples keeps its range, with the next row and column, in steps of the whole field's
    range; each sample then keeps its place in that range, in 8 bits.
    """
    size = len(heights)
    block = limits.HEIGHT_BLOCK_SIZE
    blocks = -(-size // block)
    exact = np.where(holes, np.nan, heights.astype(np.float64))
    lowest = np.fmin.reduce(exact, axis=None)
    step = max(np.fmax.reduce(exact, axis=None) - lowest, 1e-6) / _FIELD_STEPS
    levels = np.full((blocks * block + 1,) * 2, np.nan)
    levels[:size, :size] = (exact - lowest) / step

    def over_blocks(extreme: np.ufunc) -> Floats:
        reach = blocks * block
        rows = extreme.reduce([levels[start : start + reach : block] for start in range(block + 1)])
        found = extreme.reduce([rows[:, start : start + reach : block] for start in range(block + 1)])
        spread: Floats = np.floor(found).repeat(block, axis=0).repeat(block, axis=1)[:size, :size]
        return spread

    low = over_blocks(np.fmin)
    sample_step = (over_blocks(np.fmax) + 1 - low) / _BLOCK_STEPS
    place = np.minimum(np.floor((levels[:size, :size] - low) / sample_step), _BLOCK_STEPS - 1)
    stored: Floats = lowest + step * (low + (place + 0.5) * sample_step)
    return stored


def error_bound(heights: Floats32, holes: Mask) -> float:
    """Return the most that a stored height can be off by. This is far quicker to find than the real error."""
    solid = heights[~holes]
    return (float(solid.max()) - float(solid.min())) / _BLOCK_STEPS
