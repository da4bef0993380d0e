"""Files, folders and the three formats."""

import os
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from jolt_assets import cook, jcol
from tests.diff.kit import edited
from tests.support.cli import ROOT, cli
from tests.support.documents import body, control, cube, document, shape, write

CRATE = document(shape("convex"), body={"motion": "dynamic", "mass": 12}, controls=[control(key="start")])
HEAVY = edited(CRATE, "body/mass", 20)


def both(old, new, name="crate.json"):
    return write(Path("old", name), old), write(Path("new", name), new)


def statuses(*paths):
    outcome = cli("diff", *paths, "--format", "json")
    return outcome.status, {file["new_path"] or file["old_path"]: file["status"] for file in outcome.json["files"]}


def test_the_line_for_an_asset():
    new = edited(edited(HEAVY, "shapes/0/points", cube(1.14, 1, 1)), "controls", ...)
    outcome = cli("diff", *both(CRATE, new))
    assert (outcome.status, outcome.out.splitlines()) == (
        1,
        [
            "crate: mass 12 → 20 kg; hull 14% larger; control `start` removed (breaks game code)",
            "3 changes, of which 1 may break game code.",
        ],
    )
    assert cli("diff", "old/crate.json", "new").out == outcome.out
    same = cli("diff", "old", "old")
    assert (same.status, same.out) == (0, "No differences.\n")


def test_folders():
    both(CRATE, HEAVY)
    both({"name": "a"}, {"name": "b"}, "package.json")
    both("{", "[", "broken-but-foreign.json")
    for name, data in {
        "old/gone": document(),
        "new/come": document(),
        "old/a": (moved := document()),
        "new/x/é": moved,
    }.items():
        write(Path(f"{name}.json"), data)
    jcol.write("old/lone.jcol", jcol.ConvexGeometry(cube()))
    jcol.write("new/lone.jcol", jcol.ConvexGeometry(cube(2)))
    scenario = (ROOT / "tests/data/frozen/v1.scenario.json").read_text()
    both(scenario, scenario.replace('"duration": ', '"duration": 1'), "a.scenario.json")
    expected = dict.fromkeys(["a.scenario.json", "crate.json", "lone.jcol"], "changed")
    assert statuses("old", "new") == (
        1,
        expected | {"come.json": "added", "gone.json": "removed", "x/é.json": "renamed"},
    )
    assert "hull 700% larger" in cli("diff", "old/lone.jcol", "new/lone.jcol").out


def test_of_a_scenarios_entries_only_the_order_counts():
    first, second, third = ({"type": "value", "control": name, "at": 1, "at_least": 0.5} for name in "abc")
    old = {"format": "jolt-assets-scenario", "version": 1, "asset": "a.json", "duration": 1}
    old |= {"expectations": [second, third]}
    longer = cli("diff", *both(old, old | {"expectations": [first, second, third]}, "a.scenario.json"))
    assert longer.out == "a.scenario: expectation[0] added\n1 change.\n"
    assert cli("diff", *both(old, old | {"expectations": [third, second]}, "a.scenario.json")).status == 1


def test_a_cooked_folder_inside_its_source_is_the_same():
    write(Path("art/props/crate.json"), CRATE)
    cook("art", output="art/cooked")
    assert statuses("art", "art/cooked") == (0, {})


@pytest.mark.parametrize("content", ["", '{"format": "joltphysics-authoring", ', "version https://git-lfs.example"])
def test_an_unreadable_file_hides_no_other(content):
    both(CRATE, HEAVY)
    both(document(), content, "bad.json")
    assert statuses("old", "new") == (2, {"bad.json": "unreadable", "crate.json": "changed"})
    assert "bad.json" in cli("diff", "old", "new").err


def test_a_buffer_that_is_missing_or_damaged():
    cook(write(Path("crate.json"), CRATE), output="old")
    shutil.copytree("old", "new")
    (buffer,) = Path("new").glob("*.jcol")
    for damage in (lambda: buffer.write_bytes(buffer.read_bytes()[:-1]), buffer.unlink):
        damage()
        outcome = cli("diff", "old/crate.json", "new/crate.json")
        assert (outcome.status, buffer.name in outcome.err) == (2, True)
    assert "not compared: 1 buffer" in cli("diff", "new", "new").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("old/crate.json", "two paths"),
        ("old gone", "no such file"),
        ("gone.json old/crate.json", "no such file"),
        ("old/crate.json package.json", "no document"),
        ("old/crate.json crate.obj", "it is a model"),
        ("old/crate.json hull.jcol", "cannot be compared"),
        ("empty empty", "found no document"),
        ("--git --format json a.json", "only text"),
        ("--git old new", "for Git to run"),
    ],
)
def test_a_run_that_cannot_work_says_why(arguments, cause):
    both(CRATE, HEAVY)
    write(Path("package.json"), {})
    Path("crate.obj").write_text("v 0 0 0")
    Path("empty").mkdir()
    jcol.write("hull.jcol", jcol.ConvexGeometry(cube()))
    outcome = cli("diff", *arguments.split())
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_no_file_on_one_side():
    old, _ = both(CRATE, HEAVY)
    assert statuses(old, os.devnull) == (1, {"old/crate.json": "removed"})


@pytest.mark.parametrize(
    "text", ["<img src=x>", "a`b``c", "[x](y) **b** _i_", "@all #1", "a\n# b\x1b[31m", "`<b>", "- x"]
)
def test_users_text_stays_text(text):
    old = document(shape(name=text), shape(name="plain"), name="plain")
    new = edited(old, "shapes/0/size", [2, 2, 2]) | {"name": text, text: 1}
    paths = both(old, new, "`a_b_`.json")
    tokens = MarkdownIt().parse(cli("diff", *paths, "--format", "markdown").out)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "code_inline"}
    assert not any("@" in child.content for child in inline if child.type == "text")
    assert [token.type for token in tokens].count("list_item_open") == 3
    assert "\x1b" not in cli("diff", *paths).out


def test_markdown_fits_a_comment_and_starts_with_what_breaks():
    old = document(bodies=[body(f"b{number}", mass=1) for number in range(60)])
    new = edited(old, "bodies", [one | {"mass": 2} for one in old["bodies"]])
    for number in range(50):
        both(old, new, f"{number}.json")
    both(old, edited(new, "bodies/59", ...), "z.json")
    text = cli("diff", "old", "new", "--format", "markdown").out
    assert len(text) < 65_536
    assert text.splitlines()[6] == "- **Breaks game code:** body `b59` removed"
    assert ("and 10 more changes" in text, text.endswith("more files.\n")) == (True, True)
