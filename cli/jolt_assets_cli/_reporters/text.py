"""Findings for people, with the source line."""

from __future__ import annotations

import unicodedata
from typing import TextIO

from jolt_assets import FileReport, Finding, Severity
from jolt_assets._base.wording import counted
from jolt_assets_cli._console.terminal import Painter, as_printed, visible
from jolt_assets_cli._reporters.base import Reporter, Tally, details, location

MOST_FINDINGS_PER_FILE = 100


class TextReporter(Reporter):
    def __init__(self, stream: TextIO, strict: bool) -> None:
        super().__init__(stream, strict)
        self._paint = Painter(stream)

    def add(self, file: FileReport) -> None:
        shown = gravest(file.findings)
        for finding in shown:
            self.stream.write("\n".join(self._lines(finding)) + "\n\n")
        if hidden := len(file.findings) - len(shown):
            print(
                f"{visible(file.path)}: {counted(hidden, 'more finding')}; --format json lists all.\n", file=self.stream
            )

    def finish(self, tally: Tally) -> None:
        lines = [self._paint(tally.in_words(), "good" if tally.ok else "error")]
        if tally.fixable:
            lines.append(f"`jolt-assets fix` can repair {tally.fixable:,} of them.")
        if tally.severities:
            lines.append("`jolt-assets explain CODE` says more about a finding.")
        if advice := tally.profile_advice():
            lines.append(visible(advice))
        print(*lines, sep="\n", file=self.stream)

    def _lines(self, finding: Finding) -> list[str]:
        paint = self._paint
        label = paint(f"{finding.severity}[{finding.code}]", finding.severity)
        lines = [f"{paint(visible(location(finding)), 'bold')}: {label}: {visible(finding.message)}"]
        if finding.source_line is not None:
            source = finding.source_line.replace("\t", " ")
            before = as_printed(visible(source[: finding.source_offset]), self.stream)
            number = f"{finding.line:>7}"
            indent = _width(before)
            lines.append(f"{paint(number + ' |', 'dim')} {visible(source)}".rstrip())
            lines.append(f"{paint(' ' * len(number) + ' |', 'dim')} {' ' * indent}{paint('^', finding.severity)}")
        return lines + [f"{paint(f'{label:>8}:', 'dim')} {visible(text)}" for label, text in details(finding)]


def gravest(findings: tuple[Finding, ...]) -> list[Finding]:
    """The findings to show of one file, in their order. If there are too many, each code gets its turn."""
    if len(findings) <= MOST_FINDINGS_PER_FILE:
        return list(findings)
    seen: dict[str, int] = {}
    ranks = []
    for index, finding in enumerate(findings):
        seen[finding.code] = seen.get(finding.code, 0) + 1
        ranks.append((seen[finding.code] > 1, finding.severity is not Severity.ERROR, seen[finding.code], index))
    return [findings[index] for index in sorted(rank[-1] for rank in sorted(ranks)[:MOST_FINDINGS_PER_FILE])]


def _width(text: str) -> int:
    """How many cells of a terminal some text takes."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)
