"""Reading the two versions of one file, and comparing them."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import is_lfs_pointer, read_bounded, reason
from jolt_assets._base.formats import is_scenario
from jolt_assets._base.jcol_container import SIGNATURE
from jolt_assets._base.wording import counted, listed
from jolt_assets._check.rules.structure import read_object
from jolt_assets._check.source import Source
from jolt_assets._diff.asset import Asset, BufferReader, buffer_in
from jolt_assets._diff.documents import Comparison
from jolt_assets._diff.places import shape_noun
from jolt_assets._diff.result import Difference, FileDiff
from jolt_assets.models import Document

NO_FILE = ("/dev/null", os.devnull)
"""What Git names in place of the file that one side lacks."""


class ForeignFileError(InputError):
    """A file is no document, buffer or scenario."""


@dataclass(frozen=True)
class Version:
    """One version of a file, which reports call `name`. A buffer has no `asset`."""

    name: str
    content: bytes
    asset: Asset | None

    @property
    def kind(self) -> Literal["document", "scenario", "buffer"]:
        return "buffer" if not self.asset else "document" if self.asset.root.model is Document else "scenario"


def read_version(path: Path, name: str, read_buffer: BufferReader | None = None) -> Version:
    """Read a file. Raises ForeignFileError if it is somebody else's, and InputError if it can't be read."""
    try:
        content = read_bounded(path, limits.MAX_DOCUMENT_BYTES)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the file: {reason(error)}", str(path)) from error
    return version_of(content, name, read_buffer or partial(buffer_in, path.parent), str(path))


def version_of(content: bytes, name: str, read_buffer: BufferReader, label: str) -> Version:
    """Return what some bytes hold. `label` names them in errors."""
    if content.startswith(SIGNATURE) or name.lower().endswith(".jcol"):
        return Version(name, content, None)
    source = Source(content)
    if is_scenario(name) and source.locator and isinstance(source.data, dict):
        from jolt_assets._format.scenarios.scenario import Scenario

        return Version(name, content, Asset(read_object(source.data, Scenario, []), read_buffer, label))
    if source.is_document:
        root = source.tree.root if source.tree else read_object(source.data, Document, [])
        return Version(name, content, Asset(root, read_buffer, label))
    error = InputError if source.is_ours or is_scenario(name) or is_lfs_pointer(content) else ForeignFileError
    if source.locator:
        raise error("not-a-document", "it is no document, scenario or .jcol buffer", label)
    finding = source.finding(source.problems[-1], label)
    raise error(finding.code, f"line {finding.line}: {finding.message}", label)


def compare_versions(
    old: Version | None, new: Version | None, *, is_renamed: bool = False, for_git: bool = False
) -> FileDiff:
    """Return how a file changed. None stands for no file. Raises InputError if the two can't be compared."""
    if not (old and new):
        return _one_sided(old, new)
    if old.kind != new.kind:
        raise InputError("bad-option", f"a {old.kind} cannot be compared with a {new.kind}", f"{old.name}, {new.name}")
    found: list[Difference] = []
    notes: tuple[str, ...] = ()
    if is_renamed:
        words, breaking = f"renamed from {old.name}", old.kind != "scenario"
        found.append(Difference(kind="changed", message=words, breaking=breaking, old=old.name, new=new.name))
    if old.asset and new.asset:
        comparison = Comparison(old.asset, new.asset, for_git=for_git)
        found += comparison.differences
        if unread := comparison.unread_buffers:
            names = listed(unread, "and", most=3)
            notes = (f"not compared: {counted(len(unread), 'buffer')} that both name and neither has: {names}",)
    else:
        found += _buffer_differences(old, new)
    status: Literal["renamed", "changed", "same"] = "renamed" if is_renamed else "changed" if found else "same"
    return FileDiff(old_path=old.name, new_path=new.name, status=status, differences=tuple(found), notes=notes)


def _one_sided(old: Version | None, new: Version | None) -> FileDiff:
    if new:
        added = Difference(kind="added", message=f"{new.kind} added", new_pointer="")
        return FileDiff(old_path=None, new_path=new.name, status="added", differences=(added,))
    if not old:
        raise InputError("nothing-to-check", "there is no file on either side")
    removed = Difference(kind="removed", message=f"{old.kind} removed", breaking=old.kind != "scenario", old_pointer="")
    return FileDiff(old_path=old.name, new_path=None, status="removed", differences=(removed,))


def _buffer_differences(old: Version, new: Version) -> list[Difference]:
    from jolt_assets._diff.geometry import decoded, reshaping  # brings in numpy
    from jolt_assets._format.shape_geometry import shape_type

    before, after = decoded(old.content, old.name), decoded(new.content, new.name)
    if not (change := reshaping(before, after)):
        return []
    words = f"{shape_noun(shape_type(before))} {change.words}"
    breaking = type(before) is not type(after)
    return [
        Difference(
            kind="changed",
            message=words,
            breaking=breaking,
            record="shape",
            field="geometry",
            old=change.old,
            new=change.new,
        )
    ]
