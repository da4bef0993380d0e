"""Dynamic bodies that no joint holds: each is set on a floor, and dropped on it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, at_rest, frame_of, label, turn_from_z
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.cures import Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import SPECULATIVE_DISTANCE, BodyState, Floats, Shape, length, to_matrix, unit
from jolt_assets_runtime._verify.stage import Script, Take, Trial

RULES = Rules("Verifying")

BODY_TOPPLES = RULES.define(
    "body-topples",
    ERROR,
    ENGINE,
    summary="A free dynamic body falls over when it is set on a level floor as authored.",
    explanation="Its centre of mass is not above what it stands on. A body that the rest of its asset holds up passes, "
    "and so does one that was placed to fall: thrown, or tilted in the air.",
    hint="Widen its base, move `center_of_mass_offset` over the base, or author it in the pose that it rests in.",
)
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


MOST_TILT: Final = 20.0  # degrees; less is a body settling on an uneven base
DROP_HEIGHT: Final = 0.5  # m, a fall from a low table
SETTLING_TIME: Final = 12.0  # s, in which a ball with a restitution of 0.9 stops bouncing
FLOOR_FRICTION: Final = 0.6
THROWN: Final = 0.5  # m/s or rad/s, at the start
IN_THE_AIR: Final = 0.05  # m; a prop that is placed by eye may hover by less
_STANDING_TIME: Final = 5.0  # s
_QUIET_TIME: Final = 0.5  # s, longer than the top of any bounce stays within the height below
_QUIET_HEIGHT: Final = 0.005  # m
_QUIET_SPEED: Final = 1e-3  # m/s and rad/s, for a body that may not sleep
_LEAST_GRAVITY: Final = 0.1  # m/s²; under less, a body floats more than it falls
_BASE_HEIGHT: Final = 0.002  # m; points this near to the lowest are what a body stands on
_NARROWEST_BASE: Final = 0.01  # m
_LEVEL: Final = math.radians(1)
_FLOOR_REACH: Final = 512.0  # m


class _Landing(NamedTuple):
    fell_through: bool = False
    bounce: float = 0.0
    """How much its height still changed when the time ran out."""


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    joined = {key for joint in asset.document.joints for key in (joint.body_a, joint.body_b)}
    for key, member in asset.members.items():
        body = member.record
        falls = asset.gravity_on(body) @ asset.up <= -_LEAST_GRAVITY
        if body.motion == "dynamic" and not body.sensor and key not in joined and falls:
            subject = at_rest(body)
            yield diagnose(member.options_path, subject, partial(_examine_drop, asset))
            is_ball = len(body.shapes) == 1 and isinstance(body.shapes[0], models.Sphere)
            if not is_ball and not _is_thrown(body):
                yield diagnose(member.options_path, subject, partial(_examine_stance, asset))


def _add_floor(take: Take, up: Floats, point: Floats) -> None:
    """Add a level mesh floor, which of all floors is the easiest to fall through."""
    take.add(level_floor(), point, turn_from_z(up), friction=FLOOR_FRICTION)


@cache
def level_floor() -> Shape:
    corners = np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]]) * _FLOOR_REACH
    return Shape.mesh(corners, [[0, 1, 2]])  # one triangle has no seam to catch on


def _foot(asset: Asset, body: models.Body) -> Floats:
    """Return the middle of a body's lowest points."""
    points = asset.extremes(body, -asset.up)
    heights = points @ asset.up
    middle = points[heights <= heights.min() + _BASE_HEIGHT].mean(axis=0)
    foot: Floats = middle - asset.up * (middle @ asset.up - heights.min())
    return foot


def _examine_stance(asset: Asset, body: models.Body) -> Check[Fault | None]:
    foot = _foot(asset, body)
    trial = Trial(asset, asset.scene(body), partial(_stand, body.key, asset.up, foot))
    (tilt,) = yield from measure([trial])
    if tilt <= MOST_TILT or _is_dropped(asset, body, foot) or (yield from _is_held_up(asset, body)):
        return None
    offset = asset.center_of_mass(body) - foot
    height = float(offset @ asset.up)
    aside = offset - height * asset.up
    message = (
        f"set on a level floor, {label(body)} tips over by {tilt:.0f}°: its centre of mass is {metres(height)} up "
        f"and {metres(round(float(length(aside)), 4))} to the side of the middle of its base"
    )
    cures = [_moved_center(body, -aside - share * height * asset.up) for share in (0, 0.5, 0.9)]
    if any(body.center_of_mass_offset):
        cures.insert(0, changed(("center_of_mass_offset",), (0, 0, 0)))
    return Fault(BODY_TOPPLES, message, f"a tilt of {tilt:.0f}°", f"at most {MOST_TILT:.0f}°", trial, cures)


def _is_thrown(body: models.Body) -> bool:
    return max(math.hypot(*body.velocity), math.hypot(*body.angular_velocity)) >= THROWN


def _is_dropped(asset: Asset, body: models.Body, foot: Floats) -> bool:
    """Return whether a body starts tilted in the air, and so was placed to fall rather than to stand."""
    if _has_level_base(asset, body):
        return False
    # From a little higher, in case it is sunk into what it stands on.
    start = foot[None] + IN_THE_AIR * asset.up
    others = asset.whole_scenery.look_far(start, -asset.up, DROP_HEIGHT, for_front=True, without=body.key)
    if math.isfinite(gap := float(others.front[0]) - IN_THE_AIR):
        return gap > IN_THE_AIR
    # With nothing below it, only its own pose can show that it was lifted and turned.
    is_turned = asset.up @ frame_of(body) @ asset.up < math.cos(_LEVEL)
    return bool(is_turned and foot @ asset.up > DROP_HEIGHT)


def _has_level_base(asset: Asset, body: models.Body) -> bool:
    """Return whether its lowest points span an area, and not just an edge or a corner."""
    # A round base shows its rim only to a direction that is a little off its axis.
    sideways = np.array([[1, 0, 0], [-1, 1, 0], [-1, -1, 0]]) @ to_matrix(turn_from_z(asset.up)).T
    points = np.concatenate([asset.extremes(body, unit(1e-4 * side - asset.up)) for side in sideways])
    heights = points @ asset.up
    base = points[heights <= heights.min() + _BASE_HEIGHT]
    return int(np.linalg.matrix_rank(base - base.mean(axis=0), tol=_NARROWEST_BASE)) >= 2


def _moved_center(body: models.Body, shift: Floats) -> Cure:
    return changed(("center_of_mass_offset",), rounded(body.center_of_mass_offset + shift @ frame_of(body)))


def _is_held_up(asset: Asset, body: models.Body) -> Check[bool]:
    """Return whether a body stands with its neighbours there, as a plank does that leans on a wall."""
    low, high = asset.bounds(body) + np.array([[-SPECULATIVE_DISTANCE], [SPECULATIVE_DISTANCE]])
    supports = [
        other
        for other in asset.whole_scenery.bodies_near(low, high)
        if other.key != body.key and asset.layers_meet(body.layer, other.layer)
    ]
    if not supports:
        return False
    script = partial(_stand, body.key, asset.up, _foot(asset, body))
    (tilt,) = yield from measure([Trial(asset, asset.scene(body, *supports), script)])
    return tilt <= MOST_TILT


def _stand(key: str, up: Floats, foot: Floats, take: Take) -> Script[float]:
    """Set a body on a floor, and return its greatest tilt, in degrees."""
    _add_floor(take, up, foot)
    state = BodyState(take.world, take.instance.bodies[key])
    own_up = up @ state.frame
    least_cosine = 1.0
    quiet = 0
    for _ in range(take.steps(_STANDING_TIME)):
        yield
        least_cosine = min(least_cosine, float(up @ state.frame @ own_up))
        quiet = quiet + 1 if state.overall_speed < _QUIET_SPEED else 0
        if not state.is_awake or quiet >= take.steps(_QUIET_TIME) or least_cosine < 0:
            break
    return math.degrees(math.acos(max(least_cosine, -1)))


def _examine_drop(asset: Asset, body: models.Body) -> Check[Fault | None]:
    height, speed = _worst_drop(asset, body)
    floor = _foot(asset, body) - height * asset.up
    trial = Trial(asset, asset.scene(body), partial(_drop, body.key, asset.up, floor))
    (landing,) = yield from measure([trial])
    dropped = f"dropped from {metres(round(height, 2))}, {label(body)}"
    if landing.fell_through:
        stride = metres(speed / asset.settings.fixed_frame_rate)
        message = f"{dropped} falls through a mesh floor: it arrives at {speed:.1f} m/s, or {stride} a step"
        cures = [changed(("ccd",), True)] if not body.ccd and asset.shape_of(body).inner_radius > 0 else []
        return Fault(BODY_TUNNELS, message, "a fall through the floor", "a landing on it", trial, cures)
    if landing.bounce:
        message = f"{dropped} still moves up and down by {metres(landing.bounce)} after {SETTLING_TIME:g} s"
        cures = [lowered(("restitution",), value) for value in (0.8, 0.5) if value < body.restitution]
        cures += [raised(("angular_damping",), value) for value in (0.5, 2) if value > body.angular_damping]
        actual, expected = metres(landing.bounce), f"at most {metres(_QUIET_HEIGHT)}"
        return Fault(BODY_NEVER_SETTLES, message, actual, expected, trial, cures)
    return None


def _worst_drop(asset: Asset, body: models.Body) -> tuple[float, float]:
    """Return the height near DROP_HEIGHT from which a body tunnels most easily, and its speed of arrival.

    Whether a body tunnels depends on where its last free step ends. From this height that is just too far
    from the floor for a contact, so the verdict is no matter of luck.
    """
    seconds = 1 / asset.settings.fixed_frame_rate
    gravity = -float(asset.gravity_on(body) @ asset.up)
    kept = max(1 - body.linear_damping * seconds, 0)
    gap = SPECULATIVE_DISTANCE * 1.01
    fallen = speed = 0.0
    for _ in range(round(SETTLING_TIME / 2 / seconds)):
        speed = (speed + gravity * seconds) * kept
        if fallen + gap + speed * seconds / 2 >= DROP_HEIGHT:
            break
        fallen += speed * seconds
    return fallen + gap, speed


def _drop(key: str, up: Floats, floor: Floats, take: Take) -> Script[_Landing]:
    _add_floor(take, up, floor)
    state = BodyState(take.world, take.instance.bodies[key])
    ground = take.origin + floor
    # Triangles go by the centres of the shapes, which an offset does not move.
    depth = state.diameter + state.center_offset + SPECULATIVE_DISTANCE
    heights: deque[float] = deque(maxlen=take.steps(_QUIET_TIME) + 1)
    for _ in range(take.steps(SETTLING_TIME)):
        yield
        heights.append(float((state.center - ground) @ up))
        if heights[-1] < -depth:
            rolled_off = length(state.center - ground - heights[-1] * up) > _FLOOR_REACH / 2
            return _Landing(fell_through=not rolled_off)
        if not state.is_awake or (len(heights) == heights.maxlen and max(heights) - min(heights) <= _QUIET_HEIGHT):
            return _Landing()
    return _Landing(bounce=max(heights) - min(heights))
