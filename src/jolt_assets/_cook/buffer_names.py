"""The names of cooked buffers: `rock-3fa9c1d2e4b5a07c.jcol`, or `level-...-2of3.jcol` for a piece.

The first ten digits stand for the source geometry and the options, and the rest for the content. So a cook
never overwrites a buffer that an old document still needs, and a folder shows by itself what is up to date,
on any machine and without a cache.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets import jcol
from jolt_assets._cook.options import CookOptions
from jolt_assets._files import read_bounded, read_if_present
from jolt_assets._rules.meshes import INSIDE_OUT_MESH

# Raise this when cooking gives other geometry than before, so that old buffers count as stale.
_REVISION = 1
_SOURCE_DIGITS, _CONTENT_DIGITS, _LONGEST_SLUG = 10, 6, 40
_NAME = re.compile(
    rf"(?P<slug>[a-z0-9_]{{1,{_LONGEST_SLUG}}})-(?P<source>[0-9a-f]{{{_SOURCE_DIGITS}}})"
    rf"(?P<content>[0-9a-f]{{{_CONTENT_DIGITS}}})(?:-(?P<piece>[0-9]{{1,4}})of(?P<pieces>[0-9]{{1,4}}))?\.jcol"
)
_REFERENCE = re.compile(rb'"buffer": "([^"]{1,255})"')


def source_digest(geometry: jcol.Geometry, options: CookOptions) -> str:
    """Stands for some geometry, and for those options that bear on it."""
    if isinstance(geometry, jcol.ConvexGeometry):
        arrays, bearing = [geometry.points], f"convex {options.max_vertices:.0f} {float(options.thicken or 0)}"
    elif isinstance(geometry, jcol.MeshGeometry):
        arrays = [geometry.vertices, geometry.triangles.view(np.float32)]
        bearing = f"mesh {INSIDE_OUT_MESH.code not in options.ignored}"
    else:
        arrays, bearing = [geometry.heights], f"heightfield {geometry.cell_size}"
    digest = hashlib.sha256(f"{_REVISION} {bearing} {len(arrays[0])};".encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()[:_SOURCE_DIGITS]


class BufferNames:
    """Names the buffers of the document at `target`, and finds those that an earlier cook left there."""

    def __init__(self, target: Path) -> None:
        self._folder, self._slug = target.parent, _slug(target)
        self._earlier: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
        for name in _references(target):
            if (parts := _NAME.fullmatch(name)) and parts["slug"] == self._slug:
                self._earlier[parts["source"]][int(parts["piece"] or 1)] = parts

    def name(self, source: str, contents: list[bytes]) -> dict[str, bytes]:
        """The pieces that were cooked from one source, by name."""
        named = {}
        for number, content in enumerate(contents, 1):
            piece = f"-{number}of{len(contents)}" if len(contents) > 1 else ""
            named[f"{self._slug}-{source}{_content_digest(content)}{piece}.jcol"] = content
        return named

    def is_own(self, name: str, content: bytes) -> bool:
        """Whether a cook of this document gave that name to that content."""
        parts = _NAME.fullmatch(name)
        return bool(parts and parts["slug"] == self._slug and parts["content"] == _content_digest(content))

    def cooked_before(self, source: str) -> dict[str, bytes]:
        """The pieces of a source by name, if they are all there and intact."""
        pieces, found = self._earlier.get(source, {}), {}
        for _, parts in sorted(pieces.items()):
            content = read_if_present(self._folder / parts[0], limits.MAX_BUFFER_BYTES)
            if len(pieces) != int(parts["pieces"] or 1) or not self.is_own(parts[0], content):
                return {}
            found[parts[0]] = content
        return found


def remove_unused_buffers(documents: Iterable[Path]) -> None:
    """Delete what earlier cooks of these documents left beside them, unless a JSON file there still names it."""
    by_folder = defaultdict(list)
    for path in documents:
        by_folder[path.parent].append(path)
    for folder, paths in by_folder.items():
        # A buffer that stays behind does no harm, and the next cook tries again.
        with contextlib.suppress(OSError):
            names, slugs = os.listdir(folder), set(map(_slug, paths))
            unused = {name for name in names if (parts := _NAME.fullmatch(name)) and parts["slug"] in slugs}
            unused -= {name for path in paths for name in _references(path)}
            for other in (folder / name for name in names if name.lower().endswith(".json")):
                if unused and other.is_file():
                    text = read_bounded(other, limits.MAX_DOCUMENT_BYTES).replace(b"\0", b"")  # it may be UTF-16
                    unused -= {parts[0] for parts in _NAME.finditer(text.decode("latin-1"))}
            for name in unused:
                (folder / name).unlink()


def _references(document: Path) -> list[str]:
    return [name.decode("latin-1") for name in _REFERENCE.findall(read_if_present(document))]


def _content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CONTENT_DIGITS]


def _slug(document: Path) -> str:
    """Plain lower-case ASCII, which every file system and archive keeps. The digits after it defuse `AUX`."""
    letters = unicodedata.normalize("NFKD", document.stem).encode("ascii", "ignore").decode().lower()
    return "_".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_SLUG] or "shape"
