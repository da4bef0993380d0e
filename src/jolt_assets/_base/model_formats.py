"""The endings of the files that `convert` reads. Apart from the readers, which need numpy."""

from typing import Literal, TypeAlias

UpAxis: TypeAlias = Literal["y", "z"]

# As Blender's exporters write by default. Blender itself turns an FBX upright.
DEFAULT_UP: dict[str, UpAxis] = {
    ".glb": "y",
    ".gltf": "y",
    ".obj": "y",
    ".stl": "z",
    ".ply": "z",
    ".blend": "z",
    ".fbx": "z",
}
