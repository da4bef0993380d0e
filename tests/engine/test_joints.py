"""Joints: how they move, change and end."""

import itertools
import math

import numpy as np
import pytest

from jolt_assets import Document, load
from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets.models import BallJoint, HingeJoint, RopeJoint, Settings, SliderJoint, SpringJoint, WeldJoint
from jolt_assets_runtime import Shape, StaleHandleError, World
from tests.engine.helpers import BALL, CUBE, FREE, G, add_cube, add_floor, close_to, refused, run
from tests.support import documents as make
from tests.support.cli import SAMPLES

UPRIGHT = {"axis_a": (0, 0, 1), "axis_b": (0, 0, 1)}
DRIVE = {"max_effort": 1e6, "frequency": 8, "damping": 1}


def test_a_chain_of_twenty_links_never_stretches_by_two_percent(world):
    link, above, longest = Shape.capsule(0.04, 0.25), None, 0
    for number in range(20):
        body = world.create_body(link, (0, 0, -0.125 - 0.25 * number), motion="dynamic")
        world.create_joint(BallJoint(anchor_a=(0, 0, 0.125), anchor_b=(0, 0, -0.125 * bool(above))), body, above)
        above = body
    while body.is_active and world.time < 5:
        world.step()
        longest = max(longest, 0.125 - body.position[2])
    assert 5 < longest < 5 * 1.02
    assert not any(body.is_active for body in world.bodies)


@pytest.mark.parametrize("model", [BallJoint, HingeJoint, WeldJoint])
def test_anchors_that_start_apart_are_pulled_together_without_speed(world, model):
    body = world.create_body(CUBE, (1, 0, 0), **FREE)
    joint = world.create_joint(model(), body)
    world.step()
    assert math.dist(*joint.anchors) == close_to(0.8**2)
    run(world, 29)
    assert (body.position, body.velocity) == (close_to((0, 0, 0), 1e-5), close_to((0, 0, 0)))


def test_a_weld_keeps_the_first_rotation_whatever_its_axes(world):
    body = world.create_body(CUBE, rotation=(10, 20, 30), motion="dynamic", angular_velocity=(1, 2, 3))
    world.create_joint(WeldJoint(axis_a=(1, 0, 0)), body)
    run(world, 10)
    assert body.rotation_euler == close_to((10, 20, 30), 1e-6)


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 0, -1)])
def test_a_hinges_axes_are_brought_in_line(world, axis):
    body = world.create_body(CUBE, allow_sleeping=False, **FREE)
    joint = world.create_joint(HingeJoint(axis_a=axis, axis_b=(0, 0, 5)), body)
    run(world, 40)
    assert rotation_matrix(body.rotation) @ axis == close_to((0, 0, 1), 1e-5)
    assert joint.value == close_to(0, 1e-3)


def test_settings_are_copied_in_and_out_with_the_measured_length(world):
    body = add_cube(world, z=-3)
    given = RopeJoint(anchor_a=(0, 0, 0.5))
    rope, spring = world.create_joint(given, body), world.create_joint(SpringJoint(), None, body)
    given.anchor_a = rope.settings.anchor_a = (9, 9, 9)
    assert (given.length, rope.settings.length, spring.settings.length) == (None, (0, 2.5), (3, 3))
    assert (rope.settings.anchor_a, rope.type, rope.value) == ((0, 0, 0.5), "rope", 2.5)
    assert (rope.body_a, rope.body_b, spring.body_a, spring.body_b) == (body, None, None, body)
    assert world.joints == (rope, spring)


def test_a_motor_and_a_drive_change_while_running(world):
    wheel = world.create_body(CUBE, **FREE)
    hinge = world.create_joint(HingeJoint(**UPRIGHT), wheel)
    run(world, 31)
    assert not wheel.is_active
    hinge.update(motor={"speed": 2, "max_effort": 1e6})
    world.step()
    assert wheel.angular_velocity == close_to((0, 0, 2))
    hinge.update(motor={"speed": -1})
    world.step()
    assert wheel.angular_velocity == close_to((0, 0, -1))
    hinge.update(drive={"target": 170, **DRIVE})
    run(world, 30)
    assert (hinge.value, hinge.settings.motor) == (close_to(170, 0.01), None)
    hinge.update(drive={"target": -170})
    world.step()
    assert wheel.angular_velocity[2] > 0  # the short way round
    hinge.update(limits=(-10, 120), drive={"target": 160})
    run(world, 40)
    assert hinge.value == close_to(120, 0.01)


def test_friction_limits_and_lengths_change_while_running(world):
    block, bob = add_cube(world, z=0, mass=1, linear_damping=0), add_cube(world, x=5, z=-1, mass=1)
    slider = world.create_joint(SliderJoint(friction=10, **UPRIGHT), block)
    rope = world.create_joint(RopeJoint(anchor_b=(5, 0, 0)), bob)
    run(world, 31)
    assert (slider.value, rope.value, block.is_active) == (close_to(0), close_to(1), False)
    slider.update(friction=4.81, limits=(-0.5, 0))
    rope.update(length=(0, 2), spring={"frequency": 2, "damping": 1})
    run(world, 6)
    assert block.velocity[2] == close_to(-0.5)
    run(world, 120)
    assert (slider.value, rope.value) == (close_to(-0.5, 1e-4), close_to(2 + G / (4 * math.pi) ** 2, 1e-3))


def test_setting_the_same_motor_again_does_not_keep_bodies_awake(world):
    body = world.create_body(CUBE, **FREE)
    hinge = world.create_joint(HingeJoint(), body)
    for _ in range(32):
        hinge.update(motor={"speed": 0, "max_effort": 1})
        world.step()
    assert not body.is_active


def test_only_the_joined_pair_does_not_collide(world):
    a, b, c = (world.create_body(BALL, (x, 0, 0), **FREE) for x in (0, 0.4, 0.8))
    first = world.create_joint(RopeJoint(length=(0, 9)), a, b)
    world.create_joint(RopeJoint(length=(0, 9)), b, c)

    def touching():
        world.step()
        return {frozenset((event.body, event.other)) for event in world.collisions if event.type != "exit"}

    assert touching() == {frozenset((a, c))}
    first.update(collide=True)
    assert frozenset((a, b)) in touching()
    first.update(collide=False)
    assert frozenset((a, b)) not in touching()
    first.destroy()
    assert frozenset((a, b)) in touching()


def test_a_swept_body_passes_through_the_one_that_it_is_joined_to(world):
    wall = world.create_body(CUBE, (2, 0, 0))
    shot = world.create_body(Shape.sphere(0.05), velocity=(240, 0, 0), ccd=True, **FREE)
    world.create_joint(RopeJoint(length=(0, 99)), shot, wall)
    world.step()
    assert shot.position == close_to((4, 0, 0))


def test_joined_bodies_sleep_and_wake_together(world):
    bodies = [world.create_body(BALL, (3 * x, 0, 0), **FREE) for x in range(3)]
    for a, b in itertools.pairwise(bodies):
        world.create_joint(RopeJoint(), a, b)
    bodies[2].allow_sleeping = False
    run(world, 40)
    assert all(body.is_active for body in bodies)
    bodies[2].allow_sleeping = True
    run(world, 31)
    assert not any(body.is_active for body in bodies)
    bodies[0].velocity = (-3, 0, 0)
    world.step()
    assert bodies[2].velocity == close_to((-1, 0, 0), 1e-4)


def test_moving_or_destroying_what_a_sleeper_hangs_from_wakes_it(world):
    hook, bob = world.create_body(BALL), add_cube(world, z=-5)
    rope = world.create_joint(RopeJoint(), bob, hook)
    run(world, 31)
    hook.position = (0, 0, 1)
    run(world, 70)
    assert (bob.position[2], bob.is_active) == (close_to(-4, 0.01), False)
    hook.destroy()
    assert (bob.is_active, rope.is_valid, world.joints) == (True, False, ())


@pytest.mark.parametrize("ending", ["joint", "body_a", "body_b", "world"])
def test_a_joint_ends_for_good(world, ending):
    a, b = add_cube(world), add_cube(world, x=3)
    joint = world.create_joint(BallJoint(), a, b)
    {"joint": joint.destroy, "body_a": a.destroy, "body_b": b.destroy, "world": world.close}[ending]()
    if ending != "world":
        assert world.create_joint(WeldJoint(), add_cube(world, x=9)) != joint
    joint.destroy()
    assert (joint.is_valid, repr(joint)) == (False, "<Joint 1, destroyed>")
    for name in ("value", "settings", "anchors", "body_a", "type"):
        with pytest.raises(StaleHandleError):
            getattr(joint, name)


def test_a_joint_survives_a_change_of_shape(world):
    body = add_cube(world, z=-1, angular_damping=5, linear_damping=5)
    joint = world.create_joint(BallJoint(anchor_a=(0, 0, 1)), body)
    run(world, 31)
    body.shape = Shape.box((0.5, 0.5, 0.5)).placed((1, 0, 0))
    assert (body.position, body.center_of_mass, body.mass) == ((0, 0, -1), close_to((1, 0, -1)), close_to(125))
    assert joint.value == close_to(0)
    run(world, 200)
    assert joint.value < 1e-3
    assert body.center_of_mass == close_to((0, 0, -math.sqrt(2)), 0.05)


def test_a_new_shape_collides_and_keeps_a_given_mass(world):
    floor, body = add_floor(world), add_cube(world, mass=7)
    run(world, 31)
    for size in (0.9, 0.8, 0.7, 0.6, 0.5):  # enough to have the table of shapes packed again
        body.shape = Shape.box((size, size, size))
    run(world, 60)
    assert (body.mass, body.position[2]) == (7, close_to(0.25, 0.021))
    assert world.raycast((0, 0, 2), (0, 0, -2)).position[2] == close_to(0.5, 0.021)
    with refused(world, "static-only-shape"):
        body.shape = Shape.plane()
    with refused(world, "bad-value"):
        floor.shape = "box"


def test_impossible_joints_are_refused(world):
    body, gone = add_cube(world), add_cube(world, x=3)
    gone.destroy()
    spoilt = HingeJoint()
    spoilt.anchor_a = (math.nan, 0, 0)
    for code, settings, ends in [
        ("same-body", BallJoint(), (body, body)),
        ("same-body", BallJoint(), (None, None)),
        ("foreign-body", BallJoint(), (body, add_cube(World()))),
        ("stale-body", BallJoint(), (gone, body)),
        ("bad-value", BallJoint(), ("door", None)),
        ("bad-value", {"type": "ball"}, (body, None)),
        ("bad-value", spoilt, (body, None)),
        ("bad-value", WeldJoint(anchor_a=(1e25, 0, 0)), (body, None)),
        ("bad-value", HingeJoint(limits=(10, 20)), (body, None)),
        ("bad-value", SliderJoint(axis_a=(0, 0, 0)), (body, None)),
        ("bad-value", RopeJoint(length=(2, 1)), (body, None)),
    ]:
        with refused(world, code):
            world.create_joint(settings, *ends)


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("wrong-joint", {"length": (0, 1)}),
        ("wrong-joint", {"anchor_a": (1, 0, 0)}),
        ("bad-value", {"friction": 1, "limits": (5, -5)}),
        ("bad-value", {"friction": math.inf}),
        ("bad-value", {"friction": object()}),
        ("bad-value", {"motor": {"sped": 3}}),
        ("bad-value", {"drive": {"target": 3}}),
        ("bad-value", {"motor": {"speed": 2}, "drive": {"target": 0, **DRIVE}}),
    ],
)
def test_an_impossible_change_is_refused(world, code, changes):
    hinge = world.create_joint(HingeJoint(motor={"speed": 1, "max_effort": 1}), add_cube(world))
    with refused(world, code):
        hinge.update(**changes)


def test_an_assets_pins_go_with_its_pose(world):
    pin = make.joint("hinge", key="pin", body_a=None, body_b="door", anchor_a=[0, 1, 0], anchor_b=[0, 1, 0])
    document = Document.model_validate(make.document(bodies=[make.body()], joints=[pin]))
    joint = world.instantiate(document, (10, 0, 0), (0, 0, 90)).joints["pin"]
    assert np.array(joint.anchors) == close_to(np.array([(9, 0, 0), (9, 0, 0)]))
    assert joint.settings.axis_a == close_to((-1, 0, 0))
    assert document.joints[0].anchor_a == (0, 1, 0)


@pytest.mark.parametrize(
    ("code", "fields"), [("bad-value", {"body_a": "nobody"}), ("same-body", {"body_b": "door"}), ("duplicate-key", {})]
)
def test_an_asset_with_a_broken_joint_adds_nothing(world, code, fields):
    joints = [make.joint(key="first"), make.joint(key="second" if fields else "first", **fields)]
    with refused(world, code):
        world.instantiate(Document.model_validate(make.document(bodies=[make.body()], joints=joints)))


def test_the_sample_door_closes_itself(world):
    bay = world.instantiate(load(SAMPLES / "loading_bay.json"))
    bay.bodies["crate"].destroy()
    bay.bodies["door"].add_impulse((0, -40, 0))
    run(world, 20)
    assert bay.joints["door_hinge"].value < -10
    run(world, 200)
    assert bay.joints["door_hinge"].value == close_to(0, 3)


def test_steps_of_changing_length_hold_a_load_still():
    world = World(Settings(stepping_mode="variable"))
    bob = add_cube(world, z=-1, allow_sleeping=False)
    world.create_joint(RopeJoint(), bob)
    for seconds in (0.01, 0.05, 0.002, 0.1):
        world.update(seconds)
        assert bob.position == close_to((0, 0, -1))
