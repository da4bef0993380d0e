"""A control's frame and dimensions, from its object and the meshes that move with it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._base.wording import show
from jolt_assets._convert.colliders.empties import drawn_points
from jolt_assets._convert.log import Log
from jolt_assets._convert.objects.directions import typed_direction
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import exact_hull, find_seed
from jolt_assets._geometry.primitive_fit import fit
from jolt_assets._geometry.rotations import about_z, turn_onto
from jolt_assets._geometry.vectors import Floats, unit
from jolt_assets._parts.controls import CONTROL_PARTS, Arm, Crank, Disc, Joystick, Wheel
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.placement import mirrored
from jolt_assets._scene.scene import Surface, joined

_QUARTER_TURN_ABOUT_X = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
# A hub may reach this share of an arm's length behind the pivot.
_HUB_SHARE = 1 / 3
# A mesh is askew if a turned box holds it in this share of the volume that the object's axes need.
_ASKEW = 0.6

RULES = Rules("Converting")
CONTROL_POSE = RULES.define(
    "control-pose",
    WARNING,
    PROJECT,
    summary="A control can't be placed exactly as it is modelled.",
    explanation="A control takes its axes from its object and its pivot from the object's origin. It can't be "
    "mirrored, or start outside its limits.",
    hint="Check the object's origin and local axes.",
)


def measure_control(part: Part, kind: str, mirror_x: bool, log: Log) -> tuple[Frame, dict[str, Any]]:
    """Return the control's frame in the asset, and the dimensions that its meshes give, if it has any."""
    if part.is_mirrored:
        message = "it has a negative scale, which a control cannot have; using its Y and Z axes, and X reversed"
        log.report(CONTROL_POSE, part.label, message, "Turn the object instead of mirroring it, or apply its scale.")
    frame = part.frame @ Frame(axes=_axis_turn(part, kind, mirror_x))
    points = (_moving_points(part) - frame.position) @ frame.axes
    if not len(points):
        return frame, {}
    form = CONTROL_PARTS[kind]
    has_shapes = any(member.mark for member in part.members())
    # A part with shapes of its own may be lopsided, so any origin in or near its bounds is taken for its pivot.
    outside = np.maximum(points.min(axis=0), -points.max(axis=0)).max()
    is_pivot = has_shapes and (part.is_exported or bool(outside <= _HUB_SHARE * np.ptp(points, axis=0).max()))
    if issubclass(form, Disc):
        inner, dimensions = _disc(points, is_pivot=is_pivot)
    elif issubclass(form, Crank):
        inner, dimensions = _crank(points)
    elif issubclass(form, Arm | Joystick):
        inner, dimensions = _arm(points, kind, part, log, is_pivot=is_pivot)
    else:
        inner = Frame(_middle(points))
        dimensions = {"size": np.ptp(points, axis=0)}
    if has_shapes and part.is_exported:
        return frame, dimensions
    if not issubclass(form, Crank) and _is_askew(points, is_wheel=issubclass(form, Wheel)):
        message = f"its mesh does not lie along its axes as a {kind}'s does, so its size and direction may be wrong"
        log.report(CONTROL_POSE, part.label, message, f"Leave a control's rotation unapplied, or set {PREFIX}axis.")
    return frame @ inner, dimensions


def moving_surface(control: Part) -> Surface:
    """Return the meshes that give a control its size, in the asset's frame."""
    items = (part.item for part in control.members() if not part.left_out)
    return joined(item.surface.transformed(item.matrix) for item in items if item.surface)


def _moving_points(control: Part) -> Floats:
    members = (part for part in control.members() if not part.left_out)
    meshes = ((part.item, part.item.surface or (part.mark and drawn_points(part, part.mark))) for part in members)
    placed = (surface.transformed(item.matrix) for item, surface in meshes if surface)
    return np.concatenate([np.empty((0, 3)), *(surface.used_points() for surface in placed)])


def _axis_turn(part: Part, kind: str, mirror_x: bool) -> Floats:
    """Return the turn, within the object's frame, that lays the control's moving axis on `jolt_axis`."""
    typed = typed_direction(part.properties, "axis")
    if typed is None:
        return np.eye(3)
    form = CONTROL_PARTS[kind]
    linear = part.item.matrix[:3, :3]
    # A mirrored lever must swing the same way, so its hinge mirrors as an axis of rotation.
    hinged = issubclass(form, Arm)
    direction = linear @ mirrored(typed, mirror_x, axial=hinged)
    if hinged and part.is_mirrored:
        direction = -direction
    if not np.linalg.norm(direction) > 0:
        part.properties.error(f"{PREFIX}axis is {show(typed.tolist())}, and its scale that way is 0")
        return np.eye(3)
    return turn_onto(form.axis, form.direction * unit(direction @ part.frame.axes))


def _middle(points: Floats) -> Floats:
    middle: Floats = (points.min(axis=0) + points.max(axis=0)) / 2
    return middle


def _disc(points: Floats, *, is_pivot: bool) -> tuple[Frame, dict[str, Any]]:
    centre = _middle(points)
    size = np.ptp(points, axis=0)
    # A pointer or a spoke moves the bounds off the axis, so trust an origin that is near their middle.
    if is_pivot or math.hypot(*centre[:2]) < size[:2].max() / 4:
        centre[:2] = 0
    return Frame(centre), {"radius": np.hypot(*(points - centre)[:, :2].T).max(), "height": size[2]}


def _crank(points: Floats) -> tuple[Frame, dict[str, Any]]:
    """Measure a crank. Its handle is the outer part of the mesh, and its frame is turned to put that on +X."""
    reach = np.hypot(*points[:, :2].T)
    outer = np.unique(points[reach >= 0.6 * reach.max()], axis=0)
    x, y, _ = outer.mean(axis=0)
    axes = about_z(math.atan2(y, x)) if math.hypot(x, y) > reach.max() / 4 else np.eye(3)
    outer = outer @ axes
    tip = np.abs(outer[:, 0]).max()
    _, width, height = np.ptp(outer, axis=0)
    handle_radius = min(width / 2, tip / 3)
    return Frame(axes=axes), {"radius": tip - handle_radius, "handle_radius": handle_radius, "handle_height": height}


def _arm(points: Floats, kind: str, part: Part, log: Log, *, is_pivot: bool) -> tuple[Frame, dict[str, Any]]:
    """Measure an arm or a stick. A lever's frame is turned about its hinge until the arm rises along +Z."""
    hinged = issubclass(CONTROL_PARTS[kind], Arm)
    turns = (np.linalg.matrix_power(_QUARTER_TURN_ABOUT_X, count) for count in range(4 if hinged else 1))
    rising = [axes for axes in turns if is_pivot or _rises_from_origin(points @ axes, hinged)]
    axes = max(rising, key=lambda option: round((points @ option)[:, 2].max(), 6), default=np.eye(3))
    points = points @ axes
    pivot = _middle(points) * (1 if hinged else 0, 0, 0)
    if not rising:
        pivot = np.array([*_middle(points)[:2], points[:, 2].min()])
        message = f"its origin is not at the foot of its mesh, where a {kind} pivots; using the foot"
        log.report(CONTROL_POSE, part.label, message, "Put the origin on the pivot: Object > Set Origin.")
    width, depth, _ = np.ptp(points, axis=0)
    height = points[:, 2].max() - pivot[2]
    dimensions = {"size": (width, depth, height)} if hinged else {"radius": max(width, depth) / 2, "height": height}
    return Frame(axes @ pivot, axes), dimensions


def _rises_from_origin(points: Floats, hinged: bool) -> bool:
    low, high = points.min(axis=0), points.max(axis=0)
    length = high[2] - low[2]
    across = slice(1 if hinged else 0, 2)  # a lever may sit anywhere along its hinge
    beside = np.maximum(low[across], -high[across]).max()
    return bool(beside <= 0.1 * length and -_HUB_SHARE * length <= low[2] <= 2 * length)


def _is_askew(points: Floats, *, is_wheel: bool) -> bool:
    size = np.ptp(points, axis=0)
    if is_wheel and size[:2].min() < min(size[:2].max(), size[2]) / 2:
        return True
    centred = points - _middle(points)
    if find_seed(centred).flaw:
        return False
    return bool(fit("box", exact_hull(centred)).primitive.dimensions["size"].prod() < _ASKEW * size.prod())
