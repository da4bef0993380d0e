"""Comparing two files, two folders, or documents in memory."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jolt_assets._base.errors import InputError, JoltAssetsError
from jolt_assets._base.files import FileTooLargeError, StrPath, reason
from jolt_assets._base.formats import DEFAULT_UP
from jolt_assets._base.inputs import buffers_named_in
from jolt_assets._check.discovery import discover, file_identity
from jolt_assets._check.policy import display_path
from jolt_assets._check.source import IN_MEMORY, large_file_is_ours
from jolt_assets._diff.asset import buffer_in
from jolt_assets._diff.files import NO_FILE, ForeignFileError, Version, compare_versions, read_version, version_of
from jolt_assets._diff.result import Diff, FileDiff
from jolt_assets._format.serialization import document_bytes
from jolt_assets.models import Document


def diff(
    old: StrPath | Document, new: StrPath | Document, *, on_progress: Callable[[int, int], None] | None = None
) -> Diff:
    """Say what changed, in physical terms, between two documents, buffers or scenarios, or two folders of them.

    Raises InputError if a path names nothing, if a file that you named can't be read, or if there is nothing to
    compare. In a folder, such a file gets the status "unreadable". `on_progress` gets the files done and the total.
    """
    if isinstance(old, Document) or isinstance(new, Document) or not (os.path.isdir(old) or os.path.isdir(new)):
        return Diff(files=(compare_versions(_version(old), _version(new)),))
    if not (os.path.isdir(old) and os.path.isdir(new)):
        file = new if os.path.isdir(old) else old
        if not os.path.exists(file):
            raise InputError("path-not-found", "no such file or folder", os.fspath(file))
        name = Path(file).name
        return diff(*(Path(path, name) if os.path.isdir(path) else path for path in (old, new)))
    files = sorted(_Folders(Path(old), Path(new)).compare(on_progress), key=lambda file: file.path)
    if not files:
        raise InputError("nothing-to-check", "found no document or .jcol buffer to compare", f"{old}, {new}")
    return Diff(files=tuple(files))


def _version(side: StrPath | Document) -> Version | None:
    if isinstance(side, Document):
        name = str(IN_MEMORY)
        return version_of(document_bytes(side), name, partial(buffer_in, side.folder or Path()), name)
    if os.fspath(side) in NO_FILE:
        return None
    if not os.path.lexists(side):
        raise InputError("path-not-found", "no such file or folder", os.fspath(side))
    if Path(side).suffix.lower() in DEFAULT_UP:
        raise InputError("not-a-document", "it is a model: convert it, and compare the documents", os.fspath(side))
    return read_version(Path(side), display_path(Path(side)))


class _Folders:
    """Pairs the files of two folders by path, and those that are left by `configuration_id` or content."""

    def __init__(self, old: Path, new: Path) -> None:
        self._tops = (old, new)
        self._paths = (_listing(old, new), _listing(new, old))
        self._used_buffers: set[str] = set()

    def compare(self, on_progress: Callable[[int, int], None] | None) -> Iterator[FileDiff]:
        names = sorted(self._paths[0] | self._paths[1], key=lambda name: name.lower().endswith(".jcol"))
        lone: tuple[dict[object, list[str]], dict[object, list[str]]] = ({}, {})
        for done, name in enumerate(names, 1):
            try:
                old, new = (None, None) if name in self._used_buffers else self._both(name)
                if old and new:
                    yield compare_versions(old, new)
                elif version := old or new:
                    lone[version is new].setdefault(_identity(version), []).append(name)
            except JoltAssetsError as error:
                yield self._unreadable(name, name, error)
            if on_progress:
                on_progress(done, len(names))
        for identity in lone[0] | lone[1]:
            olds, news = lone[0].get(identity, []), lone[1].get(identity, [])
            yield from map(self._renamed, olds, news)
            yield from (compare_versions(self._read(0, name), None) for name in olds[len(news) :])
            yield from (compare_versions(None, self._read(1, name)) for name in news[len(olds) :])

    def _both(self, name: str) -> list[Version | None]:
        """Return each side's version of a file, or None where there is none of ours."""
        versions: list[Version | None] = []
        errors: list[InputError] = []
        for side, paths in enumerate(self._paths):
            try:
                versions.append(self._read(side, name) if name in paths else None)
            except ForeignFileError as error:
                versions.append(None)
                errors.append(error)
            except InputError as error:
                errors.append(error)
        # An asset that has been emptied looks like somebody else's file.
        if len(versions) < 2 or (errors and any(versions)):
            raise errors[-1]
        return versions

    def _read(self, side: int, name: str) -> Version:
        path = self._paths[side][name]
        try:
            version = read_version(path, name)
        except InputError as error:
            if isinstance(error.__cause__, FileTooLargeError) and not large_file_is_ours(path):
                raise ForeignFileError(error.code, error.message, error.context) from None
            raise
        if version.asset:
            self._used_buffers.update(_name(buffer) for buffer in buffers_named_in(version.content, Path(name).parent))
        return version

    def _renamed(self, old: str, new: str) -> FileDiff:
        try:
            return compare_versions(self._read(0, old), self._read(1, new), is_renamed=True)
        except JoltAssetsError as error:
            return self._unreadable(old, new, error)

    def _unreadable(self, old: str, new: str, error: JoltAssetsError) -> FileDiff:
        old_path, new_path = (
            name if name in paths else None for name, paths in zip((old, new), self._paths, strict=True)
        )
        return FileDiff(old_path=old_path, new_path=new_path, status="unreadable", notes=(str(error),))


def _listing(top: Path, other: Path) -> dict[str, Path]:
    """Return the files below a folder by their names from it, without those of the other folder if that lies inside."""
    inner = Path(os.path.relpath(file_identity(other), file_identity(top))) if _holds(top, other) else None
    paths = {}
    for candidate in discover([str(top)]).candidates:
        if candidate.error:
            raise InputError(
                "unreadable-file", f"cannot list the folder: {reason(candidate.error)}", str(candidate.path)
            )
        relative = candidate.path.relative_to(top)
        if not (inner and relative.is_relative_to(inner)):
            paths[_name(relative)] = candidate.path
    return paths


def _holds(top: Path, other: Path) -> bool:
    return Path(file_identity(top)) in Path(file_identity(other)).parents


def _name(relative: Path) -> str:
    return unicodedata.normalize("NFC", display_path(relative))


def _identity(version: Version) -> object:
    """Return what a file keeps when it is renamed."""
    written = version.asset.root.text("configuration_id") if version.asset else None
    return version.kind, written.lower() if written else hash(version.content)
