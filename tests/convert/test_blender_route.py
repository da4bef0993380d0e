"""What only a .blend or FBX keeps. tests/convert/test_exports.py checks their geometry."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import InputError, convert
from tests.convert.measuring import axes, measure, placed, world_mesh
from tests.convert.modelling import EXPORTS
from tests.support.blender import blender

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="its stand-in for Blender is a shell script")


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trials")
    script = Path(__file__).parents[1] / "blender" / "make_trials.py"
    result = subprocess.run([blender(), script, folder], capture_output=True, check=False)
    assert (folder / "constraints.blend").exists(), result.stderr
    return folder


@pytest.mark.blender
def test_modifiers_units_instances_and_hidden_objects(trials):
    result = convert(trials / "evaluated é.blend", blender=blender(), mirror_x=False)
    (document,) = result.documents
    found = {shape.name: measure(*world_mesh(document, shape.name)) for shape in document.shapes}
    assert [finding.code for finding in result.findings] == ["collider-off-mesh"] * 2  # each post's box floats above it
    assert {name: measures.volume for name, measures in found.items()} == pytest.approx(
        {
            **dict.fromkeys(("eye-col", "disabled-col", "excluded-col"), 2),
            **dict.fromkeys(("Left/Post/UBX_Post", "Right/Post/UBX_Post", "Gate-colonly"), 0.125),
            "Scatter-col": 1,
            "Stone": 1,
            "Curve-convcol": 0.2 * np.pi,
        },
        rel=0.01,
    )
    assert found["Left/Post/UBX_Post"].centroid == pytest.approx((-10, 0, 1), abs=1e-5)
    assert found["Scatter-col"].bounds == pytest.approx(np.array([[-1.25, 8.75, -1.25], [1.25, 11.25, 1.25]]))
    assert (document.controls[0].size, document.controls[0].drive.frequency) == ((0.1, 0.1, 0.1), 9)
    assert not (trials / "script ran").exists()


@pytest.mark.blender
def test_an_fbx_keeps_properties_units_and_local_axes(trials):
    result = convert(trials / "properties.fbx", blender=blender(), mirror_x=False, up="y")
    (slider,) = result.documents[0].controls
    assert (slider.key, slider.auto_return, slider.position, slider.size) == ("knopfchen", True, (0, 0, -1), (0.1,) * 3)
    assert axes(slider)[:, 1] == pytest.approx((1, 0, 0), abs=1e-5)


@pytest.mark.blender
def test_an_fbx_keeps_pointers_and_arrays_and_reports_groups(trials):
    result = convert(trials / "untyped.fbx", blender=blender())
    (document,), (finding,) = result.documents, result.findings
    assert (document.joints[0].body_a, document.joints[0].limits) == ("root", (0, 90))
    assert document.extras == {"size": [1, 2]}
    assert "jolt_extras_loot is left out" in finding.message


@pytest.mark.blender
def test_joints_stop_where_blenders_own_simulation_does(trials):
    result = convert(trials / "constraints.blend", blender=blender())
    (document,) = result.documents
    bodies, joints = {b.key: b for b in document.bodies}, {joint.type: joint for joint in document.joints}
    rest = {name: np.multiply(at, (-1, 1, 1)) for name, at in json.loads((trials / "rest.json").read_text()).items()}
    assert sorted(joints) == ["ball", "hinge", "slider", "weld"]
    assert [f.message for f in result.findings] == [
        "the asset does not get the scene's Gravity of (0, 9.81, 0)",
        '"Generic joint": there is no joint that moves as this generic constraint allows',
    ]
    assert bodies["plane"].shapes[0].type == "mesh"
    assert bodies["hinge"].position == (-1, 0, 0)  # as modelled, although the file was saved mid-simulation
    for joint in joints.values():
        ends = placed(bodies[joint.body_a], joint.anchor_a), placed(bodies[joint.body_b], joint.anchor_b)
        assert ends[0] == pytest.approx(ends[1], abs=1e-5)

    for kind in ("hinge", "slider"):
        joint, start = joints[kind], np.array(bodies[kind].position)
        axis = axes(bodies[joint.body_a]) @ joint.axis_a * (1 if joint.body_a == kind else -1)
        if kind == "hinge":
            stops = [Rotation.from_rotvec(axis * limit, degrees=True).apply(start) for limit in joint.limits]
        else:
            stops = [start + axis * limit for limit in joint.limits]
        assert max(stops, key=lambda stop: stop[1]) == pytest.approx(rest[kind.title()], abs=0.01)


@pytest.mark.blender
def test_rigid_body_settings():
    records = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))["scenes"]["rigid_bodies"]["objects"]
    (document,) = convert(EXPORTS / "rigid_bodies.blend", blender=blender()).documents
    bodies = {body.name: body for body in document.bodies}
    assert len(bodies) == 9
    for record in (record for record in records if "rigid_body" in record and not record["parent"]):
        body, settings = bodies[record["name"]], record["rigid_body"]
        assert (body.friction, body.restitution) == pytest.approx((settings["friction"], settings["restitution"]))
        assert (body.motion, body.mass) == (
            ("dynamic", pytest.approx(settings["mass"])) if settings["type"] == "ACTIVE" else ("static", None)
        )
        assert body.position == pytest.approx(np.array(record["matrix_world"])[:3, 3] * (-1, 1, 1), abs=1e-5)
        if body.shapes[0].type in ("cylinder", "tapered_cylinder"):
            assert measure(*world_mesh(document, body.name)).volume == pytest.approx(record["volume"], rel=1e-4)
    assert [shape.name for shape in bodies["PropCompound"].shapes] == ["PropPart", "PropPart.001"]
    (hinge,) = (record["rigid_body_constraint"] for record in records if "rigid_body_constraint" in record)
    assert document.joints[0].limits == pytest.approx(np.degrees(hinge["limits_radians"]), abs=1e-3)


@pytest.mark.blender
def test_a_file_that_blender_refuses(tmp_path):
    (tmp_path / "bad.blend").write_bytes(b"not a model")
    (finding,) = convert(tmp_path / "bad.blend", blender=blender()).findings
    assert finding.code == "bad-mesh-file"
    assert "not supported" in finding.message


def test_a_python_without_bpy():
    with pytest.raises(InputError, match="does not have bpy"):
        convert(EXPORTS / "shear.blend", blender=sys.executable)


def stand_in(folder, script):
    program = folder / "blender"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


@needs_shell
def test_blender_on_path_runs_in_the_background_without_the_files_scripts(tmp_path, monkeypatch):
    stand_in(tmp_path, f'printf "%s\\n" "$@" > "{tmp_path}/arguments"; echo "Error: no memory" >&2; exit 1')
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JOLT_ASSETS_BLENDER", raising=False)
    with pytest.raises(InputError, match="without reading the file: no memory"):
        convert(EXPORTS / "shear.blend")
    arguments = (tmp_path / "arguments").read_text().splitlines()
    assert {"--background", "--disable-autoexec", "--factory-startup"} <= set(arguments[: arguments.index("--python")])
    assert str(EXPORTS / "shear.blend") not in arguments


@pytest.mark.blender
@needs_shell
def test_a_blender_without_numpy_and_a_name_that_starts_with_a_dash(tmp_path, monkeypatch):
    """Debian's Blender has numpy only if that is installed too."""
    run = "import runpy, sys; sys.modules['numpy'] = None; runpy.run_path('read_scene.py', run_name='__main__')"
    stand_in(tmp_path, f'exec "{blender()}" -c "{run}" "$@"')
    shutil.copy(EXPORTS / "shear.blend", tmp_path / "-P.BLEND")
    monkeypatch.chdir(tmp_path)
    assert convert("-P.BLEND", blender=tmp_path).ok


@needs_shell
def test_a_blender_that_hangs_is_stopped(tmp_path, monkeypatch):
    stand_in(tmp_path, "exec sleep 60")
    monkeypatch.setattr("jolt_assets._base.limits.BLENDER_TIMEOUT", 0.1)
    with pytest.raises(InputError, match="was stopped"):
        convert(EXPORTS / "shear.blend", blender=tmp_path)


@pytest.mark.blender
def test_a_boolean_cutter_does_not_seal_the_hole_that_it_cuts(trials):
    result = convert(trials / "booleans.blend", blender=blender())
    (document,) = result.documents
    assert [shape.name for shape in document.shapes] == ["Post", "Wall"]
    assert {item.reason for item in result.objects if not item.became} == {"it is a Boolean modifier's cutter"}
    assert measure(*world_mesh(document, "Wall")).volume == pytest.approx(8000 - 5 * 0.5, abs=1e-3)
