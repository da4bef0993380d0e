"""Finds the files to check among the paths that a user gave."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jolt_assets._base.errors import InputError
from jolt_assets._base.files import reason
from jolt_assets._base.patterns import expand, split_pattern

SUFFIXES = (".json", ".jcol")
_FOREIGN_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})


class Candidate(NamedTuple):
    """A file that may be an asset."""

    path: Path
    is_named: bool
    """Whether the user named it, so that it must be one."""
    error: OSError | None = None
    """The error from listing it, if it is a folder that could not be listed."""

    @property
    def is_buffer(self) -> bool:
        return self.path.suffix.lower() == ".jcol"


@dataclass
class Discovery:
    """The files that were found. Documents come first, so that it is known which buffers they use."""

    candidates: list[Candidate] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)
    """An error for each path that names nothing."""


def discover(paths: Iterable[str]) -> Discovery:
    """Expand folders and patterns, which Windows shells leave to the program. Each file is listed once."""
    found: dict[str, Candidate] = {}
    result = Discovery()
    folder_identity = cache(file_identity)
    for given in paths:
        try:
            for candidate in _expand(given):
                folder, name = os.path.split(candidate.path)
                identity = os.path.join(folder_identity(folder), os.path.normcase(name))
                if os.path.islink(identity):
                    identity = file_identity(identity)
                if candidate.is_named or identity not in found:
                    found[identity] = candidate
        except InputError as error:
            result.failures.append(error)
    result.candidates = sorted(found.values(), key=lambda candidate: candidate.is_buffer)
    return result


def file_identity(path: str | Path) -> str:
    """Return a name that is the same for every path to one file."""
    return os.path.normcase(os.path.realpath(path))


def files_matching(top: Path, parts: tuple[str, ...]) -> list[Path]:
    """Return the files of any kind below `top` that match a pattern. Raises InputError if a folder can't be listed."""
    unlisted: dict[Path, OSError] = {}
    matches = _glob(top, parts, unlisted)
    for folder, error in unlisted.items():
        raise InputError("cannot-read", f"cannot list the folder: {reason(error)}", str(folder))
    return [match for match in matches if not os.path.isdir(match)]


def _expand(given: str) -> Iterator[Candidate]:
    try:
        os.stat(given)
    except (OSError, ValueError) as error:
        if not any(character in given for character in "*?["):
            cause = reason(error) if isinstance(error, OSError) else "it is not a valid path"
            raise InputError("path-not-found", cause, given) from error
        yield from _match(given)
    else:
        yield from _walk(Path(given), set()) if os.path.isdir(given) else [Candidate(Path(given), is_named=True)]


def _match(pattern: str) -> Iterator[Candidate]:
    unlisted: dict[Path, OSError] = {}
    matches = _glob(*split_pattern(pattern), unlisted)
    if pattern.endswith(("/", os.sep)):
        matches = set(filter(os.path.isdir, matches))
    if not (matches or unlisted):
        raise InputError("path-not-found", "no file matches the pattern", pattern)
    yield from (Candidate(folder, is_named=False, error=error) for folder, error in unlisted.items())
    visited: set[str] = set()
    for match in sorted(matches, key=str):
        if os.path.isdir(match):
            yield from _walk(match, visited)
        elif match.suffix.lower() in SUFFIXES:
            yield Candidate(match, is_named=False)


def _glob(top: Path, parts: tuple[str, ...], unlisted: dict[Path, OSError]) -> set[Path]:
    """Return the paths below `top` that match, and note each folder that can't be listed.

    glob's own ** follows link loops, walks into node_modules, and keeps quiet about such a folder.
    """
    if not parts:  # its brackets were those of a folder's name, and the path does not exist
        return set()
    if "**" not in parts:
        for folder in expand(top, parts[:-1]) if glob.has_magic(parts[-1]) else ():
            if os.path.isdir(folder) and isinstance(names := _list(folder), OSError):
                unlisted[folder] = names
        return set(expand(top, parts))
    at = parts.index("**")
    matches: set[Path] = set()
    for start in filter(os.path.isdir, expand(top, parts[:at])):
        for folder, files in _folders(start, set()):
            if isinstance(files, OSError):
                unlisted[folder] = files
            else:
                matches |= _glob(folder, parts[at + 1 :] or ("*",), unlisted)
    return matches


def _walk(top: Path, visited: set[str]) -> Iterator[Candidate]:
    for folder, names in _folders(top, visited):
        if isinstance(names, OSError):
            yield Candidate(folder, is_named=False, error=names)
        else:
            yield from (Candidate(folder / name, is_named=False) for name in names if name.lower().endswith(SUFFIXES))


def _folders(top: Path, visited: set[str]) -> Iterator[tuple[Path, list[str] | OSError]]:
    """Each folder with its file names, in a fixed order. Links are followed, once."""
    pending = [top]
    while pending:
        folder = pending.pop()
        if (identity := file_identity(folder)) in visited:
            continue
        visited.add(identity)
        if isinstance(entries := _list(folder), OSError):
            yield folder, entries
            continue
        yield folder, [name for name, is_folder in entries if not is_folder]
        pending += [
            folder / name for name, is_folder in reversed(entries) if is_folder and name not in _FOREIGN_FOLDERS
        ]


def _list(folder: Path) -> list[tuple[str, bool]] | OSError:
    """The names in a folder, each with whether it is a folder too."""
    try:
        with os.scandir(folder) as listing:
            return sorted((entry.name, _is_folder(entry)) for entry in listing if not entry.name.startswith("."))
    except OSError as error:
        return error


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False
