"""The game's own data, from `jolt_extras_` properties."""

import math

import pytest

from jolt_assets import convert, load
from tests.convert.modelling import Gltf, box, thing

WOOD = {"Surface": "wood"}


def of_shapes(document):
    return {shape.name: shape.extras for shape in document.all_shapes()}


def test_names_and_types_are_kept(document):
    values = {"Surface": "Wood", "hit.points": 3, "code": "12", "dry": True, "wear": 0.5, "loot": [1, {"a": None}]}
    typed = {f"extras_{name}": value for name, value in values.items()}
    (shape,) = document(thing("Crate", box(), extras='{"Surface": "x", "id": []}', **typed)).shapes
    assert repr(shape.extras) == repr({"Surface": "Wood", "id": [], **values})


def test_each_record_gets_its_own(tmp_path):
    gltf = Gltf(
        thing("Door", box(), thing("UBX_Door", box(), extras_n=2), motion="dynamic", extras_n=1, extras_m=1),
        thing("UBX_Belt", box(), at=(5, 0, 0), conveyor=1, conveyor_extras_Sound="hum"),
        thing("Hinge", None, joint="hinge", joint_body_a="Door", extras_n=3),
        thing("Knob", box(), at=(9, 0, 0), type="knob", extras_n=4),
    )
    gltf.json["scenes"][0]["extras"] = {"JOLT_Extras_Level": 6}
    result = convert(gltf.write(tmp_path / "a.glb"), tmp_path / "a.json", cook=True)
    made = load(tmp_path / "a.json")
    assert result.findings == ()
    assert [one.extras for one in (made, made.bodies[0], made.joints[0], made.controls[0], made.conveyors[0])] == [
        {"Level": 6},
        {"n": 1, "m": 1},
        {"n": 3},
        {"n": 4},
        {"Sound": "hum"},
    ]
    assert of_shapes(made) == {"UBX_Door": {"n": 2, "m": 1}, "UBX_Belt": None}


def test_those_that_reach_nothing_are_reported(converted):
    knob = thing("Knob", box(), thing("Cap", box(), extras_n=1), type="knob")
    result = converted(
        thing("UBX_Wall", box()), knob, thing("Spawn", None, extras_n=2), thing("Tree", box(), extras_n=3)
    )
    assert [(finding.code, finding.message.split('"')[1]) for finding in result.findings] == [
        ("unused-property", name) for name in ("Cap", "Spawn", "Tree")
    ]


def test_a_collider_has_those_of_its_visible_mesh_and_its_groups(document):
    cup = thing("Cup", box(), thing("UBX_Cup", box()))
    things = [thing("Table", box(), cup, extras=WOOD), thing("UBX_Table", box())]
    things += [thing("Rock", box(), extras_Surface="stone"), thing("Rock-colonly", box())]
    assert of_shapes(document(thing("Room", None, *things, extras_room=1))) == {
        "UBX_Table": {"room": 1, **WOOD},
        "UBX_Cup": {"room": 1},
        "Rock-colonly": {"room": 1, "Surface": "stone"},
    }


@pytest.mark.parametrize(
    "options", [{"merge_static": True}, {"shape": "auto"}, {"shape": "auto", "motion": "kinematic"}]
)
def test_objects_are_joined_only_if_theirs_are_the_same(document, options):
    surfaces = [WOOD, WOOD, {"Surface": "ice"}]
    made = document(*(thing(f"Tile{x}", box(), at=(x, 0, 0), extras=one) for x, one in enumerate(surfaces)), **options)
    assert [shape.extras for shape in made.shapes] == surfaces[1:]


@pytest.mark.parametrize(
    "properties",
    [{"extras": "wood"}, {"extras": [1]}, {"extras_far": math.inf}, {"extras": '{"a":' * 70 + "1" + "}" * 70}],
)
def test_what_is_no_json_object_is_an_error(converted, properties):
    assert [finding.code for finding in converted(thing("Crate", box(), **properties)).findings] == ["bad-property"]
