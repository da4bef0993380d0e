import csv
import io
import json

import pytest

from tests.engine.helpers import G, H, close_to
from tests.support import documents as make
from tests.support.cli import SAMPLES, cli


@pytest.fixture
def ball(tmp_path):
    options = {"motion": "dynamic", "linear_damping": 0}
    return make.write(tmp_path / "ball.json", make.document(make.shape("sphere"), body=options))


def test_the_final_state_is_printed(ball):
    outcome = cli("simulate", ball, "--seconds", 1)
    assert outcome.status == 0
    assert outcome.out.startswith("After 1 s, at step 60:\n\nroot: dynamic, awake\n")
    assert ["velocity", "0.0000", "0.0000", "-9.8100"] in [line.split() for line in outcome.out.splitlines()]


def test_a_floor_catches_the_asset(ball):
    last = cli("simulate", ball, "--floor", 0.05, "-t", 1, "--format", "json").json["frames"][-1]["bodies"]
    assert list(last) == ["root"]
    assert (last["root"]["position"], last["root"]["is_active"]) == (close_to([0, 0, -0.05], 1e-6), False)


def test_a_trajectory_holds_the_start_every_nth_step_and_the_end(ball):
    frames = cli("simulate", ball, "-t", 10 * H, "--every", 4, "--format", "json").json["frames"]
    assert [frame["step"] for frame in frames] == [0, 4, 8, 10]
    assert [frame["bodies"]["root"]["velocity"][2] for frame in frames] == close_to([-G * f["time"] for f in frames])


def test_the_suffix_chooses_the_format_and_both_hold_the_same_numbers(ball, tmp_path):
    for name in ("out.JSON", "out.csv"):
        assert cli("simulate", ball, "-t", 0.1, "-o", tmp_path / name).out == ""
    frames = json.loads((tmp_path / "out.JSON").read_text())["frames"]
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [float(row["position_z"]) for row in rows] == [frame["bodies"]["root"]["position"][2] for frame in frames]
    assert (len(rows), rows[0]["body"], rows[0]["rotation_w"]) == (7, "root", "1.0")


def test_the_documents_frame_rate_is_used(tmp_path):
    path = make.write(tmp_path / "fast.json", make.document(settings={"fixed_frame_rate": 240}))
    assert "at step 120" in cli("simulate", path, "-t", 0.5).out


def test_mechanisms_are_shown_unless_left_out():
    panel = SAMPLES / "cockpit_panel.json"
    lines = [" ".join(line.split()) for line in cli("simulate", panel, "-t", 1).out.splitlines()]
    assert {
        "start button at 0.0845",
        "lights slider at 0.5000, in detent 0",
        "trim wheel at 0.0000°, in detent 0",
    } < set(lines)
    assert "door_hinge  hinge at 0.0000°" in cli("simulate", SAMPLES / "loading_bay.json", "-t", 0).out
    assert "Controls" not in cli("simulate", panel, "--bodies-only").out


def test_a_trajectory_holds_controls_and_joints(tmp_path):
    stick = make.control("joystick", initial_value=[0.5, -0.25], position=[9, 0, 0])
    rope = make.joint("rope", key="line", anchor_b=[0, 0, 2])
    path = make.write(tmp_path / "rig.json", make.document(bodies=[make.body()], joints=[rope], controls=[stick]))
    (frame,) = cli("simulate", path, "-t", 0, "--format", "json").json["frames"]
    assert frame["joints"] == {"line": {"type": "rope", "value": 2}}
    assert [frame["controls"]["joystick"][name] for name in ("value", "position")] == [[0.5, -0.25], [9, 0, 0]]
    rows = csv.DictReader(io.StringIO(cli("simulate", path, "-t", 0, "--format", "csv").out))
    assert [[row[name] for name in ("body", "position_x", "value", "value_y")] for row in rows][1:] == [
        ["door", "0.0", "", ""],
        ["controls/joystick", "9.0", "0.5", "-0.25"],
        ["joints/line", "", "2.0", ""],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-t", "nan"], "--seconds: must be from 0 to 3600"),
        (["-t", "-1"], "--seconds"),
        (["--floor", "inf"], "--floor"),
        (["--every", "0"], "every"),
    ],
)
def test_a_bad_option_is_named(ball, arguments, cause):
    outcome = cli("simulate", ball, *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_a_huge_trajectory_is_refused_before_it_is_run(tmp_path):
    path = make.write(tmp_path / "fast.json", make.document(settings={"fixed_frame_rate": 1000}))
    assert "raise --every" in cli("simulate", path, "-t", 3600, "--format", "csv").err


def test_the_document_is_never_overwritten(ball):
    before = ball.read_bytes()
    assert cli("simulate", ball, "-o", ball).status == 2
    assert ball.read_bytes() == before


def test_a_broken_document_fails_and_a_missing_one_cannot_run(tmp_path):
    broken = cli("simulate", make.write(tmp_path / "broken.json", make.document(make.shape("sphere", radius=-1))))
    assert (broken.status, "/shapes/0/radius" in broken.err) == (1, True)
    assert cli("simulate", tmp_path / "missing.json").status == 2
