import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import jolt_assets
from jolt_assets import Config, FileReport, Report, Severity
from jolt_assets._base.files import StrPath
from jolt_assets._base.wording import counted, listed
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import Batch, Format, ReportFiles, report_batches
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.settings import VEHICLE, Settings

if TYPE_CHECKING:
    from jolt_assets import BuildReport

_MOST_LISTED = 3
# What the lock records must not depend on flags, or the next build would find it stale.
_ONLY_IN_THE_CONFIG = ("profile", "select", "ignore", "schema", "no_config", *VEHICLE)


def build(
    *,
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="A folder of the project. Left out: here.", show_default=False)
    ] = Path(),
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if an output is missing, stale, edited or orphaned.")
    ] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Delete the outputs that no model gives any more.")] = False,
    adopt: Annotated[bool, typer.Option("--adopt", help="Move hand edits into the models' .toml files.")] = False,
    watch: options.Watch = False,
    blender: options.Blender = None,
    jobs: options.Jobs = None,
    output_format: options.FormatOption = Format.TEXT,
    sarif: options.Sarif = None,
    settings: Annotated[Settings, Group(without=_ONLY_IN_THE_CONFIG)],
    force: Annotated[
        bool, typer.Option("--force", help="Replace outputs that were edited, and files that the lock does not list.")
    ] = False,
) -> None:
    """Run the config's recipes: convert, cook and check each model that has changed."""
    from jolt_assets._project.building.project import config_file

    file = config_file(settings.config_file or folder)

    def run() -> int:
        files = _sarif_file(sarif, file) if sarif else None
        with ProgressBar("Checking" if check else "Building") as progress:
            result = jolt_assets.build(
                file,
                check=check,
                prune=prune,
                adopt=adopt,
                force=force,
                jobs=jobs,
                blender=blender,
                verify=_verify,
                on_progress=progress,
            )
        strict = result.strict if settings.strict is None else settings.strict
        return _print(replace(result, strict=strict), output_format, files)

    if watch:
        from jolt_assets._project.building.watching import build_inputs
        from jolt_assets._project.watch import Inputs
        from jolt_assets_cli._shared.watching import keep_running

        known = Inputs()
        keep_running(run, lambda: build_inputs(file, known), sarif)
    raise typer.Exit(run())


def _verify(*paths: StrPath, config: Config) -> Report:
    from jolt_assets_runtime import verify  # brings in numpy

    return verify(*paths, config=config)


def _sarif_file(path: Path, config: Path) -> ReportFiles:
    """Return where the SARIF goes. Raises InputError, before the work, if it may not."""
    from jolt_assets._base.writing.guard import Guard
    from jolt_assets_cli._reporters.recognition import REPORT

    guard = Guard([config])
    guard.check(path, REPORT)
    return ReportFiles(guard, None, path)


def _print(result: "BuildReport", output_format: Format, files: ReportFiles | None) -> int:
    """Print what was done, the findings and the totals, and return the exit status."""
    is_text = output_format is Format.TEXT
    stream = sys.stdout if is_text else sys.stderr
    if done := list(_deeds(result)):
        print(*map(visible, done), "", sep="\n", file=stream)
    reports = _without_old_notes(result) if is_text else result.files
    if files or not is_text or any(report.findings for report in reports):
        report_batches([Batch(reports, result.strict)], output_format, files)
    statuses = Counter[str](model.status for model in result.models)
    words = {"built": "built", "unchanged": "up to date", "stale": "not up to date", "failed": "failed"}
    counts = "; ".join(f"{statuses[status]:,} {word}" for status, word in words.items() if statuses[status])
    summary = f"{counted(len(result.models), 'model')}: {counts}." if counts else "No models."
    print(Painter(stream)(summary, "good" if result.ok else "error"), file=stream)
    return CLEAN if result.ok else FAILED


def _deeds(result: "BuildReport") -> Iterator[str]:
    for path in result.adopted:
        yield f"Moved hand edits into {path.as_posix()}"
    for model in result.models:
        if model.status == "built":
            yield f"{model.source.as_posix()} -> {listed(map(Path.as_posix, model.documents), 'and', _MOST_LISTED)}"
    for path in result.pruned:
        yield f"Deleted {path.as_posix()}"


def _without_old_notes(result: "BuildReport") -> list[FileReport]:
    """Return the reports without the notes of models that needed no work, which have been read already."""
    old = {path.as_posix() for m in result.models if m.status == "unchanged" for path in (m.source, *m.documents)}
    return [
        replace(file, findings=tuple(found for found in file.findings if found.severity is not Severity.NOTE))
        if file.findings and file.path in old
        else file
        for file in result.files
    ]
