"""Conveyors, collision layers and world settings."""

from typing import Annotated, Literal

from pydantic import Field

from jolt_assets._base import limits
from jolt_assets.models._base import REQUIRED_KEY, Model, Record
from jolt_assets.models._values import Bool, Float32, Key, NonNegative, Number, Vec3, Whole

DEFAULT_LAYER = "default"


class Conveyor(Record):
    """Makes the top of a body carry what lies on it."""

    body: Key = Field(description="The key of a static or kinematic body that is no sensor, or root.")
    direction: Vec3 = Field(
        description="The way that the belt runs, in the frame that space names. Any length but 0; "
        "only the part along the body's top counts."
    )
    space: Literal["local", "world"] = Field(
        default="local", description="The frame of direction: the body's, or the world's."
    )
    speed: Number = Field(description="The speed of the surface in m/s along direction; negative reverses.")
    layers: list[Key] | None = Field(
        default=None, description="The keys of the layers whose bodies it carries. Left out: all."
    )
    center_objects: Bool = Field(default=False, description="Whether to steer cargo to the centre line.")
    center_strength: NonNegative = Field(
        default=100.0, description="The most force that centres cargo, in N across the belt, 0 or more."
    )
    align_rotation: Bool = Field(default=False, description="Whether to turn cargo square to the belt.")
    rotation_step: Annotated[float, Float32(above=limits.FLOAT32_UNDERFLOW, at_most=360)] = Field(
        default=90.0,
        description="Cargo turns to the nearest multiple of this many degrees about the body's Z axis. "
        "Above 0, up to 360.",
    )
    rotation_strength: NonNegative = Field(
        default=50.0,
        description="The most torque that turns cargo, in N·m about the body's Z axis, 0 or more.",
    )


class Layer(Record):
    """A collision layer. All layers collide unless one ignores the other."""

    key: Key = Field(description=REQUIRED_KEY.format("layers") + f" {DEFAULT_LAYER} is the built-in layer.")
    ignores: list[Key] = Field(
        default_factory=list, description="The keys of the layers that it passes through, both ways."
    )


class Settings(Model):
    """Settings of the whole world. A world takes them from one source only."""

    object_gravity: Vec3 = Field(default=(0.0, 0.0, -9.81), description="In m/s², in the world's frame.")
    character_gravity: Vec3 = Field(
        default=(0.0, 0.0, -12.0), description="For bodies with character set: in m/s², in the world's frame."
    )
    stepping_mode: Literal["fixed", "semi_fixed", "variable"] = Field(
        default="fixed", description="How the time of a frame is cut into steps."
    )
    fixed_frame_rate: Annotated[float, Float32(at_least=1, at_most=1000)] = Field(
        default=60.0, description="Steps per second, 1 to 1000."
    )
    max_sub_steps: Annotated[int, Whole(1, 100)] = Field(
        default=4, description="The most steps in one frame, 1 to 100."
    )
    max_bodies: Annotated[int, Whole(1, 2**23)] = Field(
        default=limits.DEFAULT_MAX_BODIES,
        description="The most bodies in the world, controls included: 1 to 8388608, the most that Jolt numbers.",
    )
