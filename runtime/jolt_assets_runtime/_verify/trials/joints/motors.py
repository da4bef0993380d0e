"""The motors and drives of hinges and sliders: each must move its load."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.cures import Cure, raised
from jolt_assets_runtime._verify.engine import Floats, touching_handles
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.joints.assembly import JUDGED_TIME, RUNNING_TIME, Assembly, joint_label

RULES = Rules("Verifying")

MOTOR_STALLS = RULES.define(
    "motor-stalls",
    ERROR,
    ENGINE,
    summary="A joint's motor or drive can't move its load.",
    explanation="Its `max_effort` is below what the load needs, its spring is too soft, or something is in the way.",
    hint="Give it more effort or a lighter load, and see that nothing is in the way.",
)


LEAST_SPEED: Final = 0.25  # of a motor's, which leaves a flywheel twelve seconds to spin up
_CREEP: Final = 0.05  # rad/s or m/s, by which a motor with a speed of 0 may slip
_NEAR_TARGET: Final = {"hinge": 10.0, "slider": 0.05}  # degrees, m
_AT_LIMIT: Final = 0.05  # of the range
_TOUCHING: Final = 0.001  # m
_STRONGER: Final = (2, 5, 20, 100, 1000)
_STIFFER: Final = (2, 5)
_LEAST_EFFORT: Final = 0.01  # of the assembly's weight; a cure starts from no less
_UNLIMITED: Final = 1e6  # times the effort

_Powered: TypeAlias = models.HingeJoint | models.SliderJoint


class _Motion(NamedTuple):
    """A joint's values in a trial: a hinge's degrees, counted through its turns, or a slider's metres."""

    first: float
    values: Floats
    """Its value at each step of the judged time."""
    is_touching: bool
    """Whether one of its bodies ends up against another body."""

    @property
    def last(self) -> float:
        return float(self.values[-1])


def checks(asset: Asset, assembly: Assembly) -> Iterator[Check[list[Verdict]]]:
    # One run serves every motor as it was authored.
    as_authored = assembly.trial(asset, _motions)
    for index, joint in assembly.joints.items():
        if isinstance(joint, _Powered) and (joint.motor or joint.drive):
            yield diagnose(("joints", index), joint, partial(_examine, asset, assembly, as_authored, index))


def _examine(
    asset: Asset, assembly: Assembly, as_authored: Trial[dict[str, _Motion]], index: int, joint: _Powered
) -> Check[Fault | None]:
    def trial_of(variant: _Powered) -> Trial[dict[str, _Motion]]:
        if variant is assembly.joints[index]:
            return as_authored
        return replace(assembly, joints={**assembly.joints, index: variant}).trial(asset, _motions)

    trial = trial_of(joint)
    name = joint.key or joint.id
    motion = (yield from measure([trial]))[0][name]
    weight = sum(assembly.masses(asset).values()) * asset.gravity
    if joint.motor:
        return _judge_motor(joint, joint.motor, motion, trial, weight)

    assert joint.drive
    low, high = joint.limits or (-math.inf, math.inf)
    target = min(max(joint.drive.target, low), high)
    near = _NEAR_TARGET[joint.type]
    way = abs(motion.first - target)
    miss = _miss(joint, motion, target)
    has_a_way = way > near / 5
    if miss <= (min(near, way / 2) if has_a_way else near):
        return None
    # A drive may be a spring that is meant to give under its load. Its effort limit must not be what gives.
    unlimited = raised(("drive", "max_effort"), joint.drive.max_effort * _UNLIMITED).applied_to(joint)
    best = _miss(joint, (yield from measure([trial_of(unlimited)]))[0][name], target)
    if miss <= 2 * best and (way <= near or miss <= way / 2):
        return None
    found, expected = _place(joint, motion.last), _place(joint, target)
    message = f"after {RUNNING_TIME:g} s, {joint_label(joint)} is at {found}, but its drive aims at {expected}"
    stronger = _stronger(joint, "drive", joint.drive.max_effort, weight)
    stiffer = [raised(("drive", "frequency"), max(joint.drive.frequency, 1) * step, "Hz") for step in _STIFFER]
    cures = stronger + stiffer + [strong + stiff for strong in stronger[2:4] for stiff in stiffer]
    return Fault(MOTOR_STALLS, message, found, expected, trial, cures, ("drive",))


def _judge_motor(
    joint: _Powered, motor: models.Motor, motion: _Motion, trial: Trial[dict[str, _Motion]], weight: float
) -> Fault | None:
    scale, speed_unit = (math.radians(1), "rad/s") if joint.type == "hinge" else (1.0, "m/s")
    speeds = np.diff(motion.values) * scale * trial.asset.settings.fixed_frame_rate
    if abs(speeds - motor.speed).mean() <= ((1 - LEAST_SPEED) * abs(motor.speed) or _CREEP):
        return None
    if motor.speed and _has_arrived(joint, motion, math.copysign(1, motor.speed)):
        return None
    found, expected = f"{round(float(speeds.mean()), 3) + 0.0:.3g} {speed_unit}", f"{motor.speed:g} {speed_unit}"
    message = f"after {RUNNING_TIME:g} s, the motor of {joint_label(joint)} averages {found} of its {expected}"
    cures = _stronger(joint, "motor", motor.max_effort, weight)
    return Fault(MOTOR_STALLS, message, found, expected, trial, cures, ("motor",))


def _has_arrived(joint: _Powered, motion: _Motion, sign: float) -> bool:
    """Return whether a motor has taken its load to the limit, or a good way and then up against something."""
    if joint.limits:
        low, high = joint.limits
        if (high - motion.last if sign > 0 else motion.last - low) <= _AT_LIMIT * (high - low) + 1e-6:
            return True
    # A wheel touches the ground all the time, so one that is still crawling has not arrived.
    near = _NEAR_TARGET[joint.type]
    last_quarter = motion.values[len(motion.values) * 3 // 4 :]
    has_stopped = bool(np.ptp(last_quarter) < near / 10)
    return motion.is_touching and has_stopped and (motion.last - motion.first) * sign > 2 * near


def _miss(joint: _Powered, motion: _Motion, target: float) -> float:
    error = float(motion.values.mean()) - target
    return abs(math.remainder(error, 360) if joint.type == "hinge" else error)


def _place(joint: _Powered, value: float) -> str:
    return f"{round(math.remainder(value, 360))}°" if joint.type == "hinge" else metres(round(value, 3) + 0.0)


def _stronger(joint: _Powered, field: str, effort: float, weight: float) -> list[Cure]:
    least = max(effort, weight * _LEAST_EFFORT)
    effort_unit = "N·m" if joint.type == "hinge" else "N"
    return [raised((field, "max_effort"), least * step, effort_unit) for step in _STRONGER]


def _motions(take: Take) -> Script[dict[str, _Motion]]:
    """Return the motion of each joint that has a motor or drive, by key or id."""
    joints = {
        name: joint
        for name, joint in take.instance.joints.items()
        if isinstance(record := joint.settings, _Powered) and (record.motor or record.drive)
    }
    history = [[joint.value for joint in joints.values()]]
    for _ in range(take.steps(RUNNING_TIME)):
        yield
        history.append([joint.value for joint in joints.values()])
    touching = touching_handles(take.world, _TOUCHING)
    motions = {}
    for (name, joint), values in zip(joints.items(), np.transpose(history), strict=True):
        counted = np.unwrap(values, period=360) if joint.type == "hinge" else values
        moving = [body for body in (joint.body_a, joint.body_b) if body and body.motion == "dynamic"]
        is_touching = any(body.handle in touching for body in moving)
        motions[name] = _Motion(float(counted[0]), counted[-take.steps(JUDGED_TIME) - 1 :], is_touching)
    return motions
