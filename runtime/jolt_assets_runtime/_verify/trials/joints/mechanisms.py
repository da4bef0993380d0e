"""Which trials each joint and each assembly gets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import numpy as np

from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Verdict, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.trials.joints import drives, freezing, holding, motors, pushing
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly, assemblies
from jolt_assets_runtime._verify.trials.joints.axes import Axis, AxisJoint
from jolt_assets_runtime._verify.trials.joints.causes import one_for_each_cause
from jolt_assets_runtime._verify.trials.joints.neighbours import with_neighbours
from jolt_assets_runtime._verify.trials.joints.starts import misfit

START: Final = TrialKind("start", "measured where it starts")
_MOST_TRIED: Final = 16  # of an assembly's hinges and sliders, for each kind of trial; each trial runs all of it


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    mended = []
    for index, joint in enumerate(asset.document.joints):
        asset.coverage.tried(START, ("joints", index))
        fault = misfit(asset, joint)
        # The snap would fail the other trials too, and hide what else is wrong.
        mended.append(fault.cures[0].applied_to(joint) if fault else joint)
        if fault:
            yield _found(fault.verdict(("joints", index), fault.cures[0]))
    if found := list(with_neighbours(asset, list(assemblies(asset, mended)))):
        yield _check_all(asset, found)


def _check_all(asset: Asset, found: list[Assembly]) -> Check[list[Verdict]]:
    verdicts = yield from together(_check(asset, assembly) for assembly in found)
    return one_for_each_cause(asset, zip(found, verdicts, strict=True))


def _found(verdict: Verdict) -> Check[list[Verdict]]:
    yield []
    return [verdict]


def _check(asset: Asset, assembly: Assembly) -> Check[list[Verdict]]:
    """Check an assembly. If its joints do not hold, that is the cause of whatever else fails."""
    joints = {index: joint for index, joint in assembly.joints.items() if isinstance(joint, AxisJoint)}
    kinds = (
        (motors.check, motors.RUN, [index for index, joint in joints.items() if joint.motor]),
        (drives.check, drives.RETURN, [index for index, joint in joints.items() if joint.drive]),
        (pushing.check, pushing.PUSH, pushing.pushed_joints(asset, assembly, joints)),
    )
    working = []
    for check, kind, indices in kinds:
        chosen = {indices[round(at)] for at in np.linspace(0, len(indices) - 1, min(len(indices), _MOST_TRIED))}
        for index in indices:
            if index in chosen:
                asset.coverage.tried(kind, ("joints", index))
                working.append(check(Axis(asset, assembly, index)))
            else:
                asset.coverage.skipped(kind, f"{_MOST_TRIED} others of its assembly were tried", ("joints", index))
    if not any(joint.motor or joint.drive for joint in joints.values()):
        working.append(freezing.check(asset, assembly))
    loose, *others = yield from together([holding.check(asset, assembly), *working])
    return loose or [verdict for verdicts in others for verdict in verdicts]
