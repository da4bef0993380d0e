"""Whether two values of a field mean the same, and how to say that they don't."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from jolt_assets._base import limits
from jolt_assets._base.wording import format_inline, shorten
from jolt_assets._check.rules.tree import Node
from jolt_assets.models import HingeDrive, HingeJoint, Settings, SliderDrive, SliderJoint
from jolt_assets.models._base import Record
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._layout import layout_of
from jolt_assets.models._units import UNITS
from jolt_assets.models._world import Conveyor

FLOAT32_NOISE = 2.0**-22  # as a share: two steps of a float32
_NEARLY_ZERO = 1e-7  # what is left of a zero in a vector that has been turned
_SAME_DIRECTION = 2e-6  # the distance between two unit vectors or quaternions
_LONGEST_VALUE = 60

_IDS = ("id", "configuration_id")
_DIRECTIONS = ("axis_a", "axis_b", "direction")
_KEY_SETS = ("ignores", "layers")
_OWN_UNITS = {
    (HingeJoint, "limits"): "°",
    (HingeJoint, "friction"): "N·m",
    (HingeDrive, "target"): "°",
    (HingeDrive, "max_effort"): "N·m",
    (SliderJoint, "limits"): "m",
    (SliderJoint, "friction"): "N",
    (SliderDrive, "target"): "m",
    (SliderDrive, "max_effort"): "N",
    (Conveyor, "speed"): "m/s",
    (Settings, "object_gravity"): "m/s²",
    (Settings, "character_gravity"): "m/s²",
}


class Reshaping(NamedTuple):
    """A change of geometry: the words that follow the shape's name, and some measures of each side."""

    words: str
    old: dict[str, Any]
    new: dict[str, Any]


def _is_broken(node: Node, name: str) -> bool:
    """Return whether a field that holds no objects is written, but is unknown or has no valid value."""
    return node.values.get(name) is None and name in node.raw


def value_of(node: Node, name: str) -> Any:
    """Return a field's value or its default. That of a broken field is as written."""
    return node.raw[name] if _is_broken(node, name) else node.values.get(name)


def same_field(old: Node, new: Node, name: str) -> bool:
    """Return whether a field that holds no objects means the same in both."""
    before, after = old.values.get(name), new.values.get(name)
    if before is None or after is None:
        before, after = (
            _implied(node, name) if value_of(node, name) is None else value_of(node, name) for node in (old, new)
        )
        return same_json(before, after)
    if isinstance(before, dict) or type(before) is not type(after):
        return same_json(before, after)
    if before == after:
        return True
    if name in _IDS:
        return bool(before.lower() == after.lower())
    if name in _KEY_SETS:
        return set(before) == set(after)
    if is_rotation(name, before) and is_rotation(name, after):
        return _gap(before, after) < _SAME_DIRECTION
    if name in _DIRECTIONS and issubclass(new.model, Record) and any(before) and any(after):
        return math.dist(_unit(before), _unit(after)) < _SAME_DIRECTION
    if isinstance(before, tuple) and len(before) == len(after):
        pairs = zip(before, after, strict=True)
        return all(math.isclose(a, b, rel_tol=FLOAT32_NOISE, abs_tol=_NEARLY_ZERO) for a, b in pairs)
    return isinstance(before, float) and math.isclose(before, after, rel_tol=FLOAT32_NOISE)


def same_json(old: Any, new: Any) -> bool:
    """Return whether two JSON values are equal. To Python alone, true is 1."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(same_json(item, new[name]) for name, item in old.items())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(same_json, old, new))
    is_nan = old != old and new != new
    return is_nan or (old == new and isinstance(old, bool) == isinstance(new, bool))


def is_rotation(name: str, value: Any) -> bool:
    """Return whether a field holds a unit quaternion."""
    is_quaternion = name == "rotation" and isinstance(value, tuple) and len(value) == 4
    return is_quaternion and abs(math.hypot(*value) - 1) <= limits.QUATERNION_TOLERANCE


def turn_in_words(old: Sequence[float], new: Sequence[float]) -> str:
    return f"turned {math.degrees(4 * math.asin(_gap(old, new) / 2)):.3g}°"


def unit_of(node: Node, name: str) -> str:
    """Return what follows a field's number, with its space."""
    unit = _OWN_UNITS.get((node.model, name)) or (UNITS.get(name, "") if name in layout_of(node.model).names else "")
    return unit if unit in ("", "°") else f" {unit}"


def from_to(old: Any, new: Any, unit: str = "") -> str:
    """Return words such as "12 → 20 kg", with as many digits as it takes to tell the two apart."""
    for digits in (4, 6, 9, 17):
        before, after = in_short(old, digits), in_short(new, digits)
        if before != after:
            break
    if before == after or any(map(_is_long, (old, new))):
        return "changed"
    if not isinstance(old if new is None else new, int | float | tuple):
        unit = ""
    return f"{before}{unit} → {after}" if new is None else f"{before} → {after}{unit}"


def in_short(value: Any, digits: int = 4) -> str:
    return "none" if value is None else shorten(format_inline(_rounded(value, digits)), _LONGEST_VALUE)


def larger_or_smaller(old: float, new: float) -> str:
    """Return words such as "14% larger", or none if the change is under half a percent."""
    if not old > 0 or not math.isfinite(new) or abs(share := new / old - 1) < 0.005:
        return ""
    return f"{abs(share):,.0%} {'larger' if share > 0 else 'smaller'}"


def _is_long(value: Any) -> bool:
    return isinstance(value, list | dict) and in_short(value).endswith("...")


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, tuple | list):
        return [_rounded(item, digits) for item in value]
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    return round(value) if abs(value) >= 10**digits and abs(value) < 1e15 else float(f"{value:.{digits}g}")


def _implied(node: Node, name: str) -> Any:
    """Return what a field without a default stands for when it is left out."""
    if name == "initial_angle":
        return min(
            max(0, node.get("min_angle") or 0), math.inf if node.get("max_angle") is None else node.get("max_angle")
        )
    return ROOT_KEY if name == "parent_body" else None


def _unit(vector: Sequence[float]) -> list[float]:
    size = math.hypot(*vector)
    return [part / size for part in vector]


def _gap(old: Sequence[float], new: Sequence[float]) -> float:
    """Return the distance between two quaternions, of which q and -q are one."""
    before, after = _unit(old), _unit(new)
    return min(math.dist(before, after), math.dist(before, [-part for part in after]))
