"""The tutorial's commands print what it shows. `.ci/tutorial` runs the whole page, down to real Jolt."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from jolt_assets import convert
from tests.support.blender import blender
from tests.support.cli import SAMPLES, cli
from tests.support.manual import DOCS, blocks, our_commands, shows

PAGE = DOCS / "tutorial.md"
STEPS = re.findall(r"^```sh\n([^`]*)```\n\n```text\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.DOTALL | re.M)


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The folder, and what each step but the last printed."""
    folder = tmp_path_factory.mktemp("tutorial")
    shutil.copytree(SAMPLES / "blender", folder / "samples" / "blender")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return folder, [(cli(*command), shown) for block, shown in STEPS for command in our_commands(block)]


def test_each_step_prints_what_the_page_shows(followed):
    names = [command[0] for block, _ in STEPS for command in our_commands(block)]
    assert names == ["convert", "convert", "validate", "cook", "verify", "report"]
    for outcome, shown in followed[1]:
        assert outcome.status == 0
        assert shows(outcome.out, shown), outcome.out


def test_the_weak_button_is_valid_but_fails_as_shown(followed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(followed[0] / "art", "art")
    radio = Path("art/radio.json")
    radio.write_bytes(radio.read_bytes().replace(b'"frequency": 29', b'"frequency": 5'))
    assert cli("validate", "art", "--strict").status == 0
    (shown,) = (block for block in blocks(PAGE, "text") if "error[" in block)
    assert shows(cli("verify", "art").out, shown)


@pytest.mark.blender
@pytest.mark.parametrize("name", ["radio", "stool"])
def test_the_script_models_what_was_exported(tmp_path, name):
    model = f"{name}.glb"
    subprocess.run([blender(), SAMPLES / "blender" / f"make_{name}.py", tmp_path / model], check=True)
    assert convert(tmp_path / model).documents == convert(SAMPLES / "blender" / model).documents
