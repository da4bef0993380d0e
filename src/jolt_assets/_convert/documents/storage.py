"""Where a shape's geometry goes: into the document, or into a buffer beside it."""

from __future__ import annotations

import math
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.rule import NOTE, PROJECT, Problem, Rules
from jolt_assets._base.wording import counted
from jolt_assets._check.geometry import CheckedGeometry
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.log import Log
from jolt_assets._cook.buffer_names import BufferNames, source_digest
from jolt_assets._cook.options import CookOptions
from jolt_assets._parts.shapes import STORED_TYPES

_MOST_BYTES_PER_NUMBER = 20
_MOST_BYTES_PER_RECORD = 500
_NOTICEABLE_NUMBERS = 1000

RULES = Rules("Converting")
REPEATED_GEOMETRY = RULES.define(
    "repeated-geometry",
    NOTE,
    PROJECT,
    summary="Copies of one mesh make the document larger than it need be.",
    explanation="A shape without a buffer holds all its geometry. Copies with the same scale can share one buffer.",
    hint="Pass --cook.",
)


def is_too_large_inline(colliders: list[Collider]) -> bool:
    """Return whether the shapes, as text, might take a document past its limit."""
    numbers = sum(map(_count_numbers, colliders))
    return numbers * _MOST_BYTES_PER_NUMBER + len(colliders) * _MOST_BYTES_PER_RECORD > limits.MAX_DOCUMENT_BYTES


def _count_numbers(collider: Collider) -> int:
    return sum(np.size(value) for value in collider.fields.values())


def report_repeats(colliders: list[Collider], log: Log) -> None:
    """Note that a document without buffers holds the geometry of a linked mesh again for each copy."""
    stored = [collider for collider in colliders if collider.type in STORED_TYPES]
    uses = Counter(id(collider.fields) for collider in stored)
    firsts = {id(collider.fields): collider for collider in reversed(stored)}
    repeated = {key: (uses[key] - 1) * _count_numbers(first) for key, first in firsts.items() if uses[key] > 1}
    if sum(repeated.values()) >= _NOTICEABLE_NUMBERS:
        worst = max(repeated, key=lambda key: repeated[key])
        message = f"its geometry is written {uses[worst]:,} times, once for each copy"
        if len(repeated) > 1:
            message += f", and that of {counted(len(repeated) - 1, 'other shape')} is repeated too"
        log.report(REPEATED_GEOMETRY, firsts[worst].part.label, f"{message}; --cook would store it once")


def inline_fields(collider: Collider) -> dict[str, Any]:
    fields = {
        name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in collider.fields.items()
    }
    if collider.type == "heightfield":
        fields["heights"] = [None if math.isnan(height) else height for row in fields["heights"] for height in row]
    return fields


class GeometryChecks:
    """Runs the validator's rules on geometry: once for the copies that share it, and reports on each."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._checked: dict[int, tuple[jcol.Geometry, list[Problem]]] = {}
        """What was checked, by the identity of a collider's fields, which outlive this object."""

    def checked(self, collider: Collider) -> jcol.Geometry:
        """Return the geometry as a buffer holds it."""
        if id(collider.fields) not in self._checked:
            geometry = _geometry(collider)
            self._checked[id(collider.fields)] = geometry, CheckedGeometry().check(geometry)
        geometry, problems = self._checked[id(collider.fields)]
        for problem in problems:
            self._log.problem(problem, collider.part.label)
        return geometry


def _geometry(collider: Collider) -> jcol.Geometry:
    fields = collider.fields
    if collider.type == "heightfield":
        heights = np.nan_to_num(fields["heights"], nan=limits.FLOAT32_MAX)
        return jcol.HeightFieldGeometry(heights, fields["cell_size"])
    return jcol.ConvexGeometry(**fields) if collider.type == "convex" else jcol.MeshGeometry(**fields)


class Buffers:
    """The buffers of one document, named as `cook` names them. Colliders come cooked already."""

    def __init__(self, document: Path, options: CookOptions) -> None:
        self._folder = document.parent
        self._names = BufferNames(document)
        self._options = options
        self._named: dict[int, str] = {}
        self.files: dict[Path, bytes] = {}

    def add(self, geometry: jcol.Geometry) -> str:
        """Return the `buffer` for some geometry from `GeometryChecks`, which gives copies the same object."""
        if id(geometry) not in self._named:
            source = source_digest(geometry, self._options)
            ((name, content),) = self._names.name(source, [jcol.encode(geometry)]).items()
            self.files[self._folder / name] = content
            self._named[id(geometry)] = name
        return self._named[id(geometry)]
