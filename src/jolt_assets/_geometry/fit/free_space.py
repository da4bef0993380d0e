"""The space around a model that a ball can get to.

The ball comes from outside, and passes neither through a triangle nor below the model's lowest point. That needs no
closed mesh and no sound winding. A coarse grid tells where the ball's centre can go, and distances are then taken
from the triangles themselves, so they are much finer than the grid.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from jolt_assets._geometry.fit.grid import Grid
from jolt_assets._geometry.fit.surface import Surface, area_vectors, directions, lengths, one_per_cube
from jolt_assets._geometry.vectors import Floats, Indices, Mask, dot

_CELL_PER_TOLERANCE = 0.625
_COARSEST_CELL = 0.0125  # of the diagonal
_MOST_SAMPLES = 1_000_000
# A smaller ball, in cells, would slip through walls.
_LEAST_RADIUS = 2.0
_PUSHES = 3
# Nearer to the surface than this, in cells, the ball's edge can't be told from the surface.
_LEAST_BRIDGE_HEIGHT = 0.4
_ROOM_SAMPLES = 256


class FreeSpace:
    """Where a ball of radius `opening` can go around (n, 3, 3) triangles, with Z up.

    A grid misjudges gaps that the ball only just fits. They count as closed, so that nothing sound is blamed.
    `cautious` errs the other way, towards more and deeper free space, which suits making a collider.
    Given `is_solid`, a sealed room counts too: a hollow whose walls face inward, and that is not mostly solid.
    """

    def __init__(
        self,
        corners: Floats,
        tolerance: float,
        opening: float,
        most_cells: int,
        *,
        cautious: bool = False,
        is_solid: Callable[[Floats], Mask] | None = None,
    ) -> None:
        self.floor = float(corners[..., 2].min())
        self.grid, self.radius = _choose_grid(corners, tolerance, opening, most_cells)
        self.cell = self.grid.cell
        self.surface = Surface(
            corners, self.cell, min(tolerance, self.cell) / 3, quick=cautious and self.cell < tolerance
        )
        self._nearest_sample = self.grid.nearest_seeds(self.grid.cells_of(self.surface.points))
        self.clearance = self.grid.distances(self.surface.points, self._nearest_sample)
        """For every cell, its distance from the surface, or up to about a cell more."""

        least_radius = self.radius - self.cell / 2 if cautious else self.radius
        is_reached = self._reached(least_radius, is_solid)
        seeds, self._centres, self._radii = self._outermost_balls(is_reached)
        self._nearest_ball = self.grid.nearest_seeds(seeds)
        self.beyond = self.grid.distances(self._centres, self._nearest_ball) - self._radii[self._nearest_ball]
        """For every cell, how far it is beyond the ball's reach. It is negative in free space, down to -radius."""
        self.beyond[is_reached] = -self.radius
        self._bridges = KDTree(self._bridge_points(), balanced_tree=False, compact_nodes=False)

    def rough_beyond(self, points: Floats) -> Floats:
        """Return how far points are beyond the ball's reach, to within half a cell."""
        cells = self.grid.cells_of(points)
        balls = self._nearest_ball[cells]
        beyond = lengths(points - self._centres.take(balls, axis=0)) - self._radii[balls]
        return np.where(self.beyond[cells] <= -self.radius, -self.radius, beyond)

    def depths(self, points: Floats, least: float) -> tuple[Floats, Floats]:
        """Return how deep points are in free space, and the nearest point of its edge. Up to `least` counts as 0."""
        depths, edge = np.zeros(len(points)), points.copy()
        may_be_deep = lengths(points - self._rough_nearest(points)) > least
        asked = np.flatnonzero(may_be_deep & (points[:, 2] > self.floor + least))
        asked = asked[self.rough_beyond(points[asked]) < self.cell]
        nearest = self.surface.nearest(points[asked], least)[0]
        is_clear = lengths(nearest - points[asked]) > least
        asked, nearest = asked[is_clear], nearest[is_clear]
        is_free = self._is_free(points[asked], nearest)
        asked, nearest = asked[is_free], nearest[is_free]

        free = points[asked]
        nearest = self._or_floor(free, nearest)
        gaps = lengths(nearest - free)
        to_bridge, bridge = map(np.asarray, self._bridges.query(free, distance_upper_bound=gaps.max(initial=0)))
        is_nearer = to_bridge < gaps
        nearest[is_nearer] = self._bridges.data[bridge[is_nearer]]
        depths[asked], edge[asked] = np.minimum(gaps, to_bridge), nearest
        depths[depths <= least] = 0
        return depths, edge

    def touches(self, samples: Indices, margin: float) -> Mask:
        """Return which of the surface's samples the ball can come within `margin` of."""
        points = self.surface.points[samples]
        normals = self.surface.normals(self.surface.triangle_of[samples])
        is_touched = np.zeros(len(samples), bool)
        is_near = self.rough_beyond(points) < margin + self.cell
        for side in (margin, -margin):
            asked = np.flatnonzero(is_near & ~is_touched)
            probes = points[asked] + side * normals[asked]
            is_touched[asked] = self._is_free(probes, self.surface.nearest(probes, margin / 2)[0])
        return is_touched

    def _is_free(self, points: Floats, nearest: Floats) -> Mask:
        """Return which points are free. Near the edge of free space, that takes an empty ball that holds the point."""
        beyond = self.rough_beyond(points)
        is_free: Mask = beyond < -1.5 * self.cell
        unsure = np.flatnonzero(~is_free & (beyond < self.cell))
        # First the ball that touches the surface right under the point, then the grid's own.
        centres = nearest[unsure] + self.radius * directions(points[unsure] - nearest[unsure])
        is_placed = self.rough_beyond(centres) < 1.5 * self.cell - self.radius
        is_placed &= centres[:, 2] > self.floor + 0.98 * self.radius
        is_free[unsure[is_placed]] = self.surface.distance(centres[is_placed], 0) > 0.98 * self.radius
        unsure = unsure[~is_free[unsure] & (beyond[unsure] < 0)]
        centres = self._centres[self._nearest_ball[self.grid.cells_of(points[unsure])]]
        is_free[unsure] = lengths(points[unsure] - centres) < self.surface.distance(centres, 0)
        return is_free

    def _rough_nearest(self, points: Floats) -> Floats:
        return self.surface.points.take(self._nearest_sample[self.grid.cells_of(points)], axis=0)

    def _or_floor(self, points: Floats, nearest: Floats) -> Floats:
        """Return `nearest`, with the spot on the floor in place of each that is farther than the floor."""
        is_low = points[:, 2] - self.floor < lengths(points - nearest)
        nearest[is_low] = points[is_low]
        nearest[is_low, 2] = self.floor
        return nearest

    def _reached(self, radius: float, is_solid: Callable[[Floats], Mask] | None) -> Mask:
        """Return the cells that the centre of a ball can get to."""
        has_room = self.clearance > radius
        has_room.reshape(self.grid.shape)[:, :, : int(np.ceil(radius / self.cell - 1e-6))] = False
        regions = self.grid.regions(has_room)
        is_open = np.arange(regions.max() + 1) == regions[-1]
        if is_solid:
            sealed = np.flatnonzero(has_room & ~is_open[regions])
            sealed = sealed[np.argsort(regions[sealed], kind="stable")]
            for cells in np.split(sealed, np.flatnonzero(np.diff(regions[sealed])) + 1) if len(sealed) else ():
                is_open[regions[cells[0]]] = self._is_room(cells[:: len(cells) // _ROOM_SAMPLES + 1], is_solid)
        is_reached: Mask = is_open[regions]
        return is_reached

    def _is_room(self, cells: Indices, is_solid: Callable[[Floats], Mask]) -> bool:
        points, samples = self.grid.middles(cells), self._nearest_sample[cells]
        facing = dot(points - self.surface.points[samples], self.surface.normals(self.surface.triangle_of[samples]))
        return bool((facing > 0).mean() > 0.9 and is_solid(points).mean() < 0.5)

    def _outermost_balls(self, is_reached: Mask) -> tuple[Indices, Floats, Floats]:
        """Return cells at the border of those reached, and the centre and radius of a ball that is near each.

        A ball that starts too close to the surface is pushed off it, which settles it into any corner.
        """
        inner = np.flatnonzero(is_reached & self.grid.grown(~is_reached))
        is_near = self.grid.grown(is_reached)
        cells = np.concatenate([np.flatnonzero(is_near & ~is_reached), inner])
        centres = self.grid.middles(cells)
        moving = np.arange(len(cells))
        for _ in range(_PUSHES + 1):
            nearest = self._or_floor(centres[moving], self._rough_nearest(centres[moving]))
            away = centres[moving] - nearest
            is_stuck = lengths(away) < self.radius - self.cell / 10
            moving = moving[is_stuck]
            centres[moving] = nearest[is_stuck] + self.radius * directions(away[is_stuck])
        rests = self.grid.cells_of(centres)
        is_settled = is_near[rests]
        is_settled[moving] = False
        # A reached cell with no settled ball beside it is in a narrow gap, and keeps the smaller ball that fits.
        has_ball = np.zeros(self.grid.size, bool)
        has_ball[rests[is_settled]] = True
        is_squeezed = ~is_settled & is_reached[cells] & ~self.grid.grown(has_ball)[cells]
        centres[is_squeezed] = self.grid.middles(cells[is_squeezed])
        room = np.minimum(self.clearance[cells], centres[:, 2] - self.floor)
        radii = np.where(is_squeezed, np.minimum(room, self.radius), self.radius)
        kept = is_settled | is_squeezed
        return cells[kept], centres[kept], radii[kept]

    def _bridge_points(self) -> Floats:
        """Return points where the edge of free space leaves the surface, to span a corner or a narrow gap."""
        cells = np.flatnonzero(np.abs(self.beyond) < 0.75 * self.cell)
        points = self.grid.middles(cells)
        points -= self.beyond[cells, None] * directions(points - self._centres[self._nearest_ball[cells]])
        least = _LEAST_BRIDGE_HEIGHT * self.cell
        points = points[(lengths(points - self._rough_nearest(points)) > least) & (points[:, 2] > self.floor + least)]
        points = points[self.rough_beyond(points) > -self.cell / 8]
        points = points[one_per_cube(points, self.cell / 2)]
        return points[self.surface.distance(points) > least]


def _choose_grid(corners: Floats, tolerance: float, opening: float, most_cells: int) -> tuple[Grid, float]:
    """Return the grid, and the ball's radius: `opening`, or the least that a grid of `most_cells` can follow."""
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    diagonal = float(lengths(high - low))
    opening = min(opening, diagonal)
    cell = min(_CELL_PER_TOLERANCE * tolerance, opening / 4, _COARSEST_CELL * diagonal)
    cell = max(cell, float(np.sqrt(lengths(area_vectors(corners)).sum() / _MOST_SAMPLES)), 1e-5 * diagonal)
    while True:
        radius = max(opening, _LEAST_RADIUS * cell)
        margin = radius + 1.5 * cell
        grid = Grid(low - (margin, margin, 0), high + margin, cell)
        if grid.size <= most_cells:
            return grid, radius
        cell *= 1.05
