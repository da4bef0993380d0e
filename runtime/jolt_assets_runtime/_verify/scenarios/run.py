"""One scenario, from its file to its findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from jolt_assets import Config, Document, FileReport, JoltAssetsError
from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problem, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.toolkit import SCENARIO_IMPOSSIBLE, StrPath, frame_rate, read_scenario
from jolt_assets._format.scenarios import ExpectationBase, ForceAction, Scenario, TimedExpectation, step_at
from jolt_assets_runtime._verify.engine import World
from jolt_assets_runtime._verify.scenarios import counting
from jolt_assets_runtime._verify.scenarios.acting import perform
from jolt_assets_runtime._verify.scenarios.measuring import measure
from jolt_assets_runtime._verify.scenarios.stage import Stage

RULES = Rules("Scenarios")

SCENARIO_FAILED = RULES.define(
    "scenario-failed",
    ERROR,
    PROJECT,
    summary="An asset did not do what a scenario expects.",
    explanation="The finding points at the expectation, and gives the time and what was measured. For a span, that is "
    "the first step at which it did not hold.",
    hint="Correct the asset, or the expectation if the asset is right.",
)


def run_scenario(path: StrPath, config: Config | None = None) -> FileReport:
    """Check a scenario, and run it in a world of its own. Whatever is wrong with it or its asset is a finding."""
    file = read_scenario(Path(path))
    return file.report(config or Config(), _run(*file.runnable) if file.runnable else ())


def failures_with(path: Path, asset: Document) -> list[Problem]:
    """Return what fails in a scenario when it runs on a changed copy of its asset. A broken scenario gives nothing."""
    runnable = read_scenario(path).runnable
    return list(_run(runnable[0], asset)) if runnable else []


def _run(scenario: Scenario, asset: Document) -> Problems:
    with World() as world:
        try:
            stage = Stage(world, scenario, asset)
        except JoltAssetsError as error:
            yield SCENARIO_IMPOSSIBLE.at(("asset",), f"the scenario can't be set up: {error}")
        else:
            yield from Performance(scenario, stage, frame_rate(asset)).problems()


class Performance:
    """One run of a scenario. At moment n, after n steps, its actions are performed and its expectations checked."""

    def __init__(self, scenario: Scenario, stage: Stage, rate: float) -> None:
        self._scenario = scenario
        self._stage = stage
        self._rate = rate
        self._log = counting.EventLog(stage, scenario.expectations)
        self._actions_due = _by_moment(self._action_spans())
        self._checks_due = _by_moment(self._check_spans())
        self.failed_at: dict[JsonPath, int] = {}
        """The moment at which each action or expectation failed, by its path."""

    def problems(self) -> Problems:
        for moment in range(step_at(self._scenario.duration, self._rate) + 1):
            if moment:
                self._stage.world.step()
                self._log.record(moment)
            for index in self._actions_due.get(moment, ()):
                action = self._scenario.actions[index]
                try:
                    perform(action, self._stage)
                except JoltAssetsError as error:
                    # All that follows would fail for this one reason.
                    self.failed_at["actions", index] = moment
                    yield self._impossible(("actions", index), f"the {action.type} can't be done", moment, error)
                    return
            for index in self._checks_due.get(moment, ()):
                if ("expectations", index) not in self.failed_at and (problems := self._check(index, moment)):
                    self.failed_at["expectations", index] = moment
                    yield from problems
        for index, expected in enumerate(self._scenario.expectations):
            if isinstance(expected, counting.Counted):
                yield from self._count(("expectations", index), expected)

    def _action_spans(self) -> Iterator[tuple[int, range]]:
        for index, action in enumerate(self._scenario.actions):
            first = step_at(action.at, self._rate)
            end = step_at(action.until, self._rate) if isinstance(action, ForceAction) else first
            yield index, range(first, max(end, first + 1))

    def _check_spans(self) -> Iterator[tuple[int, range]]:
        for index, expected in enumerate(self._scenario.expectations):
            if isinstance(expected, TimedExpectation):
                first, last = (step_at(time, self._rate) for time in (expected.at, expected.until or expected.at))
                yield index, range(first, last + 1)

    def _check(self, index: int, moment: int) -> list[Problem]:
        path = ("expectations", index)
        expected = self._scenario.expectations[index]
        assert isinstance(expected, TimedExpectation)
        try:
            misses = measure(expected, self._stage)
        except JoltAssetsError as error:
            return [self._impossible(path, f"the {expected.type} can't be checked", moment, error)]
        when = f"{_title(expected)}at {moment / self._rate:.5g} s"
        return [
            SCENARIO_FAILED.at((*path, field), f"{when} {subject} is {actual}; expected {wanted}", actual, wanted)
            for field, subject, actual, wanted in misses
        ]

    def _count(self, path: JsonPath, expected: counting.Counted) -> Problems:
        until = self._scenario.duration if expected.until is None else expected.until
        span = range(step_at(expected.after, self._rate) + 1, step_at(until, self._rate) + 1)
        steps = self._log.steps(expected)
        inside = [step for step in steps if step in span]
        if bool(inside) if expected.count is None else len(inside) == expected.count:
            return
        surplus = inside[expected.count or 0 :]
        self.failed_at[path] = surplus[0] if surplus else span.stop - 1
        actual = counting.how_often(len(inside))
        wanted = "at least once" if expected.count is None else counting.how_often(expected.count)
        message = f"{_title(expected)}from {expected.after:g} s to {until:g} s {counting.subject(expected)} {actual}"
        if steps:
            where = "at" if inside else "only outside that span, at"
            message += f" ({where} {counting.moments(inside or steps, self._rate)})"
        place = path if expected.count is None else (*path, "count")
        yield SCENARIO_FAILED.at(place, f"{message}; expected {wanted}", actual, wanted)

    def _impossible(self, path: JsonPath, what: str, moment: int, error: JoltAssetsError) -> Problem:
        return SCENARIO_IMPOSSIBLE.at(path, f"at {moment / self._rate:.5g} s {what}: {error}")


def _by_moment(spans: Iterable[tuple[int, range]]) -> dict[int, list[int]]:
    due = defaultdict(list)
    for index, span in spans:
        for moment in span:
            due[moment].append(index)
    return due


def _title(expected: ExpectationBase) -> str:
    return f"{show(expected.name)}: " if expected.name else ""
