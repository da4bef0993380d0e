"""A run over files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import FileTooLargeError, StrPath
from jolt_assets._base.findings import FileReport, Report
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.inputs import used_by_document
from jolt_assets._base.jcol_container import has_signature
from jolt_assets._base.parallel import in_order, job_count
from jolt_assets._base.rule import Problem
from jolt_assets._check.copies import IdOwners
from jolt_assets._check.discovery import Candidate, discover, file_identity
from jolt_assets._check.document import check_source
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.rules import files, identity
from jolt_assets._check.rules.studio_schema import StudioSchema
from jolt_assets._check.source import IN_MEMORY, Source, as_finding, large_file_is_ours
from jolt_assets._format.serialization import document_bytes
from jolt_assets.models import Document

_Result = TypeVar("_Result")


def validate(target: StrPath | Document, /, *more: StrPath, config: Config | None = None, jobs: int = 1) -> Report:
    """Check files, folders and patterns, or one document in memory, against every rule.

    No config file is read unless you pass `Config.find()`. Raises InputError if a path names nothing, or
    if there is nothing to check. The lines of a document in memory are those that `save` would write.
    `jobs` is the most processes to use. Above 1, a script needs the usual `if __name__ == "__main__"`.
    """
    config = config or Config()
    if not isinstance(target, Document):
        return Report(files=tuple(validate_each([target, *more], config, jobs=jobs)), strict=config.strict)
    if more:
        raise TypeError("validate takes one document, or any number of paths")
    report = Run(config).check_source(Source(document_bytes(target)), IN_MEMORY, target.folder or Path())
    return Report(files=(report,), strict=config.strict)


def validate_each(
    paths: Iterable[StrPath],
    config: Config | None = None,
    *,
    on_progress: Callable[[int, int], None] | None = None,
    jobs: int = 1,
) -> Iterator[FileReport]:
    """Check files, folders and patterns, and yield a report for each asset. A process holds one document at a time.

    `on_progress` gets the number of files done and the total. A path that names nothing, or finding no
    asset at all, raises InputError once everything else has been reported.
    """
    run = Run(config or Config())
    check_each = partial(run.check_each, jobs=job_count(jobs))
    return run.over_all([os.fspath(path) for path in paths], check_each, on_progress)


class _Claim(NamedTuple):
    """What a document means to the files that come after it."""

    configuration_id: str | None
    buffers: list[str]
    rival: Path | None
    """The earlier file that it was found to be a duplicate of."""


class Run:
    """Checks files, and remembers the little that rules across files need."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._schemas = [StudioSchema(config.root / path) for path in config.schemas]
        self._id_owners = IdOwners()
        self._buffer_users: dict[str, str] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle what it remembers. Schemas can't be pickled, and are read again."""
        return Run, (self.config,), {name: value for name, value in vars(self).items() if name != "_schemas"}

    def over(
        self,
        paths: list[str],
        visit: Callable[[Candidate], _Result | None],
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[_Result]:
        """Visit each file that the paths lead to. `visit` gives None for one that is somebody else's."""
        return self.over_all(paths, partial(map, visit), on_progress)

    def over_all(
        self,
        paths: list[str],
        visit_all: Callable[[list[Candidate]], Iterable[_Result | None]],
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[_Result]:
        """Yield what `visit_all` makes of the files that the paths lead to. Progress counts one result as a file."""
        found = discover(paths)
        candidates = [entry for entry in found.candidates if entry.is_named or not self.config.excludes(entry.path)]
        assets = 0
        for done, result in enumerate(visit_all(candidates), 1):
            if result:
                assets += 1
                yield result
            if on_progress:
                on_progress(done, len(candidates))
        # A typo in a path must not pass for a clean run.
        if len(found.failures) == 1:
            raise found.failures[0]
        if found.failures:
            raise InputError("path-not-found", "; ".join(map(str, found.failures)))
        if not assets:
            raise InputError("nothing-to-check", "found no document or .jcol buffer to check", ", ".join(paths))

    def check_each(self, candidates: list[Candidate], jobs: int) -> Iterator[FileReport | None]:
        """Yield each file's report, or None if it is somebody else's, from at most `jobs` processes."""
        # A buffer waits until every document is known, since one that names it reports on it.
        for is_buffer in (False, True):
            files = [candidate for candidate in candidates if candidate.is_buffer is is_buffer]
            results = in_order(self._check, files, jobs)
            for (report, claim), file in zip(results, files, strict=True):
                # Another process has seen only some of the earlier files, and so may have missed a duplicate.
                is_right = not claim or self._remember(file.path, claim.configuration_id, claim.buffers) == claim.rival
                yield report if is_right else self.check(file)

    def check(self, candidate: Candidate) -> FileReport | None:
        """A file's report, or None if it is somebody else's."""
        return self._check(candidate)[0]

    def open(self, candidate: Candidate) -> Source | FileReport | None:
        """Return a document's text, the report of any other file of ours, or None if it is somebody else's."""
        path = candidate.path
        if candidate.error:
            return self._unplaced(path, [files.unreadable(candidate.error)])
        if is_scenario(path):
            if not candidate.is_named:  # a shell's `*.json`, or a commit hook, names scenarios too
                return None
            from jolt_assets._check.scenario_file import read_scenario

            return read_scenario(path).report(self.config)
        if candidate.is_buffer or (path.suffix.lower() != ".json" and has_signature(path)):
            return self._check_buffer(candidate)
        try:
            source = Source.read(path)
        except OSError as error:
            if isinstance(error, FileTooLargeError) and not (candidate.is_named or large_file_is_ours(path)):
                return None
            return self._unplaced(path, [files.unreadable(error)])
        return source if candidate.is_named or source.is_ours else None

    def check_source(self, source: Source, path: Path, folder: Path | None) -> FileReport:
        """Check a document's text. Without a folder, its buffers are not looked for."""
        return file_report(path, self.problems_in(source, path, folder), source.finding, self.config)

    def problems_in(self, source: Source, path: Path, folder: Path | None) -> list[Problem]:
        """All of a document's problems, before the config hides any."""
        return self._examine(source, path, folder)[0]

    def _check(self, candidate: Candidate) -> tuple[FileReport | None, _Claim | None]:
        source = self.open(candidate)
        if not isinstance(source, Source):
            return source, None
        problems, claim = self._examine(source, candidate.path, candidate.path.parent)
        return file_report(candidate.path, problems, source.finding, self.config), claim

    def _examine(self, source: Source, path: Path, folder: Path | None) -> tuple[list[Problem], _Claim | None]:
        checked = check_source(source, folder)
        problems = checked.problems + (checked.for_upstream if self.config.profile == "upstream" else [])
        if not source.is_document:
            return problems, None
        problems += (problem for schema in self._schemas for problem in schema.check(source.data))
        written, buffers = checked.configuration_id, list(map(file_identity, checked.buffers))
        rival = self._remember(path, written, buffers)
        if written and rival:
            problems.append(identity.shared_configuration_id(written, display_path(rival)))
        return problems, _Claim(written, buffers, rival)

    def _remember(self, path: Path, configuration_id: str | None, buffers: list[str]) -> Path | None:
        """Note a document's id and buffers, and return the earlier file that it is a duplicate of."""
        for buffer in buffers:
            self._buffer_users.setdefault(buffer, display_path(path))
        return self._id_owners.rival(configuration_id, path) if configuration_id else None

    def _check_buffer(self, candidate: Candidate) -> FileReport:
        user = self._buffer_users.get(file_identity(candidate.path))
        if user and not candidate.is_named:
            return FileReport(path=display_path(candidate.path), reported_on=user)
        from jolt_assets._check.geometry import check_lone_buffer  # brings in numpy

        return self._unplaced(candidate.path, check_lone_buffer(candidate.path))

    def _unplaced(self, path: Path, problems: list[Problem]) -> FileReport:
        return file_report(path, problems, as_finding, self.config)


def validated_files(paths: list[str]) -> Iterator[Path]:
    """Yield the documents, scenarios and buffers that paths lead to, and the files that those name."""
    for candidate in discover(paths).candidates:
        if candidate.is_buffer:
            yield candidate.path
        elif is_scenario(candidate.path) or Run(Config()).open(candidate):
            used = used_by_document(candidate.path)
            yield from (candidate.path, *used)
            if is_scenario(candidate.path):
                yield from (buffer for asset in used for buffer in used_by_document(asset))
