"""Each check, with a faulty asset and its sound twin. The advice is read from the message, as a user would read it."""

import copy
import json
import re

import pytest

from jolt_assets._base.catalogue import rules_by_topic
from jolt_assets_runtime import verify
from jolt_assets_runtime._verify import run
from tests.support.documents import write
from tests.verify import assembly_cases, loose_cases
from tests.verify.cases import FAULTY, SOUND

CODES = {rule.code for rule in rules_by_topic()["Verifying"]}
WARNINGS = {
    "sleeps-on-the-way",
    "control-drifts",
    "controls-collide",
    "drive-falls-short",
    "joint-freezes",
    "joint-jammed",
}
ALL_SOUND = SOUND | {f"twin of {name}": case.sound for name, case in FAULTY.items()}
CURABLE = [name for name, case in FAULTY.items() if case.has_cure]
ADVICE = re.compile(r"(?:raise|lower|set) ([^`]*)`([^`]+)`(.*?) to (\[.*?\]|true|false|-?[\d.e-]*\d)")


def verify_all(folder, documents):
    """The findings of trials, by the document's name. They all run side by side."""
    paths = [write(folder / f"{number}.json", data) for number, data in enumerate(documents.values())]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "FILES_PER_BATCH", len(paths))
        reports = dict(zip(documents, verify(*paths).files, strict=True))
    assert [
        one for file in reports.values() for one in file.findings if one.severity == "error" and one.code not in CODES
    ] == []
    # Most small props get this note, whatever else they show.
    codes = CODES - {"tunnels-from-height"}
    return {name: [one for one in file.findings if one.code in codes] for name, file in reports.items()}


def follow_advice(data, finding):
    data, (section, *rest) = copy.deepcopy(data), finding.pointer.split("/")[1:]
    steps = ADVICE.findall(finding.message.split("; ")[-1])
    assert steps, finding.message
    for before, field, after, value in steps:
        records = [data[section][int(rest[0])] if rest else data[section]]
        if field.startswith("joints["):
            records = [data]
        elif "that body's" in before:
            records = [body for body in data["bodies"] if body["key"] == records[0]["body"]]
        elif named := re.search(r'of the body "(.*)"', after):
            records = [body for body in data["bodies"] if body["key"] == named[1]]
        elif "each lighter body" in after:
            records = [body for body in data["bodies"] if body["mass"] < json.loads(value)]
        *parents, last = re.findall(r"\w+", field)
        for record in records:
            for step in parents:
                record = record[int(step) if step.isdigit() else step]
            record[last] = json.loads(value)
    return data


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    faulty = {name: case.faulty for name, case in FAULTY.items()}
    return verify_all(tmp_path_factory.mktemp("all"), faulty | ALL_SOUND)


@pytest.fixture(scope="module")
def cured(tmp_path_factory, found):
    advised = [name for name in CURABLE if found[name] and ADVICE.search(found[name][0].message)]
    documents = {name: follow_advice(FAULTY[name].faulty, found[name][0]) for name in advised}
    return verify_all(tmp_path_factory.mktemp("cured"), documents)


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_asset_has_its_one_finding(name, found):
    (finding,) = found[name]
    assert finding.code == FAULTY[name].code
    assert finding.pointer.rstrip("0123456789" * FAULTY[name].pointer.endswith("/")) == FAULTY[name].pointer
    assert finding.line > 1
    assert finding.severity == ("warning" if finding.code in WARNINGS else "error")
    assert all((finding.actual, finding.expected, finding.hint))
    assert "; " in finding.message or finding.code == "joint-jammed", "it should say what to change"


@pytest.mark.parametrize("name", ALL_SOUND)
def test_a_sound_asset_has_no_finding(name, found):
    assert [finding.message for finding in found[name]] == []


@pytest.mark.parametrize("name", CURABLE)
def test_the_advice_cures_the_fault(name, cured):
    assert [finding.message for finding in cured[name]] == []


def test_every_code_has_a_case():
    cases = [*FAULTY.values(), *loose_cases.FAULTY.values()]
    tested_elsewhere = {"not-verified", "control-shifts", "tunnels-from-height"}
    assert {case.code for case in cases} | {
        case[1] for case in assembly_cases.FAULTY.values()
    } == CODES - tested_elsewhere


@pytest.mark.parametrize("name", ["soft button", "lever at a wall", "leaning post", "icy belt"])
def test_a_verdict_is_the_same_alone_as_in_company(name, found, tmp_path):
    (alone,) = verify_all(tmp_path, {name: FAULTY[name].faulty})[name]
    assert alone.message == found[name][0].message


@pytest.mark.parametrize(
    ("name", "words"),
    [
        # g / (2π·3.8 Hz)² = 17.2 mm of 20
        (
            "soft button",
            'the button "button" rests at 0.86 of its travel and so reads as pressed; raise `drive.frequency`',
        ),
        ("weak button", "; raise `drive.max_force` to "),
        # Measured in Jolt without gravity: 10.8 mm short of 20
        ("slow button", "would fall asleep in Jolt at 0.54"),
        # (0.2 m − 0.06 − 0.05) / 0.3 m from the middle
        ("slider at a button", 'hits the button "button" at 0.8,'),
        ("knob in a wall", 'is 10 mm inside the body "wall"'),
        ("hinge apart", "starts with its anchors 0.2 m apart; set `anchor_b` to [0, 0, 2]"),
        ("one triangle face down", "faces down at triangle 77;"),
        ("die", "; set `ccd` to true"),
    ],
)
def test_a_finding_gives_the_right_measurement(name, words, found):
    assert words in found[name][0].message
