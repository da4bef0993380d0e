"""`--as auto`: the fewest and cheapest shapes that stay within a tolerance of each prop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from jolt_assets._base import limits
from jolt_assets._base.lengths import DEFAULT_OPENING, DEFAULT_TOLERANCE, parse_length
from jolt_assets._base.progress import tracked
from jolt_assets._base.rule import ERROR, NOTE, PROJECT, WARNING, Rules
from jolt_assets._base.wording import counted, length, listed
from jolt_assets._convert.colliders.collider import Collider, Union, primitive_fields
from jolt_assets._convert.colliders.grouping import fitted_together
from jolt_assets._convert.colliders.posed_group import PosedGroup, SharedMesh
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options, Rank
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._scene.scene import Surface

if TYPE_CHECKING:
    from jolt_assets._cook.auto.run import AutoCollider

# A depth under this share of the tolerance is not measured.
_FINEST_READING = 0.2
# A ball this much larger than was asked for is worth telling of.
_WIDER_OPENING = 1.25

RULES = Rules("Converting")
NO_SURFACE = RULES.define(
    "no-surface",
    ERROR,
    PROJECT,
    summary="An object that is to get an automatic collider has no surface to fit one to.",
    explanation="It has no faces, is only a line or a point, or is too small or too large for Jolt. If other objects "
    "give colliders, it is left out with the warning `not-converted` instead.",
    hint="Give it faces with some area, check its scale, or set its jolt_shape to none.",
)
TOLERANCE_NOT_REACHED = RULES.define(
    "tolerance-not-reached",
    WARNING,
    PROJECT,
    summary="An automatic collider is farther from its model than `--tolerance`, or fills more than `--opening`.",
    explanation=f"A prop gets at most {limits.MAX_SHAPES_PER_BODY} shapes, and is measured on a grid of limited size. "
    "A looser fit is written.",
    hint="Ask for what was reached, part the object into smaller ones, or use --as mesh if it is static.",
)
SHAPES_LIMITED = RULES.define(
    "shapes-limited",
    NOTE,
    PROJECT,
    summary="`--max-shapes` keeps an automatic collider from reaching `--tolerance`.",
    explanation="The closest fit that was found with that many shapes is written.",
    hint="Raise --max-shapes for a closer fit.",
)

_FITTING_OPTIONS = ("tolerance", "opening", "max_shapes")


def is_automatic(part: Part) -> bool:
    """Return whether an object's mesh is to get an automatic collider."""
    return part.mark is not None and part.mark.shape == "auto" and part.item.surface is not None


def automatic_colliders(
    parts: Sequence[Part], others: Sequence[Collider], options: Options, log: Log
) -> list[Collider]:
    """Return the shapes of all objects that are marked auto. `others` are the shapes that the rest have."""
    chosen = list(filter(is_automatic, parts))
    if chosen:
        return _Fitter(others, options, log).colliders(chosen)
    # A recipe is for all sorts of models.
    if given := [options.named(name) for name in _FITTING_OPTIONS if options.rank(name) > Rank.RECIPE]:
        message = f"no object gets an automatic collider, so there is no use for {listed(given, 'and')}"
        log.report(NOT_CONVERTED, None, message, "Pass --as auto, or set jolt_shape to auto.")
    return []


@dataclass
class _Fitted:
    """A collider in its group's frame."""

    made: AutoCollider
    fields: dict[bytes, list[dict[str, Any]]] = field(default_factory=dict)
    """Each shape's fields, by the group's flip. Copies share the very same ones, and so one buffer."""


class _Fitter:
    def __init__(self, others: Sequence[Collider], options: Options, log: Log) -> None:
        self._options = options
        self._log = log
        self._tolerance = parse_length(options.tolerance or DEFAULT_TOLERANCE, "--tolerance")
        self._opening = parse_length(options.opening or DEFAULT_OPENING, "--opening")
        self._taken = Counter(collider.part.holder for collider in others)
        self._fitted: dict[Hashable, _Fitted] = {}
        self._unusable: dict[Part, str] = {}

    def colliders(self, parts: list[Part]) -> list[Collider]:
        meshes = self._usable_meshes(parts)
        bounds = {part: mesh.bounds(part.item.matrix) for part, mesh in meshes.items()}
        groups = [
            PosedGroup({part: meshes[part] for part in members})
            for members in fitted_together(bounds, split=self._options.split)
        ]
        copies = Counter(group.likeness for group in groups)
        colliders = []
        waiting = Counter(group.leader.holder for group in groups)
        for group in tracked(groups, "colliders"):
            holder = group.leader.holder
            room = limits.MAX_SHAPES_PER_BODY
            if group.leader.moves:  # its groups share one limit
                room = max((room - self._taken[holder]) // waiting[holder], 1)
            made = self._colliders_of(group, room, has_copies=copies[group.likeness] > 1)
            colliders += made
            self._taken[holder] += len(made)
            waiting[holder] -= 1
        rule = NOT_CONVERTED if self._taken.total() else NO_SURFACE
        for part, cause in self._unusable.items():
            self._log.report(rule, part.label, f"it gives no collider: {cause}", NO_SURFACE.hint)
            self._log.skipped(part.label, "it gives no shape")
        return colliders

    def _usable_meshes(self, parts: list[Part]) -> dict[Part, SharedMesh]:
        """Return each object's mesh, without those that have no surface, which would only swell their group."""
        from jolt_assets._geometry.fit.inputs import UnusableModelError, upright_model

        known: dict[Surface, SharedMesh | str] = {}
        meshes = {}
        for part in parts:
            surface = part.item.surface
            assert surface is not None
            if surface not in known:
                known[surface] = SharedMesh(surface)
                try:
                    if len(parts) > 1 or not len(surface.triangles):  # a lone one is checked as it is fitted
                        upright_model(surface.vertices, surface.triangles, None, None, (0, 0, 1))
                except UnusableModelError as error:
                    if error.cause not in ("too-small", "too-large"):  # those depend on its scale
                        known[surface] = error.message
            if isinstance(mesh := known[surface], str):
                self._unusable[part] = mesh
            else:
                meshes[part] = mesh
        return meshes

    def _colliders_of(self, group: PosedGroup, room: int, *, has_copies: bool) -> list[Collider]:
        from jolt_assets._cook.auto.run import auto_collider
        from jolt_assets._geometry.fit.inputs import UnusableModelError

        leader = group.leader
        most = min(room, self._options.max_shapes or room)
        up = group.up(has_copies=has_copies)
        diagonal = group.diagonal()
        tolerance = self._tolerance.metres(diagonal)
        opening = self._opening.metres(diagonal)
        key = group.likeness, up.tobytes(), tolerance, opening, most
        if key not in self._fitted:
            surface = group.surface()
            try:
                made = auto_collider(
                    surface.vertices,
                    surface.triangles,
                    tolerance=tolerance or None,
                    opening=opening or None,
                    max_shapes=most,
                    max_vertices=self._options.geometry.max_vertices,
                    up=up,
                )
            except UnusableModelError as error:
                self._unusable |= dict.fromkeys(group.meshes, error.message)
                return []
            self._fitted[key] = _Fitted(made)
        fitted = self._fitted[key]
        reached = fit_in_words(fitted.made.fit.depth, tolerance, diagonal)
        self._report_shortfall(leader.label, fitted.made, reached, most, opening)
        for part in group.meshes:
            if part.mark:
                self._log.used(part.label, f"fitted with {quoted(leader.label)}", part.mark.source)
        return _placed(fitted, group, reached)

    def _report_shortfall(self, name: str, made: AutoCollider, reached: str, most: int, opening: float) -> None:
        fit = made.fit
        if fit.opening > _WIDER_OPENING * opening:
            message = f"it is too large for an opening of {length(opening)}, so {length(fit.opening)} was used"
            self._log.report(TOLERANCE_NOT_REACHED, name, message)
        if fit.within_tolerance:
            return
        missed = f"fits within {reached}, and not the tolerance of {length(fit.tolerance)}"
        most_vertices = self._options.geometry.max_vertices
        if any(len(shape.points) >= most_vertices for shape in made.shapes if not isinstance(shape, Primitive)):
            message = f"with hulls of at most {most_vertices} vertices its collider {missed}"
            self._log.report(TOLERANCE_NOT_REACHED, name, message, "Raise --max-vertices or --tolerance.")
        elif not made.ran_out_of_shapes:
            message = f"its collider {missed}, which is finer than can be followed at its size"
            self._log.report(TOLERANCE_NOT_REACHED, name, message)
        elif most == self._options.max_shapes and most < limits.MAX_SHAPES_PER_BODY:
            self._log.report(SHAPES_LIMITED, name, f"with --max-shapes {most} its collider {missed}")
        else:
            message = (
                f"{counted(most, 'shape')}, all that its body has room for, can't follow it: its collider {missed}"
            )
            self._log.report(TOLERANCE_NOT_REACHED, name, message)


def fit_in_words(depth: float, tolerance: float, diagonal: float) -> str:
    """Return how far shapes are from their model at most, as a length and as a share of its diagonal."""
    metres = max(depth, _FINEST_READING * tolerance)
    return f"{length(float(f'{metres:.2g}'))} ({float(f'{100 * metres / diagonal:.2g}'):g}%)"


def _placed(fitted: _Fitted, group: PosedGroup, reached: str) -> list[Collider]:
    made = fitted.made
    flip = group.flip.tobytes()
    if flip not in fitted.fields:
        fitted.fields[flip] = [
            primitive_fields(shape) if isinstance(shape, Primitive) else {"points": rounded(shape.points * group.flip)}
            for shape in made.shapes
        ]
    union = Union(made.volume, group.in_asset(Frame(made.center_of_mass)).position, reached)
    return [
        Collider(
            group.leader,
            shape.type if isinstance(shape, Primitive) else "convex",
            fields,
            group.in_asset(shape.frame),
            union,
        )
        for shape, fields in zip(made.shapes, fitted.fields[flip], strict=True)
    ]
