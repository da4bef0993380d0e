"""Turns a joint's record into its row in the table."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets.models._shared import AxisJoint, DistanceJoint
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine import records
from jolt_assets_runtime._engine.errors import InvalidOperationError
from jolt_assets_runtime._engine.joints.poses import JointPoses, side_of
from jolt_assets_runtime._engine.joints.table import JointTable, Kind, Power
from jolt_assets_runtime._engine.math import cross, swing, unit

_KINDS: Final[dict[type[models.Joint], int]] = {
    models.BallJoint: Kind.BALL,
    models.HingeJoint: Kind.HINGE,
    models.SliderJoint: Kind.SLIDER,
    models.WeldJoint: Kind.WELD,
    models.RopeJoint: Kind.DISTANCE,
    models.SpringJoint: Kind.DISTANCE,
}
MODELS: Final[dict[str, type[models.Joint]]] = {model.model_fields["type"].default: model for model in _KINDS}
_CHANGEABLE: Final = ("limits", "friction", "motor", "drive", "length", "spring", "collide")
_FARTHEST_ANCHOR: Final = 1e9  # m; on far longer arms a body's mass is lost in rounding, and the solver diverges


def checked_copy(settings: models.Joint) -> models.Joint:
    """Return a checked copy. A model checks neither a value that is assigned, nor its values against each other."""
    model = next((model for model in _KINDS if isinstance(settings, model)), None)
    if model is None:
        raise check.bad_value("settings", "a joint of jolt_assets.models, such as a HingeJoint", settings)
    return within_reach(records.checked(model, records.with_changes(settings, {}), "joints", settings))


def within_reach(settings: models.Joint) -> models.Joint:
    for name, anchor in (("anchor_a", settings.anchor_a), ("anchor_b", settings.anchor_b)):
        if math.hypot(*anchor) > _FARTHEST_ANCHOR:
            raise check.bad_value(name, f"within {_FARTHEST_ANCHOR:g} m of its frame's origin", anchor)
    return settings


def updated(settings: models.Joint, changes: Mapping[str, object]) -> models.Joint:
    model = type(settings)
    allowed = [name for name in _CHANGEABLE if name in model.model_fields]
    for name in changes:
        if name not in allowed:
            message = f"of a {settings.type} joint, only these can change: {', '.join(allowed)}"
            raise InvalidOperationError("wrong-joint", message, name)
    rivals = {other: None for one, other in (("motor", "drive"), ("drive", "motor")) if changes.get(one) is not None}
    return records.checked(model, records.with_changes(settings, {**rivals, **changes}), "joints", settings)


def add(joints: JointTable, settings: models.Joint, ends: tuple[int, int]) -> int:
    """Join two slots as they stand. The caller goes on to `configure` the row."""
    kind = _KINDS[type(settings)]
    matrices = joints.bodies.matrix[list(ends)]
    axis_a, axis_b = unit(matrices[0] @ settings.axis_a), unit(matrices[1] @ settings.axis_b)
    normal = cross(side_of(axis_b), axis_b)  # Jolt swings opposed axes about it, which leaves no twist
    frame = np.column_stack([normal, cross(axis_b, normal), axis_b])
    # A's frame is B's, swung on to A's own axis. That leaves no twist, so a hinge starts at angle 0.
    swung = swing(axis_b, axis_a, normal) if isinstance(settings, AxisJoint) else np.eye(3)
    frames = np.array([matrices[0].T @ swung @ frame, matrices[1].T @ frame])
    return joints.add(kind, ends, np.array([settings.anchor_a, settings.anchor_b]), frames)


def configure(joints: JointTable, row: int, settings: models.Joint) -> None:
    """Set all that can change while running. A length that was left out is measured, and written to `settings`."""
    joints.collide[row] = settings.collide
    if isinstance(settings, DistanceJoint):
        if settings.length is None:
            distance = float(JointPoses.of(joints, np.array([row])).coordinate[0, 0])
            settings.length = (0.0 if isinstance(settings, models.RopeJoint) else distance, distance)
        spring = settings.spring or models.Spring()
        joints.limits[row] = settings.length
        joints.motor[row] = (0, spring.frequency, spring.damping)
    elif isinstance(settings, AxisJoint):
        _configure_axis(joints, row, settings)
    joints.changed(row)


def _configure_axis(joints: JointTable, row: int, settings: models.HingeJoint | models.SliderJoint) -> None:
    is_hinge = isinstance(settings, models.HingeJoint)
    scale = math.radians(1) if is_hinge else 1.0
    low, high = settings.limits or (-math.inf, math.inf)
    if is_hinge and (low, high) == (-180, 180):  # Jolt takes the whole circle for no limit
        low, high = -math.inf, math.inf
    joints.limits[row] = (low * scale, high * scale)
    joints.friction[row] = settings.friction
    joints.power[row] = Power.OFF
    if motor := settings.motor:
        joints.power[row] = Power.SPEED
        joints.target[row, 0] = motor.speed
        joints.motor[row, 0] = motor.max_effort
    elif drive := settings.drive:
        joints.power[row] = Power.POSITION
        joints.target[row, 0] = min(max(drive.target, low), high) * scale
        joints.motor[row] = drive.max_effort, drive.frequency, drive.damping
