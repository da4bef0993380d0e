"""Puts cures into a document's data, and the changed data into its text."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from jolt_assets import Document
from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import format_inline
from jolt_assets._check.toolkit import Edit, Source, edits_for, lowest_version, plain


def with_values(data: dict[str, Any], document: Document, values: Iterable[tuple[JsonPath, Any]]) -> dict[str, Any]:
    """Return a document's data with values set. `document` gives the defaults of what the data leaves out."""
    for path, value in values:
        data = _with(data, document, path, plain(value))
    return {**data, "version": max(data["version"], lowest_version(data))}


def value_at(document: Document, path: JsonPath) -> Any:
    """Return the value that a field has, written or by default, as JSON data. It is None if there is none."""
    return json.loads(format_inline(plain(reduce(_part, path, document))))  # 12 as it is written, not 12.0


def edits_towards(source: Source, data: dict[str, Any]) -> list[Edit]:
    """Return the least edits that make a text hold `data`. A new field goes at the end of its object."""
    assert source.locator is not None
    edits = []
    for path, value, last in _differences(source.data, data, ()):
        edits += edits_for(source.locator, {path: value}, {str(path[-1]): last})
    return sorted(edits, key=lambda edit: edit[:2])


def _part(whole: Any, step: str | int) -> Any:
    if isinstance(step, str):
        return getattr(whole, step, None)
    return whole[step] if step < len(whole or ()) else None


def _with(data: Any, model: Any, path: JsonPath, value: Any) -> Any:
    if not path:
        return value
    step = path[0]
    copy = (plain(model) if data is None else data).copy()
    present = copy[step] if isinstance(step, int) else copy.get(step)
    copy[step] = _with(present, _part(model, step), path[1:], value)
    return copy


def _differences(old: Any, new: Any, path: JsonPath) -> Iterator[tuple[JsonPath, Any, tuple[str, ...]]]:
    """Yield the path and value of each difference, with the name of the field that a new field should follow."""
    if old is new or old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old and old.keys() <= new.keys():
        for name, value in new.items():
            if name in old:
                yield from _differences(old[name], value, (*path, name))
            else:
                yield (*path, name), value, (next(reversed(old)),)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from _differences(before, after, (*path, index))
    else:
        yield path, new, ()
