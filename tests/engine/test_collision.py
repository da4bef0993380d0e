"""Collision detection, against answers found another way."""

import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from jolt_assets_runtime import Shape, World
from jolt_assets_runtime._engine.box_tree import EMPTY, BoxTree
from jolt_assets_runtime._engine.collision.broad_phase import may_touch
from jolt_assets_runtime._engine.collision.epa import deepest_points
from jolt_assets_runtime._engine.collision.gjk import nearest_points
from jolt_assets_runtime._engine.collision.manifolds import find_manifolds
from jolt_assets_runtime._engine.collision.part_pairs import Placements, part_pairs
from jolt_assets_runtime._engine.collision.separation import separations
from jolt_assets_runtime._engine.collision.supports import Difference, Support
from jolt_assets_runtime._engine.constants import SPECULATIVE_DISTANCE
from jolt_assets_runtime._engine.math import make_boxes, overlap, unit
from tests.engine.helpers import (
    CUBE,
    add_cube,
    add_floor,
    as_shape,
    close_to,
    grid,
    moving_shapes,
    random_rotation,
    run,
    static_shapes,
)


def _clouds(seed, on_grid):
    """Pairs of point clouds. On a grid they are full of ties, parallel faces and exact touches."""
    chance = np.random.default_rng(seed)
    a, b = chance.normal(size=(2, 200, 10, 3))
    b += chance.normal(size=(200, 1, 3)) * 2
    return (a.round(), b.round()) if on_grid else (a, b)


def _in_batches(search, size, difference, *arguments):
    batches = np.arange(len(arguments[0])).reshape(-1, size)
    found = [search(difference.take(rows), *(one[rows] for one in arguments)) for rows in batches]
    return map(np.concatenate, zip(*found, strict=True))


@pytest.mark.parametrize("batch", [2, 200])
@pytest.mark.parametrize("on_grid", [False, True])
def test_gjk_and_epa_agree_with_the_hull_of_the_difference(on_grid, batch):
    a, b = _clouds(1, on_grid)
    start = unit(a.mean(axis=1) - b.mean(axis=1) + 1e-9)
    pairs = Difference(Support(a.transpose(1, 2, 0)), Support(b.transpose(1, 2, 0)))
    _, gap, apart = _in_batches(nearest_points, batch, pairs, start, np.full(len(a), 100.0))
    _, _, depth = _in_batches(deepest_points, batch, pairs, -start)
    assert 30 < apart.sum() < 170
    for row in range(len(a)):
        difference = (a[row, :, None] - b[row]).reshape(-1, 3)
        height = ConvexHull(difference).equations[:, 3].max()
        assert apart[row] == (height > 1e-9)
        if apart[row]:  # the gap is a point of the difference, so it is the nearest if nothing lies before it
            assert (difference @ unit(gap[row])).min() == close_to(np.linalg.norm(gap[row]), 1e-5)
        else:
            assert depth[row] == close_to(-height, 1e-4)


@pytest.fixture(scope="module")
def jumble():
    """Return the bodies of a heap of every moving shape at random turns, and all their pairs."""
    chance, world = np.random.default_rng(5), World()
    for record in list(moving_shapes(chance).values()) * 4:
        world.create_body(as_shape(record), chance.uniform(-0.7, 0.7, 3), random_rotation(chance), motion="dynamic")
    bodies = world._simulation().bodies
    a, b = np.array(list(itertools.combinations(bodies.active.nonzero()[0], 2))).T
    return bodies, Placements.of(bodies, a, b, np.full(len(a), SPECULATIVE_DISTANCE))


def test_sifting_drops_many_pairs_and_none_that_touch(jumble):
    bodies, pairs = jumble
    kept = may_touch(bodies, pairs.a, pairs.b)
    touching = find_manifolds(bodies, pairs).placement
    assert len(touching) > 30
    assert kept[touching].all()
    assert kept.mean() < 0.6


def test_a_pair_alone_has_the_depth_that_it_has_in_a_batch(jumble):
    bodies, placements = jumble
    (pairs,) = part_pairs(bodies, placements)
    reach = placements.reach[pairs.placement]
    together = separations(pairs.a, pairs.b, reach).distance
    touching = (together < reach).nonzero()[0]
    alone = [separations(pairs.a.take(row), pairs.b.take(row), reach[row]).distance[0] for row in touching[:, None]]
    assert (together < -0.1).sum() > 12
    np.testing.assert_allclose(alone, together[touching], atol=1e-4)


@pytest.mark.parametrize("count", [0, 1, 64, 65, 700])
def test_the_tree_finds_what_a_scan_finds(count):
    chance = np.random.default_rng(count)

    def boxes(number):
        low = chance.uniform(-10, 10, (number, 3))
        return make_boxes(low, low + chance.uniform(0, 4, (number, 3)))

    items, queries = boxes(count), boxes(40)
    items[::7] = EMPTY
    tree = BoxTree(items)
    for _ in range(2):
        expected = np.argwhere(overlap(queries[:, None], items)).tolist()
        assert sorted(np.transpose(tree.overlapping(queries)).tolist()) == expected
        moved = np.arange(0, count, 3)
        items[moved] = boxes(len(moved))
        tree.refit(moved, items[moved])


def test_every_moving_shape_is_stopped_by_every_shape():
    chance, world, pairs = np.random.default_rng(3), World(), {}
    movers = {name: as_shape(record) for name, record in moving_shapes(chance).items()}
    targets = {name: as_shape(record) for name, record in (moving_shapes(chance, 3) | static_shapes()).items()}
    for number, (one, other) in enumerate(itertools.product(movers, targets)):
        target = world.create_body(targets[other], (3000 * number, 0, 0))
        top = world.raycast((3000 * number, 0, 5), (3000 * number, 0, -5)).position[2]
        place = 3000 * number, 0, top + 0.7
        mover = world.create_body(movers[one], place, random_rotation(chance), motion="dynamic", velocity=(0, 0, -1))
        mover.gravity_factor = 0
        pairs[mover] = target, one, other
    touched = set()
    for _ in range(50):
        world.step()
        for event in world.collisions:
            assert event.other == pairs[event.body][0]
            assert event.penetration_depth < 0.045, pairs[event.body]
            touched.add(event.body)
    assert [names for mover, (_, *names) in pairs.items() if mover not in touched or mover.velocity[2] < -0.9] == []


@pytest.mark.parametrize("shift", [(0, 0), (0.03, 0), (-0.03, 0.04), (0.04, -0.02), (0.3, 0.3), (1e-7, -1e-7)])
@pytest.mark.parametrize("turn", [0, 1e-5, 45])
def test_a_box_rests_on_the_whole_overlap_with_another(world, shift, turn):
    world.create_body(CUBE)
    box = world.create_body(CUBE, (*shift, 1), (0, 0, turn), motion="dynamic")
    run(world, 31)
    assert not box.is_active
    assert box.position == close_to((*shift, 1), 1e-3)


def test_a_plank_is_held_by_a_ledge_under_its_centre_of_mass(world):
    world.create_body(Shape.box((4, 4, 1)), (-2, 0, -0.5))
    held, tipped = (
        world.create_body(Shape.box((2, 0.6, 0.2)), (x, 10 * x, 0.1), motion="dynamic") for x in (-0.1, 0.1)
    )
    run(world, 60)
    assert held.position == close_to((-0.1, -1, 0.1), 1e-3)
    assert tipped.rotation_euler[1] > 10


def test_a_body_in_a_corner_of_one_mesh_is_held_by_both_sides(world):
    world.create_body(Shape.mesh(*grid(5, 1, lambda x, y: abs(x))))
    ball = world.create_body(Shape.sphere(0.3), (0.2, 0.1, 0.8), motion="dynamic")
    run(world, 120)
    assert ball.position[::2] == close_to((0, 0.3 * 2**0.5), 0.03)


@pytest.mark.parametrize("kind", ["box", "cylinder", "tapered_cylinder"])
def test_a_sunken_body_slides_over_seams_without_snagging(world, kind):
    world.create_body(Shape.mesh(*grid(40, 0.3)), friction=0)
    shape = as_shape(moving_shapes(np.random.default_rng(0))[kind])
    place = -4, 0.1, -shape.bounds[0][2] - 0.015
    body = world.create_body(shape, place, motion="dynamic", velocity=(5, 1, 0), linear_damping=0)
    run(world, 60)
    assert body.velocity == close_to((5, 1, 0), 0.02)


@pytest.mark.parametrize("kind", moving_shapes(np.random.default_rng(0)))
def test_bodies_made_in_the_same_place_come_apart_gently(world, kind):
    shape = as_shape(moving_shapes(np.random.default_rng(0))[kind])
    bodies = [world.create_body(shape, motion="dynamic", gravity_factor=0) for _ in range(2)]
    world.step()
    assert world.collisions[0].penetration_depth > 0.15
    run(world, 25)
    assert all(event.penetration_depth < 0.03 for event in world.collisions if event.type != "exit")
    assert [body.velocity for body in bodies] == [(0, 0, 0)] * 2


def test_a_ball_dropped_beside_a_seam_stays_where_it_lands(world):
    world.create_body(Shape.mesh(*grid(12, 1)))
    places = [(0.5 + gap, y + 0.2) for y, gap in enumerate((0.002, 0.01, 0.02, 0.04, -0.005, -0.015, -0.03), -3)]
    balls = [world.create_body(Shape.sphere(0.25), (*place, 0.34), motion="dynamic") for place in places]
    run(world, 45)
    np.testing.assert_allclose([ball.position[:2] for ball in balls], places, atol=1e-3)


def test_many_bodies_on_one_tray_share_its_support(world):
    add_floor(world)
    tray = world.create_body(Shape.box((12, 12, 0.2)), (0, 0, 0.1), motion="dynamic")
    places = [(1.5 * x - 4, 1.5 * y - 4, 0.7) for x in range(6) for y in range(6)]
    boxes = [world.create_body(CUBE, place, motion="dynamic") for place in places]
    run(world, 40)
    assert not tray.is_active
    np.testing.assert_allclose([box.position for box in boxes], places, atol=2e-3)


def test_stacks_solved_as_arrays_behave_like_one_solved_alone():
    tops = []
    for count in (1, 12):
        world = World()
        add_floor(world)
        boxes = [add_cube(world, z, 3 * x, velocity=(0, z, 0)) for x in range(count) for z in (0.5, 1.5)]
        run(world, 40)
        tops.append(boxes[1].position)
    assert tops[0][1] > 0.3
    assert tops[1] == close_to(tops[0], 1e-9)


def test_a_body_finds_its_neighbours_after_a_long_flight_and_many_removals(world):
    posts = [world.create_body(Shape.box((1, 1, 1 + n / 1000)), (3 * n, 5 * (n != 90), 0)) for n in range(100)]
    for post in posts[:80]:
        post.destroy()
    flyer = add_cube(world, 0, 220, velocity=(20, 0, 0), gravity_factor=0, linear_damping=0)
    run(world, 170)
    assert flyer.position[0] == close_to(269, 0.03)
