"""Moving a primitive's sides in until it is within the tolerance, and out to meet its neighbours."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from jolt_assets._cook.auto.bounds import Bounds
from jolt_assets._cook.auto.coverage import Coverage
from jolt_assets._geometry.fit.solids import PrimitiveSolid
from jolt_assets._geometry.fit.surface import directions, lengths
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats, Indices, dot

_ROUNDS = 6
# In tolerances. A primitive that holds a post so deep inside it is not worth trimming.
_HOPELESS = 2.0
_LEAST_GAP = 0.2  # of the tolerance


def trimmed(bounds: Bounds, coverage: Coverage, solid: PrimitiveSolid, duty: Indices) -> PrimitiveSolid | None:
    """Return a primitive drawn back until it is within the tolerance, or None if it then fails its duty."""
    if bounds.posts_in(solid)[1].max(initial=0) > _HOPELESS * bounds.tolerance:
        return None
    for _ in range(_ROUNDS):
        if not coverage.covers(solid, duty).all():
            return None
        points, steps = bounds.overreach(solid)
        if not len(points):
            return solid
        primitive = solid.primitive
        if primitive.type in ("sphere", "capsule"):
            smaller = _shrunk(primitive, float(lengths(steps).max()))
        else:
            covered = solid.local(coverage.points[duty])
            smaller = _drawn_back(bounds, primitive, solid.local(points), steps @ primitive.frame.axes, covered)
        if min(np.min(size) for size in smaller.dimensions.values()) < bounds.prop.thinnest:
            return None
        solid = PrimitiveSolid(smaller)
    return None


def stretched(bounds: Bounds, solid: PrimitiveSolid, points: Floats) -> PrimitiveSolid:
    """Return a primitive whose sides have moved out towards some points, where that is within the tolerance.

    This closes the cracks between shapes, through which small things would fall.
    """
    axes = {"box": (0, 1, 2), "sphere": ()}.get(solid.primitive.type, (2,))
    for axis, side in product(axes, (1, -1)):
        gap = (side * solid.local(points)[:, axis]).max() - solid.local(solid.vertices)[:, axis].max()
        for growth in (gap, gap / 2) if gap > _LEAST_GAP * bounds.tolerance else ():
            step, dimensions = np.eye(3)[axis] * growth, dict(solid.primitive.dimensions)
            if "size" in dimensions:
                dimensions["size"] = dimensions["size"] + step
            else:
                dimensions["height"] += float(growth)
            longer = PrimitiveSolid(
                Primitive(solid.primitive.type, dimensions, solid.primitive.frame @ Frame(side * step / 2))
            )
            is_above_floor = bounds.prop.dip(longer) < bounds.prop.level
            if is_above_floor and bounds.admits(longer):
                solid = longer
                break
    return solid


def _shrunk(primitive: Primitive, shift: float) -> Primitive:
    smaller = {name: size - (2 * shift if name == "height" else shift) for name, size in primitive.dimensions.items()}
    return replace(primitive, dimensions=smaller)


def _drawn_back(bounds: Bounds, primitive: Primitive, points: Floats, steps: Floats, covered: Floats) -> Primitive:
    """Return a box or cylinder whose sides have moved in, so that each of some points on them has made its step.

    Where sides meet, the one that is in least danger of leaving the `covered` points moves most.
    """
    if primitive.type == "box":
        half = np.asarray(primitive.dimensions["size"]) / 2
    else:
        # A cylinder is a box in the plane of its axis and each point.
        radius = primitive.dimensions["radius"]
        half = np.array([radius, radius, primitive.dimensions["height"] / 2])
        steps, points, covered = _about_axis(steps, points), _about_axis(points, points), _about_axis(covered, covered)
    sides = np.tile(half, 2)
    room = sides - np.hstack([covered, -covered]).max(axis=0, initial=0) + bounds.shortfall
    if primitive.type == "cylinder":
        room[[1, 3, 4]] = 0
    moves = _side_moves(sides, np.maximum(room / bounds.shortfall, 1e-6), points, steps)
    high, low = moves.reshape(2, 3)
    if primitive.type == "box":
        return Primitive("box", {"size": 2 * half - high - low}, primitive.frame @ Frame((low - high) / 2))
    smaller = {"radius": float(half[0] - high[0]), "height": float(2 * half[2] - high[2] - low[2])}
    return Primitive("cylinder", smaller, primitive.frame @ Frame((low - high) * (0, 0, 0.5)))


def _side_moves(sides: Floats, room: Floats, points: Floats, steps: Floats) -> Floats:
    """Return how far each of a box's six sides moves in, dealing with the longest step first."""
    moves = np.zeros(6)
    is_on = np.hstack([points, -points]) > 0.98 * sides
    # How far each side must move to pass the end of each step.
    needed = sides - np.hstack([points + steps, -points - steps])
    longest = lengths(steps)
    while (is_left := (needed > moves + 1e-9 * sides).all(axis=1)).any():
        worst = np.where(is_left, longest, -1).argmax()
        inward = np.where(is_on[worst], np.maximum(np.hstack([-steps[worst], steps[worst]]), 0), 0)
        if np.count_nonzero(inward) > 1 and inward @ inward > 0.8 * longest[worst] ** 2:
            # The sides that meet at an edge or a corner share its step.
            shares = inward * np.minimum(room, 2) ** 2
            moves = np.maximum(moves, shares * longest[worst] ** 2 / (shares @ inward))
        else:
            side = (needed[worst] / room).argmin()
            moves[side] = needed[worst, side]
        needed[worst] = -np.inf
    return moves


def _about_axis(vectors: Floats, places: Floats) -> Floats:
    """Return vectors as (outward from the Z axis at their places, 0, along it)."""
    return np.column_stack([dot(vectors, directions(places * (1, 1, 0))), np.zeros(len(vectors)), vectors[:, 2]])
