"""Hatches: bodies on a hinge or slider that lie over a control, and are opened before it is worked."""

from __future__ import annotations

import numpy as np

from jolt_assets import models
from jolt_assets._geometry.toolkit import Frame
from jolt_assets_runtime._verify.asset import Asset, frame_of, held_still
from jolt_assets_runtime._verify.engine import as_vector, length
from jolt_assets_runtime._verify.rigs import Rig
from jolt_assets_runtime._verify.trials.controls.guards import lies_over
from jolt_assets_runtime._verify.trials.joints.assembly import assemblies
from jolt_assets_runtime._verify.trials.joints.axes import Axis, AxisJoint


def leaves_of(asset: Asset) -> dict[str, Axis]:
    """Return the hinge or slider of each body that one of those moves, by the body's key."""
    axes = (
        Axis(asset, assembly, index)
        for assembly in assemblies(asset, asset.document.joints)
        for index, joint in assembly.joints.items()
        if isinstance(joint, AxisJoint)
    )
    # Of a door's two hinges, the first that has limits stands for both.
    ranked = sorted(axes, key=lambda axis: (axis.joint.limits is not None, -axis.index))
    return {axis.body.key: axis for axis in ranked}


def is_hatch(leaf: Axis, rig: Rig) -> bool:
    return leaf.body.key != rig.base and lies_over(leaf.asset.scenery_of([leaf.body]), Frame(), rig)


def wide_open(leaf: Axis, rig: Rig) -> models.Body:
    """Return a leaf's body, held as far from a control as its joint allows."""
    body = leaf.body
    points = np.vstack([leaf.asset.center_of_mass(body), body.position, body.position + frame_of(body).T])
    poses = leaf.swept(points).reshape(-1, *points.shape)
    _, origin, *tips = poses[length(poses[:, 0] - rig.resting_center).argmax()]
    rotation = Frame(axes=(np.array(tips) - origin).T).quaternion()
    return held_still(body).model_copy(update={"position": as_vector(origin), "rotation": tuple(rotation.tolist())})
