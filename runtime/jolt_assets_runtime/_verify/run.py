"""A run over files: validate each, and try the valid ones in batches."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final, NamedTuple

from jolt_assets import Config, Document, FileReport, InputError, JoltAssetsError, Report, Severity
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import Problem
from jolt_assets._check.toolkit import (
    IN_MEMORY,
    SCHEMA_VIOLATION,
    Candidate,
    Run,
    Source,
    StrPath,
    document_bytes,
    file_identity,
    file_report,
)
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Verdict, all_verdicts, complete, not_verified, together
from jolt_assets_runtime._verify.engine import triangle_count
from jolt_assets_runtime._verify.scenarios import is_scenario, run_scenario, scenarios_beside
from jolt_assets_runtime._verify.trials import conveyors, free_bodies
from jolt_assets_runtime._verify.trials.controls import clearance, detents, strokes
from jolt_assets_runtime._verify.trials.floors import probes
from jolt_assets_runtime._verify.trials.joints import holding

# A batch is held in memory, and reported when it is done. It ends at whichever of these it reaches first.
FILES_PER_BATCH: Final = 64
_BYTES_PER_BATCH: Final = 128 * 2**20
_BYTES_PER_TRIANGLE: Final = 250  # with its tree, normal and edges
_BYTES_PER_CHARACTER: Final = 20  # of a document, once it is parsed

_TOPICS: Final = (strokes, detents, clearance, free_bodies, probes, holding, conveyors)


class Examined(NamedTuple):
    """A file's report, and what it was made from."""

    report: FileReport
    source: Source | None = None
    """The file's text and data, if it is a document."""
    asset: Asset | None = None
    """The asset, if it was tried."""
    verdicts: Sequence[Verdict] = ()
    """What the trials found, before the config hides any of it."""


def verify(target: StrPath | Document, /, *more: StrPath, config: Config | None = None) -> Report:
    """Validate files, folders and patterns, or one document in memory, and then simulate each valid asset.

    It takes the arguments of `jolt_assets.validate`, and raises InputError in the same cases.
    """
    config = config or Config()
    if not isinstance(target, Document):
        return Report(files=tuple(verify_each([target, *more], config)), strict=config.strict)
    if more:
        raise TypeError("verify takes one document, or any number of paths")
    file = _File.validated(Run(config), Source(document_bytes(target)), IN_MEMORY, target.folder or Path())
    return Report(files=(_finish([file], config)[0].report,), strict=config.strict)


def verify_each(
    paths: Iterable[StrPath],
    config: Config | None = None,
    *,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[FileReport]:
    """Verify files, folders and patterns, and yield each file's report as soon as its batch is done.

    It takes the arguments of `jolt_assets.validate_each`.
    """
    batches = Verification(config or Config(), on_progress).over([os.fspath(path) for path in paths])
    # Through `map`, so that a batch is let go before the next is made.
    return (report for reports in map(_reports, batches) for report in reports)


def _reports(batch: list[Examined]) -> list[FileReport]:
    return [file.report for file in batch]


class Verification:
    def __init__(self, config: Config, on_progress: Callable[[int, int], None] | None) -> None:
        self._run = Run(config)
        self._on_progress = on_progress
        self._batch: list[_File | FileReport] = []
        self._seen_scenarios: set[str] = set()

    def over(self, paths: list[str]) -> Iterator[list[Examined]]:
        """Verify the files at these paths, and yield them a batch at a time."""
        size = 0
        try:
            for items in self._run.over(paths, self._visit, self._note_progress):
                self._batch += items
                size += sum(item.size for item in items if isinstance(item, _File))
                if len(self._batch) >= FILES_PER_BATCH or size >= _BYTES_PER_BATCH:
                    yield _finish(self._batch, self._run.config)
                    self._batch = []
                    size = 0
        except InputError:  # a path that names nothing does not hide the others' reports
            yield _finish(self._batch, self._run.config)
            raise
        yield _finish(self._batch, self._run.config)

    def _visit(self, candidate: Candidate) -> list[_File | FileReport]:
        if is_scenario(candidate.path) and not candidate.error:
            return [*self._new_scenarios([candidate.path])]
        source = self._run.open(candidate)
        if not isinstance(source, Source):
            return [source] if source else []
        file = _File.validated(self._run, source, candidate.path, candidate.path.parent)
        beside = scenarios_beside(candidate.path) if file.asset else []
        return [file, *self._new_scenarios(path for path in beside if not self._run.config.excludes(path))]

    def _new_scenarios(self, paths: Iterable[Path]) -> Iterator[FileReport]:
        for path in paths:
            if (identity := file_identity(path)) not in self._seen_scenarios:
                self._seen_scenarios.add(identity)
                yield run_scenario(path, self._run.config)

    def _note_progress(self, done: int, total: int) -> None:
        """Report progress between batches and at the last file, since a file is done only when its batch is."""
        if self._on_progress and (not self._batch or done == total):
            self._on_progress(done, total)


@dataclass
class _File:
    path: Path
    source: Source
    problems: list[Problem]
    asset: Asset | None = None
    """The asset to try, or None if it can't be tried."""

    @staticmethod
    def validated(run: Run, source: Source, path: Path, folder: Path) -> _File:
        file = _File(path, source, run.problems_in(source, path, folder))
        errors = [one for one in file.problems if one.rule.severity is Severity.ERROR]
        if fatal := [one for one in errors if one.rule is not SCHEMA_VIOLATION]:
            if file_report(path, fatal, source.finding, run.config).passes():
                file.problems.append(not_verified((), f"the config hides its error {fatal[0].rule.code}"))
            return file
        try:
            document = Document.model_validate(source.data, by_name=False).in_folder(folder)
            file.asset = Asset(document, run.config.acceleration_of(path), run.config.tilt_of(path))
        except JoltAssetsError as error:
            file.problems.append(not_verified((), str(error)))
        return file

    def judged(self, verdicts: list[Verdict], config: Config) -> Examined:
        problems = [*self.problems, *(verdict.problem for verdict in verdicts)]
        return Examined(
            file_report(self.path, problems, self.source.finding, config), self.source, self.asset, verdicts
        )

    @property
    def size(self) -> int:
        """The rough number of bytes that it holds in memory."""
        shapes = self.asset.shapes.by_key.values() if self.asset else ()
        triangles = sum(map(triangle_count, shapes))
        return len(self.source.decoded.text) * _BYTES_PER_CHARACTER + triangles * _BYTES_PER_TRIANGLE


def _finish(batch: list[_File | FileReport], config: Config) -> list[Examined]:
    assets = [file.asset for file in batch if isinstance(file, _File) and file.asset]
    verdicts = dict(zip(assets, complete(together(map(_check, assets))), strict=True))
    return [
        item.judged(verdicts[item.asset] if item.asset else [], config) if isinstance(item, _File) else Examined(item)
        for item in batch
    ]


def _check(asset: Asset) -> Check[list[Verdict]]:
    return all_verdicts(tracked([check for topic in _TOPICS for check in topic.checks(asset)], "checks"))
