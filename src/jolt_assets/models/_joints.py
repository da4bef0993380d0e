"""The six joints."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from jolt_assets.models._base import ENGINE_RANGE, NULLABLE, WRITTEN, Alternatives, Model, Record
from jolt_assets.models._drives import DAMPING, FREQUENCY
from jolt_assets.models._values import (
    ALONG_Y,
    ANY_NUMBER,
    HALF_TURN,
    NON_NEGATIVE,
    ORIGIN,
    Bool,
    HalfTurn,
    Key,
    NonNegative,
    Number,
    Positive,
    String,
    Vec3,
    Vector,
)

DEFAULT_JOINT_TYPE = "ball"

_Angles: TypeAlias = Annotated[tuple[float, float], Vector(HALF_TURN, 2)]
_Travel: TypeAlias = Annotated[tuple[float, float], Vector(ANY_NUMBER, 2)]
_Lengths: TypeAlias = Annotated[tuple[float, float], Vector(NON_NEGATIVE, 2)]

_EFFORT = "The most effort that it gives, above 0: N·m about a hinge's axis, N along a slider's."
_DRIVE = "Pulls body_a to a place, relative to body_b. Not with motor."
_LENGTH = "The distance [min, max] allowed between the anchors, in metres, 0 ≤ min ≤ max. Left out: "


class Motor(Model):
    """Moves a hinge or slider at a speed."""

    speed: Number = Field(
        description="The speed of body_a relative to body_b: rad/s about a hinge's axis, m/s along a slider's."
    )
    max_effort: Positive = Field(description=_EFFORT)


class _JointDrive(Model):
    max_effort: Positive = Field(description=_EFFORT)
    frequency: Annotated[Positive, ENGINE_RANGE] = Field(description=FREQUENCY)
    damping: Annotated[NonNegative, ENGINE_RANGE] = Field(description=DAMPING)


class HingeDrive(_JointDrive):
    """Pulls a hinge to an angle."""

    target: HalfTurn = Field(description="Degrees about the hinge's axis from its pose at creation, to ±180.")


class SliderDrive(_JointDrive):
    """Pulls a slider to a place."""

    target: Number = Field(description="Metres along the slider's axis from anchor_b to anchor_a.")


class Spring(Model):
    """Makes the length limits of a rope or spring soft."""

    frequency: Annotated[NonNegative, ENGINE_RANGE] = Field(
        default=0.0, description="The spring's natural frequency in Hz, 0 or more. 0 is rigid."
    )
    damping: Annotated[NonNegative, ENGINE_RANGE] = Field(default=0.5, description=DAMPING)


class JointBase(Record):
    """What every joint has."""

    type: String = Field(default=DEFAULT_JOINT_TYPE, description="The kind of joint.")
    body_a: Annotated[Key | None, NULLABLE] = Field(
        default=None, description="The key of a body, or root; null pins this end to the world."
    )
    body_b: Annotated[Key | None, NULLABLE] = Field(
        default=None, description="The key of another body, or root; null pins this end to the world."
    )
    anchor_a: Vec3 = Field(
        default=ORIGIN, description="A point in metres, in body_a's frame, or the asset's for a pin."
    )
    anchor_b: Vec3 = Field(
        default=ORIGIN, description="A point in metres, in body_b's frame, or the asset's for a pin."
    )
    axis_a: Vec3 = Field(
        default=ALONG_Y, description="A direction of any length but 0, in body_a's frame, or the asset's."
    )
    axis_b: Vec3 = Field(
        default=ALONG_Y, description="A direction of any length but 0, in body_b's frame, or the asset's."
    )
    collide: Bool = Field(default=False, description="Whether the two bodies collide with each other.")


class BallJoint(JointBase):
    """Holds two anchors together, and lets the bodies turn freely."""

    type: Literal["ball"] = "ball"


class WeldJoint(JointBase):
    """Holds two anchors together, and the bodies in the pose that they start in."""

    type: Annotated[Literal["weld"], WRITTEN] = "weld"


class AxisJoint(JointBase):
    """A joint that moves about or along one axis."""

    _alternatives = Alternatives((("motor",), ("drive",)))

    friction: Annotated[NonNegative, ENGINE_RANGE] = Field(
        default=0.0,
        description="Dry friction, 0 or more: N·m about a hinge's axis, N along a slider's. "
        "It acts only without a motor or drive.",
    )
    motor: Motor | None = Field(default=None, description="Moves body_a at a speed. Not with drive.")


class HingeJoint(AxisJoint):
    """Lets body_a turn about one axis. Its angle is 0 at creation."""

    type: Annotated[Literal["hinge"], WRITTEN] = "hinge"
    limits: Annotated[_Angles | None, ENGINE_RANGE] = Field(
        default=None, description="[min, max] in degrees about the axis, -180 ≤ min ≤ 0 ≤ max ≤ 180."
    )
    drive: HingeDrive | None = Field(default=None, description=_DRIVE)


class SliderJoint(AxisJoint):
    """Lets body_a move along one axis. Its travel is measured between the anchors."""

    type: Annotated[Literal["slider"], WRITTEN] = "slider"
    limits: _Travel | None = Field(default=None, description="[min, max] in metres along the axis, min ≤ max.")
    drive: SliderDrive | None = Field(default=None, description=_DRIVE)


class DistanceJoint(JointBase):
    """A joint that limits the distance between its anchors."""

    spring: Spring | None = Field(default=None, description="Left out: the length limits are rigid.")


class RopeJoint(DistanceJoint):
    """Keeps two anchors within a length."""

    type: Annotated[Literal["rope"], WRITTEN] = "rope"
    length: Annotated[_Lengths | None, ENGINE_RANGE] = Field(
        default=None, description=_LENGTH + "from 0 to the distance at creation."
    )


class SpringJoint(DistanceJoint):
    """Keeps two anchors at a length."""

    type: Annotated[Literal["spring"], WRITTEN] = "spring"
    length: Annotated[_Lengths | None, ENGINE_RANGE] = Field(
        default=None, description=_LENGTH + "the distance at creation."
    )


def _with_default_type(joint: Any) -> Any:
    return {"type": DEFAULT_JOINT_TYPE, **joint} if isinstance(joint, dict) else joint


Joint: TypeAlias = Annotated[
    BallJoint | HingeJoint | SliderJoint | WeldJoint | RopeJoint | SpringJoint,
    Field(discriminator="type"),
    BeforeValidator(_with_default_type),
]
