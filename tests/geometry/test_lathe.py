"""trimesh revolves by fixed tolerances, which must not tear a very small or slender shape."""

import pytest
from trimesh import Trimesh

from jolt_assets._geometry.tessellation import lathe, two_balls, two_discs


@pytest.mark.parametrize(
    ("outline", "vertex_count"),
    [
        (two_balls(1e-4, 1e-4, 0), 222),
        (two_balls(1e-3, 1e-3, 40), 242),
        (two_balls(1e-4, 1, 2), 242),
        (two_discs(500, 500, 1e-3), 42),
        (two_discs(0, 1, 1), 22),
    ],
    ids=["speck", "wire", "drop", "sheet", "cone"],
)
def test_a_round_shape_is_closed_and_faces_outward_at_any_size(outline, vertex_count):
    mesh = Trimesh(*lathe(outline), process=False)
    assert len(mesh.vertices) == vertex_count
    assert mesh.is_watertight
    assert mesh.volume > 0
