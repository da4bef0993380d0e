"""Loose bodies, dropped on a mesh floor."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, NOTE, Rules
from jolt_assets._base.wording import counted
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, at_rest, frame_of, label, placed, turn_from_z
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed, lowered, raised
from jolt_assets_runtime._verify.engine import (
    SPECULATIVE_DISTANCE,
    BodyState,
    Floats,
    extreme_points,
    length,
    multiply,
    to_matrix,
)
from jolt_assets_runtime._verify.stage import Crossing, Script, Take, Trial
from jolt_assets_runtime._verify.trials.free_bodies import (
    FLOOR_REACH,
    QUIET_TIME,
    add_floor,
    falls,
    foot_of,
    loose_bodies,
)

RULES = Rules("Verifying")

BODY_TUNNELS = RULES.define(
    "body-tunnels",
    ERROR,
    ENGINE,
    summary="A free dynamic body that is dropped falls through a mesh floor.",
    explanation="Jolt sees a contact from 2 cm away, and a triangle ignores a body whose centre is behind it. A small "
    "or thin body can cross both distances in one step.",
    hint="Turn on `ccd`, which needs an inner radius above 0, or make the collider thicker.",
)
BODY_NEVER_SETTLES = RULES.define(
    "body-never-settles",
    ERROR,
    ENGINE,
    summary="A free dynamic body that is dropped keeps bouncing or rocking.",
    explanation="It loses too little energy. Rolling along a level floor does not count.",
    hint="Lower `restitution`, or raise the damping.",
)
TUNNELS_FROM_HEIGHT = RULES.define(
    "tunnels-from-height",
    NOTE,
    ENGINE,
    summary="A free dynamic body survives a fall from a table, but a longer one can take it through a mesh floor.",
    explanation="It can pass through once a step carries it 2 cm more than half of its thickness. The note gives the "
    "height up to which that cannot happen, if it is under 10 m.",
    hint="Turn on `ccd` if the body can fall that far, or be thrown that fast.",
)

DROP: Final = TrialKind("drop", "dropped on a mesh floor")

BOUNCE_HEIGHT: Final = 0.5  # m
TABLE_HEIGHT: Final = 0.9  # m
LONG_FALL: Final = 10.0  # m
SETTLING_TIME: Final = 12.0  # s, in which a ball with a restitution of 0.9 stops bouncing
_QUIET_HEIGHT: Final = 0.005  # m
_LANDING_TIME: Final = 0.5  # s after its arrival, in which a body goes through or does not
_JUST_CLEAR: Final = SPECULATIVE_DISTANCE * 1.01  # m; a gap that is just too wide for a contact
_MOST_LEVELS: Final = 3  # of a compound's thin parts, on each side


class _Landing(NamedTuple):
    fell_through: bool = False
    bounce: float = 0.0
    """How much its height still changed when the time ran out."""


class _Drop(NamedTuple):
    down: Floats
    """The side that is turned down, as a direction in the asset's frame."""
    height: float
    speed: float
    seconds: float


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    bodies = []
    loose = {body.key for body in loose_bodies(asset)}
    for body in (body for body in asset.bodies if body.motion == "dynamic"):
        path = asset.members[body.key].options_path
        if body.key not in loose:
            asset.coverage.skipped(DROP, "it is a sensor" if body.sensor else "a joint holds it", path)
        elif falls(asset, body):
            asset.coverage.tried(DROP, path)
            bodies.append(at_rest(body))
        else:
            asset.coverage.skipped(DROP, "gravity does not pull it down", path)
    if bodies:
        yield _check(asset, bodies)


def ccd_cures(asset: Asset, body: models.Body) -> list[Cure]:
    return [changed(("ccd",), True)] if not body.ccd and asset.shape_of(body).inner_radius > 0 else []


def _check(asset: Asset, bodies: list[models.Body]) -> Check[list[Verdict]]:
    examine = partial(_examine, asset)
    found = yield from together(diagnose(asset.members[body.key].options_path, body, examine) for body in bodies)
    landed = [body for body, verdicts in zip(bodies, found, strict=True) if not verdicts]
    return [verdict for verdicts in found for verdict in verdicts] + _note_on_long_falls(asset, landed)


def _examine(asset: Asset, body: models.Body) -> Check[Fault | None]:
    drops = [_worst_drop(asset, body, -asset.up, BOUNCE_HEIGHT), *_risky_drops(asset, body)]
    times = [SETTLING_TIME] + [drop.seconds + _LANDING_TIME for drop in drops[1:]]
    trials = [_trial(asset, body, drop, seconds) for drop, seconds in zip(drops, times, strict=True)]
    landings = yield from measure(trials)
    for drop, trial, landing in zip(drops, trials, landings, strict=True):
        if landing.fell_through:
            side = "" if np.allclose(drop.down, -asset.up) else " on another side"
            stride = metres(drop.speed / asset.settings.fixed_frame_rate)
            message = (
                f"dropped{side} from {metres(round(drop.height, 2))}, {label(body)} falls through a mesh floor: "
                f"it arrives at {drop.speed:.1f} m/s, or {stride} a step"
            )
            cures = ccd_cures(asset, body)
            return Fault(BODY_TUNNELS, message, "a fall through the floor", "a landing on it", trial, cures)
    if bounce := landings[0].bounce:
        message = (
            f"dropped from {metres(round(drops[0].height, 2))}, {label(body)} still moves up and down by "
            f"{metres(bounce)} after {SETTLING_TIME:g} s"
        )
        cures = [lowered(("restitution",), value) for value in (0.8, 0.5) if value < body.restitution]
        cures += [raised(("angular_damping",), value) for value in (0.5, 2) if value > body.angular_damping]
        return Fault(BODY_NEVER_SETTLES, message, metres(bounce), f"at most {metres(_QUIET_HEIGHT)}", trials[0], cures)
    return None


def _sides(asset: Asset, body: models.Body) -> list[Floats]:
    """Return the directions of a body's authored base, and of the six sides of its bulkiest shape."""
    record = max(body.shapes, key=lambda one: asset.shapes.for_record(one, asset.document.folder).mass)
    axes = (frame_of(body) @ frame_of(record)).T
    return [-asset.up, *(axis for axis in (*axes, *-axes) if not np.allclose(axis, -asset.up))]


def _depths(asset: Asset, body: models.Body, down: Floats) -> Iterator[tuple[float, float]]:
    """Yield, for each shape, how far it reaches along a direction from its own centre, and from the asset's origin."""
    for record in body.shapes:
        shape = asset.shapes.for_record(record, asset.document.folder)
        own_down = down @ frame_of(body) @ frame_of(record)
        reach = float((extreme_points(shape, own_down) @ own_down).max())
        origin = placed(body, np.array(record.position, float))
        yield reach - float(own_down @ shape.center_of_mass), reach + float(origin @ down)


def _risky_drops(asset: Asset, body: models.Body) -> Iterator[_Drop]:
    """Yield the drops from a table in which one step can carry the centre of a shape past the floor."""
    stride = _worst_drop(asset, body, -asset.up, TABLE_HEIGHT).speed / asset.settings.fixed_frame_rate
    if len(body.shapes) == 1 and (body.ccd or asset.shape_of(body).inner_radius + _JUST_CLEAR > stride):
        return
    for down in _sides(asset, body):
        depths = list(_depths(asset, body, down))
        lowest = max(end for _, end in depths)
        levels = {round(lowest - end, 4) for half, end in depths if half + _JUST_CLEAR < stride}
        for level in sorted(levels)[:_MOST_LEVELS]:
            drop = _worst_drop(asset, body, down, TABLE_HEIGHT + level)
            yield drop._replace(height=drop.height - level)


def _fall(asset: Asset, body: models.Body) -> Iterator[tuple[float, float]]:
    """Yield, for each step of a free fall, the distance fallen before it and the speed during it."""
    seconds = 1 / asset.settings.fixed_frame_rate
    gravity = -float(asset.gravity_on(body) @ asset.up)
    kept = max(1 - body.linear_damping * seconds, 0)
    fallen = speed = 0.0
    for _ in range(math.ceil(SETTLING_TIME / 2 / seconds)):
        speed = (speed + gravity * seconds) * kept
        yield fallen, speed
        fallen += speed * seconds


def _worst_drop(asset: Asset, body: models.Body, down: Floats, height: float) -> _Drop:
    """Return the drop from about this height in which a body tunnels most easily.

    Whether a body tunnels depends on where its last free step ends. In this drop that is just too far
    from the floor for a contact, so the verdict is no matter of luck.
    """
    seconds = 1 / asset.settings.fixed_frame_rate
    for step, (fallen, speed) in enumerate(_fall(asset, body)):
        drop = _Drop(down, fallen + _JUST_CLEAR, speed, step * seconds)
        if drop.height + speed * seconds / 2 >= height:
            break
    return drop


def _trial(asset: Asset, body: models.Body, drop: _Drop, seconds: float) -> Trial[_Landing]:
    turn = np.array([0.0, 0.0, 0.0, 1.0])
    if not np.allclose(drop.down, -asset.up):
        turn = multiply(turn_from_z(-asset.up), turn_from_z(drop.down) * (-1, -1, -1, 1))
    # The turn is about the body's origin.
    foot = to_matrix(turn) @ (foot_of(asset, body, drop.down) - body.position) + body.position
    script = partial(_drop, body.key, turn, asset.up, foot - drop.height * asset.up, seconds)
    return Trial(asset, asset.scene(body), script)


def _drop(key: str, turn: Floats, up: Floats, point: Floats, seconds: float, take: Take) -> Script[_Landing]:
    floor = add_floor(take, up, point)
    body = take.instance.bodies[key]
    body.rotation = multiply(turn, np.array(body.rotation))
    state = BodyState(take.world, body)
    ground = take.origin + point
    # Triangles go by the centres of the shapes, which an offset does not move.
    depth = state.diameter + state.center_offset + SPECULATIVE_DISTANCE
    heights: deque[float] = deque(maxlen=take.steps(QUIET_TIME) + 1)
    bounce = 0.0
    for _ in range(take.steps(seconds)):
        yield
        heights.append(float((state.center - ground) @ up))
        if heights[-1] < -state.center_offset:
            take.mark(floor, place=Crossing(state.center - take.origin - heights[-1] * up, up))
        if heights[-1] < -depth:
            rolled_off = length(state.center - ground - heights[-1] * up) > FLOOR_REACH / 2
            return _Landing(fell_through=not rolled_off)
        if not state.is_awake or (len(heights) == heights.maxlen and max(heights) - min(heights) <= _QUIET_HEIGHT):
            break
    else:
        bounce = max(heights) - min(heights)
        take.mark(floor)
    # A compound can hang in the floor by its last part.
    return _Landing(heights[-1] < -state.center_offset - SPECULATIVE_DISTANCE, bounce)


def _note_on_long_falls(asset: Asset, bodies: list[models.Body]) -> list[Verdict]:
    """Return one note for all the bodies that can tunnel from under LONG_FALL, at the most fragile."""
    fragile = [(*limit, body) for body in bodies if not body.ccd and (limit := _safe_fall(asset, body))]
    if not fragile:
        return []
    height, speed, body = min(fragile, key=lambda one: one[0])
    safe = f"{math.floor(height * 10) / 10:g} m"
    message = (
        f"{label(body)} is safe in a fall of up to {safe}, or at {math.floor(speed * 10) / 10:g} m/s, and beyond "
        "that can pass through a mesh or terrain"
    )
    if len(fragile) > 1:
        message += f", as can {counted(len(fragile) - 1, 'other body', 'other bodies')} from under {LONG_FALL:g} m"
    path = asset.members[body.key].options_path
    return [Verdict(TUNNELS_FROM_HEIGHT.at(path, message, f"a safe fall of {safe}", f"{LONG_FALL:g} m or more"))]


def _safe_fall(asset: Asset, body: models.Body) -> tuple[float, float] | None:
    """Return the greatest fall and speed at which a mesh is sure to stop a body, or None if the fall is long."""
    half = min(max(half for half, _ in _depths(asset, body, down)) for down in _sides(asset, body))
    safe_speed = (half + SPECULATIVE_DISTANCE) * asset.settings.fixed_frame_rate
    height = next((fallen for fallen, speed in _fall(asset, body) if speed > safe_speed), math.inf)
    return (height, safe_speed) if height < LONG_FALL else None
