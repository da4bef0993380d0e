"""The files that `build --watch` looks at."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jolt_assets._base.errors import InputError
from jolt_assets._base.inputs import schema_files
from jolt_assets._project.building.lock import read_lock
from jolt_assets._project.building.project import Project
from jolt_assets._project.watch import Inputs


def build_inputs(config_file: Path, known: Inputs) -> Iterator[Path]:
    """Yield a config, and every file that its recipes' results rest on."""
    yield config_file
    with suppress(InputError):  # the build says what is wrong
        project = Project(config_file)
        yield from schema_files(project.config)
        entries = {entry.key: entry for entry in read_lock(project.root).entries}
        for task in project.plan().tasks:
            yield from known.of_model(task.model)
            if entry := entries.get(task.key):
                yield from map(project.path, entry.inputs)  # only Blender can tell what a .blend links
                for document in entry.documents if task.recipe.verify else ():
                    yield from map(project.path, project.scenarios_of(document))
