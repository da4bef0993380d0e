"""A few of the soak's seeds, and proof that its assets are varied and its audit can tell a fault."""

import pytest

from jolt_assets_runtime import World
from jolt_assets_runtime._engine.dynamics import contact_rows, simulation
from tests.engine.helpers import add_cube, add_floor, run
from tests.soak.assets import GROUNDS, JOINTS, SOLIDS, random_asset
from tests.soak.energy import RUNAWAY, EnergyAudit
from tests.soak.run import converged, cooked_world, excuse, replayed, soak
from tests.support.documents import CONTROLS, findings

WELDED_TWICE = 361  # a body is welded to the world, and to a kinematic body that leaves
STABLE, UNSTABLE = 3, 442  # mechanisms
SLIDER_LOOP = 329  # three sliders in a loop, at 20 steps a second


@pytest.mark.parametrize("seed", [*range(6), WELDED_TWICE])
def test_a_random_asset_cooks_loads_and_runs(seed):
    assert soak(seed)[0].worst[0] <= RUNAWAY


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
    assert audit.worst_without_joints == audit.worst[0]


@pytest.mark.jolt
def test_a_mechanism_that_runs_away_does_so_in_jolt():
    audit, sound_steps = soak(UNSTABLE, 25)
    assert audit.worst[0] > RUNAWAY
    assert replayed(UNSTABLE, audit, sound_steps) > RUNAWAY


def test_a_mechanism_that_needs_more_passes_keeps_its_budget_with_them():
    audit, _ = soak(SLIDER_LOOP, 15)
    assert audit.worst_without_joints <= RUNAWAY < audit.worst[0]
    assert converged(SLIDER_LOOP, audit) <= RUNAWAY


@pytest.mark.jolt
def test_a_runtime_that_gains_speed_has_no_excuse(monkeypatch):
    """The gain goes by time, so that shorter steps don't make it easier to see."""
    rate = cooked_world(STABLE).settings.fixed_frame_rate

    def accelerate(bodies, slots, gravities, seconds, real=simulation.accelerate):
        gained = real(bodies, slots, gravities, seconds)
        bodies.velocity[slots] *= 1.2 ** (seconds * rate)
        return gained

    monkeypatch.setattr(simulation, "accelerate", accelerate)
    audit, sound_steps = soak(STABLE, 30)
    audit.worst_without_joints = 0  # so that both replays are tried
    assert audit.worst[0] > RUNAWAY
    assert excuse(STABLE, audit, sound_steps) is None
