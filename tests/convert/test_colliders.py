"""Which objects become which shapes."""

import numpy as np
import pytest

from tests.convert.measuring import axes, measure, world_mesh
from tests.convert.modelling import applied, box, capsule, cylinder, grid, joined, lathe, solid, thing, transform

WEDGE = solid([(0, 0, 0), (1, 0, 0), (0.7, 0.6, 0), (0, 0.4, 0), (0.2, 0.2, 0.5)])


def types(document):
    return {shape.name: shape.type for shape in document.shapes}


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("UCX_A", "convex"),
        ("ubx_A_01.001", "box"),
        ("A-col", "mesh"),
        ("A-colonly_01", "mesh"),
        ("A-convcol.001", "convex"),
        ("A-ConvColOnly_02.003 ", "convex"),
        ("UBX_A-col", "box"),
        *((decoy, None) for decoy in ("A-column", "A-col-top", "Protocol", "MyUCX_A", "UCXA", "A-col2")),
    ],
)
def test_names_that_mark_a_collider(document, name, expected):
    assert types(document(thing(name, box()), thing("UCX_Other", box()))).get(name) == expected


def test_a_marked_empty_marks_all_below_it_but_a_marked_mesh_does_not(document):
    inner = thing("Group", None, thing("Deep", box()), thing("UBX_Own", box()), thing("Decor", box(), shape="none"))
    made = document(thing("Walls-convcolonly", None, inner), thing("Floor-col", box(), thing("Rug", box())))
    assert types(made) == {"Deep": "convex", "UBX_Own": "box", "Floor-col": "mesh"}


def test_jolt_shape_wins_over_the_name_and_none_is_no_mark(document):
    assert types(document(thing("UCX_A", box(), shape=" Box"), thing("B", box()))) == {"UCX_A": "box"}
    assert types(document(thing("Sky", box(), shape="none"), thing("B", box()))) == {"B": "mesh"}


@pytest.mark.parametrize("shape", [None, "mesh", "convex", "box"])
def test_with_no_mark_every_mesh_is_a_collider(document, shape):
    made = document(thing("A", WEDGE), thing("B", box()), thing("Empty"), shape=shape)
    assert types(made) == dict.fromkeys("AB", shape or "mesh")


def test_as_does_not_override_marks(converted):
    result = converted(thing("A-col", box()), shape="convex")
    assert (types(result.documents[0]), codes(result)) == ({"A-col": "mesh"}, ["not-converted"])


def test_the_summary_accounts_for_every_object(converted):
    result = converted(thing("Crate", box(), thing("UBX_Crate", box())), thing("Gate-colonly"), thing("Spot"))
    assert [(item.name, item.became, item.reason) for item in result.objects] == [
        ("Crate", None, "it is not marked, and other objects are"),
        ("Gate-colonly", None, "it is an empty"),
        ("Spot", None, "it is an empty"),
        ("UBX_Crate", "box on root", "its name starts with UBX_"),
    ]
    assert codes(result) == ["not-converted"]


def test_an_empty_can_stand_for_a_shape(document):
    gate, ground = document(
        thing("Gate", scale=(1, 2, 3), shape="box"), thing("Ground", at=(0, 0, -1), shape="plane")
    ).shapes
    assert (gate.size, ground.type, ground.position) == ((2, 4, 6), "plane", (0, 0, -1))


def test_scale_applies_to_empties(document):
    assert document(thing("UBX_Gate"), scale=0.1).shapes[0].size == (0.2, 0.2, 0.2)


def test_nothing_to_convert(converted):
    assert codes(converted(thing("Spot"))) == ["nothing-to-convert"]


@pytest.mark.parametrize(
    ("shape", "mesh", "expected"),
    [
        ("box", box((2, 0.5, 0.1)), {"size": (0.1, 0.5, 2)}),
        ("box", box((1, 1, 1)), {"size": (1, 1, 1)}),
        ("sphere", capsule(0.3, 0.6), {"radius": 0.3}),
        ("capsule", capsule(0.2, 1.5), {"radius": 0.2, "height": 1.5}),
        ("capsule", capsule(0.2, 0.45, segments=7), {"radius": 0.2, "height": 0.45}),
        ("cylinder", cylinder(0.5, 0.1), {"radius": 0.5, "height": 0.1}),
        ("cylinder", cylinder(0.5, 0.86), {"radius": 0.5, "height": 0.86}),  # its inertia shows no axis
    ],
)
def test_primitives_are_recovered_after_their_rotation_was_applied(document, shape, mesh, expected):
    random = np.random.default_rng(1)
    placements = [{"at": random.uniform(-5, 5, 3), "turn": random.uniform(0, 360, 3)} for _ in range(8)]
    made = document(*(thing(f"P{i}", applied(mesh, **where), shape=shape) for i, where in enumerate(placements)))
    for found, where in zip(made.shapes, placements, strict=True):
        assert found.type == shape
        assert found.position == pytest.approx(where["at"], abs=1e-4)
        for name, value in expected.items():
            assert np.sort(getattr(found, name), axis=None) == pytest.approx(value, abs=1e-4)
        if shape == "box":
            assert measure(*world_mesh(made, found.name)).bounds == pytest.approx(
                measure(*applied(mesh, **where)).bounds, abs=1e-4
            )
        elif shape != "sphere":
            assert abs(axes(found)[:, 2] @ transform(**where)[:3, 2]) == pytest.approx(1)


def test_a_cone_keeps_its_tip_where_it_was(document):
    cone = applied(lathe([(0.4, -0.5), (0, 0.5)]), turn=(150, 20, 0))
    made = document(thing("Cone", cone, shape="cone"))
    assert measure(*world_mesh(made)).centroid == pytest.approx(measure(*cone).centroid, abs=2e-3)
    assert sorted([made.shapes[0].top_radius, made.shapes[0].bottom_radius]) == pytest.approx([0, 0.4], abs=1e-5)


def test_a_box_keeps_its_objects_axes_and_may_be_bevelled(document):
    bevelled = solid(np.concatenate([box(1 - 0.04 * (1 - row))[0] for row in np.eye(3)]))
    (found,) = document(thing("UBX_A", bevelled, turn=(0, 0, 80), scale=(3, 2, -1))).shapes
    assert found.size == pytest.approx((3, 2, 1))


@pytest.mark.parametrize(
    ("shape", "mesh"),
    [
        ("box", WEDGE),
        ("box", (box()[0] @ np.array([[1, 0, 0], [0.2, 1, 0], [0, 0, 1]]), box()[1])),
        ("sphere", applied(capsule(1, 2), scale=(1, 1, 1.1))),
        ("sphere", box((1, 1, 1))),
        ("sphere", cylinder(1, 1.4)),
        ("capsule", cylinder(0.2, 2)),
        ("capsule", applied(capsule(0.2, 2), scale=(1, 1.2, 1))),
        ("capsule", applied(capsule(1, 2), scale=(1, 1, 2))),
        ("cylinder", box((1, 1, 2))),
        ("cylinder", lathe([(0.5, 0), (0.45, 1)])),
        ("cone", capsule(1, 2)),
    ],
)
def test_a_poor_fit_gives_the_hull_and_a_warning(converted, shape, mesh):
    result = converted(thing("Odd", mesh, shape=shape))
    assert codes(result) == ["poor-fit"]
    assert measure(*world_mesh(result.documents[0])).volume == pytest.approx(measure(*mesh).volume, rel=1e-4)


def test_mirror_x_is_applied_once_and_keeps_faces_outward(document):
    model = thing("A-col", WEDGE, at=(1, 2, 3), turn=(10, 20, 30), scale=(1, 2, 3))
    plain, mirrored = document(model), document(model, mirror_x=True)
    x, y, z, w = plain.shapes[0].rotation
    assert (mirrored.shapes[0].position, mirrored.shapes[0].rotation) == ((-1, 2, 3), (x, -y, -z, w))
    before, after = measure(*world_mesh(plain)), measure(*world_mesh(mirrored))
    assert after.centroid == pytest.approx(before.centroid * (-1, 1, 1))
    assert after.volume == pytest.approx(6 * measure(*WEDGE).volume)


def test_geometry_far_from_its_origin_gets_a_nearer_one(document):
    (found,) = document(thing("UCX_A", applied(WEDGE, at=(3000, 0, 0)))).shapes
    assert np.abs(found.points).max() <= 1
    assert found.position[0] == pytest.approx(3000, abs=1)


def test_a_point_cloud_gives_a_hull_but_no_mesh(converted, document):
    cloud = (box()[0], np.empty((0, 3)))
    assert len(document(thing("UCX_A", cloud)).shapes[0].points) == 8
    assert codes(converted(thing("A-col", cloud))) == ["nothing-to-convert", "not-converted"]


@pytest.mark.parametrize("mark", ["convex", "box", "sphere"])
@pytest.mark.parametrize("scale", [(1, 1, 0), (1, 0, 0), (0, 0, 0)])
def test_an_object_scaled_to_nothing_is_an_error_that_names_it(converted, mark, scale):
    result = converted(thing("Gone", box(), scale=scale, shape=mark), thing("UBX_Floor", box()))
    assert not result.ok
    assert all(finding.message.startswith('"Gone"') for finding in result.findings)


@pytest.mark.parametrize("mark", ["convex", "box"])
def test_a_small_tilted_plane_is_flat_although_rounding_moves_its_corners(converted, mark):
    random = np.random.default_rng(3)
    square = grid(np.zeros((2, 2)), (0.05, 0.03))
    planes = [thing(f"P{i}", applied(square, turn=random.uniform(0, 90, 3)), shape=mark) for i in range(10)]
    assert codes(converted(*planes)) == ["flat-hull"] * 10


def test_a_mesh_past_the_limits_is_spread_over_shapes(converted):
    level = grid(np.zeros((260, 260)))
    result = converted(thing("Level", level))
    (made,) = result.documents
    assert (len(made.shapes), codes(result)) == (2, ["mesh-split"])
    assert sum(len(shape.triangles) for shape in made.shapes) == len(level[1])
    assert measure(*world_mesh(made)).area == pytest.approx(259**2)


def sample_set(vertices, triangles):
    return {tuple(point) for point in np.round(np.asarray(vertices)[np.unique(triangles)], 3) + 0.0}


@pytest.mark.parametrize("mirror_x", [False, True])
@pytest.mark.parametrize("other_diagonal", [False, True])
@pytest.mark.parametrize("size", [(6, 6), (2, 3), (5, 9)])
def test_a_rough_height_field_keeps_its_samples_and_its_very_triangles(document, size, other_diagonal, mirror_x):
    terrain = applied(grid(np.random.default_rng(2).uniform(0, 3, size), (2, 0.5), other_diagonal), turn=(0, 0, 25))
    made = document(thing("Ground", terrain, at=(5, 6, 7), shape="heightfield"), mirror_x=mirror_x)
    placed = (terrain[0] + np.array([5, 6, 7])) * (-1 if mirror_x else 1, 1, 1)
    found, wanted = measure(*world_mesh(made)), measure(placed, terrain[1])
    assert made.shapes[0].sample_count == max(*size, 4)
    assert found.area == pytest.approx(wanted.area, rel=1e-5)
    assert found.centroid == pytest.approx(wanted.centroid, abs=1e-4)


def test_missing_vertices_are_holes_and_missing_faces_are_reported(converted):
    heights = np.ones((7, 7))
    heights[3, 2] = np.nan
    holed = converted(thing("Ground", grid(heights)), shape="heightfield")
    assert [index for index, height in enumerate(holed.documents[0].shapes[0].heights) if height is None] == [23]
    vertices, triangles = grid(np.ones((7, 7)))
    (finding,) = converted(
        thing("Ground", (vertices, np.delete(triangles, [28, 29], axis=0))), shape="heightfield"
    ).findings
    assert "fills a gap of 2 triangles" in finding.message


@pytest.mark.parametrize("turn", [90, 180])
def test_a_terrain_faces_up_whichever_way_its_object_is_turned(document, turn):
    terrain = applied(grid(np.eye(5) * 0.01), turn=(-turn, 0, 0))
    (field,) = document(thing("Ground", terrain, turn=(turn, 0, 0)), shape="heightfield").shapes
    assert axes(field) == pytest.approx(np.eye(3), abs=1e-5)


def test_a_grid_past_512_samples_is_tiled(document):
    strip = grid(np.arange(1200).reshape(2, 600) * 0.001)
    made = document(thing("Road", strip), shape="heightfield")
    assert [shape.sample_count for shape in made.shapes] == [512, 89]
    assert sample_set(*world_mesh(made)) == sample_set(*strip)


@pytest.mark.parametrize(
    "mesh",
    [
        box(),
        joined(grid(np.zeros((5, 5))), grid(np.ones((5, 5)))),
        (grid(np.zeros((5, 5)))[0] ** 1.2, grid(np.zeros((5, 5)))[1]),
        applied(grid(np.zeros((5, 5))), turn=(90, 0, 0)),
        grid(np.zeros((2, 3000))),
        joined(grid(np.zeros((2, 2))), applied(grid(np.zeros((2, 2))), at=(4000, 4000, 0))),
    ],
)
def test_what_is_no_grid_is_an_error(converted, mesh):
    assert codes(converted(thing("Ground", mesh), shape="heightfield")) == ["not-a-grid"]


def test_a_speck_is_left_out_of_a_level_unless_it_was_marked(converted):
    speck = box((0.0005,) * 3)
    assert codes(converted(thing("Floor", box()), thing("Screw", speck))) == ["not-converted"]
    assert codes(converted(thing("Floor-col", box()), thing("Screw-col", speck))) == ["mesh-rejected"]


@pytest.mark.coacd
def test_decomposed_objects_share_a_moving_bodys_shapes(document):
    row = joined(*(box((0.1,) * 3, (index, 0, 0)) for index in range(40)))
    rows = [thing(name, row, at=(0, y, 0), shape="decompose") for y, name in enumerate("AB")]
    made = document(thing("Cart", None, *rows, thing("UBX_Cart", box()), motion="dynamic", mass=40))
    assert [sum(shape.name == name for shape in made.shapes) for name in ("A", "B", "UBX_Cart")] == [31, 31, 1]


def test_an_empty_that_is_squashed_or_sheared_gets_its_hull_like_a_mesh(converted):
    sheared = thing("Parent", None, thing("Box", None, shape="box", turn=(0, 0, 45)), scale=(3, 1, 1))
    result = converted(thing("Egg", None, shape="sphere", scale=(1, 2, 3)), sheared)
    (made,) = result.documents
    assert (types(made), codes(result)) == ({"Box": "convex", "Egg": "convex"}, ["poor-fit"] * 2)
    assert measure(*world_mesh(made, "Box")).volume == pytest.approx(24, rel=1e-5)
    assert measure(*world_mesh(made, "Egg")).bounds == pytest.approx(np.array([[-1, -2, -3], [1, 2, 3]]))


def test_an_empty_that_keeps_its_shape_gives_the_exact_primitive(document):
    ball = thing("Ball", None, shape="sphere", scale=(0.3, 0.3, 0.3), turn=(10, 20, 30))
    made = document(ball, thing("Box", None, shape="box", scale=(5, 2, 0.01), turn=(10, 20, 30)))
    assert (made.shapes[0].radius, made.shapes[1].size) == (0.3, (10, 4, 0.02))
