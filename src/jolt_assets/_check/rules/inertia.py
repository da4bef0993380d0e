"""Moving bodies too small or too large for Jolt's float32 mass properties."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, WARNING, JsonPath, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.primitives import is_line, sound_solid
from jolt_assets._check.rules.tree import BodyView, Node, Tree
from jolt_assets._geometry.screens import Point, inner_radius
from jolt_assets._parts.controls import CONTROL_PARTS, Motion
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, SolidMass, ball_mass
from jolt_assets.models._values import ORIGIN

if TYPE_CHECKING:
    from jolt_assets._geometry.vectors import Floats32

RULES = Rules("Mass and inertia")
# Bodies within these bounds (kg, m) can't overflow a float32.
_PLAIN_MASS = 1e20
_PLAIN_REACH = 1e5

Hull: TypeAlias = "Sequence[Point] | Floats32"
"""A hull's points. An array stays one until it is needed: as lists, a level's would take hundreds of megabytes."""
SoundHulls: TypeAlias = Mapping[JsonPath, Hull]
"""The points of each convex shape that has a volume, by the shape's path."""
_Part: TypeAlias = SolidMass | Sequence[Point]

FALSE_INERTIA = RULES.define(
    "false-inertia",
    WARNING,
    ENGINE,
    summary="A dynamic body or a turning control is so small that Jolt replaces its inertia.",
    explanation=f"When the principal moments come to {limits.MIN_INERTIA:g} kg·m² or less, Jolt 5.5 and 5.6 use "
    "those of a ball of 1 m radius. A 20 mm cube at the default density gets 6000 times too much, and hardly turns.",
    hint="Make it heavier or larger.",
)
MASS_OVERFLOW = RULES.define(
    "mass-overflow",
    ERROR,
    ENGINE,
    summary="A dynamic body's mass or inertia does not fit a float32.",
    explanation="Jolt builds the body all the same, with mass properties that are infinite or zero.",
    hint="Check the units: lengths are in metres, and masses in kilograms.",
)


def check_inertia(tree: Tree, hulls: SoundHulls) -> Problems:
    for body in tree.bodies:
        if body.options.get("motion") == "dynamic":
            yield from _check_body(body, hulls)
    for control in tree.controls:
        yield from _check_control(control, hulls)


def _check_control(control: Node, hulls: SoundHulls) -> Problems:
    kind = CONTROL_PARTS.get(control.get("type"))
    mass = control.get("mass")
    if kind is None or not mass:
        return
    turns = kind.motion is not Motion.SLIDES  # what can't turn has no use for its inertia
    if control.raw.get("shapes"):
        options = replace(control, values={"mass": mass, "center_of_mass_offset": ORIGIN})
        problems = _check_body(BodyView(None, options, control), hulls)
        yield from (problem for problem in problems if turns or problem.rule is not FALSE_INERTIA)
    elif turns and all(dimensions := [*map(control.get, kind.dimensions)]):
        # No moment of its boxes and cylinders is below that of a cube with the least of their dimensions.
        least = min(control.get("size") or dimensions)
        if mass * least**2 / 6 <= limits.MIN_INERTIA:
            yield from _check_size(kind(control.values).inertia_size(mass), mass, control.at("mass"), "the control")


def _check_body(body: BodyView, hulls: SoundHulls) -> Problems:
    options = body.options
    parts = [part for shape in body.shapes if (part := _part(shape, hulls)) is not None]
    mass = options.get("mass")
    offset = options.get("center_of_mass_offset")
    is_sound = parts and len(parts) == len(body.shapes) and offset and (mass or "mass" not in options.raw)
    if not is_sound or _is_plainly_in_range(body, parts):
        return
    from jolt_assets._geometry import hull
    from jolt_assets._geometry import mass as masses

    placed = []
    for shape, part in zip(body.shapes, parts, strict=True):
        own = masses.primitive(part) if isinstance(part, SolidMass) else masses.convex(hull.engine_hull(part))
        placed.append(own.placed(shape.get("position"), shape.get("rotation")))
    whole = masses.compound(placed).with_center_offset(offset)
    sized = whole.with_mass(mass) if mass else whole
    path = options.at("mass") if mass else body.owner.at("shapes")
    if whole.mass <= limits.FLOAT32_UNDERFLOW or max(whole.inertia_size, sized.inertia_size) > limits.FLOAT32_MAX:
        found = f"a mass of {sized.mass:.3g} kg and an inertia of {sized.inertia_size:.3g} kg·m²"
        yield MASS_OVERFLOW.at(path, f"{body.label} has {found}, which Jolt can't compute", found, "float32 values")
    else:
        yield from _check_size(sized.inertia_size, sized.mass, path, body.label)


def _check_size(size: float, mass: float, path: JsonPath, label: str) -> Problems:
    if size > limits.MIN_INERTIA:
        return
    excess = math.sqrt(3) * 0.4 * mass / size
    message = f"{label} is so small that Jolt will give it the inertia of a 1 m ball, {excess:,.0f} times too much"
    enough = float(f"{1.1 * mass * limits.MIN_INERTIA / size:.2g}")
    hint = f"Raise `mass` to {show(enough)} kg or more, or make it larger."
    yield FALSE_INERTIA.at(path, message, f"{size:.3g} kg·m²", f"above {limits.MIN_INERTIA:g} kg·m²", hint=hint)


def _is_plainly_in_range(body: BodyView, parts: list[_Part]) -> bool:
    """Return whether quick bounds show that a body's inertia is sound, which spares it the exact sum."""
    solids = []
    reach = math.hypot(*body.options.get("center_of_mass_offset"))
    for shape, part in zip(body.shapes, parts, strict=True):
        if isinstance(part, SolidMass):
            solids.append(part)
            extent = math.sqrt(sum(part.moments) / part.mass)
        else:
            solids.append(ball_mass(inner_radius(part)))
            extent = max(math.hypot(*point) for point in part)
        reach = max(reach, extent + math.hypot(*shape.get("position")))
    mass: float = body.options.get("mass") or sum(solid.mass for solid in solids)
    least_spread = min(sum(solid.moments) / solid.mass if solid.mass else 0.0 for solid in solids)
    return mass * least_spread / math.sqrt(3) > limits.MIN_INERTIA and mass < _PLAIN_MASS and reach < _PLAIN_REACH


def _part(shape: Node, hulls: SoundHulls) -> _Part | None:
    """Return a primitive's mass or a hull's points, or None if it has no mass or another rule found it broken."""
    if not shape.get("position") or not any(shape.get("rotation") or ()):
        return None
    if shape.get("type") not in PRIMITIVE_TYPES:
        points = hulls.get(shape.path)
        return points if points is None or isinstance(points, Sequence) else points.tolist()
    solid = sound_solid(shape)
    return None if solid is None or is_line(solid) else solid.mass()
