"""`build --adopt`: hand edits move into the model's `.toml`, and none is ever lost."""

import tomllib

import pytest

from jolt_assets import build, diff, export, load, validate
from tests.convert.modelling import Gltf, box, thing
from tests.export.glb import Glb
from tests.support.cli import cli

ARM = box((0.02, 0.02, 0.2), (0, 0, 0.1))


def machine(door_x=3):
    hinge = thing("Hinge", joint="hinge", joint_limits=[-10, 80], joint_motor_speed=1)
    door = {"shape": "convex", "motion": "dynamic", "mass": 9, "friction": 0.9, "impact_sensor": 2}
    return [
        thing("UBX_Floor", box((9, 9, 0.1)), at=(0, 0, -2)),
        thing("Door [1]", box(), hinge, at=(door_x, 0, 0), turn=(0, 0, 25), **door),
        thing("Lever.001", ARM, at=(0, 3, 0), type="lever", detents=[0.2, 0.8]),
        thing("Belt", box((3, 1, 0.1)), at=(0, -3, 0), scale=(-1, 1, 1), shape="box", conveyor_speed=1),
    ]


def door(data):
    return next(body for body in data["bodies"] if body["name"] == "Door [1]")


def rename_door(data):
    door(data)["key"] = data["joints"][0]["body_a"] = "gate"


def add_layer(data):
    door(data)["layer"] = "doors"
    data["layers"] = [{"id": "00000000-0000-4000-8000-000000000001", "key": "doors", "ignores": ["default"]}]


EDITS = {
    "mass": lambda data: door(data).update(mass=20),
    "centre": lambda data: door(data).update(center_of_mass_offset=[0.1, 0.02, 0], velocity=[1, 0, 0]),
    "removed field": lambda data: door(data).pop("friction"),
    "removed group": lambda data: door(data).pop("impact_sensor"),
    "key": rename_door,
    "layer": add_layer,
    "mass that a drive follows": lambda data: data["controls"][0].update(mass=0.5),
    "detent": lambda data: data["controls"][0]["detents"][1].update(frequency=50),
    "joint": lambda data: data["joints"][0].update(limits=[-20, 30], collide=True),
    "removed limits": lambda data: data["joints"][0].pop("limits"),
    "motor": lambda data: data["joints"][0]["motor"].update(max_effort=5),
    "belt": lambda data: data["conveyors"][0].update(direction=[0.6, 0.8, 0], speed=2),
    "extras": lambda data: door(data).update(extras={"Sound": "creak", "loot": [{"gold": 2}]}),
    "extras of a joint": lambda data: data["joints"][0].update(extras={"breaks": True}),
    "settings": lambda data: data.update(settings={"object_gravity": [1, 0, -3]}),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_adopted_edit_outlasts_a_clean_build(studio, name):
    assert studio.start(*machine(), recipe="cook = true").ok
    studio.edit(EDITS[name])
    edited = load(studio.asset)
    assert not build().ok
    result = build(adopt=True)
    assert (result.findings, result.adopted) == ([], (studio.toml,))
    assert build(check=True).ok
    studio.asset.unlink()
    assert build().ok
    assert [
        change.subject for change in diff(edited, studio.asset).files[0].differences if change.record != "shape"
    ] == []
    assert name == "extras" or diff(edited, studio.asset).same  # a body's extras reach its shapes


def test_it_writes_only_what_was_edited_and_keeps_the_rest_of_the_file(studio):
    toml = (
        '# Für Åsa\r\n[objects."Door*"]\r\nmass = 5 # light\r\n\r\n[objects.Lever.001]\r\ndrive.damping = 2  # calm\r\n'
    )
    studio.start(*machine(), toml=toml.encode("utf-16"))
    studio.edit(lambda data: (door(data).update(friction=2), data["controls"][0]["drive"].update(damping=3)))
    assert cli("build", "--adopt").status == 0
    expected = toml.replace("= 2 ", "= 3 ") + '\r\n[objects."Door [1]"]\r\nfriction = 2\r\n'
    assert studio.toml.read_bytes() == expected.encode("utf-16")


def test_it_tells_the_edits_from_what_a_new_export_changes(studio):
    studio.start(*machine())
    studio.edit(EDITS["mass"])
    Gltf(*machine(door_x=4)).write(studio.model)
    assert build(adopt=True).ok
    tables = tomllib.loads(studio.toml.read_text())["objects"]
    assert (tables["Door [1]"], list(tables["Hinge"])) == ({"mass": 20}, ["joint_motor_max_effort"])  # as it was
    commented = [line.split()[0] for line in studio.toml.read_text().splitlines() if "follow the model" in line]
    assert commented == ["joint_motor_max_effort"]
    assert [body.position[0] for body in load(studio.asset).bodies if body.mass] == [-4]


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        (lambda data: door(data).update(position=[0, 0, 9]), "/bodies/1/position"),
        (lambda data: door(data)["shapes"][0]["points"].append([0, 0, 1]), "/bodies/1/shapes/0/points"),
        (lambda data: data["controls"][0].update(colour="red"), "/controls/0/colour"),
        (lambda data: door(data).pop("mass"), "/bodies/1/mass"),
        (lambda data: data["joints"].clear(), "/joints/0"),
    ],
)
def test_it_names_what_it_cannot_express_and_loses_nothing(studio, change, pointer):
    studio.start(*machine())
    studio.edit(lambda data: (change(data), door(data).update(restitution=0.5)))
    edited = studio.asset.read_bytes()
    for _ in range(2):
        (finding,) = build(adopt=True).findings
        assert (finding.code, finding.pointer) == ("edited-output", pointer)
        assert "can't express" in finding.hint
        assert studio.asset.read_bytes() == edited
        assert tomllib.loads(studio.toml.read_text()) == {"objects": {"Door [1]": {"restitution": 0.5}}}


@pytest.mark.parametrize("toml", [b"[objects\n", None])
def test_nothing_is_written_if_the_toml_or_the_edit_is_broken(studio, toml):
    studio.start(*machine())
    studio.edit(lambda data: door(data).update(mass=20 if toml else -1))
    if toml:
        studio.toml.write_bytes(toml)
    before = studio.files()
    assert not build(adopt=True).ok
    assert studio.files() == before


def test_a_root_body_that_a_recipe_made_is_tuned_through_its_object(studio):
    studio.start(thing("Crate", box()), recipe='as = "box"\nmotion = "dynamic"\ndensity = 100')
    studio.edit(lambda data: data["body"].update(mass=12.5))
    assert build(adopt=True).ok
    assert studio.toml.read_text() == "[objects.Crate]\nmass = 12.5\n"


def test_an_edit_reaches_the_cooked_copy_that_a_second_recipe_makes(studio):
    studio.start(*machine(), recipe='[[build]]\nsource = "art/*.glb"\noutput = "cooked"\ncook = true')
    studio.edit(EDITS["mass"])
    assert build(adopt=True).ok and build(check=True).ok
    assert diff("assets", "cooked").same
    assert validate(".").findings == []


@pytest.mark.parametrize("field", ["limits", "motor"])
def test_a_part_that_gltf_physics_gave_a_joint_can_be_removed(studio, field):
    studio.start(*machine())
    Glb(export(load(studio.asset)).content).without("extras").write(studio.model)
    assert build().ok
    studio.edit(lambda data: data["joints"][0].pop(field))
    assert build(adopt=True).ok
    assert f"joint_{field} = false" in studio.toml.read_text()
    assert getattr(load(studio.asset).joints[0], field) is None


def test_an_edit_of_the_root_body_does_not_go_to_the_object_that_a_new_export_makes_the_root(studio):
    crate = thing("Crate", box(), shape="box", motion="dynamic", mass=20)
    studio.start(crate)
    studio.edit(lambda data: data["body"].update(friction=0.9))
    desk = thing("UBX_Desk", box(), thing("Lever", ARM, at=(0, 0, 0.5), type="lever"), at=(3, 0, 0))
    Gltf(crate, desk).write(studio.model)
    assert [finding.pointer for finding in build(adopt=True).findings] == ["/body/friction"]
    assert not studio.toml.exists()
