"""Winding is mended only where it is wrong beyond doubt, and no repair takes away a place to stand."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from jolt_assets import Config, convert, cook, validate
from jolt_assets._check.rules.meshes import check_mesh
from jolt_assets._cook.mesh import repair_mesh
from tests.cook import kit
from tests.cook.solids import box, buffers_of, inline, inverted, joined, normals, sheet, tree, unwelded, volume
from tests.loaders.running import Job, in_loader
from tests.support.documents import body, cube, document, shape, write

DATA = Path(__file__).parents[1] / "data"
SEEDS = st.integers(0, 2**32)
RAMP = kit.welded(kit.faces(*kit.floor([0, 6], 2), *kit.extruded(kit.ramp(2, 6, 1.5), 2)))
ROOM = inverted(box(6, 5, 3))


def codes(mesh):
    return [problem.rule.code for problem in check_mesh(np.float32(mesh[0]), np.asarray(mesh[1]))]


def repaired(mesh, **options):
    (piece,) = repair_mesh(*mesh, **options).pieces
    return piece


def same_faces(one, other):
    return np.allclose(normals(one), normals(other), atol=1e-3)


def facing(mesh, *direction):
    return normals(mesh) @ direction > 0


def without(mesh, *direction):
    return mesh[0], mesh[1][~facing(mesh, *direction)]


def holds_all(after, before):
    return KDTree(kit.footholds(after)).query(kit.footholds(before))[0].max(initial=0) < 1e-3


@settings(max_examples=200)
@given(SEEDS)
def test_a_sound_kit_piece_is_neither_turned_nor_reported(seed):
    piece = kit.random_piece(np.random.default_rng(seed))
    assert same_faces(repaired(piece), piece)
    assert "mixed-winding" not in codes(piece)


@settings(max_examples=200)
@given(SEEDS, st.integers(1, 6))
def test_whatever_could_be_stood_on_still_can_however_faces_are_flipped(seed, count):
    chance = np.random.default_rng(seed)
    piece = kit.random_piece(chance)
    damaged = kit.flipped(piece, chance.choice(len(piece[1]), count))
    assert holds_all(repaired(damaged), damaged)


@settings(max_examples=200)
@given(SEEDS)
def test_one_flipped_triangle_turns_no_sound_one(seed):
    chance = np.random.default_rng(seed)
    piece = kit.random_piece(chance, always_sides=True)  # with none, half a riser reads as well either way
    damaged = kit.flipped(piece, chance.integers(len(piece[1])))
    result = repaired(damaged)
    assert same_faces(result, piece) or same_faces(result, damaged)


@settings(max_examples=25)
@given(SEEDS)
def test_cook_keeps_every_foothold_of_a_kit_piece(tmp_path_factory, seed):
    folder, piece = tmp_path_factory.mktemp("kit"), kit.random_piece(np.random.default_rng(seed))
    (result,) = cook(write(folder / "piece.json", document(shape("mesh", **inline(piece)))), output=folder / "out")
    (cooked,) = buffers_of(result.output)
    assert holds_all((cooked.vertices, cooked.triangles), piece)
    assert validate(result.output).findings == []


OPEN_BELOW, OPEN_ABOVE = without(box(4, 3, 0.2), 0, 0, -1), without(box(2, 0.3, 2.4), 0, 0, 1)
TRAY = without(inverted(box(10, 10, 2)), 0, 0, -1)
MENDED = {
    "a tile in a floor": (sheet(3), [8, 9]),
    "a tile at a floor's corner": (sheet(3), [0, 1]),
    "half of a floor of one quad": (sheet(1), [0]),
    "the other half": (sheet(1), [1]),
    "the largest tile of a floor": (kit.faces(*kit.floor([0, 9, 10, 11], 2)), [0, 1]),
    "the bottom of a box": (box(), facing(box(), 0, 0, -1)),
    "the top of a box": (box(), facing(box(), 0, 0, 1)),
    "the top of a slab with no underside": (OPEN_BELOW, facing(OPEN_BELOW, 0, 0, 1)),
    "a side of a slab with no underside": (OPEN_BELOW, facing(OPEN_BELOW, 1, 0, 0)),
    "a side of a wall with no top": (OPEN_ABOVE, facing(OPEN_ABOVE, 0, 1, 0)),
    "the floor of a roofless room": (TRAY, facing(TRAY, 0, 0, 1)),
    "a wall of a roofless room": (TRAY, facing(TRAY, 1, 0, 0)),
    "the floor in front of a ramp": (RAMP, [1]),
    "the floor under a ramp": (RAMP, [0]),
    "a ramp's slope": (RAMP, [2, 3]),
}


@pytest.mark.parametrize("name", MENDED)
def test_a_flipped_face_is_reported_and_mended(name):
    sound, which = MENDED[name]
    damaged = kit.flipped(sound, which)
    assert "mixed-winding" in codes(damaged)
    assert same_faces(repaired(damaged), sound)


def test_a_rough_floor_with_many_flipped_triangles_is_mended():
    chance = np.random.default_rng(1)
    vertices, triangles = sheet(40)
    vertices[:, 2] = chance.uniform(0, 0.35, len(vertices))
    sound = vertices, triangles
    assert same_faces(repaired(kit.flipped(sound, chance.random(len(triangles)) < 0.3)), sound)


IN_DOUBT = {
    "a planter, or a wall whose base is flipped": kit.flipped(OPEN_ABOVE, facing(OPEN_ABOVE, 0, 0, -1)),
    "a room under the floor of the next storey": kit.flipped(ROOM, facing(ROOM, 0, 0, -1)),
    "a ceiling with one face up, or a floor with one left": kit.flipped(inverted(sheet(3)), [8, 9]),
    "a lone wall with its back to a floor": kit.welded(
        kit.faces(*kit.floor([0, 4], 2), *kit.extruded([(4, 3), (4, 0)], 2, sides=False))
    ),
}


@pytest.mark.parametrize("name", IN_DOUBT)
def test_a_face_in_doubt_is_left_and_reported(name):
    assert same_faces(repaired(IN_DOUBT[name]), IN_DOUBT[name])
    (problem,) = check_mesh(*repaired(IN_DOUBT[name]))
    assert (problem.rule.code, "may fall through either" in problem.message) == ("mixed-winding", True)


@pytest.mark.parametrize("thing", [box(at=(0, 0, -1)), without(box(at=(2.5, 2, -1)), 0, 0, -1), sheet(1)])
def test_a_furnished_room_is_left_and_reported(thing):
    furnished = joined(ROOM, thing)
    assert same_faces(repaired(furnished), furnished)
    assert codes(furnished) == ["inside-out-mesh"]


def test_a_model_that_is_inside_out_with_one_part_within_another_is_mended():
    assert volume(repaired(inverted(joined(box(2), box())))) == pytest.approx(9)


def test_up_is_the_assets_and_not_the_shapes(tmp_path):
    lying = OPEN_BELOW[0][:, [0, 2, 1]] * [1, 1, -1], OPEN_BELOW[1]  # with its top towards +Y
    planter = kit.flipped(lying, facing(lying, 0, 1, 0))
    for name, x, mended in (("upright", 0.7071068, True), ("upside_down", -0.7071068, False)):
        source = write(
            tmp_path / f"{name}.json", document(shape("mesh", rotation=[x, 0, 0, 0.7071068], **inline(planter)))
        )
        (cooked,) = buffers_of(cook(source, output=tmp_path / "out")[0].output)
        assert same_faces((cooked.vertices, cooked.triangles), lying if mended else planter)


FAULTY = {
    "mixed-winding": kit.flipped(box(), [0]),
    "inside-out-mesh": inverted(box()),
    "unwelded-seam": unwelded(box()),
    "duplicate-triangle": (box()[0], np.vstack([box()[1], box()[1][:1]])),
    "degenerate-triangle": joined(box(), sheet(1, 0.0005, at=(3, 0, 0))),
    "collapsed-triangle": joined(sheet(1, 0.01), sheet(1, 50, at=(1e5, 1e5, 0))),
}


@pytest.mark.parametrize("code", FAULTY)
def test_ignoring_a_rule_turns_its_repair_off_and_no_other(tmp_path, code):
    source = write(tmp_path / "a.json", document(*(shape("mesh", **inline(mesh)) for mesh in FAULTY.values())))
    assert {finding.code for finding in validate(source).findings} == set(FAULTY)
    assert validate(cook(source, output=tmp_path / "out")[0].output).findings == []
    (result,) = cook(source, output=tmp_path / "out", config=Config(ignore=[code]))
    assert [finding.code for finding in validate(result.output).findings] == [code]
    kept = buffers_of(result.output)[list(FAULTY).index(code)]
    assert kept.triangles.tolist() == FAULTY[code][1].tolist()


@pytest.mark.parametrize(
    ("code", "points"), [("thin-hull", cube(10, 7, 0.0004)), ("distant-hull", cube(1, at=(3e5, 0, 0)))]
)
def test_ignoring_a_hulls_rule_leaves_its_points(tmp_path, code, points):
    source = write(tmp_path / "a.json", document(shape("convex", points=points)))
    for ignore in ([], [code], []):
        (result,) = cook(source, output=tmp_path / "out", config=Config(ignore=ignore))
        kept = [hull.points.tolist() for hull in buffers_of(result.output)]
        assert (sorted(kept[0]) == sorted(np.float32(points).tolist())) == bool(ignore)


def test_only_the_buffer_that_the_first_release_damaged_is_out_of_date(tmp_path):
    folder = shutil.copytree(DATA / "frozen" / "cooked", tmp_path / "cooked")
    before = tree(folder / "out")
    statuses = {it.output.stem: it.status for it in cook(folder / "art", output=folder / "out", check=True)}
    assert {name for name, status in statuses.items() if status != "unchanged"} == {"ramp"}
    assert len(statuses) > 1
    cook(folder / "art", output=folder / "out")
    (ramp,) = buffers_of(folder / "out" / "ramp.json")
    assert same_faces((ramp.vertices, ramp.triangles), RAMP)
    assert {name[:4] for name, _ in before.items() ^ tree(folder / "out").items()} == {"ramp"}


@pytest.mark.jolt
def test_a_crate_rests_on_each_converted_floor_in_real_jolt(tmp_path):
    # Where the crate is dropped, and the height of the surface there. The slopes rise towards -X.
    drops = [("ramp_on_floor", -1, 0), ("ramp_on_floor", -4, 0.75)]
    drops += [("slope_on_tiles", -1, 0), ("slope_on_tiles", -3, 0.25), ("slope_on_tiles", -5, 0)]
    jobs = {}
    for model, x, height in drops:
        convert(DATA / "faults" / f"{model}.obj", path := tmp_path / f"{model}.json")
        assert validate(path).findings == []
        crate = body(
            "crate", shapes=[shape("box", size=[0.2] * 3)], motion="dynamic", friction=5, position=[x, 1, height + 0.2]
        )
        data = json.loads(path.read_bytes()) | {"version": 2, "bodies": [crate]}
        jobs[f"{model} {x}"] = Job(data, steps=120, is_traced=False)
    rests = [result["last"]["bodies"]["crate"] for result in in_loader(jobs, tmp_path).values()]
    assert [crate["position"][2] - 0.1 for crate in rests] == pytest.approx([drop[2] for drop in drops], abs=0.05)
    assert not any(crate["is_active"] for crate in rests)
