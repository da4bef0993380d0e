"""Which problems a run reports, and how gravely."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from jolt_assets._base.config import Config
from jolt_assets._base.findings import Basis, FileReport, Finding, Severity
from jolt_assets._base.rule import Problem, Rule
from jolt_assets._check.rules.studio_schema import SCHEMA_VIOLATION

_NOT_CHECKED_HINT = "The upstream pages do not settle this. The default profile enforces it."


def file_report(
    path: Path, problems: Iterable[Problem], place: Callable[[Problem, str], Finding], config: Config
) -> FileReport:
    """Filter a file's problems, and place those that remain."""
    findings = []
    looks_foreign = False
    name = display_path(path)
    ignored: frozenset[str] | None = None
    for problem in problems:
        ignored = config.ignored_in(path) if ignored is None else ignored
        rule = problem.rule
        if rule.code in ignored or (config.select and rule.code not in config.select and not rule.essential):
            continue
        if config.profile == "default":
            looks_foreign |= problem.looks_foreign
        elif problem.basis is Basis.PROJECT and not rule.essential and rule is not SCHEMA_VIOLATION:
            message = f"not checked: {problem.message}"
            problem = problem._replace(rule=_as_note(rule), message=message, hint=_NOT_CHECKED_HINT, repair=None)
        findings.append(place(problem, name))
    findings.sort(key=lambda finding: (finding.line or 0, finding.column or 0))
    return FileReport(path=name, findings=tuple(findings), looks_foreign=looks_foreign)


def display_path(path: Path) -> str:
    """A path as reports give it: as the user wrote it, with forward slashes on every system."""
    return path.as_posix()


@cache
def _as_note(rule: Rule) -> Rule:
    return replace(rule, severity=Severity.NOTE)
