"""Joints: their ends must start together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, frame_of
from jolt_assets_runtime._verify.checks import Fault
from jolt_assets_runtime._verify.cures import NO_CHANGE, changed, rounded
from jolt_assets_runtime._verify.engine import Floats, length, unit
from jolt_assets_runtime._verify.trials.joints.assembly import (
    joint_label,
)

RULES = Rules("Verifying")

JOINT_STARTS_APART = RULES.define(
    "joint-starts-apart",
    ERROR,
    ENGINE,
    summary="A joint's two anchors, or a hinge's two axes, do not meet at the start.",
    explanation="Jolt snaps the bodies together in the first steps, through whatever is in the way. A "
    "slider's anchors may be apart only along its axis.",
    hint="Each anchor and axis is in its own body's frame, or in the asset's for an end that is pinned to the world.",
)

APART: Final = 0.005  # m; positions that are typed to the millimetre stay well within it
ASKEW: Final = 2.0  # degrees


class End(NamedTuple):
    """One end of a joint, in the asset's frame."""

    origin: Floats
    frame: Floats
    anchor: Floats
    axis: Floats
    is_dynamic: bool


def ends_of(asset: Asset, joint: models.Joint) -> tuple[End, End]:
    def end(key: str | None, anchor: Sequence[float], axis: Sequence[float]) -> End:
        body = asset.members[key].record if key else None
        origin, frame = (np.array(body.position), frame_of(body)) if body else (np.zeros(3), np.eye(3))
        is_dynamic = body is not None and body.motion == "dynamic"
        return End(origin, frame, origin + frame @ np.array(anchor), unit(frame @ np.array(axis)), is_dynamic)

    return end(joint.body_a, joint.anchor_a, joint.axis_a), end(joint.body_b, joint.anchor_b, joint.axis_b)


def misfit(asset: Asset, joint: models.Joint) -> Fault | None:
    """Return the fault of a joint whose ends do not meet at the start. Its one cure makes them meet."""
    if isinstance(joint, models.RopeJoint | models.SpringJoint):
        return None
    a, b = ends_of(asset, joint)
    if not (a.is_dynamic or b.is_dynamic):
        return None
    # The anchor on the moving body is the likelier to be as the author meant it.
    kept, moved, side = (a, b, "b") if a.is_dynamic else (b, a, "a")
    offset = kept.anchor - moved.anchor
    if isinstance(joint, models.SliderJoint):  # along its axis, the distance is its travel
        offset -= b.axis * (offset @ b.axis)
    gap = float(length(offset))
    angle = float(degrees_of(a.axis @ b.axis)) if isinstance(joint, models.HingeJoint) else 0.0
    faults = []
    cure = NO_CHANGE
    if gap > APART:
        faults.append(("anchor", "anchors", metres(gap), metres(APART)))
        cure += changed((f"anchor_{side}",), rounded((moved.anchor + offset - moved.origin) @ moved.frame))
    if angle > ASKEW:
        faults.append(("axis", "axes", f"{angle:.0f}°", f"{ASKEW:g}°"))
        cure += changed((f"axis_{side}",), rounded(kept.axis @ moved.frame))
    if not faults:
        return None
    found = " and ".join(f"its {plural} {amount} apart" for _, plural, amount, _ in faults)
    field, _, actual, most = faults[0]
    at = (f"{field}_{side}",) if f"{field}_{side}" in joint.model_fields_set else ()
    message = f"{joint_label(joint)} starts with {found}"
    return Fault(JOINT_STARTS_APART, message, actual, f"at most {most}", None, [cure], at)


def degrees_of(cosines: Floats) -> Floats:
    angles: Floats = np.degrees(np.arccos(np.clip(cosines, -1, 1)))
    return angles
