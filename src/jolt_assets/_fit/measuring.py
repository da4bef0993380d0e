"""Measuring one document against its part of a model."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from jolt_assets._base.lengths import Length
from jolt_assets._convert.options import Origin
from jolt_assets._fit.causes import bounds_of, likely_cause
from jolt_assets._fit.problems import FIT_NOT_MEASURED, Describer, Fault
from jolt_assets._fit.result import Fit
from jolt_assets._fit.shapes import PlacedShape, clipped_plane, solid_shapes
from jolt_assets._fit.source_model import Identity, SourceModel
from jolt_assets._fit.visible import VisibleObject
from jolt_assets._geometry.fit.collider import Collider
from jolt_assets._geometry.fit.inputs import UnusableModelError
from jolt_assets._geometry.fit.measure import ColliderFit, measure_fit
from jolt_assets._geometry.fit.surface import lengths
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import joined
from jolt_assets.models import Document

# Two origins that are nearer than this share of the diagonal can't be told apart by a rough collider's bounds.
_NEAR_ORIGINS = 0.1


@dataclass(frozen=True)
class Measurement:
    """A document's fit and its faults."""

    fit: Fit | None
    faults: list[Fault]
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    """The point of the placed model that is the asset's origin."""


def measure(
    document: Document,
    identity: Identity,
    model: SourceModel,
    tolerance: Length,
    opening: Length,
    origin: Origin | None = None,
) -> Measurement:
    """Measure a valid document against the props of a model that it is for. Without `origin`, work out which it has."""
    props = model.props_of(identity)
    objects = model.visible(props)
    if not objects:
        return _not_measured(model, "it has no visible faces" + (" that belong to this asset" if props else ""))
    shapes = solid_shapes(document)
    collider = Collider([placed.shape for placed in shapes if not placed.is_plane], Frame())
    whole = joined(item.surface for item in objects)
    corners = whole.vertices[whole.triangles]
    diagonal = float(lengths(np.ptp(bounds_of(corners), axis=0)))
    origins = _possible_origins(model, identity, collider, origin)

    def fit_at(origin: Floats) -> ColliderFit:
        return _measure_at(origin, objects, shapes, tolerance.metres(diagonal), opening.metres(diagonal))

    try:
        fit = fit_at(origins[0])
    except UnusableModelError as error:
        return _not_measured(model, error.message)
    is_unsure = len(origins) > 1 and lengths(origins[0] - origins[1]) < _NEAR_ORIGINS * diagonal
    may_retry = is_unsure and not fit.within_tolerance and not model.has_stand_ins(props)
    if may_retry and (other := fit_at(origins[1])).within_tolerance:
        fit = other
        origins.reverse()
    cause = None
    if not fit.within_tolerance and len(collider.corners):
        cause = likely_cause(corners, origins, collider, model, is_related=model.is_related(identity))
    describer = Describer(fit, shapes, lambda place: model.in_blender(place + origins[0]), cause)
    hovering = list(describer.hovering())
    faults = [*describer.invisible_walls(), *hovering, *describer.missing_collisions(objects)]
    summary = Fit(
        model=model.path.as_posix(),
        invisible_wall=max(fit.invisible_wall.depth, fit.below_base if hovering else 0.0),
        missing_collision=fit.missing_collision.depth,
        within_tolerance=not faults,
        tolerance=fit.tolerance,
        opening=fit.opening,
        diagonal=fit.diagonal,
        origin=model.in_blender(origins[0]),
        cause=cause.name if cause else None,
    )
    return Measurement(summary, faults, origins[0])


def _not_measured(model: SourceModel, reason: str) -> Measurement:
    problem = FIT_NOT_MEASURED.at((), f"the fit to {model.path.as_posix()} can't be measured: {reason}")
    return Measurement(None, [Fault(problem, np.empty((0, 3)))])


def _possible_origins(model: SourceModel, identity: Identity, collider: Collider, given: Origin | None) -> list[Floats]:
    """Return the points of the model that may be the asset's origin, the likelier first. A document does not say."""
    world = np.zeros(3)
    source = model.source_of(model.props_of(identity))
    if given == "world" or source is None or not source.origin.any():
        return [world]
    if given == "prop":
        return [source.origin]
    if not len(collider.corners):
        return [world]
    shift = (source.bounds - bounds_of(collider.corners)).mean(axis=0)
    miss = lengths(shift - source.origin)
    is_prop = miss < lengths(shift) and miss < lengths(source.bounds[1] - source.bounds[0]) / 4
    return [source.origin, world] if is_prop else [world, source.origin]


def _measure_at(
    origin: Floats, objects: list[VisibleObject], shapes: list[PlacedShape], tolerance: float, opening: float
) -> ColliderFit:
    whole = joined(item.surface for item in objects)
    vertices = whole.vertices - origin
    must_collide = np.concatenate([item.must_collide for item in objects])
    return measure_fit(
        vertices,
        whole.triangles,
        [clipped_plane(placed, whole.used_points() - origin) if placed.is_plane else placed.shape for placed in shapes],
        tolerance=tolerance or None,  # a share of a model that is one point, which `measure_fit` refuses
        opening=opening or None,
        # If no mesh is meant to collide and yet there are shapes, they stand for those meshes.
        must_collide=must_collide if must_collide.any() or not shapes else None,
    )
