"""Loose bodies that may touch each other, cut from their asset with what is around them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final

import numpy as np

from jolt_assets import models
from jolt_assets._base.rule import Problem
from jolt_assets._base.wording import counted, show
from jolt_assets._geometry.toolkit import label_components
from jolt_assets.models._shared import ROOT_KEY
from jolt_assets_runtime._verify.asset import Asset, label, placed
from jolt_assets_runtime._verify.checks import Verdict
from jolt_assets_runtime._verify.cures import Cure, changed, rounded
from jolt_assets_runtime._verify.engine import BoxTree, Floats, make_boxes
from jolt_assets_runtime._verify.scenery import Hit, Scenery
from jolt_assets_runtime._verify.stage import Measured, Script, Take, Trial
from jolt_assets_runtime._verify.trials.free_bodies import IN_THE_AIR, is_thrown, loose_bodies

FLIGHT_TIME: Final = 3.0  # s for which a thrown body is followed
DEEPEST_FALL: Final = 200.0  # m
_SURROUNDINGS: Final = 2.0  # m around a group, within which it may meet fixed bodies
_MARGIN: Final = 0.15  # by which speeds and frictions are varied under a cure


@dataclass(frozen=True)
class Group:
    """Some of an asset's records, laid out as in a document so that a cure can edit any of them."""

    bodies: dict[str, models.Body]
    joints: tuple[models.Joint, ...]
    conveyors: dict[int, models.Conveyor]
    """The belts, by their index in the document."""
    loose: tuple[str, ...]
    """The keys of the bodies that are watched."""
    is_cured: bool = False

    def model_copy(self, *, update: dict[str, Any]) -> Group:
        """Return a copy with some fields replaced. A cure edits it through this, as it does a record."""
        return replace(self, is_cured=True, **update)

    def without(self, keys: set[str]) -> Group:
        bodies = {key: body for key, body in self.bodies.items() if key not in keys}
        return replace(self, bodies=bodies, loose=tuple(key for key in self.loose if key not in keys))

    def variants(self) -> list[Group]:
        """Return the group as it is or, since a cure needs a margin, with lower and higher speeds and frictions."""
        return [self._scaled(1 - _MARGIN), self._scaled(1 + _MARGIN)] if self.is_cured else [self]

    def _scaled(self, factor: float) -> Group:
        bodies = {key: one.model_copy(update={"friction": one.friction * factor}) for key, one in self.bodies.items()}
        belts = {at: one.model_copy(update={"speed": one.speed * factor}) for at, one in self.conveyors.items()}
        return replace(self, bodies=bodies, conveyors=belts)

    def trial(self, asset: Asset, script: Callable[[Take], Script[Measured]]) -> Trial[Measured]:
        used = {body.layer for body in self.bodies.values()}
        needs_layers = any(belt.layers is not None for belt in self.conveyors.values()) or any(
            not asset.layers_meet(one, other) for one in used for other in used
        )
        content = {"joints": list(self.joints), "conveyors": list(self.conveyors.values())}
        scene = asset.scene(*self.bodies.values(), layers=asset.document.layers if needs_layers else [], **content)
        return Trial(asset, scene, script)


class Placement:
    """What an asset's loose bodies are placed on, and next to."""

    def __init__(self, asset: Asset) -> None:
        self.asset = asset
        self.loose = {body.key: body for body in loose_bodies(asset)}
        self.belts = {belt.body: index for index, belt in enumerate(asset.document.conveyors) if belt.speed}
        """The index of each running belt, by its body's key."""
        self._order = {key: number for number, key in enumerate(asset.members)}

    @cached_property
    def below(self) -> dict[str, Hit | None]:
        """The first surface below the middle of each loose body."""
        asset = self.asset
        return {
            key: asset.whole_scenery.first_hit(middle_of(asset, body), -asset.up, DEEPEST_FALL, without=key)
            for key, body in self.loose.items()
        }

    def belt_under(self, key: str) -> str | None:
        """Return the key of the running belt that a loose body is above, through any stack, or None."""
        seen = set()
        while key in self.loose and key not in seen and (hit := self.below[key]):
            seen.add(key)
            key = hit.body.key
        return key if key in self.belts else None

    def groups(self, keys: Iterable[str], reaches: Mapping[str, Floats]) -> list[Group]:
        """Return these loose bodies in groups, each with the joined and fixed bodies that it may meet.

        `reaches` has a box for each joined body that counts wherever it may go, and not only where it starts.
        """
        joints = self.asset.document.joints
        joined = (body for body in self.asset.bodies if body.motion == "dynamic" and body.key not in self.loose)
        bodies = [*(self.loose[key] for key in keys), *joined]
        if not bodies or bodies[0].key not in self.loose:
            return []
        numbers = {body.key: number for number, body in enumerate(bodies)}
        spaces = np.array([reaches[body.key] if body.key in reaches else self._space_of(body) for body in bodies])
        boxes = make_boxes(spaces[:, 0], spaces[:, 1])
        ends = [[numbers[key] for key in (joint.body_a, joint.body_b) if key in numbers] for joint in joints]
        links = np.array([(pair[0], pair[-1]) for pair in ends if pair], np.intp).reshape(-1, 2).T
        labels = label_components(len(bodies), *np.hstack([BoxTree(boxes).overlapping(boxes), links]))
        joints_of: dict[int, list[models.Joint]] = {}
        for joint, pair in zip(joints, ends, strict=True):
            if pair:
                joints_of.setdefault(labels[pair[0]], []).append(joint)
        return [
            self._group(
                [bodies[at] for at in np.flatnonzero(labels == one)], joints_of.get(one, []), spaces[labels == one]
            )
            for one in np.unique(labels)
            if bodies[one].key in self.loose
        ]

    def with_surroundings(self, group: Group, spaces: Floats) -> Group:
        """Return a group with the fixed bodies and belts near some boxes added."""
        near = self.asset.fixed_scenery.bodies_near(spaces[:, 0] - _SURROUNDINGS, spaces[:, 1] + _SURROUNDINGS)
        ends = (key for joint in group.joints for key in (joint.body_a, joint.body_b) if key)
        keys = sorted({*group.bodies, *ends, *(body.key for body in near)}, key=self._order.__getitem__)
        belts = {self.belts[key]: self.asset.document.conveyors[self.belts[key]] for key in keys if key in self.belts}
        return replace(group, bodies={key: self.asset.members[key].record for key in keys}, conveyors=belts)

    def _group(self, bodies: Sequence[models.Body], joints: Sequence[models.Joint], spaces: Floats) -> Group:
        loose = tuple(body.key for body in bodies if body.key in self.loose)
        members = {body.key: body for body in bodies}
        members |= {body.key: body for body in self._sensors.bodies_near(spaces[:, 0], spaces[:, 1])}
        return self.with_surroundings(Group(members, tuple(joints), {}, loose), spaces)

    @cached_property
    def _sensors(self) -> Scenery:
        sensors = (body for body in self.asset.bodies if body.sensor and body.motion == "static")
        return self.asset.scenery_of(body.model_copy(update={"sensor": False}) for body in sensors)

    def _space_of(self, body: models.Body) -> Floats:
        """Return the corners of a box around a body, and around the way that it may fall or fly."""
        bounds = self.asset.bounds(body)
        ways = [np.zeros(3)]
        if body.key in self.loose:
            if hit := self.below[body.key]:
                ways.append(-self.asset.up * hit.distance)
            if is_thrown(body):
                flight = np.multiply(body.velocity, FLIGHT_TIME)
                ways += [flight, flight + self.asset.gravity_on(body) * FLIGHT_TIME**2 / 2]
        return np.array([bounds[0] + np.min(ways, axis=0) - IN_THE_AIR, bounds[1] + np.max(ways, axis=0) + IN_THE_AIR])


def middle_of(asset: Asset, body: models.Body) -> Floats:
    """Return the centre of a body's bulkiest shape, which is inside it as its centre of mass need not be."""
    shapes = [(asset.shapes.for_record(record, asset.document.folder), record) for record in body.shapes]
    shape, record = max(shapes, key=lambda pair: pair[0].mass)
    return placed(body, placed(record, np.array(shape.center_of_mass)))


def mass_of(asset: Asset, body: models.Body) -> float:
    return body.mass or asset.shape_of(body).mass


def of_body(body: models.Body, cure: Cure, *, is_blamed: bool = True) -> Cure:
    """Return a cure of one body as a cure of its group. The advice names the body unless the finding points at it."""
    if not is_blamed:
        cure = cure.named(f"`{cure.edits[0][0][0]}` of {label(body)}")
    return cure.under(("bodies", body.key))


def shifted(body: models.Body, shifts: Iterable[Floats], *, is_blamed: bool = True) -> list[Cure]:
    """Return a cure for each way to move a body. There are none for the root, which has no position."""
    places = dict.fromkeys(rounded(shift + body.position, 3) for shift in shifts if body.key != ROOT_KEY)
    return [of_body(body, changed(("position",), place), is_blamed=is_blamed) for place in places]


def merged(verdicts: Iterable[Verdict], cause_of: Callable[[Problem], str | None]) -> list[Verdict]:
    """Return one verdict for all the bodies that meet one fate from one cause, with the cures of them all."""
    alike: dict[tuple[str, str | None], list[Verdict]] = {}
    for verdict in verdicts:
        alike.setdefault((verdict.problem.rule.code, cause_of(verdict.problem)), []).append(verdict)
    firsts = []
    for first, *others in alike.values():
        if others:
            likewise = counted(len(others), "other body", "other bodies")
            message = f"{first.problem.message} (and likewise for {likewise})"
            edits = dict(edit for one in (*others, first) if one.cure for edit in one.cure.edits)
            cure = first.cure and Cure(tuple(edits.items()), first.cure.phrases)
            first = first._replace(problem=first.problem._replace(message=message), cure=cure)
        firsts.append(first)
    return firsts


def place_text(point: Floats) -> str:
    return show(rounded(point, 2))
