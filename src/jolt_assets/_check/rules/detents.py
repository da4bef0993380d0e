"""Detents and periodic detents."""

from __future__ import annotations

import math
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.float32 import float32
from jolt_assets._base.rule import ERROR, PROJECT, UPSTREAM, WARNING, Problems, Rules
from jolt_assets._base.wording import counted, show
from jolt_assets._check.rules.controls import is_below
from jolt_assets._check.rules.tree import Node, Tree

RULES = Rules("Detents")
# Ranges that just touch, such as 0.1 either side of 0.2 and 0.4, do not overlap.
_DECIMAL_ROUNDING = 1e-7

DETENT_RANGE_ORDER = RULES.define(
    "detent-range-order",
    ERROR,
    UPSTREAM,
    summary="A detent lets go no farther out than it takes hold.",
    explanation="`capture_range` must be below `release_range`, and `capture_angle` below `release_angle`. "
    "Otherwise the detent would catch and release in turn on every step.",
    hint="Widen the release, or narrow the capture.",
    example=('"capture_range": 0.1, "release_range": 0.1', '"capture_range": 0.1, "release_range": 0.15'),
)
DUPLICATE_DETENT = RULES.define(
    "duplicate-detent",
    ERROR,
    UPSTREAM,
    summary="Two detents of a control are at the same position.",
    explanation="The loader requires each position once.",
    hint="Remove or move one of them.",
)
PERIODIC_DETENT_SPACING = RULES.define(
    "periodic-detent-spacing",
    ERROR,
    UPSTREAM,
    summary="Periodic detents reach too far for their spacing.",
    explanation="With step = 360° / `count`, `capture_angle` is at most half a step, and `release_angle` is below both "
    f"one step and {limits.MAX_RELEASE_ANGLE:g}°.",
    hint="Lower the angle, or the count.",
    example=('"count": 36, "capture_angle": 8', '"count": 36, "capture_angle": 4'),
)
DETENTS_OVERRIDDEN = RULES.define(
    "detents-overridden",
    WARNING,
    UPSTREAM,
    summary="A control has both detents and `auto_return`.",
    explanation="Auto-return takes priority, so the detents never hold.",
    hint="Set `auto_return` to false, or remove the detents.",
)
OVERLAPPING_DETENTS = RULES.define(
    "overlapping-detents",
    WARNING,
    PROJECT,
    summary="The capture ranges of two detents overlap.",
    explanation="Where they overlap, which detent takes hold depends on the way that the control came.",
    hint="Narrow the capture ranges, or move the detents apart.",
)


def check_detents(tree: Tree) -> Problems:
    for control in tree.controls:
        for periodic in control.children("periodic_detents"):
            yield from _check_order(periodic, "capture_angle", "release_angle")
            yield from _check_spacing(periodic)
        detents = control.children("detents")
        if not detents:
            continue
        if control.get("auto_return"):
            message = f"`auto_return` is on and overrides the {counted(len(detents), 'detent')}, which will never hold"
            yield DETENTS_OVERRIDDEN.at(control.at("detents"), message, "`auto_return` on", "`auto_return` off")
        for detent in detents:
            yield from _check_order(detent, "capture_range", "release_range")
        yield from _check_positions(detents)


def _check_order(detent: Node, capture_name: str, release_name: str) -> Problems:
    capture, release = detent.get(capture_name), detent.get(release_name)
    if capture is not None and release is not None and not is_below(capture, release):
        message = f"`{release_name}` is {show(release)}, but must be above `{capture_name}`, {show(capture)}"
        yield DETENT_RANGE_ORDER.at(detent.at(release_name), message, show(release), f"above {show(capture)}")


def _check_spacing(periodic: Node) -> Problems:
    count = periodic.get("count")
    capture = periodic.get("capture_angle")
    release = periodic.get("release_angle")
    if count is None:
        return
    step = 360 / count
    spacing = f"{counted(count, 'detent')} in a turn make a step of {step:.6g}°"
    if capture is not None and is_below(step / 2, capture):
        message = f"`capture_angle` is {show(capture)}, but must be at most half a step: {spacing}"
        expected = f"at most {step / 2:.6g}"
        yield PERIODIC_DETENT_SPACING.at(periodic.at("capture_angle"), message, show(capture), expected)
    if release is not None and not is_below(release, step):
        message = f"`release_angle` is {show(release)}, but must be below one step: {spacing}"
        yield PERIODIC_DETENT_SPACING.at(periodic.at("release_angle"), message, show(release), f"below {step:.6g}")


def _check_positions(detents: list[Node]) -> Problems:
    firsts: dict[tuple[float, ...], Node] = {}
    captures: list[tuple[Node, tuple[float, ...], float]] = []
    for detent in detents:
        position = _position(detent)
        if position is None:
            continue
        path = detent.at("value") if len(position) == 1 else detent.path
        if (first := firsts.setdefault(tuple(map(float32, position)), detent)) is not detent:
            where = show(position[0] if len(position) == 1 else position)
            message = f"duplicate detent position {where}: detent {first.path[-1]} is there too"
            yield DUPLICATE_DETENT.at(path, message, where, "a position of its own")
        elif (reach := detent.get("capture_range")) is not None and len(captures) < limits.MAX_DETENTS:
            yield from _check_overlap(detent, position, reach, captures)
            captures.append((detent, position, reach))


def _check_overlap(
    detent: Node, position: tuple[float, ...], reach: float, earlier: list[tuple[Node, tuple[float, ...], float]]
) -> Problems:
    for other, other_position, other_reach in earlier:
        if len(other_position) != len(position):
            continue
        distance = math.dist(position, other_position)
        together = reach + other_reach
        if distance < together - _DECIMAL_ROUNDING:
            message = (
                f"the capture range overlaps that of detent {other.path[-1]}: "
                f"the two are {distance:.4g} apart, and reach {together:.4g} together"
            )
            actual = f"a combined reach of {together:.4g}"
            yield OVERLAPPING_DETENTS.at(detent.at("capture_range"), message, actual, f"at most {distance:.4g}")
            return


def _position(detent: Node) -> tuple[float, ...] | None:
    """Return a detent's position even if it is out of range: that rule is ours, but uniqueness is upstream's."""
    raw = detent.raw
    if (value := detent.get("value")) is not None:
        return (value,)
    position: tuple[Any, ...] = (raw["value"],) if "value" in raw else (raw.get("x"), raw.get("y"))
    numbers = tuple(part for part in position if type(part) in (int, float) and abs(part) <= limits.FLOAT32_MAX)
    return numbers if len(numbers) == len(position) else None
