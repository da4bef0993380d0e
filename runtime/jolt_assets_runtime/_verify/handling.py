"""The moves that trials make with a control, and Jolt's sleep rule as an onlooker."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._constants import SLEEP_RADIUS, SLEEP_TIME
from jolt_assets_runtime._math import Floats
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.stage import Measured, Script, Take, Trial, slot_of
from jolt_assets_runtime._verify.travel import HAND_FORCE, Travel, as_point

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
    """The first control of a take."""

    def __init__(self, take: Take, travel: Travel) -> None:
        self.take, self.travel = take, travel
        self.control = take.instance.controls[travel.record.key]
        self.slot = slot_of(self.control.body)
        self.value = as_point(self.control.value)
        self.after_step: Callable[[], None] | None = None

    def step(self) -> Script[None]:
        yield
        self.value = as_point(self.control.value)
        if self.after_step:
            self.after_step()

    def move(self, goal: complex, tolerance: float | None = None) -> Script[bool]:
        """Push by hand until it is there, or gets no nearer. Returns whether it is there, and keeps hold of it."""
        tolerance = tolerance or REACHED * self.travel.span
        if not self.control.is_grabbed:
            self.control.grab(max_force=HAND_FORCE)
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
        """Let go, and wait until it is still, as measured against `scale`."""
        if self.control.is_grabbed:
            self.control.release()
        state, window = self.take.state, max(self.take.steps(_QUIET_TIME), 2)
        sleep = _SleepTest(state.sleep_probes[self.slot], self.take.step_seconds) if watch_sleep else None
        latest: deque[complex] = deque(maxlen=self.take.steps(1))
        anchor, still = self.value, 0
        for _ in range(self.take.steps(seconds)):
            if sleep:
                sleep.see(state.position[self.slot], state.matrix[self.slot], self.value)
            yield from self.step()
            latest.append(self.value)
            anchor, still = (anchor, still + 1) if abs(self.value - anchor) <= _QUIET * scale else (self.value, 0)
            if still >= window:
                return Rest(self.value, (self.value,), sleep.frozen if sleep else None)
        return Rest(self.value, tuple(latest), sleep.frozen if sleep else None)


def control_trial(
    asset: Asset, record: models.Control, script: Callable[..., Script[Measured]], *arguments: Any
) -> Trial[Measured]:
    """A control alone, on a parent that is held still. The script gets a `Handling`, and then the arguments."""
    return Trial(asset, asset.scene(controls=[record]), partial(_handled, Travel(record), script, arguments))


def _handled(
    travel: Travel, script: Callable[..., Script[Measured]], arguments: tuple[Any, ...], take: Take
) -> Script[Measured]:
    return script(Handling(take, travel), *arguments)


class _SleepTest:
    """The rule of `_dynamics/sleep.py` for one body, which the world does not apply to a control on its way."""

    def __init__(self, probes: Floats, step_seconds: float) -> None:
        self._probes, self._step_seconds = probes.copy(), step_seconds
        self._spheres: list[tuple[list[float], float]] = []
        self._timer = 0.0
        self.frozen: complex | None = None

    def see(self, position: Floats, matrix: Floats, value: complex) -> None:
        if self.frozen is not None:
            return
        points = np.add(self._probes @ matrix.T, position).tolist()
        grown = [_grown(*sphere, point) for sphere, point in zip(self._spheres, points, strict=False)]
        if grown and max(radius for _, radius in grown) <= SLEEP_RADIUS:
            self._spheres, self._timer = grown, self._timer + self._step_seconds
        else:
            self._spheres, self._timer = [(point, 0.0) for point in points], 0.0
        if self._timer >= SLEEP_TIME - 1e-9:
            self.frozen = value


def _grown(center: list[float], radius: float, point: list[float]) -> tuple[list[float], float]:
    distance = math.dist(center, point)
    if distance <= radius:
        return center, radius
    growth = (distance - radius) / 2
    return [old + (new - old) * growth / distance for old, new in zip(center, point, strict=True)], radius + growth
