"""Joined bodies without power: Jolt's sleep rule must not stop them on their way."""

from __future__ import annotations

from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset, label
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, diagnose, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import Cure, changed
from jolt_assets_runtime._verify.engine import BodyGroup, BodyState, length
from jolt_assets_runtime._verify.stage import Script, Take
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly

RULES = Rules("Verifying")

JOINT_FREEZES = RULES.define(
    "joint-freezes",
    WARNING,
    ENGINE,
    summary="Jolt puts joined bodies to sleep while they are still on their way.",
    explanation="A body that keeps within 15 mm of one place for 0.5 s falls asleep, even while a motor, a drive or "
    "its weight moves it. It then stays where it is until something wakes it.",
    hint="Turn `allow_sleeping` off for one of the bodies, or make it move faster than about 7 cm/s.",
)

SETTLE: Final = TrialKind("settle", "left to fall asleep, and woken to see whether it had come to rest")

FROZEN: Final = 0.08  # m that a body still goes once it is woken
_PLAINLY_FROZEN: Final = 0.2  # m
_LONGEST: Final = 20  # s, before it sleeps and again after
_LIVELY_TIME: Final = 3  # s, after which only a creep is followed any further
_CREEP: Final = 0.3  # m/s
_AT_REST: Final = 0.003  # m/s
_NOISE: Final = 1e-5  # m/s


class _Freeze(NamedTuple):
    body: str
    """The key of the body that went farthest once it was woken."""
    seconds: float
    distance: float


def kept_awake(body: models.Body) -> Cure:
    """Return the cure that keeps a body awake, and with it all that is joined to it."""
    return changed(("bodies", body.key, "allow_sleeping"), False).named(f"`allow_sleeping` of {label(body)}")


def check(asset: Asset, assembly: Assembly) -> Check[list[Verdict]]:
    paths = [("joints", index) for index in assembly.joints]
    if _can_sleep(assembly):
        asset.coverage.tried(SETTLE, *paths)
    else:
        asset.coverage.skipped(SETTLE, "its bodies never sleep, or have nothing to rest on", *paths)
    return diagnose(paths[0], assembly, partial(_examine, asset))


def _can_sleep(assembly: Assembly) -> bool:
    has_support = assembly.is_pinned or bool(assembly.scenery)
    return has_support and all(body.allow_sleeping for body in assembly.bodies.values())


def _examine(asset: Asset, assembly: Assembly) -> Check[Fault | None]:
    if not _can_sleep(assembly):
        return None
    trial = assembly.trial(asset, partial(_sleep_and_wake, list(assembly.bodies)), gets_floor=False)
    (freeze,) = yield from measure([trial])
    if freeze is None or freeze.distance <= FROZEN:
        return None
    body = assembly.bodies[freeze.body]
    found = metres(freeze.distance)
    message = f"{label(body)} falls asleep after {freeze.seconds:.1f} s, at least {found} short of its place of rest"
    record = asset.members[body.key].options_path
    return Fault(JOINT_FREEZES, message, found, f"at most {metres(FROZEN)}", trial, [kept_awake(body)], record=record)


def _sleep_and_wake(keys: list[str], take: Take) -> Script[_Freeze | None]:
    bodies = [take.instance.bodies[key] for key in keys]
    group = BodyGroup(take.world, bodies)
    seconds = yield from _fall_asleep(take, group, BodyState(take.world, bodies[0]))
    if seconds is None:
        return None
    take.mark()
    asleep = group.centers
    for body in bodies:
        body.allow_sleeping = False
    farthest = np.zeros(len(keys))
    last_gain = 0.0
    for _ in range(_LONGEST):
        before = farthest.max()
        for _ in range(4):
            yield from take.wait(0.25)
            farthest = np.maximum(farthest, length(group.centers - asleep))
        gain = farthest.max() - before
        # What is nearly balanced starts slowly, so a small gain counts while it grows.
        if farthest.max() > _PLAINLY_FROZEN or gain < _NOISE or gain < min(last_gain, _AT_REST):
            break
        last_gain = gain
    return _Freeze(keys[farthest.argmax()], seconds, float(farthest.max()))


def _fall_asleep(take: Take, group: BodyGroup, state: BodyState) -> Script[float | None]:
    """Return the time at which the bodies fall asleep, or None once it is plain that they swing or run on."""
    places = [group.centers]
    per_second = take.steps(1)
    for step in range(1, _LONGEST * per_second):
        yield
        if not state.is_awake:
            return step * take.step_seconds
        places.append(group.centers)
        if step >= _LIVELY_TIME * per_second and step % per_second == 0:
            latest = np.array(places[-2 * per_second :])
            path = length(np.diff(latest, axis=0)).sum(axis=0).max()
            if path > 2 * _CREEP or length(latest[-1] - latest[0]).max() <= 0.7 * path:
                break
    return None
