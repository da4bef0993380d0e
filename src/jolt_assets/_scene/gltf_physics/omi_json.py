"""The JSON of OMI's physics extensions in each spelling, and what it is in the terms of the Khronos ones.

docs/godot.md says who writes which spelling.
"""

from __future__ import annotations

import math
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, field_validator, model_validator

from jolt_assets._scene.gltf_json import Items, JsonPart
from jolt_assets._scene.gltf_physics import khr_json as khr
from jolt_assets._scene.gltf_physics.references import (
    FilterIndex,
    Index,
    MaterialIndex,
    MeshIndex,
    NodeIndex,
    ShapeIndex,
    into,
)
from jolt_assets.models._values import ORIGIN, Bool, NonNegative, Number, Positive, Size, String, Vec3

_RADIUS = 0.5
_FULL_HEIGHT = 2.0
_MID_HEIGHT = 1.0
_MASS = 1.0
_MOTION_OF = {"character": "kinematic", "rigid": "dynamic", "vehicle": "dynamic"}
# Godot's joint add-on writes its solver's bias or softness as a stiffness. As a spring's, so little would hold nothing.
_MOST_BIAS = 1.0
_IDEAL_DAMPING = 1e9  # gives a motor its full force at any error in speed


def _none_if_negative(value: Any) -> Any:
    return None if isinstance(value, int | float) and value < 0 else value


_OR_MINUS_ONE = BeforeValidator(lambda index: None if index == -1 else index)
_OR_ENDLESS = BeforeValidator(lambda value: None if value in (math.inf, -math.inf, "Infinity") else value)
_Bound: TypeAlias = Annotated[Number | None, _OR_ENDLESS]
_Strength: TypeAlias = Annotated[_Bound, BeforeValidator(_none_if_negative)]
_Axes: TypeAlias = Annotated[list[khr.Axis], Field(max_length=3)]


class Dimensions(JsonPart):
    size: Size = (1.0, 1.0, 1.0)
    extents: Size | None = None
    """Half the size, in the first draft of `OMI_collider`."""
    radius: Positive | None = None
    radius_top: NonNegative | None = None
    radius_bottom: NonNegative | None = None
    height: NonNegative | None = None
    mesh: Annotated[MeshIndex | None, _OR_MINUS_ONE] = None
    is_trigger: Bool | None = None

    @property
    def has_two_radii(self) -> bool:
        return self.radius_top is not None or self.radius_bottom is not None


class Shape(Dimensions):
    """A shape, with its dimensions under the name of its type or, in the older spelling, beside that."""

    type: String
    box: Dimensions | None = None
    sphere: Dimensions | None = None
    capsule: Dimensions | None = None
    cylinder: Dimensions | None = None
    convex: Dimensions | None = None
    trimesh: Dimensions | None = None

    @model_validator(mode="after")
    def _has_a_volume(self) -> Self:
        if self.type in ("capsule", "cylinder"):
            height, top, bottom = self._round()
            if not (top or bottom) or (self.type == "cylinder" and not height):
                raise ValueError(f"the {self.type} has no volume")
        return self

    @property
    def dimensions(self) -> Dimensions:
        nested = vars(self).get(self.type)
        return nested if isinstance(nested, Dimensions) else self

    @property
    def has_unclear_height(self) -> bool:
        """Whether it is a capsule with no radius, whose spelling would tell which height is meant."""
        own = self.dimensions
        has_radius = own.has_two_radii or own.radius is not None
        return self.type == "capsule" and own is not self and own.height is not None and not has_radius

    def as_khr(self) -> khr.Shape:
        own = self.dimensions
        kind = "convex" if self.type == "hull" else self.type
        fields: dict[str, Any] = {}
        if kind == "box":
            fields[kind] = khr.Box.model_construct(size=[2 * half for half in own.extents] if own.extents else own.size)
        elif kind == "sphere":
            fields[kind] = khr.Sphere(radius=own.radius or _RADIUS)
        elif kind in ("capsule", "cylinder"):
            height, top, bottom = self._round()
            fields[kind] = khr.Round.model_construct(height=height, radius_top=top, radius_bottom=bottom)
        elif kind in ("convex", "trimesh", "mesh") and own.mesh is not None:
            fields[kind] = khr.MeshShape.model_construct(mesh=own.mesh)
        return khr.Shape.model_construct(type=kind, **fields)

    def _round(self) -> tuple[float, float, float]:
        """Return the distance between the centres of its ends, the top radius and the bottom one."""
        own = self.dimensions
        radius = own.radius or _RADIUS
        top, bottom = (radius if end is None else end for end in (own.radius_top, own.radius_bottom))
        # The change that gave a capsule two radii also took the caps out of its height.
        if self.type == "capsule" and (own.has_two_radii or self.has_unclear_height):
            return _MID_HEIGHT if own.height is None else own.height, top, bottom
        height = _FULL_HEIGHT if own.height is None else own.height
        if self.type == "cylinder":
            return height, top, bottom
        radius = min(radius, height / 2)  # as Godot narrows one that is too short
        return height - 2 * radius, radius, radius


class Filter(khr.Filter):
    @field_validator("collide_with_systems")
    @classmethod
    def _all_if_empty(cls, systems: list[str] | None) -> list[str] | None:
        return systems or None


class Limit(JsonPart):
    """A limit, which may be on linear and angular axes at once."""

    linear_axes: _Axes = Field(default_factory=list)
    angular_axes: _Axes = Field(default_factory=list)
    min: _Bound = None
    max: _Bound = None
    stiffness: _Strength = None
    damping: Annotated[NonNegative | None, _OR_ENDLESS] = None

    @property
    def has_bias(self) -> bool:
        """Whether its stiffness is a setting of Godot's solver. Godot has no limit on a distance."""
        is_distance = len(self.linear_axes) == 3 and bool(self.max)
        return 0 < (self.stiffness or 0) <= _MOST_BIAS and not is_distance

    def as_khr(self, linear: list[int], angular: list[int]) -> list[khr.Limit]:
        """Return the same limit on some axes."""
        fields: dict[str, Any] = {"min": self.min, "max": self.max}
        if not self.has_bias:
            fields |= {"stiffness": self.stiffness, "damping": self.damping or 0.0}
        kinds = {"linearAxes": linear, "angularAxes": angular}
        return [khr.Limit.model_validate({name: axes, **fields}) for name, axes in kinds.items() if axes]


class Constraint(Limit):
    """The older spelling of a limit, which holds on each of its axes alone."""

    min: _Bound = Field(default=0.0, alias="lowerLimit")
    max: _Bound = Field(default=0.0, alias="upperLimit")
    damping: Annotated[NonNegative | None, _OR_ENDLESS] = 1.0


class Drive(khr.Drive):
    max_force: _Strength = None

    @model_validator(mode="after")
    def _as_godots_motor(self) -> Self:
        """Make a drive with only a speed reach it, as the motor does that Godot's joint add-on writes so."""
        if self.velocity_target and not (self.stiffness or self.damping):
            self.damping = _IDEAL_DAMPING
        return self


class JointSettings(JsonPart):
    limits: Items[Limit] = Field(default_factory=list)
    drives: Items[Drive] = Field(default_factory=list)

    def as_khr(self) -> khr.JointDescription:
        limits = [one for limit in self.limits for one in limit.as_khr(limit.linear_axes, limit.angular_axes)]
        return khr.JointDescription(limits=limits, drives=list(self.drives))


class Resources(JsonPart):
    """What one of the extensions lists for the whole file."""

    shapes: Items[Shape] = Field(default_factory=list)
    colliders: Items[Shape] = Field(default_factory=list)
    physics_materials: Items[khr.Material] = Field(default_factory=list)
    collision_filters: Items[Filter] = Field(default_factory=list)
    physics_joints: Items[JointSettings] = Field(default_factory=list)
    constraints: Items[Constraint] = Field(default_factory=list)


class FileExtensions(JsonPart):
    shape: Resources = Field(default_factory=Resources, alias="OMI_physics_shape")
    collider: Resources = Field(default_factory=Resources, alias="OMI_collider")
    body: Resources = Field(default_factory=Resources, alias="OMI_physics_body")
    joint: Resources = Field(default_factory=Resources, alias="OMI_physics_joint")


class Motion(khr.Motion):
    """How a body moves. The text names no space for the velocities, and Godot takes them in the world's."""

    has_world_velocities: ClassVar[bool] = True

    type: Literal["static", "kinematic", "dynamic", "character", "rigid", "vehicle", "trigger"]
    mass: NonNegative | None = _MASS
    center_of_mass: Vec3 | None = ORIGIN
    inertia_tensor: Annotated[list[Number], Field(min_length=9, max_length=9)] | None = None

    @property
    def kind(self) -> str:
        return _MOTION_OF.get(self.type, self.type)

    def completed(self) -> Self:
        """Return the motion with one inertia, and without the defaults that only a dynamic body has."""
        if self.kind != "dynamic":
            given = {name: vars(self)[name] for name in self.model_fields_set}
            own = {name: given.get(name) or None for name in ("mass", "center_of_mass")}
            return self.model_copy(update={**own, "inertia_diagonal": None})
        moments = self.inertia_diagonal or (self.inertia_tensor or [])[::4]
        inertia = moments if any(moments) else None  # zeros leave it to the engine
        return self.model_copy(update={"inertia_diagonal": inertia, **({} if self.mass else {"mass": _MASS})})


class Volume(JsonPart):
    """A collider or a trigger. Without a shape, it gathers those below it."""

    shape: Annotated[ShapeIndex | None, _OR_MINUS_ONE] = None
    nodes: Items[NodeIndex] = Field(default_factory=list)
    physics_material: Annotated[MaterialIndex | None, _OR_MINUS_ONE] = None
    collision_filter: Annotated[FilterIndex | None, _OR_MINUS_ONE] = None


class Body(JsonPart):
    motion: Motion | None = None
    collider: Volume | None = None
    trigger: Volume | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_motion(cls, data: Any) -> Any:
        """Accept a motion's fields in its place, as Godot wrote them up to 4.2."""
        return {"motion": data, **data} if isinstance(data, dict) and "type" in data else data


class ShapeNode(JsonPart):
    shape: ShapeIndex


class ColliderNode(JsonPart):
    collider: Annotated[Index, into("collider")]


class JointOfTwo(JsonPart):
    """The older spelling of a joint. An end at -1 is on the world."""

    constraints: Items[Annotated[Index, into("constraint")]]
    node_a: Annotated[NodeIndex | None, _OR_MINUS_ONE]
    node_b: Annotated[NodeIndex | None, _OR_MINUS_ONE]
