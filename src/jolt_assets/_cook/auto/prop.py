"""What is worked out once about a model, whatever tolerance it is then fitted to."""

from __future__ import annotations

import numpy as np
from scipy.spatial import QhullError

from jolt_assets._base import limits
from jolt_assets._cook.auto.mesh import Patch, welded
from jolt_assets._cook.auto.outline import outline
from jolt_assets._geometry.fit.free_space import FreeSpace
from jolt_assets._geometry.fit.inputs import UprightModel
from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid
from jolt_assets._geometry.fit.surface import area_vectors, directions, lengths, one_per_cube
from jolt_assets._geometry.vectors import Floats, Mask, cross, unit

_MOST_CELLS = 1_500_000
_FEW_TRIANGLES = 4000
# Shares of the diagonal.
_WELD = 1e-5
_LEVEL = 2e-4
_THINNEST = 5e-4
_SHEET = 2e-3
_CORE_SPACING = 0.025
# The ball leaves 0.73 radii of an inside corner unreached. What lies deeper is taken as solid.
_CORE_DEPTH = 0.9


class Prop:
    """A model with its free space, and the points that its shapes must cover."""

    def __init__(self, model: UprightModel) -> None:
        self.diagonal = model.diagonal
        self.level = _LEVEL * model.diagonal
        """Heights that differ by less than this are level."""
        self.thinnest = max(min(2 * limits.HULL_TOLERANCE, model.tolerance / 2), _THINNEST * model.diagonal)
        """What is thinner than this is a sheet."""
        usable = float(np.clip(model.tolerance, 2 * limits.HULL_TOLERANCE, limits.PENETRATION_SLOP))
        self.sheet_thickness = max(usable, _SHEET * model.diagonal)

        vertices, triangles = welded(model.corners, _WELD * model.diagonal)
        self.space = FreeSpace(vertices[triangles], model.tolerance, model.opening, _MOST_CELLS, cautious=True)
        self.floor = self.space.floor
        self.axes = _main_axes(self.space.surface.corners)
        """The directions that most of the model is square to, as rows."""
        if len(triangles) > _FEW_TRIANGLES:
            vertices, triangles = welded(model.corners, self.space.cell)
        self.hull = self.hull_of(vertices)
        self.rough_hull = self.hull_of(outline(self.hull.vertices, self.space.cell / 4))
        self.patch = Patch.of(vertices, triangles, self.space)
        self.core = self._core()
        """Points inside the model, which keep it solid."""

        skin = np.concatenate([vertices, self.space.surface.points])
        is_kept = np.arange(len(skin)) < len(vertices)
        is_kept[one_per_cube(skin, 0.7 * self.space.cell)] = True
        skin = skin[is_kept]
        self.skin = skin[(self.space.rough_beyond(skin) < 1.5 * self.space.cell) | self.is_on_floor(skin)]
        """Points of the surface that the ball comes near, and those that the model stands on."""

    def is_on_floor(self, points: Floats) -> Mask:
        """Return which points are level with the model's lowest."""
        return points[:, 2] < self.floor + self.level

    def dip(self, solid: PrimitiveSolid) -> float:
        """Return how far a shape reaches below the floor."""
        primitive = solid.primitive
        upright = abs(float(primitive.frame.axes[2, 2]))
        if primitive.type == "box":
            return self.floor - float(solid.vertices[:, 2].min())
        radius = primitive.dimensions["radius"]
        half = primitive.dimensions.get("height", 2 * radius) / 2
        if primitive.type == "cylinder":
            drop = half * upright + radius * np.sqrt(max(1 - upright**2, 0))
        else:
            drop = (half - radius) * upright + radius
        return float(self.floor - primitive.frame.position[2] + drop)

    def hull_of(self, points: Floats) -> HullSolid:
        """Return the hull of any points. A sheet or a wire is made thick enough for Jolt, but not into the floor."""
        try:
            hull = HullSolid(points)
            if 2 * hull.volume / hull.area > self.thinnest:
                return hull
            points = hull.vertices
        except QhullError:
            pass
        spokes = points - points.mean(axis=0)
        for way in np.linalg.eigh(spokes.T @ spokes)[1].T:
            heights = points @ way
            if np.ptp(heights) < self.thinnest:
                points = points - np.outer(heights - (heights.min() + heights.max()) / 2, way)
                step = way * self.sheet_thickness / 2
                if points[:, 2].max() < self.floor + self.sheet_thickness:
                    points = np.add(points, (0, 0, abs(step[2])))
                points = np.concatenate([points - step, points + step])
        points = np.maximum(points, (-np.inf, -np.inf, self.floor))
        try:
            return HullSolid(points)
        except QhullError:  # the floor has flattened it again
            return HullSolid(np.concatenate([points, np.add(points, (0, 0, self.sheet_thickness))]))

    def _core(self) -> Floats:
        space = self.space
        least = 1.2 * space.cell  # more than leaks through a wall
        is_clear = space.clearance > least
        regions = space.grid.regions(is_clear)
        is_inside = (regions != regions[-1]) | (space.beyond > _CORE_DEPTH * space.radius)
        share = (space.cell / (_CORE_SPACING * self.diagonal)) ** 3
        cells = np.flatnonzero(is_clear & is_inside & (space.beyond > 0))
        # A crack could hide between the layers of a lattice.
        points = space.grid.middles(cells[np.random.default_rng(0).random(len(cells)) < share])
        points = points[points[:, 2] > self.floor + space.cell / 2]
        points = points[self.rough_hull.heights(points) < 0]
        return points[space.surface.distance(points) > least]


def _main_axes(corners: Floats) -> Floats:
    """Return three square directions: the normal that most area lies along or across, and the like for a second."""
    scaled = area_vectors(corners[:: len(corners) // _FEW_TRIANGLES + 1])
    areas, normals = lengths(scaled), directions(scaled)
    largest = np.argsort(-areas, kind="stable")[:100]
    tried = np.concatenate([np.eye(3)[::-1], normals[largest[areas[largest] > 0]]])
    cosines = np.abs(tried @ normals.T)
    merit = ((cosines > 0.9998) + 0.5 * (cosines < 0.02)) @ areas
    merit[:3] *= 1.05
    first = tried[merit.argmax()]
    is_across = np.abs(tried @ first) < 0.02
    second = tried[np.where(is_across, merit, -1).argmax()] if is_across.any() else np.eye(3)[np.abs(first).argmin()]
    third = unit(cross(first, second))
    return np.array([first, cross(third, first), third])
