"""The lock during one build: settling which entries are true, and saving it as the work goes on."""

from __future__ import annotations

import math
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import holds, reason
from jolt_assets._base.progress import counting
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._project.building.lock import LOCK_NAME, Entry, Written, lock_content, read_lock
from jolt_assets._project.building.outputs import Condition, document_state
from jolt_assets._project.building.project import Project

Key: TypeAlias = tuple[str, str]

BUSY_NAME = ".jolt-assets-building"


@contextmanager
def alone_in(root: Path) -> Iterator[None]:
    """Wait until no other build is writing in a project, and keep the others waiting until the block ends."""
    from filelock import FileLock  # which is slow to import

    busy = FileLock(root / BUSY_NAME)
    try:
        with counting("other build to finish", 1):
            busy.acquire()
    except OSError as error:
        raise InputError("cannot-write", f"cannot write the file: {reason(error)}", str(root / BUSY_NAME)) from error
    try:
        yield
    finally:
        with suppress(OSError):  # only while it is held: a build that waits then sees that it is gone
            os.remove(root / BUSY_NAME)
        busy.release()


class Ledger:
    """A project's lock, with one entry for each model and target. Raises InputError as `read_lock` does."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.path = project.root / LOCK_NAME
        lock = read_lock(project.root)
        self.damage = lock.damage
        self.retired: list[Entry] = []
        """Entries that are true no longer. They stay in the lock until their buffers have been cleared away."""
        claims: dict[Key, list[Entry]] = defaultdict(list)
        for entry in lock.entries:
            claims[entry.key].append(entry)
        self.entries = {key: self.settled(rivals) for key, rivals in claims.items()}
        self._saved = lock.entries

    @property
    def is_saved(self) -> bool:
        """Whether the file says just what the entries do."""
        return not self.damage and sorted(map(id, self._saved)) == sorted(map(id, self.entries.values()))

    def save(self, intended: Iterable[Entry] = ()) -> None:
        """Write the lock, with further entries for files that are about to be written. Raises InputError."""
        entries = (*self.retired, *self.entries.values(), *intended)
        if not holds(self.path, content := lock_content(entries)):
            Guard(force=True).write(Output(self.path, content, lambda _: None))
        self._saved = entries
        self.damage = None

    def clear_temporaries(self) -> None:
        """Clear what a killed build left beside the lock and the documents."""
        guard = Guard()
        one_per_folder = {posixpath.dirname(name): name for entry in self.entries.values() for name in entry.documents}
        for name in (LOCK_NAME, *one_per_folder.values()):
            guard.tidy_beside(self._project.path(name))

    def settled(self, rivals: list[Entry]) -> Entry:
        """Return the one entry that the files on disk bear out, of several for the same model."""
        if len(rivals) == 1:
            return rivals[0]
        versions: dict[str, list[Written]] = defaultdict(list)
        for entry in rivals:
            for name, written in (*entry.documents.items(), *entry.former.items()):
                versions[name].append(written)
            self.retire(entry)
        best = min(reversed(rivals), key=self._misfit)
        nearest = {
            name: min([best.documents.get(name, known[0]), *known], key=lambda written: self._distance(name, written))
            for name, known in versions.items()
        }
        if best.version and all(nearest[name] == written for name, written in best.documents.items()):
            return replace(best, former={name: nearest[name] for name in nearest if name not in best.documents})
        return replace(best, version="", documents=nearest, former={})

    def retire(self, entry: Entry) -> None:
        """Note that an entry's documents were replaced, or never written."""
        if any(written.buffers for written in entry.documents.values()):
            self.retired.append(entry)

    def _misfit(self, entry: Entry) -> tuple[bool, bool, bool]:
        return (
            any(self._distance(name, written) for name, written in entry.documents.items()),
            not entry.version,
            any(self._project.digests.of(name) != digest for name, digest in entry.inputs.items()),
        )

    def _distance(self, name: str, written: Written) -> float:
        """Return how many values of a document differ from what was written."""
        output = document_state(self._project, name, written)
        return 0 if output.condition is Condition.INTACT else len(output.edits) or math.inf
