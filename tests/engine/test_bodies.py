import math
from types import SimpleNamespace

import numpy as np
import pytest

from jolt_assets import JoltAssetsError
from jolt_assets.models import BodyOptions
from jolt_assets_runtime import Body, Shape, StaleHandleError, World
from tests.engine.helpers import BALL, CUBE, FREE, G, H, add_cube, add_floor, close_to, grid, refused, run

NAN = math.nan
BAD_VECTORS = [(NAN, 0, 0), (0, math.inf, 0), (1e39, 0, 0), (1, 2), "abc", None, (True, 0, 0), [[1, 2, 3]] * 3, b"abc"]


def test_defaults_are_those_of_a_document(world):
    body, defaults = world.create_body(CUBE), vars(BodyOptions())
    shared = [name for name in defaults if hasattr(Body, name) and name != "mass"]
    assert len(shared) == 14
    assert {name: getattr(body, name) for name in shared} == {name: defaults[name] for name in shared}
    assert body.mass == 1000


@pytest.mark.parametrize(
    ("degrees", "quaternion"),
    [
        ((90, 0, 0), (0.5**0.5, 0, 0, 0.5**0.5)),
        ((90, 0, 90), (0.5, 0.5, 0.5, 0.5)),
        ((0, 90, 0), (0, 0.5**0.5, 0, 0.5**0.5)),
    ],
)
def test_euler_angles_turn_about_x_then_y_then_z(world, degrees, quaternion):
    body = world.create_body(CUBE, rotation=degrees)
    assert body.rotation == close_to(quaternion)
    assert body.rotation_euler == close_to(degrees, 1e-5)


def test_a_pose_reads_back_and_turns_about_the_origin(world):
    body = world.create_body(CUBE, (1, 2, 3), center_of_mass_offset=(1, 0, 0), **FREE)
    body.rotation = (0, 0, 2, 2)
    assert body.transform == ((1, 2, 3), close_to((0, 0, 0.5**0.5, 0.5**0.5)))
    assert (body.center_of_mass, body.center_of_mass_offset) == (close_to((1, 3, 3)), (1, 0, 0))
    body.rotation_euler, body.position = (10, -20, 170), np.array([4, 5, 6], np.float32)
    assert (body.position, body.rotation_euler) == ((4, 5, 6), close_to((10, -20, 170)))


# A 6 kg unit cube has a moment of 1 kg·m². It is turned a quarter about Z, so its X is the world's Y.
PUSHES = [
    ("add_{}", [(6, 0, 0)], (1, 0, 0), (0, 0, 0)),
    ("add_{}", [(6, 0, 0), (5, 0.5, 0)], (1, 0, 0), (0, 0, -3)),
    ("add_{}_local", [(6, 0, 0)], (0, 1, 0), (0, 0, 0)),
    ("add_{}_local", [(6, 0, 0), (0, 0, 0.5)], (0, 1, 0), (-3, 0, 0)),
]


@pytest.mark.parametrize(("method", "arguments", "velocity", "spin"), PUSHES)
@pytest.mark.parametrize(("kind", "scale"), [("impulse", 1), ("force", H)])
def test_a_push_wakes_a_body_and_acts_once(world, method, arguments, velocity, spin, kind, scale):
    body = world.create_body(CUBE, (5, 0, 0), (0, 0, 90), mass=6, **FREE)
    body.deactivate()
    getattr(body, method.format(kind))(*arguments)
    run(world, 2)
    assert body.velocity + body.angular_velocity == close_to(np.multiply(velocity + spin, scale))


def test_torques_add_up_and_mass_scales_inertia(world):
    body = world.create_body(CUBE, **FREE)
    body.mass = 12
    body.add_torque((0, 60, 0))
    body.add_torque((0, 60, 0))
    body.add_angular_impulse((4, 0, 0))
    world.step()
    assert body.angular_velocity == close_to((2, 1, 0))


def test_speeds_are_held_to_jolts_limits(world):
    body = world.create_body(BALL, velocity=(600, 0, 800), **FREE)
    body.add_angular_impulse((0, 1e30, 0))
    assert body.velocity + body.angular_velocity == close_to((300, 0, 400, 0, 15 * math.pi, 0))


@pytest.mark.parametrize("motion", ["static", "kinematic"])
@pytest.mark.parametrize("method", [name for name in dir(Body) if name.startswith("add_")])
def test_only_a_dynamic_body_can_be_pushed(world, motion, method):
    body = world.create_body(CUBE, motion=motion)
    with refused(world, "wrong-motion", f"needs a dynamic body, but this one is {motion}"):
        getattr(body, method)((1, 0, 0))


@pytest.mark.parametrize("bad", BAD_VECTORS, ids=repr)
def test_a_bad_vector_changes_nothing(world, bad):
    body, platform = add_cube(world, gravity_factor=0), world.create_body(CUBE, (5, 0, 0), motion="kinematic")
    calls = [getattr(body, name) for name in dir(Body) if name.startswith("add_")]
    calls += [platform.move_kinematic, lambda value: body.set_transform((1, 1, 1), value)]
    calls += [lambda value: world.raycast(value, (0, 0, 0)), lambda value: world.raycast_all((0, 0, 0), value)]
    for name in ("position", "rotation", "velocity", "angular_velocity"):
        calls.append(lambda value, name=name: setattr(body, name, value))
        calls.append(lambda value, name=name: world.create_body(CUBE, motion="dynamic", **{name: value}))
    for call in calls:
        with refused(world, "bad-value"):
            call(bad)
    with refused(world, "bad-value", "at: "):
        body.add_force((1, 0, 0), (NAN, 0, 0))
    world.step()
    assert body.velocity == (0, 0, 0)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("friction", 2.5, -1),
        ("restitution", 1, 1.1),
        ("linear_damping", 3, NAN),
        ("angular_damping", 0, -0.1),
        ("gravity_factor", -2, math.inf),
        ("mass", 3, 0),
        ("mass", 1e-30, 1e-50),
        ("allow_sleeping", False, 0),
        ("character", True, "yes"),
        ("sensor", True, None),
        ("ccd", True, 1),
        ("motion", "kinematic", "Dynamic"),
        ("impact_threshold", 4, -1),
    ],
)
def test_an_option_can_be_given_or_set_and_is_checked_either_way(world, name, good, bad):
    made, changed = add_cube(world, **{name: good}), add_cube(world, x=5)
    setattr(changed, name, good)
    assert getattr(made, name) == getattr(changed, name) == good
    with refused(world, "bad-value", name):
        setattr(changed, name, bad)
    with refused(world, "bad-value", name):
        add_cube(world, **{name: bad})


def test_a_misspelt_property_is_an_error(world):
    with pytest.raises(AttributeError):
        add_cube(world).frction = 1


def test_a_static_body_has_no_velocity(world):
    body = world.create_body(CUBE)
    with refused(world, "wrong-motion"):
        body.velocity = (1, 0, 0)
    with refused(world, "wrong-motion"):
        world.create_body(CUBE, velocity=(1, 0, 0))


def test_changing_motion(world):
    add_floor(world)
    body = add_cube(world, 0.6, motion="static")
    run(world, 5)
    assert (body.position[2], body.is_active) == (0.6, False)
    body.motion = "dynamic"
    run(world, 20)
    assert body.position[2] == close_to(0.5, 0.021)
    body.motion, body.velocity = "kinematic", (0, 0, -6)
    run(world, 10)
    assert body.position[2] == close_to(-0.5, 0.021)
    body.motion = "static"
    assert (body.velocity, body.is_active) == ((0, 0, 0), False)


def test_move_kinematic_arrives_on_time_and_pushes(world):
    pusher = world.create_body(CUBE, motion="kinematic", center_of_mass_offset=(0, 0.2, 0))
    box = world.create_body(CUBE, (1.2, 0, 0), **FREE)
    pusher.move_kinematic((1, 0, 0), (40, 0, 0), seconds=0.5)
    run(world, 30)
    assert pusher.position + pusher.rotation_euler == close_to((1, 0, 0, 40, 0, 0))
    assert box.position[0] > 1.9
    pusher.move_kinematic((0, 0, 0), (0, 0, 0, -1))
    world.step()
    assert pusher.position + pusher.rotation_euler == close_to((0,) * 6)
    with refused(world, "wrong-motion"):
        box.move_kinematic((0, 0, 0))
    with refused(world, "bad-value", "seconds"):
        pusher.move_kinematic((0, 0, 0), seconds=0)


def test_an_island_sleeps_and_wakes_as_one(world):
    add_floor(world)
    lower, upper, apart = add_cube(world), add_cube(world, 1.5, allow_sleeping=False), add_cube(world, x=3)
    run(world, 40)
    assert [body.is_active for body in (lower, upper, apart)] == [True, True, False]
    upper.allow_sleeping = True
    run(world, 30)
    assert [body.is_active for body in (lower, upper, apart)] == [False] * 3
    upper.activate()
    world.step()
    assert [body.is_active for body in (lower, upper, apart)] == [True, True, False]


def test_a_kinematic_body_joins_no_island(world):
    add_floor(world, motion="kinematic")
    sleepy, _ = add_cube(world), add_cube(world, x=3, allow_sleeping=False)
    run(world, 30)
    assert not sleepy.is_active


@pytest.mark.parametrize(
    "change",
    [
        Body.destroy,
        lambda floor: setattr(floor, "position", (0, 0, -50)),
        lambda floor: setattr(floor, "sensor", True),
        lambda floor: floor.world.layers.set_collision("default", "default", False),
    ],
)
def test_a_sleeper_falls_when_its_floor_is_taken_away(world, change):
    floor, box = add_floor(world), add_cube(world)
    run(world, 31)
    assert not box.is_active
    change(floor)
    run(world, 30)
    assert box.position[2] < -0.5


def test_a_character_falls_under_its_own_gravity(world):
    plain, character = add_cube(world, linear_damping=0), add_cube(world, x=3, character=True, linear_damping=0)
    world.step()
    assert (plain.velocity[2], character.velocity[2]) == close_to((-G * H, -12 * H))


def test_ccd_needs_a_dynamic_solid_with_an_inner_radius(world):
    for shape, options in [
        (BALL, {"motion": "static"}),
        (BALL, {"motion": "kinematic"}),
        (BALL, {"motion": "dynamic", "sensor": True}),
        (Shape.tapered_cylinder(0, 1, 1), {"motion": "dynamic"}),
    ]:
        body = world.create_body(shape, **options)
        with refused(world, "ccd-not-possible"):
            body.ccd = True
        with refused(world, "ccd-not-possible"):
            world.create_body(shape, ccd=True, **options)
    bullet = add_cube(world, ccd=True)
    for name, value in (("sensor", True), ("motion", "kinematic")):
        with refused(world, "ccd-not-possible"):
            setattr(bullet, name, value)


def test_switching_ccd_keeps_activation_and_velocities(world):
    moving, asleep = add_cube(world, velocity=(1, 0, 0), angular_velocity=(0, 2, 0)), add_cube(world)
    asleep.deactivate()
    moving.ccd = asleep.ccd = True
    assert (moving.velocity, moving.angular_velocity, asleep.is_active) == ((1, 0, 0), (0, 2, 0), False)


SMALL = Shape.box((0.1, 0.1, 0.1))


@pytest.mark.parametrize("shape", [SMALL, Shape.capsule(0.05, 0.2), Shape.compound([SMALL, SMALL.placed((0.2, 0, 0))])])
def test_ccd_stops_at_the_front_of_a_mesh_and_passes_its_back_and_sensors(world, shape):
    world.create_body(Shape.mesh(*grid(4, 4)))
    world.create_body(Shape.box((20, 20, 0.1)), (0, 0, 2), sensor=True)
    down, up = (world.create_body(shape, (z / 2, 0, z), ccd=True, velocity=(0, 0, -50 * z), **FREE) for z in (4, -4))
    run(world, 4)
    assert 0 < down.position[2] < 0.3
    assert up.velocity == (0, 0, 200)


def test_ccd_hands_momentum_to_a_sleeper_and_reports_it(world):
    target = world.create_body(Shape.box((0.05, 2, 2)), (2.5, 0, 0), mass=3, impact_threshold=0, **FREE)
    target.deactivate()
    bullet = world.create_body(Shape.sphere(0.05), ccd=True, mass=1, velocity=(100, 0, 0), **FREE)
    run(world, 2)
    assert (bullet.velocity[0], target.velocity[0], target.is_active) == (close_to(25, 1e-3), close_to(25, 1e-3), True)
    assert [(event.type, event.other) for event in target.collisions] == [("enter", bullet)]
    bullet.add_impulse((1, 0, 0))  # it presses on, in the same contact
    world.step()
    assert (target.impact.sequence, target.impact.impulse) == (1, close_to(75, 1e-2))


def test_two_ccd_bodies_meet_head_on(world):
    ball = Shape.sphere(0.05)
    pair = [world.create_body(ball, (x, 0, 0), ccd=True, velocity=(-100 * x, 0, 0), **FREE) for x in (-1, 1)]
    world.step()
    assert [body.position[0] for body in pair] == close_to([-0.05, 0.05], 0.01)
    assert [body.velocity[0] for body in pair] == close_to([0, 0], 1e-6)


def test_binding_writes_only_on_sync(world):
    body, sprite = add_cube(world, user_data="old"), SimpleNamespace()
    with refused(world, "not-bound"):
        body.sync()
    body.bind(sprite, use_as_user_data=False)
    world.step()
    assert (vars(sprite), body.user_data, body.bound) == ({}, "old", sprite)
    body.sync()
    assert (sprite.position, sprite.rotation) == body.transform
    body.bind(sprite)
    body.unbind()
    assert (body.user_data, body.bound) == (sprite, None)
    body.bind(object())
    with refused(world, "cannot-sync"):
        body.sync()


def test_a_stale_handle_never_touches_its_slots_new_owner(world):
    old = add_cube(world, user_data="old", impact_threshold=0, ccd=True)
    old.bind(SimpleNamespace())
    old.destroy()
    new = add_cube(world, x=7)
    assert (old.is_valid, new.is_valid, old == new) == (False, True, False)
    assert (new.user_data, new.bound, new.impact_threshold, new.ccd) == (None, None, None, False)
    old.destroy()
    for name in dir(Body):
        if not name.startswith("_") and name not in ("destroy", "handle", "is_valid", "world"):
            with refused(world, "stale-body", "destroyed"):
                member = getattr(old, name)
                member(*[(0, 0, 0)] * {"set_transform": 2}.get(name, name.startswith(("add_", "move_", "bind"))))
    with refused(world, "stale-body"):
        old.position = (1, 1, 1)
    with refused(world, "stale-body"):
        world.body(old.handle)


def test_handles_to_one_body_are_equal(world):
    body = add_cube(world)
    assert {body, world.body(body.handle), world.bodies[0], world.raycast((0, 0, 5), (0, 0, 0)).body} == {body}
    assert body != add_cube(World())


def test_closing_can_be_repeated_and_ends_everything():
    with World() as world:
        body = add_cube(world)
    world.close()
    body.destroy()
    assert (world.is_closed, body.is_valid, repr(body)) == (True, False, f"<Body {body.handle}, destroyed>")
    for call in (world.step, lambda: world.update(1), lambda: body.position, lambda: add_cube(world)):
        with pytest.raises(StaleHandleError, match="closed") as caught:
            call()
        assert isinstance(caught.value, JoltAssetsError)
