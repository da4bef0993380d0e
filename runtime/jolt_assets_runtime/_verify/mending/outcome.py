"""Writes the cures that searches have found, and says what changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from jolt_assets import Change, InputError, Report
from jolt_assets._check.toolkit import UNWRITABLE_FILE, Guard, Output, Source, as_read, display_path, patch_for
from jolt_assets._project.toolkit import Built, built_from
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.mending.search import Search
from jolt_assets_runtime._verify.rewriting import edits_towards, value_at


def mended(
    files: Sequence[AssetFile | Search], guard: Guard | None, proposed: dict[Path, bytes], verify: Callable[..., Report]
) -> list[AssetFile]:
    """Write what each search found, and return the files as they then are on disk, with their changes.

    Without a guard nothing is written, and the changes are those that would be made: `proposed` then carries the
    models' `.toml` files from one call to the next. A recipe may need `verify`.
    """
    done: dict[AssetFile | Search, AssetFile] = {}
    by_model: defaultdict[object, list[tuple[Built, Search]]] = defaultdict(list)
    for file in files:
        if not isinstance(file, Search):
            done[file] = file
        elif not file.kept:
            done[file] = file.explained(file.original)
        elif built := built_from(file.original.path):
            by_model[built.root, built.entry.key].append((built, file))
        else:
            done[file] = _in_place(file, guard)
    for group in by_model.values():
        searches = [search for _, search in group]
        done.update(zip(searches, _through_tuning(group[0][0], searches, guard, proposed, verify), strict=True))
    return [done[file] for file in files]


def _in_place(search: Search, guard: Guard | None) -> AssetFile:
    try:
        if guard:
            guard.write(_output(search))
    except InputError as error:
        return search.original.with_problem(UNWRITABLE_FILE.at((), error.message))
    return _changed(search, search.best if guard else search.original)


def _through_tuning(
    built: Built,
    searches: list[Search],
    guard: Guard | None,
    proposed: dict[Path, bytes],
    verify: Callable[..., Report],
) -> list[AssetFile]:
    """Mend the documents of one model together, since each proof converts all of it."""
    from jolt_assets._project.tuning.curing import Cured, tune_in  # brings in all of `convert`

    documents = [Cured(_output(one), one.original.source.data, one.best.source.data) for one in searches]
    try:
        tuning, patch, taken = tune_in(built, documents, guard, proposed, verify)
    except InputError as error:
        message = f"its cures belong in its model's .toml, and could not be put there: {error}"
        problem = UNWRITABLE_FILE.at((), message, hint="Put that right, or make the changes yourself.")
        return [search.original.with_problem(problem) for search in searches]
    files = []
    for search, is_taken in zip(searches, taken, strict=True):
        if not is_taken:
            search.give_up("no properties of its model give just that")
            files.append(search.explained(search.original))
            continue
        # Building puts a new field in its usual place, which may move the lines.
        on_disk = replace(search.best, source=Source.read(search.best.path)) if guard else search.original
        file = _changed(search, on_disk, tuning)
        files.append(replace(file, diff=patch + file.diff))
        patch = ""
    return files


def _output(search: Search) -> Output:
    text = search.best.source.decoded
    return Output(search.original.path, text.encode(text.text), as_read(search.original.source))


def _changed(search: Search, on_disk: AssetFile, tuning: str | None = None) -> AssetFile:
    file = search.original
    diff = patch_for(file.source.decoded, edits_towards(file.source, search.best.source.data), display_path(file.path))
    return replace(search.explained(on_disk), changes=_changes(search, on_disk, tuning), diff=diff)


def _changes(search: Search, on_disk: AssetFile, tuning: str | None) -> tuple[Change, ...]:
    original = search.original
    assert original.asset is not None and search.best.asset is not None
    causes = {path: treatment.problem for treatment in reversed(search.kept) for path, _ in treatment.cure.edits}
    changes = []
    for path, problem in causes.items():
        old = value_at(original.asset.document, path)
        new = value_at(search.best.asset.document, path)
        if old != new:
            place = on_disk.source.finding(problem._replace(path=path, offset=None), "")
            changes.append(
                Change(
                    code=place.code,
                    pointer=place.pointer,
                    key=place.key,
                    line=place.line or 1,
                    column=place.column or 1,
                    old=old,
                    new=new,
                    is_written=on_disk is not original,
                    tuning=tuning,
                )
            )
    return tuple(sorted(changes, key=lambda change: (change.line, change.column)))
