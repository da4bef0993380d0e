"""Telling a person's edits of a built document from the changes of its model.

The lock holds each document's outline as it was built: all its values, with a digest in place of inline geometry.
So the edits can be named in a fresh clone, after the model that gave the document is gone.
"""

from __future__ import annotations

import base64
import json
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from enum import Enum
from typing import Any, NamedTuple

from jolt_assets._base import limits
from jolt_assets._base.decoding import decode_text
from jolt_assets._base.rule import JsonPath
from jolt_assets._project.building.digests import content_digest

_GEOMETRY = ("points", "vertices", "triangles", "heights")
_ROUNDING = 1e-6  # what a number may lose on its way through a float32


class Absent(Enum):
    ABSENT = "nothing"


ABSENT = Absent.ABSENT
"""The value of a field or record that is not there."""


class HandEdit(NamedTuple):
    """A value, or a whole record, that differs from what was built. Inline geometry is given as its digest."""

    path: JsonPath
    """Where it is in the edited document. A record that was removed has its place in the built one."""
    address: tuple[str, ...]
    """The same with ids in place of indices, which holds for a later conversion too."""
    old: Any
    new: Any

    @property
    def is_geometry(self) -> bool:
        return self.path[-1] in _GEOMETRY and "extras" not in self.path


def parsed(content: bytes) -> dict[str, Any] | None:
    """Return the data of a document, or None if it is no plain JSON object."""
    try:
        data = json.loads(decode_text(content).text)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def pack_outline(data: dict[str, Any]) -> str:
    """Return a document's outline as the short text that the lock holds."""
    text = json.dumps(_outline(data), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def hand_edits(outline: str, data: dict[str, Any]) -> list[HandEdit]:
    """Return how a document differs from the outline that it was built with. Layout and order do not count."""
    return list(_differences(as_built(outline), _outline(data), (), ()))


def differences(old: dict[str, Any], new: dict[str, Any]) -> list[HandEdit]:
    """Return how two documents differ, by more than the rounding of a conversion."""
    return [edit for edit in _differences(_outline(old), _outline(new), (), ()) if not _is_near(edit.old, edit.new)]


def with_edits(data: dict[str, Any], edited: dict[str, Any], edits: Iterable[HandEdit]) -> dict[str, Any]:
    """Return a copy of a document with some edits of `edited`, another version of it."""
    data = deepcopy(data)
    for edit in edits:
        _copy_member(edited, data, edit.address)
    return data


def as_built(outline: str) -> dict[str, Any]:
    """Return the document of an outline, with digests in place of inline geometry."""
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(outline), limits.MAX_DOCUMENT_BYTES)
    except (ValueError, zlib.error):  # then every value counts as an edit, and none is lost
        return {}
    return parsed(text) or {}


def lost_in(data: dict[str, Any], edits: Iterable[HandEdit]) -> list[HandEdit]:
    """Return the edits whose values a new conversion does not have."""
    found = _outline(data)
    return [edit for edit in edits if not _is_same(_value_at(found, edit.address), edit.new, _ROUNDING)]


def _outline(data: dict[str, Any]) -> dict[str, Any]:
    return _with_geometry(data, _geometry_digest)


def _geometry_digest(value: Any) -> str:
    return content_digest(re.sub(r"\.0\b", "", json.dumps(value)).encode())  # 1.0 is 1


def _with_geometry(record: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """Return a copy of a document or record, with `change` applied to the inline geometry of its shapes."""
    copy = dict(record)
    for name, value in record.items():
        if name in _GEOMETRY:
            copy[name] = change(value)
        elif name in ("shapes", "bodies", "controls") and isinstance(value, list):
            copy[name] = [_with_geometry(item, change) if isinstance(item, dict) else item for item in value]
    return copy


def _differences(old: Any, new: Any, path: JsonPath, address: tuple[str, ...]) -> Iterator[HandEdit]:
    if _is_same(old, new):
        return
    before, after = _members(old), _members(new)
    is_whole_record = ABSENT in (old, new) and bool(path) and isinstance(path[-1], int)
    if before is None or after is None or is_whole_record:
        yield HandEdit(path, address, old, new)
        return
    for name, (step, _) in (before | after).items():
        values = (members[name][1] if name in members else ABSENT for members in (before, after))
        yield from _differences(next(values), next(values), (*path, step), (*address, name))


def _members(value: Any) -> dict[str, tuple[str | int, Any]] | None:
    """Return an object's fields by name, or a list's records by id, each with its step. None for any other value."""
    if value is ABSENT:
        return {}
    if isinstance(value, dict):
        return {name: (name, item) for name, item in value.items()}
    if isinstance(value, list) and all(isinstance(item, dict) and isinstance(item.get("id"), str) for item in value):
        records: dict[str, tuple[str | int, Any]] = {item["id"]: (index, item) for index, item in enumerate(value)}
        return records if len(records) == len(value) else None
    return None


def _copy_member(source: Any, target: Any, address: tuple[str, ...]) -> None:
    """Make `target` have what `source` has at an address. What only one of them has is copied or removed whole."""
    name, *rest = address
    theirs, ours = ((_members(value) or {}).get(name) for value in (source, target))
    if theirs and ours and rest:
        _copy_member(theirs[1], ours[1], tuple(rest))
    elif theirs and isinstance(target, list) and not ours:
        target.append(theirs[1])
    elif theirs:
        target[ours[0] if ours else name] = deepcopy(theirs[1])
    elif ours:
        del target[ours[0]]


def _is_near(one: Any, other: Any) -> bool:
    """Return whether two vectors differ only in the sixth decimal, as one does that was turned there and back."""
    if not (isinstance(one, list) and isinstance(other, list) and len(one) == len(other)):
        return False
    return all(type(a) is type(b) is float and abs(a - b) < 3 * _ROUNDING for a, b in zip(one, other, strict=True))


def _value_at(value: Any, address: tuple[str, ...]) -> Any:
    for name in address:
        _, value = (_members(value) or {}).get(name, (name, ABSENT))
    return value


def _is_same(one: Any, other: Any, tolerance: float = 0.0) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(_is_same(*pair, tolerance) for pair in zip(one, other, strict=True))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[name], other[name], tolerance) for name in one)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=tolerance)
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
