"""`cook`: from documents on disk to cooked ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from jolt_assets import _limits as limits
from jolt_assets._config import Config
from jolt_assets._cook.buffer_names import remove_unused_buffers
from jolt_assets._cook.document import cook_document
from jolt_assets._cook.options import CookOptions
from jolt_assets._cook.parallel import in_order
from jolt_assets._cook.plan import Task, plan
from jolt_assets._errors import InputError
from jolt_assets._files import StrPath, holds, write_atomically
from jolt_assets._findings import FileReport, Severity
from jolt_assets._rules import cooking
from jolt_assets._rules.rule import Problem
from jolt_assets._validation.policy import display_path, file_report
from jolt_assets._validation.run import Run
from jolt_assets._validation.source import Source

# Roughly how fast documents with inline geometry cook.
_BYTES_PER_SECOND = 5e6


@dataclass(frozen=True, kw_only=True)
class CookResult:
    """What `cook` did with one document."""

    status: Literal["cooked", "unchanged", "stale", "failed"]
    """Files are written only for a document that is "cooked". With `check` it is "stale" instead."""
    output: Path
    """Where the cooked document belongs."""
    report: FileReport
    """On the source: notes on what cooking changed, and the errors and warnings that it could not remove."""


def cook(
    *paths: StrPath,
    output: StrPath,
    max_vertices: int = limits.MAX_HULL_VERTICES,
    thicken: float | None = None,
    check: bool = False,
    jobs: int = 1,
    config: Config | None = None,
    on_progress: Callable[[int, int], None] | None = None,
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

    A document's faults are findings of its result. Raises InputError for a bad option, a path that names
    nothing, or a file that can't be written.
    """
    options = CookOptions(max_vertices=max_vertices, thicken=thicken)
    return list(cook_each(paths, Path(output), options, config or Config(), check, jobs, on_progress))


def cook_each(
    paths: Iterable[StrPath],
    output: Path,
    options: CookOptions,
    config: Config,
    check: bool,
    jobs: int,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[CookResult]:
    if jobs < 1:
        raise InputError("bad-option", f"--jobs must be 1 or more, not {jobs}")
    given = [os.fspath(path) for path in paths]
    # Another profile would excuse geometry that can't be read, and a team's schemas are for `validate`.
    config = replace(config, profile="default", schemas=())
    tasks, results, up_to_date = plan(given, output, config), 0, []
    work = partial(_cook_file, options=options, config=config, check=check)
    seconds = sum(task.size for task in tasks) / _BYTES_PER_SECOND
    with closing(in_order(work, tasks, jobs, seconds)) as outcomes:
        for done, (result, files) in enumerate(outcomes, 1):
            # Only this process writes, buffers first, so that a stop at any moment leaves every document whole.
            for path, content in files.items():
                write_atomically(path, content)
            if result:
                results += 1
                if not check and result.status != "failed":
                    up_to_date.append(result.output)
                yield result
            if on_progress:
                on_progress(done, len(tasks))
    remove_unused_buffers(up_to_date)
    if not results:
        raise InputError("nothing-to-cook", "found no document to cook", ", ".join(given))


def _cook_file(
    task: Task, options: CookOptions, config: Config, check: bool
) -> tuple[CookResult | None, dict[Path, bytes]]:
    """The result, or None for somebody else's file, and the files to write."""
    path, run = task.source.path, Run(Config())
    source = run.open(task.source)
    if isinstance(source, Source) and (source.problems or not (isinstance(source.data, dict) and source.is_ours)):
        source = run.check_source(source, path, path.parent)
    if not isinstance(source, Source):
        if source and source.passes():
            raise InputError("bad-option", "a buffer is cooked with the document that names it", str(path))
        return CookResult(status="failed", output=task.target, report=source) if source else None, {}

    options = replace(options, ignored=config.ignored_in(path))
    cooked = cook_document(source.data, task.target, options, path.parent)
    outdated = {file: content for file, content in cooked.files.items() if not holds(file, content)}
    problems = cooked.problems
    if check or not outdated:  # notes tell of changes, and none is made
        problems = [problem for problem in problems if problem.rule.severity is not Severity.NOTE]
    if check and outdated:
        problems.append(stale(outdated, task.target))
    result = CookResult(
        status="failed" if not cooked.files else "unchanged" if not outdated else "stale" if check else "cooked",
        output=task.target,
        report=_report(path, problems, source, config),
    )
    return result, {} if check else outdated


def stale(outdated: dict[Path, bytes], target: Path) -> Problem:
    file = target if target in outdated else next(iter(outdated))
    state = "out of date" if os.path.lexists(file) else "missing"
    return cooking.STALE_OUTPUT.at((), f"the cooked file {display_path(file)} is {state}")


def _report(path: Path, problems: list[Problem], source: Source, config: Config) -> FileReport:
    """An error stops the cook, so no config may hide it."""
    errors = {problem.rule.code for problem in problems if problem.rule.severity is Severity.ERROR}
    select = {*config.select, *errors} if config.select else ()
    return file_report(path, problems, source.finding, Config(select=select, ignore=config.ignored_in(path) - errors))
