"""`build --adopt`, and what it shares with the cures of `verify`: one built model and its `.toml`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, read_if_present
from jolt_assets._base.inputs import tuning_path
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import unchanged
from jolt_assets._convert.steps import Draft, draft_conversion
from jolt_assets._convert.tuning.file import Tuning
from jolt_assets._project.building.converting import Dumps, read_in_blender
from jolt_assets._project.building.edits import HandEdit, parsed
from jolt_assets._project.building.findings import failure
from jolt_assets._project.building.ledger import Ledger
from jolt_assets._project.building.project import Project
from jolt_assets._project.building.survey import Model
from jolt_assets._project.tuning.adoption import Adoption, Data, Edited
from jolt_assets._scene.blender_process import reusing


class Tuner:
    """Works out a built model's new `.toml`. `dumps` has what Blender read, if the model needs it."""

    def __init__(self, project: Project, ledger: Ledger, model: Model, dumps: Dumps) -> None:
        self._project = project
        self._task = model.task
        self._id_name = ledger.entries[model.task.key].id_name
        self._documents = ledger.entries[model.task.key].documents
        self._dumps = dumps.get(model.task.key, {})
        self.path = tuning_path(model.task.model)
        self.content = read_if_present(self.path)

    def edited(self, path: Path, data: Data, edits: Sequence[HandEdit]) -> Edited:
        """Return one of the model's documents with its edits, and with what the lock knows of it."""
        written = self._documents.get(self._project.name(path))
        return Edited(data, edits, written.source_map.root if written else None)

    def adoption(self, documents: Mapping[Path, Edited]) -> Adoption:
        """Return what can be adopted of some edits. Raises InputError if the model can't be converted."""
        adoption = Adoption(self._task.model, self.content, self._convert, documents)
        adoption.run()
        return adoption

    def output(self, adoption: Adoption) -> list[Output]:
        """Return the `.toml` to write, or nothing if it stays as it is."""
        return (
            [] if adoption.content == self.content else [Output(self.path, adoption.content, unchanged(self.content))]
        )

    def _convert(self, tuning: Tuning) -> Draft:
        task, project = self._task, self._project
        target = project.path(task.target)
        with reusing(self._dumps):
            return draft_conversion(
                task.model, target, project.config, recipe=task.recipe.options, tuning=tuning, name=self._id_name
            )


def adopt_edits(project: Project, ledger: Ledger, models: list[Model], blender: StrPath | None) -> Iterator[Path]:
    """Move the hand edits that properties can give into the models' `.toml` files, and yield each that is written.

    No document is touched. The build that follows replaces those whose edits the models now all give.
    """
    edited = [model for model in models if not model.findings and any(output.edits for output in model.outputs)]
    with read_in_blender(project, edited, blender) as dumps:
        for model in (model for model in edited if not model.findings):
            tuner = Tuner(project, ledger, model, dumps)
            edits = {project.path(output.name): output.edits for output in model.outputs if output.edits}
            documents = {path: tuner.edited(path, parsed(read_if_present(path)) or {}, edits[path]) for path in edits}
            try:
                adoption = tuner.adoption(documents)
                Guard().write(*(outputs := tuner.output(adoption)))
            except InputError as error:
                model.findings.append(failure(model.task.model, error))
                continue
            project.digests.forget(project.name(tuner.path))
            for other in models:  # a second recipe may build it too
                other.is_stale |= other.task.source == model.task.source
            model.adopted = {(project.name(path), edit.address) for path, edit in adoption.adopted}
            yield from (output.path for output in outputs)
