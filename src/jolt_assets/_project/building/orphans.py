"""Built files that no model gives any more: finding them, and deleting those that are still as we wrote them."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.files import read_if_present, reason
from jolt_assets._base.findings import Finding
from jolt_assets._base.formats import FORMAT
from jolt_assets._project.building.edits import parsed
from jolt_assets._project.building.findings import BUILD_FAILED, finding
from jolt_assets._project.building.ledger import Key, Ledger
from jolt_assets._project.building.lock import Written
from jolt_assets._project.building.outputs import Condition, buffer_states, document_state, is_same_file
from jolt_assets._project.building.project import Project

_PRUNE = "`jolt-assets build --prune` deletes it, with its buffers."
_BY_HAND = "Delete it yourself, or move it elsewhere to keep it."


class Orphan(NamedTuple):
    """A document that no model gives. It may be gone already, and have left buffers."""

    name: str
    written: Written
    source: str
    is_still_built: bool
    """Whether its model is still built into the same place, and gives other documents now."""
    remains: Path
    """The document, or else one of its buffers."""


def find_orphans(project: Project, ledger: Ledger, live: Collection[Key]) -> list[Orphan]:
    """Return the orphans, and take out of the ledger those that are gone or that another model now gives."""
    listed = {
        key: entry.former if key in live else entry.former | entry.documents
        for key, entry in ledger.entries.items()
        if entry.former or key not in live
    }
    given = (name for key, entry in ledger.entries.items() if listed and key in live for name in entry.documents)
    remains = _remains(project, [item for documents in listed.values() for item in documents.items()], given)
    orphans: list[Orphan] = []
    for key, documents in listed.items():
        entry = ledger.entries[key]
        left = {name: written for name, written in documents.items() if name in remains}
        orphans += (Orphan(name, written, entry.source, key in live, remains[name]) for name, written in left.items())
        if not (left or key in live):
            del ledger.entries[key]
        elif left != documents:
            ledger.entries[key] = replace(entry, former=left, documents=entry.documents if key in live else {})
    return orphans


def _remains(project: Project, documents: list[tuple[str, Written]], given: Iterable[str]) -> dict[str, Path]:
    """Return what is left of each document that is none of those `given`: itself, or a buffer that nothing names."""
    spellings = {name.casefold(): name for name in given}
    remains = {}
    buffers: dict[Path, str] = {}
    for name, written in documents:
        path = project.path(name)
        other = spellings.get(name.casefold())
        if other and (other == name or is_same_file(project.path(other), path)):
            continue
        if os.path.lexists(path):
            remains[name] = path
        else:
            buffers |= dict.fromkeys(map(project.path, _intact_buffers(project, name, written)), name)
    return remains | {buffers[path]: path for path in sorted(_unnamed(list(buffers)))}


def orphan_finding(project: Project, orphan: Orphan) -> Finding:
    """Return the finding that says why a file is an orphan, and whether `--prune` would delete it."""
    source, path = project.path(orphan.source), orphan.remains
    if orphan.is_still_built:
        why = "no longer gives it"
    else:
        why = "no recipe builds into this place any more" if os.path.lexists(source) else "is gone"
    message = f"this file is orphaned: it was built from {source.as_posix()}, which {why}"
    if objection := _objection(project, orphan):
        return finding("orphaned-output", path, f"{message}. It is not pruned, as {objection}", _BY_HAND)
    return finding("orphaned-output", path, message, _PRUNE)


def prune(project: Project, orphans: Iterable[Orphan]) -> tuple[list[Path], list[Finding]]:
    """Delete the orphans that may be deleted, with their buffers. Return what went, and why any would not."""
    deleted = []
    failures = []
    buffers: list[str] = []
    for name, written, *_ in (orphan for orphan in orphans if not _objection(project, orphan)):
        try:
            project.path(name).unlink()
            deleted.append(project.path(name))
        except FileNotFoundError:
            pass
        except OSError as error:
            failures.append(finding(BUILD_FAILED, project.path(name), f"cannot delete the file: {reason(error)}"))
        buffers += filter(project.holds, _intact_buffers(project, name, written))
    return [*deleted, *_remove_unless_named(project, buffers)], failures


def remove_replaced_buffers(project: Project, ledger: Ledger, targets: Collection[str]) -> None:
    """Delete the buffers that only the ledger's retired entries have. Outside the project, only those in `targets`."""
    documents = [item for entry in ledger.retired for item in entry.documents.items()]
    if documents:
        needed = {name for entry in ledger.entries.values() for name in _all_buffers(entry.documents.items())}
        places = {*targets, *(posixpath.dirname(target) for target in targets if target.lower().endswith(".json"))}
        loose = set(_all_buffers(documents)) - needed
        _remove_unless_named(project, [n for n in loose if posixpath.dirname(n) in places or project.holds(n)])
    ledger.retired.clear()


def _remove_unless_named(project: Project, buffers: list[str]) -> list[Path]:
    """Delete the buffers that are as they were cooked and that no document names, and return them."""
    paths = sorted(filter(os.path.lexists, set(map(project.path, buffers))))
    if paths:
        from jolt_assets._cook.old_buffers import remove_old_buffers  # brings in numpy

        remove_old_buffers(_by_folder(paths), set())
    return [path for path in paths if not os.path.lexists(path)]


def _objection(project: Project, orphan: Orphan) -> str | None:
    """Return why an orphan may not be deleted, if it may not. Anyone can edit the lock, so it is not trusted alone."""
    if not project.holds(orphan.name):
        return "it is a link, or lies outside the project"
    path = project.path(orphan.name)
    if not os.path.lexists(path):
        return None
    is_document = path.suffix.lower() == ".json" and (parsed(read_if_present(path)) or {}).get("format") == FORMAT
    if not is_document or document_state(project, orphan.name, orphan.written).condition is not Condition.INTACT:
        return "it was edited since"
    return None


def _all_buffers(documents: Iterable[tuple[str, Written]]) -> Iterator[str]:
    return (name for document, written in documents for name in written.buffers_beside(document))


def _intact_buffers(project: Project, document: str, written: Written) -> list[str]:
    return [output.name for output in buffer_states(project, document, written) if output.condition is Condition.INTACT]


def _unnamed(paths: list[Path]) -> set[Path]:
    """Return the buffers that no document names."""
    if not paths:
        return set()
    from jolt_assets._cook.old_buffers import unused_buffers  # brings in numpy

    return {folder / name for folder, names in _by_folder(paths).items() for name in unused_buffers(folder, names)}


def _by_folder(paths: list[Path]) -> dict[Path, set[str]]:
    names: dict[Path, set[str]] = defaultdict(set)
    for path in paths:
        names[path.parent].add(path.name)
    return names
