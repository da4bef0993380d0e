"""Bodies that joints hold together, and the trials in which they are left to run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.wording import show
from jolt_assets._geometry.toolkit import label_components
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import Asset, held_still, turn_from_z
from jolt_assets_runtime._verify.engine import Floats, Shape, length
from jolt_assets_runtime._verify.stage import Measured, Script, Take, Trial
from jolt_assets_runtime._verify.trials.free_bodies import FLOOR_FRICTION

RUNNING_TIME: Final = 4.0  # s
JUDGED_TIME: Final = 2.0  # s at the end, when the first jolt is over
_SURROUNDINGS: Final = 10.0  # m beyond its own size, within which an assembly may meet the asset's other bodies


@dataclass(frozen=True)
class Assembly:
    joints: dict[int, models.Joint]
    """Its joints, by their index in the document."""
    bodies: dict[str, models.Body]
    """Its dynamic bodies, by key."""
    scenery: tuple[models.Body, ...]
    """The bodies that it is fixed to, or may touch."""
    neighbours: tuple[models.Body, ...] = ()
    """The other dynamic bodies that stand on it or in its way."""
    neighbours_joints: tuple[models.Joint, ...] = ()

    def model_copy(self, *, update: dict[str, Any]) -> Assembly:
        """Return a copy with some fields replaced. A cure edits it through this, as it does a record."""
        return replace(self, **update)

    def masses(self, asset: Asset) -> dict[str, float]:
        return {key: body.mass or asset.shape_of(body).mass for key, body in self.bodies.items()}

    @property
    def is_pinned(self) -> bool:
        """Whether a joint holds it to the world, or to a body that is not dynamic."""
        return any(key not in self.bodies for joint in self.joints.values() for key in (joint.body_a, joint.body_b))

    def with_bodies(self, change: Callable[[models.Body], models.Body]) -> Assembly:
        return replace(self, bodies={key: change(body) for key, body in self.bodies.items()})

    def trial(
        self, asset: Asset, script: Callable[[Take], Script[Measured]], *, gets_floor: bool = True
    ) -> Trial[Measured]:
        """Return a trial of it, with the controls that name its bodies as their parent.

        If nothing pins it, it gets a floor, since in free fall it would bear no load.
        """
        bodies = [*self.bodies.values(), *self.neighbours, *self.scenery]
        controls = asset.mounts.locked_on(body.key for body in bodies if body.motion == "dynamic")
        used = {body.layer for body in bodies} | ({DEFAULT_LAYER} if controls else set())
        needs_layers = any(not asset.layers_meet(one, other) for one in used for other in used)
        layers = asset.document.layers if needs_layers else []
        joints = [*self.joints.values(), *self.neighbours_joints]
        scene = asset.scene(*bodies, joints=joints, controls=controls, layers=layers)
        floor = self._floor(asset) if gets_floor and not self.is_pinned else None
        return Trial(asset, scene, partial(_on_floor, asset.up, floor, script))

    def _floor(self, asset: Asset) -> Floats:
        """Return a point for a floor below it."""
        bodies = [*self.bodies.values(), *self.scenery]
        lowest = min(float((asset.extremes(body, -asset.up) @ asset.up).min()) for body in bodies)
        center = asset.center_of_mass(bodies[0])
        point: Floats = center + asset.up * (lowest - center @ asset.up)
        return point


def _on_floor(
    up: Floats, floor: Floats | None, script: Callable[[Take], Script[Measured]], take: Take
) -> Script[Measured]:
    if floor is not None:
        take.add(Shape.plane(), floor, turn_from_z(up), friction=FLOOR_FRICTION)
    return script(take)


def sleepless(body: models.Body) -> models.Body:
    return body.model_copy(update={"allow_sleeping": False})


def joint_label(joint: models.Joint) -> str:
    kind = "the ball joint" if joint.type == "ball" else f"the {joint.type}"
    if name := joint.key or joint.name:
        return f"{kind} {show(name)}"
    a, b = (show(key) if key else "the world" for key in (joint.body_a, joint.body_b))
    return f"{kind} from {a} to {b}"


def assemblies(asset: Asset, joints: Sequence[models.Joint]) -> Iterator[Assembly]:
    numbers = {body.key: number for number, body in enumerate(asset.bodies) if body.motion == "dynamic"}
    ends = [[key for key in (joint.body_a, joint.body_b) if key in numbers] for joint in joints]
    if not any(ends):
        return
    links = np.array([[numbers[keys[0]], numbers[keys[-1]]] for keys in ends if keys], np.intp)
    groups = label_components(len(asset.members), links[:, 0], links[:, 1])
    members: dict[int, dict[int, models.Joint]] = {}
    for index, keys in enumerate(ends):
        if keys:
            members.setdefault(int(groups[numbers[keys[0]]]), {})[index] = joints[index]

    for own in members.values():
        keys = [key for joint in own.values() for key in (joint.body_a, joint.body_b) if key]
        moving = {key: asset.members[key].record for key in keys if key in numbers}
        corners = np.concatenate([asset.bounds(body) for body in moving.values()])
        low, high = corners.min(axis=0), corners.max(axis=0)
        reach = float(length(high - low)) + _SURROUNDINGS
        near = {body.key: body for body in asset.fixed_scenery.bodies_near(low - reach, high + reach)}
        near |= {key: held_still(asset.members[key].record) for key in keys if key not in numbers}
        yield Assembly(own, moving, tuple(near.values()))
