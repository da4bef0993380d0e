"""Findings as the add-on lists them: by object, and with the fix that it can apply."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from jolt_assets import Finding, ObjectOutcome
from jolt_assets._addon.toolkit import PREFIX, UNMARKED, owner_names, without_mark

_ABOUT_OBJECT = re.compile(r'"(.*?)": ', re.DOTALL)  # as `convert` begins such a message


def listed_findings(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [_listed(finding) for finding in findings]


def unmarked_meshes(outcomes: Collection[ObjectOutcome]) -> list[str]:
    """Return the meshes that are left out for want of a mark, and that no collider is named after."""
    served = {name for one in outcomes if one.became for name in (without_mark(one.name), *owner_names(one.name))}
    return [one.name for one in outcomes if one.reason == UNMARKED and one.name not in served]


def _listed(finding: Finding) -> dict[str, Any]:
    origin, message, hint = finding.origin, finding.message, finding.hint
    name = origin.object if origin else None
    if not origin and (named := _ABOUT_OBJECT.match(message)):
        name, message = named[1], message[named.end() :]
    if finding.path.endswith(".toml"):
        message = f"in the model's .toml{f', line {finding.line}' if finding.line else ''}: {message}"
    changes = origin.changes if origin else ()
    if any(change.is_tuned for change in changes):
        changes, hint = (), f"{hint} The model's .toml sets this, so change it there."
    fix = [
        {
            "object": change.object,
            "property": change.property and change.property.removeprefix(PREFIX),
            "value": change.value,
            "shown": f"{change.property} = {json.dumps(change.value)}" if change.property else _step(change.value),
        }
        for change in changes
    ]
    # A message may begin with a property or a key, whose spelling must stay.
    sentence = message if "_" in message.partition(" ")[0] else message[:1].upper() + message[1:]
    return {
        "code": finding.code,
        "severity": finding.severity.value,
        "message": sentence,
        "hint": hint,
        "object": name or "",
        "fix": fix,
    }


def _step(metres: list[float]) -> str:
    return "Move it " + " and ".join(
        f"{part:g} m along {axis}" for axis, part in zip("XYZ", metres, strict=True) if part
    )
