"""The controls: moving parts with bodies of their own."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from jolt_assets._base import limits
from jolt_assets.models._base import (
    DIMENSION,
    ID,
    REQUIRED_KEY,
    UPSTREAM,
    UPSTREAM_RANGE,
    WRITTEN,
    Alternatives,
    Mark,
    Record,
    new_id,
)
from jolt_assets.models._drives import (
    AngularDetent,
    AngularDrive,
    AnyDetent,
    AnyDrive,
    JoystickDetent,
    LinearDetent,
    LinearDrive,
    PeriodicDetents,
)
from jolt_assets.models._shapes import Shape
from jolt_assets.models._values import (
    IDENTITY,
    ORIGIN,
    Bool,
    Float32,
    Fraction,
    HalfTurn,
    Key,
    NonNegative,
    Number,
    Positive,
    Quaternion,
    Size,
    String,
    Tilt,
    Uuid,
    Vec3,
    Whole,
)

_Length: TypeAlias = Annotated[Positive, DIMENSION]

_SIZE = "Full extents [x, y, z] of the moving box in metres along the control's axes, each above 0."
_DRIVE = "The motor that auto_return, or a program, uses to reach the target."
_DETENTS = f"Up to {limits.MAX_DETENTS} notches. They act only while auto_return is off."
_AUTO_RETURN = "Whether the drive always pulls the control to its target."
_INITIAL_VALUE = "The value at creation, 0 to 1."
_TARGET = "The value that auto_return pulls towards, 0 to 1."
_DISC_RADIUS = "Radius of the moving cylinder in metres about the control's Z axis, above 0."
_DISC_HEIGHT = "Full height of the moving cylinder in metres along the control's Z axis, above 0."


class ControlBase(Record):
    """What every control has."""

    id: Annotated[Uuid, WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(default_factory=new_id, description=ID)
    key: Annotated[Key, UPSTREAM, UPSTREAM_RANGE] = Field(description=REQUIRED_KEY.format("controls"))
    type: Annotated[String, WRITTEN, UPSTREAM] = Field(description="The kind of control.")
    position: Annotated[Vec3, WRITTEN, UPSTREAM] = Field(
        default=ORIGIN,
        description="In metres, in the asset's frame: the pivot, or the centre of a button or pull handle "
        "at value 0, or of a slider at mid-travel.",
    )
    rotation: Annotated[Quaternion, WRITTEN, UPSTREAM] = Field(
        default=IDENTITY,
        description="A unit quaternion [x, y, z, w] from the control's frame, at angle 0, to the asset's.",
    )
    mass: Annotated[Positive, UPSTREAM, DIMENSION] = Field(description="Mass of the moving part in kg, above 0.")
    resistance: Annotated[NonNegative, WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default=0.0,
        description="Dry friction, 0 or more: N along the travel, or N·m about the pivot. "
        "It acts only while no motor does.",
    )
    parent_body: Key | None = Field(
        default=None,
        description="The key of the body that it is mounted on. Left out, with no parent_control: "
        "the root body, or the world if there is none.",
    )
    parent_control: Key | None = Field(
        default=None,
        description="The key of the control that it rides on, in place of a body. "
        "Its own pose is given as if that control stood at its position and rotation.",
    )
    shapes: list[Shape] = Field(
        default_factory=list,
        max_length=limits.MAX_SHAPES_PER_BODY,
        description=f"Up to {limits.MAX_SHAPES_PER_BODY} convex shapes in the control's frame, "
        "which collide in place of its built-in part.",
    )


class _ScalarControl(ControlBase):
    initial_value: Annotated[Fraction, WRITTEN] = Field(default=0.0, description=_INITIAL_VALUE)
    auto_return: Annotated[Bool, WRITTEN, UPSTREAM] = Field(default=False, description=_AUTO_RETURN)
    target: Annotated[Fraction, WRITTEN, UPSTREAM] = Field(default=0.0, description=_TARGET)


class LinearControl(_ScalarControl):
    """A control that slides."""

    size: Annotated[Size, DIMENSION] = Field(description=_SIZE)
    travel: _Length = Field(description="Metres from value 0 to value 1 along the moving axis, above 0.")
    drive: Annotated[LinearDrive, UPSTREAM] = Field(description=_DRIVE)
    detents: Annotated[list[LinearDetent], WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default_factory=list, max_length=limits.MAX_DETENTS, description=_DETENTS
    )


class Button(LinearControl):
    """A box that is pushed in along its -Z axis."""

    type: Annotated[Literal["button"], WRITTEN] = "button"
    size: Annotated[Size, UPSTREAM, DIMENSION] = Field(description=_SIZE)
    travel: Annotated[_Length, UPSTREAM] = Field(
        description="Metres from value 0 to value 1 along the control's -Z axis, above 0."
    )
    initial_value: Annotated[Fraction, WRITTEN, UPSTREAM] = Field(default=0.0, description=_INITIAL_VALUE)
    auto_return: Annotated[Bool, WRITTEN, UPSTREAM] = Field(default=True, description=_AUTO_RETURN)
    pressed_threshold: Annotated[Fraction, WRITTEN, UPSTREAM] = Field(
        default=0.8, description="The value at which it reads as pressed: above released_threshold, up to 1."
    )
    released_threshold: Annotated[Fraction, WRITTEN, UPSTREAM] = Field(
        default=0.6, description="The value at which it reads as released: from 0, below pressed_threshold."
    )


class PullHandle(LinearControl):
    """A box that is pulled out along its +Z axis."""

    type: Annotated[Literal["pull_handle"], WRITTEN] = "pull_handle"


class Slider(LinearControl):
    """A box that slides along its +Y axis, centred on its position at value 0.5."""

    type: Annotated[Literal["slider"], WRITTEN] = "slider"


class AngularControl(_ScalarControl):
    """A control that turns between two angles."""

    drive: Annotated[AngularDrive, UPSTREAM] = Field(description=_DRIVE)
    detents: Annotated[list[AngularDetent], WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default_factory=list, max_length=limits.MAX_DETENTS, description=_DETENTS
    )


class _Arm(AngularControl):
    size: Annotated[Size, DIMENSION] = Field(description=_SIZE + " It rises from the pivot along +Z.")
    min_angle: HalfTurn = Field(
        description="Degrees about the control's X axis at value 0: from -180, below max_angle."
    )
    max_angle: HalfTurn = Field(
        description="Degrees about the control's X axis at value 1: above min_angle, up to 180."
    )


class Lever(_Arm):
    """A box that rises from its pivot along +Z and swings about X."""

    type: Annotated[Literal["lever"], WRITTEN] = "lever"


class Switch(_Arm):
    """A lever whose drive snaps it to the nearest of its positions."""

    type: Annotated[Literal["switch"], WRITTEN] = "switch"
    positions: Annotated[int, Whole(limits.MIN_SWITCH_POSITIONS, limits.MAX_SWITCH_POSITIONS), WRITTEN] = Field(
        default=2,
        description=f"{limits.MIN_SWITCH_POSITIONS} to {limits.MAX_SWITCH_POSITIONS} positions, "
        "evenly spaced from value 0 to value 1.",
    )


class Knob(AngularControl):
    """A cylinder that turns about its Z axis, over several turns if need be."""

    type: Annotated[Literal["knob"], WRITTEN] = "knob"
    radius: _Length = Field(description=_DISC_RADIUS)
    height: _Length = Field(description=_DISC_HEIGHT)
    min_angle: Number = Field(description="Degrees about the control's Z axis at value 0, below max_angle.")
    max_angle: Number = Field(description="Degrees about the control's Z axis at value 1, above min_angle.")


class Joystick(ControlBase):
    """A stick that rises from its pivot along +Z and tilts towards +X and +Y."""

    type: Annotated[Literal["joystick"], WRITTEN] = "joystick"
    radius: _Length = Field(description=_DISC_RADIUS)
    height: _Length = Field(description="Metres from the pivot to the tip, along the control's Z, above 0.")
    max_angle: Annotated[float, Float32(above=limits.FLOAT32_UNDERFLOW, below=90)] = Field(
        description="Degrees from the control's Z axis at full tilt: above 0, below 90."
    )
    initial_value: Annotated[Tilt, WRITTEN] = Field(
        default=(0.0, 0.0), description="The tilt [x, y] at creation, in the unit disc."
    )
    auto_return: Annotated[Bool, WRITTEN, UPSTREAM] = Field(default=True, description=_AUTO_RETURN)
    target: Annotated[Tilt, WRITTEN, Mark.UPSTREAM_NAME] = Field(
        default=(0.0, 0.0), description="The tilt [x, y] that auto_return pulls towards, in the unit disc."
    )
    drive: Annotated[AngularDrive, UPSTREAM] = Field(description=_DRIVE)
    detents: Annotated[list[JoystickDetent], WRITTEN, UPSTREAM, UPSTREAM_RANGE] = Field(
        default_factory=list, max_length=limits.MAX_DETENTS, description=_DETENTS
    )


class RotaryControl(ControlBase):
    """A control that turns about its Z axis and counts its turns. Its value is in degrees."""

    _alternatives = Alternatives((("min_angle", "max_angle"),))

    initial_angle: Number | None = Field(
        default=None,
        description="Degrees about the control's Z axis at creation, within the limits. "
        "Left out: 0, or the limit nearest to it.",
    )
    min_angle: Number | None = Field(
        default=None, description="The lower limit in degrees about the control's Z axis, below max_angle."
    )
    max_angle: Number | None = Field(
        default=None, description="The upper limit in degrees about the control's Z axis, above min_angle."
    )
    periodic_detents: Annotated[PeriodicDetents | None, UPSTREAM] = Field(
        default=None, description="Evenly spaced notches. Leave the field out to have none."
    )


class Wheel(RotaryControl):
    """A cylinder that turns about its Z axis."""

    type: Annotated[Literal["wheel"], WRITTEN] = "wheel"
    radius: _Length = Field(description=_DISC_RADIUS)
    height: _Length = Field(description=_DISC_HEIGHT)


class Crank(RotaryControl):
    """A handle at the end of an arm that turns about its Z axis."""

    type: Annotated[Literal["crank"], WRITTEN] = "crank"
    radius: _Length = Field(description="Metres from the control's Z axis to the handle's, above 0.")
    handle_radius: _Length = Field(description="Radius of the handle in metres about its own axis, above 0.")
    handle_height: _Length = Field(
        description="Full height of the handle in metres along the control's Z axis, above 0."
    )


class AnyControl(ControlBase):
    """What can be checked of a control whose type we do not know."""

    size: Annotated[Size | None, DIMENSION] = None
    travel: Annotated[Positive | None, DIMENSION] = None
    radius: Annotated[Positive | None, DIMENSION] = None
    height: Annotated[Positive | None, DIMENSION] = None
    auto_return: Annotated[Bool | None, UPSTREAM] = None
    drive: Annotated[AnyDrive | None, UPSTREAM] = None
    detents: Annotated[list[AnyDetent], UPSTREAM, UPSTREAM_RANGE] = Field(
        default_factory=list, max_length=limits.MAX_DETENTS
    )
    periodic_detents: Annotated[PeriodicDetents | None, UPSTREAM] = None


Control: TypeAlias = Annotated[
    Button | PullHandle | Slider | Lever | Switch | Knob | Joystick | Wheel | Crank,
    Field(discriminator="type"),
]
