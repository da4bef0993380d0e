"""Joints from other tools' glTF physics, against values worked out by hand from the extension's text."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets_runtime import World
from tests.convert.physics import lock, turn

BOTH_WAYS = pytest.mark.parametrize(("mirror_x", "x"), [(True, -1), (False, 1)])
ABOUT_Y = (lock("linear"), lock("angular", [0, 2]))
ALONG_X = (lock("angular"), lock("linear", [1, 2]))


@pytest.fixture
def joined(gltf, physics):
    """A 6 kg metre cube at (1, 0, 0), whose inertia is 1 kg·m², joined to the world at its centre."""

    def run(*limits, codes=(), drives=(), end=None, mirror_x=False):
        connected = gltf.node("End", **(end or {}))
        gltf.node(
            "Cube", connected, motion={"mass": 6, "gravityFactor": 0}, collider=gltf.volume(), translation=[1, 0, 0]
        )
        gltf.node("Joint", joint=gltf.joint(connected, *limits, drives=drives), translation=[1, 0, 0])
        return physics(*codes, mirror_x=mirror_x)

    return run


def drive(kind, axis, mode="force", **fields):
    return {"type": kind, "axis": axis, "mode": mode, **fields}


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ([lock("linear"), lock("angular")], {"type": "weld"}),
        ([lock(kind, [axis]) for kind in ("linear", "angular") for axis in range(3)], {"type": "weld"}),
        ([lock("linear", low=None)], {"type": "ball"}),
        ([lock("linear"), lock("angular", [1], -math.pi, math.pi)], {"type": "ball"}),
        (ABOUT_Y, {"type": "hinge", "limits": None, "axis_b": (0, 0, 1)}),
        ([*ABOUT_Y, lock("angular", [1], -math.pi / 6, math.pi / 2)], {"type": "hinge", "limits": (-30, 90)}),
        ([*ABOUT_Y, lock("angular", [1], 0, None)], {"type": "hinge", "limits": (0, 180)}),
        ([*ABOUT_Y, lock("angular", [1], -7, 7)], {"type": "hinge", "limits": None}),
        ([lock("linear"), lock("angular", [0]), lock("angular", [1])], {"type": "hinge", "axis_b": (0, -1, 0)}),
        ([*ALONG_X, lock("linear", [0], -1, 2)], {"type": "slider", "limits": (-1, 2), "axis_a": (1, 0, 0)}),
        ([*ALONG_X, lock("linear", [0], -1, 2), lock("linear", [0], None, 1)], {"limits": (-1, 1)}),
        ([*ALONG_X, lock("linear", [0], 2, 2)], {"type": "weld", "anchor_b": (3, 0, 0)}),
        ([lock("linear", low=None, high=3)], {"type": "rope", "length": (0, 3), "spring": None}),
        ([lock("linear", high=1), lock("linear", high=5, stiffness=9)], {"length": (0, 1), "spring": None}),
        ([lock("linear", high=1), lock("linear", [0], -3e38, 3e38)], {"type": "rope", "length": (0, 1)}),
        (
            [*ALONG_X, lock("linear", [0], -1, 2), lock("linear", [0], 1, 1, stiffness=24 * math.pi**2)],
            {"limits": (-1, 2), "drive": {"target": 1, "frequency": 1, "damping": 0, "max_effort": 1e9}},
        ),
        (
            [*ABOUT_Y, lock("angular", [1], stiffness=16 * math.pi**2, damping=4 * math.pi)],
            {"type": "hinge", "drive": {"target": 0, "frequency": 2, "damping": 0.5, "max_effort": 1e9}},
        ),
        ([lock("linear", low=2, high=2)], {"type": "spring", "length": (2, 2), "spring": None}),
        (
            [lock("linear", stiffness=24 * math.pi**2, damping=6 * math.pi)],
            {"type": "spring", "length": (0, 0), "spring": {"frequency": 1, "damping": 0.25}},
        ),
    ],
)
def test_limits_add_up_to_a_joint(joined, limits, expected):
    (joint,) = joined(*limits).joints
    assert joint.model_dump(include=set(expected)) == expected
    assert (joint.body_a, joint.body_b, joint.anchor_a, joint.collide) == ("root", None, (1, 0, 0), False)


@pytest.mark.parametrize(
    ("limits", "kinds"),
    [
        ([], []),
        ([lock("linear", [1])], []),
        ([lock("linear", [1, 2]), lock("angular", [1, 2])], []),
        ([lock("linear"), lock("angular", [0, 2], 0, 0.5)], ["ball"]),
        ([lock("linear"), lock("angular", [1])], ["ball"]),
        ([*ABOUT_Y, lock("angular", [1], -1, 1, stiffness=5)], ["hinge"]),
        ([*ABOUT_Y, lock("angular", [1], 1, -1)], ["hinge"]),
        ([*ABOUT_Y, lock("angular", [1], stiffness=0, damping=5)], ["hinge"]),
        ([lock("linear", high=2), lock("linear", low=1, high=1, stiffness=5)], ["spring"]),
        ([*ABOUT_Y, lock("angular", [1], 0.5, 1)], ["hinge"]),
    ],
)
def test_what_does_not_map_is_reported(joined, limits, kinds):
    assert [joint.type for joint in joined(*limits, codes=["not-converted"]).joints] == kinds


@pytest.mark.parametrize("mirror_x", [True, False])
def test_a_hinge_that_starts_open_is_measured_from_there(joined, mirror_x):
    spring = drive("angular", 1, positionTarget=0, stiffness=1)
    limits = lock("angular", [1], 0, math.pi / 2)
    (hinge,) = joined(*ABOUT_Y, limits, drives=[spring], end={"rotation": turn("y", 30)}, mirror_x=mirror_x).joints
    assert (hinge.limits, hinge.drive.target) == ((-30, 60), -30)


def test_a_target_past_a_limit_pulls_towards_that_limit(joined):
    spring = drive("angular", 1, positionTarget=4, stiffness=1)
    (hinge,) = joined(*ABOUT_Y, lock("angular", [1], 0, 3), drives=[spring], codes=["drive-target-clamped"]).joints
    assert hinge.drive.target == 180


@pytest.mark.parametrize("scale", [[-1, 1, 1], [1, -1, 1], [1, 1, -1]])
def test_one_mirrored_end_does_not_turn_a_hinge_over(joined, scale):
    (hinge,) = joined(*ABOUT_Y, lock("angular", [1], 0, math.pi / 2), end={"scale": scale}).joints
    assert (hinge.axis_a, hinge.axis_b, hinge.limits) == ((0, 0, 1), (0, 0, 1), (0, 90))


def test_a_weld_whose_frames_are_turned_apart_is_reported(joined):
    document = joined(lock("linear"), lock("angular"), end={"rotation": turn("y", 30)}, codes=["not-converted"])
    assert document.joints[0].type == "weld"


@pytest.mark.parametrize(
    ("limits", "given", "codes", "expected"),
    [
        (
            ABOUT_Y,
            drive("angular", 1, positionTarget=math.pi / 2, stiffness=16 * math.pi**2, damping=4 * math.pi, maxForce=7),
            [],
            {"drive": {"target": 90, "frequency": 2, "damping": 0.5, "max_effort": 7}},
        ),
        (
            ALONG_X,
            drive("linear", 0, positionTarget=1, stiffness=24 * math.pi**2),
            [],
            {"drive": {"target": 1, "frequency": 1, "damping": 0, "max_effort": 1e9}},
        ),
        (
            ALONG_X,
            drive("linear", 0, "acceleration", positionTarget=1, stiffness=4, velocityTarget=2, damping=4, maxForce=3),
            [],
            {"drive": {"target": 3, "frequency": 0.31831, "damping": 1, "max_effort": 3}},
        ),
        (
            ABOUT_Y,
            drive("angular", 1, velocityTarget=-2, damping=99, maxForce=5),
            [],
            {"motor": {"speed": -2, "max_effort": 5}},
        ),
        (
            ALONG_X,
            drive("linear", 0, "acceleration", velocityTarget=2, damping=3),
            ["physics-approximated"],
            {"motor": {"speed": 2, "max_effort": 36}},
        ),
        (ABOUT_Y, drive("angular", 1, velocityTarget=0, damping=99, maxForce=5), [], {"friction": 5, "motor": None}),
        (ABOUT_Y, drive("angular", 1, velocityTarget=0, damping=99), ["not-converted"], {"friction": 0, "motor": None}),
        (ABOUT_Y, drive("angular", 1, damping=0.5, maxForce=1e6), ["not-converted"], {"friction": 0}),
        (ABOUT_Y, drive("angular", 1, damping=10, maxForce=5), ["physics-approximated"], {"friction": 5}),
        (
            ABOUT_Y,
            drive("angular", 1, velocityTarget=3, damping=0.5, maxForce=1e6),
            ["physics-approximated"],
            {"motor": {"speed": 3, "max_effort": 1.5}},
        ),
        (ABOUT_Y, drive("angular", 0, velocityTarget=1, damping=99), ["not-converted"], {"motor": None}),
        (ABOUT_Y, drive("angular", 1, "magic", velocityTarget=1, damping=9), ["not-converted"], {"motor": None}),
    ],
)
def test_drives(joined, limits, given, codes, expected):
    (joint,) = joined(*limits, drives=[given], codes=codes).joints
    assert joint.model_dump(include=set(expected)) == expected


@BOTH_WAYS
@pytest.mark.parametrize("is_connected", [True, False])
def test_a_drive_moves_the_connected_node_relative_to_the_joints_own(gltf, physics, is_connected, mirror_x, x):
    """A positive turn about glTF's Y takes X towards −Z, which is the asset's +Y."""
    for name, limits, kind, axis, target in (
        ("Door", ABOUT_Y, "angular", 1, math.pi / 2),
        ("Drawer", ALONG_X, "linear", 0, 2),
    ):
        spring = drive(kind, axis, "acceleration", positionTarget=target, stiffness=900, damping=60)
        at = {"translation": [0, 5 * axis, 0]}
        body = {"motion": {"mass": 1}, "collider": gltf.volume()}
        connected = gltf.node(name if is_connected else f"{name} pin", **at, **(body if is_connected else {}))
        own = {"joint": gltf.joint(connected, *limits, drives=[spring]), **({} if is_connected else body)}
        gltf.node(f"{name} pin" if is_connected else name, **at, **own)
    world = World()
    bodies = world.instantiate(physics(mirror_x=mirror_x)).bodies
    for _ in range(30):
        world.step()
    way = 1 if is_connected else -1
    assert Rotation.from_quat(bodies["door"].rotation).apply([x, 0, 0]) == pytest.approx([0, way, 0], abs=0.02)
    assert np.array(bodies["drawer"].position) == pytest.approx([2 * way * x, 0, 0], abs=0.02)


def test_an_end_on_a_static_collider_is_on_that_body_alone(gltf, physics):
    end = gltf.node("End")
    door = gltf.node("Door", end, motion={}, collider=gltf.volume())
    post = gltf.node(
        "Post", gltf.node("Hinge", joint=gltf.joint(end, *ABOUT_Y, enableCollision=True)), collider=gltf.volume()
    )
    pin = gltf.node("Pin", joint=gltf.joint(end, lock("linear", high=1)))
    gltf.node("Level", door, post, pin, gltf.node("Floor", collider=gltf.volume()))
    document = physics()
    assert [(joint.body_a, joint.body_b, joint.collide) for joint in document.joints] == [
        ("door", "post", True),
        ("door", None, False),
    ]
    assert [shape.name for shape in document.shapes] == ["Floor"]


def test_joints_without_two_bodies_are_reported(gltf, physics):
    gltf.node("Solid", motion={}, collider=gltf.volume())
    gltf.outside.add(elsewhere := gltf.node("Elsewhere"))
    gltf.node("Lost", joint=gltf.joint(elsewhere, lock("linear")))
    gltf.node("Pointless", joint=gltf.joint(gltf.node("Nothing"), lock("linear")))
    assert physics(*["not-converted"] * 2).joints == []


def test_joints_through_a_body_with_no_collider_hold(gltf, physics):
    """A universal joint, whose cross is a body with no collider."""
    shaft_end = gltf.node("ShaftEnd", translation=[-1, 0, 0])
    gltf.node("Shaft", shaft_end, motion={"mass": 2}, collider=gltf.volume(size=[2, 0.2, 0.2]), translation=[1, 0, 0])
    cross = gltf.node("Cross", gltf.node("Inner", joint=gltf.joint(shaft_end, *ABOUT_Y)), motion={"mass": 1})
    gltf.node("Outer", joint=gltf.joint(cross, lock("linear"), lock("angular", [0, 1])))
    document = physics("physics-approximated")
    assert [(joint.body_a, joint.body_b) for joint in document.joints] == [("shaft", "cross"), ("cross", None)]
    assert [(layer.key, layer.ignores) for layer in document.layers] == [("no_collision", ["default", "no_collision"])]
    world = World()
    shaft = world.instantiate(document).bodies["shaft"]
    for _ in range(30):
        world.step()
    assert (np.linalg.norm(shaft.position), shaft.position[2] < -0.5) == (pytest.approx(1, abs=0.03), True)


def test_joints_through_a_node_on_no_body_are_reported(gltf, physics):
    first = gltf.node("First", motion={}, collider=gltf.volume())
    middle = gltf.node("Middle", joint=gltf.joint(first, lock("linear")))
    gltf.node("Last", motion={}, collider=gltf.volume(), joint=gltf.joint(middle, lock("linear")))
    assert [(joint.body_a, joint.body_b) for joint in physics("not-converted").joints] == [
        (None, "last"),
        ("first", None),
    ]
