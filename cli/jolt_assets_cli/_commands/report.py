from pathlib import Path
from typing import Annotated

import typer

from jolt_assets import InputError
from jolt_assets_cli._console.exit_status import CLEAN, FAILED
from jolt_assets_cli._console.progress import ProgressBar
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters.base import Tally
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.models import ModelFlags
from jolt_assets_cli._shared.settings import AllSettings


def report(
    *,
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path("report.html"),
    verify: Annotated[
        bool, typer.Option("--verify/--no-verify", help="Simulate the assets too, for plots and replays.")
    ] = True,
    sources: Annotated[
        list[Path] | None,
        typer.Option("--source", metavar="MODEL", help="Draw a model over its assets, with any misfit. Repeatable."),
    ] = None,
    model: Annotated[ModelFlags, Group(without=("islands",))],
    tolerance: options.Tolerance = None,
    opening: options.Opening = None,
    settings: AllSettings,
    force: options.Force = False,
) -> None:
    """Write one offline HTML page that shows each asset in 3D, with its findings, plots and replays."""
    from jolt_assets_runtime import write_report  # brings in numpy

    if not sources and (model.given() or tolerance or opening):
        flags = "--up, --scale, --mirror-x, --hints, --blender, --tolerance and --opening"
        raise InputError("bad-option", f"{flags} are for a model given with --source")
    settings.protect_config(paths, output)
    config = settings.config(paths)
    with ProgressBar("Reporting") as progress:
        result = write_report(
            *paths,
            output=output,
            config=config,
            verify=verify,
            sources=sources or (),
            tolerance=tolerance,
            opening=opening,
            on_progress=progress,
            force=force,
            **model.given(),
        )
    tally = Tally()
    for file in result.files:
        tally.add(file, strict=config.strict)
    print(tally.in_words(), f"Wrote {visible(output.as_posix())}", sep="\n")
    raise typer.Exit(CLEAN if result.ok else FAILED)
