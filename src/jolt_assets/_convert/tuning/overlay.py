"""Giving the objects of a scene the properties that the model's `.toml` has for them."""

from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatchcase
from typing import Any

from jolt_assets._base.wording import closest, listed, show
from jolt_assets._convert.objects.spelling import MAIN_PARTS, ours
from jolt_assets._convert.objects.typed_values import as_structure
from jolt_assets._convert.tuning.file import UNUSED_TUNING, Tuning
from jolt_assets._convert.tuning.tables import Setting, composed, object_tables
from jolt_assets._scene.names import PREFIX, printable, unique_labels
from jolt_assets._scene.scene import Scene, SceneObject

_MOST_NAMES_SHOWN = 6


def apply_tuning(scene: Scene, tuning: Tuning) -> dict[str, dict[str, Setting]]:
    """Set the properties, and return the settings that each object got, by its label and their names.

    An object's exact name wins over patterns, and a later pattern over an earlier one.
    """
    if not tuning.objects:
        return {}
    objects = _Objects(scene)
    tables = sorted(object_tables(tuning, objects.exactness), key=lambda table: objects.exactness(table.pattern))
    matches = [(table, objects.matching(table.pattern)) for table in tables]
    _clear_world_settings(scene, {name for table, matched in matches if matched for name in table.settings})
    applied: defaultdict[str, dict[str, Setting]] = defaultdict(dict)
    for (keys, pattern, settings), matched in matches:
        if not matched:
            tuning.report(UNUSED_TUNING, keys, f"{show(pattern)} matches no object", objects.advice(pattern))
        for item in matched:
            item.properties = _prefixed(_overlaid(ours(item.properties), settings))
            applied[objects.labels[item]] |= settings
    return dict(applied)


class _Objects:
    """The objects of a scene, to be found by name. Where names repeat, the label such as `Left/Door` tells apart."""

    def __init__(self, scene: Scene) -> None:
        self._by_name: dict[str, list[SceneObject]] = {}
        for item in scene.objects:
            item.name = printable(item.name)
            self._by_name.setdefault(composed(item.name), []).append(item)
        self.labels = unique_labels(scene.objects)
        self._by_label = {composed(label): [item] for item, label in self.labels.items()}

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


def _overlaid(own: dict[str, Any], settings: dict[str, Setting]) -> dict[str, Any]:
    """Return an object's properties with some settings, and without those of its own that would overrule them."""
    for name, value, _ in settings.values():
        if name in MAIN_PARTS and not isinstance(value, bool | dict):
            own.pop(f"{name}_{MAIN_PARTS[name]}", None)
    switched_off = [group for group in MAIN_PARTS if own.get(group) is False]
    for group in switched_off:
        if any(name.startswith(f"{group}_") for name in settings):
            del own[group]
    return own | {name: value for name, value, _ in settings.values()}


def _clear_world_settings(scene: Scene, names: set[str]) -> None:
    """Remove the model's own values of the world's settings among `names`, since two values for one are an error."""
    fields = {name.removeprefix("settings_") for name in names if name.startswith("settings_")}
    holders: list[Scene | SceneObject] = [scene, *scene.objects] if fields else []
    for holder in holders:
        own = ours(holder.properties)
        if isinstance(whole := as_structure(own.get("settings")), dict):
            own["settings"] = {field: value for field, value in whole.items() if field not in fields}
        if "configuration_id" not in own:  # an exported document keeps its own
            kept = {name: value for name, value in own.items() if not (name.startswith("settings_") and name in names)}
            holder.properties = _prefixed(kept)


def _prefixed(own: dict[str, Any]) -> dict[str, Any]:
    return {PREFIX + name: value for name, value in own.items()}
