"""An asset's own cargo: the belts must carry it, upright, to the end of their line."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from typing import Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets._base.wording import show
from jolt_assets_runtime._verify.asset import Asset, frame_of, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, all_verdicts, diagnose, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed, lowered, raised, rounded
from jolt_assets_runtime._verify.engine import Floats
from jolt_assets_runtime._verify.stage import Trial
from jolt_assets_runtime._verify.trials.free_bodies import falls, foot_of
from jolt_assets_runtime._verify.trials.loose.groups import (
    Group,
    Placement,
    merged,
    middle_of,
    of_body,
    place_text,
    shifted,
)
from jolt_assets_runtime._verify.trials.loose.riding import MOST_CARGO_TILT, Leg, Ride, ride, route_from

RULES = Rules("Verifying")

CARGO_SLEEPS = RULES.define(
    "cargo-sleeps",
    WARNING,
    ENGINE,
    summary="Cargo falls asleep on a slow belt, and stays where it is.",
    explanation="Jolt puts a body to sleep when it moves less than 3 cm in half a second, and a belt does not wake it.",
    hint="Turn off `allow_sleeping` for whatever rides on the belt, or run the belt at 0.1 m/s or more.",
)
CARGO_STOPS = RULES.define(
    "cargo-stops",
    WARNING,
    ENGINE,
    summary="An asset's own cargo stops, slips or falls off before the end of its belts.",
    explanation="A step up, a wide gap or something in the way holds it, or it has too little grip. Belts that follow "
    "each other within 1 m count as one line, and cargo may stop or drop off in the last 0.6 m.",
    hint="Make each belt begin where the last ends, and no higher. Clear the way, or raise `friction`.",
)
CARGO_TRIPS = RULES.define(
    "cargo-trips",
    WARNING,
    ENGINE,
    summary="An asset's own cargo tips over on its belts.",
    explanation="A belt pulls at the base of its cargo, which topples a tall piece. So can a step, a gap or a beam.",
    hint="Lay the cargo down or widen its base, slow the belt, and close any step or gap between belts.",
)

CARGO: Final = TrialKind("cargo", "carried to the end of its belts")

_SLEEPY_SPEED: Final = 0.075  # m/s; on a faster belt, cargo falls asleep only if something holds it
_STEP: Final = 0.01  # m
_GAP: Final = 0.08  # m
_NEAR_END: Final = 0.3  # m beyond the cargo's own size


def check_cargo(asset: Asset, faulty_belts: set[str]) -> Check[list[Verdict]]:
    """Let each pile of cargo ride without the others, so that a queue at a stop is not taken for a jam."""
    placement = Placement(asset)
    keys = [key for key, body in placement.loose.items() if falls(asset, body) and placement.belt_under(key)]
    if not keys:
        return []
    routes = _Routes(
        asset, [asset.members[key].record for key in placement.belts], dict(enumerate(asset.document.conveyors))
    )
    rides = []
    for group in placement.groups(keys, {}):
        paths = [asset.members[key].options_path for key in group.loose]
        legs = routes.of(group)
        if not legs or any(leg.key in faulty_belts for leg in legs):
            asset.coverage.skipped(CARGO, "its belts do not carry a test box", *paths)
            continue
        asset.coverage.tried(CARGO, *paths)
        spaces = np.array([asset.bounds(asset.members[leg.key].record) for leg in legs])
        rides.append(diagnose(paths[0], placement.with_surroundings(group, spaces), partial(_examine, asset)))
    return merged((yield from all_verdicts(rides)), lambda problem: problem.expected)


class _Routes:
    def __init__(self, asset: Asset, hosts: Iterable[models.Body], conveyors: dict[int, models.Conveyor]) -> None:
        self._asset = asset
        self._belts = asset.scenery_of(hosts)
        self._conveyors = {conveyor.body: (index, conveyor) for index, conveyor in conveyors.items()}

    def of(self, group: Group) -> list[Leg]:
        """Return the route of a group's lowest piece of cargo."""
        middles = [middle_of(self._asset, group.bodies[key]) for key in group.loose]
        start = min(middles, key=lambda middle: float(middle @ self._asset.up))
        return route_from(self._asset, self._belts, self._conveyors, start)


def _examine(asset: Asset, group: Group) -> Check[Fault | None]:
    variants = group.variants()
    routes = [
        _Routes(asset, (one.bodies[belt.body] for belt in one.conveyors.values()), one.conveyors).of(one)
        for one in variants
    ]
    trials = [one.trial(asset, partial(ride, asset, one, legs)) for one, legs in zip(variants, routes, strict=True)]
    for legs, trial, mishap in zip(routes, trials, (yield from measure(trials)), strict=True):
        if mishap:
            return _fault(asset, group, legs, trial, mishap)
    return None


def _fault(asset: Asset, group: Group, legs: list[Leg], trial: Trial[Ride | None], mishap: Ride) -> Fault:
    body, leg = group.bodies[mishap.key], legs[mishap.leg]
    belt = f"the belt on {label(group.bodies[leg.key])}"
    record = asset.members[body.key].options_path
    place = place_text(mishap.place)
    cause, cures, culprit = _cause(asset, group, legs, mishap)
    # A slow belt holds cargo back as soon as its front is on it.
    reached = [one for one in legs[mishap.leg + 1 :][:1] if math.dist(one.entry, mishap.place) < _size(asset, body)]
    slowest = min([leg, *reached], key=lambda one: one.speed)
    if mishap.mishap == "sleeps" and slowest.speed < _SLEEPY_SPEED:
        belt = f"the belt on {label(group.bodies[slowest.key])}"
        message = f"{label(body)} falls asleep at {place}, because {belt} runs at only {slowest.speed:.2g} m/s"
        steps = [
            of_body(group.bodies[key], changed(("allow_sleeping",), False), is_blamed=key == body.key)
            for key in group.loose
        ]
        cures = [sum(steps[1:], steps[0])]
        words = message, "cargo that is asleep", f"a ride along {belt}"
        return Fault(CARGO_SLEEPS, *words, trial, cures, record=record, obstacle=group.bodies[slowest.key])
    record = asset.members[culprit].options_path
    met = group.bodies[leg.key] if culprit == body.key else body
    if mishap.mishap == "trips":
        message = f"{label(body)} tips over at {place} on {belt}: {cause}"
        actual, expected = f"a tilt of {mishap.tilt:.0f}°", f"at most {MOST_CARGO_TILT:.0f}° on {belt}"
        return Fault(CARGO_TRIPS, message, actual, expected, trial, cures, record=record, obstacle=met)
    left = float((leg.exit - mishap.place) @ leg.way) + sum(
        float((one.exit - one.entry) @ one.way) for one in legs[mishap.leg + 1 :]
    )
    what = f"falls off {belt}" if mishap.mishap == "falls" else f"is not carried on by {belt}"
    message = f"{label(body)} {what} at {place}, {left:.1f} m before the end of the line: {cause}"
    words = message, f"a ride that ends {left:.1f} m short", f"a ride past {belt}"
    return Fault(CARGO_STOPS, *words, trial, cures, record=record, obstacle=met)


def _cause(asset: Asset, group: Group, legs: list[Leg], mishap: Ride) -> tuple[str, list[Cure], str]:
    """Return the words for a mishap's cause, its cures, and the key of the body to blame."""
    body, leg = group.bodies[mishap.key], legs[mishap.leg]
    layers = group.conveyors[leg.conveyor].layers
    if layers is not None and body.layer not in layers:
        cure = changed(("layers",), [*layers, body.layer]).named("the belt's `layers`")
        return (
            f"the belt does not carry its layer, {show(body.layer)}",
            [cure.under(("conveyors", leg.conveyor))],
            body.key,
        )
    size = _size(asset, body)
    for before, after in zip(legs[max(mishap.leg - 1, 0) :], legs[max(mishap.leg, 1) : mishap.leg + 2], strict=False):
        is_near = math.dist(mishap.place, before.exit) < size + _NEAR_END + math.dist(before.exit, after.entry)
        if is_near and (found := _bad_transfer(asset, group, before, after)):
            return found
    if mishap.ahead and mishap.ahead not in group.loose:
        return f"{label(asset.members[mishap.ahead].record)} is in its way", [], mishap.ahead
    slope = math.degrees(math.acos(min(float(leg.normal @ asset.up), 1)))
    sloping = f" on a slope of {slope:.0f}°" if slope >= 1 else ""
    if mishap.mishap == "trips":
        height = float((asset.center_of_mass(body) - foot_of(asset, body, -legs[0].normal)) @ legs[0].normal)
        cause = (
            f"its centre of mass is {metres(height)} up, and its base is pulled along at {leg.speed:.2g} m/s{sloping}"
        )
        return cause, _steadying_cures(body, legs[0], height), body.key
    if mishap.mishap == "falls":
        return "the belt runs out from under it", [], body.key
    grips = [of_body(body, raised(("friction",), value)) for value in (0.3, 0.6, 1) if value > body.friction]
    return f"it slips{sloping}, with a `friction` of {body.friction:g}", grips, body.key


def _size(asset: Asset, body: models.Body) -> float:
    return float(np.ptp(asset.bounds(body), axis=0).max())


def _bad_transfer(asset: Asset, group: Group, before: Leg, after: Leg) -> tuple[str, list[Cure], str] | None:
    """Return the cause, cures and culprit if two belts have a step or a gap, or run head on."""
    host = group.bodies[after.key]
    if after.is_opposed:
        turned = changed(("speed",), -group.conveyors[after.conveyor].speed).named("that belt's `speed`")
        return f"the belt on {label(host)} runs against it", [turned.under(("conveyors", after.conveyor))], after.key
    onward = before.way - asset.up * (before.way @ asset.up)
    top = asset.extremes(host, -before.way)
    gap = max(float(((top - before.exit) @ before.way).min()), 0)
    # The height of the next belt's top, carried back to where this one ends.
    step = float((after.entry - before.exit) @ after.normal)
    flaws = [f"{metres(abs(step))} {'higher' if step > 0 else 'lower'}"] if abs(step) > _STEP else []
    flaws += [f"{metres(gap)} beyond the end of the last"] if gap > _GAP else []
    if not flaws:
        return None
    shift: Floats = -gap * onward - (step + _STEP / 2) * asset.up
    return f"the belt on {label(host)} begins {' and '.join(flaws)}", shifted(host, [shift], is_blamed=False), after.key


def _steadying_cures(body: models.Body, leg: Leg, height: float) -> list[Cure]:
    """Return the cures for cargo that is too tall for its belt: a low centre of mass, or a base that slips."""
    down = -leg.normal @ frame_of(body)
    cures = [
        of_body(
            body, changed(("center_of_mass_offset",), rounded(body.center_of_mass_offset + share * height * down, 3))
        )
        for share in (0.5, 0.8)
    ]
    cures += [of_body(body, lowered(("friction",), body.friction * share)) for share in (0.3, 0.05)]
    return cures
