"""A few of the soak's seeds, and proof that its assets are varied and its audit can tell a fault."""

import pytest

from jolt_assets_runtime import World
from jolt_assets_runtime._dynamics import contact_rows
from tests.runtime.helpers import add_cube, add_floor, run
from tests.soak.assets import GROUNDS, JOINTS, SOLIDS, random_asset
from tests.soak.energy import RUNAWAY, EnergyAudit
from tests.soak.in_jolt import worst_in_jolt
from tests.soak.run import cooked_world, soak
from tests.support.documents import CONTROLS, findings

WELDED_TWICE = 361  # a body is welded to the world, and to a kinematic body that leaves


@pytest.mark.parametrize("seed", [*range(6), WELDED_TWICE])
def test_a_random_asset_cooks_loads_and_runs(seed):
    assert soak(seed).worst[0] <= RUNAWAY


def test_the_assets_are_valid_and_have_every_type_of_record():
    assets, types = [random_asset(seed) for seed in range(50)], set()
    for asset in assets:
        assert [one.message for one in findings(asset) if one.severity.value == "error"] == []
        shapes = [shape for body in (asset, *asset["bodies"]) for shape in body["shapes"]]
        types |= {f"{name} {one['type']}" for name in ("joints", "controls") for one in asset[name]}
        types |= {f"shapes {shape['type']}" for shape in shapes}
    expected = {"shapes": SOLIDS + GROUNDS, "joints": JOINTS, "controls": CONTROLS}
    assert types == {f"{name} {kind}" for name, kinds in expected.items() for kind in kinds}
    assert all(any(asset.get(name) for asset in assets) for name in ("conveyors", "layers", "settings"))


@pytest.mark.parametrize(("gain", "runs_away"), [(1, False), (2, True)])
def test_the_audit_sees_a_bounce_that_gains_speed_beside_a_far_heavier_body(monkeypatch, gain, runs_away):
    def set_targets(blocks, *arguments, real=contact_rows.set_targets):
        real(blocks, *arguments)
        blocks.target[blocks.target > 0] *= gain

    monkeypatch.setattr(contact_rows, "set_targets", set_targets)
    with World() as world:
        add_floor(world)
        add_cube(world, z=1, mass=0.01, restitution=1)
        add_cube(world, z=50, x=5, mass=1e6)
        audit = EnergyAudit(world)
        run(world, 40)
    assert (audit.worst[0] > RUNAWAY) == runs_away


@pytest.mark.jolt
@pytest.mark.parametrize(("seed", "runs_away"), [(442, True), (3, False)])
def test_a_mechanism_runs_away_if_it_does_in_jolt(seed, runs_away):
    audit = soak(seed)
    assert (audit.worst[0] > RUNAWAY, worst_in_jolt(cooked_world(seed), audit.steps) > RUNAWAY) == (runs_away,) * 2
