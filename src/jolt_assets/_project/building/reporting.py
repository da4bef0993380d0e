"""Gathering a build's findings, new and remembered, by file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from jolt_assets._base.findings import FileReport, Finding, Severity
from jolt_assets._project.building.findings import from_lock
from jolt_assets._project.building.ledger import Ledger
from jolt_assets._project.building.lock import Entry
from jolt_assets._project.building.orphans import Orphan, orphan_finding
from jolt_assets._project.building.project import Project
from jolt_assets._project.building.result import BuildReport, BuiltModel
from jolt_assets._project.building.survey import Model, awaits_trials


def build_report(
    project: Project, ledger: Ledger, models: list[Model], general: list[Finding], orphans: list[Orphan], *, check: bool
) -> BuildReport:
    """Return a report of the general findings, then of each model and its documents, then of the orphans."""
    files: dict[str, dict[Finding, None]] = {}

    def add(*findings: Finding) -> None:
        for found in findings:
            files.setdefault(found.path, {})[found] = None

    add(*general)
    results = []
    for model in models:
        entry = ledger.entries.get(model.task.key)
        documents = tuple(map(project.path, entry.documents)) if entry else ()
        for path in (model.task.model, *documents):
            files.setdefault(path.as_posix(), {})
        add(*model.findings, *(_remembered(project, model, entry) if entry else ()))
        results.append(BuiltModel(source=model.task.model, status=model.status(check=check), documents=documents))
    for found in (orphan_finding(project, orphan) for orphan in orphans):
        if found.code not in project.config.ignored_in(found.path):
            add(replace(found, severity=Severity.ERROR) if check else found)
    reports = tuple(FileReport(path=path, findings=tuple(findings)) for path, findings in files.items())
    return BuildReport(files=reports, strict=project.config.strict, models=tuple(results))


def _remembered(project: Project, model: Model, entry: Entry) -> Iterator[Finding]:
    """Yield the findings in the lock that still hold."""
    if not model.is_stale:
        yield from from_lock(project, entry.findings)
        if entry.trial_findings and not awaits_trials(project, model.task, entry):
            yield from from_lock(project, entry.trial_findings)
