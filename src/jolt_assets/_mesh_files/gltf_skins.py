"""Skinned meshes, in the pose that a glTF saves. Their joints place them, and their own node does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets._geometry.vectors import Floats
from jolt_assets._mesh_files.gltf_buffers import Buffers
from jolt_assets._mesh_files.gltf_json import Gltf, Mesh, Primitive, Skin, item_at
from jolt_assets._mesh_files.scene import Allowance, MeshFileError, SceneObject, Surface, excerpt, vertex_allowance

# Matrices are stored as float32, so those of a skeleton at rest agree only this far.
_ROUNDING = 1e-5


def pose_skins(gltf: Gltf, buffers: Buffers, placed: Mapping[int, SceneObject]) -> Iterator[str]:
    """Put each skinned object's surface in the world's frame. Yields what is lost. `placed` is by node."""
    worlds = {index: item.matrix for index, item in placed.items()}
    vertices, joints = vertex_allowance(), Allowance("joints of skinned objects", limits.MAX_GLTF_JOINTS)
    for index, item in placed.items():
        node = gltf.nodes[index]
        if node.skin is None or node.mesh is None or item.surface is None:
            continue
        if node.physics is not None:  # its collider follows the node, which must keep its place
            continue
        skin, mesh = item_at(gltf.skins, node.skin, "skin"), gltf.meshes[node.mesh]
        vertices.claim(len(item.surface.vertices))
        joints.claim(len(skin.joints))
        item.matrix = np.eye(4)
        if not skin.joints or not all(joint in worlds for joint in skin.joints):
            yield f"the skeleton of {excerpt(item.name)} is not in the scene, so it is in its bind pose"
            continue
        matrices = np.array([worlds[joint] for joint in skin.joints]) @ _inverse_binds(skin, buffers)
        if np.allclose(matrices, np.eye(4), 0, _ROUNDING):
            continue
        if np.allclose(matrices, matrices[0], _ROUNDING, _ROUNDING):
            item.surface = item.surface.transformed(matrices[0])
        elif any(part.extensions and part.extensions.draco for part in mesh.primitives):
            yield f"the pose of {excerpt(item.name)} is not read from Draco data, so it is in its bind pose"
        else:
            item.surface = _blended(item.surface, mesh, matrices, gltf, buffers)


def _inverse_binds(skin: Skin, buffers: Buffers) -> Floats:
    if skin.inverse_bind_matrices is None:
        return np.eye(4)
    matrices = buffers.floats(skin.inverse_bind_matrices, "MAT4")
    if len(matrices) < len(skin.joints):
        raise MeshFileError(f"a skin has {len(skin.joints):,} joints, and {len(matrices):,} inverse bind matrices")
    return matrices[: len(skin.joints)].reshape(-1, 4, 4).transpose(0, 2, 1)


def _blended(surface: Surface, mesh: Mesh, matrices: Floats, gltf: Gltf, buffers: Buffers) -> Surface:
    posed, start = surface.vertices.copy(), 0
    for part in (part for part in mesh.primitives if "POSITION" in part.attributes):
        end = start + gltf.accessors[part.attributes["POSITION"]].count
        posed[start:end], start = _posed_points(posed[start:end], part, matrices, buffers), end
    mirrors = (np.linalg.det(matrices[:, :3, :3]) < 0).all()
    return Surface(posed, surface.triangles[:, ::-1] if mirrors else surface.triangles)


def _posed_points(points: Floats, part: Primitive, matrices: Floats, buffers: Buffers) -> Floats:
    total, weight, group = np.zeros_like(points), np.zeros((len(points), 1)), 0
    while all(name in part.attributes for name in (f"JOINTS_{group}", f"WEIGHTS_{group}")):
        joints, weights = (buffers.floats(part.attributes[f"{name}_{group}"], "VEC4") for name in ("JOINTS", "WEIGHTS"))
        if not len(joints) == len(weights) == len(points) or not ((joints >= 0) & (joints < len(matrices))).all():
            raise MeshFileError("a mesh's joints and weights do not match its vertices and its skin")
        for joint, share in zip(joints.astype(np.intp).T, weights.T[:, :, None], strict=True):
            total += share * (np.einsum("nij,nj->ni", matrices[joint, :3, :3], points) + matrices[joint, :3, 3])
            weight += share
        group += 1
    return np.divide(total, weight, out=points.copy(), where=weight != 0)
