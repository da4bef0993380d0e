"""Findings as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from jolt_assets import FileReport, Finding, __version__, explain
from jolt_assets._rules import find_rule
from jolt_assets_cli._reporters.base import Reporter, Tally, full_text, relative_path

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


class SarifReporter(Reporter):
    def __init__(self, stream: TextIO, strict: bool) -> None:
        super().__init__(stream, strict)
        self._uris: dict[str, None] = {}
        self._rule_indices: dict[str, int] = {}
        self._results: list[dict[str, Any]] = []

    def add(self, file: FileReport) -> None:
        uri = _uri(file.path)
        self._uris[uri] = None
        self._results += (self._result(finding, uri) for finding in file.findings)

    def finish(self, tally: Tally) -> None:
        rules = [_descriptor(code) for code in self._rule_indices]
        invocation: dict[str, Any] = {"executionSuccessful": not tally.failure}
        if tally.failure:
            message = {"text": _plain_message(tally.failure)}
            invocation["toolExecutionNotifications"] = [{"level": "error", "message": message}]
        run = {
            "tool": {"driver": {"name": "jolt-assets", "version": __version__, "rules": rules}},
            "invocations": [invocation],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "artifacts": [{"location": {"uri": uri}} for uri in self._uris],
            "results": self._results,
        }
        print(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}), file=self.stream)

    def _result(self, finding: Finding, uri: str) -> dict[str, Any]:
        physical: dict[str, Any] = {"artifactLocation": {"uri": uri}}
        if finding.line is not None:
            physical["region"] = {"startLine": finding.line, "startColumn": finding.column}
        place: dict[str, Any] = {"physicalLocation": physical}
        if finding.pointer:
            place["logicalLocations"] = [{"fullyQualifiedName": finding.pointer}]
        properties = {name: getattr(finding, name) for name in ("basis", "pointer", "key", "actual", "expected")}
        return {
            "ruleId": finding.code,
            "ruleIndex": self._rule_indices.setdefault(finding.code, len(self._rule_indices)),
            "level": finding.severity,
            "message": {"text": _plain_message(full_text(finding))},
            "locations": [place],
            "properties": {name: value for name, value in properties.items() if value is not None},
        }


def _descriptor(code: str) -> dict[str, Any]:
    rule = find_rule(code)
    return {
        "id": code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.explanation}"},
        "help": {"text": rule.hint, "markdown": explain(code)},
        "defaultConfiguration": {"level": rule.severity},
    }


def _plain_message(text: str) -> str:
    """In a SARIF message, braces mark a placeholder and `[text](target)` a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")


def _uri(path: str) -> str:
    relative = relative_path(path)
    return Path(relative).as_uri() if Path(relative).is_absolute() else quote(os.fsencode(relative))
