"""STL, binary and text. The order of a facet's corners gives its front; its stated normal is ignored."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterator

import numpy as np

from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.damage import check_line_ends, text_error
from jolt_assets._scene.scene import (
    MeshFileError,
    Scene,
    SceneObject,
    Surface,
    excerpt,
    object_allowance,
    triangle_allowance,
)
from jolt_assets._scene.text import decode, lines_of, parse_points, without_comment

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_SNIFFED_BYTES = 1024
_KEYWORD = re.compile(r"(?<!\S)(?:end\s*+(?:loop|facet|solid)|solid|facet|outer|vertex)(?!\S)", re.IGNORECASE)
_FIRST_FACET = re.compile(r"(?<!\S)facet\s++normal\s", re.IGNORECASE)
_WORDS_AFTER = {"vertex": 3, "facet": 4, "outer": 1, "endloop": 0, "endfacet": 0}


def read_stl(data: bytes, name: str) -> Scene:
    """Return the solids of an STL file. Those that it leaves unnamed are called `name`."""
    count = int.from_bytes(data[80:_HEADER_BYTES], "little")
    size = _HEADER_BYTES + count * _FACET.itemsize
    # Some binary files start with "solid" too, so the size decides first.
    if size != len(data) and (start := decode(data[:_SNIFFED_BYTES])) and "\x00" not in start:
        return _read_text(decode(data), name)
    if len(data) < _HEADER_BYTES:
        raise MeshFileError(f"the file has {len(data)} bytes, too few for a binary STL, and is not a text one")
    if size > len(data):
        message = f"the file is cut short: its {count:,} triangles need {size:,} bytes, and it has {len(data):,}"
        raise MeshFileError(message)
    check_line_ends(data, size)
    if len(data) - size >= _FACET.itemsize and data[size:].strip(b"\x00"):
        raise MeshFileError(f"the file claims {count:,} triangles, but {len(data) - size:,} more bytes follow them")
    triangle_allowance().claim(count)
    corners = np.frombuffer(data, _FACET, count, _HEADER_BYTES)["corners"]
    return Scene(objects=[_solid(name, corners.astype(np.float64).reshape(-1, 3))])


def _solid(name: str, corners: Floats) -> SceneObject:
    """Return an object whose triangles share the vertices that STL repeats, which leaves a sixth for later work."""
    # Equal points have equal places along a line, so they end up side by side. Any that do not are welded later.
    # trimesh's `unique_rows` would share those too, and so change the names of cooked buffers.
    x, y, z = corners.T
    order = np.argsort(x + math.e * y + math.pi * z, kind="stable")
    ordered = corners[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    first_use = np.empty_like(order)
    first_use[order] = order[is_new][np.cumsum(is_new) - 1]
    is_first = first_use == np.arange(len(order))
    triangles = (np.cumsum(is_first) - 1)[first_use].reshape(-1, 3)
    return SceneObject(name=name, surface=Surface(corners[is_first], triangles))


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield the line, keyword and rest of each statement. Any white space parts them, though most files use lines."""
    for number, line in enumerate(lines_of(text), 1):
        if not (words := line.split(None, 5)):
            continue
        keyword = words[0].lower()
        if _WORDS_AFTER.get(keyword) == len(words) - 1:
            yield number, keyword, " ".join(words[1:]) if keyword == "vertex" else ""
        else:
            yield from ((number, *statement) for statement in _split_line(line))


def _split_line(line: str) -> Iterator[tuple[str, str]]:
    start = len(line) - len(line.lstrip())
    while start < len(line):
        if not (found := _KEYWORD.match(line, start)):
            yield line[start:].split(None, 1)[0].lower(), ""
            return
        keyword = "".join(found[0].lower().split())
        # A name may hold any word, so only the start of a facet ends it.
        following = (_FIRST_FACET if keyword.endswith("solid") else _KEYWORD).search(line, found.end())
        start = following.start() if following else len(line)
        if following and keyword == "endsolid" and (solid := _KEYWORD.search(line, found.end())):
            start = solid.start()
        yield keyword, line[found.end() : start].strip()


def _read_text(text: str, default_name: str) -> Scene:
    objects: list[SceneObject] = []
    triangles = triangle_allowance()
    solids = object_allowance()
    name: str | None = None
    rows: list[str] = []
    lines = array("q")
    facet_start = 0
    for number, keyword, value in _statements(text):
        if keyword == "solid" and name is None:
            solids.claim(1)
            name = value or default_name
        elif keyword == "vertex" and name is not None:
            if len(rows) - facet_start == 3:
                raise MeshFileError("a facet has more than 3 corners, or lacks its end", line=number)
            rows.append(without_comment(value))
            lines.append(number)
        elif keyword in ("endfacet", "endsolid") and name is not None:
            corners = len(rows) - facet_start
            facet_start = len(rows)
            if corners != (3 if keyword == "endfacet" else 0):
                raise MeshFileError(f"a facet has {corners} corners or lacks its end; it needs 3", line=number)
            triangles.claim(corners // 3)
            if keyword == "endsolid":
                objects.append(_solid(name, parse_points(rows, lines, 3)))
                name = None
                rows = []
                lines = array("q")
                facet_start = 0
        elif keyword not in ("facet", "outer", "endloop", "color"):
            raise text_error(keyword, f"{excerpt(keyword)} does not belong here in an STL file", line=number)
    if name is not None:
        raise MeshFileError("the file is cut short: it has no endsolid")
    return Scene(objects=objects)
