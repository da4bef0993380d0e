"""Read and write `.jcol` buffers, each of which holds one shape's geometry. The layout is in docs/jcol.md.

Reading checks the container: signature, layout, counts and checksum. Whether Jolt would take the
geometry (finite numbers, indices in range, a hull with volume) is for `jolt_assets.validate` to say.
"""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import FileTooLargeError, StrPath, read_bounded, reason
from jolt_assets._base.jcol_container import HEADER, LAYOUT, SIGNATURE, JcolError, Kind, check_container, too_large
from jolt_assets._base.writing.guard import Guard, Output
from jolt_assets._base.writing.kinds import any_buffer

__all__ = [
    "ConvexGeometry",
    "Geometry",
    "HeightFieldGeometry",
    "JcolError",
    "MeshGeometry",
    "decode",
    "encode",
    "read",
    "write",
]

_Scalar = TypeVar("_Scalar", bound=np.generic)


@dataclass(frozen=True, eq=False, init=False)
class ConvexGeometry:
    """The points of a convex hull."""

    points: NDArray[np.float32]
    """An (n, 3) array of positions, in metres."""

    def __init__(self, points: ArrayLike) -> None:
        object.__setattr__(self, "points", _triples(_float32(points, "points"), "points"))


@dataclass(frozen=True, eq=False, init=False)
class MeshGeometry:
    """Indexed triangles."""

    vertices: NDArray[np.float32]
    """An (n, 3) array of positions, in metres."""
    triangles: NDArray[np.uint32]
    """An (m, 3) array of vertex indices, counter-clockwise seen from the front."""

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        object.__setattr__(self, "vertices", _triples(_float32(vertices, "vertices"), "vertices"))
        object.__setattr__(self, "triangles", _triples(_uint32(triangles), "triangles"))


@dataclass(frozen=True, eq=False, init=False)
class HeightFieldGeometry:
    """A square grid of heights."""

    heights: NDArray[np.float32]
    """An (n, n) array of heights in metres, indexed [y, x]. A hole is the greatest float32."""
    cell_size: tuple[float, float]
    """The distance between samples along X and Y, in metres."""

    def __init__(self, heights: ArrayLike, cell_size: ArrayLike) -> None:
        grid = _float32(heights, "heights")
        cell = _float32(cell_size, "cell_size")
        if grid.ndim != 2 or grid.shape[0] != grid.shape[1]:
            raise _bad_geometry(f"heights must be a square grid, not of shape {grid.shape}")
        if cell.shape != (2,):
            raise _bad_geometry(f"cell_size must be two numbers, not of shape {cell.shape}")
        object.__setattr__(self, "heights", grid)
        object.__setattr__(self, "cell_size", (float(cell[0]), float(cell[1])))

    @property
    def holes(self) -> NDArray[np.bool_]:
        """An (n, n) array that is true where a sample is a hole."""
        return np.equal(self.heights, np.float32(limits.FLOAT32_MAX))


Geometry: TypeAlias = ConvexGeometry | MeshGeometry | HeightFieldGeometry


def encode(geometry: Geometry) -> bytes:
    """Return geometry as the bytes of a buffer. Raises JcolError past the size limit."""
    arrays: list[NDArray[np.float32] | NDArray[np.uint32]]
    if isinstance(geometry, ConvexGeometry):
        kind = Kind.CONVEX
        counts = (len(geometry.points), 0)
        arrays = [geometry.points]
    elif isinstance(geometry, MeshGeometry):
        kind = Kind.MESH
        counts = (len(geometry.vertices), len(geometry.triangles))
        arrays = [geometry.vertices, geometry.triangles]
    else:
        kind = Kind.HEIGHTFIELD
        counts = (len(geometry.heights), 0)
        arrays = [np.array(geometry.cell_size, np.float32), geometry.heights]
    payload_size = sum(array.nbytes for array in arrays)
    if HEADER.size + payload_size + 4 > limits.MAX_BUFFER_BYTES:
        raise too_large(HEADER.size + payload_size + 4)
    payload = b"".join(array.astype(array.dtype.newbyteorder("<")).tobytes() for array in arrays)
    content = HEADER.pack(SIGNATURE, LAYOUT, kind, *counts, payload_size) + payload
    return content + struct.pack("<I", zlib.crc32(content))


def decode(data: bytes) -> Geometry:
    """Return the geometry in a buffer's bytes. Raises JcolError, whose code and message name the damage."""
    kind, a, b = check_container(data)
    if kind is Kind.HEIGHTFIELD:
        values = np.frombuffer(data, "<f4", 2 + a * a, HEADER.size)
        return HeightFieldGeometry(values[2:].reshape(a, a), values[:2])
    points = np.frombuffer(data, "<f4", 3 * a, HEADER.size).reshape(a, 3)
    if kind is Kind.CONVEX:
        return ConvexGeometry(points)
    return MeshGeometry(points, np.frombuffer(data, "<u4", 3 * b, HEADER.size + points.nbytes).reshape(b, 3))


def read(path: StrPath) -> Geometry:
    """Read a buffer. Raises JcolError if it is damaged, and InputError if it can't be opened."""
    try:
        return decode(read_bounded(Path(path), limits.MAX_BUFFER_BYTES))
    except FileTooLargeError as error:
        raise too_large(error.size).at(str(path)) from None
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the file: {reason(error)}", str(path)) from error
    except JcolError as error:
        raise error.at(str(path)) from None


def write(path: StrPath, geometry: Geometry, *, force: bool = False) -> None:
    """Write a buffer atomically. Raises InputError if another kind of file is there, unless `force` is set."""
    Guard(force=force).write(Output(Path(path), encode(geometry), any_buffer))


def _bad_geometry(message: str) -> InputError:
    return InputError("bad-geometry", message)


def _float32(values: ArrayLike, name: str) -> NDArray[np.float32]:
    try:
        with np.errstate(over="raise"):
            return np.array(values, np.float32)
    except (TypeError, ValueError, ArithmeticError) as error:
        raise _bad_geometry(f"{name} must be an array of numbers that fit a float32: {error}") from error


def _uint32(values: ArrayLike) -> NDArray[np.uint32]:
    try:
        given = np.asarray(values)
        with np.errstate(invalid="ignore"):
            indices = given.astype(np.uint32)
    except (TypeError, ValueError, ArithmeticError) as error:
        raise _bad_geometry(f"triangles must be an array of vertex indices: {error}") from error
    if not np.array_equal(given, indices):
        raise _bad_geometry("triangles must hold whole numbers from 0 to 4294967295")
    return indices


def _triples(array: NDArray[_Scalar], name: str) -> NDArray[_Scalar]:
    if array.size and (array.ndim != 2 or array.shape[1] != 3):
        raise _bad_geometry(f"{name} must have shape (n, 3), not {array.shape}")
    return array.reshape(-1, 3)
