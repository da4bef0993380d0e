"""Takes random assets through cook, load and 120 steps: python -m tests.soak.run FIRST LAST

An asset fails on any exception, warning or NaN, and on runaway energy that is not down to the limits of Jolt's solver.
"""

import argparse
import json
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from unittest.mock import patch

import pytest

from jolt_assets import cook, load
from jolt_assets_runtime import World
from jolt_assets_runtime._engine.dynamics import simulation
from tests.soak.assets import Chance, random_asset
from tests.soak.energy import RUNAWAY, EnergyAudit
from tests.soak.in_jolt import worst_in_jolt
from tests.support.documents import write

STEPS = 120
# Enough for the solver to converge on mechanisms that the ten passes of a whole step can't hold.
SUBSTEPS = 16
PASSES = 50


def cooked_world(seed):
    with tempfile.TemporaryDirectory() as folder:
        (result,) = cook(write(Path(folder, "asset.json"), random_asset(seed)), output=Path(folder, "cooked"))
        if result.status != "cooked":
            raise AssertionError(f"not cooked: {[one.message for one in result.report.findings]}")
        world = World()
        world.instantiate(load(result.output))
    return world


def soak(seed, steps=STEPS):
    """Return the audit of one asset's run, in frames of uneven length, with a hand on some of its controls.

    Also returns how many steps it had taken at the end of the last frame that kept within the budget.
    """
    with warnings.catch_warnings(action="error"):
        world = cooked_world(seed)
        chance = Chance(f"play {seed}")
        audit = EnergyAudit(world)
        sound_steps = 0
        for control in world.controls:
            if chance.odds(0.3):
                control.grab(max_force=control.body.mass * chance.spread(10, 1000))
                control.move_to(chance.vector(10))
        while len(audit.steps) < steps:
            world.update(chance.uniform(0.5, 2) / world.settings.fixed_frame_rate)
            if audit.worst[0] <= 1:
                sound_steps = len(audit.steps)
            if chance.odds(0.1):
                _ = world.collisions, world.control_events, [body.impact for body in world.bodies]
    return audit, sound_steps


def replayed(seed, audit, sound_steps):
    """Return the worst ratio when Jolt takes over a run, at the last frame that kept within the budget."""
    return worst_in_jolt(soak(seed, sound_steps)[0], audit.steps[sound_steps:])


def converged(seed, audit):
    """Return the worst ratio when a run is repeated from its start, in shorter steps and with far more passes."""
    repeat, _ = soak(seed, steps=0)
    with warnings.catch_warnings(action="error"), patch.object(simulation, "VELOCITY_PASSES", PASSES):
        for seconds in audit.steps:
            for _ in range(SUBSTEPS):
                repeat.world._simulation().step(seconds / SUBSTEPS)
            if repeat.worst[0] > RUNAWAY:
                break
    return repeat.worst[0]


def excuse(seed, audit, sound_steps):
    """Return why a runaway is down to the limits of Jolt's solver, or None if it is a fault of the runtime."""
    if audit.worst_without_joints > RUNAWAY:
        return None
    if (ratio := replayed(seed, audit, sound_steps)) > RUNAWAY:
        return f"real Jolt reaches {ratio:.3g} times too"
    if (ratio := converged(seed, audit)) <= RUNAWAY:
        return f"a converged solver keeps to {ratio:.3g} times"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int, nargs="?", help="without it, the first seed's document is printed too")
    first, last = vars(parser.parse_args()).values()
    if last is None:
        print(json.dumps(random_asset(last := first)))
    failed = excused = 0
    ratios = []
    for seed in range(first, last + 1):
        try:
            audit, sound_steps = soak(seed)
            ratio, step = audit.worst
            ratios.append(ratio)
            if ratio > RUNAWAY:
                print(f"seed {seed}: {ratio:.3g} times its energy budget after step {step}", end="; ")
                reason = excuse(seed, audit, sound_steps)
                print(reason or "FAILED", flush=True)
                if reason:
                    excused += 1
                else:
                    failed += 1
        except KeyboardInterrupt:
            last = seed - 1
            break
        except (Exception, pytest.skip.Exception):  # the second says that Node is missing
            failed += 1
            print(f"seed {seed}: {traceback.format_exc()}", flush=True)
        if seed % 100 == 99:
            print(f"done up to seed {seed}", flush=True)
    print(f"Of {last - first + 1} assets {failed} failed, and {excused} were beyond Jolt's solver.")
    counts = [f"{sum(ratio > share for ratio in ratios)} above {share}" for share in (0.1, 0.5, 1, RUNAWAY)]
    print(f"Energy over budget, at its greatest: {', '.join(counts)}.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
