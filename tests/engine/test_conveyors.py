"""Conveyors, against real Jolt and against answers worked out by hand."""

import math

import numpy as np
import pytest

from jolt_assets import Document
from jolt_assets.models import Settings
from jolt_assets_runtime import Conveyor, Shape, World
from tests.engine.helpers import G, H, close_to, refused, run
from tests.engine.scenes import misses
from tests.engine.test_scenes import with_real_values
from tests.support import documents as make
from tests.support.cli import ROOT
from tests.support.real_jolt import recorded

Y = (0, 1, 0)
CARGO = {"motion": "dynamic", "mass": 5, "friction": 0.5, "linear_damping": 0, "angular_damping": 0}
SCENES = [scene for scene in recorded("scenes") if scene["conveyors"]]


def add_host(world, rotation=(0, 0, 0), **options):
    """Its top passes through the origin."""
    shape = Shape.compound([Shape.box((4, 60, 1)).placed((0, 0, -0.5))])
    return world.create_body(shape, (0, 0, 0), rotation, **{"friction": 0.5, **options})


def add_box(world, x=0, y=0, yaw=0, size=0.4, **options):
    return world.create_body(Shape.box((size, size, size / 2)), (x, y, size / 4), (0, 0, yaw), **CARGO | options)


def test_all_recorded_conveyor_scenes_are_run():
    assert len(SCENES) == 6


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene["id"])
def test_recorded_scene(scene):
    assert misses(scene) == []


@pytest.mark.parametrize("seed", [2, 3])
def test_scenes_of_another_seed(seed):
    """These are the scenes with a conveyor that tests/jolt/run_scenes.mjs writes for the seed."""
    assert [misses(scene) for scene in recorded("conveyor_scenes") if scene["seed"] == seed] == [[]] * 6


@pytest.mark.jolt
@pytest.mark.parametrize(
    ("belt", "cargo", "direction", "steps"),
    [
        pytest.param({}, {}, [1, 2, 2], [15, 60], id="a direction out of the top"),
        pytest.param({"motion": "kinematic", "velocity": [0.3, 0, 0.1]}, {}, Y, [15, 60], id="a moving host"),
        pytest.param({"motion": "kinematic", "angular_velocity": [0, 0, 0.4]}, {}, Y, [15, 60], id="a turning host"),
        pytest.param({}, {"position": [0, 0, 1.5], "velocity": [0, 0, -40], "ccd": True}, Y, [2, 3, 30], id="swept"),
    ],
)
def test_more_belts_carry_as_in_jolt(belt, cargo, direction, steps):
    flat = next(scene for scene in SCENES if scene["id"] == "conveyor_flat")
    scene = flat | {
        "bodies": [flat["bodies"][0] | belt, flat["bodies"][1] | cargo],
        "conveyors": [{"body": "belt", "direction": direction, "speed": 2}],
        "steps": steps[-1],
        "expect": [{"step": step, "body": "cargo", "quantity": "velocity", "tolerance": 0.03} for step in steps],
    }
    assert misses(with_real_values(scene)) == []


def test_cargo_gains_speed_only_as_fast_as_friction_allows(world):
    world.create_conveyor(add_host(world), (0, 7, 0), 3)
    box, slippery = add_box(world), add_box(world, x=1, friction=0)
    run(world, 20)
    assert box.velocity == close_to((0, 0.5 * G * 20 * H, 0), 0.02)
    run(world, 40)
    assert box.velocity == close_to((0, 3, 0), 1e-3)
    assert slippery.position == close_to((1, 0, 0.1), 1e-3)


@pytest.mark.parametrize(("tilt", "carried"), [(59, True), (61, False), (90, False), (180, False)])
def test_only_contacts_within_the_top_cone_are_carried(world, tilt, carried):
    host = world.create_body(Shape.cylinder(5, 40).placed((0, 0, 0), (90, 0, 0)), (0, 0, -5), (0, tilt, 0), friction=2)
    world.create_conveyor(host, Y, 1)
    box = add_box(world)
    run(world, 15)
    assert box.velocity[1] == close_to(float(carried), 0.02)


@pytest.mark.parametrize(("space", "velocity"), [("local", (-1, 0, 0)), ("world", (0, 1, 0))])
def test_a_local_direction_turns_with_the_host(world, space, velocity):
    host = add_host(world)
    world.create_conveyor(host, Y, 1, space=space)
    host.rotation = (0, 0, 90)
    box = add_box(world)
    run(world, 30)
    assert box.velocity == close_to(velocity, 1e-3)


def test_a_world_direction_is_projected_on_a_slope_and_cannot_lift(world):
    belt = world.create_conveyor(add_host(world, (20, 0, 0), friction=2), Y, 1, space="world")
    cos, sin = math.cos(math.radians(20)), math.sin(math.radians(20))
    box = world.create_body(Shape.box((1, 1, 0.2)), (0, -0.1 * sin, 0.1 * cos), (20, 0, 0), **CARGO)
    run(world, 30)
    assert box.velocity == close_to((0, cos * cos, cos * sin), 1e-3)
    belt.direction, belt.center_objects = (0, -sin, cos), True
    run(world, 20)
    assert box.velocity == close_to((0, 0, 0), 1e-3)


def test_other_layers_find_an_ordinary_surface(world):
    for number in range(31):
        world.layers.create(f"layer{number}")
    belt = world.create_conveyor(add_host(world), Y, 1, layers=["layer30"], center_objects=True)
    parcel, other = add_box(world, layer="layer30"), add_box(world, x=1)
    run(world, 40)
    assert (parcel.velocity[1], other.position) == (close_to(1, 1e-3), close_to((1, 0, 0.1), 1e-3))
    belt.layers = []
    run(world, 20)
    assert parcel.velocity == close_to((0, 0, 0), 1e-3)


@pytest.mark.parametrize(("mass", "speed", "friction"), [(0.01, 1.5, 0.5), (5, 0, 0.5), (5, 1.5, 0.5), (100, 0, 0)])
def test_cargo_is_centred_without_overshoot_or_a_forward_push(world, mass, speed, friction):
    host = add_host(world, center_of_mass_offset=(1, 0, 0), friction=friction)
    world.create_conveyor(host, Y, speed, center_objects=True)
    box, path = add_box(world, x=0.6, mass=mass), []
    for _ in range(130):
        world.step()
        path.append(box.position[0])
    assert -0.002 < min(path) <= path[-1] < 0.001
    assert box.velocity[1] == close_to(speed, 1e-3)


def test_steering_is_capped_for_each_body_and_not_each_manifold(world):
    """The ball lies in a groove along X, so it has two manifolds."""
    sides = [Shape.box((20, 2, 0.2)).placed((0, y, 0), (math.copysign(20, y), 0, 0)) for y in (-0.9, 0.9)]
    host = world.create_body(Shape.compound(sides), friction=0)
    ball = world.create_body(Shape.sphere(0.5), (2, 0, 0.32), (0, 0, 30), **CARGO)
    run(world, 20)
    world.create_conveyor(
        host, Y, 1, center_objects=True, center_strength=2, align_rotation=True, rotation_strength=0.1
    )
    run(world, 30)
    assert ball.velocity == close_to((-2 / 5 * 0.5, 0, 0), 1e-3)
    assert ball.angular_velocity == close_to((0, 0, -0.1 / (0.4 * 5 * 0.25) * 0.5), 1e-3)


@pytest.mark.parametrize(
    ("shape", "friction"),
    [(Shape.box((0.3, 0.3, 0.8)), 0.6), (Shape.box((0.8, 0.8, 0.8)), 1.2), (Shape.cylinder(0.15, 0.8), 0.6)],
)
def test_centring_does_not_topple_tall_cargo(world, shape, friction):
    world.create_conveyor(add_host(world, friction=friction), Y, 0, center_objects=True)
    tall = world.create_body(shape, (0.3, 0, 0.4), (0, 0, 30), **CARGO | {"friction": friction})
    for _ in range(60):
        world.step()
        assert tall.rotation_euler[:2] == close_to((0, 0), 1)
    assert tall.position == close_to((0, 0, 0.4), 0.01)


def test_a_ball_rolls_to_the_centre_with_less_force_than_would_slide_it(world):
    world.create_conveyor(add_host(world), Y, 0, center_objects=True, center_strength=7)
    ball = world.create_body(Shape.sphere(0.2), (1, 0, 0.2), **CARGO)
    run(world, 15)
    assert ball.velocity == close_to((-7 / (1.4 * 5) * 0.25, 0, 0), 0.01)


def test_friction_resists_weak_steering(world):
    help_ = {"center_strength": 0.9 * 0.5 * 5 * G, "rotation_strength": 1}
    world.create_conveyor(add_host(world), Y, 0, center_objects=True, align_rotation=True, **help_)
    box = add_box(world, x=1, yaw=30)
    run(world, 60)
    assert (box.position[0], box.rotation_euler[2]) == (close_to(1, 2e-3), close_to(30, 0.1))


def test_cargo_in_the_air_is_not_steered(world):
    world.create_conveyor(add_host(world), Y, 1, center_objects=True, align_rotation=True)
    box = add_box(world, yaw=30, gravity_factor=0)
    box.position = (1, 0, 0.15)
    run(world, 10)
    assert box.velocity == box.angular_velocity == (0, 0, 0)


@pytest.mark.parametrize(("step", "yaws"), [(90, {30: 0, 55: 90, -160: -180}), (45, {30: 45}), (360, {170: 0})])
@pytest.mark.parametrize("size", [0.1, 0.6])
def test_cargo_turns_to_the_nearest_step_from_the_host(world, step, yaws, size):
    world.create_conveyor(add_host(world, (0, 0, 10)), Y, 1, align_rotation=True, rotation_step=step)
    boxes = [add_box(world, y=number, yaw=yaw + 10, size=size) for number, yaw in enumerate(yaws)]
    run(world, 100)
    assert [box.rotation_euler[2] - 10 for box in boxes] == close_to(list(yaws.values()), 0.5)


def test_a_rolling_drum_is_aligned_by_its_axis(world):
    world.create_conveyor(add_host(world), Y, 1, align_rotation=True)
    drum = world.create_body(Shape.cylinder(0.2, 0.6), (0, 0, 0.2), (0, 90, 25), **CARGO)
    run(world, 90)
    assert np.abs(drum.angular_velocity) / np.linalg.norm(drum.angular_velocity) == close_to([1, 0, 0], 0.03)


def test_many_bodies_are_steered_as_one_is_and_with_any_step():
    for rate, degrees in ((10, 3), (120, 0.1)):
        world = World(Settings(fixed_frame_rate=rate))
        world.create_conveyor(add_host(world), Y, 1, center_objects=True, align_rotation=True)
        boxes = [add_box(world, 0.3, y, 20) for y in range(12)]
        run(world, round(rate * 1.5))
        assert [box.position[0] for box in boxes] == close_to([0] * 12, 0.02)
        assert [box.rotation_euler[2] for box in boxes] == close_to([0] * 12, degrees)


CHANGES = {"speed": 1, "direction": (1, 0, 0), "space": "world", "layers": ("default", "more"), "center_objects": True}
CHANGES |= {"center_strength": 1, "align_rotation": True, "rotation_step": 45, "rotation_strength": 1}


def test_a_change_wakes_just_the_cargo_that_touches_the_real_shape(world):
    world.layers.create("more")
    world.layers.create("never")
    host = world.create_body(Shape.cylinder(3, 1), (0, 0, -0.5))
    belt = world.create_conveyor(host, Y, 0, layers="default")
    cargo, filtered = add_box(world), add_box(world, x=1, layer="never")
    in_the_bounds = add_box(world, 2.8, 2.8, gravity_factor=0)
    for name, value in CHANGES.items():
        for body in world.bodies:
            body.deactivate()
        setattr(belt, name, getattr(belt, name))
        assert not cargo.is_active
        setattr(belt, name, value)
        assert getattr(belt, name) == value
        assert [body.is_active for body in (cargo, filtered, in_the_bounds)] == [True, False, False]


def test_a_new_belt_carries_a_sleeping_stack(world):
    host, lower = add_host(world), add_box(world)
    upper = world.create_body(lower.shape, (0, 0, 0.3), **CARGO)
    run(world, 35)
    assert not upper.is_active
    belt = world.create_conveyor(host, Y, 0.5)
    run(world, 40)
    assert upper.velocity == close_to((0, 0.5, 0), 0.01)
    belt.destroy()
    belt.destroy()
    run(world, 20)
    assert (host.is_valid, belt.is_valid, upper.velocity) == (True, False, close_to((0, 0, 0), 0.01))


@pytest.mark.jolt
@pytest.mark.parametrize(("speed", "awake"), [(0.05, False), (0.07, True)])
def test_cargo_falls_asleep_on_a_slow_belt_as_in_jolt(speed, awake):
    flat = next(scene for scene in SCENES if scene["id"] == "conveyor_flat")
    scene = flat | {
        "bodies": [flat["bodies"][0], flat["bodies"][1] | {"allow_sleeping": True}],
        "conveyors": [{"body": "belt", "direction": Y, "speed": speed}],
        "steps": 70,
        "expect": [{"step": 70, "body": "cargo", "quantity": "active", "tolerance": 0}],
    }
    real = with_real_values(scene)
    assert (real["expect"][0]["value"], misses(real)) == (awake, [])


def test_a_belt_ends_with_its_body_and_idles_while_that_is_dynamic(world):
    host = add_host(world, gravity_factor=0, mass=1e9)
    belt, box = world.create_conveyor(host, Y, 1), add_box(world)
    host.motion = "dynamic"
    run(world, 5)
    assert box.velocity[1] == close_to(0, 1e-3)
    host.motion = "static"
    run(world, 20)
    assert box.velocity[1] == close_to(1, 1e-3)
    host.destroy()
    add_host(world)
    run(world, 20)
    assert box.velocity[1] == close_to(0, 1e-3)
    with refused(world, "stale-conveyor"):
        belt.speed = 2


BAD = [("speed", math.nan), ("speed", "2"), ("direction", (0, 0, 0)), ("direction", (0, math.inf, 0)), ("space", "up")]
BAD += [("layers", 3), ("center_objects", 1), ("center_strength", -1), ("rotation_step", 0), ("rotation_step", 361)]


@pytest.mark.parametrize(("name", "value"), [*BAD, ("rotation_strength", math.nan), ("layers", ["missing"])])
def test_a_bad_setting_changes_nothing(world, name, value):
    host, code = add_host(world), "unknown-layer" if value == ["missing"] else "bad-value"
    with refused(world, code, name):
        world.create_conveyor(host, **{"direction": Y, "speed": 1, name: value})
    belt = world.create_conveyor(host, Y, 1)
    before = getattr(belt, name)
    with refused(world, code, name):
        setattr(belt, name, value)
    assert getattr(belt, name) == before


def test_a_host_must_be_solid_undriven_free_and_of_this_world(world):
    taken, gone = add_host(world), add_host(world)
    world.create_conveyor(taken, Y, 1)
    gone.destroy()
    hosts = [(add_box(world), "conveyor-host"), (add_host(world, sensor=True), "conveyor-host"), (None, "bad-value")]
    hosts += [(taken, "duplicate-conveyor"), (gone, "stale-body"), (add_host(World()), "foreign-body")]
    for host, code in hosts:
        with refused(world, code):
            world.create_conveyor(host, Y, 1)


def _asset(*conveyors):
    floor = {"type": "box", "size": [9, 9, 1], "position": [0, 0, -0.5]}
    records = [{"body": "root", "direction": Y, "speed": 1, **conveyor} for conveyor in conveyors]
    return Document.model_validate({"version": 2, "shapes": [floor], "layers": [{"key": "own"}], "conveyors": records})


def test_an_assets_conveyors_are_made_with_it(world):
    keyless = make.record()
    turned = world.instantiate(_asset({"key": "belt", "layers": ["own"]}), rotation=(0, 0, 90))
    absolute = world.instantiate(_asset({"id": keyless["id"], "space": "world"}), (20, 0, 0), (0, 0, 90))
    assert (list(absolute.conveyors), turned.conveyors["belt"].body) == ([keyless["id"]], turned.bodies["root"])
    assert world.instantiate(_asset({}), (40, 0, 0), bodies_only=True).conveyors == {}
    boxes = [add_box(world, x, layer="own") for x in (0, 20, 40)]
    run(world, 30)
    assert np.array([box.velocity for box in boxes]) == close_to(np.array([(-1, 0, 0), Y, (0, 0, 0)]), 1e-3)
    turned.destroy()
    assert not turned.conveyors["belt"].is_valid


@pytest.mark.parametrize(
    ("conveyors", "code"),
    [
        ([{"body": "missing"}], "unknown-body"),
        ([{}, {}], "duplicate-conveyor"),
        ([{"layers": ["missing"]}], "unknown-layer"),
        ([{"direction": [0, 0, 0]}], "bad-value"),
    ],
)
def test_an_asset_with_a_bad_conveyor_adds_nothing(world, conveyors, code):
    with refused(world, code, "conveyor"):
        world.instantiate(_asset(*conveyors))


def test_extreme_settings_never_give_nan(world):
    extreme = {"center_strength": 3e38, "rotation_strength": 3e38, "rotation_step": 1e-44}
    world.create_conveyor(add_host(world), (1e-44, 0, 0), 3e38, center_objects=True, align_rotation=True, **extreme)
    boxes = [add_box(world, 1, 1, 30, friction=3e38), add_box(world, mass=1e-30)]
    run(world, 5)
    assert np.isfinite([box.position + box.rotation + box.velocity for box in boxes]).all()


def test_the_manual_names_every_member_and_its_example_runs():
    manual = (ROOT / "docs" / "conveyors.md").read_text(encoding="utf-8")
    assert [name for name in dir(Conveyor) if name[0] != "_" and f"`{name}" not in manual] == []
    names = {}
    exec(manual.split("```python\n")[1].partition("```")[0], names)
    assert (names["box"].position[0], names["box"].velocity[1]) == close_to((0, 2), 0.01)
