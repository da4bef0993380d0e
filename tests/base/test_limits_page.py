"""docs/limits.md states the limits that the code has."""

import pytest

from jolt_assets._base import limits
from tests.support.cli import ROOT

STATED = {
    "MAX_DOCUMENT_BYTES": "MiB",
    "MAX_CONFIG_BYTES": "MiB",
    "MAX_BUFFER_BYTES": "MiB",
    "MAX_MESH_FILE_BYTES": "MiB",
    "MAX_JSON_CONTAINERS": "arrays and objects",
    "MAX_NESTING": "levels of nesting",
    "MAX_TEXT_FAULTS": "reported faults",
    "MAX_SCENE_TRIANGLES": "triangles",
    "MAX_SCENE_VERTICES": "vertices",
    "MAX_SCENE_OBJECTS": "objects",
    "MAX_SCENE_DEPTH": "levels of parents",
    "MAX_SCENE_PROPERTIES": "custom properties",
    "MAX_FACE_CORNERS": "corners",
    "MAX_PLY_HEADER_ENTRIES": "elements and properties",
    "MAX_GLTF_JSON_OBJECTS": "JSON objects",
    "MAX_GLTF_JSON_VALUES": "JSON values",
    "MAX_GLTF_PRIMITIVES": "primitives",
    "MAX_GLTF_ELEMENTS": "elements in the accessors",
    "MAX_GLTF_IMPLIED_ELEMENTS": "elements in accessors with no",
    "MAX_GLTF_IMPLIED_CORNERS": "of those",
    "MAX_GLTF_JOINTS": "joints",
    "MAX_GLTF_NAME_LENGTH": "characters",
    "MAX_GLTF_MORPH_WEIGHTS": "morph weights",
    "BLENDER_TIMEOUT": "s",
}


@pytest.mark.parametrize(("name", "words"), STATED.items())
def test_a_limit_is_stated(name, words):
    value = getattr(limits, name) // (limits.MEBIBYTE if words == "MiB" else 1)
    assert f"| {value:,} {words}" in (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
