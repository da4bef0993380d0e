"""Finding out what each model needs, and why, without converting anything."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from jolt_assets._base.convert_options import OPTIONS
from jolt_assets._base.findings import Finding
from jolt_assets._base.wording import listed
from jolt_assets._project.building.digests import LFS_POINTER, Digests
from jolt_assets._project.building.findings import MISSING_OUTPUT, REBUILD, finding
from jolt_assets._project.building.lock import LOCK_NAME, Entry
from jolt_assets._project.building.outputs import Condition, Output, buffer_states, document_state
from jolt_assets._project.building.project import Project, Task
from jolt_assets._project.building.result import Status
from jolt_assets._version import __version__


@dataclass
class Model:
    """A task, and how far it has come in this build."""

    task: Task
    changes: list[str] = field(default_factory=list)
    """Why its entry in the lock is out of date."""
    outputs: list[Output] = field(default_factory=list)
    """Its files that are not as they were written."""
    is_stale: bool = True
    """Whether it has to be converted."""
    is_built: bool = False
    """Whether this build has converted it, and written all that it gave."""
    has_taken_over: bool = False
    """Whether this build has entered an edited document in the lock as this model's, which it was not before."""
    findings: list[Finding] = field(default_factory=list)
    """What stopped it in this build, which the lock does not keep."""
    adopted: set[tuple[str, tuple[str, ...]]] | None = None
    """After `--adopt`, the document and the address of each edit that the model now gives."""

    def note_built(self) -> None:
        self.is_built = True
        self.is_stale = False
        self.outputs = []

    def status(self, *, check: bool) -> Status:
        if self.findings:
            return "stale" if check else "failed"
        return "built" if self.is_built else "unchanged"


def surveyed(project: Project, task: Task, entry: Entry | None) -> Model:
    """Compare a model's inputs and outputs with its entry in the lock."""
    if entry is None:
        return Model(task)
    outputs = [
        output
        for name, written in entry.documents.items()
        for output in (document_state(project, name, written), *buffer_states(project, name, written))
        if output.condition is not Condition.INTACT
    ]
    changes = list(_changes(project, task, entry))
    return Model(task, changes, outputs, is_stale=bool(changes) or not all(file.is_somebodys for file in outputs))


def own_inputs(digests: Digests, task: Task) -> dict[str, str | None]:
    """Return the digest of a model, and of its .toml if it has one."""
    inputs = {task.source: digests.of(task.source)}
    if tuning := digests.of(f"{task.source}.toml"):
        inputs[f"{task.source}.toml"] = tuning
    return inputs


def awaits_trials(project: Project, task: Task, entry: Entry) -> bool:
    """Return whether `verify` or `check-fit` has yet to run, or its findings have yet to go."""
    return entry.trials != project.trials_digest(task, entry.documents)


def why_stale(project: Project, model: Model, entry: Entry | None) -> Iterator[Finding]:
    """Yield what `--check` says of a model that a build would work on."""
    task = model.task
    inputs = [*own_inputs(project.digests, task), *(entry.inputs if entry else ())]
    if pointers := [name for name in dict.fromkeys(inputs) if project.digests.of(name) == LFS_POINTER]:
        message = "this is a Git LFS pointer, so there is no telling whether what was built from it is up to date"
        yield from (finding("git-lfs-pointer", project.path(name), message) for name in pointers)
        return
    if entry is None:
        target = project.path(task.target).as_posix()
        yield finding(MISSING_OUTPUT, task.model, f"this model has not been built into {target}, says {LOCK_NAME}")
        return
    source = task.model.as_posix()
    missing = {output.name for output in model.outputs if output.condition is Condition.MISSING}
    for name in missing & entry.documents.keys():  # a level has thousands of buffers, which went with it
        missing -= entry.documents[name].buffers_beside(name).keys()
    for output in model.outputs:
        if output.name in missing:
            yield finding(MISSING_OUTPUT, project.path(output.name), f"this file is missing; {source} gives it")
        elif output.condition is Condition.DAMAGED:
            yield finding("stale-output", project.path(output.name), f"this buffer of {source} is damaged", REBUILD)
    changes = model.changes
    if not changes and awaits_trials(project, task, entry):
        changes = ["`verify` and `check-fit` have not run with the present recipe, settings and scenarios"]
    for path in (list(map(project.path, entry.documents)) or [task.model]) if changes else ():
        yield finding("stale-output", path, f"this is stale: {listed(changes, 'and')}", REBUILD)


def _changes(project: Project, task: Task, entry: Entry) -> Iterator[str]:
    if not entry.version:
        yield f"the last build of {task.model.as_posix()} was not completed"
        return
    if entry.version != __version__:
        yield f"it was built by version {entry.version} of jolt-assets, not {__version__}"
    for name in own_inputs(project.digests, task) | entry.inputs:
        before, now = entry.inputs.get(name), project.digests.of(name)
        if before != now:
            yield f"{project.path(name).as_posix()} {'is gone' if not now else 'changed' if before else 'is new'}"
    if entry.options != (options := task.recipe.options):
        flags = [flag for flag, (name, *_) in OPTIONS.items() if entry.options.get(name) != options.get(name)]
        yield f"the recipe's {listed((f'`{flag}`' for flag in flags), 'and') or 'options'} changed"
    if entry.id_name != task.id_name:
        yield "another model has the same file name, and so the same `configuration_id`"
    if entry.settings != project.settings_digest(task, entry.documents):
        yield "a setting or a schema of the config changed"
