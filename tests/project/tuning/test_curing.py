"""`verify` on built assets: it names the model, and `--fix` writes into the model's `.toml`."""

import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from jolt_assets import build
from jolt_assets_runtime import mend, verify
from tests.convert.modelling import box, thing
from tests.support.cli import cli


def weak(name="Start", x=0):
    return thing(name, box((0.04, 0.04, 0.01)), at=(x, 0, 0.1), type="button", drive_max_force=0.01)


def test_a_finding_names_model_object_and_property_without_reading_the_model(studio):
    studio.start(weak())
    studio.model.unlink()
    (finding,) = cli("verify", "assets", "--format", "json").json["files"][0]["findings"]
    (change,) = finding["origin"]["changes"]
    assert (finding["origin"]["model"], change["object"]) == ("art/rig.glb", "Start")
    text = cli("verify", "assets").out
    assert 'model: art/rig.glb, object "Start"' in text
    assert f'change: set jolt_drive_max_force of "Start" to {change["value"]}' in text
    sarif = cli("verify", "assets", "--format", "sarif").json
    assert sarif["runs"][0]["results"][0]["properties"]["origin"] == finding["origin"]
    before = studio.files()
    assert "unwritable-file" in [finding.code for finding in mend("assets").findings]
    assert studio.files() == before


def test_a_copy_elsewhere_has_no_origin(studio):
    studio.start(weak())
    shutil.copy(studio.asset, "copy.json")
    assert "origin" not in cli("verify", "copy.json", "--format", "json").json["files"][0]["findings"][0]


def test_cures_go_into_the_toml_and_the_project_stays_up_to_date(studio):
    studio.start(weak(), weak("Stop", 1), recipe="split = true\nverify = true", toml=b"# ours\r\n")
    report = mend("assets")
    assert report.findings == []
    assert [change.tuning for file in report.files for change in file.changes] == ["art/rig.glb.toml"] * 2
    assert studio.toml.read_bytes().startswith(b"# ours\r\n")
    assert list(tomllib.loads(studio.toml.read_text())["objects"]) == ["Start", "Stop"]
    assert build(check=True).findings == []
    before = studio.files()
    shutil.rmtree("assets")
    assert build(verify=verify).findings == []
    assert cli("fix", ".").status == 0
    assert studio.files() == before


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_the_patch_writes_nothing_and_cures_when_it_is_applied(studio, monkeypatch):
    monkeypatch.setattr("jolt_assets_runtime._verify.run.FILES_PER_BATCH", 1)
    studio.start(weak(), weak("Stop", 1), recipe="split = true")
    before = studio.files()
    outcome = cli("verify", "assets", "--diff")
    assert (outcome.status, studio.files()) == (1, before)
    subprocess.run(["git", "apply", "-p0"], input=outcome.out.encode(), check=True)
    assert studio.toml.read_text().count("drive_max_force") == 2
    assert build().ok
    assert verify("assets").findings == []


def test_a_hand_edit_survives_a_cure(studio):
    studio.start(weak())
    studio.edit(lambda data: data.update(name="mine"))
    assert mend("assets").findings == []
    assert [finding.pointer for finding in build().findings] == ["/name"]
    assert json.loads(studio.asset.read_bytes())["name"] == "mine"


def test_a_cure_that_no_property_gives_is_left_to_the_artist(studio):
    crate = thing("Crate", box((0.4, 0.4, 0.4)), at=(0, 0, 0.1), shape="box", motion="dynamic", mass=9, ccd=True)
    studio.start(crate, thing("UBX_Floor", box((9, 9, 1)), at=(0, 0, -0.5)))
    before = studio.files()
    (finding,) = mend(Path("assets")).findings
    assert "Make it in the model" in finding.hint
    assert studio.files() == before
