"""Repairs that keep a document's meaning."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jolt_assets._base.config import Config
from jolt_assets._base.decoding import DecodedText
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath
from jolt_assets._base.findings import FileReport, Finding
from jolt_assets._base.formats import FORMAT
from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problem, Rules
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import Kind, unchanged
from jolt_assets._check.discovery import Candidate, file_identity
from jolt_assets._check.document import check_document
from jolt_assets._check.policy import display_path, file_report
from jolt_assets._check.rules.document import UNKNOWN_VERSION
from jolt_assets._check.rules.identity import NewId
from jolt_assets._check.run import Run
from jolt_assets._check.source import Source
from jolt_assets._format.jsontext.diffing import unified_diff
from jolt_assets._format.jsontext.editing import Edit, edited, edits_for
from jolt_assets._format.jsontext.positions import pointer

RULES = Rules("Files and JSON")

UNWRITABLE_FILE = RULES.define(
    "unwritable-file",
    ERROR,
    PROJECT,
    summary="`fix` or `verify --fix` cannot write a file.",
    explanation="The file is as it was, and the other files are still repaired.",
    hint="Check it out of version control, or make it writable.",
    essential=True,
)

_NEW_FIELD_AFTER = {"version": ("format",), "configuration_id": ("version", "format")}
_ID_NAMESPACE = uuid.UUID("6f1b0c0e-5d0b-4c57-9a35-1f6c2f0b7a41")


@dataclass(frozen=True, kw_only=True)
class FixResult:
    """What `fix` did to one file, or would do."""

    repaired: tuple[Finding, ...]
    remaining: FileReport
    """The findings of the file as repaired."""
    diff: str
    """A unified diff; empty if there is nothing to repair."""


def fix(*paths: StrPath, config: Config | None = None, write: bool = True) -> list[FixResult]:
    """Normalise rounded quaternions, add missing ids and set versions, in files, folders and patterns.

    Only the repaired values change: layout, encoding and line ends stay. A file that is not plain JSON of a
    known version is left alone, as is a finding that `config` hides. With `write` off, no file changes.
    """
    return list(fix_each(paths, config or Config(), write=write))


def fix_each(paths: Iterable[StrPath], config: Config, *, write: bool) -> Iterator[FixResult]:
    run = Run(config)
    guard = Guard()

    def fix_file(candidate: Candidate) -> FixResult | None:
        source = run.open(candidate)
        if not isinstance(source, Source):
            return FixResult(repaired=(), remaining=source, diff="") if source else None
        path = candidate.path
        if write:
            guard.tidy_beside(path)
        problems = _repairable(source, path, config)
        repaired = file_report(path, problems, source.finding, config).findings
        diff = ""
        if problems:
            edits = _repairs(source, problems, path)
            content = source.decoded.encode(edited(source.decoded.text, edits))
            try:
                if write:
                    guard.write(Output(path, content, as_read(source)))
            except InputError as error:  # as under Perforce, where only checked-out files are writable
                source.problems.append(UNWRITABLE_FILE.at((), error.message))
                repaired = ()
            else:
                diff = patch_for(source.decoded, edits, display_path(path))
                source = Source(content)
        return FixResult(repaired=repaired, remaining=run.check_source(source, path, path.parent), diff=diff)

    return run.over([os.fspath(path) for path in paths], fix_file)


def as_read(source: Source) -> Kind:
    """Return the kind that replaces only the text that was repaired, and not what an editor has saved since."""
    return unchanged(source.decoded.encode(source.decoded.text))


def _repairable(source: Source, path: Path, config: Config) -> list[Problem]:
    # A guess that a file is ours is enough to report on it, but not to write to it.
    if source.problems or not (isinstance(source.data, dict) and source.data.get("format") == FORMAT):
        return []
    problems = check_document(source.data, None, geometry=False).problems
    if any(problem.rule is UNKNOWN_VERSION for problem in problems):
        return []  # a later format may mean something else by the same fields
    return [
        problem
        for problem in problems
        if problem.repair
        and any(found.fixable for found in file_report(path, [problem], source.finding, config).findings)
    ]


def _repairs(source: Source, problems: list[Problem], path: Path) -> list[Edit]:
    assert source.locator is not None
    # Derived, not random, so that --diff shows the very ids that a later run writes. The text goes in, so
    # that a record added later at the same place gets another; the path, so that two copies differ.
    seed = uuid.uuid5(_ID_NAMESPACE, ascii((file_identity(path), source.decoded.text)))
    values: dict[JsonPath, Any] = {}
    for place, value in (problem.repair for problem in problems if problem.repair):
        values[place] = str(uuid.uuid5(seed, pointer(place))) if value is NewId else value
    return edits_for(source.locator, values, _NEW_FIELD_AFTER)


def patch_for(old: DecodedText, edits: list[Edit], name: str) -> str:
    """Return edits of a file's text as a unified diff."""
    mark = "\ufeff" if old.byte_order_mark else ""  # a patch has to match the first line too
    return unified_diff(mark + old.text, [edit.moved(len(mark)) for edit in edits], name)
