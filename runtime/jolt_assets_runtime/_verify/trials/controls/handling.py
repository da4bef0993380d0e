"""The moves that trials make with a control."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Final, NamedTuple

from jolt_assets import models
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.engine import BodyState, ControlState
from jolt_assets_runtime._verify.stage import Measured, Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.travel import Travel

SETTLING_TIME: Final = 5.0  # s
REACHED: Final = 0.02  # of the travel
_QUIET_TIME: Final = 0.15  # s
_QUIET: Final = 1e-3  # of the distance that matters to the trial
_STALL_TIME: Final = 0.25  # s
_LONGEST_MOVE: Final = 30.0  # s


class Rest(NamedTuple):
    """Where a control came to rest."""

    value: complex
    swing: tuple[complex, ...]
    """Its values in the last second, if it was still moving when the time ran out; otherwise just `value`."""
    frozen: complex | None
    """Where Jolt would have put it to sleep before that, if the trial watched for it."""

    def farthest_from(self, point: complex) -> complex:
        return max(self.swing, key=lambda value: abs(value - point))


class Handling:
    """The control that a take is about."""

    def __init__(self, take: Take, travel: Travel) -> None:
        self.take = take
        self.travel = travel
        self.control = take.instance.controls[travel.record.key]
        self._state = ControlState(self.control)
        self._body = BodyState(take.world, self.control.body)
        self.value = self._state.value
        self.after_step: Callable[[], None] | None = None

    def step(self) -> Script[None]:
        yield
        self.value = self._state.value
        if self.after_step:
            self.after_step()

    def move(self, goal: complex, tolerance: float | None = None) -> Script[bool]:
        """Push by hand until it is there, or gets no nearer. Returns whether it is there, and keeps hold of it."""
        tolerance = tolerance or REACHED * self.travel.span
        if not self.control.is_grabbed:
            self.control.grab()
        self.control.move(self.travel.as_value(goal))
        nearest, patience = math.inf, 0
        for _ in range(self.take.steps(_LONGEST_MOVE)):
            before = self.value
            yield from self.step()
            distance = abs(self.value - goal)
            if distance <= tolerance and abs(self.value - before) <= tolerance / 10:
                return True
            nearest, patience = (distance, 0) if distance < nearest - tolerance / 10 else (nearest, patience + 1)
            if patience > max(self.take.steps(_STALL_TIME), 3):
                return distance <= tolerance
        return True  # it is a long way, and nothing has stopped it

    def settle(self, scale: float, *, seconds: float = SETTLING_TIME, watch_sleep: bool = False) -> Script[Rest]:
        """Let go, and wait until it is still, as measured against `scale`.

        With `watch_sleep` it may fall asleep as it would in Jolt. It is then woken, to see where it was going.
        """
        if self.control.is_grabbed:
            self.control.release()
            self._body.stop()  # a hand only nears its goal, and must not throw it
        frozen = None
        self._state.keep_awake(not watch_sleep)
        latest: deque[complex] = deque(maxlen=self.take.steps(1))
        anchor, still, window = self.value, 0, max(self.take.steps(_QUIET_TIME), 2)
        for _ in range(self.take.steps(seconds)):
            yield from self.step()
            if watch_sleep and frozen is None and not self._body.is_awake:
                frozen = self.value
                self._state.keep_awake(True)
                self.control.body.activate()
            latest.append(self.value)
            anchor, still = (anchor, still + 1) if abs(self.value - anchor) <= _QUIET * scale else (self.value, 0)
            if still >= window:
                return Rest(self.value, (self.value,), frozen)
        return Rest(self.value, tuple(latest), frozen)

    @property
    def events(self) -> tuple[int, int]:
        """How many presses and releases it has fired."""
        return self._state.event_counts


def control_trial(
    asset: Asset, record: models.Control, script: Callable[..., Script[Measured]], *arguments: Any
) -> Trial[Measured]:
    """A control alone, on a parent that is held still. The script gets a `Handling`, and then the arguments."""
    return Trial(asset, asset.scene(controls=[record]), partial(_handled, Travel(record), script, arguments))


def _handled(
    travel: Travel, script: Callable[..., Script[Measured]], arguments: tuple[Any, ...], take: Take
) -> Script[Measured]:
    return script(Handling(take, travel), *arguments)
