"""Instances, settings, stepping and determinism."""

import math
from pathlib import Path

import numpy as np
import pytest

import jolt_assets_runtime
from jolt_assets import Document, jcol, load
from jolt_assets.models import Settings
from jolt_assets_runtime import InvalidValueError, Shape, World
from tests.engine.helpers import (
    CUBE,
    FREE,
    G,
    H,
    add_cube,
    as_shape,
    close_to,
    grid,
    moving_shapes,
    random_rotation,
    refused,
    run,
)
from tests.support import documents as make
from tests.support.cli import ROOT, SAMPLES, python_process


def _document(*shapes, **fields):
    return Document.model_validate(make.document(*shapes, **fields))


def test_an_instance_is_placed_with_its_velocities(world):
    door = make.body(position=[1, 0, 0], rotation=[0.6, 0, 0, 0.8], velocity=[2, 0, 0], angular_velocity=[0, 3, 0])
    instance = world.instantiate(_document(bodies=[door], name="Gate"), (10, 0, 0), (0, 0, 90))
    root, door = instance.bodies["root"], instance.bodies["door"]
    assert (list(instance.bodies), instance.name) == (["root", "door"], "Gate")
    assert root.position + root.rotation_euler == close_to((10, 0, 0, 0, 0, 90))
    assert door.position + door.rotation_euler == close_to((10, 1, 0, math.degrees(2 * math.asin(0.6)), 0, 90))
    assert door.velocity + door.angular_velocity == close_to((0, 2, 0, -3, 0, 0))


def test_every_option_of_a_document_reaches_the_body(world):
    options = {"motion": "dynamic", "mass": 3, "friction": 0.7, "restitution": 0.4, "linear_damping": 0.1}
    options |= {"angular_damping": 0.2, "gravity_factor": 2, "allow_sleeping": False, "ccd": True, "character": True}
    options |= {"center_of_mass_offset": (0, 0, 0.1), "layer": "props"}
    document = _document(body=options | {"impact_sensor": {"min_value": 0}}, layers=[make.record(key="props")])
    body = world.instantiate(document).bodies["root"]
    assert {name: getattr(body, name) for name in options} == options
    assert body.impact_threshold == 0


def test_instances_are_independent_and_share_their_shapes(world):
    document = _document(make.shape("convex"), make.shape("sphere", position=[1, 0, 0]), body={"motion": "dynamic"})
    first, second = (world.instantiate(document, (x, 0, 0)) for x in (0, 10))
    assert first.bodies["root"].shape is second.bodies["root"].shape
    first.bodies["root"].friction = 1
    first.destroy()
    first.destroy()
    assert (world.bodies, second.bodies["root"].friction) == ((second.bodies["root"],), 0.2)


def test_a_changed_document_gets_new_shapes(world):
    document = _document(make.shape("convex"))
    world.instantiate(document)
    document.shapes[0].points = make.cube(2)
    assert world.instantiate(document).bodies["root"].mass == pytest.approx(8000)


def test_a_cache_key_names_one_shape_whatever_its_pose(world, tmp_path):
    jcol.write(tmp_path / "ground.jcol", jcol.MeshGeometry(*grid(3, 1)))
    shape = make.shape("mesh", buffer="ground.jcol", cache_key="ground")
    document = load(make.write(tmp_path / "level.json", make.document(shape)))
    built = world.instantiate(document).bodies["root"].shape
    (tmp_path / "ground.jcol").unlink()
    document.shapes[0].position = (0, 0, 2)
    world.instantiate(document)
    assert world.cached_shape("ground", pytest.fail) is built
    assert [hit.position[2] for hit in world.raycast_all((0, 0, 3), (0, 0, -1))] == [2, 0]


@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("static-only-shape", {"shapes": [make.shape("plane")]}),
        ("bad-shape", {"shapes": [make.shape("capsule", height=0.1)]}),
        ("unknown-layer", {"layer": "nope"}),
        ("duplicate-key", {"key": "door"}),
        ("ccd-not-possible", {"ccd": True, "sensor": True}),
    ],
)
def test_a_refused_asset_leaves_nothing_behind(world, code, last):
    add_cube(world)
    extras = {"settings": {"max_sub_steps": 9}, "layers": [make.record(key="props", ignores=["default"])]}
    bodies = [make.body(), make.body(**{"key": "last", **last})]
    with refused(world, code):
        world.instantiate(_document(make.shape(cache_key="kept"), bodies=bodies, **extras))
    assert world.cached_shape("kept", Shape.plane).type == "plane"
    world.instantiate(_document(settings={}))


def test_mechanisms_are_made_unless_left_out(world):
    document = Document.model_validate(make.everything())
    bare = world.instantiate(document, bodies_only=True)
    assert (list(bare.bodies), bare.joints, bare.conveyors, bare.controls) == (["root", "door"], {}, {}, {})
    bare.destroy()
    whole = world.instantiate(document)
    assert (len(whole.joints), len(whole.conveyors), len(whole.controls)) == (6, 1, 9)
    run(world, 3)
    assert np.isfinite([body.position for body in world.bodies]).all()
    whole.destroy()
    assert world.bodies == world.joints == world.controls == ()


def test_layers_merge_by_key(world):
    world.instantiate(_document(layers=[make.record(key="a", ignores=["b"]), make.record(key="b")]))
    world.instantiate(_document(layers=[make.record(key="b"), make.record(key="default", ignores=["b"])]))
    assert list(world.layers) == ["default", "a", "b"]
    assert [world.layers.collide("b", other) for other in world.layers] == [False, False, True]


def test_settings_come_from_one_source(world):
    moon = _document(settings={"object_gravity": [0, 0, -1.6], "fixed_frame_rate": 120}, name="Moon")
    box = add_cube(world, x=9, linear_damping=0)
    for document in (_document(), moon, moon, _document()):
        world.instantiate(document)
    world.step()
    assert box.velocity[2] == close_to(-1.6 / 120)
    with refused(world, "second-settings", "from the asset Moon"):
        world.instantiate(_document(settings=moon.settings.model_dump()))
    moon.settings.max_sub_steps = world.settings.max_sub_steps = 7
    with refused(world, "second-settings"):
        world.instantiate(moon)
    with refused(given := World(Settings()), "second-settings"):
        given.instantiate(moon)


def test_settings_changed_after_they_were_made_are_checked():
    settings = Settings()
    settings.object_gravity = (0, 0, math.nan)
    with pytest.raises(InvalidValueError, match="object_gravity"):
        World(settings)


def test_max_bodies():
    world = World(Settings(max_bodies=2))
    first = add_cube(world)
    with refused(world, "too-many-bodies", "3 bodies, but max_bodies is 2"):
        world.instantiate(_document(bodies=[make.body()]))
    add_cube(world)
    with refused(world, "too-many-bodies"):
        add_cube(world)
    first.destroy()
    add_cube(world)


@pytest.mark.parametrize(
    ("mode", "frames", "steps"),
    [
        ("variable", [0.3, 7, 0], [[0.3], [7], []]),
        ("fixed", [0.6, 0.6, 1.8], [[], [1], [1, 1]]),
        ("fixed", [1 / 3] * 3, [[], [], [1]]),
        ("fixed", [6.5, 0, 0], [[1] * 4, [1] * 2, []]),
        ("semi_fixed", [0.2, 0.2, 0.25], [[], [0.4], []]),
        ("semi_fixed", [2.5, 2.2, 0.1], [[1, 1, 0.5], [1, 1], [0.3]]),
        ("semi_fixed", [4, 10, 0], [[1] * 4, [2.5] * 4, []]),
    ],
)
def test_stepping_modes(mode, frames, steps):
    """Times are in nominal steps. Where a falling body ends up shows how long each step was."""
    world = World(Settings(stepping_mode=mode))
    body = add_cube(world, 0, linear_damping=0, allow_sleeping=False)
    assert [world.update(frame * H) for frame in frames] == [len(taken) for taken in steps]
    lengths = np.concatenate(steps) * H
    assert (world.time, body.position[2]) == close_to((lengths.sum(), -G * lengths.cumsum() @ lengths))


@pytest.mark.parametrize("seconds", [-1, math.nan, math.inf, "1", None])
def test_a_bad_frame_time_is_refused(world, seconds):
    with refused(world, "bad-value"):
        world.update(seconds)
    assert world.update(H) == 1


def test_a_stack_stands_through_steps_of_changing_length():
    world = World(Settings(stepping_mode="variable"))
    world.create_body(Shape.plane())
    boxes = [add_cube(world, z + 0.5, allow_sleeping=False) for z in range(4)]
    for seconds in np.random.default_rng(0).uniform(0.002, 0.03, 100):
        world.update(seconds)
    assert boxes[-1].position == close_to((0, 0, 3.5), 0.02)


def _pile(seed, steps):
    """Every moving shape, twice, tumbling into a bowl. Returns the world and its energy after each step."""
    chance, world = np.random.default_rng(seed), World()
    world.create_body(Shape.mesh(*grid(12, 1, lambda x, y: 0.15 * (x * x + y * y))))
    shapes = [as_shape(record) for record in moving_shapes(chance).values()] * 2
    for number, shape in enumerate(shapes):
        place = number % 3 - 1, number // 3 % 3 - 1, 1 + number // 9
        options = {"restitution": chance.uniform(0, 0.4), "ccd": bool(number % 2 and shape.inner_radius)}
        world.create_body(shape, place, random_rotation(chance), motion="dynamic", **options)
    energies = []
    for _ in range(steps):
        world.step()
        moving = world.bodies[1:]
        energies.append(sum(b.mass * (G * b.center_of_mass[2] + math.hypot(*b.velocity) ** 2 / 2) for b in moving))
    return world, energies


def fingerprint():
    world, _ = _pile(5, 50)
    return np.array([body.position + body.rotation + body.velocity for body in world.bodies]).tobytes().hex()


def test_the_same_input_gives_the_same_bits_in_any_process():
    code = "from tests.engine.test_world import fingerprint; print(fingerprint())"
    other = python_process("-c", code, cwd=ROOT, env={"PYTHONHASHSEED": "7"})
    assert other.stdout.decode().strip() == fingerprint()


def test_a_pile_loses_energy_and_stays_in_its_bowl():
    world, energies = _pile(1, 200)
    assert max(energies) <= energies[0]
    assert energies[-1] < 0.5 * energies[0]
    assert min(body.center_of_mass[2] for body in world.bodies[1:]) > 0


@pytest.mark.parametrize("seed", range(6))
def test_extreme_but_valid_values_never_give_nan(seed):
    chance = np.random.default_rng(seed)

    def extreme():
        return float(10.0 ** chance.choice([-44, -20, -6, 0, 0, 0, 6, 20, 38]))

    world = World(Settings(stepping_mode="variable", object_gravity=(0, 0, -extreme())))
    world.create_body(Shape.plane())
    world.create_body(Shape.mesh(*grid(3, 2)), (0, 0, 0.1))
    for number in range(8):
        size = extreme()
        shape = [Shape.box((size, extreme(), 1)), Shape.sphere(size), Shape.cylinder(size, extreme()), CUBE][number % 4]
        options = {"mass": extreme(), "friction": extreme(), "gravity_factor": extreme(), "ccd": number > 4}
        options |= {"center_of_mass_offset": (extreme(), 0, 0), "restitution": number % 2}
        world.create_body(shape, chance.normal(size=3), random_rotation(chance), **FREE | options)
    for _ in range(8):
        world.bodies[-1].add_force((extreme(), 0, 0), (0, extreme(), 0))
        world.update(extreme())
        world.raycast_all((extreme(), 0, 1), (0, 0, -extreme()))
    assert np.isfinite([b.position + b.rotation + b.velocity + b.angular_velocity for b in world.bodies]).all()


@pytest.mark.parametrize(
    "path", sorted(set(SAMPLES.glob("*.json")) - set(SAMPLES.glob("*.scenario.json"))), ids=lambda path: path.stem
)
def test_the_bodies_of_each_sample_run(world, path):
    bodies = world.instantiate(load(path), bodies_only=True).bodies
    run(world, 10)
    assert world.bodies == tuple(bodies.values())
    assert np.isfinite([body.position for body in world.bodies]).all()


def test_the_manual_names_the_whole_public_api_and_its_examples_run(monkeypatch):
    pages = [Path(ROOT, "docs", f"{name}.md").read_text(encoding="utf-8") for name in ("runtime", "joints", "controls")]
    manual = "\n".join(pages)
    classes = [getattr(jolt_assets_runtime, name) for name in jolt_assets_runtime.__all__ if name[0].isupper()]
    members = {name for one in classes if not issubclass(one, Exception) for name in dir(one) if name[0] != "_"}
    assert [name for name in sorted(members) + jolt_assets_runtime.__all__ if name not in manual] == []
    monkeypatch.chdir(ROOT)
    for page in pages:
        exec("\n".join(block.partition("```")[0] for block in page.split("```python\n")[1:]), {})
