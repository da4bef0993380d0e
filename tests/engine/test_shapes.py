import json
import math

import numpy as np
import pytest

from jolt_assets_runtime import InvalidValueError, Shape
from tests.engine.helpers import CUBE, FREE, as_shape, close_to, grid, moving_shapes, refused, run, static_shapes
from tests.support.real_jolt import recorded

NAN = math.nan


def _record(kind, given):
    if kind == "compound":
        return {"type": kind, "children": [_child(child) for child in given["children"]]}
    return {"type": kind, **given}


def _child(child):
    return _record(child["kind"], child["input"]) | {name: child[name] for name in ("position", "rotation")}


def _built(case):
    try:
        return as_shape(_record(case["kind"], case["input"]))
    except InvalidValueError:
        return None


CASES = recorded("shapes")
# Hulls at the edge of float32, some of whose figures are mostly Jolt's rounding.
NOISY = ("convex-nearly-coplanar", "convex-needle", "convex-tiny", "convex-far", "convex-sliver", "convex-wide-thin")
SOLIDS = [
    case for case in CASES if case["jolt"]["ok"] and case["jolt"].get("mass") and "null" not in json.dumps(case["jolt"])
]


@pytest.mark.parametrize("case", [case for case in CASES if "ordinary" in case["id"]], ids=lambda case: case["id"])
def test_ordinary_shapes_are_accepted(case):
    assert _built(case) is not None


def test_what_jolt_refuses_is_refused():
    accepted = [case for case in CASES if not case["jolt"]["ok"] and _built(case)]
    # Only Jolt's own builder can tell when rounding makes it give up on a wide, thin hull.
    assert {case["jolt"]["error"] for case in accepted} <= {"hull-inaccurate"}


def test_mass_properties_are_jolts():
    wrong, compared = [], 0
    for case in SOLIDS:
        if (shape := _built(case)) is None:
            continue
        real, compared = case["jolt"], compared + 1
        size = np.ptp(real["bounds"], axis=0).max()
        errors = {
            "mass": abs(shape.mass / real["mass"] - 1),
            "center": math.dist(shape.center_of_mass, real["center_of_mass"]) / size,
            "inertia": np.abs(np.subtract(shape.inertia, real["inertia"])).max() / np.abs(real["inertia"]).max(),
            "inner radius": abs(shape.inner_radius - real["inner_radius"]) / size,
        }
        wrong += [(case["id"], name, error) for name, error in errors.items() if error > 1e-3]
    assert [miss for miss in wrong if not miss[0].startswith(NOISY)] == []
    assert len({miss[0] for miss in wrong}) <= 12
    assert compared > 130


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Shape.box((1, 0, 1)), "size: must be above 0"),
        (lambda: Shape.box((1, 1)), "size: must be 3 finite numbers"),
        (lambda: Shape.sphere(NAN), "radius: must be a finite number"),
        (lambda: Shape.sphere("1"), "radius: must be a finite number"),
        (lambda: Shape.capsule(1, 1.5), "less than the 2"),
        (lambda: Shape.tapered_cylinder(0, 0, 1), "top_radius or bottom_radius"),
        (lambda: Shape.convex([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]), "no volume"),
        (lambda: Shape.convex([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, NAN)]), "point 3 holds NaN"),
        (lambda: Shape.convex(np.ones((4097, 3))), "4 to 4096 points"),
        (lambda: Shape.convex("points"), "array of numbers"),
        (lambda: Shape.mesh(np.eye(3), [(0, 1, 3)]), "uses vertex 3"),
        (lambda: Shape.mesh(np.eye(3), [(0, 1, 1)]), "degenerate"),
        (lambda: Shape.heightfield(np.zeros((3, 3)), (1, 1)), "4 to 512"),
        (lambda: Shape.heightfield(np.zeros((4, 5)), (1, 1)), "square"),
        (lambda: Shape.compound([]), "1 to 64 children"),
        (lambda: Shape.compound([CUBE] * 65), "1 to 64 children"),
        (lambda: Shape.compound([CUBE, "box"]), "a runtime Shape"),
        (lambda: CUBE.placed(rotation=(0, 0, 0, 0)), "length above 0"),
    ],
)
def test_a_bad_shape_names_its_cause(make, cause):
    with pytest.raises(InvalidValueError, match=cause):
        make()


@pytest.mark.parametrize("kind", static_shapes())
def test_static_only_shapes_cannot_move(world, kind):
    shape = as_shape(static_shapes()[kind])
    body = world.create_body(shape)
    for motion in ("dynamic", "kinematic"):
        with refused(world, "static-only-shape"):
            world.create_body(Shape.compound([CUBE, shape]), motion=motion)
        with refused(world, "static-only-shape"):
            body.motion = motion


def test_bounds_hug_a_turned_shape():
    low, high = Shape.cylinder(1, 4).placed((1, 0, 0), (90, 0, 0)).bounds
    assert (low, high) == (close_to((0, -2, -1)), close_to((2, 2, 1)))


def test_a_tiny_body_gets_jolts_false_inertia(world):
    tiny, small = (world.create_body(Shape.box([side] * 3), (side * 1e4, 0, 0), **FREE) for side in (0.02, 0.021))
    for body in (tiny, small):
        body.add_angular_impulse((1e-6, 0, 0))
    assert tiny.angular_velocity[0] == pytest.approx(1e-6 / (0.4 * tiny.mass))
    assert small.angular_velocity[0] == pytest.approx(1e-6 / (small.mass * 0.021**2 / 6))


def test_a_ball_falls_through_a_hole_in_a_height_field(world):
    heights = np.zeros((8, 8))
    heights[5, 2] = np.finfo(np.float32).max
    world.create_body(Shape.heightfield(heights, (1, 2)))
    over, beside = (world.create_body(Shape.sphere(0.2), (x, 3, 0.3), motion="dynamic") for x in (-1.5, 1.5))
    run(world, 40)
    assert over.position[2] < -1
    assert beside.position[2] == close_to(0.2, 0.021)


def test_a_height_field_of_holes_is_nothing(world):
    world.create_body(Shape.heightfield(np.full((4, 4), np.finfo(np.float32).max), (1, 1)))
    ball = world.create_body(Shape.sphere(0.2), motion="dynamic")
    run(world, 30)
    assert ball.position[2] < -1
    assert world.raycast((0, 0, 1), (0, 0, -0.5)) is None


def test_a_cell_splits_from_its_least_corner_to_its_greatest(world):
    heights = np.zeros((4, 4))
    heights[1, 1] = heights[2, 2] = 1
    world.create_body(Shape.heightfield(heights, (1, 1)))
    assert world.raycast((0, 0, 5), (0, 0, -5)).position[2] == close_to(1, 0.005)


def test_a_cached_shape_is_built_once(world):
    first = world.cached_shape("ground", lambda: Shape.mesh(*grid(3, 1)))
    assert world.cached_shape("ground", pytest.fail) is first
    for key in ("é", "k" * 256, 7):
        with refused(world, "bad-value", "ASCII"):
            world.cached_shape(key, Shape.plane)


@pytest.mark.parametrize("kind", moving_shapes(np.random.default_rng(0)))
def test_debug_triangles_enclose_the_shape(world, kind):
    shape = as_shape(moving_shapes(np.random.default_rng(0))[kind])
    world.create_body(shape, (1, 2, 3))
    (drawn,) = world.debug_geometry()
    a, b, c = drawn.vertices[drawn.triangles.T]
    volume = np.sum(a * np.cross(b, c)) / 6
    if kind != "tapered_capsule":  # whose mass is only Jolt's estimate
        assert 0.9 < volume / (shape.mass / 1000) < 1.0001
    corners = [drawn.vertices.min(axis=0), drawn.vertices.max(axis=0)]
    np.testing.assert_allclose(corners, np.add(shape.bounds, (1, 2, 3)), atol=0.01)


def test_debug_geometry_tells_the_states_apart(world):
    for x, options in enumerate([{}, {"motion": "kinematic"}, FREE, FREE, {"sensor": True}]):
        body = world.create_body(CUBE, (3 * x, 0, 0), **options)
    world.bodies[3].deactivate()
    drawn = world.debug_geometry(sensors=True)
    assert [(one.motion, one.is_active) for one in drawn[1:4]] == [
        ("kinematic", True),
        ("dynamic", True),
        ("dynamic", False),
    ]
    assert len({one.color for one in drawn}) == 5
    assert len(world.debug_geometry()) == 4
    assert [one.body for one in world.debug_geometry(shapes=False, sensors=True)] == [body]
