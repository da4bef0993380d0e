"""The findings of `check-fit`, made from a measurement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from jolt_assets._base.rule import ERROR, PROJECT, WARNING, JsonPath, Problem, Rule, Rules
from jolt_assets._base.wording import counted, length
from jolt_assets._convert.log import quoted
from jolt_assets._fit.causes import Cause
from jolt_assets._fit.result import percentage, point
from jolt_assets._fit.shapes import PlacedShape
from jolt_assets._fit.visible import VisibleObject
from jolt_assets._geometry.fit.measure import ColliderFit, Misfit, Spots
from jolt_assets._geometry.vectors import Floats, Indices

_MOST_OF_A_KIND = 20

RULES = Rules("Fit")
INVISIBLE_WALL = RULES.define(
    "invisible-wall",
    WARNING,
    PROJECT,
    summary="A shape reaches into space that looks open, by more than the tolerance.",
    explanation="Players and props bump into nothing there. Space is open if a ball of radius `--opening` can get to "
    "it, so a narrow gap may be filled. A dynamic body whose shape reaches below the model hovers over the floor.",
    hint="Shrink or split the shape, or let `convert --as auto` fit one. If it is good enough, raise --tolerance.",
)
MISSING_COLLISION = RULES.define(
    "missing-collision",
    WARNING,
    PROJECT,
    summary="Visible surface is farther from every shape than the tolerance.",
    explanation="Players and props pass through the model there. Surface that a ball of radius `--opening` can't touch "
    "needs no collider, and neither does a sensor's mesh.",
    hint="Enlarge the shape, or add one. If the object is not meant to collide, set its jolt_shape to none.",
)
FIT_NOT_MEASURED = RULES.define(
    "fit-not-measured",
    ERROR,
    PROJECT,
    summary="A model has no visible surface to measure an asset against.",
    explanation="Objects that are only colliders, such as `UCX_Crate` and `Wall-colonly`, are not visible. Neither are "
    "triggers, navigation meshes and points without faces.",
    hint="Give the model that the game draws. If its names are no marks, pass --hints none.",
    essential=True,
)


class Fault(NamedTuple):
    """A problem, and the places that it is about."""

    problem: Problem
    places: Floats
    """(n, 3) points in the asset's frame, the worst first."""


class Describer:
    """Puts the places where a fit is out of tolerance into words."""

    def __init__(
        self,
        fit: ColliderFit,
        shapes: list[PlacedShape],
        in_blender: Callable[[Floats], tuple[float, ...]],
        cause: Cause | None,
    ) -> None:
        self._fit = fit
        self._shapes = shapes
        self._in_blender = in_blender
        self._cause = cause

    def invisible_walls(self) -> Iterator[Fault]:
        """Yield a fault for each shape that is in the way, the worst first."""
        spots = self._fit.invisible_wall.spots
        for members, others in self._groups(self._fit.invisible_wall, spots.shapes):
            shape = self._shapes[spots.shapes[members[0]]]
            message = f"{shape.label} reaches {length(spots.depths[members[0]])} into open space"
            more = f"; so {'does' if others == 1 else 'do'} {counted(others, 'more shape')}" if others else ""
            yield self._fault(INVISIBLE_WALL, shape.path, message, more, spots, members)

    def hovering(self) -> Iterator[Fault]:
        """Yield a fault if a dynamic body's shape reaches below the model, which lifts the model off the floor."""
        spots = self._fit.below_base_spots
        members = np.flatnonzero([self._shapes[index].is_dynamic for index in spots.shapes])
        if len(members) and not self._cause:
            shape = self._shapes[spots.shapes[members[0]]]
            message = f"{shape.label} reaches {length(spots.depths[members[0]])} below the model"
            yield self._fault(INVISIBLE_WALL, shape.path, message, ", so the prop will hover", spots, members)

    def missing_collisions(self, objects: list[VisibleObject]) -> Iterator[Fault]:
        """Yield a fault for each object that sticks out of the shapes, the worst first."""
        spots = self._fit.missing_collision.spots
        ends = np.cumsum([len(item.surface.triangles) for item in objects])
        owners = np.searchsorted(ends, spots.triangles, side="right")
        for members, others in self._groups(self._fit.missing_collision, owners):
            worst = members[0]
            name = quoted(objects[owners[worst]].name)
            more = (
                f"; {counted(others, 'more object')} also {'lacks' if others == 1 else 'lack'} some" if others else ""
            )
            if spots.shapes[worst] < 0:
                message = f"the asset has no solid shape, so {name} has no collision"
                yield self._fault(MISSING_COLLISION, ("shapes",), message, more, spots, members)
                continue
            shape = self._shapes[spots.shapes[worst]]
            message = f"{name} has no collision {length(spots.depths[worst])} from the nearest shape, {shape.label},"
            yield self._fault(MISSING_COLLISION, shape.path, message, more, spots, members)

    def _groups(self, misfit: Misfit, owners: Indices) -> Iterator[tuple[Indices, int]]:
        """Yield the spots of each owner that is clearly out of tolerance, and how many more the last stands for."""
        faulty = list(dict.fromkeys(owners[misfit.spots.depths > misfit.limit].tolist()))
        most = 1 if self._cause else _MOST_OF_A_KIND
        for number, owner in enumerate(faulty[:most], 1):
            rest = faulty[most:] if number == most else []
            yield np.flatnonzero(np.isin(owners, [owner, *rest])), len(rest)

    def _fault(self, rule: Rule, path: JsonPath, message: str, more: str, spots: Spots, members: Indices) -> Fault:
        place = spots.points[members[0]]
        message += f" at {point(tuple(place))}, which is {point(self._in_blender(place))} in Blender{more}"
        if self._cause:
            message += f"; {self._cause.statement}"
        depth = float(spots.depths[members[0]])
        actual = f"{length(depth)}, {percentage(depth / self._fit.diagonal)} of the model's diagonal"
        expected = f"at most {length(self._fit.tolerance)}"
        problem = rule.at(path, message, actual, expected, hint=self._cause.hint if self._cause else "")
        return Fault(problem, spots.points[members])
