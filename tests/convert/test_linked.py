"""Copies of one mesh."""

import numpy as np
import pytest

from jolt_assets import convert
from jolt_assets._base import progress as _progress
from jolt_assets._convert.colliders import builder, linked
from jolt_assets._format.serialization import document_bytes
from tests.convert.measuring import measure, world_mesh
from tests.convert.modelling import Gltf, applied, box, capsule, grid, thing

ROCK = applied(capsule(0.3, 1), at=(0.2, 0.1, 0), turn=(10, 20, 0))


def copies():
    """Twelve rocks at three scales, with transforms in float32 as Blender keeps them."""
    scales = [(1, 1, 1), (1.7, 1.7, 1.7), (-1, 1, 1)]
    made = [thing(f"R{n}", ROCK, at=(n, 0, 0), turn=(7 * n, 31 * n, n), scale=scales[n % 3]) for n in range(12)]
    for rock in made:
        rock.matrix = rock.matrix.astype(np.float32).astype(float)
    return made


@pytest.mark.parametrize("shape", ["mesh", "convex", "box", pytest.param("decompose", marks=pytest.mark.coacd)])
def test_each_scale_is_built_once_and_each_copy_lands_where_it_would_alone(converted, monkeypatch, shape):
    built, build = [], linked.local_colliders
    monkeypatch.setattr(linked, "local_colliders", lambda task, *rest: built.append(task) or build(task, *rest))
    (together,) = converted(*copies(), shape=shape).documents
    assert len(built) == 3
    for rock in copies()[-3:]:
        alone = measure(*world_mesh(converted(rock, shape=shape).documents[0]))
        found = measure(*world_mesh(together, rock.name))
        assert (found.volume, *found.centroid) == pytest.approx((alone.volume, *alone.centroid), abs=1e-4)


def test_a_note_says_that_cooking_stores_it_once(tmp_path):
    source = Gltf(*copies()).write(tmp_path / "a.glb")
    (note,) = convert(source).findings
    assert (note.code, "4 times" in note.message, "--cook" in note.message) == ("repeated-geometry", True, True)
    assert convert(source, tmp_path / "a.json", cook=True).findings == ()
    assert len(list(tmp_path.glob("*.jcol"))) == 3


def test_the_file_is_what_saving_the_document_gives(tmp_path):
    others = [thing(shape, grid(np.eye(4) / 9), shape=shape) for shape in ("heightfield", "mesh", "convex")]
    source = Gltf(*others, thing("A", ROCK, shape="convex", motion="dynamic"), thing("UCX_B", ROCK))
    result = convert(source.write(tmp_path / "a.glb"), tmp_path / "a.json")
    assert (tmp_path / "a.json").read_bytes() == document_bytes(result.documents[0])


def test_each_copy_gets_the_findings(converted):
    result = converted(thing("USP_A", box()), thing("USP_B", box()))
    assert [(f.code, f.message[:7]) for f in result.findings] == [("poor-fit", '"USP_A"'), ("poor-fit", '"USP_B"')]


def test_copies_differ_by_their_mark_and_their_body(converted):
    things = thing("A-col", box()), thing("B-col", box(), motion="dynamic"), thing("UBX_C", box())
    (made,) = converted(*things).documents
    assert [shape.type for shape in (*made.shapes, *made.bodies[0].shapes)] == ["mesh", "box", "convex"]


def test_a_flat_copy_that_is_upside_down_grows_its_own_way(converted):
    floor = grid(np.zeros((2, 2)), (50, 50))
    things = thing("UCX_A", floor), thing("UCX_B", floor, turn=(180, 0, 0)), thing("UBX_C", box())
    (made,) = converted(*things).documents
    assert [measure(*world_mesh(made, name)).bounds[1, 2] for name in ("UCX_A", "UCX_B")] == pytest.approx([0, 0])


def test_winding_is_judged_by_the_way_up_of_each_copy(converted, monkeypatch):
    ups, repair = [], builder.repair_mesh
    monkeypatch.setattr(builder, "repair_mesh", lambda *mesh, **how: ups.append(how["up"]) or repair(*mesh, **how))
    vertices, triangles = grid(np.zeros((4, 4)))
    triangles[8] = triangles[8, ::-1]
    turns = [(0, 0, 0), (0, 0, 40), (180, 0, 0)]
    converted(*(thing(f"Floor{n}", (vertices, triangles), turn=turn) for n, turn in enumerate(turns)))
    assert np.array(ups) == pytest.approx(np.array([(0, 0, 1), (0, 0, -1)]))


def test_progress_is_reported(converted):
    steps = []
    with _progress.listening(lambda *step: steps.append(step)):
        converted(*copies())
    assert {("objects", 11, 12), ("shapes", 11, 12)} <= set(steps)
