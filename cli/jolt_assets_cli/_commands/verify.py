import typer

from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.checking import Check


def verify(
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
    force: options.Force = False,
) -> None:
    """Validate assets, then simulate them: work each control, drop each body, and run joints, belts and scenarios."""
    from jolt_assets_runtime import verify_each  # brings in numpy
    from jolt_assets_runtime._verify.scenarios.inputs import verified_files

    settings = options.Settings(config_file, no_config, strict, profile, select, ignore, schema)
    check = Check(paths or [], settings, output_format, output, sarif, changed, force)
    raise typer.Exit(check.run("Verifying", verify_each, verified_files))
