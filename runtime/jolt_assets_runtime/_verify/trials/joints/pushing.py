"""Hinges and sliders without power: a hand must be able to move each to both of its limits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final, NamedTuple

from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed, lowered, rounded
from jolt_assets_runtime._verify.engine import DEFAULT_HAND_FORCE
from jolt_assets_runtime._verify.stage import Script, Trial
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly
from jolt_assets_runtime._verify.trials.joints.axes import Axis, AxisJoint
from jolt_assets_runtime._verify.trials.joints.running import Hindrance, Running, axis_trial

RULES = Rules("Verifying")

JOINT_JAMMED = RULES.define(
    "joint-jammed",
    WARNING,
    ENGINE,
    summary="A hinge or slider can't be moved through its range.",
    explanation="Something is in its way, or it is too stiff or too heavy for a hand of 200 N at its far edge. That "
    "may be meant, as with a locked door.",
    hint="Move what is in the way, and check the joint's anchor, its axis and the sign of its `limits`. A door's hinge "
    "belongs on the face that it opens towards. If nothing is in the way, lower `friction`, or balance the weight.",
)

PUSH: Final = TrialKind("push", "pushed by hand to each limit")

JAMMED: Final = 0.25  # of the range; a door's limit may well lie a little beyond the wall that stops it
_CURED: Final = 0.05  # of the range
_WEAK_HAND: Final = 0.7  # of the usual force, with which a cure must still work
_LONGEST_LINKAGE: Final = 4  # joints in a loop
_EASED: Final = (0.25, 0.05)  # of the hand's effort
_LIGHTER: Final = 0.5  # of a body's mass; with less, it would be another thing
_LEAST_KEPT: Final = 0.5  # of the range; with less, it is the obstacle that must move
_CLEARANCE: Final = 0.05  # of the range


class Stop(NamedTuple):
    """Where a push ended."""

    goal: float
    value: float
    hindrance: Hindrance


def pushed_joints(asset: Asset, assembly: Assembly, joints: Mapping[int, AxisJoint]) -> list[int]:
    """Return the indices of the joints that a hand should be able to move, and note why the others are spared."""
    pushed = []
    for index, joint in joints.items():
        if joint.motor or joint.drive:
            continue
        if reason := _reason_to_spare(Axis(asset, assembly, index)):
            asset.coverage.skipped(PUSH, reason, ("joints", index))
        else:
            pushed.append(index)
    return pushed


def is_pushed(axis: Axis) -> bool:
    """Return whether a hand should be able to move a joint to its limits."""
    return not (axis.joint.motor or axis.joint.drive or _reason_to_spare(axis))


def _reason_to_spare(axis: Axis) -> str | None:
    if not 0 < axis.high - axis.low < math.inf:
        return "it has no range between two limits"
    for index, twin in axis.twins.items():
        if isinstance(twin, AxisJoint) and (twin.motor or twin.drive or (twin.limits and index < axis.index)):
            return "another joint between the same bodies was tried"
    if axis.loop_length > _LONGEST_LINKAGE:
        return "it is part of a span that is held at both ends"
    return None


def check(axis: Axis) -> Check[list[Verdict]]:
    return axis.diagnose(_examine, _is_cured)


def _examine(axis: Axis) -> Check[Fault | None]:
    trial = axis_trial(axis, push_to_limits, DEFAULT_HAND_FORCE, JAMMED, gets_floor=False)
    (stop,) = yield from measure([trial])
    if stop is None:
        return None
    friction = sum(getattr(joint, "friction", 0) for joint in axis.twins.values())
    is_stiff = friction > DEFAULT_HAND_FORCE * axis.grip_arm / 2
    obstacle = None if is_stiff and abs(stop.value - axis.start) < axis.near else stop.hindrance.obstacle
    load = stop.hindrance.load
    if obstacle:
        whose = "a control on " if stop.hindrance.is_by_control else ""
        cause = f"where {whose}{label(axis.body)} is up against {label(obstacle)}"
        cures = narrowed(axis, stop.value, stop.goal)
    elif is_stiff:
        cause = f"held by a friction of {friction:g} {axis.effort_unit}"
        cures = _eased(axis)
    else:
        cause = f"under the weight of {label(load)}" if load else "as it is too heavy"
        cures = [*_eased(axis), _lightened(axis)]
    return replace(jam(axis, stop, cause, trial), cures=cures, obstacle=obstacle)


def jam(axis: Axis, stop: Stop, cause: str, trial: Trial[Any]) -> Fault:
    """Return the fault of a joint that a hand could not move to a limit."""
    found, expected = axis.words(stop.value), axis.words(stop.goal)
    message = f"a hand of {DEFAULT_HAND_FORCE:g} N can't move {axis.label} to {expected}: it stops at {found}, {cause}"
    return Fault(JOINT_JAMMED, message, f"a stop at {found}", f"a free way to {expected}", trial)


def _is_cured(axis: Axis) -> Check[bool]:
    (stop,) = yield from measure(
        [axis_trial(axis, push_to_limits, DEFAULT_HAND_FORCE * _WEAK_HAND, _CURED, gets_floor=False)]
    )
    return stop is None


def push_to_limits(running: Running, force: float, allowed: float) -> Script[Stop | None]:
    """Push to the farther limit and then to the other. Return the first stop that is over `allowed` short."""
    axis = running.axis
    span = axis.high - axis.low
    for goal in sorted((axis.high, axis.low), key=lambda end: -abs(end - axis.start)):
        yield from running.push(goal, span, force)
        if abs(goal - running.value) > allowed * span:
            return Stop(goal, running.value, running.hindrance(goal - running.value))
    return None


def narrowed(axis: Axis, stop: float, goal: float) -> list[Cure]:
    """Return the cure that ends a joint's range before an obstacle, if that keeps most of the range."""
    span = axis.high - axis.low
    if not math.isfinite(span):
        return []
    low, high = (axis.low, stop - _CLEARANCE * span) if goal > stop else (stop + _CLEARANCE * span, axis.high)
    if high - low < _LEAST_KEPT * span or not low <= axis.start <= high:
        return []
    limits = rounded([low / axis.scale, high / axis.scale], 0 if axis.turns else 3)
    return [changed(("limits",), limits).under(axis.path)]


def _eased(axis: Axis) -> list[Cure]:
    """Return cures that bring the friction of a joint, and of its twins, well below a hand's effort."""
    twins = axis.twins
    cures = []
    for share in _EASED:
        most = DEFAULT_HAND_FORCE * axis.grip_arm * share / len(twins)
        cure = lowered(("friction",), most, axis.effort_unit)
        stiff = [index for index, joint in twins.items() if getattr(joint, "friction", 0) > most]
        if stiff not in ([], [axis.index]):
            cure = cure.named("the `friction` of each joint between its two bodies")
        if stiff:
            cures.append(Cure(tuple(cure.under(("joints", index)).edits[0] for index in stiff), cure.phrases))
    return cures


def _lightened(axis: Axis) -> Cure:
    mass = axis.assembly.masses(axis.asset)[axis.body.key]
    return lowered(("bodies", axis.body.key, "mass"), mass * _LIGHTER, "kg").named(f"the `mass` of {label(axis.body)}")
