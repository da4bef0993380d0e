"""What a glTF's nodes hold: their transforms, and their meshes alone or with all below them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.gltf_json import Gltf, Node, item_at
from jolt_assets._scene.gltf_meshes import MeshReader
from jolt_assets._scene.gltf_skins import Skins
from jolt_assets._scene.scene import (
    MeshFileError,
    SceneObject,
    Surface,
    joined,
    object_allowance,
    triangle_allowance,
    vertex_allowance,
)


class NodeMeshes:
    """Reads each mesh once, and each node's subtree once unless a skin places a part of it."""

    def __init__(self, gltf: Gltf, reader: MeshReader, skins: Skins) -> None:
        self._gltf = gltf
        self._reader = reader
        self._skins = skins
        self._surfaces: dict[tuple[int, tuple[float, ...]], Surface] = {}
        self._subtrees: dict[int, Surface] = {}
        self._carried: dict[object, Surface] = {}
        self._nodes = object_allowance()
        self._triangles = triangle_allowance()
        self._vertices = vertex_allowance()

    def of_mesh(self, index: int, weights: list[float] | None) -> Surface:
        mesh = item_at(self._gltf.meshes, index, "mesh")
        key = (index, tuple(mesh.weights if weights is None else weights))
        if key not in self._surfaces:
            self._surfaces[key] = self._reader.read(mesh, key[1])
        return self._surfaces[key]

    def of_carriers(self, nodes: list[Node]) -> Surface:
        """Return the meshes of some nodes as one, in their parent's space. Copies of an object share it."""
        key = tuple((node.mesh, node.translation, node.scale) for node in nodes)
        if key not in self._carried:
            self._carried[key] = joined([self._claimed(node).transformed(local_matrix(node)) for node in nodes])
        return self._carried[key]

    def below_node(self, top: int, user: SceneObject) -> Surface:
        """Return the meshes of a node and of all below it, in the space of the object whose collider they are."""
        if top in self._subtrees:
            return self._subtrees[top]
        surfaces = []
        is_skinned = False
        for node, matrix in self._walk(top):
            if node.mesh is not None:
                surface = self._claimed(node)
                is_skinned |= node.skin is not None
                placed = surface.transformed(matrix) if node.skin is None else self._skins.posed_in(user, node, surface)
                surfaces.append(placed)
        whole = joined(surfaces)
        if not is_skinned:
            self._subtrees[top] = whole
        return whole

    def _claimed(self, node: Node) -> Surface:
        """Return a node's mesh, and count it against the limits, since it is about to be copied."""
        assert node.mesh is not None
        surface = self.of_mesh(node.mesh, node.weights)
        self._triangles.claim(len(surface.triangles))
        self._vertices.claim(len(surface.vertices))
        return surface

    def _walk(self, top: int) -> Iterator[tuple[Node, Floats]]:
        """Yield a node and all below it, each with its transform in the top one's space. None need be in the scene."""
        visited: set[int] = set()
        pending: list[tuple[int, Floats | None]] = [(top, None)]
        for index, outer in pending:
            node = item_at(self._gltf.nodes, index, "node")
            if index in visited:
                raise met_twice(index)
            visited.add(index)
            self._nodes.claim(1)
            matrix = np.eye(4) if outer is None else outer @ local_matrix(node)
            pending.extend((child, matrix) for child in node.children)
            yield node, matrix


def met_twice(index: int) -> MeshFileError:
    return MeshFileError(f"node {index} is its own ancestor, or has two parents")


def local_matrix(node: Node) -> Floats:
    if node.matrix is None:
        return compose(node.translation, node.rotation, node.scale)
    matrix = np.reshape(node.matrix, (4, 4)).T.copy()
    matrix[3] = (0, 0, 0, 1)
    return matrix


def compose(translation: ArrayLike = (0, 0, 0), rotation: ArrayLike = (0, 0, 0, 1), scale: ArrayLike = 1) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_matrix(rotation) * np.asarray(scale, np.float64)
    matrix[:3, 3] = translation
    return matrix
