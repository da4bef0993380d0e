"""A quick screen never lets through what the full rules would report."""

import numpy as np

from jolt_assets._check.rules.heightfields import check_height_field
from jolt_assets._check.rules.hulls import check_hull
from jolt_assets._check.rules.meshes import check_mesh
from jolt_assets._format.shape_geometry import height_field_geometry
from jolt_assets._geometry import screens
from tests.support.documents import CUBE_TRIANGLES, cube

TRIALS = 500


def distorted(points, chance):
    """Stretched, turned and moved, by anything from a little to far too much."""
    turn = np.linalg.qr(chance.normal(size=(3, 3)))[0]
    return points * 10 ** chance.uniform(-3.5, 2, 3) @ turn + chance.normal(size=3) * 10 ** chance.uniform(-2, 6)


def assert_screen_is_safe_and_of_use(verdicts):
    assert not [problems for is_plain, problems in verdicts if is_plain and problems]
    assert sum(is_plain for is_plain, _ in verdicts) > TRIALS / 25
    assert sum(bool(problems) for _, problems in verdicts) > TRIALS / 10


def test_hulls():
    chance = np.random.default_rng(1)
    clouds = [distorted(chance.normal(size=(chance.integers(4, 20), 3)), chance) for _ in range(TRIALS)]
    assert_screen_is_safe_and_of_use(
        [(screens.is_plain_hull(cloud.tolist()), list(check_hull(np.float32(cloud)))) for cloud in clouds]
    )


def test_meshes():
    chance, verdicts = np.random.default_rng(2), []
    for _ in range(TRIALS):
        vertices = distorted(np.array(cube() * 2), chance)
        triangles = chance.permutation(CUBE_TRIANGLES)[: chance.choice([12, 12, 11, 6])]
        if chance.random() < 0.3:
            triangles[0, chance.integers(3)] += 8
        if chance.random() < 0.2:
            triangles[1] = triangles[1, ::-1]
        is_plain = screens.is_plain_mesh(vertices.tolist(), triangles.tolist())
        verdicts.append((is_plain, list(check_mesh(np.float32(vertices), triangles))))
    assert_screen_is_safe_and_of_use(verdicts)


def test_height_fields():
    chance, verdicts = np.random.default_rng(3), []
    for _ in range(TRIALS):
        relief, share_of_holes = 10 ** chance.uniform(0, 1.5), chance.random() ** 2
        heights = [None if chance.random() < share_of_holes else relief * chance.random() for _ in range(16)]
        problems = list(check_height_field(height_field_geometry(4, heights, (1, 1))))
        verdicts.append((screens.is_plain_height_field(4, heights, (1, 1)), problems))
    assert_screen_is_safe_and_of_use(verdicts)
