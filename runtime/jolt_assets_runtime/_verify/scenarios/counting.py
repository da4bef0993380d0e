"""Expectations about events: a log of the run, and how often each thing happened."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from jolt_assets._base.wording import listed, show
from jolt_assets._format.scenarios import CollisionExpectation, EventExpectation, ExpectationBase
from jolt_assets_runtime._verify.scenarios.stage import Stage

_MOST_TIMES_TOLD: Final = 5

Counted = EventExpectation | CollisionExpectation


class EventLog:
    def __init__(self, stage: Stage, expectations: Iterable[ExpectationBase]) -> None:
        self._stage = stage
        # Collision events cost nothing until they are read.
        self._watches_collisions = any(isinstance(expected, CollisionExpectation) for expected in expectations)
        self._of_controls: dict[tuple[str, str], list[tuple[int, int | None]]] = defaultdict(list)
        self._of_bodies: dict[tuple[str, str], list[tuple[int, str | None]]] = defaultdict(list)

    def record(self, step: int) -> None:
        """Note the events of the step that has just been taken."""
        stage = self._stage
        for event in stage.world.control_events:
            self._of_controls[stage.control_keys[event.control], event.type].append((step, event.index))
        for collision in stage.world.collisions if self._watches_collisions else ():
            if collision.type != "stay":
                pair = collision.body, collision.other
                one, other = (key if stage.is_called(body, key := stage.keys[body]) else "" for body in pair)
                self._of_bodies[one, collision.type].append((step, other))
                self._of_bodies[other, collision.type].append((step, one))

    def steps(self, expected: Counted) -> list[int]:
        """Return the step of each such event in the whole run."""
        if isinstance(expected, EventExpectation):
            events = self._of_controls[expected.control, expected.event]
            return [step for step, index in events if expected.index in (None, index)]
        collisions = self._of_bodies[expected.body, expected.event]
        return [step for step, other in collisions if expected.other in (None, other)]


def subject(expected: Counted) -> str:
    """Return the event in words, such as `"start" raised pressed`."""
    if isinstance(expected, EventExpectation):
        index = "" if expected.index is None else f" with index {expected.index}"
        return f"{show(expected.control)} raised {expected.event}{index}"
    verb = "began to touch" if expected.event == "enter" else "parted from"
    return f"{show(expected.body)} {verb} {'a body' if expected.other is None else show(expected.other)}"


def how_often(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


def moments(steps: list[int], rate: float) -> str:
    return listed((f"{step / rate:.5g} s" for step in steps), "and", _MOST_TIMES_TOLD)
