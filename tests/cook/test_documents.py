"""What cooking makes of one document."""

import json

import numpy as np
import pytest

from jolt_assets import Config, cook, jcol, load, validate
from tests.cook.solids import ball, box, buffers_of, inline, inverted, joined, sheet, tree, unwelded, volume
from tests.support.documents import MISSING, body, cube, document, everything, shape, write
from tests.support.real_jolt import recorded

FAR_TRIANGLE = np.eye(3) * 9 + 1e5, [[0, 1, 2]]


@pytest.fixture
def cooked(tmp_path):
    """Cooks a document, and insists that the result validates as reported and is stable."""

    def run(data, **options):
        (result,) = cook(write(tmp_path / "asset.json", data), output=tmp_path / "out", **options)
        if result.status == "failed":
            assert not (tmp_path / "out").exists()
            return result
        left = [finding.code for finding in result.report.findings if finding.severity != "note"]
        found = validate(tmp_path / "out", config=options.get("config")).findings
        assert [finding.code for finding in found] == [code for code in left if code != "surface-lost"]
        cook(result.output, output=tmp_path / "again", **options)
        assert tree(tmp_path / "again") == tree(tmp_path / "out")
        return result

    return run


def codes(result):
    return [finding.code for finding in result.report.findings]


def shapes(result):
    return json.loads(result.output.read_bytes())["shapes"]


def test_all_geometry_moves_into_buffers_and_all_else_stays(cooked):
    data = everything() | {"studio": {"owner": "Åsa", "tags": [1, None]}}
    data["bodies"][0]["shapes"].append(shape("convex", position=[1, 2, 3], cache_key="rock", lod=2))
    result = cooked(data)
    assert set(codes(result)) == {"unknown-field"}
    written = json.loads(result.output.read_bytes())
    for before, after in zip(*([*it["shapes"], *it["bodies"][0]["shapes"]] for it in (data, written)), strict=True):
        if before["type"] in ("convex", "mesh", "heightfield"):
            geometry = jcol.read(result.output.parent / after.pop("buffer"))
            for name in {"points", "vertices", "triangles", "cell_size"} & set(before):
                assert np.array_equal(getattr(geometry, name), before.pop(name))
            if before.pop("sample_count", None):
                assert np.where(geometry.holes, None, geometry.heights).ravel().tolist() == before.pop("heights")
    assert written == data
    assert load(result.output).name == "All of it"


def test_the_lowest_version_is_written(cooked):
    assert json.loads(cooked(document()).output.read_bytes())["version"] == 1


@pytest.mark.parametrize("in_buffer", [False, True])
def test_too_many_points_are_reduced_and_the_loss_is_reported(cooked, tmp_path, in_buffer):
    jcol.write(tmp_path / "sub" / "rock.jcol", jcol.ConvexGeometry(ball(5000)))
    fields = {"buffer": "sub\\rock.jcol"} if in_buffer else {"points": ball(5000).tolist()}
    result = cooked(document(shape("convex", **fields)), max_vertices=100)
    (note,) = result.report.findings
    assert (note.code, note.pointer) == ("hull-reduced", f"/shapes/0/{next(iter(fields))}")
    assert "from 5,000 to 100 vertices: 5." in note.message
    assert len(buffers_of(result.output)[0].points) == 100


def test_too_many_vertices_are_welded(cooked):
    result = cooked(json.dumps(document(shape("mesh", **inline(unwelded(sheet(105)))))))
    assert [finding.message for finding in result.report.findings] == ["welded 54,914 vertices"]


def test_a_mesh_that_jolt_rejects_after_its_one_pass_is_repaired(cooked):
    case = next(case for case in recorded("shapes") if case["jolt"].get("error") == "degenerate-after-sanitize")
    result = cooked(document(shape("mesh", **case["input"])))
    assert codes(result) == ["mesh-repaired"]
    assert "collapsed triangle" in result.report.findings[0].message


def test_a_flat_hull_is_an_error_unless_thickened(cooked):
    data = document(shape("convex", points=cube(1, 1, 0)))
    (error,) = cooked(data).report.findings
    assert (error.code, "--thicken" in error.hint) == ("flat-hull", True)
    assert codes(cooked(data, thicken=0.01)) == ["hull-thickened"]


def test_a_distant_hull_stays_where_it_was(cooked):
    half = 0.5**0.5
    far = shape("convex", points=cube(at=(1e6, 0, 0)), position=[1, 2, 3], rotation=[0, 0, half, half])
    result = cooked(document(far))
    assert codes(result) == ["hull-recentred"]
    assert shapes(result)[0]["position"] == pytest.approx([1, 1e6 + 2, 3], abs=1e-3)
    assert buffers_of(result.output)[0].points.tolist() == cube()


def test_a_stray_becomes_a_shape_of_its_own(cooked):
    level = shape("mesh", **inline(joined(FAR_TRIANGLE, sheet(4, 0.01))), key="k" * 64, cache_key="c", lod=1)
    result = cooked(
        json.dumps(document(level | {"position": [1, 2, 3]}, shape())), config=Config(ignore=["unknown-field"])
    )
    first, kept_box, stray = shapes(result)
    assert codes(result) == ["mesh-split"]
    assert (first["id"], kept_box["type"], stray["position"], stray["lod"]) == (level["id"], "box", [1, 2, 3], 1)
    assert [len(jcol.read(result.output.parent / it["buffer"]).triangles) for it in (first, stray)] == [32, 1]


def test_a_split_past_the_shape_limit_is_an_error(cooked):
    level = shape("mesh", **inline(joined(FAR_TRIANGLE, sheet(4, 0.01))))
    (error,) = cooked(document(level, *(shape() for _ in range(63)))).report.findings
    assert (error.code, error.message.endswith("once meshes are split")) == ("limit-exceeded", True)


def test_losing_a_part_of_the_surface_is_a_warning(cooked):
    result = cooked(document(shape("mesh", **inline(joined(sheet(1, 0.01), sheet(10, 0.0009, at=(1, 0, 0)))))))
    assert codes(result) == ["mesh-repaired", "surface-lost"]
    assert result.report.findings[1].message.startswith("45% of the surface")


@pytest.mark.parametrize(("ignore", "expected"), [([], 1), (["inside-out-mesh"], -1)])
def test_a_room_is_kept_if_the_config_allows_it(cooked, ignore, expected):
    result = cooked(document(shape("mesh", **inline(inverted(box())))), config=Config(ignore=ignore))
    (mesh,) = buffers_of(result.output)
    assert volume((mesh.vertices, mesh.triangles)) == pytest.approx(expected)


def test_equal_geometry_shares_a_buffer(cooked):
    result = cooked(document(*(shape("convex", cache_key="crate") for _ in range(2))))
    assert (codes(result), len(list(result.output.parent.glob("*.jcol")))) == ([], 1)


def test_the_rules_on_mass_see_the_cooked_hull(cooked):
    pebble = body(shapes=[shape("convex", points=cube(0.01))])
    assert len(codes(cooked(document(bodies=[pebble])))) == 1


@pytest.mark.parametrize(
    "broken",
    [
        shape("mesh", triangles=[[0, 1, 8]]),
        shape("mesh", triangles=[[0, 1, -1]]),
        shape("mesh", triangles=[[0, 1, 2.5]]),
        shape("mesh", triangles=MISSING),
        shape("mesh", vertices=[]),
        shape("convex", points=[]),
        shape("convex", points=7),
        shape("convex", points=cube(1, 0, 0)),
        shape("convex", points=[*cube(), [0, 0]]),
        shape("convex", points=[*cube(), [0, True, "1"]]),
        shape("convex", points=[*cube(), [0, 0, 1e39]]),
        shape("convex", points=cube(), buffer="gone.jcol"),
        shape("convex", id=MISSING),
        shape("convex", position="here", points=cube(at=(1e3, 0, 0))),
        shape("convex", buffer="gone.jcol"),
        shape("convex", buffer="../outside.jcol"),
        shape("convex", buffer="asset.json"),
        shape("convex", buffer=3),
        shape("heightfield", heights=[0] * 15),
        shape("heightfield", sample_count=3, heights=[0] * 9),
        shape("cube"),
        None,
    ],
)
def test_what_cannot_be_repaired_is_reported_as_validate_does(cooked, tmp_path, broken):
    result = cooked(document(shape("convex"), broken))
    expected = {(finding.code, finding.pointer, finding.line) for finding in validate(tmp_path / "asset.json").findings}
    found = {(finding.code, finding.pointer, finding.line) for finding in result.report.findings}
    assert (result.status, bool(found), found - expected) == ("failed", True, set())


def test_a_bad_point_is_found_in_a_list_past_the_limit(cooked):
    (error,) = cooked(document(shape("convex", points=[*ball(5000).tolist(), [0, None, 0]]))).report.findings
    assert (error.code, error.pointer) == ("wrong-type", "/shapes/0/points/5000/1")


def test_no_config_hides_an_error(cooked):
    data = document(shape("mesh"), body={"motion": "dynamic"})
    (code,) = codes(cooked(data))
    for config in (Config(ignore=[code]), Config(select=["thin-hull"]), Config(profile="upstream")):
        assert codes(cooked(data, config=config)) == [code]
