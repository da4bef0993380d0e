"""A joint as two nodes, one on each body.

The extension measures the connected node relative to the joint's own, so those are our ends a and b. A hinge turns
about their X and a slider runs along their Z, which is glTF's Y: mirror-X changes the sign of neither.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from jolt_assets import models
from jolt_assets._export.bodies import PlacedBody
from jolt_assets._export.extras import flattened, identity, known_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.space import Space, tidy
from jolt_assets._geometry.effective_mass import mass_between
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.rotations import swing, turn_onto
from jolt_assets._geometry.vectors import unit
from jolt_assets.models._joints import JointBase

_ALL_AXES = [0, 1, 2]
_HINGE_AXIS = 0  # in glTF
_SLIDER_AXIS = 1
# Jolt's motors and friction give their full effort at any error in speed, and a damper at this one, in m/s or rad/s.
_SPEED_ERROR = 0.01


def add_joint(
    glb: Glb, space: Space, joint: models.Joint, order: int, bodies: Mapping[str, tuple[PlacedBody, int]]
) -> None:
    """Add a joint's two nodes. `bodies` has each body with its node, by key."""
    ends = [None if key is None else bodies[key] for key in (joint.body_a, joint.body_b)]
    frames = _frames(joint, *(end[0].frame if end else Frame() for end in ends))
    outer = [end[0].node_frame if end else Frame() for end in ends]
    name = joint.name or joint.key or joint.type
    fields = known_fields(joint, without=set(JointBase.model_fields) - {"collide"}, defaults=False)
    properties = {**identity(joint, order), "joint": joint.type, **flattened(fields, "joint_")}
    own, connected = (
        glb.add_node(label, end[1] if end else glb.dialect.world_node(glb), space.pose(body.inverse() @ frame), extras)
        for label, extras, end, body, frame in (
            (name, properties, ends[1], outer[1], frames[1]),
            (f"{name} end", {"end_of": joint.id}, ends[0], outer[0], frames[0]),
        )
    )
    if isinstance(joint, models.RopeJoint | models.SpringJoint):
        description = {"limits": [_distance_limit(joint, frames, [end and _dynamic_mass(end[0]) for end in ends])]}
    elif isinstance(joint, models.HingeJoint | models.SliderJoint):
        description = _axis_description(joint)
    else:
        locked = ("linear", "angular") if joint.type == "weld" else ("linear",)
        description = {"limits": [_lock(kind, _ALL_AXES) for kind in locked]}
    link = {"connectedNode": connected, "joint": glb.share("physicsJoints", description)}
    glb.set_physics(own, "joint", {**link, "enableCollision": joint.collide})


def _frames(joint: models.Joint, body_a: Frame, body_b: Frame) -> tuple[Frame, Frame]:
    """Return the frames of a joint's ends in the asset's. They have no twist between them, so a hinge starts at 0."""
    axes_a = axes_b = body_b.axes
    if joint.type in ("hinge", "slider"):
        axis_b = unit(np.array(joint.axis_b))
        axes_b = body_b.axes @ turn_onto(0 if joint.type == "hinge" else 2, axis_b)
        axes_a = swing(body_b.axes @ axis_b, body_a.axes @ unit(np.array(joint.axis_a))) @ axes_b
    anchor_a = body_a.position + body_a.axes @ joint.anchor_a
    anchor_b = body_b.position + body_b.axes @ joint.anchor_b
    return Frame(anchor_a, axes_a), Frame(anchor_b, axes_b)


def _lock(kind: str, axes: list[int]) -> Json:
    return {f"{kind}Axes": axes, "min": 0.0, "max": 0.0}


def _axis_description(joint: models.HingeJoint | models.SliderJoint) -> Json:
    is_hinge = joint.type == "hinge"
    free, locked, axis = ("angular", "linear", _HINGE_AXIS) if is_hinge else ("linear", "angular", _SLIDER_AXIS)
    scale = math.radians(1) if is_hinge else 1.0
    limits = [_lock(locked, _ALL_AXES), _lock(free, [other for other in _ALL_AXES if other != axis])]
    low, high = joint.limits or (-math.inf, math.inf)
    if joint.limits and not (is_hinge and joint.limits == (-180, 180)):  # Jolt takes the whole circle for no limit
        limits.append({f"{free}Axes": [axis], "min": low * scale, "max": high * scale})
    drive: Json = {"type": free, "axis": axis}
    if spring := joint.drive:
        drive |= {"mode": "acceleration", "maxForce": spring.max_effort, "velocityTarget": 0.0}
        drive |= {"positionTarget": min(max(spring.target, low), high) * scale, **_spring(spring, 1.0)}
    elif joint.motor or joint.friction:  # friction is a motor at rest, as in Jolt
        speed, effort = (joint.motor.speed, joint.motor.max_effort) if joint.motor else (0.0, joint.friction)
        damping = tidy(effort / _SPEED_ERROR / min(abs(speed) or 1, 1))
        drive |= {"mode": "force", "maxForce": effort, "velocityTarget": speed, "damping": damping}
    else:
        return {"limits": limits}
    return {"limits": limits, "drives": [drive]}


def _distance_limit(
    joint: models.RopeJoint | models.SpringJoint, frames: tuple[Frame, Frame], masses: list[MassProperties | None]
) -> Json:
    anchors = [frame.position for frame in frames]
    distance = tidy(math.dist(*anchors))
    low, high = joint.length or (0.0 if joint.type == "rope" else distance, distance)
    limit = {"linearAxes": _ALL_AXES, "min": low, "max": high}
    if joint.spring and joint.spring.frequency and (mass := mass_between(masses, anchors)):
        return limit | _spring(joint.spring, mass)
    return limit


def _spring(spring: models.Spring | models.HingeDrive | models.SliderDrive, mass: float) -> Json:
    omega = math.tau * spring.frequency
    return {"stiffness": tidy(mass * omega**2), "damping": tidy(2 * mass * spring.damping * omega)}


def _dynamic_mass(body: PlacedBody) -> MassProperties | None:
    """Return a dynamic body's mass properties in the asset's frame, or None for any other body."""
    if body.mass is None or body.options.motion != "dynamic":
        return None
    return body.mass.placed(body.frame.position, body.frame.quaternion())
