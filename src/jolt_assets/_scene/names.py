"""Ids, keys and file names, derived from the names of objects and from nothing else."""

from __future__ import annotations

import hashlib
import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Iterable

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import WINDOWS_DEVICE
from jolt_assets._scene.scene import SceneObject

PREFIX = "jolt_"
"""What the names of our custom properties begin with."""

# Changing this changes every id that `convert` has ever written.
_NAMESPACE = uuid.UUID("5b0e7c52-3f0a-4d6e-9a41-7c1d2e8b6f30")
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_MAX_NAME_LENGTH = 255
_MAX_STEM_BYTES = 100  # leaves room in Windows' 260 characters for a path


def name_for_ids(file_name: str) -> str:
    """Return a model's file name as its documents' ids take it, which is the same on every system."""
    return printable(unicodedata.normalize("NFC", file_name))  # macOS may store accents apart


def derived_id(*names: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, ascii(names)))


def printable(name: str, longest: int | None = _MAX_NAME_LENGTH) -> str:
    """Return a name cut to a sane length, and fit for UTF-8, which one from a file system may not be."""
    return name[:longest].encode(errors="replace").decode()


def unique_labels(objects: list[SceneObject]) -> dict[SceneObject, str]:
    """Return a name for each object that no other has: its own, else with its parents', else with a number."""
    uses = Counter(item.name for item in objects)
    taken = Distinct(" #")
    labels = {item: taken.claim(item.name) for item in objects if uses[item.name] == 1}
    for item in objects:
        if item not in labels:
            path = [item.name]
            above = item.parent
            while above is not None and uses[path[0]] > 1:
                path = [above.name, *path]
                above = above.parent
            labels[item] = taken.claim("/".join(path))
    return labels


def key_from(name: str) -> str:
    """Return a valid key that looks like the name. One that loses letters gets a digest, to stay apart from others."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
    letters = unicodedata.normalize("NFKD", spaced).casefold().translate(_PLAIN_LETTERS)
    letters = "".join(char for char in letters if not unicodedata.combining(char))
    words = re.findall("[a-z0-9]+", letters)
    if not words or not words[0][0].isalpha():
        words.insert(0, "object")
    key = "_".join(words)
    if len(key) > limits.MAX_KEY_LENGTH or any(char.isalnum() and not char.isascii() for char in letters):
        digest = hashlib.sha256(ascii(unicodedata.normalize("NFC", name)).encode()).hexdigest()[:6]
        return f"{key[: limits.MAX_KEY_LENGTH - len(digest) - 1]}_{digest}"
    return key


def file_stem(name: str) -> str:
    """Return a name that is safe for a file on every system, and in a shell. Letters of any script stay."""
    kept = (
        char if char in ".-" or unicodedata.category(char)[0] in "LMN" else "_"
        for char in unicodedata.normalize("NFC", name)
    )
    stem = re.sub(r"[_.]{2,}", "_", "".join(kept)).encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip("._-")
    return WINDOWS_DEVICE.sub(r"\g<0>_", stem, count=1) if WINDOWS_DEVICE.match(stem) else stem or "object"


class Distinct:
    """Hands out names, and numbers one that is taken. Letter case does not tell names apart if `fold` is set."""

    def __init__(self, separator: str = "_", *, taken: Iterable[str] = (), fold: bool = False, limit: int = 0) -> None:
        self._separator = separator
        self._fold = fold
        self._limit = limit
        self._next_number = dict.fromkeys(map(self._identity, taken), 2)

    def claim(self, name: str) -> str:
        wanted = self._identity(name)
        chosen = name
        while self._identity(chosen) in self._next_number:
            ending = f"{self._separator}{self._next_number[wanted]}"
            self._next_number[wanted] += 1
            chosen = (name[: self._limit - len(ending)] if self._limit else name) + ending
        self._next_number[self._identity(chosen)] = 2
        return chosen

    def _identity(self, name: str) -> str:
        return name.upper().casefold() if self._fold else name
