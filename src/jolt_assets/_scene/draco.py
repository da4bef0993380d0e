"""Draco-compressed geometry. The decoder allocates what the data claims, so the claims are read here first."""

from __future__ import annotations

import numpy as np

from jolt_assets._base.errors import InputError
from jolt_assets._scene.scene import MeshFileError, Surface

_POINT_CLOUD = 0
_SEQUENTIAL = 0
_HAS_METADATA = 0x8000


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self._data = data
        self._offset = 0

    def take(self, size: int) -> memoryview:
        self._offset += size
        if self._offset > len(self._data):
            raise _damaged("it is cut short")
        return self._data[self._offset - size : self._offset]

    def fixed(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def varying(self) -> int:
        """Read an integer that has seven bits to a byte, the lowest first."""
        value = 0
        for shift in range(0, 35, 7):
            byte = self.fixed(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise _damaged("a count is too long")


def claimed_counts(data: memoryview) -> tuple[int, int]:
    """Return the numbers of vertices and triangles in the header."""
    cursor = _Cursor(data)
    if bytes(cursor.take(5)) != b"DRACO":
        raise _damaged("it lacks the signature")
    version = tuple(cursor.take(2))
    geometry = cursor.fixed(1)
    method = cursor.fixed(1)
    if cursor.fixed(2) & _HAS_METADATA and version >= (1, 3):
        for _ in range(cursor.varying()):
            cursor.varying()  # the attribute that it describes
            _skip_metadata(cursor)
        _skip_metadata(cursor)
    if geometry == _POINT_CLOUD:
        return cursor.fixed(), 0
    if method == _SEQUENTIAL:
        count = cursor.varying if version >= (2, 2) else cursor.fixed
        triangles = count()
        return count(), triangles
    cursor.take(1)  # the kind of traversal
    count = cursor.varying if version >= (2, 0) else cursor.fixed
    if version < (2, 2):
        count()  # the vertices that the encoder added
    return count(), count()


def _skip_metadata(cursor: _Cursor) -> None:
    nested = 0
    while True:
        for _ in range(cursor.varying()):
            cursor.take(cursor.fixed(1))  # a name
            cursor.take(cursor.varying())  # its value
        nested += cursor.varying()
        if not nested:
            return
        nested -= 1
        cursor.take(cursor.fixed(1))


def decompress(data: memoryview) -> Surface:
    try:
        import DracoPy
    except ImportError:
        message = (
            "the file is compressed with Draco, which needs the extra `draco`. Install it with "
            'pip install "jolt-assets[draco]", or export the file with Compression off'
        )
        raise InputError("missing-extra", message) from None
    try:
        decoded = DracoPy.decode(bytes(data))
        vertices = np.asarray(decoded.points, np.float64).reshape(-1, 3)
        return Surface(vertices, np.asarray(getattr(decoded, "faces", ()), np.int64).reshape(-1, 3))
    except Exception as error:  # DracoPy's errors have no common base
        raise _damaged(str(error)) from None


def _damaged(cause: str) -> MeshFileError:
    return MeshFileError(f"the file's Draco data is damaged: {cause}")
