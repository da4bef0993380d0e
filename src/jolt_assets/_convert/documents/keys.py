"""The keys of a document's records."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.wording import show
from jolt_assets._check.rules.identity import DUPLICATE_KEY, RESERVED_KEY
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import PREFIX, Distinct, key_from
from jolt_assets.models._shapes import ShapeBase

_FLOAT32_NOISE = 3e-6  # as a share, and in metres


class Keys:
    """The keys of one category. Typed ones must be unique; derived ones make way for them."""

    def __init__(self, parts: list[Part], log: Log, reserved: tuple[str, ...] = ()) -> None:
        self._typed: dict[Part, str] = {}
        owners: dict[str, Part] = {}
        for part in dict.fromkeys(parts):
            if (key := part.properties.key()) is None:
                continue
            if key in reserved:
                log.report(
                    RESERVED_KEY, part.label, f"{PREFIX}key is {show(key)}, which is reserved", "Choose another."
                )
            elif owners.setdefault(key, part) is not part:
                name = "shape_key" if part.item.split_from else "key"
                other = log.shown_as.get(owners[key].label, owners[key].label)
                message = f"duplicate key: {PREFIX}{name} is {show(key)}, as on {quoted(other)}"
                log.report(DUPLICATE_KEY, part.label, message, "Change one of them. Shift+D copies custom properties.")
            else:
                self._typed[part] = key
        self._distinct = Distinct(taken=(*reserved, *owners), limit=limits.MAX_KEY_LENGTH)
        self._first: dict[Part | None, str] = {}

    def next_for(self, part: Part | None, name: str) -> str:
        """Return the key of an object's record; numbered for any after its first."""
        if part in self._first:
            return self._distinct.claim(self._first[part])
        self._first[part] = (part and self._typed.get(part)) or self._distinct.claim(key_from(name))
        return self._first[part]


class CacheKeys:
    """The cache keys of exported shapes. Those that share one must have the very same geometry."""

    def __init__(self) -> None:
        self._owners: dict[str, Collider] = {}

    def share(self, collider: Collider) -> tuple[dict[str, Any], Collider]:
        """Return the `cache_key` that a collider keeps, and the collider with the geometry of that key's first."""
        part = collider.part
        if not (fields := part.properties.fields(ShapeBase, ["cache_key"]) if part.is_exported else {}):
            return {}, collider
        first = self._owners.setdefault(fields["cache_key"], collider) if fields["cache_key"] else collider
        if first.type == collider.type and all(
            _is_near(first.fields[name], to) for name, to in collider.fields.items()
        ):
            return fields, replace(collider, fields=first.fields)
        part.properties.repaired(f"{PREFIX}cache_key is that of {quoted(first.part.label)}, which differs; left it out")
        return {}, collider


def _is_near(first: Any, second: Any) -> bool:
    if np.shape(first) != np.shape(second):
        return False
    return np.allclose(first, second, _FLOAT32_NOISE, _FLOAT32_NOISE, equal_nan=True)
