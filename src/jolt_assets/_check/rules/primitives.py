"""Dimensions that don't go together, and shapes that share a cache key."""

from __future__ import annotations

from typing import Any

from jolt_assets._base.float32 import float32
from jolt_assets._base.rule import ENGINE, ERROR, PROJECT, WARNING, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, Balls, Discs, Solid, dimensions_of, primitive_solid
from jolt_assets.models import Capsule, TaperedCapsule, TaperedCylinder
from jolt_assets.models._layout import layout_of
from jolt_assets.models._shapes import ShapeBase

RULES = Rules("Shapes")
# Lets 0.1 + 0.2 be 0.3.
_DECIMAL_ROUNDING = 1 - 1e-12

CAPSULE_TOO_SHORT = RULES.define(
    "capsule-too-short",
    ERROR,
    ENGINE,
    summary="A capsule's height is less than its two radii.",
    explanation="`height` runs from tip to tip, so it includes both round ends. Jolt rejects anything shorter.",
    hint="Raise the height, or lower the radius.",
    example=('"radius": 0.5, "height": 0.6', '"radius": 0.5, "height": 1.6'),
)
CAPSULE_BECOMES_SPHERE = RULES.define(
    "capsule-becomes-sphere",
    WARNING,
    ENGINE,
    summary="One end of a tapered capsule lies wholly inside the other.",
    explanation="Jolt builds only the larger sphere, off-centre, and drops any custom density.",
    hint="Raise the height above twice the larger radius, or use a sphere.",
)
CONE_WITHOUT_BASE = RULES.define(
    "cone-without-base",
    ERROR,
    ENGINE,
    summary="Both radii of a tapered cylinder are 0.",
    explanation="That is a line without mass. Jolt builds it, and a dynamic body made of it goes to a NaN position.",
    hint="Give at least one radius a value above 0.",
)
CACHE_KEY_CONFLICT = RULES.define(
    "cache-key-conflict",
    WARNING,
    PROJECT,
    summary="Two different shapes have the same cache key.",
    explanation="A shape cache goes by the key alone, so the second shape would come out as a copy of the first.",
    hint="Give each geometry a cache key of its own.",
)


def check_dimensions(tree: Tree) -> Problems:
    for shape in tree.shapes:
        if shape.model in (Capsule, TaperedCapsule) and isinstance(solid := sound_solid(shape), Balls):
            yield from _check_capsule(shape, solid)
        elif shape.model is TaperedCylinder and all(sharp_ends(shape)):
            message = "`top_radius` and `bottom_radius` are both 0"
            yield CONE_WITHOUT_BASE.at(shape.at("bottom_radius"), message, "0 and 0", "at most one radius of 0")


def check_cache_keys(tree: Tree) -> Problems:
    owners: dict[str, Node] = {}
    for shape in tree.shapes:
        key = shape.get("cache_key")
        if key and _geometry(first := owners.setdefault(key, shape)) != _geometry(shape):
            message = f"the cache key {show(key)} is also that of {pointer(first.path)}, whose geometry differs"
            yield CACHE_KEY_CONFLICT.at(shape.at("cache_key"), message, show(key), "one geometry for each cache key")


def sound_solid(shape: Node) -> Solid | None:
    """Return a shape's solid, or None if it is no primitive or one of its dimensions is broken."""
    kind = shape.get("type")
    if kind not in PRIMITIVE_TYPES or None in dimensions_of(kind, shape.values).values():
        return None
    return primitive_solid(kind, shape.values)


def is_line(solid: Solid) -> bool:
    """Return whether a solid is a cone whose radii are both 0 as float32."""
    return isinstance(solid, Discs) and float32(max(solid.top_radius, solid.bottom_radius)) == 0


def sharp_ends(cylinder: Node) -> list[bool]:
    """Return, for each end of a tapered cylinder, whether its radius is 0 as a float32."""
    radii = (cylinder.get("top_radius"), cylinder.get("bottom_radius"))
    return [radius is not None and float32(radius) == 0 for radius in radii]


def _check_capsule(shape: Node, solid: Balls) -> Problems:
    top, bottom, height = solid.top_radius, solid.bottom_radius, solid.height
    larger = max(top, bottom)
    if height < (top + bottom) * _DECIMAL_ROUNDING:
        least = f"at least {top + bottom:.7g}"
        message = f"`height` is {show(height)}, but from tip to tip it must be {least}, to hold both round ends"
        yield CAPSULE_TOO_SHORT.at(shape.at("height"), message, show(height), least)
    elif float32(top) != float32(bottom) and float32(height) <= 2 * float32(larger):
        message = f"the smaller end lies inside the larger, so Jolt will build a sphere of radius {show(larger)}"
        yield CAPSULE_BECOMES_SPHERE.at(shape.at("height"), message, show(height), f"above {show(2 * larger)}")


def _geometry(shape: Node) -> list[Any]:
    placement = layout_of(ShapeBase).names
    return [shape.model, *(value for name, value in shape.values.items() if name not in placement)]
