"""Each control alone: how it rests, how it goes to its ends and comes back, and what a button reports."""

from __future__ import annotations

import math
from typing import Any, Final, NamedTuple

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, ERROR, WARNING, Rules
from jolt_assets._base.wording import counted
from jolt_assets.models._shared import RotaryControl
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, measure, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed, raised
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE
from jolt_assets_runtime._verify.rigs import without_detents
from jolt_assets_runtime._verify.stage import Script, Trial
from jolt_assets_runtime._verify.trials.controls.handling import SETTLING_TIME, Handling, Rest, control_trial
from jolt_assets_runtime._verify.trials.controls.travel import Travel

RULES = Rules("Verifying")

RESTS_PRESSED = RULES.define(
    "rests-pressed",
    ERROR,
    ENGINE,
    summary="A button that nobody touches reads as pressed.",
    explanation="Under its own weight a spring gives by g / (2π·frequency)², whatever the mass: 16 mm at 4 Hz. A drive "
    "whose `max_force` is below the weight gives way altogether.",
    hint="The drive must carry the button's weight: make it stiffer or stronger, or lengthen `travel`.",
    example=('"travel": 0.02, "drive": {"frequency": 3, ...}', '"travel": 0.02, "drive": {"frequency": 12, ...}'),
)
RESTS_OFF_TARGET = RULES.define(
    "rests-off-target",
    ERROR,
    ENGINE,
    summary="A control with `auto_return` rests far from its target.",
    explanation="Gravity wins against its drive. Jolt reckons a turning spring from the inertia about the centre of "
    "mass, so a lever or joystick is softer than its frequency suggests.",
    hint="The drive must carry the control's weight: make it stiffer or stronger.",
)
CONTROL_DRIFTS = RULES.define(
    "control-drifts",
    WARNING,
    ENGINE,
    summary="A control that nothing holds moves under its own weight.",
    explanation="Without `auto_return` or a detent, only `resistance` keeps it where it is left. Its value "
    "changes as soon as the asset is loaded. A wheel or crank may hang as it likes.",
    hint="If it should stay where it is left, give it more `resistance`, or a detent.",
)
CONTROL_STUCK = RULES.define(
    "control-stuck",
    ERROR,
    ENGINE,
    summary="A hand is not strong enough to move a control to an end.",
    explanation="The hand gives 200 N, at the tip or the rim of a control that turns.",
    hint="Lower whatever works against the hand: `resistance`, the drive's effort, or `mass`.",
)
BUTTON_MISFIRES = RULES.define(
    "button-misfires",
    ERROR,
    ENGINE,
    summary="One push of a button does not give exactly one press and one release.",
    explanation="It does not rise as far as `released_threshold`, or it swings back through both thresholds.",
    hint="Keep both thresholds well inside the range that the button moves in, and damp its drive.",
)
NO_RETURN = RULES.define(
    "no-return",
    ERROR,
    ENGINE,
    summary="A control with `auto_return` does not get home from an end.",
    explanation="Its drive can't lift it from there, is too slow, or leaves it swinging.",
    hint="Make the drive stiffer or stronger, with a `damping` near 1.",
)
SLEEPS_ON_THE_WAY = RULES.define(
    "sleeps-on-the-way",
    WARNING,
    ENGINE,
    summary="Jolt would put a control to sleep before its drive or a detent has brought it home.",
    explanation="A body that keeps within 15 mm of one place for 0.5 s falls asleep, even while a motor moves it. Our "
    "runtime keeps controls awake; a game may not.",
    hint="Make the spring fast enough to finish in half a second, or have the game keep the body awake.",
)


STROKE: Final = TrialKind("stroke", "left alone, moved by hand to each end, and let go")

# Shares of the travel. The upstream example button sags by 0.09, and is sound.
FAR_FROM_TARGET: Final = 0.2
CURED_SAG: Final = 0.08
FROZEN_SHORT: Final = 0.1
_LONGEST_SPIN: Final = 10.0  # s
_AT_THE_STOP: Final = 1e-7  # a threshold may be 0 or 1


class _Stroke(NamedTuple):
    """The outcome of moving a control to an end by hand, and back by auto-return if it has that."""

    stuck_at: complex | None
    rest: Rest | None = None


class _Push(NamedTuple):
    idle: Rest
    rests_pressed: bool
    deepest: complex
    presses: int
    releases: int
    rest: Rest


def examine(asset: Asset, record: models.Control, sag: float = FAR_FROM_TARGET) -> Check[Fault | None]:
    """Return a control's gravest fault, since one cause often shows in several trials.

    `sag` is how far from its place it may rest.
    """
    travel = Travel(record)
    if isinstance(record, models.Button):
        idle = _examine_button(asset, travel, record, sag)
    else:
        idle = _examine_rest(asset, travel, sag)
    found = yield from together([idle, *(_examine_stroke(asset, travel, end) for end in travel.ends)])
    return min(filter(None, found), key=lambda fault: _GRAVEST_FIRST.index(fault.rule), default=None)


_GRAVEST_FIRST: Final = (
    RESTS_PRESSED,
    CONTROL_STUCK,
    RESTS_OFF_TARGET,
    NO_RETURN,
    BUTTON_MISFIRES,
    SLEEPS_ON_THE_WAY,
    CONTROL_DRIFTS,
)


def _drive_cures(asset: Asset, travel: Travel) -> list[Cure]:
    assert not isinstance(travel.record, RotaryControl)
    return travel.stiffening(asset, travel.record.drive, "drive")


def _holding_cures(asset: Asset, travel: Travel) -> list[Cure]:
    """Return the cures for a control that sinks under its own weight."""
    if travel.home is not None:
        return _drive_cures(asset, travel)
    load = travel.load(asset)
    return [raised(("resistance",), load * margin, travel.unit) for margin in (1.3, 2) if load]


def _examine_rest(asset: Asset, travel: Travel, sag: float) -> Check[Fault | None]:
    record = travel.record
    if isinstance(record, RotaryControl) or (isinstance(record, models.Switch) and travel.home is None):
        return None  # a crank may hang down, and a switch has trials for its positions
    if travel.home is None and record.detents:
        return None
    trial = control_trial(asset, record, Handling.settle, 1.0)
    (rest,) = yield from measure([trial])
    return _judge_rest(asset, travel, rest, trial, sag)


def _judge_rest(asset: Asset, travel: Travel, rest: Rest, trial: Trial[Any], sag: float) -> Fault | None:
    wanted = travel.resting
    # One that is still on its way, or swinging, is for the return trials to judge.
    if abs(rest.value - wanted) <= sag or (len(rest.swing) > 1 and travel.home is not None):
        return None
    found, expected = travel.words(rest.value), f"within {FAR_FROM_TARGET} of {travel.words(wanted)}"
    if travel.home is None:
        rule = CONTROL_DRIFTS
        message = f"left alone, {travel.label} moves from {travel.words(wanted)} to {found}"
    else:
        rule = RESTS_OFF_TARGET
        message = f"{travel.label} rests at {found}, but its target is {travel.words(wanted)}"
    return Fault(rule, message, found, expected, trial, _holding_cures(asset, travel), moment=rest.moment)


def _examine_stroke(asset: Asset, travel: Travel, end: complex) -> Check[Fault | None]:
    start = travel.towards(end, max(travel.ends, key=lambda other: abs(other - end)))
    trial = control_trial(asset, without_detents(travel.starting_at(start)), _stroke, end)
    (stroke,) = yield from measure([trial])
    if stroke.stuck_at is not None:
        found = travel.words(stroke.stuck_at)
        hand = f"a hand of {DEFAULT_HAND_FORCE:g} N"
        message = f"{hand} can't move {travel.label} to {travel.words(end)}: it gets no farther than {found}"
        return Fault(CONTROL_STUCK, message, found, travel.words(end), trial, _loosening_cures(asset, travel))
    home = travel.home
    rest = stroke.rest
    if home is None or rest is None:
        return None
    released = f"let go at {travel.words(end)}, {travel.label}"
    if abs((farthest := rest.farthest_from(home)) - home) > FAR_FROM_TARGET:
        found, expected = travel.words(farthest), f"within {FAR_FROM_TARGET} of {travel.words(home)}"
        outcome = (
            f"stops at {found}" if len(rest.swing) == 1 else f"is still moving at {found} after {SETTLING_TIME:g} s"
        )
        message = f"{released} {outcome}, but its target is {travel.words(home)}"
        return Fault(NO_RETURN, message, found, expected, trial, _drive_cures(asset, travel))
    if rest.frozen is not None and abs(rest.frozen - home) - abs(rest.value - home) > FROZEN_SHORT:
        found, expected = travel.words(rest.frozen), f"within {FROZEN_SHORT} of {travel.words(rest.value)}"
        message = f"{released} would fall asleep in Jolt at {found}, on its way to {travel.words(home)}"
        cures = _drive_cures(asset, travel)
        return Fault(SLEEPS_ON_THE_WAY, message, found, expected, trial, cures, moment=rest.frozen_moment)
    return None


def _loosening_cures(asset: Asset, travel: Travel) -> list[Cure]:
    record = travel.record
    cures = travel.easing(record.resistance, "resistance")
    if not isinstance(record, RotaryControl):
        cures += travel.easing(getattr(record.drive, travel.effort), "drive", travel.effort)
    for lighter in travel.lightening(asset):
        cures += [lighter, *(lighter + cure for cure in cures)]
    return cures


def _stroke(hand: Handling, end: complex) -> Script[_Stroke]:
    if not (yield from hand.move(end)):
        return _Stroke(hand.value)
    if hand.travel.home is None:
        return _Stroke(None)
    # A knob of many turns comes home no faster than Jolt lets it spin.
    spinning = min(2 * math.tau / hand.travel.turn / limits.MAX_ANGULAR_SPEED, _LONGEST_SPIN)
    return _Stroke(None, (yield from hand.settle(1.0, seconds=SETTLING_TIME + spinning, watch_sleep=True)))


def _examine_button(asset: Asset, travel: Travel, button: models.Button, sag: float) -> Check[Fault | None]:
    trial = control_trial(asset, button, _push)
    (push,) = yield from measure([trial])
    is_latched = travel.home is None and any(
        abs(push.idle.value - detent.value) <= detent.release_range and detent.value >= button.pressed_threshold
        for detent in button.detents
        if abs(button.initial_value - detent.value) <= detent.capture_range
    )
    if push.rests_pressed and not is_latched:
        found = travel.words(push.idle.value)
        message = f"{travel.label} rests at {found} of its travel and so reads as pressed"
        expected = f"at most {button.released_threshold:g}"
        cures = _unpressing_cures(asset, travel, button)
        return Fault(RESTS_PRESSED, message, found, expected, trial, cures, moment=push.idle.moment)
    fault = None if travel.home is None and button.detents else _judge_rest(asset, travel, push.idle, trial, sag)
    if (push.presses, push.releases) == (1, 1) or (fault and fault.rule is RESTS_OFF_TARGET):
        return fault
    found = f"{counted(push.presses, 'press', 'presses')} and {counted(push.releases, 'release')}"
    message = f"one push of {travel.label} fires {found}"
    cures = _holding_cures(asset, travel)
    if not push.presses:
        message += f": it goes in to {push.deepest.real:.4g}, and `pressed_threshold` is {button.pressed_threshold:g}"
        cures = [changed(("pressed_threshold",), round((button.released_threshold + push.deepest.real) / 2, 2))]
    elif not push.releases:
        risen = push.rest.value.real
        message += f": it comes back to {risen:.2g}, and `released_threshold` is {button.released_threshold:g}"
        cures = [changed(("released_threshold",), round((risen + button.pressed_threshold) / 2, 2)), *cures]
    cures = [cure for cure in cures if _has_hysteresis(cure.applied_to(button))]
    return Fault(BUTTON_MISFIRES, message, found, "1 press and 1 release", trial, cures)


def _has_hysteresis(button: models.Button) -> bool:
    return button.released_threshold < button.pressed_threshold


def _unpressing_cures(asset: Asset, travel: Travel, button: models.Button) -> list[Cure]:
    holding = _holding_cures(asset, travel)
    name = "target" if button.auto_return else "initial_value"
    if getattr(button, name) <= button.released_threshold:
        return holding if button.auto_return else [*holding, changed(("auto_return",), True)]
    out = changed((name,), 0)
    return [out, *(out + cure for cure in holding)]


def _push(hand: Handling) -> Script[_Push]:
    idle = yield from hand.settle(1.0)
    rests_pressed = hand.control.is_pressed
    if rests_pressed:
        yield from hand.move(0)
    before = hand.events
    yield from hand.move(1, _AT_THE_STOP)
    deepest = hand.value
    if hand.travel.home is None:
        yield from hand.move(0, _AT_THE_STOP)
    rest = yield from hand.settle(1.0)
    if hand.control.is_pressed and len(rest.swing) == 1:  # it may yet creep to a threshold at the very stop
        rest = yield from hand.settle(_AT_THE_STOP)
    presses, releases = (now - then for now, then in zip(hand.events, before, strict=True))
    return _Push(idle, rests_pressed, deepest, presses, releases, rest)
