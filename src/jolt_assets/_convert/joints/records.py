"""The record of a joint, from its link."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from jolt_assets._convert.gltf_physics.joints import NodeJoint
from jolt_assets._convert.joints.constraints import BlenderJoint
from jolt_assets._convert.joints.ends import end_fields
from jolt_assets._convert.joints.links import Link
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.directions import in_asset
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.references import JOINT_BODIES
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets.models._bodies import ROOT_KEY


def joint_fields(
    link: Link,
    placed: Mapping[Part | None, tuple[str, Frame]],
    world: Frame,
    mass_of: Callable[[Part], MassProperties | None],
    mirror_x: bool,
    log: Log,
) -> dict[str, Any]:
    """Return all the fields of a joint but its id, key and name.

    `placed` has each body's key and frame, and `world` is the frame of an end that is on no body.
    """
    kind = link.type
    source = link.source
    physics = link.part.item.physics
    anchors: Sequence[Floats] = [end.frame.position for end in (link.far_end, link.part)]
    axes: Sequence[Floats]
    fields: dict[str, Any] = {}

    def masses() -> list[MassProperties | None]:
        return [mass_of(body) if body else None for body in (link.a, link.b)]

    if isinstance(source, BlenderJoint):
        fields = source.fields(masses, mirror_x, log)
        anchors = source.anchors(mirror_x)
        axes = [source.axis(mirror_x)] * 2
    elif source:
        assert physics and physics.joint
        joint = NodeJoint(physics.joint, source, link.far_end, link.part, log)
        fields = joint.fields(masses)
        anchors = joint.anchors
        axes = joint.axes
    else:
        if kind in ("rope", "spring") and not link.part.is_exported:
            anchors = _distant_anchors(link)
        # The far end that an artist adds only marks a point, however it is turned.
        ends = (link.far_end if link.far_end.is_exported else link.part, link.part)
        axes = [in_asset(end, link.typed.axis, mirror_x, axial=kind == "hinge") for end in ends]
    # The plain static colliders are on no object's body, so only the root's key names them.
    has_plain_root = None in placed and placed[None][0] == ROOT_KEY
    is_on_root = [has_plain_root and link.part.properties.peek(name) == ROOT_KEY for name in JOINT_BODIES]
    bodies = [
        placed[body] if body or named else (None, world)
        for body, named in zip((link.a, link.b), is_on_root, strict=True)
    ]
    return {"type": kind, **end_fields(kind, bodies, anchors, axes), **link.typed.over(fields, masses, anchors[1])}


def _distant_anchors(link: Link) -> list[Floats]:
    """Return the anchors of a rope or spring, each for the body that it is nearer to.

    Without a second object, one is the middle of the body that is farther from the joint's own.
    """
    bounds = [_bounds(body) if body else None for body in (link.a, link.b)]
    own, other = link.part.frame.position, link.far_end.frame.position
    if link.far_end is link.part:
        farther = max((box for box in bounds if box is not None), key=lambda box: _gap(own, box))
        return [farther.mean(axis=0) if box is farther else own for box in bounds]
    return min(([other, own], [own, other]), key=lambda anchors: round(sum(map(_gap, anchors, bounds)), 4))


def _bounds(body: Part) -> Floats:
    points = points if len(points := body.points()) else body.frame.position[None]
    return np.array([points.min(axis=0), points.max(axis=0)])


def _gap(point: Floats, bounds: Floats | None) -> float:
    return 0.0 if bounds is None else float(np.linalg.norm(point - np.clip(point, *bounds)))
