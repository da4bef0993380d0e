"""Bodies that joints hold together, and the trial in which they are left to run."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._geometry.mesh_topology import label_components
from jolt_assets._wording import show
from jolt_assets.models._joints import DistanceJoint
from jolt_assets.models._world import DEFAULT_LAYER
from jolt_assets_runtime._math import Floats, length, unit
from jolt_assets_runtime._shapes.shape import Shape
from jolt_assets_runtime._verify.asset import Asset, at_rest, frame_of, turn_from_z
from jolt_assets_runtime._verify.free_bodies import FLOOR_FRICTION
from jolt_assets_runtime._verify.stage import Script, Take, Trial, slot_of

RUNNING_TIME: Final = 4.0  # s
JUDGED_TIME: Final = 2.0  # s at the end, when the first jolt is over


class End(NamedTuple):
    """One end of a joint, in the asset's frame."""

    origin: Floats
    frame: Floats
    anchor: Floats
    axis: Floats
    is_dynamic: bool


class Behaviour(NamedTuple):
    """What a joint did. Values are a hinge's degrees or a slider's metres, and means are over the judged time."""

    gap: float
    """The mean distance by which it failed to hold."""
    first: float
    values: Floats
    speed: float
    lag: float
    """The mean difference between its speed and its motor's."""
    wraps: bool

    @property
    def last(self) -> float:
        return float(self.values[-1])

    def miss(self, target: float) -> float:
        error = self.values - target
        return float(abs(((error + 180) % 360 - 180 if self.wraps else error).mean()))


@dataclass(frozen=True)
class Assembly:
    joints: dict[int, models.Joint]
    """By their places in the document."""
    bodies: dict[str, models.Body]
    """Those that it moves, and all that never move."""
    moving: frozenset[str]

    def model_copy(self, *, update: dict[str, Any]) -> Assembly:
        """So that a cure can edit it as it does a record."""
        return replace(self, **update)

    def with_joint(self, index: int, joint: models.Joint) -> Assembly:
        return replace(self, joints={**self.joints, index: joint})

    def weight(self, asset: Asset) -> float:
        masses = (self.bodies[key].mass or asset.shape_of(self.bodies[key]).mass for key in sorted(self.moving))
        return sum(masses) * asset.gravity

    def trial(self, asset: Asset) -> Trial[dict[int, Behaviour]]:
        used = {body.layer for body in self.bodies.values()}
        needs_layers = any(not asset.layers_meet(one, other) for one in used for other in used | {DEFAULT_LAYER})
        layers = asset.document.layers if needs_layers else []
        scene = asset.scene(*self.bodies.values(), joints=list(self.joints.values()), layers=layers)
        return Trial(asset, scene, partial(_run, self, asset.up, self._floor(asset)))

    def _floor(self, asset: Asset) -> Floats | None:
        """Falling freely, an assembly would bear no load. One that nothing pins gets a floor below the asset."""
        ends = {key for joint in self.joints.values() for key in (joint.body_a, joint.body_b)}
        if not ends <= self.moving:
            return None
        lowest = min(float((asset.extremes(body, -asset.up) @ asset.up).min()) for body in self.bodies.values())
        center = asset.center_of_mass(self.bodies[min(self.moving)])
        point: Floats = center + asset.up * (lowest - center @ asset.up)
        return point


def joint_label(joint: models.Joint) -> str:
    kind = "the ball joint" if joint.type == "ball" else f"the {joint.type}"
    if name := joint.key or joint.name:
        return f"{kind} {show(name)}"
    a, b = (show(key) if key else "the world" for key in (joint.body_a, joint.body_b))
    return f"{kind} from {a} to {b}"


def ends_of(asset: Asset, joint: models.Joint) -> tuple[End, End]:
    def end(key: str | None, anchor: Sequence[float], axis: Sequence[float]) -> End:
        body = asset.members[key].record if key else None
        origin, frame = (np.array(body.position), frame_of(body)) if body else (np.zeros(3), np.eye(3))
        is_dynamic = body is not None and body.motion == "dynamic"
        return End(origin, frame, origin + frame @ np.array(anchor), unit(frame @ np.array(axis)), is_dynamic)

    return end(joint.body_a, joint.anchor_a, joint.axis_a), end(joint.body_b, joint.anchor_b, joint.axis_b)


def assemblies(asset: Asset, joints: Sequence[models.Joint]) -> Iterator[Assembly]:
    numbers = {body.key: number for number, body in enumerate(asset.bodies) if body.motion == "dynamic"}
    ends = [[key for key in (joint.body_a, joint.body_b) if key in numbers] for joint in joints]
    links = np.array([[numbers[keys[0]], numbers[keys[-1]]] for keys in ends if keys], np.intp).reshape(-1, 2)
    groups = label_components(len(asset.members), links[:, 0], links[:, 1]) if len(links) else links
    members: dict[int, list[int]] = {}
    for index, keys in enumerate(ends):
        if keys:
            members.setdefault(int(groups[numbers[keys[0]]]), []).append(index)
    for indices in members.values():
        moving = frozenset(key for index in indices for key in ends[index])
        bodies = {
            # A motor does not keep a body awake, and a slow one would be taken for stalled.
            body.key: body.model_copy(update={"allow_sleeping": False}) if body.key in moving else at_rest(body)
            for body in asset.bodies
            if body.key in moving or body.key not in numbers
        }
        yield Assembly({index: joints[index] for index in indices}, bodies, moving)


def _run(assembly: Assembly, up: Floats, floor: Floats | None, take: Take) -> Script[dict[int, Behaviour]]:
    if floor is not None:
        take.add(Shape.plane(), floor, turn_from_z(up), friction=FLOOR_FRICTION)
    joints = list(take.instance.joints.values())
    records = [joint.settings for joint in joints]
    slots = np.array([[slot_of(body) if body else 0 for body in (joint.body_a, joint.body_b)] for joint in joints]).T
    powered = {
        row: joint
        for row, joint in enumerate(joints)
        if getattr(records[row], "motor", None) or getattr(records[row], "drive", None)
    }
    firsts = {row: joint.value for row, joint in powered.items()}
    yield from take.wait(RUNNING_TIME - JUDGED_TIME)

    origins, frames, values = [], [], []
    for _ in range(take.steps(JUDGED_TIME)):
        yield
        origins.append(take.state.origin[slots])
        frames.append(take.state.matrix[slots])
        values.append([joint.value for joint in powered.values()])
    behaviours = {}
    history = np.array(origins), np.array(frames)
    for row, (index, record) in enumerate(zip(assembly.joints, records, strict=True)):
        gap = _gap(record, history[0][:, :, row], history[1][:, :, row])
        own = np.array(values)[:, list(powered).index(row)] if row in powered else np.zeros(1)
        behaviours[index] = _behaviour(record, gap, firsts.get(row, 0.0), own, take.step_seconds)
    return behaviours


def _gap(joint: models.Joint, origins: Floats, frames: Floats) -> float:
    """`origins` and `frames` are those of the two ends at each step."""
    offsets = origins[:, 0] + frames[:, 0] @ joint.anchor_a - origins[:, 1] - frames[:, 1] @ joint.anchor_b
    if isinstance(joint, models.SliderJoint):
        axes = unit(frames[:, 1] @ np.array(joint.axis_b, float))
        offsets = offsets - axes * np.vecdot(offsets, axes)[:, None]
    distances = length(offsets)
    if isinstance(joint, DistanceJoint):
        if joint.spring and joint.spring.frequency:
            return 0.0  # it is meant to give
        assert isinstance(joint, models.RopeJoint | models.SpringJoint)
        distances = abs(distances - np.clip(distances, *(joint.length or (0, math.inf))))
    return float(distances.mean())


def _behaviour(joint: models.Joint, gap: float, first: float, values: Floats, step_seconds: float) -> Behaviour:
    wraps, moves = (
        isinstance(joint, models.HingeJoint),
        np.diff(values, prepend=values[0])[1 if len(values) > 1 else 0 :],
    )
    speeds = (np.radians((moves + 180) % 360 - 180) if wraps else moves) / step_seconds
    motor = getattr(joint, "motor", None)
    lag = float(abs(speeds - motor.speed).mean()) if motor else 0.0
    return Behaviour(gap, first, values, float(speeds.mean()), lag, wraps)
