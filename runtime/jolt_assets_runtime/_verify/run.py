"""A run over files: validate each, and try the valid ones in batches."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from jolt_assets import Config, Document, FileReport, Report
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
    in_order,
    job_count,
)
from jolt_assets._project.toolkit import origins_of
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.checks import Check, Verdict, all_verdicts, complete, together
from jolt_assets_runtime._verify.mending.outcome import mended
from jolt_assets_runtime._verify.mending.search import Search
from jolt_assets_runtime._verify.scenarios import is_scenario, run_scenario, scenarios_beside
from jolt_assets_runtime._verify.trials import conveyors, hazards
from jolt_assets_runtime._verify.trials.controls import clearance, panel, reach
from jolt_assets_runtime._verify.trials.floors import probes, seams
from jolt_assets_runtime._verify.trials.joints import mechanisms
from jolt_assets_runtime._verify.trials.loose import drops, placing

# A batch is held in memory, and reported when it is done. It ends at whichever of these it reaches first.
FILES_PER_BATCH: Final = 32
_BYTES_PER_BATCH: Final = 128 * 2**20
_SECONDS_PER_ASSET: Final = 0.1  # a guess, to tell whether more processes will pay

_TOPICS: Final = (panel, clearance, reach, drops, placing, probes, seams, hazards, mechanisms, conveyors)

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


def verify(target: StrPath | Document, /, *more: StrPath, config: Config | None = None, jobs: int = 1) -> Report:
    """Validate files, folders and patterns, or one document in memory, and then simulate each valid asset.

    It takes the arguments of `jolt_assets.validate`, and raises InputError in the same cases.
    """
    config = config or Config()
    if not isinstance(target, Document):
        return Report(files=tuple(verify_each([target, *more], config, jobs=jobs)), strict=config.strict)
    if more:
        raise TypeError("verify takes one document, or any number of paths")
    file = AssetFile.validated(Run(config), Source(document_bytes(target)), IN_MEMORY, target.folder or Path())
    return Report(files=(complete(tried(file)).report(),), strict=config.strict)


def verify_each(
    paths: Iterable[StrPath],
    config: Config | None = None,
    *,
    on_progress: _Progress = None,
    jobs: int = 1,
) -> Iterator[FileReport]:
    """Verify files, folders and patterns, and yield each file's report as soon as its batch is done.

    It takes the arguments of `jolt_assets.validate_each`.
    """
    return _each_report(paths, Run(config or Config()), on_progress, job_count(jobs))


def mend(*paths: StrPath, config: Config | None = None, write: bool = True) -> Report:
    """Verify files, folders and patterns, and write the advised values that leave an asset with fewer faults.

    Only those values change: layout, encoding and line ends stay. Each file's report has its `changes`, their `diff`,
    and the findings of the file as it then is. With `write` off, no file changes. For an asset that `build` wrote,
    the values go into its model's `.toml` too, and the lock is kept up to date. Raises InputError as `verify` does.
    """
    config = config or Config()
    return Report(files=tuple(mend_each(paths, config, write=write)), strict=config.strict)


def mend_each(
    paths: Iterable[StrPath], config: Config, *, write: bool, on_progress: _Progress = None, jobs: int = 1
) -> Iterator[FileReport]:
    return _each_report(paths, Run(config), on_progress, jobs, mending=True, write=write)


def _each_report(
    paths: Iterable[StrPath], run: Run, on_progress: _Progress, jobs: int, *, mending: bool = False, write: bool = False
) -> Iterator[FileReport]:
    verification = Verification(run, on_progress, mending=mending, write=write)

    def reports_of(candidates: list[Candidate]) -> Iterator[list[FileReport]]:
        groups = _groups(candidates)
        # A worker may be ended at any moment, so it must write nothing. And one patch of a `.toml` follows another.
        if jobs > 1 and len(groups) > 1 and not mending:
            return _spread(run, groups, jobs, on_progress)
        return map(_reports, verification.batches(candidates))  # `map` lets a batch go before the next is made

    return (report for batch in run.over_all([os.fspath(path) for path in paths], reports_of) for report in batch)


def _groups(candidates: list[Candidate]) -> list[list[Candidate]]:
    """Cut the files into a power of two of equal groups, which share out well among processes.

    The cuts do not depend on the number of processes, since a trial's neighbours can change its rounding.
    """
    documents = sum(not candidate.is_buffer for candidate in candidates)
    count = 1
    while documents > count * FILES_PER_BATCH:
        count *= 2
    cuts = [math.ceil(documents * number / count) for number in range(count)]
    return [candidates[start:stop] for start, stop in pairwise([*cuts, len(candidates)])]


def _spread(run: Run, groups: list[list[Candidate]], jobs: int, on_progress: _Progress) -> Iterator[list[FileReport]]:
    """Yield the reports of each group, from at most `jobs` processes."""
    # Validating first tells every process all the ids and buffers, for the rules across files.
    documents = [file for group in groups for file in group if not (file.is_buffer or is_scenario(file.path))]
    assets = sum(map(bool, run.check_each(documents, jobs)))
    results = in_order(partial(_group_reports, run), groups, jobs, assets * _SECONDS_PER_ASSET)
    scenarios: set[str] = set()
    for reports, done in zip(results, accumulate(map(len, groups)), strict=True):
        # A scenario comes with its asset, and again in the group that lists it.
        yield [file for file in reports if not (is_scenario(file.path) and file_identity(file.path) in scenarios)]
        scenarios.update(file_identity(file.path) for file in reports if is_scenario(file.path))
        if on_progress:
            on_progress(done, sum(map(len, groups)))


def _group_reports(run: Run, group: list[Candidate]) -> list[FileReport]:
    batches = Verification(run, None).batches(group)
    return [report for batch in map(_reports, batches) for report in batch]


def _reports(batch: list[Examined]) -> list[FileReport]:
    return [file.report for file in batch]


class Verification:
    """One run over paths. With `mending`, cures are also put into each asset, and with `write` into its file."""

    def __init__(self, run: Run, on_progress: _Progress, *, mending: bool = False, write: bool = False) -> None:
        self._run = run
        self._on_progress = on_progress
        self._mending = mending
        self._guard = Guard() if write else None
        self._proposed: dict[Path, bytes] = {}
        self._batch: list[AssetFile | FileReport] = []
        self._scenarios: dict[str, Path] = {}

    def over(self, paths: list[str]) -> Iterator[list[Examined]]:
        """Verify the files at these paths, and yield them a batch at a time."""
        return self._run.over_all(paths, self.batches)

    def batches(self, candidates: list[Candidate]) -> Iterator[list[Examined]]:
        """Verify these files, and yield them a batch at a time."""
        done = 0
        for group in _groups(candidates):
            size = 0
            for number, candidate in enumerate(group, 1):
                items = self._visit(candidate)
                for item in items:
                    self._enter(item)
                size += sum(item.size for item in items if isinstance(item, AssetFile))
                if number == len(group) or size >= _BYTES_PER_BATCH:
                    yield self._finish_batch()
                    size = 0
                    if self._on_progress:
                        self._on_progress(done + number, len(candidates))
            done += len(group)
        if self._guard:  # scenarios read their assets from disk, so they wait until every file is written
            yield [Examined(run_scenario(path, self._run.config)) for path in self._scenarios.values()]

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
        files = iter(mended(examined, self._guard, self._proposed, verify))
        return [_examined(next(files)) if isinstance(item, AssetFile) else Examined(item) for item in batch]

    def _examine(self, file: AssetFile) -> Check[AssetFile | Search]:
        file = yield from tried(file)
        if not (self._mending and file.verdicts):
            return file
        search = Search(file, tried, self._scenarios_of(file))
        yield from search.run()
        return search


def tried(file: AssetFile) -> Check[AssetFile]:
    """Give a file's asset all its trials, and return the file with their verdicts."""
    if not file.asset:
        return file
    checks = [check for topic in _TOPICS for check in topic.checks(file.asset)]
    return replace(file, verdicts=(yield from all_verdicts(tracked(checks, "checks"))))


def _examined(file: AssetFile) -> Examined:
    return Examined(file.report(), file.source, file.asset, file.verdicts)
