"""The findings of a build, and keeping them in the lock."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from jolt_assets._base.catalogue import find_rule
from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._base.findings import Finding
from jolt_assets._base.rule import ERROR, PROJECT, WARNING, Rule, Rules
from jolt_assets._project.building.project import Project, Task

RULES = Rules("Building")
MISSING_OUTPUT = RULES.define(
    "missing-output",
    ERROR,
    PROJECT,
    summary="A model has not been built, or a file that it gave is gone.",
    explanation="`build --check` reports it. The game would not find the asset.",
    hint="Run `jolt-assets build`, and commit the result with jolt-assets.lock.",
    essential=True,
)
EDITED_OUTPUT = RULES.define(
    "edited-output",
    ERROR,
    PROJECT,
    summary="A built file was edited by hand.",
    explanation="Building it again would wipe out the edit, so `build` leaves the file as it is. A change of layout, "
    "line ends or encoding is no edit.",
    hint="`jolt-assets build --adopt` moves the edits into the model's .toml, and `--force` discards them.",
    essential=True,
)
OUTPUT_CLASH = RULES.define(
    "output-clash",
    ERROR,
    PROJECT,
    summary="Two models would write the same file, or a file that `build` did not write is in the way.",
    explanation="Names that differ only in letter case are one file on Windows and macOS.",
    hint="Rename one of them, or give it a recipe with another output.",
    essential=True,
)
BUILD_FAILED = RULES.define(
    "build-failed",
    ERROR,
    PROJECT,
    summary="A model could not be built, for a reason outside it.",
    explanation="Examples are a read-only output, and a .blend without Blender. The other models are built "
    "all the same, and this one keeps its last good output.",
    hint="Put that right, and build again.",
    essential=True,
)
DAMAGED_LOCK = RULES.define(
    "damaged-lock",
    ERROR,
    PROJECT,
    summary="`jolt-assets.lock` has a merge conflict, or a line that can't be read.",
    explanation="`build --check` reports it. `build` reads both sides of a conflict, and keeps what matches the files.",
    hint="Run `jolt-assets build`, which mends it, and commit the result.",
    essential=True,
)
IDLE_RECIPE = RULES.define(
    "idle-recipe",
    WARNING,
    PROJECT,
    summary="A recipe's `source` matches no model.",
    explanation="A path starts at the config's folder. `*` stays within a folder, and `**` goes through those below.",
    hint="Correct the path, or remove the recipe.",
)
REBUILD = MISSING_OUTPUT.hint


def finding(rule: Rule | str, path: Path, message: str, hint: str = "", line: int | None = None) -> Finding:
    """Return a finding about a file. A rule of another layer is given by its code, which spares importing it."""
    rule = find_rule(rule) if isinstance(rule, str) else rule
    return rule.finding(path.as_posix(), message, hint, line)


def clash(task: Task, other: Task, path: Path) -> Finding:
    """Return the finding, on the first of two models, that both would write to a path."""
    if task.source == other.source:
        lines = sorted((task.recipe.line, other.recipe.line))
        message = f"the recipes on lines {lines[0]} and {lines[1]} would both write this model to {path.as_posix()}"
        hint = "Narrow one `source`. To convert one model differently, give it [options] in its own .toml."
        return finding(OUTPUT_CLASH, task.model, message, hint)
    message = f"{task.model.as_posix()} and {other.model.as_posix()} would both write {path.as_posix()}"
    return finding(OUTPUT_CLASH, task.model, message)


def failure(model: Path, error: Exception) -> Finding:
    """Return the finding for an exception that stopped the work on one model."""
    if isinstance(error, JoltAssetsError):
        return finding(BUILD_FAILED, model, error.message if error.context == str(model) else str(error))
    if isinstance(error, MemoryError):
        return finding(BUILD_FAILED, model, "there is not enough memory")
    if os.environ.get("JOLT_ASSETS_DEBUG"):
        raise error
    hint = "Please report it; JOLT_ASSETS_DEBUG=1 shows where it arose."
    return finding(BUILD_FAILED, model, f"internal fault, {error!r}", hint)


def crash(model: Path) -> Finding:
    """Return the finding for a model that killed the process that worked on it."""
    hint = "Close other programs, or simplify the model. If there is memory to spare, please report it."
    return finding(BUILD_FAILED, model, "the process that worked on it died, perhaps for lack of memory", hint)


def for_lock(project: Project, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return findings as the lock holds them: with its names for paths, and without the rules' usual hints."""
    return tuple(
        _respelt(found, project.name, "" if found.hint == _usual_hint(found.code) else found.hint) for found in findings
    )


def from_lock(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that `for_lock` was given."""
    return [
        _respelt(found, lambda name: project.path(name).as_posix(), found.hint or _usual_hint(found.code))
        for found in findings
    ]


def _respelt(found: Finding, spell: Callable[[str], str], hint: str) -> Finding:
    origin = found.origin and replace(found.origin, model=spell(found.origin.model))
    return replace(found, path=spell(found.path), origin=origin, hint=hint)


def _usual_hint(code: str) -> str:
    try:
        return find_rule(code).hint
    except JoltAssetsError:  # a later release's rule
        return ""
