"""Joints from an artist's own properties."""

import itertools

import numpy as np
import pytest

from jolt_assets import save
from jolt_assets_runtime import World
from tests.convert.modelling import box, thing
from tests.loaders.running import Job, in_loader

STEPS = 90
SLAB = box((1, 0.1, 0.1))
WEIGHTLESS = {"motion": "dynamic", "gravity_factor": 0, "shape": "box"}


def door(name="Door", *children, at=(1, 0, 0), **properties):
    return thing(name, SLAB, *children, at=at, **{**WEIGHTLESS, **properties})


def post(name="Post", at=(0, 0, 0)):
    return thing(name, box((0.2, 0.2, 2)), at=at, shape="box")


def hinge(name="Hinge", a="Door", b="Post", **properties):
    return thing(name, None, **{"joint": "hinge", "joint_body_a": a, "joint_body_b": b, **properties})


def ends(document):
    return [(joint.body_a, joint.body_b) for joint in document.joints]


def final_places(document):
    world = World()
    bodies = world.instantiate(document).bodies
    for _ in range(STEPS):
        world.step()
    return {key: body.position for key, body in bodies.items()}


MOTIONS = [
    ({"turn": (0, -90, 0), "joint_motor": 3, "joint_limits": "0, 90"}, (0, 1, 0)),
    ({"joint_axis": "-Y", "joint_drive": 90}, (0, 0, 1)),
    ({"joint": "slider", "turn": (0, 90, 0), "joint_motor_speed": 2, "joint_limits": [-1, 0.5]}, (1.5, 0, 0)),
    ({"joint": "slider", "joint_axis": [-1, 1, 0], "joint_drive_target": 2**0.5}, (0, 1, 0)),
]


def rigs():
    """Each motion under each scale of its parent, and where its door must end up, by the door's key."""
    things, goals = [], {}
    for index, ((properties, goal), scale) in enumerate(
        itertools.product(MOTIONS, [(1, 1, 1), (-2, 2, 2), (1, 1, -1)])
    ):
        at = (0, 10 * index, 0)
        things.append(thing(f"Rig{index}", None, post(), door(), hinge(**properties), at=at, scale=scale))
        # A slider's travel is in metres, whatever the scale.
        stretch = np.sign(scale) if properties.get("joint") == "slider" else scale
        goals[f"rig{index}_door"] = np.add(at, (scale[0], 0, 0)) + np.subtract(goal, (1, 0, 0)) * stretch
    return things, goals


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize("engine", ["runtime", pytest.param("jolt", marks=pytest.mark.jolt)])
def test_a_body_moves_as_it_was_drawn(document, tmp_path, engine, mirror_x):
    things, goals = rigs()
    made = document(*things, mirror_x=mirror_x)
    if engine == "jolt":
        save(made, tmp_path / "rigs.json")
        last = in_loader({"rigs": Job(tmp_path / "rigs.json", STEPS, is_traced=False)}, tmp_path)["rigs"]["last"]
        places = {key: body["position"] for key, body in last["bodies"].items()}
    else:
        places = final_places(made)
    for key, goal in goals.items():
        assert np.multiply(places[key], (-1 if mirror_x else 1, 1, 1)) == pytest.approx(goal, abs=0.06), key


def test_a_motor_without_an_effort_lifts_its_body(document):
    lifting = hinge(joint_axis="-Y", joint_motor=3, joint_limits=[0, 90])
    made = document(post(), door(gravity_factor=1, mass=80), lifting)
    assert final_places(made)["door"] == pytest.approx((0, 0, 1), abs=0.05)


def test_every_field(document):
    drive = {"target": 10, "max_effort": 5, "frequency": 2, "damping": 0.3}
    typed = {f"joint_drive_{name}": value for name, value in drive.items()}
    made = document(
        post(),
        door(),
        hinge(joint_limits=[-5, 40], joint_friction=2, joint_collide=True, key="main", **typed),
        hinge("Rope", joint="Rope", joint_length=3, joint_spring_frequency=4, joint_spring_damping=0.1),
        hinge("Weld", joint="fixed"),
    )
    first, rope, weld = made.joints
    assert (first.key, first.limits, first.friction, first.collide) == ("main", (-5, 40), 2, True)
    assert first.drive.model_dump() == drive
    assert (rope.length, rope.spring.frequency, rope.spring.damping, weld.type) == ((0, 3), 4, 0.1, "weld")


@pytest.mark.parametrize(
    "names",
    [
        {"joint_body_a": "Big Door", "joint_body_b": "UBX_Post"},
        {"joint_body_a": "gate", "joint_body_b": "post"},
        {"body_a": {"name": "Big Door", "type": "Object"}, "body_b": "Post"},
    ],
)
def test_ways_to_name_a_body(document, names):
    things = door("Big Door", key="gate"), thing("Post", box()), post("UBX_Post"), thing("Floor-col", box())
    made = document(*things, thing("Hinge", None, joint="hinge", **names))
    assert ends(made) == [("gate", "post")]
    assert [shape.name for shape in made.shapes] == ["Floor-col"]  # which the door must go on colliding with


@pytest.mark.parametrize("world", [{}, {"joint_body_b": ""}, {"joint_body_b": None}, {"joint_body_b": "World"}])
def test_an_end_that_is_left_out_is_the_world(document, world):
    pivot = thing("Hinge", None, at=(-0.5, 0, 0), joint="hinge", joint_body_a="Door", **world)
    made = document(door("Door", pivot), origin="prop")
    assert (ends(made), made.joints[0].anchor_b) == ([("root", None)], (-0.5, 0, 0))


@pytest.mark.parametrize(("name", "key"), [("Post", "post"), ("root", "root")])
def test_the_moving_body_that_a_joint_is_on_can_go_unnamed(document, name, key):
    own = {"joint": "hinge", "joint_body_b": name}
    assert ends(document(post(), door(**own))) == [("door", key)]
    assert ends(document(post(), door("Door", thing("Hinge", None, **own)))) == [("door", key)]


def test_an_empty_that_names_nothing_holds_its_parent(document):
    assert ends(document(door("Door", thing("Pin", None, joint="ball")))) == [("root", None)]


@pytest.mark.parametrize(("own", "far"), [((0, 0, 3), (0.5, 0, 0)), ((0.5, 0, 0), (0, 0, 3))])
def test_each_anchor_of_a_rope_goes_to_the_body_that_it_is_at(document, own, far):
    rope = hinge("Rope", b="", joint="rope", at=own)
    (joint,) = document(door(), rope, thing("End", None, at=far, end_of="Rope")).joints
    assert (joint.anchor_a, joint.anchor_b) == ((0.5, 0, 0), (0, 0, 3))


def test_a_rope_without_a_second_object_leads_to_the_middle_of_its_body(document):
    (joint,) = document(door(), hinge(a="", b="Door", joint="spring", at=(0, 0, 3))).joints
    assert (joint.anchor_a, joint.anchor_b) == ((0, 0, 3), (1, 0, 0))


def test_each_instance_of_a_collection_is_joined_within_itself(converted):
    instances = [thing(name, None, post(), door(), hinge(b=""), at=(0, y, 0)) for y, name in enumerate("AB")]
    (made,) = converted(*instances).documents
    assert ends(made) == [("a_door", None), ("b_door", None)]


def test_a_copy_follows_the_bodies_that_were_copied_with_it(converted):
    things = [post(), door(), hinge(), hinge("Hinge.001", at=(0, 0, 0.5))]
    things += [post("Post.001", (0, 4, 0)), door("Door.001", at=(1, 4, 0))]
    things += [hinge("Hinge.002", at=(0, 4, 0)), hinge("Hinge.003", at=(0, 4, 0.5))]
    result = converted(*things)
    assert ends(result.documents[0]) == [("door", "post")] * 2 + [("door_001", "post_001")] * 2
    assert [finding.code for finding in result.findings] == ["repaired-property"] * 4


def test_evenly_spaced_copies_with_joints_of_their_own_are_left_alone(document):
    planks = door("Plank", at=(0, 0, 0)), door("Plank.001")
    places = [("Plank", -0.5), ("Plank", 0.5), ("Plank.001", 0.5), ("Plank.001", 1.5)]
    pins = [hinge(f"Pin{index}", a=name, b="", at=(x, 0, 0)) for index, (name, x) in enumerate(places)]
    assert [a for a, _ in ends(document(*planks, *pins))] == ["plank"] * 2 + ["plank_001"] * 2


def test_a_mesh_without_a_collider_is_the_world_unless_its_collider_is_the_body(document):
    lid = thing("Lid", SLAB, thing("UBX_Lid", SLAB, **WEIGHTLESS))
    made = document(thing("Post", box(), door()), hinge(), lid, hinge("Pin", a="Lid"))
    assert ends(made) == [("door", None), ("lid", None)]


def test_split_keeps_joined_props_together_and_holds_them_back_together(converted):
    things = post(), door(), thing("UBX_Crate", box())
    whole = converted(*things, hinge(), split=True)
    assert [(made.name, len(made.joints)) for made in whole.documents] == [("Crate", 0), ("Door", 1)]
    broken = converted(*things, hinge(b="Pots"), split=True)
    assert [made.name for made in broken.documents] == ["Crate", "Post"]


@pytest.mark.parametrize(
    ("extra", "code", "words"),
    [
        (hinge(a="Dor"), "bad-property", 'Did you mean "Door"?'),
        (hinge(a=3), "bad-property", "the name of an object"),
        (hinge(a="Knob"), "bad-property", "belongs to a control"),
        (hinge(joint="hindge"), "unknown-type", 'Did you mean "hinge"?'),
        (hinge(joint_motor_max_effort=3), "bad-property", "needs a jolt_joint_motor_speed"),
        (hinge(joint_axis=[0, 0, 0]), "bad-property", "no direction"),
        (hinge(joint_limits=[10, 90]), "joint-range", "starts at angle 0"),
        (hinge(joint="ball", joint_limits=[0, 1]), "unused-property", "this type of joint"),
        (hinge(a="Post", b=""), "not-converted", "neither of its bodies moves"),
        (hinge(b="Door"), "not-converted", "on one body"),
        (thing("Hinge", None, joint_body_a="Door"), "unused-property", "needs a jolt_joint."),
        (thing("Hinge", None, end_of="Post"), "bad-property", "has no jolt_joint"),
    ],
)
def test_mistakes(converted, extra, code, words):
    result = converted(post(), door(), thing("Knob", box(), at=(5, 0, 0), type="knob"), extra)
    (finding,) = (finding for finding in result.findings if finding.severity != "note")
    assert (finding.code, finding.message[:8]) == (code, '"Hinge":')
    assert words in f"{finding.message} {finding.hint}"
