"""Wavefront OBJ. Material libraries are never opened."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from jolt_assets._base import limits
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets._scene.damage import text_error
from jolt_assets._scene.polygons import check_faces, triangulate
from jolt_assets._scene.scene import (
    MeshFileError,
    Scene,
    SceneObject,
    Surface,
    excerpt,
    object_allowance,
    triangle_allowance,
    vertex_allowance,
)
from jolt_assets._scene.text import decode, lines_of, parse_points, without_comment

_WITHOUT_SURFACE = frozenset(
    {"vt", "vn", "vp", "s", "l", "p", "mg", "usemtl", "mtllib", "usemap", "maplib", "lod", "bevel"}
    | {"c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech"}
)
_FREE_FORM = frozenset(
    {"cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end", "con"}
)
_WITH_NAMES = frozenset({"o", "g", "usemtl", "mtllib", "usemap", "maplib", "shadow_obj", "trace_obj"})
_MOST_NUMBERS = 8  # in a vertex: x, y and z, a weight that only curves use, and a colour
_LINES_AT_ONCE = 1 << 15
_CORNERS_AT_ONCE = 1 << 17
_TEXTURE_AND_NORMAL = re.compile(r"/(?<=\d/)\S*")
_INDEX = re.compile(r"[-+]?[0-9]{1,18}")


@dataclass(frozen=True)
class _Section:
    """Where an `o` or `g` line stands among the vertices and faces."""

    name: str
    first_vertex: int
    first_face: int


@dataclass
class _Statements:
    vertices: list[str] = field(default_factory=list)
    vertex_lines: array[int] = field(default_factory=lambda: array("q"))
    faces: list[str] = field(default_factory=list)
    face_lines: array[int] = field(default_factory=lambda: array("q"))
    objects: list[_Section] = field(default_factory=list)
    groups: list[_Section] = field(default_factory=list)
    has_free_form: bool = False


def read_obj(data: bytes, name: str) -> Scene:
    """Return the objects of an OBJ file. Those that it leaves unnamed are called `name`."""
    statements = _sort_lines(decode(data))
    vertices = parse_points(statements.vertices, statements.vertex_lines, _MOST_NUMBERS)
    triangles, faces = triangulate(vertices, *_parse_faces(statements))
    objects = [
        SceneObject(name=label or name, surface=surface)
        for label, surface in _surfaces(statements, vertices, triangles, faces)
    ]
    losses = ["the file's free-form curves and surfaces are not read"] if statements.has_free_form else []
    return Scene(objects=objects, losses=losses)


def _logical_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield the number, keyword and rest of each line, joined to the next where a backslash continues it."""
    pending: list[str] = []
    for number, line in enumerate(chain(lines_of(text), [""]), 1):
        line = line.strip()
        if line.endswith("\\") and _continues(line, is_first=not pending):
            pending.append(line[:-1])
            continue
        if pending:
            number = number - len(pending)
            line = " ".join(part.strip() for part in [*pending, line]).strip()
            pending.clear()
        if line and line[0] != "#":
            words = line.split(None, 1)
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


def _continues(line: str, *, is_first: bool) -> bool:
    """Return whether a line's last backslash continues it. A comment or a name may end in one, as a folder does."""
    if "#" in line:
        return False
    is_name = is_first and line.split(None, 1)[0].lower() in _WITH_NAMES
    return not is_name or line[-2].isspace()


def _sort_lines(text: str) -> _Statements:
    if (start := text.find("\x00")) >= 0:
        raise _binary_data(text, start)
    found = _Statements()
    lines = _logical_lines(text)
    for first in lines:  # in parts, so that a file past a limit is not read to its end
        for number, keyword, rest in chain([first], islice(lines, _LINES_AT_ONCE)):
            if keyword == "v":
                found.vertices.append(without_comment(rest))
                found.vertex_lines.append(number)
            elif keyword in ("f", "fo"):
                found.faces.append(rest.partition("#")[0])
                found.face_lines.append(number)
            elif keyword in ("o", "g"):
                section = _Section(rest, len(found.vertices), len(found.faces))
                (found.objects if keyword == "o" else found.groups).append(section)
            elif keyword in _FREE_FORM:
                found.has_free_form = True
            elif keyword not in _WITHOUT_SURFACE:
                raise _unknown_statement(keyword, rest, number)
        vertex_allowance().claim(len(found.vertices))
        triangle_allowance().claim(len(found.faces))
        object_allowance().claim(len(found.objects))
        if found.objects:
            found.groups.clear()  # they are not used
        object_allowance().claim(len(found.groups))
    return found


def _binary_data(text: str, start: int) -> MeshFileError:
    line = text.count("\n", 0, start) + 1
    if line > 1 and re.match(r"(\x00[\n -~]){3}", text[start : start + 6]):
        return text_error(text[start : start + 6], "", line=line)
    return MeshFileError("the file holds binary data, and an OBJ file is text", line=line)


def _unknown_statement(keyword: str, rest: str, line: int) -> MeshFileError:
    """Return the error for an unknown line. Passing over a mangled vertex would shift every index after it."""
    if keyword in ("call", "csh"):
        message = f"the statement {excerpt(keyword)} would read another file or run a command, which is never done"
        return MeshFileError(message, "Export the model as one file.", line)
    hint = "Remove the line, or start it with # if it is a comment."
    return text_error(f"{keyword} {rest}", f"{excerpt(keyword)} is not an OBJ statement", hint, line)


def _parse_faces(statements: _Statements) -> tuple[Indices, Indices]:
    """Return the vertex indices of all faces, from 0, and the size of each face."""
    faces = statements.faces
    sizes = np.fromiter((len(face.split(None, limits.MAX_FACE_CORNERS)) for face in faces), np.int64, len(faces))
    check_faces(sizes)
    if (short := np.flatnonzero(sizes < 3)).size:
        message = f"a face needs three corners or more, not {excerpt(faces[short[0]])}"
        raise MeshFileError(message, line=statements.face_lines[short[0]])
    lines = np.repeat(np.asarray(statements.face_lines, np.int64), sizes)
    numbers = array("q")
    at_once = _CORNERS_AT_ONCE // int(sizes.max(initial=3))
    for start in range(0, len(faces), at_once):  # in parts, to bound the memory
        words = _TEXTURE_AND_NORMAL.sub("", " ".join(faces[start : start + at_once])).split()
        try:
            numbers.fromlist(list(map(int, words)))
        except (ValueError, OverflowError):
            bad = next(index for index, word in enumerate(words) if not _INDEX.fullmatch(word))
            line = int(lines[len(numbers) + bad])
            raise text_error(words[bad], f"{excerpt(words[bad])} is not a vertex number", line=line) from None
    written = np.asarray(numbers, np.int64)
    corners = written - 1
    relative = written < 0  # counted back from the latest vertex
    corners[relative] = np.searchsorted(statements.vertex_lines, lines[relative]) + written[relative]
    count = len(statements.vertices)
    if (outside := np.flatnonzero((corners < 0) | (corners >= count))).size:
        message = f"a face uses vertex {written[outside[0]]}, and the file has {count:,}, counted from 1"
        raise MeshFileError(message, line=int(lines[outside[0]]))
    return corners, sizes


def _surfaces(
    statements: _Statements, vertices: Floats, triangles: Indices, faces: Indices
) -> Iterator[tuple[str, Surface]]:
    """Yield the name and surface of each `o`, even if a name repeats. In a file with none, each `g` name counts."""
    sections = [_Section("", 0, 0), *(statements.objects or statements.groups)]
    ends = [*sections[1:], _Section("", len(vertices), len(statements.faces))]
    parts: dict[tuple[str, int], list[Indices]] = {}
    used = np.zeros(len(vertices), bool)
    used[triangles] = True
    for index, (section, end) in enumerate(zip(sections, ends, strict=True)):
        first, last = np.searchsorted(faces, [section.first_face, end.first_face])
        own = slice(section.first_vertex, end.first_vertex)
        if first < last:
            parts.setdefault((section.name, index if statements.objects else 0), []).append(triangles[first:last])
        elif used[own].size and not used[own].any():
            yield section.name, Surface(vertices[own], triangles[:0])
    for (name, _), pieces in parts.items():
        kept, renumbered = np.unique(np.concatenate(pieces), return_inverse=True)
        yield name, Surface(vertices[kept], renumbered.reshape(-1, 3))
