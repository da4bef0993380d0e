"""Findings as SARIF 2.1.0, within what GitHub's code scanning requires and accepts."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from jolt_assets import FileReport, Finding, Severity, __version__, explain
from jolt_assets._base.catalogue import find_rule
from jolt_assets._base.wording import counted, shorten
from jolt_assets_cli._reporters.base import Reporter, Tally, full_text, origin_data, relative_path

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub rejects a file with more results, and shows no more of a description.
_MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024
_MOST_SHOWN = 5_000  # of the results that GitHub accepts
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\w.+-]+?(?=\.\.\.$|[^\w.+-]|$)|.|')
_SURROGATE = re.compile("[\ud800-\udfff]")


class SarifReporter(Reporter):
    def __init__(self, stream: TextIO, strict: bool) -> None:
        super().__init__(stream, strict)
        self._artifacts: dict[str, dict[str, str]] = {}
        self._rule_indices: dict[str, int] = {}
        self._found = 0
        self._kept: dict[Severity, list[tuple[int, Finding, str]]] = {severity: [] for severity in Severity}

    def add(self, file: FileReport) -> None:
        artifact = _artifact_location(file.path)
        self._artifacts[artifact["uri"]] = artifact
        for finding in file.findings:
            self._found += 1
            if len(kept := self._kept[finding.severity]) < _MOST_RESULTS:
                kept.append((self._found, finding, artifact["uri"]))

    def finish(self, tally: Tally) -> None:
        gravest = [entry for severity in Severity for entry in self._kept[severity]][:_MOST_RESULTS]
        ordered = gravest if len(gravest) > _MOST_SHOWN else sorted(gravest)
        results = [self._result(finding, uri) for _, finding, uri in ordered]
        rules = [_descriptor(code) for code in self._rule_indices]
        run = {
            "tool": {"driver": {"name": "jolt-assets", "version": __version__, "rules": rules}},
            "invocations": [_invocation(tally.failure, len(results), self._found - len(results))],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "artifacts": [{"location": artifact} for artifact in self._artifacts.values()],
            "results": results,
        }
        print(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}), file=self.stream)

    def _result(self, finding: Finding, uri: str) -> dict[str, Any]:
        physical = {"artifactLocation": self._artifacts[uri], "region": _region(finding)}
        place: dict[str, Any] = {"physicalLocation": physical}
        if finding.pointer:
            place["logicalLocations"] = [{"fullyQualifiedName": _unicode(finding.pointer)}]
        properties = {name: getattr(finding, name) for name in ("basis", "pointer", "key", "actual", "expected")}
        return {
            "ruleId": finding.code,
            "ruleIndex": self._rule_indices.setdefault(finding.code, len(self._rule_indices)),
            "level": finding.severity,
            "message": _message(full_text(finding)),
            "locations": [place],
            "properties": {name: _unicode(value) for name, value in properties.items() if value is not None}
            | origin_data(finding),
        }


def _invocation(failure: str | None, kept: int, left_out: int) -> dict[str, Any]:
    notifications = [{"level": "error", "message": _message(failure)}] if failure else []
    if left_out:
        text = f"Left out: {counted(left_out, 'finding')}, the least grave. --format json lists all."
        notifications.append({"level": "warning", "message": _message(text)})
    if kept > _MOST_SHOWN:
        text = f"GitHub shows the first {_MOST_SHOWN:,} results, the gravest, and not the other {kept - _MOST_SHOWN:,}."
        notifications.append({"level": "warning", "message": _message(text)})
    return {"executionSuccessful": not failure} | (
        {"toolExecutionNotifications": notifications} if notifications else {}
    )


def _region(finding: Finding) -> dict[str, int]:
    """The token that a finding points at. GitHub requires all four numbers, even in a file that has no lines."""
    line = finding.line or 1
    column = finding.column or 1
    token = _JSON_TOKEN.match(finding.source_line or "", finding.source_offset)
    return {
        "startLine": line,
        "startColumn": column,
        "endLine": line,
        "endColumn": column + len(token[0] if token else ""),
    }


def _descriptor(code: str) -> dict[str, Any]:
    rule = find_rule(code)
    return {
        "id": code,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(shorten(f"{rule.summary} {rule.explanation}", _LONGEST_DESCRIPTION)),
        "help": {**_message(rule.hint), "markdown": _without_placeholders(explain(code))},
        "defaultConfiguration": {"level": rule.severity},
    }


def _message(text: str) -> dict[str, str]:
    """Return text as a SARIF message, in which nothing is a link or a placeholder.

    `[text](target)` would be a link. Backslashes before the bracket are doubled, so that none undoes its escape.
    """
    unlinked = re.sub(r"(\\*)\]\(", r"\1\1\\](", text) if "](" in text else text
    return {"text": _without_placeholders(_unicode(unlinked))}


def _without_placeholders(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _unicode(text: str) -> str:
    """Escape each half of a surrogate pair, which strict JSON readers refuse."""
    return _SURROGATE.sub(lambda match: ascii(match[0])[1:-1], text)


def _artifact_location(path: str) -> dict[str, str]:
    relative = relative_path(path)
    if Path(relative).is_absolute():
        return {"uri": Path(relative).as_uri()}
    return {"uri": quote(os.fsencode(relative)), "uriBaseId": "%SRCROOT%"}
