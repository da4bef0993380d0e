"""What the reporters share."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TextIO

from jolt_assets import FileReport, Finding, Severity
from jolt_assets._base.findings import origin_details
from jolt_assets._base.wording import counted

PROFILE_ADVICE = (
    "Another tool seems to have written {}. For the upstream add-on's files use --profile upstream, "
    "which enforces only what upstream and Jolt require."
)


@dataclass
class Tally:
    """The counts of a run."""

    files: int = 0
    failed_files: int = 0
    fixable: int = 0
    unwritten_changes: int = 0
    severities: Counter[Severity] = field(default_factory=Counter)
    foreign_files: list[str] = field(default_factory=list)
    failure: str | None = None
    """Why the run could not be completed."""

    @property
    def ok(self) -> bool:
        return not (self.failed_files or self.unwritten_changes or self.failure)

    def add(self, file: FileReport, *, strict: bool = False) -> None:
        self.files += 1
        self.failed_files += not file.passes(strict=strict)
        self.unwritten_changes += sum(not change.is_written for change in file.changes)
        self.fixable += sum(finding.fixable for finding in file.findings)
        self.severities.update(finding.severity for finding in file.findings)
        if file.looks_foreign:
            self.foreign_files.append(file.path)

    def findings_in_words(self) -> str:
        counts = [counted(self.severities[severity], severity) for severity in Severity if self.severities[severity]]
        return ", ".join(counts) or "no findings"

    def in_words(self) -> str:
        return f"Checked {counted(self.files, 'file')}: {self.findings_in_words()}."

    def profile_advice(self) -> str | None:
        if not self.foreign_files:
            return None
        first, *others = self.foreign_files
        return PROFILE_ADVICE.format(f"{first} and {counted(len(others), 'other file')}" if others else first)


class Reporter(ABC):
    """Writes one format of report. It is given each file in turn, and then the totals."""

    def __init__(self, stream: TextIO, strict: bool) -> None:
        self.stream = stream
        self.strict = strict

    @abstractmethod
    def add(self, file: FileReport) -> None: ...

    @abstractmethod
    def finish(self, tally: Tally) -> None: ...


def location(finding: Finding) -> str:
    """Return a finding's `path:line:column`, which editors and terminals turn into a link."""
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}:{finding.column}"


def details(finding: Finding) -> list[tuple[str, str]]:
    """What a finding says besides its message, with labels."""
    where = [finding.pointer, finding.key and f"key {finding.key}"]
    values = finding.actual or ""
    if finding.expected:
        values += f"; expected {finding.expected}"
    hint = f"{finding.hint} (`jolt-assets fix` does this.)" if finding.fixable else finding.hint
    labelled = [("at", ", ".join(filter(None, where))), ("found", values), ("fix", hint)]
    labelled += origin_details(finding.origin) if finding.origin else []
    return [(label, text) for label, text in (*labelled, ("basis", finding.basis)) if text]


def origin_data(finding: Finding) -> dict[str, Any]:
    """Return a finding's `origin` as a field of JSON, or nothing if it is not known."""
    return {"origin": asdict(finding.origin)} if finding.origin else {}


def full_text(finding: Finding) -> str:
    return "\n".join([finding.message, *(f"{label}: {text}" for label, text in details(finding))])


def relative_path(path: str) -> str:
    """A path as CI services match it to the repository's: from the current folder, with no link or `..`."""
    here = Path.cwd()
    for file, root in ((os.path.realpath(path), os.path.realpath(here)), (os.path.abspath(path), here)):
        if Path(file).is_relative_to(root):
            return Path(file).relative_to(root).as_posix()
    return Path(os.path.normpath(path)).as_posix()
