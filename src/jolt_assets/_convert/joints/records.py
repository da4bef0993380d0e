"""The record of a joint, from its link."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from jolt_assets._convert.gltf_physics.joints import NodeJoint
from jolt_assets._convert.joints.ends import end_fields, hinge_limits
from jolt_assets._convert.joints.links import Link
from jolt_assets._convert.joints.typed import TypedJoint
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.directions import in_asset
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.placement import mirrored
from jolt_assets._scene.scene import Constraint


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
    frames = (link.far_end.frame, link.part.frame)
    anchors: Sequence[Any] = [frame.position for frame in frames]
    axes: Sequence[Any]
    if isinstance(source, TypedJoint):
        if kind in ("rope", "spring") and not link.part.is_exported:
            anchors = _distant_anchors(link)
        masses = [mass_of(body) if body and source.lacks_effort else None for body in (link.a, link.b)]
        fields = source.completed(masses, anchors[1])
        # The far end that an artist adds only marks a point, however it is turned.
        ends = (link.far_end if link.far_end.is_exported else link.part, link.part)
        axes = [in_asset(end, source.axis, mirror_x, axial=kind == "hinge") for end in ends]
    elif isinstance(source, Constraint):
        axis = mirrored((0, 0, 1), mirror_x, axial=True) if kind == "hinge" else mirrored((1, 0, 0), mirror_x)
        fields = _constraint_fields(source, link, log)
        axes = [frame.axes @ axis for frame in frames]
    else:
        assert physics and physics.joint
        joint = NodeJoint(physics.joint, source, link.far_end, link.part, log)
        fields = joint.fields(lambda: [mass_of(body) if body else None for body in (link.a, link.b)])
        anchors = joint.anchors
        axes = joint.axes
    bodies = [placed[body] if body else (None, world) for body in (link.a, link.b)]
    return {"type": kind, **end_fields(kind, bodies, anchors, axes), **fields}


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


def _constraint_fields(constraint: Constraint, link: Link, log: Log) -> dict[str, Any]:
    fields: dict[str, Any] = {"collide": constraint.collide}
    if constraint.limits and constraint.limits[0] <= constraint.limits[1]:  # else Blender has none
        low, high = constraint.limits
        is_hinge = link.type == "hinge"
        fields["limits"] = hinge_limits(low, high, link.part, log) if is_hinge else rounded([low, high]).tolist()
    return fields
