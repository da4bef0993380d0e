"""The findings, held against real Jolt's verdict on hundreds of awkward shapes."""

import json

import pytest
from scipy.spatial import ConvexHull, QhullError

from tests.support.documents import document, findings, record
from tests.support.real_jolt import recorded, run_script

DROPPED = {"degenerate-triangle", "collapsed-triangle", "duplicate-triangle"}
# Jolt builds these, but they have no mass, lack precision, or lie past the loader's limits.
BEYOND_JOLT = {"flat-hull", "degenerate-hull", "too-few-items", "out-of-range", "cone-without-base", "limit-exceeded"}
ORDINARY = ("ordinary", "convex-box", "mesh-closed", "terrain", "slope", "axis-aligned", "reversed-dup", "coincident")


def shapes_of(case):
    if case["kind"] != "compound":
        return [record(type=case["kind"], **case["input"])]
    return [
        shape | {"position": child["position"], "rotation": child["rotation"]}
        for child in case["input"]["children"]
        for shape in shapes_of(child)
    ]


def volume_lost(case):
    try:
        return 1 - (case["jolt"]["volume"] or 0) / ConvexHull(case["input"]["points"]).volume
    except QhullError:
        return 1


def check(case):
    found = findings(document(shapes=shapes_of(case)))
    jolt, kind = case["jolt"], case["kind"]
    errors = {finding.code for finding in found if finding.severity == "error"}
    warnings = {finding.code for finding in found if finding.severity == "warning"}
    if not jolt["ok"]:
        assert errors or (warnings and jolt["error"] == "hull-inaccurate")
        return
    assert errors <= BEYOND_JOLT
    if any(family in case["id"] for family in ORDINARY):
        assert not errors
        assert not warnings or (kind == "convex" and volume_lost(case) > 0.01)
    if kind == "convex" and not errors:
        assert warnings or volume_lost(case) <= 0.1
        is_true_to_the_points = abs(volume_lost(case)) < 1e-4 and len(case["input"]["points"]) <= 256
        assert not (warnings - {"distant-hull"} and is_true_to_the_points)
    if kind == "mesh":
        reported = sum(int(finding.actual.split()[0]) for finding in found if finding.code in DROPPED)
        assert reported == len(case["input"]["triangles"]) - jolt["triangles_kept"]
    if kind == "heightfield" and not errors:
        assert ("height-precision" in warnings) == (jolt["max_height_error"] > 0.02)
        assert ("empty-heightfield" in warnings) == (jolt["triangles_kept"] == 0)


@pytest.mark.parametrize("case", recorded("shapes"), ids=lambda case: case["id"])
def test_recorded_shape(case):
    check(case)


@pytest.mark.jolt
@pytest.mark.parametrize("seed", [2, 3, 4])
def test_fresh_shapes(seed, subtests):
    for case in map(json.loads, run_script("make_shapes.mjs", seed).splitlines()):
        with subtests.test(case["id"]):
            check(case)
