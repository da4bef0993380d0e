"""A file's physics as it declares it, in the terms of the Khronos extensions."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from dataclasses import dataclass, field

from jolt_assets._scene.gltf_json import RIGID_BODIES, Gltf
from jolt_assets._scene.gltf_physics import khr_json as khr
from jolt_assets._scene.gltf_physics.references import checked


@dataclass(frozen=True, kw_only=True)
class JointOfTwo:
    """A joint that stands apart from its two bodies, and names their nodes. None is the world."""

    bodies: tuple[int | None, int | None]
    description: khr.JointDescription


@dataclass(frozen=True, kw_only=True)
class DeclaredPhysics:
    """The physics of a scene's nodes, parents first, and what they refer to. Every index is checked."""

    extension: str
    """The extension that the nodes have."""
    shapes: list[khr.Shape]
    resources: khr.Resources
    nodes: dict[int, khr.NodeExtension]
    joints_of_two: dict[int, JointOfTwo] = field(default_factory=dict)


def read_khr(gltf: Gltf, scene: Iterable[int]) -> DeclaredPhysics:
    """Return what the Khronos extensions say of a scene's nodes."""
    whole = checked(khr.FileExtensions, gltf.extensions or {}, "/extensions", {"mesh": gltf.meshes})
    shapes = (whole.shapes or whole.older_shapes or khr.Shapes()).shapes
    lists = lists_of(gltf, shapes, whole.resources)
    nodes = {
        index: checked(khr.NodeExtension, data, f"/nodes/{index}/extensions/{RIGID_BODIES}", lists)
        for index in scene
        if (data := gltf.nodes[index].physics) is not None
    }
    return DeclaredPhysics(extension=RIGID_BODIES, shapes=shapes, resources=whole.resources, nodes=nodes)


def lists_of(gltf: Gltf, shapes: Sized, resources: khr.Resources) -> dict[str, Sized]:
    """Return the lists that a node's physics refers to."""
    return {
        "node": gltf.nodes,
        "mesh": gltf.meshes,
        "implicit shape": shapes,
        "physics material": resources.physics_materials,
        "collision filter": resources.collision_filters,
        "physics joint": resources.physics_joints,
    }
