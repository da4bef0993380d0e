"""What marks a file as a document, a scenario or a model. Every run imports this, so it imports nothing of ours."""

import os
from typing import Final, Literal, TypeAlias

FORMAT: Final = "joltphysics-authoring"
SCENARIO_FORMAT: Final = "jolt-assets-scenario"
SCENARIO_SUFFIX: Final = ".scenario.json"
MAX_SCENARIO_VERSION: Final = 1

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

READ_BY_BLENDER: Final = (".blend", ".fbx")
WITHOUT_PROPERTIES: Final = (".obj", ".stl", ".ply")
"""The models that can't hold custom properties."""


def is_scenario(path: str | os.PathLike[str]) -> bool:
    """Return whether a file's name makes it a scenario, whatever is in it."""
    return os.fspath(path).lower().endswith(SCENARIO_SUFFIX)
