"""Constraints, collision collections and pointers, with real Blender as the judge."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import convert
from jolt_assets.models import Settings
from jolt_assets_runtime import World
from tests.support.blender import blender

pytestmark = pytest.mark.blender


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constraints")
    script = Path(__file__).parents[1] / "blender" / "make_constraints.py"
    result = subprocess.run([blender(), script, folder], capture_output=True, check=False)
    assert (folder / "pointers.glb").exists(), result.stderr
    return folder


@pytest.mark.parametrize(("mirror_x", "scale"), [(True, 1), (False, 0.5)])
def test_bodies_go_where_blenders_simulation_takes_them(made, mirror_x, scale):
    result = convert(made / "mechanisms.blend", blender=blender(), mirror_x=mirror_x, scale=scale)
    assert [finding.message for finding in result.findings if finding.code != "implausible-mass"] == []
    expected = json.loads((made / "poses.json").read_bytes())
    world = World(Settings(fixed_frame_rate=240, object_gravity=(0, 0, -9.81 * scale)))
    bodies = world.instantiate(result.documents[0]).bodies
    for _ in range(round(240 * expected["seconds"])):
        world.step()
    mirror = np.diag([-1 if mirror_x else 1, 1, 1])
    errors = {}
    for name, pose in expected["poses"].items():
        turn = mirror @ Rotation.from_quat(bodies[name].rotation).as_matrix() @ mirror
        found = np.column_stack([turn, mirror @ bodies[name].position / scale])
        errors[name] = round(float(np.abs(found - pose[:3]).max()), 3)
    assert len(errors) == 14
    assert {name: error for name, error in errors.items() if error > 0.03} == {}


@pytest.mark.parametrize("name", ["pointers.blend", "pointers.glb"])
def test_pointers_instances_and_the_scenes_own_properties(made, name):
    result = convert(made / name, blender=blender())
    (document,) = result.documents
    assert [finding.message for finding in result.findings] == []
    assert [(joint.body_a, joint.body_b) for joint in document.joints] == [("left_door", None), ("right_door", None)]
    assert [shape.extras for shape in document.all_shapes()] == [{"Surface": "wood"}] * 2
    assert (document.settings.object_gravity, document.layers[0].ignores) == ((-1, 0, -2), ["default"])
    assert document.extras == {"Level": {"rooms": [1, 2]}}
