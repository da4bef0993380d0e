"""A bad scenario gets a clear finding, and reads nothing outside its folder."""

import copy
import os
import random
import shutil

import jsonschema
import pytest

from jolt_assets import Config, InputError, cook, fix, inspect, scenario_schema, validate
from jolt_assets._check.scenario_file import read_scenario
from jolt_assets._format.scenarios.scenario import Scenario
from jolt_assets.models._layout import layout_of
from jolt_assets_runtime._verify.scenarios import is_scenario, run_scenario, scenarios_beside
from tests.support import documents as make
from tests.support.cli import ROOT, SAMPLES, cli
from tests.support.documents import MISSING, write
from tests.support.scenarios import RIG, STILL, beside_rig, entry, frozen, places_of, run, scenario

BALL = {"key": "ball", "radius": 1, "position": [0, 0, 9]}
RAY = {"start": [0, 0, 1], "end": [0, 0, 0], "hit": None}
BAD_FILES = [
    ("", "json-syntax", ""),
    ('{"format": ', "json-syntax", None),
    (b"\xff\xfe\xfd", None, None),
    ([], "scenario-format", ""),
    (make.document(), "scenario-format", "/format"),
    (scenario(version=MISSING), "scenario-format", ""),
    (scenario(version=2), "scenario-format", "/version"),
    (scenario(version=True), "scenario-format", "/version"),
    (scenario(duration=MISSING), "missing-field", ""),
    (scenario(duration=601), "out-of-range", "/duration"),
    (scenario(expectations=[]), "scenario-expects-nothing", "/expectations"),
    (scenario(expectations=[STILL] * 1001), "limit-exceeded", "/expectations"),
    (scenario(duration=600, expectations=[STILL | {"until": 600}] * 6), "scenario-too-long", "/expectations"),
    (scenario(actions=[entry("drop", **BALL | {"key": f"b{n}"}) for n in range(101)]), "scenario-too-long", "/actions"),
    (scenario(floor={"key": "belt"}), "duplicate-key", "/floor"),
    (scenario(rotation=[0, 0, 0, 90]), "unnormalized-quaternion", "/rotation"),
    (scenario(rotation=[0, 0]), "wrong-length", "/rotation"),
    (scenario(asset=3), "wrong-type", "/asset"),
    (scenario(asset="test.scenario.json"), "scenario-asset", "/asset"),
]
BAD_ACTIONS = [
    (entry("press", control="button"), "unknown-type", "/type"),
    ({"at": 0}, "missing-field", ""),
    (entry("push", -1, control="button"), "out-of-range", "/at"),
    (entry("push", 5, control="button"), "scenario-time", "/at"),
    (entry("push", control="buton"), "scenario-unknown-key", "/control"),
    (entry("push", control="button", to="1"), "wrong-type", "/to"),
    (entry("push", control="joystick", to=[0, True]), "wrong-type", "/to/1"),
    (entry("push", control="joystick", to=[0, 0, 0]), "wrong-length", "/to"),
    (entry("push", control="joystick", to=[1, 1]), "scenario-impossible", "/to"),
    (entry("push", control="joystick"), "scenario-impossible", "/to"),
    (entry("push", control="button", to=1.5), "scenario-impossible", "/to"),
    (entry("push", control="crank", to=[0, 0]), "scenario-impossible", "/to"),
    (entry("push", control="wheel", to=401), "scenario-impossible", "/to"),
    (entry("turn", control="button", by=9), "scenario-impossible", "/type"),
    (entry("turn", control="joystick", by=9), "scenario-impossible", "/type"),
    (entry("drive", control="crank", to=9), "scenario-impossible", "/type"),
    (entry("drop", **BALL, size=[1, 1, 1]), "conflicting-fields", "/radius"),
    (entry("drop", **BALL, layer="freight"), "scenario-unknown-key", "/layer"),
    (entry("drop", **BALL | {"key": "button"}), "duplicate-key", "/key"),
    (entry("force", 0.1, until=0, body="puck", force=[1, 0, 0]), "scenario-time", "/until"),
    (entry("run_motor", joint="cord", speed=1), "scenario-impossible", "/joint"),
    (entry("run_conveyor", conveyor="root", speed=1), "scenario-unknown-key", "/conveyor"),
]
BAD_EXPECTATIONS = [
    (entry("pose", body="puck"), "scenario-expects-nothing", ""),
    (entry("pose", body="floor", up=[0, 0, 1]), "scenario-unknown-key", "/body"),
    (entry("pose", body="puck", up=[0, 0, 0]), "zero-direction", "/up"),
    (entry("pose", body="puck", at_least=[0, 1, 0], at_most=[1, 0, 1]), "scenario-impossible", "/at_most"),
    (entry("value", control="knob", equals=None), "wrong-type", "/equals"),
    (entry("state", control="knob", pressed=False), "scenario-impossible", "/pressed"),
    (entry("state", control="knob", in_detent=False), "scenario-impossible", "/in_detent"),
    (entry("state", control="switch", switch_position=3), "scenario-impossible", "/switch_position"),
    (entry("event", control="knob", event="pressed", count=0), "scenario-impossible", "/event"),
    (entry("event", control="button", event="press"), "invalid-choice", "/event"),
    (entry("event", control="button", event="pressed", index=0), "scenario-impossible", "/index"),
    (entry("event", control="slider", event="detent_captured", index=1), "scenario-impossible", "/index"),
    (entry("event", control="button", event="pressed", after=0.1, count=0), "scenario-time", ""),
    (entry("collision", body="puck", other="puck"), "scenario-impossible", "/other"),
    (entry("joint_value", joint="axel", equals=0), "scenario-unknown-key", "/joint"),
    (entry("ray", start=[0, 0, 1], end=[0, 0, 0]), "missing-field", ""),
    (entry("ray", **RAY, distance=1), "scenario-impossible", "/distance"),
    (entry("ray", **RAY | {"end": [0, 0, 1]}), "scenario-impossible", "/end"),
    (entry("ray", **RAY, layers=["cargo", "air"]), "scenario-unknown-key", "/layers/1"),
]
BAD = [
    *BAD_FILES,
    *((scenario(actions=[one]), code, f"/actions/0{place}") for one, code, place in BAD_ACTIONS),
    *((scenario(expectations=[one]), code, f"/expectations/0{place}") for one, code, place in BAD_EXPECTATIONS),
]


@pytest.mark.parametrize(("data", "code", "pointer"), BAD, ids=[f"{code} {pointer}" for _, code, pointer in BAD])
def test_a_mistake_is_one_error_in_its_place(tmp_path, data, code, pointer):
    findings = run(tmp_path, data)
    assert findings[0].severity == "error"
    assert code is None or [finding.code for finding in findings] == [code]
    assert pointer in (None, findings[0].pointer)


def test_slips_get_suggestions_and_an_unknown_field_does_not_stop_the_run(tmp_path):
    assert run(tmp_path, scenario(actions=[entry("push", control="buton")]))[0].hint.startswith(
        'Did you mean "button"?'
    )
    assert run(tmp_path, scenario(asset="scenario_rug.json"))[0].hint == f'Did you mean "{RIG.name}"?'
    failure, slip = run(tmp_path, scenario(expectations=[STILL | {"asleep": False, "tolerence": 1}]))
    assert (failure.code, slip.severity) == ("scenario-failed", "warning")
    assert 'did you mean "tolerance"' in slip.message


def test_an_unknown_field_is_never_taken_for_one_of_ours(tmp_path):
    actions = [entry("remove", body="puck", _claims=3, control=[], until="soon")]
    assert [finding.code for finding in run(tmp_path, scenario(actions=actions))] == ["unknown-field"] * 3


def test_the_step_limit_goes_by_the_assets_frame_rate(tmp_path):
    write(tmp_path / "fine.json", make.document(settings={"fixed_frame_rate": 1000}))
    assert places_of(run(tmp_path, scenario(asset="fine.json", duration=37))) == [("scenario-too-long", "/duration")]


@pytest.mark.parametrize("config", [Config(ignore=["scenario-unknown-key"]), Config(select=["scenario-failed"])])
def test_a_scenario_that_did_not_run_never_passes(tmp_path, config):
    findings = run(tmp_path, scenario(actions=[entry("release", control="gone")]), config)
    assert places_of(findings) == [("scenario-not-run", "")]


def test_only_a_sound_asset_in_the_same_folder_is_read(tmp_path):
    outside, folder = shutil.copy(RIG, tmp_path / "outside.json"), tmp_path / "tests"
    write(folder / "below" / "asset.json", make.document())
    write(folder / "broken.json", make.document(make.shape("sphere", radius=0)))
    names = [
        "../outside.json",
        "..\\outside.json",
        str(outside),
        "below/asset.json",
        "below",
        "",
        ".",
        "a\0",
        "a" * 999,
    ]
    names += ["broken.json", RIG.name.upper()]
    if os.name == "posix":
        (folder / "link.json").symlink_to(outside)
        os.mkfifo(folder / "pipe.json")
        names += ["link.json", "pipe.json"]
    for name in names:
        assert places_of(run(folder, scenario(asset=name))) == [("scenario-asset", "/asset")], name
    assert places_of(run_scenario(folder / "absent.scenario.json").findings) == [("unreadable-file", "")]


def test_no_change_to_one_value_gives_a_traceback_and_the_schema_is_never_stricter(tmp_path):
    values = [None, True, -1, 0, 0.5, 3e38, 1e-44, 10**400, "", "puck", "\ud800", [], [1, 0], [3e38] * 3, [[]], {}]
    chance, whole, schema = random.Random(1), frozen(), jsonschema.Draft202012Validator(scenario_schema())
    entries = [(name, one) for name in ("actions", "expectations") for one in whole[name]]
    outcomes = set()
    for name, one in chance.sample(entries, 40) * 3:
        changed = {
            field: 0 if field == "at" else value for field, value in one.items() if field not in ("until", "after")
        }
        changed = copy.deepcopy(changed | ({"until": 0} if one["type"] == "force" else {}))
        container, step = chance.choice(list(make.places(changed)))
        container[step] = chance.choice(values)
        data = scenario(duration=0.03, **{name: [changed]})
        path = beside_rig(tmp_path, data)
        outcomes.add(run_scenario(path).passes())
        assert read_scenario(path).has_errors or schema.is_valid(data)
    assert outcomes == {True, False}


def test_the_published_schema_is_current_and_judges_files():
    published = (ROOT / "schemas" / "jolt-scenario-v1.schema.json").read_text(encoding="utf-8")
    assert cli("schema", "--scenario").out == published, "see 'Generated files' in docs/architecture.md"
    assert cli("schema", "--scenario", "--version", 2).status == 2
    jsonschema.Draft202012Validator.check_schema(scenario_schema())
    schema = jsonschema.Draft202012Validator(scenario_schema())
    schema.validate(frozen())
    structural = {"missing-field", "wrong-type", "wrong-length", "out-of-range", "unknown-type", "invalid-choice"}
    structural |= {"conflicting-fields", "scenario-format", "scenario-expects-nothing"}
    assert [data for data, code, _ in BAD if code in structural and schema.is_valid(data)] == []


def test_the_frozen_file_and_the_manual_have_every_type_and_field():
    manual, data = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8"), frozen()
    for name in ("actions", "expectations"):
        for kind, model in layout_of(Scenario).fields[name].holds.members.items():
            used = {field for one in data[name] if one["type"] == kind for field in one}
            assert used >= layout_of(model).required
            assert [word for word in (kind, *layout_of(model).names) if f"`{word}`" not in manual] == []


def test_other_commands_pass_over_scenarios_in_a_folder_and_check_named_ones(tmp_path):
    failing = beside_rig(tmp_path / "in", scenario(expectations=[STILL | {"asleep": False}]))
    broken = write(tmp_path / "in" / "Broken.Scenario.JSON", '{"format": "joltphysics-authoring",')
    assert [os.path.basename(file.path) for file in validate(tmp_path / "in").files] == [RIG.name]
    assert (validate(failing).ok, validate(broken).ok, inspect(failing).report.passes()) == (True, False, True)
    assert [result.repaired for result in fix(failing)] == [()]
    assert [result.output.name for result in cook(*(tmp_path / "in").iterdir(), output=tmp_path / "out")] == [RIG.name]
    with pytest.raises(InputError, match="found no document"):
        validate(tmp_path / "in" / "*.scenario.json")


def test_scenarios_go_with_the_asset_that_they_name_or_would_name(tmp_path):
    door, other = (write(tmp_path / name, make.document()) for name in ("door.json", "back_door.json"))
    files = {
        "a.scenario.json": scenario(asset="./door.json"),
        "b.scenario.json": '{"asset": "door.json", ]',
        "c.scenario.json": scenario(asset="DOOR.json"),
        "door.typo.scenario.json": scenario(asset="dor.json"),
        "door.scenario.json": scenario(asset="back_door.json"),
        "e.scenario.json": '{"asset": "back_door.json", ]',
        ".hidden.scenario.json": scenario(asset="door.json"),
        "below/f.scenario.json": scenario(asset="door.json"),
    }
    paths = [write(tmp_path / name, data) for name, data in files.items()]
    assert (scenarios_beside(door), scenarios_beside(other)) == (paths[:4], paths[4:6])
    assert scenarios_beside(SAMPLES / "barrel.json") == scenarios_beside(tmp_path / "absent" / "door.json") == []
    assert (is_scenario(paths[0]), is_scenario(door), is_scenario("scenario.json")) == (True, False, False)
