"""Rigid bodies and their options."""

from typing import Annotated

from pydantic import Field

from jolt_assets._base import limits
from jolt_assets.models._base import ENGINE_RANGE, REQUIRED_KEY, UPSTREAM_RANGE, Model, Record
from jolt_assets.models._shapes import Shape
from jolt_assets.models._values import (
    IDENTITY,
    ORIGIN,
    Bool,
    Fraction,
    Key,
    Motion,
    NonNegative,
    Number,
    Positive,
    Quaternion,
    Vec3,
)

ROOT_KEY = "root"


class ImpactSensor(Model):
    """Makes a body remember its latest impact."""

    min_value: NonNegative = Field(default=0.0, description="The least impulse that counts, in N·s, 0 or more.")


class BodyOptions(Model):
    """How a body moves and collides."""

    motion: Motion = Field(
        default="static",
        description="static never moves, kinematic is moved by a program, dynamic is moved by forces.",
    )
    mass: Annotated[Positive | None, ENGINE_RANGE] = Field(
        default=None, description=f"Mass in kg, above 0. Left out: the volume at {limits.DENSITY:g} kg/m³."
    )
    friction: Annotated[NonNegative, ENGINE_RANGE] = Field(
        default=0.2, description="Coefficient of friction, 0 or more. A contact uses the geometric mean."
    )
    restitution: Fraction = Field(default=0.0, description="Bounciness, 0 to 1. A contact uses the larger.")
    linear_damping: Annotated[NonNegative, ENGINE_RANGE] = Field(
        default=0.05, description="The share of its speed that the body loses, per second, 0 or more."
    )
    angular_damping: Annotated[NonNegative, ENGINE_RANGE] = Field(
        default=0.05, description="The share of its spin that the body loses, per second, 0 or more."
    )
    gravity_factor: Number = Field(default=1.0, description="Multiplies gravity; any number, 0 for none.")
    allow_sleeping: Bool = Field(default=True, description="Whether the body may fall asleep at rest.")
    sensor: Bool = Field(default=False, description="Whether the body reports contacts without pushing back.")
    ccd: Bool = Field(
        default=False,
        description="Whether to sweep the body, so that it cannot tunnel. Needs a dynamic body that is no "
        "sensor and has a positive inner radius.",
    )
    center_of_mass_offset: Vec3 = Field(
        default=ORIGIN, description="Moves the centre of mass by [x, y, z] metres, in the body's frame."
    )
    layer: Key = Field(default="default", description="The key of the body's collision layer.")
    impact_sensor: ImpactSensor | None = Field(default=None, description="Left out: impacts are not kept.")
    character: Bool = Field(default=False, description="Whether the body falls under the character gravity.")
    velocity: Vec3 = Field(
        default=ORIGIN,
        description="Initial velocity of the centre of mass in m/s, in the asset's frame; "
        f"up to {limits.MAX_LINEAR_SPEED:g} m/s.",
    )
    angular_velocity: Vec3 = Field(
        default=ORIGIN,
        description=f"Initial spin in rad/s, in the asset's frame; up to {limits.MAX_ANGULAR_SPEED:.2f} rad/s.",
    )


class Body(BodyOptions, Record):
    """A body besides the root, with shapes of its own."""

    key: Key = Field(description=REQUIRED_KEY.format("bodies") + f" Not {ROOT_KEY}.")
    position: Vec3 = Field(default=ORIGIN, description="The body's origin in metres, in the asset's frame.")
    rotation: Quaternion = Field(
        default=IDENTITY, description="A unit quaternion [x, y, z, w] from the body's frame to the asset's."
    )
    shapes: Annotated[list[Shape], UPSTREAM_RANGE] = Field(
        min_length=1,
        max_length=limits.MAX_SHAPES_PER_BODY,
        description=f"The body's shapes, 1 to {limits.MAX_SHAPES_PER_BODY}. Several make a compound.",
    )
