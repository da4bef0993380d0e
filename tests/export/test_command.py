"""`jolt-assets export`, and the function behind it."""

import filecmp
import shutil

import pytest

from jolt_assets import Config, InputError, export, jcol, load
from tests.export.glb import Glb
from tests.support.cli import SAMPLES, cli, cli_process
from tests.support.documents import body, control, conveyor, cube, document, shape, write


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "asset.json", document(shape(name="Crate", position=[1, 0, 0])))


def crate_x(tmp_path):
    return Glb((tmp_path / "out.glb").read_bytes()).node("Crate")["translation"][0]


def test_it_mirrors_and_says_so(tmp_path):
    outcome = cli("export", "asset.json", "-o", "out.glb")
    assert (outcome.status, crate_x(tmp_path)) == (0, -1)
    assert "Mirrored X" in outcome.out
    assert outcome.out.endswith("Wrote out.glb\n")


@pytest.mark.parametrize(
    ("config", "flags", "x"),
    [("", ["--no-mirror-x"], 1), ("mirror-x = false", [], 1), ("mirror-x = false", ["--mirror-x"], -1)],
)
def test_the_flag_wins_over_the_config(tmp_path, config, flags, x):
    write(tmp_path / "jolt-assets.toml", config)
    outcome = cli("export", "asset.json", "-o", "out.glb", *flags)
    assert (crate_x(tmp_path), "Mirrored" in outcome.out) == (x, x < 0)


@pytest.mark.parametrize(
    "content", [document(shape(size=[1, -2, 3])), document(shape("convex", buffer="gone.jcol")), "{", "[]"]
)
def test_an_invalid_document_gives_its_findings_and_nothing_is_written(tmp_path, content):
    write(tmp_path / "asset.json", content)
    write(tmp_path / "out.glb", "as it was")
    (checked,) = cli("validate", "asset.json", "--format", "json").json["files"]
    codes = ",".join(finding["code"] for finding in checked["findings"])
    outcome = cli("export", "asset.json", "-o", "out.glb", "--format", "json", "--ignore", codes, "--force")
    assert (outcome.status, outcome.json["files"][0]["findings"]) == (1, checked["findings"])
    assert outcome.err == "Nothing was written.\n"
    assert (tmp_path / "out.glb").read_text() == "as it was"


def test_it_says_what_it_could_not_carry(tmp_path):
    bodies = [body(ccd=True), body("shot", ccd=True, shapes=[shape(colour="red")])]
    data = document(shape("heightfield"), bodies=bodies, controls=[control()], conveyors=[conveyor()], settings={})
    findings = export(write(tmp_path / "asset.json", data), config=Config(ignore=["unknown-field"])).findings
    assert {(finding.code, finding.pointer) for finding in findings} == {
        *(("extras-only", at) for at in ("/shapes/0", "/bodies/0/ccd", "/controls/0", "/conveyors/0", "/settings")),
        ("not-exported", "/bodies/1/shapes/0/colour"),
    }
    assert all(finding.line for finding in findings)
    assert cli("export", "asset.json", "-o", "out.glb", "--strict").status == 1


def test_the_same_document_gives_the_same_bytes(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "moved")
    assert cli_process("export", "moved/loading_bay.json", "-o", "out.glb", env={"PYTHONHASHSEED": "1"}).returncode == 0
    assert (tmp_path / "out.glb").read_bytes() == export(load(SAMPLES / "loading_bay.json")).content


@pytest.mark.parametrize("output", ["asset.json", "out.gltf", "out", "."])
def test_the_output_is_a_glb(tmp_path, output):
    outcome = cli("export", "asset.json", "-o", output)
    assert (outcome.status, "ends in .glb" in outcome.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["asset.json"]


def test_it_never_overwrites_an_input(tmp_path):
    named_oddly = write(tmp_path / "asset.glb", document())
    jcol.write(tmp_path / "hull.jcol", jcol.ConvexGeometry(cube()))
    write(tmp_path / "asset.json", document(shape("convex", buffer="hull.jcol")))
    (tmp_path / "link.glb").hardlink_to(tmp_path / "hull.jcol")
    for source, output in ((named_oddly, "folder/../asset.glb"), ("asset.json", "link.glb")):
        with pytest.raises(InputError, match="is an input itself"):
            export(source, output, force=True)
    assert load(named_oddly).shapes and load("asset.json").shapes


def test_it_replaces_its_own_export_but_not_the_artists_model(tmp_path):
    model = shutil.copy(SAMPLES / "blender" / "radio.glb", tmp_path)
    outcome = cli("export", "asset.json", "-o", "gone/../radio.glb")
    assert (outcome.status, "would replace a model" in outcome.err) == (2, True)
    assert filecmp.cmp(model, SAMPLES / "blender" / "radio.glb", shallow=False)
    export(SAMPLES / "barrel.json", "out.glb")
    assert export("asset.json", "out.glb").content == (tmp_path / "out.glb").read_bytes()


def test_without_an_output_it_only_reports(tmp_path):
    assert cli("export", "asset.json").out.endswith("Nothing was written; -o names the output.\n")
    assert export("asset.json").content.startswith(b"glTF")
    assert [path.name for path in tmp_path.iterdir()] == ["asset.json"]


@pytest.mark.parametrize("source", ["gone.json", "."])
def test_a_source_that_is_no_file(source):
    outcome = cli("export", source, "-o", "out.glb")
    assert (outcome.status, "cannot read the file" in outcome.err) == (2, True)


def test_a_shape_past_the_range_of_a_float32(tmp_path):
    write(tmp_path / "asset.json", document(shape("heightfield", cell_size=[3e38, 1])))
    outcome = cli("export", "asset.json", "-o", "out.glb")
    assert outcome.status != 0
    assert not (tmp_path / "out.glb").exists()
