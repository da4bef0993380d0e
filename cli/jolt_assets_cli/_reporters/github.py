"""Findings as GitHub Actions workflow commands, which become annotations on a pull request."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TextIO

from jolt_assets import FileReport, Finding, Severity
from jolt_assets._base.wording import counted, listed
from jolt_assets_cli._console.terminal import visible
from jolt_assets_cli._reporters.base import Reporter, Tally, full_text, location, relative_path

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MOST_SHOWN = 10  # of each command, for a step


class _Annotation(NamedTuple):
    severity: Severity
    rank: int
    """Its place among those of its file and severity. What is said of the whole run comes before all."""
    command: str


class GithubReporter(Reporter):
    """Holds the findings back until the end, since GitHub shows only the first few of each severity."""

    def __init__(self, stream: TextIO, strict: bool) -> None:
        super().__init__(stream, strict)
        self._annotations: list[_Annotation] = []

    def add(self, file: FileReport) -> None:
        path = relative_path(file.path) if file.findings else ""
        ranks = Counter[Severity]()
        for finding in file.findings:
            ranks[finding.severity] += 1
            self._annotations.append(_Annotation(finding.severity, ranks[finding.severity], _command(finding, path)))

    def finish(self, tally: Tally) -> None:
        annotations = self._annotations
        if tally.failure:
            annotations.append(_remark(Severity.ERROR, tally.failure))
        if advice := tally.profile_advice():
            annotations.append(_remark(Severity.NOTE, advice))
        counts = Counter(annotation.severity for annotation in annotations)
        if max(counts.values(), default=0) > _MOST_SHOWN:
            counts[Severity.NOTE] += 1  # saying what is cut takes a place too
            cut = [counted(counts[kind] - _MOST_SHOWN, kind) for kind in Severity if counts[kind] > _MOST_SHOWN]
            text = f"GitHub shows {_MOST_SHOWN} annotations of each kind. The log has the rest: {listed(cut, 'and')}."
            annotations.append(_remark(Severity.NOTE, text))
            # By rank, so that one bad file hides no other.
            annotations.sort(key=lambda annotation: (list(Severity).index(annotation.severity), annotation.rank))
        for annotation in annotations:
            print(annotation.command, file=self.stream)
        print(tally.in_words(), file=self.stream)


def _remark(severity: Severity, text: str) -> _Annotation:
    return _Annotation(severity, 0, f"::{_COMMANDS[severity]}::{_data(visible(text))}")


def _command(finding: Finding, path: str) -> str:
    properties = {"file": path, "line": finding.line, "col": finding.column, "title": finding.code}
    written = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    # The log shows only the message, so that names the place too.
    message = f"{visible(location(finding))}: " + "\n".join(map(visible, full_text(finding).split("\n")))
    return f"::{_COMMANDS[finding.severity]} {written}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
