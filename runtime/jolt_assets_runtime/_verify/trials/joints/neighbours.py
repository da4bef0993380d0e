"""The dynamic bodies that an assembly may carry or run into: loose ones, and those of other assemblies."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets_runtime._verify.asset import Asset, held_still
from jolt_assets_runtime._verify.engine import BoxTree, Floats, length, make_boxes
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly, assemblies
from jolt_assets_runtime._verify.trials.joints.axes import Axis, AxisJoint

_MOST_NEIGHBOURS: Final = 48  # bodies; the nearest are taken
_GAP: Final = 0.03  # m, within which bodies count as touching
_HEADROOM: Final = 2.0  # m above an assembly, from which a load may drop on it


def with_neighbours(asset: Asset, everyone: Sequence[Assembly]) -> Iterator[Assembly]:
    """Yield each assembly, with the bodies that are within its reach and the loose ones that touch those."""
    if not everyone:
        return
    owners = {key: assembly for assembly in everyone for key in assembly.bodies}
    bodies = [body for body in asset.bodies if body.motion == "dynamic"]
    bounds = np.array([asset.bounds(body) for body in bodies])
    tree = BoxTree(make_boxes(bounds[:, 0], bounds[:, 1]))

    def near(box: Floats) -> list[int]:
        """Return the numbers of the bodies that meet a box, the nearest to its middle first."""
        numbers = tree.overlapping(make_boxes(box[0] - _GAP, box[1] + _GAP).reshape(-1, 6))[1]
        return list(numbers[length(bounds[numbers].mean(axis=1) - box.mean(axis=0)).argsort()])

    for assembly in everyone:
        found: dict[str, models.Body] = {}
        joints: dict[int, models.Joint] = {}
        waiting = near(_reach(asset, assembly, _HEADROOM)) if len(assembly.bodies) < len(bodies) else []
        for number in waiting:
            body = bodies[number]
            owner = owners.get(body.key)
            group = owner.bodies if owner else {body.key: body}
            if owner is assembly or body.key in found or len(found) + len(group) > _MOST_NEIGHBOURS:
                continue
            found |= group
            if owner:
                joints |= owner.joints
            else:
                waiting += near(bounds[number])
        mounts = {key for joint in joints.values() for key in (joint.body_a, joint.body_b) if key and key not in found}
        scenery = {body.key: body for body in assembly.scenery}
        scenery |= {key: held_still(asset.members[key].record) for key in sorted(mounts)}
        yield replace(
            assembly,
            scenery=tuple(scenery.values()),
            neighbours=tuple(found.values()),
            neighbours_joints=tuple(joints.values()),
        )


def powered_reaches(asset: Asset) -> dict[str, Floats]:
    """Return, for each body that a motor or drive may move, the corners of a box around its assembly's way."""
    reaches: dict[str, Floats] = {}
    for assembly in assemblies(asset, asset.document.joints):
        if any(isinstance(joint, AxisJoint) and (joint.motor or joint.drive) for joint in assembly.joints.values()):
            reaches |= dict.fromkeys(assembly.bodies, _reach(asset, assembly, 0))
    return reaches


def _reach(asset: Asset, assembly: Assembly, headroom: float) -> Floats:
    """Return the least and the greatest corner of a box around an assembly, as each joint in turn moves it."""
    bounds = np.concatenate([asset.bounds(body) for body in assembly.bodies.values()])
    corners = np.array(list(itertools.product(*zip(bounds.min(axis=0), bounds.max(axis=0), strict=True))))
    points = [corners, corners + asset.up * headroom]
    for index, joint in assembly.joints.items():
        if isinstance(joint, AxisJoint):
            points.append(Axis(asset, assembly, index).swept(corners))
    everywhere = np.concatenate(points)
    return np.array([everywhere.min(axis=0), everywhere.max(axis=0)])
