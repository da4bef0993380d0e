"""Joints and controls against real Jolt: recorded scenes, fresh ones, and every option on tumbling bodies."""

import itertools
import json
import math

import numpy as np
import pytest

from jolt_assets._geometry.rotations import rotation_matrix
from tests.engine.helpers import add_control, random_rotation, run
from tests.engine.scenes import READ, misses, scene_document
from tests.engine.test_scenes import replay
from tests.support.real_jolt import recorded, run_script

SCENES = [scene for scene in recorded("scenes") if scene["joints"]]
KNOWN_MISSES = {2: [], 3: []}  # the ids of the scenes that differ from Jolt, by seed
OPTIONS = {
    "ball": [{}],
    "weld": [{}],
    "rope": [
        {"length": [0, 0.4]},
        {"length": [0.2, 0.6]},
        {"length": [0, 0.3], "spring": {"frequency": 3, "damping": 0.3}},
    ],
    "spring": [{}, {"spring": {"frequency": 2, "damping": 0.2}}],
    "hinge": [
        {},
        {"limits": [-20, 30]},
        {"limits": [0, 0]},
        {"limits": [-170, 10], "motor": {"speed": -9, "max_effort": 90}},
        {"friction": 1},
        {"motor": {"speed": 2, "max_effort": 5}},
        {"drive": {"target": 150, "max_effort": 50, "frequency": 3, "damping": 0.6}},
    ],
    "slider": [
        {},
        {"limits": [-0.1, 0.2]},
        {"friction": 5},
        {"motor": {"speed": 0.5, "max_effort": 20}},
        {"drive": {"target": 0.2, "max_effort": 100, "frequency": 3, "damping": 0.6}},
    ],
}


def test_all_recorded_joint_scenes_are_run():
    assert len(SCENES) == 27


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene["id"])
def test_recorded_scene(scene):
    assert misses(scene) == []


@pytest.mark.jolt
@pytest.mark.parametrize("seed", [2, 3])
def test_scenes_of_another_seed(seed, tmp_path):
    run_script("run_scenes.mjs", seed, tmp_path / "scenes.jsonl")
    scenes = [
        scene for scene in map(json.loads, (tmp_path / "scenes.jsonl").read_text().splitlines()) if scene["joints"]
    ]
    failed = [scene["id"] for scene in scenes if misses(scene)]
    assert len(scenes) == 27
    assert failed == KNOWN_MISSES[seed]


def _tumbling_pair(chance, kind, options, motion, apart):
    anchor, axis, offset = chance.normal(size=(3, 3)) * 0.2
    anchors = anchor, anchor + offset * (apart or kind in ("rope", "spring"))
    bodies, joint = [], {"kind": kind, "body_a": "a", "body_b": "b", "collide": False, **options}
    for key, moves, point in zip("ab", ("dynamic", motion), anchors, strict=True):
        rotation, (position, velocity, spin) = random_rotation(chance), chance.normal(size=(3, 3)) * [[0.2], [1], [1]]
        body = {"key": key, "motion": moves, "mass": 3, "shape": {"type": "box", "size": [0.5, 0.3, 0.4]}}
        body |= {"position": position.tolist(), "rotation": rotation, "center_of_mass_offset": [0.05, 0, 0.02]}
        if moves != "static":
            body |= {"velocity": velocity.tolist(), "angular_velocity": spin.tolist()}
        bodies.append(body)
        joint[f"anchor_{key}"] = ((point - position) @ rotation_matrix(rotation)).tolist()
        joint[f"axis_{key}"] = (axis @ rotation_matrix(rotation)).tolist()
    expect = [{"step": 60, "body": "a", "quantity": name} for name in ("position", "up_axis")]
    return {"steps": 60, "bodies": bodies, "joints": [joint], "expect": expect}


@pytest.mark.jolt
def test_every_joint_and_option_tumbles_as_in_jolt(world):
    chance = np.random.default_rng(0)
    variants = [(kind, options) for kind, each in OPTIONS.items() for options in each]
    cases = list(itertools.product(variants, ("static", "kinematic", "dynamic"), (False, True)))
    scenes = [_tumbling_pair(chance, *variant, motion, apart) for variant, motion, apart in cases]
    ours = [world.instantiate(scene_document(one), (100 * n, 0, 0)).bodies["a"] for n, one in enumerate(scenes)]
    run(world, 60)
    errors = []
    for number, (body, result) in enumerate(zip(ours, replay(scenes), strict=True)):
        position, up = result["values"]
        at = np.subtract(body.position, (100 * number, 0, 0))
        errors.append(max(math.dist(at, position), math.dist(READ["up_axis"](body), up)))
    # Jolt builds a position pass's rows anew between a joint's stages, which shows where the corrections are large.
    assert [case for case, error in zip(cases, errors, strict=True) if error > (0.05 if case[2] else 0.01)] == []
    assert np.median(errors) < 1e-4


@pytest.mark.jolt
def test_a_weld_on_a_long_arm_gives_way_as_in_jolt(world):
    body = {"key": "a", "motion": "dynamic", "shape": {"type": "box", "size": [0.1, 0.1, 0.1]}, "velocity": [0, 1, 0]}
    weld = {"kind": "weld", "body_a": "a", "body_b": None, "anchor_a": [0.5, 0, 0], "anchor_b": [0.5, 0, 0]}
    expect = [{"step": step, "body": "a", "quantity": "angular_velocity"} for step in range(1, 6)]
    scene = {"steps": 5, "bodies": [body], "joints": [weld], "expect": expect}
    ours = world.instantiate(scene_document(scene)).bodies["a"]
    for spin in replay([scene])[0]["values"]:
        world.step()
        assert math.hypot(*spin) > 1
        assert ours.angular_velocity == pytest.approx(spin, abs=0.01)


@pytest.mark.jolt
def test_a_lever_returns_and_sags_as_a_driven_hinge_in_jolt(world):
    drive = {"frequency": 6, "damping": 0.7}
    options = {"min_angle": 0, "max_angle": 80, "auto_return": True, "target": 0.5, "drive": {"max_torque": 2, **drive}}
    lever = add_control(world, "lever", **options)
    arm = {"key": "arm", "motion": "dynamic", "mass": 0.2, "shape": {"type": "box", "size": [0.03, 0.03, 0.2]}}
    hinge = {"kind": "hinge", "body_a": "arm", "body_b": None, "anchor_a": [0, 0, -0.1], "anchor_b": [0, 0, 0]}
    hinge |= {"axis_a": [1, 0, 0], "axis_b": [1, 0, 0], "limits": [0, 80]}
    hinge["drive"] = {"target": 40, "max_effort": 2, **drive}
    expect = [{"step": step, "body": "arm", "quantity": "up_axis"} for step in range(1, 31)]
    (real,) = replay([{"steps": 30, "bodies": [arm | {"position": [0, 0, 0.1]}], "joints": [hinge], "expect": expect}])
    for _, y, z in real["values"]:
        world.step()
        assert lever.value * 80 == pytest.approx(math.degrees(math.atan2(-y, z)), abs=0.05)


@pytest.mark.parametrize("floor_origin", [(0, 0, 0), (5, 5, 0)])
def test_a_slow_cart_rolls_as_in_jolt_wherever_its_floor_is_centred(world, floor_origin):
    awake = {"motion": "dynamic", "allow_sleeping": False}
    tyre = {"shape": {"type": "cylinder", "radius": 0.4, "height": 0.25}, "rotation": [0, 0.5**0.5, 0, 0.5**0.5]}
    axle = {"kind": "hinge", "body_b": "cart", "axis_a": [0, 0, 1], "axis_b": [1, 0, 0], "collide": False}
    bodies = [
        {"key": "floor", "shape": {"type": "plane"}, "position": floor_origin, "friction": 0.6},
        {"key": "cart", "shape": {"type": "box", "size": [1, 2, 0.2]}, "position": [0, 0, 0.4], "mass": 200, **awake},
    ]
    joints = []
    for number, (x, y) in enumerate(itertools.product((-1, 1), repeat=2)):
        bodies.append({"key": f"wheel{number}", "position": [x, y, 0.4], "mass": 20, "friction": 1, **tyre, **awake})
        joints.append(
            {"body_a": f"wheel{number}", "anchor_b": [x, y, 0], "motor": {"speed": 4, "max_effort": 0.3}, **axle}
        )
    cart = world.instantiate(scene_document({"bodies": bodies, "joints": joints})).bodies["cart"]
    run(world, 240)
    assert cart.position[1] == pytest.approx(-0.131, abs=0.002)  # as measured in Jolt
