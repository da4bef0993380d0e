"""Joints: their ends, axes and ranges."""

from __future__ import annotations

import math

from jolt_assets._base import limits
from jolt_assets._base.float32 import float32
from jolt_assets._base.rule import ENGINE, ERROR, NOTE, PROJECT, WARNING, Problems, Rules
from jolt_assets._base.wording import show
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._check.rules.values import OUT_OF_RANGE
from jolt_assets.models import HingeJoint

RULES = Rules("Joints")

JOINT_SAME_BODY = RULES.define(
    "joint-same-body",
    ERROR,
    PROJECT,
    summary="Both ends of a joint are the same body, or both are the world.",
    explanation="An end that is null, or left out, is pinned to the world.",
    hint="Name two different bodies, or one body and null.",
)
JOINT_CANNOT_MOVE = RULES.define(
    "joint-cannot-move",
    NOTE,
    ENGINE,
    summary="Neither end of a joint is a dynamic body.",
    explanation="The joint does nothing until a program makes one of them dynamic. Bodies are static by default.",
    hint='Set "motion": "dynamic" on the body that should move.',
)
ZERO_DIRECTION = RULES.define(
    "zero-direction",
    ERROR,
    ENGINE,
    PROJECT,
    summary="A joint's axis or a conveyor's direction has no length.",
    explanation="Normalising it gives NaN.",
    hint="Give a direction, such as [0, 1, 0]. Its length does not matter.",
)
JOINT_RANGE = RULES.define(
    "joint-range",
    ERROR,
    ENGINE,
    summary="A joint's `limits` or `length` is reversed, or a hinge's limits exclude 0.",
    explanation="A range is [min, max]. A hinge's angle is 0 at creation, and Jolt needs min ≤ 0 ≤ max.",
    hint="Write the range as [min, max].",
    example=('"limits": [10, 100]', '"limits": [0, 90]'),
)
DRIVE_TARGET_CLAMPED = RULES.define(
    "drive-target-clamped",
    WARNING,
    ENGINE,
    summary="A joint's drive aims outside its limits.",
    explanation="Jolt moves the target to the nearest limit.",
    hint="Put the target within the limits, or widen them.",
)


def check_joints(tree: Tree) -> Problems:
    for joint in tree.root.children("joints"):
        yield from _check_ends(joint, tree)
        yield from _check_anchors(joint)
        for name in ("axis_a", "axis_b"):
            if is_zero(axis := joint.get(name)):
                yield ZERO_DIRECTION.at(joint.at(name), f"`{name}` has no length", show(axis), "a direction")
        for name in ("limits", "length"):
            if span := joint.get(name):
                yield from _check_range(joint, name, span)


def is_zero(vector: tuple[float, ...] | None) -> bool:
    """Whether a vector's squared length is 0 as a float32."""
    return vector is not None and float32(min(sum(part * part for part in vector), 1.0)) == 0


def _check_ends(joint: Node, tree: Tree) -> Problems:
    a, b = joint.raw.get("body_a"), joint.raw.get("body_b")
    if not all(end is None or isinstance(end, str) for end in (a, b)):
        return
    if a == b:
        what = "the world" if a is None else show(a)
        path = joint.at("body_b") if "body_b" in joint.raw else joint.path
        message = f"`body_a` and `body_b` are the same: both ends of the joint are {what}"
        yield JOINT_SAME_BODY.at(path, message, f"{what} twice", "two different bodies")
        return
    bodies = [tree.bodies_by_key.get(end) for end in (a, b) if end is not None]
    if all(body and body.options.get("motion") in ("static", "kinematic") for body in bodies):
        message = "neither end of the joint is dynamic, so it has no effect"
        yield JOINT_CANNOT_MOVE.at(joint.path, message, "no dynamic body", "at least one")


def _check_anchors(joint: Node) -> Problems:
    """Report an anchor so far away that a body's mass is lost in rounding. The runtime refuses it."""
    for name in ("anchor_a", "anchor_b"):
        if (anchor := joint.get(name)) and math.hypot(*anchor) > limits.MAX_COORDINATE:
            expected = f"within {limits.MAX_COORDINATE:g} m of its frame's origin"
            message = f"`{name}` must be {expected}, but is {show(anchor)}"
            hint = "Check the units, which are metres, and put the anchor near the bodies."
            yield OUT_OF_RANGE.at(joint.at(name), message, show(anchor), expected, hint=hint)


def _check_range(joint: Node, name: str, span: tuple[float, float]) -> Problems:
    low, high = span
    if low > high:
        yield JOINT_RANGE.at(
            joint.at(name), f"`{name}` is reversed: {show(span)}", show(span), "a range with min ≤ max"
        )
    elif joint.model is HingeJoint and not low <= 0 <= high:
        message = f"a hinge starts at angle 0, which its `limits` of {show(span)} exclude"
        hint = "Place the body within its swing, and measure the limits from there."
        yield JOINT_RANGE.at(joint.at(name), message, show(span), "a range with min ≤ 0 ≤ max", hint=hint)
    else:
        for drive in joint.children("drive"):
            target = drive.get("target")
            if target is not None and not low <= target <= high:
                used = show(min(max(target, low), high))
                message = f"the drive's `target` is {show(target)}, outside the limits, so Jolt will aim at {used}"
                yield DRIVE_TARGET_CLAMPED.at(drive.at("target"), message, show(target), f"{show(low)} to {show(high)}")
