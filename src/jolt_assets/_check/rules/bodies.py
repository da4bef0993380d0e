"""Poses, and options that don't go with a body's shapes or with each other."""

from __future__ import annotations

import math

from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, UPSTREAM, WARNING, Problems, Repair, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.primitives import sharp_ends
from jolt_assets._check.rules.tree import BodyView, Node, Tree
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets.models import TaperedCylinder
from jolt_assets.models._shapes import ShapeBase

RULES = Rules("Bodies")
_FLOAT32_DECIMALS = 7

UNNORMALIZED_QUATERNION = RULES.define(
    "unnormalized-quaternion",
    ERROR,
    ENGINE,
    UPSTREAM,
    summary=f"A rotation's length is not within {limits.QUATERNION_TOLERANCE} of 1.",
    explanation="Jolt does not normalise rotations: it takes [0, 0, 1, 1] as a half turn, not a quarter. `fix` "
    f"normalises one that rounding explains: a length within {limits.QUATERNION_ROUNDING} of 1, or within "
    f"{limits.QUATERNION_COARSE_ROUNDING} if it is written to one decimal. It leaves the others, whose meaning is "
    f"in doubt.",
    hint="Write a unit quaternion [x, y, z, w]; [0, 0, 0, 1] is no rotation.",
    example=('"rotation": [0, 0, 0.7, 0.7]', '"rotation": [0, 0, 0.7071068, 0.7071068]'),
    fixable=True,
)
STATIC_ONLY_SHAPE = RULES.define(
    "static-only-shape",
    ERROR,
    UPSTREAM,
    summary="A mesh, height field or plane is on a body that moves, or on a control.",
    explanation="They have no volume, and so no mass, and the loader allows them on static bodies only.",
    hint="Make the body static, or use convex shapes.",
)
CCD_NOT_ALLOWED = RULES.define(
    "ccd-not-allowed",
    ERROR,
    UPSTREAM,
    summary="`ccd` is on for a body that can't have it.",
    explanation="Continuous collision detection needs a dynamic body that is no sensor and has a positive inner "
    "radius. Jolt gives a cone with a sharp tip an inner radius of 0.",
    hint="Remove `ccd`.",
)
SPEED_CLAMPED = RULES.define(
    "speed-clamped",
    WARNING,
    ENGINE,
    summary="A dynamic body starts faster than Jolt allows.",
    explanation=f"Jolt cuts speeds to {limits.MAX_LINEAR_SPEED:g} m/s and {limits.MAX_ANGULAR_SPEED:.2f} rad/s.",
    hint="Lower the speed. Angular speeds are in rad/s, not degrees.",
)


def check_rotations(tree: Tree) -> Problems:
    for node in (*tree.shapes, *tree.root.children("bodies"), *tree.controls):
        rotation = node.get("rotation")
        if rotation is None or abs((length := math.hypot(*rotation)) - 1) <= limits.QUATERNION_TOLERANCE + 1e-12:
            continue
        repair = None
        hint = ""
        has_one_decimal = all(part == round(part, 1) for part in rotation)
        if abs(length - 1) <= (limits.QUATERNION_COARSE_ROUNDING if has_one_decimal else limits.QUATERNION_ROUNDING):
            repair = Repair(node.at("rotation"), [round(part / length, _FLOAT32_DECIMALS) for part in rotation])
            hint = f"Normalise it to {show(repair.value)}."
        yield UNNORMALIZED_QUATERNION.at(
            node.at("rotation"),
            f"`rotation` must be a unit quaternion, but its length is {length:.5g}",
            f"length {length:.5g}",
            f"length 1 ± {limits.QUATERNION_TOLERANCE}",
            hint=hint,
            basis=UPSTREAM if node.is_control else ENGINE,
            repair=repair,
        )


def check_bodies(tree: Tree) -> Problems:
    for body in tree.bodies:
        motion = body.options.get("motion")
        if motion in ("dynamic", "kinematic"):
            for shape in static_only_shapes(body.owner):
                message = f"a {shape.get('type')} is for static bodies only, but {body.label} is {motion}"
                yield STATIC_ONLY_SHAPE.at(shape.at("type"), message, f"a {motion} body", "a static body")
        if motion == "dynamic":
            yield from _check_speed(body.options, "velocity", limits.MAX_LINEAR_SPEED, "m/s")
            yield from _check_speed(body.options, "angular_velocity", limits.MAX_ANGULAR_SPEED, "rad/s")
        if body.options.get("ccd"):
            yield from _check_ccd(body, motion)


def static_only_shapes(owner: Node) -> list[Node]:
    return [one for one in owner.children("shapes") if issubclass(one.model, ShapeBase) and one.model._static_only]


def _check_speed(options: Node, name: str, most: float, unit: str) -> Problems:
    velocity = options.get(name)
    if velocity and (speed := math.hypot(*velocity)) > most:
        message = f"`{name}` is {speed:.4g} {unit}, which Jolt will cut to {most:.4g}"
        yield SPEED_CLAMPED.at(options.at(name), message, f"{speed:.4g} {unit}", f"at most {most:.4g} {unit}")


def _check_ccd(body: BodyView, motion: str | None) -> Problems:
    path = body.options.at("ccd")
    if motion not in ("dynamic", None):
        message = f"`ccd` needs a dynamic body, but {body.label} is {motion}"
        hint = "Remove `ccd`, or make the body dynamic."
        yield CCD_NOT_ALLOWED.at(path, message, f"a {motion} body", "a dynamic body", hint=hint)
    if body.options.get("sensor"):
        yield CCD_NOT_ALLOWED.at(path, "`ccd` is not allowed on a sensor", "a sensor", "a solid body")
    for shape in body.shapes:
        if shape.model is TaperedCylinder and any(sharp_ends(shape)):
            message = f"`ccd` needs a positive inner radius, but the cone at {pointer(shape.path)} has a sharp tip"
            hint = "Give the tip a small radius, or remove `ccd`."
            yield CCD_NOT_ALLOWED.at(path, message, "inner radius 0", "inner radius above 0", hint=hint)
