"""Controls that carry others: the riders must stay on, and must work wherever they are carried."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import Document
from jolt_assets._base.rule import ENGINE, ERROR, Rules
from jolt_assets._base.wording import length as metres
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import NO_CHANGE, Cure, lowered, raised
from jolt_assets_runtime._verify.engine import BodyGroup, length
from jolt_assets_runtime._verify.rigs import Mounts, Rig
from jolt_assets_runtime._verify.stage import Script, Take, Trial
from jolt_assets_runtime._verify.trials.controls.handling import Handling, rig_scene
from jolt_assets_runtime._verify.trials.controls.travel import Travel, control_label
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

CONTROL_UNSTABLE = RULES.define(
    "control-unstable",
    ERROR,
    ENGINE,
    summary="A control does not hold the controls that ride on it.",
    explanation="Jolt's ten solver passes can't carry a heavy load through a light part. On a level lever of 20 cm, a "
    "rider of ten times the lever's mass hangs 3 cm low. A thin parent with a rider off to one side is worse.",
    hint="Keep a rider no heavier than the control that it rides on, and near that one's middle line.",
)

CARRY: Final = TrialKind("carry", "moved to each end with its riders, and held there")

_MOST_SAG: Final = 0.01  # m
_MOST_WOBBLE: Final = 0.02  # m
_CURED_SHARE: Final = 0.5  # of each limit, within which a cure must bring it
_CALMING_TIME: Final = 1.0  # s
_JUDGED_TIME: Final = 0.5  # s
_MASS_RATIOS: Final = (1, 0.2)  # of a rider to its parent
_POSES: Final = 9  # of a carrier, among which the hardest are looked for
_OTHER_PULL: Final = 0.1  # of gravity; a pose that changes the pull by less shows nothing new


class _Strain(NamedTuple):
    """How far the rider that is worst off is from its place."""

    share: float
    """The share of the limit."""
    metres: float
    rider: int


class Stance(NamedTuple):
    """An asset with one of a control's carriers held away from its rest."""

    asset: Asset
    words: str


def stances(asset: Asset, rig: Rig) -> list[Stance]:
    """Return the poses of a control's carriers in which gravity pulls it harder one way than it does at rest."""
    if rig.is_balanced or not rig.carriers:
        return []
    found = [Stance(asset, "")]
    for carrier in map(Travel, rig.carriers):
        for value in _poses(carrier):
            mounts = asset.mounts.holding(carrier.record, value)
            found.append(Stance(asset.with_mounts(mounts), f"with {carrier.label} at {carrier.words(value)}"))
    rest = asset.mounts.value_of(rig.record)
    pulls = np.array([[-way @ asset.up for way in one.asset.rig(rig.record).ways(rest, 4)] for one in found])
    hardest = {int(pull.argmax()) for pull in pulls.T if pull.max() > max(pull[0], 0) + _OTHER_PULL}
    return [found[number] for number in sorted(hardest)]


def _poses(travel: Travel) -> Iterator[complex]:
    if travel.tilts:
        yield from travel.ends
    else:
        low = travel.ends[0]
        yield from np.linspace(low, travel.towards(low, travel.ends[1]), _POSES).tolist()


def check(asset: Asset, index: int) -> Check[list[Verdict]]:
    """Check a control that has riders, and rides on no other."""
    path = ("controls", index)
    asset.coverage.tried(CARRY, path)
    examine = partial(_examine, asset, index)
    return diagnose_with_margin(path, asset.document, examine, lambda cured, _: examine(cured, _CURED_SHARE))


def _examine(asset: Asset, index: int, document: Document, most_share: float = 1.0) -> Check[Fault | None]:
    rig = Rig(document.controls[index], asset.mounts if document is asset.document else Mounts(document.controls))
    travel = Travel(rig.record)
    scene = rig_scene(asset, rig, locks_riders=True)
    goals = [travel.towards(travel.initial, end) for end in travel.ends]
    trials = [Trial(asset, scene, partial(_carry, rig, goal)) for goal in goals]
    strains = yield from measure(trials)
    worst = strains.index(max(strains))
    share, distance, number = strains[worst]
    if share <= most_share:
        return None
    rider = rig.riders[number]
    ratio = rider.mass / rig.mounts.records[rider.parent_control or ""].mass
    found = metres(distance)
    message = f"{travel.label} does not hold {control_label(rider)}, which gets {found} from its place"
    if ratio >= 2:
        message += f" and is {ratio:,.0f} times as heavy as its parent"
    return Fault(CONTROL_UNSTABLE, message, found, f"at most {metres(_MOST_SAG)}", trials[worst], _cures(rig))


def _carry(rig: Rig, goal: complex, take: Take) -> Script[_Strain]:
    hand = Handling(take, Travel(rig.record))
    riders = [take.instance.controls[rider.key].body for rider in rig.riders]
    group = BodyGroup(take.world, riders)
    places = np.array([frame.place(shape.center_of_mass) for _, shape, frame in rig.pieces[1:]])
    yield from hand.move(goal)
    yield from take.wait(_CALMING_TIME)
    offsets = []
    for _ in range(take.steps(_JUDGED_TIME)):
        yield from hand.step()
        offsets.append(group.centers - take.origin - rig.frame_at(hand.value).place(places))
    distances = length(np.array(offsets)).mean(axis=0)
    shares = np.maximum(length(np.mean(offsets, axis=0)) / _MOST_SAG, distances / _MOST_WOBBLE)
    worst = int(shares.argmax())
    take.mark(riders[worst])
    return _Strain(float(shares[worst]), float(distances[worst]), worst)


def _cures(rig: Rig) -> list[Cure]:
    """Return cures that make the heavy riders lighter, and one that makes the control heavier."""
    indices = {key: index for index, key in enumerate(rig.mounts.records)}
    cures = []
    for ratio in _MASS_RATIOS:
        masses = {rig.record.key: rig.record.mass}
        cure = NO_CHANGE
        for rider in rig.riders:
            masses[rider.key] = min(rider.mass, masses[rider.parent_control or ""] * ratio)
            if masses[rider.key] < rider.mass:
                lighter = lowered(("controls", indices[rider.key], "mass"), masses[rider.key], "kg")
                cure += lighter.named(f"the `mass` of {control_label(rider)}")
        cures += [cure] if cure.edits else []
    heavier = raised(("controls", indices[rig.record.key], "mass"), 2 * rig.mass, "kg")
    return [*cures, heavier.named("`mass`")]
