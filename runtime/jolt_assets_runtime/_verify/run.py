"""A run over files: validate each, and try the valid ones in batches."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from jolt_assets import Config, Document, FileReport, InputError, Report
from jolt_assets._base.progress import tracked
from jolt_assets._check.toolkit import (
    IN_MEMORY,
    Candidate,
    Guard,
    Run,
    Source,
    StrPath,
    document_bytes,
    file_identity,
)
from jolt_assets._project.toolkit import origins_of
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.checks import Check, Verdict, all_verdicts, complete, together
from jolt_assets_runtime._verify.mending.outcome import mended
from jolt_assets_runtime._verify.mending.search import Search
from jolt_assets_runtime._verify.scenarios import is_scenario, run_scenario, scenarios_beside
from jolt_assets_runtime._verify.trials import conveyors, hazards
from jolt_assets_runtime._verify.trials.controls import clearance, panel
from jolt_assets_runtime._verify.trials.floors import probes, seams
from jolt_assets_runtime._verify.trials.joints import mechanisms
from jolt_assets_runtime._verify.trials.loose import drops, placing

# A batch is held in memory, and reported when it is done. It ends at whichever of these it reaches first.
FILES_PER_BATCH: Final = 64
_BYTES_PER_BATCH: Final = 128 * 2**20

_TOPICS: Final = (panel, clearance, drops, placing, probes, seams, hazards, mechanisms, conveyors)

_Progress: TypeAlias = Callable[[int, int], None] | None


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
    file = AssetFile.validated(Run(config), Source(document_bytes(target)), IN_MEMORY, target.folder or Path())
    return Report(files=(complete(tried(file)).report(),), strict=config.strict)


def verify_each(
    paths: Iterable[StrPath],
    config: Config | None = None,
    *,
    on_progress: _Progress = None,
) -> Iterator[FileReport]:
    """Verify files, folders and patterns, and yield each file's report as soon as its batch is done.

    It takes the arguments of `jolt_assets.validate_each`.
    """
    return _each_report(Verification(config or Config(), on_progress), paths)


def mend(*paths: StrPath, config: Config | None = None, write: bool = True) -> Report:
    """Verify files, folders and patterns, and write the advised values that leave an asset with fewer faults.

    Only those values change: layout, encoding and line ends stay. Each file's report has its `changes`, their `diff`,
    and the findings of the file as it then is. With `write` off, no file changes. For an asset that `build` wrote,
    the values go into its model's `.toml` too, and the lock is kept up to date. Raises InputError as `verify` does.
    """
    config = config or Config()
    return Report(files=tuple(mend_each(paths, config, write=write)), strict=config.strict)


def mend_each(
    paths: Iterable[StrPath], config: Config, *, write: bool, on_progress: _Progress = None
) -> Iterator[FileReport]:
    return _each_report(Verification(config, on_progress, mending=True, write=write), paths)


def _each_report(verification: Verification, paths: Iterable[StrPath]) -> Iterator[FileReport]:
    batches = verification.over([os.fspath(path) for path in paths])
    # Through `map`, so that a batch is let go before the next is made.
    return (report for reports in map(_reports, batches) for report in reports)


def _reports(batch: list[Examined]) -> list[FileReport]:
    return [file.report for file in batch]


class Verification:
    """One run over paths. With `mending`, cures are also put into each asset, and with `write` into its file."""

    def __init__(self, config: Config, on_progress: _Progress, *, mending: bool = False, write: bool = False) -> None:
        self._run = Run(config)
        self._on_progress = on_progress
        self._mending = mending
        self._guard = Guard() if write else None
        self._batch: list[AssetFile | FileReport] = []
        self._scenarios: dict[str, Path] = {}

    def over(self, paths: list[str]) -> Iterator[list[Examined]]:
        """Verify the files at these paths, and yield them a batch at a time."""
        size = 0
        try:
            for items in self._run.over(paths, self._visit, self._note_progress):
                for item in items:
                    self._enter(item)
                size += sum(item.size for item in items if isinstance(item, AssetFile))
                if len(self._batch) >= FILES_PER_BATCH or size >= _BYTES_PER_BATCH:
                    yield self._finish_batch()
                    size = 0
        except InputError:  # a path that names nothing does not hide the others' reports
            yield self._finish_run()
            raise
        yield self._finish_run()

    def _visit(self, candidate: Candidate) -> list[AssetFile | FileReport | Path]:
        """Return a file's validated asset or its report, and the paths of the scenarios that it brings."""
        if is_scenario(candidate.path) and not candidate.error:
            return [candidate.path]
        source = self._run.open(candidate)
        if not isinstance(source, Source):
            return [source] if source else []
        file = AssetFile.validated(self._run, source, candidate.path, candidate.path.parent)
        return [replace(file, origins=origins_of(file.path)), *self._scenarios_of(file)]

    def _scenarios_of(self, file: AssetFile) -> list[Path]:
        beside = scenarios_beside(file.path) if file.asset else []
        return [path for path in beside if not self._run.config.excludes(path)]

    def _enter(self, item: AssetFile | FileReport | Path) -> None:
        if not isinstance(item, Path):
            self._batch.append(item)
        elif (identity := file_identity(item)) not in self._scenarios:
            self._scenarios[identity] = item
            if not self._guard:
                self._batch.append(run_scenario(item, self._run.config))

    def _finish_batch(self) -> list[Examined]:
        batch = self._batch
        self._batch = []
        examined = complete(together(self._examine(item) for item in batch if isinstance(item, AssetFile)))
        files = iter(mended(examined, self._guard, verify))
        return [_examined(next(files)) if isinstance(item, AssetFile) else Examined(item) for item in batch]

    def _finish_run(self) -> list[Examined]:
        last = self._finish_batch()
        # Scenarios read their assets from disk, so they wait until every file is written.
        waiting = self._scenarios.values() if self._guard else ()
        return last + [Examined(run_scenario(path, self._run.config)) for path in waiting]

    def _examine(self, file: AssetFile) -> Check[AssetFile | Search]:
        file = yield from tried(file)
        if not (self._mending and file.verdicts):
            return file
        search = Search(file, tried, self._scenarios_of(file))
        yield from search.run()
        return search

    def _note_progress(self, done: int, total: int) -> None:
        """Report progress between batches and at the last file, since a file is done only when its batch is."""
        if self._on_progress and (not self._batch or done == total):
            self._on_progress(done, total)


def tried(file: AssetFile) -> Check[AssetFile]:
    """Give a file's asset all its trials, and return the file with their verdicts."""
    if not file.asset:
        return file
    checks = [check for topic in _TOPICS for check in topic.checks(file.asset)]
    return replace(file, verdicts=(yield from all_verdicts(tracked(checks, "checks"))))


def _examined(file: AssetFile) -> Examined:
    return Examined(file.report(), file.source, file.asset, file.verdicts)
