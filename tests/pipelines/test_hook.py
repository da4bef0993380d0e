"""The pre-commit hooks' own commands, on the files of a commit. installed_hook.py runs them under pre-commit."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from jolt_assets import jcol
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import MISSING, control, cube, document, shape, write

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())}
BROKEN = document(controls=[control(mass=0)])
FILE_HOOKS = ["jolt-assets-validate", "jolt-assets-verify"]
FOREIGN = {
    "package.json": {"name": "game", "buffer": "art/buffers/rock.jcol"},
    "tsconfig.json": '{ // options\n "strict": true,}',
    "options/main.json": '{"$GMMainOptions":"","name":"Main",}',
    "game.yyp": '{"resources": [],}',
    "empty.json": "",
}


@pytest.fixture(autouse=True)
def repository(in_empty_folder):
    for name, content in FOREIGN.items():
        write(Path(name), content)
    write(Path("art/rock.json"), document(shape("convex", points=MISSING, buffer="buffers\\rock.jcol")))
    jcol.write("art/buffers/rock.jcol", jcol.ConvexGeometry(cube()))


def commit(*names, hook="jolt-assets-validate"):
    """The exit status, and the codes of each checked file."""
    _, *command = HOOKS[hook]["entry"].split()
    passed = [name for name in names if re.search(HOOKS[hook]["files"], name)]
    outcome = cli(*command, "--format=json", *HOOKS[hook]["args"], *passed)
    files = outcome.json["files"] if outcome.out else []
    return outcome.status, {file["path"]: [finding["code"] for finding in file["findings"]] for file in files}


@pytest.mark.parametrize("hook", FILE_HOOKS)
def test_a_commit_with_no_asset_passes(hook):
    assert commit(*FOREIGN, hook=hook) == (0, {})


@pytest.mark.parametrize("hook", FILE_HOOKS)
def test_a_broken_asset_fails(hook):
    write(Path("-a [1].JSON"), BROKEN)
    write(Path("merge.json"), '<<<<<<< HEAD\n{"format": "joltphysics-authoring",')
    assert commit(*FOREIGN, "-a [1].JSON", "merge.json", hook=hook) == (
        1,
        {"-a [1].JSON": ["out-of-range"], "merge.json": ["json-syntax"]},
    )


def test_each_file_answers_to_its_nearest_config_whatever_else_is_in_the_commit():
    write(Path("art/jolt-assets.toml"), 'strict = true\nexclude = ["drafts"]')
    write(Path("art/drafts/broken.json"), BROKEN)
    write(Path("art/drafts/broken.jcol"), b"\x89JC")
    for name in ("warned.json", "art/warned.json"):
        write(Path(name), document(colour="red"))
    excused = ["package.json", "warned.json", "art/drafts/broken.json", "art/drafts/broken.jcol"]
    assert commit(*excused) == (0, {"warned.json": ["unknown-field"]})
    assert commit("art/warned.json", *excused)[0] == 1


def test_a_broken_config_or_scenario_fails():
    write(Path("art/rock.drop.scenario.json"), "{")
    assert commit("art/rock.drop.scenario.json")[0] == 1
    write(Path("art/jolt-assets.toml"), "strict = maybe")
    assert commit("art/jolt-assets.toml")[0] == 2


def test_a_buffer_is_checked_through_the_documents_that_use_it():
    buffer = Path("art/buffers/rock.jcol")
    assert commit(buffer.as_posix(), "art/rock.json") == (0, {"art/rock.json": []})
    jcol.write(buffer, jcol.MeshGeometry(cube(), [[0, 1, 2]]))  # sound by itself
    assert commit(buffer.as_posix()) == (1, {"art/rock.json": ["buffer-kind"]})
    buffer.unlink()
    assert commit(buffer.as_posix(), "deleted.json", "deleted.jcol") == (1, {"art/rock.json": ["buffer-missing"]})


def test_a_buffer_that_nothing_uses_is_checked_alone():
    write(Path("cut.jcol"), Path("art/buffers/rock.jcol").read_bytes()[:-1])
    assert commit("cut.jcol") == (1, {"cut.jcol": ["jcol-truncated"]})


def test_a_bad_flag_fails_even_with_no_asset():
    assert cli("validate", "--changed", "--ignore", "no-such-rule", "package.json").status == 2


def test_a_name_that_git_has_quoted_is_checked():
    write(Path("art/門 é.json"), BROKEN)
    outcome = cli("validate", "--changed", r'"art/\351\226\200 \303\251.json"', r'"art/\351\226\200 é.json"')
    assert (outcome.status, outcome.out.count("art/門 é.json:")) == (1, 1)


@pytest.mark.parametrize("command", ["validate", "verify"])
def test_an_empty_diff_passes_but_otherwise_a_path_is_needed(command):
    assert (cli(command, "--changed", "--").status, cli(command).status) == (0, 2)


def test_the_build_hook_fails_until_the_project_is_built():
    hook = HOOKS["jolt-assets-build-check"]
    shutil.copytree(SAMPLES / "project" / "art" / "levels", "levels")
    write(Path("jolt-assets.toml"), '[[build]]\nsource = "levels"\noutput = "out"')
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    assert [cli(*command.split()[1:]).status for command in (hook["entry"], "_ build", hook["entry"])] == [1, 0, 0]
