"""The conveyor of a body, from its `jolt_conveyor_` properties."""

from __future__ import annotations

from typing import Any

import numpy as np

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.directions import in_asset, typed_direction
from jolt_assets._convert.objects.extras import extras_field
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.placement import mirrored
from jolt_assets.models import Conveyor

_USUAL_SPEED = 1.0  # m/s
_STEEPEST_TOP = 0.5  # a belt carries what touches it within 60° of its +Z
_SQUARE = 1.01  # sides within this ratio are equally long

RULES = Rules("Converting")
BELT_POSE = RULES.define(
    "belt-pose",
    WARNING,
    PROJECT,
    summary="A belt's own Z axis does not point up, so what lies on it is not carried.",
    explanation="The moving surface is the side that faces along the object's +Z. An imported model, or a negative "
    "scale, often has that on the side or underneath.",
    hint="Apply the object's rotation and scale with Ctrl+A.",
)


def conveyor_fields(body: Part, key: str, frame: Frame, mirror_x: bool, log: Log) -> dict[str, Any] | None:
    """Return a body's conveyor, if it has one. `key` and `frame` are those of the body's record."""
    if not body.is_conveyor:
        return None
    properties = body.properties
    fields = properties.group("conveyor", Conveyor, without=("body", "direction", "extras"))
    direction = typed_direction(properties, "conveyor_direction")
    if properties.failed:
        return None
    fields = (fields or {}) | extras_field(properties.extras("conveyor_"))
    if direction is None and "direction" in fields:  # from `jolt_conveyor` as a whole
        direction = np.array(fields["direction"])
    if properties.peek("conveyor_layers") == "":  # a field left blank, and not a list of no layers
        del fields["layers"]
    if direction is not None and fields.get("space") == "world":
        direction = mirrored(direction, mirror_x) + 0.0
    else:
        along = in_asset(body, _longer_side(body) if direction is None else direction, mirror_x)
        direction = rounded(along if fields.get("space") == "world" else along @ frame.axes)
    if frame.axes[2, 2] < _STEEPEST_TOP and not body.is_exported:
        log.report(BELT_POSE, body.label, "its own Z axis does not point up, so the belt will not carry what is on top")
    return {"speed": _USUAL_SPEED, **fields, "direction": direction.tolist(), "body": key}


def _longer_side(body: Part) -> Floats:
    """Return the object's +X if it is longer that way, and else its +Y."""
    points = body.points()
    x, y, _ = np.ptp(points @ body.frame.axes, axis=0) if len(points) else (0, 0, 0)
    side: Floats = np.eye(3)[0 if x > _SQUARE * y else 1]
    return side
