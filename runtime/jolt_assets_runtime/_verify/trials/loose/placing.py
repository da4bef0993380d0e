"""Loose bodies where they were placed: each must stay there, unless it was placed to fall."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import counted
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, all_verdicts, diagnose, measure, together
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import raised
from jolt_assets_runtime._verify.engine import Floats, length, unit
from jolt_assets_runtime._verify.stage import Crossing, Moment, Trial
from jolt_assets_runtime._verify.trials.free_bodies import IN_THE_AIR, MOST_TILT, foot_of, stance_checks
from jolt_assets_runtime._verify.trials.joints.neighbours import powered_reaches
from jolt_assets_runtime._verify.trials.loose.flights import flight_fault
from jolt_assets_runtime._verify.trials.loose.footing import (
    BODY_LEAVES_PLACE,
    BODY_STARTS_INSIDE,
    FLOOR_COSINE,
    SUNK,
    terrain_above,
    under_floor,
    unheld_fault,
)
from jolt_assets_runtime._verify.trials.loose.groups import (
    DEEPEST_FALL,
    Group,
    Placement,
    mass_of,
    merged,
    middle_of,
    of_body,
    shifted,
)
from jolt_assets_runtime._verify.trials.loose.watching import MOST_SHIFT, Outcome, watch

RULES = Rules("Verifying")

BODY_CRUSHED = RULES.define(
    "body-crushed",
    ERROR,
    ENGINE,
    summary="A heavy body sinks into a light one that it stands on, or presses it into the floor.",
    explanation="Jolt's solver makes ten passes in a step, which is too few for a light body to bear one that is "
    "many times as heavy.",
    hint="Keep the `mass` of a body above a tenth of what it bears, or make it static.",
)

AS_AUTHORED: Final = TrialKind("as-authored", "left where it was placed, among the asset's other bodies")

_CRUSHING_RATIO: Final = 10
_CLEARANCE: Final = 0.005  # m that a cure leaves beside a body
_SLOPING: Final = 2.0  # degrees

_Outcomes = dict[str, Outcome]


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    placement = Placement(asset)
    keys = []
    for key, body in placement.loose.items():
        path = asset.members[key].options_path
        if len(asset.members) > 1 and not placement.belt_under(key):
            asset.coverage.tried(AS_AUTHORED, path)
            keys.append(key)
        else:
            reason = "it rides on a belt" if len(asset.members) > 1 else "it is the asset's only body"
            asset.coverage.skipped(AS_AUTHORED, reason, path)
            yield from stance_checks(asset, [body])
    if keys:
        yield _check_all(asset, placement.groups(keys, powered_reaches(asset)))


def _check_all(asset: Asset, groups: list[Group]) -> Check[list[Verdict]]:
    verdicts = yield from all_verdicts(_check(asset, group) for group in groups)
    # Things that slide off one shelf differ only in the words before their cause.
    leaving = [one for one in verdicts if one.problem.rule is BODY_LEAVES_PLACE]
    others = [one for one in verdicts if one.problem.rule is not BODY_LEAVES_PLACE]
    return others + merged(leaving, lambda problem: problem.message.rpartition(": ")[2])


def _check(asset: Asset, group: Group) -> Check[list[Verdict]]:
    standing = all_verdicts(stance_checks(asset, (group.bodies[key] for key in group.loose)))
    placing = diagnose(asset.members[group.loose[0]].options_path, group, partial(_examine, asset))
    toppling, misplaced = yield from together([standing, placing])
    # A body that can't stand on any floor is the cause of what happens around it.
    return toppling + [one for one in misplaced if not toppling or one.problem.rule is not BODY_LEAVES_PLACE]


def _examine(asset: Asset, group: Group) -> Check[Fault | None]:
    faults = yield from together(_examine_once(asset, variant) for variant in group.variants())
    return next(filter(None, faults), None)


def _examine_once(asset: Asset, group: Group) -> Check[Fault | None]:
    trial = group.trial(asset, partial(watch, asset, group, _missing_floor(asset, group)))
    (outcomes,) = yield from measure([trial])
    if fault := under_floor(asset, group, outcomes, trial) or flight_fault(asset, group, outcomes, trial):
        return fault
    if fault := _inside(asset, group, outcomes, trial) or unheld_fault(asset, group, outcomes, trial):
        return fault
    restless = [key for key, outcome in outcomes.items() if outcome.unrest > 1]
    if not restless:
        return None
    if flying := {key for key, outcome in outcomes.items() if outcome.is_flying}:
        return (yield from _examine_once(asset, group.without(flying)))
    return _crushed(asset, group, outcomes, trial) or _left_place(asset, group, outcomes, restless, trial)


def _missing_floor(asset: Asset, group: Group) -> Floats | None:
    """Return a point of the floor that the game must supply, as for a chair beside a table, or None."""
    up = asset.up
    body = min((group.bodies[key] for key in group.loose), key=lambda one: float(foot_of(asset, one) @ up))
    foot = foot_of(asset, body)
    around = np.vstack([asset.extremes(body, -up), foot])
    below = asset.whole_scenery.look(around + IN_THE_AIR * up, -up, DEEPEST_FALL, without=body.key)
    fixed = [one for one in group.bodies.values() if one.key not in group.loose and not one.sensor]
    lowest = min((float((asset.extremes(one, -up) @ up).min()) for one in fixed), default=float(foot @ up))
    is_over_fixed = fixed and np.isfinite(below.front[(around - foot) @ up < IN_THE_AIR]).any()
    has_ground = is_over_fixed or terrain_above(asset, middle_of(asset, body), body.layer)
    return None if has_ground or abs(foot @ up - lowest) > SUNK else foot


def _inside(asset: Asset, group: Group, outcomes: _Outcomes, trial: Trial[_Outcomes]) -> Fault | None:
    """Return the fault of the deepest overlap that puts a body out of place."""
    overlaps = [
        (key, meeting)
        for key, outcome in outcomes.items()
        for meeting in outcome.start
        if meeting.other and meeting.depth > SUNK and not any(group.bodies[key].velocity)
        if outcome.unrest > 1 or (outcome.is_flying and meeting.depth > MOST_SHIFT)
    ]
    if not overlaps:
        return None
    # Of two loose bodies, the upper or else the later one is taken to be misplaced.
    key, meeting = max(
        reversed(overlaps), key=lambda one: (round(one[1].depth, 3), round(float(one[1].away @ asset.up), 1))
    )
    assert meeting.other
    body, other = group.bodies[key], group.bodies[meeting.other]
    message = f"{label(body)} starts {metres(meeting.depth)} inside {label(other)}, and {_movement(outcomes, key)}"
    foot = foot_of(asset, body)
    height = float(np.ptp(asset.bounds(body) @ asset.up))
    top = asset.scenery_of([other]).first_hit(foot + (height + SUNK) * asset.up, -asset.up, height + SUNK)
    lifts = [(height + SUNK - top.distance) * asset.up] if top else []
    outs = [meeting.away * (meeting.depth * share + _CLEARANCE) for share in (1, 1.5)]
    shifts = lifts + outs if abs(meeting.away @ asset.up) > FLOOR_COSINE else outs + lifts
    words = message, f"an overlap of {metres(meeting.depth)}", f"at most {metres(SUNK)}"
    load = [group.bodies[one] for one in _load_of(outcomes, key) if one != other.key]
    cures = [
        sum((cure for one in load for cure in shifted(one, [shift], is_blamed=False)), own)
        for shift in shifts
        for own in shifted(body, [shift])
    ]
    record = asset.members[key].options_path
    moment = Moment(0, Crossing(meeting.point, meeting.away))
    return Fault(BODY_STARTS_INSIDE, *words, trial, cures, record=record, obstacle=other, moment=moment)


def _load_of(outcomes: _Outcomes, key: str) -> list[str]:
    """Return the keys of the bodies that stand on one, through any stack."""
    pile = [key]
    for lower in pile:
        pile += [
            upper
            for upper, one in outcomes.items()
            if upper not in pile and any(at.other == lower for at in one.supports)
        ]
    return pile[1:]


def _crushed(asset: Asset, group: Group, outcomes: _Outcomes, trial: Trial[_Outcomes]) -> Fault | None:
    """Return the fault of the body that gives way under the greatest load for its mass."""
    masses = {key: mass_of(asset, body) for key, body in group.bodies.items() if body.motion == "dynamic"}
    loads = dict.fromkeys(masses, 0.0)
    for key in sorted(outcomes, key=lambda key: -float(foot_of(asset, group.bodies[key]) @ asset.up)):
        bearers = {meeting.other or "" for meeting in outcomes[key].supports}
        for bearer in bearers & loads.keys():
            loads[bearer] += (masses[key] + loads[key]) / len(bearers)
    pairs = ((key, other) for key, one in outcomes.items() for other, depth in one.deepest.items() if depth > SUNK)
    squeezed = {key for pair in pairs for key in pair}
    weak = [key for key in masses if key in squeezed and loads[key] > _CRUSHING_RATIO * masses[key]]
    if not weak:
        return None
    key = max(weak, key=lambda key: loads[key] / masses[key])
    body = group.bodies[key]
    worst = max(outcomes, key=lambda one: outcomes[one].unrest)
    message = (
        f"{label(body)} weighs {masses[key]:.3g} kg and gives way under the {loads[key]:,.4g} kg that it bears, "
        f"so that {'it' if worst == key else label(group.bodies[worst])} {_movement(outcomes, worst)}"
    )
    cures = []
    for ratio in (_CRUSHING_RATIO, _CRUSHING_RATIO / 3):
        light = [key, *(one for one in masses if one != key and loads[one] > ratio * masses[one])]
        steps = [
            of_body(group.bodies[one], raised(("mass",), loads[one] / ratio, "kg"), is_blamed=one == key)
            for one in light
        ]
        cures.append(sum(steps[1:], steps[0]))
    words = message, f"a load of {loads[key] / masses[key]:,.0f} times its mass", f"at most {_CRUSHING_RATIO} times"
    record = asset.members[key].options_path
    heaviest = group.bodies[max(_load_of(outcomes, key), key=masses.__getitem__)]
    return Fault(BODY_CRUSHED, *words, trial, cures, record=record, obstacle=heaviest, moment=outcomes[worst].left)


def _left_place(asset: Asset, group: Group, outcomes: _Outcomes, restless: list[str], trial: Trial[_Outcomes]) -> Fault:
    """Return the fault of the lowest body that moved, since what stands on it can only follow."""
    up = asset.up
    key = min(restless, key=lambda one: float(foot_of(asset, group.bodies[one]) @ up))
    body, outcome = group.bodies[key], outcomes[key]
    message = f"left as authored, {label(body)} {_movement(outcomes, key)}"
    cures = []
    met = None
    if outcome.supports:
        main = max(outcome.supports, key=lambda one: float(one.away @ up))
        met = support = group.bodies.get(main.other or "")
        name = label(support) if support else "the floor"
        # On an edge, the contact leans although the surface is level.
        under = support and asset.scenery_of([support]).first_hit(middle_of(asset, body), -up, DEEPEST_FALL)
        slope = math.degrees(math.acos(min(float(under.normal @ up), 1))) if under else 0.0
        touched = (group.bodies[one] for one in outcome.deepest if one and one not in outcomes and one != main.other)
        pusher = next((one for one in touched if _can_move(one)), None)
        grips = [of_body(body, raised(("friction",), value)) for value in (0.5, 1, 2) if value > body.friction]
        inward = np.mean([one.point for one in outcome.supports], axis=0) - asset.center_of_mass(body)
        inward -= up * (inward @ up)
        width = float(np.ptp(asset.bounds(body) @ unit(inward)))
        moves = shifted(body, (inward + share * width * unit(inward) for share in (0.2, 0.4)))
        if outcome.carrier and _can_move(group.bodies[outcome.carrier]):
            message += f" as {label(group.bodies[outcome.carrier])} moves under it"
            cures = grips + moves
        elif pusher:
            message += f" when {label(pusher)} touches it"
            met = pusher
        elif slope >= _SLOPING:
            message += f": it stands on {name}, on a slope of {slope:.0f}°"
            cures = grips
        elif under and (load := _load_of(outcomes, key)):
            met = upper = group.bodies[load[0]]
            message += f" under the weight of {label(upper)}"
            aside = asset.center_of_mass(body) - asset.center_of_mass(upper)
            aside -= up * (aside @ up)
            cures = grips[-2:] + shifted(upper, [aside / 2, aside * 0.75], is_blamed=False)
        else:
            message += f": {name} is not under its weight"
            cures = moves
    expected = f"at most {metres(MOST_SHIFT)} and {MOST_TILT:.0f}°"
    actual = f"a move of {metres(float(length(outcome.shift)))} and a tilt of {outcome.tilt:.0f}°"
    record = asset.members[key].options_path
    words = message, actual, expected
    return Fault(BODY_LEAVES_PLACE, *words, trial, cures, record=record, obstacle=met, moment=outcome.left)


def _can_move(body: models.Body) -> bool:
    return body.motion == "dynamic" or (body.motion == "kinematic" and any((*body.velocity, *body.angular_velocity)))


def _movement(outcomes: _Outcomes, key: str) -> str:
    """Return the words for what a body did, and for how many others left their places."""
    outcome = outcomes[key]
    words = f"moves {metres(float(f'{length(outcome.shift):.2g}'))}"
    if outcome.tilt > MOST_TILT:
        words += f" and tips by {outcome.tilt:.0f}°"
    others = sum(one.unrest > 1 for one in outcomes.values() if one is not outcome)
    return f"{words} (with {counted(others, 'other body', 'other bodies')})" if others else words
