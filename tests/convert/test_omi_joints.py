"""Joints from `OMI_physics_joint`, in the current spelling and in the older one."""

import math

import pytest

from tests.convert.omi import STATIC, OmiFile
from tests.convert.physics import ALL, lock
from tests.convert.test_omi_bodies import NOTE, WARNING

PIN = {"linearAxes": ALL}


@pytest.fixture
def gltf():
    return OmiFile()


@pytest.fixture
def joined(gltf, physics):
    """The joint that some limits and drives give, between a post and a door."""

    def run(limits, *codes, drives=()):
        gltf.body("Door", end := gltf.node("End"))
        gltf.body("Post", gltf.node("It", joint=gltf.joint(end, *limits, drives=drives)), motion=STATIC)
        (joint,) = physics(*codes).joints
        assert (joint.body_a, joint.body_b) == ("door", "post")
        return joint

    return run


@pytest.mark.parametrize(
    ("limits", "codes", "kind"),
    [
        ([lock("linear", angularAxes=ALL)], [], "weld"),
        ([lock("linear", angularAxes=[], stiffness=-1)], [], "ball"),
        ([lock("linear", stiffness=math.inf), lock("angular", [0, 1])], [], "hinge"),
        ([lock("linear", stiffness=0.3, damping=1)], [NOTE], "ball"),  # Godot's pin, and no slack spring
        ([lock("linear", stiffness=300)], [], "spring"),
        ([lock("linear", high=2, stiffness=0.5)], [], "rope"),
    ],
)
def test_limits_add_up_to_a_joint(joined, limits, codes, kind):
    assert joined(limits, *codes).type == kind


def test_a_drive_with_only_a_speed_is_a_motor(joined):
    drive = {"type": "angular", "mode": "force", "axis": 2, "velocityTarget": 3, "maxForce": 5}
    motor = joined([lock("linear"), lock("angular", [0, 1])], drives=[drive]).motor
    assert (motor.speed, motor.max_effort) == (3, 5)


@pytest.mark.parametrize(
    ("constraints", "kind", "limits"),
    [
        ([PIN], "ball", None),
        ([{**PIN, "angularAxes": ALL}], "weld", None),
        ([{**PIN, "angularAxes": ALL}, {"angularAxes": [1], "upperLimit": math.pi / 2}], "hinge", (0, 90)),
        ([{**PIN, "angularAxes": ALL}, {"linearAxes": [0], "lowerLimit": -1, "upperLimit": 2}], "slider", (-1, 2)),
    ],
)
def test_an_older_joint_holds_its_bodies_where_it_stands(gltf, physics, constraints, kind, limits):
    post, door = gltf.body("Post", motion=STATIC), gltf.body("Door", translation=[3, 0, 0])
    gltf.older_joint("It", post, door, *constraints, translation=[1, 2, 0])
    (joint,) = physics().joints
    assert (joint.name, joint.type, getattr(joint, "limits", None), joint.collide) == ("It", kind, limits, False)
    assert (joint.body_a, joint.anchor_a, joint.body_b, joint.anchor_b) == ("door", (-2, 0, 2), "post", (1, 0, 2))


def test_an_older_joint_may_be_above_its_bodies_or_on_the_world(gltf, physics):
    ball, hook = gltf.body("Ball"), gltf.node("Hook", motion=STATIC)
    gltf.json["nodes"][gltf.older_joint("Above", ball, hook, PIN)]["children"] = [ball]
    gltf.older_joint("Pinned", -1, ball, PIN)
    gltf.outside.add(elsewhere := gltf.body("Elsewhere"))
    gltf.older_joint("Lost", elsewhere, ball, PIN)
    assert [(joint.body_a, joint.body_b) for joint in physics(WARNING).joints] == [(None, "root"), ("root", None)]
