import typer

import jolt_assets
from jolt_assets_cli import _options as options
from jolt_assets_cli._progress import ProgressBar
from jolt_assets_cli._reporters import report


def validate(
    paths: options.Paths,
    output_format: options.FormatOption = options.Format.TEXT,
    output: options.Output = None,
    strict: options.Strict = None,
    profile: options.ProfileOption = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    schema: options.Schemas = None,
    config_file: options.ConfigFile = None,
    no_config: options.NoConfig = False,
) -> None:
    """Check documents and .jcol buffers for all that the loader or Jolt would reject, or silently change."""
    config = options.read_config(paths, config_file, no_config)
    config = options.with_flags(config, strict=strict, profile=profile, select=select, ignore=ignore, schemas=schema)
    with ProgressBar("Validating") as progress:
        files = jolt_assets.validate_each(paths, config, on_progress=progress)
        raise typer.Exit(report(files, output_format, output, strict=config.strict, progress=progress))
