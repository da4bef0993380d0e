"""glTF 2.0 and GLB: the nodes of the file's scene, as placed objects."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jolt_assets._scene.gltf_buffers import Buffers
from jolt_assets._scene.gltf_file import parse_gltf
from jolt_assets._scene.gltf_json import (
    IMPLICIT_SHAPES,
    MESHOPT,
    OMI_BODY,
    OMI_COLLIDER,
    OMI_JOINT,
    OMI_SHAPE,
    RIGID_BODIES,
    Gltf,
    Instancing,
    Node,
    item_at,
)
from jolt_assets._scene.gltf_meshes import WITHOUT_COMPRESSION, MeshReader
from jolt_assets._scene.gltf_nodes import NodeMeshes, compose, local_matrix, met_twice
from jolt_assets._scene.gltf_skins import Skins
from jolt_assets._scene.scene import MeshFileError, Scene, SceneObject, excerpt, object_allowance

_QUANTISED = "KHR_mesh_quantization"
_READ_EXTENSIONS = ("KHR_draco_mesh_compression", _QUANTISED, "EXT_mesh_gpu_instancing", *MESHOPT)
_ONLY_FOR_LOOKS = ("material", "texture", "light", "image", "animation", "visibility", "technique", "audio")
_READ_PHYSICS = (RIGID_BODIES, IMPLICIT_SHAPES, "KHR_collision_shapes", OMI_BODY, OMI_SHAPE, OMI_JOINT, OMI_COLLIDER)
_OTHER_PHYSICS = (
    *("KHR_rigid_bodies", "MSFT_rigid_bodies", "MSFT_collision_primitives"),
    *("OMI_physics_gravity", "OMI_vehicle_body", "OMI_vehicle_wheel"),
    *("OMI_vehicle_thruster", "OMI_vehicle_hover_thruster"),
)
_KNOWN_EXTENSIONS = (*_READ_EXTENSIONS, *_READ_PHYSICS, *_OTHER_PHYSICS)


def read_gltf(data: bytes, folder: Path) -> Scene:
    """Return the objects of a .gltf or .glb, whose external buffers are in or below `folder`."""
    gltf, binary_chunk = parse_gltf(data)
    for name in gltf.extensions_required:
        if name not in _KNOWN_EXTENSIONS and not any(word in name for word in _ONLY_FOR_LOOKS):
            hint = WITHOUT_COMPRESSION if "compression" in name else "Export the file without it."
            raise MeshFileError(f"the file needs the extension {excerpt(name)}, which is not read", hint)
    return _SceneReader(gltf, Buffers(gltf, binary_chunk, folder)).read()


class _SceneReader:
    def __init__(self, gltf: Gltf, buffers: Buffers) -> None:
        self._gltf = gltf
        self._buffers = buffers
        self._objects = object_allowance()
        self._losses = [f"{name} is not read" for name in gltf.extensions_used if name in _OTHER_PHYSICS]
        self._notes: list[str] = []
        self._skins = Skins(gltf, buffers, self._losses)
        self._meshes = NodeMeshes(gltf, MeshReader(gltf, buffers), self._skins)

    def read(self) -> Scene:
        objects: list[SceneObject] = []
        visited: dict[int, SceneObject] = {}
        pending: list[tuple[int, SceneObject | None]] = [(index, None) for index in reversed(self._roots())]
        while pending:
            index, parent = pending.pop()
            node = item_at(self._gltf.nodes, index, "node")
            if index in visited:
                raise met_twice(index)
            visited[index] = placed = self._place(node, index, parent)
            objects.append(placed)
            if node.extensions and node.extensions.instancing and placed.surface:
                objects.extend(self._instances(placed, node.extensions.instancing))
                if node.physics is not None or node.omi_physics:
                    self._losses.append(f"{excerpt(placed.name)}: its physics is read once, and not for each instance")
            children = self._take_in_quantised_mesh(placed, node)
            pending.extend((child, placed) for child in reversed(children))
        self._skins.pose_scene(visited)
        objects += self._read_physics(visited)
        extras = self._gltf.scenes[self._gltf.scene].extras if self._gltf.scenes else None
        return Scene(
            objects=objects,
            properties=_properties(extras),
            losses=self._losses,
            notes=self._notes,
            has_lost_names=self._has_lost_names(),
        )

    def _has_lost_names(self) -> bool:
        """Return whether gltfpack has taken meshes from their objects, which leaves them at the top without a name."""
        if not str(self._gltf.asset.generator).startswith("gltfpack"):
            return False
        children = {child for node in self._gltf.nodes for child in node.children}
        tops = (node for index, node in enumerate(self._gltf.nodes) if index not in children)
        return any(node.mesh is not None and not node.name for node in tops)

    def _read_physics(self, objects: dict[int, SceneObject]) -> list[SceneObject]:
        """Give the objects their physics, and return those that it adds."""
        gltf = self._gltf
        has_khr = any(gltf.nodes[index].physics is not None for index in objects)
        has_omi = any(gltf.nodes[index].omi_physics for index in objects)
        if not (has_khr or has_omi):
            listed = (name for name in (RIGID_BODIES, OMI_BODY, OMI_COLLIDER) if name in gltf.extensions_used)
            self._losses += (f"the file lists {name}, but no node of its scene has it" for name in listed)
            return []
        from jolt_assets._scene.gltf_physics import declared, omi, reader

        if has_khr and has_omi:
            self._losses.append(f"OMI's physics is not read, since the file has {RIGID_BODIES} too")
        if has_khr:
            physics = declared.read_khr(gltf, objects)
        else:
            physics = omi.read_omi(gltf, objects, self._losses, self._notes)
        return reader.PhysicsReader(gltf, physics, objects, self._meshes, self._losses).read()

    def _roots(self) -> list[int]:
        gltf = self._gltf
        if not gltf.scenes:
            children = {child for node in gltf.nodes for child in node.children}
            return [index for index in range(len(gltf.nodes)) if index not in children]
        if sum(bool(scene.nodes) for scene in gltf.scenes) > 1:
            self._losses.append(f"the file has {len(gltf.scenes)} scenes, and only the active one is read")
        return item_at(gltf.scenes, gltf.scene, "scene").nodes

    def _place(self, node: Node, index: int, parent: SceneObject | None) -> SceneObject:
        self._objects.claim(1)
        matrix = local_matrix(node)
        is_light = node.extensions is not None and node.extensions.light is not None
        placed = SceneObject(
            name=node.name or f"Node {index}",
            kind="camera" if node.camera is not None else "light" if is_light else "empty",
            parent=parent,
            matrix=matrix if parent is None else parent.matrix @ matrix,
            properties=_properties(node.extras),
        )
        if node.mesh is not None:
            mesh = item_at(self._gltf.meshes, node.mesh, "mesh")
            placed.name = node.name or mesh.name or placed.name
            placed.kind = "mesh"
            placed.mesh_properties = _properties(mesh.extras)
            placed.surface = self._meshes.of_mesh(node.mesh, node.weights)
        return placed

    def _take_in_quantised_mesh(self, placed: SceneObject, node: Node) -> list[int]:
        """Give an object back the mesh that a packer moved to a nameless child, and return its other children.

        The child's transform only undoes the quantising. As an object, it would hide the name and the properties.
        """
        if _QUANTISED not in self._gltf.extensions_used or node.mesh is not None or not node.name:
            return node.children
        carriers = [index for index in node.children if _is_carrier(item_at(self._gltf.nodes, index, "node"))]
        if carriers:
            placed.kind = "mesh"
            placed.surface = self._meshes.of_carriers([self._gltf.nodes[index] for index in carriers])
        return [index for index in node.children if not _is_carrier(self._gltf.nodes[index])]

    def _instances(self, holder: SceneObject, instancing: Instancing) -> Iterator[SceneObject]:
        """Make an instanced node an empty with a child for each instance, so that its mark covers them all."""
        columns = {}
        for name, kind in (("TRANSLATION", "VEC3"), ("ROTATION", "VEC4"), ("SCALE", "VEC3")):
            if name in instancing.attributes:
                columns[name.lower()] = self._buffers.floats(instancing.attributes[name], kind)
        counts = {len(column) for column in columns.values()}
        if len(counts) != 1:
            raise MeshFileError(f"the instances of {excerpt(holder.name)} have no transforms, or lists that differ")
        (count,) = counts
        self._objects.claim(count)
        surface = holder.surface
        holder.surface = None
        holder.kind = "empty"
        for index in range(count):
            matrix = compose(**{name: column[index] for name, column in columns.items()})
            name = f"{holder.name}.{index + 1:03}"
            yield SceneObject(name=name, parent=holder, matrix=holder.matrix @ matrix, surface=surface)


def _is_carrier(node: Node) -> bool:
    return node.mesh is not None and node.model_fields_set <= {"mesh", "translation", "scale"}


def _properties(extras: Any) -> dict[str, Any]:
    return extras if isinstance(extras, dict) else {}
