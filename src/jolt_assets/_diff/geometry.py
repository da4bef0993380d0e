"""How a hull, a mesh or a height field changed, whatever the order of its arrays."""

from __future__ import annotations

import numpy as np

from jolt_assets import jcol
from jolt_assets._base.errors import InputError
from jolt_assets._base.wording import counted, length
from jolt_assets._diff.hulls import hull_change
from jolt_assets._diff.meshes import mesh_change
from jolt_assets._diff.values import FLOAT32_NOISE, Reshaping, from_to
from jolt_assets._format.shape_geometry import shape_type
from jolt_assets._geometry.vectors import Floats32

NOT_VALID = Reshaping("changed, and on one side it is not valid", {}, {})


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
    arrays = zip(vars(old).values(), vars(new).values(), strict=True)
    if type(old) is type(new) and all(np.array_equal(*pair, equal_nan=True) for pair in arrays):
        return None
    if not (_is_measurable(old) and _is_measurable(new)):
        return NOT_VALID
    match old, new:
        case jcol.ConvexGeometry(), jcol.ConvexGeometry():
            return hull_change(old.points, new.points)
        case jcol.MeshGeometry(), jcol.MeshGeometry():
            return mesh_change(old, new)
        case jcol.HeightFieldGeometry(), jcol.HeightFieldGeometry():
            return _height_field_change(old, new)
    return Reshaping(f"became a {shape_type(new)}", {"type": shape_type(old)}, {"type": shape_type(new)})


def _coordinates(geometry: jcol.Geometry) -> Floats32:
    if isinstance(geometry, jcol.HeightFieldGeometry):
        return geometry.heights.reshape(-1, 1)
    return geometry.points if isinstance(geometry, jcol.ConvexGeometry) else geometry.vertices


def _is_measurable(geometry: jcol.Geometry) -> bool:
    values = _coordinates(geometry)
    if isinstance(geometry, jcol.MeshGeometry) and not (
        geometry.triangles.size and geometry.triangles.max() < len(values)
    ):
        return False
    return bool(len(values) and np.isfinite(values).all())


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
