"""The options of `validate` and `verify`, and the run that reports their findings."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from jolt_assets import Config, InputError
from jolt_assets._base.parallel import job_count
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._reporters import NO_EXTRAS, Batch, Extras, Format, ReportFiles, report_batches
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.settings import AllSettings

_QUOTED_BY_GIT = re.compile(r'"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})+)"')
_FilesRead = Callable[[list[str]], Iterable[Path]]


@dataclass(frozen=True, kw_only=True)
class Check:
    """The options of `validate` and `verify`."""

    given_paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH...", help="Files, folders or patterns. Only --changed needs none.", show_default=False
        ),
    ] = None
    output_format: options.FormatOption = Format.TEXT
    output: options.Output = None
    sarif: options.Sarif = None
    settings: AllSettings
    changed: Annotated[
        bool,
        typer.Option(
            "--changed",
            help="The paths are a commit's files: check the assets that they affect, if any, and pass over the rest.",
        ),
    ] = False
    force: options.Force = False
    jobs: options.Jobs = None

    @property
    def paths(self) -> list[str]:
        return self.given_paths or []

    def __post_init__(self) -> None:
        if not self.paths and not self.changed:
            raise InputError("bad-option", "name a file, folder or pattern to check; `.` is the current folder")

    def run(
        self,
        label: str,
        check_each: Callable[..., Any],
        files_read: _FilesRead,
        extras: Extras = NO_EXTRAS,
    ) -> int:
        """Report what `validate_each` or `verify_each` finds, and give the exit status."""
        groups = self._groups()
        files = self._report_files(groups, files_read) if self.output or self.sarif else None
        jobs = job_count(self.jobs)
        with ProgressBar(label) as progress, ExitStack() as runs:
            batches = []
            for config, paths in groups:
                reports = check_each(paths, config, on_progress=progress, jobs=jobs)
                batches.append(Batch(runs.enter_context(closing(reports)), config.strict))  # which ends its workers
            return report_batches(batches, self.output_format, files, progress=progress, extras=extras)

    def _groups(self) -> list[tuple[Config, list[str]]]:
        if not self.changed:
            return [(self.settings.config(self.paths), self.paths)]
        from jolt_assets._project.changed import affected_assets

        self.settings.check_flags()  # even if there is no asset to use them on
        return affected_assets(map(_unquoted, self.paths), lambda folder: self.settings.config([str(folder)]))

    def _report_files(self, groups: list[tuple[Config, list[str]]], files_read: _FilesRead) -> ReportFiles:
        """Return where the reports go. Raises InputError, before the work, if they may not."""
        from jolt_assets._base.inputs import schema_files
        from jolt_assets._base.writing.guard import Guard
        from jolt_assets._check.discovery import file_identity
        from jolt_assets_cli._reporters.recognition import REPORT

        if self.output and self.sarif and file_identity(self.output) == file_identity(self.sarif):
            raise InputError("bad-option", "--output and --sarif name the same file", str(self.sarif))
        inputs: list[str | Path] = [*self.paths, *self.settings.config_files(self.paths)]
        inputs += (file for config, _ in groups for file in schema_files(config))
        guard = Guard(inputs, (file for _, paths in groups for file in files_read(paths)), force=self.force)
        for path in filter(None, (self.output, self.sarif)):
            guard.check(path, REPORT)
        return ReportFiles(guard, self.output, self.sarif)


def _unquoted(name: str) -> str:
    """Undo Git's quoting of a name that is not plain ASCII, which would pass for a deleted file."""
    match = _QUOTED_BY_GIT.fullmatch(name)
    if not match or os.path.lexists(name):
        return name
    return os.fsdecode(os.fsencode(match[1]).decode("unicode_escape").encode("latin-1"))
