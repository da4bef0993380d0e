"""Seams between flush pieces of floor: a crate is slid over them, and must not be thrown."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from jolt_assets import models
from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, WARNING, Rules
from jolt_assets._base.wording import counted, listed, show
from jolt_assets._base.wording import length as metres
from jolt_assets._geometry.toolkit import Frame, coincident_leaders, find_edges
from jolt_assets.models._shared import DEFAULT_LAYER
from jolt_assets_runtime._verify.asset import Asset
from jolt_assets_runtime._verify.checks import Check, Fault, Spots, Verdict, diagnose, measure
from jolt_assets_runtime._verify.coverage import TrialKind
from jolt_assets_runtime._verify.cures import rounded
from jolt_assets_runtime._verify.engine import BodyGroup, Floats, Indices, Mask, Shape, cross, dot, length, unit
from jolt_assets_runtime._verify.scenery import Scenery
from jolt_assets_runtime._verify.stage import Crossing, Script, Take, Trial

RULES = Rules("Verifying")

FLOOR_SEAM = RULES.define(
    "floor-seam",
    WARNING,
    ENGINE,
    summary="A crate that slides over a flat floor is thrown up where two of its pieces meet.",
    explanation="Jolt collides with each shape alone, so the edge of the next tile stops a fast body although the two "
    "are flush. Only the edges inside one welded mesh are smoothed over.",
    hint="Make the floor one shape: convert it with `--merge-static`, or model it as one welded mesh or one box.",
)

SLIDE: Final = TrialKind("seams", "crossed by a sliding crate where it meets a flush floor")

CRATE_SIZE: Final = 0.3  # m
CRATE_SPEED: Final = 6.0  # m/s, about that of a run
HIGHEST_HOP: Final = 0.025  # m
_FLOOR_COSINE: Final = 0.85
_FLUSH: Final = 0.003  # m
_BEYOND: Final = 0.05  # m past an edge, so that a narrow gap counts as a seam too
_SHORTEST_EDGE: Final = 0.02  # m
_SPOT_SPACING: Final = 0.5  # m
_LANE_SPACING: Final = 0.25  # m between the places at which a lane is measured
_LANE_SAMPLES: Final = 7  # to each side of the seam
_SHORTEST_LANE: Final = 1.75  # m; nothing gets up to speed on less
_SHORTEST_SIDE: Final = 0.4  # m
_LANE_WIDTH: Final = 0.4  # m
_MOST_TRIED: Final = 12
_STARTS: Final = 6  # within one step's travel, since a hop depends on where a step ends
_CRATE_LAYER: Final = "crate"


class _Edges(NamedTuple):
    """Points on the edges of floors, with a row for each."""

    solids: Indices
    points: Floats
    normals: Floats
    inward: Floats
    """The direction, along the floor, that leads over the edge and on to its shape."""
    corners: Floats

    def take(self, rows: Indices | Mask) -> _Edges:
        return _Edges(*(column[rows] for column in self))  # type: ignore[arg-type]


def checks(asset: Asset) -> Iterator[Check[list[Verdict]]]:
    belts = {conveyor.body for conveyor in asset.document.conveyors}
    fixed = [body for body in asset.bodies if body.motion != "dynamic" and not body.sensor]
    floors = [body for body in fixed if body.key not in belts and asset.layers_meet(body.layer, DEFAULT_LAYER)]
    shapes = [shape for body in floors for shape in body.shapes]
    if asset.gravity and (len(shapes) > 1 or any(isinstance(shape, models.Mesh) for shape in shapes)):
        scenery = asset.fixed_scenery if len(floors) == len(fixed) else asset.scenery_of(floors)
        yield diagnose((), scenery, partial(_examine, asset))


def _examine(asset: Asset, scenery: Scenery) -> Check[Fault | None]:
    edges = _floor_edges(scenery, asset.up)
    if edges is None:
        return None
    edges = edges.take(_is_flush(scenery, edges.points - _BEYOND * edges.inward, edges.normals))
    before, after = (_lane_length(scenery, edges, side) for side in (-1, 1))
    is_seam = (np.minimum(before, after) >= _SHORTEST_SIDE) & (before + after >= _SHORTEST_LANE)
    seams, after = edges.take(is_seam), after[is_seam]
    paths = [
        (*asset.members[one.body.key].shapes_path, one.number) for one in (scenery.solids[at] for at in seams.solids)
    ]
    asset.coverage.tried(SLIDE, *paths)
    rows = _varied(scenery, seams, asset.up)
    if not rows:
        return None
    trials = [_trial(asset, scenery, seams.take(np.array([row])), float(after[row])) for row in rows]
    hops = yield from measure(trials)
    worst = int(np.argmax(hops))
    if hops[worst] <= HIGHEST_HOP:
        return None
    # Both pieces have an edge at a seam.
    places = np.sort(np.unique((seams.points / _BEYOND).round(), axis=0, return_index=True)[1])
    hop = metres(round(hops[worst], 2))
    message = (
        f"a {CRATE_SIZE * 100:g} cm crate that slides at {CRATE_SPEED:g} m/s is thrown {hop} up at "
        f"{show(rounded(seams.points[rows[worst]], 2))}, where two flush pieces of floor meet"
    )
    if len(places) > 1:
        named = listed([show(rounded(point, 2)) for point in seams.points[places]], "and", 4)
        message += f" (the floor has {counted(len(places), 'such place')}: {named})"
    message += "; make them one welded mesh, as `convert --merge-static` does"
    spots = Spots(seams.points[places], seams.corners[places], "where flush pieces of floor meet")
    expected = f"at most {metres(HIGHEST_HOP)}"
    return Fault(
        FLOOR_SEAM, message, f"a hop of {hop}", expected, trials[worst], record=paths[rows[worst]], spots=spots
    )


def _floor_edges(scenery: Scenery, up: Floats) -> _Edges | None:
    """Return points on the edges at which each shape's floor ends, or None if there is no floor."""
    found = []
    for index, solid in enumerate(scenery.solids):
        mesh = scenery.surface(solid.shape)
        faces = np.flatnonzero(mesh.normals @ (up @ solid.matrix) > _FLOOR_COSINE)
        if not len(faces) or solid.shape.type == "plane":
            continue
        triangles = mesh.triangles[faces]
        halves = find_edges(triangles).open
        if solid.shape.type == "mesh":
            # `validate` reports the seams that welding would close.
            rim = np.unique(triangles[halves // 3])
            leaders = np.arange(len(mesh.vertices))
            leaders[rim] = rim[coincident_leaders(mesh.vertices[rim], limits.WELD_DISTANCE)]
            halves = find_edges(leaders[triangles]).open
        corners = mesh.vertices[triangles[halves // 3]] @ solid.matrix.T + solid.offset
        rows = np.arange(len(halves))
        starts, ends = corners[rows, halves % 3], corners[rows, (halves + 1) % 3]
        normals = mesh.normals[faces[halves // 3]] @ solid.matrix.T
        sides = ends - starts
        edges = _Edges(np.full(len(rows), index), (starts + ends) / 2, normals, unit(cross(normals, sides)), corners)
        found.append(_spread(edges, sides))
    return _Edges(*map(np.concatenate, zip(*found, strict=True))) if found else None


def _spread(edges: _Edges, sides: Floats) -> _Edges:
    """Return points about _SPOT_SPACING apart or more: one for many short edges, and three for a long one."""
    lengths = length(sides)
    long = np.flatnonzero(lengths > 8 * _SPOT_SPACING)
    rows = np.concatenate([np.flatnonzero(lengths >= _SHORTEST_EDGE), long, long])
    shares = np.concatenate([np.zeros(len(rows) - 2 * len(long)), np.repeat([-0.3, 0.3], len(long))])
    edges = edges.take(rows)._replace(points=edges.points[rows] + shares[:, None] * sides[rows])
    cells = np.hstack([edges.points / _SPOT_SPACING, edges.inward]).round()
    return edges.take(np.unique(cells, axis=0, return_index=True)[1])


def _is_flush(scenery: Scenery, points: Floats, normals: Floats) -> Mask:
    """Return which points lie on a floor, with room for the crate above them."""
    sight = scenery.look(points + CRATE_SIZE * normals, -normals, CRATE_SIZE + 2 * _FLUSH)
    is_flush: Mask = np.abs(sight.front - CRATE_SIZE) < _FLUSH
    return is_flush


def _lane_length(scenery: Scenery, edges: _Edges, side: int) -> Floats:
    """Return how far the floor is flat and free to one side of each point: 1 is on its own shape, and -1 off it."""
    ways = side * edges.inward
    across = cross(edges.normals, ways) * _LANE_WIDTH / 2
    reach = _LANE_SPACING * _LANE_SAMPLES
    above = edges.points + edges.normals * CRATE_SIZE / 3
    free = np.min([scenery.look(above + shift * across, ways, reach).clear for shift in (-1, 0, 1)], axis=0)
    lengths = np.zeros(len(ways))
    rows = np.arange(len(ways))
    # The samples are off the round figures at which the next gap may lie.
    for distance in _LANE_SPACING * np.arange(1, _LANE_SAMPLES + 1) - 0.037:
        rows = rows[free[rows] > distance]
        points = np.concatenate(
            [edges.points[rows] + distance * ways[rows] + shift * across[rows] for shift in (-1, 1)]
        )
        rows = rows[_is_flush(scenery, points, np.tile(edges.normals[rows], (2, 1))).reshape(2, -1).all(axis=0)]
        lengths[rows] = distance
    return lengths


def _varied(scenery: Scenery, seams: _Edges, up: Floats) -> list[int]:
    """Return the rows of a few seams to try: the first and the last of each kind of shape, size and slope."""
    kinds: dict[tuple[object, ...], list[int]] = {}
    for row, (index, slope) in enumerate(
        zip(seams.solids.tolist(), (seams.inward @ up).round(1).tolist(), strict=True)
    ):
        shape = scenery.solids[index].shape
        kinds.setdefault((shape.type, round(shape.inner_radius, 1), slope), []).append(row)
    firsts = [rows[0] for rows in kinds.values()]
    chosen = list(dict.fromkeys(firsts + [rows[-1] for rows in kinds.values()]))
    return [chosen[at] for at in np.unique(np.linspace(0, len(chosen) - 1, min(len(chosen), _MOST_TRIED)).astype(int))]


def _trial(asset: Asset, scenery: Scenery, seam: _Edges, lane: float) -> Trial[float]:
    reach = _LANE_SPACING * _LANE_SAMPLES
    layers = [models.Layer(key=_CRATE_LAYER, ignores=[_CRATE_LAYER])]
    scene = asset.scene(*scenery.bodies_near(seam.points - reach, seam.points + reach)).model_copy(
        update={"layers": layers}
    )
    script = partial(_slide, seam.points[0], seam.normals[0], seam.inward[0], lane)
    return Trial(asset, scene, script, props=_STARTS)


def _slide(point: Floats, normal: Floats, way: Floats, lane: float, take: Take) -> Script[float]:
    """Slide crates over a seam, and return the greatest height that one reaches before the lane ends."""
    stride = CRATE_SPEED * take.step_seconds
    rotation = Frame(axes=np.column_stack([way, cross(normal, way), normal])).quaternion()
    level = point + normal * CRATE_SIZE / 2
    options = {"motion": "dynamic", "mass": 10, "layer": _CRATE_LAYER, "velocity": CRATE_SPEED * way}
    starts = level - (CRATE_SIZE / 2 + 2 * _BEYOND + stride * np.arange(_STARTS)[:, None] / _STARTS) * way
    crates = [take.add(Shape.box([CRATE_SIZE] * 3), start, rotation, **options) for start in starts]
    group = BodyGroup(take.world, crates)
    hop = 0.0
    for _ in range(take.steps(2 * (lane + CRATE_SIZE) / CRATE_SPEED)):
        yield
        offsets = group.centers - take.origin - level
        is_on_lane = dot(offsets, way) < lane
        if not is_on_lane.any():
            break
        heights = np.where(is_on_lane, offsets @ normal, 0)
        hop = max(hop, float(heights.max()))
        if hop > HIGHEST_HOP:
            take.mark(crates[heights.argmax()], place=Crossing(point, normal))
    return hop
