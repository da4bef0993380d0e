"""What `convert` and `export` say beside their findings."""

import sys
from typing import TYPE_CHECKING, TextIO

from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters import Format

if TYPE_CHECKING:
    from jolt_assets import Conversion, Export


def stream_for_people(output_format: Format) -> TextIO:
    return sys.stdout if output_format is Format.TEXT else sys.stderr  # a report for programs stands alone


def print_outcome(result: "Conversion | Export", if_mirrored: str, stream: TextIO) -> None:
    if (result.ok or result.written) and result.mirrored:
        print(if_mirrored, file=stream)
    for path in result.written:
        print(f"Wrote {visible(path.as_posix())}", file=stream)
    if not result.written:
        print("Nothing was written" + ("; -o names the output." if result.ok else "."), file=stream)
