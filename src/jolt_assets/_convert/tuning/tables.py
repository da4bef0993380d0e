"""The `[objects.PATTERN]` tables of a model's `.toml`: the properties in each, and the objects that it is for."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from jolt_assets._base.toml_text import KeyPath
from jolt_assets._convert.objects.spelling import plain_name
from jolt_assets._convert.tuning.file import Tuning
from jolt_assets._scene.names import PREFIX


class Setting(NamedTuple):
    """One property in a model's `.toml`."""

    name: str
    """Its plain name, with the keys of nested tables joined: `drive_frequency`."""
    value: Any
    keys: KeyPath
    """Where it stands in the file."""


class Table(NamedTuple):
    """What a `.toml` has for one name or pattern."""

    keys: KeyPath
    pattern: str
    settings: dict[str, Setting]


def object_tables(tuning: Tuning, is_name: Callable[[str], object]) -> list[Table]:
    """Return the tables in the file's order. `is_name` tells whether an object has some name."""
    return [one for key, table in tuning.objects.items() for one in _tables(("objects", key), table, is_name)]


def composed(name: str) -> str:
    """Return a name with its accents joined to their letters, as an editor writes them and macOS may not."""
    return unicodedata.normalize("NFC", name)


class Lookup:
    """Finds what a `.toml` has for some objects without their model, by their labels."""

    def __init__(self, tuning: Tuning, labels: Iterable[str]) -> None:
        tables = object_tables(tuning, set(map(composed, labels)).__contains__)
        self._by_pattern = {table.pattern: table for table in tables}

    def own_table(self, label: str) -> Table:
        """Return the table with an object's exact name, or an empty one with the place where that would go."""
        return self._by_pattern.get(composed(label)) or Table(("objects", label), label, {})

    def sets(self, label: str, name: str) -> bool:
        """Return whether any table gives an object a property."""
        tables = (table for table in self._by_pattern.values() if name in table.settings)
        return name in self.own_table(label).settings or any(
            fnmatchcase(composed(label), one.pattern) for one in tables
        )


def _pattern(keys: KeyPath) -> str:
    return composed(".".join(keys[1:]))


def _tables(keys: KeyPath, table: dict[str, Any], is_name: Callable[[str], object]) -> Iterator[Table]:
    """Yield a pattern's table, and those within it that are an object's: TOML splits `[objects.Crate.001]` in two."""
    inner = {
        key: value
        for key, value in table.items()
        if isinstance(value, dict) and (key[:1].isdigit() or is_name(_pattern((*keys, key))))
    }
    if len(inner) < len(table) or not inner:
        settings = _settings({key: value for key, value in table.items() if key not in inner}, keys, PREFIX)
        yield Table(keys, _pattern(keys), {setting.name: setting for setting in settings})
    for key, value in inner.items():
        yield from _tables((*keys, key), value, is_name)


def _settings(table: dict[str, Any], keys: KeyPath, prefix: str) -> Iterator[Setting]:
    for key, value in table.items():
        name = plain_name(prefix + (key.removeprefix(PREFIX) if prefix == PREFIX else key)) or key
        is_one_value = name == "layers" or "extras_" in name
        if isinstance(value, dict) and value and not is_one_value:
            yield from _settings(value, (*keys, key), f"{PREFIX}{name}_")
        else:
            yield Setting(name, value, (*keys, key))
