"""The volume and centre of the space that overlapping shapes fill."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from jolt_assets._cook.auto.primitives import volume_of
from jolt_assets._geometry.fit.solids import PrimitiveSolid, Solid
from jolt_assets._geometry.vectors import Floats, cross, dot

_SAMPLES = 4096


def union_of(solids: Sequence[Solid]) -> tuple[float, Floats]:
    """Return the volume and the centre of mass. They are exact but for the overlaps, which are sampled."""
    chance = np.random.default_rng(0)
    shares = chance.dirichlet(np.ones(4), _SAMPLES)[:, :3]
    volume, moment = 0.0, np.zeros(3)
    for index, solid in enumerate(solids):
        # Tetrahedra from a point inside to each triangle fill the shape.
        apex = solid.vertices.mean(axis=0)
        spokes = (solid.vertices - apex)[solid.triangles]
        sizes = np.abs(dot(spokes[:, 0], cross(spokes[:, 1], spokes[:, 2]))) / 6
        own = volume_of(solid.primitive) if isinstance(solid, PrimitiveSolid) else float(sizes.sum())
        centre = apex + sizes @ spokes.sum(axis=1) / (4 * sizes.sum())
        chosen = np.searchsorted(sizes.cumsum(), (np.arange(_SAMPLES) + 0.5) / _SAMPLES * sizes.sum())
        points = apex + np.einsum("sc,sci->si", shares, spokes[chosen])
        is_counted = np.zeros(_SAMPLES, bool)
        for earlier in solids[:index]:
            is_counted |= earlier.distances(points, 0.0) <= 0
        volume += own * (1 - float(is_counted.mean()))
        moment += own * (centre - points[is_counted].sum(axis=0) / _SAMPLES)
    return volume, moment / volume
