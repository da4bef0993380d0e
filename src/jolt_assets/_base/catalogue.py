"""Every rule, for `explain`, the config and the reporters.

A rule is defined beside its check, which may need numpy or the runtime. So these read `catalogue.json`, which
`python -m scripts.generate` writes from the definitions.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jolt_assets._base.errors import InputError
from jolt_assets._base.findings import Basis, Severity
from jolt_assets._base.rule import Rule
from jolt_assets._base.wording import did_you_mean, show

CATALOGUE = Path(__file__).with_suffix(".json")


@cache
def rules_by_topic() -> dict[str, list[Rule]]:
    """Return the rules under each heading, in the order of the reference."""
    return {topic: list(map(_rule, entries)) for topic, entries in json.loads(CATALOGUE.read_bytes()).items()}


def all_rules() -> Iterator[Rule]:
    """Yield every rule, in the order of the reference."""
    for rules in rules_by_topic().values():
        yield from rules


def find_rule(code: str) -> Rule:
    """Return the rule with a code. Raises InputError, with the nearest code, if there is none."""
    for rule in all_rules():
        if rule.code == code:
            return rule
    suggestion = did_you_mean(code, (rule.code for rule in all_rules()))
    message = f"there is no rule {show(code)}. {suggestion}`jolt-assets explain` lists them all."
    raise InputError("unknown-rule", message)


def _rule(entry: dict[str, Any]) -> Rule:
    entry["severity"] = Severity(entry["severity"])
    entry["bases"] = tuple(map(Basis, entry["bases"]))
    return Rule(**entry)
