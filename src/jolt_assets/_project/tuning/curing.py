"""Writing the cures of built documents into their model's `.toml`, so that they outlast the next build."""

from __future__ import annotations

import difflib
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError
from jolt_assets._base.findings import Finding, Severity
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._convert.tuning.file import CODE_PAGE
from jolt_assets._project.building.converting import read_in_blender
from jolt_assets._project.building.edits import HandEdit, differences
from jolt_assets._project.building.ledger import Ledger, alone_in
from jolt_assets._project.building.lock import Built
from jolt_assets._project.building.project import Project, config_file
from jolt_assets._project.building.result import Verify
from jolt_assets._project.building.run import rebuild
from jolt_assets._project.building.survey import Model, surveyed
from jolt_assets._project.tuning.tuner import Tuner


class Cured(NamedTuple):
    """A built document with cures in it, and its data before and after."""

    output: Output
    before: dict[str, Any]
    after: dict[str, Any]

    def edits(self) -> list[HandEdit]:
        """Return what the cures changed, without the version, which follows from that."""
        return [edit for edit in differences(self.before, self.after) if edit.path != ("version",)]


class Tuned(NamedTuple):
    """What became of the cures of one model's documents."""

    tuning: str
    """The path of the model's `.toml`."""
    patch: str
    """Its changes, as a unified diff."""
    taken: list[bool]
    """For each document, whether the model now gives its cures. If not, it is left as it was."""


def tune_in(
    built: Built, documents: Sequence[Cured], guard: Guard | None, proposed: dict[Path, bytes], verify: Verify
) -> Tuned:
    """Write the cures of one model's documents into them and into its `.toml`, and bring the lock up to date.

    Without a guard nothing is written, and `proposed` keeps the `.toml` for the next call, whose patch follows this
    one's. Raises InputError if the model can't be converted, or a file written.
    """
    file = config_file(built.root)
    with alone_in(built.root) if guard else nullcontext():
        project = Project(file)
        ledger = Ledger(project)
        task = next((task for task in project.plan().tasks if task.key == built.entry.key), None)
        if task is None or task.key not in ledger.entries:
            raise InputError("bad-config", f"the model is gone, or no recipe of {file.name} builds it any more")
        model = surveyed(project, task._replace(id_name=built.entry.id_name), ledger.entries[task.key])
        outputs, tuned = _tuned(project, ledger, model, documents, {} if guard else proposed)
        if guard:
            guard.write(*outputs)
            # Otherwise the next build sees to it, which has the model's changes or a person's edits to deal with.
            if outputs and not (model.is_stale or model.outputs):
                rebuild(Project(file), task.key, verify)
    return tuned


def _tuned(
    project: Project, ledger: Ledger, model: Model, documents: Sequence[Cured], proposed: dict[Path, bytes]
) -> tuple[list[Output], Tuned]:
    paths = [project.path(project.name(cured.output.path)) for cured in documents]
    with read_in_blender(project, [model], None) as dumps:
        _raise_first_error(model.findings)
        tuner = Tuner(project, ledger, model, dumps)
        tuner.content = proposed.get(tuner.path, tuner.content)
        wanted = {
            path: tuner.edited(path, cured.after, cured.edits()) for path, cured in zip(paths, documents, strict=True)
        }
        while True:
            adoption = tuner.adoption(wanted)
            _raise_first_error(adoption.draft.log.findings())
            counts = Counter(wish.document for wish in adoption.adopted)
            whole = {path: edited for path, edited in wanted.items() if counts[path] == len(edited.edits)}
            if len(whole) == len(wanted):
                break
            wanted = whole  # cures were tried together, so a document gets all of them or none
    taken = [path in wanted for path in paths]
    outputs = [*tuner.output(adoption), *(cured.output for cured in compress(documents, taken))]
    name = tuner.path.as_posix()
    old_name = name if tuner.content or os.path.lexists(tuner.path) else "/dev/null"
    proposed[tuner.path] = adoption.content
    return outputs, Tuned(name, _patch(tuner.content, adoption.content, old_name, name), taken)


def _raise_first_error(findings: Sequence[Finding]) -> None:
    for finding in findings:
        if finding.severity is Severity.ERROR:
            raise InputError(finding.code, finding.message, finding.path)


def _patch(old: bytes, new: bytes, old_name: str, name: str) -> str:
    lines = difflib.unified_diff(_lines(old), _lines(new), old_name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _lines(content: bytes) -> list[str]:
    decoded = decode_text(content, code_page=CODE_PAGE)
    return re.findall(r"[^\n]*\n|[^\n]+", "\ufeff" * bool(decoded.byte_order_mark) + decoded.text)
