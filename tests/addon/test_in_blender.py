"""The add-on, installed in real Blender. The stages in `in_blender` do the work, all in one run of it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import load, write_blender_addon
from jolt_assets._geometry.tessellation import primitive_triangles
from jolt_assets._parts.controls import part_of
from jolt_assets_runtime import World
from tests.loaders.running import Job, action, in_loader
from tests.support.blender import blender
from tests.support.cli import ROOT

pytestmark = pytest.mark.blender
MIRROR = np.array([-1, 1, 1])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("addon")
    write_blender_addon(folder / "addon.zip")
    for name in ("bin", "user"):
        (folder / name).mkdir()
    paths = [str(ROOT / name) for name in ("src", "runtime", "cli")]
    command = folder / "bin" / "jolt-assets"
    command.write_text(f"#!{sys.executable}\nimport sys\nsys.path[:0] = {paths}\nimport jolt_assets_cli.__main__\n")
    command.chmod(0o755)
    environment = {
        "PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}",
        "BLENDER_USER_RESOURCES": folder / "user",
    }
    script = Path(__file__).with_name("in_blender") / "run.py"
    subprocess.run([blender(), script, folder / "addon.zip", folder], env=os.environ | environment, check=True)
    return folder


@pytest.fixture(scope="module")
def stage(folder):
    """Return what a stage found, or fail as it did."""
    results = json.loads((folder / "stages.json").read_text(encoding="utf-8"))
    return lambda name: pytest.fail(results[name]["failure"]) if "failure" in results[name] else results[name]["facts"]


@pytest.mark.parametrize(
    "name",
    [
        "fields_store_only_custom_properties",
        "several_objects_are_edited_at_once",
        "sloppy_properties_open_in_the_panel",
        "a_copy_gets_its_own_key_and_id",
        "a_copy_of_an_imported_body_stays_distinct_through_undo",
        "a_library_override_is_not_edited",
        "undo_takes_back_an_operator",
        "disabling_leaves_nothing_behind",
        "errors_are_shown_by_object",
        "cancelling_stops_all_that_was_started",
    ],
)
def test_a_stage_that_judges_itself(stage, name):
    stage(name)


def test_blenders_validator_passes_the_zip(folder):
    (validator,) = Path(blender()).parents[1].glob("lib/*/site-packages/bpy/**/bl_pkg/cli/blender_ext.py")
    result = subprocess.run([blender(), validator, "validate", folder / "addon.zip"], capture_output=True, check=False)
    assert (result.returncode, result.stdout[:7]) == (0, b"Success"), result


def test_each_form_shows_its_fields(stage):
    fields = stage("every_form_draws")
    assert len(fields) == 9 + 1 + 6
    assert {"jolt_assets_joystick_detent_x", "jolt_assets_joystick_drive_max_torque"} <= set(fields["joystick"])
    assert {"jolt_assets_belt_conveyor_speed", "jolt_assets_body_friction"} <= set(fields["body"])
    assert "jolt_assets_spring_joint_spring_frequency" in fields["spring_joint"]


def test_a_cockpit_made_by_operators_is_sound(stage, folder):
    assert [finding for finding in stage("cockpit")["findings"] if finding[0] != "note"] == []
    asset = load(folder / "cockpit.json")
    assert len({control.type for control in asset.controls}) == 9
    assert (len(asset.conveyors), asset.joints[0].limits) == (1, (-10, 100))


@pytest.mark.jolt
def test_the_cockpit_and_the_belt_work_in_jolt(stage, folder):
    facts = stage("cockpit")
    actions = [action(0, "drive", "throttle", 1.0), action(0, "drive", "start_button", 1.0)]
    frames = in_loader({"it": Job(folder / "cockpit.json", steps=90, actions=actions)}, folder)["it"]["frames"]
    controls = frames[-1]["controls"]
    assert controls["start_button"]["is_pressed"]
    assert controls["throttle"]["value"] == pytest.approx(1, abs=0.05)
    # The lever has gone to the end of the overlay's arc, and the crate the way of its chevrons.
    tip = Rotation.from_quat(controls["throttle"]["rotation"]).apply((0, 0, 0.25)) + controls["throttle"]["position"]
    assert nearest([tip * MIRROR], facts["at_rest"]["Throttle"]["travel"]) < 0.01
    moved = np.subtract(*(frames[step]["bodies"]["crate"]["position"] for step in (90, 60))) * MIRROR
    left, point, _, right = np.array(facts["at_rest"]["Belt"]["belt"][:4])
    way = point - (left + right) / 2
    assert moved == pytest.approx(0.5 * 0.5 * way / np.linalg.norm(way), abs=0.01)


def nearest(points, others):
    """Return how far the worst of some points is from its nearest among others."""
    return np.linalg.norm(np.array(points)[:, None] - np.array(others), axis=-1).min(axis=1).max()


def bounds(points):
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


def test_the_overlay_and_its_preview_are_where_the_runtime_has_each_control(stage, folder):
    facts = stage("cockpit")
    asset = load(folder / "cockpit.json")
    # The runtime's joystick has its own +X, which is the object's −X.
    starts = {"joystick": {"initial_value": (0.6, -0.3)}} | {
        kind: {"initial_angle": 288} for kind in ("wheel", "crank")
    }
    moved = [one.model_copy(update=starts.get(one.type, {"initial_value": 0.8})) for one in asset.controls]
    for drawn, controls in ((facts["at_rest"], asset.controls), (facts["previewed"], moved)):
        instance = World().instantiate(asset.model_copy(update={"controls": controls}))
        for control in controls:
            body = instance.controls[control.key].body
            corners = []
            for kind, sizes, position in part_of(control).primitives:
                names = ("size",) if kind == "box" else ("radius", "height")
                corners += list(primitive_triangles(kind, dict(zip(names, sizes, strict=True)))[0] + position)
            expected = (Rotation.from_quat(body.rotation).apply(corners) + body.position) * MIRROR
            assert bounds(drawn[control.name]["control"]) == pytest.approx(bounds(expected), abs=2e-3), control.key


def test_the_overlay_lies_on_the_model_and_follows_it(stage):
    facts = stage("cockpit")
    at_rest, raised = facts["at_rest"], facts["raised"]
    assert bounds(at_rest["Desk"]["static"]) == pytest.approx(
        np.array([[-0.3, -0.35, 0.7], [1.3, 0.35, 0.8]]), abs=1e-5
    )
    assert bounds(at_rest["StartButton"]["ends"])[:, 2] == pytest.approx([0.825 - 0.02, 0.855], abs=1e-5)
    assert nearest([(-1.5, 0.5, 1.5)], at_rest["Hatch Hinge"]["joint"]) < 1e-5
    assert np.subtract(raised["Throttle"]["travel"], at_rest["Throttle"]["travel"]) - (0, 0, 1) == pytest.approx(
        0, abs=1e-5
    )
    assert raised["Desk"] == at_rest["Desk"]


def test_the_overlay_is_drawn_off_screen(stage):
    pixels = np.array(stage("the_overlay_is_drawn"))
    is_green = (pixels[..., 1] > 1.5 * pixels[..., 0]) & (pixels[..., 1] > 1.5 * pixels[..., 2])
    corners = bounds(np.argwhere(is_green)[:, ::-1]) / 128 - 1 + (0.5, 0)
    assert corners == pytest.approx(np.array([[-0.3, -0.35], [1.3, 0.35]]), abs=0.02)  # the desk
    assert ((pixels[..., 0] > 100) & (pixels[..., 0] > 3 * pixels[..., 2])).sum() > 200  # the yellow of travel


def test_an_imported_asset_is_exported_unchanged(stage, folder):
    stage("an_imported_asset_is_exported_unchanged")
    first, again = (load(folder / name) for name in ("cockpit.json", "again.v2.json"))
    assert again.configuration_id == first.configuration_id
    for one, other in zip(first.controls, again.controls, strict=True):
        assert other.model_dump(exclude={"position", "rotation"}) == one.model_dump(exclude={"position", "rotation"})
        assert other.position == pytest.approx(one.position, abs=1e-5)
    assert (again.conveyors[0].speed, again.joints[0].id) == (0.5, first.joints[0].id)


def test_apply_fix_mends_what_check_found(stage):
    facts = stage("fixes_are_applied")
    before, after = ({code for severity, code, _ in facts[when] if severity != "note"} for when in ("before", "after"))
    assert (before, after) == ({"rests-pressed", "body-starts-inside"}, set())
    assert facts["crate"] == pytest.approx([-20, 0, 20], abs=0.5)  # on the desk
    assert facts["properties"]["jolt_drive_max_force"] > 9.81


def test_fitted_colliders_convert_back_to_the_same_shapes(stage, folder):
    facts = stage("auto_collider")
    shapes = load(folder / "lamp.json").shapes
    assert facts["findings"] == []
    assert {shape.name: shape.type for shape in shapes} == facts["types"]
    assert {"box", "sphere"} < set(facts["types"].values())
    for shape in shapes:
        points = shape.points if shape.type == "convex" else primitive_triangles(shape.type, vars(shape))[0]
        placed = (Rotation.from_quat(shape.rotation).apply(points) + shape.position) * MIRROR
        assert bounds(placed) == pytest.approx(bounds(facts["corners"][shape.name]), abs=3e-3)
    (head,) = (shape for shape in shapes if shape.type == "sphere")
    assert (*head.position, head.radius) == pytest.approx((-3, 0, 1.2, 0.2), abs=0.01)


def test_an_edited_collider_is_measured_again(stage):
    fit = re.fullmatch(r"Fit: .* within (.+?) (m|mm) .*misses the tolerance", stage("an_edit_outdates_the_fit"))
    assert float(fit[1]) * {"m": 1, "mm": 0.001}[fit[2]] == pytest.approx(0.1, abs=0.015)  # half of the head's radius


def test_an_assembly_is_exported_and_previewed_as_one(stage, folder):
    facts = stage("an_assembly")
    asset = load(folder / "assembly.json")
    controls = {control.key: control for control in asset.controls}
    assert (asset.name, facts["findings"]) == ("assembly", [])
    assert (controls["boost"].parent_control, controls["boost"].extras) == ("throttle", {"Sound": "click"})
    assert [shape.type for shape in controls["guard"].shapes] == ["box"] * 3
    assert asset.joints[0].anchor_b[2] > 1.2  # the rope hangs from above the lamp
    swung = Rotation.from_euler("x", 45, degrees=True)
    drawn = facts["previewed"]
    assert bounds(drawn["Boost"]["control"]).mean(axis=0) == pytest.approx(swung.apply((0, 0, 0.215)), abs=1e-4)
    guard = [point for name, strokes in drawn.items() if name.endswith("Guard") for point in strokes.get("control", ())]
    assert nearest([swung.apply((0.04, 0.04, 0.09)) + np.array((0.3, 0, 0))], guard) < 3e-3


def test_an_export_sees_the_edit_the_library_the_config_the_recipe_and_the_toml(stage, folder):
    stage("the_users_file_is_left_alone")
    room = load(folder / "room.json")
    (pillar,), (floor,) = room.shapes, room.bodies
    assert (room.name, pillar.position, pillar.buffer[-5:]) == ("room", (5, 0, 0), ".jcol")
    assert (floor.friction, floor.shapes[0].size) == (0.75, (8, 4, 0.2))


def test_the_report_is_a_page(stage):
    assert stage("the_report_is_written").startswith("<!DOCTYPE html>")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("missing", "not on PATH. Install it"),
        ("misspelt", "There is no program at"),
        ("released", "too old for the add-on. Update it"),
        ("old", "0.0.9 is too old"),
        ("new", "9.0.0 is too new for this add-on. Run jolt-assets blender-addon"),
        ("broken", "No module named 'no_such_package'"),
    ],
)
def test_an_unusable_command_is_explained(stage, command, words):
    assert words in stage("an_unusable_command_is_explained")[command]
