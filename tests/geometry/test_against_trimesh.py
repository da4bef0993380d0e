"""Where trimesh and Jolt part ways, which is why these steps are our own, and where trimesh must give the same."""

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from jolt_assets import jcol
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.mesh import repair_mesh
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.mesh_topology import find_edges
from tests.support.cli import python_process
from tests.support.documents import document, shape, write

CORNER = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def peer(vertices, triangles):
    return trimesh.Trimesh(vertices, triangles, process=False)


def test_vertices_weld_by_distance_and_not_by_rounding():
    vertices = [*CORNER, [1, 1, 0], [0, 1, 6e-5], [1, 0, 6e-5]]
    triangles = [[0, 1, 2], [3, 4, 5]]
    theirs = peer(vertices, triangles)
    theirs.merge_vertices(digits_vertex=4)
    assert len(theirs.vertices) == 6
    assert len(repair_mesh(vertices, triangles).pieces[0].vertices) == 4


def test_a_dense_speck_welds_without_comparing_every_pair():
    speck = np.random.default_rng(1).uniform(0, 5e-5, (50_000, 3))
    assert coincident_leaders(np.vstack([[1, 1, 1], speck]), 1e-4).tolist() == [0] + [1] * len(speck)


def test_the_back_of_a_two_sided_face_is_no_duplicate():
    triangles = [[0, 1, 2], [0, 2, 1], [1, 2, 0]]
    assert peer(CORNER, triangles).unique_faces().sum() == 1
    assert repair_mesh(CORNER, triangles).pieces[0].triangles.tolist() == triangles[:2]


def test_a_triangle_is_degenerate_by_its_area():
    tiny = np.array(CORNER) * 9e-4
    assert peer(tiny, [[0, 1, 2]]).nondegenerate_faces().all()
    assert repair_mesh(tiny, [[0, 1, 2]]).repairs.degenerate_triangles == 1


def test_a_sliver_collapses_on_the_grid_of_a_large_mesh():
    vertices = [[0, 0, 0], [4000, 0, 0], [0, 4000, 0], [3e-4, 0, 0]]
    triangles = [[3, 1, 2], [0, 3, 2]]
    assert peer(vertices, triangles).nondegenerate_faces().all()
    assert repair_mesh(vertices, triangles).repairs.collapsed_triangles == 1


def test_a_floor_and_the_ramp_on_its_rim_are_not_made_to_agree():
    floor = [[0, 0, 0], [0, 2, 0], [8, 0, 0], [8, 2, 0]]
    vertices = [*floor, [0, 0, 1], [0, 2, 1], [2, 0, 0], [2, 2, 0]]
    triangles = [[0, 2, 1], [1, 2, 3], [0, 4, 1], [1, 4, 5], [4, 6, 5], [5, 6, 7], [0, 6, 4], [1, 5, 7]]
    # `fix_winding`, which needs networkx, reverses faces until this holds: so either the floor or the ramp.
    assert not peer(vertices, triangles).is_winding_consistent
    assert repair_mesh(vertices, triangles).pieces[0].triangles.tolist() == triangles


def test_edges_are_trimeshs_neighbours_with_the_rim_and_the_direction_as_well():
    ball = trimesh.creation.icosphere(1)
    triangles = np.array(ball.faces[1:])
    triangles[-1] = triangles[-1, ::-1]
    edges = find_edges(triangles)
    ours = np.column_stack([edges.first, edges.second]) // 3
    assert sorted(ours.tolist()) == sorted(peer(ball.vertices, triangles).face_adjacency.tolist())
    assert (len(edges.open), edges.same_way.sum()) == (3, 3)


@pytest.mark.parametrize("copies", [1, 3])
def test_a_hulls_points_keep_the_order_of_the_copies_that_qhull_took(copies):
    random = np.random.default_rng(1)
    points = random.permutation(np.repeat(random.normal(size=(200, 3)), copies, axis=0)).astype(np.float32)
    exact = points.astype(np.float64)
    rounded = np.linalg.svd(exact - exact.mean(axis=0), full_matrices=False)[0]
    assert cook_hull(points).points.tolist() == points[np.sort(ConvexHull(rounded).vertices)].tolist()


def test_validating_a_sound_mesh_does_not_import_trimesh(tmp_path):
    ball = trimesh.creation.icosphere(3)
    jcol.write(tmp_path / "bowl.jcol", jcol.MeshGeometry(ball.vertices, ball.faces[ball.triangles_center[:, 2] < 0]))
    path = write(tmp_path / "bowl.json", document(shape("mesh", buffer="bowl.jcol")) | {"version": 3})
    script = f"""
import sys, jolt_assets
(report,) = jolt_assets.validate({str(path)!r}).files
print(report.passes(), "numpy" in sys.modules, "trimesh" in sys.modules)
"""
    assert python_process(write(tmp_path / "script.py", script)).stdout.split() == [b"True", b"True", b"False"]
