"""PLY: text, and binary in either byte order, with faces of mixed sizes or triangle strips."""

from __future__ import annotations

import codecs
import re
import struct
from array import array
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jolt_assets._geometry.vectors import Indices
from jolt_assets._scene.damage import check_line_ends
from jolt_assets._scene.ply_header import Element, Property, parse_header
from jolt_assets._scene.polygons import check_faces, strip_triangles, triangulate
from jolt_assets._scene.scene import MeshFileError, Scene, SceneObject, Surface, excerpt, vertex_allowance
from jolt_assets._scene.text import decode, parse_number

_CORNER_LISTS = ("vertex_indices", "vertex_index")
_WORDS_AT_ONCE = 1 << 16

_Column: TypeAlias = tuple[NDArray[Any], Indices]
"""A property's values in a row, and how many of them each record has."""


def read_ply(data: bytes, name: str) -> Scene:
    """Return the one object of a PLY file, called `name`."""
    if not data.startswith(b"ply"):  # an editor may have saved it in another encoding
        is_binary = b"binary_" in data[:64].lower()
        data = data.removeprefix(codecs.BOM_UTF8) if is_binary else decode(data).lstrip().encode()
    header = parse_header(data)
    if header.byte_order is None:
        # As doubles, the numbers of a text file have the layout of a binary one.
        first_line = decode(data[: header.size]).count("\n") + 1
        body = _Body(_numbers(decode(data[header.size :]), first_line), "=", every_type="d")
    else:
        body = _Body(memoryview(data)[header.size :], header.byte_order)
    columns: dict[str, list[_Column]] = {}
    for element in header.elements:
        if found := body.read(element, _wanted(element)):
            if element.name in columns:
                raise MeshFileError(f"the file has more than one element called {excerpt(element.name)}")
            columns[element.name] = found
    if rest := body.rest():
        if header.byte_order is not None:
            check_line_ends(data, len(data) - len(rest), header.size)
        if header.byte_order is None or rest.strip(b"\x00\r\n \x1a"):
            raise MeshFileError("the file holds more data than its header describes")
    return Scene(objects=[SceneObject(name=name, surface=_surface(columns))])


def _wanted(element: Element) -> list[Property]:
    """Return the properties that hold geometry: x, y and z in that order, or a list of corners."""
    if element.name == "vertex":
        axes = sorted((item for item in element.properties if item.name in ("x", "y", "z")), key=lambda item: item.name)
        if [item.name for item in axes] != ["x", "y", "z"] or any(item.length_type for item in axes):
            raise _no_vertices()
        return axes
    if element.name in ("face", "tristrips") and element.count:
        lists = [item for item in element.properties if item.name in _CORNER_LISTS and item.length_type]
        if not lists:
            raise MeshFileError("the file's faces have no list called vertex_indices")
        return lists[:1]
    return []


def _no_vertices() -> MeshFileError:
    return MeshFileError("the file has no vertices with an x, a y and a z")


def _numbers(text: str, first_line: int) -> memoryview:
    numbers = array("d")
    for chunk in re.finditer(rf"(?:\S++\s*+){{1,{_WORDS_AT_ONCE}}}+", text):  # in parts, to bound the memory
        try:
            numbers.fromlist(list(map(float, chunk[0].split())))
        except ValueError:
            line = first_line + text.count("\n", 0, chunk.start())
            done = 0
            for word in re.finditer(r"\S+", chunk[0]):
                line = line + chunk[0].count("\n", done, word.start())
                done = word.start()
                numbers.append(parse_number(word[0], line))
    return memoryview(numbers).cast("B")


class _Body:
    """The records after the header, read one element after another."""

    def __init__(self, data: memoryview, byte_order: str, every_type: str | None = None) -> None:
        self._data = data
        self._byte_order = byte_order
        self._every_type = every_type
        self._offset = 0

    def read(self, element: Element, wanted: list[Property]) -> list[_Column]:
        if not element.count or not element.properties:
            return []
        least = sum(self._type(item.length_type or item.type).itemsize for item in element.properties)
        if self._offset + least * element.count > len(self._data):
            raise self._cut_short(element)
        columns = self._read_alike(element, wanted)
        return self._read_mixed(element, wanted) if columns is None else columns

    def rest(self) -> bytes:
        return bytes(self._data[self._offset :])

    def _type(self, code: str) -> np.dtype[Any]:
        return np.dtype(self._byte_order + (self._every_type or code))

    def _read_alike(self, element: Element, wanted: list[Property]) -> list[_Column] | None:
        """Read all records at once, or return None if their lists differ in length from the first one's."""
        starts, lengths, end = self._walk(element, 1, element.properties)
        stride = end - self._offset
        if self._offset + stride * element.count > len(self._data):
            return None
        places = list(zip(starts[0].tolist(), lengths[0].tolist(), strict=True))
        for item, (start, length) in zip(element.properties, places, strict=True):
            if item.length_type:
                kind = self._type(item.length_type)
                if (np.ndarray(element.count, kind, self._data, start - kind.itemsize, stride) != length).any():
                    return None
        columns: list[_Column] = []
        for item in wanted:
            start, length = places[element.properties.index(item)]
            kind = self._type(item.type)
            sizes = _checked(element, np.broadcast_to(length, element.count))
            values = np.ndarray((element.count, length), kind, self._data, start, (stride, kind.itemsize))
            columns.append((values.ravel(), sizes))
        self._offset += stride * element.count
        return columns

    def _read_mixed(self, element: Element, wanted: list[Property]) -> list[_Column]:
        starts, lengths, self._offset = self._walk(element, element.count, wanted)
        columns: list[_Column] = []
        for item in wanted:
            index = [other for other in element.properties if other in wanted].index(item)
            kind = self._type(item.type)
            sizes = _checked(element, lengths[:, index])
            within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
            at_every_byte = np.ndarray(max(len(self._data) - kind.itemsize + 1, 0), kind, self._data, 0, 1)
            columns.append((at_every_byte[np.repeat(starts[:, index], sizes) + within * kind.itemsize], sizes))
        return columns

    def _walk(self, element: Element, count: int, noted: list[Property]) -> tuple[Indices, Indices, int]:
        """Return where the noted values of the next records start, how many they are, and where the records end."""
        layout = [
            (
                struct.Struct(self._byte_order + (self._every_type or item.length_type)) if item.length_type else None,
                self._type(item.type).itemsize,
                item in noted,
            )
            for item in element.properties
        ]
        starts = array("q")
        lengths = array("q")
        data = self._data
        size = len(self._data)
        offset = self._offset
        for _ in range(count):
            for prefix, item_size, is_noted in layout:
                length = 1
                if prefix:
                    if offset + prefix.size > size:
                        raise self._cut_short(element)
                    (claimed,) = prefix.unpack_from(data, offset)
                    if not 0 <= claimed < 2**32 or claimed % 1:
                        raise MeshFileError(f"a list of a {excerpt(element.name)} has the length {claimed:g}")
                    length = int(claimed)
                    offset = offset + prefix.size
                if is_noted:
                    starts.append(offset)
                    lengths.append(length)
                offset += length * item_size
            if offset > size:
                raise self._cut_short(element)
        shape = count, len(starts) // count
        return np.reshape(starts, shape), np.reshape(lengths, shape), offset

    @staticmethod
    def _cut_short(element: Element) -> MeshFileError:
        return MeshFileError(f"the file is cut short, in its {element.count:,} records of {excerpt(element.name)}")


def _checked(element: Element, sizes: Indices) -> Indices:
    """Return the lengths of an element's lists, if they are within the limits."""
    if element.name == "face":
        check_faces(sizes)
    elif element.name == "tristrips":
        vertex_allowance().claim(int(sizes.sum()))
    return sizes


def _surface(columns: dict[str, list[_Column]]) -> Surface:
    if "vertex" not in columns:
        raise _no_vertices()
    vertices = np.column_stack([values for values, _ in columns["vertex"]]).astype(np.float64)
    triangles = [np.empty((0, 3), np.int64)]
    for corners, sizes in columns.get("face", ()):
        triangles.append(triangulate(vertices, _indices(corners, len(vertices)), sizes)[0])
    for corners, sizes in columns.get("tristrips", ()):
        is_corner = corners != -1  # which starts a new strip, as a new record does
        strips = (np.cumsum(~is_corner) + np.repeat(np.arange(len(sizes)), sizes))[is_corner]
        triangles.append(strip_triangles(_indices(corners[is_corner], len(vertices)), strips))
    return Surface(vertices, np.concatenate(triangles))


def _indices(corners: NDArray[Any], count: int) -> Indices:
    valid = (corners >= 0) & (corners < count) & (corners % 1 == 0)
    if not valid.all():
        raise MeshFileError(f"a face uses vertex {corners[~valid][0]:g}, and the file has {count:,}, counted from 0")
    return corners.astype(np.int64)
