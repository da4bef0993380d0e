"""Writing documents together with their cooked buffers, for `cook` and `convert`."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Self

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import StrPath, holds
from jolt_assets._base.rule import ERROR, PROJECT, Problem, Rules
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import Existing, Kind, any_buffer
from jolt_assets._check.policy import display_path
from jolt_assets._check.replacing import asset_id, same_asset
from jolt_assets._cook.buffer_names import is_intact, own_buffers
from jolt_assets._cook.old_buffers import remove_old_buffers

RULES = Rules("Cooking")

STALE_OUTPUT = RULES.define(
    "stale-output",
    ERROR,
    PROJECT,
    summary="A cooked or built file is out of date.",
    explanation="`cook --check` reports it when a source, an option or a cooked file has changed since the last cook. "
    "`build --check` reports it when a model, or anything else that its result rests on, has changed.",
    hint="Run the same command without --check, and commit the result.",
)

REFUSAL_CODE = "output-clash"
DocumentKind = Callable[[str | None], Kind]
"""Gives the kind of output that a document is, from its id."""


class AssetWriter:
    """Writes the files of one run. On leaving, it deletes the buffers that the replaced documents alone named."""

    def __init__(
        self, document_kind: DocumentKind = same_asset, inputs: Iterable[StrPath] = (), *, force: bool = False
    ) -> None:
        self._document_kind = document_kind
        self._guard = Guard(inputs, force=force, code=REFUSAL_CODE)
        self._given_up: dict[Path, set[str]] = defaultdict(set)
        self._suffixes: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        remove_old_buffers({folder: names for folder, names in self._given_up.items() if names}, self._suffixes)

    def write(self, files: Mapping[Path, bytes]) -> None:
        """Write those that differ, in order: each document must follow its buffers. Raises InputError."""
        outdated = self._outdated(files)
        documents = [output.path for output in outdated if not _is_buffer(output.path)]
        for path in documents:
            self._suffixes.add(path.suffix.lower() or path.name.lower())
            self._given_up[path.parent] |= {name for name in own_buffers(path) if path.parent / name not in files}
        new = [path for path, content, _ in outdated if is_intact(path.name, content) and not os.path.lexists(path)]
        try:
            self._guard.write(*outdated)
        except BaseException:
            for path in new:  # no later run could tell whose they are
                self._given_up[path.parent].add(path.name)
            raise
        # Another document may have had the same buffer, and its run may just have deleted it.
        self._guard.write(*self._outdated({path: files[path] for path in files if not os.path.lexists(path)}))
        for path in files:
            self._guard.tidy_beside(path)

    def tidy_beside(self, path: Path) -> None:
        """Clear what killed runs left beside a document that needs no writing."""
        self._guard.tidy_beside(path)

    def stale(self, files: Mapping[Path, bytes]) -> Problem | None:
        """Return the problem of files that need writing, if any do. It says if writing them would be refused."""
        outdated = self._outdated(files)
        for path, _, kind in outdated:
            try:
                self._guard.check(path, kind)
            except InputError as refusal:
                why, _, way_out = refusal.message.partition(". ")
                return STALE_OUTPUT.at((), f"cooking would refuse to write {display_path(path)}: {why}", hint=way_out)
        if not outdated:
            return None
        path = outdated[-1].path
        state = "out of date" if os.path.lexists(path) else "missing"
        return STALE_OUTPUT.at((), f"the cooked file {display_path(path)} is {state}")

    def _outdated(self, files: Mapping[Path, bytes]) -> list[Output]:
        return [Output(path, data, self._kind(path, data)) for path, data in files.items() if not holds(path, data)]

    def _kind(self, path: Path, content: bytes) -> Kind:
        if not _is_buffer(path):
            return self._document_kind(asset_id(content))
        return _named_by_content if is_intact(path.name, content) and not os.path.islink(path) else any_buffer


def _is_buffer(path: Path) -> bool:
    return path.suffix.lower() == ".jcol"


def _named_by_content(_: Existing) -> None:
    """Allow any file to be replaced by a cooked buffer. Its name is a digest, so that file is a damaged copy."""
