"""Where a shape's geometry goes: into the document, or into a buffer beside it."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from jolt_assets import _limits as limits
from jolt_assets import jcol
from jolt_assets._convert.colliders import Collider
from jolt_assets._convert.log import Log
from jolt_assets._cook.buffer_names import BufferNames, source_digest
from jolt_assets._cook.options import CookOptions
from jolt_assets._validation.geometry import CheckedGeometry

STORED_TYPES = ("mesh", "convex", "heightfield")
_MOST_BYTES_PER_NUMBER = 20
_MOST_BYTES_PER_RECORD = 500


def is_too_large_inline(colliders: list[Collider]) -> bool:
    """Whether the shapes, as text, might take a document past its limit."""
    numbers = sum(np.size(value) for collider in colliders for value in collider.fields.values())
    return numbers * _MOST_BYTES_PER_NUMBER + len(colliders) * _MOST_BYTES_PER_RECORD > limits.MAX_DOCUMENT_BYTES


def inline_fields(collider: Collider) -> dict[str, Any]:
    fields = {
        name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in collider.fields.items()
    }
    if collider.type == "heightfield":
        fields["heights"] = [None if math.isnan(height) else height for row in fields["heights"] for height in row]
    return fields


def checked_geometry(collider: Collider, log: Log) -> jcol.Geometry:
    """The geometry for a buffer, after the validator's rules on it."""
    fields = collider.fields
    geometry: jcol.Geometry
    if collider.type == "heightfield":
        heights = np.nan_to_num(fields["heights"], nan=limits.FLOAT32_MAX)
        geometry = jcol.HeightFieldGeometry(heights, fields["cell_size"])
    else:
        geometry = jcol.ConvexGeometry(**fields) if collider.type == "convex" else jcol.MeshGeometry(**fields)
    for problem in CheckedGeometry().check(geometry):
        log.problem(problem, collider.part.label)
    return geometry


class Buffers:
    """The buffers of one document, named as `cook` names them. Colliders come cooked already."""

    def __init__(self, document: Path, options: CookOptions, log: Log) -> None:
        self._folder = document.parent
        self._names = BufferNames(document)
        self._options = options
        self._log = log
        self.files: dict[Path, bytes] = {}

    def add(self, collider: Collider) -> str:
        """The shape's `buffer`."""
        geometry = checked_geometry(collider, self._log)
        ((name, content),) = self._names.name(source_digest(geometry, self._options), [jcol.encode(geometry)]).items()
        self.files[self._folder / name] = content
        return name
