"""Comparing the files on disk with what the lock says was written."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.files import read_if_present
from jolt_assets._base.findings import Finding
from jolt_assets._base.jcol_container import JcolError, check_container
from jolt_assets._base.wording import show
from jolt_assets._project.building.digests import LFS_POINTER, content_digest, file_digest
from jolt_assets._project.building.edits import ABSENT, HandEdit, hand_edits, parsed
from jolt_assets._project.building.findings import EDITED_OUTPUT, finding
from jolt_assets._project.building.lock import Written
from jolt_assets._project.building.project import Project

_DISCARD = "Undo the change, or delete the file and build again. `--force` would discard the edits of every file."
_BLANK = content_digest(b"")


class Condition(Enum):
    INTACT = auto()
    MISSING = auto()
    DAMAGED = auto()
    EDITED = auto()
    NOT_FETCHED = auto()


class Output(NamedTuple):
    """The state of a built document or buffer."""

    name: str
    condition: Condition
    edits: tuple[HandEdit, ...] = ()
    """A document's edits. An edited file has none if it is a buffer, or no longer JSON."""

    @property
    def is_somebodys(self) -> bool:
        """Whether replacing it could lose something."""
        return self.condition in (Condition.EDITED, Condition.NOT_FETCHED)


def document_state(project: Project, name: str, written: Written) -> Output:
    """Return how a document compares with what was written."""
    digest = file_digest(os.path.join(project.root, name))
    if digest == written.digest:
        return Output(name, Condition.INTACT)
    if digest == LFS_POINTER:
        return Output(name, Condition.NOT_FETCHED)
    if digest == _BLANK or not os.path.isfile(project.path(name)):
        return Output(name, Condition.MISSING)
    if (data := parsed(read_if_present(project.path(name)))) is None:
        return Output(name, Condition.EDITED)
    edits = tuple(hand_edits(written.outline, data))
    return Output(name, Condition.EDITED if edits else Condition.INTACT, edits)


def buffer_states(project: Project, document: str, written: Written) -> Iterator[Output]:
    """Yield how each of a document's buffers compares with what was written."""
    for name, expected in written.buffers_beside(document).items():
        digest = file_digest(os.path.join(project.root, name))
        known = {expected: Condition.INTACT, None: Condition.MISSING, LFS_POINTER: Condition.NOT_FETCHED}
        yield Output(name, known.get(digest) or _changed_buffer(project.path(name)))


def _changed_buffer(path: Path) -> Condition:
    try:
        check_container(read_if_present(path))
    except JcolError:
        return Condition.DAMAGED
    return Condition.EDITED  # a checksum does not hold by accident


def why_kept(project: Project, output: Output, hint: str = "") -> list[Finding]:
    """Return the findings of an output that is somebody's: one for each edit, on its line."""
    from jolt_assets._check.source import Source  # brings in the models

    path = project.path(output.name)
    if output.condition is Condition.NOT_FETCHED:
        return [finding("git-lfs-pointer", path, "this is a Git LFS pointer, not the file that was built")]
    if path.suffix.lower() == ".jcol":
        return [finding(EDITED_OUTPUT, path, "this buffer was edited or replaced since it was built", hint or _DISCARD)]
    source = Source(read_if_present(path))
    problems = [EDITED_OUTPUT.at(edit.path, _described(edit), hint=hint) for edit in output.edits]
    if not problems:
        cause = source.problems[0] if source.problems else EDITED_OUTPUT.at((), "it is no document")
        message = f"this file was edited since it was built, and can't be read: {cause.message}"
        problems = [EDITED_OUTPUT.at((), message, hint=hint or _DISCARD, offset=cause.offset)]
    return [source.finding(problem, path.as_posix()) for problem in problems]


def _described(edit: HandEdit) -> str:
    if isinstance(edit.path[-1], int):
        record = edit.old if edit.new is ABSENT else edit.new
        label = show(record.get("key") or record.get("name") or record["id"])
        return f"edited by hand: {label} was {'removed from' if edit.new is ABSENT else 'added to'} `{edit.path[-2]}`"
    if edit.is_geometry:
        change = "changed"
    elif edit.new is ABSENT:
        change = f"was {show(edit.old)}, and is removed"
    else:
        change = f"was {'left out' if edit.old is ABSENT else show(edit.old)}, and is now {show(edit.new)}"
    return f"edited by hand: `{edit.path[-1]}` {change}"


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether two paths lead to one file, as names in another letter case do on Windows."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False
