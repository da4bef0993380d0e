"""STL, binary and text. The order of a facet's corners gives its front; its stated normal is ignored."""

from __future__ import annotations

import math

import numpy as np

from jolt_assets._geometry.vectors import Floats
from jolt_assets._mesh_files.scene import (
    MeshFileError,
    Scene,
    SceneObject,
    Surface,
    excerpt,
    object_allowance,
    triangle_allowance,
)
from jolt_assets._mesh_files.text import decode, lines_of, parse_points

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_SNIFFED_BYTES = 1024


def read_stl(data: bytes, name: str) -> Scene:
    """The solids of an STL file. Those that it leaves unnamed are called `name`."""
    count = int.from_bytes(data[80:_HEADER_BYTES], "little")
    size = _HEADER_BYTES + count * _FACET.itemsize
    # Some binary files start with "solid" too, so the size decides first.
    if size != len(data) and _starts_as_text(data):
        return _read_text(decode(data), name)
    if len(data) < _HEADER_BYTES:
        raise MeshFileError(f"the file has {len(data)} bytes, too few for a binary STL, and is not a text one")
    if size > len(data):
        message = f"the file is cut short: its {count:,} triangles need {size:,} bytes, and it has {len(data):,}"
        raise MeshFileError(message)
    if len(data) - size >= _FACET.itemsize and data[size:].strip(b"\x00"):
        raise MeshFileError(f"the file claims {count:,} triangles, but {len(data) - size:,} more bytes follow them")
    triangle_allowance().claim(count)
    corners = np.frombuffer(data, _FACET, count, _HEADER_BYTES)["corners"]
    return Scene(objects=[_solid(name, corners.astype(np.float64).reshape(-1, 3))])


def _starts_as_text(data: bytes) -> bool:
    start = decode(data[:_SNIFFED_BYTES])
    return bool(start) and "\x00" not in start


def _solid(name: str, corners: Floats) -> SceneObject:
    """STL repeats a vertex for each of its triangles. Sharing them here leaves a sixth for all later work."""
    # Equal points have equal places along a line, so they end up side by side. Any that do not are welded later.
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


def _read_text(text: str, default_name: str) -> Scene:
    objects: list[SceneObject] = []
    triangles, solids = triangle_allowance(), object_allowance()
    name: str | None = None
    rows: list[str] = []
    lines: list[int] = []
    facet_start = 0
    for number, line in enumerate(lines_of(text), 1):
        keyword, *rest = line.split(None, 1) or [""]
        keyword, value = keyword.lower(), "".join(rest).strip()
        if keyword == "solid" and name is None:
            solids.claim(1)
            name = value or default_name
        elif keyword == "vertex" and name is not None:
            rows.append(value)
            lines.append(number)
        elif keyword in ("endfacet", "endsolid") and name is not None:
            corners, facet_start = len(rows) - facet_start, len(rows)
            if corners != (3 if keyword == "endfacet" else 0):
                raise MeshFileError(f"a facet has {corners} corners or lacks its end; it needs 3", line=number)
            triangles.claim(corners // 3)
            if keyword == "endsolid":
                objects.append(_solid(name, parse_points(rows, lines)))
                name, rows, lines, facet_start = None, [], [], 0
        elif keyword not in ("", "facet", "outer", "endloop", "color"):
            raise MeshFileError(f"{excerpt(keyword)} does not belong here in an STL file", line=number)
    if name is not None:
        raise MeshFileError("the file is cut short: it has no endsolid")
    return Scene(objects=objects)
