"""Seams and winding: what is a fault, and what is a deliberate way to model."""

import math
from itertools import pairwise

import numpy as np
import pytest

from jolt_assets._check.rules.meshes import check_mesh
from tests.support.documents import CUBE_TRIANGLES, cube

BOX = (cube(), CUBE_TRIANGLES)
QUAD = (cube()[:4], CUBE_TRIANGLES[:2])
TURNED_NEIGHBOUR = ([[x + 1, -z, y] for x, y, z in cube()], CUBE_TRIANGLES)  # its faces have the other diagonal
SLIVERED_BOX = ([*cube(), [-0.5, 0, -0.5]], [[0, 8, 3], [8, 2, 3], [0, 2, 8], *CUBE_TRIANGLES[1:]])


def reverse(mesh, count=None):
    vertices, triangles = mesh
    return vertices, [t[::-1] if count is None or index < count else t for index, t in enumerate(triangles)]


def join(first, second):
    return first[0] + second[0], first[1] + [[corner + len(first[0]) for corner in t] for t in second[1]]


def soup(mesh, gap=0.0):
    corners = [mesh[0][corner] for triangle in mesh[1] for corner in triangle]
    moved = [[x + gap * (index % 2), y, z] for index, (x, y, z) in enumerate(corners)]
    return moved, np.arange(len(corners)).reshape(-1, 3).tolist()


def moebius_strip(steps=8):
    vertices = [
        [(2 + side * math.cos(a / 2)) * math.cos(a), (2 + side * math.cos(a / 2)) * math.sin(a), side * math.sin(a / 2)]
        for a in np.arange(steps) * 2 * math.pi / steps
        for side in (-0.5, 0.5)
    ]
    ends = [*([2 * step, 2 * step + 1] for step in range(steps)), [1, 0]]
    return vertices, [t for (a, b), (c, d) in pairwise(ends) for t in ([a, b, d], [a, d, c])]


def welded(mesh):
    vertices, numbers = np.unique(mesh[0], axis=0, return_inverse=True)
    return vertices.tolist(), numbers.ravel()[mesh[1]].tolist()


def box(size=1.0, at=(0, 0, 0)):
    return cube(size, at=at), CUBE_TRIANGLES


CASES = {
    "an open box": ((cube(), CUBE_TRIANGLES[2:]), {}),
    "an open box seen from within": (reverse((cube(), CUBE_TRIANGLES[2:])), {}),
    "boxes that touch": (join(BOX, box(at=(1, 0, 0))), {}),
    "a two-sided face": ((QUAD[0], QUAD[1] + reverse(QUAD)[1]), {}),
    "a two-sided face with its own vertices": (join(QUAD, reverse(QUAD)), {}),
    "a two-sided face on the other diagonal": ((QUAD[0], [*QUAD[1], [0, 1, 2], [1, 3, 2]]), {}),
    "a hollow box": (join(box(3), reverse(BOX)), {}),
    "a small box far away": (box(0.1, at=(5000, 5000, 5000)), {}),
    "one of two boxes inside out": (join(BOX, reverse(box(at=(3, 0, 0)))), {"inside-out-mesh": 12}),
    "an inverted box half in another": (join(box(3), reverse(box(at=(1.5, 0, 0)))), {"inside-out-mesh": 12}),
    "boxes that share an edge": (welded(join(BOX, box(at=(1, 1, 0)))), {}),
    "boxes that share a face": (welded(join(BOX, TURNED_NEIGHBOUR)), {}),
    "inverted boxes that share an edge": (welded(reverse(join(BOX, box(at=(1, 1, 0))))), {"inside-out-mesh": 24}),
    "one inverted box on another's edge": (welded(join(BOX, reverse(box(at=(1, 1, 0))))), {"inside-out-mesh": 12}),
    "inverted boxes that share a face": (welded(reverse(join(BOX, TURNED_NEIGHBOUR))), {"inside-out-mesh": 24}),
    "an inverted box that a sliver closes": (reverse(SLIVERED_BOX), {"degenerate-triangle": 1, "inside-out-mesh": 13}),
    "a box mostly reversed": (reverse(BOX, 10), {"mixed-winding": 10}),
    "a reversed face of an open box": (reverse((cube(), CUBE_TRIANGLES[2:]), 2), {"mixed-winding": 2}),
    "a strip with one side": (moebius_strip(), {"mixed-winding": 1}),
    "split vertices a hair apart": (soup(BOX, gap=5e-5), {"unwelded-seam": 12}),
    "split vertices and inside out": (soup(reverse(BOX)), {"unwelded-seam": 12, "inside-out-mesh": 12}),
    "split vertices and mixed winding": (soup(reverse(BOX, 1)), {"unwelded-seam": 12, "mixed-winding": 1}),
}


@pytest.mark.parametrize("name", CASES)
def test_surface(name):
    (vertices, triangles), expected = CASES[name]
    problems = check_mesh(np.float32(vertices), np.array(triangles))
    assert {problem.rule.code: int(problem.actual.split()[0]) for problem in problems} == expected
