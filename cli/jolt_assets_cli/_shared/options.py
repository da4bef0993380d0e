"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from jolt_assets_cli._reporters import Format

Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or patterns.", show_default=False)]
FormatOption = Annotated[Format, typer.Option("--format", help="How to report.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that this command did not write. An input is never replaced.")
]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever the input changes, until Ctrl-C.")]
