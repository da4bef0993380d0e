"""Finding the models that would write the same file, where that is known before converting them."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from jolt_assets._convert.documents.output import document_path
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._cook.plan import portable_identity
from jolt_assets._project.building.findings import clash
from jolt_assets._project.building.ledger import Ledger
from jolt_assets._project.building.project import Project
from jolt_assets._project.building.survey import Model
from jolt_assets._scene.names import file_stem


def stop_clashing(project: Project, ledger: Ledger, models: list[Model]) -> None:
    """Give a finding to each model that is new to the lock and would write another's document."""
    writers: dict[str, list[tuple[Model, Path]]] = defaultdict(list)
    for model in models:
        task = model.task
        if entry := ledger.entries.get(task.key):
            paths = [] if model.is_stale else list(map(project.path, entry.documents))
        elif (task.recipe.options | read_tuning(task.model).options).get("split"):
            paths = []
        else:
            paths = [document_path(project.path(task.target), file_stem(task.model.stem))]
        for path in paths:
            writers[portable_identity(path)].append((model, path))
    for rivals in writers.values():
        for model, path in rivals:
            other = next((other for other, _ in rivals if other is not model), None)
            if other and model.is_stale:
                model.findings.append(clash(model.task, other.task, path))
