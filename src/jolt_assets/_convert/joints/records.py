"""The record of a joint, from its link."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from jolt_assets._convert.gltf_physics.joints import NodeJoint
from jolt_assets._convert.joints.ends import end_fields, hinge_limits
from jolt_assets._convert.joints.links import Link
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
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
    if isinstance(source, dict):
        # Mirror-X mirrors an object's X as an axis of rotation and its Z as a direction, which is what these need.
        fields = source
        axes = [frame.axes[:, 0 if kind == "hinge" else 2] for frame in frames]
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


def _constraint_fields(constraint: Constraint, link: Link, log: Log) -> dict[str, Any]:
    fields: dict[str, Any] = {"collide": constraint.collide}
    if constraint.limits and constraint.limits[0] <= constraint.limits[1]:  # else Blender has none
        low, high = constraint.limits
        is_hinge = link.type == "hinge"
        fields["limits"] = hinge_limits(low, high, link.part, log) if is_hinge else rounded([low, high]).tolist()
    return fields
