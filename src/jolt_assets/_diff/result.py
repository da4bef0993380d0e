"""What a comparison found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

BREAKING = "(breaks game code)"
_LINE_LENGTH = 100


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One thing that changed. `subject` and `message` are words for people, and may be put better in any release."""

    kind: Literal["added", "removed", "changed", "derived"]
    """`derived` is a value that no field holds, such as the mass that follows from a volume."""
    subject: str = ""
    """What the message is about, such as "body `door`". It is empty for the asset and its root body."""
    message: str
    breaking: bool = False
    """Whether game code that was written for the old asset may fail."""
    record: str = "asset"
    """What the nearest record is: asset, body, shape, joint, conveyor, layer or control."""
    id: str | None = None
    key: str | None = None
    name: str | None = None
    """With `id` and `key`, that record's. They are the new ones, unless it was removed."""
    field: str = ""
    """The place in that record, such as `drive.max_force`, or `geometry`. It is empty for the whole record."""
    old_pointer: str | None = None
    new_pointer: str | None = None
    """Where the value is or would be written, as a JSON pointer. None if that side lacks what would hold it."""
    old: Any = None
    new: Any = None
    """The value as JSON data, which is the default if it is left out. For geometry, it is some measures."""


@dataclass(frozen=True, kw_only=True)
class FileDiff:
    """How one document, buffer or scenario changed."""

    old_path: str | None
    new_path: str | None
    """None if that side has no such file. In folders, paths start from the folder."""
    status: Literal["same", "changed", "added", "removed", "renamed", "unreadable"]
    differences: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()
    """What could not be read or compared."""

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    @property
    def breaking(self) -> bool:
        return any(difference.breaking for difference in self.differences)


@dataclass(frozen=True, kw_only=True)
class Diff:
    """Every file that was compared."""

    files: tuple[FileDiff, ...]

    @property
    def same(self) -> bool:
        return all(file.status == "same" for file in self.files)

    @property
    def breaking(self) -> bool:
        return any(file.breaking for file in self.files)


def in_words(differences: Iterable[Difference], asset: str) -> Iterator[str]:
    """Yield lines such as "crate: mass 12 → 20 kg; hull 14% larger". `asset` is what to call the asset."""
    by_subject: dict[str, list[str]] = {}
    for difference in differences:
        words = f"{difference.message} {BREAKING}" if difference.breaking else difference.message
        lines = by_subject.setdefault(difference.subject, [])
        if lines and len(lines[-1]) + len(words) < _LINE_LENGTH:
            lines[-1] += f"; {words}"
        else:
            lines.append(f"{difference.subject or asset}: {words}")
    for subject in sorted(by_subject, key=bool):
        yield from by_subject[subject]
