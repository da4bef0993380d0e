"""The points at which two faces touch: the corners of their overlap, seen along the contact normal."""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets_runtime._engine.collision.separation import Separations
from jolt_assets_runtime._engine.collision.solids import Faces
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, cross, dot, dots, length

_TIE_BREAK: Final = 1e-7  # m; where two edges coincide, A's is inside and B's is not
_LEAST_FACING: Final = 1e-3  # the cosine below which a face is edge-on


def contact_points(a: Faces, b: Faces, found: Separations, reach: Floats) -> tuple[Indices, Floats, Floats]:
    """Return each pair's points, as (pair, on A, on B) in order of pair. With no overlap, it has its nearest point."""
    clipped = (np.minimum(a.count, b.count) >= 2) & (np.maximum(a.count, b.count) >= 3)
    if not np.count_nonzero(clipped):
        return np.arange(len(found)), found.on_a, found.on_b
    pairs, on_a, on_b = _overlaps(a.where(clipped), b.where(clipped), found.normal[clipped], reach[clipped])
    pairs = clipped.nonzero()[0][pairs]
    bare = (np.bincount(pairs, minlength=len(found)) == 0).nonzero()[0]
    if not len(bare):
        return pairs, on_a, on_b
    pairs = np.concatenate([pairs, bare])
    order = pairs.argsort(kind="stable")
    on_a = np.concatenate([on_a, found.on_a[bare]])
    on_b = np.concatenate([on_b, found.on_b[bare]])
    return pairs[order], on_a[order], on_b[order]


def _overlaps(a: Faces, b: Faces, normal: Floats, reach: Floats) -> tuple[Indices, Floats, Floats]:
    """Return the corners of the faces' overlaps that are within reach, in the form of `contact_points`."""
    # Each corner of the overlap is where an edge of one face starts inside the other, or enters it.
    # For that both must be walked the same way round, and as they face each other, B is walked backwards.
    from_a, gap_a, a_counts = _entries(a, b, normal, 1)
    from_b, gap_b, b_counts = _entries(b, a, -normal, -1)
    on_a = np.concatenate([from_a, from_b - gap_b[:, :, None] * normal[:, None]], axis=1)
    on_b = np.concatenate([from_a + gap_a[:, :, None] * normal[:, None], from_b], axis=1)
    used = np.concatenate([a_counts & (gap_a < reach[:, None]), b_counts & (gap_b < reach[:, None])], axis=1)
    return used.nonzero()[0], on_a[used], on_b[used]


def _entries(subject: Faces, window: Faces, towards: Floats, way: int) -> tuple[Floats, Floats, Mask]:
    """Return each `subject` edge's first point inside `window`, the gap from there, and whether it has one."""
    starts = subject.corners
    width = subject.corners.shape[1]
    following = (np.arange(width) + way) % width
    facing = dot(window.normal, towards)
    usable = (window.count >= 3) & (subject.count >= 2) & (np.abs(facing) > _LEAST_FACING)

    sides = window.corners.take(np.arange(1, window.corners.shape[1] + 1), axis=1, mode="wrap") - window.corners
    inward = cross((towards * np.sign(facing)[:, None])[:, None], sides)
    limit = dot(inward, window.corners) - way * _TIE_BREAK * length(inward)
    # (side, pair, edge): how far inside each side each edge starts and ends.
    start = np.ascontiguousarray((inward @ starts.swapaxes(1, 2) - limit[:, :, None]).swapaxes(0, 1))
    end = start.take(following, axis=2)
    starts_out = start < 0
    ends_out = end < 0
    crossing = start / np.where(starts_out != ends_out, start - end, 1)
    enters = np.where(starts_out, crossing, 0).max(axis=0)
    leaves = np.where(ends_out, crossing, 1).min(axis=0)

    is_edge = (following if way > 0 else np.arange(width)) < subject.count[:, None]  # the rest is padding
    found = usable[:, None] & is_edge & (enters <= leaves) & ~(starts_out & ends_out).any(axis=0)
    points = starts + np.where(found, enters, 0)[:, :, None] * (starts.take(following, axis=1) - starts)
    gap = dots(window.corners[:, :1] - points, window.normal) / np.where(usable, facing, 1)[:, None]
    return points, gap, found
