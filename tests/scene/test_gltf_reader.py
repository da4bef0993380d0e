import base64
import struct
import sys
from urllib.parse import quote

import numpy as np
import pytest

from jolt_assets import InputError
from jolt_assets._scene import read_scene
from jolt_assets._scene.scene import MeshFileError
from tests.convert.measuring import measure
from tests.convert.modelling import EXPORTS, Gltf, box, thing, transform

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "<f4")


def with_primitive(gltf, position, **fields):
    mesh = gltf.append("meshes", {"primitives": [{"attributes": {"POSITION": position}, **fields}]})
    gltf.json["scenes"][0]["nodes"].append(gltf.append("nodes", {"name": "Part", "mesh": mesh}))
    return gltf


@pytest.fixture
def surface(tmp_path):
    return lambda gltf: read_scene(gltf.write(tmp_path / "model.glb"), up="z").objects[0].surface


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_objects_keep_blenders_world_and_local_frames(tmp_path, suffix):
    outer, inner = {"at": (1, 2, 3), "turn": (10, 20, 30), "scale": (2, 1, -1)}, {"at": (0, 1, 0), "turn": (0, 40, 0)}
    gltf = Gltf(thing("Parent", None, thing("Child", box((1, 2, 3)), mass=2, **inner), **outer))
    parent, child = read_scene(gltf.write(tmp_path / f"model{suffix}")).objects
    assert (parent.kind, child.parent, child.properties) == ("empty", parent, {"jolt_mass": 2})
    assert child.matrix == pytest.approx(transform(**outer) @ transform(**inner))
    assert np.ptp(child.surface.vertices, axis=0) == pytest.approx([1, 2, 3])


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2]), (5, [0, 1, 2, 2, 2, 1, 3])])
def test_strips_and_fans_face_one_way(surface, mode, indices):
    gltf = Gltf()
    read = surface(with_primitive(gltf, gltf.accessor(SQUARE), mode=mode, indices=gltf.accessor(np.uint8(indices))))
    a, b, c = read.vertices[read.triangles.T]
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize(("mode", "count"), [(0, 0), (1, 0), (4, 1)])
def test_a_primitive_without_indices(surface, mode, count):
    gltf = Gltf()
    read = surface(with_primitive(gltf, gltf.accessor(SQUARE[:3]), mode=mode))
    assert (len(read.vertices), len(read.triangles)) == (3, count)


def test_interleaved_positions_whose_last_stride_is_incomplete(surface):
    gltf = Gltf()
    rows = np.column_stack([np.full(4, 9), SQUARE, np.full(4, 9)]).astype("<f4")
    view = gltf.view(rows.tobytes()[:-4], byteStride=20)
    accessor = {"bufferView": view, "byteOffset": 4, "componentType": 5126, "count": 4, "type": "VEC3"}
    assert (
        surface(with_primitive(gltf, gltf.append("accessors", accessor), mode=0)).vertices.tolist() == SQUARE.tolist()
    )


@pytest.mark.parametrize(
    ("values", "normalized", "expected"),
    [
        (np.int8([-128, -127, 127]), True, [-1, -1, 1]),
        (np.uint8([0, 51, 255]), True, [0, 0.2, 1]),
        (np.int16([-32768, 0, 32767]), True, [-1, 0, 1]),
        (np.uint16([0, 7, 65535]), False, [0, 7, 65535]),
    ],
)
def test_quantised_positions(surface, values, normalized, expected):
    gltf = Gltf()
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_texture_transform"]
    read = surface(with_primitive(gltf, gltf.accessor(values[None], normalized=normalized), mode=0))
    assert read.vertices[0] == pytest.approx(expected)


@pytest.mark.parametrize("has_base", [True, False])
def test_sparse_positions(surface, has_base):
    gltf = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(np.uint16([2]).tobytes()), "componentType": 5123},
        "values": {"bufferView": gltf.view(np.float32([7, 8, 9]).tobytes())},
    }
    position = gltf.accessor(SQUARE, sparse=sparse)
    if not has_base:
        del gltf.json["accessors"][position]["bufferView"]
    expected = SQUARE * has_base
    expected[2] = (7, 8, 9)
    assert surface(with_primitive(gltf, position, mode=0)).vertices.tolist() == expected.tolist()


def test_shape_keys_at_their_saved_weights(surface):
    gltf = Gltf()
    with_primitive(gltf, gltf.accessor(SQUARE), mode=5, targets=[{"POSITION": gltf.accessor(SQUARE)}])
    gltf.json["meshes"][0]["weights"] = [0.5]
    assert surface(gltf).vertices.tolist() == (1.5 * SQUARE).tolist()


def test_a_skinned_mesh_does_not_follow_its_node(tmp_path):
    gltf = Gltf(thing("Arm", box(), at=(10, 0, 0)))
    gltf.json["nodes"][0]["skin"] = 0
    gltf.json["skins"] = [{"joints": [0]}]
    assert read_scene(gltf.write(tmp_path / "model.glb")).objects[0].matrix.tolist() == np.eye(4).tolist()


def test_gpu_instances_become_children(tmp_path):
    gltf = Gltf(thing("Post", box(), at=(10, 0, 0)))
    attributes = {"TRANSLATION": gltf.accessor(np.float32([[1, 0, 0], [2, 0, 0]]))}
    gltf.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    holder, *posts = read_scene(gltf.write(tmp_path / "model.glb")).objects
    assert holder.surface is None
    assert [(post.name, post.matrix[0, 3]) for post in posts] == [("Post.001", 11), ("Post.002", 12)]


def test_only_the_active_scene_is_read(tmp_path):
    gltf = Gltf(thing("A", box()), thing("B", box()))
    gltf.json |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]}
    scene = read_scene(gltf.write(tmp_path / "model.glb"))
    assert [item.name for item in scene.objects] == ["B"]
    assert scene.losses == ["the file has 2 scenes, and only the active one is read"]


@pytest.mark.parametrize("uri", ["my%20data/a%20b.bin", "my data/a b.bin", "my data\\a b.bin", "My Data/A b.BIN"])
def test_a_buffer_below_the_folder(tmp_path, uri):
    gltf = Gltf(thing("Crate", box((1, 2, 3))))
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "a b.bin").write_bytes(gltf.binary)
    read = read_scene(gltf.write(tmp_path / "model.gltf", uri)).objects[0].surface
    assert measure(read.vertices, read.triangles).volume == pytest.approx(6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot read the buffer 'a.bin'"), (b"abc", "cut short"), (b"version https://git-lfs", "Git LFS")],
)
def test_a_buffer_that_is_not_all_there(tmp_path, content, cause):
    if content:
        (tmp_path / "a.bin").write_bytes(content)
    with pytest.raises(MeshFileError, match=cause):
        read_scene(Gltf(thing("Crate", box())).write(tmp_path / "model.gltf", "a.bin"))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("accessors", 0, "count"), 10**12, "claims 1,000,000,000,000 vertices"),
        (("accessors", 0, "count"), 10**6, "need 12,000,000 bytes"),
        (("accessors", 0, "count"), 3, "uses vertex 7"),
        (("accessors", 0, "count"), -1, "/accessors/0/count"),
        (("accessors", 0), {"count": 10**7, "type": "VEC3", "componentType": 5126}, "elements with no data"),
        (("accessors", 1), {"count": 3 * 10**6, "type": "SCALAR", "componentType": 5125}, "elements with no data"),
        (("accessors", 0, "type"), "MAT4", "does not suit its use"),
        (("accessors", 1, "count"), 35, "no multiple of 3"),
        (("bufferViews", 0, "byteLength"), 10**6, "buffer view 0 ends at byte"),
        (("bufferViews", 0, "byteStride"), 4, "stride of 4"),
        (("nodes", 0, "children"), [0], "its own ancestor"),
        (("nodes", 0, "mesh"), 5, "refers to mesh 5"),
        (("nodes", 0, "matrix", 0), 1e30, "'Crate' has a coordinate"),
        (("nodes", 0), {"name": "Crate", "rotation": [0, 0, 0, 0]}, "'Crate' has a coordinate"),
        (("asset", "version"), "1.0", "glTF '1.0'"),
        (("extensionsRequired",), ["EXT_zip_compression"], "EXT_zip_compression"),
    ],
)
def test_a_fault_is_named(tmp_path, path, value, cause):
    gltf = Gltf(thing("Crate", box()))
    owner = gltf.json
    for step in path[:-1]:
        owner = owner[step]
    owner[path[-1]] = value
    with pytest.raises(MeshFileError, match=cause):
        read_scene(gltf.write(tmp_path / "model.glb"))


@pytest.mark.parametrize(
    "spell",
    [str, lambda text: text.rstrip("="), lambda text: f"{text[:76]}\r\n{text[76:]}", lambda text: quote(text, "")],
)
def test_a_data_uri_however_it_is_spelt(tmp_path, spell):
    gltf = Gltf(thing("Crate", box((1, 2, 3))))
    uri = "DATA:application/gltf-buffer;base64," + spell(base64.b64encode(gltf.binary + b"\xfb\xff").decode())
    read = read_scene(gltf.write(tmp_path / "model.gltf", uri)).objects[0].surface
    assert measure(read.vertices, read.triangles).volume == pytest.approx(6)


def test_a_buffer_whose_line_ends_were_converted(tmp_path):
    gltf = Gltf()
    with_primitive(gltf, gltf.accessor(np.frombuffer(b"\n\0\0?" * 9, "<f4").reshape(3, 3)))
    (tmp_path / "a.bin").write_bytes(gltf.binary.replace(b"\n", b"\r\n"))
    with pytest.raises(MeshFileError, match="treated as text"):
        read_scene(gltf.write(tmp_path / "model.gltf", "a.bin"))


@pytest.mark.parametrize("limit", ["MAX_GLTF_PRIMITIVES", "MAX_SCENE_PROPERTIES"])
def test_what_a_shared_mesh_holds_counts_for_each_node(tmp_path, limit, monkeypatch):
    monkeypatch.setattr(f"jolt_assets._base.limits.{limit}", 5)
    gltf = Gltf(thing("Crate", box()))
    gltf.json["meshes"][0]["extras"] = {"a": 1}
    gltf.json["scenes"][0]["nodes"] += [gltf.append("nodes", {"mesh": 0, "weights": [step]}) for step in range(5)]
    with pytest.raises(MeshFileError, match=r"claims 6 .* the limit is 5"):
        read_scene(gltf.write(tmp_path / "model.glb"))


def test_instances_count_towards_the_limit(tmp_path):
    gltf = Gltf(thing("Cloud", (np.zeros((3, 3)), np.zeros((100_000, 3)))))
    gltf.json["scenes"][0]["nodes"] += [gltf.append("nodes", {"mesh": 0}) for _ in range(100)]
    with pytest.raises(MeshFileError, match="10,100,000 triangles"):
        read_scene(gltf.write(tmp_path / "model.glb"))


def test_a_deep_hierarchy_is_refused_without_recursion(tmp_path):
    gltf = Gltf()
    gltf.json |= {"nodes": [{"children": [index + 1]} for index in range(3000)] + [{}], "scenes": [{"nodes": [0]}]}
    with pytest.raises(MeshFileError, match="nested more than 256"):
        read_scene(gltf.write(tmp_path / "model.glb"))


def test_a_chunk_that_claims_too_much(tmp_path):
    path = Gltf(thing("Crate", box())).write(tmp_path / "model.glb")
    data = path.read_bytes()
    path.write_bytes(data[:12] + struct.pack("<I", 2**32 - 1) + data[16:])
    with pytest.raises(MeshFileError, match="claims 4,294,967,295 bytes"):
        read_scene(path)


def test_draco_is_refused_by_name_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    with pytest.raises(InputError, match=r"Draco.*jolt-assets\[draco\]"):
        read_scene(EXPORTS / "crate_unreal.draco.glb")
