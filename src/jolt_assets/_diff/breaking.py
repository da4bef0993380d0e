"""Which changes may break game code that was written for the old asset."""

from __future__ import annotations

from typing import Any

from jolt_assets._check.rules.tree import Node
from jolt_assets.models._base import Record
from jolt_assets.models._shapes import ShapeBase

# Game code reads or drives these, so it misses them when they go.
_RELIED_ON = frozenset({"impact_sensor", "motor", "drive", "detents", "periodic_detents"})


def breaks_if_removed(node: Node, field: str) -> bool:
    """Return whether game code may miss an object, which was in `field` of its owner."""
    if issubclass(node.model, ShapeBase):
        return "extras" in node.raw
    return issubclass(node.model, Record) or field in _RELIED_ON


def breaks_if_changed(node: Node, name: str, old: Any) -> bool:
    """Return whether game code may rely on the old value of an object's field."""
    if issubclass(node.model, ShapeBase) or old is None:
        return False
    if name == "id":  # which is all that there is to find such a record by
        return "key" not in node.raw
    if name == "motion":
        return bool(old != "static")
    return name in ("key", "sensor", "positions") or (name == "type" and issubclass(node.model, Record))
