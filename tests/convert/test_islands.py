"""Separate pieces within one collider."""

import numpy as np
import pytest

from jolt_assets import convert, load
from tests.convert.measuring import measure, world_mesh
from tests.convert.modelling import FAULTS, applied, box, joined, thing
from tests.support.cli import cli


def unwelded(mesh):
    vertices, triangles = mesh
    return vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)


def arch(lintel_height, post=0.5):
    """An opening 1 m wide, between posts 2 m tall."""
    posts = [box((post, 0.5, 2), (side * (1 + post) / 2, 0, 1)) for side in (-1, 1)]
    return joined(*posts, box((1 + 2 * post, 0.5, 0.5), (0, 0, lintel_height)))


def test_one_hull_that_seals_an_arch_is_reported():
    result = convert(FAULTS / "ucx_arch.obj")
    (finding,) = result.findings
    assert (finding.code, len(result.documents[0].shapes)) == ("sealed-opening", 1)
    assert finding.message.startswith('"UCX_Arch"')


@pytest.mark.parametrize("command", ["convert", "cook"])
def test_the_flag_gives_a_hull_for_each_island(tmp_path, command):
    assert cli(command, FAULTS / "ucx_arch.obj", "-o", tmp_path, "--islands", "--strict").status == 0
    assert [shape.type for shape in load(tmp_path / "ucx_arch.json").shapes] == ["convex"] * 3


@pytest.mark.parametrize(("height", "post"), [(2.25, 0.5), (2.1, 0.5), (2.3, 10)], ids=["flush", "sunk", "wide"])
def test_arches_with_split_vertices(converted, document, height, post):
    mesh = unwelded(applied(arch(height, post), turn=(10, 20, 30)))
    assert [finding.code for finding in converted(thing("UCX_Arch", mesh)).findings] == ["sealed-opening"]
    made = document(thing("UCX_Arch", mesh), islands=True)
    assert measure(*world_mesh(made)).volume == pytest.approx(2 * post + (1 + 2 * post) / 4, rel=1e-4)
    assert [shape.type for shape in document(thing("UBX_Arch", mesh), islands=True).shapes] == ["box"] * 3


@pytest.mark.parametrize(
    ("mesh", "count"),
    [
        (unwelded(box()), 1),
        (joined(box(), box()), 1),
        (joined(box(), box((0.2, 0.2, 0.2))), 2),
        (joined(box((2, 0.3, 0.3)), box((0.3, 2, 0.2))), 2),
        (joined(*(box(centre=(1.03 * x, 0, 0)) for x in range(4))), 4),
        (joined(*(box(centre=(x, 0, 0)) for x in range(30))), 30),
    ],
    ids=["split", "doubled", "inside", "crossed", "cracks", "touching"],
)
def test_a_hull_that_seals_nothing_is_not_reported(document, mesh, count):
    assert len(document(thing("UCX_A", mesh)).shapes) == 1
    assert len(document(thing("UCX_A", mesh), islands=True).shapes) == count
