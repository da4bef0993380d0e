"""Controls on a parent that moves: they must stay on, and must work wherever they are carried."""

from __future__ import annotations

import math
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
from jolt_assets_runtime._verify.trials.controls.handling import Handling, moving_base, rig_scene
from jolt_assets_runtime._verify.trials.controls.travel import Travel, control_label
from jolt_assets_runtime._verify.trials.margins import diagnose_with_margin

RULES = Rules("Verifying")

CONTROL_UNSTABLE = RULES.define(
    "control-unstable",
    ERROR,
    ENGINE,
    summary="A control is too heavy for the control or the dynamic body that it is mounted on.",
    explanation="Jolt's ten solver passes can't carry a heavy load through a light part. On a level lever of 20 cm, a "
    "rider of ten times the lever's mass hangs 3 cm low. A thin parent with a rider off to one side is worse.",
    hint="Keep a control no heavier than its parent, and near that one's middle line.",
)

CARRY: Final = TrialKind("carry", "moved to each end and held there, to see that it and its riders stay on")

_MOST_SAG: Final = 0.01  # m
_MOST_WOBBLE: Final = 0.02  # m
_CURED_SHARE: Final = 0.5  # of each limit, within which a cure must bring it
_CALMING_TIME: Final = 1.0  # s
_JUDGED_TIME: Final = 0.5  # s
_MASS_RATIOS: Final = (1, 0.2)  # of a rider to its parent
_LEAST_MASS: Final = 0.001  # kg, below which a cure takes no control
_POSES: Final = 9  # of a carrier, among which the hardest are looked for
_OTHER_PULL: Final = 0.1  # of gravity; a pose that changes the pull by less shows nothing new


class _Strain(NamedTuple):
    """How far the moving part that is worst off is from its place."""

    share: float
    """The share of the limit."""
    metres: float
    piece: int


class Stance(NamedTuple):
    """An asset with one of a control's carriers held away from its rest."""

    asset: Asset
    words: str


def all_stances(asset: Asset, rig: Rig) -> Iterator[Stance]:
    """Yield poses along the whole travel of each of a control's carriers."""
    for carrier in map(Travel, rig.carriers):
        for value in _poses(carrier):
            mounts = asset.mounts.holding(carrier.record, value)
            yield Stance(asset.with_mounts(mounts), f"with {carrier.label} at {carrier.words(value)}")


def hardest_stances(asset: Asset, rig: Rig) -> list[Stance]:
    """Return the poses of a control's carriers in which gravity pulls it harder one way than it does at rest."""
    if rig.is_balanced or not rig.carriers:
        return []
    found = [Stance(asset, ""), *all_stances(asset, rig)]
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


def may_give_way(asset: Asset, rig: Rig) -> bool:
    """Return whether a control has riders, or outweighs the dynamic body that it is mounted on."""
    return bool(rig.riders) or rig.mass > _base_mass(asset, rig)


def _base_mass(asset: Asset, rig: Rig) -> float:
    base = moving_base(asset, rig)
    return (base.mass or asset.shape_of(base).mass) if base else math.inf


def check(asset: Asset, index: int) -> Check[list[Verdict]]:
    """Check a control that rides on no other, with its riders."""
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
    record = rig.pieces[number].record
    parent = rig.mounts.records.get(record.parent_control or "")
    ratio = record.mass / (parent.mass if parent else _base_mass(asset, rig))
    found = metres(distance)
    message = f"{control_label(record)} gets {found} from its place"
    message += f" on {travel.label}" if parent else ""
    if ratio >= 2:
        message += f", as it is {ratio:,.0f} times as heavy as its parent"
    cures = _cures(rig, _base_mass(asset, rig))
    return Fault(CONTROL_UNSTABLE, message, found, f"at most {metres(_MOST_SAG)}", trials[worst], cures)


def _carry(rig: Rig, goal: complex, take: Take) -> Script[_Strain]:
    hand = Handling(take, Travel(rig.record))
    bodies = [take.instance.controls[piece.record.key].body for piece in rig.pieces]
    group = BodyGroup(take.world, bodies)
    places = np.array([frame.place(shape.center_of_mass) for _, shape, frame in rig.pieces])
    yield from hand.move(goal)
    yield from take.wait(_CALMING_TIME)
    offsets = []
    for _ in range(take.steps(_JUDGED_TIME)):
        yield from hand.step()
        offsets.append(group.centers - take.origin - rig.frame_at(hand.value).place(places))
    distances = length(np.array(offsets)).mean(axis=0)
    shares = np.maximum(length(np.mean(offsets, axis=0)) / _MOST_SAG, distances / _MOST_WOBBLE)
    worst = int(shares.argmax())
    take.mark(*([bodies[worst]] if worst else []))
    return _Strain(float(shares[worst]), float(distances[worst]), worst)


def _cures(rig: Rig, base_mass: float) -> list[Cure]:
    """Return cures that make each control lighter than its parent, and one that makes the first heavier."""
    indices = {key: index for index, key in enumerate(rig.mounts.records)}
    cures = []
    for ratio in _MASS_RATIOS:
        masses: dict[str | None, float] = {None: base_mass}
        cure = NO_CHANGE
        for record in (rig.record, *rig.riders):
            masses[record.key] = min(record.mass, max(masses[record.parent_control] * ratio, _LEAST_MASS))
            if masses[record.key] < record.mass:
                lighter = lowered(("controls", indices[record.key], "mass"), masses[record.key], "kg")
                cure += lighter.named(f"the `mass` of {control_label(record)}")
        cures += [cure] if cure.edits else []
    heavier = raised(("controls", indices[rig.record.key], "mass"), 2 * rig.mass, "kg")
    return [*cures, heavier.named(f"the `mass` of {control_label(rig.record)}")]
