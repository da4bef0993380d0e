"""Telling a room from a solid that is inside out, by the other shapes and controls that stand in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.mesh_topology import label_shells, members_by
from jolt_assets._geometry.vectors import Floats, Floats32, Indices
from jolt_assets._geometry.winding.shells import ends_of, holds_any, is_hollow

_SMALLEST_ROOM = (1.2, 1.2, 2.2)  # m: a lift, or a corridor's width
# A thing may be sunk a little into the floor or a wall. One that sticks out farther only pokes in.
_THING_SIZE = 0.8


class Furniture:
    """The things of an asset, each as points in its frame. They are listed only once a shell might be a room."""

    def __init__(self, list_things: Callable[[], Iterable[Floats]]) -> None:
        self._list_things = list_things

    def is_in(self, corners: Floats) -> bool:
        """Return whether a shell that faces inward, in the asset's frame, is large enough for a room and furnished."""
        return bool((np.ptp(corners, axis=(0, 1)) >= _SMALLEST_ROOM).all()) and holds_any(corners, self._ends)

    @cached_property
    def _ends(self) -> Floats:
        return np.reshape([ends_of(thing, _THING_SIZE) for thing in self._list_things() if len(thing)], (-1, 6, 3))


def things_in_mesh(points: Floats, triangles: Indices) -> Iterator[Floats]:
    """Yield the corners of each separate piece of a mesh, but for those that are inside out themselves."""
    if len(triangles):
        label = label_shells(len(points), coincident_leaders(points, limits.WELD_DISTANCE)[triangles])
        pieces = (points[triangles[piece]] for piece in members_by(label, np.ones(len(label), bool)))
        yield from (corners for corners in pieces if not is_hollow(corners))


def may_be_room_sized(points: Floats32) -> bool:
    """Return whether some points span enough for a room, whichever way is up."""
    return len(points) > 0 and bool((np.sort(np.ptp(points, axis=0)) >= _SMALLEST_ROOM).all())
