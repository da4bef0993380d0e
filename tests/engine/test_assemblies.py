"""Controls on bodies and on each other, their own shapes, and the way from a hit to its `extras`."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import Document, cook, load
from jolt_assets_runtime import InvalidValueError, Shape, World, get_control
from tests.support.assemblies import box, doors, guard, guarded_switch, panel, throttle, trigger
from tests.support.documents import body, conveyor, cube, document, joint, shape, write


def placed(data, *pose):
    world = World()
    return world, world.instantiate(Document.model_validate(data), *pose)


def run(world, steps):
    for _ in range(steps):
        world.step()


def move(world, control, value):
    control.grab(max_force=10)
    control.move(value, speed=2)
    run(world, 40)
    return control.value


@pytest.mark.parametrize("shapes", [[shape()], []], ids=["on the root", "on the world"])
def test_a_rider_starts_where_its_parent_has_carried_it_in_any_order(shapes):
    at = {"position": [0.1, 0.2, 0], "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)]}
    data = document(shapes=shapes, controls=[trigger(position=[0.1, 0.2, 0.205]), throttle(initial_value=1, **at)])
    turn = Rotation.from_rotvec([0.3, -0.5, 0.8])
    _, instance = placed(data, (5, 6, 7), turn.as_quat())
    button, lever = instance.controls.values()
    assert button.parent == lever.body
    carried = [0.1 + 0.205 * math.sin(math.radians(30)), 0.2, 0.205 * math.cos(math.radians(30))]
    assert button.body.position == pytest.approx(turn.apply(carried) + np.array([5, 6, 7]))


def test_a_rider_goes_along_and_reads_its_own_travel():
    world, instance = placed(panel(throttle(), trigger()))
    lever, button = instance.controls.values()
    assert move(world, lever, 0) == pytest.approx(0, abs=0.01)
    assert button.body.position[1] == pytest.approx(0.205 / 2, abs=0.002)
    assert button.value < 0.1
    assert move(world, button, 1) == pytest.approx(1, abs=0.01)


def test_a_rider_collides_with_the_root_that_its_parent_passes_through():
    data = panel(throttle(), trigger())
    data["shapes"].append(box((0.2, 0.1, 0.4), (0, 0.11, 0.2)))
    world, instance = placed(data)
    assert move(world, instance.controls["throttle"], 0) > 0.15
    instance.controls["trigger"].destroy()
    assert move(world, instance.controls["throttle"], 0) < 0.01


def test_each_handle_swings_with_its_own_door():
    world, instance = placed(doors())
    instance.joints["left_hinge"].update(drive={"target": 90, "max_effort": 500, "frequency": 3, "damping": 1})
    run(world, 90)
    left, right = instance.controls.values()
    assert left.body.position == pytest.approx((-0.82, -0.65, 1), abs=0.01)
    assert right.body.position == pytest.approx((0.15, -0.02, 1), abs=0.001)
    assert (left.value, right.value) == pytest.approx((0.5, 0.5), abs=0.02)


def test_a_shut_guard_stops_its_switch_and_an_open_one_does_not():
    world, instance = placed(panel(guard(), guarded_switch()))
    cover, switch = instance.controls.values()
    cover.grab(max_force=1e4)
    assert move(world, switch, 0) > 0.3
    assert world.raycast((0, 0, 1), (0, 0, 0)).body == cover.body
    assert move(world, cover, 1) == pytest.approx(1, abs=0.01)
    assert move(world, switch, 0) == pytest.approx(0, abs=0.01)
    assert world.raycast((0, 0, 1), (0, 0, 0)).body == switch.body


def test_a_chain_of_any_length_jumps_and_goes_with_its_parent():
    chain = [trigger(key=f"c{at + 1}", parent_control=f"c{at}", position=[at, 0, 0]) for at in range(1100)]
    world, instance = placed(panel(throttle(key="c0"), *chain))
    instance.bodies["root"].position = (0, 0, 9)
    assert instance.controls["c1100"].body.position == pytest.approx((1099, 0, 9))
    instance.controls["c1"].destroy()
    assert world.controls == (instance.controls["c0"],)


def test_a_named_parent_stands_in_for_the_authored_one():
    asset = Document.model_validate(doors())
    world = World()
    leaf = world.instantiate(asset, (0, 5, 0), bodies_only=True).bodies["left"]
    assert world.create_asset_control(asset, "left_handle", leaf).body.position == pytest.approx((-0.15, 4.98, 1))
    assert world.create_asset_control(asset, "left_handle").body.position == pytest.approx((-0.15, -0.02, 1))


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"parent_control": "trigger"}, "bad-value"),
        ({"parent_control": "nobody"}, "unknown-control"),
        ({"parent_body": "nobody"}, "unknown-body"),
        ({"shapes": [shape("plane")]}, "bad-value"),
    ],
)
def test_a_broken_assembly_is_refused_whole(fields, code):
    world = World()
    with pytest.raises(InvalidValueError) as refusal:
        world.instantiate(Document.model_validate(panel(throttle(**fields), trigger())))
    assert (refusal.value.code, world.bodies) == (code, ())


def test_own_shapes_give_the_centre_of_mass_even_from_buffers(tmp_path):
    stem, bar = (
        box((0.02, 0.02, 0.2), (0, 0, 0.1)),
        shape("convex", points=cube(0.2, 0.02, 0.02), position=[0, 0, 0.21]),
    )
    cook(write(tmp_path / "tee.json", panel(throttle(shapes=[stem, bar]))), output=tmp_path / "cooked")
    part = World().create_control(get_control(load(tmp_path / "cooked" / "tee.json"), "throttle")).body
    assert part.mass == 0.5
    assert part.center_of_mass == pytest.approx((0, 0, 0.155), abs=1e-6)


def named(name):
    return {"extras": {"name": name}}


def tile(x, kind, name):
    """A piece of floor 1 m wide, whose top is at z = 0."""
    fields = {"size": [1, 1, 1], "cache_key": "tile"} if kind == "box" else {}
    return shape(kind, position=[x, 0, -0.5], **fields, **(named(name) if name else {}))


FLOOR = document(
    tile(0, "box", "wood"), tile(1, "box", "ice"), tile(2, "mesh", "mud"), tile(3, "mesh", "sand"), tile(4, "box", None)
)
SURFACES = ["wood", "ice", "mud", "sand", None]


def test_every_record_gives_a_copy_of_its_extras():
    data = document(
        bodies=[body(**named("door")), body("plain")],
        joints=[joint(**named("hinge"))],
        conveyors=[conveyor(**named("belt"))],
        controls=[throttle(**named("lever"), shapes=[box((0.1, 0.1, 0.1), (0, 0, 9), **named("grip"))])],
        **named("asset"),
    )
    world, instance = placed(data)
    parts = [*instance.bodies.values(), *instance.joints.values(), *instance.conveyors.values()]
    parts += [lever := instance.controls["throttle"], lever.body, world.raycast((0, 0, 20), (0, 0, 0))]
    for part in parts:
        part.extras.clear()
    assert instance.extras == {"name": "asset"}
    assert [one.extras.get("name") for one in parts] == [
        "asset",
        "door",
        None,
        "hinge",
        "belt",
        "lever",
        "lever",
        "grip",
    ]


def test_a_hit_leads_to_its_own_shape_though_the_geometry_is_shared():
    world, instance = placed(FLOOR)
    other = {**FLOOR, "shapes": [{**one, **named("other")} for one in FLOOR["shapes"]]}
    world.instantiate(Document.model_validate(other), (0, 5, 0))
    assert [world.raycast((x, 0, 1), (x, 0, -1)).extras.get("name") for x in range(5)] == SURFACES
    assert world.raycast((0, 5, 1), (0, 5, -1)).extras == {"name": "other"}
    instance.bodies["root"].shape = Shape.box((1, 1, 1))
    assert world.raycast((0, 0, 1), (0, 0, -1)).extras == {}


@pytest.mark.parametrize("speed", [0, 60], ids=["falling", "swept"])
def test_a_contact_leads_to_the_shapes_on_both_sides(speed):
    world, instance = placed(FLOOR)
    halves = [box((0.2, 0.2, 0.1), (0, 0, z), **named(name)) for z, name in ((0.05, "lid"), (-0.05, "sole"))]
    options = {"motion": "dynamic", "ccd": True, "velocity": [0, 0, -speed], "impact_sensor": {}}
    crate = Document.model_validate(document(*halves, body=options))
    crates = [world.instantiate(crate, (x, 0, 0.2)).bodies["root"] for x in range(5)]
    met = {}
    for _ in range(12):
        world.step()
        for event in instance.bodies["root"].collisions:
            met.setdefault(event.other, (event.extras.get("name"), event.other_extras["name"]))
    assert [met[one] for one in crates] == [(name, "sole") for name in SURFACES]
    assert [one.impact.other_extras.get("name") for one in crates] == SURFACES
