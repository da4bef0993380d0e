"""Draco data has counts of its own, which are checked before the decoder allocates for them."""

import numpy as np
import pytest

from jolt_assets._scene import read_scene
from jolt_assets._scene.draco import claimed_counts
from jolt_assets._scene.scene import MeshFileError
from tests.convert.modelling import Gltf, box

DracoPy = pytest.importorskip("DracoPy")
BILLION = b"\x80\x94\xeb\xdc\x03"


def compressed(data, **fields):
    gltf = Gltf()
    position = gltf.append("accessors", {"componentType": 5126, "type": "VEC3", "count": 8, **fields})
    extensions = {"KHR_draco_mesh_compression": {"bufferView": gltf.view(data)}}
    mesh = gltf.append("meshes", {"primitives": [{"attributes": {"POSITION": position}, "extensions": extensions}]})
    gltf.json["scenes"][0]["nodes"].append(gltf.append("nodes", {"mesh": mesh}))
    return gltf


@pytest.mark.parametrize("options", [{}, {"preserve_order": True}, {"create_metadata": True}])
def test_the_counts_are_those_that_the_encoder_wrote(options):
    assert claimed_counts(memoryview(DracoPy.encode(*box(), **options))) == (8, 12)
    assert claimed_counts(memoryview(DracoPy.encode(box()[0], **options))) == (8, 0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"DRACO\2\2\1\1\0\0\0\x08" + BILLION, "claims 1,000,000,000 triangles"),
        (b"DRACO\2\2\1\0\0\0\x0c" + BILLION, "claims 1,000,000,000 vertices"),
        (b"DRACO\2\3\0\0\0\0\xff\xff\xff\x7f", "claims 2,147,483,647 vertices"),
        (b"DRACO\2\2\1\1\0\x80" + BILLION, "cut short"),
        (b"DRACO\2\2\1\1\0\0\0\x08\x0c", "damaged"),
        (b"nothing of the kind", "signature"),
    ],
)
def test_a_claim_or_damage_is_refused(data, cause, tmp_path):
    with pytest.raises(MeshFileError, match=cause):
        read_scene(compressed(data).write(tmp_path / "a.glb"))


def test_normalised_positions(tmp_path):
    points, triangles = box((65534,) * 3)
    data = DracoPy.encode(points.astype(np.int32), triangles)
    path = compressed(data, componentType=5122, normalized=True).write(tmp_path / "a.glb")
    assert np.abs(read_scene(path).objects[0].surface.vertices) == pytest.approx(1)
