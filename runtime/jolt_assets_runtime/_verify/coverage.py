"""A record of which trials an asset had, and which it was spared, so that a pass can be understood."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Final, NamedTuple

from jolt_assets import Document, TrialSummary, models
from jolt_assets._base.rule import JsonPath
from jolt_assets._check.toolkit import pointer
from jolt_assets.models._shared import ROOT_KEY

_MOST_NAMED: Final = 20
_NONE_APPLIES: Final = "no trial applies to it"
_ROOT_FIELDS: Final = ("body", "shapes")


class TrialKind(NamedTuple):
    """A kind of trial, as `verify --list` shows it."""

    name: str
    """A short, stable name, such as "drop"."""
    action: str
    """What is done to a record, such as "dropped on a level floor"."""


_ANY: Final = TrialKind("any", "any trial")
NOTHING_TRIED: Final = TrialSummary(name=_ANY.name, action=_ANY.action, why_not="the file has errors")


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

    def summary(self, document: Document) -> tuple[TrialSummary, ...]:
        """Return what was tried, then what was passed over, and last the records that no trial has mentioned."""
        groups = dict(sorted(self.records.items(), key=lambda item: item[0][1] is not None))
        mentioned = {record_of(path) for paths in groups.values() for path in paths}
        for path, reason in _reasons_for_no_trial(document):
            if path not in mentioned:
                groups.setdefault((_ANY, reason), {})[path] = None
        return tuple(_summary(document, kind, why_not, paths) for (kind, why_not), paths in groups.items())


def record_of(path: JsonPath) -> JsonPath:
    """Return the path of the body, joint, conveyor or control that a path leads into."""
    return ("body",) if path and path[0] in _ROOT_FIELDS else path[:2]


def _reasons_for_no_trial(document: Document) -> Iterator[tuple[JsonPath, str]]:
    """Yield each record's path, with what to say if it had no trial. Parts of joints and belts count as tried."""
    parts = {key for joint in document.joints for key in (joint.body_a, joint.body_b)}
    parts |= {conveyor.body for conveyor in document.conveyors}
    if document.shapes and ROOT_KEY not in parts:
        yield ("body",), _reason_for(document.body)
    for index, body in enumerate(document.bodies):
        if body.key not in parts:
            yield ("bodies", index), _reason_for(body)
    for name in ("joints", "conveyors", "controls"):
        yield from (((name, index), _NONE_APPLIES) for index in range(len(getattr(document, name))))


def _reason_for(body: models.BodyOptions) -> str:
    if body.sensor:
        return "it is a sensor, which nothing bumps into"
    return _NONE_APPLIES if body.motion == "dynamic" else f"it is {body.motion}, so it only stands in others' trials"


def _summary(document: Document, kind: TrialKind, why_not: str | None, paths: Collection[JsonPath]) -> TrialSummary:
    named = tuple((pointer(path), _key(document, path)) for path in islice(paths, _MOST_NAMED))
    return TrialSummary(name=kind.name, action=kind.action, why_not=why_not, count=len(paths), records=named)


def _key(document: Document, path: JsonPath) -> str | None:
    if len(record := record_of(path)) < 2:
        return ROOT_KEY if record else None
    key: str | None = getattr(document, str(record[0]))[record[1]].key
    return key
