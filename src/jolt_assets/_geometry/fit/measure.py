"""Measuring a collider against its visible model: where it is an invisible wall, and where it is missing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.fit.collider import Collider
from jolt_assets._geometry.fit.free_space import FreeSpace
from jolt_assets._geometry.fit.inputs import Shape, UprightModel, upright_model
from jolt_assets._geometry.fit.surface import Surface, area_vectors, lengths, one_per_cube
from jolt_assets._geometry.vectors import Floats, Indices, Mask

_MOST_CELLS = 4_000_000
# Shares of the tolerance. A lesser depth reads as 0.
_LEAST_DEPTH = 0.2
# The depths from which a misfit is beyond doubt. A wall is less sure, as a grid decides how far a corner is filled.
_SURELY_MISSING = 1.15
_SURELY_A_WALL = 1.25
_MOST_SPOTS = 2000
_PROVED_AT_ONCE = 500
_MOST_SHAPE_SAMPLES = 1_000_000


@dataclass(frozen=True, eq=False)
class Spots:
    """Places where the fit is out of tolerance, the worst first, thinned evenly to a few thousand."""

    points: Floats
    """(n, 3)"""
    depths: Floats
    shapes: Indices
    """For each, the index of the shape that is in the way, or of the nearest one. -1 if there is no shape."""
    triangles: Indices
    """For each, the index of the model's triangle that it is on, or -1 if it is on a shape."""


@dataclass(frozen=True, eq=False)
class Misfit:
    """One way in which a collider differs from its model. Lengths are in metres."""

    depth: float
    """At the worst place. Under a fifth of the tolerance it reads as 0, and with no shapes it is the diagonal."""
    place: Floats | None
    shape: int | None
    spots: Spots
    limit: float
    """The depth from which a place is out of tolerance by more than the error of measuring it."""

    @property
    def exceeds_tolerance(self) -> bool:
        """Whether the depth is over the tolerance by more than the error of measuring it."""
        return len(self.spots.points) > 0


@dataclass(frozen=True, eq=False)
class ColliderFit:
    """How well a collider fits its model. Lengths are in metres, and places in the model's frame."""

    invisible_wall: Misfit
    """How deep the shapes reach into space that the ball can get to."""
    missing_collision: Misfit
    """How far surface that the ball can touch is from the shapes."""
    below_base: float
    """How far the shapes reach below the model's lowest point. That is no wall, but a loose prop would hover."""
    below_base_spots: Spots
    """The corners of the shapes that are below it, if that is out of tolerance."""
    diagonal: float
    tolerance: float
    opening: float
    """The ball's radius. It is more than was asked for if the model is too large to follow so small a ball."""

    @property
    def depth(self) -> float:
        """The worse of the two depths."""
        return max(self.invisible_wall.depth, self.missing_collision.depth)

    @property
    def within_tolerance(self) -> bool:
        return not (self.invisible_wall.exceeds_tolerance or self.missing_collision.exceeds_tolerance)


def measure_fit(
    vertices: ArrayLike,
    triangles: ArrayLike,
    shapes: Sequence[Shape],
    *,
    tolerance: float | None = None,
    opening: float | None = None,
    up: ArrayLike = (0, 0, 1),
    must_collide: Mask | None = None,
) -> ColliderFit:
    """Measure shapes against a model in the same frame. Raises UnusableModelError if it has no surface.

    `tolerance` and `opening`, the radius of the ball that explores the model, are in metres. They default to 2% and
    5% of the model's bounding-box diagonal. `must_collide` says which triangles need a collider, if not all do.
    """
    model = upright_model(vertices, triangles, tolerance, opening, up)
    collider = Collider(shapes, model.frame)
    space = FreeSpace(model.corners, model.tolerance, model.opening, _MOST_CELLS, is_solid=collider.solids_hold)
    fit = measure_in(space, model, collider, must_collide)
    wall = fit.invisible_wall
    if wall.limit < wall.depth < wall.limit + space.cell and space.grid.size < _MOST_CELLS / 2:
        # In a corner or a slot the grid can add up to a cell to a depth, so a close call gets a finer one.
        finer = FreeSpace(model.corners, 0.8 * space.cell, model.opening, _MOST_CELLS, is_solid=collider.solids_hold)
        return measure_in(finer, model, collider, must_collide)
    return fit


def measure_in(
    space: FreeSpace, model: UprightModel, collider: Collider, must_collide: Mask | None = None
) -> ColliderFit:
    """Measure a collider against a model whose free space is already known."""
    # A ground plane or a misplaced level can be far larger than the model.
    area = float(lengths(area_vectors(collider.corners)).sum())
    length = float(lengths(collider.corners[:, 0] - collider.corners[:, 1]).sum())
    spacing = max(space.cell, np.sqrt(area / _MOST_SHAPE_SAMPLES), length / _MOST_SHAPE_SAMPLES / 4)
    skin = Surface(collider.corners, spacing, min(model.tolerance, spacing) / 3)
    dips = np.maximum(space.floor - collider.corners[..., 2].ravel(), 0)
    below_base = _misfit(
        model, _SURELY_A_WALL, space.cell, collider.corners.reshape(-1, 3), dips, collider.shape_of.repeat(3)
    )
    return ColliderFit(
        _invisible_wall(space, model, collider, skin),
        _missing_collision(space, model, collider, skin, must_collide),
        below_base.depth,
        below_base.spots,
        model.diagonal,
        model.tolerance,
        space.radius,
    )


def _invisible_wall(space: FreeSpace, model: UprightModel, collider: Collider, skin: Surface) -> Misfit:
    least = _LEAST_DEPTH * model.tolerance
    points, shapes = skin.points, collider.shape_of[skin.triangle_of]
    depths = space.depths(points, least)[0]
    if (depths > _SURELY_A_WALL * model.tolerance).any():
        # Behind a narrow mouth, the deepest place is within a shape and not on it.
        inner = space.grid.middles(np.flatnonzero((space.beyond < 0) & space.grid.every(2)))
        holders = collider.nearest_solids(inner, 0.0)[1]
        inner, holders = inner[holders >= 0], holders[holders >= 0]
        inner_depths = space.depths(inner, least)[0]
        is_deeper = inner_depths > depths.max()
        points, shapes = np.concatenate([points, inner[is_deeper]]), np.concatenate([shapes, holders[is_deeper]])
        depths = np.concatenate([depths, inner_depths[is_deeper]])
    return _misfit(model, _SURELY_A_WALL, space.cell, points, depths, shapes)


def _missing_collision(
    space: FreeSpace, model: UprightModel, collider: Collider, skin: Surface, must_collide: Mask | None
) -> Misfit:
    least = _LEAST_DEPTH * model.tolerance
    samples = np.flatnonzero(space.rough_beyond(space.surface.points) < 2 * space.cell)
    if must_collide is not None:
        samples = samples[must_collide[space.surface.triangle_of[samples]]]
    depths, shapes = collider.nearest_solids(space.surface.points[samples], 2 * model.tolerance)
    is_out = depths > least
    samples, depths, shapes = samples[is_out], depths[is_out], shapes[is_out]
    points = space.surface.points[samples]
    if len(skin.points):
        # The convex shapes have answered for what is near them.
        asked = np.flatnonzero((shapes < 0) | collider.has_meshes)
        nearest, triangles = skin.nearest(points[asked], least)
        gaps = lengths(nearest - points[asked])
        is_nearer = gaps < depths[asked]
        depths[asked[is_nearer]], shapes[asked[is_nearer]] = gaps[is_nearer], collider.shape_of[triangles[is_nearer]]
    else:
        depths[:] = model.diagonal

    bare = np.flatnonzero(depths > least)
    bare = bare[np.argsort(-depths[bare], kind="stable")]
    # Proof is slow. It is needed for all that is out of tolerance, and else only for the worst.
    for block in np.split(bare, range(np.count_nonzero(depths > model.tolerance), len(bare), _PROVED_AT_ONCE)):
        found = block[~collider.meshes_hold(points[block])]
        found = found[space.touches(samples[found], min(model.tolerance, space.radius) / 2)]
        if len(found):
            break
    faces = space.surface.triangle_of[samples[found]]
    return _misfit(model, _SURELY_MISSING, space.cell, points[found], depths[found], shapes[found], faces)


def _misfit(
    model: UprightModel,
    sure: float,
    spacing: float,
    points: Floats,
    depths: Floats,
    shapes: Indices,
    faces: Indices | None = None,
) -> Misfit:
    limit = sure * model.tolerance
    spots = np.flatnonzero(depths > model.tolerance) if (depths > limit).any() else np.empty(0, np.intp)
    spots = spots[np.argsort(-depths[spots], kind="stable")]
    while len(spots := spots[one_per_cube(points[spots], spacing)]) > _MOST_SPOTS:
        spacing *= 1.3
    places = points @ model.frame.axes.T + model.frame.position
    painted = Spots(
        places[spots], depths[spots], shapes[spots], np.full(len(spots), -1) if faces is None else faces[spots]
    )
    if not depths.any():
        return Misfit(0.0, None, None, painted, limit)
    worst = depths.argmax()
    return Misfit(
        float(depths[worst]), places[worst], int(shapes[worst]) if shapes[worst] >= 0 else None, painted, limit
    )
