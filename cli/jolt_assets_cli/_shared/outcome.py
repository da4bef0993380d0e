"""Printing the result of a conversion or an export."""

import sys
from typing import TYPE_CHECKING, TextIO

from jolt_assets import FileReport
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import Format, report

if TYPE_CHECKING:
    from jolt_assets import Conversion, Export

_WIDEST_NAME_COLUMN = 40


def stream_for_people(output_format: Format) -> TextIO:
    return sys.stdout if output_format is Format.TEXT else sys.stderr  # a report for programs stands alone


def print_outcome(result: "Conversion | Export", if_mirrored: str, stream: TextIO) -> None:
    if (result.ok or result.written) and result.mirrored:
        print(if_mirrored, file=stream)
    for path in result.written:
        print(f"Wrote {visible(path.as_posix())}", file=stream)
    if not result.written:
        print("Nothing was written" + ("; -o names the output." if result.ok else "."), file=stream)


def report_findings(result: "Conversion | Export", output_format: Format, *, strict: bool) -> int:
    """Report the findings file by file, since some may be about a model's `.toml`, and give the exit status."""
    paths = dict.fromkeys([result.source, *(finding.path for finding in result.findings)])
    files = [FileReport(path=path, findings=tuple(f for f in result.findings if f.path == path)) for path in paths]
    return report(files, output_format, strict=strict)


def report_conversion(result: "Conversion", output_format: Format, *, strict: bool) -> int:
    """Print the summary, the findings and what was written, and give the exit status."""
    stream = stream_for_people(output_format)
    _print_summary(result, stream)
    status = report_findings(result, output_format, strict=strict)
    print_outcome(result, "Mirrored X, as the upstream add-on does; --no-mirror-x keeps Blender's.", stream)
    return status


def _print_summary(result: "Conversion", stream: TextIO) -> None:
    paint = Painter(stream)
    names = [visible(item.name) for item in result.objects]
    width = min(max(map(len, names), default=0), _WIDEST_NAME_COLUMN)
    for name, item in zip(names, result.objects, strict=True):
        verdict = paint("used   ", "good") if item.became else paint("skipped", "dim")
        why = f"{item.became}: {item.reason}" if item.became else item.reason
        print(f"{verdict}  {name:<{width}}  {visible(why)}", file=stream)
    if names:
        print(file=stream)
