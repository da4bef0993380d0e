"""Reading a glTF mesh as one surface, whatever its primitives are made of."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets._scene.draco import claimed_counts, decompress
from jolt_assets._scene.gltf_buffers import Buffers, dequantised
from jolt_assets._scene.gltf_json import Accessor, Draco, Gltf, Mesh, Primitive, item_at
from jolt_assets._scene.polygons import strip_triangles
from jolt_assets._scene.scene import Allowance, MeshFileError, Surface, joined, triangle_allowance, vertex_allowance

WITHOUT_COMPRESSION = "Export the file with Compression off."

_TRIANGLES = 4
_STRIP = 5
_FAN = 6


class MeshReader:
    """Reads the meshes of one file, within the limits for a scene."""

    def __init__(self, gltf: Gltf, buffers: Buffers) -> None:
        self._gltf = gltf
        self._buffers = buffers
        self._triangles = triangle_allowance()
        self._vertices = vertex_allowance()
        self._implied = Allowance("mesh elements with no data", limits.MAX_GLTF_IMPLIED_CORNERS)
        self._primitives = Allowance("primitives and morph targets", limits.MAX_GLTF_PRIMITIVES)

    def read(self, mesh: Mesh, weights: Sequence[float]) -> Surface:
        """Return all primitives as one surface, with morph targets at the given weights."""
        self._primitives.claim(sum(1 + min(len(part.targets), len(weights)) for part in mesh.primitives))
        return joined(self._primitive(part, weights) for part in mesh.primitives if "POSITION" in part.attributes)

    def _primitive(self, primitive: Primitive, weights: Sequence[float]) -> Surface:
        position = primitive.attributes["POSITION"]
        accessor = item_at(self._gltf.accessors, position, "accessor")
        counted = position if primitive.indices is None else primitive.indices
        corner_count = item_at(self._gltf.accessors, counted, "accessor").count
        self._vertices.claim(accessor.count)
        triangle_count = corner_count if primitive.mode in (_STRIP, _FAN) else corner_count // 3
        self._triangles.claim(triangle_count)

        draco = primitive.extensions and primitive.extensions.draco
        if draco and accessor.buffer_view is None:  # with a view, the file holds plain data as well
            vertices, triangles = self._decompressed(draco, accessor, triangle_count)
        else:
            self._claim_implied(accessor)
            if counted != position:
                self._claim_implied(self._gltf.accessors[counted])
            vertices = self._buffers.floats(position, "VEC3")
            corners = np.arange(len(vertices)) if primitive.indices is None else self._buffers.indices(counted)
            triangles = _triangles(corners, primitive.mode)
        if triangles.size and triangles.max() >= len(vertices):
            raise MeshFileError(f"a triangle uses vertex {triangles.max()}, and its mesh has {len(vertices):,}")

        for weight, target in zip(weights, primitive.targets, strict=False):
            if weight and "POSITION" in target:
                offsets = self._buffers.floats(target["POSITION"], "VEC3")
                if len(offsets) != len(vertices):
                    raise MeshFileError(f"a morph target has {len(offsets):,} vertices, and its mesh {len(vertices):,}")
                vertices = vertices + weight * offsets
        return Surface(vertices, triangles)

    def _claim_implied(self, accessor: Accessor) -> None:
        if accessor.buffer_view is None:
            self._implied.claim(max(accessor.count - (accessor.sparse.count if accessor.sparse else 0), 0))

    def _decompressed(self, draco: Draco, accessor: Accessor, triangles: int) -> tuple[Floats, Indices]:
        """Return a Draco primitive's vertices and triangles. Its data's own counts are held to the limits too."""
        data = self._buffers.view(draco.buffer_view)
        claimed_vertices, claimed_triangles = claimed_counts(data)
        self._vertices.claim(max(claimed_vertices - accessor.count, 0))
        self._triangles.claim(max(claimed_triangles - triangles, 0))
        surface = decompress(data)
        self._vertices.claim(max(len(surface.vertices) - max(claimed_vertices, accessor.count), 0))  # split at seams
        return dequantised(surface.vertices, accessor), surface.triangles


def _triangles(corners: Indices, mode: int) -> Indices:
    if mode == _TRIANGLES:
        if len(corners) % 3:
            raise MeshFileError(f"a list of triangles has {len(corners):,} corners, which is no multiple of 3")
        return corners.reshape(-1, 3)
    if mode not in (_STRIP, _FAN) or len(corners) < 3:  # points and lines
        return np.empty((0, 3), np.int64)
    if mode == _FAN:
        return np.column_stack([corners[1:-1], corners[2:], np.full(len(corners) - 2, corners[0])])
    return strip_triangles(corners, np.zeros(len(corners), np.intp))
