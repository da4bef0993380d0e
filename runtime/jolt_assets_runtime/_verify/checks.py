"""Checks: generators that yield the trials they need next, and are sent what those measured.

A check reads as if it had a world to itself, while `together` lets any number of them share their rounds.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from pydantic import BaseModel

from jolt_assets import Document, models
from jolt_assets._base.rule import PROJECT, WARNING, JsonPath, Problem, Rule, Rules
from jolt_assets_runtime._verify.cures import Cure
from jolt_assets_runtime._verify.engine import Floats
from jolt_assets_runtime._verify.stage import BreakdownError, Moment, Trial, run_trials

RULES = Rules("Verifying")

NOT_VERIFIED = RULES.define(
    "not-verified",
    WARNING,
    PROJECT,
    summary="An asset, or a part of it, could not be tried.",
    explanation="It has errors that the config hides, or numbers so extreme that the simulation breaks down.",
    hint="Run `jolt-assets validate --no-config` and mend its errors. Check the units: metres, kilograms, seconds.",
    essential=True,
)

_MOST_EASED: Final = 2

Result = TypeVar("Result")
Subject = TypeVar("Subject")
Check: TypeAlias = Generator[list[Trial[Any]], list[Any], Result]


class Spots(NamedTuple):
    """Places on a surface, in the asset's frame."""

    points: Floats
    corners: Floats
    """The corners of the triangle that each point is on, as (n, 3, 3)."""
    meaning: str = "where probes fell through"


class Verdict(NamedTuple):
    """A problem, with what a report needs to show it."""

    problem: Problem
    trial: Trial[Any] | None = None
    spots: Spots | None = None
    cure: Cure | None = None
    """The cure that was tried and is advised, with paths that start at the document."""
    alternatives: Sequence[Cure] = ()
    """Further cures that worked, for when the advised one causes another fault."""
    obstacle: models.Body | None = None
    """The body that the faulty part meets, such as one that is in a joint's way."""
    moment: Moment | None = None
    """When the trial shows it. Left out: when the trial calls `Take.mark`, or else at its end."""


@dataclass(frozen=True)
class Fault:
    """What a trial showed to be wrong."""

    rule: Rule
    message: str
    actual: str
    expected: str
    trial: Trial[Any] | None
    """The trial that shows it, if it takes a trial to see."""
    cures: Sequence[Cure] = ()
    """Changes that may help, the mildest first."""
    at: JsonPath = ()
    """The path to point at, relative to the record that was examined."""
    record: JsonPath | None = None
    """The record to blame, if several were examined as one."""
    spots: Spots | None = None
    obstacle: models.Body | None = None
    moment: Moment | None = None

    def verdict(
        self, path: JsonPath, cure: Cure | None = None, *alternatives: Cure, cured: JsonPath | None = None
    ) -> Verdict:
        """Return the verdict on the record at `path`. The cure's paths start at `cured`, or else at that record."""
        message = f"{self.message}; {cure.advice}" if cure else self.message
        problem = self.rule.at((*(self.record or path), *self.at), message, self.actual, self.expected)
        start = path if cured is None else cured
        others = [other.under(start) for other in alternatives]
        return Verdict(problem, self.trial, self.spots, cure and cure.under(start), others, self.obstacle, self.moment)


def complete(check: Check[Result]) -> Result:
    """Run a check and all the trials that it asks for, and return its result."""
    try:
        trials = next(check)
        while True:
            trials = check.send(run_trials(trials))
    except StopIteration as stop:
        result: Result = stop.value
        return result


def measure(trials: Iterable[Trial[Result]]) -> Check[list[Result]]:
    """Ask for trials, and return what they measured. Raises BreakdownError if one can't be simulated."""
    results = yield list(trials)
    for result in results:
        if isinstance(result, BreakdownError):
            raise result
    return results


def together(checks: Iterable[Check[Result]]) -> Check[list[Result]]:
    """Run checks side by side, so that their trials share rounds, and return their results in order."""
    everyone: list[Check[Result]] = []
    results: dict[int, Result] = {}

    def enrolled() -> Iterator[tuple[int, Any]]:
        """Start each as it comes, so that progress through `checks` is progress through their preparations."""
        for index, check in enumerate(checks):
            everyone.append(check)
            yield index, None

    answers: Iterable[tuple[int, Any]] = enrolled()
    while True:
        wanted = {}
        for index, answer in answers:
            try:
                wanted[index] = everyone[index].send(answer)
            except StopIteration as stop:
                results[index] = stop.value
        if not wanted:
            return [results[index] for index in range(len(everyone))]
        measured = iter((yield [trial for trials in wanted.values() for trial in trials]))
        answers = [(index, [next(measured) for _ in trials]) for index, trials in wanted.items()]


def all_verdicts(checks: Iterable[Check[list[Verdict]]]) -> Check[list[Verdict]]:
    return [verdict for verdicts in (yield from together(checks)) for verdict in verdicts]


def diagnose(
    path: JsonPath, subject: Subject, examine: Callable[[Subject], Check[Fault | None]]
) -> Check[list[Verdict]]:
    """Examine a record. If it has a fault, examine it again with each cure, and advise the first with a margin."""
    try:
        fault = yield from examine(subject)
    except BreakdownError as error:
        return [Verdict(not_verified(path, str(error)))]
    if fault is None:
        return []
    outcomes = yield from together(_remaining(examine(cure.applied_to(subject)), fault) for cure in fault.cures)
    healing = [cure for cure, left in zip(fault.cures, outcomes, strict=True) if left is None]
    # A record with two faults may need two rounds of advice.
    helping = [cure for cure, left in zip(fault.cures, outcomes, strict=True) if left and left.rule is not fault.rule]
    healing = yield from _with_margin_first(healing, lambda cure: _remaining(examine(cure.applied_to(subject)), fault))
    return [fault.verdict(path, *healing, *helping, cured=_place_of(subject, path))]


def _with_margin_first(cures: list[Cure], remaining: Callable[[Cure], Check[Fault | None]]) -> Check[list[Cure]]:
    """Return cures that work, with those of the first few that only just work moved to the end."""
    doubtful = list(takewhile(lambda cure: cure.eased, cures[: min(_MOST_EASED, len(cures) - 1)]))
    outcomes = yield from together(remaining(cure.without_margin()) for cure in doubtful)
    narrow = [cure for cure, left in zip(doubtful, outcomes, strict=True) if left]
    return sorted(cures, key=narrow.__contains__)


def _place_of(subject: object, path: JsonPath) -> JsonPath:
    """Return where in the document the paths of a subject's cures start."""
    if isinstance(subject, models.Body):
        return ("bodies", subject.key)
    is_one_record = isinstance(subject, BaseModel) and not isinstance(subject, Document)
    return path if is_one_record else ()


def not_verified(path: JsonPath, cause: str) -> Problem:
    return NOT_VERIFIED.at(path, f"this could not be tried: {cause}")


def _remaining(examination: Check[Fault | None], fault: Fault) -> Check[Fault | None]:
    try:
        return (yield from examination)
    except BreakdownError:
        return fault
