"""The motors of hinges and sliders: each must take its load all the way, and stay awake while it does."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets_runtime._verify.asset import label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.stage import Moment, Script, Trial
from jolt_assets_runtime._verify.trials.joints.assembly import JUDGED_TIME, RUNNING_TIME
from jolt_assets_runtime._verify.trials.joints.axes import Axis
from jolt_assets_runtime._verify.trials.joints.freezing import JOINT_FREEZES, kept_awake
from jolt_assets_runtime._verify.trials.joints.pushing import JAMMED, JOINT_JAMMED, narrowed
from jolt_assets_runtime._verify.trials.joints.running import Hindrance, Running, axis_trial
from jolt_assets_runtime._verify.trials.margins import WEAKER, scaled

RULES = Rules("Verifying")

MOTOR_STALLS = RULES.define(
    "motor-stalls",
    ERROR,
    ENGINE,
    summary="A joint's motor or drive can't move its load.",
    explanation="Its `max_effort` is below what the load needs, its spring is too soft, or something is in the way.",
    hint="Give it more effort or a lighter load, and see that nothing is in the way.",
)

RUN: Final = TrialKind("motor", "run by its motor, with its load on")

LEAST_SPEED: Final = 0.25  # of a motor's, which leaves a flywheel twelve seconds to spin up
_CRUISING: Final = 0.9  # of a motor's speed
_ARRIVED: Final = 0.9  # of the way
_LEAST_WAY: Final = 0.5  # of what its speed asks for in the longest time
_LONGEST: Final = 20.0  # s
_HURRIED_TIME: Final = 2.5  # s
_MOST_LAG: Final = 0.5  # s by which a cured motor may fall behind
_CREEP: Final = 0.05  # rad/s or m/s, by which a motor with a speed of 0 may slip


class _Run(NamedTuple):
    seconds: float
    value: float
    made: float
    """The distance that it went in the motor's direction."""
    speed: float
    """Its mean speed at the end."""
    has_stalled: bool
    asleep_at: float | None
    hindrance: Hindrance
    asleep_moment: Moment | None


def check(axis: Axis) -> Check[list[Verdict]]:
    return axis.diagnose(_examine, _is_cured)


def _motor(axis: Axis) -> models.Motor:
    assert axis.joint.motor
    return axis.joint.motor


def _room(axis: Axis) -> float:
    """Return the distance from a joint's start to the limit that its motor heads for."""
    speed = _motor(axis).speed
    if not speed:
        return math.inf
    return axis.high - axis.start if speed > 0 else axis.start - axis.low


def _run_all_the_way(axis: Axis) -> Check[tuple[_Run, Trial[_Run]]]:
    """Run a motor until it is up to speed. A faster copy scouts the rest of the way, which would take long.

    If the copy stalls, that may come of its speed, so the motor itself is then run that far.
    """
    motor = _motor(axis)
    speed = abs(motor.speed)
    way = min(_room(axis), math.tau if axis.turns else math.inf)
    way = speed * _LONGEST if math.isinf(way) else way
    trials = [axis_trial(axis, _run, 0.0)]
    if 0 < speed * JUDGED_TIME < way * _ARRIVED:
        hurry = max(speed, min(way / _HURRIED_TIME, 2 * axis.hand_speed))
        faster = axis.with_fields(motor=motor.model_copy(update={"speed": math.copysign(hurry, motor.speed)}))
        trials.append(axis_trial(faster, _run, way))
    first, *scouted = yield from measure(trials)
    if first.has_stalled or not any(run.has_stalled for run in scouted):
        return first, trials[0]
    trial = axis_trial(axis, _run, way)
    return (yield from measure([trial]))[0], trial


def _examine(axis: Axis) -> Check[Fault | None]:
    run, trial = yield from _run_all_the_way(axis)
    motor = _motor(axis)
    speed_unit = "rad/s" if axis.turns else "m/s"
    asked = f"{motor.speed:g} {speed_unit}"
    awake = kept_awake(axis.body)
    obstacle = run.hindrance.obstacle
    place = axis.words(run.value)
    if run.has_stalled and obstacle and run.made > 2 * axis.near:
        if not _is_at_its_stop(axis, obstacle) and run.made < (1 - JAMMED) * _room(axis):
            message = (
                f"the motor of {axis.label} gets no farther than {place}, where it is up against {label(obstacle)}"
            )
            cures = narrowed(axis, run.value, run.value + motor.speed)
            return Fault(JOINT_JAMMED, message, f"a stop at {place}", "a free way", trial, cures, obstacle=obstacle)
    elif run.has_stalled:
        found = f"{round(run.speed, 3) + 0.0:.3g} {speed_unit}"
        message = f"after {run.seconds:.0f} s, the motor of {axis.label} averages {found} of its {asked}"
        if obstacle:  # a stronger motor would only force its way
            message += f", up against {label(obstacle)}"
            return Fault(MOTOR_STALLS, message, found, asked, trial, at=("motor",), obstacle=obstacle)
        if run.hindrance.load:
            message += f", under the weight of {label(run.hindrance.load)}"
        stronger = axis.stronger("motor", motor.max_effort)
        cures = [*stronger, *(cure + awake for cure in stronger[:3])]
        return Fault(MOTOR_STALLS, message, found, asked, trial, cures, ("motor",))
    if not _has_frozen(axis, run):
        return None
    assert run.asleep_at is not None
    place = axis.words(run.asleep_at)
    message = f"{label(axis.body)} falls asleep at {place}, while the motor of {axis.label} should move it at {asked}"
    stronger = axis.stronger("motor", motor.max_effort)[:3] if _lag(axis, run) > _MOST_LAG else []
    cures = [*stronger, awake, *(cure + awake for cure in stronger)]
    words = message, f"a stop at {place}", f"a speed of {asked}"
    return Fault(JOINT_FREEZES, *words, trial, cures, ("motor",), moment=run.asleep_moment)


def _is_at_its_stop(axis: Axis, obstacle: models.Body | None) -> bool:
    """Return whether it is a slider without limits that has met a fixed body, which alone can end its way."""
    return not axis.turns and not axis.joint.limits and obstacle is not None and obstacle.motion != "dynamic"


def _has_frozen(axis: Axis, run: _Run) -> bool:
    """Return whether it fell asleep where it had not yet stopped."""
    speed = abs(_motor(axis).speed)
    return bool(speed) and run.asleep_at is not None and abs(run.value - run.asleep_at) > speed * LEAST_SPEED


def _lag(axis: Axis, run: _Run) -> float:
    """Return the seconds by which it is behind a motor that had its full speed from the start."""
    speed = abs(_motor(axis).speed)
    return run.seconds - run.made / speed if speed else 0.0


def _is_cured(axis: Axis) -> Check[bool]:
    weaker = axis.with_fields(motor=scaled(_motor(axis), WEAKER))
    run, _ = yield from _run_all_the_way(weaker)
    if run.has_stalled and not _is_at_its_stop(axis, run.hindrance.obstacle):
        return False
    return not _has_frozen(weaker, run) and (run.has_stalled or _lag(weaker, run) <= _MOST_LAG)


def _run(running: Running, least_way: float) -> Script[_Run]:
    """Run a motor until it arrives or stalls, or else has gone `least_way` and is up to speed."""
    axis = running.axis
    asked = _motor(axis).speed
    sign = math.copysign(1, asked)
    room = _room(axis)
    per_look = running.take.steps(0.25)
    made = 0.0
    speed = 0.0
    has_stalled = False
    while made < _ARRIVED * room - 1e-6:
        yield from running.step()
        made = (running.value - axis.start) * sign
        if running.time < JUDGED_TIME or len(running.values) % per_look:
            continue
        speeds = np.diff(running.latest(JUDGED_TIME)) / running.take.step_seconds
        speed = float(speeds.mean())
        errors = abs(speeds - asked)
        if errors[-2 * per_look :].mean() <= ((1 - _CRUISING) * abs(asked) or _CREEP) and made >= _ARRIVED * least_way:
            break
        has_stopped = running.spread(1) < abs(asked) / 100
        if running.time >= RUNNING_TIME or has_stopped:
            has_stalled = has_stopped or bool(errors.mean() > ((1 - LEAST_SPEED) * abs(asked) or _CREEP))
        if running.time >= _LONGEST and (made >= _ARRIVED * least_way or made < _CRUISING * abs(asked) * running.time):
            has_stalled |= made < _LEAST_WAY * min(abs(asked) * running.time, room)
            break
        if has_stalled or running.time >= 3 * _LONGEST:
            break
    hindrance = running.hindrance(sign) if has_stalled else Hindrance()
    return _Run(
        running.time, running.value, made, speed, has_stalled, running.asleep_at, hindrance, running.asleep_moment
    )
