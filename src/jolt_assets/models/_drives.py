"""The motors that hold a control: drives, detents and periodic detents."""

from typing import Annotated, TypeAlias

from pydantic import Field

from jolt_assets._base import limits
from jolt_assets.models._base import UPSTREAM, UPSTREAM_RANGE, Model
from jolt_assets.models._values import Float32, Fraction, NonNegative, Positive, SignedFraction, Whole

_Positive: TypeAlias = Annotated[Positive, UPSTREAM, UPSTREAM_RANGE]
_Damping: TypeAlias = Annotated[NonNegative, UPSTREAM, UPSTREAM_RANGE]
_ReleaseAngle: TypeAlias = Annotated[
    float, Float32(above=limits.FLOAT32_UNDERFLOW, below=limits.MAX_RELEASE_ANGLE), UPSTREAM, UPSTREAM_RANGE
]

FREQUENCY = "The spring's natural frequency in Hz, above 0. Higher is stiffer."
DAMPING = "The spring's damping ratio, 0 or more: 0 swings, 1 just settles."
_FORCE = "The most force that the motor gives, in N along the control's travel, above 0."
_TORQUE = "The most torque that the motor gives, in N·m about the control's pivot, above 0."
_VALUE = "Where the detent lies, as a value of the control from 0 to 1. Unique in its list."


class _Spring(Model):
    frequency: _Positive = Field(description=FREQUENCY)
    damping: _Damping = Field(description=DAMPING)


class LinearDrive(_Spring):
    """The position motor of a button, slider or pull handle."""

    max_force: _Positive = Field(description=_FORCE)


class AngularDrive(_Spring):
    """The position motor of a lever, switch, knob or joystick."""

    max_torque: _Positive = Field(description=_TORQUE)


class _Detent(_Spring):
    capture_range: _Positive = Field(
        description="The detent takes hold within this distance, in the control's value units. "
        "Above 0 and below release_range."
    )
    release_range: _Positive = Field(
        description="The detent lets go beyond this distance, in the control's value units. Above capture_range."
    )


class LinearDetent(_Detent):
    """A notch of a button, slider or pull handle."""

    value: Annotated[Fraction, UPSTREAM] = Field(description=_VALUE)
    max_force: _Positive = Field(description=_FORCE)


class AngularDetent(_Detent):
    """A notch of a lever, switch or knob."""

    value: Annotated[Fraction, UPSTREAM] = Field(description=_VALUE)
    max_torque: _Positive = Field(description=_TORQUE)


class JoystickDetent(_Detent):
    """A notch of a joystick. [x, y] lies in the unit disc, and is unique in its list."""

    x: Annotated[SignedFraction, UPSTREAM] = Field(
        description="Tilt towards the control's +X, as a share of max_angle from -1 to 1."
    )
    y: Annotated[SignedFraction, UPSTREAM] = Field(
        description="Tilt towards the control's +Y, as a share of max_angle from -1 to 1."
    )
    max_torque: _Positive = Field(description=_TORQUE)


class AnyDrive(_Spring):
    """What can be checked of the drive of an unknown control."""

    max_force: Annotated[Positive | None, UPSTREAM, UPSTREAM_RANGE] = Field(default=None, description=_FORCE)
    max_torque: Annotated[Positive | None, UPSTREAM, UPSTREAM_RANGE] = Field(default=None, description=_TORQUE)


class AnyDetent(_Detent, AnyDrive):
    """What can be checked of a detent of an unknown control."""


class PeriodicDetents(_Spring):
    """Evenly spaced notches of a wheel or crank, one step = 360° / count apart."""

    count: Annotated[int, Whole(1, limits.MAX_PERIODIC_DETENTS), UPSTREAM, UPSTREAM_RANGE] = Field(
        description=f"Notches in a full turn, 1 to {limits.MAX_PERIODIC_DETENTS}."
    )
    capture_angle: _Positive = Field(
        description="A notch takes hold within this many degrees. Above 0, and at most half a step."
    )
    release_angle: _ReleaseAngle = Field(
        description="A notch lets go beyond this many degrees. Above capture_angle, and below both one "
        f"step and {limits.MAX_RELEASE_ANGLE:g}."
    )
    max_torque: _Positive = Field(description=_TORQUE)
