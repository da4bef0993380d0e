"""A mesh past the limits, cut into compact pieces that are within them."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.compaction import compacted
from jolt_assets._geometry.vectors import Floats, Indices

# Pieces repeat the vertices along their cuts, so aim a little under the limit.
_HEADROOM = 1.03


def within_limits(vertices: Floats, triangles: Indices) -> Iterator[tuple[Floats, Indices]]:
    """Yield pieces that hold each triangle once, and only the vertices that they use."""
    vertices, triangles = compacted(vertices, triangles)
    load = max(len(vertices) / limits.MAX_MESH_VERTICES, len(triangles) / limits.MAX_MESH_TRIANGLES)
    if load <= 1:
        yield vertices, triangles
        return
    pieces = math.ceil(load * _HEADROOM)
    longest = np.ptp(vertices, axis=0).argmax()
    order = np.argsort(vertices[:, longest][triangles].sum(axis=1), kind="stable")
    for half in np.split(order, [len(order) * (pieces // 2) // pieces]):
        yield from within_limits(vertices, triangles[np.sort(half)])
