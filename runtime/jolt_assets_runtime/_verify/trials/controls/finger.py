"""The replay of a buried control: a finger comes for it, and gets no farther than its parent. It judges nothing."""

from __future__ import annotations

from functools import partial
from typing import Final

from jolt_assets import models
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import Asset, at_rest, held_still, turn_from_z
from jolt_assets_runtime._verify.engine import Shape
from jolt_assets_runtime._verify.rigs import Rig, locked
from jolt_assets_runtime._verify.stage import Crossing, Script, Take, Trial

FINGER_RADIUS: Final = 0.006  # m
_SHOWN_LENGTH: Final = 0.03  # m
_APPROACH: Final = 0.04  # m
_APPROACH_TIME: Final = 1.0  # s


def finger_trial(
    asset: Asset, rig: Rig, value: complex, parent: models.Body | models.Control, stop: Crossing
) -> Trial[None]:
    """Return a scene of a control at a value, in which a finger comes along a parent's normal and stops on it."""
    bodies = [parent] if isinstance(parent, models.Body) else []
    others = rig.controls(has_base=bool(bodies), locks_riders=True)[1:]
    own = locked(rig.record, value).model_copy(update={} if bodies else {"parent_body": None})
    scene = asset.scene(
        *(held_still(at_rest(body)).model_copy(update={"layer": DEFAULT_LAYER}) for body in bodies),
        controls=[own, *others],
        layers=[models.Layer(key=DEFAULT_LAYER, ignores=[DEFAULT_LAYER])],
    )
    return Trial(asset, scene, partial(_reach, parent, stop))


def _reach(parent: models.Body | models.Control, stop: Crossing, take: Take) -> Script[None]:
    take.finger = take.add(
        Shape.capsule(FINGER_RADIUS, _SHOWN_LENGTH),
        stop.point + stop.normal * (_APPROACH + _SHOWN_LENGTH / 2),
        turn_from_z(stop.normal),
        motion="dynamic",
        gravity_factor=0,
        linear_damping=0,
        allow_sleeping=False,
        velocity=-stop.normal * _APPROACH / (take.steps(_APPROACH_TIME) * take.step_seconds),
    )
    yield from take.wait(_APPROACH_TIME)
    take.finger.velocity = (0, 0, 0)
    is_body = isinstance(parent, models.Body)
    take.mark(take.instance.bodies[parent.key] if is_body else take.instance.controls[parent.key].body, place=stop)
