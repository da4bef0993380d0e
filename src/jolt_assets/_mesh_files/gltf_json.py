"""The parts of a glTF 2.0 file's JSON that bear on geometry, and the GLB container around it."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError
from pydantic.alias_generators import to_camel

from jolt_assets import _limits as limits
from jolt_assets._mesh_files.damage import check_line_ends
from jolt_assets._mesh_files.gltf_text import bounded_text, syntax_error
from jolt_assets._mesh_files.scene import MeshFileError, excerpt

_Natural: TypeAlias = Annotated[int, Field(ge=0, lt=2**53)]
_Item = TypeVar("_Item")
_List: TypeAlias = Annotated[list[_Item], FailFast()]  # only the first error is reported, and there may be millions
_Name: TypeAlias = Annotated[str, Field(max_length=limits.MAX_GLTF_NAME_LENGTH)]
_Weights: TypeAlias = Annotated[list[float], Field(max_length=limits.MAX_GLTF_MORPH_WEIGHTS)]

_GLB_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


class Asset(_Part):
    version: str
    min_version: str = "2.0"


class Buffer(_Part):
    byte_length: _Natural
    uri: str | None = None


class BufferView(_Part):
    buffer: _Natural
    byte_length: _Natural
    byte_offset: _Natural = 0
    byte_stride: _Natural | None = None


class SparseValues(_Part):
    buffer_view: _Natural
    byte_offset: _Natural = 0


class SparseIndices(SparseValues):
    component_type: int


class Sparse(_Part):
    count: _Natural
    indices: SparseIndices
    values: SparseValues


class Accessor(_Part):
    component_type: int
    count: _Natural
    type: str
    buffer_view: _Natural | None = None
    byte_offset: _Natural = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(_Part):
    buffer_view: _Natural


class PrimitiveExtensions(_Part):
    draco: Draco | None = Field(default=None, alias="KHR_draco_mesh_compression")


class Primitive(_Part):
    attributes: dict[str, _Natural]
    indices: _Natural | None = None
    mode: Annotated[int, Field(ge=0, le=6)] = 4
    targets: _List[dict[str, _Natural]] = []
    extensions: PrimitiveExtensions | None = None


class Mesh(_Part):
    primitives: _List[Primitive]
    name: _Name | None = None
    weights: _Weights = []
    extras: Any = None


class Instancing(_Part):
    attributes: dict[str, _Natural]


class NodeExtensions(_Part):
    instancing: Instancing | None = Field(default=None, alias="EXT_mesh_gpu_instancing")
    light: Any = Field(default=None, alias="KHR_lights_punctual")


class Node(_Part):
    name: _Name | None = None
    children: _List[_Natural] = []
    mesh: _Natural | None = None
    camera: _Natural | None = None
    skin: _Natural | None = None
    matrix: Annotated[list[float], Field(min_length=16, max_length=16)] | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    weights: _Weights | None = None
    extensions: NodeExtensions | None = None
    extras: Any = None


class Skin(_Part):
    joints: _List[_Natural]
    inverse_bind_matrices: _Natural | None = None


class SceneRoots(_Part):
    nodes: _List[_Natural] = []


class Gltf(_Part):
    asset: Asset
    extensions_used: _List[str] = []
    extensions_required: _List[str] = []
    scene: _Natural = 0
    scenes: _List[SceneRoots] = []
    nodes: _List[Node] = []
    meshes: _List[Mesh] = []
    skins: _List[Skin] = []
    accessors: _List[Accessor] = []
    buffer_views: _List[BufferView] = []
    buffers: _List[Buffer] = []


def item_at(items: Sequence[_Item], index: int, what: str) -> _Item:
    """Follow one of the file's references."""
    if index >= len(items):
        raise MeshFileError(f"the file refers to {what} {index}, and has {len(items)}, counted from 0")
    return items[index]


def parse_gltf(data: bytes) -> tuple[Gltf, memoryview | None]:
    """The JSON of a .gltf or .glb, and the latter's binary chunk."""
    content, binary = _chunks(data) if data.startswith(b"glTF") else (data, None)
    text = bounded_text(content)
    try:
        gltf = Gltf.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            raise syntax_error(text, first["ctx"]["error"]) from None
        place = excerpt("/" + "/".join(map(str, first["loc"])))
        raise MeshFileError(f"the file is not glTF 2.0: at {place}, {first['msg'].lower()}") from None
    if not gltf.asset.version.startswith("2."):
        raise MeshFileError(f"the file is glTF {excerpt(gltf.asset.version)}", "Export it as glTF 2.0.")
    if gltf.asset.min_version != "2.0":
        raise MeshFileError(f"the file needs a reader of glTF {excerpt(gltf.asset.min_version)}", "Export it as 2.0.")
    return gltf, binary


def _chunks(data: bytes) -> tuple[bytes, memoryview | None]:
    if len(data) < _GLB_HEADER.size:
        raise MeshFileError("the file is cut short, within its GLB header")
    _, version, length = _GLB_HEADER.unpack_from(data)
    if version != 2:
        raise MeshFileError(f"the file is a GLB of version {version}", "Export it as glTF 2.0.")
    if length > len(data):
        raise MeshFileError(f"the file is cut short: it claims {length:,} bytes, and has {len(data):,}")
    check_line_ends(data, length)
    chunks: dict[bytes, memoryview] = {}
    offset = _GLB_HEADER.size
    while offset + _CHUNK_HEADER.size <= length and len(chunks) < 2:  # later chunks belong to extensions
        size, kind = _CHUNK_HEADER.unpack_from(data, offset)
        offset += _CHUNK_HEADER.size
        if offset + size > length:
            raise MeshFileError(f"the chunk at byte {offset:,} claims {size:,} bytes, past the end of the file")
        chunks.setdefault(kind, memoryview(data)[offset : offset + size])
        offset += size
    if b"JSON" not in chunks:
        raise MeshFileError("the GLB has no JSON chunk")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\x00")
