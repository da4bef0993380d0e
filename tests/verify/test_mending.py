"""`verify --fix` and `--diff`: what they write, what they leave alone, and what they say."""

import json
import os
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from jolt_assets import Config, Document, Severity, cook
from jolt_assets._base.writing import guard
from jolt_assets._check.source import Source
from jolt_assets._format.jsontext.editing import edited
from jolt_assets_runtime import mend, verify
from jolt_assets_runtime._verify import run
from jolt_assets_runtime._verify.checks import Fault, diagnose
from jolt_assets_runtime._verify.cures import changed, lowered, raised
from jolt_assets_runtime._verify.rewriting import edits_towards, with_values
from jolt_assets_runtime._verify.trials.controls.strokes import CONTROL_DRIFTS, CONTROL_STUCK, RESTS_PRESSED
from tests.support.cli import cli
from tests.support.documents import body, cube, document, shape, write
from tests.verify.cases import FAULTY, button, panel

SOFT = FAULTY["soft button"].faulty
LEAKY = FAULTY["floor face down"].faulty


def codes(file):
    return [finding.code for finding in file.findings]


@pytest.fixture
def soft(tmp_path):
    return write(tmp_path / "soft.json", SOFT)


def test_a_fault_is_mended_once_and_the_change_is_told(soft):
    before = soft.read_text().splitlines()
    outcome = cli("verify", "--fix", soft)
    after = soft.read_text().splitlines()
    (line,) = [number for number, pair in enumerate(zip(before, after, strict=True), 1) if pair[0] != pair[1]]
    assert outcome.status == 0
    assert f"soft.json:{line}:" in outcome.out
    assert "fixed [rests-pressed]: set /controls/0/drive/frequency (key button) from " in outcome.out
    assert "Changed 1 value in 1 file.\nChecked 1 file: no findings." in outcome.out
    assert verify(soft).findings == []
    assert mend(soft).files[0].changes == ()
    assert soft.read_text().splitlines() == after


def test_it_writes_the_value_that_verify_advises(soft):
    (finding,) = verify(soft).findings
    (change,) = mend(soft).files[0].changes
    assert f"`drive.frequency` to {change.new} Hz" in finding.message
    assert change.old == SOFT["controls"][0]["drive"]["frequency"]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "")])
def test_layout_encoding_and_line_ends_stay(tmp_path, encoding, line_end):
    def content(data):
        return json.dumps(data, indent="\t", ensure_ascii=False).replace("\n", line_end).encode(encoding)

    data = json.loads(json.dumps(SOFT))
    data["controls"][0]["name"] = "Zündung"
    path = tmp_path / "soft.json"
    path.write_bytes(content(data))
    (change,) = mend(path).files[0].changes
    data["controls"][0]["drive"]["frequency"] = change.new
    assert path.read_bytes() == content(data)


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("", {("body", "friction"): 0.5, ("body", "ccd"): True}, ', "body": {"friction": 0.5, "ccd": true}'),
        (', "body": {}', {("body", "mass"): 2, ("body", "ccd"): True}, ', "body": {"mass": 2, "ccd": true}'),
        (
            ', "body": {\n\t"mass": 1.50\n}',
            {("body", "ccd"): True, ("body", "velocity", 2): 1},
            ', "body": {\n\t"mass": 1.50,\n\t"ccd": true,\n\t"velocity": [0, 0, 1]\n}',
        ),
        (
            ', "body": {"velocity": [\n1.0,\n2.0,\n3.0]}',
            {("body", "velocity"): (1, 2, 4)},
            ', "body": {"velocity": [\n1.0,\n2.0,\n4]}',
        ),
    ],
)
def test_missing_fields_are_added_and_other_numbers_keep_their_spelling(before, values, after):
    start = json.dumps(document())[:-1]
    source = Source(f"{start}{before}}}".encode())
    data = with_values(source.data, Document.model_validate(source.data), values.items())
    assert edited(source.decoded.text, edits_towards(source, data)) == f"{start}{after}}}"


def test_diff_shows_the_patch_alone_and_changes_nothing(soft):
    before = soft.read_bytes()
    outcome = cli("verify", "--diff", "--fix", soft)
    assert (outcome.status, soft.read_bytes()) == (1, before)
    assert "would fix [rests-pressed]" in outcome.err
    assert "error[rests-pressed]" in outcome.err
    assert outcome.out.startswith("--- ")
    assert outcome.out == mend(soft).files[0].diff
    again = cli("verify", "--diff", soft)
    assert (again.status, again.out) == (0, "")


@pytest.mark.parametrize("flag", ["--fix", "--diff"])
@pytest.mark.parametrize("name", ["json", "sarif", "junit", "github"])
def test_each_format_stays_well_formed(soft, name, flag):
    outcome = cli("verify", flag, "--list", "--format", name, soft)
    assert outcome.status == (flag == "--diff")
    assert "/controls/0/drive/frequency" in outcome.err
    if name == "json":
        (change,) = outcome.json["files"][0]["changes"]
        assert (change["code"], change["is_written"]) == ("rests-pressed", flag == "--fix")
    elif name == "sarif":
        assert len(outcome.json["runs"][0]["results"]) == outcome.status
    elif name == "junit":
        assert len(ElementTree.fromstring(outcome.out).findall(".//failure")) == outcome.status
    else:
        assert outcome.out.count("::error") == outcome.status


def test_a_text_report_with_changes_or_trials_can_be_written_again(soft, tmp_path):
    for flag in ("--fix", "--list", "--list"):
        assert cli("verify", flag, soft, "-o", tmp_path / "report.txt").status == 0


@pytest.mark.parametrize(
    ("data", "config"),
    [
        (panel(button()), Config()),
        (LEAKY, Config()),
        (SOFT, Config(ignore=["rests-pressed"])),
        (SOFT, Config(per_path_ignores={"asset.json": ["rests-pressed"]})),
        (SOFT, Config(select=["floor-leaks"])),
        ({**SOFT, "configuration_id": 3}, Config()),
    ],
)
def test_what_is_sound_hidden_or_beyond_a_value_is_left_alone(tmp_path, data, config):
    path = write(tmp_path / "asset.json", data)
    os.utime(path, (0, 0))
    assert mend(path, config=config) == verify(path, config=config)
    assert path.stat().st_mtime == 0


def test_a_read_only_file_is_reported_and_the_others_are_mended(tmp_path, monkeypatch):
    def refuse(path):
        if path.name == "a.json":
            raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(guard, "mode_of_writable", refuse)  # a mode would not stop root
    paths = [write(tmp_path / "a.json", SOFT), write(tmp_path / "b.json", panel(*SOFT["controls"]))]
    locked, other = mend(*paths).files
    assert (codes(locked), locked.changes) == (["unwritable-file", "rests-pressed"], ())
    assert other.changes
    assert json.loads(paths[0].read_bytes()) == SOFT


def test_a_cooked_document_keeps_its_buffers(tmp_path):
    tile = document(shapes=[shape("convex", points=cube(0.3, 0.3, 0.02))], body={"motion": "dynamic"})
    cook(write(tmp_path / "tile.json", tile), output=tmp_path / "cooked")
    (buffer,) = (tmp_path / "cooked").rglob("*.jcol")
    before = buffer.read_bytes()
    report = mend(tmp_path / "cooked")
    assert [(change.pointer, change.new) for file in report.files for change in file.changes] == [("/body/ccd", True)]
    assert (report.findings, buffer.read_bytes()) == ([], before)


def scenario(folder, **expected):
    expectation = {"type": "value", "control": "button", "at": 1, **expected}
    data = {"format": "jolt-assets-scenario", "version": 1, "asset": "soft.json", "duration": 1}
    return write(folder / "a.scenario.json", {**data, "expectations": [expectation]})


def test_a_scenario_runs_on_the_mended_asset(soft, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "FILES_PER_BATCH", 1)
    scenario(tmp_path, at_most=0.3)
    assert "scenario-failed" in [finding.code for finding in verify(tmp_path).findings]
    assert [codes(file) for file in mend(tmp_path).files] == [[], []]


def test_a_change_that_breaks_a_scenario_is_not_made(soft, tmp_path):
    scenario(tmp_path, at_least=0.8)
    asset, test = mend(soft).files
    assert (asset.changes, codes(asset), codes(test)) == ((), ["rests-pressed"], [])
    assert "would then get scenario-failed" in asset.findings[0].hint


class MadeUpTopic:
    """Faults that follow from a body's numbers, so that the search can be tested without a simulation."""

    def __init__(self, *examinations):
        self.examinations = examinations
        self.runs = 0

    def checks(self, asset):
        self.runs += 1
        for member in asset.members.values():
            for examine in self.examinations:
                yield diagnose(member.options_path, member.record, examine)


def faulty_if(rule, is_faulty, *cures):
    def examine(one):
        yield []
        return Fault(rule, "it fails", "", "", None, cures) if is_faulty(one) else None

    return examine


@pytest.fixture
def mend_with(tmp_path, monkeypatch):
    def mend_bodies(topic, *masses, **config):
        monkeypatch.setattr(run, "_TOPICS", [topic])
        bodies = [body(f"b{number}", motion="dynamic", mass=mass) for number, mass in enumerate(masses)]
        path = write(tmp_path / "bodies.json", document(shapes=[], bodies=bodies))
        (file,) = mend(path, config=Config(**config)).files
        assert mend(path, config=Config(**config)).files[0].changes == ()
        return {change.pointer: change.new for change in file.changes}, codes(file)

    return mend_bodies


LIGHTER = lowered(("mass",), 2)
HEAVIER = raised(("mass",), 10)
SWEPT = changed(("ccd",), True)


def too_heavy(*cures):
    return faulty_if(CONTROL_STUCK, lambda one: one.mass > 5 and not one.ccd, *cures)


def too_light(*cures):
    return faulty_if(RESTS_PRESSED, lambda one: one.mass < 5, *cures)


def test_cures_that_undo_each_other_are_not_written(mend_with):
    assert mend_with(MadeUpTopic(too_heavy(LIGHTER), too_light(HEAVIER)), 10) == ({}, ["control-stuck"])


@pytest.mark.parametrize("ignore", [[], ["rests-pressed"]])
def test_the_next_cure_is_taken_if_the_first_brings_a_fault_even_a_hidden_one(mend_with, ignore):
    topic = MadeUpTopic(too_heavy(LIGHTER, SWEPT), too_light())
    assert mend_with(topic, 10, ignore=ignore) == ({"/bodies/0/ccd": True}, [])


def test_a_fault_that_another_hid_is_mended_too(mend_with):
    hidden = faulty_if(RESTS_PRESSED, lambda one: one.mass < 5 and not one.ccd, SWEPT)
    assert mend_with(MadeUpTopic(too_heavy(LIGHTER), hidden), 10) == ({"/bodies/0/mass": 2, "/bodies/0/ccd": True}, [])


def test_a_cure_that_makes_the_document_invalid_is_not_written(mend_with):
    assert mend_with(MadeUpTopic(too_heavy(changed(("mass",), -1))), 10) == ({}, ["control-stuck"])


def test_a_note_is_not_acted_on(mend_with):
    note = faulty_if(replace(CONTROL_DRIFTS, severity=Severity.NOTE), lambda one: not one.ccd, SWEPT)
    assert mend_with(MadeUpTopic(note), 10) == ({}, ["control-drifts"])


def test_a_cure_that_only_just_works_gives_way_to_one_with_a_margin(mend_with):
    cures = [raised(("friction",), value) for value in (0.5, 0.8, 2)]
    slips = faulty_if(CONTROL_STUCK, lambda one: one.friction < 0.49, *cures)
    assert mend_with(MadeUpTopic(slips), 10) == ({"/bodies/0/friction": 0.8}, [])


def test_a_level_takes_few_runs_though_many_of_its_cures_fail(mend_with):
    harmed = faulty_if(RESTS_PRESSED, lambda one: one.mass < 5 and int(one.key[1:]) % 2)
    topic = MadeUpTopic(too_heavy(LIGHTER), harmed)
    changes, left = mend_with(topic, *[10] * 100)
    assert list(changes) == [f"/bodies/{number}/mass" for number in range(0, 100, 2)]
    assert len(left) == 50
    assert topic.runs <= 8
