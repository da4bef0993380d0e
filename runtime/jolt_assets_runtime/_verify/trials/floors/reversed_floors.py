"""Tells a floor that faces down from what faces down by right: undersides, bases, ceilings and awnings."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from jolt_assets_runtime._verify.engine import Floats, Indices, Mask, TriangleMesh, cross, length, perpendicular, unit
from jolt_assets_runtime._verify.scenery import Scenery, Sight
from jolt_assets_runtime._verify.trials.floors.patches import Patches, find_patches

HEADROOM: Final = 1.0  # m; a floor has this much room above it, and a ceiling below it
STOREY: Final = 2.0  # m; a lower space over a ceiling is a void, not a room
NARROWEST_ROOM: Final = 2.5  # m; between the backs of walls, less is the inside of a wall or a pillar
_WIDEST_BLOCK: Final = 32.0  # m
_BEHIND_A_WALL: Final = 0.5  # m; the base of a wall that has only one side is no wider
_WALL_HEIGHT: Final = 0.75  # m, above the next few steps of a stair
_BASE_HEIGHTS: Final = (0.02, 0.25, _WALL_HEIGHT, 4.0, 8.0)  # m above a face, at which to look for the backs of walls
_LEAST_JOINED: Final = 0.4  # of a patch's rim; the long side of half a square is just more
_LEAST_WALLED: Final = 0.75  # of the directions, which leaves some for doors
_FLUSH: Final = 0.05  # m; surfaces this close count as one
_OFF_THE_FACE: Final = 0.005  # m
_FIRST_REACH: Final = 16.0  # m
_DIRECTIONS: Final = 12
_MOST_FACES: Final = 1024
_SPOTS_PER_SQUARE_METRE: Final = 16
_MOST_SPOTS: Final = 256  # by area, beside the one on each face
_VOTERS: Final = 16  # of the spots of a patch
# A triangle's centre often lies on a seam of the surface above it. This point, by its corners' weights, does not.
SPOT: Final = np.array([0.3, 0.33, 0.37])
_SCATTER: Final = np.array([0.7548776662, 0.5698402910])  # multiples of these fill the unit square evenly


def spread(triangles: Indices, areas: Floats, most: int) -> Indices:
    """Return at most so many of the triangles, evenly through their area."""
    return triangles if len(triangles) <= most else np.unique(_by_area(triangles, areas, most))


def _by_area(triangles: Indices, areas: Floats, count: int) -> Indices:
    total = areas[triangles].cumsum()
    chosen: Indices = triangles[total.searchsorted((np.arange(count) + 0.5) / count * total[-1])]
    return chosen


def reversed_floors(
    scenery: Scenery, up: Floats, mesh: TriangleMesh, areas: Floats, faces_down: Mask
) -> tuple[Indices, Floats]:
    """Return, in order, the triangles that face down where a player would expect floor, and a point on each."""
    if not faces_down.any() or not len((patches := find_patches(mesh, faces_down)).faces):
        return np.zeros(0, np.intp), np.zeros((0, 3))
    faces, points = _spots(mesh, areas, patches)
    is_floor = _Survey(scenery, up, mesh, patches).is_floor(faces, points)
    faces, firsts = np.unique(faces[is_floor], return_index=True)
    return faces, points[is_floor][firsts]


def _spots(mesh: TriangleMesh, areas: Floats, patches: Patches) -> tuple[Indices, Floats]:
    """Return a spot on each face, and more by area, since only a part of a large face may lie open."""
    against = np.unique(patches.rim[patches.is_against] // 3)
    each = np.union1d(spread(patches.faces, areas, _MOST_FACES), spread(against, areas, _MOST_FACES))
    count = math.ceil(min(areas[patches.faces].sum() * _SPOTS_PER_SQUARE_METRE, _MOST_SPOTS))
    cuts = np.sort((np.arange(1, count + 1)[:, None] * _SCATTER) % 1, axis=1)
    weights = np.concatenate([np.tile(SPOT, (len(each), 1)), np.diff(cuts, prepend=0, append=1)])
    faces = np.concatenate([each, _by_area(patches.faces, areas, count)])
    return faces, np.einsum("ni,nij->nj", weights, mesh.corners(faces))


class _Survey:
    """Looks around from the patches of one mesh, to decide which are floor."""

    def __init__(self, scenery: Scenery, up: Floats, mesh: TriangleMesh, patches: Patches) -> None:
        self._scenery = scenery
        self._up = up
        self._mesh = mesh
        self._patches = patches
        self._level = np.array([perpendicular(up), cross(up, perpendicular(up))])
        angles = (np.arange(_DIRECTIONS) + 0.01) * math.tau / _DIRECTIONS  # never quite along a wall
        self._compass = np.column_stack([np.cos(angles), np.sin(angles)]) @ self._level

    def is_floor(self, faces: Indices, points: Floats) -> Mask:
        """Return which spots are on floor. Each test is made only on those that the cheaper ones leave."""
        scenery = self._scenery
        up = self._up
        is_floor = np.zeros(len(points), bool)
        starts = points + _OFF_THE_FACE * up
        spots = np.flatnonzero(np.isinf(scenery.look(starts, up, HEADROOM).clear))
        drop = scenery.look_far(starts[spots], -up, 2 * STOREY, for_front=True).front
        spots, drop = spots[drop > _FLUSH], drop[drop > _FLUSH]
        if not len(spots):
            return is_floor
        points = points[spots]
        labels = self._patches.label[faces[spots]]
        above = scenery.look_far(starts[spots], up, _FIRST_REACH)

        is_overhead = np.where(np.isfinite(drop), drop, points @ up - self._ground()) >= HEADROOM
        found = np.isinf(above.back) & ~is_overhead
        found |= np.isin(labels, self._joined_to_floor(labels[~found]))
        roomy = _voters(labels, ~found & (above.clear >= STOREY))
        found[roomy] = _majority(labels[roomy], self._is_in_a_room(points[roomy], labels[roomy]))

        voters = _voters(labels, found)
        is_base = self._is_behind_walls(points[voters], above.clear[voters])
        is_base |= self._is_sealed_in(points[voters], labels[voters])
        is_floor[spots[voters]] = ~is_base & ~_majority(labels[voters], is_base)
        return is_floor

    def _ground(self) -> float:
        """Return the height of the ground that a piece would stand on. What is below the origin is sunk into it."""
        low, high = self._mesh.bounds
        return max(self._scenery.lowest_near(low - _FLUSH, high + _FLUSH, self._up), 0.0)

    def _joined_to_floor(self, labels: Indices) -> Indices:
        """Return those of the patches that are a gap in a surface which faces the other way."""
        patches = self._patches
        asked = np.isin(patches.label[patches.rim // 3], labels)
        faces, corner = np.divmod(patches.rim[asked], 3)
        starts, ends = (self._mesh.vertices[self._mesh.triangles[faces, (corner + step) % 3]] for step in (0, 1))
        is_joined = patches.is_against[asked]
        is_loose = patches.is_loose[asked]
        outward = unit(cross(ends - starts, self._mesh.normals[faces]))
        is_joined[is_loose] = self._goes_on_as_floor((0.47 * starts + 0.53 * ends)[is_loose], outward[is_loose])
        sides = length(ends - starts)
        return np.flatnonzero(np.bincount(patches.label[faces], sides * (is_joined - _LEAST_JOINED)) > 0)

    def _goes_on_as_floor(self, rim: Floats, outward: Floats) -> Mask:
        """Return where a bare floor lies just beyond a rim: one that has no wall at its edge, and no underside."""
        look = self._scenery.look
        step = _FLUSH * self._up
        goes_on: Mask = np.isfinite(look(rim + _FLUSH * outward + step, -self._up, 2 * _FLUSH).front)
        rim, outward = rim[goes_on], outward[goes_on]
        is_bare = np.isinf(look(rim + _FLUSH * outward - step, self._up, 2 * _FLUSH).front)
        for side in (step, -step):
            is_bare &= np.isinf(look(rim - _FLUSH * outward + side, outward, 2 * _FLUSH).clear)
        goes_on[goes_on] = is_bare
        return goes_on

    def _is_in_a_room(self, points: Floats, labels: Indices) -> Mask:
        """Return which spots are faced by walls a storey high, which stand on their patch or at its edge."""
        faces = self._patches.faces
        corners = self._mesh.corners(faces) @ self._level.T
        low, high = np.full((2, len(self._mesh.triangles), 2), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(low, self._patches.label[faces], corners.min(axis=1))
        np.maximum.at(high, self._patches.label[faces], corners.max(axis=1))
        ways = self._compass @ self._level.T
        places = (points @ self._level.T)[:, None]
        edges = np.where(ways > 0, high[labels, None] + _BEHIND_A_WALL, low[labels, None] - _BEHIND_A_WALL)
        sight = self._look_around(points + (STOREY - _FLUSH) * self._up, ((edges - places) / ways).min(axis=2))
        is_walled: Mask = (sight.front < sight.back).mean(axis=1) >= _LEAST_WALLED
        return is_walled

    def _is_behind_walls(self, points: Floats, headroom: Floats) -> Mask:
        """Return which spots are inside a wall, a pillar or a tower that has no top."""
        is_inside = np.zeros(len(points), bool)
        for height in _BASE_HEIGHTS:
            asked = ~is_inside & (headroom > height)
            widest = max(NARROWEST_ROOM, height)
            backs = self._look_around(points[asked] + height * self._up, widest).back
            is_inside[asked] = (backs + np.roll(backs, _DIRECTIONS // 2, axis=1)).min(axis=1) < widest
            if height == _WALL_HEIGHT:
                is_inside[asked] |= backs.min(axis=1) < _BEHIND_A_WALL
        return is_inside

    def _is_sealed_in(self, points: Floats, labels: Indices) -> Mask:
        """Return which spots are in a block of any width: from all over their patch, only backs of walls are seen.

        A room that is inside out has a door.
        """
        sight = self._look_around(points + _WALL_HEIGHT * self._up, _WIDEST_BLOCK)
        sees_more = ~(sight.back < sight.front).all(axis=1)
        return ~np.isin(labels, labels[sees_more])

    def _look_around(self, points: Floats, reach: Floats | float) -> Sight:
        """Return the walls that each point sees, with a column for each direction."""
        table = len(points), _DIRECTIONS
        starts = points.repeat(_DIRECTIONS, axis=0)
        ways = np.tile(self._compass, (len(points), 1))
        sight = self._scenery.look(starts, ways, np.broadcast_to(reach, table).ravel(), walls_by=self._up)
        return Sight(sight.front.reshape(table), sight.back.reshape(table))


def _voters(labels: Indices, among: Mask) -> Indices:
    """Return, in order, a few of these spots from all over each patch."""
    spots = np.flatnonzero(among)
    spots = spots[np.lexsort((spots * _SCATTER[0] % 1, labels[spots]))]
    rank = np.arange(len(spots)) - labels[spots].searchsorted(labels[spots])
    return np.sort(spots[rank < _VOTERS])


def _majority(labels: Indices, votes: Mask) -> Mask:
    """Return, for each spot, whether most spots of its patch vote yes."""
    carried: Mask = np.bincount(labels, votes - 0.5)[labels] > 0
    return carried
