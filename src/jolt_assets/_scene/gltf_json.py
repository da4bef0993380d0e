"""The parts of a glTF 2.0 file's JSON that bear on geometry."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from jolt_assets._base import limits
from jolt_assets._scene.scene import MeshFileError

_Natural: TypeAlias = Annotated[int, Field(ge=0, lt=2**53)]
_Item = TypeVar("_Item")
# Only the first error is reported, and there may be millions.
Items: TypeAlias = Annotated[list[_Item], Field(fail_fast=True)]
_Name: TypeAlias = Annotated[str, Field(max_length=limits.MAX_GLTF_NAME_LENGTH)]
_Weights: TypeAlias = Annotated[list[float], Field(max_length=limits.MAX_GLTF_MORPH_WEIGHTS)]

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
RIGID_BODIES = "KHR_physics_rigid_bodies"
IMPLICIT_SHAPES = "KHR_implicit_shapes"
OMI_BODY = "OMI_physics_body"
OMI_SHAPE = "OMI_physics_shape"
OMI_JOINT = "OMI_physics_joint"
OMI_COLLIDER = "OMI_collider"


def _of_unit_length(quaternion: tuple[float, ...]) -> tuple[float, ...]:
    if not 0.5 < math.hypot(*quaternion) < 2:
        raise ValueError("it is no unit quaternion")
    return quaternion


UnitQuaternion: TypeAlias = Annotated[tuple[float, float, float, float], AfterValidator(_of_unit_length)]


class JsonPart(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


class Asset(JsonPart):
    version: str
    min_version: str = "2.0"
    generator: Any = None


class Buffer(JsonPart):
    byte_length: _Natural
    uri: str | None = None


class Stretch(JsonPart):
    buffer: _Natural
    byte_length: _Natural
    byte_offset: _Natural = 0


class Meshopt(Stretch):
    byte_stride: Annotated[int, Field(ge=1, le=256)]
    count: Annotated[int, Field(ge=1, lt=2**53)]
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class ViewExtensions(JsonPart):
    meshopt: Meshopt | None = Field(default=None, validation_alias=AliasChoices(*MESHOPT))


class BufferView(Stretch):
    byte_stride: _Natural | None = None
    extensions: ViewExtensions | None = None


class SparseValues(JsonPart):
    buffer_view: _Natural
    byte_offset: _Natural = 0


class SparseIndices(SparseValues):
    component_type: int


class Sparse(JsonPart):
    count: _Natural
    indices: SparseIndices
    values: SparseValues


class Accessor(JsonPart):
    component_type: int
    count: _Natural
    type: str
    buffer_view: _Natural | None = None
    byte_offset: _Natural = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(JsonPart):
    buffer_view: _Natural


class PrimitiveExtensions(JsonPart):
    draco: Draco | None = Field(default=None, alias="KHR_draco_mesh_compression")


class Primitive(JsonPart):
    attributes: dict[str, _Natural]
    indices: _Natural | None = None
    mode: Annotated[int, Field(ge=0, le=6)] = 4
    targets: Items[dict[str, _Natural]] = []
    extensions: PrimitiveExtensions | None = None


class Mesh(JsonPart):
    primitives: Items[Primitive]
    name: _Name | None = None
    weights: _Weights = []
    extras: Any = None


class Instancing(JsonPart):
    attributes: dict[str, _Natural]


class NodeExtensions(JsonPart):
    instancing: Instancing | None = Field(default=None, alias="EXT_mesh_gpu_instancing")
    light: Any = Field(default=None, alias="KHR_lights_punctual")
    physics: Any = Field(default=None, alias="KHR_physics_rigid_bodies")
    omi_body: Any = Field(default=None, alias="OMI_physics_body")
    omi_shape: Any = Field(default=None, alias="OMI_physics_shape")
    omi_joint: Any = Field(default=None, alias="OMI_physics_joint")
    omi_collider: Any = Field(default=None, alias="OMI_collider")


class Node(JsonPart):
    name: _Name | None = None
    children: Items[_Natural] = []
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

    @property
    def physics(self) -> Any:
        """The physics extension's data, unchecked. Most files have none, and need not load its models."""
        return self.extensions.physics if self.extensions else None

    @property
    def omi_physics(self) -> dict[str, Any]:
        """The data of OMI's physics extensions by their names, unchecked too."""
        if (own := self.extensions) is None:
            return {}
        found = {
            OMI_BODY: own.omi_body,
            OMI_SHAPE: own.omi_shape,
            OMI_JOINT: own.omi_joint,
            OMI_COLLIDER: own.omi_collider,
        }
        return {name: data for name, data in found.items() if data is not None}


class Skin(JsonPart):
    joints: Items[_Natural]
    inverse_bind_matrices: _Natural | None = None


class SceneRoots(JsonPart):
    nodes: Items[_Natural] = []
    extras: Any = None


class Gltf(JsonPart):
    asset: Asset
    extensions_used: Items[str] = []
    extensions_required: Items[str] = []
    scene: _Natural = 0
    scenes: Items[SceneRoots] = []
    nodes: Items[Node] = []
    meshes: Items[Mesh] = []
    skins: Items[Skin] = []
    accessors: Items[Accessor] = []
    buffer_views: Items[BufferView] = []
    buffers: Items[Buffer] = []
    animations: Any = None
    """The file's animations, unchecked, as only a file with physics needs them."""
    extensions: Any = None


def item_at(items: Sequence[_Item], index: int, what: str) -> _Item:
    """Follow one of the file's references."""
    if index >= len(items):
        raise MeshFileError(f"the file refers to {what} {index}, and has {len(items)}, counted from 0")
    return items[index]
