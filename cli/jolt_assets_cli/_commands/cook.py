import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jolt_assets._base import limits
from jolt_assets_cli._commands.convert import (
    Blender,
    HintsOption,
    Islands,
    MirrorX,
    ModelFlags,
    Scale,
    Shape,
    UpOption,
    cook_model,
    is_model_job,
)
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import report
from jolt_assets_cli._shared import options

if TYPE_CHECKING:
    from jolt_assets import CookResult


def cook(
    paths: options.Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to cook into; for a model, also a .jcol.")
    ],
    max_vertices: Annotated[
        int, typer.Option("--max-vertices", help="The most vertices of a convex hull.")
    ] = limits.MAX_HULL_VERTICES,
    thicken: Annotated[
        float | None, typer.Option("--thicken", metavar="METRES", help="Give flat or too thin hulls this thickness.")
    ] = None,
    shape: Annotated[
        Shape | None, typer.Option("--as", help="For a model instead of documents: as in convert.")
    ] = None,
    up: UpOption = None,
    scale: Scale = None,
    mirror_x: MirrorX = None,
    hints: HintsOption = None,
    islands: Islands = False,
    blender: Blender = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if the output is out of date.")] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", help="The most processes to use. Left out: one for each core.")
    ] = None,
    output_format: options.FormatOption = options.Format.TEXT,
    strict: options.Strict = None,
    ignore: options.Ignore = None,
    config_file: options.ConfigFile = None,
    no_config: options.NoConfig = False,
    force: options.Force = False,
) -> None:
    """Move geometry into .jcol buffers, with hulls reduced and meshes repaired so that Jolt takes them unchanged."""
    from jolt_assets._cook.options import CookOptions
    from jolt_assets._cook.run import cook_each

    settings = options.Settings(config_file, no_config, strict=strict, ignore=ignore)
    settings.protect_config(paths, output)
    config = settings.config(paths)
    how = CookOptions(max_vertices=max_vertices, thicken=thicken)
    flags = ModelFlags(shape, up, scale, mirror_x, blender, hints, islands or None)
    if is_model_job(paths, output, flags):
        raise typer.Exit(cook_model(Path(paths[0]), output, flags, how, config, check, output_format, force))
    with ProgressBar("Cooking") as progress:
        results = cook_each(
            paths, output, how, config, check, _cores() if jobs is None else jobs, progress, force=force
        )
        if output_format is options.Format.TEXT:
            raise typer.Exit(_print_results(results, progress, check=check, strict=config.strict))
        files = (result.report for result in results)
        raise typer.Exit(report(files, output_format, strict=config.strict, progress=progress))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _print_results(results: Iterable["CookResult"], progress: ProgressBar, *, check: bool, strict: bool) -> int:
    """A line for each change, and errors and warnings as `validate` prints them."""
    from jolt_assets._base.wording import counted
    from jolt_assets_cli._reporters.base import Tally
    from jolt_assets_cli._reporters.text import TextReporter

    reporter, tally, statuses = TextReporter(sys.stdout, strict), Tally(), Counter[str]()
    for result in results:
        notes = [finding for finding in result.report.findings if finding.severity == "note"]
        faults = replace(result.report, findings=tuple(f for f in result.report.findings if f.severity != "note"))
        statuses[result.status] += 1
        tally.add(faults, strict=strict)
        if result.status == "cooked" or faults.findings:
            progress.clear()
        if result.status == "cooked":
            print(visible(f"{result.report.path} -> {result.output.as_posix()}"))
            for note in notes:
                print(visible(f"  {note.pointer.rpartition('/')[0]}: {note.message} [{note.code}]"))
        reporter.add(faults)
    progress.clear()
    words = {
        "cooked": "cooked",
        "unchanged": "up to date" if check else "unchanged, skipped",
        "orphaned": "without a source",
    }
    order = ("cooked", "unchanged", "stale", "failed", "orphaned")
    counts = "; ".join(f"{statuses[status]:,} {words.get(status, status)}" for status in order if statuses[status])
    found = f" Found {tally.findings_in_words()}." if tally.severities else ""
    summary = f"{counted(tally.files, 'document')}: {counts}.{found}"
    print(Painter(sys.stdout)(summary, "error" if tally.failed_files else "good"))
    return FAILED if tally.failed_files else CLEAN
