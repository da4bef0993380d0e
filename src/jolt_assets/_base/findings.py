"""What every stage reports, and the results that hold it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from jolt_assets._base.wording import format_inline, listed


class Severity(StrEnum):
    """How much a finding matters. Errors fail a run, warnings fail a strict one, notes never do."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Basis(StrEnum):
    """Whose rule a finding rests on."""

    UPSTREAM = "upstream"
    """The GameMaker extension's documentation states it."""
    ENGINE = "engine"
    """Jolt rejects it, or silently changes it."""
    PROJECT = "project"
    """jolt-assets defines it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PropertyChange:
    """One step of a cure, as it is made in the model."""

    object: str
    property: str | None
    """A custom property, such as `jolt_mass`. None stands for moving the object."""
    value: Any = field(hash=False)
    """What to set the property to, as JSON data, or the metres to move by along Blender's X, Y and Z."""
    is_tuned: bool = False
    """Whether it has to be made in the model's `.toml`: that sets the property, or the model can hold none."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelOrigin:
    """Where in a model a finding of a converted asset comes from."""

    model: str
    object: str | None = None
    property: str | None = None
    """The custom property that gives the value which the finding points at, or else the first that it advises."""
    changes: tuple[PropertyChange, ...] = ()
    """The cure that was tried and is advised. It is empty if there is none, or if no property expresses it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One problem, where it is, and the way out."""

    code: str
    severity: Severity
    basis: Basis
    message: str
    hint: str = ""
    """What to change."""
    path: str = ""
    pointer: str = ""
    """A JSON Pointer to the value; for a missing field, to the object that lacks it."""
    line: int | None = None
    """The line number, counted from 1. None in a binary file."""
    column: int | None = None
    """The column, counted from 1 in Unicode code points."""
    key: str | None = None
    """The key of the nearest enclosing record that has one."""
    actual: str | None = None
    expected: str | None = None
    fixable: bool = False
    """Whether `fix` repairs it."""
    source_line: str | None = None
    """The text around the finding, cut short if the line is long."""
    source_offset: int = 0
    """Where in `source_line` the finding's column falls."""
    origin: ModelOrigin | None = None
    """Its place in the model, which `verify` knows for an asset that `build` wrote."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A value that `verify --fix` has set, or would set."""

    code: str
    """The code of the finding that it cures."""
    pointer: str
    key: str | None
    """The key of the nearest enclosing record that has one."""
    line: int
    column: int
    old: Any
    """The value before, as JSON data. It is the default if the field was left out, and None if there is no default."""
    new: Any
    is_written: bool
    """Whether the file has the new value."""
    tuning: str | None = None
    """The model's `.toml`, which gets the value too, if `build` wrote the asset."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialSummary:
    """The records of an asset that had one kind of trial, or that did not have it for one reason."""

    name: str
    action: str
    """What the trial does to a record."""
    why_not: str | None = None
    """The reason why these records did not have it, or None if they did."""
    count: int = 0
    records: tuple[tuple[str, str | None], ...] = ()
    """The JSON Pointer and the key of each of the first 20 records."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FileReport:
    """The findings of one file, in the order of its text."""

    path: str
    findings: tuple[Finding, ...] = ()
    reported_on: str | None = None
    """The document that carries this file's findings, if this is a buffer that was found in a folder."""
    looks_foreign: bool = False
    """Whether another tool seems to have written it, so that the upstream profile would suit."""
    trials: tuple[TrialSummary, ...] = ()
    """What `verify` tried on this asset, and what it did not."""
    changes: tuple[Change, ...] = ()
    """The values that `mend` has set, or would set."""
    diff: str = ""
    """Those changes as a unified diff."""

    def passes(self, *, strict: bool = False) -> bool:
        """Return whether the file has no error, nor a warning if `strict`."""
        failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
        return not any(finding.severity in failing for finding in self.findings)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The result of a run over any number of files."""

    files: tuple[FileReport, ...]
    strict: bool = False

    @property
    def findings(self) -> list[Finding]:
        """The findings of all files."""
        return [finding for file in self.files for finding in file.findings]

    @property
    def ok(self) -> bool:
        """Whether there is no error, nor a warning in a strict run."""
        return all(file.passes(strict=self.strict) for file in self.files)


def origin_details(origin: ModelOrigin) -> list[tuple[str, str]]:
    """Return, each with its label, a finding's place in the model and what to change there."""
    place = [origin.model, origin.object and f'object "{origin.object}"', origin.property]
    steps = [_in_words(change, origin.model) for change in origin.changes]
    return [("model", ", ".join(filter(None, place))), ("change", listed(steps, "and"))]


def _in_words(change: PropertyChange, model: str) -> str:
    value = format_inline(change.value)
    if change.property is None:
        return f'move "{change.object}" by {value} m along Blender\'s X, Y and Z'
    place = f" in {Path(model).name}.toml" if change.is_tuned else ""
    return f'set {change.property} of "{change.object}" to {value}{place}'
