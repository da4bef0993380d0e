"""`init`, and the schema and setting for editors."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from jolt_assets import Config
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import write


def test_the_starter_passes_the_next_steps_that_init_gives_strictly():
    outcome = cli("init", "my game/art")
    steps = [shlex.split(line)[1:] for line in outcome.out.splitlines() if line.startswith("  jolt-assets v")]
    assert (outcome.status, [step[0] for step in steps]) == (0, ["validate", "verify"])
    for step in [*steps, ["validate", "."]]:
        assert cli(*step, "--strict").out == "Checked 1 file: no findings.\n"


def test_the_conversion_that_init_suggests_obeys_the_new_config():
    outcome = cli("init", "art")
    step = shlex.split(outcome.out.splitlines()[-1])[1:]
    write(Path(step[1]), (ROOT / "tests/data/blender/crate_unreal.glb").read_bytes())
    assert "Mirrored X" in cli(*step).out
    write(Path("art/jolt-assets.toml"), "mirror-x = false")
    assert "Mirrored X" not in cli(*step).out
    assert ("keep models there" in outcome.out, "keep models there" in cli("init").out) == (True, False)


def test_each_starter_has_ids_of_its_own():
    assert (cli("init").status, cli("init", "inner").out.count("takes the place of")) == (0, 1)
    text = Path("starter.json").read_text() + Path("inner/starter.json").read_text()
    assert len(set(re.findall(r'id": "(.+?)"', text))) == 6


def test_the_starters_schema_is_beside_it_and_takes_every_version():
    cli("init")
    starter = json.loads(Path("starter.json").read_bytes())
    schema = json.loads(Path(starter["$schema"]).read_bytes())
    assert schema == cli("schema", "--any-version").json
    validator = Draft202012Validator(schema)
    for name in ("barrel", "loading_bay", "cockpit_panel"):
        validator.validate(json.loads((SAMPLES / f"{name}.json").read_bytes()))
    assert (validator.is_valid(starter), validator.is_valid({**starter, "version": 4})) == (True, False)
    assert cli("schema", "--any-version", "--version", "1").status == 2


def test_the_configs_examples_work_once_they_are_switched_on():
    cli("init")
    text = re.sub(r"^# (\w+ = |\[|\")", r"\1", Path("jolt-assets.toml").read_text(), flags=re.MULTILINE)
    config = Config.load(write(Path("all.toml"), text))
    assert all((config.strict, config.exclude, config.ignore, config.schemas, config.per_path_ignores))


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_nothing_is_overwritten():
    write(Path("jolt-assets.toml"), "# mine")
    Path("starter.json").symlink_to("elsewhere.json")
    outcome = cli("init")
    assert (outcome.status, outcome.out.count("Kept"), outcome.out.count("Wrote")) == (0, 2, 1)
    assert (Path("jolt-assets.toml").read_text(), Path("elsewhere.json").exists()) == ("# mine", False)


def test_a_file_is_no_folder():
    outcome = cli("init", write(Path("art"), "mine"))
    assert (outcome.status, Path("art").read_text()) == (2, "mine")
    assert "art is not a folder" in outcome.err


def test_the_editor_setting_names_the_files_that_its_commands_write():
    text = (SAMPLES / "pipelines" / "vscode-settings.jsonc").read_text(encoding="utf-8")
    for command in re.findall(r"//   jolt-assets (.+)", text):
        assert cli(*command.split()).status == 0
    mappings = json.loads(re.sub(r"^//.*", "", text, flags=re.MULTILINE))["json.schemas"]
    assert sorted(Path(mapping["url"]) for mapping in mappings) == sorted(Path().iterdir())


def test_the_recipe_builds_once_it_is_switched_on():
    cli("init")
    before, heading, recipe = Path("jolt-assets.toml").read_text().partition("# [[build]]")
    write(Path("jolt-assets.toml"), before + (heading + recipe).replace("# ", ""))
    write(Path("art/props/crate.glb"), (ROOT / "tests/data/blender/crate_unreal.glb").read_bytes())
    assert "art/props/crate.glb -> assets/props/crate.json" in cli("build").out
