"""A record of which trials an asset had, and which it was spared, so that a pass can be understood."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from jolt_assets._base.rule import JsonPath


class TrialKind(NamedTuple):
    """A kind of trial, as `verify --list` shows it."""

    name: str
    """A short, stable name, such as "drop"."""
    action: str
    """What is done to a record, such as "dropped on a level floor"."""


class Coverage:
    """The records that each kind of trial was run on, or passed over. A topic's `checks` fills it in."""

    def __init__(self) -> None:
        self.records: dict[tuple[TrialKind, str | None], dict[JsonPath, None]] = defaultdict(dict)
        """The records, in order and once each, by kind of trial and by the reason for passing over them, if any."""

    def tried(self, kind: TrialKind, *records: JsonPath) -> None:
        for record in records:
            self.records[kind, None][record] = None

    def skipped(self, kind: TrialKind, reason: str, *records: JsonPath) -> None:
        """Note records that did not have a trial. The reason names no record, as in "it is a sensor"."""
        for record in records:
            self.records[kind, reason][record] = None
