"""Bodies that an asset throws or lets fall: none may pass through a fixed body, or skip a sensor."""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Fault
from jolt_assets_runtime._verify.engine import Floats, length, unit
from jolt_assets_runtime._verify.scenery import Hit, Scenery
from jolt_assets_runtime._verify.stage import Crossing, Moment, Trial
from jolt_assets_runtime._verify.trials.loose.drops import BODY_TUNNELS, ccd_cures
from jolt_assets_runtime._verify.trials.loose.groups import Group, of_body, place_text
from jolt_assets_runtime._verify.trials.loose.watching import Outcome

RULES = Rules("Verifying")

SENSOR_SKIPPED = RULES.define(
    "sensor-skipped",
    WARNING,
    ENGINE,
    summary="A body that the asset throws or lets fall passes through a sensor unseen.",
    explanation="A sensor sees only the bodies that overlap it at the start of a step. `ccd` does not change that.",
    hint="Make the sensor thicker than the distance that the body covers in one step.",
)

_RECOVERY_TIME: Final = 0.3  # s in which Jolt pushes a body back out of a solid that it has sunk into


def flight_fault(
    asset: Asset, group: Group, outcomes: dict[str, Outcome], trial: Trial[dict[str, Outcome]]
) -> Fault | None:
    """Return the fault of the first flying body that went through something, or None."""
    rate = asset.settings.fixed_frame_rate
    for key, outcome in outcomes.items():
        if not outcome.is_flying:
            continue
        body = group.bodies[key]
        path = np.array(outcome.path)
        fixed = [
            one for one in group.bodies.values() if one.motion == "static" and asset.layers_meet(one.layer, body.layer)
        ]
        if passage := _passage(asset.scenery_of(fixed), path, round(_RECOVERY_TIME * rate)):
            hit, step = passage
            message = f"left as authored, {_passing(body, hit, path, step, rate)}"
            cures = [of_body(body, cure) for cure in ccd_cures(asset, body)]
            record = asset.members[key].options_path
            words = message, "a passage through it", "a collision with it"
            moment = _crossing(hit, path, step, rate)
            return Fault(BODY_TUNNELS, *words, trial, cures, record=record, obstacle=hit.body, moment=moment)
        unseeing = [
            one.model_copy(update={"sensor": False}) for one in fixed if one.sensor and one.key not in outcome.deepest
        ]
        # The last step has had no contacts yet.
        if passage := _passage(asset.scenery_of(unseeing), path[:-1], 1):
            hit, step = passage
            message = f"this sensor sees nothing when {_passing(body, hit, path, step, rate)}"
            record = asset.members[hit.body.key].options_path
            words = message, "no contact", "a contact in one step or more"
            moment = _crossing(hit, path, step, rate)
            return Fault(SENSOR_SKIPPED, *words, trial, record=record, obstacle=body, moment=moment)
    return None


def _passage(scenery: Scenery, path: Floats, steps: int) -> tuple[Hit, int] | None:
    """Return the first face that a path crosses and is still behind some steps later, and the step that crosses it."""
    strides = np.diff(path, axis=0)
    crossing = np.isfinite(scenery.look(path[:-1], unit(strides), length(strides)).front)
    for step in np.flatnonzero(crossing).tolist():
        hit = scenery.first_hit(path[step], unit(strides[step]), float(length(strides[step])))
        later = path[min(step + steps, len(path) - 1)]
        if hit and (later - path[step] - hit.distance * unit(strides[step])) @ hit.normal < 0:
            return hit, step
    return None


def _crossing(hit: Hit, path: Floats, step: int, rate: float) -> Moment:
    """Return the end of the step that crosses a face, and the place on that face."""
    return Moment(
        (step + 1) / rate, Crossing(path[step] + hit.distance * unit(path[step + 1] - path[step]), hit.normal)
    )


def _passing(body: models.Body, hit: Hit, path: Floats, step: int, rate: float) -> str:
    stride = path[step + 1] - path[step]
    place = place_text(path[step] + hit.distance * unit(stride))
    size = float(length(stride))
    return (
        f"{label(body)} passes through {label(hit.body)} at {place}: it arrives at {size * rate:.1f} m/s, "
        f"or {metres(size)} a step"
    )
