"""`--motion`, `--mass`, `--density` and `--origin`."""

import json
import math
from pathlib import Path

import pytest

from jolt_assets import InputError, convert, export
from tests.convert.modelling import Gltf, box, thing

SMALL = box((0.5, 0.4, 0.2))


def codes(result):
    return [finding.code for finding in result.findings]


def test_an_unmarked_model_becomes_one_body_that_can_move(document):
    made = document(thing("Chest", SMALL), thing("Lid", SMALL, at=(0, 0, 0.2)), motion="dynamic", mass=12)
    assert (made.body.motion, made.body.mass, made.bodies) == ("dynamic", 12, [])
    assert made.shapes
    assert all(shape.type != "mesh" for shape in made.shapes)


def test_each_prop_of_a_split_gets_a_mass_by_its_volume(converted):
    props = thing("UBX_A", SMALL), thing("UBX_A_01", SMALL, at=(0, 0, 1)), thing("UBX_B", SMALL, at=(5, 0, 0))
    result = converted(*props, motion="dynamic", density=500, split=True)
    assert [made.body.mass for made in result.documents] == pytest.approx([40, 20])
    assert codes(result) == []


@pytest.mark.parametrize("shape", ["box", "convex", "auto"])
@pytest.mark.parametrize(("how", "mass"), [({"density": 500}, 30), ({"motion": "dynamic"}, 60), ({}, None)])
def test_marked_shapes_that_overlap_count_once_with_a_flag(document, shape, how, mass):
    half_in = thing("B", SMALL, at=(0.25, 0, 0), shape=shape)
    body = document(thing("A", SMALL, half_in, shape="box", motion="dynamic"), **how).body
    assert body.mass == (mass and pytest.approx(mass, rel=0.02))


def test_a_shape_within_another_adds_no_mass_and_does_not_move_the_centre(document):
    inner = thing("B", box((0.2, 0.2, 0.1)), at=(0.1, 0, 0), shape="box")
    body = document(thing("A", SMALL, inner, shape="box", motion="dynamic"), density=500).body
    assert body.mass == pytest.approx(20)
    assert body.center_of_mass_offset == pytest.approx([-0.1 * 4 / 44, 0, 0], abs=1e-3)


def test_flags_win_over_properties_and_leave_the_rest(document):
    crate = thing("UBX_Crate", SMALL, motion="static", mass=3, friction=0.7)
    body = document(crate, thing("UBX_Lid", SMALL, at=(0, 0, 1)), motion="dynamic", mass=9).body
    assert (body.motion, body.mass, body.friction) == ("dynamic", 9, 0.7)
    assert document(thing("UBX_Crate", SMALL, mass=3), motion="dynamic").body.mass == 3
    assert document(thing("UBX_Crate", SMALL, motion="dynamic", ccd=True), motion="static").body.motion == "static"


def test_a_sensor_does_not_become_a_body_that_falls_through_the_floor(converted):
    result = converted(thing("UBX_A", SMALL), thing("UBX_Zone", SMALL, sensor=True), motion="dynamic")
    assert {body.sensor: body.motion for body in result.documents[0].bodies} == {False: "dynamic", True: "static"}
    assert codes(result) == ["not-converted"]


def test_controls_ride_on_the_prop_and_follow_its_origin(converted):
    button = thing("Go", box((0.04, 0.04, 0.02)), at=(0.1, 0, 0.12), type="button")
    radio = thing("Radio", SMALL, button, at=(7, 8, 9))
    (made,) = converted(radio, motion="dynamic", origin="prop", mirror_x=True, shape="box").documents
    assert (made.body.motion, made.shapes[0].position) == ("dynamic", (0, 0, 0))
    assert made.controls[0].position == pytest.approx((-0.1, 0, 0.12), abs=2e-6)


def test_a_props_document_is_the_same_wherever_it_lies(converted):
    def made(at):
        lid = thing("UBX_Lid", SMALL, at=(0.25, 0, 1), motion="dynamic")
        chest = thing("Chest", None, thing("UBX_Base", SMALL), lid, at=at, turn=(0, 0, 90))
        return converted(chest, thing("UBX_Other", SMALL), origin="prop", split=True, mirror_x=True).documents

    assert made((16, -8, 2)) == made((0, 0, 0))


def test_joints_stay_on_their_bodies_and_pins_move_with_the_origin(tmp_path):
    export(Path(__file__).parents[2] / "samples" / "loading_bay.json", tmp_path / "a.glb")
    (before,) = convert(tmp_path / "a.glb").documents
    glb = (tmp_path / "a.glb").read_bytes()
    end = 20 + int.from_bytes(glb[12:16], "little")
    moved = Gltf()
    moved.json = json.loads(glb[20:end])
    moved.binary = glb[end + 8 :]
    scene = moved.json["scenes"][0]
    scene["nodes"] = [moved.append("nodes", {"name": "Yard", "translation": [8, 16, -32], "children": scene["nodes"]})]
    (after,) = convert(moved.write(tmp_path / "a.glb"), origin="prop").documents
    assert before.joints
    assert after == before


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [((1, 0.6, 2), {}, "1,200 kg"), ((1, 1, 1), {"mass": 1}, "foam"), ((0.1, 0.1, 0.1), {"mass": 50}, "lead")],
)
def test_an_implausible_mass_gets_a_note(converted, size, options, words):
    (note,) = converted(thing("UBX_A", box(size)), motion="dynamic", **options).findings
    assert (note.code, note.severity) == ("implausible-mass", "note")
    assert words in note.message


def test_a_mass_without_a_dynamic_body_is_reported(converted):
    assert codes(converted(thing("A", SMALL), mass=3)) == ["not-converted"]


@pytest.mark.parametrize(
    "options", [{"mass": 1, "density": 1}, {"mass": 0}, {"density": math.nan}, {"motion": "fast"}, {"origin": "x"}]
)
def test_bad_options_are_refused(tmp_path, options):
    with pytest.raises(InputError, match="--"):
        convert(Gltf(thing("A", SMALL)).write(tmp_path / "a.glb"), **options)
