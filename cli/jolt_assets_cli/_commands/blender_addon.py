from pathlib import Path
from typing import Annotated

import typer

import jolt_assets
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._shared import options


def blender_addon(
    output: Annotated[Path, typer.Option("--output", "-o", help="The zip to write.")] = Path("jolt_assets.zip"),
    force: options.Force = False,
) -> None:
    """Write the add-on for Blender 4.2 and later, which authors, checks and exports assets."""
    jolt_assets.write_blender_addon(output, force=force)
    print(f"Wrote {visible(output.as_posix())}. Drag it into Blender's window to install it.")
