import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jolt_assets import InputError
from jolt_assets._base import limits
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._base.parallel import job_count
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import Format, report
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.models import BodyFlags, FitFlags, ModelFlags, Shape
from jolt_assets_cli._shared.outcome import report_conversion, report_findings
from jolt_assets_cli._shared.settings import OutputSettings

if TYPE_CHECKING:
    from jolt_assets import CookResult


def cook(
    *,
    paths: options.Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to cook into; for a model, also a .jcol.")
    ],
    max_vertices: Annotated[
        int | None, typer.Option("--max-vertices", help="The most vertices of a convex hull. Left out: 256.")
    ] = None,
    thicken: Annotated[
        float | None, typer.Option("--thicken", metavar="METRES", help="Give flat or too thin hulls this thickness.")
    ] = None,
    shape: Annotated[
        Shape | None, typer.Option("--as", help="For a model instead of documents: as in convert.")
    ] = None,
    fit: Annotated[FitFlags, Group()],
    model: Annotated[ModelFlags, Group()],
    bodies: Annotated[BodyFlags, Group()],
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if the output is out of date.")] = False,
    jobs: options.Jobs = None,
    output_format: options.FormatOption = Format.TEXT,
    settings: OutputSettings,
    force: options.Force = False,
) -> None:
    """Move geometry into .jcol buffers, with hulls reduced and meshes repaired so that Jolt takes them unchanged."""
    from jolt_assets._cook.options import CookOptions
    from jolt_assets._cook.run import cook_each

    settings.protect_config(paths, output)
    config = settings.config(paths)
    how = CookOptions(max_vertices=limits.MAX_HULL_VERTICES if max_vertices is None else max_vertices, thicken=thicken)
    flags: dict[str, Any] = fit.given() | model.given() | bodies.given() | ({"shape": shape.value} if shape else {})
    if _is_model_job(paths, output, has_model_flags=bool(flags)):
        from jolt_assets._check.replacing import same_asset
        from jolt_assets._convert.run import run_conversion

        flags |= {"cook": True, "max_vertices": max_vertices, "thicken": thicken}
        with ProgressBar("Converting"):
            converted = run_conversion(Path(paths[0]), output, flags, config, check=check, force=force, kind=same_asset)
        print_result = report_findings if check else report_conversion
        raise typer.Exit(print_result(converted, output_format, strict=config.strict))
    with ProgressBar("Cooking") as progress:
        results = cook_each(paths, output, how, config, check, job_count(jobs), progress, force=force)
        if output_format is Format.TEXT:
            raise typer.Exit(_print_results(results, progress, check=check, strict=config.strict))
        files = (result.report for result in results)
        raise typer.Exit(report(files, output_format, strict=config.strict, progress=progress))


def _is_model_job(paths: list[str], output: Path, *, has_model_flags: bool) -> bool:
    """Return whether `cook` was given a model, and not documents. Raises InputError for a mixture."""
    has_model = any(Path(path).suffix.lower() in DEFAULT_UP for path in paths)
    if has_model and len(paths) > 1:
        raise InputError("bad-option", "a model is cooked on its own: give one file")
    if not has_model and (has_model_flags or output.suffix.lower() == ".jcol"):
        message = (
            "--as, --up, --scale, --mirror-x, --hints, --islands, --blender, --motion, --mass, --density, --origin, "
            "--merge-static, --tolerance, --opening, --max-shapes and a .jcol as the output are for a model"
        )
        raise InputError("bad-option", f"{message}, not for documents")
    return has_model


def _print_results(results: Iterable["CookResult"], progress: ProgressBar, *, check: bool, strict: bool) -> int:
    """Print each change, error and warning, and return the exit status."""
    from jolt_assets._base.wording import counted
    from jolt_assets_cli._reporters.base import Tally
    from jolt_assets_cli._reporters.text import TextReporter

    reporter = TextReporter(sys.stdout, strict)
    tally = Tally()
    statuses = Counter[str]()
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
