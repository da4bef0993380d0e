"""`verify` on riders, guards and buried controls, with real Jolt as the judge of those that physics decides."""

import json

import numpy as np
import pytest

from jolt_assets import Config, Document
from jolt_assets_runtime import mend, verify
from tests.loaders.running import Job, action, in_loader
from tests.support.assemblies import panel, throttle, trigger
from tests.support.documents import write
from tests.verify.assembly_cases import FAULTY, SOUND, knob

CURABLE = [
    "rider weighs its parent down",
    "rider is too heavy",
    "rider presses itself when it is tipped",
    "guard hardly opens",
]


def written(folder, documents):
    return [write(folder / f"{number}.json", data) for number, data in enumerate(documents)]


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    documents = SOUND | {name: case[0] for name, case in FAULTY.items()}
    files = verify(*written(tmp_path_factory.mktemp("assemblies"), documents.values())).files
    return {name: file.findings for name, file in zip(documents, files, strict=True)}


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    paths = written(tmp_path_factory.mktemp("mended"), [FAULTY[name][0] for name in CURABLE])
    assert mend(*paths).findings == []
    return {name: json.loads(path.read_bytes()) for name, path in zip(CURABLE, paths, strict=True)}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_assembly_has_no_finding(findings, name):
    assert list(findings[name]) == []


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_assembly_has_its_findings(findings, name):
    _, code, *keys = FAULTY[name]
    assert [(one.code, one.key) for one in findings[name]] == [(code, key) for key in keys]
    assert not any("`position`" in one.message for one in findings[name] if not name.startswith("tee"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("rider hits a body", 'carries the button "trigger" into the body "lamp"'),
        ("rider presses itself when it is tipped", 'with the lever "throttle" at 0, the button'),
        ("rider is too heavy", "20 times as heavy"),
        ("handle stops its door", 'a control on the body "left" is up against the root body'),
        ("handle left on the frame", 'against the lever "left_handle"; if it belongs on the body "left", set its'),
        ("handle left on the frame, in its door", 'set its `parent_body` to "left"'),
        ("hatch hardly opens", 'with the body "hatch" wide open, the pull handle'),
        ("rider is carried under a body", 'with the lever "throttle" at 0, the pull handle'),
        ("lid hardly opens", 'no finger gets to the button "button"; set `max_angle` to 90'),
        ("buried button", "3 mm under the surface of the root body"),
    ],
)
def test_a_finding_names_the_cause(findings, name, words):
    assert words in findings[name][0].message


def test_a_rider_off_the_axis_unbalances_a_knob_on_a_vehicle():
    def codes(x):
        carrier = knob(key="throttle", parent_control=None, position=[0, 0, 0], radius=0.06, resistance=0.001)
        data = panel(carrier, trigger(position=[x, 0, 0.015]))
        return [one.code for one in verify(Document.model_validate(data), config=Config(acceleration=8)).findings]

    assert (codes(0), codes(0.05)) == ([], ["control-shifts"])


def test_a_chain_that_is_too_long_is_reported_once():
    chain = [trigger(key=f"c{number + 1}", parent_control=f"c{number}") for number in range(200)]
    found = verify(Document.model_validate(panel(*chain, throttle(key="c0")))).findings
    assert [(one.code, one.key) for one in found] == [("not-verified", "c0")]


def ramp(key, start, end, first):
    return [action(first + step, "drive", key, at) for step, at in enumerate(np.linspace(start, end, 30).tolist())]


def with_motor(data):
    """The first joint is opened by about a hand's effort."""
    return data | {"joints": [data["joints"][0] | {"motor": {"speed": 2, "max_effort": 20}}, *data["joints"][1:]]}


@pytest.mark.jolt
def test_real_jolt_agrees_on_what_is_in_the_way(tmp_path):
    pulling = ramp("pull_handle", 0, 1, 60)
    carried = FAULTY["rider is carried under a body"][0]
    jobs = {
        "hatch": (with_motor(SOUND["handle under a hatch"]), pulling),
        "narrow hatch": (with_motor(FAULTY["hatch hardly opens"][0]), pulling),
        "upright": (carried, pulling),
        "carried": (carried, ramp("throttle", 0.5, 0, 0) + pulling),
        "on the door": (with_motor(SOUND["handles on doors"]), []),
        "on the frame": (with_motor(FAULTY["handle left on the frame"][0]), []),
    }
    results = in_loader({name: Job(data, 150, actions=acts) for name, (data, acts) in jobs.items()}, tmp_path)
    pulled = [name for name in list(jobs)[:4] if results[name]["last"]["controls"]["pull_handle"]["value"] > 0.9]
    opened = [name for name in list(jobs)[4:] if results[name]["last"]["joints"]["left_hinge"] > 80]
    assert (pulled, opened) == (["hatch", "upright"], ["on the door"])


@pytest.mark.jolt
def test_real_jolt_shows_each_fault_and_not_once_it_is_mended(mended, tmp_path):
    sags, is_heavy, is_tipped, is_shut = CURABLE
    signs = {
        sags: ([], lambda controls: abs(controls["throttle"]["value"] - 0.5) > 0.2),
        is_heavy: ([], lambda controls: abs(controls["knob"]["position"][2] - 0.3) > 0.02),
        is_tipped: (ramp("throttle", 1, 0, 0), lambda controls: controls["trigger"]["is_pressed"]),
        is_shut: (ramp("guard", 0, 1, 0) + ramp("arm", 1, 0, 40), lambda controls: controls["arm"]["value"] > 0.3),
    }
    jobs = {
        f"{name}, {state}": Job(data, 120, actions=actions, is_traced=False)
        for name, (actions, _) in signs.items()
        for state, data in (("faulty", FAULTY[name][0]), ("mended", mended[name]))
    }
    results = in_loader(jobs, tmp_path)
    shown = [name for name, result in results.items() if signs[name.split(", ")[0]][1](result["last"]["controls"])]
    assert shown == [f"{name}, faulty" for name in signs]
