"""How a mesh changed, whatever the order of its vertices and triangles."""

from __future__ import annotations

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.wording import counted, length
from jolt_assets._diff.hulls import farthest
from jolt_assets._diff.values import Reshaping, larger_or_smaller
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.compaction import compacted, used_vertices
from jolt_assets._geometry.mesh_sanitize import cyclic_keys, duplicate_triangles, small_triangles
from jolt_assets._geometry.vectors import Floats32, Indices, Mask, cross


def mesh_change(old: jcol.MeshGeometry, new: jcol.MeshGeometry) -> Reshaping | None:
    """Return how the triangles that Jolt would keep have changed, or None."""
    points, before, after = _welded_together(old, new)
    keys = cyclic_keys(np.concatenate([before, after, before[:, ::-1]]))
    old_keys, new_keys, reversed_keys = np.split(keys, [len(before), len(before) + len(after)])
    gone, come = ~_among(old_keys, new_keys), ~_among(new_keys, old_keys)
    if not (gone.any() or come.any()):
        return None
    flipped = int(_among(reversed_keys[gone], new_keys[come]).sum())
    removed, added = int(gone.sum()) - flipped, int(come.sum()) - flipped
    was_used, is_used = used_vertices(len(points), before), used_vertices(len(points), after)
    left, arrived = points[was_used & ~is_used], points[is_used & ~was_used]
    parts = [f"{counted(flipped, 'triangle')} flipped"] if flipped else []
    if removed == added and len(left) == len(arrived) > 0:
        distance = length(max(farthest(arrived, left), farthest(left, arrived)))
        parts.append(f"{counted(len(left), 'vertex', 'vertices')} moved by {'about ' * (len(left) > 1)}{distance}")
    else:
        parts += (f"{counted(n, 'triangle')} {verb}" for n, verb in ((removed, "removed"), (added, "added")) if n)
    areas = _area(points, before), _area(points, after)
    growth = larger_or_smaller(*areas)
    words = f"has {', '.join(parts)}" + (f" (area {growth})" if growth else "")
    return Reshaping(words, {"area": areas[0], "triangles": len(before)}, {"area": areas[1], "triangles": len(after)})


def _welded_together(old: jcol.MeshGeometry, new: jcol.MeshGeometry) -> tuple[Floats32, Indices, Indices]:
    """Return the vertices of both, and the sound triangles of each, in which one place has one number."""
    triangles = np.concatenate([old.triangles.astype(np.intp), new.triangles.astype(np.intp) + len(old.vertices)])
    points, triangles = compacted(np.concatenate([old.vertices, new.vertices]), triangles)
    before, after = np.split(coincident_leaders(points, limits.WELD_DISTANCE)[triangles], [len(old.triangles)])
    return points, _sound(points, before), _sound(points, after)


def _sound(points: Floats32, triangles: Indices) -> Indices:
    return triangles[~(small_triangles(points, triangles) | duplicate_triangles(triangles))]


def _among(keys: Indices, others: Indices) -> Mask:
    """Return `np.isin` for keys that do not repeat, which spares it most of its time."""
    return np.isin(keys, others, assume_unique=True)


def _area(points: Floats32, triangles: Indices) -> float:
    a, b, c = points.astype(np.float64)[triangles.T]
    return float(np.linalg.norm(cross(b - a, c - a), axis=1).sum() / 2)
