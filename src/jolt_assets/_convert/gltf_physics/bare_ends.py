"""The ends of glTF joints that are on a body with no collider, or on no body."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jolt_assets._base.wording import length
from jolt_assets._convert.gltf_physics.layers import APPROXIMATED
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.marks import Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.khr_json import Motion
    from jolt_assets._scene.gltf_physics.reader import Volume

_RADIUS = 0.25  # metres. With much less inertia than the bodies that it joins, a link would shake.
_LEAST_RADIUS = 0.01
_MOST_RADIUS = 100.0
_LAYER = "no_collision"


def joint_ends(parts: list[Part]) -> Iterator[tuple[Part, Part]]:
    """Yield each end of each glTF joint, with its other end."""
    by_item = {part.item: part for part in parts}
    for item, part in by_item.items():
        if item.physics and item.physics.joint and (connected := by_item.get(item.physics.joint.connected)):
            yield from ((part, connected), (connected, part))


def fill_bare_bodies(parts: list[Part], log: Log) -> None:
    """Give a ball that collides with nothing to each moving body that has joints and no collider.

    The cross of a universal joint is such a body. Ours need a shape, from which they get their inertia.
    """
    solid = {part.body for part in parts if part.mark}
    for body in dict.fromkeys(end.carrier for end, _ in joint_ends(parts)):
        if body and body.moves and body not in solid and (physics := body.item.physics) and physics.motion:
            radius = _radius_for(physics.motion)
            ball = Primitive("sphere", {"radius": radius}, Frame())
            physics.volume = _ghost(ball)
            body.mark = Mark("sphere", "joints hold it, and it has no collider", implicit=(ball, body.frame.matrix()))
            message = (
                f"it has joints and no collider, so it gets a {length(2 * radius)} ball that collides with nothing"
            )
            log.report(APPROXIMATED, body.label, message, "A body needs a shape. Rays can hit this one.")


def _radius_for(motion: Motion) -> float:
    """Return the radius of a ball with a motion's inertia, if it has one."""
    if not (motion.mass and motion.inertia_diagonal):
        return _RADIUS
    return min(max(math.sqrt(2.5 * max(motion.inertia_diagonal) / motion.mass), _LEAST_RADIUS), _MOST_RADIUS)


def _ghost(ball: Primitive) -> Volume:
    # Files without physics need not load these.
    from jolt_assets._scene.gltf_physics.khr_json import Filter
    from jolt_assets._scene.gltf_physics.reader import Volume

    rules = Filter.model_construct(collision_systems=[_LAYER], collide_with_systems=[])
    return Volume(geometry=ball, is_hull=False, is_trigger=False, material=None, filter=rules)


def report_broken_chains(parts: list[Part], log: Log) -> None:
    """Warn of a node on no body that one joint leads to and another from. It is the world, and so links nothing."""
    reached = {part.item.physics.joint.connected for part in parts if part.item.physics and part.item.physics.joint}
    for part in parts:
        if part.item in reached and part.item.physics and part.item.physics.joint and part.carrier is None:
            message = "joints lead through it, but it is on no body, so each is fixed to the world there"
            log.report(NOT_CONVERTED, part.label, message, "To link their bodies, give it a motion.")
