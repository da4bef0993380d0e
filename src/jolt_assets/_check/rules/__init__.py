"""The rules. Each stands in one module with its check, its messages and its explanation."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from jolt_assets._base.rule import Rule

# Modules are imported on demand, since those for geometry need numpy. The order is that of the reference.
TOPICS = {
    "files": "Files and JSON",
    "structure": "Fields",
    "values": "Values",
    "document": "The document",
    "identity": "Ids and keys",
    "bodies": "Bodies",
    "primitives": "Shapes",
    "controls": "Controls",
    "detents": "Detents",
    "joints": "Joints",
    "conveyors": "Conveyors",
    "references": "References",
    "inertia": "Mass and inertia",
    "studio_schema": "A team's own schema",
    "buffers": "Buffers",
    "hulls": "Convex hulls",
    "meshes": "Meshes",
    "heightfields": "Height fields",
    "conversion": "Converting",
    "gltf": "glTF physics",
    "cooking": "Cooking",
    "trials": "Verifying",
    "scenarios": "Scenarios",
    "scenario_targets": "What a scenario names",
}


def rules_of(topic: str) -> list[Rule]:
    """The rules that a module defines; it may use those of others too."""
    module = import_module(f"{__name__}.{topic}")
    return list(module.RULES)


def all_rules() -> Iterator[Rule]:
    for topic in TOPICS:
        yield from rules_of(topic)


def find_rule(code: str) -> Rule:
    """The rule with a code. Raises InputError, with the nearest code, if there is none."""
    from jolt_assets._base.errors import InputError
    from jolt_assets._base.wording import did_you_mean, show

    for rule in all_rules():
        if rule.code == code:
            return rule
    suggestion = did_you_mean(code, (rule.code for rule in all_rules()))
    message = f"there is no rule {show(code)}. {suggestion}`jolt-assets explain` lists them all."
    raise InputError("unknown-rule", message)
