"""The examples in the docs work, and their links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from jolt_assets import Config, convert, cook
from jolt_assets._base.config_file import read_settings
from jolt_assets_cli._app import COMMANDS
from tests.convert.modelling import EXPORTS
from tests.support.blender import blender
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import write
from tests.support.manual import DOCS, PAGES, blocks, our_commands

MODELS = {
    "crate.glb": "crate_unreal.glb",
    "props.blend": "rigid_bodies.blend",
    "hill.stl": "terrain.stl",
    "rock.obj": "split_vertices.obj",
}
# The tutorial has a test of its own, and other tests compare what the architecture's commands write.
SHELL_EXAMPLES = [
    pytest.param(our_commands(block), id=f"{page.stem}-{number}", marks=[pytest.mark.blender] * (".blend" in block))
    for page in PAGES
    if page.stem not in ("tutorial", "architecture")
    for number, block in enumerate(blocks(page, "sh"))
    if our_commands(block)
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES, "samples", ignore=shutil.ignore_patterns("node_modules"))
    for name, export in MODELS.items():
        shutil.copy(EXPORTS / export, name)
    for output in ("crate.json", "assets/crate.json", "art/crate.json"):
        convert("crate.glb", output)
    shutil.copy("crate.glb", "assets")
    cook("art", output="cooked")


@pytest.mark.parametrize(
    "name", ["library.md", "jcol.md", "convert.md", "cook.md", "gltf.md", "check-fit.md", "build.md", "diff.md"]
)
def test_the_python_examples_run(name, project):
    examples = blocks(DOCS / name, "python")
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("commands", SHELL_EXAMPLES)
def test_the_shell_examples_run(commands, project):
    for command in commands:
        more = ["--blender", blender()] if any(word.endswith(".blend") for word in command) else []
        outcome = cli(*(word for word in command if word != "--watch"), *more)  # watching never ends
        assert outcome.status == 0, outcome.out + outcome.err


def test_the_config_example_loads(tmp_path):
    (example,) = blocks(DOCS / "validate.md", "toml")
    assert Config.load(write(tmp_path / "jolt-assets.toml", example)).per_path_ignores


def test_the_recipes_in_the_docs_load(tmp_path):
    (example,) = blocks(DOCS / "build.md", "toml")
    assert len(read_settings(write(tmp_path / "jolt-assets.toml", example))["build"]) == 2


def test_the_readme_lists_every_command_and_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([\w-]+)", readme, re.MULTILINE)) == sorted(COMMANDS)
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name}" not in readme] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / Path(path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
