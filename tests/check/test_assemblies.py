"""The rules on a control's parent and shapes, and what tools do with those and with `extras`."""

import json

import pytest

from jolt_assets import Document, cook, fix, inspect, load, save, validate
from jolt_assets._fit.shapes import solid_shapes
from tests.support.assemblies import box, doors, guard, guarded_switch, panel, throttle, trigger
from tests.support.documents import MISSING, body, codes, control, cube, everything, findings, shape, write

OWN = "/controls/0/shapes"
GAME_DATA = {
    "id": 7,
    "key": "Not A Key",
    "buffer": "nowhere.jcol",
    "shapes": [{"type": "cube", "rotation": [9, 9, 9, 9]}],
    "numbers": [2**70 + 1, 1e300, 1e-300, 2.0, -0.0, 3],
    "nothing": None,
    "deep": {"é": [{}, [], True, "a: b"]},
}


def own(*shapes, kind="lever", **fields):
    return panel(control(kind, shapes=list(shapes), **fields))


BROKEN = [
    ("unknown-control", "/controls/1/parent_control", '"throttle"?', panel(
        throttle(), trigger(parent_control="trottle"))),
    ("unknown-control", "/controls/0/parent_control", "`parent_body`", panel(trigger(parent_control="root"))),
    ("unknown-body", "/controls/0/parent_body", '"left"?', doors(handles=[throttle(parent_body="lefft")])),
    ("unknown-body", "/controls/0/parent_body", "`parent_control`", panel(guard(parent_body="throttle"), throttle())),
    ("unknown-body", "/controls/0/parent_body", "no root body", panel(throttle(parent_body="root"), shapes=[])),
    ("conflicting-fields", "/controls/1/parent_control", "both", panel(throttle(), trigger(parent_body="root"))),
    ("wrong-type", "/controls/1/parent_body", "null", panel(throttle(), trigger(parent_body=None))),
    ("parent-cycle", "/controls/0/parent_control", "on itself", panel(throttle(parent_control="throttle"))),
    ("parent-cycle", "/controls/1/parent_control", 'through "trigger"', panel(
        guard(parent_control="throttle"), throttle(parent_control="trigger"), trigger())),
    ("static-only-shape", f"{OWN}/0/type", "a control moves", own(shape("mesh"))),
    ("limit-exceeded", OWN, "64", own(*(shape() for _ in range(65)))),
    ("flat-hull", f"{OWN}/0/points", "", own(shape("convex", points=cube(1, 1, 0)))),
    ("buffer-missing", f"{OWN}/0/buffer", "", own(shape("convex", buffer="gone.jcol"))),
    ("capsule-too-short", f"{OWN}/0/height", "", own(shape("capsule", height=0.1))),
    ("unnormalized-quaternion", f"{OWN}/0/rotation", "", own(shape(rotation=[0, 0, 1, 1]))),
    ("missing-id", f"{OWN}/0", "", own(shape(id=MISSING))),
    ("duplicate-id", f"{OWN}/1/id", "", own(*[shape()] * 2)),
    ("false-inertia", "/controls/0/mass", "the control", own(box([0.004] * 3), mass=0.01)),
    ("wrong-type", "/extras", "an object", panel(throttle(), extras=["wood"])),
    ("float32-range", "/extras/a/0", "", json.dumps(panel(throttle(), extras={"a": [1.5]})).replace("1.5]", "1e999]")),
    ("json-duplicate-key", "/extras/a", "", json.dumps(panel(extras={"a": 1, "b": 2})).replace('"b"', '"a"')),
]  # fmt: skip


@pytest.mark.parametrize(("code", "pointer", "words", "data"), BROKEN, ids=[case[0] for case in BROKEN])
def test_a_broken_assembly_has_its_one_finding(code, pointer, words, data):
    (finding,) = findings(data)
    assert (finding.code, finding.pointer) == (code, pointer)
    assert words in f"{finding.message} {finding.hint}"


def test_sound_assemblies_have_no_finding():
    assert findings(panel(trigger(), throttle(parent_body="root"), guard(), guarded_switch())) == []
    assert findings(doors()) == []
    assert findings(own(box([0.1] * 3), size=[0.001] * 3, mass=0.01)) == []
    assert findings(own(box([0.004] * 3), kind="button", mass=0.01)) == []


def test_a_long_chain_is_sound_until_it_closes():
    chain = [trigger(key=f"c{number}", parent_control=f"c{number + 1}") for number in range(1500)]
    assert codes(panel(*chain, throttle(key="c1500"))) == []
    (finding,) = findings(panel(*chain, throttle(key="c1500", parent_control="c0")))
    assert finding.message.endswith('"c5", 1,495 more')


def test_the_upstream_profile_says_what_that_loader_would_do():
    data = panel(throttle(parent_body="root", extras={"a": 1}), trigger(), guard())
    found = findings(data, profile="upstream")
    assert [(one.code, one.severity, one.pointer) for one in found] == [
        ("ignored-upstream", "warning", "/controls/1/parent_control"),
        ("ignored-upstream", "warning", "/controls/2/shapes"),
    ]
    assert "on the root body" in found[0].message
    assert "built-in part" in found[1].message


@pytest.mark.parametrize(
    ("root", "parent", "ending"),
    [
        ("static", "static", 'can collide with "door"'),
        ("static", "kinematic", "stays behind when that moves"),
        ("dynamic", "static", "goes wherever the root goes"),
    ],
)
def test_the_upstream_profile_says_that_a_parent_moves_only_if_it_does(root, parent, ending):
    data = panel(throttle(parent_body="door"), body={"motion": root}, bodies=[body(motion=parent)])
    (found,) = [one for one in findings(data, profile="upstream") if one.code == "ignored-upstream"]
    assert found.message.endswith(ending)


def with_game_data():
    data = everything()
    data["controls"][0]["shapes"] = [shape("convex")]
    owners = [data, *data["bodies"], *data["controls"]]
    lists = [*(owner.get("shapes", []) for owner in owners), data["joints"], data["conveyors"], data["layers"]]
    for record in (*owners, *(record for records in lists for record in records)):
        record["extras"] = GAME_DATA
    return data


def all_extras(value):
    """Each `extras` as text, in which 2.0 is not 2."""
    if isinstance(value, dict) and "extras" in value:
        yield json.dumps(value.pop("extras"))
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from all_extras(item)


def test_extras_are_read_by_no_rule_and_kept_by_every_tool(tmp_path):
    data = with_game_data()
    source = write(tmp_path / "asset.json", data)
    assert validate(source).findings == []
    save(load(source), tmp_path / "saved.json")
    cook(source, output=tmp_path / "cooked")
    expected = list(all_extras(data))
    assert len(expected) == 31
    for path in (tmp_path / "saved.json", tmp_path / "cooked" / "asset.json"):
        assert list(all_extras(json.loads(path.read_bytes()))) == expected


def test_tools_see_the_shapes_of_a_control(tmp_path):
    source = write(tmp_path / "asset.json", own(shape("convex", id=MISSING), parent_body="root"))
    assert [one.pointer for one in fix(source)[0].repaired] == [f"{OWN}/0"]
    assert inspect(source).records["controls"] == [("lever", "lever, on root, 0.2 kg, 1 × convex")]
    cook(source, output=tmp_path / "cooked")
    cooked = load(tmp_path / "cooked" / "asset.json")
    assert cooked.controls[0].shapes[0].buffer
    save(cooked, tmp_path / "copy" / "asset.json")
    assert validate(tmp_path / "copy").findings == []


def test_a_control_is_fitted_by_its_own_shapes_alone():
    placed = solid_shapes(Document.model_validate(panel(guard())))
    assert [one.path for one in placed[1:]] == [("controls", 0, "shapes", index) for index in range(4)]
