from pathlib import Path
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._reporters import report
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.outcome import print_outcome, stream_for_people


def export(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A document.", show_default=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="A .glb. Left out: only report.")
    ] = None,
    mirror_x: Annotated[
        bool | None, typer.Option("--mirror-x/--no-mirror-x", help="Undo the mirror of `convert`. Left out: yes.")
    ] = None,
    output_format: options.FormatOption = options.Format.TEXT,
    strict: options.Strict = None,
    ignore: options.Ignore = None,
    config_file: options.ConfigFile = None,
    no_config: options.NoConfig = False,
    force: options.Force = False,
) -> None:
    """Write an asset as a GLB with visible colliders and glTF physics, for Blender and other engines."""
    settings = options.Settings(config_file, no_config, strict=strict, ignore=ignore)
    settings.protect_config([str(source)], output)
    config = settings.config([str(source)])
    result = jolt_assets.export(source, output, mirror_x=mirror_x, config=config, force=force)
    checked = jolt_assets.FileReport(path=result.source, findings=result.findings)
    status = report([checked], output_format, strict=config.strict)
    stream = stream_for_people(output_format)
    print_outcome(result, "Mirrored X, to undo the mirror of `convert`; --no-mirror-x keeps the asset's.", stream)
    raise typer.Exit(status)
