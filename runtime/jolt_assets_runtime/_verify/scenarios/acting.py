"""Each action of a scenario, as calls to the runtime."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, assert_never

import numpy as np

from jolt_assets._format import scenarios as actions
from jolt_assets._parts.controls import part_of
from jolt_assets.models._shared import ORIGIN
from jolt_assets_runtime._verify.engine import InvalidOperationError, Shape, Vector, as_vector, to_matrix
from jolt_assets_runtime._verify.scenarios.stage import Stage

if TYPE_CHECKING:
    from jolt_assets_runtime._verify.engine import Body, Control, Joint


def perform(action: actions.Action, stage: Stage) -> None:
    """Perform an action, or one step of a force. Raises PhysicsError if it can't be done."""
    match action:
        case actions.PushAction():
            _taken_hold_of(stage, action).move(_in_disc(action.to), action.speed)
        case actions.TurnAction():
            _turn(_taken_hold_of(stage, action), action)
        case actions.DriveAction():
            _let_go(stage.control(action.control)).drive_to(_in_disc(action.to))
        case actions.ReleaseAction():
            _let_go(stage.control(action.control))
        case actions.DropAction():
            _drop(stage, action)
        case actions.ForceAction():
            body = stage.body(action.body)
            body.add_force(action.force, _in_world(body, action.point))
        case actions.ImpulseAction():
            body = stage.body(action.body)
            body.add_impulse(action.impulse, _in_world(body, action.point))
        case actions.PlaceAction():
            body = stage.body(action.body)
            body.set_transform(action.position, action.rotation or body.rotation)
            if body.motion != "static":
                body.velocity = body.angular_velocity = ORIGIN
        case actions.RemoveAction():
            stage.body(action.body).destroy()
        case actions.RunConveyorAction():
            stage.conveyor(action.conveyor).speed = action.speed
        case actions.RunMotorAction():
            _run_motor(stage.joint(action.joint), action)
        case _:
            assert_never(action)


def _let_go(control: Control) -> Control:
    if control.is_grabbed:
        control.release()
    if control.is_driving:
        control.stop_driving()
    return control


def _taken_hold_of(stage: Stage, action: actions.HandAction) -> Control:
    control = _let_go(stage.control(action.control))
    control.grab(max_force=action.max_force)
    return control


def _in_disc(value: float | tuple[float, float]) -> float | tuple[float, float]:
    """Return a value with any tilt brought into the unit disc. One written with few digits may fall just outside."""
    if not isinstance(value, tuple) or (size := math.hypot(*value)) <= 1:
        return value
    return value[0] / size, value[1] / size


def _turn(control: Control, action: actions.TurnAction) -> None:
    part = part_of(control.settings)
    value = control.value
    assert not isinstance(value, tuple)
    degrees_per_unit = part.degrees_per_unit
    least, most = part.value_range
    goal = min(max(value + action.by / degrees_per_unit, least), most)
    control.move(goal, action.speed and action.speed / degrees_per_unit)


def _drop(stage: Stage, drop: actions.DropAction) -> None:
    body = stage.world.create_body(
        Shape.sphere(drop.radius) if drop.radius else Shape.box(drop.size or ORIGIN),
        drop.position,
        drop.rotation,
        motion="dynamic",
        mass=drop.mass,
        velocity=drop.velocity,
        friction=drop.friction,
        restitution=drop.restitution,
        ccd=drop.ccd,
        layer=drop.layer,
    )
    stage.add(drop.key, body)


def _in_world(body: Body, point: Vector | None) -> Vector | None:
    return point and as_vector(to_matrix(np.array(body.rotation)) @ point + body.position)


def _run_motor(joint: Joint, action: actions.RunMotorAction) -> None:
    power = getattr(joint.settings, "motor", None) or getattr(joint.settings, "drive", None)
    effort = action.max_effort or (power and power.max_effort)
    if effort is None:
        raise InvalidOperationError("no-motor", "the joint has no motor or drive, so the action needs `max_effort`")
    joint.update(motor={"speed": action.speed, "max_effort": effort})
