"""A glTF that is compressed with meshopt reads as the plain one does."""

import json
import sys

import numpy as np
import pytest

from jolt_assets import InputError, convert
from jolt_assets._scene import read_scene
from jolt_assets._scene.scene import MeshFileError
from tests.convert.modelling import Gltf, box
from tests.support.real_jolt import TESTS, run_script

meshopt = pytest.importorskip("meshopt")
EXPORTS = TESTS / "data" / "blender"
NAME = "EXT_meshopt_compression"


def packed(path, name=NAME, **changes):
    """Write a box whose positions and indices exist only compressed."""
    points, triangles = box()
    gltf = Gltf()
    accessors = []
    for array, mode, kind, component in (
        (points.astype(np.float32), "ATTRIBUTES", "VEC3", 5126),
        (triangles.astype(np.uint32).ravel(), "TRIANGLES", "SCALAR", 5125),
    ):
        view = gltf.view(meshopt.encode_gltf_buffer(array, mode))
        stored = gltf.json["bufferViews"][view]
        packing = stored | {"mode": mode, "count": len(array), "byteStride": array.nbytes // len(array)} | changes
        gltf.json["bufferViews"][view] = {"buffer": 1, "byteLength": array.nbytes, "extensions": {name: packing}}
        fields = {"componentType": component, "type": kind, "count": len(array), "bufferView": view}
        accessors.append(gltf.append("accessors", fields))
    mesh = gltf.append("meshes", {"primitives": [{"attributes": {"POSITION": accessors[0]}, "indices": accessors[1]}]})
    gltf.json["scenes"][0]["nodes"].append(gltf.append("nodes", {"mesh": mesh}))
    gltf.json["extensionsRequired"] = [name]
    return gltf.write(path)


@pytest.mark.parametrize("name", [NAME, "KHR_meshopt_compression"])
def test_a_packed_box_keeps_its_corners(name, tmp_path):
    (item,) = read_scene(packed(tmp_path / "a.glb", name)).objects
    assert np.abs(item.surface.vertices) == pytest.approx(np.tile([0.5, 0.2, 0.3], (8, 1)))  # Y was up
    assert len(item.surface.triangles) == 12


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"count": 2**40}, "bytes of buffers"),
        ({"count": 4000}, "meshopt data of buffer view 0 is damaged"),
        ({"byteLength": 3}, "is damaged"),
        ({"byteLength": 0}, "is damaged"),
        ({"byteStride": 7}, "is damaged"),
        ({"filter": "QUATERNION"}, "is damaged"),
        ({"byteOffset": 10**6}, "ends at byte"),
        ({"mode": "ZIP"}, "mode"),
    ],
)
def test_damage_is_refused(changes, cause, tmp_path):
    with pytest.raises(MeshFileError, match=cause):
        read_scene(packed(tmp_path / "a.glb", **changes))


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    path = packed(tmp_path / "a.glb")
    monkeypatch.setitem(sys.modules, "meshopt", None)
    with pytest.raises(InputError, match=r"jolt-assets\[meshopt\]"):
        read_scene(path)


def outline(path):
    """What kinds of shape and control a model gives, and the numbers of their places and sizes."""
    (document,) = convert(path).documents
    data = json.loads(document.model_dump_json(exclude_none=True))
    records = sorted([*data["shapes"], *data.get("controls", ())], key=lambda record: record["name"])
    fields = ("position", "size", "radius")
    numbers = [np.sort(np.ravel(record.get(field, ()))) for record in records for field in fields]
    return [(record["type"], record.get("key")) for record in records], np.concatenate(numbers)


@pytest.mark.jolt
@pytest.mark.parametrize(
    ("model", "output", "flags"),
    [
        ("crate_unreal.glb", "a.glb", "-c"),
        ("crate_unreal.glb", "a.gltf", "-cc -vpf"),
        ("crate_unreal.glb", "a.gltf", "-cf"),
        ("control_panel.extras.glb", "a.glb", "-cz"),
    ],
)
def test_what_gltfpack_writes_gives_the_same_asset(model, output, flags, tmp_path):
    target = tmp_path / output
    run_script("node_modules/gltfpack/cli.js", "-i", EXPORTS / model, "-o", target, "-kn", "-ke", *flags.split())
    kinds, numbers = outline(target)
    plain_kinds, plain_numbers = outline(EXPORTS / model)
    assert kinds == plain_kinds
    assert numbers == pytest.approx(plain_numbers, abs=1e-3)


@pytest.mark.jolt
@pytest.mark.parametrize(("flags", "codes"), [("-cc", ["names-lost"]), ("-cc -kn -ke", [])])
def test_a_note_says_when_gltfpack_has_dropped_the_marks(flags, codes, tmp_path):
    target = tmp_path / "a.glb"
    run_script("node_modules/gltfpack/cli.js", "-i", EXPORTS / "crate_unreal.glb", "-o", target, *flags.split())
    assert [finding.code for finding in convert(target).findings] == codes
