"""`--merge-static`: what is joined, what stays apart, and that the surface stays where it was."""

from pathlib import Path

import numpy as np
import pytest
import trimesh

from jolt_assets import convert, cook, export, jcol, load, validate
from jolt_assets._base import limits
from jolt_assets_runtime import verify
from tests.convert.floors import (
    FLOORS,
    area,
    clutter,
    corners_of,
    corners_of_things,
    edge_uses,
    first_hits,
    lid,
    placed,
    sheet,
    slab,
)
from tests.convert.modelling import Gltf, applied, box, grid, joined, thing
from tests.loaders.running import Job, in_loader, track

DOWN = np.array([0, 0, -1.0])


@pytest.fixture
def merged(converted):
    """The document of some objects, which must have nothing to warn of."""

    def run(*things, merge_static=True, **options):
        result = converted(*things, merge_static=merge_static, **options)
        assert [finding.message for finding in result.findings if finding.severity != "note"] == []
        assert validate(result.documents[0]).findings == []
        return result.documents[0]

    return run


def assert_same_surface(things, document, directions):
    before = corners_of_things(things)
    targets = np.random.default_rng(0).uniform(before.min(axis=(0, 1)), before.max(axis=(0, 1)), (300, 3))
    for direction in directions:
        starts = targets - 30 * direction
        hits = first_hits(before, starts, direction)
        assert (hits < 60).any()
        assert first_hits(corners_of(document), starts, direction) == pytest.approx(hits, abs=1e-3)


@pytest.mark.parametrize("name", FLOORS)
def test_a_floor_becomes_one_surface_even_if_turned_and_a_little_off(merged, name):
    tiles = placed(FLOORS[name], turn=31.7, at=np.array([40, 7, 3.0]), noise=1e-5)
    made = merged(*tiles)
    assert len(made.shapes) == 1
    assert_same_surface(tiles, made, [DOWN])


@pytest.mark.parametrize(("name", "size"), [("flush", (8, 3)), ("overlapping", (8.2, 3.1))])
def test_tiles_become_a_plain_slab(merged, name, size):
    made = merged(*placed(FLOORS[name], turn=20, noise=1e-5))
    assert len(made.shapes[0].triangles) == 12
    assert area(corners_of(made)) == pytest.approx(2 * (size[0] * size[1] + 0.2 * sum(size)), abs=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_solids_that_cut_through_each_other_keep_their_outside_and_are_closed(merged, seed):
    things = clutter(seed)
    made = merged(*things)
    assert_same_surface(things, made, [DOWN, np.array([0.6, 0, -0.8]), np.array([0, 0.8, 0.6])])
    assert all(uses % 2 == 0 for shape in made.shapes for uses in edge_uses(shape).values())


@pytest.mark.parametrize(("floor", "floor_area"), [(slab(0, 0, (4, 4)), 35.2), (sheet(0, 0, (4, 4)), 16)])
def test_walls_lose_what_is_in_each_other_and_on_the_floor(merged, floor, floor_area):
    walls = box((2, 0.2, 1), (2, 2, 0.5)), box((0.2, 2, 1), (2, 2, 0.5))
    assert area(corners_of(merged(*placed([floor, *walls])))) == pytest.approx(floor_area + 8, abs=1e-3)


def test_slabs_that_cross_at_a_shallow_angle_leave_no_hole(merged):
    slabs = placed([applied(slab(-2, 0, (2.01, 2)), turn=(0, 1, 0)), applied(slab(-0.01, 0, (2, 2)), turn=(0, -1, 0))])
    starts = np.linspace((-0.02, 1, 1), (0.02, 1, 1), 40)
    assert first_hits(corners_of(merged(*slabs)), starts, DOWN) == pytest.approx(1, abs=1e-3)


def test_sheets_that_are_back_to_back_stay_a_wall(merged):
    front, triangles = applied(sheet(0, 0), turn=(90, 0, 0), at=(1, 1, 0))
    made = merged(*placed([sheet(0, 0, (3, 3)), (front, triangles), (front, triangles[:, ::-1])]))
    assert area(corners_of(made)) == pytest.approx(11)


def test_a_room_within_a_solid_keeps_its_floor(converted):
    vertices, triangles = box((3, 3, 3))
    hollow = joined(box((4, 4, 4)), (vertices, triangles[:, ::-1]))
    (made,) = converted(*placed([hollow, slab(0, 0, top=-1)]), merge_static=True).documents
    starts = np.array([[-1, -0.7, 0], [0.5, 0.4, 0]])
    assert first_hits(corners_of(made), starts, DOWN) == pytest.approx([1.5, 1])


def test_only_what_touches_and_has_the_same_options_is_joined(converted):
    options = [{}, {"friction": 0.2}, {"friction": 0.9}, {"friction": 0.9}, {"sensor": True}, {"sensor": True}]
    options += [{"motion": "kinematic"}, {"motion": "kinematic"}, {}, {"key": "trapdoor"}]
    tiles = [thing(f"T{x}", slab(x, 0), shape="box", **own) for x, own in enumerate(options)]
    result = converted(*tiles, merge_static=True)
    (made,) = result.documents
    shapes = {shape.name: shape.type for body in (made, *made.bodies) for shape in body.shapes}
    assert shapes == {"T0": "mesh", "T2": "mesh"} | {f"T{x}": "box" for x in range(4, 10)}
    summary = {one.name: f"{one.became}: {one.reason}" for one in result.objects}
    assert summary["T0"].endswith("--merge-static joined it with 1 other object")
    assert summary["T3"].startswith('part of the mesh "T2"')
    assert summary["T4"].endswith("not merged, as it is a sensor")
    assert result.findings == ()


def test_a_body_with_controls_is_merged_only_within_itself(merged):
    button = thing("Go", box((0.04, 0.04, 0.02)), at=(0.5, 0.5, 0.01), type="button")
    desk = thing("Desk", None, *placed([slab(0, 0), slab(1, 0)]), button, friction=0.5)
    made = merged(desk, thing("Annex", slab(2, 0), friction=0.5))
    assert ([shape.name for shape in made.shapes], [body.name for body in made.bodies]) == (["Tile0000"], ["Annex"])


def test_a_surface_keeps_the_id_of_its_first_object(merged):
    tiles = placed(FLOORS["flush"])
    apart = merged(*tiles, merge_static=False)
    assert merged(*tiles).shapes[0].id == merged(*tiles[:9]).shapes[0].id == apart.shapes[0].id
    assert merged(*tiles) == merged(*reversed(tiles))


def test_a_lone_buffer_is_merged_too(tmp_path):
    convert(Gltf(*placed(FLOORS["overlapping"])).write(tmp_path / "a.glb"), tmp_path / "a.jcol", merge_static=True)
    assert len(jcol.read(tmp_path / "a.jcol").triangles) == 12


def test_a_merged_level_verifies_and_cooking_repairs_nothing(tmp_path):
    level = placed([*FLOORS["sheets and slabs"], box((0.2, 2, 1), (3, 1.5, 0.5))])
    convert(Gltf(*level).write(tmp_path / "a.glb"), tmp_path / "a.json", merge_static=True)
    assert verify(tmp_path / "a.json").findings == []
    (cooked,) = cook(tmp_path / "a.json", output=tmp_path / "cooked")
    assert cooked.report.findings == ()


def test_belts_and_the_bodies_of_joints_stay_what_they_are(tmp_path):
    sample = Path(__file__).parents[2] / "samples" / "loading_bay.json"
    export(sample, tmp_path / "a.glb")
    plain, result = (convert(tmp_path / "a.glb", merge_static=flag) for flag in (False, True))
    before, after = load(sample), result.documents[0]
    named = {one.body for one in before.conveyors} | {key for one in before.joints for key in (one.body_a, one.body_b)}
    kept = [[body for body in made.bodies if body.key in named] for made in (plain.documents[0], after)]
    assert kept[0] == kept[1] != []
    assert result.findings == plain.findings


def test_rocks_lose_what_is_in_each_other(merged):
    ball = trimesh.creation.icosphere(2)
    rocks = placed([(ball.vertices + at, ball.faces) for at in np.array([[0, 0, 0], [1, 0, 0]])])
    made = merged(*rocks)
    assert_same_surface(rocks, made, [DOWN])
    assert area(corners_of(made)) == pytest.approx(1.5 * ball.area, rel=0.01)


GROUND = slab(-10, -10, (20, 20))
HOUSE = box((8, 8, 3), (0, 0, 1.5))
SKY = box((15, 15, 20))


@pytest.mark.parametrize(
    "shell",
    [HOUSE, lid(HOUSE), SKY, (SKY[0], SKY[1][:, ::-1]), joined(HOUSE, box((8, 3, 3), (8, 2.5, 1.5)))],
    ids=["house", "house without a base", "bounds", "sky box", "house with a wing"],
)
@pytest.mark.parametrize("sunk", [0, 0.05])
def test_a_shell_around_a_furnished_place_buries_nothing(merged, shell, sunk):
    corners = corners_of(merged(*placed([shell, GROUND, box((1, 1, 1), (0, 0, 0.5 - sunk))])))
    assert first_hits(corners, np.array([[0.1, 0.2, 2], [2.1, 2.2, 2]]), DOWN) == pytest.approx([1 + sunk, 2])
    assert first_hits(corners, np.array([[2, 0.1, 0.4]]), np.array([-1.0, 0, 0])) == pytest.approx([1.5])


def test_an_empty_block_buries_the_tiles_under_it(merged):
    tiles = [slab(x, y) for x in range(-3, 3) for y in range(-3, 3)]
    corners = corners_of(merged(*placed([box((4, 4, 3), (0, 0, 1.5)), *tiles])))
    assert area(corners) == pytest.approx(2 * 36 + 24 * 0.2 + 16 * 3)


def test_the_summary_says_that_hulls_are_not_merged(converted):
    result = converted(*placed(FLOORS["flush"][:2]), merge_static=True, shape="convex")
    assert ["not merged" in one.reason for one in result.objects] == [True, True]


def hops(floors, folder):
    """How high a 30 cm crate is thrown as it slides along each floor in real Jolt, at worst over several runs."""
    jobs = {}
    for name, floor in floors.items():
        for run, (speed, y) in enumerate([(5, 0.5), (6, 1.02), (7, 1.6), (6.4, 2.3)]):
            crate = {"id": "5d0c1c53-0a52-4b3e-9f0e-0000000000aa", "key": "crate", "motion": "dynamic"}
            crate |= {"position": [0.3, y, 0.15], "velocity": [speed, 0, 0]}
            crate["shapes"] = [{"id": "5d0c1c53-0a52-4b3e-9f0e-0000000000bb", "type": "box", "size": [0.3] * 3}]
            data = floor.model_dump(mode="json", exclude_unset=True)
            jobs[f"{name}/{run}"] = Job(data | {"version": 2, "bodies": [*data.get("bodies", []), crate]}, steps=58)
    results = in_loader(jobs, folder)
    paths = {
        name: [track(results[f"{name}/{run}"], "bodies", "crate", "position") for run in range(4)] for name in floors
    }
    return {name: max(path[:, 2].max() for path in runs) - 0.15 for name, runs in paths.items()}


@pytest.mark.jolt
def test_in_jolt_a_crate_is_thrown_by_tiles_and_not_by_the_merged_floor(merged, tmp_path):
    floors = {name: merged(*placed(tiles, noise=1e-5)) for name, tiles in FLOORS.items()}
    floors["boxes"] = merged(*placed(FLOORS["flush"]), shape="box")
    apart = {"apart": merged(*placed(FLOORS["flush"]), merge_static=False)}
    heights = hops(floors | apart, tmp_path)
    assert heights.pop("apart") > 0.05
    assert heights == pytest.approx(dict.fromkeys(floors, 0), abs=0.002)


@pytest.mark.jolt
def test_in_jolt_the_borders_of_pieces_do_not_bump(merged, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MESH_VERTICES", 410)
    terrain = [applied(grid(np.zeros((13, 17)), (0.25, 0.25)), at=(x, 0, 0)) for x in (0, 4)]
    made = merged(*placed(terrain))
    assert len(made.shapes) > 1
    assert_same_surface(placed(terrain), made, [DOWN])
    monkeypatch.setattr(limits, "MAX_MESH_VERTICES", 100)
    heights = hops({"skirts": made, "cut": merged(*placed(terrain), merge_static=False)}, tmp_path)
    assert heights["skirts"] < 0.002
    assert heights["cut"] > 0.05
