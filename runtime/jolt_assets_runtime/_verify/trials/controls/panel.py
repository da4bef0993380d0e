"""Which trials each control gets, and what a cure of one must pass."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from jolt_assets import models
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, Verdict, all_verdicts, not_verified, together
from jolt_assets_runtime._verify.rigs import LONGEST_CHAIN, Rig
from jolt_assets_runtime._verify.trials.controls import carrying, detents, rides, strokes
from jolt_assets_runtime._verify.trials.controls.travel import Travel
from jolt_assets_runtime._verify.trials.margins import STRONGER, WEAKER, diagnose_with_margin

_TOO_STIFF: Final = (strokes.CONTROL_STUCK, detents.DETENT_STICKS)

_Examine = Callable[[models.Control], Check[Fault | None]]


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    indices = {record.key: index for index, record in enumerate(asset.document.controls)}
    for record in asset.document.controls:
        if not record.parent_control:
            yield _check_family(asset, asset.rig(record), indices)


def _check_family(asset: Asset, rig: Rig, indices: dict[str, int]) -> Check[list[Verdict]]:
    """Check a control and its riders. If one does not stay on, that is the cause of whatever else fails."""
    first = indices[rig.record.key]
    if rig.record.key in asset.mounts.too_deep:
        cause = f"it carries a chain of over {LONGEST_CHAIN} controls, each on the one before"
        return [Verdict(not_verified(("controls", first), cause))]
    each = [_check_in_stances(asset, indices[record.key], record) for record in (rig.record, *rig.riders)]
    if not carrying.may_give_way(asset, rig):
        return (yield from each[0])
    loose, others = yield from together([carrying.check(asset, first), all_verdicts(each)])
    return loose or others


def _check_in_stances(asset: Asset, index: int, record: models.Control) -> Check[list[Verdict]]:
    """Check a control at rest and wherever its carriers make it harder. The hardest that fails gives the advice."""
    stances = carrying.hardest_stances(asset, asset.rig(record))
    stances.sort(key=lambda stance: -Travel(record).load(stance.asset))
    at_rest, *others = yield from together(_check(one, index, record) for one in (asset, *(one for one, _ in stances)))
    for (_, words), verdicts in zip(stances, others, strict=True):
        if verdicts:
            rules = {verdict.problem.rule for verdict in verdicts}
            problems = [one.problem._replace(message=f"{words}, {one.problem.message}") for one in verdicts]
            worded = [one._replace(problem=problem) for one, problem in zip(verdicts, problems, strict=True)]
            return worded + [verdict for verdict in at_rest if verdict.problem.rule not in rules]
    return at_rest


def _check(asset: Asset, index: int, record: models.Control) -> Check[list[Verdict]]:
    """Check a control. What fails at rest fails on the move too, and one that is stuck can't work its detents."""
    path = ("controls", index)
    of_detents = list(detents.examinations(asset, record))
    of_rides = rides.examinations(asset, path, record)
    asset.coverage.tried(strokes.STROKE, path)
    if of_detents:
        asset.coverage.tried(detents.NOTCH, path)

    def diagnosed(examine: _Examine, confirm: Callable[..., Check[Fault | None]]) -> Check[list[Verdict]]:
        return diagnose_with_margin(path, record, examine, partial(confirm, asset, examine, of_detents))

    alone, in_detents, riding = yield from together(
        [
            diagnosed(partial(strokes.examine, asset), _confirm_stroke),
            all_verdicts(diagnosed(examine, _confirm_detent) for examine in of_detents),
            all_verdicts(diagnosed(examine, _confirm_ride) for examine in of_rides),
        ]
    )
    if any(verdict.problem.rule is strokes.CONTROL_STUCK for verdict in alone):
        return alone
    return alone + in_detents or riding


def _confirm_stroke(
    asset: Asset, examine: _Examine, _: list[_Examine], cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    if fault.rule in (strokes.RESTS_PRESSED, strokes.RESTS_OFF_TARGET):
        examine = partial(strokes.examine, asset, sag=strokes.CURED_SAG)
    return _with_margin(asset, [examine], cured, fault)


def _confirm_detent(
    asset: Asset, examine: _Examine, _: list[_Examine], cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    return _with_margin(asset, [examine], cured, fault)


def _confirm_ride(
    asset: Asset, examine: _Examine, of_detents: list[_Examine], cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    """Judge a cure that makes a control hold on the move. A hand must still be able to work it."""
    is_stiff = Travel(cured).may_resist_hand(asset)
    by_hand: list[_Examine] = [partial(strokes.examine, asset), *of_detents] if is_stiff else []
    return fault if (yield from _with_margin(asset, [examine, *by_hand], cured, fault)) else None


def _with_margin(
    asset: Asset, examinations: list[_Examine], cured: models.Control, fault: Fault
) -> Check[Fault | None]:
    """Return what is still wrong with a cured control when it is a little weaker, or a little stronger.

    A cure that makes a loose control too stiff, or a stiff one too loose, has not helped: `fault` is then returned.
    """
    travel = Travel(cured)
    factors = (WEAKER, STRONGER) if travel.may_resist_hand(asset) else (WEAKER,)
    results = yield from together(examine(travel.scaled(factor)) for factor in factors for examine in examinations)
    left = [one for one in results if one]
    if any(one.rule is fault.rule or (one.rule in _TOO_STIFF) != (fault.rule in _TOO_STIFF) for one in left):
        return fault
    return next(iter(left), None)
