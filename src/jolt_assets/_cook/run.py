"""`cook`: from documents on disk to cooked ones."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import ABSOLUTE
from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, holds, read_if_present
from jolt_assets._base.findings import FileReport, Severity
from jolt_assets._base.inputs import schema_files
from jolt_assets._base.parallel import in_order, job_count
from jolt_assets._base.rule import Problem
from jolt_assets._base.writing.guard import Guard
from jolt_assets._check.discovery import file_identity
from jolt_assets._check.policy import file_report
from jolt_assets._check.replacing import asset_id, same_asset
from jolt_assets._check.run import Run
from jolt_assets._check.source import Source, as_finding
from jolt_assets._cook.document import cook_document
from jolt_assets._cook.options import CookOptions
from jolt_assets._cook.orphans import orphans
from jolt_assets._cook.plan import Task, plan
from jolt_assets._cook.writer import REFUSAL_CODE, AssetWriter
from jolt_assets._format.jsontext.formatting import format_json

# Roughly how fast documents with inline geometry cook.
_BYTES_PER_SECOND = 5e6


@dataclass(frozen=True, kw_only=True)
class CookResult:
    """What `cook` did with one document."""

    status: Literal["cooked", "unchanged", "stale", "failed", "orphaned"]
    """What became of the document. Files are written only if it is "cooked". With `check` it is "stale" instead, and
    an output whose source is gone is "orphaned"."""
    output: Path
    """Where the cooked document belongs."""
    report: FileReport
    """The notes on what cooking changed, and the errors and warnings that it could not remove.
    They are about the source, or about the output if that is orphaned."""


def cook(
    *paths: StrPath,
    output: StrPath,
    max_vertices: int = limits.MAX_HULL_VERTICES,
    thicken: float | None = None,
    check: bool = False,
    jobs: int = 1,
    config: Config | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    force: bool = False,
) -> list[CookResult]:
    """Move the geometry of documents into .jcol buffers, repaired so that Jolt takes it unchanged.

    Args:
        paths: Documents, folders and patterns.
        output: The folder for the cooked documents and their buffers.
        max_vertices: The most vertices of a convex hull.
        thicken: The thickness in metres to give a hull that is flat, or too thin for Jolt.
        check: Write nothing, and report the output that is out of date.
        jobs: The most processes to use. Above 1, a script needs the usual `if __name__ == "__main__"`.
        config: Supplies the files to exclude, and the warnings and notes to ignore.
        on_progress: Gets the number of files done and the total.
        force: Replace a file that is not the same asset.

    A document's faults are findings of its result. Raises InputError for a bad option, a path that names
    nothing, a file in the way that is not the same asset, or one that can't be written.
    """
    options = CookOptions(max_vertices=max_vertices, thicken=thicken)
    return list(cook_each(paths, Path(output), options, config or Config(), check, jobs, on_progress, force=force))


def cook_each(
    paths: Iterable[StrPath],
    output: Path,
    options: CookOptions,
    config: Config,
    check: bool,
    jobs: int,
    on_progress: Callable[[int, int], None] | None = None,
    *,
    force: bool = False,
) -> Iterator[CookResult]:
    jobs = job_count(jobs)
    given = [os.fspath(path) for path in paths]
    schemas = schema_files(config)
    # Another profile would excuse geometry that can't be read, and a team's schemas are for `validate`.
    config = replace(config, profile="default", schemas=())
    tasks = plan(given, output, config)
    _check_targets(tasks, schemas, force=force or check)  # a check reports such a file as a finding
    work = partial(_cook_file, options=options, config=config, check=check, force=force)
    seconds = sum(task.size for task in tasks) / _BYTES_PER_SECOND
    results = 0
    with AssetWriter(force=force) as writer, closing(in_order(work, tasks, jobs, seconds)) as outcomes:
        for done, (result, files) in enumerate(outcomes, 1):
            # Only this process writes, buffers first, so that a stop at any moment leaves every document whole.
            writer.write(files)
            if result:
                results += 1
                if not check:
                    writer.tidy_beside(result.output)
                yield result
            if on_progress:
                on_progress(done, len(tasks))
    for path, problem in orphans(given, output, tasks, config) if check else ():
        if (report := file_report(path, [problem], as_finding, config)).findings:
            yield CookResult(status="orphaned", output=path, report=report)
    if not results:
        raise InputError("nothing-to-cook", "found no document to cook", ", ".join(given))


def _check_targets(tasks: list[Task], schemas: list[Path], *, force: bool) -> None:
    """Raise InputError if any document would be refused its place, before the first is written."""
    guard = Guard([*(task.source.path for task in tasks), *schemas], force=force, code=REFUSAL_CODE)
    for task in tasks:
        # Without an id, a source is somebody else's file or will fail, and nothing is written for it.
        is_taken = os.path.lexists(file_identity(task.target)) and not task.is_in_place
        if is_taken and (configuration_id := asset_id(read_if_present(task.source.path))):
            guard.check(task.target, same_asset(configuration_id))


def _cook_file(
    task: Task, options: CookOptions, config: Config, check: bool, force: bool
) -> tuple[CookResult | None, dict[Path, bytes]]:
    """Cook one document in memory. Return its result, or None for somebody else's file, and the files to write."""
    path = task.source.path
    run = Run(Config())
    source = run.open(task.source)
    if isinstance(source, Source) and (source.problems or not (isinstance(source.data, dict) and source.is_ours)):
        source = run.check_source(source, path, path.parent)
    if not isinstance(source, Source):
        if source and source.passes():
            raise InputError("bad-option", "a buffer is cooked with the document that names it", str(path))
        return CookResult(status="failed", output=task.target, report=source) if source else None, {}

    options = replace(options, ignored=config.ignored_in(path))
    data = _with_schema_moved(source.data, path.parent, task.target.parent)
    cooked = cook_document(data, task.target, options, path.parent)
    outdated = {file: content for file, content in cooked.files.items() if not holds(file, content)}
    if check and task.target in outdated and data is not source.data:
        # An earlier release copied `$schema` as it stood. That misleads only an editor, so it fails no check.
        as_copied = format_json({**cooked.data, "$schema": source.data["$schema"]}).encode()
        if holds(task.target, as_copied):
            del outdated[task.target]
    problems = cooked.problems
    if check or not outdated:  # notes tell of changes, and none is made
        problems = [problem for problem in problems if problem.rule.severity is not Severity.NOTE]
    if check and (stale := AssetWriter(force=force).stale(outdated)):
        problems.append(stale)
    result = CookResult(
        status="failed" if not cooked.files else "unchanged" if not outdated else "stale" if check else "cooked",
        output=task.target,
        report=_report(path, problems, source, config),
    )
    return result, cooked.files if outdated and not check else {}


def _report(path: Path, problems: list[Problem], source: Source, config: Config) -> FileReport:
    """Return the report on a document. An error stops the cook, so no config may hide one."""
    errors = {problem.rule.code for problem in problems if problem.rule.severity is Severity.ERROR}
    select = {*config.select, *errors} if config.select else ()
    return file_report(path, problems, source.finding, Config(select=select, ignore=config.ignored_in(path) - errors))


def _with_schema_moved(data: dict[str, Any], old_folder: Path, new_folder: Path) -> dict[str, Any]:
    """Return a document's data with `$schema` as seen from `new_folder`: `data` itself, if that needs no change."""
    link = data.get("$schema")
    if not isinstance(link, str) or ABSOLUTE.match(link) or file_identity(old_folder) == file_identity(new_folder):
        return data
    path, mark, fragment = link.replace("\\", "/").partition("#")
    try:
        way_back = Path(os.path.relpath(old_folder, new_folder)).as_posix()
    except ValueError:  # from another drive there is no relative path
        return data
    # It is a URI, in which these three would mean something else.
    moved = posixpath.normpath(posixpath.join(re.sub("[%#?]", lambda sign: quote(sign[0]), way_back), path))
    if not path or moved == posixpath.normpath(path):
        return data
    return {**data, "$schema": f"{moved if moved.startswith('../') else f'./{moved}'}{mark}{fragment}"}
