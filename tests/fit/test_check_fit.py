"""`check-fit`, on models whose misfit can be worked out by hand."""

import json

import numpy as np
import pytest

from jolt_assets import Config, InputError, check_fit, convert, export
from tests.convert.modelling import EXPORTS, Gltf, applied, box, cylinder, grid, joined, thing
from tests.support.cli import cli
from tests.support.documents import CONTROLS, SHAPES, body, control, document, shape, write

CUBE = box((1, 1, 1))
LEGS = [box((0.1, 0.1, 0.7), (x, y, 0.35)) for x in (-0.7, 0.7) for y in (-0.4, 0.4)]
TABLE = joined(box((1.5, 0.9, 0.1), (0, 0, 0.75)), *LEGS)
CORNER = joined(box((2, 0.4, 0.4), (1, 0.2, 0.2)), box((0.4, 1, 1.4), (0.2, 0.5, 0.7)))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def model(tmp_path):
    return lambda *things, name="model.glb": Gltf(*things).write(tmp_path / name)


@pytest.fixture
def asset(tmp_path):
    return lambda *shapes, **fields: write(tmp_path / "asset.json", document(*shapes, **fields))


def converted(source, **options):
    assert convert(source, source.with_name("asset.json"), **options).ok
    return source.with_name("asset.json")


def places(result):
    return [(finding.code, finding.pointer) for finding in result.findings]


def test_a_wall_says_how_deep_where_and_which_shape(model, asset):
    path = asset(
        shape(size=[1, 1, 1], position=[-3, 0, 0]), shape("sphere", radius=0.3, position=[-3.5, 0, 0], name="Knob")
    )
    result = check_fit(path, model(thing("Crate", CUBE, at=(3, 0, 0))))
    (wall,) = result.findings
    assert (wall.code, wall.severity, wall.pointer) == ("invisible-wall", "warning", "/shapes/1")
    assert wall.message == (
        'the sphere "Knob" reaches 0.3 m into open space at (-3.8, 0, 0), which is (3.8, 0, 0) in Blender'
    )
    assert wall.line
    assert (result.fit.invisible_wall, result.fit.missing_collision) == pytest.approx((0.3, 0), abs=1e-3)


def test_missing_collision_names_each_object_and_the_nearest_shape(model, asset):
    things = thing("Crate", CUBE), thing("Lid", box((1, 1, 0.2)), at=(0, 0, 0.6)), thing("Can", CUBE, at=(0, 2, 0))
    result = check_fit(asset(shape(size=[1, 1, 1])), model(*things))
    assert places(result) == [("missing-collision", "/shapes/0")] * 2
    assert [finding.message.split(" from")[0] for finding in result.findings] == [
        '"Can" has no collision 2 m',
        '"Lid" has no collision 0.2 m',
    ]


def test_one_hull_fills_the_space_under_a_table_unless_the_ball_is_too_large(model):
    source = model(thing("Table", TABLE))
    path = converted(source, shape="convex")
    fit = check_fit(path, source).fit
    assert (fit.invisible_wall, fit.cause) == (pytest.approx(0.35, abs=0.02), None)
    assert check_fit(path, source, tolerance=0.4).findings == ()
    assert check_fit(path, source, tolerance="10%", opening=1).findings == ()


@pytest.mark.parametrize("record", [*map(shape, SHAPES), *map(control, CONTROLS)], ids=lambda record: record["type"])
def test_every_shape_and_control_fits_its_own_export(record, asset, tmp_path):
    pose = {"position": [1, 2, 3], "rotation": [0.6, 0, 0, 0.8]}
    if record["type"] in CONTROLS:
        path = asset(shapes=[], controls=[record | pose])
    else:
        path = asset(shapes=[], bodies=[body(shapes=[record | pose], motion="static", **pose)])
    export(path, tmp_path / "asset.glb")
    result = check_fit(path, tmp_path / "asset.glb")
    assert result.findings == ()
    assert result.fit.within_tolerance


@pytest.mark.parametrize("options", [{}, {"cook": True}, {"shape": "auto"}, {"origin": "prop"}], ids=str)
def test_an_unmarked_model_fits_what_is_made_of_it(options, model):
    source = model(thing("Table", TABLE, at=(4, 1, 2), turn=(0, 0, 30)))
    assert check_fit(converted(source, **options), source).findings == ()


def test_a_height_field_is_measured_and_a_plane_is_solid_below(model, asset):
    source = model(thing("Hill", grid(np.sin(np.arange(36).reshape(6, 6)))))
    assert check_fit(converted(source, shape="heightfield", cook=True), source).findings == ()
    slab = model(thing("Floor", box((4, 4, 1), (0, 0, -0.5))))
    assert check_fit(asset(shape("plane")), slab).findings == ()
    sunken = model(thing("Floor", grid(np.zeros((5, 5)))), thing("Rock", CUBE, at=(2, 2, -0.5)), name="sunken.glb")
    assert check_fit(asset(shape("plane")), sunken).findings == ()
    assert check_fit(asset(shape("plane", position=[0, 0, 0.5])), slab).fit.invisible_wall == pytest.approx(0.5, 0.01)


@pytest.mark.parametrize(
    "rough",
    [
        thing("UCX_Table_01", box((1.5, 0.9, 0.8), (0, 0, 0.4))),
        thing("Table-convcolonly", box((1.5, 0.9, 0.8), (0, 0, 0.4))),
        thing("TableCollider", box((1.5, 0.9, 0.8), (0, 0, 0.4)), shape="box"),
        thing("Cube", box((1.5, 0.9, 0.8), (0, 0, 0.4)), shape="box"),
    ],
    ids=lambda item: item.name,
)
def test_a_collider_does_not_count_as_visible(rough, model):
    source = model(thing("Table", TABLE, rough))
    assert places(check_fit(converted(source), source)) == [("invisible-wall", "/shapes/0")]


@pytest.mark.parametrize(
    "other",
    [
        thing("Crate_LOD1", box((2, 2, 2))),
        thing("Walk-navmesh", CUBE, at=(2, 0, 0)),
        thing("Guide-noimp", CUBE, at=(2, 0, 0)),
        thing("Grass", CUBE, at=(2, 0, 0), shape="none"),
        thing("Zone", box((3, 3, 3)), shape="box", sensor=True),
        thing("Coin", CUBE, thing("USP_Coin", cylinder(0.5, 1), sensor=True), at=(2, 0, 0)),
    ],
    ids=lambda item: item.name,
)
def test_what_is_not_meant_to_collide_is_not_missed(other, model):
    source = model(thing("Crate_LOD0", CUBE), thing("UBX_Crate", CUBE), other)
    assert check_fit(converted(source), source).findings == ()


def test_a_sensor_is_no_collision(model, asset):
    result = check_fit(asset(shape(size=[1, 1, 1]), body={"sensor": True}), model(thing("Crate", CUBE)))
    assert places(result) == [("missing-collision", "/shapes")]
    assert "no solid shape" in result.findings[0].message


def test_a_shape_below_the_model_matters_only_if_the_body_is_dynamic(model, asset):
    source = model(thing("Crate", CUBE))
    deep = shape(size=[1, 1, 1.2], position=[0, 0, -0.1])
    assert check_fit(asset(deep), source).findings == ()
    (finding,) = check_fit(asset(deep, body={"motion": "dynamic"}), source).findings
    assert "0.2 m below the model" in finding.message


@pytest.mark.parametrize("origin", ["world", "prop"])
def test_each_document_of_a_pack_is_measured_against_its_own_prop(origin, model, tmp_path):
    source = model(
        thing("Crate", CUBE, thing("UBX_Crate", CUBE), at=(3, 0, 0)),
        thing("Rock_LOD0", CUBE, at=(0, 3, 0)),
        thing("Rock-colonly", CUBE, at=(0, 3, 0)),
        thing("Table-col", TABLE, at=(0.05, 0, 0)),
        thing("Desk-convcol", TABLE, at=(-3, 0, 0)),
    )
    written = convert(source, tmp_path / "props", split=True, origin=origin).written
    for pack in (source, write(tmp_path / "renamed.glb", source.read_bytes())):
        faulty = {path.stem: places(result) for path in written if (result := check_fit(path, pack)).findings}
        assert faulty == {"Desk": [("invisible-wall", "/shapes/0")]}


def test_a_mesh_that_was_moved_without_its_collider_is_not_taken_for_an_origin(model):
    source = model(thing("Crate", CUBE, at=(0, 0.5, 0)), thing("UBX_Crate", CUBE))
    result = check_fit(converted(source), source)
    assert (result.fit.cause, result.fit.origin) == ("shift", (0, 0, 0))
    assert "Move the collider by (0, 0.5, 0) in Blender" in result.findings[0].hint


def test_the_origin_can_be_given(model):
    source = model(thing("Crate", CUBE, at=(3, 0, 0)))
    path = converted(source, origin="prop")
    assert check_fit(path, source).fit.origin == (3, 0, 0)
    assert check_fit(path, source, origin="world").fit.cause == "shift"


@pytest.mark.parametrize("kind", ["mesh", "convex"])
@pytest.mark.parametrize(
    ("options", "cause", "flags"),
    [
        ({"mirror_x": False}, "mirror", "--no-mirror-x"),
        ({"up": "z"}, "up", "--up z"),
        ({"scale": 0.1}, "scale", "--scale 0.1"),
        ({"scale": 3, "mirror_x": False}, "mirror+scale", "--no-mirror-x --scale 3"),
    ],
    ids=str,
)
def test_an_option_that_explains_a_misfit_is_named(options, cause, flags, kind, model):
    source = model(thing("Corner", CORNER, at=(1, 0, 0)))
    path = converted(source, shape=kind, **options)
    result = check_fit(path, source)
    assert result.fit.cause == cause
    assert all(f"made with {flags}," in finding.hint for finding in result.findings)
    assert check_fit(path, source, **options).fit.cause is None


def test_the_wrong_model_is_named(model):
    path = converted(model(thing("Table", TABLE)))
    result = check_fit(path, model(thing("Post", applied(cylinder(0.1, 2), at=(0, 0, 1))), name="post.glb"))
    assert result.fit.cause == "model"
    assert "may be for another model" in result.findings[0].message


def test_a_level_shows_a_blocked_doorway(model):
    walls = [thing(f"Wall{side}-col", box((9, 0.4, 3), (side * 5.5, 0, 1.5))) for side in (-1, 1)]
    floor = thing("Floor-col", box((20, 20, 0.2), (0, 0, -0.1)))
    source = model(floor, *walls, thing("Block-colonly", box((2, 0.4, 3), (0, 0, 1.5))))
    (wall,) = check_fit(converted(source), source, tolerance=0.25, opening=0.6).findings
    assert '"Block-colonly"' in wall.message


@pytest.mark.parametrize("name", ["dirty_level.glb", "negative_scale.obj", "control_panel.extras.glb", "terrain.stl"])
def test_an_untidy_export_fits_its_exact_collider(name, tmp_path):
    convert(EXPORTS / name, tmp_path / "asset.json")
    assert check_fit(tmp_path / "asset.json", EXPORTS / name).findings == ()


def test_bad_input_is_named(model, asset):
    source = model(thing("Crate", CUBE))
    broken = check_fit(asset(shape(size=[1, -1, 1])), source)
    assert broken.fit is None
    assert not broken.passes()
    path = asset(shape())
    assert places(check_fit(path, model(thing("UCX_Crate", CUBE), name="bare.glb"))) == [("fit-not-measured", "")]
    for arguments, options, code in [
        ((source, path), {}, "bad-option"),
        ((path, source), {"tolerance": "2cm"}, "bad-option"),
        ((path, source), {"origin": "middle"}, "bad-option"),
        ((path, "missing.glb"), {}, "cannot-read"),
        (("missing.json", source), {}, "unreadable-file"),
        ((path, write(path.with_name("cut.glb"), source.read_bytes()[:50])), {}, "bad-mesh-file"),
    ]:
        with pytest.raises(InputError) as raised:
            check_fit(*arguments, **options)
        assert raised.value.code == code


def test_the_command_says_what_it_measured_and_fails_only_if_strict(model, tmp_path):
    source = model(thing("Table", TABLE))
    path = converted(source)
    assert "Fits " in cli("check-fit", path, source, "--strict").out
    fit = cli("check-fit", path, source, "--format", "json", "--tolerance", "0.05").json["files"][0]["fit"]
    assert (fit["within_tolerance"], fit["tolerance"], fit["invisible_wall"]) == (True, 0.05, 0)
    converted(source, shape="convex")
    flags = [], ["--strict"], ["--strict", "--ignore", "invisible-wall"]
    assert [cli("check-fit", path, source, *more).status for more in flags] == [0, 1, 0]
    assert check_fit(path, source, config=Config(profile="upstream")).findings[0].severity == "warning"


def test_the_output_replaces_only_an_earlier_report(model, tmp_path):
    source = model(thing("Crate", CUBE))
    path = converted(source)
    for form in ("text", "json", "json"):
        assert cli("check-fit", path, source, "--format", form, "-o", "out.txt").status == 0
    assert json.loads((tmp_path / "out.txt").read_text())["summary"]["ok"]
    assert [cli("check-fit", path, source, "-o", target, "--force").status for target in (path, source)] == [2, 2]


@pytest.mark.parametrize(("slot", "codes"), [(0.135, []), (0.2, ["invisible-wall"])])
def test_a_slot_that_the_ball_only_dips_into_may_be_filled(slot, codes, model):
    """On the first grid, the narrow slot reads as 3.1% deep."""
    halves = joined(*(box((0.5, 1, 0.5), (side * (0.25 + slot / 2), 0, 0)) for side in (-1, 1)))
    source = model(thing("Pallet", applied(halves, turn=(5, 5, 5))))
    result = check_fit(converted(source, shape="convex", mirror_x=False), source, mirror_x=False)
    assert [finding.code for finding in result.findings] == codes
