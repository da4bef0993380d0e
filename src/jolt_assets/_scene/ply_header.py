"""The header of a PLY file, which says how the records after it are laid out."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from jolt_assets._base import limits
from jolt_assets._scene.damage import text_error
from jolt_assets._scene.scene import Allowance, MeshFileError, excerpt, triangle_allowance, vertex_allowance
from jolt_assets._scene.text import decode, lines_of

_TYPE_CODES = {
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint", "float", "double"), "bBhHiIfd", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"), "bBhHiIfd", strict=True)),
    # Not in the format's description, but programs that use numpy write them.
    "int64": "q",
    "uint64": "Q",
}
_BYTE_ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
_SPACES = rb"[ \t\xc2\xa0]*+"  # with the bytes of a no-break space
_END = re.compile(rb"([\r\n])%bend_header%b(\r*\n|\r|\Z)" % (_SPACES, _SPACES), re.IGNORECASE)
_MOST_WORDS = 5


@dataclass(frozen=True)
class Property:
    name: str
    type: str
    """The type of its values, as a code of the `struct` module."""
    length_type: str | None = None
    """The type of a list's length, or None if it is no list."""


@dataclass(frozen=True)
class Element:
    name: str
    count: int
    properties: list[Property] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    """A PLY file's header, with its names in lower case."""

    byte_order: str | None
    """The byte order as `struct` writes it, or None for a text file."""
    elements: list[Element]
    size: int


def parse_header(data: bytes) -> Header:
    if data[:3].lower() != b"ply":
        raise MeshFileError("the file does not start with 'ply', so it is not a PLY file")
    if not (end := _END.search(data)):
        raise MeshFileError("the file is cut short: its header has no end_header")
    # Where lines end in a carriage return alone, a line feed after the last one is data.
    size = end.start(2) + 1 if end[1] == b"\r" and end[2] else end.end()
    encoding = None
    elements: list[Element] = []
    entries = Allowance("elements and properties", limits.MAX_PLY_HEADER_ENTRIES)
    for number, line in enumerate(lines_of(decode(data[: end.start()])), 1):
        match line.lower().split(None, _MOST_WORDS) if number > 1 else []:
            case [] | ["comment" | "obj_info", *_]:
                continue
            case ["format", kind, _] if kind in _BYTE_ORDERS:
                encoding = kind
            case ["element", name, count] if re.fullmatch("[0-9]{1,18}", count):
                (triangle_allowance() if name == "face" else vertex_allowance()).claim(int(count))
                elements.append(Element(name, int(count)))
            case ["property", kind, name] if elements and kind in _TYPE_CODES:
                elements[-1].properties.append(Property(name, _TYPE_CODES[kind]))
            case ["property", "list", length, kind, name] if elements and {length, kind} <= _TYPE_CODES.keys():
                elements[-1].properties.append(Property(name, _TYPE_CODES[kind], _TYPE_CODES[length]))
            case _:
                raise text_error(line, f"{excerpt(line)} is not a line of a PLY header", line=number)
        entries.claim(1)
    if encoding is None:
        raise MeshFileError("the header has no format line")
    return Header(_BYTE_ORDERS[encoding], elements, size)
