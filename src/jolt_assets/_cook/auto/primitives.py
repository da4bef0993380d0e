"""Finding a box, sphere, capsule or cylinder that can take a hull's place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jolt_assets._base import limits
from jolt_assets._cook.auto.bounds import Bounds
from jolt_assets._cook.auto.coverage import Coverage
from jolt_assets._cook.auto.prop import Prop
from jolt_assets._cook.auto.trimming import stretched, trimmed
from jolt_assets._geometry import primitive_fit
from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid
from jolt_assets._geometry.fit.surface import area_vectors
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import Hull
from jolt_assets._geometry.primitive_fit import Primitive, on_bounds
from jolt_assets._geometry.rotations import least_turned
from jolt_assets._geometry.vectors import Floats, Indices, dot
from jolt_assets._parts.shapes import primitive_solid

_MOST_TRIED = 4
# Points within so many shortfalls of another shape may be left to it.
_LEFT_TO_OTHERS = (0.1, 1.0)
# The kinds, with a handicap on their volume: of two that fit alike, the one that Jolt handles better wins.
_HANDICAPS = {"box": 1.0, "sphere": 0.98, "capsule": 1.02, "cylinder": 1.04}
# How much larger than the hull a primitive may be, as a skin of so many tolerances.
_MOST_SKIN = 1.2
# How far from round a hull may be, as a share of the radius, for a round primitive to be worth trying.
_MOST_STRAY = 0.3


def plain_primitive(bounds: Bounds) -> PrimitiveSolid | None:
    """Return the primitive that the whole prop was modelled as, at its true size, if there is one.

    A ball or a lying log rolls as modelled, so its primitive may dip below the facet that it happens to lie on.
    """
    prop = bounds.prop
    hull = _wound(prop.hull)
    is_base = prop.is_on_floor(hull.vertices)[hull.triangles].all(axis=1)
    middles = hull.vertices[hull.triangles].mean(axis=1)
    fits = [primitive_fit.fit(kind, hull) for kind in _HANDICAPS]
    for fit in sorted(fits, key=lambda fit: abs(1 - fit.fill) + 10 * fit.stray):
        if fit.flaw or _is_stubby_capsule(fit.primitive):
            continue
        solid = PrimitiveSolid(fit.primitive)
        sags = -solid.heights(middles)
        is_level = not is_base.any() or prop.dip(solid) < 2 * sags[~is_base].max() + prop.level
        is_level &= fit.primitive.type != "box" or not is_base.any() or prop.dip(solid) < prop.level
        is_covering = solid.heights(prop.skin).max() <= bounds.shortfall
        if is_level and is_covering and bounds.admits(solid):
            return solid
    return None


def primitive_for(bounds: Bounds, coverage: Coverage, hull: HullSolid, points: Floats) -> PrimitiveSolid | None:
    """Return a primitive that does the duty of the hull of a piece's points within the tolerance, or None."""
    prop, duty = bounds.prop, coverage.duty(hull)
    base = hull.vertices[prop.is_on_floor(hull.vertices)]
    if not prop.is_on_floor(coverage.points[duty]).any():
        base = base[:0]
    # First the whole piece, for its true size. But what it shares with its neighbours may be all that spoils its form.
    last = np.inf
    for cloud in (points, *(coverage.points[coverage.duty(hull, reach=reach)] for reach in _LEFT_TO_OTHERS)):
        if len(cloud) and (form := bounds.hull_of(cloud)).volume < 0.95 * last:
            last = form.volume
            if found := _first_that_fits(bounds, coverage, form, duty, base):
                return found if cloud is points else stretched(bounds, found, points)
    return None


def _first_that_fits(
    bounds: Bounds, coverage: Coverage, hull: HullSolid, duty: Indices, base: Floats
) -> PrimitiveSolid | None:
    prop = bounds.prop
    largest = hull.volume + _MOST_SKIN * bounds.tolerance * hull.area
    tried: list[PrimitiveSolid] = []
    for primitive in sorted(_candidates(prop, hull), key=lambda it: volume_of(it) * _HANDICAPS[it.type]):
        if volume_of(primitive) > largest or len(tried) == _MOST_TRIED:
            break
        start = PrimitiveSolid(primitive)
        if not _stands(prop, start, base) or any(_is_same(start, other, prop.level) for other in tried):
            continue
        tried.append(start)
        solid = trimmed(bounds, coverage, start, duty)
        if solid and _stands(prop, solid, base):
            return solid
    return None


def volume_of(primitive: Primitive) -> float:
    """Return a primitive's volume."""
    return primitive_solid(primitive.type, primitive.dimensions).mass().mass / limits.DENSITY


def _candidates(prop: Prop, hull: HullSolid) -> Iterator[Primitive]:
    """Yield primitives around a hull: those on the prop's axes, those that are upright, then the tightest."""
    wound = _wound(hull)
    tight = primitive_fit.fit("box", wound).primitive
    frames = [least_turned(prop.axes.T), np.eye(3), tight.frame.axes]
    if abs(tight.frame.axes[2, 2]) < 1 - 1e-9:
        footprint = hull.vertices * (1, 1, 0)
        column = np.concatenate([footprint, np.add(footprint, (0, 0, prop.diagonal))])
        frames.insert(2, primitive_fit.fit("box", _wound(HullSolid(column))).primitive.frame.axes)
    for axes in frames:
        box = on_bounds("box", hull.vertices @ axes)
        frame = Frame(axes=axes) @ box.frame
        yield replace(box, frame=frame)
        size = box.dimensions["size"]
        for turn in range(3):
            width, depth, height = np.roll(size, turn)
            if abs(width - depth) < 0.2 * max(width, depth):
                turned = Frame(frame.position, np.roll(axes, turn, axis=1))
                local = (hull.vertices - turned.position) @ turned.axes
                radius = float(np.hypot(local[:, 0], local[:, 1]).max())
                yield Primitive("cylinder", {"radius": radius, "height": float(height)}, turned)
    for kind in ("sphere", "capsule", "cylinder"):
        fit = primitive_fit.fit(kind, wound)
        if fit.stray < _MOST_STRAY and not _is_stubby_capsule(fit.primitive):
            yield fit.primitive


def _is_stubby_capsule(primitive: Primitive) -> bool:
    """Return whether it is a capsule that had better be a sphere."""
    return primitive.type == "capsule" and bool(primitive.dimensions["height"] < 2.1 * primitive.dimensions["radius"])


def _stands(prop: Prop, solid: PrimitiveSolid, base: Floats) -> bool:
    """Return whether a shape stays out of the floor, and meets it with a flat side if the piece's `base` does."""
    if prop.dip(solid) > prop.level:
        return False
    return int(prop.is_on_floor(solid.vertices).sum()) >= min(len(base), 3)


def _is_same(first: PrimitiveSolid, second: PrimitiveSolid, slack: float) -> bool:
    is_same_kind = first.primitive.type == second.primitive.type
    return is_same_kind and bool(np.abs(second.heights(first.vertices)).max() < slack)


def _wound(hull: HullSolid) -> Hull:
    """Return a hull with its triangles counter-clockwise."""
    is_inward = dot(area_vectors(hull.vertices[hull.triangles]), hull.planes[:, :3]) < 0
    return Hull(hull.vertices, np.where(is_inward[:, None], hull.triangles[:, ::-1], hull.triangles))
