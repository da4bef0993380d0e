"""Findings as JSON, written a file at a time."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from typing import Any

from jolt_assets import FileReport, Finding, FitReport, Severity
from jolt_assets_cli._reporters.base import Reporter, Tally, origin_data
from jolt_assets_cli._reporters.verification import verification_data

_FINDINGS_AT_ONCE = 1000  # as data and as text, they take twice the memory again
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
    data |= verification_data(file)
    if isinstance(file, FitReport):
        data["fit"] = file.fit and asdict(file.fit)
    data["findings"] = _findings_data(file.findings)
    return data


def _findings_data(findings: tuple[Finding, ...]) -> list[dict[str, Any]]:
    return [{name: getattr(finding, name) for name in _FINDING_FIELDS} | origin_data(finding) for finding in findings]


class JsonReporter(Reporter):
    _before_next = '{"files": [\n'

    def add(self, file: FileReport) -> None:
        opening = json.dumps(file_data(replace(file, findings=()))).removesuffix("]}")
        self.stream.write(f"{self._before_next}  {opening}")
        for start in range(0, len(file.findings), _FINDINGS_AT_ONCE):
            batch = _findings_data(file.findings[start : start + _FINDINGS_AT_ONCE])
            self.stream.write((", " if start else "") + json.dumps(batch)[1:-1])
        self.stream.write("]}")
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
