"""The conveyor of a body, from its `jolt_conveyor_` properties."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.directions import in_asset, typed_direction
from jolt_assets._convert.objects.extras import extras_field
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import pose_fields, rounded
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


@dataclass(frozen=True)
class Belt:
    """A body's conveyor, before the body has its place in a document."""

    fields: dict[str, Any]
    direction: Floats
    """In the asset's frame."""
    frame: Frame
    """The frame that its body should have, which gives the top, the centre line and the angles to turn cargo to."""

    def works_in(self, origin: Frame) -> bool:
        """Return whether it would do the same on the root body, whose frame is the document's and never turned."""
        if self.fields.get("center_objects") or self.fields.get("align_rotation"):
            return not pose_fields(origin.inverse() @ self.frame)
        return not rounded(self.frame.axes[:, 2] - origin.axes[:, 2]).any()

    def on(self, key: str, frame: Frame) -> dict[str, Any]:
        """Return its fields on the body of that key and frame."""
        direction = self.direction if self.fields.get("space") == "world" else rounded(self.direction @ frame.axes)
        return {"speed": _USUAL_SPEED, **self.fields, "direction": direction.tolist(), "body": key}


def read_belt(body: Part, mirror_x: bool, log: Log) -> Belt | None:
    """Return a body's conveyor, or None if it has none or has an error."""
    if not body.is_conveyor:
        return None
    properties = body.properties
    fields = properties.group("conveyor", Conveyor, without=("body", "direction", "extras"))
    direction = typed_direction(properties, "conveyor_direction")
    fields = (fields or {}) | extras_field(properties.extras("conveyor_"))
    if properties.failed:
        return None
    if direction is None and "direction" in fields:  # from `jolt_conveyor` as a whole
        direction = np.array(fields["direction"])
    if properties.peek("conveyor_layers") == "":  # a field left blank, and not a list of no layers
        del fields["layers"]
    if fields.get("space") != "world":
        direction = in_asset(body, _longer_side(body) if direction is None else direction, mirror_x)
    elif direction is None:
        direction = rounded(in_asset(body, _longer_side(body), mirror_x))
    else:
        direction = mirrored(direction, mirror_x) + 0.0
    if body.is_exported:
        return Belt(fields, direction, body.frame)
    if body.frame.axes[2, 2] < _STEEPEST_TOP:
        log.report(BELT_POSE, body.label, "its own Z axis does not point up, so the belt will not carry what is on top")
    return Belt(fields, direction, _centred(body, direction) if fields.get("center_objects") else body.frame)


def _centred(body: Part, direction: Floats) -> Frame:
    """Return the object's frame, moved sideways to the middle of its colliders. Cargo is steered to its origin."""
    frame = body.frame
    side = np.cross(frame.axes[:, 2], direction)
    offsets = (body.points() - frame.position) @ side
    if not (len(offsets) and rounded(side).any()):
        return frame
    return replace(frame, position=frame.position + side * (offsets.min() + offsets.max()) / 2 / (side @ side))


def _longer_side(body: Part) -> Floats:
    """Return the object's +X if it is longer that way, and else its +Y."""
    points = body.points()
    x, y, _ = np.ptp(points @ body.frame.axes, axis=0) if len(points) else (0, 0, 0)
    side: Floats = np.eye(3)[0 if x > _SQUARE * y else 1]
    return side
