"""`--as auto`: what is fitted together, where the shapes end up, their mass, and what is reported."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import InputError, convert, validate
from jolt_assets._cook.auto import run as core
from jolt_assets_runtime import World
from tests.convert.modelling import Gltf, applied, box, thing
from tests.support import props
from tests.support.cli import cli
from tests.support.fit_judge import Surroundings

SMALL = box((0.5, 0.4, 0.2))
LINE = np.array([(0.0, 0, 0), (1, 0, 0), (2, 0, 0)]), np.array([(0, 1, 2)])
WEDGE_PART = props.mesh(
    [(0.3, 0, 0), (0.9, 0, 0), (0.3, 0.5, 0), (0.4, 0.1, 0.4)], [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]
)
LOPSIDED = props.joined(props.boxes([((0.2, 0.3, 1), (-0.4, 0.1, 0.5))]), WEDGE_PART)
# A beam through a post: 0.04 m³ each, of which they share 0.008 m³.
CROSS = [((0.2, 0.2, 1), (0, 0, 0.5)), ((1, 0.2, 0.2), (0.1, 0, 0.7))]


def arrays(model):
    return np.array(model.vertices), np.array(model.faces)


def parts_of(boxes, **properties):
    return [thing(f"Part{index}", box(size), at=at, **properties) for index, (size, at) in enumerate(boxes)]


def codes(result):
    return [finding.code for finding in result.findings]


def all_shapes(made):
    return [shape for body in (made, *made.bodies) for shape in body.shapes]


def corners(shape):
    points = shape.points if shape.type == "convex" else box(shape.size)[0]
    return Rotation.from_quat(shape.rotation).apply(np.array(points)) + shape.position


@pytest.fixture
def fits(monkeypatch):
    """The collider of each call of the fitter."""
    made, fit = [], core.auto_collider
    monkeypatch.setattr(core, "auto_collider", lambda *args, **options: made.append(fit(*args, **options)) or made[-1])
    return made


def test_a_table_of_five_objects_is_five_boxes_and_says_its_fit(converted):
    result = converted(*parts_of(props.TABLE), shape="auto")
    assert [shape.type for shape in result.documents[0].shapes] == ["box"] * 5
    assert [item.became for item in result.objects] == [
        "5 box shapes on root, within 7.9 mm (0.4%)",
        *['fitted with "Part0"'] * 4,
    ]
    assert codes(result) == []


@pytest.mark.parametrize("how", [{"shape": "auto"}, {"motion": "dynamic"}, {"shape": "auto", "split": True}])
def test_a_prop_of_many_objects_gets_the_fewest_shapes_as_a_whole(document, how):
    planks = parts_of([((0.1, 0.4, 0.3), (0.1 * index, 0, 0)) for index in range(6)])
    (shape,) = document(thing("Crate", None, *planks), **how).shapes
    assert sorted(shape.size) == pytest.approx([0.3, 0.4, 0.6], abs=1e-4)


def test_the_property_marks_an_object_beside_other_colliders(document):
    table = thing("Table", arrays(props.boxes(props.TABLE)), shape="auto")
    made = document(table, thing("UBX_Vase", SMALL, at=(0, 0, 1)), thing("Cloth", SMALL))
    assert sorted(shape.name for shape in made.shapes) == ["Table"] * 5 + ["UBX_Vase"]


def test_a_level_fits_each_prop_by_its_own_size_and_its_copies_once(document, fits):
    def stool(index):
        parts = parts_of(np.multiply(props.TABLE, 0.3))
        return thing(f"Stool{index}", None, *parts, at=(3 * index, 1, 0), turn=(0, 0, 37 * index), scale=(-1, 1, 1))

    floor = thing("Floor", box((100, 100, 1), (0, 0, -0.5)))
    made = document(thing("Level", None, floor, *map(stool, range(15))), shape="auto")
    assert len(all_shapes(made)) == 1 + 15 * 5
    assert sorted(collider.fit.tolerance for collider in fits) == pytest.approx([0.0119, 2.83], rel=0.01)


def test_small_props_that_lie_apart_are_fitted_apart(document, fits):
    document(thing("A", SMALL), thing("B", box((0.1, 0.1, 0.1)), at=(2, 0, 0)), shape="auto")
    assert [collider.fit.tolerance for collider in fits] == pytest.approx([0.0134, 0.00346], rel=0.01)


def test_tilted_copies_share_one_fit(document, fits):
    rock = arrays(props.rock(6))
    rocks = [thing(f"Rock{n}", rock, at=(9 * n, 0, 0), turn=(20 + 9 * n, 31, 17 * n)) for n in range(8)]
    document(*rocks, shape="auto", tolerance=0.1, opening=0.2)
    assert len(fits) == 1


def test_mirroring_gives_the_mirror_image(document):
    prop = thing("Prop", arrays(LOPSIDED), at=(2, 1, 0), turn=(0, 0, 30))
    plain, mirrored = (document(prop, shape="auto", mirror_x=mirror).shapes for mirror in (False, True))
    assert {shape.type for shape in plain} == {"box", "convex"}
    for one, other in zip(plain, mirrored, strict=True):
        gaps = np.linalg.norm(corners(one)[:, None] * (-1, 1, 1) - corners(other), axis=2)
        assert gaps.min(axis=1).max() < 1e-5


@pytest.mark.parametrize(
    "placement", [{"turn": (20, 50, 10), "scale": (2, -1, 0.7)}, {"at": (3, 4, 5), "turn": (90, 0, 0)}]
)
def test_the_shapes_lie_on_the_model_however_it_is_placed(document, placement):
    made = document(thing("Prop", arrays(LOPSIDED), **placement), shape="auto", scale=0.5)
    vertices, triangles = applied(arrays(LOPSIDED), **placement)
    assert max(Surroundings(props.mesh(vertices / 2, triangles)).fit([*map(corners, made.shapes)])) < 0.025


def test_a_props_document_is_the_same_wherever_it_lies(document):
    def made(at):
        return document(thing("Cross", None, *parts_of(CROSS), at=at), motion="dynamic", origin="prop", mirror_x=True)

    assert made((16, -8, 2)) == made((0, 0, 0))


@pytest.mark.parametrize(("how", "mass"), [({}, 72), ({"density": 500}, 36), ({"mass": 20}, 20)])
@pytest.mark.parametrize("side", [1, -1])
def test_overlapping_shapes_count_once_in_the_mass_and_its_centre(document, how, mass, side):
    made = document(*parts_of(CROSS), motion="dynamic", mirror_x=side < 0, **how)
    assert len(made.shapes) == 2
    body = World().instantiate(made).bodies["root"]
    assert body.mass == pytest.approx(mass, rel=0.01)
    # The post, and the beam without the part that is in the post.
    centre = (0.04 * np.array([0, 0, 0.5]) + 0.032 * np.array([side * 0.125, 0, 0.7])) / 0.072
    assert body.center_of_mass == pytest.approx(centre, abs=1e-3)


def test_a_typed_offset_is_from_the_true_centre_in_a_turned_body(document):
    cross = thing(
        "Cross",
        arrays(props.boxes(CROSS)),
        turn=(0, 0, 90),
        motion="dynamic",
        center_of_mass_offset=[0, 0, -0.2],
        shape="auto",
    )
    made = document(cross, thing("UBX_Floor", SMALL, at=(5, 0, 0)))
    body = World().instantiate(made).bodies["cross"]
    assert body.center_of_mass == pytest.approx((0, 0.0556, 0.3889), abs=1e-3)


def test_a_moving_body_stays_within_64_shapes(converted):
    studs = [thing(f"UBX_Stud{n}", box((0.05, 0.05, 0.05)), at=(0.06 * n, 0, 1)) for n in range(62)]
    table = thing("Table", arrays(props.boxes(props.TABLE)), *studs, shape="auto", motion="dynamic", mass=20)
    result = converted(table)
    assert len(result.documents[0].shapes) <= 64
    assert codes(result) == ["tolerance-not-reached"]
    assert result.findings[0].message.startswith('"Table": 2 shapes, all that its body has room for, can\'t follow it')


def test_max_shapes_says_what_it_reached(converted):
    result = converted(*parts_of(props.TABLE), shape="auto", max_shapes=1)
    assert len(result.documents[0].shapes) == 1
    (note,) = result.findings
    assert (note.code, note.severity) == ("shapes-limited", "note")
    assert "with --max-shapes 1 its collider fits within 0.3" in note.message


def test_max_vertices_holds_for_its_hulls(converted):
    result = converted(thing("Rock", arrays(props.rock(6))), shape="auto", max_shapes=1, max_vertices=6)
    assert len(result.documents[0].shapes[0].points) <= 6
    assert "hulls of at most 6 vertices" in result.findings[0].message


@pytest.mark.parametrize(("how", "count"), [({}, 3), ({"opening": 3, "tolerance": 0.1}, 1), ({"tolerance": "30%"}, 1)])
def test_a_doorway_stays_open_unless_the_options_let_it_fill(document, how, count):
    assert len(document(thing("Door", arrays(props.fused(props.DOORWAY))), shape="auto", **how).shapes) == count


def test_a_sheet_gets_a_thickness(document):
    (shape,) = document(thing("Rug", arrays(props.sheet())), motion="dynamic").shapes
    assert 0.002 <= min(shape.size) <= 0.03


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (thing("Wire", LINE, at=(0, 9, 0)), "only lines"),
        (thing("Wire", (LINE[0] * 0, LINE[1])), "one point"),
        (thing("Wire", SMALL, at=(0, 9, 0), scale=(1, 0, 0)), "only lines"),
        (thing("Wire", SMALL, at=(0, 9, 0), scale=(0, 0, 0)), "one point"),
    ],
)
def test_an_object_with_no_surface_is_named_and_stops_no_other(converted, broken, cause):
    (error,) = converted(broken, shape="auto").findings
    assert error.code == "no-surface"
    for split in (False, True):
        result = converted(broken, thing("Crate", SMALL), shape="auto", split=split)
        (warning,) = result.findings
        assert (warning.code, warning.message) == ("not-converted", error.message)
        assert [len(made.shapes) for made in result.documents] == [1]
    assert error.message.startswith('"Wire": ')
    assert cause in error.message


def test_a_mesh_without_faces_is_named(tmp_path):
    (tmp_path / "model.obj").write_text("o Dots\nv 0 0 0\nv 1 0 0\nv 0 1 1\nl 1 2\n", encoding="utf-8")
    (error,) = convert(tmp_path / "model.obj", shape="auto").findings
    assert error.message == '"Dots": it gives no collider: the model has no faces'


@pytest.mark.parametrize("how", [{"tolerance": "2cm"}, {"opening": 0}, {"max_shapes": 65}, {"max_shapes": 0}])
def test_a_bad_option_is_refused(converted, how):
    with pytest.raises(InputError, match=f"--{next(iter(how)).replace('_', '-')} must be"):
        converted(thing("Crate", SMALL), shape="auto", **how)


def test_an_option_without_auto_is_reported(converted):
    assert codes(converted(thing("Crate", SMALL), max_shapes=3)) == ["not-converted"]


def test_the_commands_write_the_same_strictly_valid_files_each_time(tmp_path):
    model = Gltf(thing("Bowl", arrays(props.bowl(8)))).write(tmp_path / "bowl.glb")
    flags = ["--as", "auto", "--tolerance", "3%", "--opening", "0.1", "--max-shapes", "12", "--motion", "dynamic"]
    for command, folder in (("convert", "a"), ("convert", "b"), ("cook", "c")):
        outcome = cli(command, model, "-o", tmp_path / folder, *flags)
        assert (outcome.status, "within" in outcome.out) == (0, True)
        assert validate(tmp_path / folder / "bowl.json").findings == []
    first, second, cooked = ((tmp_path / folder / "bowl.json").read_bytes() for folder in "abc")
    assert first == second
    assert len(json.loads(first)["shapes"]) == len(json.loads(cooked)["shapes"])
    assert cli("convert", model, "-o", tmp_path / "bowl.jcol", "--as", "auto").status == 2
