"""The runtime against real Jolt: recorded scenes, fresh ones, and every pair of shapes."""

import itertools
import json
import math

import numpy as np
import pytest

from jolt_assets_runtime import World
from tests.engine.helpers import moving_shapes, random_rotation, static_shapes
from tests.engine.scenes import misses, scene_document, without_mechanisms
from tests.support.real_jolt import recorded, run_script

SCENES = without_mechanisms(recorded("scenes"))
KNOWN_MISSES = {2: [], 3: []}  # the ids of the scenes that differ from Jolt, by seed


def replay(scenes):
    complete = [{"joints": [], "conveyors": [], "steps": 0, "expect": [], **scene} for scene in scenes]
    return [json.loads(line) for line in run_script("replay_scenes.mjs", stdin=json.dumps(complete)).splitlines()]


def with_real_values(scene):
    values = replay([scene])[0]["values"]
    return scene | {"expect": [one | {"value": value} for one, value in zip(scene["expect"], values, strict=True)]}


def test_all_recorded_scenes_without_mechanisms_are_run():
    assert len(SCENES) == 54


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene["id"])
def test_recorded_scene(scene):
    assert misses(scene) == []


@pytest.mark.jolt
@pytest.mark.parametrize("seed", [2, 3])
def test_scenes_of_another_seed(seed, tmp_path):
    run_script("run_scenes.mjs", seed, tmp_path / "scenes.jsonl")
    scenes = without_mechanisms(map(json.loads, (tmp_path / "scenes.jsonl").read_text().splitlines()))
    failed = [scene["id"] for scene in scenes if misses(scene)]
    assert len(scenes) == 54
    assert failed == KNOWN_MISSES[seed]


def _collision_scene(chance, mover, target):
    turn = [0, 0, 0, 1] if target["type"] in static_shapes() else random_rotation(chance)
    flying = {"velocity": [0, 0, -1], "gravity_factor": 0, "friction": 0.5, "rotation": random_rotation(chance)}
    return {
        "steps": 90,
        "bodies": [
            {"key": "target", "motion": "static", "shape": target, "position": [0, 0, 0], "rotation": turn},
            {"key": "mover", "motion": "dynamic", "shape": mover, "position": [0.05, 0.03, 1.3], **flying},
        ],
        "expect": [{"step": step, "body": "mover", "quantity": "velocity"} for step in range(1, 91)],
    }


@pytest.mark.jolt
def test_every_moving_shape_glances_off_every_shape_as_in_jolt():
    chance = np.random.default_rng(1)
    pairs = list(itertools.product(moving_shapes(chance).items(), (moving_shapes(chance, 2) | static_shapes()).items()))
    scenes = [_collision_scene(chance, mover, target) for (_, mover), (_, target) in pairs]
    world, movers, ours = World(), [], []
    for number, scene in enumerate(scenes):  # planes are wide, so the scenes are kept apart by distance
        movers.append(world.instantiate(scene_document(scene), (3000 * number, 0, 0)).bodies["mover"])
    for _ in range(90):
        world.step()
        ours.append([mover.velocity for mover in movers])

    errors = {}
    for number, ((one, _), (other, _)), result in zip(itertools.count(), pairs, replay(scenes), strict=False):
        real = np.array(result["values"])
        soon_after = np.flatnonzero(real[:, 2] > -0.9)[0] + 5
        errors[one, other] = np.linalg.norm(real[soon_after] - ours[soon_after][number])
    # In m/s, of an approach at 1 m/s. The worst are on seams, where the order of triangles decides a contact.
    assert {
        pair: error for pair, error in errors.items() if error > (0.2 if pair[1] in static_shapes() else 0.05)
    } == {}
    assert np.median(list(errors.values())) < 0.001


@pytest.mark.jolt
def test_rays_meet_every_shape_as_in_jolt():
    chance = np.random.default_rng(2)
    scenes = []
    for shape in (moving_shapes(chance, 2) | static_shapes()).values():
        if shape["type"] != "heightfield":  # the script splits its cells the other way
            body = {"key": "it", "motion": "static", "shape": shape, "rotation": random_rotation(chance)}
            starts, aims = chance.normal(size=(2, 60, 3)) * [[[1.0]], [[0.3]]]
            rays = [{"from": a.tolist(), "to": (2 * b - a).tolist()} for a, b in zip(starts, aims, strict=True)]
            scenes.append({"steps": 0, "bodies": [body], "rays": rays})
    for scene, result in zip(scenes, replay(scenes), strict=True):
        tolerances = {"fraction_tolerance": 0.001, "normal_tolerance": 0.03}
        scene["rays"] = [ray | real | tolerances for ray, real in zip(scene["rays"], result["rays"], strict=True)]
        assert sum(ray["hit"] is not None for ray in scene["rays"]) > 10
        assert misses(scene) == []


@pytest.mark.jolt
def test_a_ball_rolls_over_seams_as_in_jolt():
    """Jolt's ball loses about 0.2 m/s on the seams of this mesh. The tolerance is well inside that."""
    scene = next(scene for scene in SCENES if scene["id"] == "mesh_seams_sunken")
    ground, ball = scene["bodies"]
    rolling = ball | {"friction": 0.8, "position": [*ball["position"][:2], ball["shape"]["radius"]]}
    expect = [{"step": 90, "body": "ball", "quantity": name, "tolerance": 0.04} for name in ("position", "velocity")]
    assert misses(with_real_values(scene | {"bodies": [ground, rolling], "expect": expect})) == []


def _strip(*xs):
    cells = range(0, 2 * len(xs) - 2, 2)
    triangles = [triangle for i in cells for triangle in ([i, i + 2, i + 3], [i, i + 3, i + 1])]
    return {"type": "mesh", "vertices": [[x, y, 0] for x in xs for y in (-2, 2)], "triangles": triangles}


def _hull_tile(low, high):
    return {"type": "convex", "points": [list(corner) for corner in itertools.product((low, high), (-2, 2), (-0.2, 0))]}


FLOORS = {
    "boxes": [{"shape": {"type": "box", "size": [4, 4, 0.2]}, "position": [x, 0, -0.1]} for x in (-2, 2)],
    "hulls": [{"shape": _hull_tile(-4, 0)}, {"shape": _hull_tile(0, 4)}],
    "meshes": [{"shape": _strip(-4, 0)}, {"shape": _strip(0, 4)}],
    "welded": [{"shape": _strip(-4, 0, 4)}],
}


def _slide_over_a_seam(floor, speed, start):
    tiles = [{"key": f"tile_{number}", "motion": "static", **tile} for number, tile in enumerate(FLOORS[floor])]
    crate = {"key": "crate", "motion": "dynamic", "shape": {"type": "box", "size": [0.5] * 3}}
    return {
        "steps": 25,
        "bodies": [*tiles, crate | {"position": [start, 0.3, 0.25], "velocity": [speed, 0, 0]}],
        "expect": [{"step": step, "body": "crate", "quantity": "position"} for step in range(1, 26)],
    }


@pytest.mark.jolt
@pytest.mark.parametrize("floor", FLOORS)
def test_the_seam_of_flush_tiles_throws_a_sliding_crate_as_in_jolt(floor):
    """The hop depends on where the last step before the seam ends, so each speed has several starts."""
    scenes = [_slide_over_a_seam(floor, *shot) for shot in itertools.product((5, 6, 7), (-1, -1.038, -1.076))]
    world, heights = World(), []
    crates = [
        world.instantiate(scene_document(scene), (0, 10 * number, 0)).bodies["crate"]
        for number, scene in enumerate(scenes)
    ]
    for _ in range(25):
        world.step()
        heights.append([crate.position[2] for crate in crates])
    ours = np.max(heights, axis=0) - 0.25
    real = np.array([result["values"] for result in replay(scenes)])[:, :, 2].max(axis=1) - 0.25
    np.testing.assert_allclose(ours, real, rtol=0.05, atol=0.005)
    assert ours.max() < 0.001 if floor == "welded" else ours.max() > 0.1


@pytest.mark.jolt
@pytest.mark.parametrize("scale", [1, 0.15])
def test_every_moving_shape_tumbles_to_rest_as_in_jolt(scale):
    chance = np.random.default_rng(0)
    bodies = [
        {"key": "floor", "motion": "static", "shape": {"type": "box", "size": [60, 60, 1]}, "position": [0, 0, -0.5]}
    ]
    for number, (key, shape) in enumerate(moving_shapes(chance, scale).items()):
        pose = {"position": [4 * number - 16, 0, 0.7 * scale], "rotation": random_rotation(chance)}
        bodies.append({"key": key, "motion": "dynamic", "shape": shape, "friction": 0.5, **pose})
    expect = [{"step": 150, "body": body["key"], "quantity": "position", "tolerance": 0.002} for body in bodies[1:]]
    strays = misses(with_real_values({"steps": 150, "bodies": bodies, "expect": expect}))
    # Ten passes don't settle a landing on points close together, so their order shows, and a tumble magnifies it.
    assert len(strays) <= 3
    assert [stray for stray in strays if math.dist(stray["got"], stray["value"]) > 0.1] == []
