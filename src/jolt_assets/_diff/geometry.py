"""How a hull, a mesh or a height field changed, whatever the order of its arrays."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.wording import counted, length
from jolt_assets._diff.values import FLOAT32_NOISE, from_to, larger_or_smaller
from jolt_assets._format.shape_geometry import shape_type
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.hull import find_seed
from jolt_assets._geometry.mesh_sanitize import cyclic_keys, small_triangles
from jolt_assets._geometry.vectors import Floats, Floats32, Indices, cross

_BLOCK = 256  # points to measure against all the faces of a hull at once


class Reshaping(NamedTuple):
    """A change of geometry: the words that follow the shape's name, and some measures of each side."""

    words: str
    old: dict[str, Any]
    new: dict[str, Any]


def decoded(content: bytes, label: str) -> jcol.Geometry:
    """Return a buffer's geometry. Raises InputError if it is damaged."""
    try:
        return jcol.decode(content)
    except jcol.JcolError as error:
        raise InputError(error.code, error.message, label) from None


def joined(pieces: list[jcol.Geometry]) -> jcol.Geometry:
    """Return the pieces of a mesh as one, or else the only piece."""
    meshes = [piece for piece in pieces if isinstance(piece, jcol.MeshGeometry)]
    if len(meshes) < 2:
        return pieces[0]
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]
    return jcol.MeshGeometry(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))


def bounds(geometry: jcol.Geometry | None) -> list[float]:
    """Return the least and greatest coordinates, which cooking seldom changes."""
    if geometry is None:
        return []
    values = _coordinates(geometry)
    return [*values.min(axis=0).tolist(), *values.max(axis=0).tolist()] if len(values) else []


def reshaping(old: jcol.Geometry, new: jcol.Geometry) -> Reshaping | None:
    """Return how some geometry changed, or None if Jolt would build the same shape."""
    if type(old) is not type(new):
        return Reshaping(f"became a {shape_type(new)}", {"type": shape_type(old)}, {"type": shape_type(new)})
    if all(np.array_equal(array, vars(new)[name], equal_nan=True) for name, array in vars(old).items()):
        return None
    if not (_is_measurable(old) and _is_measurable(new)):
        return Reshaping("changed, and on one side it is not valid", {}, {})
    match old, new:
        case jcol.ConvexGeometry(), jcol.ConvexGeometry():
            return _hull_change(old.points, new.points)
        case jcol.MeshGeometry(), jcol.MeshGeometry():
            return _mesh_change(old, new)
    assert isinstance(old, jcol.HeightFieldGeometry) and isinstance(new, jcol.HeightFieldGeometry)
    return _height_field_change(old, new)


def hull_gap(old: Floats, new: Floats) -> float:
    """Return about how far apart the hulls of two sets of points are, or 0 if only rounding parts them."""
    gap = max(_outside(old, new), _outside(new, old))
    return gap if gap > 2 * FLOAT32_NOISE * max(np.abs(old).max(), np.abs(new).max()) else 0.0


def hull_volume(geometry: jcol.Geometry | None) -> float:
    """Return the volume of a hull, or 0 for anything else."""
    hull = isinstance(geometry, jcol.ConvexGeometry) and _hull(geometry.points.astype(np.float64))
    return float(hull.volume) if hull else 0.0


def _coordinates(geometry: jcol.Geometry) -> Floats32:
    if isinstance(geometry, jcol.HeightFieldGeometry):
        return geometry.heights.reshape(-1, 1)
    return geometry.points if isinstance(geometry, jcol.ConvexGeometry) else geometry.vertices


def _is_measurable(geometry: jcol.Geometry) -> bool:
    values = _coordinates(geometry)
    if isinstance(geometry, jcol.MeshGeometry) and geometry.triangles.max(initial=0) >= len(values):
        return False
    return bool(len(values) and np.isfinite(values).all())


def _hull(points: Floats) -> Any:
    """Return Qhull's hull of some points, or None if they enclose nothing."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return ConvexHull(points) if len(points) > 3 and np.isfinite(points).all() else None
    except QhullError:
        return None


def _outside(points: Floats, others: Floats) -> float:
    """Return how far the farthest point lies above a face of the others' hull."""
    centre = others.mean(axis=0)
    if not (hull := _hull(others - centre)):
        return _farthest(points, others)
    normals, offsets = hull.equations[:, :3].T, hull.equations[:, 3]
    blocks = (points[start : start + _BLOCK] - centre for start in range(0, len(points), _BLOCK))
    return max(float((block @ normals + offsets).max()) for block in blocks)


def _farthest(points: Floats | Floats32, others: Floats | Floats32) -> float:
    from scipy.spatial import KDTree

    return float(np.max(KDTree(others).query(points)[0]))


def _hull_change(old: Floats32, new: Floats32) -> Reshaping | None:
    before, after = _corners(old), _corners(new)
    if not (gap := hull_gap(before, after)) or _is_reduction(old, before, after) or _is_reduction(new, after, before):
        return None
    volumes = hull_volume(jcol.ConvexGeometry(before)), hull_volume(jcol.ConvexGeometry(after))
    words = larger_or_smaller(*volumes) or f"reshaped by about {length(gap)}"
    return Reshaping(
        words, {"volume": volumes[0], "vertices": len(before)}, {"volume": volumes[1], "vertices": len(after)}
    )


def _corners(points: Floats32) -> Floats:
    exact = points.astype(np.float64)
    hull = _hull(exact - exact.mean(axis=0))
    corners: Floats = exact[hull.vertices] if hull else exact
    return corners


def _is_reduction(points: Floats32, corners: Floats, other: Floats) -> bool:
    """Return whether a hull with more vertices than Jolt keeps is cut down to the other by cooking."""
    from jolt_assets._cook.hull import cook_hull

    if not len(corners) > limits.MAX_HULL_VERTICES >= len(other) or find_seed(points).flaw:
        return False
    return not hull_gap(cook_hull(points).points.astype(np.float64), other)


def _mesh_change(old: jcol.MeshGeometry, new: jcol.MeshGeometry) -> Reshaping | None:
    # Welding the two together gives each place one number, in both.
    corners = [mesh.vertices[np.unique(mesh.triangles)] for mesh in (old, new)]
    points = np.concatenate(corners)
    leaders = coincident_leaders(points, limits.WELD_DISTANCE)
    before = _faces(points, leaders[: len(corners[0])], old)
    after = _faces(points, leaders[len(corners[0]) :], new)
    old_keys, new_keys, reversed_keys = np.split(
        cyclic_keys(np.concatenate([before, after, before[:, ::-1]])), [len(before), len(before) + len(after)]
    )
    gone, come = ~np.isin(old_keys, new_keys), ~np.isin(new_keys, old_keys)
    if not (gone.any() or come.any()):
        return None
    flipped = int(np.isin(reversed_keys[gone], new_keys[come]).sum())
    removed, added = int(gone.sum()) - flipped, int(come.sum()) - flipped
    left, arrived = np.setdiff1d(before, after), np.setdiff1d(after, before)
    parts = [f"{counted(flipped, 'triangle')} flipped"] if flipped else []
    if removed == added and len(left) == len(arrived) > 0:
        distance = length(max(_farthest(points[arrived], points[left]), _farthest(points[left], points[arrived])))
        parts.append(f"{counted(len(left), 'vertex', 'vertices')} moved by {'about ' * (len(left) > 1)}{distance}")
    else:
        parts += (f"{counted(n, 'triangle')} {verb}" for n, verb in ((removed, "removed"), (added, "added")) if n)
    areas = _area(points, before), _area(points, after)
    growth = larger_or_smaller(*areas)
    words = f"has {', '.join(parts)}" + (f" (area {growth})" if growth else "")
    return Reshaping(words, {"area": areas[0], "triangles": len(before)}, {"area": areas[1], "triangles": len(after)})


def _faces(points: Floats32, numbers: Indices, mesh: jcol.MeshGeometry) -> Indices:
    """Return the triangles that Jolt would keep, by the `numbers` of the vertices that the mesh uses."""
    number_of = np.zeros(len(mesh.vertices), np.intp)
    number_of[np.unique(mesh.triangles)] = numbers
    triangles = number_of[mesh.triangles]
    triangles = triangles[~small_triangles(points, triangles)]
    kept: Indices = triangles[np.unique(cyclic_keys(triangles), return_index=True)[1]]
    return kept


def _area(points: Floats32, triangles: Indices) -> float:
    a, b, c = points.astype(np.float64)[triangles.T]
    return float(np.linalg.norm(cross(b - a, c - a), axis=1).sum() / 2)


def _height_field_change(old: jcol.HeightFieldGeometry, new: jcol.HeightFieldGeometry) -> Reshaping | None:
    parts = []
    if not np.allclose(old.cell_size, new.cell_size, FLOAT32_NOISE, 0):
        parts.append(f"cell_size {from_to(old.cell_size, new.cell_size, ' m')}")
    if old.heights.shape != new.heights.shape:
        parts.append(f"{len(old.heights)} → {len(new.heights)} samples on a side")
    else:
        holes = (("opened", new.holes & ~old.holes), ("closed", old.holes & ~new.holes))
        parts += (f"{counted(int(mask.sum()), 'hole')} {verb}" for verb, mask in holes if mask.any())
        before, after = (field.heights[~(old.holes | new.holes)].astype(np.float64) for field in (old, new))
        if len(steps := np.abs(after - before)[~np.isclose(before, after, FLOAT32_NOISE, FLOAT32_NOISE)]):
            parts.append(f"{counted(len(steps), 'height')} moved by {'up to ' * (len(steps) > 1)}{length(steps.max())}")
    old_measures, new_measures = (
        {"sample_count": len(field.heights), "cell_size": list(field.cell_size), "holes": int(field.holes.sum())}
        for field in (old, new)
    )
    return Reshaping(f"has {', '.join(parts)}", old_measures, new_measures) if parts else None
