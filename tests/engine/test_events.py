"""Collision events, sensors, impacts, layers and rays."""

import pytest

from jolt_assets_runtime import Impact, Shape, World
from tests.engine.helpers import BALL, CUBE, FREE, add_cube, add_floor, close_to, grid, refused, run


def _story(world, steps):
    """The type of each event, with repeats left out."""
    types = []
    for _ in range(steps):
        world.step()
        types += [event.type for event in world.collisions if types[-1:] != [event.type]]
    return types


def test_a_landing_enters_stays_and_exits_on_sleep(world):
    add_floor(world)
    add_cube(world, 0.6)
    assert _story(world, 60) == ["enter", "stay", "exit"]


def test_an_event_is_told_from_each_bodys_side(world):
    floor, box = add_floor(world, user_data="floor"), add_cube(world, 0.49, 3, user_data="box")
    world.step()
    ((event,), (of_floor,), (of_box,)) = world.collisions, floor.collisions, box.collisions
    assert event == of_box
    assert (of_box.other, of_box.normal, of_box.other_user_data) == (floor, close_to((0, 0, -1)), "floor")
    assert (of_floor.body, of_floor.normal, of_floor.user_data) == (floor, close_to((0, 0, 1)), "floor")
    assert (event.position, event.penetration_depth, event.sensor) == (close_to((3, 0, -0.005)), close_to(0.01), False)


def test_a_compound_has_one_event_for_each_body_that_it_touches(world):
    world.create_body(Shape.compound([Shape.plane(), CUBE.placed((1, 0, 0.5))]))
    world.create_body(Shape.compound([CUBE, CUBE.placed((0, 3, 0))]), (0, 0, 0.5), motion="dynamic")
    world.step()
    assert len(world.collisions) == 1


def test_a_destroyed_body_exits_and_its_heir_enters(world):
    floor, old = add_floor(world), add_cube(world, user_data="old")
    world.step()
    old.destroy()
    new = add_cube(world, user_data="new")
    world.step()
    events = [(event.type, event.other, event.other.is_valid, event.other_user_data) for event in floor.collisions]
    assert events == [("exit", old, False, None), ("enter", new, True, "new")]


def test_an_update_keeps_the_events_of_all_its_steps(world):
    add_floor(world)
    add_cube(world)
    world.update(3 / 60)
    assert [event.type for event in world.collisions] == ["enter", "stay", "stay"]
    world.update(0.001)
    assert world.collisions == ()
    world.update(1 / 60)
    assert [event.type for event in world.collisions] == ["stay"]


def test_overflow_is_counted_and_drops_stays_first():
    world = World(max_events=2)
    add_floor(world)
    for x in range(3):
        add_cube(world, x=3 * x)
    world.step()
    assert (len(world.collisions), world.dropped_collision_count) == (2, 1)
    late = add_cube(world, x=20)
    world.step()
    assert ([event.type for event in late.collisions], world.dropped_collision_count) == (["enter"], 2)


def test_a_sensor_reports_a_true_overlap_and_does_not_push(world):
    sensor = world.create_body(CUBE, sensor=True)
    ball = world.create_body(BALL, (-1.01, 0, 0), velocity=(3, 0, 0), **FREE)
    world.step()
    assert world.collisions == ()
    world.step()
    (event,) = sensor.collisions
    assert (event.type, event.body_is_sensor, event.other_is_sensor, event.sensor) == ("enter", True, False, True)
    assert _story(world, 60) == ["stay", "exit"]
    assert ball.velocity == (3, 0, 0)


@pytest.mark.parametrize(("motion", "last"), [("static", "exit"), ("kinematic", "stay")])
def test_only_an_awake_sensor_sees_a_sleeper(world, motion, last):
    world.create_body(CUBE, sensor=True, motion=motion)
    ball = world.create_body(BALL, **FREE)
    assert _story(world, 40)[-1] == last
    assert not ball.is_active


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ({"motion": "kinematic"}, {"sensor": True}, True),
        ({"motion": "kinematic", "sensor": True}, {"motion": "kinematic"}, True),
        ({"motion": "dynamic", "sensor": True}, {}, True),
        ({"motion": "kinematic", "sensor": True}, {}, False),
        ({"motion": "kinematic"}, {"motion": "kinematic"}, False),
        ({"sensor": True}, {}, False),
    ],
)
def test_which_bodies_meet_without_pushing(world, one, other, meet):
    for options in (one, other):
        world.create_body(CUBE, **options)
    world.step()
    assert bool(world.collisions) == meet


def _thrown(world, x, speed, **options):
    return world.create_body(BALL, (x, 0, 0), velocity=(speed, 0, 0), **FREE, **options)


def test_an_impact_is_the_impulse_of_a_head_on_hit(world):
    ball, other = _thrown(world, 0, 3, mass=2, restitution=0.5, impact_threshold=0), _thrown(world, 1.2, 0, mass=6)
    other.user_data = "target"
    assert (ball.impact, ball.impact.hit) == (Impact(), False)
    run(world, 20)
    impact = ball.impact
    assert (impact.hit, impact.sequence, impact.other, impact.other_user_data) == (True, 1, other, "target")
    assert (impact.impulse, impact.normal_speed) == close_to((1.5 * 1.5 * 3, 3), 1e-6)
    assert impact.position + impact.normal == close_to((0.7, 0, 0, 1, 0, 0), 1e-6)
    assert not other.impact.hit
    other.destroy()
    assert (ball.impact.other.is_valid, ball.impact.other_user_data) == (False, None)


def test_the_strongest_impact_of_a_step_is_kept_and_weak_ones_are_not(world):
    post = world.create_body(CUBE, impact_threshold=3)
    _, strong = _thrown(world, -1, 4, mass=1), _thrown(world, 1, -5, mass=1)
    world.step()
    assert (post.impact.sequence, post.impact.other, post.impact.impulse) == (1, strong, close_to(5, 1e-6))
    for sequence, speed, threshold in ((1, 2.9, 3), (2, 3.1, 3), (2, 9, None)):
        strong.destroy()
        post.impact_threshold = threshold
        strong = _thrown(world, 1, -speed, mass=1)
        world.step()
        assert post.impact.sequence == sequence


@pytest.mark.parametrize("ground", [Shape.plane(), Shape.mesh(*grid(20, 0.5))])
def test_resting_and_sliding_do_not_overwrite_an_impact(world, ground):
    world.create_body(ground)
    box = add_cube(world, 0.55, velocity=(3, 0, 0), impact_threshold=0)
    run(world, 10)
    landing = box.impact
    run(world, 50)
    assert (box.impact, landing.sequence) == (landing, 1)


def test_hitting_a_wall_of_the_body_slid_on_is_an_impact(world):
    world.create_body(Shape.compound([Shape.plane(), CUBE.placed((2, 0, 0.5))]), friction=0)
    box = add_cube(world, velocity=(3, 0, 0), mass=1, impact_threshold=1, linear_damping=0)
    run(world, 30)
    assert (box.impact.impulse, box.impact.normal) == (close_to(3, 0.1), close_to((1, 0, 0), 1e-3))


def test_layers_are_symmetric_and_collide_at_first(world):
    ghosts = world.layers.create("ghosts")
    assert (list(world.layers), world.layers.collide(ghosts, "default")) == (["default", "ghosts"], True)
    world.layers.set_collision("default", ghosts, False)
    assert (world.layers.collide(ghosts, "default"), world.layers.collide(ghosts, ghosts)) == (False, True)
    add_floor(world)
    solid, ghost, changed = add_cube(world), add_cube(world, x=3, layer=ghosts), add_cube(world, x=6)
    changed.layer = ghosts
    run(world, 30)
    assert [body.position[2] > 0 for body in (solid, ghost, changed)] == [True, False, False]
    assert changed.layer == "ghosts"


def test_there_are_32_layers(world):
    for number in [*range(31), 0]:
        world.layers.create(f"layer{number}")
    with refused(world, "too-many-layers"):
        world.layers.create("one_more")
    with refused(world, "unknown-layer", "no 'nope'"):
        add_cube(world, layer="nope")
    last = add_cube(world, layer="layer30")
    assert world.raycast((0, 0, 5), (0, 0, 0), mask=1 << 31).body == last


def test_ray_filters(world):
    far, middle, near = (world.create_body(CUBE, (x, 0, 0), layer=world.layers.create(f"at{x}")) for x in (6, 4, 2))

    def found(**filters):
        hits = world.raycast_all((0, 0, 0), (10, 0, 0), **filters)
        assert world.raycast((0, 0, 0), (10, 0, 0), **filters) == (hits[0] if hits else None)
        return [hit.body for hit in hits]

    assert found() == [near, middle, far]
    assert found(layers="at4") == found(mask=world.layers.mask("at4")) == found(ignore=[near, far]) == [middle]
    assert found(layers=["at2", "at6"], ignore=near) == [far]
    assert found(layers=[]) == found(mask=0) == found(layers="at2", mask=world.layers.mask("at4")) == []
    near.destroy()
    assert found(ignore=near) == [middle, far]
    for code, filters in [
        ("unknown-layer", {"layers": "nope"}),
        ("unknown-layer", {"layers": 3}),
        ("bad-value", {"mask": -1}),
        ("bad-value", {"ignore": "far"}),
        ("foreign-body", {"ignore": add_cube(World())}),
    ]:
        with refused(world, code):
            found(**filters)


def test_a_hit_tells_where_and_follows_the_body(world):
    ball = world.create_body(BALL, (3, 0, 0), velocity=(60, 0, 0), **FREE)
    world.step()
    hit = world.raycast((0, 0, 0), (10, 0, 0))
    assert (hit.fraction, hit.distance, *hit.position, *hit.normal) == close_to((0.35, 3.5, 3.5, 0, 0, -1, 0, 0))
    ball.position = (0, 5, 0)
    assert world.raycast((0, 0, 0), (10, 0, 0)) is None
    assert world.raycast((0, 5, 0), (0, 5, 0)).fraction == 0


def test_a_ray_through_a_mesh_vertex_is_one_hit_and_each_sheet_counts(world):
    sheet = Shape.mesh(*grid(21, 1))
    world.create_body(Shape.compound([sheet, sheet.placed((0, 0, -1))]))
    assert [hit.position[2] for hit in world.raycast_all((2, 3, 1), (2, 3, -3))] == [0, -1]
    assert world.raycast_all((2, 3, -3), (2, 3, 1)) == []


@pytest.mark.parametrize(
    ("shape", "start", "distance", "normal"),
    [
        (Shape.tapered_cylinder(0, 1, 1), (5, 0, 0), 4.5, (0.5**0.5, 0, 0.5**0.5)),
        (Shape.tapered_cylinder(0.5, 1, 1), (0, 0, -5), 4.5, (0, 0, -1)),
        (Shape.tapered_capsule(0.2, 0.8, 2), (5, 0, 0), 5 - 0.5 / 0.8, (0.8, 0, 0.6)),
        (Shape.tapered_capsule(0.2, 0.8, 2), (0, 0, 5), 4.3, (0, 0, 1)),
        (Shape.capsule(0.5, 3), (0, 5, 0), 4.5, (0, 1, 0)),
        (Shape.sphere(0.001), (1e4, 0, 0), 1e4 - 0.001, (1, 0, 0)),
    ],
)
def test_a_ray_meets_a_round_shape_exactly(world, shape, start, distance, normal):
    world.create_body(shape)
    hit = world.raycast(start, (0, 0, 0))
    assert (hit.distance, *hit.normal) == close_to((distance, *normal), 1e-7)
