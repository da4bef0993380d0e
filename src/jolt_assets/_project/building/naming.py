"""Choosing the name that each model's ids come from.

It is the model's file name, as for `convert`, unless another model had that first. The lock keeps the choice, so that
no asset's ids change when models come, go or move.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import count

from jolt_assets._project.building.digests import Digests
from jolt_assets._project.building.lock import Entry
from jolt_assets._project.building.project import Task


def with_id_names(tasks: list[Task], entries: Collection[Entry], digests: Digests) -> list[Task]:
    """Return the tasks, with an `id_name` for each model whose ids do not come from its file name."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for source, name in _wishes(tasks, entries, digests, names):
        if source not in names and name not in taken:
            names[source] = name
            taken.add(name)
    return [
        task if names[task.source] == posixpath.basename(task.source) else task._replace(id_name=names[task.source])
        for task in tasks
    ]


def _wishes(
    tasks: list[Task], entries: Collection[Entry], digests: Digests, named: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yield models with names for them, the best claims first. `named` has those that have got one so far."""
    keys = {task.key for task in tasks}
    sources = {task.source for task in tasks}
    # After a merge, two models may claim one name. The order must then be the same for everybody.
    for entry in sorted(entries, key=lambda entry: (entry.key not in keys, entry.key)):
        if entry.source in sources:
            yield entry.source, _name_of(entry)
    gone = [entry for entry in entries if entry.source not in sources]
    yield from _moves([task for task in tasks if task.source not in named], gone, digests)
    for source in (task.source for task in tasks):
        yield source, posixpath.basename(source)
        for number in count():  # a model that has moved away may have taken this path with it
            if source in named:
                break
            yield source, f"{number}/{source}" if number else source


def _moves(new: list[Task], gone: list[Entry], digests: Digests) -> Iterator[tuple[str, str]]:
    """Yield each new model with the names of those that it may have been, the likeliest first."""
    names: dict[Hashable, list[str]] = defaultdict(list)
    for entry in gone:
        for likeness in _likenesses(entry.source, entry.target, entry.inputs.get(entry.source)):
            names[likeness].append(_name_of(entry))
    for likenesses in zip(*(_likenesses(*task.key, digests.of(task.source)) for task in new), strict=True):
        for task, likeness in zip(new, likenesses, strict=True):
            yield from ((task.source, name) for name in names.get(likeness, ()))


def _likenesses(source: str, target: str, digest: str | None) -> list[Hashable]:
    """Return what a model may have kept through a move, the most telling first."""
    name = posixpath.basename(source)
    return [(name, digest, target), (name, digest, None), (name, None, target), name]


def _name_of(entry: Entry) -> str:
    return entry.id_name or posixpath.basename(entry.source)
