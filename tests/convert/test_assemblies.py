"""Controls that ride on bodies and on each other, and those with shapes of their own."""

import numpy as np
import pytest

from jolt_assets_runtime import World
from tests.convert.modelling import box, joined, thing

WALLS = [
    ((0.04, 0.06, 0.004), (0, 0.03, 0.038)),
    ((0.004, 0.06, 0.036), (-0.018, 0.03, 0.018)),
    ((0.004, 0.06, 0.036), (0.018, 0.03, 0.018)),
    ((0.032, 0.004, 0.036), (0, 0.058, 0.018)),
]
SWITCH = thing("Arm", box((0.006, 0.006, 0.02), (0, 0, 0.01)), at=(0, 0.03, 0), type="switch", positions=3)
PANEL = thing("Panel", box((1, 1, 0.1), (0, 0, -0.051)))


def guard(*children, **properties):
    hollow = joined(*(box(*wall) for wall in WALLS))
    return thing("Guard", hollow, *children, type="lever", min_angle=0, max_angle=100, **properties)


def button(name="Fire", **properties):
    return thing(name, box((0.02, 0.02, 0.01)), type="button", **properties)


def throttle(*children, **properties):
    return thing("Throttle", box((0.03, 0.03, 0.2), (0, 0, 0.1)), *children, type="lever", **properties)


def door(name, *children, **properties):
    return thing(name, box(), *children, shape="box", **{"motion": "dynamic", **properties})


def parents(document):
    return {control.key: control.parent_body or control.parent_control for control in document.controls}


def settled(document, steps=40):
    world = World()
    controls = world.instantiate(document).controls
    for _ in range(steps):
        world.step()
    return {key: control.value for key, control in controls.items()}


def test_a_control_rides_on_the_control_that_it_is_parented_to(document):
    grip = thing("Grip", box((0.04, 0.04, 0.04)), button(at=(0, 0, 0.025)), at=(0, 0, 0.2))
    made = document(throttle(grip, at=(1, 0, 0), turn=(90, 0, 0)), mirror_x=True)
    assert parents(made) == {"fire": "throttle", "throttle": None}
    assert (made.controls[0].parent_control, made.controls[0].position) == ("throttle", (-1, -0.225, 0))


@pytest.mark.parametrize("by_name", [False, True])
def test_a_handle_on_each_of_two_doors(document, converted, by_name):
    named = [button("A", parent_body="Left", at=(0, 0, 1)), button("B", parent_body="right", at=(3, 0, 1))]
    own = [[], []] if by_name else [[button("A", at=(0, 0, 1))], [button("B", at=(0, 0, 1))]]
    things = [door("Left", *own[0]), door("Right", *own[1], at=(3, 0, 0)), *(named if by_name else ())]
    assert parents(document(*things, button("C", at=(9, 0, 0)))) == {"a": "left", "b": "right", "c": None}
    apart = converted(*things, split=True, origin="prop").documents
    assert [(made.body.motion, parents(made), made.controls[0].position) for made in apart] == [
        ("dynamic", {key: None}, (0, 0, 1)) for key in "ab"
    ]


def test_a_property_wins_over_the_parent(document):
    riders = button("A", parent_body="root", at=(1, 0, 0)), button("B", parent_control="", at=(2, 0, 0))
    made = document(door("Door", throttle(*riders)), button("C", parent_control="b"), thing("UBX_Floor", box()))
    assert parents(made) == {"a": None, "b": "throttle", "c": "b", "throttle": "door"}


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"parent_control": "Throtle"}, 'Did you mean "Throttle"?'),
        ({"parent_control": "Fire"}, "each would carry the other"),
        ({"parent_control": "Door"}, "Name it in jolt_parent_body"),
        ({"parent_body": "Throttle"}, "Name it in jolt_parent_control"),
        ({"parent_body": "Door", "parent_control": "Throttle"}, "it has both"),
    ],
)
def test_mistaken_parents(converted, properties, words):
    (finding,) = converted(door("Door"), throttle(), button(**properties)).findings
    assert (finding.code, finding.message[:7]) == ("bad-property", '"Fire":')
    assert words in f"{finding.message} {finding.hint}"


@pytest.mark.parametrize("mirror_x", [False, True])
def test_marked_walls_are_a_guards_shapes(document, mirror_x):
    walls = [thing(f"UBX_Guard_0{index}", box(size), at=at) for index, (size, at) in enumerate(WALLS)]
    made = document(PANEL, guard(*walls), SWITCH, mirror_x=mirror_x)
    cover = made.controls[1]
    world = World()
    world.instantiate(made)
    assert [shape.name for shape in made.shapes] == ["Panel"]
    assert (cover.position, [shape.type for shape in cover.shapes]) == ((0, 0, 0), ["box"] * 4)
    assert world.raycast((0, 0.04, 0.03), (0, 0.04, 1)).position == pytest.approx((0, 0.04, 0.036), abs=1e-5)
    assert settled(made) == pytest.approx({"arm": 0.5, "guard": 0}, abs=0.02)


def test_an_automatic_collider_keeps_a_guard_hollow(document):
    made = document(PANEL, guard(shape="auto"), SWITCH)
    assert len(made.controls[1].shapes) > 2
    assert settled(made) == pytest.approx({"arm": 0.5, "guard": 0}, abs=0.02)


@pytest.mark.parametrize("properties", [{}, {"shape": "convex"}])
def test_a_solid_guard_is_reported(converted, properties):
    (finding,) = converted(PANEL, guard(**properties), SWITCH).findings
    assert (finding.code, finding.message[:8], '"Arm"' in finding.message) == ("swallowed-control", '"Guard":', True)


def test_one_marked_collider_only_gives_the_size(document):
    assert document(throttle(thing("UCX_Throttle", box((0.1, 0.1, 0.2), (0, 0, 0.1))))).controls[0].shapes == []


def test_a_controls_shape_covers_the_meshes_below_it(document):
    bar = thing("Bar", box((0.2, 0.03, 0.03)), at=(0, 0, 0.2))
    label = thing("Label", box(), shape="none")
    (lever,) = document(throttle(bar, label, shape="box", key="t")).controls
    assert [(shape.key, shape.position) for shape in lever.shapes] == [("bar", (0, 0, 0.2)), ("throttle", (0, 0, 0.1))]


@pytest.mark.parametrize("springs", [False, True])
@pytest.mark.parametrize(
    "lever",
    [
        lambda **own: throttle(button(at=(0, 0, 0.205), mass=0.6), **own),
        lambda **own: throttle(thing("Ball", box((0.08, 0.08, 0.08)), at=(0, 0, 0.2)), shape="box", **own),
    ],
)
def test_defaults_hold_what_rides_on_a_control_and_a_heavy_end(document, lever, springs):
    made = document(lever(turn=(90, 0, 0), auto_return=springs))
    assert np.abs(settled(made, 60)["throttle"] - 0.5) < 0.04
