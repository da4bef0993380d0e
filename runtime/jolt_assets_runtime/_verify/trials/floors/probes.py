"""Meshes and height fields: probes are dropped on whatever a player would take for floor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import jcol, models
from jolt_assets._base.rule import ENGINE, ERROR, JsonPath, Rules
from jolt_assets._base.wording import counted, listed, show
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets_runtime._verify.asset import Asset, held_still, placed
from jolt_assets_runtime._verify.checks import Check, Fault, Spots, Verdict, diagnose, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import rounded
from jolt_assets_runtime._verify.engine import (
    BodyGroup,
    Floats,
    Indices,
    Mask,
    Shape,
    TriangleMesh,
    cross,
    height_field_triangles,
    length,
)
from jolt_assets_runtime._verify.stage import Crossing, Script, Take, Trial
from jolt_assets_runtime._verify.trials.floors.reversed_floors import SPOT, reversed_floors, spread

RULES = Rules("Verifying")

FLOOR_LEAKS = RULES.define(
    "floor-leaks",
    ERROR,
    ENGINE,
    summary="Probes fall through what looks like floor in a mesh or a height field.",
    explanation="Triangles collide only on their counter-clockwise side, and Jolt drops the tiniest. A level face that "
    "points down counts as floor unless it is an underside, the base of a wall, or overhead like a ceiling.",
    hint="Make the floor's triangles face up. In Blender, Face Orientation shows their backs in red. If they "
    "are the base of a wide block, give the block a top instead.",
)


PROBING: Final = TrialKind("floor", "probed with balls wherever it looks like floor")

STEEPEST_FLOOR: Final = 45.0  # degrees
PROBE_RADIUS: Final = 0.05  # m
PROBES: Final = 16  # for the faces that point up, and as many again for those that point down
_PROBE_SPEED: Final = 1.0  # m/s; below 1.2, nothing tunnels at 60 Hz
_PROBE_GAP: Final = 0.03  # m, outside the distance at which contacts start
_STRAYED: Final = 0.005  # m
_PROBE_REACH: Final = 0.3  # m from its spot; a probe meets nothing beyond
_PROBE_LAYER: Final = "probe"


class _Targets(NamedTuple):
    points: Floats
    normals: Floats
    """The normals of the upper side."""
    triangles: Indices
    corners: Floats
    faces_down: Mask


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    for member in asset.members.values():
        for index, shape in enumerate(member.record.shapes):
            if isinstance(shape, models.Mesh | models.HeightField) and not member.record.sensor:
                path: JsonPath = (*member.shapes_path, index)
                asset.coverage.tried(PROBING, path)
                yield diagnose(path, shape, partial(_examine, asset, member.record))


def _examine(asset: Asset, body: models.Body, shape: models.Mesh | models.HeightField) -> Check[Fault | None]:
    spots = _choose_spots(asset, _as_authored(asset, body, shape))
    if not len(spots.points):
        return None
    # Nearly every shape holds its probes alone, so that the cost does not depend on what is around it.
    (fell,) = yield from measure([_trial(asset, spots, [held_still(body).model_copy(update={"shapes": [shape]})])])
    if not fell.any():
        return None
    around = asset.fixed_scenery.bodies_near(spots.points[fell] - _PROBE_REACH, spots.points[fell] + _PROBE_REACH)
    trial = _trial(asset, spots, list({one.key: one for one in (held_still(body), *around)}.values()))
    (fell_again,) = yield from measure([trial])
    fell &= fell_again
    if not fell.any():
        return None
    count = int(fell.sum())
    first = show(rounded(spots.points[fell][0], 2))
    message = f"{count} of {counted(len(fell), 'probe')} fell through the {shape.type}, the first at {first}"
    message += ": " + _cause(shape, spots.triangles[fell & spots.faces_down].tolist())
    leaks = Spots(spots.points[fell], spots.corners[fell])
    return Fault(FLOOR_LEAKS, message, f"{counted(count, 'probe')} below the floor", "none", trial, spots=leaks)


def _trial(asset: Asset, spots: _Targets, bodies: list[models.Body]) -> Trial[Mask]:
    layers = [models.Layer(key=_PROBE_LAYER, ignores=[_PROBE_LAYER])]
    scene = asset.scene(*bodies).model_copy(update={"layers": layers})
    return Trial(asset, scene, partial(_probe, spots), props=len(spots.points))


def _cause(shape: models.Mesh | models.HeightField, reversed_triangles: list[int]) -> str:
    if isinstance(shape, models.HeightField):
        if reversed_triangles:
            return "it is upside down; change `rotation` so that its +Z side is up"
        return "Jolt stores other heights there; remove the spike or cliff that costs them their precision"
    if reversed_triangles:
        which = "triangles" if len(reversed_triangles) > 1 else "triangle"
        numbers = listed(reversed_triangles, "and", 6)
        return f"the floor faces down at {which} {numbers}; reverse the corners of each floor triangle that does"
    return "Jolt drops the triangles there; model that floor with larger ones"


def _as_authored(asset: Asset, body: models.Body, shape: models.Mesh | models.HeightField) -> TriangleMesh:
    """Return the triangles in the asset's frame as they were authored, which is how they look, not as Jolt has them."""
    geometry = shape_geometry(shape, asset.document.folder)
    if isinstance(geometry, jcol.MeshGeometry):
        vertices = geometry.vertices.astype(np.float64)
        triangles = geometry.triangles.astype(np.intp)
    else:
        assert isinstance(geometry, jcol.HeightFieldGeometry)
        mesh = height_field_triangles(geometry)
        heights = np.where(geometry.holes, 0, geometry.heights).ravel()
        vertices = np.column_stack([mesh.vertices[:, :2], heights])
        triangles = mesh.triangles
    return TriangleMesh(placed(body, placed(shape, vertices)), triangles)


def _choose_spots(asset: Asset, mesh: TriangleMesh) -> _Targets:
    corners = mesh.vertices[mesh.triangles]
    areas = length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2
    rise = mesh.normals @ asset.up
    level = math.cos(math.radians(STEEPEST_FLOOR))
    suspects, places = reversed_floors(asset.fixed_scenery, asset.up, mesh, areas, rise <= -level)
    down, up = spread(suspects, areas, PROBES), spread(np.flatnonzero(rise >= level), areas, PROBES)
    chosen = np.concatenate([down, up])
    points = np.concatenate([places[suspects.searchsorted(down)], SPOT @ corners[up]])
    normals = mesh.normals[chosen] * np.sign(rise[chosen, None])
    return _Targets(points, normals, chosen, corners[chosen], rise[chosen] < 0)


def _probe(spots: _Targets, take: Take) -> Script[Mask]:
    """Return which probes fell through. They glide in square to the surface, so that none rolls off a slope."""
    speed = min(_PROBE_SPEED, _PROBE_GAP / take.step_seconds)
    starts = spots.points + spots.normals * (PROBE_RADIUS + _PROBE_GAP)
    options = {"motion": "dynamic", "gravity_factor": 0, "linear_damping": 0, "allow_sleeping": False}
    probes = [
        take.add(Shape.sphere(PROBE_RADIUS), start, velocity=-speed * normal, layer=_PROBE_LAYER, **options)
        for start, normal in zip(starts, spots.normals, strict=True)
    ]
    through = _PROBE_GAP + 1.5 * PROBE_RADIUS
    yield from take.wait(through / speed + take.step_seconds)
    moved = BodyGroup(take.world, probes).centers - take.origin - starts
    # One that starts inside a wall is pushed aside, which says nothing about the floor.
    sunk = -np.vecdot(moved, spots.normals)
    fell: Mask = (sunk > _PROBE_GAP + PROBE_RADIUS) & (length(moved + sunk[:, None] * spots.normals) < _STRAYED)
    if fell.any():
        take.mark(*compress(probes, fell), place=Crossing(spots.points[fell][0], spots.normals[fell][0]))
    return fell
