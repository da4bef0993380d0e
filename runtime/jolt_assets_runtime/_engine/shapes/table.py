"""The parts of all the shapes in a world, packed into arrays so that any mix of them collides in one batch."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jolt_assets_runtime._engine.arrays import make_room, with_room
from jolt_assets_runtime._engine.constants import MAX_FACE_CORNERS
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, length
from jolt_assets_runtime._engine.shapes.parts import Polytope, Round
from jolt_assets_runtime._engine.shapes.shape import Part, Shape
from jolt_assets_runtime._engine.shapes.triangles import TriangleMesh


class _Pool:
    """An array that is only appended to."""

    def __init__(self, *shape: int, dtype: type = np.float64) -> None:
        self.rows: NDArray[Any] = np.zeros((0, *shape), dtype)
        self._used = 0

    def add(self, values: ArrayLike) -> tuple[int, int]:
        """Append rows, and return the first row and the number of rows."""
        added = np.asarray(values)
        first = self._used
        self._used += len(added)
        self.rows = with_room(self.rows, self._used)
        self.rows[first : self._used] = added
        return first, len(added)


class PartTable:
    """The parts of all shapes, one a row. A *span* is a first row and a count in one of the pools."""

    def __init__(self) -> None:
        self._users: Counter[Shape] = Counter()
        self._clear()

    def _clear(self) -> None:
        self.first_part: dict[Shape, int] = {}
        self.parts: list[Part] = []
        self.points = _Pool(3)
        self.planes = _Pool(4)
        self.polygons = _Pool(2, dtype=np.intp)
        """For each plane, the span of its corners in `points`."""

        self.is_mesh: Mask = np.zeros(0, bool)
        self.is_plane: Mask = np.zeros(0, bool)
        self.is_round: Mask = np.zeros(0, bool)
        self.is_ball: Mask = np.zeros(0, bool)
        self.box_center: Floats = np.zeros((0, 3))
        self.box_extent: Floats = np.zeros((0, 3))
        self.center: Floats = np.zeros((0, 3))
        self.margin: Floats = np.zeros(0)
        self.outer_radius: Floats = np.zeros(0)
        """The radius of a ball about the centre of its box that holds the part."""
        self.outer_span: Indices = np.zeros((0, 2), np.intp)
        self.core_span: Indices = np.zeros((0, 2), np.intp)
        self.plane_span: Indices = np.zeros((0, 2), np.intp)
        self.frame: Floats = np.zeros((0, 3, 3))
        self.radii: Floats = np.zeros((0, 2, 2))
        """The radii, as [part, end, ball or disc]. Zero for a polytope."""

    def acquire(self, shape: Shape) -> None:
        self._users[shape] += 1
        if shape not in self.first_part:
            self._add_shape(shape)

    def release(self, shape: Shape) -> bool:
        """Give up one use of a shape. Return whether the table was packed again, which moves every shape's parts."""
        self._users[shape] -= 1
        if not self._users[shape]:
            del self._users[shape]
        if len(self.first_part) <= 2 * len(self._users):
            return False
        self._clear()
        for kept in self._users:
            self._add_shape(kept)
        return True

    def _add_shape(self, shape: Shape) -> None:
        self.first_part[shape] = len(self.parts)
        if (needed := len(self.parts) + len(shape._parts)) > len(self.margin):
            make_room(self, needed)
        for part in shape._parts:
            self._add_part(part)

    def _add_part(self, part: Part) -> None:
        row = len(self.parts)
        low, high = part.bounds
        self.parts.append(part)
        self.box_center[row], self.box_extent[row] = (low + high) / 2, (high - low) / 2
        if isinstance(part, TriangleMesh):
            self.is_mesh[row] = True
            self.outer_radius[row] = np.inf
            return
        self.center[row] = part.center
        self.margin[row] = part.margin
        self.outer_span[row], self.core_span[row] = self.points.add(part.points), self.points.add(part.core)
        spokes = length(part.points - self.box_center[row])
        if isinstance(part, Round):
            self.outer_radius[row] = (np.hypot(spokes, part.discs) + part.balls).max()
            self.is_round[row] = True
            self.is_ball[row] = not part.discs.any() and np.array_equal(*part.points)
            self.frame[row] = part.frame
            self.radii[row] = np.column_stack([part.balls, part.discs])
        else:
            self.outer_radius[row] = spokes.max()
            self.is_plane[row] = part.is_plane
            self.plane_span[row] = self.planes.add(part.planes)
            self._add_polygons(part)

    def _add_polygons(self, part: Polytope) -> None:
        thinned = [face[:: -(-len(face) // MAX_FACE_CORNERS)] for face in part.faces]
        counts = np.array([len(face) for face in thinned])
        first, _ = self.points.add(part.points[[corner for face in thinned for corner in face]])
        self.polygons.add(np.column_stack([first + counts.cumsum() - counts, counts]))
