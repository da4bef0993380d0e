"""Which documents to cook, and where each one goes."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.config import Config
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import is_null_device
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.patterns import split_pattern
from jolt_assets._check.discovery import Candidate, discover, file_identity
from jolt_assets._check.run import Run


class Task(NamedTuple):
    source: Candidate
    target: Path

    @property
    def is_in_place(self) -> bool:
        return file_identity(self.target) == file_identity(self.source.path)

    @property
    def size(self) -> int:
        """The size of the source in bytes, or 0 if it can't be read."""
        try:
            return self.source.path.stat().st_size
        except OSError:
            return 0


def plan(paths: list[str], output: Path, config: Config) -> list[Task]:
    """Return each document to cook with its target, or raise InputError.

    A file goes straight into `output`, and a folder's content keeps its layout.
    """
    is_folder = os.path.isdir(output) or is_null_device(output)
    if not is_folder and (os.path.lexists(output) or output.suffix.lower() in (".json", ".jcol")):
        raise InputError("bad-option", "the output is a folder for the cooked files, not a file", str(output))
    tasks: dict[str, Task] = {}
    for task in (task for given in paths for task in _tasks(given, output, config)):
        identity = file_identity(task.source.path)
        if task.source.is_named or identity not in tasks:
            tasks[identity] = task
    _refuse_clashes(tasks.values(), config)
    return list(tasks.values())


def portable_identity(path: Path) -> str:
    """Return the same text for all paths that would be one file on Windows or macOS."""
    return unicodedata.normalize("NFC", file_identity(path)).casefold()


def _tasks(given: str, output: Path, config: Config) -> Iterator[Task]:
    found = discover([given])
    if found.failures:
        raise found.failures[0]
    top = Path(given) if os.path.isdir(given) else split_pattern(given)[0]
    # What an earlier run wrote into a folder below the sources is no source.
    cooked = Path(file_identity(output))
    holds_output = not Path(file_identity(top)).is_relative_to(cooked)
    for source in found.candidates:
        if is_scenario(source.path):  # even if it is named, as a shell's *.json would
            continue
        if source.is_named and source.is_buffer:
            raise InputError("bad-option", "a buffer is cooked with the document that names it", given)
        if source.is_named:
            yield Task(source, output / source.path.name)
        elif not (source.is_buffer or config.excludes(source.path)) and not (
            holds_output and Path(file_identity(source.path)).is_relative_to(cooked)
        ):
            below = Path(os.path.relpath(source.path, top)).parts
            yield Task(source, output.joinpath(*(part for part in below if part != os.pardir)))


def _refuse_clashes(tasks: Iterable[Task], config: Config) -> None:
    """Raise InputError if two assets have one target."""

    def is_asset(task: Task) -> bool:
        return Run(config).open(task.source) is not None

    claimed: dict[str, Task] = {}
    for task in tasks:
        name = portable_identity(task.target)
        first = claimed.setdefault(name, task)
        if first is not task and is_asset(task):
            if is_asset(first):
                message = f"both {first.source.path} and {task.source.path} would be written here"
                raise InputError("output-clash", f"{message}. Rename one, or cook them apart.", str(task.target))
            claimed[name] = task
