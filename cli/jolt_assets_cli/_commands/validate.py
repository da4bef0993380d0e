from pathlib import Path
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._shared import options
from jolt_assets_cli._shared.checking import Check
from jolt_assets_cli._shared.groups import Group
from jolt_assets_cli._shared.settings import VEHICLE


def validate(check: Annotated[Check, Group(without=VEHICLE)], watch: options.Watch = False) -> None:
    """Check documents and .jcol buffers for all that the loader or Jolt would reject, or silently change."""
    if watch:
        _watch(check)
    raise typer.Exit(_run(check))


def _run(check: Check) -> int:
    from jolt_assets._check.run import validated_files

    return check.run("Validating", jolt_assets.validate_each, validated_files)


def _watch(check: Check) -> None:
    from jolt_assets._base.inputs import schema_files
    from jolt_assets._project.watch import Inputs
    from jolt_assets_cli._shared.watching import keep_running

    paths, settings = check.paths, check.settings
    known = Inputs()
    without_file = settings.check_flags()

    def inputs() -> list[Path]:
        try:
            config = settings.config(paths)
        except jolt_assets.InputError:  # the run says what is wrong with it
            config = without_file
        return [*settings.config_files(paths), *schema_files(config), *known.of_assets(paths, config)]

    keep_running(lambda: _run(check), inputs, check.output, check.sarif)
