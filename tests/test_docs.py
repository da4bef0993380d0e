"""The examples in the docs work, and their links lead somewhere."""

import re
import shutil

import pytest

from jolt_assets import Config
from tests.support.cli import ROOT, SAMPLES
from tests.support.documents import write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", ["library.md", "jcol.md", "cook.md", "gltf.md"])
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    examples = blocks(ROOT / "docs" / name, "python")
    assert examples
    exec("\n".join(examples), {})


def test_the_config_example_loads(tmp_path):
    (example,) = blocks(ROOT / "docs" / "validate.md", "toml")
    assert Config.load(write(tmp_path / "jolt-assets.toml", example)).per_path_ignores


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
