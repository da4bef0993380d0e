"""The measure of how well a collider fits its model."""

import numpy as np
import pytest
from trimesh import creation

from jolt_assets._geometry.fit.inputs import ConvexPoints, TriangleMesh
from jolt_assets._geometry.fit.measure import measure_fit
from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid
from jolt_assets._geometry.fit.surface import Surface
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import height_field_triangles
from tests.support import props
from tests.support.fit_judge import Surroundings, cloud_of


def box(size, at=(0, 0, 0)):
    return Primitive("box", {"size": size}, Frame(np.array(at, float)))


def boxes(parts):
    return [box(*part) for part in parts]


def as_mesh(model):
    return TriangleMesh(model.vertices, model.faces)


def measured(model, shapes, **options):
    return measure_fit(model.vertices, model.faces, shapes, **options)


@pytest.mark.parametrize(
    "model", [props.bowl(), props.snowman(), props.sheet(), props.soup(props.turned(props.boxes(props.TABLE), 1))]
)
def test_a_mesh_collider_of_the_model_itself_is_exact(model):
    fit = measured(model, [as_mesh(model)])
    assert (fit.depth, fit.invisible_wall.place, fit.missing_collision.shape) == (0, None, None)


def test_what_is_buried_does_not_count():
    model = props.boxes([((1, 1, 1), (0, 0, 0)), ((0.3, 0.3, 0.3), (0, 0, 0))])
    assert measured(model, [as_mesh(creation.box()), box((0.6, 0.6, 0.6))]).depth == 0


def test_a_moved_box_is_a_wall_on_one_side_and_missing_on_the_other():
    fit = measured(creation.box(), [box((0.1, 0.1, 0.1)), box((1, 1, 1), (0.2, 0, 0))])
    wall, missing = fit.invisible_wall, fit.missing_collision
    assert (wall.depth, wall.place[0], wall.shape) == pytest.approx((0.2, 0.7, 1))
    assert (missing.depth, missing.place[0], missing.shape) == pytest.approx((0.2, -0.5, 1))
    assert not fit.within_tolerance
    assert 100 < len(wall.spots.points) <= 2000
    assert (wall.spots.points[:, 0] > 0.5).all()
    assert (missing.spots.points[:, 0] < -0.3).all()


@pytest.mark.parametrize(("swell", "is_within"), [(0.03, True), (0.045, False)])
def test_the_tolerance_decides(swell, is_within):
    assert measured(creation.box(), [box((1 + 2 * swell, 1, 1))]).within_tolerance == is_within


def test_a_forgotten_leg_is_missing():
    fit = measured(props.fused(props.TABLE), boxes(props.TABLE[:-1]))
    assert fit.invisible_wall.depth == 0
    assert fit.missing_collision.place[:2] == pytest.approx((0.7, 0.35), abs=0.05)
    assert fit.missing_collision.depth == pytest.approx(0.66, abs=0.04)


def test_it_agrees_with_the_judge():
    bowl = props.bowl()
    judge = Surroundings(bowl)
    cone = Primitive("tapered_cylinder", {"top_radius": 0.4, "bottom_radius": 0.3, "height": 0.2}, Frame())
    for shape in (ConvexPoints(bowl.vertices), box((0.7, 0.7, 0.1), (0, 0, 0.05)), cone):
        fit = measured(bowl, [shape])
        blocked, uncovered = judge.fit([cloud_of(shape)])
        assert fit.invisible_wall.depth / fit.diagonal == pytest.approx(blocked, abs=0.0075)
        # The judge measures to the planes of a shape's faces, which is less than the distance at a corner.
        assert uncovered - 0.005 <= fit.missing_collision.depth / fit.diagonal <= 1.5 * uncovered + 0.005


def test_a_filled_slot_counts_only_as_far_as_the_ball_dips_into_it():
    slabs = props.boxes([((1, 0.3, 1), (0, -0.25, 0.5)), ((1, 0.3, 1), (0, 0.25, 0.5))])
    filled = [box((1, 0.8, 1), (0, 0, 0.5))]
    assert measured(slabs, filled, opening=0.08).invisible_wall.depth == pytest.approx(0.1, abs=0.01)
    assert measured(slabs, filled, opening=0.4).within_tolerance


def test_surface_inside_a_closed_mesh_is_not_missing():
    fit = measured(creation.icosphere(2, 0.5), [as_mesh(creation.box())])
    assert fit.missing_collision.depth == 0
    assert fit.invisible_wall.depth == pytest.approx(0.75**0.5 - 0.5, abs=0.01)


def test_reaching_below_the_base_is_told_apart():
    fit = measured(creation.box(), [box((1, 1.4, 1), (0, -0.2, 0))], up=(0, 1, 0))
    assert fit.within_tolerance
    assert fit.below_base == pytest.approx(0.4)


def test_with_no_solid_shape_all_is_missing():
    assert measured(creation.box(), []).missing_collision.shape is None
    for shapes in ([], [ConvexPoints(props.sheet().vertices)]):
        assert measured(creation.box(), shapes).missing_collision.exceeds_tolerance


def test_a_sealed_room_is_checked_from_inside():
    room = creation.box((6, 6, 3))
    room.invert()
    assert measured(room, [as_mesh(room), box((1, 1, 1))]).invisible_wall.shape == 1
    assert measured(room, [box((6, 6, 3))]).within_tolerance  # a solid that is only inside out


def test_faults_are_found_in_a_level():
    ground = height_field_triangles(0.3 * np.sin(np.indices((33, 33)).sum(axis=0)), (2, 2))
    crates = [((1, 1, 2), (x, y, 0.5)) for x in range(-28, 29, 7) for y in range(-28, 29, 7)]
    level = props.joined(props.mesh(*ground), props.boxes(crates))
    shapes = [TriangleMesh(*ground), *boxes(crates[1:]), box((1, 1, 1), (3, 3, 1.5))]
    fit = measured(level, shapes, tolerance=0.3, opening=1)
    assert set(fit.invisible_wall.spots.shapes) == {len(crates)}
    assert len(fit.missing_collision.spots.points) > 0
    assert np.abs(fit.missing_collision.spots.points[:, :2] + 28).max() < 0.51


@pytest.mark.parametrize(
    ("kind", "dimensions"),
    [
        ("box", {"size": (1, 2, 0.5)}),
        ("sphere", {"radius": 0.5}),
        ("capsule", {"radius": 0.3, "height": 1.5}),
        ("cylinder", {"radius": 0.5, "height": 1}),
        ("tapered_cylinder", {"top_radius": 0.0, "bottom_radius": 0.5, "height": 1}),
        ("tapered_capsule", {"top_radius": 0.5, "bottom_radius": 0.2, "height": 1.5}),
    ],
)
def test_three_ways_to_a_distance_agree(kind, dimensions):
    solid = PrimitiveSolid(Primitive(kind, dimensions, Frame()))
    points = np.random.default_rng(0).uniform(-1, 1, (500, 3))
    exact, to_hull = solid.distances(points, 9), HullSolid(solid.vertices).distances(points, 9)
    assert to_hull == pytest.approx(exact, abs=0.015)  # the facets of a round shape lie inside it
    outside = to_hull > 0
    to_surface = Surface(solid.vertices[solid.triangles], 0.05, 0.01).distance(points[outside], 0)
    assert to_surface == pytest.approx(to_hull[outside], rel=0.02)
