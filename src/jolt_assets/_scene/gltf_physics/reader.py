"""Each node's motion, volumes and joint, with their references followed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import primitive_triangles, rectangle_triangles
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.gltf_json import Gltf
from jolt_assets._scene.gltf_nodes import NodeMeshes
from jolt_assets._scene.gltf_physics import khr_json as json
from jolt_assets._scene.gltf_physics.declared import DeclaredPhysics, JointOfTwo
from jolt_assets._scene.gltf_physics.references import checked, physics_error
from jolt_assets._scene.one_node_bodies import is_one_node_body
from jolt_assets._scene.scene import (
    Y_UP,
    MeshFileError,
    SceneObject,
    Surface,
    excerpt,
    triangle_allowance,
    vertex_allowance,
)

_LEADS_OUT = "its joint leads to a node that is not in the scene"
_ALONG_Y = Frame(axes=Y_UP)


@dataclass(frozen=True, kw_only=True)
class Volume:
    """A collider or a trigger, in its node's space."""

    geometry: Primitive | Surface
    """The volume's shape. A round primitive is always of the tapered type, and a plane is endless."""
    is_hull: bool
    is_trigger: bool
    material: json.Material | None
    filter: json.Filter | None


@dataclass(frozen=True, kw_only=True)
class Joint:
    """A joint, which measures the connected object relative to the one that has it."""

    connected: SceneObject
    description: json.JointDescription
    collide: bool


@dataclass(kw_only=True)
class NodePhysics:
    """What the extensions say of one node."""

    motion: json.Motion | None = None
    volume: Volume | None = None
    compound: SceneObject | None = None
    """The compound trigger that it is a part of."""
    joint: Joint | None = None
    space: Floats = field(default_factory=lambda: np.eye(3))
    """The matrix from the node's space in the file to its object's frame, which placing a scene changes."""


class PhysicsReader:
    """Gives `physics` to the objects of a scene, which are listed by their nodes."""

    def __init__(
        self,
        gltf: Gltf,
        declared: DeclaredPhysics,
        objects: Mapping[int, SceneObject],
        meshes: NodeMeshes,
        losses: list[str],
    ) -> None:
        self._gltf = gltf
        self._declared = declared
        self._objects = objects
        self._meshes = meshes
        self._losses = losses
        self._resources = declared.resources
        self._added: list[SceneObject] = []
        self._triangles = triangle_allowance()
        self._vertices = vertex_allowance()

    def read(self) -> list[SceneObject]:
        """Set each object's physics, and return new objects for the triggers and joints that need their own."""
        triggers = {}
        for index, node in self._declared.nodes.items():
            item = self._objects[index]
            item.physics = NodePhysics(motion=node.motion)
            if node.joint:
                item.physics.joint = self._joint(node.joint, item)
            if node.collider:
                item.physics.volume = self._volume(node.collider, node.collider.geometry, item, index)
            if node.trigger:
                physics = item.physics
                may_be_solid = self._gltf.nodes[index].children and not is_one_node_body(item)
                if node.collider or (node.motion and node.trigger.geometry and may_be_solid):
                    physics = NodePhysics()
                    item = self._add(item, "trigger", item, physics)
                if node.trigger.geometry:
                    physics.volume = self._volume(node.trigger, node.trigger.geometry, item, index)
                triggers[index] = item, physics, node.trigger.nodes
        for index, (item, physics, members) in triggers.items():  # parents come first, so the outermost compound wins
            for number, member in enumerate(members):
                if member not in triggers or self._objects[index] not in self._objects[member].ancestors():
                    place = f"/nodes/{index}/extensions/{self._declared.extension}/trigger/nodes/{number}"
                    raise physics_error(
                        place, f"{excerpt(item.name)} lists node {member}, which is no trigger below it"
                    )
                part = triggers[member][1]
                part.compound = part.compound or physics.compound or item
        self._report_animations()
        for index, joint in self._declared.joints_of_two.items():
            self._join_two(joint, index)
        return self._added

    def _add(self, source: SceneObject, role: str, parent: SceneObject | None, physics: NodePhysics) -> SceneObject:
        """Add an empty where an object is."""
        name = f"{source.name} {role}"
        self._added.append(SceneObject(name=name, kind="empty", parent=parent, matrix=source.matrix, physics=physics))
        return self._added[-1]

    def _join_two(self, joint: JointOfTwo, index: int) -> None:
        """Put a joint's object on its first body, and an end for it on the second."""
        item = self._objects[index]
        if any(body is not None and body not in self._objects for body in joint.bodies):
            self._lose(item, _LEADS_OUT)
            return
        first, second = (None if body is None else self._objects[body] for body in joint.bodies)
        end = self._add(item, "end", second, NodePhysics())
        physics = NodePhysics(joint=Joint(connected=end, description=joint.description, collide=False))
        if self._gltf.nodes[index].children or item.physics or (first and item in (first, *first.ancestors())):
            self._add(item, "joint", first, physics)
        else:
            item.parent = first
            item.physics = physics

    def _report_animations(self) -> None:
        """Note one loss for the whole file if an animation moves a collider, as the draft allows for a lift."""
        animations = checked(json.Animated, {"animations": self._gltf.animations or []}, "", {}).animations
        animated = {channel.target.node for animation in animations for channel in animation.channels}
        moved: set[SceneObject | None] = set()
        for index, item in self._objects.items():  # parents first
            if index in animated or item.parent in moved:
                moved.add(item)
                if item.physics and item.physics.volume:
                    self._lose(item, "an animation moves it; animations are not read, so it keeps its saved pose")
                    return

    def _joint(self, joint: json.Joint, item: SceneObject) -> Joint | None:
        description = self._resources.physics_joints[joint.joint]
        if (connected := self._objects.get(joint.connected_node)) is None:
            self._lose(item, _LEADS_OUT)
            return None
        connected.physics = connected.physics or NodePhysics()  # for its `space`
        return Joint(connected=connected, description=description, collide=joint.enable_collision)

    def _volume(
        self, node: json.Collider | json.Trigger, source: json.Geometry, item: SceneObject, index: int
    ) -> Volume | None:
        material = None
        rules = None
        if isinstance(node, json.Collider) and node.physics_material is not None:
            material = self._resources.physics_materials[node.physics_material]
        if node.collision_filter is not None:
            rules = self._resources.collision_filters[node.collision_filter]
        geometry: Primitive | Surface | None = None
        is_hull = False
        if source.shape is not None:
            geometry, is_hull = self._shape(self._declared.shapes[source.shape], item)
        elif source.mesh is not None:
            geometry = self._mesh(source.mesh, index)
        elif source.node is not None:
            geometry = self._meshes.below_node(source.node, item)
        if geometry is None:
            return None
        self._check(geometry, item, index)
        is_trigger = isinstance(node, json.Trigger)
        is_hull |= source.convex_hull
        return Volume(geometry=geometry, is_hull=is_hull, is_trigger=is_trigger, material=material, filter=rules)

    def _mesh(self, mesh: int, index: int) -> Surface:
        """Return a collider's mesh, deformed by the node's weights and skin if the node shows that mesh too."""
        shown = self._objects[index].surface if self._gltf.nodes[index].mesh == mesh else None
        return shown or self._meshes.of_mesh(mesh, None)

    def _shape(self, shape: json.Shape, item: SceneObject) -> tuple[Primitive | Surface | None, bool]:
        """Return a shape's geometry, and whether the hull of that is meant."""
        if shape.type == "sphere":
            return Primitive("sphere", {"radius": shape.sphere.radius}, _ALONG_Y), False
        if shape.type == "box":
            return Primitive("box", {"size": np.abs(shape.box.size @ Y_UP)}, _ALONG_Y), False
        if shape.type in ("capsule", "cylinder"):
            return _round(shape.type, shape.capsule if shape.type == "capsule" else shape.cylinder), True
        if shape.type == "plane":
            return self._plane(shape.plane, item), False
        meshes = {"mesh": shape.mesh, "trimesh": shape.trimesh, "convex": shape.convex}
        if older := meshes.get(shape.type):
            is_hull = shape.type == "convex" or older.convex_hull or shape.extensions.physics.convex_hull
            return self._meshes.of_mesh(older.mesh, older.weights), is_hull
        if shape.type in meshes:
            self._lose(item, "its shape has no mesh")
        elif shape.type:
            self._lose(item, f"a shape of the type {excerpt(shape.type)} is not read")
        else:
            self._lose(item, "its shape has no type, as when Godot can't export one, such as a height map")
        return None, False

    def _plane(self, plane: json.Plane, item: SceneObject) -> Primitive | Surface:
        if plane.double_sided:
            self._lose(item, "its plane is double-sided, and will collide from the front only")
        if plane.size_x and plane.size_z:
            return Surface(*rectangle_triangles(plane.size_x, plane.size_z)).transformed(_ALONG_Y.matrix())
        if plane.size_x or plane.size_z:
            self._lose(item, "its plane is endless one way, and becomes endless both ways")
        return Primitive("plane", {}, _ALONG_Y)

    def _check(self, geometry: Primitive | Surface, item: SceneObject, index: int) -> None:
        if isinstance(geometry, Surface):
            self._triangles.claim(len(geometry.triangles))
            self._vertices.claim(len(geometry.vertices))
            points = geometry.vertices
        else:
            points = np.eye(3) * np.max(np.hstack([0, *geometry.dimensions.values()]))
        if not (np.abs([points, points @ item.matrix[:3, :3].T]) <= limits.MAX_COORDINATE).all():
            message = f"the collider of {excerpt(item.name)} has a coordinate that is NaN, infinite or past"
            raise MeshFileError(f"{message} {limits.MAX_COORDINATE:g}", pointer=f"/nodes/{index}")

    def _lose(self, item: SceneObject, what: str) -> None:
        self._losses.append(f"{excerpt(item.name)}: {what}")


def _round(kind: str, shape: json.Round) -> Primitive | Surface:
    top, bottom = shape.radius_top, shape.radius_bottom
    height = shape.height + (top + bottom if kind == "capsule" else 0)  # ours is from tip to tip
    dimensions = {"top_radius": top, "bottom_radius": bottom, "height": height}
    if kind == "capsule" and not (top and bottom):  # a drop, which only a hull can be
        return Surface(*primitive_triangles("tapered_capsule", dimensions)).transformed(_ALONG_Y.matrix())
    return Primitive(f"tapered_{kind}", dimensions, _ALONG_Y)
