"""The drives of hinges and sliders: each must get to its target from its start, and from where a hand leaves it."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets_runtime._verify.asset import label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, changed, raised
from jolt_assets_runtime._verify.stage import Moment, Script, Trial
from jolt_assets_runtime._verify.trials.joints.assembly import JUDGED_TIME
from jolt_assets_runtime._verify.trials.joints.axes import Axis, AxisJoint
from jolt_assets_runtime._verify.trials.joints.freezing import JOINT_FREEZES, kept_awake
from jolt_assets_runtime._verify.trials.joints.motors import MOTOR_STALLS
from jolt_assets_runtime._verify.trials.joints.running import Hindrance, Running, axis_trial
from jolt_assets_runtime._verify.trials.margins import WEAKER, scaled

RULES = Rules("Verifying")

DRIVE_FALLS_SHORT = RULES.define(
    "drive-falls-short",
    WARNING,
    ENGINE,
    summary="A joint's drive does not bring it back to its target.",
    explanation="Its effort is too low to lift the load from there, its spring gives way under the load, or something "
    "is in the way. A spring may be meant to give.",
    hint="Make the drive stronger or stiffer, with a `damping` near 1, and see that nothing is in the way.",
)

RETURN: Final = TrialKind("drive", "left to its drive, from its start and from where a hand takes it")

_AWAY: Final = 0.2  # of the range, beyond which it is not at its target
_SHORT: Final = 0.2  # of the way home
_SHORT_WITHOUT_LIMITS: Final = 0.35  # for a free spring, whose way is only as long as a hand can make it
_HOME: Final = 0.04  # of the way home
_FREE_RANGE: Final = {"hinge": math.pi, "slider": 1.0}  # rad, m; taken for the range of a joint without limits
_LONGEST: Final = 20.0  # s
_LONGEST_CURED: Final = 4.5  # s
_STILL: Final = 1e-3  # of the range, in a second
_SWINGS: Final = 3  # passes through the target, after which it plainly gets there
_AT_FULL_EFFORT: Final = 0.99
_STIFFER: Final = (2, 4, 10)
_LEAST_FREQUENCY: Final = 0.5  # Hz
_MOST_DAMPING: Final = 2.0


class _Return(NamedTuple):
    is_pushed: bool
    """Whether a hand took it to where it began."""
    began: float
    value: float
    seconds: float
    asleep_at: float | None
    is_at_full_effort: bool
    is_limited: bool
    """Whether it was at its full effort for much of the time."""
    hindrance: Hindrance
    asleep_moment: Moment | None


def check(axis: Axis) -> Check[list[Verdict]]:
    return axis.diagnose(_examine, _is_cured)


def _drive(axis: Axis) -> models.HingeDrive | models.SliderDrive:
    assert axis.joint.drive
    return axis.joint.drive


def _target(axis: Axis) -> float:
    return min(max(_drive(axis).target * axis.scale, axis.low), axis.high)


def _span(axis: Axis) -> float:
    return axis.high - axis.low if axis.joint.limits else _FREE_RANGE[axis.joint.type]


def _error(axis: Axis, value: float) -> float:
    """Return how far a value is above the target, the short way round for a hinge."""
    error = value - _target(axis)
    return math.remainder(error, math.tau) if axis.turns else error


def _is_away(axis: Axis, value: float) -> bool:
    return abs(_error(axis, value)) > _AWAY * _span(axis)


def _trials(axis: Axis, seconds: float) -> list[Trial[_Return]]:
    """Return the trial from its start. If it starts at its target, add one from each end that is away from that."""
    trials = [axis_trial(axis, _come_home, None, seconds)]
    if not _is_away(axis, axis.start):
        ends = (axis.low, axis.high) if axis.joint.limits else (axis.start + side * _span(axis) / 2 for side in (-1, 1))
        parked = _with_motors_parked(axis)
        trials += [
            axis_trial(parked, _come_home, end, seconds, gets_floor=False) for end in ends if _is_away(axis, end)
        ]
    return trials


def _with_motors_parked(axis: Axis) -> Axis:
    """Return it with each motor of its assembly braking that will stop at a limit, and then keep nothing awake."""
    assembly = axis.assembly
    for index, joint in assembly.joints.items():
        if isinstance(joint, AxisJoint) and joint.motor and joint.limits:
            assembly = changed(("joints", index, "motor", "speed"), 0).applied_to(assembly)
    return Axis(axis.asset, assembly, axis.index)


def _examine(axis: Axis) -> Check[Fault | None]:
    trials = _trials(axis, _LONGEST)
    returns = yield from measure(trials)
    return next(filter(None, (_judge(axis, one, trial) for one, trial in zip(returns, trials, strict=True))), None)


def _has_stalled(axis: Axis, result: _Return) -> bool:
    """Return whether it fails even from its start. It may sag as a spring, if its effort limit is not what gives."""
    way, miss = abs(_error(axis, result.began)), abs(_error(axis, result.value))
    if result.is_pushed or miss <= (min(axis.near, way / 2) if way > axis.near / 5 else axis.near):
        return False
    return result.is_at_full_effort or (way > axis.near and miss > way / 2)


def _falls_short(axis: Axis, result: _Return, value: float | None, share: float) -> bool:
    """Return whether it began away from its target, and at a value has over a share of that way left."""
    if value is None or not _is_away(axis, result.began):
        return False
    return abs(_error(axis, value)) > share * abs(_error(axis, result.began))


def _judge(axis: Axis, result: _Return, trial: Trial[_Return]) -> Fault | None:
    share = _SHORT_WITHOUT_LIMITS if result.is_pushed and not axis.joint.limits else _SHORT
    has_stalled = _has_stalled(axis, result)
    found, expected = axis.words(result.value), axis.words(_target(axis))
    when = f"{'let go' if result.is_pushed else 'starting'} at {axis.words(result.began)}, {axis.label}"
    cures = _cures(axis, is_limited=result.is_limited)
    if has_stalled or _falls_short(axis, result, result.value, share):
        rule = MOTOR_STALLS if has_stalled else DRIVE_FALLS_SHORT
        message = f"{when} is at {found} after {max(result.seconds, 1):.0f} s, but its drive aims at {expected}"
        if result.hindrance.obstacle:
            message += f": it is up against {label(result.hindrance.obstacle)}"
            cures = []  # a stronger drive would only force its way
        elif result.hindrance.load:
            message += f": it is under the weight of {label(result.hindrance.load)}"
        return Fault(rule, message, found, expected, trial, cures, ("drive",), obstacle=result.hindrance.obstacle)
    if result.asleep_at is not None and _falls_short(axis, result, result.asleep_at, share):
        found = axis.words(result.asleep_at)
        message = f"{when} falls asleep at {found}, as its drive moves it too slowly towards {expected}"
        cures.append(kept_awake(axis.body))
        return Fault(JOINT_FREEZES, message, found, expected, trial, cures, ("drive",), moment=result.asleep_moment)
    return None


def _cures(axis: Axis, *, is_limited: bool) -> list[Cure]:
    """Return cures for a drive: more effort if that is what held it back, or else a stiffer spring, and then both."""
    drive = _drive(axis)
    damped = changed(("drive", "damping"), 1).under(axis.path) if drive.damping > _MOST_DAMPING else NO_CHANGE
    stronger = axis.stronger("drive", drive.max_effort)
    frequency = max(drive.frequency, _LEAST_FREQUENCY)
    stiffer = [raised(("drive", "frequency"), frequency * step, "Hz").under(axis.path) + damped for step in _STIFFER]
    both = [strong + stiff for strong, stiff in zip(stronger[1:], stiffer, strict=False)]
    return (stronger if is_limited else [damped, *stiffer] if damped.edits else stiffer) + both


def _is_cured(axis: Axis) -> Check[bool]:
    weaker = axis.with_fields(drive=scaled(_drive(axis), WEAKER))
    # One that is kept awake may take its time.
    returns = yield from measure(_trials(weaker, _LONGEST_CURED if axis.body.allow_sleeping else _LONGEST))
    return not any(
        _has_stalled(axis, one) or any(_falls_short(axis, one, at, 2 * _HOME) for at in (one.value, one.asleep_at))
        for one in returns
    )


def _come_home(running: Running, pushed_to: float | None, seconds: float) -> Script[_Return]:
    """Push it towards an end, if one is given. Then wait until it is home, has stopped or is out of time."""
    axis = running.axis
    span = _span(axis)
    if pushed_to is not None:
        yield from running.push(pushed_to, span)
    began = running.value
    released = running.time
    home = _HOME * max(abs(_error(axis, began)), _AWAY * span)
    passes = 0
    is_above = _error(axis, began) > 0
    full_effort = _AT_FULL_EFFORT * _drive(axis).max_effort
    limited_time = 0.0
    value = None
    while value is None:
        yield from running.step()
        error = _error(axis, running.value)
        elapsed = running.time - released
        if running.effort >= full_effort:
            limited_time += running.take.step_seconds
        if abs(error) > home and (error > 0) != is_above:
            passes += 1
            is_above = not is_above
        is_home = elapsed > 0.5 and abs(error) + running.spread(0.25) <= home
        if is_home or (elapsed > JUDGED_TIME and running.spread(1) <= _STILL * span):
            value = running.value
        elif passes >= _SWINGS or (seconds == _LONGEST and _was_only_asleep(running)):
            value = _target(axis)
        elif elapsed >= seconds:
            value = float(np.mean(running.latest(JUDGED_TIME if seconds == _LONGEST else 0)))
    is_at_full_effort = running.effort >= full_effort and elapsed < seconds
    hindrance = running.hindrance(-_error(axis, value))
    is_limited = is_at_full_effort or limited_time > elapsed / 4
    is_pushed = pushed_to is not None
    return _Return(
        is_pushed,
        began,
        value,
        elapsed,
        running.asleep_at,
        is_at_full_effort,
        is_limited,
        hindrance,
        running.asleep_moment,
    )


def _was_only_asleep(running: Running) -> bool:
    """Return whether it fell asleep far from its target, and has plainly gone on since it was woken."""
    axis = running.axis
    if running.asleep_at is None or abs(_error(axis, running.asleep_at)) < _span(axis) / 2:
        return False
    return abs(_error(axis, running.asleep_at)) - abs(_error(axis, running.value)) > _HOME * _span(axis)
