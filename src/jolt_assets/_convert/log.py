"""The findings of one conversion, and what became of each object."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from jolt_assets._base.findings import Finding, Severity
from jolt_assets._base.rule import PROJECT, WARNING, Problem, Rule, Rules
from jolt_assets._convert.result import ObjectOutcome
from jolt_assets._convert.tuning.file import Tuning
from jolt_assets._convert.tuning.placing import place_in_tuning
from jolt_assets._convert.tuning.tables import Setting

if TYPE_CHECKING:
    from jolt_assets._convert.documents.assemble import Assembly

Entry: TypeAlias = tuple[Rule, str, str]
"""A finding's rule, message and hint, without the object that it is about."""

RULES = Rules("Converting")
NOT_CONVERTED = RULES.define(
    "not-converted",
    WARNING,
    PROJECT,
    summary="Something that seems meant for physics is left out.",
    explanation="Examples are a marked object with no faces, a body with no collider, a kind of constraint that has "
    "no joint, a physics setting of Blender's that is not carried over, and a linked file that is missing.",
    hint="Check that the asset does not need it.",
)


def quoted(name: str) -> str:
    """Return an object's name in full, so that it can be searched for in Blender."""
    return f'"{name}"'


class Log:
    """Collects everything, so that one run reports all of a file's mistakes."""

    def __init__(self, source: str, ignored: Container[str], tuning: Tuning | None = None) -> None:
        self.tuning = tuning or Tuning(Path())
        self.tuned: dict[str, dict[str, Setting]] = {}
        """The properties that each object has from the model's `.toml`."""
        self.shown_as: dict[str, str] = {}
        """For each object that a reader split off another, the label of that other, which the artist can find."""
        self.assemblies: list[Assembly] = []
        """Each document as it was put together, even if an error keeps it from being written."""
        self._source = source
        self._ignored = ignored
        self._findings: list[tuple[str, Finding]] = []
        self._outcomes: dict[str, ObjectOutcome] = {}
        self.failed: set[str | None] = set()
        """The objects that have an error, and None if the whole file has one."""
        if any(finding.severity is Severity.ERROR for finding in self.tuning.findings):
            self.failed.add(None)
        self._recorded: list[Entry] | None = None

    @property
    def has_errors(self) -> bool:
        return bool(self.failed)

    @contextmanager
    def recording(self) -> Iterator[list[Entry]]:
        """Collect what is reported within the block, as well as logging it."""
        self._recorded = []
        try:
            yield self._recorded
        finally:
            self._recorded = None

    def report(
        self, rule: Rule, name: str | None, message: str, hint: str = "", *, line: int | None = None, pointer: str = ""
    ) -> None:
        """Add a finding about the object of that name, or about the whole file. An error can't be ignored."""
        if self._recorded is not None:
            self._recorded.append((rule, message, hint))
        if rule.severity is Severity.ERROR:
            self.failed.add(name)
        name = name and self.shown_as.get(name, name)
        message = message if name is None else f"{quoted(name)}: {message}"
        self._findings.append((name or "", rule.finding(self._source, message, hint, line, pointer)))

    def problem(self, problem: Problem, name: str | None) -> None:
        """Pass on what validating or cooking found."""
        self.report(problem.rule, name, problem.message, problem.hint)

    def used(self, name: str, became: str, reason: str) -> None:
        self._outcomes[name] = ObjectOutcome(name=name, became=became, reason=reason)

    def skipped(self, name: str, reason: str) -> None:
        self._outcomes[name] = ObjectOutcome(name=name, became=None, reason=reason)

    def findings(self) -> tuple[Finding, ...]:
        """Return the findings: those about the whole model, then object by object, then those on its `.toml`."""
        findings = place_in_tuning(sorted(self._findings, key=lambda entry: entry[0]), self.tuning, self.tuned)
        shown = (one for one in findings if one.severity is Severity.ERROR or one.code not in self._ignored)
        return tuple(dict.fromkeys(shown))

    def outcomes(self) -> tuple[ObjectOutcome, ...]:
        for name, whole in self.shown_as.items():
            if outcome := self._outcomes.pop(name, None):
                self._outcomes[whole] = replace(outcome, name=whole)
        for name in filter(None, self.failed):
            self.skipped(self.shown_as.get(name, name), "it has an error")
        return tuple(outcome for _, outcome in sorted(self._outcomes.items()))
