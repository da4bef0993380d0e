"""What a scenario does, and when."""

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from jolt_assets._format.scenarios.values import (
    BODY,
    CONTROL,
    JOINT,
    ROTATION,
    VALUE_UNITS,
    ControlValue,
    Rotation,
    Seconds,
)
from jolt_assets.models._base import WRITTEN, Alternatives, Model
from jolt_assets.models._values import (
    IDENTITY,
    ORIGIN,
    Bool,
    Fraction,
    Key,
    NonNegative,
    Number,
    Positive,
    Size,
    String,
    Vec3,
)
from jolt_assets.models._world import DEFAULT_LAYER

_POINT = "Where it acts, in metres in the body's frame. Left out: the centre of mass."


class ActionBase(Model):
    """What every action has."""

    _family = "action"

    type: Annotated[String, WRITTEN] = Field(description="The kind of action.")
    at: Seconds = Field(description="When it happens, in seconds from the start.")


class HandAction(ActionBase):
    """A hand takes hold of a control, and keeps hold until a release."""

    control: Key = Field(description=CONTROL)
    max_force: Positive = Field(default=200.0, description="The most that the hand exerts, in N, above 0.")


class PushAction(HandAction):
    """A hand moves a control to a value, and holds it there until a release."""

    type: Annotated[Literal["push"], WRITTEN] = "push"
    to: ControlValue = Field(default=1.0, description=f"The value to reach: {VALUE_UNITS}")
    speed: Positive | None = Field(
        default=None, description="In units of the value per second, above 0. Left out: the grip moves at up to 1 m/s."
    )


class TurnAction(HandAction):
    """A hand turns a lever, switch, knob, wheel or crank from where it is, and holds it until a release."""

    type: Annotated[Literal["turn"], WRITTEN] = "turn"
    by: Number = Field(description="Degrees; positive raises the value. The hand stops at the control's limit.")
    speed: Positive | None = Field(
        default=None, description="In degrees per second, above 0. Left out: the grip moves at up to 1 m/s."
    )


class DriveAction(ActionBase):
    """A program sends a control to a value with its own drive, until a release."""

    type: Annotated[Literal["drive"], WRITTEN] = "drive"
    control: Key = Field(description=CONTROL)
    to: ControlValue = Field(description="The value to reach: 0 to 1, or [x, y] in the unit disc for a joystick.")


class ReleaseAction(ActionBase):
    """Ends a push, turn or drive, and leaves the control to itself."""

    type: Annotated[Literal["release"], WRITTEN] = "release"
    control: Key = Field(description=CONTROL)


class DropAction(ActionBase):
    """Adds a dynamic box or ball."""

    _alternatives = Alternatives((("size",), ("radius",)), required=True)

    type: Annotated[Literal["drop"], WRITTEN] = "drop"
    key: Key = Field(description="What the scenario calls it. No other body or control may have this key.")
    position: Vec3 = Field(description="Of its centre, in metres, in the world's frame.")
    rotation: Rotation = Field(default=IDENTITY, description=ROTATION)
    size: Size | None = Field(default=None, description="For a box: full extents [x, y, z] in metres, each above 0.")
    radius: Positive | None = Field(default=None, description="For a ball: in metres, above 0.")
    mass: Positive | None = Field(default=None, description="In kg, above 0. Left out: 1000 kg/m³.")
    velocity: Vec3 = Field(default=ORIGIN, description="At the start, in m/s, in the world's frame.")
    friction: NonNegative = Field(default=0.2, description="0 or more.")
    restitution: Fraction = Field(default=0.0, description="0 to 1.")
    ccd: Bool = Field(default=False, description="Whether it is swept, so that it can't pass through thin things.")
    layer: Key = Field(default=DEFAULT_LAYER, description="The key of one of the asset's layers.")


class BodyAction(ActionBase):
    """An action on a body."""

    body: Key = Field(description=BODY)


class ForceAction(BodyAction):
    """Pushes a dynamic body for a while."""

    type: Annotated[Literal["force"], WRITTEN] = "force"
    until: Seconds = Field(description="When the force ends, in seconds from the start. It acts for a step at least.")
    force: Vec3 = Field(description="In N, in the world's frame.")
    point: Vec3 | None = Field(default=None, description=_POINT)


class ImpulseAction(BodyAction):
    """Strikes a dynamic body."""

    type: Annotated[Literal["impulse"], WRITTEN] = "impulse"
    impulse: Vec3 = Field(description="In N·s, in the world's frame.")
    point: Vec3 | None = Field(default=None, description=_POINT)


class PlaceAction(BodyAction):
    """Puts a body somewhere else, at rest."""

    type: Annotated[Literal["place"], WRITTEN] = "place"
    position: Vec3 = Field(description="Of its origin, in metres, in the world's frame.")
    rotation: Rotation | None = Field(default=None, description=f"{ROTATION} Left out: as it is.")


class RemoveAction(BodyAction):
    """Destroys a body, with its joints, controls and conveyor."""

    type: Annotated[Literal["remove"], WRITTEN] = "remove"


class RunConveyorAction(ActionBase):
    """Changes the speed of a conveyor."""

    type: Annotated[Literal["run_conveyor"], WRITTEN] = "run_conveyor"
    conveyor: String = Field(description="The key of one of the asset's conveyors, or the id of one that has no key.")
    speed: Number = Field(description="In m/s along its direction; 0 stops it, and negative reverses.")


class RunMotorAction(ActionBase):
    """Runs a motor on a hinge or slider, in place of any motor or drive that it has."""

    type: Annotated[Literal["run_motor"], WRITTEN] = "run_motor"
    joint: String = Field(description=JOINT)
    speed: Number = Field(description="Of body_a relative to body_b: rad/s for a hinge, m/s for a slider.")
    max_effort: Positive | None = Field(
        default=None, description="In N·m or N, above 0. Left out: that of the joint's motor or drive."
    )


Action: TypeAlias = Annotated[
    PushAction
    | TurnAction
    | DriveAction
    | ReleaseAction
    | DropAction
    | ForceAction
    | ImpulseAction
    | PlaceAction
    | RemoveAction
    | RunConveyorAction
    | RunMotorAction,
    Field(discriminator="type"),
]
