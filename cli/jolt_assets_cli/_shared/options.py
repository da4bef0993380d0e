"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from jolt_assets._base.lengths import DEFAULT_OPENING, DEFAULT_TOLERANCE
from jolt_assets_cli._reporters import Format

Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or patterns.", show_default=False)]
FormatOption = Annotated[Format, typer.Option("--format", help="How to report.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")]
Sarif = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the findings here, as SARIF.")]
Blender = Annotated[
    str | None, typer.Option(metavar="PATH", help="Blender, or a Python that has bpy. Left out: looked for.")
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that this command did not write. An input is never replaced.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", help="The most processes to use. Left out: one for each core.")
]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever the input changes, until Ctrl-C.")]
Tolerance = Annotated[
    str | None,
    typer.Option(
        metavar="LENGTH",
        help=f"How far a collider may be from its model: metres, or % of the diagonal. Left out: {DEFAULT_TOLERANCE}.",
    ),
]
Opening = Annotated[
    str | None,
    typer.Option(
        metavar="LENGTH",
        help=f"A gap that a ball of this radius can't enter may be filled. Left out: {DEFAULT_OPENING}.",
    ),
]
