"""Which findings about joints have one cause, such as a stuck door and the drawers behind it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Final, NamedTuple

from jolt_assets._base.wording import counted, listed
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Verdict
from jolt_assets_runtime._verify.engine import length
from jolt_assets_runtime._verify.trials.joints.assembly import Assembly
from jolt_assets_runtime._verify.trials.joints.axes import Axis
from jolt_assets_runtime._verify.trials.joints.freezing import JOINT_FREEZES
from jolt_assets_runtime._verify.trials.joints.motors import MOTOR_STALLS
from jolt_assets_runtime._verify.trials.joints.pushing import JOINT_JAMMED

_LARGEST_THING: Final = 4.0  # m across; a larger body, such as a building, can be in the way in many places
_MOST_NAMED: Final = 3
_STOPPING: Final = (JOINT_JAMMED, MOTOR_STALLS, JOINT_FREEZES)


class _Stop(NamedTuple):
    """A joint that does not make its way."""

    axis: Axis
    verdict: Verdict


def one_for_each_cause(asset: Asset, found: Iterable[tuple[Assembly, list[Verdict]]]) -> list[Verdict]:
    """Return the assemblies' verdicts, with those of one cause made into one that names the other joints."""
    verdicts = []
    stops = []
    for assembly, own in found:
        for verdict in own:
            index = verdict.problem.path[1] if verdict.problem.path[0] == "joints" else None
            if isinstance(index, int) and (verdict.obstacle or verdict.problem.rule in _STOPPING):
                stops.append(_Stop(Axis(asset, assembly, index), verdict))
            else:
                verdicts.append(verdict)
    stuck = {stop.axis.body.key: stop for stop in stops if stop.verdict.problem.rule is not JOINT_FREEZES}
    leaders: dict[Hashable, _Stop] = {}
    sharing: dict[Hashable, list[_Stop]] = {}
    for stop in stops:
        first = _first_stuck(stop, stuck)
        cause = _cause(asset, first)
        leaders.setdefault(cause, first)
        sharing.setdefault(cause, []).append(stop)
    return verdicts + [_joined(leader, sharing[cause]) for cause, leader in leaders.items()]


def _first_stuck(stop: _Stop, stuck: dict[str, _Stop]) -> _Stop:
    """Return the stop that holds this one up, through any chain. Of those that block each other, return the first."""
    chain = [stop]
    while (obstacle := chain[-1].verdict.obstacle) and (blocker := stuck.get(obstacle.key)):
        indices = [one.axis.index for one in chain]
        if blocker.axis.index in indices:
            return min(chain[indices.index(blocker.axis.index) :], key=lambda one: one.axis.index)
        chain.append(blocker)
    return chain[-1]


def _cause(asset: Asset, stop: _Stop) -> Hashable:
    """Return a value that is equal for stops with one cause."""
    axis, verdict = stop
    assembly = min(axis.assembly.joints)
    if obstacle := verdict.obstacle:
        low, high = asset.bounds(obstacle)
        is_one_place = length(high - low) <= _LARGEST_THING
        linkage = ("linkage", assembly) if axis.loop_length else axis.index
        return obstacle.key if is_one_place else (obstacle.key, linkage)
    # An assembly falls asleep as a whole.
    return ("sleep", assembly) if verdict.problem.rule is JOINT_FREEZES and axis.joint.motor else axis.index


def _joined(leader: _Stop, stops: list[_Stop]) -> Verdict:
    """Return the leader's verdict, naming the other joints, and with the cures of those that meet its obstacle."""
    verdict = leader.verdict
    others = [stop for stop in stops if stop.axis.index != leader.axis.index]
    if not others:
        return verdict
    labels = [stop.axis.label for stop in others]
    names = listed(labels, "and") if len(labels) <= _MOST_NAMED else counted(len(labels), "other joint", "other joints")
    cure = verdict.cure
    for _, other in others:
        if cure and other.cure and verdict.obstacle and other.obstacle and other.obstacle.key == verdict.obstacle.key:
            cure = replace(cure, edits=cure.edits + other.cure.edits)
    message = f"{verdict.problem.message} (the same cause stops {names})"
    return verdict._replace(problem=verdict.problem._replace(message=message), cure=cure)
