from pathlib import Path
from typing import Annotated, Literal

import typer

import jolt_assets
from jolt_assets_cli._reporters import Format
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.outcome import print_outcome, report_findings, stream_for_people
from jolt_assets_cli._shared.settings import OutputSettings


def export(
    *,
    source: Annotated[Path, typer.Argument(metavar="IN", help="A document.", show_default=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="A .glb. Left out: only report.")
    ] = None,
    physics: Annotated[
        Literal["khr", "omi"], typer.Option(help="The extensions to write: the Khronos drafts, or OMI's for Godot.")
    ] = "khr",
    mirror_x: Annotated[
        bool | None, typer.Option("--mirror-x/--no-mirror-x", help="Undo the mirror of `convert`. Left out: yes.")
    ] = None,
    output_format: options.FormatOption = Format.TEXT,
    settings: OutputSettings,
    force: options.Force = False,
) -> None:
    """Write an asset as a GLB with visible colliders and glTF physics, for Blender and other engines."""
    settings.protect_config([str(source)], output)
    config = settings.config([str(source)])
    result = jolt_assets.export(source, output, physics=physics, mirror_x=mirror_x, config=config, force=force)
    status = report_findings(result, output_format, strict=config.strict)
    stream = stream_for_people(output_format)
    print_outcome(result, "Mirrored X, to undo the mirror of `convert`; --no-mirror-x keeps the asset's.", stream)
    raise typer.Exit(status)
