"""Findings as JSON, written a file at a time."""

from __future__ import annotations

import json
from typing import Any

from jolt_assets import FileReport, Severity
from jolt_assets_cli._reporters.base import Reporter, Tally

_FINDING_FIELDS = (
    "code",
    "severity",
    "basis",
    "message",
    "pointer",
    "line",
    "column",
    "key",
    "actual",
    "expected",
    "hint",
    "fixable",
)


def file_data(file: FileReport) -> dict[str, Any]:
    data: dict[str, Any] = {"path": file.path}
    if file.reported_on:
        data["reported_on"] = file.reported_on
    if file.looks_foreign:
        data["suggestion"] = "--profile upstream"
    data["findings"] = [{name: getattr(finding, name) for name in _FINDING_FIELDS} for finding in file.findings]
    return data


class JsonReporter(Reporter):
    _before_next = '{"files": [\n'

    def add(self, file: FileReport) -> None:
        self.stream.write(f"{self._before_next}  {json.dumps(file_data(file))}")
        self._before_next = ",\n"

    def finish(self, tally: Tally) -> None:
        counts = {f"{severity}s": tally.severities[severity] for severity in Severity}
        summary = {
            "ok": tally.ok,
            "files": tally.files,
            **counts,
            **({"failure": tally.failure} if tally.failure else {}),
        }
        if not tally.files:
            self.stream.write(self._before_next)
        self.stream.write(f'\n], "summary": {json.dumps(summary)}}}\n')
