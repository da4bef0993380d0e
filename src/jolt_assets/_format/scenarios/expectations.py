"""What a scenario expects to see."""

from __future__ import annotations

from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from jolt_assets._base.limits import MAX_SCENARIO_STEPS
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
from jolt_assets.models._base import NULLABLE, WRITTEN, Model
from jolt_assets.models._values import Bool, Key, NonNegative, Number, String, Vec3, Whole

_Index: TypeAlias = Annotated[int, Whole(-(2**24), 2**24)]


class ExpectationBase(Model):
    """What every expectation has."""

    _family = "expectation"
    _claims: ClassVar[tuple[str, ...]] = ()
    """The fields of which it needs at least one, or it could never fail."""

    type: Annotated[String, WRITTEN] = Field(description="The kind of expectation.")
    name: String | None = Field(default=None, description="What it proves, for people. A finding quotes it.")


class TimedExpectation(ExpectationBase):
    """Something that is so at a moment, or all through a span."""

    at: Seconds = Field(description="When it is checked, in seconds from the start, after that moment's actions.")
    until: Seconds | None = Field(default=None, description="If given, it must hold after every step up to this time.")


class CountedExpectation(ExpectationBase):
    """Something that happens within a span."""

    after: Seconds = Field(default=0.0, description="When counting begins, in seconds from the start.")
    until: Seconds | None = Field(default=None, description="When counting ends. Left out: the end of the scenario.")
    count: Annotated[int, Whole(0, MAX_SCENARIO_STEPS)] | None = Field(
        default=None, description="Exactly how often; 0 is never. Left out: at least once."
    )


class BoundedExpectation(TimedExpectation):
    """A value is near another, or within bounds."""

    _claims = ("equals", "at_least", "at_most")

    tolerance: NonNegative | None = Field(
        default=None,
        description="How far it may be from equals. Left out: 1 for degrees, 0.01 for metres, and otherwise 0.02.",
    )
    at_least: Number | None = Field(default=None, description="The least value; for a joystick, of its tilt's length.")
    at_most: Number | None = Field(default=None, description="The greatest value; for a joystick, as at_least.")


class ValueExpectation(BoundedExpectation):
    """A control has a value."""

    type: Annotated[Literal["value"], WRITTEN] = "value"
    control: Key = Field(description=CONTROL)
    equals: ControlValue = Field(default=None, description=VALUE_UNITS)


class JointValueExpectation(BoundedExpectation):
    """A joint has an angle, a travel or a length."""

    type: Annotated[Literal["joint_value"], WRITTEN] = "joint_value"
    joint: String = Field(description=JOINT)
    equals: Number | None = Field(
        default=None,
        description="A hinge's degrees within ±180, or a slider's metres; for the rest, metres between the anchors.",
    )


class StateExpectation(TimedExpectation):
    """A button is pressed, a switch is in a position, or a detent holds a control."""

    _claims = ("pressed", "switch_position", "detent", "in_detent")

    type: Annotated[Literal["state"], WRITTEN] = "state"
    control: Key = Field(description=CONTROL)
    pressed: Bool | None = Field(default=None, description="Whether a button reads as pressed.")
    switch_position: _Index | None = Field(default=None, description="A switch's nearest position, from 0.")
    in_detent: Bool | None = Field(default=None, description="Whether any detent holds it.")
    detent: _Index | None = Field(
        default=None, description="The detent that holds it, from 0. A periodic one's is its angle over the step."
    )


class EventExpectation(CountedExpectation):
    """A control raises an event."""

    type: Annotated[Literal["event"], WRITTEN] = "event"
    control: Key = Field(description=CONTROL)
    event: Literal["pressed", "released", "detent_captured", "detent_released", "switched"] = Field(
        description="The kind of event."
    )
    index: _Index | None = Field(default=None, description="Counts only this detent, or this position of a switch.")


class CollisionExpectation(CountedExpectation):
    """Two bodies begin to touch, or part. Either may be a sensor."""

    type: Annotated[Literal["collision"], WRITTEN] = "collision"
    body: Key = Field(description=BODY)
    other: Key | None = Field(default=None, description="The body that it meets, named as body is. Left out: any.")
    event: Literal["enter", "exit"] = Field(
        default="enter", description="As in Jolt, a pair also exits when it falls asleep, and enters when it wakes."
    )


class PoseExpectation(TimedExpectation):
    """A body is in a place, or turned a certain way."""

    _claims = ("position", "at_least", "at_most", "rotation", "up")

    type: Annotated[Literal["pose"], WRITTEN] = "pose"
    body: Key = Field(description=BODY)
    position: Vec3 | None = Field(default=None, description="Of its origin, in metres, in the world's frame.")
    tolerance: NonNegative = Field(default=0.03, description="How far it may be from position, in metres.")
    at_least: Vec3 | None = Field(default=None, description="The least x, y and z of its origin, in metres.")
    at_most: Vec3 | None = Field(default=None, description="The greatest x, y and z of its origin, in metres.")
    rotation: Rotation | None = Field(default=None, description=ROTATION)
    up: Vec3 | None = Field(default=None, description="Where its +Z axis points, in the world. Any length but 0.")
    angle_tolerance: NonNegative = Field(default=2.0, description="How far it may be from rotation or up, in degrees.")


class MotionExpectation(TimedExpectation):
    """A body moves at a velocity, or sleeps."""

    _claims = ("velocity", "angular_velocity", "asleep")

    type: Annotated[Literal["motion"], WRITTEN] = "motion"
    body: Key = Field(description=BODY)
    velocity: Vec3 | None = Field(default=None, description="Of its centre of mass, in m/s, in the world's frame.")
    angular_velocity: Vec3 | None = Field(default=None, description="In rad/s about the world's axes.")
    tolerance: NonNegative = Field(default=0.05, description="How far each may be off, in m/s or rad/s.")
    asleep: Bool | None = Field(default=None, description="Whether it is asleep. A static body always is.")


class RayExpectation(TimedExpectation):
    """A ray hits a body first, or nothing. It hits sensors, and passes through the backs of triangles."""

    type: Annotated[Literal["ray"], WRITTEN] = "ray"
    start: Vec3 = Field(description="In metres, in the world's frame.")
    end: Vec3 = Field(description="In metres, in the world's frame.")
    layers: list[Key] | None = Field(default=None, description="The keys of the layers that it sees. Left out: all.")
    hit: Annotated[Key | None, NULLABLE] = Field(description=f"{BODY} null: it hits nothing.")
    distance: NonNegative | None = Field(default=None, description="From start to the hit, in metres.")
    tolerance: NonNegative = Field(default=0.03, description="How far it may be from distance, in metres.")
    normal: Vec3 | None = Field(default=None, description="Of the surface at the hit. Any length but 0.")
    angle_tolerance: NonNegative = Field(default=2.0, description="How far it may be from normal, in degrees.")


Expectation: TypeAlias = Annotated[
    ValueExpectation
    | JointValueExpectation
    | StateExpectation
    | EventExpectation
    | CollisionExpectation
    | PoseExpectation
    | MotionExpectation
    | RayExpectation,
    Field(discriminator="type"),
]
