"""Restating OMI's physics, which Godot writes, in the terms of the Khronos extensions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from jolt_assets._scene.gltf_json import OMI_BODY, OMI_COLLIDER, OMI_JOINT, OMI_SHAPE, Gltf, JsonPart
from jolt_assets._scene.gltf_physics import khr_json as khr
from jolt_assets._scene.gltf_physics import omi_json as omi
from jolt_assets._scene.gltf_physics.declared import DeclaredPhysics, JointOfTwo, lists_of
from jolt_assets._scene.gltf_physics.references import checked
from jolt_assets._scene.scene import SceneObject, excerpt

_Model = TypeVar("_Model", bound=JsonPart)
_BIAS_NOTE = "a joint's stiffness of 1 or less is taken for a setting of Godot's solver, so its limits are hard"
_HEIGHT_NOTE = "a capsule has no radius, so its height is taken without the caps, as OMI says; Godot counts them"


def read_omi(gltf: Gltf, objects: Mapping[int, SceneObject], losses: list[str], notes: list[str]) -> DeclaredPhysics:
    """Return what OMI's extensions say of a scene, whose objects are listed by their nodes, parents first."""
    return _Reader(gltf, objects, losses, notes).read()


@dataclass
class _Group:
    """A body or a compound, which the shapes below it belong to."""

    volume: omi.Volume
    """Its own collider or trigger, which has the material and the filter for a shape without them."""
    members: list[int] | None = None
    """The triggers of a compound trigger, which Godot calls an area."""


class _Reader:
    def __init__(self, gltf: Gltf, objects: Mapping[int, SceneObject], losses: list[str], notes: list[str]) -> None:
        whole = checked(omi.FileExtensions, gltf.extensions or {}, "/extensions", {"mesh": gltf.meshes})
        self._gltf = gltf
        self._objects = objects
        self._losses = losses
        self._notes = notes
        self._file = whole
        self._shapes = [*whole.shape.shapes, *whole.collider.colliders]
        self._resources = khr.Resources.model_construct(
            physics_materials=whole.body.physics_materials,
            collision_filters=list(whole.body.collision_filters),
            physics_joints=[settings.as_khr() for settings in whole.joint.physics_joints],
        )
        self._lists = lists_of(gltf, whole.shape.shapes, self._resources)
        self._lists |= {"collider": whole.collider.colliders, "constraint": whole.joint.constraints}
        self._groups: dict[SceneObject | None, _Group | None] = {None: None}
        self._joints_of_two: dict[int, JointOfTwo] = {}

    def read(self) -> DeclaredPhysics:
        nodes = {}
        for index, item in self._objects.items():
            self._groups[item] = self._groups[item.parent]
            found = self._gltf.nodes[index].omi_physics
            joint = self._joint(index, found.pop(OMI_JOINT)) if OMI_JOINT in found else None
            if found or joint:
                nodes[index] = self._node(index, found, joint)
        for index, node in nodes.items():
            if node.trigger and not (node.trigger.geometry or node.trigger.nodes):
                self._losses.append(f"{excerpt(self._objects[index].name)}: it is a trigger with no shape")
        joints = self._file.joint
        limits = [*joints.constraints, *(limit for settings in joints.physics_joints for limit in settings.limits)]
        if any(limit.has_bias for limit in limits):
            self._notes.append(_BIAS_NOTE)
        if any(shape.has_unclear_height for shape in self._shapes):
            self._notes.append(_HEIGHT_NOTE)
        return DeclaredPhysics(
            extension=OMI_BODY,
            shapes=[shape.as_khr() for shape in self._shapes],
            resources=self._resources,
            nodes=nodes,
            joints_of_two=self._joints_of_two,
        )

    def _checked(self, model: type[_Model], index: int, extension: str, data: Any) -> _Model:
        return checked(model, data, f"/nodes/{index}/extensions/{extension}", self._lists)

    def _node(self, index: int, found: dict[str, Any], joint: khr.Joint | None) -> khr.NodeExtension:
        item = self._objects[index]
        body = self._checked(omi.Body, index, OMI_BODY, found.get(OMI_BODY, {}))
        motion, collider, trigger = body.motion, body.collider, body.trigger
        if motion and motion.type == "trigger":
            motion, trigger = None, trigger or omi.Volume()
        outer = self._groups[item]
        compound = collider if collider and collider.shape is None else None
        if compound and not motion and (outer is None or outer.members is not None):
            motion = omi.Motion(type="static")  # as in Godot, where solid shapes need a body to gather them
        if trigger and trigger.shape is None:
            self._groups[item] = _Group(trigger, list(trigger.nodes))
        elif motion or compound:
            self._groups[item] = _Group(compound or omi.Volume())
        group = self._groups[item] or _Group(omi.Volume())
        if (shape := self._older_shape(index, found)) is not None:
            is_trigger = self._shapes[shape].dimensions.is_trigger
            if is_trigger or (is_trigger is None and group.members is not None):
                trigger = omi.Volume.model_construct(shape=shape)
            else:
                collider = omi.Volume.model_construct(shape=shape)
        return khr.NodeExtension.model_construct(
            motion=motion and self._motion(motion, item),
            collider=_collider(collider, group) if collider and collider.shape is not None else None,
            trigger=trigger and _trigger(trigger, index, group, is_own=group is not outer),
            joint=joint,
        )

    def _older_shape(self, index: int, found: dict[str, Any]) -> int | None:
        """Return the shape that a node has outside `OMI_physics_body`."""
        if OMI_SHAPE in found:
            return self._checked(omi.ShapeNode, index, OMI_SHAPE, found[OMI_SHAPE]).shape
        if (data := found.get(OMI_COLLIDER)) is None:
            return None
        if isinstance(data, dict) and "collider" in data:
            return len(self._file.shape.shapes) + self._checked(omi.ColliderNode, index, OMI_COLLIDER, data).collider
        self._shapes.append(self._checked(omi.Shape, index, OMI_COLLIDER, data))
        return len(self._shapes) - 1

    def _motion(self, motion: omi.Motion, item: SceneObject) -> omi.Motion:
        if motion.type in ("character", "vehicle"):
            self._notes.append(f"{excerpt(item.name)}: a {motion.type} becomes a plain {motion.kind} body")
        if motion.kind == "dynamic" and motion.mass == 0:
            self._losses.append(f"{excerpt(item.name)}: its mass is 0, and becomes the default of 1 kg")
        return motion.completed()

    def _joint(self, index: int, data: Any) -> khr.Joint | None:
        """Return a joint in the current spelling, or keep one in the older for later."""
        if not (isinstance(data, dict) and "constraints" in data):
            return self._checked(khr.Joint, index, OMI_JOINT, data)
        joint = self._checked(omi.JointOfTwo, index, OMI_JOINT, data)
        constraints = [self._file.joint.constraints[number] for number in joint.constraints]
        # Of several on one axis, the last holds.
        linear = {axis: one.as_khr([axis], []) for one in constraints for axis in one.linear_axes}
        angular = {axis: one.as_khr([], [axis]) for one in constraints for axis in one.angular_axes}
        description = khr.JointDescription(limits=[limit for (limit,) in (*linear.values(), *angular.values())])
        self._joints_of_two[index] = JointOfTwo(bodies=(joint.node_a, joint.node_b), description=description)
        return None


def _collider(collider: omi.Volume, group: _Group) -> khr.Collider:
    defaults = group.volume if group.members is None else collider
    return khr.Collider.model_construct(
        geometry=khr.Geometry.model_construct(shape=collider.shape),
        physics_material=_or(collider.physics_material, defaults.physics_material),
        collision_filter=_or(collider.collision_filter, defaults.collision_filter),
    )


def _trigger(trigger: omi.Volume, index: int, group: _Group, *, is_own: bool) -> khr.Trigger:
    """Return a node's trigger, and enter it in a compound above it that lists none. The group may be its own."""
    if group.members is not None and trigger.shape is not None and not (is_own or group.volume.nodes):
        group.members.append(index)
    defaults = trigger if group.members is None else group.volume
    return khr.Trigger.model_construct(
        geometry=None if trigger.shape is None else khr.Geometry.model_construct(shape=trigger.shape),
        nodes=group.members if is_own and group.members is not None else trigger.nodes,  # later nodes may add to it
        collision_filter=_or(trigger.collision_filter, defaults.collision_filter),
    )


def _or(own: int | None, default: int | None) -> int | None:
    return default if own is None else own
