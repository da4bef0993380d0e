from pathlib import Path

import typer

import jolt_assets
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.checking import Check


def validate(
    paths: options.PathsUnlessChanged = None,
    output_format: options.FormatOption = options.Format.TEXT,
    output: options.Output = None,
    sarif: options.Sarif = None,
    strict: options.Strict = None,
    profile: options.ProfileOption = None,
    select: options.Select = None,
    ignore: options.Ignore = None,
    schema: options.Schemas = None,
    config_file: options.ConfigFile = None,
    no_config: options.NoConfig = False,
    changed: options.Changed = False,
    watch: options.Watch = False,
    force: options.Force = False,
) -> None:
    """Check documents and .jcol buffers for all that the loader or Jolt would reject, or silently change."""
    settings = options.Settings(config_file, no_config, strict, profile, select, ignore, schema)
    check = Check(paths or [], settings, output_format, output, sarif, changed, force)
    if watch:
        _watch(check)
    raise typer.Exit(_run(check))


def _run(check: Check) -> int:
    from jolt_assets._check.inputs import validated_files

    return check.run("Validating", jolt_assets.validate_each, validated_files)


def _watch(check: Check) -> None:
    from jolt_assets._base.inputs import schema_files
    from jolt_assets._project.watch import Inputs
    from jolt_assets_cli._shared.watching import keep_running

    paths, settings, known = check.paths, check.settings, Inputs()
    without_file = settings.check_flags()

    def inputs() -> list[Path]:
        try:
            config = settings.config(paths)
        except jolt_assets.InputError:  # the run says what is wrong with it
            config = without_file
        return [*settings.config_files(paths), *schema_files(config), *known.of_assets(paths, config)]

    keep_running(lambda: _run(check), inputs, check.output, check.sarif)
