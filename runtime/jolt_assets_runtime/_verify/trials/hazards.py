"""Limits that follow from sizes and distances alone: thin sensors, and content that is far from the origin."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, NOTE, WARNING, JsonPath, Problem, Rules
from jolt_assets._base.wording import counted
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, frame_of, label, placed
from jolt_assets_runtime._verify.checks import Check, Verdict
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.engine import Floats, extreme_points, length, unit

RULES = Rules("Verifying")

THIN_SENSOR = RULES.define(
    "thin-sensor",
    NOTE,
    ENGINE,
    summary="A sensor is thin enough for a small, fast body to cross it between two steps.",
    explanation="A sensor sees only the bodies that overlap it at the start of a step. It is sure to see one whose "
    "step is shorter than their two thicknesses together. `ccd` does not change that.",
    hint="Make the sensor thicker, if small things will cross it that fast.",
)
FAR_FROM_ORIGIN = RULES.define(
    "far-from-origin",
    NOTE,
    ENGINE,
    summary="Content is so far from the origin that slow motion is lost to rounding.",
    explanation="Jolt keeps positions as float32, unless it is built for double precision. A body stays where it is "
    "if one step would move it by less than half of the gap between two such numbers.",
    hint="Model the asset around its origin, and keep the game's world within a few kilometres of its own.",
)
FROZEN_BY_DISTANCE = RULES.define(
    "frozen-by-distance",
    WARNING,
    ENGINE,
    summary="A belt, a slider's motor or a kinematic body is too slow to move anything so far from the origin.",
    explanation="Jolt keeps positions as float32, unless it is built for double precision, and each step's move is "
    "rounded away.",
    hint="Move the content towards the origin, or make it faster.",
)

MEASURING: Final = TrialKind("sensor", "measured against the step of a running body")

RUNNING_SPEED: Final = 8.0  # m/s
SLOW_SPEED: Final = 0.01  # m/s; a player would miss motion that is faster than this


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    if problems := [*_thin_sensors(asset), *_far_content(asset)]:
        yield _known(problems)


def _known(problems: list[Problem]) -> Check[list[Verdict]]:
    """Return a check that needs no trial."""
    yield from ()
    return [Verdict(problem) for problem in problems]


def _thin_sensors(asset: Asset) -> Iterator[Problem]:
    rate = asset.settings.fixed_frame_rate
    sensors = [body for body in asset.bodies if body.sensor]
    asset.coverage.tried(MEASURING, *(asset.members[body.key].options_path for body in sensors))
    thin = [(size, body) for body in sensors if (size := _thickness(asset, body)) * rate < RUNNING_SPEED]
    if not thin:
        return
    size, body = min(thin, key=lambda one: one[0])
    message = (
        f"{label(body)} is a sensor {metres(size)} thick, so a small body can cross it unseen above "
        f"{size * rate:.2g} m/s, and a 10 cm one above {(size + 0.1) * rate:.2g} m/s"
    )
    if len(thin) > 1:
        message += f" (the asset has {counted(len(thin), 'thin sensor')})"
    expected = f"{metres(math.ceil(100 * RUNNING_SPEED / rate) / 100)} or more"
    yield THIN_SENSOR.at(asset.members[body.key].options_path, message, f"a thickness of {metres(size)}", expected)


def _thickness(asset: Asset, body: models.Body) -> float:
    """Return the least width of a body along the axes of its first shape."""
    shape = asset.shape_of(body)
    axes = frame_of(body.shapes[0]).T
    return min(sum(float((extreme_points(shape, way) @ way).max()) for way in (axis, -axis)) for axis in axes)


def _far_content(asset: Asset) -> Iterator[Problem]:
    rate = asset.settings.fixed_frame_rate
    places: list[tuple[JsonPath, str, Floats]] = [
        (member.options_path, label(member.record), asset.bounds(member.record).mean(axis=0))
        for member in asset.members.values()
    ]
    places += [
        (("controls", at), "this control", np.array(one.position)) for at, one in enumerate(asset.document.controls)
    ]
    far = [one for one in places if _lost_speeds(one[2], rate).max() > SLOW_SPEED]
    if not far:
        return
    safe = f"within {_safe_distance(SLOW_SPEED, rate):,.0f} m"
    for path, name, place, velocity in _motions(asset):
        lost = _lost_speeds(place, rate)
        if length(velocity[np.abs(velocity) < lost]) > length(velocity) / 2:
            speed = float(length(velocity))
            distance = f"{np.abs(place).max():,.0f} m"
            message = (
                f"{name} moves nothing at {speed:.2g} m/s: {distance} from the origin, float32 rounds away any "
                f"speed under {lost.max():.2g} m/s"
            )
            yield FROZEN_BY_DISTANCE.at(
                path, message, f"a distance of {distance}", f"a place within {_safe_distance(speed, rate):,.0f} m"
            )
            return
    path, name, place = max(far, key=lambda one: np.abs(one[2]).max())
    distance = f"{np.abs(place).max():,.0f} m"
    message = (
        f"{name} is {distance} from the origin, where float32 freezes whatever moves at under "
        f"{_lost_speeds(place, rate).max():.2g} m/s; {safe}, {SLOW_SPEED:g} m/s still moves"
    )
    yield FAR_FROM_ORIGIN.at(path, message, f"a distance of {distance}", f"a place {safe}")


def _lost_speeds(place: Floats, rate: float) -> Floats:
    """Return, for each axis, the speed below which a step does not change a float32 position."""
    speeds: Floats = np.ldexp(rate / 2, np.frexp(np.abs(place) + 1e-9)[1] - 24)
    return speeds


def _safe_distance(speed: float, rate: float) -> float:
    return float(2.0 ** math.floor(math.log2(speed / rate) + 25))


def _motions(asset: Asset) -> Iterator[tuple[JsonPath, str, Floats, Floats]]:
    """Yield the path, name, place and velocity of each straight motion that the asset asks for."""
    for index, belt in enumerate(asset.document.conveyors):
        host = asset.members[belt.body].record
        velocity = unit(np.array(belt.direction, float)) * belt.speed
        velocity = frame_of(host) @ velocity if belt.space == "local" else velocity
        yield ("conveyors", index), f"the belt on {label(host)}", asset.bounds(host).mean(axis=0), velocity
    for index, joint in enumerate(asset.document.joints):
        if joint.type == "slider" and joint.motor and joint.body_a:
            body = asset.members[joint.body_a].record
            velocity = frame_of(body) @ unit(np.array(joint.axis_a, float)) * joint.motor.speed
            yield ("joints", index, "motor"), "this motor", placed(body, np.array(joint.anchor_a)), velocity
    for member in asset.members.values():
        body = member.record
        if body.motion == "kinematic":
            yield (
                member.options_path,
                f"the `velocity` of {label(body)}",
                asset.bounds(body).mean(axis=0),
                np.array(body.velocity),
            )
