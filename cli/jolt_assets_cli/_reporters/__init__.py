"""The formats that findings are reported in. They serve every command that has findings."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from jolt_assets import FileReport, InputError
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._reporters.base import Reporter, Tally

if TYPE_CHECKING:
    from jolt_assets._base.writing.guard import Guard


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    JUNIT = "junit"


class Batch(NamedTuple):
    """The files that one config governs."""

    files: Iterable[FileReport]
    strict: bool


class ReportFiles(NamedTuple):
    """The files of `--output` and `--sarif`."""

    guard: Guard
    output: Path | None
    sarif: Path | None

    def write(self, texts: dict[Path, io.StringIO]) -> None:
        from jolt_assets._base.writing.guard import Output
        from jolt_assets_cli._reporters.recognition import REPORT

        contents = {path: text.getvalue().encode("utf-8", "backslashreplace") for path, text in texts.items()}
        self.guard.write(*(Output(path, content, REPORT) for path, content in contents.items()))


def report(
    files: Iterable[FileReport],
    output_format: Format,
    *,
    strict: bool = False,
    progress: ProgressBar | None = None,
) -> int:
    """Report files as they come, and give the exit status."""
    return report_batches([Batch(files, strict)], output_format, progress=progress)


def report_batches(
    batches: Iterable[Batch],
    output_format: Format,
    files: ReportFiles | None = None,
    *,
    progress: ProgressBar | None = None,
) -> int:
    """Report batches of files, on standard output or into files, and return the exit status.

    If a batch ends in an InputError, what came before it is still reported, in well-formed output that says so.
    """
    output = files.output if files else None
    sarif = files.sarif if files else None
    captured = {path: io.StringIO() for path in (output, sarif) if path}
    reporters = [_reporter(output_format)(captured[output] if output else _stdout(output_format), False)]
    reporters += [_reporter(Format.SARIF)(captured[sarif], False)] if sarif else []
    tally = Tally()
    failure = None
    try:
        for file, strict in ((file, batch.strict) for batch in batches for file in batch.files):
            if progress and sys.stdout.isatty() and (file.findings or output_format is not Format.TEXT):
                progress.clear()
            tally.add(file, strict=strict)
            for reporter in reporters:
                reporter.strict = strict
                reporter.add(file)
    except InputError as error:
        failure = error
        tally.failure = str(error)
    if progress:
        progress.clear()
    # "Checked 0 files: no findings" would be a poor preface to the complaint.
    is_mute = failure and not (tally.files or output) and output_format is Format.TEXT
    for reporter in reporters[1:] if is_mute else reporters:
        reporter.finish(tally)
    if files:
        files.write(captured)
    if output:
        print(tally.in_words(), file=sys.stderr)
    if failure:
        raise failure
    return FAILED if tally.failed_files else CLEAN


def _stdout(output_format: Format) -> TextIO:
    # GitHub's runner reads UTF-8 whatever the code page. The other formats for programs are plain ASCII.
    if output_format is Format.GITHUB and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    return sys.stdout


def _reporter(output_format: Format) -> type[Reporter]:
    match output_format:
        case Format.TEXT:
            from jolt_assets_cli._reporters.text import TextReporter

            return TextReporter
        case Format.JSON:
            from jolt_assets_cli._reporters.json_report import JsonReporter

            return JsonReporter
        case Format.SARIF:
            from jolt_assets_cli._reporters.sarif import SarifReporter

            return SarifReporter
        case Format.GITHUB:
            from jolt_assets_cli._reporters.github import GithubReporter

            return GithubReporter
        case Format.JUNIT:
            from jolt_assets_cli._reporters.junit import JunitReporter

            return JunitReporter
