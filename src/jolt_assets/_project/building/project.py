"""A project: its config, and the models that its recipes name."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.config import CONFIG_NAME, Config, find_config
from jolt_assets._base.config_file import read_settings
from jolt_assets._base.errors import InputError
from jolt_assets._base.formats import DEFAULT_UP, is_scenario
from jolt_assets._base.inputs import schema_files, used_by_document
from jolt_assets._base.patterns import split_pattern
from jolt_assets._base.recipes import Recipe
from jolt_assets._check.discovery import files_matching
from jolt_assets._project.building.digests import Digests, value_digest
from jolt_assets._project.building.lock import LOCK_NAME, Entry, name_in


class Task(NamedTuple):
    """A model to build. `source` and `target` are spelt as in the lock."""

    source: str
    target: str
    model: Path
    recipe: Recipe
    id_name: str | None = None
    """What its ids come from in place of its file name. `with_id_names` chooses it."""

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.target

    def blank_entry(self) -> Entry:
        """Return the entry of a build of this model that has not begun."""
        return Entry(source=self.source, target=self.target, id_name=self.id_name)


class Plan(NamedTuple):
    """What the recipes ask for."""

    tasks: list[Task]
    idle: list[tuple[Recipe, str]]
    """Each source pattern that matches no model."""


def config_file(place: Path) -> Path:
    """Return `place` if it is a file, or else the nearest config above it. Raises InputError if there is none."""
    if os.path.isfile(place):
        return place
    if not os.path.isdir(place):
        raise InputError("path-not-found", "there is no such config or folder", str(place))
    if found := find_config(Path(os.path.abspath(place))):
        return found
    message = f"found no {CONFIG_NAME} in this folder or above it. `jolt-assets init` writes one"
    raise InputError("bad-config", message, os.path.abspath(place))


class Project:
    """A config with its recipes, and the state of its inputs as one build sees them. Raises InputError."""

    def __init__(self, file: Path, config: Config | None = None) -> None:
        self.root = from_here(file.parent)
        self.file = self.root / file.name
        from_file = Config.load(self.file)  # whose errors name the file
        self.config = config or from_file
        self.recipes: list[Recipe] = read_settings(self.file).get("build", [])
        if not (self.recipes or os.path.lexists(self.root / LOCK_NAME)):  # the last recipe may have left orphans
            message = 'there is no recipe. Add a table [[build]] with, say, source = "art/*.glb" and output = "assets"'
            raise InputError("bad-config", message, str(self.file))
        self.digests = Digests(self.root)
        self._scenarios: dict[str, dict[str | None, list[str]]] = {}

    def path(self, name: str) -> Path:
        """Return the path, from the current folder, of a name in the lock."""
        return Path(os.path.normpath(os.path.join(self.root, name)))

    def name(self, path: Path | str) -> str:
        """Return the lock's name for a path."""
        return name_in(self.root, path)

    def holds(self, name: str) -> bool:
        """Return whether a name is that of a file inside the project, and neither it nor a link above leads out."""
        path = self.path(name)
        return not os.path.islink(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.root))

    def plan(self) -> Plan:
        """Return a task for each model of each recipe, in the config's order and then by name."""
        plan = Plan([], [])
        for recipe in self.recipes:
            found = {pattern: list(self._tasks(recipe, pattern)) for pattern in recipe.sources}
            plan.idle.extend((recipe, pattern) for pattern, tasks in found.items() if not tasks)
            by_source = {task.source: task for tasks in reversed(found.values()) for task in tasks}
            plan.tasks.extend(task for _, task in sorted(by_source.items()))
        return plan

    def settings_digest(self, task: Task, documents: Iterable[str]) -> str:
        """Return a digest of what in the config bears on a model's documents and their findings."""
        if not self.config.per_path_ignores:
            return self._common_settings
        ignored = [self.config.ignored_in(path) for path in (task.model, *map(self.path, sorted(documents)))]
        if all(codes == set(self.config.ignore) for codes in ignored):
            return self._common_settings
        return value_digest([self._common_settings, *map(sorted, ignored)])

    def trials_digest(self, task: Task, documents: Iterable[str]) -> str:
        """Return a digest of what `verify` and `check-fit` go by besides the documents. Empty if neither is wanted."""
        if not (task.recipe.verify or task.recipe.check_fit):
            return ""
        facts: list[object] = [task.recipe.verify, task.recipe.check_fit]
        for name in sorted(documents) if task.recipe.verify else ():
            facts += (self.config.acceleration_of(self.path(name)), self.config.tilt_of(self.path(name)))
            facts += ([scenario, self.digests.of(scenario)] for scenario in self.scenarios_of(name))
        return value_digest(facts)

    def scenarios_of(self, document: str) -> list[str]:
        """Return the scenarios that name a document, and those beside it that are too broken to name any."""
        folder = posixpath.dirname(document)
        if folder not in self._scenarios:
            self._scenarios[folder] = {}
            for path in filter(is_scenario, sorted(self.path(folder).glob("[!.]*"))):
                asset = next(map(self.name, filter(os.path.isfile, used_by_document(path))), None)
                if not self.config.excludes(path):
                    self._scenarios[folder].setdefault(asset, []).append(self.name(path))
        return [*self._scenarios[folder].get(document, ()), *self._scenarios[folder].get(None, ())]

    @cached_property
    def _common_settings(self) -> str:
        config = self.config
        schemas = [self.digests.of(self.name(path)) for path in schema_files(config)]
        return value_digest([config.profile, config.mirror_x, sorted(config.select), sorted(config.ignore), schemas])

    def _tasks(self, recipe: Recipe, pattern: str) -> Iterator[Task]:
        top, parts = split_pattern(os.path.normpath(os.path.join(self.root, pattern)))
        if os.path.isdir(top):
            *folders, last = parts or ("**",)
            models = files_matching(top, (*folders, _with_any_case_of_ending(last)))
            if not self.config.excludes(top):  # a folder that a recipe names is meant, though `validate` skips it
                models = [model for model in models if not self.config.excludes(model)]
        else:
            models = [top] if not parts and os.path.lexists(top) else []
            top = top.parent
        is_one_file = recipe.output.lower().endswith(".json")
        places: dict[str, tuple[str, str]] = {}
        for model in models:
            folder, name = os.path.split(model)
            if os.path.splitext(name)[1].lower() in DEFAULT_UP:
                if folder not in places:
                    below = "" if is_one_file else os.path.relpath(folder or os.curdir, top)
                    places[folder] = self.name(model.parent), self.name(self.root / recipe.output / below)
                source, target = places[folder]
                yield Task(posixpath.normpath(f"{source}/{unicodedata.normalize('NFC', name)}"), target, model, recipe)


def _with_any_case_of_ending(part: str) -> str:
    """Return a pattern such as `*.glb` so that it matches `CRATE.GLB` on every system, as it does on Windows."""
    ending = re.search(r"(?<=\.)[A-Za-z]+$", part)
    if not ending or "*" not in part:
        return part
    return part[: ending.start()] + "".join(f"[{letter.lower()}{letter.upper()}]" for letter in ending[0])


def from_here(path: Path) -> Path:
    """Return a path as messages should name it: from the current folder if either holds the other."""
    path, here = Path(os.path.abspath(path)), Path.cwd()
    return Path(os.path.relpath(path)) if path.is_relative_to(here) or here.is_relative_to(path) else path
