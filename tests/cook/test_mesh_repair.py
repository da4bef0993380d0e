import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from jolt_assets._check.rules.meshes import check_mesh
from jolt_assets._cook.mesh import MeshRepairs, repair_mesh
from jolt_assets._geometry.clusters import coincident_leaders
from tests.cook.solids import box, inverted, joined, normals, sheet, unwelded, volume

EXPORTS = Path(__file__).parents[1] / "data" / "blender"
FAR_TRIANGLE = np.array([[1e5, 1e5, 1e5], [1e5 + 9, 1e5, 1e5], [1e5, 1e5 + 9, 1e5]]), [[0, 1, 2]]


def repaired(mesh, **options):
    """Repair a mesh, and insist that the result is clean and stable."""
    result = repair_mesh(*mesh, **options)
    for piece in result.pieces:
        assert options or [problem.rule.code for problem in check_mesh(*piece)] == []
        assert_stable(piece, **options)
    return result


def assert_stable(piece, **options):
    again = repair_mesh(*piece, **options)
    assert again.repairs == MeshRepairs()
    assert [part.tolist() for part in again.pieces[0]] == [part.tolist() for part in piece]


def sizes(result):
    return [len(piece.triangles) for piece in result.pieces]


def test_a_clean_mesh_stays_as_it_is():
    assert_stable(box(1, 2, 3))


def test_each_repair_is_counted():
    vertices, triangles = unwelded(box())
    triangles[3] = triangles[3, ::-1]
    triangles = [*triangles, triangles[0, [1, 2, 0]], triangles[1], [0, 0, 1]]
    result = repaired(([*vertices, [9, 9, 9]], triangles))
    assert result.repairs == MeshRepairs(
        welded_vertices=28, loose_vertices=1, degenerate_triangles=1, duplicate_triangles=2, reversed_triangles=1
    )
    assert volume(result.pieces[0]) == pytest.approx(1)


@pytest.mark.parametrize(("gap", "vertices"), [(0, 6), (9e-5, 6), (1.2e-4, 8)])
def test_vertices_weld_within_a_tenth_of_a_millimetre(gap, vertices):
    assert len(repaired(joined(sheet(1), sheet(1, at=(1 + gap, 0, 0)))).pieces[0].vertices) == vertices


def test_a_loose_vertex_draws_nothing_together():
    vertices, triangles = joined(sheet(1), sheet(1, at=(1.00016, 0, 0)))
    assert repaired(([*vertices, [1.00008, 0, 0]], triangles)).repairs == MeshRepairs(loose_vertices=1)


@pytest.mark.parametrize("extent", [3e-3, 1e-2, 1])
@pytest.mark.parametrize("stray", [0, 1e30])
def test_welding_finds_the_same_clusters_as_comparing_every_pair(extent, stray):
    chance = np.random.default_rng(2)
    points = chance.random((300, 3)) * extent
    points = np.concatenate([points, points[:50], points[50:100] + 5e-5, [[stray, 0, 0]]])
    _, clusters = connected_components(cdist(points, points) <= 1e-4)
    assert coincident_leaders(points, 1e-4).tolist() == np.unique(clusters, return_index=True)[1][clusters].tolist()


@pytest.mark.parametrize("prepare", [lambda mesh: mesh, unwelded])
@pytest.mark.parametrize("second", [(3, 0, 0), (1, 1, 1), (1, 1, 0), (1, 0, 0)])
@pytest.mark.parametrize("axes", [[0, 1, 2], [1, 2, 0]])
def test_shells_face_outward_even_if_they_touch(prepare, second, axes):
    vertices, triangles = box()
    turned = vertices[:, axes] * [1, -1, -1] + second, triangles  # so that a shared face's diagonals may cross
    assert volume(repaired(prepare(inverted(joined(box(), turned)))).pieces[0]) == pytest.approx(2)


def test_a_mirrored_block_beside_a_sound_one_is_turned():
    assert volume(repaired(joined(box(), inverted(box(at=(1, 0, 0))))).pieces[0]) == pytest.approx(2)


def test_a_shell_that_only_a_sliver_closes_is_turned():
    vertices, triangles = box()
    a, b, c = triangles[0]
    faces = np.array([*triangles[1:], [a, 8, c], [8, b, c], [a, b, 8]])
    result = repaired(inverted((np.array([*vertices, (vertices[a] + vertices[b]) / 2]), faces)))
    assert (result.repairs.degenerate_triangles, volume(result.pieces[0])) == (1, pytest.approx(1))


@pytest.mark.parametrize("wrong", [0, 1])
def test_a_cavity_keeps_facing_inward(wrong):
    vertices, triangles = inverted(box())
    triangles[:wrong] = triangles[:wrong, ::-1]
    result = repaired(joined(box(2), (vertices, triangles)))
    assert (result.repairs.reversed_triangles, volume(result.pieces[0])) == (wrong, pytest.approx(7))


def test_a_room_may_face_inward():
    vertices, triangles = inverted(box())
    triangles[0] = triangles[0, ::-1]
    assert volume(repaired((vertices, triangles), ignored=["inside-out-mesh"]).pieces[0]) == pytest.approx(-1)


def test_an_open_surface_follows_its_greater_area():
    vertices, triangles = sheet(4)
    triangles[:9] = triangles[:9, ::-1]
    assert (normals(repaired((vertices, triangles)).pieces[0])[:, 2] > 0).all()


@pytest.mark.parametrize("mesh", [sheet(3), box()])
@pytest.mark.parametrize("prepare", [lambda mesh: mesh, unwelded])
def test_two_sided_faces_stay(mesh, prepare):
    result = repaired(prepare(joined(mesh, inverted(mesh))))
    assert (sizes(result), result.repairs.reversed_triangles) == ([2 * len(mesh[1])], 0)


def test_a_moebius_strip_is_left_as_it_is():
    angles = np.arange(5) * 4 * np.pi / 5
    vertices = np.column_stack([np.cos(angles), np.sin(angles), np.sin(2 * angles)]).astype(np.float32)
    assert_stable((vertices, (np.arange(5)[:, None] + [0, 1, 2]) % 5))


def test_a_degenerate_stray_costs_no_good_triangle():
    result = repaired(joined(sheet(4, 0.01), (FAR_TRIANGLE[0][:1], [[0, 0, 0]])))
    assert (sizes(result), result.area_lost) == ([32], 0)


@pytest.mark.parametrize("sides", [[1], [1, -1], [1, 30, -0.5]])
def test_sound_strays_get_a_piece_of_their_own(sides):
    result = repaired(joined(*((FAR_TRIANGLE[0] * side, FAR_TRIANGLE[1]) for side in sides), sheet(4, 0.01)))
    assert (sizes(result), result.has_strays) == ([32, len(sides)], True)


def test_a_spike_costs_no_good_triangle():
    vertices, triangles = sheet(4, 0.01)
    assert sum(sizes(repaired(([*vertices, [1e5, 1e5, 1e5]], [*triangles, [4, 0, 25]])))) == 33


def test_two_fine_meshes_far_apart_both_survive():
    assert sizes(repaired(joined(sheet(4, 2**-6), sheet(3, 2**-6, at=(1e5, 1e5, 0))))) == [32, 18]


def test_a_distant_triangle_that_does_no_harm_stays_in_the_mesh():
    assert sizes(repaired(joined(sheet(4), FAR_TRIANGLE))) == [33]


def test_a_mesh_past_the_limits_is_cut_without_loss():
    result = repair_mesh(*sheet(260))
    assert (sum(sizes(result)), result.repairs) == (2 * 260**2, MeshRepairs())
    assert all(len(vertices) <= 65536 and len(triangles) <= 131072 for vertices, triangles in result.pieces)


def test_blenders_dirty_level_comes_out_clean():
    level = trimesh.load(EXPORTS / "dirty_level.stl", process=False)
    faults = json.loads((EXPORTS / "expected.json").read_bytes())["scenes"]["dirty_level"]["objects"][0]["authored"]
    result = repaired((level.vertices, level.faces))
    quads = faults["duplicate_quads_sharing_vertices"] + faults["duplicate_quads_with_own_vertices"]
    assert result.repairs.duplicate_triangles == 2 * quads
    assert result.repairs.reversed_triangles == 2 * len(faults["flipped_quad_centres_local"])
    assert (normals(result.pieces[0])[:, 2] > 0.1).sum() == 40  # the floor


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.sampled_from([1e-4, 1e-3, 1, 1e4]), st.integers(1, 40))
def test_any_tangle_settles_in_one_go(seed, scale, count):
    chance = np.random.default_rng(seed)
    vertices = chance.integers(0, 3, (10, 3)) * scale + chance.choice([0, 6e-5, 2e-3], (10, 3))
    result = repair_mesh(vertices, chance.integers(0, 10, (count, 3)))
    repairs = result.repairs
    dropped = repairs.degenerate_triangles + repairs.collapsed_triangles + repairs.duplicate_triangles
    assert sum(sizes(result)) + dropped == count
    for piece in result.pieces:
        assert_stable(piece)
        assert {problem.rule.code for problem in check_mesh(*piece)} <= {"mixed-winding"}  # a twisted strip
