"""Joining convex parts until there are few enough."""

from __future__ import annotations

import heapq

import numpy as np

from jolt_assets._cook.hull_reduction import Cloud
from jolt_assets._geometry.vectors import Floats

_NEIGHBOURS = 6


def merged_down(parts: list[Floats], most: int, *, most_filled: float = np.inf) -> list[Floats]:
    """Join, again and again, the two neighbouring solids whose hull fills the least empty space.

    Stop at `most` parts, or when a join would fill more than the volume `most_filled`.
    """
    if len(parts) <= most:
        return parts
    clouds = dict(enumerate(map(Cloud, parts)))
    centres = np.full((2 * len(parts), 3), np.inf)
    centres[: len(parts)] = [part.mean(axis=0) for part in parts]
    offers: list[tuple[float, int, int]] = []

    def joined(a: int, b: int) -> Cloud:
        return Cloud(np.concatenate([clouds[part].points[clouds[part].corners] for part in (a, b)]))

    def offer(part: int) -> None:
        nearest = np.argsort(np.linalg.norm(centres - centres[part], axis=1), kind="stable")
        for other in nearest[: _NEIGHBOURS + 1].tolist():
            if other != part and other in clouds:
                filled = joined(part, other).volume - clouds[part].volume - clouds[other].volume
                heapq.heappush(offers, (filled, part, other))

    newest = len(parts) - 1
    while len(clouds) > most:
        if not offers:
            for part in clouds:
                offer(part)
        filled, a, b = heapq.heappop(offers)
        if filled > most_filled:
            break
        if a in clouds and b in clouds:
            newest += 1
            clouds[newest] = joined(a, b)
            del clouds[a], clouds[b]
            centres[newest], centres[[a, b]] = clouds[newest].points.mean(axis=0), np.inf
            offer(newest)
    return [cloud.points[cloud.corners] for cloud in clouds.values()]
