"""Hulls, meshes and height fields, and seeing through cooking."""

from pathlib import Path

import numpy as np
import pytest

from jolt_assets import cook, diff, jcol
from jolt_assets._base import limits
from tests.diff.kit import edited, messages
from tests.support.documents import CUBE_TRIANGLES, control, cube, document, everything, shape, write

CHANCE = np.random.default_rng(1)
CORNERS = np.array(cube())
SOUP = {"vertices": CORNERS[CUBE_TRIANGLES].reshape(-1, 3).tolist(), "triangles": np.arange(36).reshape(-1, 3).tolist()}
FLIPPED = [CUBE_TRIANGLES[0][::-1], *CUBE_TRIANGLES[1:]]
BALL = (cloud := CHANCE.normal(size=(5000, 3))) / np.linalg.norm(cloud, axis=1, keepdims=True)


def between(kind, old, new):
    data = document(shape(kind, **old))
    return messages(data, edited(data, "shapes/0", data["shapes"][0] | new))


def cooked(data, **options):
    (result,) = cook(write(Path("art/a.json"), data), output="out", **options)
    assert result.status == "cooked"
    return Path("art/a.json"), Path("out/a.json")


@pytest.mark.parametrize(
    "data",
    [
        everything(),
        document(controls=[control(shapes=[shape("convex", points=[*cube(0.1), [0, 0, 0]])])]),
        document(shape("convex", points=[*cube(0.3), [0.01, 0, 0], [0.15, 0, 0]])),
        document(shape("convex", points=BALL.tolist())),
        document(shape("convex", points=cube(0.013, at=(3000.123, 2000, 0)), rotation=[0.6, 0, 0, 0.8])),
        document(shape("mesh", **SOUP)),
        document(shape("mesh", triangles=[*FLIPPED, [0, 0, 1], CUBE_TRIANGLES[3]])),
        document(shape("mesh", triangles=[corners[::-1] for corners in CUBE_TRIANGLES])),
    ],
    ids=["everything", "control", "inner points", "reduced", "recentred", "welded", "repaired", "inside out"],
)
def test_a_source_and_its_cooked_copy_are_the_same(data):
    source, copy = cooked(data)
    assert diff(source, copy).files[0].differences == diff(copy, source).files[0].differences == ()


def test_the_pieces_of_a_large_mesh_are_one_shape(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MESH_TRIANGLES", 8)
    data = document(shape("mesh", key="floor"))
    source, copy = cooked(data)
    assert copy.read_text().count(".jcol") > 1
    assert diff(source, copy).same
    (change,) = diff(copy, write(source, edited(data, "shapes/0/triangles/0", ...))).files[0].differences
    assert change.message == "mesh has 1 triangle removed (area 8% smaller)"


def test_what_cooking_was_asked_to_take_away_is_a_change():
    (change,) = (
        diff(*cooked(document(shape("convex", points=BALL[:200].tolist())), max_vertices=8)).files[0].differences
    )
    assert "smaller" in change.message
    assert (change.old["vertices"], change.new["vertices"]) == (200, 8)


def test_a_flipped_triangle_shows_beside_a_cooked_copy_too():
    data = document(shape("mesh"))
    source, copy = cooked(data)
    assert not diff(copy, write(source, edited(data, "shapes/0/triangles", FLIPPED))).same
    write(source, data)
    jcol.write(next(Path("out").glob("*.jcol")), jcol.MeshGeometry(cube(), FLIPPED))
    assert not diff(source, copy).same


def test_the_order_of_vertices_and_triangles_is_nothing():
    order = CHANCE.permutation(8)
    triangles = np.roll(np.argsort(order)[CUBE_TRIANGLES], 1, axis=1)[::-1]
    assert between("mesh", {}, {"vertices": CORNERS[order].tolist(), "triangles": triangles.tolist()}) == []
    assert between("mesh", {}, SOUP) == []
    assert between("convex", {}, {"points": [*CORNERS[order].tolist(), [0, 0, 0.5], [0.1, 0.1, 0.1]]}) == []


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("mesh", {"triangles": FLIPPED}, "mesh has 1 triangle flipped"),
        ("mesh", {"triangles": [*CUBE_TRIANGLES, FLIPPED[0]]}, "mesh has 1 triangle added (area 8% larger)"),
        ("mesh", {"vertices": [[-0.5, -0.5, -0.501], *cube()[1:]]}, "mesh has 1 vertex moved by 1 mm"),
        ("mesh", {"triangles": [[0, 1, 99]]}, "mesh changed, and on one side it is not valid"),
        ("convex", {"points": cube(2, 0.5, 1)}, "hull reshaped by about 0.5 m"),
        ("convex", {"points": [*cube(), [0, 0, 0.5001]]}, "hull reshaped by about 0.1 mm"),
        ("convex", {"points": cube(1, 1, 0)}, "hull 100% smaller"),
        ("convex", {"points": "none"}, "hull changed, and on one side it is not valid"),
        ("heightfield", {"cell_size": [1, 1]}, "height field has cell_size [1, 2] → [1, 1] m"),
        ("heightfield", {"sample_count": 5, "heights": [0] * 25}, "height field has 4 → 5 samples on a side"),
        (
            "heightfield",
            {"heights": [0, None, 0.135, *(step / 8 for step in range(2, 15))]},
            "height field has 1 hole opened, 1 hole closed, 1 height moved by 10 mm",
        ),
    ],
)
def test_a_real_change_is_never_the_same(kind, fields, expected):
    assert between(kind, {}, fields) == [expected]


def test_a_shape_of_another_type():
    old = document()
    assert messages(old, edited(old, "shapes/0", shape("convex"))) == ["hull id changed", "hull replaces a box"]
