"""Real Jolt must take every cooked hull and mesh, and drop no triangle."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from jolt_assets import cook, jcol, validate
from tests.cook.solids import ball, joined, sheet
from tests.support.documents import document, shape, write
from tests.support.real_jolt import run_script

pytestmark = pytest.mark.jolt
# Faults that leave nothing to repair.
HOPELESS = {"too-few-items", "degenerate-hull", "mesh-rejected"}


def built(paths):
    return [
        json.loads(line)
        for line in run_script("build_buffers.mjs", stdin=json.dumps(list(map(str, paths)))).splitlines()
    ]


def built_shapes(results):
    """For each cooked document's name, what Jolt made of its shapes."""
    shapes = [(it.output, record) for it in results for record in json.loads(it.output.read_bytes())["shapes"]]
    verdicts = {}
    for (path, _), verdict in zip(shapes, built(path.parent / it["buffer"] for path, it in shapes), strict=True):
        verdicts.setdefault(path.stem, []).append(verdict)
    return verdicts


@pytest.mark.parametrize(("seed", "thicken"), [(11, None), (12, 0.01)])
def test_jolt_takes_the_hard_cases_once_cooked(tmp_path, seed, thicken):
    made = map(json.loads, run_script("make_shapes.mjs", seed).splitlines())
    cases = {case["id"]: case for case in made if case["kind"] in ("convex", "mesh")}
    for name, case in cases.items():
        write(tmp_path / "in" / f"{name}.json", json.dumps(document(shape(case["kind"], **case["input"]))))
    results = cook(tmp_path / "in", output=tmp_path / "out", thicken=thicken)

    errors = {finding.code for it in results for finding in it.report.findings if finding.severity == "error"}
    assert errors == HOPELESS | (set() if thicken else {"flat-hull"})
    assert {finding.code for finding in validate(tmp_path / "out").findings} <= {"thin-hull", "tiny-hull"}
    verdicts = built_shapes(result for result in results if result.status == "cooked")
    assert len(verdicts) > 130
    for name, case in cases.items():
        if name not in verdicts:
            assert case["jolt"].get("triangles_kept", 0) == 0, name
        elif case["kind"] == "mesh":
            assert verdicts[name] == [{"dropped": 0}] * len(verdicts[name]), name
        else:
            assert verdicts[name][0].get("volume", -1) >= 0.99 * (case["jolt"].get("volume") or 0), name


def test_jolt_keeps_as_much_of_a_reduced_hull_as_of_the_whole(tmp_path):
    chance = np.random.default_rng(3)
    for number in range(10):
        size = 10 ** chance.uniform(-1.5, 1) * chance.uniform(0.1, 1, 3)
        points = Rotation.from_rotvec(chance.normal(size=3)).apply(ball(4096, seed=number) * size)
        jcol.write(tmp_path / f"{number}.jcol", jcol.ConvexGeometry(points))
        write(tmp_path / f"{number}.json", document(shape("convex", buffer=f"{number}.jcol")))
    verdicts = built_shapes(cook(tmp_path, output=tmp_path / "out"))
    whole = built(tmp_path / f"{name}.jcol" for name in verdicts)
    assert min(ours["volume"] / its["volume"] for (ours,), its in zip(verdicts.values(), whole, strict=True)) >= 0.99


def test_jolt_takes_every_piece_of_a_large_level_with_a_stray(tmp_path):
    level = joined(sheet(270, 0.02), (np.eye(3) * 9 + 1e5, [[0, 1, 2]]))
    jcol.write(tmp_path / "level.jcol", jcol.MeshGeometry(*level))
    assert built([tmp_path / "level.jcol"])[0] != {"dropped": 0}
    source = write(tmp_path / "level.json", document(shape("mesh", buffer="level.jcol")))
    assert built_shapes(cook(source, output=tmp_path / "out")) == {"level": [{"dropped": 0}] * 3}
    assert sum(len(jcol.read(path).triangles) for path in (tmp_path / "out").glob("*.jcol")) == len(level[1])
