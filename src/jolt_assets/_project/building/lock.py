"""`jolt-assets.lock`: what each model was built from, and what that gave.

The layout is for Git, which stops on two changes that touch. An entry is one line of JSON with a blank line after it,
and stands under one of 4,096 fixed headings, chosen by a digest of its model's name. So two branches seldom touch the
same place, even with names that sort together. A model may have several entries, after a merge or a build that was
killed; the files on disk then show which is right.
"""

from __future__ import annotations

import json
import os
import posixpath
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from jolt_assets._base.decoding import decode_text
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import Stamp, StrPath, reason
from jolt_assets._base.findings import Finding
from jolt_assets._base.text_damage import damage_at
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._project.building.digests import value_digest

LOCK_NAME = "jolt-assets.lock"
_FORMAT = "jolt-assets-lock"
_VERSION = 1
_PREAMBLE = "# Written by `jolt-assets build`. Commit it. After a merge conflict here, just build again."
_HEADINGS = [f"{number:03x}" for number in range(4096)]


@dataclass(frozen=True, kw_only=True)
class Written:
    """A document as it was built."""

    digest: str
    outline: str
    """Its values, which `edits.hand_edits` compares with the file."""
    buffers: dict[str, str] = field(default_factory=dict)
    """The digest of each buffer beside it, by name."""
    source_map: SourceMap = field(default_factory=SourceMap)

    def buffers_beside(self, document: str) -> dict[str, str]:
        """Return the digest of each buffer by its whole path, given the document's."""
        return {posixpath.join(posixpath.dirname(document), name): digest for name, digest in self.buffers.items()}


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One model's build. Every path starts at the lock's folder, and has forward slashes."""

    source: str
    target: str
    """The folder or file that it is converted into."""
    version: str = ""
    """The version of jolt-assets. It is empty if the build is unfinished, so that it is done again."""
    options: dict[str, Any] = field(default_factory=dict)
    """The arguments of `convert` that the recipe gave."""
    id_name: str | None = None
    """What its documents' ids come from, if another model had its file name first."""
    settings: str = ""
    """A digest of what in the config bears on the result."""
    inputs: dict[str, str | None] = field(default_factory=dict)
    """The digest of the model, its .toml and each file that it names. None for a named file that is missing."""
    documents: dict[str, Written] = field(default_factory=dict)
    former: dict[str, Written] = field(default_factory=dict)
    """The documents that it no longer gives, until they are deleted."""
    findings: tuple[Finding, ...] = ()
    trials: str = ""
    """A digest of what `verify` and `check-fit` went by, once they have run."""
    trial_findings: tuple[Finding, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.target

    @cached_property
    def line(self) -> str:
        data = _ENTRY.dump_python(self, exclude_defaults=True)
        return json.dumps(data, separators=(",", ":"))


_ENTRY = TypeAdapter(Entry)


class Lock(NamedTuple):
    """What a lock file holds."""

    entries: tuple[Entry, ...] = ()
    damage: tuple[int, str] | None = None
    """The number of the first line that could not be used, and what it is."""


class Built(NamedTuple):
    """Where a document came from."""

    root: Path
    """The project's folder."""
    entry: Entry
    written: Written

    @property
    def model(self) -> Path:
        return self.root / self.entry.source


def read_lock(root: Path) -> Lock:
    """Return a project's lock, which is empty if there is none. Raises InputError if it is no lock, or too new."""
    path = root / LOCK_NAME
    try:
        text = decode_text(path.read_bytes()).plain
    except FileNotFoundError:
        return Lock()
    except OSError as error:
        raise InputError("bad-lock", f"cannot read the lock: {reason(error)}", str(path)) from error
    entries = []
    damage = None
    has_header = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        try:
            entries.append(_ENTRY.validate_python(json.loads(line)))  # pydantic's parser refuses some file names
        except (ValueError, RecursionError):
            if _is_header(line, path):
                has_header = True
            elif not damage:
                known = damage_at(line)
                damage = number, known.found if known else "a line that is no entry"
    if damage and not (has_header or entries):
        message = f"this is no lock of jolt-assets: found {damage[1]}. Restore it from version control, or delete it"
        raise InputError("bad-lock", message, str(path))
    return Lock(tuple(entries), damage)


def lock_content(entries: Iterable[Entry]) -> bytes:
    """Return the bytes of the lock file that holds these entries."""
    lines: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for entry in sorted(entries, key=lambda entry: entry.key):
        lines[_heading(entry.source)] += [entry.line, ""]
    body = (line for heading, below in lines.items() for line in (f"# {heading}", *below))
    return "\n".join([_PREAMBLE, json.dumps({"format": _FORMAT, "version": _VERSION}), *body, "# end\n"]).encode()


def name_in(root: Path, path: StrPath) -> str:
    """Return a path as the lock in `root` spells it."""
    try:
        name = os.path.relpath(path, root)
    except ValueError:  # on another drive
        name = os.path.abspath(path)
    return unicodedata.normalize("NFC", name.replace(os.sep, "/"))  # macOS may store accents apart


def built_from(document: StrPath) -> Built | None:
    """Return the build that wrote a document, or None. It is cheap to ask about many, and never raises.

    The lock is looked for above the document, and then above the current folder, as an output may lie outside it.
    """
    for root in dict.fromkeys([*Path(os.path.abspath(document)).parents, Path.cwd(), *Path.cwd().parents]):
        stamp = Stamp.of(root / LOCK_NAME)
        if stamp and (built := _by_document(root, stamp).get(name_in(root, document))):
            return built
    return None


@lru_cache(maxsize=8)
def _by_document(root: Path, _stamp: Stamp) -> dict[str, Built]:
    try:
        entries = read_lock(root).entries
    except InputError:
        return {}
    return {name: Built(root, entry, written) for entry in entries for name, written in entry.documents.items()}


@cache
def _heading(source: str) -> str:
    return value_digest(source)[:3]


def _is_header(line: str, path: Path) -> bool:
    """Return whether a line names the format. Raises InputError if its version is one that we don't know."""
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        return False
    if not (isinstance(header, dict) and header.get("format") == _FORMAT):
        return False
    if header.get("version") != _VERSION:
        message = f"a newer jolt-assets wrote this lock, in version {header.get('version')}. Upgrade jolt-assets"
        raise InputError("bad-lock", message, str(path))
    return True
