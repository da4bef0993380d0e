"""One side of a comparison. It need not be valid: a broken field is compared as it is written."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from jolt_assets._base import limits
from jolt_assets._base.buffer_paths import buffer_parts
from jolt_assets._base.errors import InputError
from jolt_assets._base.files import read_bounded, reason
from jolt_assets._base.rule import JsonPath
from jolt_assets._check.rules.tree import Node
from jolt_assets.models import BodyOptions, Document, Mesh
from jolt_assets.models._base import Model
from jolt_assets.models._layout import layout_of

if TYPE_CHECKING:
    from jolt_assets.jcol import Geometry

BufferReader = Callable[[str], bytes | None]
"""Returns the content of the buffer that a shape names, or None if it is not there."""


class MissingBufferError(InputError):
    """A buffer that the comparison needs is not there."""


class Asset:
    """A document or scenario, with the way to its buffers. `label` names it in errors."""

    def __init__(self, root: Node, read_buffer: BufferReader, label: str = "") -> None:
        self.root = root
        self.read_buffer = read_buffer
        self.label = label
        self._pieces: dict[JsonPath, list[Node]] = {}
        self._shapes: dict[JsonPath, list[Node]] = {}

    def children(self, owner: Node, name: str) -> list[Node]:
        """Return the objects in a field. The pieces of a mesh that `cook` has cut up count as one shape."""
        if name != "shapes":
            return owner.children(name)
        if owner.path not in self._shapes:
            shapes = owner.children(name)
            by_id = {str(shape.raw.get("id")).lower(): shape for shape in shapes if _is_stored_mesh(shape)}
            for shape in by_id.values() if len(by_id) > 1 else ():
                self._pieces[shape.path] = _further_pieces(shape, by_id)
            further = {piece.path for shape in shapes for piece in self._pieces.get(shape.path, ())}
            self._shapes[owner.path] = [shape for shape in shapes if shape.path not in further]
        return self._shapes[owner.path]

    def buffer_names(self, shape: Node) -> list[str]:
        """Return the buffers that hold a shape's geometry, which are none if it is inline."""
        return [name for piece in (shape, *self._pieces.get(shape.path, ())) if (name := piece.get("buffer"))]

    def geometry(self, shape: Node) -> Geometry | None:
        """Return a shape's arrays, or None if its fields give none. Raises InputError if a buffer can't be read."""
        from jolt_assets._cook.source_geometry import read_geometry  # brings in numpy
        from jolt_assets._diff.geometry import decoded, joined

        if not (names := self.buffer_names(shape)):
            inline = read_geometry(shape, None)
            return None if isinstance(inline, list) else inline
        pieces = []
        for name in names:
            if (content := self.read_buffer(name)) is None:
                raise MissingBufferError("buffer-missing", f"its buffer {name} does not exist", self.label)
            pieces.append(decoded(content, f"{self.label}: {name}" if self.label else name))
        return joined(pieces)


def buffer_in(folder: Path, reference: str, unwritten: Mapping[Path, bytes] | None = None) -> bytes | None:
    """Return the content of a buffer, or None. Links are followed, since `git difftool` makes folders of them."""
    path = folder.joinpath(*buffer_parts(reference))
    if unwritten and path in unwritten:
        return unwritten[path]
    try:
        return read_bounded(path, limits.MAX_BUFFER_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the file: {reason(error)}", str(path)) from error


def body_options(owner: Node) -> Node:
    """Return what holds the options of the body that owns some shapes: itself, or a document's `body`."""
    if owner.model is not Document:
        return owner
    given = owner.children("body")
    return given[0] if given else Node(BodyOptions, ("body",), {}, layout_of(BodyOptions).defaults, {})


@cache
def geometry_fields(model: type[Model]) -> frozenset[str]:
    """Return the fields in which a shape may keep its arrays. Other objects have none."""
    layout = layout_of(model)
    has_arrays = layout.alternatives and "buffer" in layout.names
    return frozenset().union(*layout.alternatives.groups) if has_arrays and layout.alternatives else frozenset()


def _is_stored_mesh(shape: Node) -> bool:
    return shape.model is Mesh and bool(shape.get("buffer"))


def _further_pieces(first: Node, by_id: dict[str, Node]) -> list[Node]:
    from jolt_assets._cook.shape import piece_record

    pieces: list[Node] = []
    for number in count(2):
        expected = piece_record(first.raw, number, "")
        piece = by_id.get(expected["id"])
        if not piece or piece.raw | {"id": expected["id"], "buffer": ""} != expected:
            break
        pieces.append(piece)
    return pieces
