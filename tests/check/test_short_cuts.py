"""Each quick way gives what the plain way gives."""

import difflib
import json
import random

import pytest

from jolt_assets import jcol, validate
from jolt_assets._base.wording import closest
from jolt_assets._check.rules.structure import read_tree
from jolt_assets._check.sound import read_sound
from jolt_assets._format.jsontext.parsing import parse_json
from jolt_assets._format.jsontext.positions import Locator, pointer
from jolt_assets.models import Document
from jolt_assets.models._layout import Family, layout_of
from tests.support.cli import SAMPLES
from tests.support.documents import body, codes, cube, document, everything, findings, places, shape, write

ODD_VALUES = [None, True, "", "a:b", "root", "box", "hinge", [], {}, [0, 0], [0, 0, 1], 0, -1, 0.5, 2.0, 1e39, 10**30]


def contents(node):
    """With values as text, since 1 equals 1.0 and true."""
    nested = {name: [contents(child) for child in children] for name, children in node.nested.items()}
    return node.model, node.path, node.raw, repr(sorted(node.values.items())), nested


def is_accepted(text):
    """Whether the short cut takes some text. If so, the long way must find the same tree, and no fault."""
    tree = read_sound(text)
    if tree:
        parsed, problems = parse_json(text), []
        assert contents(tree.root) == contents(read_tree(parsed.value, problems).root)
        assert not parsed.faults
        assert not problems
    return bool(tree)


@pytest.mark.parametrize("name", ["barrel", "cockpit_panel", "loading_bay"])
def test_a_sample_takes_the_short_cut(name):
    assert is_accepted((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))


def test_a_url_takes_the_short_cut():
    assert is_accepted(json.dumps(document(**{"$schema": "https://example.com/asset.json"})))


def test_the_short_cut_agrees_whichever_field_is_changed_or_left_out():
    chance, data, verdicts = random.Random(1), everything(), []
    data["joints"][0]["type"] = "ball"
    records = [record for name in ("shapes", "joints", "controls") for record in data[name][2:]]
    for container, step in [place for part in (data, *records) for place in places(part)]:
        original = container[step]
        for value in chance.sample(ODD_VALUES, 2):
            container[step] = value
            verdicts.append(is_accepted(json.dumps(data)))
        if isinstance(container, dict):
            del container[step]
            verdicts.append(is_accepted(json.dumps(data)))
        container[step] = original
    assert is_accepted(json.dumps(data))
    assert verdicts.count(True) > 100
    assert verdicts.count(False) > 500


@pytest.mark.parametrize("name", ["plain", "a:b", "a://b", "a\\u003a//b", "a:\\/\\/b"])
@pytest.mark.parametrize(
    ("sound", "broken", "code"),
    [
        ('"type": "box"', '"type": "box", "type": "box"', "json-duplicate-key"),
        ('"type": "box"', '"typ\\u0065"\n:"x://y", "type": "box"', "json-duplicate-key"),
        ('"type": "box"', '"type":// "sphere"\n"box"', "json-comment"),
        ("[1, 2, 3]", "[1, 2, 3,]", "json-trailing-comma"),
        ("[1, 2, 3]", "[1, 2, NaN]", "json-non-finite"),
        ("[1, 2, 3]", "[1, 2, 1e999]", "float32-range"),
        ("[1, 2, 3]", "[1, 2, 03]", "json-syntax"),
        ("[1, 2, 3]", "[" * 65 + "]" * 65, "nesting-too-deep"),
    ],
)
def test_the_short_cut_hides_no_fault_of_the_text(name, sound, broken, code):
    text = json.dumps(document(shape(name="NAME"))).replace("NAME", name)
    assert codes(text) == []
    assert codes(text.replace(sound, broken)) == [code]


def test_a_buffer_that_several_shapes_name_is_reported_on_each_by_its_type(tmp_path):
    jcol.write(tmp_path / "a.jcol", jcol.ConvexGeometry(cube(0.02)))
    bodies = [body(key, shapes=[shape("convex", buffer="a.jcol")]) for key in ("a", "b")]
    data = document(shape("mesh", buffer="a.jcol"), shape("mesh", buffer="a.jcol"), bodies=bodies)
    assert [(found.code, found.pointer) for found in validate(write(tmp_path / "a.json", data)).findings] == [
        ("buffer-kind", "/shapes/0/buffer"),
        ("buffer-kind", "/shapes/1/buffer"),
        ("false-inertia", "/bodies/0/shapes"),
        ("false-inertia", "/bodies/1/shapes"),
    ]


def test_each_of_thousands_of_broken_items_is_reported_where_it_stands():
    points = [*([0, "1", 2] for _ in range(2000)), [0, 0, 1]]
    mesh = shape("mesh", vertices=[[0, 0, 0]] * 65537, triangles=[[0, 1, -1]] * 1001, position=[0, 0])
    assert [(found.code, found.pointer) for found in findings(document(shape("convex", points=points), mesh))] == [
        *(("wrong-type", f"/shapes/0/points/{index}/1") for index in range(2000)),
        ("limit-exceeded", "/shapes/1/vertices"),
        *(("out-of-range", f"/shapes/1/triangles/{index}/2") for index in range(1001)),
        ("wrong-length", "/shapes/1/position"),
    ]


def test_a_field_has_the_schema_that_pydantic_gives_it():
    models = [Document]
    for model in models:
        for field in layout_of(model).fields.values():
            if field.holds:
                models += field.holds.members.values() if isinstance(field.holds, Family) else [field.holds]
            else:
                assert field.core_schema() | {"metadata": None} == field.adapter().core_schema | {"metadata": None}


def test_the_closest_word_is_the_one_that_difflib_picks():
    chance, found = random.Random(2), 0
    for _ in range(2000):
        word, *choices = ("".join(chance.choices("aab1áš", k=chance.randrange(1, 9))) for _ in range(9))
        expected = difflib.get_close_matches(word, choices, n=1, cutoff=0.7)
        assert [closest(word, choices)] == (expected or [None])
        found += bool(expected)
    assert 200 < found < 1800


def test_a_value_is_found_after_more_containers_than_are_remembered():
    text = json.dumps({"a/b": [[index, {"~": "]"}] for index in range(1000)]})
    locator = Locator(text)
    for index in [*range(1000), 0]:
        number, bracket = locator.find(("a/b", index, 0)), locator.find(("a/b", index, 1, "~"))
        assert text[number.value_start : number.value_end] == str(index)
        assert text[bracket.start : bracket.value_end] == '"~": "]"'
    assert pointer(("a/b", 7, "~", "%s")) == "/a~1b/7/~0/%s"
