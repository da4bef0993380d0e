"""Fields of a control that must agree with each other."""

from __future__ import annotations

import math
from collections.abc import Sequence

from jolt_assets._base import limits
from jolt_assets._base.float32 import float32
from jolt_assets._base.rule import ERROR, PROJECT, JsonPath, Problems, Rule, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets.models import Button, Joystick

RULES = Rules("Controls")

THRESHOLD_ORDER = RULES.define(
    "threshold-order",
    ERROR,
    PROJECT,
    summary="A button's `released_threshold` is not below its `pressed_threshold`.",
    explanation="The gap between the two keeps a trembling button from firing again and again.",
    hint="Lower `released_threshold`, or swap the two.",
    example=(
        '"pressed_threshold": 0.6, "released_threshold": 0.8',
        '"pressed_threshold": 0.8, "released_threshold": 0.6',
    ),
)
ANGLE_ORDER = RULES.define(
    "angle-order",
    ERROR,
    PROJECT,
    summary="A control's `min_angle` is not below its `max_angle`.",
    explanation="The control would have no room to move.",
    hint="Swap the two. To reverse a control, turn it round with `rotation`.",
)
INITIAL_ANGLE_OUTSIDE_LIMITS = RULES.define(
    "initial-angle-outside-limits",
    ERROR,
    PROJECT,
    summary="A wheel or crank starts outside its limits.",
    explanation="It would jump to the limit in the first steps.",
    hint="Put `initial_angle` between `min_angle` and `max_angle`.",
)
OUTSIDE_UNIT_DISC = RULES.define(
    "outside-unit-disc",
    ERROR,
    PROJECT,
    summary="A joystick's value, target or detent is outside the unit disc.",
    explanation="A joystick tilts by `max_angle` at most in any direction, so it can't reach the corners of the "
    "square.",
    hint="Scale it to a length of 1 or less.",
    example=('"target": [1, 1]', '"target": [0.7071, 0.7071]'),
)


def check_controls(tree: Tree) -> Problems:
    for control in tree.controls:
        if control.model is Button:
            yield from _check_order(THRESHOLD_ORDER, control, "released_threshold", "pressed_threshold")
        elif control.model is Joystick:
            yield from _check_joystick(control)
        else:
            yield from _check_order(ANGLE_ORDER, control, "min_angle", "max_angle")
            yield from _check_initial_angle(control)


def is_below(low: float, high: float) -> bool:
    """Whether `low` is still below `high` once the engine has rounded both."""
    return float32(low) < float32(high)


def _check_order(rule: Rule, control: Node, low_name: str, high_name: str) -> Problems:
    low, high = control.get(low_name), control.get(high_name)
    if low is not None and high is not None and not is_below(low, high):
        message = f"`{low_name}` is {show(low)}, but must be below `{high_name}`, {show(high)}"
        yield rule.at(control.at(low_name), message, show(low), f"below {show(high)}")


def _check_initial_angle(control: Node) -> Problems:
    low, high, initial = map(control.get, ("min_angle", "max_angle", "initial_angle"))
    if None not in (initial, low, high) and is_below(low, high) and not low <= initial <= high:
        span = f"{show(low)} to {show(high)}"
        message = f"`initial_angle` is {show(initial)}, outside the limits of {span}"
        yield INITIAL_ANGLE_OUTSIDE_LIMITS.at(control.at("initial_angle"), message, show(initial), span)


def _check_joystick(joystick: Node) -> Problems:
    for name in ("initial_value", "target"):
        if tilt := joystick.get(name):
            yield from _check_tilt(tilt, f"`{name}`", joystick.at(name))
    for detent in joystick.children("detents"):
        tilt = (detent.get("x"), detent.get("y"))
        if None not in tilt:
            yield from _check_tilt(tilt, "the detent at", detent.path)


def _check_tilt(tilt: Sequence[float], label: str, path: JsonPath) -> Problems:
    length = math.hypot(*tilt)
    if length > 1 + limits.UNIT_DISC_TOLERANCE:
        rim = show([round(part / length, 4) for part in tilt])
        message = f"{label} {show(tilt)} is outside the unit disc: its length is {length:.4g}"
        hint = f"Full tilt in that direction is {rim}."
        yield OUTSIDE_UNIT_DISC.at(path, message, f"length {length:.4g}", "length at most 1", hint=hint)
