"""Mass properties and stored heights, against real Jolt's."""

import numpy as np
import pytest

from jolt_assets._geometry import heightfield, hull, mass
from jolt_assets._parts.shapes import primitive_solid
from tests.support.real_jolt import recorded


def cases(*families):
    chosen = [case for case in recorded("shapes") if case["jolt"]["ok"] and any(f in case["id"] for f in families)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def properties(case):
    if case["kind"] == "compound":
        children = case["input"]["children"]
        return mass.compound([properties(child).placed(child["position"], child["rotation"]) for child in children])
    if case["kind"] == "convex":
        return mass.convex(hull.engine_hull(case["input"]["points"]))
    return mass.primitive(primitive_solid(case["kind"], case["input"]).mass())


@cases("ordinary", "capsule-edge", "compound-count", "compound-nested", "compound-tapered", "convex-plate-005")
def test_mass_properties(case):
    ours, jolt = properties(case), case["jolt"]
    assert ours.mass == pytest.approx(jolt["mass"], rel=1e-3)
    assert ours.center == pytest.approx(jolt["center_of_mass"], abs=1e-3)
    assert ours.inertia == pytest.approx(np.array(jolt["inertia"]), abs=1e-3 * ours.inertia_size)


@cases("convex-dense", "convex-prism", "tiny-cloud")
def test_the_hull_is_the_one_that_jolt_builds(case):
    assert hull.engine_hull(case["input"]["points"]).volume == pytest.approx(case["jolt"]["volume"], rel=0.01)


@cases("heightfield-size", "spike", "nodata", "heightfield-hole", "slope")
def test_stored_heights(case):
    heights = np.float32(case["input"]["heights"]).reshape(case["input"]["sample_count"], -1)
    holes = heights > 3e38
    error = np.nanmax(abs(heightfield.stored_heights(heights, holes) - heights))
    assert error == pytest.approx(case["jolt"]["max_height_error"], rel=0.02)
    assert error <= heightfield.error_bound(heights, holes)
    assert heightfield.solid_triangle_count(holes) == case["jolt"]["triangles_kept"]
