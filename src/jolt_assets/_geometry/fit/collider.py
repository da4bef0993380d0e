"""A set of collider shapes, ready to be asked about points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.spatial import ConvexHull, KDTree, QhullError

from jolt_assets._base import limits
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.fit.inputs import Shape, TriangleMesh
from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid, Solid
from jolt_assets._geometry.fit.surface import lengths
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mesh_topology import find_edges, two_sided_triangles
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats, Indices, Mask, cross, dot

_PAIRS_AT_ONCE = 20_000


class Collider:
    """Shapes, moved into `frame`. A convex shape is solid, and so is a closed mesh."""

    def __init__(self, shapes: Sequence[Shape], frame: Frame) -> None:
        self.solids: dict[int, Solid] = {}
        """The convex shapes, by their index."""
        self._meshes: list[_Mesh] = []
        grounds = (shape for shape in shapes if isinstance(shape, TriangleMesh) and shape.is_ground)
        self._grounds = [frame.inverse() @ shape.frame for shape in grounds]
        surfaces = []
        for index, shape in enumerate(shapes):
            part = _part(replace(shape, frame=frame.inverse() @ shape.frame))
            if isinstance(part, Solid):
                self.solids[index] = part
            else:
                self._meshes.append(part)
            surfaces.append(part.vertices[part.triangles])
        self.corners: Floats = np.concatenate([np.empty((0, 3, 3)), *surfaces])
        """The triangles of all the shapes."""
        self.shape_of: Indices = np.repeat(np.arange(len(shapes)), [len(surface) for surface in surfaces])
        """For each triangle, the index of its shape."""
        self._solid_bounds = np.reshape([(solid.low, solid.high) for solid in self.solids.values()], (-1, 2, 3))
        self.has_meshes = bool(self._meshes)

    def nearest_solids(self, points: Floats, limit: float) -> tuple[Floats, Indices]:
        """Return each point's distance from the convex shapes, and the nearest. Beyond `limit`, infinity and -1."""
        distances, shapes = np.full(len(points), np.inf), np.full(len(points), -1)
        # A tree pays for itself only among a level's many shapes.
        tree = KDTree(points, balanced_tree=False) if len(self.solids) > limits.MAX_SHAPES_PER_BODY else None
        low, high = points.min(axis=0, initial=np.inf) - limit, points.max(axis=0, initial=-np.inf) + limit
        is_within_reach = ((self._solid_bounds[:, 0] <= high) & (self._solid_bounds[:, 1] >= low)).all(axis=1)
        for index, solid in compress(self.solids.items(), is_within_reach.tolist()):
            if tree is None:
                near = np.flatnonzero(distances > 0)
            else:
                reach = float((solid.high - solid.low).max()) / 2 + limit
                near = np.array(tree.query_ball_point((solid.low + solid.high) / 2, reach, p=np.inf), np.intp)
            found = solid.distances(points.take(near, axis=0), limit)
            is_nearer = (found < distances[near]) & (found <= limit)
            distances[near[is_nearer]], shapes[near[is_nearer]] = found[is_nearer], index
        return distances, shapes

    def solids_hold(self, points: Floats) -> Mask:
        """Return which points are inside a convex shape."""
        return self.nearest_solids(points, 0.0)[1] >= 0

    def meshes_hold(self, points: Floats) -> Mask:
        """Return which points are inside a closed mesh, or below a plane."""
        is_held = np.zeros(len(points), bool)
        for ground in self._grounds:
            is_held |= (points - ground.position) @ ground.axes[:, 2] < 0
        for mesh in self._meshes:
            is_within = ((points > mesh.low) & (points < mesh.high)).all(axis=1)
            asked = np.flatnonzero(is_within & ~is_held)
            if len(asked) and mesh.is_closed:
                is_held[asked] = mesh.windings(points[asked]) > 0
        return is_held


class _Mesh:
    def __init__(self, vertices: Floats, triangles: Indices) -> None:
        self.vertices = vertices
        self.triangles = triangles
        self.low = vertices.min(axis=0, initial=np.inf)
        self.high = vertices.max(axis=0, initial=-np.inf)

    @cached_property
    def is_closed(self) -> bool:
        welded = coincident_leaders(self.vertices, limits.WELD_DISTANCE)[self.triangles]
        welded = welded[~two_sided_triangles(welded)]
        return len(welded) > 0 and not len(find_edges(welded).open)

    def windings(self, points: Floats) -> Indices:
        """Return how often a ray up from each point leaves the mesh, less how often it enters."""
        windings = np.zeros(len(points), np.intp)
        # The nudge keeps the rays off the edges of a model that is built on a grid.
        points = points + 1e-7 * lengths(self.high - self.low) * np.array([0.7548, 0.5698, 0])
        pending = [(np.arange(len(points)), self.vertices[self.triangles])]
        while pending:
            asked, corners = pending.pop()
            low, high = points[asked, :2].min(axis=0), points[asked, :2].max(axis=0)
            corners = corners[((corners[..., :2].max(axis=1) >= low) & (corners[..., :2].min(axis=1) <= high)).all(1)]
            if len(asked) > 1 and len(asked) * len(corners) > _PAIRS_AT_ONCE:
                ordered = asked[np.argsort(points[asked, (high - low).argmax()], kind="stable")]
                pending += [(half, corners) for half in np.array_split(ordered, 2)]
                continue
            a, b, c = (corners[None, :, corner] - points[asked, None] for corner in range(3))
            across = cross(a, b)
            turns = np.sign(across[..., 2]) + np.sign(cross(b, c)[..., 2]) + np.sign(cross(c, a)[..., 2])
            is_hit = (np.abs(turns) == 3) & (dot(across, c) * turns > 0)
            windings[asked] = np.where(is_hit, np.sign(turns), 0).sum(axis=1)
        return windings


def _part(shape: Shape) -> Solid | _Mesh:
    if isinstance(shape, Primitive):
        return PrimitiveSolid(shape)
    local = shape.vertices if isinstance(shape, TriangleMesh) else shape.points
    points = np.asarray(local, np.float64).reshape(-1, 3) @ shape.frame.axes.T + shape.frame.position
    if isinstance(shape, TriangleMesh):
        return _Mesh(points, np.asarray(shape.triangles, np.intp).reshape(-1, 3))
    if len(points) < 4:
        return _Mesh(points, np.arange(3 if len(points) == 3 else 0).reshape(-1, 3))
    try:
        return HullSolid(points)
    except QhullError:  # a flat hull is only a surface
        return _Mesh(points, ConvexHull(points, qhull_options="QJ").simplices.astype(np.intp))
