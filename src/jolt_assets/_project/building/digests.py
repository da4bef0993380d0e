"""Digests of files and values, which are the same on every system."""

from __future__ import annotations

import hashlib
import json
import os
import unicodedata
from pathlib import Path

from jolt_assets._base.files import StrPath, is_lfs_pointer

LFS_POINTER = "lfs-pointer"
"""Stands for the digest of a file that Git has not fetched."""

_DIGITS = 16
_SNIFFED_BYTES = 8000  # as many as Git looks at to tell text from binary


def content_digest(content: bytes) -> str:
    """Return the digest of a file's content. Text counts as the same with CRLF, as Git on Windows checks it out."""
    if is_lfs_pointer(content):
        return LFS_POINTER
    if b"\0" not in content[:_SNIFFED_BYTES]:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def file_digest(path: StrPath) -> str | None:
    """Return the `content_digest` of a file, or None if there is no such file to read."""
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        return None
    try:
        with open(path, "rb") as file:
            start = file.read(_SNIFFED_BYTES)
            if b"\0" not in start:
                return content_digest(start + file.read())
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
    except OSError:
        return None


def value_digest(value: object) -> str:
    """Return the digest of JSON data."""
    return content_digest(json.dumps(value, sort_keys=True).encode())


class Digests:
    """The digests of a project's inputs, each taken once, so that a file saved during a build is stale after it."""

    def __init__(self, root: Path) -> None:
        self._root = os.fspath(root)
        self._known: dict[str, str | None] = {}

    def of(self, name: str) -> str | None:
        """Return the `file_digest` of a name in the lock, as it was when it was first asked for."""
        if name not in self._known:
            self._known[name] = self.now(name)
        return self._known[name]

    def now(self, name: str) -> str | None:
        """Return the `file_digest` of a name in the lock, whose file may have its accents apart from their letters."""
        digest = file_digest(os.path.join(self._root, name))
        if digest or name.isascii():
            return digest
        path = self._root
        for part in name.split("/"):
            spellings = (os.path.join(path, spelling) for spelling in (part, unicodedata.normalize("NFD", part)))
            path = next(filter(os.path.lexists, spellings), os.path.join(path, part))
        return file_digest(path)

    def forget(self, name: str) -> None:
        """Let a file's digest be taken again, once this build has written it."""
        self._known.pop(name, None)
