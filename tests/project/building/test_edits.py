"""Outputs that somebody has changed, or that were never ours."""

import json
from pathlib import Path

import pytest

from jolt_assets import jcol
from tests.project.building.kit import LOCK, build, built, edit, found, model, project, set_friction, tree
from tests.support.documents import cube, document, write

DOCUMENT = Path("out/a.json")


def edits_shown(*flags):
    files = build("--format=json", *flags).json["files"]
    return [found["message"] for file in files for found in file["findings"] if found["code"] == "edited-output"]


@pytest.mark.parametrize("more", ["", 'as = "convex"\ncook = true', 'as = "box"'])
def test_only_the_persons_edit_is_shown_though_the_model_changed_too(more):
    project("a", "b", more=more)
    edit(DOCUMENT, set_friction)
    mine = {name: content for name, content in tree("out").items() if name.startswith("out/a")}
    shown = ["edited by hand: `friction` was left out, and is now 0.93"]
    assert edits_shown() == edits_shown("--check") == shown
    model("art/a.obj", 7)
    model("art/b.obj", 7)
    assert (built(), build().status) == (["art/b.obj"], 1)
    assert edits_shown() == edits_shown("--check") == shown
    assert mine.items() <= tree("out").items()
    assert (built("--force"), found("--check")) == (["art/a.obj"], (0, {}))
    assert b"0.93" not in DOCUMENT.read_bytes()


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (lambda data: data["shapes"][0]["vertices"][0].reverse() or data["shapes"][0]["vertices"].pop(), "`vertices`"),
        (lambda data: data["shapes"].clear(), '"rock" was removed from `shapes`'),
        (lambda data: data["shapes"].append({"id": "new", "name": "Lid"}), '"Lid" was added to `shapes`'),
        (lambda data: data["shapes"].append(data["shapes"][0]), "`shapes` was an array of 1 item"),
        (lambda data: data.pop("name"), '`name` was "a", and is removed'),
        (lambda data: data.update(version=True), "`version` was 1, and is now true"),
    ],
)
def test_each_kind_of_edit_is_named(change, shown):
    project("a", more="")
    edit(DOCUMENT, change)
    (message,) = edits_shown()
    assert shown in message


def test_a_document_that_is_no_longer_json_is_kept():
    project("a")
    mine = DOCUMENT.read_bytes().replace(b"{", b"{ // mine", 1)
    DOCUMENT.write_bytes(mine)
    model("art/a.obj", 7)
    assert (found(), DOCUMENT.read_bytes()) == ((1, {"out/a.json": ["edited-output"]}), mine)


def test_reformatting_is_no_edit():
    project("a", more="")
    data = json.loads(DOCUMENT.read_bytes(), parse_int=float)
    DOCUMENT.write_text(json.dumps(data, sort_keys=True), encoding="utf-16")
    assert (found("--check"), built()) == ((0, {}), [])
    model("art/a.obj", 7)
    assert built() == ["art/a.obj"]


def test_an_edit_that_the_model_now_gives_is_not_lost():
    project("a")
    edit(DOCUMENT, set_friction)
    write(Path("art/a.obj.toml"), "[objects.Rock]\nfriction = 0.93")
    model("art/a.obj", 7)
    assert (built(), found("--check")) == (["art/a.obj"], (0, {}))


def test_a_buffer_that_somebody_replaced_is_kept():
    project("a")
    (buffer,) = Path("out").glob("*.jcol")
    jcol.write(buffer, jcol.ConvexGeometry(cube()))
    model("art/a.obj", 7)
    before = tree()
    assert (found(), tree()) == ((1, {buffer.as_posix(): ["edited-output"]}), before)


def test_an_edit_outlives_a_new_name_for_the_model():
    project("a")
    edit(DOCUMENT, set_friction)
    Path("art/a.obj").rename("art/a_.obj")
    assert "0.93" in edits_shown("--prune")[0]
    assert (found("--adopt"), b"0.93" in DOCUMENT.read_bytes()) == ((0, {}), True)


@pytest.mark.parametrize("content", [document(), {"name": "game"}, "notes"])
def test_a_file_that_the_lock_does_not_list_is_kept_unless_forced(content):
    project("b")
    model("art/a.obj")
    mine = write(DOCUMENT, content).read_bytes()
    assert (found(), DOCUMENT.read_bytes()) == ((1, {"out/a.json": ["output-clash"]}), mine)
    assert built("--force") == ["art/a.obj"]


def test_without_the_lock_tuning_can_be_adopted_unless_the_shapes_differ_too():
    project("a", "b", "c")
    edit(DOCUMENT, set_friction)
    model("art/c.obj", 9)
    LOCK.unlink()
    before = tree("out")
    assert (found(), tree("out")) == ((1, {"out/a.json": ["edited-output"], "out/c.json": ["output-clash"]}), before)
    LOCK.unlink()
    assert built("--adopt") == ["art/a.obj", "art/b.obj"]
    assert "0.93" in Path("art/a.obj.toml").read_text() and b"0.93" in DOCUMENT.read_bytes()
