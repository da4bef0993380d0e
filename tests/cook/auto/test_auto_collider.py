"""Automatic colliders, on props that are generated here."""

import json
from functools import cache

import numpy as np
import pytest
from trimesh import creation

from jolt_assets import cook, validate
from jolt_assets._cook.auto.run import auto_collider
from jolt_assets._cook.auto.union import union_of
from jolt_assets._geometry.fit.collider import Collider
from jolt_assets._geometry.fit.inputs import ConvexPoints, UnusableModelError
from jolt_assets._geometry.fit.measure import measure_fit
from jolt_assets._geometry.fit.solids import PrimitiveSolid
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import exact_hull
from jolt_assets._geometry.primitive_fit import Primitive
from tests.support import props
from tests.support.documents import document, shape, write
from tests.support.fit_judge import Surroundings, cloud_of
from tests.support.real_jolt import run_script

UNTIDY = {
    "bowl": props.bowl,
    "small bowl": lambda: props.bowl().apply_scale(0.08),
    "sheet bowl": lambda: props.lathed([(0, 0), (0.3, 0), (0.5, 0.3)]),
    "rock": lambda: props.rock(14),
    "snowman": props.snowman,
    "triangle": lambda: props.mesh([(0, 0, 0), (1, 0, 0), (0, 1, 1)], [(0, 1, 2)]),
}


def fitted(model, **options):
    return auto_collider(model.vertices, model.faces, **options)


@cache
def untidy(name):
    model = UNTIDY[name]()
    return model, fitted(model)


def holds(result, points):
    return Collider(result.shapes, Frame()).solids_hold(np.array(points, float).reshape(-1, 3))


def record(made):
    pose = {"position": made.frame.position.tolist(), "rotation": made.frame.quaternion().tolist()}
    if isinstance(made, ConvexPoints):
        return shape("convex", points=made.points.tolist(), **pose)
    return shape(made.type, **{name: np.asarray(size).tolist() for name, size in made.dimensions.items()}, **pose)


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize(
    ("model", "kind", "sizes"),
    [
        (creation.box((1, 2, 3)), "box", [1, 2, 3]),
        (creation.box((0.004, 0.004, 3)), "box", [0.004, 0.004, 3]),
        (creation.icosphere(1, 0.7), "sphere", [0.7]),
        (creation.uv_sphere(0.7, count=(8, 8)), "sphere", [0.7]),
        (creation.cylinder(0.5, 2, sections=12), "cylinder", [0.5, 2]),
        (creation.capsule(1, 0.3, count=(12, 12)), "capsule", [0.3, 1.6]),
    ],
)
def test_a_plain_primitive_keeps_its_true_size(model, kind, sizes, seed):
    (only,) = fitted(props.turned(model, seed) if seed else model).shapes
    assert only.type == kind
    assert np.sort(np.hstack(list(only.dimensions.values()))) == pytest.approx(sizes, rel=1e-3)


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("build", [props.boxes, props.fused])
def test_a_table_of_five_boxes_gives_those_boxes(build, seed):
    table = build(props.TABLE)
    result = fitted(props.turned(table, seed) if seed else table)
    assert [made.type for made in result.shapes] == ["box"] * 5
    sizes = np.sort([made.dimensions["size"] for made in result.shapes])
    assert sizes == pytest.approx(np.sort([size for size, _ in props.TABLE]), abs=1e-3)
    assert result.volume == pytest.approx(table.volume, rel=0.01)


@pytest.mark.parametrize("scale", [0.003, 1000])
def test_size_does_not_matter(scale):
    result = fitted(props.fused(props.DOORWAY).apply_scale(scale))
    assert [made.type for made in result.shapes] == ["box"] * 3
    assert not holds(result, np.array([0, 0, 1]) * scale).any()


def test_the_order_and_winding_of_triangles_do_not_matter():
    model, result = untidy("bowl")
    for first, second in zip(result.shapes, fitted(props.soup(model)).shapes, strict=True):
        assert np.array_equal(cloud_of(first), cloud_of(second))


def test_the_judge_passes_it():
    model, result = untidy("bowl")
    assert max(Surroundings(model).fit([cloud_of(made) for made in result.shapes])) < 0.025
    assert len(result.shapes) <= 10


@pytest.mark.parametrize("name", UNTIDY)
def test_it_passes_the_check_of_fit_and_the_validator(name, tmp_path):
    model, result = untidy(name)
    assert result.fit.within_tolerance
    assert measure_fit(model.vertices, model.faces, result.shapes).within_tolerance
    path = tmp_path / "prop.json"
    write(path, json.dumps(document(*map(record, result.shapes))))
    assert not validate(path).findings


@pytest.mark.jolt
def test_real_jolt_builds_the_hulls_whole(tmp_path):
    hulls = [made for name in UNTIDY for made in untidy(name)[1].shapes if isinstance(made, ConvexPoints)]
    write(tmp_path / "in" / "hulls.json", json.dumps(document(*map(record, hulls))))
    (cooked,) = cook(tmp_path / "in", output=tmp_path / "out")
    paths = [str(cooked.output.parent / it["buffer"]) for it in json.loads(cooked.output.read_bytes())["shapes"]]
    built = [json.loads(line)["volume"] for line in run_script("build_buffers.mjs", stdin=json.dumps(paths)).split()]
    assert len(built) > 5
    assert built == pytest.approx([exact_hull(made.points).volume for made in hulls], rel=0.06)


@pytest.mark.parametrize("name", ["bowl", "sheet bowl", "rock"])
def test_what_stood_still_stands(name):
    model, result = untidy(name)
    points = np.concatenate([cloud_of(made) for made in result.shapes])
    assert points[:, 2].min() == pytest.approx(0, abs=1e-6)
    feet, base = points[points[:, 2] < 1e-6], model.vertices[model.vertices[:, 2] < 1e-6]
    assert (np.ptp(feet[:, :2], axis=0) > np.ptp(base[:, :2], axis=0) - 2 * result.fit.tolerance).all()


def test_hollows_stay_open():
    assert not holds(untidy("bowl")[1], [(0, 0, 0.12), (0.25, 0, 0.25)]).any()
    crate = fitted(props.without_faces(creation.box(), (0, 0, 1)))
    assert [made.type for made in crate.shapes] == ["box"] * 5
    assert not holds(crate, [(0, 0, 0), (0.4, 0.4, -0.4)]).any()


def test_a_solid_stays_solid():
    rock, result = untidy("rock")
    middle = np.array([0, 0, 0.4])
    inside = middle + np.linspace(0, 0.75, 8)[:, None, None] * (rock.vertices - middle)
    assert holds(result, inside).mean() > 0.995
    assert result.volume == pytest.approx(rock.volume, rel=0.1)
    assert result.center_of_mass == pytest.approx(rock.center_mass, abs=0.03)


def test_a_round_shell_is_not_nibbled_at():
    ball = creation.icosphere(3)
    result = fitted(props.mesh(ball.vertices, ball.faces[ball.triangles_center[:, 2] < 0]))
    assert result.fit.within_tolerance
    assert len(result.shapes) <= 24


def test_up_says_where_the_ground_is():
    crate = props.without_faces(creation.box(), (0, -1, 0))
    assert len(fitted(crate, up=(0, 1, 0)).shapes) == 1


def test_a_gap_narrower_than_the_ball_is_filled():
    slabs = props.boxes([((1, 0.3, 1), (0, -0.25, 0.5)), ((1, 0.3, 1), (0, 0.25, 0.5))])
    assert len(fitted(slabs, opening=0.08).shapes) == 2
    assert len(fitted(slabs, opening=0.4).shapes) == 1


def test_a_sheet_gets_a_thickness_above_the_floor():
    (only,) = fitted(props.sheet()).shapes
    assert only.dimensions["size"] == pytest.approx([1, 1, 0.02])
    assert only.frame.position == pytest.approx([0.5, 0.5, 0.01])


def test_too_few_shapes_give_the_best_fit_and_say_so():
    door = props.fused(props.DOORWAY)
    one, two, three = (fitted(door, max_shapes=count) for count in (1, 2, 3))
    assert len(one.shapes) == 1
    assert len(two.shapes) <= 2
    assert one.fit.depth >= two.fit.depth > two.fit.tolerance > three.fit.depth
    assert [it.fit.within_tolerance for it in (one, two, three)] == [False, False, True]


def test_a_dense_box_is_still_that_box():
    dense = creation.box().subdivide().subdivide().subdivide().subdivide().subdivide()
    assert len(dense.faces) > 10_000
    (only,) = fitted(dense).shapes
    assert only.dimensions["size"] == pytest.approx([1, 1, 1])


def test_overlaps_count_once():
    cubes = [PrimitiveSolid(Primitive("box", {"size": (1, 1, 1)}, Frame(np.array([x, 0, 0])))) for x in (0, 0.5, 0.5)]
    volume, centre = union_of(cubes)
    assert volume == pytest.approx(1.5, rel=0.02)
    assert centre == pytest.approx([0.25, 0, 0], abs=0.01)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([], "empty"),
        ([(1, 2, 3)] * 3, "point"),
        ([(0, 0, 0), (1, 1, 1), (3, 3, 3)], "line"),
        ([(0, 0, 0), (1, 0, 0), (0, np.nan, 0)], "not-finite"),
        (np.eye(3) * 1e-4, "too-small"),
        (np.eye(3) * 1e12, "too-large"),
    ],
)
def test_a_model_without_a_surface_is_refused(corners, cause):
    with pytest.raises(UnusableModelError) as refusal:
        auto_collider(corners, np.arange(len(corners)))
    assert refusal.value.cause == cause


@pytest.mark.parametrize(
    "option", [{"tolerance": 0}, {"opening": np.nan}, {"max_shapes": 0}, {"max_shapes": 65}, {"up": (0, 0, 0)}]
)
def test_an_option_out_of_range_is_refused(option):
    with pytest.raises(ValueError, match="must be"):
        fitted(creation.box(), **option)
