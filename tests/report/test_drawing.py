"""What is drawn, and what each finding marks."""

import numpy as np
import pytest

from jolt_assets import Config, convert, export, jcol
from jolt_assets_runtime import write_report
from jolt_assets_runtime._report import entries
from jolt_assets_runtime._report.drawing import draw_document
from tests.report.reading import Page, box_of, report_of
from tests.support import assemblies
from tests.support.cli import ROOT
from tests.support.documents import (
    CONTROLS,
    CUBE_TRIANGLES,
    SHAPES,
    body,
    control,
    cube,
    detent,
    document,
    everything,
    places,
    shape,
    write,
)
from tests.verify.cases import arm, belt, grid, panel, turn

pytestmark = pytest.mark.usefixtures("no_plotly_script")
MODELS = ROOT / "tests" / "data" / "blender"


def near(expected, tolerance=1e-5):
    return pytest.approx(np.array(expected, float), abs=tolerance)


def test_every_shape_and_control_is_drawn(tmp_path):
    page = report_of(tmp_path, everything())
    assert {part.pointer for part in page.parts("static")} == {f"/shapes/{n}" for n in range(len(SHAPES))}
    for role in ("control", "travel"):
        assert {part.pointer for part in page.parts(role)} == {f"/controls/{n}" for n in range(len(CONTROLS))}
    assert {part.pointer for part in page.parts("joint")} == {f"/joints/{n}" for n in range(6)}
    assert page.parts("missing") == []


def test_a_knob_has_a_line_on_each_face_that_turns_with_it(tmp_path):
    knob = control("knob", radius=0.05, min_angle=0, max_angle=180, initial_value=0.5)
    lines = min((part.lines for part in report_of(tmp_path, panel(knob)).parts("travel")), key=len)
    assert lines[:, :, :2] == near([[[0, 0], [0, 0.05]]] * 2)


def test_bodies_stand_in_place_with_their_roles_and_centres_of_mass(tmp_path):
    crate = body(position=[5, 0, 0], rotation=turn("z", 90), center_of_mass_offset=[0, 0, 0.25])
    crate["shapes"] = [shape(position=[1, 0, 0])]
    others = [body("lift", motion="kinematic"), body("zone", motion="static", sensor=True)]
    page = report_of(tmp_path, document(bodies=[crate, *others]))
    assert box_of(page.parts("dynamic")) == near([[4, 0.5, -1.5], [6, 1.5, 1.5]])
    (center,) = page.parts("center")
    assert center.dots == near([[5, 1, 0.25]])
    assert "6,000 kg" in center.label
    assert [page.parts(role)[0].pointer for role in ("kinematic", "sensor")] == [
        f"/bodies/{n}/shapes/0" for n in (1, 2)
    ]


def test_a_control_shows_its_initial_pose_its_ends_and_its_detents(tmp_path):
    slider = control("slider", travel=0.4, initial_value=1, detents=[detent("max_force", value=0.25)])
    page = report_of(tmp_path, panel(slider))
    assert box_of(page.parts("control"))[:, 1] == near([0.15, 0.25])
    assert box_of(page.parts("ends"))[:, 1] == near([-0.25, 0.25])
    assert page.parts("travel")[0].dots[:, 1] == near([-0.1])


def test_a_joint_joins_its_two_anchors(tmp_path):
    link = report_of(tmp_path, arm(anchor_b=[0, 0, 2.2])).parts("joint")[0]
    assert link.dots == near([[0, 0, 2], [0, 0, 2.2]])


@pytest.mark.parametrize(
    ("fields", "way"), [({}, [-1, 0]), ({"speed": -1}, [1, 0]), ({"space": "world"}, [0, 1])], ids=str
)
def test_chevrons_point_the_way_that_cargo_goes(fields, way, tmp_path):
    (chevrons,) = report_of(tmp_path, belt({"rotation": turn("z", 90)}, **fields)).parts("belt")
    left, tip, right = chevrons.vertices[:3]
    pointing = (tip - (left + right) / 2)[:2]
    assert pointing / np.linalg.norm(pointing) == near(way)
    assert tip[2] > 0.1


@pytest.mark.parametrize("in_a_buffer", [False, True])
def test_mesh_findings_mark_the_very_triangles(in_a_buffer, tmp_path):
    mesh = grid(6, flipped=[9, 30])
    # The first is dropped, so that a number among those that Jolt keeps would be another triangle's.
    mesh["triangles"] = [[0, 1, 2], *mesh["triangles"], mesh["triangles"][50], [1, 2, 999]]
    vertices, triangles = np.array(mesh["vertices"]), np.array(mesh["triangles"])
    if in_a_buffer:
        jcol.write(tmp_path / "floor.jcol", jcol.MeshGeometry(vertices, triangles))
        mesh = shape("mesh", buffer="floor.jcol")
    page, lift = report_of(tmp_path, document(mesh | {"position": [0, 0, 3]})), np.array([0, 0, 3])
    for code, numbers in ("degenerate-triangle", [0]), ("mixed-winding", [10, 31]), ("duplicate-triangle", [73]):
        assert page.marked(code).corners == near(vertices[triangles[numbers]] + lift)
    assert page.marked("index-out-of-range").dots == near(vertices[[1, 2]] + lift)
    assert len(page.marked("degenerate-triangle").dots) == 1


def test_a_thin_hull_shows_what_was_authored_beside_what_jolt_keeps(tmp_path):
    page = report_of(tmp_path, document(shape("convex", points=cube(1, 1, 0.0009))))
    assert (len(page.parts("static")[0].vertices), len(page.marked("thin-hull").dots)) == (4, 8)


def test_a_large_height_field_is_thinned_but_its_spike_is_marked_exactly(tmp_path):
    heights = np.zeros((300, 300))
    heights[101, 53] = 900
    jcol.write(tmp_path / "hill.jcol", jcol.HeightFieldGeometry(heights, (1, 2)))
    write_report(tmp_path / "hill.jcol", output=tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert "257 of its 300 samples" in page.text()
    assert box_of(page.parts()) == near([[-149.5, -299, 0], [149.5, 299, 900]])
    marked = page.marked("height-precision").vertices
    assert marked[marked[:, 2].argmax()] == near([53 - 149.5, 2 * (101 - 149.5), 900])
    assert np.ptp(marked[:, 0]) <= 6


def test_past_the_budget_a_mesh_is_drawn_coarsely_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "TRIANGLES_PER_VIEW", 300)
    page = report_of(tmp_path, document(grid(30), shape()))
    box, floor = sorted(page.parts(), key=lambda part: len(part.corners))
    assert len(box.corners) == 12
    assert 50 < len(floor.corners) <= 288
    assert np.ptp(floor.vertices[:, 0]) > 50
    assert "of 1,812 triangles" in page.text()


def test_an_error_costs_only_its_own_record(tmp_path):
    shapes = [shape("mesh", buffer="lost.jcol", position=[2, 0, 0]), shape(size=[1, -1, 1]), shape("sphere")]
    page = report_of(tmp_path, document(*shapes, bodies=[body(mass=-1)]))
    assert {part.pointer for part in page.parts() if len(part.corners)} == {"/shapes/2", "/bodies/0/shapes/0"}
    assert page.parts("missing")[0].dots == near([[2, 0, 0]])
    assert page.highlight("buffer-missing")["record"] == "/shapes/0"
    assert "Too broken to draw: mesh /shapes/0 and box /shapes/1" in page.text()


@pytest.mark.parametrize("junk", [None, "text", 0, -3e38, [], [0, 0, 0, 0]], ids=str)
def test_junk_in_any_field_still_gives_a_page(junk, tmp_path):
    count = len(list(places(everything())))
    for first in range(3):  # many at once, each in a record that is otherwise nearly sound
        data = everything()
        for owner, step in list(places(data))[10 + first : count : 11]:
            owner[step] = junk
        for n, record in enumerate([*data["shapes"], *data["controls"]]):
            if isinstance(record, dict):
                record[list(record)[-1 - (n + first) % 4 % len(record)]] = junk
        assert "Validated: " in report_of(tmp_path, data).text()


@pytest.mark.parametrize("options", [{}, {"mirror_x": False}, {"scale": 2.5, "up": "z"}], ids=str)
def test_the_source_lies_on_what_was_converted_from_it(options, tmp_path):
    faces = "".join(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in CUBE_TRIANGLES)
    model = write(tmp_path / "crate.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in cube(1, 2, 3, (4, 5, 6))) + faces)
    convert(model, tmp_path / "assets" / "renamed.json", **options)
    write(tmp_path / "assets" / "unrelated.json", document())
    config = Config(mirror_x=options.get("mirror_x", True))
    flags = {name: value for name, value in options.items() if name != "mirror_x"}
    write_report(tmp_path / "assets", output=tmp_path / "r.html", verify=False, sources=[model], config=config, **flags)
    page = Page(tmp_path / "r.html")
    assert box_of(page.parts("source")) == near(box_of(page.parts("static")))
    assert page.parts("source", number=1) == []


def test_an_exported_model_is_known_by_the_id_that_it_carries(tmp_path):
    model = tmp_path / "exported.glb"
    export(write(tmp_path / "first.json", document(shape(position=[4, 5, 6]))), model)
    convert(model, tmp_path / "assets" / "renamed.json")
    write(tmp_path / "assets" / "unrelated.json", document())
    write_report(tmp_path / "assets", output=tmp_path / "r.html", verify=False, sources=[model])
    page = Page(tmp_path / "r.html")
    assert box_of(page.parts("source")) == near(box_of(page.parts("static")))
    assert page.parts("source", number=1) == []


def test_each_prop_of_a_split_model_gets_only_its_own_objects(tmp_path):
    model = MODELS / "concave_props.glb"
    count = len(convert(model, tmp_path / "props", split=True, shape="convex").documents)
    write_report(tmp_path / "props", output=tmp_path / "r.html", verify=False, sources=[model])
    page = Page(tmp_path / "r.html")
    assert count > 1
    for number in range(count):
        assert box_of(page.parts("source", number=number)) == near(box_of(page.parts("static", number=number)), 0.02)


def test_a_lone_unrelated_source_goes_with_every_asset_but_one_of_two_does_not(tmp_path):
    crate, props = MODELS / "crate_unreal.glb", MODELS / "concave_props.obj"
    assert report_of(tmp_path, document(), sources=[crate]).parts("source")
    page = report_of(tmp_path, document(), name="Crate_Unreal.json", sources=[props, crate])
    assert "crate_unreal.glb, mirrored in X" in page.text()
    assert "No asset here came from" in "".join(page.root.find(".//header").itertext())


def test_a_rider_is_drawn_where_it_is_carried_and_a_guard_as_its_own_shapes(tmp_path):
    controls = assemblies.trigger(), assemblies.throttle(initial_value=0), assemblies.guard()
    drawing = draw_document(assemblies.panel(*controls), tmp_path)
    assert drawing.rests["/controls/0"].position == pytest.approx([0, 0.1025, 0.1775], abs=1e-4)
    guard = [piece.pointer for piece in drawing.pieces if piece.role == "control" and piece.body == "/controls/2"]
    assert guard == [f"/controls/2/shapes/{index}" for index in range(4)]
