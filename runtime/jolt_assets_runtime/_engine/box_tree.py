"""A bounding-volume tree that answers many queries at once, one level at a time.

scipy's KDTree holds only points: it can't tell which boxes of very different sizes overlap, follow a ray, or refit.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.math import TINY, Floats, Indices, Mask, opposed

# A level costs a dozen numpy calls whatever its size, so the tree is wide and shallow.
_FAN: Final = 8
_ROOT_FAN: Final = 64

EMPTY: Final = 1e100
"""The value of all six numbers of a box that overlaps nothing."""


class BoxTree:
    """An index of (n, 6) boxes, in the form of `make_boxes`. Items are their row numbers."""

    def __init__(self, boxes: Floats) -> None:
        order = _spatial_order(boxes)
        self._item_at: Indices = order
        self._leaf_of: Indices = np.empty_like(order)
        self._leaf_of[order] = np.arange(len(order))
        # Each level is (6, parents, children); node i of one level is parent i of the one below.
        self._levels: list[Floats] = []
        nodes = boxes[order].T
        while nodes.shape[1] > _ROOT_FAN:
            level = np.full((6, -(-nodes.shape[1] // _FAN) * _FAN), EMPTY)
            level[:, : nodes.shape[1]] = nodes
            self._levels.insert(0, level.reshape(6, -1, _FAN))
            nodes = self._levels[0].min(axis=2)
        self._levels.insert(0, np.ascontiguousarray(nodes[:, None]))

    def __len__(self) -> int:
        return len(self._item_at)

    def refit(self, items: Indices, boxes: Floats) -> None:
        """Give some items new boxes. Queries stay right, but slow down as items stray from their neighbours."""
        nodes = self._leaf_of[items]
        bounds = boxes.T
        for level in self._levels[:0:-1]:
            level.reshape(6, -1)[:, nodes] = bounds
            nodes = np.unique(nodes // _FAN)
            bounds = level[:, nodes].min(axis=2)
        self._levels[0][:, 0, nodes] = bounds

    def overlapping(self, boxes: Floats) -> tuple[Indices, Indices]:
        """Return each overlap of a query box and an item, as (query, item), in order of query."""
        limits = np.ascontiguousarray(opposed(boxes).T)[:, :, None]

        def overlaps(nodes: Floats, queries: Indices) -> Mask:
            found: Mask = np.logical_and.reduce(nodes <= limits.take(queries, axis=1))
            return found

        return self._descend(overlaps, len(boxes))

    def along(self, start: Floats, motion: Floats) -> Indices:
        """The items whose boxes the segment from `start` to `start + motion` meets."""
        return self.crossed(start[None], motion[None])[1]

    def crossed(self, starts: Floats, motions: Floats) -> tuple[Indices, Indices]:
        """Return each meeting of a segment and an item's box, as (segment, item), in order of segment."""
        origins = starts.T[:, :, None]
        scales = (1 / np.where(np.abs(motions) < TINY, TINY, motions)).T[:, :, None]
        slack = 1e-9 * (1 + np.abs(starts).max(initial=0))  # for a ray in the plane of a flat box

        def meets(nodes: Floats, queries: Indices) -> Mask:
            origin, scale = origins.take(queries, axis=1), scales.take(queries, axis=1)
            low, high = (nodes[:3] - slack - origin) * scale, (slack - nodes[3:] - origin) * scale
            enters, leaves = np.where(scale > 0, low, high).max(axis=0), np.where(scale > 0, high, low).min(axis=0)
            met: Mask = np.maximum(enters, 0) <= np.minimum(leaves, 1)
            return met

        return self._descend(meets, len(starts))

    def _descend(self, test: Callable[[Floats, Indices], Mask], count: int) -> tuple[Indices, Indices]:
        queries, nodes = test(self._levels[0], np.arange(count)).nonzero()
        for level in self._levels[1:]:
            rows, children = test(level.take(nodes, axis=1), queries).nonzero()
            queries = queries[rows]
            nodes = nodes[rows] * _FAN + children
        return queries, self._item_at[nodes]


def _spatial_order(boxes: Floats) -> Indices:
    """Return an order in which each aligned run of 2ᵏ boxes is compact: each is halved along its longest side."""
    count = len(boxes)
    if count <= _ROOT_FAN:
        return np.arange(count)
    size = 1 << (count - 1).bit_length()
    centers = np.full((3, size), np.nan)  # NaN sorts last, which gathers the empty boxes and the padding
    centers[:, :count] = np.where(boxes[:, :1] == EMPTY, np.nan, boxes[:, :3] - boxes[:, 3:]).T
    order = np.arange(size)
    while size > _FAN:
        runs = centers.reshape(3, -1, size)
        spread = np.nan_to_num(np.fmax.reduce(runs, axis=2) - np.fmin.reduce(runs, axis=2))
        rows = np.arange(runs.shape[1])
        halved = runs[spread.argmax(axis=0), rows].argpartition(size // 2, axis=1) + size * rows[:, None]
        order = order[halved.ravel()]
        centers = centers.take(halved.ravel(), axis=1)
        size //= 2
    return order[order < count]
