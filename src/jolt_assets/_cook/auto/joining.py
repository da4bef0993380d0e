"""Making do with fewer pieces."""

from __future__ import annotations

import heapq
from itertools import combinations

import numpy as np

from jolt_assets._cook.auto.bounds import Bounds, Piece
from jolt_assets._cook.auto.coverage import Coverage
from jolt_assets._geometry.vectors import Floats, Indices, Mask

_HEIRS_TRIED = 4
_HALVINGS = 3
_SIGHT_STEPS = np.array([0.2, 0.4, 0.6, 0.8])[:, None, None, None]


def merged(bounds: Bounds, pieces: list[Piece]) -> list[Piece]:
    """Join pairs of pieces for as long as any will join, first those whose joint hull adds least."""
    known = list(pieces)
    alive = set(range(len(known)))
    offers: list[tuple[float, int, int]] = []

    def joint_points(first: int, second: int) -> Floats:
        return np.concatenate([known[first].points, known[second].points])

    def offer(first: int, second: int) -> None:
        if _are_in_sight(bounds, _some(known[first].points, 10), _some(known[second].points, 10), 2).all():
            hull = bounds.hull_of(joint_points(first, second))
            added = hull.volume - known[first].hull.volume - known[second].hull.volume
            heapq.heappush(offers, (added, first, second))

    for pair in combinations(range(len(known)), 2):
        offer(*pair)
    while offers:
        _, first, second = heapq.heappop(offers)
        if {first, second} <= alive and (joint := bounds.piece(joint_points(first, second))):
            alive -= {first, second}
            known.append(joint)
            for other in sorted(alive):
                offer(other, len(known) - 1)
            alive.add(len(known) - 1)
    return [known[number] for number in sorted(alive)]


def shared_out(bounds: Bounds, pieces: list[Piece]) -> list[Piece]:
    """Drop each piece whose neighbours cover its points, or can grow to. Hulls may overlap, as cuts can't."""
    pieces = list(pieces)
    untried = list(pieces)
    coverage = Coverage(bounds, [piece.hull for piece in pieces])
    while untried and len(pieces) > 1:
        piece = min(untried, key=lambda piece: len(coverage.duty(piece.hull)))
        untried.remove(piece)
        heirs = _heirs(bounds, [other for other in pieces if other is not piece], coverage.duty(piece.hull), coverage)
        if heirs is None:
            continue
        # A hull that grows may be drawn back elsewhere, from points that it had covered.
        duty = coverage.duty(piece.hull, *(old.hull for old in heirs))
        for new in heirs.values():
            duty = duty[~coverage.covers(new.hull, duty)]
        if len(duty):
            continue
        coverage.remove(piece.hull)
        for old, new in heirs.items():
            coverage.replace(old.hull, new.hull)
        pieces = [heirs.get(other, other) for other in pieces if other is not piece]
        untried = [heirs.get(other, other) for other in untried]
    return pieces


def _heirs(bounds: Bounds, others: list[Piece], duty: Indices, coverage: Coverage) -> dict[Piece, Piece] | None:
    """Return the pieces that grow to cover some points, with what each becomes. None if some stay uncovered."""
    if not len(duty):
        return {}
    probes = _some(coverage.points[duty], 60)
    sees = np.array([_are_in_sight(bounds, probes, _some(other.points, 16), 1.5) for other in others])
    if not sees.any(axis=0).all():
        return None
    heirs = {}
    for _ in range(_HEIRS_TRIED):
        best = sees.sum(axis=1).argmax()
        if not sees[best].any():
            break
        other = others[best]
        points = coverage.points[duty]
        if grown := _grown(bounds, other, points[_are_in_sight(bounds, points, _some(other.points, 16), 1.5)]):
            heirs[other] = grown
            duty = duty[~coverage.covers(grown.hull, duty)]
            if not len(duty):
                return heirs
            sees[:, grown.hull.distances(probes, bounds.shortfall) <= bounds.shortfall] = False
        is_hope = sees.any(axis=0)
        sees[best] = False
        if (is_hope != sees.any(axis=0)).any():
            break
    return None


def _grown(bounds: Bounds, piece: Piece, points: Floats) -> Piece | None:
    """Return a piece grown to take in as many of some points as it can, the nearest first."""
    if not len(points):
        return None
    if whole := bounds.piece(np.concatenate([piece.points, points])):
        return whole
    points = points[np.argsort(piece.hull.heights(points), kind="stable")]
    best, taken, refused = None, 0, len(points)
    for _ in range(_HALVINGS):
        count = (taken + refused + 1) // 2
        if grown := bounds.piece(np.concatenate([piece.points, points[:count]])):
            best, taken = grown, count
        else:
            refused = count
    return best


def _are_in_sight(bounds: Bounds, points: Floats, targets: Floats, tolerances: float) -> Mask:
    """Return from which points no line to a target runs far into free space: a quick test before a hull is built."""
    space = bounds.prop.space
    between = points[:, None] + _SIGHT_STEPS * (targets - points[:, None])
    depths = -space.beyond[space.grid.cells_of(between.reshape(-1, 3))].reshape(between.shape[:3])
    in_sight: Mask = depths.max(axis=(0, 2)) < tolerances * bounds.tolerance + space.cell / 2
    return in_sight


def _some(points: Floats, count: int) -> Floats:
    return points[:: len(points) // count + 1]
