import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from jolt_assets import InputError, jcol
from jolt_assets._check.rules.hulls import check_hull
from jolt_assets._cook import decompose as module
from jolt_assets._cook.decompose import decompose
from tests.cook.solids import box, inverted, joined, sheet, unwelded
from tests.support.real_jolt import run_script

EXPORTS = Path(__file__).parents[1] / "data" / "blender"
PROPS = json.loads((EXPORTS / "expected.json").read_bytes())["scenes"]["concave_props"]["objects"]
coacd = pytest.mark.coacd


def modelled(prop):
    """A prop's triangles, unwelded as its STL has them."""
    corners = trimesh.load(EXPORTS / "concave_props.stl", process=False).triangles
    low, high = np.array(prop["bounds"]) + np.array([[-1e-4], [1e-4]])
    own = corners[((corners >= low) & (corners <= high)).all(axis=(1, 2))]
    assert len(own) == prop["triangles"]
    return own.reshape(-1, 3), np.arange(3 * len(own)).reshape(-1, 3)


def clearance(points, parts):
    """For each point, about how far it is outside all the parts."""
    planes = [ConvexHull(part).equations for part in parts]
    return np.min([(np.atleast_2d(points) @ plane[:, :3].T + plane[:, 3]).max(axis=1) for plane in planes], axis=0)


@coacd
@pytest.mark.parametrize("prop", PROPS, ids=lambda prop: prop["name"])
def test_a_props_opening_stays_open(prop):
    vertices, triangles = modelled(prop)
    parts, size = decompose(vertices, triangles).parts, np.ptp(vertices, axis=0).max()
    assert 1 < len(parts) <= 64
    assert clearance(prop["authored"]["open_point"], parts)[0] > 0.1 * size
    assert clearance(vertices, parts).max() < 0.02 * size
    assert sum(ConvexHull(part).volume for part in parts) == pytest.approx(prop["volume"], rel=0.15)
    assert [problem.message for part in parts for problem in check_hull(part)] == []


@coacd
@pytest.mark.jolt
def test_the_parts_are_the_same_every_time_and_jolt_builds_them(tmp_path):
    first, second = (decompose(*modelled(PROPS[0]), max_parts=4, max_vertices=10).parts for _ in range(2))
    assert [part.tolist() for part in first] == [part.tolist() for part in second]
    assert len(first) <= 4
    assert max(map(len, first)) <= 10
    paths = [str(tmp_path / f"{number}.jcol") for number in range(len(first))]
    for path, part in zip(paths, first, strict=True):
        jcol.write(path, jcol.ConvexGeometry(part))
    built = [json.loads(line) for line in run_script("build_buffers.mjs", stdin=json.dumps(paths)).splitlines()]
    assert [hull["volume"] for hull in built] == pytest.approx([ConvexHull(part).volume for part in first], rel=0.01)


@coacd
def test_convex_shells_stay_exactly_as_they_are():
    shells = [box(1, 2, 3), inverted(box(at=(5, 0, 0)))]
    result = decompose(*unwelded(joined(*shells, sheet(1, at=(9, 0, 0)))))
    assert [sorted(part.tolist()) for part in result.parts] == [sorted(shell[0].tolist()) for shell in shells]
    assert len(result.flat) == 1


@coacd
def test_too_many_shells_are_joined_where_it_fills_least():
    pairs = [box(at=(10 * (number // 2) + 1.25 * (number % 2), 0, 0)) for number in range(128)]
    parts = decompose(*joined(*pairs)).parts
    assert [ConvexHull(part).volume for part in parts] == pytest.approx([2.25] * 64)


@coacd
def test_an_open_box_is_not_taken_for_a_convex_one(monkeypatch):
    vertices, triangles = box()
    handed_over = []
    monkeypatch.setattr(module, "_run_coacd", lambda shells, most: handed_over.extend(shells) or [])  # takes long
    decompose(vertices, np.delete(triangles, [2, 3], axis=0))
    assert [len(shell.triangles) for shell in handed_over] == [10]


@coacd
def test_a_flat_model_gives_parts_only_if_thickened():
    assert decompose(*sheet(2)).parts == []
    assert np.ptp(decompose(*sheet(2), thicken=0.1).parts[0], axis=0) == pytest.approx([2, 2, 0.1])


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"jolt-assets\[decompose\]"):
        decompose(*box())


def test_a_crash_of_coacd_is_an_error_of_ours(monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: True)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], -6, b"", b"no manifold\n"))
    with pytest.raises(InputError, match=r"CoACD failed \(no manifold\)"):
        decompose(*modelled(PROPS[0]))
