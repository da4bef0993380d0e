"""The names of cooked buffers: `rock-3fa9c1d2e4b5a07c.jcol`, or `level-...-2of3.jcol` for a piece.

The first ten digits stand for the source geometry and the options, and the rest for the content. So a cook
never overwrites a buffer that an old document still needs, and a folder shows by itself what is up to date,
on any machine and without a cache.
"""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.files import read_if_present
from jolt_assets._base.inputs import used_by_document
from jolt_assets._check.rules.meshes import INSIDE_OUT_MESH
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.options import CookOptions

# Raise this when cooking gives other geometry than before, so that old buffers count as stale.
_REVISION = 1
_SOURCE_DIGITS = 10
_CONTENT_DIGITS = 6
_LONGEST_SLUG = 40
_NAME = re.compile(
    rf"(?P<slug>[a-z0-9_]{{1,{_LONGEST_SLUG}}})-(?P<source>[0-9a-f]{{{_SOURCE_DIGITS}}})"
    rf"(?P<content>[0-9a-f]{{{_CONTENT_DIGITS}}})(?:-(?P<piece>[0-9]{{1,4}})of(?P<pieces>[0-9]{{1,4}}))?\.jcol"
)
_LONGEST_NAME = _LONGEST_SLUG + _SOURCE_DIGITS + _CONTENT_DIGITS + len("--9999of9999.jcol")


def source_digest(geometry: jcol.Geometry, options: CookOptions) -> str:
    """Return a digest of some geometry, and of those options that bear on it."""
    if isinstance(geometry, jcol.ConvexGeometry):
        arrays = [geometry.points]
        bearing = f"convex {options.max_vertices:.0f} {float(options.thicken or 0)}"
        if not options.pad and cook_hull(geometry.points, options.max_vertices, options.thicken).padded_to:
            bearing += " unpadded"  # only then, so that other hulls keep their names
    elif isinstance(geometry, jcol.MeshGeometry):
        arrays = [geometry.vertices, geometry.triangles.view(np.float32)]
        bearing = f"mesh {INSIDE_OUT_MESH.code not in options.ignored}"
    else:
        arrays = [geometry.heights]
        bearing = f"heightfield {geometry.cell_size}"
    digest = hashlib.sha256(f"{_REVISION} {bearing} {len(arrays[0])};".encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()[:_SOURCE_DIGITS]


class BufferNames:
    """Names the buffers of the document at `target`, and finds those that an earlier cook left there."""

    def __init__(self, target: Path) -> None:
        self._folder = target.parent
        self._slug = _slug(target)
        self._earlier: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
        for parts in _own_references(target):
            self._earlier[parts["source"]][int(parts["piece"] or 1)] = parts

    def name(self, source: str, contents: list[bytes]) -> dict[str, bytes]:
        """Return the pieces that were cooked from one source, by name."""
        named = {}
        for number, content in enumerate(contents, 1):
            piece = f"-{number}of{len(contents)}" if len(contents) > 1 else ""
            named[f"{self._slug}-{source}{_content_digest(content)}{piece}.jcol"] = content
        return named

    def is_own(self, name: str, content: bytes) -> bool:
        """Return whether a cook of this document gave that name to that content."""
        return name.startswith(f"{self._slug}-") and is_intact(name, content)

    def cooked_before(self, source: str) -> dict[str, bytes]:
        """Return the pieces of a source by name, if they are all there and intact."""
        pieces = self._earlier.get(source, {})
        found = {}
        for _, parts in sorted(pieces.items()):
            content = read_if_present(self._folder / parts[0], limits.MAX_BUFFER_BYTES)
            if len(pieces) != int(parts["pieces"] or 1) or not self.is_own(parts[0], content):
                return {}
            found[parts[0]] = content
        return found


def own_buffers(document: Path) -> set[str]:
    """Return the buffers that a document names, and whose names a cook of that document would give."""
    return {parts[0] for parts in _own_references(document)}


def is_intact(name: str, content: bytes) -> bool:
    """Tell whether a cook gave that name to that content."""
    parts = _NAME.fullmatch(name)
    return bool(parts and parts["content"] == _content_digest(content))


def was_cooked_from(source: jcol.Geometry, buffers: dict[str, bytes]) -> bool:
    """Tell whether these buffers, by name, are all that a cook with the default options made of some geometry."""
    names = [parts for name in buffers if (parts := _NAME.fullmatch(name))]
    if len(names) != len(buffers):
        return False
    digest = source_digest(source, CookOptions())
    is_whole = [int(parts["piece"] or 1) for parts in names] == list(range(1, int(names[0]["pieces"] or 1) + 1))
    return is_whole and all(parts["source"] == digest and is_intact(parts[0], buffers[parts[0]]) for parts in names)


def cooked_names_in(text: str) -> set[str]:
    """Return the names of cooked buffers that stand anywhere in a text."""
    ends = (suffix.end() for suffix in re.finditer(r"\.jcol", text))  # far quicker than to try the whole pattern
    return {parts[0] for end in ends for parts in _NAME.finditer(text, max(0, end - _LONGEST_NAME), end)}


def _own_references(document: Path) -> list[re.Match[str]]:
    slug = _slug(document)
    names = (path.name for path in used_by_document(document) if path.parent == document.parent)
    return [parts for name in names if (parts := _NAME.fullmatch(name)) and parts["slug"] == slug]


def _content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CONTENT_DIGITS]


def _slug(document: Path) -> str:
    """Return a document's name in lower-case ASCII, which every file system and archive keeps.

    The digits that follow it keep a name such as `AUX` from meaning a device on Windows.
    """
    letters = unicodedata.normalize("NFKD", document.stem).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_SLUG] or "shape"
