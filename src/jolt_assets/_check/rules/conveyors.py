"""Conveyors, and the bodies that host them."""

from __future__ import annotations

import math

from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.joints import ZERO_DIRECTION, is_zero
from jolt_assets._check.rules.tree import BodyView, Node, Tree
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets.models._values import IDENTITY

RULES = Rules("Conveyors")
# A direction within about 0.1° of the top's normal has no usable part along the top.
_LEAST_TANGENT_SHARE = 2e-3

CONVEYOR_HOST = RULES.define(
    "conveyor-host",
    ERROR,
    UPSTREAM,
    summary="A conveyor's body is dynamic, or a sensor.",
    explanation="A belt is the solid top of a static or kinematic body.",
    hint="Make the body static or kinematic, and not a sensor.",
)
DUPLICATE_CONVEYOR = RULES.define(
    "duplicate-conveyor",
    ERROR,
    PROJECT,
    summary="A body has two conveyors.",
    explanation="A body has one top, with one surface velocity.",
    hint="Remove one conveyor, or give each a body of its own.",
)
CONVEYOR_DIRECTION = RULES.define(
    "conveyor-direction",
    WARNING,
    UPSTREAM,
    summary="A conveyor's direction points straight out of its top.",
    explanation="The direction is projected onto the top, as a belt can't lift. Nothing is left, so nothing moves.",
    hint="Give a direction along the top. Z is up, so a level belt runs along X or Y.",
    example=('"direction": [0, 0, 1]', '"direction": [0, 1, 0]'),
)


def check_conveyors(tree: Tree) -> Problems:
    owners: dict[str, Node] = {}
    for conveyor in tree.root.children("conveyors"):
        key = conveyor.get("body")
        direction = conveyor.get("direction")
        host = tree.bodies_by_key.get(key)
        if key is not None and (first := owners.setdefault(key, conveyor)) is not conveyor:
            message = f"the body {show(key)} already has the conveyor at {pointer(first.path)}"
            yield DUPLICATE_CONVEYOR.at(conveyor.at("body"), message, "2 conveyors", "1 conveyor")
        if host:
            yield from _check_host(conveyor, host)
        if is_zero(direction):
            path = conveyor.at("direction")
            yield ZERO_DIRECTION.at(path, "`direction` has no length", show(direction), "a direction", basis=PROJECT)
        elif direction and (normal := _top_normal(conveyor.get("space"), host)):
            yield from _check_direction(conveyor, direction, normal)


def _check_host(conveyor: Node, host: BodyView) -> Problems:
    if host.options.get("motion") == "dynamic":
        message = f"a conveyor needs a static or kinematic body, but {show(host.key)} is dynamic"
        yield CONVEYOR_HOST.at(conveyor.at("body"), message, "a dynamic body", "a static or kinematic body")
    if host.options.get("sensor"):
        message = f"a conveyor needs a solid body, but {show(host.key)} is a sensor"
        yield CONVEYOR_HOST.at(conveyor.at("body"), message, "a sensor", "a solid body")


def _top_normal(space: str | None, host: BodyView | None) -> tuple[float, float, float] | None:
    """The host's +Z in the frame of the direction, at any length."""
    if space == "local":
        return (0.0, 0.0, 1.0)
    if space != "world" or host is None:
        return None
    x, y, z, w = host.owner.get("rotation") or IDENTITY
    return (2 * (x * z + y * w), 2 * (y * z - x * w), w * w + z * z - x * x - y * y)


def _check_direction(conveyor: Node, direction: tuple[float, ...], normal: tuple[float, ...]) -> Problems:
    along = abs(sum(a * b for a, b in zip(direction, normal, strict=True)))
    if along > math.hypot(*direction) * math.hypot(*normal) * math.sqrt(1 - _LEAST_TANGENT_SHARE**2):
        message = "`direction` is at right angles to the body's top, so the belt will carry nothing"
        yield CONVEYOR_DIRECTION.at(conveyor.at("direction"), message, show(direction), "a direction along the top")
