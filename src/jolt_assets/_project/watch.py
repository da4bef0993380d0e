"""Noticing that the input of a run has changed.

It polls, which works alike on every system, on network drives, and however an editor saves a file.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from jolt_assets._base.config import Config
from jolt_assets._base.files import Stamp
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.inputs import tuning_path, used_by_document, used_by_model
from jolt_assets._check.discovery import Candidate, discover
from jolt_assets._check.run import Run

_POLL_SECONDS = 0.2
_SETTLE_SECONDS = 0.4
_REST_PER_WORK = 5  # so that polling a huge folder takes a sixth of a core at most


_Snapshot: TypeAlias = dict[Path, Stamp]


def changes(inputs: Callable[[], Iterable[Path]], outputs: Iterable[Path | int] = ()) -> Iterator[list[Path]]:
    """Yield an empty list, and then the files that came, went or changed, each time that writing has stopped.

    What changes while the caller is busy is yielded next. `outputs` are paths and descriptors that never count.
    """
    outputs = list(outputs)
    rest = 0.0

    def look() -> _Snapshot:
        nonlocal rest
        start = time.process_time()
        own = {stamp[:2] for stamp in map(Stamp.of, outputs) if stamp and stamp.inode}
        snapshot = {path: stamp for path in inputs() if (stamp := Stamp.of(path)) and stamp[:2] not in own}
        rest = (time.process_time() - start) * _REST_PER_WORK
        return snapshot

    seen = look()
    yield []
    rest = 0.0  # the first look read every file, which later ones need not
    while True:
        time.sleep(max(_POLL_SECONDS, rest))
        before, now = seen, look()
        while now != before:
            time.sleep(_SETTLE_SECONDS)
            before, now = now, look()
        if changed := sorted(path for path in seen.keys() | now.keys() if seen.get(path) != now.get(path)):
            seen = now
            yield changed


class Inputs:
    """Lists the files that a run would read, and reads only those that have changed since it last did."""

    def __init__(self) -> None:
        self._used: dict[Path, tuple[Stamp | None, list[Path]]] = {}
        # A document stays one, though for a moment during a save it is empty.
        self._documents: set[Path] = set()

    def of_model(self, path: Path) -> list[Path]:
        return [path, tuning_path(path), *self._used_by(path, used_by_model)]

    def of_assets(self, paths: list[str], config: Config) -> Iterator[Path]:
        for candidate in discover(paths).candidates:
            path = candidate.path
            if candidate.is_named:
                self._documents.add(path)
            elif config.excludes(path) or is_scenario(path):
                continue
            if candidate.is_buffer or candidate.error:
                yield path
            else:
                yield from self._used_by(path, self._document_and_buffers)

    def _document_and_buffers(self, path: Path) -> list[Path]:
        if path in self._documents or Run(Config()).open(Candidate(path, is_named=False)):
            self._documents.add(path)
            return [path, *used_by_document(path)]
        return []

    def _used_by(self, path: Path, find: Callable[[Path], list[Path]]) -> list[Path]:
        stamp = Stamp.of(path)
        if path not in self._used or self._used[path][0] != stamp:
            self._used[path] = stamp, find(path)
        return self._used[path][1]
