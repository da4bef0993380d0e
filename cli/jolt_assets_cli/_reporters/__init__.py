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
from jolt_assets_cli._console.terminal import print_patch
from jolt_assets_cli._reporters.base import Reporter, Tally
from jolt_assets_cli._reporters.verification import VerificationReporter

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


class Extras(NamedTuple):
    """What `verify` is asked to show besides findings and changes."""

    trials: bool = False
    patch: bool = False


NO_EXTRAS = Extras()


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
    extras: Extras = NO_EXTRAS,
) -> int:
    """Report batches of files, on standard output or into files, and return the exit status.

    If a batch ends in an InputError, what came before it is still reported, in well-formed output that says so.
    """
    output = files.output if files else None
    sarif = files.sarif if files else None
    captured = {path: io.StringIO() for path in (output, sarif) if path}
    is_text = output_format is Format.TEXT
    # Standard output carries one thing. A patch takes it from text, but not from a format that a program reads.
    patch_stream = sys.stdout if is_text or output else sys.stderr
    stream = captured[output] if output else sys.stderr if is_text and extras.patch else _stdout(output_format)
    verification = VerificationReporter(stream if is_text else sys.stderr, lists_trials=extras.trials)
    reporters = [verification, _reporter(output_format)(stream, False)]
    reporters += [_reporter(Format.SARIF)(captured[sarif], False)] if sarif else []
    tally = Tally()
    failure = None
    try:
        for file, strict in ((file, batch.strict) for batch in batches for file in batch.files):
            is_printed = file.findings or not is_text
            if progress and ((sys.stdout.isatty() and is_printed) or file.changes or extras.trials):
                progress.clear()
            if extras.patch and file.diff:
                print_patch(file.diff, patch_stream)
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
    is_mute = failure and not (tally.files or output) and is_text
    for reporter in reporters[2:] if is_mute else reporters:
        reporter.finish(tally)
    if files:
        files.write(captured)
    if output:
        print(tally.in_words(), file=sys.stderr)
    if failure:
        raise failure
    return CLEAN if tally.ok else FAILED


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
