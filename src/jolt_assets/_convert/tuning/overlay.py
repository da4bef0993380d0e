"""Giving the objects of a scene the properties that the model's `.toml` has for them."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from jolt_assets._base.toml_text import KeyPath
from jolt_assets._base.wording import closest, listed, show
from jolt_assets._convert.objects.typed_values import as_structure, as_word
from jolt_assets._convert.tuning.file import UNUSED_TUNING, Tuning
from jolt_assets._scene.names import PREFIX, printable, unique_labels
from jolt_assets._scene.scene import Scene, SceneObject

EXTRAS = "extras"
# What a property that has parts stands for when it is given as one plain value.
_MAIN_PARTS = {"periodic_detents": "periodic_detents_count", "impact_sensor": "impact_sensor_min_value"}
_MOST_NAMES_SHOWN = 6


class Setting(NamedTuple):
    """One property in a model's `.toml`."""

    name: str
    """Its name without the prefix, and with the keys of nested tables joined: `drive_frequency`."""
    value: Any
    keys: KeyPath
    """Where it stands in the file."""


def apply_tuning(scene: Scene, tuning: Tuning) -> dict[str, dict[str, Setting]]:
    """Set the properties, and return the settings that each object got, by its label and their names.

    An object's exact name wins over patterns, and a later pattern over an earlier one.
    """
    if not tuning.objects:
        return {}
    for item in scene.objects:
        item.name = printable(item.name)
    objects = _Objects(scene)
    applied: defaultdict[str, dict[str, Setting]] = defaultdict(dict)
    for keys, table in sorted(_all_tables(tuning, objects), key=lambda entry: objects.exactness(_pattern(entry[0]))):
        pattern = _pattern(keys)
        if not (matched := objects.matching(pattern)):
            tuning.report(UNUSED_TUNING, keys, f"{show(pattern)} matches no object", objects.advice(pattern))
        for setting in _settings(table, keys):
            for item in matched:
                _set(item, setting)
                applied[objects.labels[item]][setting.name] = setting
    return dict(applied)


def settings_for(label: str, tuning: Tuning) -> dict[str, Setting]:
    """Return the settings that an object gets, by their names, without reading its model."""
    scene = Scene(objects=[SceneObject(name=label)])
    return apply_tuning(scene, replace(tuning, findings=[])).get(label, {})


def own_table(label: str, tuning: Tuning) -> tuple[KeyPath, dict[str, Setting]]:
    """Return where the table with an object's exact name is or would be, and its settings by their names."""
    objects = _Objects(Scene(objects=[SceneObject(name=label)]))
    for keys, table in _all_tables(tuning, objects):
        if _pattern(keys) == composed(label):
            return keys, {setting.name: setting for setting in _settings(table, keys)}
    return ("objects", label), {}


def composed(name: str) -> str:
    """Return a name with its accents joined to their letters, as an editor writes them and macOS may not."""
    return unicodedata.normalize("NFC", name)


class _Objects:
    """The objects of a scene, to be found by name. Where names repeat, the label such as `Left/Door` tells apart."""

    def __init__(self, scene: Scene) -> None:
        self.labels = unique_labels(scene.objects)
        self._by_label = {composed(label): [item] for item, label in self.labels.items()}
        self._by_name: dict[str, list[SceneObject]] = {}
        for item in scene.objects:
            self._by_name.setdefault(composed(item.name), []).append(item)

    def exactness(self, pattern: str) -> int:
        """Return 0 for a pattern, 1 for a name, and 2 for the label of one among namesakes."""
        return 1 if pattern in self._by_name else 2 if pattern in self._by_label else 0

    def matching(self, pattern: str) -> list[SceneObject]:
        if exact := self._by_name.get(pattern) or self._by_label.get(pattern):
            return exact
        names = self._by_label if "/" in pattern else self._by_name
        return [item for name, items in names.items() if fnmatchcase(name, pattern) for item in items]

    def advice(self, pattern: str) -> str:
        stem = pattern.rstrip("*")
        stars = pattern[len(stem) :]
        names = [name[: len(stem) + 1].rstrip("._- ") for name in self._by_name] if stars else self._by_name
        if similar := closest(stem, names):
            return f"Did you mean {show(similar + stars)}?"
        return f"The model has {listed(map(show, self._by_name), 'and', _MOST_NAMES_SHOWN) or 'no objects'}."


def _pattern(keys: KeyPath) -> str:
    return composed(".".join(keys[1:]))


def _all_tables(tuning: Tuning, objects: _Objects) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    for key, table in tuning.objects.items():
        yield from _tables(("objects", key), table, objects)


def _tables(keys: KeyPath, table: dict[str, Any], objects: _Objects) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    """Yield a pattern's table, and those within it that are an object's: TOML splits `[objects.Crate.001]` in two."""
    inner = {
        key: value
        for key, value in table.items()
        if isinstance(value, dict) and (key.isdigit() or objects.exactness(_pattern((*keys, key))))
    }
    if len(inner) < len(table) or not inner:
        yield keys, {key: value for key, value in table.items() if key not in inner}
    for key, value in inner.items():
        yield from _tables((*keys, key), value, objects)


def _settings(table: dict[str, Any], keys: KeyPath, group: str = "") -> Iterator[Setting]:
    for key, value in table.items():
        name = group + (key if key.startswith(f"{EXTRAS}_") else as_word(key)).removeprefix(PREFIX)
        if isinstance(value, dict) and value and EXTRAS not in name.split("_"):
            yield from _settings(value, (*keys, key), f"{name}_")
        else:  # TOML can't have both `joint = "hinge"` and `joint.limits`, so the first may be `joint.type`
            yield Setting("joint" if name == "joint_type" else name, value, (*keys, key))


def _set(item: SceneObject, setting: Setting) -> None:
    """Give an object a property, in place of any of its own that would contradict it."""
    name, value, _ = setting
    own = {as_word(key).removeprefix(PREFIX): key for key in item.properties if as_word(key).startswith(PREFIX)}
    replaced = {as_word(name), _MAIN_PARTS.get(name) if not isinstance(value, bool) else None}
    replaced |= {group for group, key in own.items() if name.startswith(f"{group}_") and item.properties[key] is False}
    if name.endswith(EXTRAS) and isinstance(value, dict):
        replaced |= {as_word(f"{name}_{key}") for key in value}
        if name in own and isinstance(whole := as_structure(item.properties[own[name]]), dict):
            value = whole | value
    dropped = {key for word, key in own.items() if word in replaced}
    # A new dict, since the instances of one object share theirs.
    item.properties = {key: kept for key, kept in item.properties.items() if key not in dropped} | {
        PREFIX + name: value
    }
