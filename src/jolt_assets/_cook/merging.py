"""Joining convex parts until there are few enough."""

from __future__ import annotations

import heapq
from typing import NamedTuple

import numpy as np

from jolt_assets._geometry.hull import rounded_out
from jolt_assets._geometry.vectors import Floats

_NEIGHBOURS = 6


class _Solid(NamedTuple):
    corners: Floats
    volume: float
    centre: Floats


def _solid(points: Floats) -> _Solid:
    """Return the hull of some points, straight from Qhull: each join tries several, and needs no mesh of them."""
    from scipy.spatial import ConvexHull

    rounded, stretch = rounded_out(points)
    hull = ConvexHull(rounded)
    return _Solid(points[np.sort(hull.vertices)], float(hull.volume * stretch.prod()), points.mean(axis=0))


def merged_down(parts: list[Floats], most: int, *, most_filled: float = np.inf) -> list[Floats]:
    """Join, again and again, the two neighbouring solids whose hull fills the least empty space.

    Stop at `most` parts, or when a join would fill more than the volume `most_filled`.
    """
    if len(parts) <= most:
        return parts
    solids = dict(enumerate(map(_solid, parts)))
    centres = np.full((2 * len(parts), 3), np.inf)
    centres[: len(parts)] = [part.mean(axis=0) for part in parts]
    offers: list[tuple[float, int, int]] = []

    def joined(a: int, b: int) -> _Solid:
        return _solid(np.concatenate([solids[a].corners, solids[b].corners]))

    def offer(part: int) -> None:
        nearest = np.argsort(np.linalg.norm(centres - centres[part], axis=1), kind="stable")
        for other in nearest[: _NEIGHBOURS + 1].tolist():
            if other != part and other in solids:
                filled = joined(part, other).volume - solids[part].volume - solids[other].volume
                heapq.heappush(offers, (filled, part, other))

    newest = len(parts) - 1
    while len(solids) > most:
        if not offers:
            for part in solids:
                offer(part)
        filled, a, b = heapq.heappop(offers)
        if filled > most_filled:
            break
        if a in solids and b in solids:
            newest += 1
            solids[newest] = joined(a, b)
            del solids[a], solids[b]
            centres[newest] = solids[newest].centre
            centres[[a, b]] = np.inf
            offer(newest)
    return [solid.corners for solid in solids.values()]
