"""Closed shells that face inward: solids that are inside out, cavities and rooms."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.mesh_topology import measure_triangles, members_by, total_by
from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross, dot
from jolt_assets._geometry.winding.surface import Surface

# Furniture touches the floor and the walls, so its ends are tried a little nearer its middle.
_FURNITURE_SIZE = 0.99

RoomTest: TypeAlias = Callable[[Floats], bool]
"""Tells whether a shell that faces inward, as (n, 3, 3) corners, is furnished with things from outside its mesh."""


def inward_shells(surface: Surface, is_room: RoomTest | None = None) -> tuple[Mask, Mask]:
    """Return which triangles are in a closed shell that faces inward and is no cavity, and which in a furnished one."""
    label, _, _, closed = surface.shells
    rooms = np.zeros(len(label), bool)
    if not closed.any():
        return rooms, rooms
    sound = closed & ~surface.is_mixed
    volumes = total_by(label, measure_triangles(surface.points, surface.triangles, label)[1])
    inward = sound & (volumes < 0)
    if not inward.any() or (inward.all() and is_room is None):
        return inward, rooms

    solids = _Walls(surface.corners[sound & ~inward])
    for shell in members_by(label, inward):
        inward[shell] = not solids.hold(ends_of(surface.corners[shell]))
    # The parts of a model that is inside out as a whole all face inward, and furnish nothing.
    things = [surface.corners[thing] for thing in members_by(label, ~(closed & (volumes < 0)))]
    furniture = np.array([ends_of(thing, _FURNITURE_SIZE) for thing in things if not is_hollow(thing)]).reshape(
        -1, 6, 3
    )
    for shell in members_by(label, inward):
        corners = surface.corners[shell]
        rooms[shell] = holds_any(corners, furniture) or (is_room is not None and is_room(corners))
    return inward, rooms


def holds_any(corners: Floats, things: Floats) -> bool:
    """Return whether a closed shell that faces inward holds one of some things, given by their (n, 6, 3) ends."""
    within = ((things >= corners.min(axis=(0, 1))) & (things <= corners.max(axis=(0, 1)))).all(axis=(1, 2))
    return bool(within.any()) and any(map(_Walls(corners[:, ::-1]).hold, things[within]))


def ends_of(corners: Floats, size: float = 1.0) -> Floats:
    """Return the six of some points or corners that reach farthest along the axes, scaled about their middle."""
    points = corners.reshape(-1, 3)
    ends: Floats = points[np.concatenate([points.argmin(axis=0), points.argmax(axis=0)])]
    scaled: Floats = ends + (1 - size) * (points.mean(axis=0) - ends)
    return scaled


def is_hollow(corners: Floats) -> bool:
    """Return whether a surface, which may be open, mostly faces its own middle."""
    a, b, c = (corners - corners.mean(axis=(0, 1))).transpose(1, 0, 2)
    normals = cross(b - a, c - a)
    return bool(dot(a, normals).sum() < -limits.WELD_DISTANCE * np.sqrt(dot(normals, normals)).sum())


class _Walls:
    """The (n, 3, 3) triangles of closed shells that face outward."""

    def __init__(self, corners: Floats) -> None:
        self._corners = corners
        self._low = corners.min(axis=1)
        self._high = corners.max(axis=1)

    def hold(self, points: Floats) -> bool:
        """Return whether all the points are inside."""
        return all(map(self._is_inside, points))

    def _is_inside(self, point: Floats) -> bool:
        """Return whether a ray along +Z from the point leaves more walls than it enters."""
        # The nudge keeps the ray off the edges of a mesh that is laid out on a grid.
        x, y, z = point + limits.WELD_DISTANCE * np.array([0.0137, 0.0291, 1.0])
        near: Indices = np.flatnonzero((self._low[:, 0] <= x) & (x <= self._high[:, 0]))
        near = near[(self._low[near, 1] <= y) & (y <= self._high[near, 1])]
        corners = self._corners[near] - (x, y, z)
        weights = cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])[..., 2]
        facing = (weights > 0).all(axis=1).astype(int) - (weights < 0).all(axis=1)
        above = facing * dot(weights, corners[..., 2]) > 0
        return bool(facing[above].sum() > 0)
