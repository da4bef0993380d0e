"""Convex shapes: what Jolt's hull builder rejects, and what it takes away. Paths start at the shape."""

from __future__ import annotations

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, UPSTREAM, WARNING, Problem, Problems, Rules
from jolt_assets._base.wording import length
from jolt_assets._check.rules.values import too_wide
from jolt_assets._geometry.hull import Flaw, Hull, Seed, engine_hull, exact_hull, find_seed
from jolt_assets._geometry.vectors import Floats, Floats32

RULES = Rules("Convex hulls")
_POINTS = ("points",)
# A slab has this many times more area for its volume than one over its width. A cube has 6.
_SLAB_SHAPE = 20
# A hull counts as thin, rather than tiny, when it is this many times longer than it is thick.
_THIN_ASPECT = 8

DEGENERATE_HULL = RULES.define(
    "degenerate-hull",
    ERROR,
    ENGINE,
    summary="A convex shape's points lie on one line, or within a millimetre of each other.",
    explanation="Jolt finds no triangle to start the hull from, and fails. The smallest cube that it builds is "
    "0.84 mm. Far from the shape's origin, float32 can merge points that were apart.",
    hint="Check the units, and give the shape some width. Keep the points near the origin, and use `position`.",
)
FLAT_HULL = RULES.define(
    "flat-hull",
    ERROR,
    UPSTREAM,
    summary="A convex shape's points are coplanar.",
    explanation="The loader rejects it. Jolt alone would build a shape without mass, and a dynamic body made of it "
    "goes to a NaN position.",
    hint="Give it a thickness of 2 mm or more, or use a box. A static surface can be a mesh.",
)
THIN_HULL = RULES.define(
    "thin-hull",
    WARNING,
    ENGINE,
    summary=f"A hull is so thin that Jolt loses {limits.HULL_VOLUME_LOSS:.0%} or more of its volume.",
    explanation="Jolt leaves out the points within 1 mm of the hull so far. A square plate 1 mm thick becomes a "
    "tetrahedron with a sixth of the volume, and on wide, thin clouds the build sometimes fails.",
    hint="Make it thicker, or use a box or a cylinder, which have no such tolerance.",
)
TINY_HULL = RULES.define(
    "tiny-hull",
    WARNING,
    ENGINE,
    summary=f"A hull is so small that Jolt loses {limits.HULL_VOLUME_LOSS:.0%} or more of its volume.",
    explanation="Jolt leaves out the points within 1 mm of the hull so far, whatever the size of the hull.",
    hint="Check the units, which are metres. For a part this small, use a box, sphere or capsule.",
)
DISTANT_HULL = RULES.define(
    "distant-hull",
    WARNING,
    ENGINE,
    summary="A hull is so far from its shape's origin that Jolt may fail, or lose part of it.",
    explanation="The builder's tolerance grows with the coordinates. A 1 m hull keeps its volume at 10 km, and "
    "can lose most of it at 300 km.",
    hint="Centre the points on the shape's origin, and place the shape with `position`.",
)
HULL_VERTEX_LIMIT = RULES.define(
    "hull-vertex-limit",
    WARNING,
    UPSTREAM,
    summary=f"A hull has more than {limits.MAX_HULL_VERTICES} vertices.",
    explanation=f"Jolt adds the farthest points first and stops at {limits.MAX_HULL_VERTICES}, so the collider is "
    "smaller than the model. Points inside the hull do not count.",
    hint=f"Simplify the hull to {limits.MAX_HULL_VERTICES} vertices or fewer.",
)


def check_hull(points: Floats32) -> Problems:
    """Yield the problems of the hull of an (n, 3) array of finite points."""
    seed = find_seed(points)
    if _width(points) > limits.MAX_HULL_WIDTH:
        yield too_wide(_POINTS, _width(points), limits.MAX_HULL_WIDTH)
    elif seed.flaw is Flaw.NO_AREA:
        message = "the points lie on one line or too close together, so Jolt can't build a hull"
        extents = " × ".join(length(float(axis.max()) - float(axis.min())) for axis in points.T)
        yield DEGENERATE_HULL.at(_POINTS, message, f"points spanning {extents}", "a solid of 1 mm or more")
    elif seed.flaw is Flaw.FLAT:
        yield _flat(seed)
    else:
        yield from _check_solid(points, seed)


def _flat(seed: Seed) -> Problem:
    actual = f"a thickness of {length(seed.thickness)}"
    if seed.noise_floor > limits.HULL_TOLERANCE:
        message = "the points are so far from the shape's origin that Jolt takes them as flat (coplanar)"
        return FLAT_HULL.at(_POINTS, message, actual, "a solid near the origin", hint=DISTANT_HULL.hint)
    return FLAT_HULL.at(_POINTS, "the points are coplanar, so the hull is flat and has no volume", actual, "a solid")


def _check_solid(points: Floats32, seed: Seed) -> Problems:
    true = exact_hull(points)
    count = len(true.vertices)
    area_per_volume = true.area / true.volume
    is_noisy = _is_noisy(true, area_per_volume, seed.noise_floor)
    if count <= limits.MAX_HULL_VERTICES and area_per_volume * seed.tolerance <= limits.SAFE_HULL_SKIN and not is_noisy:
        return
    built = engine_hull(points, seed)
    loss = max(1 - built.volume / true.volume, 0.0)
    if not built.cut_short and (loss >= limits.HULL_VOLUME_LOSS or is_noisy):
        yield _volume_lost(points, seed, true, built, loss)
    elif count > limits.MAX_HULL_VERTICES:
        kept = limits.MAX_HULL_VERTICES if built.cut_short else len(built.vertices)
        message = (
            f"the hull has {count} vertices, past the limit of {limits.MAX_HULL_VERTICES}: "
            f"Jolt will cut it down to {kept}, and lose {loss:.1%} of its volume"
        )
        yield HULL_VERTEX_LIMIT.at(_POINTS, message, f"{count} vertices", f"at most {limits.MAX_HULL_VERTICES}")


def _is_noisy(hull: Hull, area_per_volume: float, noise_floor: float) -> bool:
    """Whether Jolt may merge faces that only rounding made coplanar. A tetrahedron has none, and a box few."""
    skin = area_per_volume * noise_floor
    if len(hull.vertices) == 4 or skin <= limits.NOISY_SLAB_SKIN:
        return False
    spokes = hull.vertices - hull.vertices.mean(axis=0)
    is_box = len(spokes) == 8 and np.abs(spokes[:, None] + spokes).max(axis=2).min(axis=1).max() <= 2 * noise_floor
    return skin > limits.NOISY_HULL_SKIN or (area_per_volume * _width(hull.vertices) > _SLAB_SHAPE and not is_box)


def _width(points: Floats32 | Floats) -> float:
    return float(np.ptp(points.astype(np.float64), axis=0).max())


def _volume_lost(points: Floats32, seed: Seed, true: Hull, built: Hull, loss: float) -> Problem:
    span = _width(points)
    is_lost_to_rounding = loss < limits.HULL_VOLUME_LOSS or seed.noise_floor > limits.HULL_TOLERANCE
    if is_lost_to_rounding and float(abs(points).max()) > 2 * span:
        rule, cause = DISTANT_HULL, f"the hull is {length(float(abs(points).max()))} from the shape's origin"
    elif span > _THIN_ASPECT * seed.thickness:
        rule, cause = THIN_HULL, f"the hull is only about {length(seed.thickness)} thick"
    else:
        rule, cause = TINY_HULL, f"the hull is only {length(span)} across"
    if loss >= limits.HULL_VOLUME_LOSS:
        effect = f"Jolt will keep about {len(built.vertices)} of its {len(true.vertices)} vertices, and lose {loss:.0%}"
        actual = f"{1 - loss:.0%} of the volume kept"
    else:
        effect = "rounding can make Jolt fail, or lose much"
        actual = f"a rounding error of {length(seed.noise_floor)}"
    expected = f"over {1 - limits.HULL_VOLUME_LOSS:.0%} of the volume kept"
    return rule.at(_POINTS, f"{cause}: {effect} of its volume", actual, expected)
