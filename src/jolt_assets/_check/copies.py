"""Telling a cooked copy of a document, which keeps its `configuration_id`, from a duplicate."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jolt_assets._base.files import read_if_present
from jolt_assets._check.source import Source
from jolt_assets._format.jsontext.formatting import format_json

_INLINE = ("points", "vertices", "heights")


class IdOwners:
    """The files of a run that have each `configuration_id`."""

    def __init__(self) -> None:
        self._paths: dict[str, list[Path]] = {}

    def rival(self, configuration_id: str, path: Path) -> Path | None:
        """Note a file's id, and return an earlier file with that id of which it is a duplicate."""
        owners = self._paths.setdefault(configuration_id.lower(), [])
        if path in owners:
            return None
        rival = next((owner for owner in owners if not _is_cooked_pair(owner, path)), None)
        if rival is None:
            owners.append(path)
        return rival


def _is_cooked_pair(one: Path, other: Path) -> bool:
    """Return whether `cook` could have made either file from the other."""
    are_namesakes = one.name.casefold() == other.name.casefold()
    contents = read_if_present(one), read_if_present(other)
    if not (are_namesakes or any(b'"buffer"' in content for content in contents)):  # spares parsing plain copies
        return False
    first, second = map(Source, contents)
    return _is_cooked_from(first, second, are_namesakes) or _is_cooked_from(second, first, are_namesakes)


def _is_cooked_from(copy: Source, source: Source, are_namesakes: bool) -> bool:
    if not (isinstance(copy.data, dict) and isinstance(source.data, dict)) or _has(copy.data, _INLINE):
        return False
    is_same = _without_geometry(copy.data | {"version": 0}) == _without_geometry(source.data | {"version": 0})
    if _has(source.data, _INLINE):  # a namesake may differ in anything, since the source may have been edited since
        return _has(copy.data, ("buffer",)) and (are_namesakes or is_same)
    return are_namesakes and is_same and copy.decoded.plain == format_json(copy.data)


def _has(data: dict[str, Any], fields: tuple[str, ...]) -> bool:
    """Return whether any shape of a document or record has one of the fields."""
    parts = (record for name in ("shapes", "bodies", "controls") for record in _records(data, name))
    return any(field in data for field in fields) or any(_has(record, fields) for record in parts)


def _without_geometry(data: dict[str, Any]) -> dict[str, Any]:
    parts = {name: list(map(_without_geometry, _records(data, name))) for name in ("shapes", "bodies", "controls")}
    return data | parts | dict.fromkeys((*_INLINE, "triangles", "buffer"))


def _records(data: dict[str, Any], name: str) -> Iterator[dict[str, Any]]:
    if isinstance(data.get(name), list):
        yield from (record for record in data[name] if isinstance(record, dict))
