"""Cures with a margin: a cured record must pass a harder examination than the one that found its fault."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, TypeVar

from pydantic import BaseModel

from jolt_assets._base.rule import JsonPath
from jolt_assets_runtime._verify.checks import Check, Fault, Subject, Verdict, diagnose

WEAKER: Final = 0.85
STRONGER: Final = 1.15
_POWERS: Final = ("speed", "max_effort", "max_force", "max_torque")

Powered = TypeVar("Powered", bound=BaseModel)


def diagnose_with_margin(
    path: JsonPath,
    subject: Subject,
    examine: Callable[[Subject], Check[Fault | None]],
    confirm: Callable[[Subject, Fault], Check[Fault | None]],
) -> Check[list[Verdict]]:
    """Diagnose a subject, and judge its cures with `confirm`, which gets the cured subject and the fault to cure."""
    found: list[Fault] = []

    def examine_or_confirm(variant: Subject) -> Check[Fault | None]:
        if found:
            return (yield from confirm(variant, found[0]))
        if fault := (yield from examine(variant)):
            found.append(fault)
        return fault

    return diagnose(path, subject, examine_or_confirm)


def scaled(power: Powered, factor: float) -> Powered:
    """Return a motor, drive or detent with its speed, its effort and its stiffness multiplied by a factor."""
    fields = vars(power)
    changes: dict[str, float] = {name: fields[name] * factor for name in _POWERS if name in fields}
    if "frequency" in fields:
        changes["frequency"] = fields["frequency"] * math.sqrt(factor)
    return power.model_copy(update=changes)
