"""`export --physics omi`: what Godot would make of it, and that `convert` takes it back."""

import json
from collections import Counter

import numpy as np
import pytest

from jolt_assets import Document, InputError, convert, export, load
from tests.export.assets import FILES, scattered
from tests.export.comparing import differences
from tests.export.glb import Glb
from tests.export.godot import imported
from tests.export.test_extensions import BOTH_WAYS, QUARTER_ABOUT_Z
from tests.export.test_round_trip import ODD, assert_same, few_joints, trajectories
from tests.support.documents import body, control, document, everything, joint, record, shape
from tests.support.real_jolt import run_script


def exported(data, **options):
    return Glb(export(Document.model_validate(data), physics="omi", **options).content)


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("box", {"size": [1, 2, 3]}, ("box", {"size": [1, 3, 2]})),
        ("sphere", {"radius": 2}, ("sphere", {"radius": 2})),
        ("capsule", {"radius": 0.25, "height": 3}, ("capsule", {"radius": 0.25, "height": 3})),
        ("cylinder", {"radius": 3, "height": 1}, ("cylinder", {"radius": 3, "height": 1})),
        ("tapered_cylinder", {"top_radius": 1, "bottom_radius": 1}, ("cylinder", {"radius": 1, "height": 1})),
        ("tapered_cylinder", {}, ("convex", {"mesh": 0})),
        ("tapered_capsule", {}, ("convex", {"mesh": 0})),
        ("convex", {}, ("convex", {"mesh": 0})),
        ("mesh", {}, ("trimesh", {"mesh": 0})),
        ("heightfield", {}, ("trimesh", {"mesh": 0})),
        ("plane", {}, ("trimesh", {"mesh": 1})),
    ],
)
def test_each_shape_is_one_that_godot_has(kind, fields, expected):
    root = imported(exported(document(shape(kind, name="It", **fields))))["root"]
    assert (root.type, root.shapes) == ("StaticBody3D", {"It": expected})


def test_a_plane_is_wide_and_faces_up(tmp_path):
    path = exported(document(shape("plane"))).without("extras").write(tmp_path / "asset.glb")
    (ground,) = convert(path).documents[0].shapes
    a, b, c = np.moveaxis(np.array(ground.vertices)[np.array(ground.triangles)], 1, 0)
    assert np.cross(b - a, c - a).sum(axis=0) / 2 == pytest.approx([0, 0, 2000**2])


def test_godot_gets_every_shape_on_a_body_of_the_right_kind():
    data = scattered(0)
    found = {name: (item.type, len(item.shapes)) for name, item in imported(exported(data)).items()}
    assert found.pop(data.get("name", "root")) == ("StaticBody3D", len(data["shapes"]))
    assert found == {
        "door": ("RigidBody3D", len(data["bodies"][0]["shapes"])),
        **dict.fromkeys(("crate", "walker", "shot"), ("RigidBody3D", 1)),
        "The lift": ("AnimatableBody3D", 1),
        "belt": ("StaticBody3D", 1),
        "zone": ("Area3D", 2),
        "scanner": ("AnimatableBody3D", 0),
        "scanner area": ("Area3D", 1),
        "world": ("StaticBody3D", 0),
    }


@BOTH_WAYS
def test_godot_gets_the_mass_its_centre_and_velocities_in_the_worlds_space(mirror_x, x):
    moving = {"velocity": [1, 2, 3], "angular_velocity": [4, 5, 6]}
    door = body(rotation=QUARTER_ABOUT_Z, shapes=[shape(position=[1, 0, 0])], **moving)
    assert imported(exported(document(bodies=[door]), mirror_x=mirror_x))["door"].properties == {
        "mass": 6000,
        "centerOfMass": [x, 0, 0],
        "linearVelocity": [x, 3, -2],
        "angularVelocity": [4, 6 * x, -5 * x],
    }


def test_no_name_is_one_of_godots_hints():
    bodies = [body("front_wheel"), body("a", name="Rock-NoImp.001"), body("b", name="$vehicle x"), body("wheel_nut")]
    assert list(imported(exported(document(bodies=bodies))))[1:] == [
        "front wheel",
        "Rock NoImp.001",
        " vehicle x",
        "wheel_nut",
    ]


def test_what_godot_drops_is_said():
    bodies = [body(friction=0.7, gravity_factor=0, layer="ghost"), body("lift", motion="kinematic", velocity=[0, 0, 1])]
    layers = [record(key="ghost", ignores=["default"])]
    data = document(
        shape("plane"), shape("tapered_capsule"), bodies=bodies, joints=[joint()], layers=layers, controls=[control()]
    )
    found = {
        (finding.code, finding.pointer) for finding in export(Document.model_validate(data), physics="omi").findings
    }
    ignored = ("/joints/0", "/layers/0/ignores", "/bodies/0/friction", "/bodies/0/gravity_factor", "/bodies/1/velocity")
    assert found == {
        *(("godot-ignores", pointer) for pointer in ignored),
        *(("extras-only", pointer) for pointer in ("/shapes/0", "/shapes/1", "/controls/0")),
    }
    assert export(Document.model_validate(document(bodies=[body(mass=3)])), physics="omi").findings == ()


def test_an_unknown_family_is_refused():
    with pytest.raises(InputError, match="khr or omi"):
        export(FILES[0], physics="godot")


@pytest.mark.parametrize("source", [*FILES, *ODD, 0, 1], ids=lambda source: getattr(source, "name", source))
def test_it_comes_back(tmp_path, source):
    data = scattered(source) if isinstance(source, int) else ODD.get(source)
    original = Document.model_validate(data) if data else load(source)
    (path,) = export(original, tmp_path / "asset.glb", physics="omi", mirror_x=source != 0).written
    assert_same(original, convert(path, mirror_x=source != 0), allowed=["inside-out-mesh"])


@pytest.mark.parametrize("seed", range(4))
def test_the_extensions_alone_give_the_same_motion(tmp_path, seed):
    data = few_joints(seed)
    for item in data["bodies"]:
        item["shapes"] = [one for one in item["shapes"] if "tapered" not in one["type"]]
    path = exported(data, mirror_x=bool(seed % 2)).without("extras").write(tmp_path / "asset.glb")
    result = convert(path, mirror_x=bool(seed % 2))
    assert [finding.message for finding in result.findings] == []
    assert differences(trajectories(Document.model_validate(data)), trajectories(result.documents[0]), 1e-4) == []


def test_the_extensions_alone_give_every_shape(tmp_path):
    data = scattered(2)
    result = convert(exported(data).without("extras").write(tmp_path / "asset.glb"))
    stand_ins = {"plane": "mesh", "heightfield": "mesh", "tapered_capsule": "convex", "tapered_cylinder": "convex"}
    wanted = Counter(
        stand_ins.get(one["type"], one["type"]) for owner in (data, *data["bodies"]) for one in owner["shapes"]
    )
    assert [finding.message for finding in result.findings] == []
    assert Counter(one.type for owner in result.documents[0].bodies for one in owner.shapes) == wanted


@pytest.mark.jolt
def test_the_khronos_validator_has_nothing_to_say(tmp_path):
    sources = [Document.model_validate(data) for data in (everything(), scattered(0), *ODD.values())]
    paths = [
        export(source, tmp_path / f"{index}.glb", physics="omi").written[0] for index, source in enumerate(sources)
    ]
    messages = [message for report in json.loads(run_script("validate_gltf.mjs", *paths)) for message in report]
    # It does not know the extensions, nor so that a plane's wide mesh is in use. It mentions both as information.
    assert {(message["code"], message["severity"]) for message in messages} == {
        ("UNSUPPORTED_EXTENSION", 2),
        ("UNUSED_OBJECT", 2),
    }
