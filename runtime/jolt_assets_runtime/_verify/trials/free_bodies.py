"""Dynamic bodies that no joint holds: which they are, and whether each stands on a level floor."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets.models._shared import ROOT_KEY
from jolt_assets_runtime._verify.asset import Asset, at_rest, frame_of, label, turn_from_z
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed, rounded
from jolt_assets_runtime._verify.engine import (
    SPECULATIVE_DISTANCE,
    Body,
    BodyState,
    Floats,
    Shape,
    length,
    to_matrix,
    unit,
)
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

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


STANCE: Final = TrialKind("stance", "set on a level floor")

MOST_TILT: Final = 20.0  # degrees; less is a body settling on an uneven base
FLOOR_FRICTION: Final = 0.6
THROWN: Final = 0.5  # m/s or rad/s, at the start
IN_THE_AIR: Final = 0.05  # m; a prop that is placed by eye may hover by less
_LIFTED: Final = 0.5  # m above the origin
_STANDING_TIME: Final = 5.0  # s
QUIET_TIME: Final = 0.5  # s, longer than a body lingers at the top of a bounce
_QUIET_SPEED: Final = 1e-3  # m/s and rad/s, for a body that may not sleep
_LEAST_GRAVITY: Final = 0.1  # m/s²; under less, a body floats more than it falls
BASE_HEIGHT: Final = 0.002  # m; points this near to the lowest are what a body stands on
_NARROWEST_BASE: Final = 0.01  # m
_LEVEL: Final = math.radians(1)
_MARGIN_SLOPE: Final = math.radians(2)
FLOOR_REACH: Final = 512.0  # m


def loose_bodies(asset: Asset) -> list[models.Body]:
    """Return the solid dynamic bodies that are at the end of no joint."""
    joined = {key for joint in asset.document.joints for key in (joint.body_a, joint.body_b)}
    return [body for body in asset.bodies if body.motion == "dynamic" and not body.sensor and body.key not in joined]


def falls(asset: Asset, body: models.Body) -> bool:
    return bool(asset.gravity_on(body) @ asset.up <= -_LEAST_GRAVITY)


def is_ball(body: models.Body) -> bool:
    return len(body.shapes) == 1 and isinstance(body.shapes[0], models.Sphere)


def stance_checks(asset: Asset, bodies: Iterable[models.Body]) -> Iterator[Check[list[Verdict]]]:
    """Yield a check for each of these loose bodies that may be meant to stand."""
    for body in bodies:
        path = asset.members[body.key].options_path
        if not falls(asset, body):
            asset.coverage.skipped(STANCE, "gravity does not pull it down", path)
        elif is_ball(body):
            asset.coverage.skipped(STANCE, "it is a ball", path)
        elif is_thrown(body):
            asset.coverage.skipped(STANCE, "it is thrown", path)
        else:
            asset.coverage.tried(STANCE, path)
            yield diagnose_with_margin(path, at_rest(body), partial(_examine_stance, asset), partial(_confirm, asset))


def add_floor(take: Take, up: Floats, point: Floats) -> Body:
    """Add a level mesh floor, which of all floors is the easiest to fall through."""
    return take.add(level_floor(), point, turn_from_z(up), friction=FLOOR_FRICTION)


@cache
def level_floor() -> Shape:
    corners = np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]]) * FLOOR_REACH
    return Shape.mesh(corners, [[0, 1, 2]])  # one triangle has no seam to catch on


def foot_of(asset: Asset, body: models.Body, down: Floats | None = None) -> Floats:
    """Return the middle of a body's lowest points. `down` is the way of gravity unless it is given."""
    up = asset.up if down is None else -down
    points = asset.extremes(body, -up)
    heights = points @ up
    middle = points[heights <= heights.min() + BASE_HEIGHT].mean(axis=0)
    foot: Floats = middle - up * (middle @ up - heights.min())
    return foot


def _examine_stance(asset: Asset, body: models.Body) -> Check[Fault | None]:
    foot = foot_of(asset, body)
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


def _confirm(asset: Asset, cured: models.Body, fault: Fault) -> Check[Fault | None]:
    """Return the fault unless a cured body stands on floors that slope a little, as one that only balances does not."""
    ups = unit(asset.up + _MARGIN_SLOPE * _sideways(asset.up))
    scripts = (partial(_stand, cured.key, up, foot_of(asset, cured, -up)) for up in ups)
    tilts = yield from measure(Trial(asset, asset.scene(cured), script) for script in scripts)
    return fault if max(tilts) > MOST_TILT else None


def _sideways(up: Floats) -> Floats:
    """Return three directions that are spread around a way up."""
    directions: Floats = unit(np.array([[1.0, 0, 0], [-1, 1, 0], [-1, -1, 0]])) @ to_matrix(turn_from_z(up)).T
    return directions


def is_thrown(body: models.Body) -> bool:
    return max(math.hypot(*body.velocity), math.hypot(*body.angular_velocity)) >= THROWN


def _is_dropped(asset: Asset, body: models.Body, foot: Floats) -> bool:
    """Return whether a body starts tilted in the air, and so was placed to fall rather than to stand."""
    if has_flat_base(asset, body, asset.up):
        return False
    # From a little higher, in case it is sunk into what it stands on.
    start = foot[None] + IN_THE_AIR * asset.up
    others = asset.whole_scenery.look_far(start, -asset.up, _LIFTED, for_front=True, without=body.key)
    if math.isfinite(gap := float(others.front[0]) - IN_THE_AIR):
        return gap > IN_THE_AIR
    # With nothing below it, only its pose can show that it was lifted and turned. A root body's is in its shapes.
    frames = [frame_of(shape) for shape in body.shapes] if body.key == ROOT_KEY else [frame_of(body)]
    is_turned = all(asset.up @ frame @ asset.up < math.cos(_LEVEL) for frame in frames)
    return bool(is_turned and foot @ asset.up > _LIFTED)


def has_flat_base(asset: Asset, body: models.Body, up: Floats) -> bool:
    """Return whether its lowest points span an area, and not just an edge or a corner."""
    # A round base shows its rim only to a direction that is a little off its axis.
    points = np.concatenate([asset.extremes(body, unit(1e-4 * side - up)) for side in _sideways(up)])
    heights = points @ up
    base = points[heights <= heights.min() + BASE_HEIGHT]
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
    script = partial(_stand, body.key, asset.up, foot_of(asset, body))
    (tilt,) = yield from measure([Trial(asset, asset.scene(body, *supports), script)])
    return tilt <= MOST_TILT


def _stand(key: str, up: Floats, foot: Floats, take: Take) -> Script[float]:
    """Set a body on a floor, and return its greatest tilt, in degrees."""
    floor = add_floor(take, up, foot)
    state = BodyState(take.world, take.instance.bodies[key])
    own_up = up @ state.frame
    least_cosine = 1.0
    quiet = 0
    for _ in range(take.steps(_STANDING_TIME)):
        yield
        least_cosine = min(least_cosine, float(up @ state.frame @ own_up))
        if least_cosine < math.cos(math.radians(MOST_TILT)):
            take.mark(floor)
        quiet = quiet + 1 if state.overall_speed < _QUIET_SPEED else 0
        if not state.is_awake or quiet >= take.steps(QUIET_TIME) or least_cosine < 0:
            break
    return math.degrees(math.acos(max(least_cosine, -1)))
