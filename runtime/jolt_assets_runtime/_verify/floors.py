"""Meshes and height fields: probes are dropped on whatever a player would take for floor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import jcol, models
from jolt_assets._jsontext.positions import JsonPath
from jolt_assets._rules import trials as rules
from jolt_assets._shape_geometry import shape_geometry
from jolt_assets._wording import counted, listed, show
from jolt_assets_runtime._math import Floats, Indices, Mask, cross, length, unit
from jolt_assets_runtime._shapes.rays import entries
from jolt_assets_runtime._shapes.shape import Shape
from jolt_assets_runtime._shapes.triangles import height_field_triangles
from jolt_assets_runtime._verify.asset import Asset, frame_of, held_still, placed
from jolt_assets_runtime._verify.checks import Check, Fault, Spots, Verdict, diagnose, measure
from jolt_assets_runtime._verify.cures import rounded
from jolt_assets_runtime._verify.stage import Script, Take, Trial, slot_of

STEEPEST_FLOOR: Final = 45.0  # degrees
HEADROOM: Final = 1.0  # m; a face that points down, this far above a floor, is a ceiling
PROBE_RADIUS: Final = 0.05  # m
PROBES: Final = 16  # for the faces that point up, and as many again for those that point down
_FACES_LOOKED_AT: Final = 256  # of those that point down, most of which are undersides
_PROBE_SPEED: Final = 1.0  # m/s; below 1.2, nothing tunnels at 60 Hz
_PROBE_GAP: Final = 0.03  # m, outside the distance at which contacts start
_SAME_SURFACE: Final = 0.005  # m
# A triangle's centre often lies on a seam of the surface above it. This point, by its corners' weights, does not.
_SPOT: Final = np.array([0.3, 0.33, 0.37])
_PROBE_LAYER: Final = "probe"


class _Targets(NamedTuple):
    points: Floats
    normals: Floats
    """On the upper side."""
    triangles: Indices
    faces_down: Mask


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    solids = [held_still(body) for body in asset.bodies if body.motion != "dynamic" and not body.sensor]
    for member in asset.members.values():
        for index, shape in enumerate(member.record.shapes):
            if isinstance(shape, models.Mesh | models.HeightField) and not member.record.sensor:
                path: JsonPath = (*member.shapes_path, index)
                yield diagnose(path, shape, partial(_examine, asset, solids, member.record))


def _examine(
    asset: Asset, solids: list[models.Body], body: models.Body, shape: models.Mesh | models.HeightField
) -> Check[Fault | None]:
    corners = placed(body, placed(shape, _corners(asset, shape)))
    spots = _choose_spots(asset, solids, corners)
    if not len(spots.points):
        return None
    low, high = spots.points.min(axis=0) - HEADROOM, spots.points.max(axis=0) + HEADROOM
    near = [one for one in solids if asset.overlaps(one, low, high)]
    scene = asset.scene(*near).model_copy(update={"layers": [models.Layer(key=_PROBE_LAYER, ignores=[_PROBE_LAYER])]})
    trial = Trial(asset, scene, partial(_probe, spots))
    (fell,) = yield from measure([trial])
    if not fell.any():
        return None
    count, first = int(fell.sum()), show(rounded(spots.points[fell][0], 2))
    message = f"{count} of {counted(len(fell), 'probe')} fell through the {shape.type}, the first at {first}"
    message += ": " + _cause(shape, spots.triangles[fell & spots.faces_down].tolist())
    leaks = Spots(spots.points[fell], corners[spots.triangles[fell]])
    return Fault(rules.FLOOR_LEAKS, message, f"{count} fell through", "none", trial, spots=leaks)


def _cause(shape: models.Mesh | models.HeightField, reversed_triangles: list[int]) -> str:
    if isinstance(shape, models.HeightField):
        if reversed_triangles:
            return "it is upside down; change `rotation` so that its +Z side is up"
        return "Jolt stores other heights there; remove the spike or cliff that costs them their precision"
    if reversed_triangles:
        which = f"triangle{'s' * (len(reversed_triangles) > 1)} {listed(reversed_triangles, 'and', 6)}"
        return f"the floor faces down at {which}; reverse the corners of each floor triangle that does"
    return "Jolt drops the triangles there; model that floor with larger ones"


def _corners(asset: Asset, shape: models.Mesh | models.HeightField) -> Floats:
    """The triangles as they were authored, which is how they look, and not as Jolt keeps them."""
    geometry = shape_geometry(shape, asset.document.folder)
    if isinstance(geometry, jcol.MeshGeometry):
        return geometry.vertices.astype(np.float64)[geometry.triangles]
    assert isinstance(geometry, jcol.HeightFieldGeometry)
    mesh = height_field_triangles(geometry)
    return np.column_stack([mesh.vertices[:, :2], geometry.heights.ravel()])[mesh.triangles]


def _choose_spots(asset: Asset, solids: list[models.Body], corners: Floats) -> _Targets:
    doubled = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals, areas, points = unit(doubled), length(doubled), _SPOT @ corners
    rise, level = normals @ asset.up, math.cos(math.radians(STEEPEST_FLOOR))
    suspects = _spread(np.flatnonzero(rise <= -level), areas, _FACES_LOOKED_AT)
    exposed = suspects[[_is_exposed(asset, solids, point) for point in points[suspects]]]
    chosen = np.concatenate([_spread(exposed, areas, PROBES), _spread(np.flatnonzero(rise >= level), areas, PROBES)])
    return _Targets(points[chosen], normals[chosen] * np.sign(rise[chosen, None]), chosen, rise[chosen] < 0)


def _spread(triangles: Indices, areas: Floats, most: int) -> Indices:
    """Some of the triangles, evenly through their area."""
    if len(triangles) <= most:
        return triangles
    total = areas[triangles].cumsum()
    return np.unique(triangles[total.searchsorted((np.arange(most) + 0.5) / most * total[-1])])


def _is_exposed(asset: Asset, solids: list[models.Body], point: Floats) -> bool:
    """Whether a face that points down is neither the underside of something, nor the ceiling of a room."""
    span = 4 * asset.reach + HEADROOM
    tops = span - _distances(asset, solids, point + span * asset.up, -asset.up, 2 * span)
    above, below = tops[tops >= -_SAME_SURFACE], -tops[tops < -_SAME_SURFACE]
    if len(below) and below.min() >= HEADROOM:
        return False
    if not len(above):
        return True
    # Under a roof, the first thing above is a ceiling, and each top has an underside to match.
    ceilings = _distances(asset, solids, point + _SAME_SURFACE * asset.up, asset.up, span)
    return len(ceilings) >= len(above) and bool(HEADROOM <= ceilings.min() <= above.min())


def _distances(asset: Asset, solids: list[models.Body], start: Floats, direction: Floats, span: float) -> Floats:
    """Along a ray, to each surface that faces it."""
    fractions = [
        fraction
        for body in solids
        for frame in [frame_of(body)]
        for part in asset.shape_of(body)._parts
        for fraction, _ in entries(part, (start - body.position) @ frame, span * direction @ frame)
    ]
    return np.array([fraction * span for fraction in fractions])


def _probe(spots: _Targets, take: Take) -> Script[Mask]:
    """Returns which probes fell through. They glide in square to the surface, so that none rolls off a slope."""
    speed = min(_PROBE_SPEED, _PROBE_GAP / take.step_seconds)
    starts = spots.points + spots.normals * (PROBE_RADIUS + _PROBE_GAP)
    options = {"motion": "dynamic", "gravity_factor": 0, "linear_damping": 0, "allow_sleeping": False}
    probes = [
        take.add(Shape.sphere(PROBE_RADIUS), start, velocity=-speed * normal, layer=_PROBE_LAYER, **options)
        for start, normal in zip(starts, spots.normals, strict=True)
    ]
    slots, through = [slot_of(probe) for probe in probes], _PROBE_GAP + 1.5 * PROBE_RADIUS
    yield from take.wait(through / speed + take.step_seconds)
    moved = take.state.position[slots] - take.origin - starts
    # One that starts inside a wall is pushed aside, which says nothing about the floor.
    sunk = -np.vecdot(moved, spots.normals)
    fell: Mask = (sunk > _PROBE_GAP + PROBE_RADIUS) & (length(moved + sunk[:, None] * spots.normals) < _SAME_SURFACE)
    return fell
