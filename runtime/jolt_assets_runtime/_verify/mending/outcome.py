"""Mends one file: searches for its cures, writes them, and says what changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from jolt_assets import Change, InputError
from jolt_assets._check.toolkit import UNWRITABLE_FILE, Guard, Output, as_read, display_path, patch_for
from jolt_assets_runtime._verify.asset_file import AssetFile
from jolt_assets_runtime._verify.checks import Check
from jolt_assets_runtime._verify.mending.search import Search
from jolt_assets_runtime._verify.rewriting import edits_towards, value_at


def mended(
    file: AssetFile, try_out: Callable[[AssetFile], Check[AssetFile]], scenarios: Sequence[Path], guard: Guard | None
) -> Check[AssetFile]:
    """Mend a file that has had its trials, and return it as it then is on disk, with its changes.

    Without a guard nothing is written, and the changes are those that would be made.
    """
    search = Search(file, try_out, scenarios)
    yield from search.run()
    if not search.kept:
        return search.explained(file)
    source = search.best.source
    if guard:
        try:
            guard.write(Output(file.path, source.decoded.encode(source.decoded.text), as_read(file.source)))
        except InputError as error:
            return file.with_problem(UNWRITABLE_FILE.at((), error.message))
    on_disk = search.best if guard else file
    diff = patch_for(file.source.decoded, edits_towards(file.source, source.data), display_path(file.path))
    return replace(search.explained(on_disk), changes=_changes(file, search, on_disk), diff=diff)


def _changes(original: AssetFile, search: Search, on_disk: AssetFile) -> tuple[Change, ...]:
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
                )
            )
    return tuple(sorted(changes, key=lambda change: (change.line, change.column)))
