"""`build`: bringing a project's assets up to date with its models."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import Stamp, StrPath
from jolt_assets._base.findings import Finding
from jolt_assets._base.parallel import job_count
from jolt_assets._base.wording import show
from jolt_assets._project.building.findings import DAMAGED_LOCK, IDLE_RECIPE, clash, finding
from jolt_assets._project.building.ledger import BUSY_NAME, Key, Ledger, alone_in
from jolt_assets._project.building.lock import LOCK_NAME
from jolt_assets._project.building.naming import with_id_names
from jolt_assets._project.building.orphans import find_orphans, prune, remove_replaced_buffers
from jolt_assets._project.building.outputs import why_kept
from jolt_assets._project.building.project import Project, config_file
from jolt_assets._project.building.reporting import build_report
from jolt_assets._project.building.result import BuildReport, Verify
from jolt_assets._project.building.strays import stray_tunings
from jolt_assets._project.building.survey import Model, awaits_trials, surveyed, why_stale


def build(
    project: StrPath = ".",
    *,
    check: bool = False,
    prune: bool = False,
    adopt: bool = False,
    force: bool = False,
    jobs: int | None = 1,
    blender: StrPath | None = None,
    verify: Verify | None = None,
    config: Config | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> BuildReport:
    """Run a config's `[[build]]` recipes on the models that have changed, and record that in `jolt-assets.lock`.

    Args:
        project: A config file, or a folder in or below that of a `jolt-assets.toml`.
        check: Write nothing, and report each output that is missing, stale, edited or orphaned as an error.
        prune: Delete the outputs that no model gives any more, if they are unchanged and inside the project.
        adopt: Move hand edits of outputs into the models' `.toml` files.
        force: Replace outputs that were edited, and files that the lock does not list.
        jobs: The most processes to use, or None for one for each core.
        blender: Blender, or a Python that has `bpy`, for .blend and FBX. Left out: as `convert` finds it.
        verify: `jolt_assets_runtime.verify`, which a recipe with `verify = true` needs.
        config: Settings to use in place of the file's. The recipes are still the file's.
        on_progress: Gets the number of models done and the total, while converting and again while verifying.

    A model's faults are findings, and stop no other model. Raises InputError for a bad option, config or lock.
    """
    if check and (prune or adopt or force):
        raise InputError("bad-option", "--check writes nothing, so it can't go with --prune, --adopt or --force")
    jobs = job_count(jobs)
    file = config_file(Path(project))
    run = _Build(Project(file, config))
    if check:
        return run.checked()
    if run.has_work(prune=prune, replaces_edits=adopt or force):
        with alone_in(run.project.root):
            if run.is_overtaken:
                run = _Build(Project(file, config))
            if adopt:
                run.adopt(blender)
            update = partial(
                run.update, force=force, jobs=jobs, blender=blender, verify=verify, on_progress=on_progress or _ignore
            )
            update()
            if adopt and run.survey_taken_over():
                run.adopt(blender)
                update()
            run.tidy(prunes=prune)
    return run.report()


def rebuild(project: Project, key: Key, verify: Verify) -> None:
    """Build one model over its documents, whatever they hold. The caller must be `alone_in` the project."""
    run = _Build(project)
    run.narrow(key)
    run.update(force=True, jobs=1, blender=None, verify=verify, on_progress=_ignore)
    run.tidy(prunes=False)


def _ignore(done: int, total: int) -> None:
    pass


class _Build:
    """One run over a project. Until there is something to convert, it imports nothing heavy."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._plan = project.plan()
        self._lock_stamp = Stamp.of(project.root / LOCK_NAME)
        self._ledger = Ledger(project)
        self._findings = [
            finding(IDLE_RECIPE, project.file, f"{show(pattern)} matches no model", line=recipe.line)
            for recipe, pattern in self._plan.idle
            if IDLE_RECIPE.code not in project.config.ignore
        ]
        keys = [*(task.key for task in self._plan.tasks), *self._ledger.entries]
        self._findings += stray_tunings(project, (source for source, _ in keys))
        self._adopted: list[Path] = []
        self._pruned: list[Path] = []
        self._by_key: dict[Key, Model] = {}
        for task in with_id_names(self._plan.tasks, self._ledger.entries.values(), project.digests):
            model = surveyed(project, task, self._ledger.entries.get(task.key))
            if (first := self._by_key.setdefault(task.key, model)) is not model:
                first.findings.append(clash(first.task, task, project.path(task.target)))
        self._models = list(self._by_key.values())
        self._orphans = find_orphans(project, self._ledger, self._by_key)

    @property
    def is_overtaken(self) -> bool:
        """Whether another build has saved the lock since this one read it."""
        return Stamp.of(self._ledger.path) != self._lock_stamp

    def has_work(self, *, prune: bool, replaces_edits: bool) -> bool:
        """Return whether anything is to be written or deleted."""
        return (
            any(model.is_stale or (replaces_edits and model.outputs) for model in self._models)
            or any(self._untried())
            or (prune and bool(self._orphans))
            or not self._ledger.is_saved
            or os.path.lexists(self.project.root / BUSY_NAME)
        )

    def checked(self) -> BuildReport:
        """Return the report of `--check`."""
        self._stop_clashing()
        if damage := self._ledger.damage:
            self._findings.append(finding(DAMAGED_LOCK, self._ledger.path, f"found {damage[1]}", line=damage[0]))
        for model in self._models:
            if not model.findings:
                model.findings += why_stale(self.project, model, self._ledger.entries.get(model.task.key))
                model.findings += self._kept(model)
        return self.report(check=True)

    def adopt(self, blender: StrPath | None) -> None:
        """Move hand edits into the models' `.toml` files, which makes those models stale."""
        from jolt_assets._project.tuning.tuner import adopt_edits

        self._adopted += adopt_edits(self.project, self._ledger, self._models, blender)

    def survey_taken_over(self) -> bool:
        """Look again at the models whose edited documents the lock has only now, and return whether there are any."""
        tasks = [model.task for model in self._models if model.has_taken_over]
        self._by_key |= {task.key: surveyed(self.project, task, self._ledger.entries[task.key]) for task in tasks}
        self._models = list(self._by_key.values())
        return bool(tasks)

    def narrow(self, key: Key) -> None:
        """Leave all models but one out of what `update` does."""
        self._models = [self._by_key[key]]

    def update(
        self,
        *,
        force: bool,
        jobs: int,
        blender: StrPath | None,
        verify: Verify | None,
        on_progress: Callable[[int, int], None],
    ) -> None:
        """Convert the stale models, and try those that await it."""
        for model in self._models:
            model.is_stale |= force and bool(model.outputs)
        self._stop_clashing()
        stale = [model for model in self._models if model.is_stale and not model.findings]
        untried = list(self._untried())
        if not (stale or untried):
            return
        if verify is None and any(model.task.recipe.verify for model in (*stale, *untried)):
            raise InputError("bad-option", "a recipe asks for `verify`, so pass verify=jolt_assets_runtime.verify")
        from jolt_assets._check.run import Run
        from jolt_assets._project.building.converting import convert_all, read_in_blender
        from jolt_assets._project.building.trials import try_all

        Run(self.project.config)  # so that a bad schema is one complaint, and not one for each model
        project, ledger = self.project, self._ledger
        to_read = [*stale, *(model for model in untried if model.task.recipe.check_fit)]
        with read_in_blender(project, to_read, blender) as dumps:
            convert_all(project, ledger, self._models, dumps, force=force, jobs=jobs, on_progress=on_progress)
            if untried := list(self._untried()):
                ledger.save()  # `verify` looks up each document's model there
                try_all(project, ledger, untried, dumps, verify=verify, jobs=jobs, on_progress=on_progress)

    def tidy(self, *, prunes: bool) -> None:
        """Delete the buffers that were given up, and with `prunes` the orphans. Then save the lock."""
        project, ledger = self.project, self._ledger
        orphans = find_orphans(project, ledger, self._by_key)  # first: it drops what another model has taken over
        remove_replaced_buffers(project, ledger, {task.target for task in self._plan.tasks})
        if prunes:
            failed = {model.task.source for model in self._models if model.findings}  # they keep their last good output
            self._pruned, failures = prune(project, [orphan for orphan in orphans if orphan.source not in failed])
            self._findings += failures
        self._orphans = find_orphans(project, ledger, self._by_key)
        ledger.save()
        ledger.clear_temporaries()

    def report(self, *, check: bool = False) -> BuildReport:
        """Return the result of the run so far."""
        for model in self._models:
            if not (model.is_stale or model.findings):
                model.findings += self._kept(model)
        report = build_report(self.project, self._ledger, self._models, self._findings, self._orphans, check=check)
        return replace(report, adopted=tuple(self._adopted), pruned=tuple(self._pruned))

    def _stop_clashing(self) -> None:
        if any(model.task.key not in self._ledger.entries for model in self._models):
            from jolt_assets._project.building.clashes import stop_clashing  # brings in numpy

            stop_clashing(self.project, self._ledger, self._models)

    def _kept(self, model: Model) -> list[Finding]:
        return [found for output in model.outputs if output.is_somebodys for found in why_kept(self.project, output)]

    def _untried(self) -> Iterator[Model]:
        """Yield the models whose documents are as they were built, and await `verify` or `check-fit`."""
        for model in self._models:
            is_sound = not (model.is_stale or model.outputs or model.findings)
            if is_sound and awaits_trials(self.project, model.task, self._ledger.entries[model.task.key]):
                yield model
