"""Whether a hand can get at a control, which does not collide with its parent and so may be sunk in it unnoticed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ERROR, PROJECT, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._parts.controls import Arm, Joystick
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.engine import Floats, Mask, center_and_extent, length, surface_mesh
from jolt_assets_runtime._verify.rigs import Piece, Rig
from jolt_assets_runtime._verify.scenery import Scenery, Solid
from jolt_assets_runtime._verify.stage import Crossing
from jolt_assets_runtime._verify.trials.controls.finger import finger_trial
from jolt_assets_runtime._verify.trials.controls.travel import control_label

RULES = Rules("Verifying")

CONTROL_BURIED = RULES.define(
    "control-buried",
    ERROR,
    PROJECT,
    summary="A control is sunk so deep in its parent that no hand can get at it.",
    explanation="It moves freely there, since it does not collide with its parent, but a hand or a ray meets the "
    "parent first. A control that is flush, or partly sunk, passes. A box or a hull fills the recesses of a panel.",
    hint="Move the control out, or give the parent shapes that leave its recess open. A button is pushed from its +Z "
    "side, so check that it faces outward.",
)

REACH: Final = TrialKind("reach", "looked for from outside its parent")

FINGER_LENGTH: Final = 0.08  # m
_FLUSH: Final = 0.0011  # m by which a surface may lie under its parent's
_CABIN: Final = 0.25  # m; a mesh with more room than this in front of a control is something to sit in
_ENCLOSED: Final = 0.8  # of the directions ahead, in which a mesh shows its back
_NEAR_CORNER: Final = 0.98  # of the way from a triangle's middle
_FACE: Final = 0.9  # of a button's height, above which it is pushed
_POINTS_AT_ONCE: Final = 32
_MOST_POINTS: Final = 256


def directions(count: int, spread: float) -> Floats:
    """Return unit vectors that are evenly spread within an angle of +Z, which is the first."""
    steps = np.arange(count)
    heights = 1 - (1 - math.cos(spread)) * steps / (count - 1)
    turns = steps * math.pi * (3 - math.sqrt(5))
    radii = np.sqrt(1 - heights**2)
    return np.column_stack([radii * np.cos(turns), radii * np.sin(turns), heights])


_ALL_WAYS: Final = directions(48, math.pi)
_FROM_THE_FRONT: Final = directions(32, math.radians(75))
_AHEAD: Final = directions(12, math.radians(45))


def scenery_of(pieces: Iterable[Piece]) -> Scenery:
    """Return an index of some controls' moving parts."""
    return Scenery(
        [
            Solid(models.Body.model_construct(key=record.key, shapes=[]), 0, shape, frame.axes, frame.position)
            for record, shape, frame in pieces
        ]
    )


class _Parent(NamedTuple):
    """Something that a control is mounted on, directly or not."""

    record: models.Body | models.Control
    label: str
    solids: Scenery
    meshes: Scenery
    thickest: float = _CABIN
    """How far behind its meshes a point may be, and still count as inside."""


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    bodies = cache(partial(_body, asset))
    for index, rig in asset.rigs():
        parents = [_carrier(asset.rig(carrier)) for carrier in rig.carriers]
        base = asset.members[rig.base].record if rig.base in asset.members else None
        if base and not base.sensor and asset.layers_meet(DEFAULT_LAYER, base.layer):  # or else a hand passes through
            parents.append(bodies(rig.base))
        if parents:
            asset.coverage.tried(REACH, ("controls", index))
            yield _check(asset, index, rig, parents)


def _body(asset: Asset, key: str) -> _Parent:
    body = asset.members[key].record
    solids = asset.scenery_of([body]).solids
    meshes = [one for one in solids if one.shape.type in ("mesh", "heightfield")]
    others = [one for one in solids if one.shape.type not in ("mesh", "heightfield")]
    return _Parent(body, label(body), Scenery(others), Scenery(meshes))


def _carrier(rig: Rig) -> _Parent:
    own = rig.pieces_at(rig.mounts.value_of(rig.record))[:1]
    return _Parent(rig.record, control_label(rig.record), scenery_of(own), Scenery([]))


def _check(asset: Asset, index: int, rig: Rig, parents: list[_Parent]) -> Check[list[Verdict]]:
    yield []
    is_button = isinstance(rig.record, models.Button)
    value = 0 if is_button else rig.mounts.value_of(rig.record)  # a latched one may lie deeper
    frame = rig.frame_at(value)
    ways = frame.turn(_FROM_THE_FRONT if is_button else _ALL_WAYS)
    ahead = rig.mount.turn(_AHEAD)
    # This settles nearly all, and spares the import of trimesh, which a round part's surface needs.
    if not rig.record.shapes and _is_reached(frame.place(_top(rig)), ways, ahead, parents):
        return []
    points = frame.place(_holds(rig))
    parents = [one._replace(thickest=FINGER_LENGTH) if _stands_on(rig, points[:1], one) else one for one in parents]
    groups = np.split(points, range(_POINTS_AT_ONCE, len(points), _POINTS_AT_ONCE))
    if any(_is_reached(some, ways, ahead, parents) for some in groups):
        return []
    parent = next((one for one in parents if _are_inside(points[:1], ahead, one)[0]), parents[0])
    sights = [one.look_far(points[:1], ahead[0], FINGER_LENGTH) for one in (parent.solids, parent.meshes)]
    depth = min(float(sight.back[0]) for sight in sights) + _FLUSH
    found = f"{metres(depth)} under the surface of" if math.isfinite(depth) else "shut in by"
    message = f"no hand can get at {control_label(rig.record)}: it is {found} {parent.label}"
    middle = frame.place(center_and_extent(rig.layout.shape)[0])
    trial = finger_trial(asset, rig, value, parent.record, _surface_over(middle, points[0], ahead[0], depth, parent))
    return [Fault(CONTROL_BURIED, message, "no part in reach", "a part in reach", trial).verdict(("controls", index))]


def _surface_over(middle: Floats, hold: Floats, way: Floats, depth: float, parent: _Parent) -> Crossing:
    """Return where a parent stops what comes from outside for a control's middle, or else for a hold at some depth."""
    reach = FINGER_LENGTH + (depth if math.isfinite(depth) else FINGER_LENGTH)
    starts = np.array([middle + way * ((hold - middle) @ way), hold]) + way * reach
    clear = np.minimum(*(one.look(starts, -way, reach).clear for one in (parent.solids, parent.meshes)))
    ray = int(np.isinf(clear[0]))
    return Crossing(starts[ray] - way * min(clear[ray], reach), way)


def _top(rig: Rig) -> Floats:
    """Return the one point just above the middle of a built-in part's face, tip or handle."""
    kind, dimensions, (x, y, z) = rig.part.primitives[-1]
    height = dimensions[0][2] if kind == "box" else dimensions[1]
    return np.array([[x, y, z + height / 2 + _FLUSH]])


def _holds(rig: Rig) -> Floats:
    """Return points just off the surface by which a control is worked, the outermost first."""
    mesh = surface_mesh(rig.layout.shape)
    corners = mesh.corners(np.arange(len(mesh.triangles)))
    middles = corners.mean(axis=1, keepdims=True)
    spread = np.concatenate([middles, middles + (corners - middles) * _NEAR_CORNER], axis=1)
    points = (spread + mesh.normals[:, None] * _FLUSH).reshape(-1, 3)
    swings = isinstance(rig.part, Arm | Joystick)
    outness = length(points) if swings else points[:, 2]
    share = (outness - outness.min()) / np.ptp(outness)
    # The foot of a lever, or the back of a button, may stick out behind a thin panel.
    least = {"button": _FACE, "pull_handle": 0.5}.get(rig.record.type, 0.5 if swings else 0)
    order = np.argsort(-share, kind="stable")[: np.count_nonzero(share >= least)]
    chosen: Floats = points[order[:: math.ceil(len(order) / _MOST_POINTS)]]
    return chosen


def _stands_on(rig: Rig, tip: Floats, parent: _Parent) -> bool:
    """Return whether a parent with meshes has a panel behind a control. A mesh in front of it is then a roof."""
    if not parent.meshes.solids:
        return False
    sights = (one.look(tip, -rig.mount.axes[:, 2], 2 * rig.reach) for one in (parent.solids, parent.meshes))
    return any(sight.front[0] < sight.back[0] for sight in sights)


def _is_reached(points: Floats, ways: Floats, ahead: Floats, parents: list[_Parent]) -> bool:
    """Return whether one of some points is outside the parents, with a finger's length of room along some way."""
    points = points[~np.any([_are_inside(points, ahead, parent) for parent in parents], axis=0)]
    starts, along = _rays(points, ways)
    is_clear = np.ones(len(starts), bool)
    for scenery in (one for parent in parents for one in (parent.solids, parent.meshes) if one.solids):
        is_clear &= np.isinf(scenery.look(starts, along, FINGER_LENGTH).clear)
    return bool(is_clear.any())


def _are_inside(points: Floats, ahead: Floats, parent: _Parent) -> Mask:
    """Return which points are in a parent's solids, or close behind its meshes, which need not be closed."""
    inside = parent.solids.contains(points)
    if parent.meshes.solids:
        backs = parent.meshes.look(*_rays(points, ahead), parent.thickest).back.reshape(len(points), -1)
        inside |= np.isfinite(backs).mean(axis=1) >= _ENCLOSED
    return inside


def _rays(points: Floats, ways: Floats) -> tuple[Floats, Floats]:
    return points.repeat(len(ways), axis=0), np.tile(ways, (len(points), 1))
