"""Closing the cracks that open inside a solid when the hulls of its pieces are drawn back."""

from __future__ import annotations

import numpy as np

from jolt_assets._cook.auto.bounds import Bounds, Piece
from jolt_assets._geometry.fit.solids import HullSolid
from jolt_assets._geometry.vectors import Floats

_PEAKS_TRIED = 8  # for each piece
_PEAK_HEIGHTS = (2.0, 0.7, 0.1)  # in tolerances


def sealed(bounds: Bounds, pieces: list[Piece]) -> list[Piece]:
    """Return the pieces, with a low peak on each face that borders a crack, which reaches into the neighbour."""
    hollow = bounds.deep_core
    for piece in pieces:
        hollow = hollow[piece.hull.heights(hollow) > bounds.prop.level]
    grown = []
    for piece in pieces:
        hull = _with_peaks(bounds, piece.hull, hollow)
        hollow = hollow[hull.heights(hollow) > bounds.prop.level]
        grown.append(Piece(piece.points, hull))
    return grown


def _with_peaks(bounds: Bounds, hull: HullSolid, hollow: Floats) -> HullSolid:
    for _ in range(_PEAKS_TRIED):
        heights = hull.heights(hollow)
        hollow = hollow[(heights > bounds.prop.level) & (heights < bounds.shortfall)]
        if not len(hollow):
            break
        faces = hull.plane_heights(hollow).argmax(axis=0)
        face = np.bincount(faces).argmax()
        middle = hollow[faces == face].mean(axis=0, keepdims=True)
        for height in _PEAK_HEIGHTS:
            peak = middle + height * bounds.tolerance * hull.planes[face, :3]
            if bounds.is_deep(peak)[0] and bounds.admits(taller := HullSolid(np.concatenate([hull.vertices, peak]))):
                hull = taller
                break
        else:
            hollow = hollow[faces != face]
    return hull
