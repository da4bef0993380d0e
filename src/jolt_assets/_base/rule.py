"""Rules, and the problems that their checks find."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from jolt_assets._base.findings import Basis, Finding, Severity

JsonPath: TypeAlias = tuple[str | int, ...]

ERROR = Severity.ERROR
WARNING = Severity.WARNING
NOTE = Severity.NOTE
UPSTREAM = Basis.UPSTREAM
ENGINE = Basis.ENGINE
PROJECT = Basis.PROJECT


class Repair(NamedTuple):
    """A change that keeps the document's meaning: set the value at a path."""

    path: JsonPath
    value: Any


class Problem(NamedTuple):
    """A finding before it has a file, a line and a profile."""

    rule: Rule
    path: JsonPath
    message: str
    actual: str | None
    expected: str | None
    hint: str
    basis: Basis
    repair: Repair | None = None
    at_name: bool = False
    """Whether to point at the field's name rather than at its value."""
    offset: int | None = None
    """Where in the text it is, if the path does not say."""
    looks_foreign: bool = False
    """Whether another tool's format would explain it better than a mistake."""


Problems: TypeAlias = Iterator[Problem]


@dataclass(frozen=True, eq=False)
class Rule:
    """One kind of finding. `explain` and the rule reference print these texts."""

    code: str
    severity: Severity
    bases: tuple[Basis, ...]
    """Whose rule it is, with the usual basis first. It has several if the basis depends on the field."""
    summary: str
    explanation: str
    hint: str
    example: tuple[str, str] | None = None
    """A fragment that breaks the rule, and the same mended."""
    fixable: bool = False
    essential: bool = False
    """Whether it is reported despite `select` and the profile, because a file that breaks it goes unchecked."""

    def at(
        self,
        path: JsonPath,
        message: str,
        actual: str | None = None,
        expected: str | None = None,
        *,
        hint: str = "",
        basis: Basis | None = None,
        repair: Repair | None = None,
        at_name: bool = False,
        offset: int | None = None,
        looks_foreign: bool = False,
    ) -> Problem:
        hint = hint or self.hint
        basis = basis or self.bases[0]
        return Problem(self, path, message, actual, expected, hint, basis, repair, at_name, offset, looks_foreign)

    def finding(self, path: str, message: str, hint: str = "", line: int | None = None, pointer: str = "") -> Finding:
        """Return a finding about a whole file or line. For a value of a document, use `at`."""
        return Finding(
            code=self.code,
            severity=self.severity,
            basis=self.bases[0],
            message=message,
            hint=hint or self.hint,
            path=path,
            pointer=pointer,
            line=line,
            column=line and 1,
        )


class Rules(list[Rule]):
    """The rules that one module defines, under the heading that the rule reference gives them."""

    def __init__(self, topic: str) -> None:
        super().__init__()
        self.topic = topic

    def define(
        self,
        code: str,
        severity: Severity,
        *bases: Basis,
        summary: str,
        explanation: str,
        hint: str,
        example: tuple[str, str] | None = None,
        fixable: bool = False,
        essential: bool = False,
    ) -> Rule:
        self.append(Rule(code, severity, bases, summary, explanation, hint, example, fixable, essential))
        return self[-1]
