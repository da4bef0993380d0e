"""Joints: their ends must stay together."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import BodyGroup, Floats, dot, length, transposed, unit
from jolt_assets_runtime._verify.stage import Moment, Script, Take
from jolt_assets_runtime._verify.trials.joints.assembly import (
    JUDGED_TIME,
    RUNNING_TIME,
    Assembly,
    joint_label,
    sleepless,
)
from jolt_assets_runtime._verify.trials.joints.starts import APART, degrees_of, ends_of
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

JOINT_UNSTABLE = RULES.define(
    "joint-unstable",
    ERROR,
    ENGINE,
    summary="A joint does not hold its bodies together.",
    explanation="Jolt's ten solver passes can't carry a heavy load through a light body, nor satisfy joints and "
    "contacts that contradict each other.",
    hint="Keep the masses of joined bodies within about 10 to 1, and see that no other joint or contact fights it.",
)


HOLD: Final = TrialKind("hold", "left to carry its load")

_FIRST_JOLT: Final = 1.0  # s
_CURED_SHARE: Final = 0.35  # of each limit, within which a cure must bring it
_CALMING: Final = 2.0  # damping a second, which stills a swing before the judged time
_MASS_RATIOS: Final = (10, 3, 1)
_COLLIDING_JOINTS_TRIED: Final = 4


class _Strain(NamedTuple):
    """The distance and the angle by which a joint fails to hold."""

    metres: float
    degrees: float
    moment: Moment | None = None
    """When its gap was widest."""

    def share_of(self, allowed: _Strain) -> float:
        return max(self.metres / allowed.metres, self.degrees / allowed.degrees)


# An even chain of twenty links opens by 4 mm when it hangs, and by 3 cm while it whips about.
AT_REST: Final = _Strain(0.02, 10.0)
IN_MOTION: Final = _Strain(0.08, 45.0)


def check(asset: Asset, assembly: Assembly) -> Check[list[Verdict]]:
    path = ("joints", min(assembly.joints))
    asset.coverage.tried(HOLD, *(("joints", index) for index in assembly.joints))
    return diagnose_with_margin(path, assembly, partial(_examine_hold, asset), partial(_confirm, asset))


def _confirm(asset: Asset, cured: Assembly, _: Fault) -> Check[Fault | None]:
    return _examine_hold(asset, cured, _CURED_SHARE)


def _examine_hold(asset: Asset, assembly: Assembly, most_share: float = 1.0) -> Check[Fault | None]:
    """Return the fault of the joint that gives way most, if any does.

    A swinging assembly is chaotic, so the fine limit is for a damped copy, and the coarse one for it as authored.
    """
    awake = assembly.with_bodies(sleepless)
    braked = {index: _braked(joint) for index, joint in assembly.joints.items()}
    calm = replace(awake.with_bodies(_calmed), joints=braked)
    trials = [
        calm.trial(asset, partial(_strains, len(braked), JUDGED_TIME, np.mean)),
        awake.trial(asset, partial(_strains, len(braked), RUNNING_TIME - _FIRST_JOLT, np.max)),
    ]
    results = yield from measure(trials)
    limits = (AT_REST, "under its load"), (IN_MOTION, "as it moves")
    for trial, strains, (allowed, when) in zip(trials, results, limits, strict=True):
        shares = [strain.share_of(allowed) for strain in strains]
        if max(shares) <= most_share:
            continue
        index = list(assembly.joints)[np.argmax(shares)]
        worst = strains[np.argmax(shares)]
        if worst.metres > allowed.metres:
            verb, found, most = "opens", metres(worst.metres), metres(allowed.metres)
        else:
            verb, found, most = "bends", f"{worst.degrees:.0f}°", f"{allowed.degrees:g}°"
        message = f"{joint_label(assembly.joints[index])} {verb} by {found} {when}"
        if others := sum(share > 1 for share in shares) - 1:
            message += f", and {others} more of its assembly gave way too"
        cures = _holding_cures(asset, assembly)
        words = message, found, f"at most {most}"
        return Fault(JOINT_UNSTABLE, *words, trial, cures, record=("joints", index), moment=worst.moment)
    return None


def _calmed(body: models.Body) -> models.Body:
    names = "linear_damping", "angular_damping"
    return body.model_copy(update={name: max(getattr(body, name), _CALMING) for name in names})


def _braked(joint: models.Joint) -> models.Joint:
    return changed(("motor", "speed"), 0).applied_to(joint) if getattr(joint, "motor", None) else joint


def _holding_cures(asset: Asset, assembly: Assembly) -> list[Cure]:
    cures = [
        changed(("joints", index, "collide"), False).named(f"`collide` of {joint_label(joint)}")
        for index, joint in assembly.joints.items()
        if joint.collide
    ][:_COLLIDING_JOINTS_TRIED]
    if slackened := [cure for index, joint in assembly.joints.items() if (cure := _slackened(asset, index, joint))]:
        cures.insert(0, sum(slackened, NO_CHANGE))
    masses = assembly.masses(asset)
    heaviest = max(masses, key=masses.__getitem__)
    most = max([masses[heaviest], *(control.mass for control in asset.mounts.locked_on(masses))])
    for ratio in _MASS_RATIOS:
        least = most / ratio
        if light := [key for key, mass in masses.items() if mass < least * 0.99]:
            each = [raised(("bodies", key, "mass"), least, "kg") for key in light]
            whose = label(assembly.bodies[light[0]]) if len(light) == 1 else "each lighter body of the assembly"
            phrases = each[0].named(f"the `mass` of {whose}").phrases
            cures.append(Cure(tuple(edit for cure in each for edit in cure.edits), phrases))
    if len(masses) > 1:
        lighter = lowered(("bodies", heaviest, "mass"), min(masses.values()), "kg")
        cures.append(lighter.named(f"the `mass` of {label(assembly.bodies[heaviest])}"))
    return cures


def _slackened(asset: Asset, index: int, joint: models.Joint) -> Cure | None:
    """Return the cure for a rope or spring whose ends start outside its length."""
    if not isinstance(joint, models.RopeJoint | models.SpringJoint) or not joint.length:
        return None
    a, b = ends_of(asset, joint)
    (low, high) = joint.length
    distance = float(length(a.anchor - b.anchor))
    if low - APART <= distance <= high + APART:
        return None
    span = rounded([min(low, distance), max(high, distance)])
    return changed(("joints", index, "length"), span)


def _strains(count: int, seconds: float, summary: Callable[[Floats], float], take: Take) -> Script[list[_Strain]]:
    """Return the strains of the scene's first joints in its last seconds: a summary of the gaps, and the mean angle."""
    joints = list(take.instance.joints.values())[:count]
    ends = BodyGroup(take.world, [body for joint in joints for body in (joint.body_a, joint.body_b)])
    first_frames = ends.frames.reshape(-1, 2, 3, 3)
    yield from take.wait(RUNNING_TIME - seconds)
    origins, frames = [], []
    for _ in range(take.steps(seconds)):
        yield
        origins.append(ends.origins.reshape(-1, 2, 3))
        frames.append(ends.frames.reshape(-1, 2, 3, 3))
    by_joint = zip(joints, np.swapaxes(origins, 0, 1), np.swapaxes(frames, 0, 1), first_frames, strict=True)
    strains = []
    for joint, places, turns, first in by_joint:
        gaps = _gaps(joint.settings, places, turns)
        widest = Moment(take.world.time - int(gaps[::-1].argmax()) * take.step_seconds)
        strains.append(_Strain(float(summary(gaps)), _bending(joint.settings, turns, first), widest))
    return strains


def _gaps(joint: models.Joint, origins: Floats, frames: Floats) -> Floats:
    """Return the gap in a joint at each step, given the origins and frames of its two ends."""
    offsets = origins[:, 0] + frames[:, 0] @ joint.anchor_a - origins[:, 1] - frames[:, 1] @ joint.anchor_b
    if isinstance(joint, models.SliderJoint):
        axes = unit(frames[:, 1] @ joint.axis_b)
        offsets = offsets - axes * dot(offsets, axes)[:, None]
    distances = length(offsets)
    if isinstance(joint, models.RopeJoint | models.SpringJoint):
        if joint.spring and joint.spring.frequency:
            return np.zeros(1)  # it is meant to give
        # As it snaps taut it overshoots by a step's travel, which is no failure, so only its mean counts.
        return np.full(1, abs(distances - np.clip(distances, *(joint.length or (0, math.inf)))).mean())
    return distances


def _bending(joint: models.Joint, frames: Floats, first_frames: Floats) -> float:
    if isinstance(joint, models.HingeJoint | models.SliderJoint):
        cosines = dot(unit(frames[:, 0] @ joint.axis_a), unit(frames[:, 1] @ joint.axis_b))
    elif isinstance(joint, models.WeldJoint):
        turns = transposed(frames[:, 0]) @ frames[:, 1]
        first = first_frames[0].T @ first_frames[1]
        cosines = ((turns * first).sum(axis=(1, 2)) - 1) / 2  # the trace of a rotation is 1 + 2·cos
    else:
        return 0.0
    return float(degrees_of(cosines).mean())
