"""The same audit of real Jolt, whose own solver blows up on some mechanisms: those with extreme masses or arms.

The runtime must then do so too, or `verify` would pass an asset that fails in the game. Only the bodies' masses and
their joints go to Jolt, so energy that comes from a contact or a hand is never put down to it.
"""

import json
import math
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from jolt_assets_runtime._engine.joints.poses import JointPoses
from tests.support.real_jolt import run_script

KINDS = ("ball", "hinge", "slider", "weld", "distance", "stick")


def worst_in_jolt(audit, steps):
    """The greatest ratio of energy to budget when Jolt takes an audited world on by these steps, in seconds."""
    simulation = audit.world._simulation()
    bodies, joints, rows = simulation.bodies, simulation.joints, simulation.joints.listing.rows
    if not len(rows):
        return 0.0
    slots = np.arange(len(bodies) + 1)
    if len(controls := simulation.controls.among(rows)):
        simulation.controls.before_step(controls, steps[0])

    def follow_jolt(state, _):
        bodies.position[slots], bodies.velocity[slots] = state[:, :3], state[:, 7:]
        bodies.rotation[slots] = (Rotation.from_quat(state[:, 3:7]) * principal.inv()).as_quat()
        bodies.refresh(slots)
        joints.coordinate[rows] = JointPoses.of(joints, rows).coordinate
        return simulation.no_touches

    moments, axes = np.linalg.eigh(audit.inertia[slots])
    principal = Rotation.from_matrix(axes * np.linalg.det(axes)[:, None, None])
    columns = {
        "motion": bodies.motion[slots],
        "position": bodies.position[slots],
        "rotation": (Rotation.from_quat(bodies.rotation[slots]) * principal).as_quat(),
        "velocity": bodies.velocity[slots, :3],
        "spin": bodies.velocity[slots, 3:],
        "damping": np.column_stack([bodies.linear_damping, bodies.angular_damping])[slots],
        "mass": audit.mass[slots],
        "moments": moments,
        "weight": audit.weight[slots],
    }
    scene = {"bodies": _records(columns), "joints": _joint_records(joints, rows), "steps": steps}
    trajectory = np.array(json.loads(run_script("replay_mechanism.mjs", stdin=json.dumps(scene))), float)
    for seconds, state in zip(steps, trajectory, strict=True):
        if not np.isfinite(state).all():  # which is no excuse by itself, as a wrong scene would give it too
            break
        audit.engine = partial(follow_jolt, state)
        simulation.step(seconds)
    return audit.worst[0]


def _joint_records(joints, rows):
    poses = JointPoses.of(joints, rows)
    kinds = np.take(KINDS, joints.kind[rows])
    farthest = np.where(kinds == "hinge", math.pi, np.finfo(np.float32).max)[:, None]  # which Jolt takes for no limit
    # Jolt's hinge counts no turns, so a control's is measured from where it stands.
    counting, limits, target = joints.counts_turns[rows], joints.limits[rows], joints.target[rows]
    poses.axes[counting, 1, :2] = poses.axes[counting, 0, :2]
    limits[counting] = np.clip(limits - poses.coordinate[:, :1], (-math.inf, 0), (0, math.inf))[counting]
    target[counting] = np.clip(target - poses.coordinate, -math.pi, math.pi)[counting]
    columns = dict(zip(("effort", "frequency", "damping"), joints.motor[rows].T, strict=True))
    columns |= {"kind": kinds, "ends": poses.ends, "anchors": poses.anchors, "axes": poses.axes}
    columns |= {"limits": np.clip(limits, -farthest, farthest), "friction": joints.friction[rows]}
    return _records(columns | {"power": joints.power[rows], "target": target})


def _records(columns):
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
