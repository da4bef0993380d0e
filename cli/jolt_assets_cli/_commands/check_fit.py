import sys
from pathlib import Path
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters import Batch, Format, ReportFiles, report_batches
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.models import ModelFlags, Origin
from jolt_assets_cli._shared.outcome import stream_for_people
from jolt_assets_cli._shared.settings import OutputSettings, Settings


def check_fit(
    *,
    asset: Annotated[Path, typer.Argument(metavar="ASSET", help="A document.", show_default=False)],
    source: Annotated[Path, typer.Argument(metavar="MODEL", help="The model that the game draws.", show_default=False)],
    tolerance: options.Tolerance = None,
    opening: options.Opening = None,
    model: Annotated[ModelFlags, Group(without=("islands",))],
    origin: Annotated[
        Origin | None,
        typer.Option(case_sensitive=False, help="Where convert put the asset's origin. Left out: worked out."),
    ] = None,
    output_format: options.FormatOption = Format.TEXT,
    output: options.Output = None,
    settings: OutputSettings,
    force: options.Force = False,
) -> None:
    """Measure an asset's shapes against the visible model, and find invisible walls and missing collision."""
    config = settings.config([str(asset)])
    files = _report_file(output, asset, source, settings, force) if output else None
    with ProgressBar("Measuring"):
        result = jolt_assets.check_fit(
            asset,
            source,
            tolerance=tolerance,
            opening=opening,
            origin=origin.value if origin else None,
            config=config,
            **model.given(),
        )
    status = report_batches([Batch([result], config.strict)], output_format, files)
    if result.fit:
        lines = str(result.fit).split("\n")
        print(*map(visible, lines), sep="\n", file=sys.stderr if output else stream_for_people(output_format))
    raise typer.Exit(status)


def _report_file(output: Path, asset: Path, source: Path, settings: Settings, force: bool) -> ReportFiles:
    """Return where the report goes. Raises InputError, before the work, if it may not."""
    from jolt_assets._base.inputs import model_files, used_by_document
    from jolt_assets._base.writing.guard import Guard
    from jolt_assets_cli._reporters.recognition import REPORT

    guard = Guard(
        [asset, *used_by_document(asset), *model_files(source), *settings.config_files([str(asset)])], force=force
    )
    guard.check(output, REPORT)
    return ReportFiles(guard, output, None)
