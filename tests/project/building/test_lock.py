"""The lock in Git, in other versions, and after a build that was cut short."""

import errno
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

import pytest

import jolt_assets
from jolt_assets._base.writing import guard
from jolt_assets._project.building.ledger import alone_in
from jolt_assets._project.building.lock import built_from, lock_content, read_lock
from tests.project.building.kit import (
    LOCK,
    build,
    built,
    config,
    edit,
    found,
    model,
    project,
    recipe,
    set_friction,
    tree,
)
from tests.support.cli import ROOT, cli
from tests.support.documents import write

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], capture_output=True, check=False).returncode


def commit():
    assert (build("--prune").status, git("add", "."), git("commit", "-m", "work")) == (0, 0, 0)


def merge(ours, theirs):
    """Do two things on two branches of a built project, and return the exit status of merging them."""
    git("init", "-b", "main")
    commit()
    for change, switch in ((theirs, ("-b", "other")), (ours, ("main",))):
        git("checkout", *switch)
        change()
        commit()
    return git("merge", "other")


@needs_git
def test_two_branches_that_touch_neighbouring_models_merge_and_clone_with_crlf(monkeypatch):
    project("crate1", "crate2", "crate3", "crate4")
    ours = lambda: (model("art/crate1.obj", 7), model("art/crate5.obj"), os.remove("art/crate3.obj"))  # noqa: E731
    assert merge(ours, lambda: (model("art/crate2.obj", 8), model("art/crate6.obj"), model("art/crate4.obj"))) == 0
    assert git("clone", "-c", "core.autocrlf=true", ".", "clone") == 0
    monkeypatch.chdir("clone")
    before = tree()
    assert (b"\r\n" in LOCK.read_bytes(), found("--check"), built(), tree()) == (True, (0, {}), [], before)


@needs_git
@pytest.mark.parametrize("attributes", ["", "jolt-assets.lock merge=union"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_conflict_is_mended_and_loses_no_edit(attributes, is_edited):
    write(Path(".gitattributes"), attributes)
    project("a", more='as = "box"')
    tune = lambda: write(Path("art/a.obj.toml"), "[objects.Rock]\nrestitution = 0.5")  # noqa: E731
    assert merge(lambda: model("art/a.obj", 7), tune) == (0 if attributes else 1)
    assert ("damaged-lock" in build("--check").out) == (not attributes)
    if is_edited:
        edit("out/a.json", set_friction)
    assert found() == ((1, {"out/a.json": ["edited-output"]}) if is_edited else (0, {}))
    body = Path("out/a.json").read_text()
    assert ("0.93" in body, "restitution" in body, LOCK.read_text().count('"source"')) == (is_edited, True, 1)
    assert "<<<" not in LOCK.read_text()


@needs_git
def test_namesakes_from_two_branches_do_not_keep_one_id():
    project("a")
    assert merge(lambda: model("art/x/rock.obj"), lambda: model("art/y/rock.obj", 2)) == 0
    assert found("--check") == (1, {"out/y/rock.json": ["stale-output"]})
    assert (built(), cli("validate", "--strict", "out").status) == (["art/y/rock.obj"], 0)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text.replace('"version": 1', '"version": 2'), "a newer jolt-assets wrote this lock"),
        (lambda _: "[tool]\nname = 1", "this is no lock of jolt-assets"),
    ],
)
def test_a_lock_that_is_not_ours_to_change_stops_everything(change, said):
    project("a")
    write(LOCK, change(LOCK.read_text()))
    model("art/a.obj", 7)
    before = tree()
    outcome = build("--force", "--prune")
    assert (outcome.status, said in outcome.err, tree()) == (2, True, before)


def test_a_lock_that_is_cut_short_is_mended():
    project("a")
    whole = LOCK.read_bytes()
    LOCK.write_bytes(whole[: whole.index(b'"outline"')])
    assert found("--check")[1]["jolt-assets.lock"] == ["damaged-lock"]
    assert (found(), LOCK.read_bytes()) == ((0, {}), whole)


def test_the_lock_is_the_same_from_any_folder(tmp_path_factory):
    model("art/a.obj", 0.001)
    config(recipe('as = "box"\nmotion = "dynamic"\nverify = true\ncheck-fit = true'))
    elsewhere = shutil.copytree(".", tmp_path_factory.mktemp("other") / "game")
    build()
    build(elsewhere)
    assert b'"origin"' in LOCK.read_bytes()
    assert (elsewhere / LOCK).read_bytes() == LOCK.read_bytes()


def test_the_frozen_lock_still_tells_whose_a_file_is():
    shutil.copytree(ROOT / "tests/data/frozen/project", ".", dirs_exist_ok=True)
    lock = read_lock(Path())
    assert (lock.damage, built_from("out/a.json").model) == (None, Path("art/a.obj").absolute())
    write(LOCK, lock_content(lock.entries))
    assert read_lock(Path()) == lock
    edit("out/a.json", set_friction)
    model("art/a.obj", 7)
    assert build().out.count("edited by hand") == 1


class Killed(BaseException):
    pass


@pytest.mark.parametrize("stop", [Killed(), OSError(errno.ENOSPC, "No space left on device")], ids=["kill", "full"])
def test_a_build_that_is_stopped_at_any_write_is_put_right(stop, monkeypatch, tmp_path):
    def changed(size):
        model("art/a.obj", size)
        model("art/new.obj", size)

    def in_folder(name):
        monkeypatch.chdir(shutil.copytree(tmp_path / "start", tmp_path / name))

    (tmp_path / "start").mkdir()
    monkeypatch.chdir("start")
    project("a")
    in_folder("smooth")
    changed(6)
    build()
    expected = tree()
    replace_file = guard.replace_file
    for allowed in count():
        in_folder(f"stopped{allowed}")
        changed(5)
        writes = count()

        def failing(*arguments, writes=writes, allowed=allowed):
            if next(writes) >= allowed:
                raise stop
            replace_file(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(guard, "replace_file", failing)
            try:
                if build().status == 0:
                    break
            except Killed:
                pass
        assert cli("validate", "out").status == 0
        changed(6)  # so that what was written is not what the model gives
        assert (found(), tree()) == ((0, {}), expected)
    assert allowed >= 6


def test_what_a_killed_build_left_is_cleared_though_nothing_is_stale():
    project("a")
    clean = tree()
    for name in (".jolt-assets-building", *(f"{folder}/.jolt-assets-{'0' * 16}.tmp" for folder in (".", "out"))):
        write(Path(name), "")
    assert (found(), tree()) == ((0, {}), clean)


def test_a_second_build_waits_for_the_first_and_then_looks_again():
    project("a", more="")
    before = tree()
    model("art/a.obj", 7)
    build()
    after = tree()
    write(LOCK, before[LOCK.name])
    with ThreadPoolExecutor(1) as second:
        with alone_in(Path()):
            result = second.submit(jolt_assets.build)
            assert wait([result], timeout=0.3).not_done
            write(LOCK, after[LOCK.name])
        assert ([model.status for model in result.result().models], tree()) == (["unchanged"], after)
