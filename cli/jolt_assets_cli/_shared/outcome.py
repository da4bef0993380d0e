"""Printing the result of a conversion or an export."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from jolt_assets import FileReport
from jolt_assets._base.wording import counted, listed
from jolt_assets_cli._console.terminal import Painter, visible
from jolt_assets_cli._reporters import Format, report

if TYPE_CHECKING:
    from jolt_assets import Conversion, Difference, Export

_WIDEST_NAME_COLUMN = 40
_MOST_LISTED = 100
_MOST_GROUPS = 12
_MOST_EXAMPLES = 3


def stream_for_people(output_format: Format) -> TextIO:
    return sys.stdout if output_format is Format.TEXT else sys.stderr  # a report for programs stands alone


def print_outcome(result: "Conversion | Export", if_mirrored: str, stream: TextIO, *, whole: bool = False) -> None:
    if (result.ok or result.written) and result.mirrored:
        print(if_mirrored, file=stream)
    if whole or len(result.written) <= _MOST_LISTED:
        for path in result.written:
            print(f"Wrote {visible(path.as_posix())}", file=stream)
    else:
        print(f"Wrote {len(result.written):,} files in {visible(result.written[-1].parent.as_posix())}", file=stream)
    if not result.written:
        print("Nothing was written" + ("; -o names the output." if result.ok else "."), file=stream)


def report_findings(result: "Conversion | Export", output_format: Format, *, strict: bool) -> int:
    """Report the findings file by file, since some may be about a model's `.toml`, and give the exit status."""
    paths = dict.fromkeys([result.source, *(finding.path for finding in result.findings)])
    files = [FileReport(path=path, findings=tuple(f for f in result.findings if f.path == path)) for path in paths]
    return report(files, output_format, strict=strict)


def report_conversion(result: "Conversion", output_format: Format, *, strict: bool, whole: bool = False) -> int:
    """Print the summary, the findings and what was written, and give the exit status. `whole` lists every object."""
    stream = stream_for_people(output_format)
    (_print_objects if whole or len(result.objects) <= _MOST_LISTED else _print_groups)(result, stream)
    status = report_findings(result, output_format, strict=strict)
    print_outcome(
        result, "Mirrored X, as the upstream add-on does; --no-mirror-x keeps Blender's.", stream, whole=whole
    )
    _print_changes(result, stream, whole=whole)
    return status


def _print_changes(result: "Conversion", stream: TextIO, *, whole: bool) -> None:
    """Print how the documents differ from those that they replaced, since a value may have been tuned by hand."""
    from jolt_assets._diff.result import in_words

    def described(is_wanted: Callable[["Difference"], bool]) -> list[str]:
        files = ((filter(is_wanted, file.differences), Path(file.path).stem) for file in result.replaced)
        return [line for file in files for line in in_words(*file)]

    if not (lines := described(bool)):
        return
    if len(lines) > _MOST_LISTED:  # what a person may have typed must not be among the lines that are cut
        lines = described(lambda one: not _is_modelled(one)) + described(_is_modelled)
    shown = lines if whole else lines[:_MOST_LISTED]
    print("Changed from before:", *(f"  {visible(line)}" for line in shown), sep="\n", file=stream)
    if len(shown) < len(lines):
        print(f"  and {counted(len(lines) - len(shown), 'more line')}", file=stream)
    print(f"To keep a value of your own, put it in {visible(result.source)}.toml.", file=stream)


def _is_modelled(difference: "Difference") -> bool:
    """Return whether a difference is one of form or place, such as every new export brings."""
    is_form = difference.record == "shape" or difference.kind == "derived"
    return is_form or difference.field.startswith(("position", "rotation", "anchor_", "axis_"))


def _print_objects(result: "Conversion", stream: TextIO) -> None:
    paint = Painter(stream)
    names = [visible(item.name) for item in result.objects]
    width = min(max(map(len, names), default=0), _WIDEST_NAME_COLUMN)
    for name, item in zip(names, result.objects, strict=True):
        verdict = paint("used   ", "good") if item.became else paint("skipped", "dim")
        why = f"{item.became}: {item.reason}" if item.became else item.reason
        print(f"{verdict}  {name:<{width}}  {visible(why)}", file=stream)
    if names:
        print(file=stream)


def _print_groups(result: "Conversion", stream: TextIO) -> None:
    """Print how many objects met each fate, with a few of their names."""
    paint = Painter(stream)
    groups: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for item in result.objects:
        groups[bool(item.became), _in_general(item.became or item.reason, is_used=bool(item.became))].append(item.name)
    largest = sorted(groups.items(), key=lambda group: -len(group[1]))[:_MOST_GROUPS]
    for (is_used, fate), names in sorted(largest, key=lambda group: not group[0][0]):
        verdict = paint("used   ", "good") if is_used else paint("skipped", "dim")
        print(
            f"{verdict} {len(names):>7,}  {visible(fate)}: {visible(listed(names, 'and', _MOST_EXAMPLES))}", file=stream
        )
    used = sum(bool(item.became) for item in result.objects)
    total = counted(len(result.objects), "object")
    print(
        f"{total}: {used:,} used, {len(result.objects) - used:,} skipped. `convert --list` shows each.\n", file=stream
    )


def _in_general(fate: str, *, is_used: bool) -> str:
    """Return what became of an object without what is particular to it: names, keys and figures."""
    fate = re.sub(r'".*"', "another object", fate)
    if not is_used or fate.startswith(("a ", "an ", "the ", "part of ", "fitted with ")):
        return fate
    if body := re.match(r"(\w+ body) ", fate):
        return body[1]
    kind = "several shapes" if fate[0].isdigit() else fate.partition(" ")[0]  # a shape's or a control's type
    moving = re.search(" on (dynamic|kinematic) ", fate)
    return f"{kind} on a {moving[1]} body" if moving else kind
