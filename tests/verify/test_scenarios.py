"""Scenarios pass on what is so, and fail on what is not, at the right line."""

import json
import shutil

import pytest

from jolt_assets import Config
from jolt_assets_runtime._verify.scenarios import run_scenario
from tests.support import documents as make
from tests.support.cli import ROOT, SAMPLES
from tests.support.scenarios import FROZEN_SCENARIO, entry, frozen, places_of, run, scenario
from tests.test_docs import blocks

# For each field that can fail: the fields that find a sound expectation in the frozen file, and a wrong value.
WRONG = [
    ({"control": "button", "pressed": True}, "pressed", False),
    ({"control": "button", "event": "pressed"}, "count", 2),
    ({"control": "button", "event": "released"}, "count", 0),
    ({"event": "detent_released"}, "count", 1),
    ({"control": "slider", "equals": 0.5}, "equals", 0.49),
    ({"in_detent": True}, "in_detent", False),
    ({"switch_position": 2}, "switch_position", 1),
    ({"control": "joystick"}, "equals", [-0.8, 0.6]),
    ({"control": "joystick"}, "at_least", 1.1),
    ({"control": "wheel"}, "equals", 40),
    ({"control": "crank"}, "at_most", -102),
    ({"body": "parcel", "type": "motion"}, "velocity", [0, 0.9, 0]),
    ({"body": "gate"}, "count", 2),
    ({"body": "parcel", "type": "pose"}, "rotation", [0, 0, 33]),
    ({"body": "parcel", "type": "pose"}, "at_least", [-0.1, 5.7, 0.15]),
    ({"body": "parcel", "type": "pose"}, "at_most", [0.1, 5.75, 0.2]),
    ({"body": "ball", "type": "pose"}, "position", [20, 0.04, -0.2]),
    ({"asleep": True}, "asleep", False),
    ({"asleep": False}, "asleep", True),
    ({"velocity": [1, 1, 0]}, "angular_velocity", [0, 0, -1]),
    ({"body": "puck", "type": "pose"}, "up", [0, 1, 0]),
    ({"joint": "axle"}, "equals", 30),
    ({"joint": "cord"}, "equals", 1.02),
    ({"hit": "shelf"}, "hit", "ground"),
    ({"hit": "ground"}, "hit", None),
    ({"hit": "shelf"}, "distance", 0.96),
    ({"hit": "shelf"}, "normal", [0, 0.03, 1]),
    ({"layers": ["cargo"]}, "hit", "root"),
]


@pytest.mark.parametrize(
    "path", [FROZEN_SCENARIO, *sorted(SAMPLES.glob("*.scenario.json"))], ids=lambda path: path.name
)
def test_the_frozen_scenario_and_the_samples_pass(path):
    assert run_scenario(path).findings == ()


def test_each_claim_fails_when_it_is_wrong(tmp_path):
    data = frozen()
    data["expectations"] = [
        next(one for one in data["expectations"] if one.items() >= sound.items()) | {field: value}
        for sound, field, value in WRONG
    ]
    findings = run(tmp_path, data)
    assert places_of(findings) == [
        ("scenario-failed", f"/expectations/{index}/{field}") for index, (_, field, _) in enumerate(WRONG)
    ]
    lines = (tmp_path / "test.scenario.json").read_text().splitlines()
    for finding, (_, field, _) in zip(findings, WRONG, strict=True):
        assert lines[finding.line - 1][: finding.column - 1].endswith(f'"{field}": ')
    assert findings[9].message == 'at 1 s the value of "wheel" is 400°; expected within 1° of 40'


def test_a_span_reports_its_first_miss_once_and_events_outside_one_are_told(tmp_path):
    actions = [entry("impulse", 0.05, body="puck", impulse=[2, 0, 0]), entry("push", 0, control="button")]
    expectations = [
        entry("pose", until=0.2, name="Stays put", body="puck", at_most=[0.04, 0, 9]),
        entry("event", control="button", event="pressed", after=0.1),
        entry("event", control="switch", event="switched"),
        entry("state", control="slider", detent=0),
        entry("collision", body="button", other="puck"),
    ]
    messages = [
        one.message for one in run(tmp_path, scenario(duration=0.2, actions=actions, expectations=expectations))
    ]
    assert messages == [
        '"Stays put": at 0.1 s the position of "puck" is [0.05, -5, 1] m; expected at most [0.04, 0, 9]',
        'from 0.1 s to 0.2 s "button" raised pressed 0 times (only outside that span, at 0.05 s); '
        "expected at least once",
        'from 0 s to 0.2 s "switch" raised switched 0 times; expected at least once',
        'at 0 s "slider" is in no detent, at 0; expected in detent 0',
        'from 0 s to 0.2 s "button" began to touch "puck" 0 times; expected at least once',
    ]


def test_a_dropped_weight_presses_a_button_that_a_weak_hand_cannot(tmp_path):
    actions = [entry("push", control="button", max_force=2)]
    actions += [entry("drop", 0.2, key="weight", size=[0.08] * 3, mass=3, position=[-3, 0, 0.16])]
    expectations = [entry("value", 0, until=0.2, control="button", at_most=0.3)]
    expectations += [entry("event", control="button", event="pressed", after=0.2)]
    expectations += [entry("collision", body="weight", other="button")]
    assert run(tmp_path, scenario(duration=0.5, actions=actions, expectations=expectations)) == ()


def test_the_asset_can_be_moved_and_steps_at_its_own_rate(tmp_path):
    settings = {"fixed_frame_rate": 10, "object_gravity": [0, 0, -1]}
    make.write(tmp_path / "box.json", make.document(body={"motion": "dynamic", "linear_damping": 0}, settings=settings))
    # After n steps of h, semi-implicit Euler has fallen g·h²·n(n + 1)/2.
    fallen = entry("pose", 1, body="root", position=[1, 2, 3 - 0.55], tolerance=1e-6, up=[1, 0, 0])
    data = scenario(asset="box.json", position=[1, 2, 3], rotation=[0, 90, 0], duration=1, expectations=[fallen])
    assert run(tmp_path, data) == ()


def test_a_hinge_is_compared_the_short_way_round(tmp_path):
    actions = [entry("run_motor", joint="axle", speed=31.5, max_effort=1000)]
    expectations = [entry("joint_value", 0.1, joint="axle", equals=180, at_most=-179)]
    assert run(tmp_path, scenario(actions=actions, expectations=expectations)) == ()


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([entry("impulse", body="belt", impulse=[1, 0, 0])], "needs a dynamic body, but this one is static"),
        ([entry("remove", body="root"), entry("push", control="button")], 'the control "button" has been removed'),
        ([entry("remove", body="fan"), entry("run_motor", joint="axle", speed=1)], 'the joint "axle" has been removed'),
        ([entry("remove", body="belt"), entry("run_conveyor", conveyor="belt", speed=1)], '"belt" has been removed'),
        ([entry("drop", 0.1, key="late", radius=1, position=[0, 0, 9]), entry("remove", body="late")], "yet to be"),
    ],
)
def test_an_impossible_action_is_a_finding_that_ends_the_run(tmp_path, actions, words):
    (finding,) = run(
        tmp_path, scenario(actions=actions, expectations=[entry("motion", 0.1, body="root", asleep=False)])
    )
    assert (finding.code, finding.pointer) == ("scenario-impossible", f"/actions/{len(actions) - 1}")
    assert words in finding.message


def test_an_expectation_on_a_removed_body_hides_no_other(tmp_path):
    expectations = [entry("motion", until=0.1, body=key, asleep=False) for key in ("puck", "root")]
    findings = run(tmp_path, scenario(actions=[entry("remove", 0.05, body="puck")], expectations=expectations))
    assert places_of(findings) == [
        ("scenario-impossible", "/expectations/0"),
        ("scenario-failed", "/expectations/1/asleep"),
    ]


def test_a_joint_without_key_or_motor_goes_by_its_id_and_needs_an_effort(tmp_path):
    rail = make.joint("slider", body_b=None)
    make.write(tmp_path / "rail.json", make.document(shapes=[], bodies=[make.body(mass=1)], joints=[rail]))
    motor = entry("run_motor", joint=rail["id"], speed=2)
    data = scenario(asset="rail.json", expectations=[entry("joint_value", 0.1, joint=rail["id"], equals=0.2)])
    assert run(tmp_path, data | {"actions": [motor | {"max_effort": 500}]}) == ()
    (finding,) = run(tmp_path, data | {"actions": [motor]})
    assert (finding.pointer, "needs `max_effort`" in finding.message) == ("/actions/0", True)


def test_a_full_world_is_a_finding(tmp_path):
    make.write(tmp_path / "one.json", make.document(settings={"max_bodies": 1}))
    assert places_of(run(tmp_path, scenario(asset="one.json", floor={}))) == [("scenario-impossible", "/asset")]


def test_a_failure_can_be_ignored_but_no_profile_excuses_it(tmp_path):
    data = scenario(expectations=[entry("motion", body="root", asleep=False)])
    assert [finding.severity for finding in run(tmp_path, data, Config(profile="upstream"))] == ["error"]
    assert run(tmp_path, data, Config(ignore=["scenario-failed"])) == ()


def test_the_manuals_example_passes_and_fails_as_it_says(tmp_path):
    manual = ROOT / "docs" / "scenarios.md"
    shutil.copy(SAMPLES / "cockpit_panel.json", tmp_path)
    example = json.loads(blocks(manual, "json")[0])
    example["expectations"].append(example["expectations"][0] | {"count": 2})
    (finding,) = run(tmp_path, example)
    assert (finding.pointer, finding.message) == ("/expectations/2/count", blocks(manual, "text")[0].strip())
