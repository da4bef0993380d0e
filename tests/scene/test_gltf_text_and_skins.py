"""A glTF's JSON as editors leave it, the limits on it, and skinned meshes."""

import json

import numpy as np
import pytest

from jolt_assets._base import limits
from jolt_assets._scene import read_scene
from jolt_assets._scene.scene import MeshFileError
from tests.convert.modelling import Gltf, box, thing
from tests.convert.physics import PHYSICS
from tests.support.documents import write

TRIANGLE = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"extras"', "\u201cextras\u201d", "typographic quote"),
        (' "extras"', '\xa0"extras"', "invisible character"),
        ('"extras"', '\r\n<<<<<<< HEAD\r\n"extras"', "merge conflict"),
        ('"extras"', '/* mine */ "extras"', "comment"),
        ('"nodes": [0]}]}', '"nodes": [', "cut short"),
        ('"2.0"', '"2.1", "minVersion": "2.1"', "needs a reader of glTF '2.1'"),
        ("Tür", "x" * 5000, "at most 4096 characters"),
        ('"extras"', f'"weights": {[0] * 5000}, "extras"', "at most 4096 items"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_in_the_json_is_named(old, new, cause, tmp_path):
    path = Gltf(thing("Tür", box())).write(tmp_path / "a.gltf")
    write(path, json.dumps(json.loads(path.read_bytes()), ensure_ascii=False).replace(old, new))
    with pytest.raises(MeshFileError, match=cause):
        read_scene(path)


@pytest.mark.parametrize("limit", ["MAX_GLTF_JSON_OBJECTS", "MAX_GLTF_JSON_VALUES"])
def test_the_json_is_measured_before_it_is_parsed(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(MeshFileError, match=r"JSON .* the limit is 5"):
        read_scene(write(tmp_path / "a.gltf", '{"nodes": [' + "{}," * 5))


def test_a_glb_whose_line_ends_were_converted(tmp_path):
    path = Gltf(thing("A", (np.frombuffer(b"\n\0\0?" * 9, "<f4").reshape(3, 3), [[0, 0, 0]]))).write(tmp_path / "a.glb")
    with pytest.raises(MeshFileError, match="treated as text"):
        read_scene(write(path, path.read_bytes().replace(b"\n", b"\r\n")))


def skinned(bones, weights=None, inverse_binds=None):
    gltf = Gltf()
    attributes = {"POSITION": gltf.accessor(TRIANGLE)}
    if weights:
        attributes["JOINTS_0"] = gltf.accessor(np.uint8([[0, 1, 0, 0]] * 3))
        attributes["WEIGHTS_0"] = gltf.accessor(np.uint8(weights), normalized=True)
    gltf.json["meshes"] = [{"primitives": [{"attributes": attributes}]}]
    gltf.json["skins"] = [{"joints": list(range(2, 2 + len(bones)))}]
    if inverse_binds is not None:
        columns = np.float32(inverse_binds).transpose(0, 2, 1).reshape(-1, 16)
        gltf.json["skins"][0]["inverseBindMatrices"] = gltf.accessor(columns, type="MAT4")
    gltf.json["nodes"] = [{"mesh": 0, "skin": 0, "translation": [9, 9, 9], "children": [1]}, {}, *bones]
    gltf.json["scenes"] = [{"nodes": [0, *gltf.json["skins"][0]["joints"]]}]
    return gltf


def test_joints_place_a_skinned_mesh_and_its_node_places_only_its_children(tmp_path):
    weights = [[255, 0, 0, 0], [0, 255, 0, 0], [204, 51, 0, 0]]
    gltf = skinned([{}, {"translation": [0, 0, 5]}], weights)
    mesh, child, *_ = read_scene(gltf.write(tmp_path / "a.glb"), up="z").objects
    assert mesh.surface.transformed(mesh.matrix).vertices == pytest.approx(np.array([[0, 0, 0], [1, 0, 5], [0, 1, 1]]))
    assert child.matrix[:3, 3].tolist() == [9, 9, 9]


def test_the_inverse_bind_matrices_scale_a_quantised_mesh(tmp_path):
    inverse_bind = np.diag([0.5, 0.5, 0.5, 1]) + np.eye(4, k=3)
    gltf = skinned([{"scale": [4, 4, 4]}], inverse_binds=[inverse_bind])
    mesh = read_scene(gltf.write(tmp_path / "a.glb"), up="z").objects[0]
    assert mesh.surface.vertices.tolist() == [[4, 0, 0], [6, 0, 0], [4, 2, 0]]


@pytest.mark.parametrize(("node", "bone", "facing"), [(-1, 1, -1), (-1, -1, 1), (1, -1, 1)])
def test_a_negative_scale_on_the_node_or_the_skeleton_reverses_the_winding(tmp_path, node, bone, facing):
    gltf = skinned([{"scale": [bone, 1, 1]}])
    gltf.json["nodes"][0]["scale"] = [node, 1, 1]
    surface = read_scene(gltf.write(tmp_path / "a.glb"), up="z").objects[0].surface
    ((a, b, c),) = surface.vertices[surface.triangles]
    assert np.cross(b - a, c - a).tolist() == [0, 0, facing]


@pytest.mark.parametrize("geometry", [{"mesh": 0}, {"node": 0}, {"node": 3}])
def test_joints_place_a_skinned_collider_too(tmp_path, geometry):
    gltf = skinned([{"translation": [0, 0, 5]}])
    gltf.json["nodes"][0] |= {"scale": [2, 2, 2], "extensions": {PHYSICS: {"collider": {"geometry": geometry}}}}
    gltf.json["nodes"].append({"mesh": 0, "skin": 0})
    item = read_scene(gltf.write(tmp_path / "a.glb"), up="z").objects[0]
    assert item.physics.volume.geometry.transformed(item.matrix).vertices == pytest.approx(np.add(TRIANGLE, [0, 0, 5]))


def test_a_skeleton_outside_the_scene_is_reported(tmp_path):
    gltf = skinned([{"scale": [4, 4, 4]}])
    gltf.json["scenes"] = [{"nodes": [0]}]
    scene = read_scene(gltf.write(tmp_path / "a.glb"), up="z")
    assert scene.objects[0].surface.vertices.tolist() == TRIANGLE.tolist()
    assert "bind pose" in scene.losses[0]
