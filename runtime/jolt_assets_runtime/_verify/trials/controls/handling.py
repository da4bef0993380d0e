"""The moves that trials make with a control."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import Document, models
from jolt_assets.models._shared import DEFAULT_LAYER, ORIGIN, ROOT_KEY
from jolt_assets_runtime._verify.asset import Asset, at_rest, placed
from jolt_assets_runtime._verify.engine import BodyState, ControlState, as_vector
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.stage import Measured, Moment, Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.travel import Travel

SETTLING_TIME: Final = 5.0  # s
REACHED: Final = 0.02  # of the travel
_QUIET_TIME: Final = 0.15  # s
_QUIET: Final = 1e-3  # of the distance that matters to the trial
_STALL_TIME: Final = 0.25  # s
_CRAWL: Final = 0.002  # of the hand's speed
_LONGEST_FREE_MOVE: Final = 20.0  # s, if nothing works against the hand
_LONGEST_MOVE: Final = 60.0  # s


class Rest(NamedTuple):
    """Where a control came to rest."""

    value: complex
    swing: tuple[complex, ...]
    """Its values in the last second, if it was still moving when the time ran out; otherwise just `value`."""
    frozen: complex | None
    """Where Jolt would have put it to sleep before that, if the trial watched for it."""
    moment: Moment
    frozen_moment: Moment | None

    def farthest_from(self, point: complex) -> complex:
        return max(self.swing, key=lambda value: abs(value - point))


class Handling:
    """A hand on the control that a trial is about."""

    def __init__(self, take: Take, travel: Travel) -> None:
        self.take = take
        self.travel = travel
        self.control = take.instance.controls[travel.record.key]
        self._state = ControlState(self.control)
        self._body = BodyState(take.world, self.control.body)
        self.value = self._state.value
        self.after_step: Callable[[], None] | None = None
        self.top_speed = math.inf
        """The most that the hand moves it by, in its value units a second, unless the way is too long for that."""

    def step(self) -> Script[None]:
        yield
        self.value = self._state.value
        if self.after_step:
            self.after_step()

    def move(self, goal: complex, tolerance: float | None = None) -> Script[bool]:
        """Push it towards a goal by hand, keep hold of it, and return whether it got there.

        The push ends when it arrives, when it gets no nearer, or when the time runs out.
        """
        tolerance = tolerance or REACHED * self.travel.span
        self._aim_at(goal)
        # On a long way, a share of the travel would be more than a free hand covers.
        least_progress = min(tolerance / 10, _CRAWL * self._state.hand_speed * _STALL_TIME)
        nearest = math.inf
        stalled_steps = 0
        for _ in range(self.take.steps(_LONGEST_MOVE)):
            before = self.value
            yield from self.step()
            distance = abs(self.value - goal)
            if distance <= tolerance and abs(self.value - before) <= tolerance / 10:
                return True
            if distance < nearest - least_progress:
                nearest = distance
                stalled_steps = 0
            else:
                stalled_steps += 1
            if stalled_steps > max(self.take.steps(_STALL_TIME), 3):
                break
        return abs(self.value - goal) <= tolerance

    def _aim_at(self, goal: complex) -> None:
        """Set the hand moving to a goal: at its usual speed, or faster if the way is too long for that."""
        if not self.control.is_grabbed:
            self.control.grab()
        self.control.move(self.travel.as_value(goal))
        usual = self._state.hand_speed
        if (speed := max(min(usual, self.top_speed), abs(goal - self.value) / _LONGEST_FREE_MOVE)) != usual:
            self.control.move(self.travel.as_value(goal), speed)

    def settle(self, scale: float, *, seconds: float = SETTLING_TIME, watch_sleep: bool = False) -> Script[Rest]:
        """Let go, and wait until it is still, as measured against `scale`.

        With `watch_sleep` it may fall asleep as it would in Jolt. It is then woken, to see where it was going.
        """
        if self.control.is_grabbed:
            self.control.release()
            self._body.stop()  # a hand only nears its goal, and must not throw it
        frozen = frozen_moment = None
        self._state.keep_awake(not watch_sleep)
        latest: deque[complex] = deque(maxlen=self.take.steps(1))
        anchor = self.value
        still = 0
        window = max(self.take.steps(_QUIET_TIME), 2)
        for _ in range(self.take.steps(seconds)):
            yield from self.step()
            if watch_sleep and frozen is None and not self._body.is_awake:
                frozen = self.value
                frozen_moment = Moment(self.take.world.time)
                self._state.keep_awake(True)
                self.control.body.activate()
            latest.append(self.value)
            if abs(self.value - anchor) <= _QUIET * scale:
                still += 1
            else:
                anchor = self.value
                still = 0
            if still >= window:
                return Rest(self.value, (self.value,), frozen, Moment(self.take.world.time), frozen_moment)
        return Rest(self.value, tuple(latest), frozen, Moment(self.take.world.time), frozen_moment)

    @property
    def events(self) -> tuple[int, int]:
        """The numbers of presses and releases that it has fired."""
        return self._state.event_counts


def control_trial(
    asset: Asset, record: models.Control, script: Callable[..., Script[Measured]], *arguments: Any
) -> Trial[Measured]:
    """Return a trial of one control with its riders, on a parent that is held still.

    The script gets a `Handling`, and then the arguments.
    """
    return Trial(asset, rig_scene(asset, asset.rig(record)), partial(_handled, Travel(record), script, arguments))


def moving_base(asset: Asset, rig: Rig) -> models.Body | None:
    """Return the body that a control stands on, if it is dynamic and not the root."""
    base = asset.members[rig.base].record if rig.base != ROOT_KEY else None
    return base if base and base.motion == "dynamic" else None


def rig_scene(asset: Asset, rig: Rig, *, locks_riders: bool = False) -> Document:
    """Return a scene of a control, its riders and what carries it, in which nothing collides.

    A parent that can move is held but stays dynamic, since Jolt reckons a spring from the masses at both its ends.
    """
    base = moving_base(asset, rig)
    bodies = [at_rest(base).model_copy(update={"layer": DEFAULT_LAYER})] if base else []
    pins = [_pin(asset, body) for body in bodies]
    controls = rig.controls(has_base=bool(bodies), locks_riders=locks_riders)
    layers = [models.Layer(key=DEFAULT_LAYER, ignores=[DEFAULT_LAYER])] if len(bodies) + len(controls) > 2 else []
    return asset.scene(*bodies, joints=pins, controls=controls, layers=layers)


def _pin(asset: Asset, body: models.Body) -> models.WeldJoint:
    """Return a weld that holds a body still: at its first joint, if it has one, since a load has leverage there."""
    ends = (end for one in asset.document.joints for end in ((one.body_a, one.anchor_a), (one.body_b, one.anchor_b)))
    anchor = next((anchor for key, anchor in ends if key == body.key), ORIGIN)
    return models.WeldJoint(body_a=body.key, anchor_a=anchor, anchor_b=as_vector(placed(body, np.array(anchor))))


def _handled(
    travel: Travel, script: Callable[..., Script[Measured]], arguments: tuple[Any, ...], take: Take
) -> Script[Measured]:
    return script(Handling(take, travel), *arguments)
