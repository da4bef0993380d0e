"""Joints: their ends must start together, and stay so."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, frame_of, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import BodyGroup, Floats, dot, length, transposed, unit
from jolt_assets_runtime._verify.stage import Script, Take
from jolt_assets_runtime._verify.trials.joints import motors
from jolt_assets_runtime._verify.trials.joints.assembly import (
    JUDGED_TIME,
    RUNNING_TIME,
    Assembly,
    assemblies,
    joint_label,
)

RULES = Rules("Verifying")

JOINT_STARTS_APART = RULES.define(
    "joint-starts-apart",
    ERROR,
    ENGINE,
    summary="The two anchors of a ball, hinge or weld, or a hinge's two axes, do not meet at the start.",
    explanation="Jolt snaps the bodies together in the first steps, through whatever is in the way.",
    hint="Each anchor and axis is in its own body's frame, or in the asset's for an end that is pinned to the world.",
)
JOINT_UNSTABLE = RULES.define(
    "joint-unstable",
    ERROR,
    ENGINE,
    summary="A joint does not hold its bodies together.",
    explanation="Jolt's ten solver passes can't carry a heavy load through a light body, nor satisfy joints and "
    "contacts that contradict each other.",
    hint="Keep the masses of joined bodies within about 10 to 1, and see that no other joint or contact fights it.",
)


APART: Final = 0.005  # m; positions that are typed to the millimetre stay well within it
ASKEW: Final = 2.0  # degrees
_CALMING: Final = 2.0  # damping a second, which stills a swing before the judged time
_MASS_RATIOS: Final = (10, 3, 1)
_COLLIDING_JOINTS_TRIED: Final = 4


class _Strain(NamedTuple):
    """The mean distance and angle by which a joint fails to hold."""

    metres: float
    degrees: float

    def share_of(self, allowed: _Strain) -> float:
        return max(self.metres / allowed.metres, self.degrees / allowed.degrees)


# An even chain of twenty links opens by 4 mm when it hangs, and by 3 cm while it whips about.
AT_REST: Final = _Strain(0.02, 10.0)
IN_MOTION: Final = _Strain(0.25, 45.0)


class _End(NamedTuple):
    """One end of a joint, in the asset's frame."""

    origin: Floats
    frame: Floats
    anchor: Floats
    axis: Floats
    is_dynamic: bool


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    mended = []
    for index, joint in enumerate(asset.document.joints):
        fault = _misfit(asset, joint)
        # The snap would fail the other trials too, and hide what else is wrong.
        mended.append(fault.cures[0].applied_to(joint) if fault else joint)
        if fault:
            yield _found(fault.verdict(("joints", index), fault.cures[0]))
    for assembly in assemblies(asset, mended):
        yield diagnose(("joints", min(assembly.joints)), assembly, partial(_examine_hold, asset))
        yield from motors.checks(asset, assembly)


def _found(verdict: Verdict) -> Check[list[Verdict]]:
    yield []
    return [verdict]


def _ends(asset: Asset, joint: models.Joint) -> tuple[_End, _End]:
    def end(key: str | None, anchor: Sequence[float], axis: Sequence[float]) -> _End:
        body = asset.members[key].record if key else None
        origin, frame = (np.array(body.position), frame_of(body)) if body else (np.zeros(3), np.eye(3))
        is_dynamic = body is not None and body.motion == "dynamic"
        return _End(origin, frame, origin + frame @ np.array(anchor), unit(frame @ np.array(axis)), is_dynamic)

    return end(joint.body_a, joint.anchor_a, joint.axis_a), end(joint.body_b, joint.anchor_b, joint.axis_b)


def _misfit(asset: Asset, joint: models.Joint) -> Fault | None:
    if not isinstance(joint, models.BallJoint | models.HingeJoint | models.WeldJoint):
        return None
    a, b = _ends(asset, joint)
    if not (a.is_dynamic or b.is_dynamic):
        return None
    # The anchor on the moving body is the likelier to be as the author meant it.
    kept, moved, side = (a, b, "b") if a.is_dynamic else (b, a, "a")
    gap = float(length(a.anchor - b.anchor))
    angle = float(_degrees(a.axis @ b.axis)) if isinstance(joint, models.HingeJoint) else 0.0
    faults = []
    cure = NO_CHANGE
    if gap > APART:
        faults.append(("anchor", "anchors", metres(gap), metres(APART)))
        cure += changed((f"anchor_{side}",), rounded((kept.anchor - moved.origin) @ moved.frame))
    if angle > ASKEW:
        faults.append(("axis", "axes", f"{angle:.0f}°", f"{ASKEW:g}°"))
        cure += changed((f"axis_{side}",), rounded(kept.axis @ moved.frame))
    if not faults:
        return None
    found = " and ".join(f"its {plural} {amount} apart" for _, plural, amount, _ in faults)
    field, _, actual, most = faults[0]
    at = (f"{field}_{side}",) if f"{field}_{side}" in joint.model_fields_set else ()
    message = f"{joint_label(joint)} starts with {found}"
    return Fault(JOINT_STARTS_APART, message, actual, f"at most {most}", None, [cure], at)


def _examine_hold(asset: Asset, assembly: Assembly) -> Check[Fault | None]:
    """Return the fault of the joint that gives way most, if any does.

    A swinging assembly is chaotic, so the fine limit is for a damped copy, and the coarse one for it as authored.
    """
    calm = replace(
        assembly,
        bodies={key: _calmed(body) for key, body in assembly.bodies.items()},
        joints={index: _braked(joint) for index, joint in assembly.joints.items()},
    )
    trials = [one.trial(asset, _strains) for one in (calm, assembly)]
    results = yield from measure(trials)
    limits = (AT_REST, "under its load"), (IN_MOTION, "as it moves")
    for trial, strains, (allowed, when) in zip(trials, results, limits, strict=True):
        shares = [strain.share_of(allowed) for strain in strains]
        if max(shares) <= 1:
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
        return Fault(JOINT_UNSTABLE, message, found, f"at most {most}", trial, cures, record=("joints", index))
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
    for ratio in _MASS_RATIOS:
        least = masses[heaviest] / ratio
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
    a, b = _ends(asset, joint)
    (low, high) = joint.length
    distance = float(length(a.anchor - b.anchor))
    if low - APART <= distance <= high + APART:
        return None
    span = rounded([min(low, distance), max(high, distance)])
    return changed(("joints", index, "length"), span)


def _strains(take: Take) -> Script[list[_Strain]]:
    joints = list(take.instance.joints.values())
    ends = BodyGroup(take.world, [body for joint in joints for body in (joint.body_a, joint.body_b)])
    first_frames = ends.frames.reshape(-1, 2, 3, 3)
    yield from take.wait(RUNNING_TIME - JUDGED_TIME)
    origins, frames = [], []
    for _ in range(take.steps(JUDGED_TIME)):
        yield
        origins.append(ends.origins.reshape(-1, 2, 3))
        frames.append(ends.frames.reshape(-1, 2, 3, 3))
    by_joint = zip(joints, np.swapaxes(origins, 0, 1), np.swapaxes(frames, 0, 1), first_frames, strict=True)
    return [
        _Strain(_opening(joint.settings, places, turns), _bending(joint.settings, turns, first))
        for joint, places, turns, first in by_joint
    ]


def _opening(joint: models.Joint, origins: Floats, frames: Floats) -> float:
    """Return the mean gap in a joint, given the origins and frames of its two ends at each step."""
    offsets = origins[:, 0] + frames[:, 0] @ joint.anchor_a - origins[:, 1] - frames[:, 1] @ joint.anchor_b
    if isinstance(joint, models.SliderJoint):
        axes = unit(frames[:, 1] @ joint.axis_b)
        offsets = offsets - axes * dot(offsets, axes)[:, None]
    distances = length(offsets)
    if isinstance(joint, models.RopeJoint | models.SpringJoint):
        if joint.spring and joint.spring.frequency:
            return 0.0  # it is meant to give
        distances = abs(distances - np.clip(distances, *(joint.length or (0, math.inf))))
    return float(distances.mean())


def _bending(joint: models.Joint, frames: Floats, first_frames: Floats) -> float:
    if isinstance(joint, models.HingeJoint | models.SliderJoint):
        cosines = dot(unit(frames[:, 0] @ joint.axis_a), unit(frames[:, 1] @ joint.axis_b))
    elif isinstance(joint, models.WeldJoint):
        turns = transposed(frames[:, 0]) @ frames[:, 1]
        first = first_frames[0].T @ first_frames[1]
        cosines = ((turns * first).sum(axis=(1, 2)) - 1) / 2  # the trace of a rotation is 1 + 2·cos
    else:
        return 0.0
    return float(_degrees(cosines).mean())


def _degrees(cosines: Floats) -> Floats:
    angles: Floats = np.degrees(np.arccos(np.clip(cosines, -1, 1)))
    return angles
