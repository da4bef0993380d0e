import re
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._console.terminal import write_exactly
from jolt_assets_cli._shared import options

_OUR_SCHEMA = re.compile(r'\s*\{[^{]*"title"\s*:\s*"(Jolt physics asset|jolt-assets scenario)(, version \d+)?"')


def schema(
    version: Annotated[
        int | None, typer.Option("--version", help="The version of the format.", show_default="the latest")
    ] = None,
    output: options.Output = None,
    scenario: Annotated[bool, typer.Option("--scenario", help="Print the schema of scenario files.")] = False,
    any_version: Annotated[
        bool, typer.Option("--any-version", help="Print one schema that takes documents of every version.")
    ] = False,
    force: options.Force = False,
) -> None:
    """Print the JSON Schema of a document, for editors and other validators."""
    from jolt_assets._base.writing.guard import Guard, Output
    from jolt_assets._base.writing.kinds import written_by
    from jolt_assets._format.jsontext.formatting import format_json
    from jolt_assets._project.starter import any_version_schema

    if any_version and (scenario or version is not None):
        raise jolt_assets.InputError("bad-option", "--any-version goes with neither --version nor --scenario")
    make = jolt_assets.scenario_schema if scenario else jolt_assets.json_schema
    text = format_json(any_version_schema() if any_version else make() if version is None else make(version))
    if output:
        kind = written_by("`schema`", lambda file: _OUR_SCHEMA.match(file.head))
        Guard(force=force).write(Output(output, text.encode(), kind))
    else:
        write_exactly(text)
