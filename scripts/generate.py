"""Rewrites the files that are generated from the code: `python -m scripts.generate`. Tests fail while one is stale."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import jolt_assets
from jolt_assets._base.catalogue import CATALOGUE, rules_by_topic
from jolt_assets._base.reference import rule_reference
from jolt_assets._base.rule import Rule, Rules
from jolt_assets._format.jsontext.formatting import format_json
from scripts.command_reference import command_reference

ROOT = Path(__file__).parents[1]
_TOPICS = (
    "Files and JSON",
    "Fields",
    "Values",
    "The document",
    "Ids and keys",
    "Bodies",
    "Shapes",
    "Controls",
    "Detents",
    "Joints",
    "Conveyors",
    "References",
    "Mass and inertia",
    "A team's own schema",
    "Buffers",
    "Convex hulls",
    "Meshes",
    "Height fields",
    "Converting",
    "glTF physics",
    "Fit",
    "Cooking",
    "Building",
    "Verifying",
    "Scenarios",
    "What a scenario names",
)


def generated_files() -> Iterator[tuple[Path, str]]:
    """Yield each file and its text. The rule reference is made from the catalogue on disk, so that comes first."""
    yield ROOT / "src" / "jolt_assets" / "_base" / CATALOGUE.name, _catalogue()
    rules_by_topic.cache_clear()
    yield ROOT / "docs" / "rules.md", rule_reference()
    yield ROOT / "docs" / "commands.md", command_reference()
    for version in (1, 2, 3):
        yield ROOT / "schemas" / f"jolt-asset-v{version}.schema.json", format_json(jolt_assets.json_schema(version))
    yield ROOT / "schemas" / "jolt-scenario-v1.schema.json", format_json(jolt_assets.scenario_schema())


def _catalogue() -> str:
    topics: dict[str, list[Rule]] = {topic: [] for topic in _TOPICS}
    for rules in _defined_rules():
        topics[rules.topic] += rules
    return format_json({topic: list(map(asdict, rules)) for topic, rules in topics.items()})


def _defined_rules() -> Iterator[Rules]:
    for top in (ROOT / "src", ROOT / "runtime"):
        for parts in sorted(path.relative_to(top).with_suffix("").parts for path in top.rglob("*.py")):
            if "\nRULES = Rules(" in top.joinpath(*parts).with_suffix(".py").read_text(encoding="utf-8"):
                yield import_module(".".join(parts).removesuffix(".__init__")).RULES


if __name__ == "__main__":
    for path, text in generated_files():
        path.write_bytes(text.encode())
