"""Flat parts among solid ones, and packs with a broken prop."""

import numpy as np
import pytest

from jolt_assets import InputError, convert, validate
from tests.convert.measuring import measure, world_mesh
from tests.convert.modelling import FAULTS, Gltf, applied, box, grid, joined, thing
from tests.support.cli import cli

SHAPES = ["convex", "box", pytest.param("decompose", marks=pytest.mark.coacd)]
SQUARE = grid(np.zeros((2, 2)))
POST = thing("Post", box())


def heights(result, name):
    return measure(*world_mesh(result.documents[0], name)).bounds[:, 2]


def said(result):
    return [(finding.code, finding.message.split('"')[1]) for finding in result.findings]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_carts_underside_grows_into_the_cart(shape):
    result = convert(FAULTS / "cart.obj", shape=shape)
    assert said(result) == [("flat-part", "Underside")]
    assert heights(result, "Underside") == pytest.approx((0.19, 0.2), abs=1e-5)
    assert validate(result.documents[0]).findings == []


@pytest.mark.parametrize("shape", SHAPES)
def test_a_thickness_that_is_asked_for_is_noted(shape):
    result = convert(FAULTS / "cart.obj", shape=shape, thicken=0.02)
    assert said(result) == [("hull-thickened", "Underside")]
    assert heights(result, "Underside") == pytest.approx((0.18, 0.2), abs=1e-5)


@pytest.mark.parametrize(
    ("mesh", "placement", "depth"),
    [
        (SQUARE, {}, 0.01),
        (SQUARE, {"scale": (-1, 1, 1)}, 0.01),
        (SQUARE, {"scale": (0.05, 0.05, 1)}, 0.004),
        (applied(SQUARE, turn=(90, 0, 0)), {"turn": (-90, 0, 0)}, 0.01),
        (joined(SQUARE, (SQUARE[0], SQUARE[1][:, ::-1])), {"turn": (180, 0, 0)}, 0.01),
        (SQUARE, {"turn": (180, 0, 0), "scale": (200, 200, 1)}, 0.2),
    ],
    ids=["plain", "mirrored", "small", "turned", "two fronts", "wide and flipped"],
)
def test_what_is_walked_on_stays_in_place(converted, mesh, placement, depth):
    result = converted(POST, thing("Rug", mesh, **placement), shape="convex", mirror_x=True)
    assert said(result) == [("flat-part", "Rug")]
    assert heights(result, "Rug") == pytest.approx((-depth, 0), abs=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_line_is_left_out(converted, shape):
    result = converted(POST, thing("Wire", applied(SQUARE, scale=(2, 1e-6, 1))), shape=shape)
    assert (said(result), len(result.documents[0].shapes)) == ([("not-converted", "Wire")], 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_model_that_is_all_flat_is_an_error(converted, shape):
    assert said(converted(thing("Roof", SQUARE), shape=shape)) == [("flat-hull", "Roof")]


@pytest.mark.coacd
def test_decomposing_keeps_the_hole_in_a_flat_part(converted):
    deck = np.zeros((5, 5))
    deck[2, 2] = np.nan
    result = converted(thing("Raft", joined(grid(deck), box((1, 1, 1), (0, 0, -2)))), shape="decompose")
    assert said(result) == [("flat-part", "Raft")]
    assert measure(*world_mesh(result.documents[0])).volume == pytest.approx(1 + 12 * 0.01, rel=1e-4)


def test_a_flat_prop_does_not_stop_a_pack(tmp_path):
    outcome = cli("convert", FAULTS / "pack.obj", "--split", "-o", tmp_path)
    assert (outcome.status, '"Rug-convcol": it is flat' in outcome.out) == (0, True)
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["Crate", "Ramp", "Rug"]


@pytest.mark.parametrize(
    "mistake",
    [{"shape": "blob"}, {"shape": "heightfield"}, {"shape": "convex", "friction": -1}, {"type": "button", "travel": 0}],
    ids=str,
)
def test_a_broken_prop_keeps_its_files_and_the_others_are_written(tmp_path, mistake):
    def run(size, **barrel):
        props = thing("Barrel", box(), **barrel), thing("barrel", box((size, 1, 1)), shape="convex")
        outcome = cli("convert", Gltf(*props).write(tmp_path / "a.glb"), "--split", "--cook", "-o", tmp_path / "out")
        return outcome.status, {path.name: path.read_bytes() for path in (tmp_path / "out").glob("*.json")}

    _, before = run(1, shape="convex")
    status, after = run(2, **mistake)
    assert (status, after["Barrel.json"]) == (1, before["Barrel.json"])
    assert after["barrel_2.json"] != before["barrel_2.json"]
    assert validate(tmp_path / "out").findings == []


def test_a_prop_is_not_written_without_its_joint_to_a_broken_one(gltf, tmp_path):
    moving = {"motion": {}, "collider": gltf.volume()}
    door = gltf.node("Door", **moving)
    gltf.json["nodes"][door]["extras"] = {"jolt_shape": "blob"}
    gltf.node("Cart", joint=gltf.joint(door), **moving)
    gltf.node("Crate", **moving)
    result = convert(gltf.finish().write(tmp_path / "a.glb"), tmp_path / "out", split=True)
    assert (result.ok, [path.name for path in result.written]) == (False, ["Crate.json"])


def test_a_failed_decomposition_stops_only_its_prop(converted, monkeypatch):
    def fail(*_, **__):
        raise InputError("decompose-failed", "CoACD failed")

    monkeypatch.setattr("jolt_assets._convert.colliders.decomposed.decompose", fail)
    result = converted(thing("Mug", box(), shape="decompose"), thing("UBX_Crate", box()), split=True)
    assert (said(result), [made.name for made in result.documents]) == ([("decompose-failed", "Mug")], ["Crate"])
