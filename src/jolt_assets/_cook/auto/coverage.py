"""Which shapes cover which points of the prop."""

from __future__ import annotations

import numpy as np

from jolt_assets._cook.auto.bounds import Bounds
from jolt_assets._geometry.fit.solids import Solid
from jolt_assets._geometry.vectors import Floats, Indices, Mask

# Of the shortfall: what is allowed deep inside, where any gap is a hollow.
_DEEP_SHORTFALL = 0.1


class Coverage:
    """The prop's skin and core, with each point's distance from each shape that is in use."""

    def __init__(self, bounds: Bounds, solids: list[Solid]) -> None:
        self._prop = bounds.prop
        self._shortfall = bounds.shortfall
        self.points = np.concatenate([self._prop.skin, self._prop.core, bounds.deep_core])
        self._first_deep = len(self.points) - len(bounds.deep_core)
        self._is_base = self._prop.is_on_floor(self.points)
        self._gaps: dict[Solid, Floats] = {}
        for solid in solids:
            self.add(solid)

    def add(self, solid: Solid) -> None:
        self._gaps[solid] = self._measure(solid, np.arange(len(self.points))).astype(np.float32)

    def remove(self, solid: Solid) -> None:
        del self._gaps[solid]

    def replace(self, old: Solid, new: Solid) -> None:
        self.remove(old)
        self.add(new)

    def duty(self, *solids: Solid, reach: float = 1.0) -> Indices:
        """Return the points that only these shapes cover. Another covers only within `reach` shortfalls."""
        nearest = np.min([self._gaps[solid] for solid in solids], axis=0)
        own = np.flatnonzero(nearest <= 1)
        for other, gaps in self._gaps.items():
            if other not in solids:
                own = own[gaps[own] > np.maximum(reach, nearest[own])]
        return own

    def covers(self, solid: Solid, points: Indices) -> Mask:
        """Return which of some points a shape would cover."""
        return self._measure(solid, points) <= 1

    def _measure(self, solid: Solid, points: Indices) -> Floats:
        """Return distances as shares of the shortfall. Only a shape that stands on the floor covers the base."""
        places = self.points.take(points, axis=0)
        gaps = solid.distances(places, self._shortfall) / self._shortfall
        gaps[points >= self._first_deep] /= _DEEP_SHORTFALL
        if not self._prop.is_on_floor(solid.vertices).any():
            gaps[self._is_base[points]] = np.inf
        return gaps
