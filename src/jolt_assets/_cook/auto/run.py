"""From a model's triangles to its automatic collider."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._cook.auto.bounds import Bounds, Piece
from jolt_assets._cook.auto.coverage import Coverage
from jolt_assets._cook.auto.hulls import buildable, thinned
from jolt_assets._cook.auto.joining import merged, shared_out
from jolt_assets._cook.auto.primitives import plain_primitive, primitive_for
from jolt_assets._cook.auto.prop import Prop
from jolt_assets._cook.auto.sealing import sealed
from jolt_assets._cook.auto.splitting import as_modelled, split
from jolt_assets._cook.auto.union import union_of
from jolt_assets._geometry.fit.collider import Collider
from jolt_assets._geometry.fit.inputs import ConvexPoints, upright_model
from jolt_assets._geometry.fit.measure import ColliderFit, measure_in
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats

# A search for the least tolerance that some number of shapes can reach ends within this ratio of it.
_CLOSE_ENOUGH = 1.12
# Plans of many shapes take seconds each, so the search among them is rougher.
_MANY_SHAPES = 16
_CLOSE_ENOUGH_FOR_MANY = 1.5
_FINEST = 5e-3  # of the diagonal; the search goes no lower


@dataclass(frozen=True, eq=False)
class AutoCollider:
    """Shapes in the model's frame, and what they come to."""

    shapes: tuple[Primitive | ConvexPoints, ...]
    fit: ColliderFit
    """What was reached. It is not `within_tolerance` if `max_shapes` were too few."""
    volume: float
    """Of the union in m³, so overlaps count once."""
    center_of_mass: Floats
    """Of the union."""
    ran_out_of_shapes: bool
    """Whether the tolerance had to be widened, to make do with `max_shapes`."""


def auto_collider(
    vertices: ArrayLike,
    triangles: ArrayLike,
    *,
    tolerance: float | None = None,
    opening: float | None = None,
    max_shapes: int = limits.MAX_SHAPES_PER_BODY,
    max_vertices: int = limits.MAX_HULL_VERTICES,
    up: ArrayLike = (0, 0, 1),
) -> AutoCollider:
    """Return the fewest and cheapest shapes found within `tolerance` of a model, or the best fit of `max_shapes`.

    A gap that a ball of radius `opening` can't enter may be filled. Both lengths are in metres, and default to 2% and
    5% of the bounding-box diagonal. Raises UnusableModelError if the model has no surface, and ValueError for an
    option that is out of range.
    """
    if not 1 <= max_shapes <= limits.MAX_SHAPES_PER_BODY:
        raise ValueError(f"the number of shapes must be from 1 to {limits.MAX_SHAPES_PER_BODY}, not {max_shapes}")
    model = upright_model(vertices, triangles, tolerance, opening, up)
    prop = Prop(model)
    plan = _closest_plan(prop, model.tolerance, max_shapes)
    upright = _finished(plan, max_vertices)
    shapes = tuple(replace(shape, frame=model.frame @ shape.frame) for shape in upright)
    collider = Collider(shapes, model.frame)
    volume, centre = union_of(list(collider.solids.values()))
    fit = measure_in(prop.space, model, collider)
    return AutoCollider(shapes, fit, volume, model.frame.place(centre), plan.bounds.tolerance > model.tolerance)


@dataclass(frozen=True)
class _Plan:
    bounds: Bounds
    pieces: list[Piece]


def _closest_plan(prop: Prop, tolerance: float, max_shapes: int) -> _Plan:
    """Return the plan for a tolerance, or for the least one above it that needs no more than `max_shapes`."""
    missed = reached = min(tolerance, prop.diagonal)
    while not (best := _plan(prop, reached, max_shapes)):
        missed, reached = reached, max(2 * reached, _FINEST * prop.diagonal)
    close_enough = _CLOSE_ENOUGH_FOR_MANY if max_shapes > _MANY_SHAPES else _CLOSE_ENOUGH
    while reached > close_enough * max(missed, _FINEST * prop.diagonal):
        between = math.sqrt(missed * reached)
        if plan := _plan(prop, between, max_shapes):
            best, reached = plan, between
        else:
            missed = between
    return best


def _plan(prop: Prop, tolerance: float, max_shapes: int) -> _Plan | None:
    bounds = Bounds(prop, tolerance)
    # Joining seldom saves more than half the pieces.
    pieces = split(bounds, 1 if max_shapes == 1 else 2 * max_shapes + 4)
    if pieces is None:
        return None
    pieces = merged(bounds, pieces)
    if len(pieces) > 1.5 * max_shapes + 1:
        return None
    pieces = shared_out(bounds, pieces)
    if parts := as_modelled(bounds, min(len(pieces), max_shapes)):
        return _Plan(bounds, parts)
    return _Plan(bounds, pieces) if len(pieces) <= max_shapes else None


def _finished(plan: _Plan, max_vertices: int) -> list[Primitive | ConvexPoints]:
    """Return each piece as a primitive if one fits, and else as a hull of few points."""
    bounds = plan.bounds
    if len(plan.pieces) == 1 and (plain := plain_primitive(bounds)):
        return [plain.primitive]
    pieces = sealed(bounds, sorted(plan.pieces, key=lambda piece: -piece.hull.volume))
    coverage = Coverage(bounds, [piece.hull for piece in pieces])
    shapes: dict[Piece, Primitive | ConvexPoints] = {}
    # A primitive may relieve its neighbours of some points, which earns them a second try.
    duty_when_tried = dict.fromkeys(pieces, math.inf)
    for piece in 2 * pieces:
        if piece in shapes or (duty := len(coverage.duty(piece.hull))) >= 0.95 * duty_when_tried[piece]:
            continue
        duty_when_tried[piece] = duty
        if solid := primitive_for(bounds, coverage, piece.hull, piece.points):
            coverage.replace(piece.hull, solid)
            shapes[piece] = solid.primitive
    for piece in pieces:
        if piece not in shapes:
            hull = thinned(bounds, coverage, piece.hull, max_vertices)
            coverage.replace(piece.hull, hull)
            shapes[piece] = buildable(bounds.prop, hull)
    return [shapes[piece] for piece in pieces]
