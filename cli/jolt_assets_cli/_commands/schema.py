from typing import Annotated

import typer

import jolt_assets
from jolt_assets._limits import MAX_VERSION
from jolt_assets_cli import _options as options
from jolt_assets_cli._terminal import write_exactly


def schema(
    version: Annotated[int, typer.Option("--version", help="The version of the format.")] = MAX_VERSION,
    output: options.Output = None,
) -> None:
    """Print the JSON Schema of a document, for editors and other validators."""
    from jolt_assets._files import write_atomically
    from jolt_assets._jsontext.formatting import format_json

    text = format_json(jolt_assets.json_schema(version))
    if output:
        write_atomically(output, text.encode())
    else:
        write_exactly(text)
