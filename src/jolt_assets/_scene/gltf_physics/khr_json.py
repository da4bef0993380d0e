"""The JSON of `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`, with the defaults of their schemas.

Earlier and later drafts are read too, where they differ only in spelling. docs/gltf.md names them.
"""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Self, TypeAlias

from pydantic import Field, model_validator

from jolt_assets._geometry.frames import Frame
from jolt_assets._scene.gltf_json import Items, JsonPart, UnitQuaternion
from jolt_assets._scene.gltf_physics.references import (
    FilterIndex,
    Index,
    JointIndex,
    MaterialIndex,
    MeshIndex,
    NodeIndex,
    ShapeIndex,
)
from jolt_assets.models._values import IDENTITY, ORIGIN, Bool, NonNegative, Number, Positive, Size, String, Vec3, Whole

Axis: TypeAlias = Annotated[int, Whole(0, 2)]
_Axes: TypeAlias = Annotated[list[Axis], Field(min_length=1, max_length=3)]


class Sphere(JsonPart):
    radius: Positive = 0.5


class Box(JsonPart):
    size: Size = (1.0, 1.0, 1.0)


class Round(JsonPart):
    """A capsule or a cylinder along Y. A capsule's height is that between the centres of its spheres."""

    height: NonNegative = 0.5
    radius_top: NonNegative = 0.25
    radius_bottom: NonNegative = 0.25

    @model_validator(mode="after")
    def _has_a_radius(self) -> Self:
        if not (self.radius_top or self.radius_bottom):
            raise ValueError("both radii are 0")
        return self


class Cylinder(Round):
    height: Positive = 0.5


class Plane(JsonPart):
    """A plane that faces +Y. A side without a size is endless."""

    size_x: Positive | None = None
    size_z: Positive | None = None
    double_sided: Bool = False


class MeshShape(JsonPart):
    """A mesh shape of `KHR_collision_shapes`."""

    mesh: MeshIndex
    convex_hull: Bool = False
    weights: Items[Number] | None = None


class HullFlag(JsonPart):
    convex_hull: Bool = False


class ShapeExtensions(JsonPart):
    physics: HullFlag = Field(default_factory=HullFlag, alias="KHR_physics_rigid_bodies")


class Shape(JsonPart):
    type: String
    sphere: Sphere = Field(default_factory=Sphere)
    box: Box = Field(default_factory=Box)
    capsule: Round = Field(default_factory=Round)
    cylinder: Cylinder = Field(default_factory=Cylinder)
    plane: Plane = Field(default_factory=Plane)
    mesh: MeshShape | None = None
    convex: MeshShape | None = None
    trimesh: MeshShape | None = None
    extensions: ShapeExtensions = Field(default_factory=ShapeExtensions)


class Shapes(JsonPart):
    shapes: Items[Shape] = Field(default_factory=list)


class Material(JsonPart):
    static_friction: NonNegative = 0.6
    dynamic_friction: NonNegative = 0.6
    restitution: NonNegative = 0.0
    friction_combine: String | None = None
    restitution_combine: String | None = None


class Filter(JsonPart):
    collision_systems: Items[String] = Field(default_factory=list)
    collide_with_systems: Items[String] | None = None
    not_collide_with_systems: Items[String] = Field(default_factory=list)


class Limit(JsonPart):
    linear_axes: _Axes | None = None
    angular_axes: _Axes | None = None
    min: Number | None = None
    max: Number | None = None
    stiffness: NonNegative | None = None
    damping: NonNegative = 0.0

    @model_validator(mode="after")
    def _has_one_kind_of_axes(self) -> Self:
        if (self.linear_axes is None) == (self.angular_axes is None):
            raise ValueError("a limit needs either linear or angular axes")
        return self

    def as_drive(self) -> Drive | None:
        """Return the drive that does the same, if it is a spring about one point of one axis."""
        kind, axes = ("linear", self.linear_axes) if self.linear_axes else ("angular", self.angular_axes or [])
        if not self.stiffness or len(axes) != 1 or self.min is None or self.min != self.max:
            return None
        spring = {"positionTarget": self.min, "stiffness": self.stiffness, "damping": self.damping}
        return Drive.model_validate({"type": kind, "mode": "force", "axis": axes[0], **spring})


class Drive(JsonPart):
    type: String
    mode: String
    axis: Axis
    max_force: NonNegative | None = None
    position_target: Number = 0.0
    velocity_target: Number = 0.0
    stiffness: NonNegative = 0.0
    damping: NonNegative = 0.0


class JointDescription(JsonPart):
    limits: Items[Limit] = Field(default_factory=list)
    drives: Items[Drive] = Field(default_factory=list)


class Resources(JsonPart):
    physics_materials: Items[Material] = Field(default_factory=list)
    collision_filters: Items[Filter] = Field(default_factory=list)
    physics_joints: Items[JointDescription] = Field(default_factory=list)


class FileExtensions(JsonPart):
    resources: Resources = Field(default_factory=Resources, alias="KHR_physics_rigid_bodies")
    shapes: Shapes | None = Field(default=None, alias="KHR_implicit_shapes")
    older_shapes: Shapes | None = Field(default=None, alias="KHR_collision_shapes")


class Motion(JsonPart):
    """How a body moves, with vectors in the node's space. A mass or a moment of 0 is infinite."""

    has_world_velocities: ClassVar[bool] = False

    is_kinematic: Bool = False
    mass: NonNegative | None = None
    center_of_mass: Vec3 | None = None
    inertia_diagonal: Annotated[list[NonNegative], Field(min_length=3, max_length=3)] | None = None
    inertia_orientation: UnitQuaternion = IDENTITY
    linear_velocity: Vec3 = ORIGIN
    angular_velocity: Vec3 = ORIGIN
    gravity_factor: Number = 1.0

    @property
    def kind(self) -> str:
        """The `motion` of a body that moves like this."""
        return "kinematic" if self.is_kinematic or self.mass == 0 else "dynamic"

    def within(self, node: Frame) -> Self:
        """Return the same motion in an outer space, in which its node has the frame given."""
        inertia = Frame.at(ORIGIN, self.inertia_orientation)
        changed = {
            "center_of_mass": self.center_of_mass and tuple(node.place(self.center_of_mass)),
            "inertia_orientation": tuple((node @ inertia).quaternion()),
            "linear_velocity": tuple(node.axes @ self.linear_velocity),
            "angular_velocity": tuple(node.axes @ self.angular_velocity),
        }
        return self.model_copy(update=changed)


class Geometry(HullFlag):
    shape: ShapeIndex | None = None
    node: NodeIndex | None = None
    mesh: MeshIndex | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.shape is None) == (self.node is None and self.mesh is None):
            raise ValueError("a geometry needs either a shape, or a node or mesh")
        return self


class _Volume(JsonPart):
    collision_filter: FilterIndex | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_geometry(cls, data: Any) -> Any:
        """Accept a shape's index in place of a geometry, as earlier drafts have it."""
        return {"geometry": data, **data} if isinstance(data, dict) and "shape" in data else data


class Collider(_Volume):
    geometry: Geometry
    physics_material: MaterialIndex | None = None


class Trigger(_Volume):
    geometry: Geometry | None = None
    nodes: Items[NodeIndex] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_volume(self) -> Self:
        if self.geometry is None and not self.nodes:
            raise ValueError("a trigger needs a geometry or nodes")
        return self


class Joint(JsonPart):
    connected_node: NodeIndex
    joint: JointIndex
    enable_collision: Bool = False


class NodeExtension(JsonPart):
    motion: Motion | None = None
    collider: Collider | None = None
    trigger: Trigger | None = None
    joint: Joint | None = None


class Target(JsonPart):
    node: Index | None = None


class Channel(JsonPart):
    target: Target


class Animation(JsonPart):
    channels: Items[Channel]


class Animated(JsonPart):
    """A file's animations, of which only the nodes that they move are read."""

    animations: Items[Animation]
