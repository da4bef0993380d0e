"""Joints: their ends must start together, and each jointed assembly is left to run."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._rules import trials as rules
from jolt_assets._rules.rule import Problem
from jolt_assets._wording import length as metres
from jolt_assets.models._joints import AxisJoint
from jolt_assets_runtime._math import length
from jolt_assets_runtime._verify.assembly import RUNNING_TIME, Assembly, Behaviour, assemblies, ends_of, joint_label
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, diagnose, measure
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.free_bodies import label

APART: Final = 0.005  # m; positions that are typed to the millimetre stay well within it
ASKEW: Final = 2.0  # degrees
STRETCHED: Final = 0.03  # m, on average, which is more than the slop that Jolt allows a contact
LEAST_SPEED: Final = 0.5  # of a motor's
_CREEP: Final = 0.05  # rad/s or m/s, which a motor with a speed of 0 may slip
# How near to its target a drive has to come, or else half of the way there.
_NEAR_TARGET: Final = {"hinge": 10.0, "slider": 0.05}  # degrees, m
_STRONGER: Final = (2, 5, 20, 100, 1000)
_MASS_RATIOS: Final = (10, 3, 1)


def checks(asset: Asset) -> Iterator[Check[list[Problem]]]:
    mended = []
    for index, joint in enumerate(asset.document.joints):
        fault = _misfit(asset, joint)
        # The snap would fail the other trials too, and hide what else is wrong.
        mended.append(fault.cures[0].applied_to(joint) if fault else joint)
        if fault:
            yield _report(fault.problem(("joints", index), fault.cures[0]))
    for assembly in assemblies(asset, mended):
        yield diagnose((), assembly, partial(_examine_hold, asset))
        for index, joint in assembly.joints.items():
            if isinstance(joint, models.HingeJoint | models.SliderJoint) and (joint.motor or joint.drive):
                yield diagnose(("joints", index), joint, partial(_examine_motor, asset, assembly, index))


def _report(problem: Problem) -> Check[list[Problem]]:
    yield []
    return [problem]


def _misfit(asset: Asset, joint: models.Joint) -> Fault | None:
    if not isinstance(joint, models.BallJoint | models.HingeJoint | models.WeldJoint):
        return None
    a, b = ends_of(asset, joint)
    if not any(end.is_dynamic for end in (a, b)):
        return None
    # The anchor on the moving body is the likelier to be as the author meant it.
    kept, moved, side = (a, b, "b") if a.is_dynamic else (b, a, "a")
    gap = float(length(a.anchor - b.anchor))
    angle = math.degrees(math.acos(np.clip(a.axis @ b.axis, -1, 1))) if isinstance(joint, models.HingeJoint) else 0
    faults, cure = [], NO_CHANGE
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
    return Fault(rules.JOINT_STARTS_APART, message, actual, f"at most {most}", None, [cure], at)


def _examine_hold(asset: Asset, assembly: Assembly) -> Check[Fault | None]:
    trial = assembly.trial(asset)
    (behaviours,) = yield from measure([trial])
    index = max(behaviours, key=lambda index: behaviours[index].gap)
    if (gap := behaviours[index].gap) <= STRETCHED:
        return None
    message = f"left to run for {RUNNING_TIME:g} s, {joint_label(assembly.joints[index])} is pulled {metres(gap)} apart"
    if others := sum(behaviour.gap > STRETCHED for behaviour in behaviours.values()) - 1:
        message += f", and {others} more of its assembly by over {metres(STRETCHED)}"
    expected, cures = f"at most {metres(STRETCHED)}", _holding_cures(asset, assembly)
    return Fault(rules.JOINT_UNSTABLE, message, metres(gap), expected, trial, cures, ("joints", index))


def _holding_cures(asset: Asset, assembly: Assembly) -> list[Cure]:
    masses = {
        key: body.mass or asset.shape_of(body).mass for key, body in assembly.bodies.items() if key in assembly.moving
    }
    cures = [
        changed(("joints", index, "collide"), False).named(f"`collide` of {joint_label(joint)}")
        for index, joint in assembly.joints.items()
        if joint.collide
    ][:4]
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


def _examine_motor(
    asset: Asset, assembly: Assembly, index: int, joint: models.HingeJoint | models.SliderJoint
) -> Check[Fault | None]:
    trial = assembly.with_joint(index, joint).trial(asset)
    (behaviours,) = yield from measure([trial])
    behaviour, is_hinge = behaviours[index], isinstance(joint, models.HingeJoint)
    effort_unit, name = "N·m" if is_hinge else "N", "motor" if joint.motor else "drive"
    if joint.motor:
        speed, speed_unit = joint.motor.speed, "rad/s" if is_hinge else "m/s"
        if behaviour.lag <= max((1 - LEAST_SPEED) * abs(speed), _CREEP * (not speed)) or _has_arrived(joint, behaviour):
            return None
        found, expected = f"{round(behaviour.speed, 2) + 0.0:g} {speed_unit}", f"{speed:g} {speed_unit}"
        message = f"after {RUNNING_TIME:g} s, the motor of {joint_label(joint)} averages {found} of its {expected}"
        effort, stiffer = joint.motor.max_effort, []
    else:
        assert joint.drive
        low, high = joint.limits or (-math.inf, math.inf)
        target, effort = min(max(joint.drive.target, low), high), joint.drive.max_effort
        if not (yield from _drive_fails(asset, assembly, index, joint, target, behaviour)):
            return None
        found, expected = (
            f"{value:.0f}°" if is_hinge else metres(round(value, 3)) for value in (behaviour.last, target)
        )
        message = f"after {RUNNING_TIME:g} s, {joint_label(joint)} is at {found}, but its drive aims at {expected}"
        stiffer = [raised((name, "frequency"), max(joint.drive.frequency, 1) * step, "Hz") for step in (2, 5)]
    needed = max(effort, assembly.weight(asset) / 100)
    stronger = [raised((name, "max_effort"), needed * step, effort_unit) for step in _STRONGER]
    cures = stronger + stiffer + [strong + stiff for strong in stronger[2:4] for stiff in stiffer]
    return Fault(rules.MOTOR_STALLS, message, found, expected, trial, cures, (name,))


def _has_arrived(joint: AxisJoint, behaviour: Behaviour) -> bool:
    """Whether a motor has pushed its joint to the limit."""
    assert isinstance(joint, models.HingeJoint | models.SliderJoint)
    if not joint.limits or not joint.motor or not joint.motor.speed:
        return False
    low, high = joint.limits
    short = high - behaviour.last if joint.motor.speed > 0 else behaviour.last - low
    return short <= max(0.05 * (high - low), 1e-3)


def _drive_fails(
    asset: Asset,
    assembly: Assembly,
    index: int,
    joint: models.HingeJoint | models.SliderJoint,
    target: float,
    behaviour: Behaviour,
) -> Check[bool]:
    """A drive may be a spring that is meant to give. It fails if it hardly sets out, or if its effort limit is why."""
    assert joint.drive
    near, way, miss = _NEAR_TARGET[joint.type], abs(behaviour.first - target), behaviour.miss(target)
    if miss <= min(near, way / 2 if way > near / 5 else near):
        return False
    if way > near / 5 and miss > way / 2 and abs(behaviour.last - behaviour.first) < way / 2:
        return True
    unlimited = raised(("drive", "max_effort"), joint.drive.max_effort * 1e6).applied_to(joint)
    (behaviours,) = yield from measure([assembly.with_joint(index, unlimited).trial(asset)])
    return miss > 2 * behaviours[index].miss(target) or (way > near and miss > way / 2)
