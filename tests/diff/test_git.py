"""As real Git's diff driver and difftool."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jolt_assets import cook, jcol
from tests.diff.kit import edited
from tests.support.cli import cli
from tests.support.documents import cube, document, shape, write

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")

COMMAND = f"{shlex.quote(Path(sys.executable).as_posix())} -m jolt_assets_cli diff"
CRATE = document(shape("convex"), shape("convex", points=cube(3)), body={"friction": 0.5})


def git(*arguments):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PYTHONUTF8": "1"}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | settings
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    done = subprocess.run(
        ["git", *identity, *arguments], env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0 or arguments[0] == "difftool", done.stderr
    return done.stdout


def commit(width, **fields):
    data = edited(CRATE, "shapes/0/points", cube(width, 1, 1)) | fields
    cook(write(Path("art/crate.json"), data), output="my assets")
    git("add", "-A")
    git("commit", "-m", "Change")


@pytest.fixture(autouse=True)
def repository(in_folder):
    git("init")
    git("config", "diff.jolt.command", f"{COMMAND} --git --")
    write(Path(".gitignore"), "art/\n")
    write(Path(".gitattributes"), "*.json diff=jolt\n*.jcol binary\n")


def test_between_old_commits_whose_buffers_are_long_gone():
    for name, data in {
        "gone": document(),
        "-moved": document(shape("sphere"), name="Ball"),
        "package": {"a": 1},
    }.items():
        write(Path(f"{name}.json"), data)
    commit(1)
    Path("gone.json").unlink()
    Path("-moved.json").rename("ball.json")
    write(Path("come.json"), document(shape("heightfield")))
    write(Path("package.json"), {"a": 2})
    commit(1.5)
    commit(2)
    lines = git("-C", "my assets", "diff", "HEAD~2", "HEAD~1").splitlines()
    assert {
        "ball.json: renamed from -moved.json (breaks game code)",
        "come.json: document added",
        "gone.json: document removed (breaks game code)",
        "my assets/crate.json: hull[0] 50% larger",
        '+  "a": 2',
    } <= set(lines)


def test_the_working_tree_and_difftool():
    commit(1)
    commit(1.5, body={"friction": 0.7})
    expected = "crate.json: friction 0.5 → 0.7; hull[0] 50% larger"
    assert expected in git("diff", "HEAD~1")
    git("config", "difftool.jolt.cmd", f'{COMMAND} "$LOCAL" "$REMOTE"')
    assert expected in git("difftool", "--dir-diff", "--tool", "jolt", "HEAD~1")


def driven(old, new):
    old, new = write(Path("temp/1_a.json"), old), write(Path("temp/2_a.json"), new)
    outcome = cli("diff", "--git", "--", "a.json", old, "1" * 40, "100644", new, "2" * 40, "100644")
    assert outcome.status == 0
    return outcome.out


def test_a_buffer_whose_name_has_no_digest_is_not_guessed_at():
    jcol.write("hull.jcol", jcol.ConvexGeometry(cube()))
    old = document(shape("convex", buffer="hull.jcol"))
    assert driven(old, old | {"version": 1}) == "a.json: the same in physical terms\n"
    assert "may have changed" in driven(old, edited(old, "shapes/0/buffer", "other.jcol"))


def test_a_broken_or_unmerged_file_does_not_stop_git():
    lines = driven(CRATE, '{"format": "joltphysics-authoring",\n<<<<<<< HEAD\n').splitlines()
    assert (lines[1].startswith("  line 2"), lines[-1]) == (True, "+<<<<<<< HEAD")
    assert cli("diff", "--git", "a.json").status == 0
