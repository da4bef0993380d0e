"""Finds the cures that leave an asset with fewer faults and no new one.

A cure was tried on one fault of one record. Here the whole asset is validated and tried again with it, as a later
`verify` would, because a cure for one fault can cause another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from jolt_assets import Severity
from jolt_assets._base.rule import JsonPath, Problem
from jolt_assets._base.wording import listed
from jolt_assets._check.toolkit import Source, edited
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.checks import Check, Verdict
from jolt_assets_runtime._verify.coverage import record_of
from jolt_assets_runtime._verify.cures import Cure
from jolt_assets_runtime._verify.rewriting import edits_towards, with_values
from jolt_assets_runtime._verify.scenarios import failures_with

_MOST_FOLLOW_UPS: Final = 3  # rounds of cures for the faults that a cured one had hidden
_MOST_ALTERNATIVES: Final = 3
_MOST_TRIED_SINGLY: Final = 8  # each try runs the whole asset, which a level can't afford for every cure
_NO_PROPERTY: Final = "no property gives it, and the next build would undo it. Make it in the model"

_FaultKey: TypeAlias = tuple[str, JsonPath]
"""A finding's code and place."""


class Treatment(NamedTuple):
    """A fault, and a cure for it whose paths are the document's own."""

    problem: Problem
    cure: Cure
    alternatives: Sequence[Cure] = ()

    def concerns(self, fault: _FaultKey) -> bool:
        """Return whether a fault is in a record that this treatment blames or edits."""
        records = {record_of(path) for path in (self.problem.path, *(path for path, _ in self.cure.edits))}
        return record_of(fault[1]) in records


class Search:
    """Improves one file in memory, until it is clean or nothing helps."""

    def __init__(
        self, file: AssetFile, try_out: Callable[[AssetFile], Check[AssetFile]], scenarios: Sequence[Path]
    ) -> None:
        self.original = file
        self._try_out = try_out
        self._scenarios = scenarios
        self._objections: dict[_FaultKey, str] = {}
        self.best = file
        self.kept: list[Treatment] = []

    def run(self) -> Check[None]:
        # It ends on a pass that changed nothing, so a second run has nothing to do.
        before = None
        while self.best is not before:
            before = self.best
            yield from self._try_group(_compatible(_treatments(self.best, self.best.verdicts)))
            if self.best is before:
                yield from self._try_those_left_out()

    def give_up(self, objection: str) -> None:
        """Note why the cures that were found are not used."""
        self._objections |= {_key(treatment.problem): objection for treatment in self.kept}

    def explained(self, file: AssetFile) -> AssetFile:
        """Return a file whose hints say why the advice that remains was not taken."""

        def explain(verdict: Verdict) -> Verdict:
            problem = verdict.problem
            is_untyped = verdict.cure and not _cures(file, verdict)
            if not (objection := _NO_PROPERTY if is_untyped else self._objections.get(_key(problem))):
                return verdict
            hint = f"The advised change was not made, because {objection}. {problem.hint}"
            return verdict._replace(problem=problem._replace(hint=hint))

        return replace(file, verdicts=[explain(verdict) for verdict in file.verdicts])

    def _try_those_left_out(self) -> Check[None]:
        """Try the cures that had to wait because they set a value that a failed cure also set."""
        before = self.best
        waiting = _treatments(before, before.verdicts)
        while self.best is before and (waiting := _without(waiting, _compatible(waiting))):
            yield from self._try_group(_compatible(waiting))

    def _try_group(self, group: list[Treatment]) -> Check[None]:
        """Try cures together. If that fails, try them in smaller groups, and at last their alternatives."""
        present = _faults(self.best.problems)
        group = [treatment for treatment in group if _key(treatment.problem) in present]
        if not group or not (unwanted := (yield from self._attempt(group))):
            return
        suspects = [treatment for treatment in group if any(map(treatment.concerns, unwanted))]
        for treatment in suspects or group:
            self._objections[_key(treatment.problem)] = _objection(treatment, unwanted)
        for part in _smaller_groups(group, suspects):
            yield from self._try_group(part)

    def _attempt(self, group: list[Treatment]) -> Check[set[_FaultKey]]:
        """Keep a group of cures if it removes its faults and brings none. Otherwise return the faults in the way."""
        allowed = _faults(self.best.problems) - _faults(treatment.problem for treatment in group)
        file = self.best
        applied: list[Treatment] = []
        for _ in range(1 + _MOST_FOLLOW_UPS):
            applied += group
            file = self._rewritten(file, group)
            if unwanted := set(_faults(file.invalidities) - allowed):
                return unwanted
            file = yield from self._try_out(file)
            if not (unwanted := set(_faults(file.problems) - allowed)):
                break
            follow_ups = _treatments(file, [one for one in file.verdicts if _key(one.problem) in unwanted])
            if unwanted - {_key(treatment.problem) for treatment in follow_ups}:
                break
            group = _compatible(follow_ups)
        if not (unwanted := unwanted or set(self._scenario_failures(file) - self._failures_as_authored)):
            self.best = file
            self.kept += applied
        return unwanted

    def _rewritten(self, file: AssetFile, group: list[Treatment]) -> AssetFile:
        assert file.asset is not None
        values = (edit for treatment in group for edit in treatment.cure.edits)
        data = with_values(file.source.data, file.asset.document, values)
        source = self.original.source
        content = source.decoded.encode(edited(source.decoded.text, edits_towards(source, data)))
        return replace(
            AssetFile.validated(file.run, Source(content), file.path, file.path.parent), origins=file.origins
        )

    @cached_property
    def _failures_as_authored(self) -> Counter[_FaultKey]:
        return self._scenario_failures(self.original)

    def _scenario_failures(self, file: AssetFile) -> Counter[_FaultKey]:
        assert file.asset is not None
        return Counter(
            (problem.rule.code, (scenario.name, *problem.path))
            for scenario in self._scenarios
            for problem in failures_with(scenario, file.asset.document)
        )


def _key(problem: Problem) -> _FaultKey:
    return problem.rule.code, problem.path


def _faults(problems: Iterable[Problem]) -> Counter[_FaultKey]:
    """Count the errors and warnings, also those that the config hides: a cure must bring none of either."""
    return Counter(_key(problem) for problem in problems if problem.rule.severity is not Severity.NOTE)


def _treatments(file: AssetFile, verdicts: Iterable[Verdict]) -> list[Treatment]:
    """Return the cures of those verdicts that the config reports as errors or warnings, with the errors first."""
    treatments = [
        Treatment(one.problem, cures[0], cures[1 : 1 + _MOST_ALTERNATIVES])
        for one in verdicts
        if one.cure and one.cure.edits and not file.report_on([one.problem]).passes(strict=True)
        if (cures := _cures(file, one))
    ]
    return sorted(treatments, key=lambda treatment: treatment.problem.rule.severity is not Severity.ERROR)


def _cures(file: AssetFile, verdict: Verdict) -> list[Cure]:
    """Return a verdict's cures with the document's own paths. A built asset takes only what properties can give."""
    cures = [file.in_document(cure) for cure in (verdict.cure, *verdict.alternatives) if cure]
    return [cure for cure in cures if not file.origins or file.origins.can_express(file.source.data, dict(cure.edits))]


def _compatible(treatments: list[Treatment]) -> list[Treatment]:
    """Return the treatments, less each that sets a value which an earlier one sets, or a part or the whole of it."""
    chosen = []
    taken: set[JsonPath] = set()
    holders: set[JsonPath] = set()
    for treatment in treatments:
        paths = {path for path, _ in treatment.cure.edits}
        prefixes = {path[:length] for path in paths for length in range(1, len(path) + 1)}
        if taken.isdisjoint(prefixes) and holders.isdisjoint(paths):
            chosen.append(treatment)
            taken |= paths
            holders |= prefixes
    return chosen


def _without(treatments: list[Treatment], others: list[Treatment]) -> list[Treatment]:
    left_out = set(map(id, others))
    return [treatment for treatment in treatments if id(treatment) not in left_out]


def _smaller_groups(group: list[Treatment], suspects: list[Treatment]) -> list[list[Treatment]]:
    """Return what to try after a group of cures has failed, of which `suspects` are at the records that went wrong."""
    if len(group) == 1:
        problem, _, alternatives = group[0]
        return [[Treatment(problem, alternatives[0], alternatives[1:])]] if alternatives else []
    if 0 < len(suspects) < len(group):
        return [_without(group, suspects), suspects]
    if not suspects:
        return [group[: len(group) // 2], group[len(group) // 2 :]]
    if len(group) <= _MOST_TRIED_SINGLY:
        return [[treatment] for treatment in group]
    return [_compatible([part[0] for treatment in group for part in _smaller_groups([treatment], [])])]


def _objection(treatment: Treatment, unwanted: set[_FaultKey]) -> str:
    near = set(filter(treatment.concerns, unwanted)) or unwanted
    if codes := sorted({code for code, _ in near - {_key(treatment.problem)}}):
        return f"the asset would then get {listed(codes, 'and')}"
    return "the fault remained when the whole asset was tried with it"
