"""Loose bodies that fall although they were not placed in mid-air: under a floor, or on what can't hold them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._base.wording import show
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Fault
from jolt_assets_runtime._verify.engine import Floats
from jolt_assets_runtime._verify.scenery import Hit, Scenery
from jolt_assets_runtime._verify.stage import Crossing, Moment, Trial
from jolt_assets_runtime._verify.trials.free_bodies import foot_of
from jolt_assets_runtime._verify.trials.loose.groups import DEEPEST_FALL, Group, middle_of, shifted
from jolt_assets_runtime._verify.trials.loose.watching import MOST_SHIFT, Outcome

RULES = Rules("Verifying")

BODY_STARTS_INSIDE = RULES.define(
    "body-starts-inside",
    ERROR,
    ENGINE,
    summary="A free dynamic body starts inside another body or under the floor, and does not stay there.",
    explanation="Jolt pushes overlapping bodies apart, and a mesh does not hold a body whose centre is behind it. "
    "Often the body's origin is at its middle, and was placed where its base should be.",
    hint="Move the body until it only touches what is around it, or put the two on layers that ignore each other.",
)
BODY_LEAVES_PLACE = RULES.define(
    "body-leaves-place",
    WARNING,
    ENGINE,
    summary="A free dynamic body that was placed on something falls off or through, tips, slides or rolls away.",
    explanation="The asset was left to run as authored. A body that is thrown or placed in mid-air is meant to move, "
    "and so is whatever it hits.",
    hint="Put its centre of mass well over its support, level the support, or raise `friction`. A sensor holds "
    "nothing, and nor does a body on a layer that it ignores.",
)

SUNK: Final = 0.025  # m; Jolt leaves an overlap of 2 cm alone
FLOOR_COSINE: Final = 0.7
_THICKEST_FLOOR: Final = 2.0  # m
_FLUSH: Final = 0.005  # m

_Outcomes = dict[str, Outcome]


def _fallen(asset: Asset, group: Group, outcomes: _Outcomes) -> Iterator[models.Body]:
    """Yield the bodies that started at rest, and fell before anything held them."""
    for key, outcome in outcomes.items():
        body = group.bodies[key]
        if outcome.is_flying and not any(body.velocity) and outcome.shift @ asset.up <= -MOST_SHIFT:
            yield body


def under_floor(asset: Asset, group: Group, outcomes: _Outcomes, trial: Trial[_Outcomes]) -> Fault | None:
    """Return the fault of a body that falls because it starts behind a floor."""
    up = asset.up
    for body in _fallen(asset, group, outcomes):
        scenery = asset.scenery_of(
            one for one in group.bodies.values() if one.motion != "dynamic" and asset.layers_meet(one.layer, body.layer)
        )
        middle, foot = middle_of(asset, body), foot_of(asset, body)
        # Under a roof or a hopper, a body is above the origin or has something to land on.
        is_lost = foot @ up < -SUNK and not scenery.first_hit(foot, -up, DEEPEST_FALL)
        reach = float((middle - foot) @ up) + (_THICKEST_FLOOR if is_lost else SUNK)
        floor = scenery.first_hit(middle + reach * up, -up, reach + _FLUSH)
        if not floor and not scenery.first_hit(foot, -up, DEEPEST_FALL):
            reach = DEEPEST_FALL
            floor = terrain_above(asset, middle, body.layer)
        if floor and floor.normal @ up > FLOOR_COSINE:
            surface = middle + (reach - floor.distance) * up
            depth = float((surface - foot_of(asset, body, -floor.normal)) @ floor.normal / (up @ floor.normal))
            message = (
                f"{label(body)} starts with its base {metres(depth)} under the top of {label(floor.body)}, "
                "and falls away"
            )
            words = message, f"a base {metres(depth)} under the floor", "a base on the floor"
            return Fault(
                BODY_STARTS_INSIDE,
                *words,
                trial,
                shifted(body, [depth * up]),
                record=asset.members[body.key].options_path,
                obstacle=floor.body,
                moment=Moment(0, Crossing(surface, floor.normal)),
            )
    return None


def terrain_above(asset: Asset, point: Floats, layer: str) -> Hit | None:
    """Return a height field above a point, as seen from DEEPEST_FALL higher. Unlike a mesh, it is never a roof."""
    top = point + DEEPEST_FALL * asset.up
    near = asset.fixed_scenery.bodies_near(np.minimum(point, top), np.maximum(point, top))
    solids = asset.scenery_of(one for one in near if asset.layers_meet(one.layer, layer)).solids
    fields = [one for one in solids if isinstance(one.body.shapes[one.number], models.HeightField)]
    return Scenery(fields).first_hit(top, -asset.up, DEEPEST_FALL)


def unheld_fault(asset: Asset, group: Group, outcomes: _Outcomes, trial: Trial[_Outcomes]) -> Fault | None:
    """Return the fault of a body that was set on a sensor, or on a body whose layer it ignores, and falls through."""
    up = asset.up
    for body in _fallen(asset, group, outcomes):
        unmet = (one for one in group.bodies.values() if one.sensor or not asset.layers_meet(one.layer, body.layer))
        scenery = asset.scenery_of(one.model_copy(update={"sensor": False}) for one in unmet)
        hit = scenery.first_hit(foot_of(asset, body) + SUNK * up, -up, 2 * SUNK, without=body.key)
        if not hit or hit.normal @ up < FLOOR_COSINE:
            continue
        support = group.bodies[hit.body.key]
        if support.sensor:
            cause = "is a sensor"
        else:
            cause = f"is on the layer {show(support.layer)}, and that does not collide with {show(body.layer)}"
        message = f"left as authored, {label(body)} falls through what it stands on: {label(support)} {cause}"
        record = asset.members[body.key].options_path
        words = message, "a fall through it", "a support that holds it"
        return Fault(BODY_LEAVES_PLACE, *words, trial, record=record, obstacle=support, moment=outcomes[body.key].left)
    return None
