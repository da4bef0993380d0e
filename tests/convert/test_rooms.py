"""Rooms that face inward, whose furniture is in other objects or shapes."""

import numpy as np
import pytest

from jolt_assets import cook, validate
from tests.convert.modelling import thing
from tests.cook.solids import box, buffers_of, inline, inverted, joined, unwelded, volume
from tests.support.documents import SHAPES, body, control, document, shape, write


def block(x, y, z, at=(0, 0, 0)):
    vertices, triangles = box()
    return vertices * (x, y, z) + at, triangles


ROOM = inverted(block(6, 6, 3))
TABLE = block(1, 1, 1, at=(1, 1, -1))
CASES = {
    "a table": (ROOM, TABLE, True),
    "a table sunk into the floor": (ROOM, block(1, 1, 1, at=(1, 1, -1.05)), True),
    "a lamp under the ceiling": (ROOM, block(0.2, 0.2, 0.2, at=(0, 0, 1.4)), True),
    "furniture of several rooms in one mesh": (ROOM, joined(TABLE, block(1, 1, 1, at=(20, 0, 0))), True),
    "a corridor with split vertices": (unwelded(inverted(block(1.5, 9, 2.4))), block(0.5, 0.5, 0.5), True),
    "a table outside": (ROOM, block(1, 1, 1, at=(9, 0, 0)), False),
    "a table that is inside out": (ROOM, unwelded(inverted(TABLE)), False),
    "a beam that pokes in": (ROOM, block(4, 0.2, 0.2, at=(3, 0, 0)), False),
    "a post that pokes in from below": (ROOM, block(0.2, 0.2, 1, at=(0, 0, -1.8)), False),
    "a crate": (inverted(block(2, 2, 2)), block(0.5, 0.5, 0.5), False),
}


def faces_inward(record):
    return volume((np.array(record.vertices), np.array(record.triangles))) < 0


def advice(findings):
    return [finding.hint.startswith("If it is a room") for finding in findings if finding.code == "inside-out-mesh"]


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_convert_leaves_only_a_furnished_room(converted, case, mirror_x):
    shell, other, is_room = CASES[case]
    pose = {"at": (300, 5, 2), "turn": (0, 0, 30)}
    result = converted(thing("A-col", shell, **pose), thing("B-col", other, **pose), mirror_x=mirror_x)
    assert [faces_inward(record) for record in result.documents[0].shapes] == [is_room, False]
    assert advice(result.findings) == [True] * is_room


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("furnished", [0, 1])
def test_each_linked_copy_is_judged_where_it_stands(converted, furnished, split):
    rooms = [thing(f"Room{n}-col", ROOM, at=(20 * n, 0, 0)) for n in range(3)]
    crate = thing("Crate", box(), at=(20 * furnished, 0, 0), shape="box", motion="dynamic")
    documents = converted(*rooms, crate, split=split).documents
    meshes = [record for one in documents for record in one.shapes if record.type == "mesh"]
    assert list(map(faces_inward, meshes)) == [n == furnished for n in range(3)]


def test_a_control_furnishes_a_converted_room(converted):
    result = converted(thing("Room-col", ROOM), thing("Bell", block(0.1, 0.1, 0.05), at=(2.9, 0, 0), type="button"))
    assert faces_inward(result.documents[0].shapes[0])


def cooked_inward(tmp_path, data):
    """Return whether the first shape still faces inward, which must then be reported, and stay so when cooked again."""
    (result,) = cook(write(tmp_path / "asset.json", data), output=tmp_path / "out")
    (again,) = cook(result.output, output=tmp_path / "again")
    (mesh, *_), (same, *_) = buffers_of(result.output), buffers_of(again.output)
    assert (mesh.triangles == same.triangles).all()
    is_inward = volume((mesh.vertices, mesh.triangles)) < 0
    assert any(advice(result.report.findings)) == any(advice(validate(result.output).findings)) == is_inward
    return is_inward


@pytest.mark.parametrize("case", CASES)
def test_cook_leaves_only_a_furnished_room(tmp_path, case):
    *meshes, is_room = CASES[case]
    shapes = [shape("mesh", **inline(mesh), position=[30, 0, 0]) for mesh in meshes]
    assert cooked_inward(tmp_path, document(*shapes)) == is_room


@pytest.mark.parametrize("x", [0, 20])
@pytest.mark.parametrize("kind", ["box", "sphere", "tapered_cylinder", "convex", "control"])
def test_a_body_or_a_control_furnishes_a_cooked_room(tmp_path, kind, x):
    if kind == "control":
        others = {"controls": [control(position=[x, 0, 0])]}
    else:
        others = {"bodies": [body(position=[x, 0, 0], shapes=[shape(kind)])]}
    assert cooked_inward(tmp_path, document(shape("mesh", **inline(ROOM)), **others)) == (x == 0)


def test_shapes_with_one_cache_key_stay_alike(tmp_path):
    rooms = [shape("mesh", **inline(ROOM), position=[x, 0, 0], cache_key="room") for x in (20, 0)]
    assert cooked_inward(tmp_path, document(*rooms, bodies=[body()]))


def test_every_kind_of_shape_can_be_furniture(tmp_path):
    hall = shape("mesh", **inline(inverted(block(500, 500, 500))))
    for kind in SHAPES:
        folder = tmp_path / kind
        folder.mkdir()
        data = document(hall, bodies=[body(motion="static", shapes=[shape(kind)])])
        assert cooked_inward(folder, data) == (kind != "plane")
