import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from jolt_assets._check.rules.hulls import check_hull
from jolt_assets._cook.hull import cook_hull
from jolt_assets._geometry.hull import Flaw, engine_hull, find_seed
from jolt_assets._geometry.hull_growth import GrowingHull
from tests.cook.solids import ball
from tests.support.documents import cube

TILT = Rotation.from_rotvec([0.3, -0.8, 0.5])
DENSE = {
    "ball": ball(3000),
    "pebble": ball(1000, 0.06),
    "lens": ball(2000) * [3, 3, 0.1],
    "spindle": TILT.apply(ball(2000) * [10, 0.5, 0.5]),
    "globe": trimesh.creation.uv_sphere(count=[24, 24]).vertices,
    "drum": trimesh.creation.cylinder(1, 2, sections=500).vertices,
    "cone": trimesh.creation.cone(1, 2, sections=600).vertices,
    "off centre": ball(1000) + 50,
}


def cooked(points, *options, **named):
    """Cook a hull, and insist that cooking it again changes nothing."""
    hull = cook_hull(points, *options, **named)
    assert cook_hull(hull.points, *options, **named).points.tolist() == hull.points.tolist()
    return hull


def extents(points):
    return sorted(np.ptp(TILT.inv().apply(points), axis=0))


def test_only_the_vertices_stay_and_in_their_order():
    hull = cooked([[0, 0, 0], *cube(), [0.5, 0, 0], [0.1, 0.2, 0.3]])
    assert (hull.points.tolist(), hull.volume_lost) == (cube(), 0)


@pytest.mark.parametrize("name", DENSE)
def test_a_reduced_hull_keeps_what_jolt_keeps(name):
    points = DENSE[name].astype(np.float32)
    hull = cooked(points)
    assert len(hull.points) <= 256
    assert set(map(tuple, hull.points)) <= set(map(tuple, points))
    assert engine_hull(hull.points).volume >= 0.99 * engine_hull(points).volume
    assert hull.volume_lost == pytest.approx(1 - ConvexHull(hull.points).volume / ConvexHull(points).volume, abs=1e-6)
    assert list(check_hull(hull.points)) == []


@pytest.mark.parametrize("limit", [4, 5, 16, 64, 97, 150])
@pytest.mark.parametrize("name", ["ball", "spindle", "globe", "drum"])
def test_a_lower_limit_keeps_what_jolts_method_would(name, limit):
    points = DENSE[name].astype(np.float32).astype(float)
    seed = find_seed(points)
    grown = GrowingHull(points, seed.corners, seed.tolerance, seed.noise_floor)
    while not grown.has_vertices(limit) and (point := grown.next_point()) is not None:
        grown.add(point)
    hull = cooked(points, limit)
    assert len(hull.points) <= limit
    assert ConvexHull(hull.points).volume >= 0.99 * ConvexHull(points[np.unique(grown.triangles)]).volume


def test_any_number_of_points_will_do():
    inside = np.random.default_rng(1).uniform(-0.5, 0.5, (200_000, 3))
    assert cooked(np.concatenate([inside, cube(2)])).points.tolist() == cube(2)


@pytest.mark.parametrize("outline", [cube(2, 1, 0), cube(2, 1, 0)[:3], ball(900) * [1, 1, 0]])
def test_a_flat_hull_needs_thickening(outline):
    points = TILT.apply(outline)
    assert cook_hull(points).flaw is Flaw.FLAT
    hull = cooked(points, thicken=0.02)
    heights = TILT.inv().apply(hull.points)[:, 2]
    assert (hull.thickened, list(check_hull(hull.points))) == (True, [])
    assert [heights.min(), heights.max()] == pytest.approx([-0.01, 0.01], abs=1e-5)
    assert extents(hull.points)[1:] == pytest.approx(extents(points)[1:], rel=0.002)


@pytest.mark.parametrize(("before", "after"), [(0.0009, 0.02), (0.005, 0.005), (0.5, 0.5)])
def test_only_a_hull_that_jolt_would_spoil_is_thickened(before, after):
    assert np.ptp(cooked(cube(1, 1, before), thicken=0.02).points, axis=0) == pytest.approx([1, 1, after])


def test_a_line_is_past_thickening():
    assert cook_hull(cube(1, 0, 0), thicken=0.02).flaw is Flaw.NO_AREA


def test_a_hull_that_jolt_might_fail_on_is_padded_by_a_sliver_of_its_width():
    hull = cooked(TILT.apply(ball(100) * [50, 50, 0.001]))
    assert extents(hull.points)[0] == pytest.approx(hull.padded_to, rel=0.01)
    assert 0.002 < hull.padded_to < 0.1
