"""Conveyors: a test box is set on each belt, and then the asset's own cargo rides."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._base.wording import show
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import UP, Asset, frame_of, held_still, label, placed, turn_from_z
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, raised
from jolt_assets_runtime._verify.engine import BodyState, Floats, Shape, length, local_bounds, ray_entries, unit
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.loose.cargo import check_cargo

RULES = Rules("Verifying")

CONVEYOR_STALLS = RULES.define(
    "conveyor-stalls",
    ERROR,
    ENGINE,
    summary="A conveyor does not bring a test box up to its speed.",
    explanation="A belt moves cargo by friction alone, and only on the side of its body that faces local +Z.",
    hint="Give the belt's body more `friction` or less slope, keep its +Z side up, and let it carry some layer.",
)


TEST_BOX: Final = TrialKind("belt", "given a test box to carry")

UP_TO_SPEED: Final = 0.9
_BY_THE_END: Final = 0.75  # of its speed, which will do for a box that is carried the whole length while it gains
RUN_UP_TIME: Final = 3.0  # s
SHORTEST_RUN_UP: Final = 2.0  # m; a shorter belt is likely one section of a line
BOX_FRICTION: Final = 0.5  # about that of cardboard
_BOX_WIDTH: Final = 0.2  # m, or half of a narrower belt
_BOX_FLATNESS: Final = 0.25  # so that it slides before it tips
_TOP_COSINE: Final = 0.5  # the 60° cone
_LEAST_SHARE_ALONG_TOP: Final = 0.01  # of the direction; `validate` reports less
_PLACES: Final = (0.5, 0.3, 0.7, 0.1, 0.9)  # across the body's bounds, where to look for its top


class _Spot(NamedTuple):
    point: Floats
    normal: Floats
    width: float


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if asset.document.conveyors:
        yield _check(asset)


def _check(asset: Asset) -> Check[list[Verdict]]:
    tests = {}
    for index, conveyor in enumerate(asset.document.conveyors):
        path = ("conveyors", index)
        if conveyor.speed and asset.gravity:
            asset.coverage.tried(TEST_BOX, path)
            host = held_still(asset.members[conveyor.body].record)
            tests[conveyor.body] = diagnose(path, host, partial(_examine, asset, conveyor))
        else:
            asset.coverage.skipped(TEST_BOX, "it stands still, or there is no gravity", path)
    found = dict(zip(tests, (yield from together(tests.values())), strict=True))
    # A belt that carries nothing is the whole cause of what its cargo does.
    riding = yield from check_cargo(asset, faulty_belts={key for key, verdicts in found.items() if verdicts})
    return [verdict for verdicts in found.values() for verdict in verdicts] + riding


def _examine(asset: Asset, conveyor: models.Conveyor, host: models.Body) -> Check[Fault | None]:
    belt = f"the belt on {label(host)}"
    wanted = f"{abs(conveyor.speed):g} m/s"
    layers = (
        [DEFAULT_LAYER, *(layer.key for layer in asset.document.layers)] if conveyor.layers is None else conveyor.layers
    )
    if not any(asset.layers_meet(layer, host.layer) for layer in layers):
        cause = (
            f"none of the layers that it carries collides with its own, {show(host.layer)}"
            if layers
            else "`layers` is empty"
        )
        message = f"{belt} carries nothing: {cause}; name the cargo's layer in `layers`, and let the two collide"
        return Fault(CONVEYOR_STALLS, message, "0 m/s", wanted, None)
    spot = _top(asset, host)
    if spot is None or spot.normal @ asset.up <= 0:
        message = f"no cargo can lie on the +Z side of {belt}; turn the body, and not its shapes, so that +Z is up"
        return Fault(CONVEYOR_STALLS, message, "0 m/s", wanted, None)
    direction = unit(np.array(conveyor.direction, float))
    direction = frame_of(host) @ direction if conveyor.space == "local" else direction
    along = direction - spot.normal * (spot.normal @ direction)
    if length(along) < _LEAST_SHARE_ALONG_TOP:
        return None
    plain = conveyor.model_copy(update={"layers": None, "center_objects": False, "align_rotation": False})
    way = unit(along)
    run_up = max(
        float((asset.extremes(host, way) @ way).max() - (asset.extremes(host, -way) @ way).min()), SHORTEST_RUN_UP
    )
    script = partial(_ride, spot, along * conveyor.speed, run_up)
    trial = Trial(asset, asset.scene(host, conveyors=[plain]), script)
    ((share, ran_out),) = yield from measure([trial])
    least = _BY_THE_END if ran_out else UP_TO_SPEED
    if share >= least:
        return None
    full = float(length(along)) * abs(conveyor.speed)
    found = f"{round(share * full, 2) + 0.0:g} m/s"
    slope = math.degrees(math.acos(min(float(spot.normal @ asset.up), 1)))
    allowed = metres(run_up) if ran_out else f"{RUN_UP_TIME:g} s"
    message = f"after {allowed} on {belt}, a test box moves at {found} of {full:.3g} m/s"
    if slope >= 1:
        message += f", on a slope of {slope:.0f}°"
    return Fault(CONVEYOR_STALLS, message, found, f"{least * full:.3g} m/s or more", trial, _cures(host))


def _cures(host: models.Body) -> list[Cure]:
    return [
        raised(("friction",), value).named("that body's `friction`")
        for value in (0.5, 1, 2, 5)
        if value > host.friction
    ]


def _top(asset: Asset, host: models.Body) -> _Spot | None:
    shape = asset.shape_of(host)
    frame = frame_of(host)
    (low, high) = local_bounds(shape)
    margin = 1.0
    width = min(_BOX_WIDTH, float((high - low)[:2].min()) / 2)
    for x, y in itertools.product(_PLACES, repeat=2):
        start = low + (high - low) * (x, y, 1) + margin * UP
        motion = -(high[2] - low[2] + 2 * margin) * UP
        hits = ray_entries(shape, start, motion)
        fraction, normal = min(hits, key=lambda hit: hit[0], default=(0.0, -UP))
        if normal[2] >= _TOP_COSINE:
            return _Spot(placed(host, start + fraction * motion), frame @ normal, width)
    return None


def _ride(spot: _Spot, velocity: Floats, run_up: float, take: Take) -> Script[tuple[float, bool]]:
    """Return the box's speed as a share of the belt's, and whether the belt ended before the time did."""
    size = np.array([1, 1, _BOX_FLATNESS]) * spot.width
    start = spot.point + spot.normal * size[2] / 2
    options = {"motion": "dynamic", "friction": BOX_FRICTION, "linear_damping": 0, "allow_sleeping": False}
    box = take.add(Shape.box(size), start, turn_from_z(spot.normal), **options)
    state = BodyState(take.world, box)
    share = carried = 0.0
    for _ in range(take.steps(RUN_UP_TIME)):
        yield
        share = float(state.velocity @ velocity / (velocity @ velocity))
        carried += share * float(length(velocity)) * take.step_seconds
        if share >= UP_TO_SPEED or carried > run_up:
            break
        # It is put back with its speed, so that it needs only one flat spot.
        moved = state.center - take.origin - start
        if length(moved) > spot.width / 2:
            box.position = take.origin + start
    take.mark(box)
    return share, carried > run_up
