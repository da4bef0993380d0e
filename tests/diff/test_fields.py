"""Records and their fields."""

import copy
import json
import random
from pathlib import Path

import pytest

from jolt_assets import Document, diff, load
from jolt_assets._check.rules.structure import read_object
from jolt_assets._diff.asset import Asset, geometry_fields
from jolt_assets._diff.documents import Comparison
from jolt_assets._format.jsontext.positions import pointer
from jolt_assets.models._layout import layout_of
from tests.diff.kit import changes, edited, messages
from tests.support.documents import body, control, cube, document, everything, new_id, record, shape, write

ALL = everything()
ALL["controls"][0]["shapes"] = [shape("sphere")]


def nodes(node):
    yield node
    for children in node.nested.values():
        for child in children:
            yield from nodes(child)


def asset(data):
    return Asset(read_object(data, Document, []), {}.get)


def another(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + (1 if isinstance(value, int) else 0.001)
    if isinstance(value, tuple):
        return [value[0] + 0.001, *value[1:]]
    return [*value, "other"] if isinstance(value, list) else "other"


def test_a_change_to_any_field_of_any_model_is_seen_at_its_pointer():
    seen, old = set(), asset(ALL)
    for node in nodes(read_object(ALL, Document, [])):
        for name in layout_of(node.model).defaults.keys() - geometry_fields(node.model) - {"version", "$schema"}:
            if (node.model, name) not in seen:
                seen.add((node.model, name))
                place = pointer(node.at(name))
                value = {"a": 1} if name == "extras" else another(node.get(name))
                found = [it.new_pointer for it in Comparison(old, asset(edited(ALL, place, value))).differences]
                assert place in found or pointer(node.path) in found, place
    assert len(seen) > 400


def test_defaults_order_case_and_formatting_change_nothing():
    original = write(Path("a.json"), ALL)
    data = load(original).model_dump(mode="json", by_alias=True, exclude_none=True)
    for node in nodes(read_object(data, Document, [])):
        for name in {"id", "configuration_id"} & node.raw.keys():
            node.raw[name] = node.raw[name].upper()
        for name, factor in (("rotation", -1), ("axis_a", 3), ("direction", 0.5)):
            if name in node.raw:
                node.raw[name] = [factor * part for part in node.raw[name]]
    for name in ("shapes", "joints", "controls"):
        random.Random(1).shuffle(data[name])
    data["body"]["restitution"] = 0
    data["bodies"][0]["linear_damping"] = 0.05000000074505806
    text = json.dumps(data | {"$schema": "x.json", "version": 2}, sort_keys=True, indent="\t").replace("\n", "\r\n")
    assert diff(original, write(Path("b.json"), text.encode("utf-16"))).same
    assert diff(load(original), original).same


def test_what_a_field_stands_for_when_it_is_left_out():
    old = document(controls=[control("wheel", min_angle=10, max_angle=90)])
    assert messages(old, edited(old, "controls/0/initial_angle", 10)) == []
    assert messages(old, edited(old, "controls/0/parent_body", "root")) == []
    assert messages(old, edited(old, "body", {})) == []
    assert messages(old, edited(old, "settings", {})) == ["settings added"]
    on_the_moon = edited(old, "settings", {"object_gravity": [0, 0, -1.6]})
    assert messages(old, on_the_moon) == ["settings added (object_gravity [0, 0, -1.6] m/s²)"]


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("bodies/0/mass", 12.5, ["body `door`: mass 20 → 12.5 kg"]),
        ("bodies/0/mass", 20.001, ["body `door`: mass 20 → 20.001 kg"]),
        ("bodies/0/mass", ..., ["body `door`: mass 20 → 6000 kg by its volume"]),
        ("bodies/0/mass", "heavy", ['body `door`: mass 20 → "heavy"']),
        ("bodies/0/rotation", [0, 0, 0.7071, 0.7071], ["body `door`: turned 90°"]),
        ("bodies/0/shapes/0/size", [1, 2, 4], ["body `door`: box size [1, 2, 3] → [1, 2, 4] m"]),
        ("bodies/0/key", "hatch", ["body `hatch`: key `door` → `hatch`!"]),
        ("bodies/0/motion", "static", ['body `door`: motion "dynamic" → "static"!']),
        ("bodies/0/impact_sensor", ..., ["body `door`: impact_sensor removed!"]),
        ("body/friction", ..., ["friction 0.5 → 0.2"]),
        ("joints/2/limits", [-45, 0], ["joint[2]: limits [-90, 0] → [-45, 0]°"]),
        ("joints/2/id", new_id(), ["joint[2]: id changed!"]),
        ("controls/0/id", new_id(), ["control `button`: id changed"]),
        ("controls/0", ..., ["control `button` removed!"]),
        ("controls/0/drive/max_force", 20, ["control `button`: drive max_force 12 → 20 N"]),
        ("controls/0/shapes/0/radius", 1, ["control `button`: sphere radius 0.5 → 1 m"]),
        ("controls/1/type", "slider", ['control `pull_handle`: type "pull_handle" → "slider"!']),
        (
            "controls/6/detents/0",
            ...,
            ["control `lever`: detent[0] was number 1!", "control `lever`: detent[0] removed!"],
        ),
        ("layers", [record(key="water")], ["layer `scenery` removed!", "layer `water` added"]),
        ("shapes/1", ..., ["sphere[1] removed"]),
        ("settings/max_bodies", 10001, ["settings max_bodies 10000 → 10001"]),
        ("fricton", 1, ["fricton 1 added"]),
        ("joints", 7, ["joints changed"]),
    ],
)
def test_the_words_and_what_breaks(path, value, expected):
    assert messages(ALL, edited(ALL, path, value)) == expected


def test_extras_are_compared_exactly():
    old = document(extras={"loot": {"gold": 1, "rare": True}, "weight": 0.1, "order": [1, 2]})
    new = edited(old, "extras", {"loot": {"gold": True}, "weight": 0.10000000001, "order": [2, 1]})
    assert messages(old, new) == [
        "extras.loot.gold 1 → true",
        "extras.loot.rare removed!",
        "extras.weight 0.1 → 0.10000000001",
        "extras.order [1, 2] → [2, 1]",
    ]
    assert messages(old, edited(old, "extras/loot/rare", 1)) == ["extras.loot.rare true → 1"]


def test_a_difference_carries_its_record_pointers_and_values():
    old = document(bodies=[body("a"), body("b", name="B", mass=1)])
    new = edited(old, "bodies/1/mass", 2)
    new["bodies"].reverse()
    (it,) = changes(old, new)
    assert (it.kind, it.record, it.id, it.key, it.name) == ("changed", "body", old["bodies"][1]["id"], "b", "B")
    assert (it.field, it.old_pointer, it.new_pointer, it.old, it.new) == (
        "mass",
        "/bodies/1/mass",
        "/bodies/0/mass",
        1,
        2,
    )


def test_the_mass_follows_the_volume_unless_it_is_given():
    old = document(shape("convex"), body={"motion": "dynamic"})
    new = edited(old, "shapes/0/points", cube(1.14, 1, 1))
    assert messages(old, new) == ["hull 14% larger", "mass 1000 → 1140 kg by its volume"]
    assert messages(*(edited(data, "body/mass", 5) for data in (old, new))) == ["hull 14% larger"]


def test_an_id_counts_before_a_key():
    old = document(controls=[control(key="a", mass=1), control(key="b", mass=2)])
    new = edited(edited(old, "controls/0/key", "b"), "controls/1/key", "a")
    assert messages(old, new) == ["control `b`: key `a` → `b`!", "control `a`: key `b` → `a`!"]


def test_records_with_new_ids_and_keys_are_known_by_their_content():
    old = document(
        *(shape("convex", points=cube(at=(3 * n, 0, 0))) for n in range(3)),
        *(shape(position=[0, 5 * n, 0]) for n in range(3)),
        controls=[control(key="start"), control("lever", position=[1, 0, 0])],
    )
    new = copy.deepcopy(old)
    new["shapes"][1]["points"] = cube(2, 1, 1, at=(3, 0, 0))
    new["shapes"][4]["position"] = [0, 6, 0]
    new["shapes"] = [one | {"id": new_id()} for one in reversed(new["shapes"])]
    new["controls"] = [control(key="go", mass=1), control("wheel", position=[2, 0, 0])]
    assert [words for words in messages(old, new) if "id changed" not in words] == [
        "box[1] position [0, 5, 0] → [0, 6, 0] m",
        "hull[4] 100% larger",
        "control `go`: key `start` → `go`!",
        "control `go`: mass 0.2 → 1 kg",
        "control `lever` removed!",
        "control `wheel` added",
    ]


def test_an_unlike_shape_with_a_new_id_is_a_new_shape():
    old = document(shape("sphere"), shape())
    new = edited(old, "shapes/1", shape(size=[4, 5, 6], position=[9, 0, 0]))
    assert messages(old, new) == ["box[1] removed", "box[1] added"]


def test_the_root_body_goes_with_its_last_shape():
    old = document(bodies=[body()])
    assert messages(old, edited(old, "shapes", [])) == ["box removed", "root body removed!"]
