"""Skinned meshes, in the pose that a glTF saves. Their joints place them, and their own node does not."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.gltf_buffers import Buffers
from jolt_assets._scene.gltf_json import Gltf, Mesh, Node, Primitive, Skin, item_at
from jolt_assets._scene.scene import Allowance, MeshFileError, SceneObject, Surface, excerpt, vertex_allowance

# Matrices are stored as float32, so those of a skeleton at rest agree only this far.
_ROUNDING = 1e-5


class Skins:
    """Poses the skinned meshes of one file, and adds to `losses` where it can't."""

    def __init__(self, gltf: Gltf, buffers: Buffers, losses: list[str]) -> None:
        self._gltf = gltf
        self._buffers = buffers
        self._losses = losses
        self._worlds: dict[int, Floats] = {}
        self._vertices = vertex_allowance()
        self._joints = Allowance("joints of skinned objects", limits.MAX_GLTF_JOINTS)

    def pose_scene(self, placed: Mapping[int, SceneObject]) -> None:
        """Take the skeletons from a scene's objects, which are listed by their nodes, and pose those that have one."""
        self._worlds = {index: item.matrix for index, item in placed.items()}
        for index, item in placed.items():
            node = self._gltf.nodes[index]
            if node.skin is None or item.surface is None:
                continue
            if node.physics is None:
                item.surface = self._posed(item, node, item.surface)
                item.matrix = np.eye(4)
            else:  # its motion, shape and joint follow the node, which must keep its place
                item.surface = self.posed_in(item, node, item.surface)

    def posed_in(self, item: SceneObject, node: Node, surface: Surface) -> Surface:
        """Return the surface of a skinned node, in an object's space."""
        if not abs(np.linalg.det(item.matrix)) > 0:  # it has none
            return surface
        return self._posed(item, node, surface).transformed(np.linalg.inv(item.matrix).astype(np.float64))

    def _posed(self, item: SceneObject, node: Node, surface: Surface) -> Surface:
        """Return the surface of a skinned node, in the world's space."""
        assert node.skin is not None and node.mesh is not None
        skin = item_at(self._gltf.skins, node.skin, "skin")
        mesh = self._gltf.meshes[node.mesh]
        self._vertices.claim(len(surface.vertices))
        self._joints.claim(len(skin.joints))
        vertices = surface.vertices
        # Blender bakes an armature's negative scale into the vertices, and then only the node shows it.
        mirrors = np.linalg.det(item.matrix) < 0
        if skin.joints and all(joint in self._worlds for joint in skin.joints):
            matrices = np.array([self._worlds[joint] for joint in skin.joints]) @ _inverse_binds(skin, self._buffers)
            vertices = self._moved(vertices, mesh, matrices, item)
            mirrors |= vertices is not surface.vertices and (np.linalg.det(matrices) < 0).all()
        else:
            self._lose(f"the skeleton of {excerpt(item.name)} is not in the scene")
        return Surface(vertices, surface.triangles[:, ::-1] if mirrors else surface.triangles)

    def _moved(self, vertices: Floats, mesh: Mesh, matrices: Floats, item: SceneObject) -> Floats:
        if np.allclose(matrices, np.eye(4), 0, _ROUNDING):
            return vertices
        if np.allclose(matrices, matrices[0], _ROUNDING, _ROUNDING):
            return vertices @ matrices[0, :3, :3].T + matrices[0, :3, 3]
        if any(part.extensions and part.extensions.draco for part in mesh.primitives):
            self._lose(f"the pose of {excerpt(item.name)} is not read from Draco data")
            return vertices
        moved = vertices.copy()
        start = 0
        for part in (part for part in mesh.primitives if "POSITION" in part.attributes):
            end = start + self._gltf.accessors[part.attributes["POSITION"]].count
            moved[start:end] = _blended(moved[start:end], part, matrices, self._buffers)
            start = end
        return moved

    def _lose(self, cause: str) -> None:
        self._losses.append(f"{cause}, so it is in its bind pose")


def _inverse_binds(skin: Skin, buffers: Buffers) -> Floats:
    if skin.inverse_bind_matrices is None:
        return np.eye(4)
    matrices = buffers.floats(skin.inverse_bind_matrices, "MAT4")
    if len(matrices) < len(skin.joints):
        raise MeshFileError(f"a skin has {len(skin.joints):,} joints, and {len(matrices):,} inverse bind matrices")
    return matrices[: len(skin.joints)].reshape(-1, 4, 4).transpose(0, 2, 1)


def _blended(points: Floats, part: Primitive, matrices: Floats, buffers: Buffers) -> Floats:
    total = np.zeros_like(points)
    weight = np.zeros((len(points), 1))
    group = 0
    while all(name in part.attributes for name in (f"JOINTS_{group}", f"WEIGHTS_{group}")):
        joints, weights = (buffers.floats(part.attributes[f"{name}_{group}"], "VEC4") for name in ("JOINTS", "WEIGHTS"))
        if not len(joints) == len(weights) == len(points) or not ((joints >= 0) & (joints < len(matrices))).all():
            raise MeshFileError("a mesh's joints and weights do not match its vertices and its skin")
        for joint, share in zip(joints.astype(np.intp).T, weights.T[:, :, None], strict=True):
            total += share * (np.einsum("nij,nj->ni", matrices[joint, :3, :3], points) + matrices[joint, :3, 3])
            weight += share
        group += 1
    return np.divide(total, weight, out=points.copy(), where=weight != 0)
