"""The exceptions of the library."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from jolt_assets._base.findings import Finding, Severity

_ERRORS_IN_MESSAGE = 10


class JoltAssetsError(Exception):
    """The base of all our errors: a stable `code`, a `message`, and the `context` it arose in."""

    def __init__(self, code: str, message: str, context: str = "") -> None:
        super().__init__(code, message, context)
        self.code = code
        self.message = message
        self.context = context

    def __str__(self) -> str:
        return f"{self.context}: {self.message}" if self.context else self.message


class InputError(JoltAssetsError):
    """The work could not be done: a missing path, a bad option or config, a file that can't be written."""


class InvalidAssetError(JoltAssetsError):
    """An asset has errors. `findings` holds them all, with its warnings."""

    def __init__(self, findings: Iterable[Finding], context: str = "") -> None:
        self.findings = tuple(findings)
        errors = [finding for finding in self.findings if finding.severity is Severity.ERROR]
        lines = [f"{len(errors)} error{'' if len(errors) == 1 else 's'}"]
        for error in errors[:_ERRORS_IN_MESSAGE]:
            place = f"line {error.line}, " if error.line else ""
            lines.append(f"  {place}{error.pointer or 'top level'}: {error.message} [{error.code}]")
        super().__init__("invalid-asset", "\n".join(lines), context)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.findings, self.context)
