"""Running `verify` and `check-fit` on built documents, for the recipes that ask for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.config import Config
from jolt_assets._base.findings import Finding
from jolt_assets._base.parallel import in_order
from jolt_assets._check.rules.identity import DUPLICATE_CONFIGURATION_ID
from jolt_assets._convert.options import choose_options
from jolt_assets._convert.tuning.file import read_tuning
from jolt_assets._project.building.converting import Dumps
from jolt_assets._project.building.findings import crash, failure, for_lock
from jolt_assets._project.building.ledger import Ledger
from jolt_assets._project.building.making import not_ignored
from jolt_assets._project.building.project import Project, Task
from jolt_assets._project.building.result import Verify
from jolt_assets._project.building.survey import Model
from jolt_assets._scene.blender_process import Dump, Request, reusing

_MOST_MODELS_TOGETHER = 32  # `verify` tries assets side by side, which is far quicker than one by one
_SECONDS_PER_MODEL = 0.3


class _Subject(NamedTuple):
    task: Task
    documents: list[Path]
    scenarios: list[Path]


class _Batch(NamedTuple):
    subjects: list[_Subject]
    config: Config
    verify: Verify | None
    dumps: dict[Request, Dump]


class _Outcome(NamedTuple):
    findings: list[Finding]
    is_complete: bool = True


def try_all(
    project: Project,
    ledger: Ledger,
    models: list[Model],
    dumps: Dumps,
    *,
    verify: Verify | None,
    jobs: int,
    on_progress: Callable[[int, int], None],
) -> None:
    """Try the documents of these models, and keep the findings in the lock."""
    size = min(_MOST_MODELS_TOGETHER, math.ceil(len(models) / jobs))
    groups = [models[start : start + size] for start in range(0, len(models), size)]
    batches = []
    for group in groups:
        read = {request: dump for model in group for request, dump in dumps.get(model.task.key, {}).items()}
        batches.append(_Batch([_subject(project, ledger, model.task) for model in group], project.config, verify, read))
    done = 0
    on_progress(done, len(models))
    with closing(in_order(_try_batch, batches, jobs, len(models) * _SECONDS_PER_MODEL, if_fatal=_crashed)) as results:
        for group, batch, outcomes in zip(groups, batches, results, strict=True):
            if len(outcomes) < len(group):  # one of them kills its process, so none may be tried in this one
                outcomes = [
                    outcome for [outcome] in in_order(_try_batch, _apart(batch), jobs, math.inf, if_fatal=_crashed)
                ]
            for model, outcome in zip(group, outcomes, strict=True):
                _record(project, ledger, model, outcome)
            ledger.save()
            done += len(group)
            on_progress(done, len(models))


def _subject(project: Project, ledger: Ledger, task: Task) -> _Subject:
    documents = ledger.entries[task.key].documents
    scenarios = dict.fromkeys(scenario for name in documents for scenario in project.scenarios_of(name))
    return _Subject(task, list(map(project.path, documents)), list(map(project.path, scenarios)))


def _record(project: Project, ledger: Ledger, model: Model, outcome: _Outcome) -> None:
    if not outcome.is_complete:
        model.findings += outcome.findings
        return
    entry = ledger.entries[model.task.key]
    # `verify` validates too, and which files share an id depends on which were tried together.
    said = {DUPLICATE_CONFIGURATION_ID.code, *(found.code for found in entry.findings)}
    findings = for_lock(project, (found for found in outcome.findings if found.code not in said))
    trials = project.trials_digest(model.task, entry.documents)
    ledger.entries[entry.key] = replace(entry, trials=trials, trial_findings=findings)


def _try_batch(batch: _Batch) -> list[_Outcome]:
    """Try some models together. If that fails, try each alone, so that one stops no other."""
    try:
        with reusing(batch.dumps):
            verified = _verified(batch)
            return [_Outcome(_findings(subject, verified, batch.config)) for subject in batch.subjects]
    except Exception as error:
        if len(batch.subjects) == 1:
            return [_Outcome([failure(batch.subjects[0].task.model, error)], is_complete=False)]
        return [outcome for alone in _apart(batch) for outcome in _try_batch(alone)]


def _crashed(batch: _Batch) -> list[_Outcome]:
    """Return the outcome of a lone model that killed its process. Of several, there is no telling which did."""
    first, *others = batch.subjects
    return [] if others else [_Outcome([crash(first.task.model)], is_complete=False)]


def _apart(batch: _Batch) -> list[_Batch]:
    return [batch._replace(subjects=[subject]) for subject in batch.subjects]


def _verified(batch: _Batch) -> dict[Path, tuple[Finding, ...]]:
    paths = [path for subject in batch.subjects if subject.task.recipe.verify for path in subject.documents]
    if not (paths and batch.verify):
        return {}
    return {Path(file.path): file.findings for file in batch.verify(*paths, config=batch.config).files}


def _findings(subject: _Subject, verified: dict[Path, tuple[Finding, ...]], config: Config) -> list[Finding]:
    task = subject.task
    findings = [found for path in (*subject.documents, *subject.scenarios) for found in verified.get(path, ())]
    if task.recipe.check_fit:
        findings += _misfits(subject, config)
    return list(not_ignored(findings, config, task.model, subject.documents))


def _misfits(subject: _Subject, config: Config) -> Iterator[Finding]:
    from jolt_assets._fit.run import FitChecker  # brings in scipy
    from jolt_assets._fit.source_model import SourceModel

    tuning = read_tuning(subject.task.model)
    options = choose_options({}, tuning.options, subject.task.recipe.options, config)
    model = SourceModel(subject.task.model, options, tuning)
    for document in subject.documents:
        for found in FitChecker(config).check(document, model).report.findings:
            # The lock keeps the message, so it can't hold a path from the current folder.
            yield replace(found, message=found.message.replace(model.path.as_posix(), model.path.name))
