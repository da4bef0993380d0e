import json

import pytest

from jolt_assets import json_schema, load, save
from scripts.generate import generated_files
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import CONTROLS


def test_the_samples_have_no_finding():
    outcome = cli("validate", "--strict", "--format", "json", SAMPLES)
    assert outcome.status == 0
    assert len(outcome.json["files"]) >= 4
    assert [file["findings"] for file in outcome.json["files"]] == [[]] * len(outcome.json["files"])


def test_the_samples_cover_each_version():
    barrel, bay, panel = (load(SAMPLES / f"{name}.json") for name in ("barrel", "loading_bay", "cockpit_panel"))
    assert (barrel.version, barrel.shapes[0].buffer) == (1, "buffers/barrel.jcol")
    assert (bay.version, bay.joints[0].type, len(bay.conveyors)) == (2, "hinge", 1)
    assert (panel.version, {control.type for control in panel.controls}) == (3, set(CONTROLS))


@pytest.mark.parametrize("name", ["barrel", "loading_bay", "cockpit_panel", "assemblies"])
def test_a_sample_is_saved_as_it_stands_and_names_its_schema(name, tmp_path):
    path = SAMPLES / f"{name}.json"
    sample = load(path)
    save(sample, tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    assert json.loads((SAMPLES / sample.schema_uri).read_bytes()) == json_schema(sample.version)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_published_schema_is_current(version):
    published = (ROOT / "schemas" / f"jolt-asset-v{version}.schema.json").read_text(encoding="utf-8")
    assert cli("schema", "--version", version).out == published, "see 'Generated files' in docs/architecture.md"


def test_the_rule_reference_is_current():
    published = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert cli("explain", "--all").out == published, "see 'Generated files' in docs/architecture.md"


def test_generated_files_are_current():
    stale = [path.name for path, text in generated_files() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run: python -m scripts.generate"
