"""A document's file on its way through validation and the trials."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Final

from jolt_assets import Change, Document, FileReport, Finding, JoltAssetsError, Severity
from jolt_assets._base.rule import Problem
from jolt_assets._check.toolkit import SCHEMA_VIOLATION, Run, Source, file_report
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Verdict, not_verified
from jolt_assets_runtime._verify.coverage import NOTHING_TRIED
from jolt_assets_runtime._verify.cures import Cure
from jolt_assets_runtime._verify.engine import triangle_count
from jolt_assets_runtime._verify.rewriting import with_values

if TYPE_CHECKING:
    from jolt_assets._project.toolkit import Origins

_BYTES_PER_TRIANGLE: Final = 250  # with its tree, normal and edges
_BYTES_PER_CHARACTER: Final = 20  # of a document, once it is parsed


@dataclass(frozen=True, eq=False)
class AssetFile:
    run: Run
    path: Path
    source: Source
    invalidities: Sequence[Problem]
    """The problems that were found without a trial."""
    asset: Asset | None = None
    """The asset to try, or None if it can't be tried."""
    verdicts: Sequence[Verdict] = ()
    changes: tuple[Change, ...] = ()
    diff: str = ""
    origins: Origins | None = None
    """The way back to its model, if that is known."""

    @staticmethod
    def validated(run: Run, source: Source, path: Path, folder: Path) -> AssetFile:
        file = AssetFile(run, path, source, run.problems_in(source, path, folder))
        errors = [one for one in file.invalidities if one.rule.severity is Severity.ERROR]
        if fatal := [one for one in errors if one.rule is not SCHEMA_VIOLATION]:
            if not file.report_on(fatal).passes():
                return file
            return file.with_problem(not_verified((), f"the config hides its error {fatal[0].rule.code}"))
        try:
            document = Document.model_validate(source.data, by_name=False).in_folder(folder)
            return replace(file, asset=Asset(document, run.config.acceleration_of(path), run.config.tilt_of(path)))
        except JoltAssetsError as error:
            return file.with_problem(not_verified((), str(error)))

    @property
    def problems(self) -> list[Problem]:
        """All of its problems, before the config hides any."""
        return [*self.invalidities, *(verdict.problem for verdict in self.verdicts)]

    @property
    def size(self) -> int:
        """The rough number of bytes that it holds in memory."""
        shapes = self.asset.shapes.by_key.values() if self.asset else ()
        triangles = sum(map(triangle_count, shapes))
        return len(self.source.decoded.text) * _BYTES_PER_CHARACTER + triangles * _BYTES_PER_TRIANGLE

    def with_problem(self, problem: Problem) -> AssetFile:
        return replace(self, invalidities=[*self.invalidities, problem])

    def report_on(self, problems: Sequence[Problem]) -> FileReport:
        """Return a report with those of some problems that the config shows."""
        return file_report(self.path, problems, self.source.finding, self.run.config)

    def report(self) -> FileReport:
        trials = self.asset.coverage.summary(self.asset.document) if self.asset else (NOTHING_TRIED,)
        cures = {id(verdict.problem): verdict.cure for verdict in self.verdicts}

        def place(problem: Problem, name: str) -> Finding:
            return self._traced(self.source.finding(problem, name), problem, cures.get(id(problem)))

        report = file_report(self.path, self.problems, place, self.run.config)
        return replace(report, trials=trials, changes=self.changes, diff=self.diff)

    def in_document(self, cure: Cure) -> Cure:
        """Return a verdict's cure with paths that are the document's own."""
        assert self.asset is not None
        return Cure(tuple((self.asset.path_in_document(path), value) for path, value in cure.edits), cure.phrases)

    def _traced(self, finding: Finding, problem: Problem, cure: Cure | None) -> Finding:
        if not (self.origins and self.asset):  # only a valid document can be followed
            return finding
        data = self.source.data
        edits = self.in_document(cure).edits if cure else ()
        cured = with_values(data, self.asset.document, edits)
        advice = f"{finding.hint} {finding.message}"
        return replace(finding, origin=self.origins.of(data, problem.path, advice, cured, (path for path, _ in edits)))
