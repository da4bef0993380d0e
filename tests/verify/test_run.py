"""The command and the library function: paths, formats, the config, scenarios, and files that share a run."""

import shutil
from xml.etree import ElementTree

import pytest

from jolt_assets import Config, Document, InputError
from jolt_assets_runtime import verify, verify_each
from jolt_assets_runtime._verify import engine, run, stage
from tests.support.cli import ROOT, SAMPLES, cli, python_process
from tests.support.documents import document, record, shape, write
from tests.test_docs import blocks
from tests.verify.cases import FAULTY, button, force, grid, panel, prop

SOFT = FAULTY["soft button"].faulty
LEAKY = FAULTY["floor face down"].faulty


def codes(report):
    return [[finding.code for finding in file.findings] for file in report.files]


def write_all(folder, *documents):
    return [write(folder / f"{number}.json", data) for number, data in enumerate(documents)]


def test_the_samples_and_a_converted_blender_panel_have_no_finding(tmp_path):
    export = ROOT / "tests" / "data" / "blender" / "control_panel.extras.glb"
    assert cli("convert", export, "-o", tmp_path / "control_panel.json").status == 0
    outcome = cli("verify", "--strict", "--format", "json", SAMPLES, tmp_path)
    assert [file for file in outcome.json["files"] if file["findings"]] == []
    assert outcome.status == 0
    listed = [file["path"].rsplit("/", 1)[-1] for file in outcome.json["files"]]
    samples = [*SAMPLES.glob("*.json"), *SAMPLES.rglob("*.jcol")]  # the JSON in the loaders' folders is npm's
    assert sorted(listed) == sorted(["control_panel.json", *(path.name for path in samples)])


def test_a_fault_is_placed_in_the_text_and_fails_the_run(tmp_path):
    soft = write(tmp_path / "soft.json", SOFT)
    outcome = cli("verify", "--format", "json", soft)
    (finding,) = outcome.json["files"][0]["findings"]
    assert (outcome.status, finding["code"], finding["severity"]) == (1, "rests-pressed", "error")
    assert (finding["pointer"], finding["key"], finding["actual"]) == ("/controls/0", "button", "0.86")
    assert soft.read_text().splitlines()[finding["line"] - 2].strip() == '"controls": ['


@pytest.mark.parametrize("name", ["text", "sarif", "github", "junit"])
def test_each_format_gives_the_finding_and_its_advice(name, tmp_path):
    outcome = cli("verify", "--format", name, write(tmp_path / "floor.json", LEAKY))
    assert outcome.status == 1
    assert "floor-leaks" in outcome.out
    assert "reverse the corners" in outcome.out
    if name == "junit":
        assert len(ElementTree.fromstring(outcome.out).findall(".//failure")) == 1


def test_a_warning_fails_only_a_strict_run(tmp_path):
    path = write(tmp_path / "slow.json", panel(button(colour="red")))
    assert (cli("verify", path).status, cli("verify", "--strict", path).status) == (0, 1)


def test_codes_can_be_turned_off(tmp_path):
    path = write(tmp_path / "old" / "floor.json", LEAKY)
    assert cli("verify", "--select", "floor-leaks", path).status == 1
    assert cli("verify", "--ignore", "floor-leaks", path).status == 0
    assert cli("verify", "--select", "body-topples", path).status == 0
    write(tmp_path / "jolt-assets.toml", '[per-path-ignores]\n"old" = ["floor-leaks"]')
    assert cli("verify", tmp_path).status == 0


def test_an_invalid_file_is_reported_and_the_others_are_still_tried(tmp_path):
    paths = write_all(tmp_path, panel(button(mass=0)), "{", SOFT, panel(button(colour="red", drive=force(1))))
    assert codes(verify(*paths)) == [
        ["out-of-range"],
        ["json-syntax"],
        ["rests-pressed"],
        ["rests-pressed", "unknown-field"],
    ]


def test_an_asset_that_only_breaks_a_teams_schema_is_still_tried(tmp_path):
    schema, path = write_all(tmp_path, {"required": ["name"]}, LEAKY)
    (file,) = cli("verify", "--format", "json", "--schema", schema, path).json["files"]
    assert [finding["code"] for finding in file["findings"]] == ["schema-violation", "floor-leaks"]


def test_a_hidden_error_does_not_pass_for_a_verified_asset(tmp_path):
    path = write(tmp_path / "a.json", panel(button(mass=0)))
    assert codes(verify(path, config=Config(ignore=["out-of-range"]))) == [["not-verified"]]


def test_a_missing_path_is_an_error_after_the_rest_is_reported(tmp_path):
    assert cli("verify", tmp_path).status == 2
    reports = verify_each([tmp_path / "missing.json", write(tmp_path / "floor.json", LEAKY)])
    assert next(reports).findings[0].code == "floor-leaks"
    with pytest.raises(InputError, match="missing"):
        next(reports)


def test_a_document_in_memory_is_verified():
    asset = Document.model_validate(SOFT)
    assert codes(verify(asset)) == [["rests-pressed"]]
    assert asset == Document.model_validate(SOFT)
    with pytest.raises(TypeError):
        verify(asset, "more.json")


def test_a_file_takes_nothing_from_its_neighbours(tmp_path):
    def soft_button(**fields):
        return panel(button(drive=force(frequency=3.8)), **fields)

    def cube(size, **fields):
        return prop(shape(size=[size] * 3, cache_key="cube")) | fields

    expected = [
        (soft_button(settings={"object_gravity": [0, 0, -1.6], "max_bodies": 1}), []),
        (soft_button(), ["rests-pressed"]),
        (cube(0.5), []),
        (cube(0.04), ["body-tunnels"]),
        (cube(0.04, settings={"fixed_frame_rate": 240}), ["tunnels-from-height"]),
        (cube(0.5, layers=[record(key="default", ignores=["default"])]), []),
        (document(shape("plane", position=[0, 0, 900]), shape(size=[9e4, 9e4, 9e4]), grid()), []),
        (panel(button(size=[1e9, 1e9, 1e9], position=[0, 0, -1e9])), ["far-from-origin"]),
        (FAULTY["lever at a wall"].sound, []),
        (document(grid(flipped="all")), ["floor-leaks"]),
    ]
    assert codes(verify(*write_all(tmp_path, *(data for data, _ in expected)))) == [found for _, found in expected]


def test_trials_of_many_files_share_worlds_of_a_bounded_size(tmp_path, monkeypatch):
    sizes, run_world = [], stage._run
    monkeypatch.setattr(stage, "_run", lambda trials: sizes.append(len(trials)) or run_world(trials))
    paths = write_all(tmp_path, *(panel(button()) for _ in range(5)))
    assert verify(*paths).ok
    assert sizes == [15]

    monkeypatch.setattr(run, "FILES_PER_BATCH", 3)
    monkeypatch.setattr(stage, "BODIES_PER_WORLD", 12)
    progress = []
    reports = list(verify_each(paths, on_progress=lambda *counts: progress.append(counts)))
    assert [file.path for file in reports] == [path.as_posix() for path in paths]
    assert sizes[1:] == [6, 3, 6]
    assert progress == [(3, 5), (5, 5)]


def test_a_trial_that_breaks_down_spoils_no_other(tmp_path, monkeypatch):
    begin = stage.Take.__init__

    def poisoned(take, world, trial, origin):
        begin(take, world, trial, origin)
        if "bad" in take.instance.controls:
            engine.BodyState(take.world, take.instance.controls["bad"].body).velocity[:] = float("nan")

    monkeypatch.setattr(stage.Take, "__init__", poisoned)
    report = verify(*write_all(tmp_path, panel(button()), panel(button(key="bad")), SOFT))
    assert codes(report) == [[], ["not-verified"], ["rests-pressed"]]


@pytest.fixture
def failing_scenario(tmp_path):
    write(tmp_path / "crate.json", prop(shape()))
    expectation = {"at": 0.1, "type": "pose", "body": "root", "position": [0, 0, 9]}
    scenario = {"format": "jolt-assets-scenario", "version": 1, "asset": "crate.json", "duration": 0.1}
    scenario["expectations"] = [expectation]
    return write(tmp_path / "crate.rises.scenario.json", scenario)


@pytest.mark.parametrize(
    "names", [["crate.json"], ["."], ["crate.rises.scenario.json"], ["crate.rises.scenario.json", "crate.json"]]
)
def test_a_scenario_runs_once_however_it_is_reached(names, failing_scenario):
    report = verify(*(failing_scenario.parent / name for name in names))
    (finding,) = report.findings
    assert (finding.path, finding.pointer) == (failing_scenario.as_posix(), "/expectations/0/position")
    assert not report.ok


def test_an_excluded_scenario_is_left_out(failing_scenario):
    config = Config(exclude=["*.scenario.json"], root=failing_scenario.parent)
    assert codes(verify(failing_scenario.parent / "crate.json", config=config)) == [[]]


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(ROOT / "docs" / "verify.md", "python")
    exec(example, {})
    assert "raise `drive.frequency`" in capsys.readouterr().out


def test_a_panel_of_plain_parts_is_verified_without_the_slow_imports():
    code = "import sys, jolt_assets_runtime as r; r.verify(sys.argv[1]); print({'trimesh', 'scipy'} & {*sys.modules})"
    assert python_process("-c", code, SAMPLES / "cockpit_panel.json").stdout.strip() == b"set()"
