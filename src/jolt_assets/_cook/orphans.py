"""Finding cooked documents whose source is gone."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from jolt_assets._base.config import Config
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._base.patterns import match_parts, split_pattern
from jolt_assets._base.rule import PROJECT, WARNING, Problem, Rules
from jolt_assets._check.discovery import Candidate, discover, file_identity
from jolt_assets._check.policy import display_path
from jolt_assets._check.rules.structure import read_tree
from jolt_assets._check.run import Run
from jolt_assets._check.source import Source
from jolt_assets._cook.buffer_names import own_buffers
from jolt_assets._cook.plan import Task, portable_identity
from jolt_assets._format.jsontext.formatting import format_json
from jolt_assets._format.serialization import lowest_version

RULES = Rules("Cooking")

ORPHANED_OUTPUT = RULES.define(
    "orphaned-output",
    WARNING,
    PROJECT,
    summary="A cooked or built document has no source any more.",
    explanation="`build` reports a file that its lock lists and no model gives: `--check` fails on it, and `--prune` "
    "deletes it. `cook --check` reports a cooked document in the output that none of a folder's or pattern's sources "
    "gives. There it is a warning, since it may have been cooked from another folder, and `cook` never deletes it.",
    hint="If its source was deleted or renamed, delete it and its buffers. Otherwise check all its folder's sources "
    "in one command, or ignore this code for the file.",
)

_GEOMETRY_FIELDS = ("points", "vertices", "heights", "buffer")


def orphans(paths: list[str], output: Path, tasks: Iterable[Task], config: Config) -> Iterator[tuple[Path, Problem]]:
    """Yield each cooked document in `output` whose source would lie in one of these folders or patterns, but is gone.

    A file that is named on its own says nothing of what else belongs in the output.
    """
    scopes = [split_pattern(given) for given in paths if not os.path.isfile(given)]
    if not scopes or not os.path.isdir(output):
        return
    in_use = {portable_identity(path) for task in tasks for path in (task.source.path, task.target)}
    for candidate in discover([os.fspath(output)]).candidates:
        if candidate.is_buffer or candidate.error or portable_identity(candidate.path) in in_use:
            continue
        below = candidate.path.relative_to(output)
        sources = [top / below for top, pattern in scopes if _could_give(top, pattern, below, output)]
        if sources and not any(_exists(source) or config.excludes(source) for source in sources):
            message = f"this looks cooked from {display_path(sources[0])}, which does not exist"
            if _looks_cooked(candidate):
                yield candidate.path, ORPHANED_OUTPUT.at((), message)


def _could_give(top: Path, pattern: tuple[str, ...], below: Path, output: Path) -> bool:
    """Tell whether cooking a folder or pattern could have written `below` in the output."""
    # An output that holds the sources, such as `.`, holds the rest of the project too.
    holds_sources = Path(file_identity(top)).is_relative_to(file_identity(output))
    if holds_sources and not os.path.isdir(top / below.parent):
        return False
    return match_parts([*pattern, "**"], below.parts)


def _exists(source: Path) -> bool:
    """Tell whether a source is there, as a document or as a model of that name."""
    return any(os.path.lexists(source.with_suffix(suffix)) for suffix in (source.suffix, *DEFAULT_UP))


def _looks_cooked(candidate: Candidate) -> bool:
    """Tell whether a document has cooked buffers of its own, or needs none and is laid out just as `cook` does it."""
    source = Run(Config()).open(candidate)
    if not (isinstance(source, Source) and isinstance(source.data, dict)):
        return False
    if own_buffers(candidate.path):
        return True
    if source.problems or any(
        name in shape.raw for shape in read_tree(source.data, []).shapes for name in _GEOMETRY_FIELDS
    ):
        return False
    as_cooked = format_json({**source.data, "version": lowest_version(source.data)})
    return source.decoded.text.replace("\r\n", "\n") == as_cooked
