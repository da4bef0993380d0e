"""PLY: text, and binary in either byte order, with faces of mixed sizes."""

from __future__ import annotations

import codecs
import re
import struct
from array import array
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jolt_assets._geometry.vectors import Indices
from jolt_assets._mesh_files.polygons import triangulate
from jolt_assets._mesh_files.scene import (
    Allowance,
    MeshFileError,
    Scene,
    SceneObject,
    Surface,
    excerpt,
    triangle_allowance,
    vertex_allowance,
)
from jolt_assets._mesh_files.text import decode, parse_number

_TYPE_CODES = {
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint", "float", "double"), "bBhHiIfd", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"), "bBhHiIfd", strict=True)),
}
_BYTE_ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
_HEADER_END = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r|\Z)")
_CORNER_LISTS = ("vertex_indices", "vertex_index")
_MAX_PROPERTIES = 1024
_WORDS_AT_ONCE = 1 << 16

_Column: TypeAlias = tuple[NDArray[Any], Indices]
"""A property's values in a row, and how many of them each record has."""


@dataclass(frozen=True)
class _Property:
    name: str
    type: str
    length_type: str | None = None
    """Set for a list."""


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


def read_ply(data: bytes, name: str) -> Scene:
    """The one object of a PLY file, called `name`."""
    if not data.startswith(b"ply"):  # an editor may have saved a text file in another encoding
        data = decode(data).lstrip().encode() if b"binary_" not in data[:64] else data.removeprefix(codecs.BOM_UTF8)
    if not data.startswith(b"ply"):
        raise MeshFileError("the file does not start with 'ply', so it is not a PLY file")
    if not (end := _HEADER_END.search(data)):
        raise MeshFileError("the file is cut short: its header has no end_header")
    byte_order, elements = _parse_header(decode(data[: end.start()]))
    if byte_order is None:
        # As doubles, the numbers of a text file have the layout of a binary one.
        body = _Body(_numbers(decode(data[end.end() :])), "=", every_type="d")
    else:
        # After a header with plain line ends, a carriage return is the last of it and a line feed is data.
        start = end.end() - (end[1] == b"\r\n" and not data.startswith(b"ply\r\n"))
        body = _Body(memoryview(data)[start:], byte_order)
    columns: dict[str, _Column] = {}
    for element in elements:
        wanted = {"vertex": ("x", "y", "z"), "face": _CORNER_LISTS}.get(element.name, ())
        columns |= body.read(element, wanted)
    body.check_finished()
    losses = ["the file's triangle strips are not read"] if any(e.name == "tristrips" for e in elements) else []
    return Scene(objects=[SceneObject(name=name, surface=_surface(columns, elements))], losses=losses)


def _parse_header(header: str) -> tuple[str | None, list[_Element]]:
    encoding = None
    elements: list[_Element] = []
    properties = Allowance("elements and properties", _MAX_PROPERTIES)
    for number, line in enumerate(header.split("\n")[1:], 2):
        match line.split():
            case [] | ["comment" | "obj_info", *_]:
                continue
            case ["format", kind, _] if kind in _BYTE_ORDERS:
                encoding = kind
            case ["element", name, count] if re.fullmatch("[0-9]{1,18}", count):
                (triangle_allowance() if name == "face" else vertex_allowance()).claim(int(count))
                elements.append(_Element(name, int(count)))
            case ["property", kind, name] if elements and kind in _TYPE_CODES:
                elements[-1].properties.append(_Property(name, _TYPE_CODES[kind]))
            case ["property", "list", length, kind, name] if elements and {length, kind} <= _TYPE_CODES.keys():
                elements[-1].properties.append(_Property(name, _TYPE_CODES[kind], _TYPE_CODES[length]))
            case _:
                raise MeshFileError(f"{excerpt(line)} is not a line of a PLY header", line=number)
        properties.claim(1)
    if encoding is None:
        raise MeshFileError("the header has no format line")
    return _BYTE_ORDERS[encoding], elements


def _numbers(text: str) -> memoryview:
    numbers = array("d")
    for chunk in re.finditer(rf"(?:\S++\s*+){{1,{_WORDS_AT_ONCE}}}+", text):  # in parts, to bound the memory
        words = chunk[0].split()
        try:
            numbers.extend(map(float, words))
        except ValueError:
            for word in words:
                parse_number(word, None)
    return memoryview(numbers).cast("B")


class _Body:
    """The records after the header, read one element after another."""

    def __init__(self, data: memoryview, byte_order: str, every_type: str | None = None) -> None:
        self._data = data
        self._byte_order = byte_order
        self._every_type = every_type
        self._offset = 0

    def read(self, element: _Element, wanted: tuple[str, ...]) -> dict[str, _Column]:
        if not element.count or not element.properties:
            return {}
        least = sum(self._type(item.length_type or item.type).itemsize for item in element.properties)
        if self._offset + least * element.count > len(self._data):
            raise self._cut_short(element)
        columns = self._read_alike(element, wanted)
        return self._read_mixed(element, wanted) if columns is None else columns

    def check_finished(self) -> None:
        rest = bytes(self._data[self._offset :])
        if rest if self._every_type else rest.strip(b"\x00\r\n \x1a"):
            raise MeshFileError("the file holds more data than its header describes")

    def _type(self, code: str) -> np.dtype[Any]:
        return np.dtype(self._byte_order + (self._every_type or code))

    def _read_alike(self, element: _Element, wanted: tuple[str, ...]) -> dict[str, _Column] | None:
        """Read all records at once, or return None if their lists differ in length from the first one's."""
        starts, lengths, end = self._walk(element, 1)
        stride = end - self._offset
        if self._offset + stride * element.count > len(self._data):
            return None
        columns: dict[str, _Column] = {}
        for item, start, length in zip(element.properties, starts[0].tolist(), lengths[0].tolist(), strict=True):
            if item.length_type:
                kind = self._type(item.length_type)
                if (np.ndarray(element.count, kind, self._data, start - kind.itemsize, stride) != length).any():
                    return None
            if item.name in wanted:
                kind = self._type(item.type)
                values = np.ndarray((element.count, length), kind, self._data, start, (stride, kind.itemsize))
                columns[item.name] = values.ravel(), np.full(element.count, length)
        self._offset += stride * element.count
        return columns

    def _read_mixed(self, element: _Element, wanted: tuple[str, ...]) -> dict[str, _Column]:
        starts, lengths, self._offset = self._walk(element, element.count)
        columns: dict[str, _Column] = {}
        for index, item in enumerate(element.properties):
            if item.name in wanted:
                kind, sizes = self._type(item.type), lengths[:, index]
                within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
                at_every_byte = np.ndarray(max(len(self._data) - kind.itemsize + 1, 0), kind, self._data, 0, 1)
                columns[item.name] = at_every_byte[np.repeat(starts[:, index], sizes) + within * kind.itemsize], sizes
        return columns

    def _walk(self, element: _Element, count: int) -> tuple[Indices, Indices, int]:
        """Where the values of each property of the next records start, how many they are, and where they end."""
        layout = [
            (
                struct.Struct(self._byte_order + (self._every_type or item.length_type)) if item.length_type else None,
                self._type(item.type).itemsize,
            )
            for item in element.properties
        ]
        starts, lengths = array("q"), array("q")
        data, size, offset = self._data, len(self._data), self._offset
        for _ in range(count):
            for prefix, item_size in layout:
                length = 1
                if prefix:
                    if offset + prefix.size > size:
                        raise self._cut_short(element)
                    (claimed,) = prefix.unpack_from(data, offset)
                    if not 0 <= claimed < 2**32 or claimed % 1:
                        raise MeshFileError(f"a list of a {excerpt(element.name)} has the length {claimed:g}")
                    length, offset = int(claimed), offset + prefix.size
                starts.append(offset)
                lengths.append(length)
                offset += length * item_size
            if offset > size:
                raise self._cut_short(element)
        return np.reshape(starts, (count, -1)), np.reshape(lengths, (count, -1)), offset

    @staticmethod
    def _cut_short(element: _Element) -> MeshFileError:
        return MeshFileError(f"the file is cut short, in its {element.count:,} records of {excerpt(element.name)}")


def _surface(columns: dict[str, _Column], elements: list[_Element]) -> Surface:
    if not all(axis in columns and (columns[axis][1] == 1).all() for axis in "xyz"):
        raise MeshFileError("the file has no vertices with an x, a y and a z")
    if len({len(columns[axis][0]) for axis in "xyz"}) > 1:
        raise MeshFileError("the file has more than one element of vertices")
    vertices = np.column_stack([columns[axis][0] for axis in "xyz"]).astype(np.float64)
    faces = next((columns[name] for name in _CORNER_LISTS if name in columns), None)
    if faces is None:
        if any(element.name == "face" and element.count for element in elements):
            raise MeshFileError("the file's faces have no list called vertex_indices")
        return Surface(vertices, np.empty((0, 3), np.int64))
    corners, sizes = faces
    valid = (corners >= 0) & (corners < len(vertices)) & (corners % 1 == 0)
    if not valid.all():
        message = f"a face uses vertex {corners[~valid][0]:g}, and the file has {len(vertices):,}, counted from 0"
        raise MeshFileError(message)
    return Surface(vertices, triangulate(vertices, corners.astype(np.int64), sizes)[0])
