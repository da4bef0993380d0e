import json
import math

import numpy as np
import pytest

from jolt_assets import convert
from tests.convert.measuring import axes, measure, placed
from tests.convert.modelling import EXPORTS, applied, box, cylinder, joined, thing, transform

ARM = box((0.03, 0.02, 0.3), centre=(0, 0, 0.15))
CRANK = joined(box((0.2, 0.02, 0.01), (0.1, 0, 0)), applied(cylinder(0.015, 0.1), at=(0.2, 0, 0.045)))
MODELS = {
    "button": (box((0.1, 0.08, 0.03)), {"size": (0.1, 0.08, 0.03)}),
    "pull_handle": (box((0.1, 0.02, 0.03)), {"size": (0.1, 0.02, 0.03)}),
    "slider": (box((0.04, 0.02, 0.02)), {"size": (0.04, 0.02, 0.02)}),
    "lever": (ARM, {"size": (0.03, 0.02, 0.3)}),
    "switch": (ARM, {"size": (0.03, 0.02, 0.3)}),
    "knob": (cylinder(0.02, 0.015, segments=7), {"radius": 0.02, "height": 0.015}),
    "joystick": (applied(cylinder(0.02, 0.2), at=(0, 0, 0.1)), {"radius": 0.02, "height": 0.2}),
    "wheel": (cylinder(0.2, 0.03), {"radius": 0.2, "height": 0.03}),
    "crank": (CRANK, {"radius": 0.2, "handle_radius": 0.015, "handle_height": 0.1}),
}
WHERE = {"at": (1, 2, 3), "turn": (30, 10, 70)}


@pytest.fixture
def control(document):
    def run(kind, mesh=None, **more):
        floor = thing("UBX_Panel", box())
        mirror_x = more.pop("mirror_x", False)
        return document(thing("Part", mesh or MODELS[kind][0], type=kind, **more), floor, mirror_x=mirror_x).controls[0]

    return run


def moving_direction(control):
    index, sign = {"button": (2, -1), "slider": (1, 1), "lever": (0, 1), "switch": (0, 1)}.get(control.type, (2, 1))
    return sign * axes(control)[:, index]


@pytest.mark.parametrize("kind", MODELS)
def test_a_type_alone_makes_a_control_with_the_meshs_dimensions(control, kind):
    made = control(kind, **WHERE)
    assert (made.type, made.key, made.name) == (kind, "part", "Part")
    assert made.position == pytest.approx(WHERE["at"], abs=1e-5)
    assert axes(made) == pytest.approx(transform(**WHERE)[:3, :3], abs=1e-5)
    for name, value in MODELS[kind][1].items():
        assert getattr(made, name) == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize("scale", [0.1, 1, 4])
@pytest.mark.parametrize("kind", ["button", "pull_handle", "slider", "lever", "switch", "joystick"])
def test_defaults_hold_against_gravity_in_the_worst_direction(control, kind, scale):
    """By the formulas of Jolt's springs. tests/convert/test_in_jolt.py has the engine itself judge."""
    made = control(kind, scale=(scale,) * 3, detents=[[0, 0], [0.5, 0]] if kind == "joystick" else [0, 0.1, 1])
    weight = made.mass * 9.81
    if hasattr(made, "travel"):
        load, inertia, span, effort = weight, made.mass, made.travel, "max_force"
    else:
        width, length = (math.sqrt(3) * made.radius, made.height) if kind == "joystick" else made.size[1:]
        span = math.radians(made.max_angle - getattr(made, "min_angle", 0))
        load, inertia, effort = weight * length / 2, made.mass * (width**2 + length**2) / 12, "max_torque"

    def sag(motor):
        return load / (inertia * (math.tau * motor.frequency) ** 2) / span

    assert not made.auto_return
    assert sag(made.drive) < 0.031
    assert made.resistance > load or kind == "switch"
    assert all(getattr(motor, effort) > 1.9 * load for motor in (made.drive, *made.detents))
    assert all(sag(detent) < detent.capture_range / 4 for detent in made.detents)


def test_typed_fields_win_and_are_not_scaled_or_mirrored(converted):
    typed = {"travel": 0.3, "mass": 2, "size": (0.1, 0.2, 0.3), "initial_value": 0.1, "target": 0.9, "resistance": 3}
    model = thing("S", box(), type="Slider", drive_frequency=5, drive='{"max_force": 40}', at=(1, 0, 0), **typed)
    made = converted(model, scale=2, mirror_x=True).documents[0].controls[0]
    assert made.model_dump(include=set(typed)) == typed
    assert (made.drive.frequency, made.drive.max_force, made.drive.damping, made.position) == (5, 40, 1, (-2, 0, 0))


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("button", {}, 0),
        ("slider", {}, 0.5),
        ("lever", {"min_angle": -30, "max_angle": 60}, 1 / 3),
        ("lever", {"max_angle": -60, "initial_value": 0.2}, 0.2),
        ("knob", {"min_angle": 0, "max_angle": 720}, 0),
        ("switch", {}, 0),
        ("switch", {"positions": 3.0}, 0.5),
    ],
)
def test_the_initial_value_is_the_modelled_pose(control, kind, typed, expected):
    assert control(kind, **typed).initial_value == pytest.approx(expected)


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize("axis", [(1, 0, 0), (0, -2, 0), (0, 0, -1), (0, 0, 1), "-x", "1 1 0"])
@pytest.mark.parametrize("kind", ["button", "pull_handle", "slider", "knob"])
def test_jolt_axis_is_the_moving_direction_in_blenders_local_frame(converted, kind, axis, mirror_x):
    vector = np.array({"-x": (-1, 0, 0), "1 1 0": (1, 1, 0)}.get(axis, axis), float)
    wanted = transform(**WHERE)[:3, :3] @ vector / np.linalg.norm(vector) * (-1 if mirror_x else 1, 1, 1)
    result = converted(thing("Part", box((0.1, 0.1, 0.1)), type=kind, axis=axis, **WHERE), mirror_x=mirror_x)
    assert moving_direction(result.documents[0].controls[0]) == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize(("axis", "arm"), [("X", (0, 0, 1)), ("Y", (0, 0, 1)), ("Z", (0, 1, 0)), ("-X", (0, 0, -1))])
def test_a_levers_box_covers_its_mesh_and_swings_as_in_blender(control, axis, arm, mirror_x):
    mesh = box(0.02 + 0.28 * np.abs(arm), 0.15 * np.array(arm))
    made = control("lever", mesh, axis=axis, mirror_x=mirror_x, **WHERE)
    mirror, turn = np.array([-1 if mirror_x else 1, 1, 1]), transform(**WHERE)[:3, :3]
    vertices, triangles = box(made.size, (0, 0, made.size[2] / 2))
    wanted = measure(applied(mesh, **WHERE)[0] * mirror, mesh[1]).bounds
    assert measure(placed(made, vertices), triangles).bounds == pytest.approx(wanted, abs=1e-5)
    hinge = np.eye(3)["XYZ".index(axis[-1])] * (-1 if "-" in axis else 1)
    assert -axes(made)[:, 1] == pytest.approx(turn @ np.cross(hinge, arm) * mirror, abs=1e-5)


@pytest.mark.parametrize("mirror_x", [False, True])
def test_a_cranks_handle_is_where_it_was_modelled(control, mirror_x):
    made = control("crank", applied(CRANK, turn=(0, 0, 60)), mirror_x=mirror_x)
    assert made.radius * axes(made)[:, 0] == pytest.approx((-0.1 if mirror_x else 0.1, 0.1732, 0), abs=1e-3)


def test_meshes_below_a_control_are_part_of_it(converted):
    grip = thing("Grip-col", box((0.03, 0.02, 0.1)), at=(0, 0, 0.35))
    result = converted(thing("Lever", None, thing("Shaft", ARM), grip, type="lever"), thing("Panel", box()))
    (made,) = result.documents
    assert (made.controls[0].size, [shape.name for shape in made.shapes]) == ((0.03, 0.02, 0.4), ["Panel"])
    assert result.objects[0].became == 'part of "Lever"'


@pytest.mark.parametrize("typed", [[0, 0.25, 1], "0, 0.25, 1", "[0,0.25,1]", "0; 0,25; 1", [0, {"value": 0.25}, 1]])
def test_detents_as_a_bare_list(control, typed):
    assert [detent.value for detent in control("knob", detents=typed).detents] == [0, 0.25, 1]


def test_other_detents(control):
    assert [(d.x, d.y) for d in control("joystick", detents=[0, 0, 0, 1]).detents] == [(0, 0), (0, 1)]
    assert len(control("slider", detents=np.linspace(0, 1, 256).tolist()).detents) == 256
    for count in (1, 12, 3600):
        assert control("wheel", periodic_detents=count).periodic_detents.count == count
    assert control("crank", periodic_detents=False).periodic_detents is None
    assert control("wheel", periodic_detents={"count": 8, "release_angle": 3}).periodic_detents.capture_angle == 2


def test_one_limit_moves_the_other_out_of_its_way(control):
    made = [control("lever", initial_value=0, **typed) for typed in ({"max_angle": 10}, {"min_angle": 100})]
    assert [(lever.min_angle, lever.max_angle) for lever in made] == [(-45, 10), (100, 180)]


def test_one_threshold_moves_the_other_out_of_its_way(control):
    assert control("button", pressed_threshold=0.4).released_threshold == pytest.approx(0.3)
    assert control("button", released_threshold=0.9).pressed_threshold == pytest.approx(0.95)


@pytest.mark.parametrize(
    ("kind", "mesh", "typed", "code", "text"),
    [
        ("box", ARM, {}, "unknown-type", "Did you mean jolt_shape?"),
        ("lever", ARM, {"min_angle": 5, "max_angle": 5}, "bad-property", "must differ"),
        ("lever", ARM, {"max_angle": 200}, "bad-property", "at most 180"),
        ("lever", ARM, {"min_angle": 10, "max_angle": 50}, "control-pose", "outside its limits"),
        ("lever", applied(ARM, at=(3, 2, 1)), {}, "control-pose", "origin is not at the foot"),
        ("lever", ARM, {"detents": [0, 30]}, "bad-property", "jolt_detents[1] value is 30, but must be at most 1"),
        ("lever", ARM, {"detents": [0.5, 0.5]}, "duplicate-detent", "duplicate detent position 0.5"),
        ("lever", ARM, {"detents": [0.5], "auto_return": True}, "detents-overridden", "will never hold"),
        ("lever", ARM, {"axis": [0, 0, 0]}, "bad-property", "no direction"),
        ("lever", ARM, {"axis": "up"}, "bad-property", "an axis such as -Y"),
        ("lever", ARM, {"drive": 5}, "bad-property", "jolt_drive_frequency"),
        ("lever", ARM, {"drive_max_force": 5}, "unused-property", "Did you mean jolt_drive_max_torque?"),
        ("button", None, {}, "bad-property", "it has no mesh, so it needs jolt_size"),
        ("button", applied(ARM, turn=(40, 30, 0)), {}, "control-pose", "does not lie along its axes"),
        ("button", ARM, {"pressed_threshold": 0.2, "released_threshold": 0.7}, "repaired-property", "swapped"),
        ("wheel", applied(cylinder(0.2, 0.03), turn=(0, 90, 0)), {}, "control-pose", "jolt_axis"),
        ("wheel", ARM, {"max_angle": 90}, "bad-property", "or neither"),
        ("joystick", ARM, {"target": [1, 1]}, "outside-unit-disc", "outside the unit disc"),
    ],
)
def test_a_mistake_is_reported_by_object_name(converted, kind, mesh, typed, code, text):
    (finding,) = converted(thing("Part", mesh, type=kind, **typed)).findings
    assert (finding.code, finding.message[:7]) == (code, '"Part":')
    assert text in f"{finding.message} {finding.hint}"


def scene(name):
    return json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))["scenes"][name]["objects"]


@pytest.mark.parametrize("ending", ["glb", "gltf"])
def test_the_panel_from_blender(ending):
    result = convert(EXPORTS / f"control_panel.extras.{ending}")
    assert result.findings == ()
    controls = {made.name: made for made in result.documents[0].controls}
    mirror = np.diag([-1.0, 1, 1])
    assert len(controls) == 4
    for record in (record for record in scene("control_panel") if "custom_properties" in record):
        made, matrix = controls[record["name"]], np.array(record["matrix_world"])
        turn = matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0)
        assert made.position == pytest.approx(mirror @ matrix[:3, 3], abs=1e-5)
        assert axes(made) == pytest.approx(mirror @ turn @ mirror, abs=1e-5)
        if hasattr(made, "size"):
            assert np.prod(made.size) == pytest.approx(record["volume"], rel=1e-4)
        for name, value in record["custom_properties"].items():
            if name not in ("jolt_axis", "jolt_detents"):
                assert getattr(made, name.removeprefix("jolt_")) == value


def test_all_of_a_panels_mistakes_come_in_one_run(tmp_path):
    result = convert(EXPORTS / "control_panel_mistakes.extras.glb", tmp_path / "panel.json")
    found = {(finding.message.split('"')[1], finding.severity, finding.code) for finding in result.findings}
    assert found == {
        ("Alarm.001", "error", "duplicate-key"),
        ("AlarmType", "error", "unknown-type"),
        ("AlarmMass", "error", "bad-property"),
        ("AlarmData", "warning", "repaired-property"),
        ("AlarmKey", "warning", "repaired-property"),
        ("AlarmText", "warning", "repaired-property"),
        ("AlarmRange", "warning", "repaired-property"),
        ("AlarmRange", "warning", "unused-property"),
        ("AlarmRange", "warning", "control-pose"),
        ("AlarmMirrored", "warning", "control-pose"),
    }
    assert (result.ok, result.written, list(tmp_path.iterdir())) == (False, (), [])


def test_the_repairs_give_the_meant_values(converted):
    typed = {"key": "Alarm Button 2", "travel": "0,02"}
    button = thing("A", box(), type="button", scale=(-1, 1, 1), **typed, **WHERE)
    first, second = converted(button, thing("B", ARM, type="lever", min_angle=40, max_angle=-10)).documents[0].controls
    assert (first.key, first.travel, second.min_angle, second.max_angle) == ("alarm_button_2", 0.02, -10, 40)
    assert axes(first) == pytest.approx(transform(**WHERE)[:3, :3], abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "typed", "counterpart"),
    [
        ("wheel", "initial_value", "initial_angle"),
        ("crank", "detents", "periodic_detents"),
        ("knob", "initial_angle", "initial_value"),
        ("knob", "periodic_detents", "detents"),
    ],
)
def test_another_controls_property_points_to_its_counterpart(converted, kind, typed, counterpart):
    (finding,) = converted(thing("Part", MODELS[kind][0], type=kind, **{typed: 1})).findings
    assert f"takes jolt_{counterpart}," in finding.hint


def test_a_mesh_with_no_shape_does_not_count_towards_its_controls_size(converted):
    label = thing("Label", box((0.5, 0.5, 0.01)), shape="none")
    result = converted(thing("Start", box((0.05, 0.05, 0.02)), label, type="button"))
    assert result.documents[0].controls[0].size == (0.05, 0.05, 0.02)
    assert (result.objects[0].became, result.objects[0].reason) == (None, "its jolt_shape is none")


def test_an_unreal_collider_stands_in_for_its_controls_render_mesh(document):
    made = document(thing("Start", box((0.2, 0.2, 0.2)), type="button"), thing("UBX_Start_01", box((0.05, 0.05, 0.02))))
    assert (made.controls[0].size, list(made.shapes)) == ((0.05, 0.05, 0.02), [])
