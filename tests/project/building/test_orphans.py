"""Orphans, and what `--prune` may delete."""

import shutil
from pathlib import Path

import pytest

from jolt_assets._project.building.digests import file_digest
from tests.project.building.kit import LOCK, build, config, edit, found, model, project, recipe, set_friction, tree
from tests.support.documents import write
from tests.support.processes import posix_only

ORPHANED = {"out/a.json": ["orphaned-output"]}


def test_an_orphan_is_reported_until_it_is_pruned_with_its_buffers():
    project("a", "b")
    write(Path("out/mine.json"), "{}")
    Path("art/a.obj").unlink()
    assert (found(), found(), found("--check")) == ((0, ORPHANED), (0, ORPHANED), (1, ORPHANED))
    assert "built from art/a.obj, which is gone" in build().out
    assert build("--prune").out.count("Deleted out/a") == 2
    assert (found("--check"), sorted(name[:6] for name in tree("out"))) == ((0, {}), ["out/b-", "out/b.", "out/mi"])
    assert "art/a.obj" not in LOCK.read_text()


def test_a_removed_prop_and_a_moved_output_leave_orphans():
    model("art/pack.obj", props=["a", "b"])
    config(recipe("split = true"))
    build()
    model("art/pack.obj", props=["b"])
    assert found() == (0, ORPHANED)
    config(recipe("split = true", output="new"))
    assert (found("--prune"), tree("out"), list(tree("new"))) == ((0, {}), {}, ["new/b.json"])


def test_buffers_whose_document_was_deleted_by_hand_are_pruned():
    project("a", "b")
    Path("art/a.obj").unlink()
    Path("out/a.json").unlink()
    assert ".jcol: error[orphaned-output]" in build("--check").out
    assert (found("--prune"), len(tree("out"))) == ((0, {}), 2)


def test_an_edited_orphan_stays_with_its_buffers():
    project("a", "b")
    edit("out/a.json", set_friction)
    Path("art/a.obj").unlink()
    before = tree("out")
    assert "not pruned, as it was edited" in build("--prune", "--force").out
    assert (tree("out"), found("--check")) == (before, (1, ORPHANED))


def test_a_buffer_that_another_document_names_stays():
    project("a", "b")
    shutil.copy("out/a.json", "out/mine.json")
    Path("art/a.obj").unlink()
    before = tree("out")
    assert (found("--prune"), before.keys() - tree("out").keys()) == ((0, {}), {"out/a.json"})


def test_a_model_that_fails_in_its_new_place_keeps_its_old_output():
    project("a")
    config(recipe(output="new"))
    write(Path("art/a.obj"), "f 1 2 3")
    assert (build("--prune").status, len(tree("out"))) == (1, 2)


@pytest.mark.parametrize("victim", ["../outside/a.json", "package.json", "art/b.obj", "out/b.json"])
def test_a_tampered_lock_deletes_nothing(victim, monkeypatch):
    Path("game").mkdir()
    monkeypatch.chdir("game")
    project("a", "b")
    shutil.move(shutil.copytree("out", "copy"), "../outside")
    Path("../outside/a.json").rename("../outside/a.txt")
    write(Path("package.json"), {"name": "game"})
    Path("art/a.obj").unlink()
    lock = LOCK.read_text().replace('"out/a.json"', f'"{victim}"')
    write(LOCK, lock.replace(file_digest("out/a.json"), file_digest(victim) or ""))
    before = tree("..")
    build("--prune")
    assert tree("..").keys() == before.keys()


@posix_only
@pytest.mark.parametrize("linked", ["out", "out/a.json"])
def test_nothing_is_deleted_through_a_link(linked, monkeypatch):
    Path("game").mkdir()
    monkeypatch.chdir("game")
    project("a", "b")
    Path(linked).symlink_to(Path(linked).rename("../elsewhere").absolute())
    Path("art/a.obj").unlink()
    before = tree("..")
    assert (found("--prune"), tree("..")) == ((0, ORPHANED), before)


def test_a_model_that_takes_over_a_document_leaves_none_of_its_old_buffers():
    project("a")
    Path("art").rename("models")
    model("models/a.obj", 7)
    config(recipe('as = "convex"\ncook = true', source="models"))
    assert (found(), len(tree("out"))) == ((0, {}), 2)


@pytest.mark.parametrize("name", ["old.obj.toml", "a.toml", "a.obj.toml.txt"])
def test_a_toml_that_belongs_to_no_model_is_reported(name):
    project("a")
    write(Path("art/pyproject.toml"), "[project]")
    write(Path("art", name), "[objects.Rock]\nmass = 20")
    assert found() == found("--check") == (0, {f"art/{name}": ["unused-tuning"]})


def test_an_output_that_moves_up_a_folder_leaves_no_buffer_below():
    model("art/a.obj")
    for output in ("out/props", "out"):
        config(recipe("cook = true", output=output))
        assert build("--prune").status == 0
    assert (len(tree("out")), tree("out/props")) == (2, {})


def test_the_last_recipe_may_go_too():
    project("a")
    config("strict = true")
    assert (found("--check"), found("--prune"), tree("out")) == ((1, ORPHANED), (0, {}), {})
