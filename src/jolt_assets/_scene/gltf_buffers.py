"""Reading a glTF's accessors as arrays. Nothing outside the file's own folder is read."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import BufferPathError, resolve_buffer
from jolt_assets._base.files import is_lfs_pointer, read_bounded, reason
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets._scene.damage import check_line_ends
from jolt_assets._scene.gltf_json import MESHOPT, Accessor, Gltf, Sparse, Stretch, item_at
from jolt_assets._scene.meshopt import decompress
from jolt_assets._scene.scene import Allowance, MeshFileError, excerpt

LFS_HINT = "Fetch it with: git lfs pull"

_UNSIGNED_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4"}
_COMPONENT_TYPES = {**_UNSIGNED_TYPES, 5120: "i1", 5122: "<i2", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_ESCAPED_LETTERS = {b"%2B": b"+", b"%2F": b"/", b"%3D": b"="}


class Buffers:
    """The binary data of one glTF file. A buffer is read when it is first needed."""

    def __init__(self, gltf: Gltf, binary_chunk: memoryview | None, folder: Path) -> None:
        self._gltf = gltf
        self._binary_chunk = binary_chunk
        self._folder = folder
        self._loaded: dict[int, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}
        self._bytes = Allowance("bytes of buffers", limits.MAX_MESH_FILE_BYTES)
        self._elements = Allowance("vertices and indices", limits.MAX_GLTF_ELEMENTS)
        self._implied = Allowance("elements with no data", limits.MAX_GLTF_IMPLIED_ELEMENTS)

    def floats(self, index: int, kind: str) -> Floats:
        """Return an accessor of vectors, with quantised values turned back into numbers."""
        accessor = item_at(self._gltf.accessors, index, "accessor")
        return dequantised(self._read(accessor, index, kind, _COMPONENT_TYPES), accessor)

    def indices(self, index: int) -> Indices:
        accessor = item_at(self._gltf.accessors, index, "accessor")
        return self._read(accessor, index, "SCALAR", _UNSIGNED_TYPES).ravel().astype(np.int64)

    def view(self, index: int) -> memoryview:
        view = item_at(self._gltf.buffer_views, index, "buffer view")
        packing = view.extensions and view.extensions.meshopt
        # A file that does not require the extension holds plain data as well.
        if not packing or not any(name in self._gltf.extensions_required for name in MESHOPT):
            return self._stretch(view, index)
        if index not in self._unpacked:
            self._bytes.claim(packing.count * packing.byte_stride)
            self._unpacked[index] = decompress(self._stretch(packing, index), packing, index)
        return self._unpacked[index]

    def _stretch(self, stretch: Stretch, index: int) -> memoryview:
        if stretch.buffer not in self._loaded:
            self._loaded[stretch.buffer] = self._load(stretch.buffer)
        buffer = self._loaded[stretch.buffer]
        end = stretch.byte_offset + stretch.byte_length
        if end > len(buffer):
            raise MeshFileError(f"buffer view {index} ends at byte {end:,}, and its buffer has {len(buffer):,}")
        return buffer[stretch.byte_offset : end]

    def _read(self, accessor: Accessor, index: int, kind: str, types: dict[int, str]) -> NDArray[Any]:
        if accessor.type != kind or accessor.component_type not in types:
            found = f"{excerpt(accessor.type)} of component type {accessor.component_type}"
            raise MeshFileError(f"accessor {index} is a {found}, which does not suit its use")
        elements = accessor.count * (4 if kind == "MAT4" else 1)
        self._elements.claim(elements)
        dtype = np.dtype(types[accessor.component_type])
        shape = (accessor.count, _WIDTHS[kind])
        if accessor.buffer_view is not None:
            values = self._array(accessor.buffer_view, accessor.byte_offset, dtype, shape)
        else:
            self._implied.claim(elements)
            values = np.zeros(shape, dtype)
        return self._patched(values, accessor.sparse, index) if accessor.sparse else values

    def _patched(self, values: NDArray[Any], sparse: Sparse, index: int) -> NDArray[Any]:
        where, what = sparse.indices, sparse.values
        if where.component_type not in _UNSIGNED_TYPES or sparse.count > len(values):
            raise MeshFileError(f"the sparse part of accessor {index} has a wrong count or component type")
        index_type = np.dtype(_UNSIGNED_TYPES[where.component_type])
        rows = self._array(where.buffer_view, where.byte_offset, index_type, (sparse.count, 1)).ravel()
        if sparse.count and rows.max() >= len(values):
            raise MeshFileError(f"the sparse part of accessor {index} changes element {rows.max()} of {len(values)}")
        patched = values.copy()
        patched[rows] = self._array(what.buffer_view, what.byte_offset, values.dtype, (sparse.count, values.shape[1]))
        return patched

    def _array(self, view: int, offset: int, dtype: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
        data = self.view(view)
        count, width = shape
        size = width * dtype.itemsize
        stride = self._gltf.buffer_views[view].byte_stride or size
        if stride < size:
            raise MeshFileError(f"buffer view {view} has a stride of {stride} bytes, for elements of {size}")
        if not count:
            return np.zeros(shape, dtype)
        end = offset + stride * (count - 1) + size
        if end > len(data):
            raise MeshFileError(f"{count:,} elements need {end:,} bytes of buffer view {view}, which has {len(data):,}")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _load(self, index: int) -> memoryview:
        buffer = item_at(self._gltf.buffers, index, "buffer")
        self._bytes.claim(buffer.byte_length)
        if buffer.uri is None:
            if index or self._binary_chunk is None:
                raise MeshFileError(f"buffer {index} has no data")
            data = self._binary_chunk
        elif buffer.uri[:5].lower() == "data:":
            data = memoryview(_embedded(buffer.uri, index))
        else:
            content = self._read_beside(buffer.uri)
            self._bytes.claim(max(len(content) - buffer.byte_length, 0))
            check_line_ends(content, buffer.byte_length)
            data = memoryview(content)
        if len(data) < buffer.byte_length:
            message = f"buffer {index} is cut short: it claims {buffer.byte_length:,} bytes, and has {len(data):,}"
            raise MeshFileError(message)
        return data[: buffer.byte_length]

    def _read_beside(self, uri: str) -> bytes:
        name = unquote(uri)
        hint = "Keep the .bin beside the .gltf, or export a single .glb."
        try:
            data = read_bounded(_in_any_case(self._folder, name), limits.MAX_MESH_FILE_BYTES)
        except BufferPathError as error:
            message = f"the buffer {excerpt(name)} is not a file in or below the glTF's folder"
            if error.code == "buffer-missing":
                message = f"cannot read the buffer {excerpt(name)}: there is no such file"
            guess = f"Was it renamed to {excerpt(error.similar)}? " if error.similar else ""
            raise MeshFileError(message, guess + hint) from None
        except OSError as error:
            raise MeshFileError(f"cannot read the buffer {excerpt(name)}: {reason(error)}", hint) from None
        if is_lfs_pointer(data):
            raise MeshFileError(f"the buffer {excerpt(name)} is a Git LFS pointer, not the data", LFS_HINT)
        return data


def dequantised(values: NDArray[Any], accessor: Accessor) -> Floats:
    """Return an accessor's values as the numbers that they stand for."""
    dtype = np.dtype(_COMPONENT_TYPES.get(accessor.component_type, "<f4"))
    if accessor.normalized and dtype.kind != "f":
        values = np.maximum(values / float(np.iinfo(dtype).max), -1.0)
    return values.astype(np.float64)


def _in_any_case(folder: Path, name: str) -> Path:
    """Return the path of a buffer. Letter case is ignored, so that what opens on Windows opens in CI too."""
    try:
        return resolve_buffer(folder, name)
    except BufferPathError as error:
        if error.code != "buffer-wrong-case" or error.similar is None:
            raise
        return folder / error.similar


def _embedded(uri: str, index: int) -> bytes:
    """Return the content of a data URI, which may be percent-encoded, wrapped or unpadded."""
    header, _, content = uri.partition(",")
    if not header.lower().endswith(";base64"):
        raise MeshFileError(f"buffer {index} is a data URI that is not in base64")
    try:
        letters = content.encode("ascii").translate(None, b" \t\r\n")
        for escape, letter in _ESCAPED_LETTERS.items():
            letters = letters.replace(escape, letter).replace(escape.lower(), letter)
        return base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)
    except ValueError:
        raise MeshFileError(f"buffer {index} is not valid base64") from None
