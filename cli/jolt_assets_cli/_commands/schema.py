from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli import _options as options
from jolt_assets_cli._terminal import write_exactly


def schema(
    version: Annotated[
        int | None, typer.Option("--version", help="The version of the format.", show_default="the latest")
    ] = None,
    output: options.Output = None,
    scenario: Annotated[bool, typer.Option("--scenario", help="Print the schema of scenario files.")] = False,
    any_version: Annotated[
        bool, typer.Option("--any-version", help="Print one schema that takes documents of every version.")
    ] = False,
) -> None:
    """Print the JSON Schema of a document, for editors and other validators."""
    from jolt_assets._files import write_atomically
    from jolt_assets._inputs import protect_inputs
    from jolt_assets._jsontext.formatting import format_json
    from jolt_assets._starter import any_version_schema

    if any_version and (scenario or version is not None):
        raise jolt_assets.InputError("bad-option", "--any-version goes with neither --version nor --scenario")
    protect_inputs(output)
    make = jolt_assets.scenario_schema if scenario else jolt_assets.json_schema
    text = format_json(any_version_schema() if any_version else make() if version is None else make(version))
    if output:
        write_atomically(output, text.encode())
    else:
        write_exactly(text)
