"""A glTF under construction, and its bytes."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jolt_assets._base.errors import InputError
from jolt_assets._scene.gltf_file import CHUNK_HEADER, GLB_HEADER
from jolt_assets._scene.names import PREFIX, Distinct, printable
from jolt_assets._scene.scene import Surface

if TYPE_CHECKING:
    from jolt_assets._export.dialects.dialect import Dialect

Json: TypeAlias = dict[str, Any]
Look: TypeAlias = Literal["static", "kinematic", "dynamic", "sensor", "control"]

GENERATOR = "jolt-assets"
_COLOURS: dict[Look, list[float]] = {
    "static": [0.45, 0.47, 0.5, 1.0],
    "kinematic": [0.1, 0.35, 0.8, 1.0],
    "dynamic": [0.9, 0.35, 0.05, 1.0],
    "sensor": [0.1, 0.7, 0.3, 0.35],
    "control": [0.85, 0.7, 0.05, 1.0],
}
_COMPONENT_TYPES = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_VERTICES = 34962
_INDICES = 34963
_MOST_SHORT_VERTICES = 65535  # since the index 65535 would restart a strip
_NAME_BYTES = 56  # Blender keeps 63, and a number may follow
_MOST_BYTES = 2**32 - 1


class Glb:
    """A glTF under construction. Equal meshes, materials, shapes, filters and joints are stored once."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._lists: dict[str, list[Json]] = {}
        self._indices: dict[tuple[str, str | bytes], int] = {}
        self._roots: list[int] = []
        self._parents: list[int | None] = []
        self._names = Distinct(".")
        self._binary = bytearray()

    def add_node(self, name: str, parent: int | None, pose: Json, properties: Json) -> int:
        """Add a node whose name no other has, even in Blender. `properties` become its `jolt_` extras."""
        name = printable(name).replace("\0", "").encode()[:_NAME_BYTES].decode(errors="ignore")
        index = self._append("nodes", {"name": self._names.claim(self.dialect.node_name(name)), **pose, "extras": {}})
        self.add_properties(index, properties)
        self._parents.append(parent)
        (self._roots if parent is None else self.node(parent).setdefault("children", [])).append(index)
        return index

    def add_properties(self, index: int, properties: Json) -> None:
        self.node(index)["extras"] |= {PREFIX + key: value for key, value in properties.items()}

    def node(self, index: int) -> Json:
        return self._lists["nodes"][index]

    def set_physics(self, index: int, name: str, value: Json) -> None:
        self.dialect.put(self.node(index).setdefault("extensions", {}), name, value)

    def set_mesh(self, index: int, surface: Surface, look: Look) -> None:
        self.node(index)["mesh"] = self.share_mesh(surface, look, index)
        above = self._parents[index]
        while above is not None:
            self.dialect.carry_mesh(self.node(above))
            above = self._parents[above]

    def share_mesh(self, surface: Surface, look: Look, index: int) -> int:
        """Return the index of a mesh for a node. It has no normals, so viewers shade it flat."""
        with np.errstate(over="ignore"):
            vertices = (surface.vertices + 0.0).astype("<f4")
        if not np.isfinite(vertices).all():
            raise InputError("too-large", "the shape reaches past the range of a float32", self.node(index)["name"])
        corners = surface.triangles.ravel().astype("<u2" if len(vertices) <= _MOST_SHORT_VERTICES else "<u4")
        bounds = {"min": vertices.min(axis=0).tolist(), "max": vertices.max(axis=0).tolist()}
        primitive = {
            "attributes": {"POSITION": self._accessor(vertices, _VERTICES, {"type": "VEC3", **bounds})},
            "indices": self._accessor(corners, _INDICES, {"type": "SCALAR"}),
            "material": self._material(look),
        }
        return self.share("meshes", {"primitives": [primitive]})

    def share(self, category: str, record: Json) -> int:
        """Return the index of a record in one of the file's lists, or of its extensions'."""
        key = category, json.dumps(record)
        if key not in self._indices:
            self._indices[key] = self._append(category, record)
        return self._indices[key]

    def to_bytes(self) -> bytes:
        # No version number, so that a new release changes no file that it need not.
        gltf: Json = {"asset": {"version": "2.0", "generator": GENERATOR}}
        extensions: dict[str, Json] = {}
        extension_of = self.dialect.extension_of
        for category in filter(self._lists.__contains__, extension_of):
            extensions.setdefault(extension_of[category], {})[category] = self._lists[category]
        if any("extensions" in node for node in self._lists["nodes"]):
            gltf["extensionsUsed"] = sorted({*self.dialect.extensions, *extensions})
        if extensions:
            gltf["extensions"] = extensions
        gltf |= {"scene": 0, "scenes": [{"nodes": self._roots}]}
        gltf |= {category: records for category, records in self._lists.items() if category not in extension_of}
        chunks = {b"JSON": b""}
        if self._binary:
            gltf["buffers"] = [{"byteLength": len(self._binary)}]
            chunks[b"BIN\0"] = bytes(self._binary)
        text = json.dumps(gltf, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode(errors="replace")
        chunks[b"JSON"] = text + b" " * (-len(text) % 4)
        size = GLB_HEADER.size + sum(CHUNK_HEADER.size + len(chunk) for chunk in chunks.values())
        if size > _MOST_BYTES:
            raise InputError("too-large", f"the file would have {size:,} bytes, and a GLB holds {_MOST_BYTES:,}")
        body = b"".join(CHUNK_HEADER.pack(len(chunk), kind) + chunk for kind, chunk in chunks.items())
        return GLB_HEADER.pack(b"glTF", 2, size) + body

    def _append(self, category: str, record: Json) -> int:
        records = self._lists.setdefault(category, [])
        records.append(record)
        return len(records) - 1

    def _material(self, look: Look) -> int:
        colour = _COLOURS[look]
        surface = {"baseColorFactor": colour, "metallicFactor": 0.0, "roughnessFactor": 0.8}
        blend = {"alphaMode": "BLEND"} if colour[3] < 1 else {}
        return self.share("materials", {"name": f"Jolt {look}", "pbrMetallicRoughness": surface, **blend})

    def _accessor(self, array: NDArray[Any], target: int, fields: Json) -> int:
        data = array.tobytes()
        key = array.dtype.str, data
        if key not in self._indices:
            view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), "target": target}
            self._binary += data + bytes(-len(data) % 4)
            accessor = {"componentType": _COMPONENT_TYPES[array.dtype.str], "count": len(array), **fields}
            view_index = self._append("bufferViews", view)
            self._indices[key] = self._append("accessors", {"bufferView": view_index, **accessor})
        return self._indices[key]
