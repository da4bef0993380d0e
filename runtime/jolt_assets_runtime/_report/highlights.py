"""What a finding is about: its record, and within that the very triangles or points."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import Finding, jcol
from jolt_assets._base.wording import counted
from jolt_assets._check.toolkit import heightfields, hulls, meshes
from jolt_assets_runtime._report.drawing import ROOT, Drawing
from jolt_assets_runtime._report.guides import balance_guide
from jolt_assets_runtime._report.pieces import Piece, dots, joined, packed, segments, sides, solid
from jolt_assets_runtime._report.shapes import are_finite, authored_hull, grid_surface
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.checks import Spots
from jolt_assets_runtime._verify.engine import Floats, Indices, cross, length, unit
from jolt_assets_runtime._verify.trials.free_bodies import BODY_TOPPLES

MOST_TRIANGLES: Final = 20_000
_MOST_MARKED: Final = 300  # triangles that get an outline, and a dot or a stalk
_TOO_SMALL_TO_SEE: Final = 0.01  # of the shape's size
_RECORD: Final = re.compile(
    r"(/(bodies|controls)/\d+(/shapes/\d+)?|/(shapes|joints|conveyors)/\d+|/body|/shapes)(?=/|$)"
)
_WINDING_CODES: Final = (meshes.INSIDE_OUT_MESH.code, meshes.MIXED_WINDING.code)
_HULL_CODES: Final = frozenset(rule.code for rule in hulls.RULES)
_BALANCE: Final = "The plumb line from the centre of mass must end inside the base, which is outlined."
_STALKS: Final = "; a stalk stands on the side that collides"


class Highlight(NamedTuple):
    record: str
    """The JSON Pointer of the record, or of the body, whose pieces are lit."""
    detail: Piece | None = None
    caption: str = ""
    guides: Sequence[Piece] = ()
    """Lines that explain the fault, each with a role of its own."""
    look: Sequence[float] | None = None
    """The direction from which it is best seen, if that matters."""
    obstacles: Sequence[str] = ()

    def packed(self, store: Store) -> dict[str, Any]:
        """Return it as `page/viewer.js` reads it."""
        detail = [self.detail.named("fault", self.record, self.caption, "")] if self.detail else []
        layers = packed([*detail, *self.guides], store)
        return {
            "record": self.record,
            "layers": layers,
            "caption": self.caption,
            "look": self.look,
            "obstacles": self.obstacles,
        }


def record_at(pointer: str) -> str:
    """Return the pointer of the shape, body, control, joint or conveyor that a pointer is in, or an empty one."""
    match = _RECORD.match(pointer)
    return "" if not match else ROOT if match[0] == "/shapes" else match[0]


class Highlighter:
    def __init__(self, drawing: Drawing, up: Floats) -> None:
        self._up = up
        self._drawing = drawing
        self._drawn = {name for piece in drawing.pieces for name in (piece.pointer, piece.body) if name or piece.body}
        self._mesh_faults: dict[str, dict[str, Indices]] = {}

    def of(self, finding: Finding, spots: Spots | None) -> Highlight | None:
        record = record_at(finding.pointer)
        if record not in self._drawn:
            return None
        if spots:
            faces = _marked(spots.corners.reshape(-1, 3), np.arange(spots.corners.size // 3).reshape(-1, 3), 0, True)
            caption = f"Dots mark {spots.meaning}{_STALKS}."
            return Highlight(record, joined([faces, dots(spots.points)]), caption)
        if finding.code == BODY_TOPPLES.code:
            guide, look = balance_guide([piece for piece in self._drawing.pieces if piece.body == record], self._up)
            return Highlight(
                record, None, _BALANCE, [guide.named("support", "", "base and plumb line", "")], look.tolist()
            )
        whole = Highlight(record, caption=f"At fault: {self._drawing.labels[record]}.")
        if record not in self._drawing.stored:
            return whole
        geometry, pose = self._drawing.stored[record]
        detail, caption = self._detail(record, geometry, finding.code)
        return Highlight(record, detail.placed(pose), caption) if detail and detail.is_drawable else whole

    def _detail(self, record: str, geometry: jcol.Geometry, code: str) -> tuple[Piece | None, str]:
        if isinstance(geometry, jcol.ConvexGeometry):
            if code in _HULL_CODES:
                caption = "The points as they were authored. Any solid is what Jolt makes of them."
                return authored_hull(geometry), caption
        elif isinstance(geometry, jcol.MeshGeometry):
            if code in {rule.code for rule in meshes.RULES}:
                return self._mesh_detail(record, geometry, code)
        elif code == heightfields.HEIGHT_PRECISION.code:
            vertices, triangles = grid_surface(geometry, np.arange(len(geometry.heights)))
            is_off = (heightfields.storage_errors(geometry) > heightfields.allowed_error(geometry)).ravel()
            return _triangles(vertices, triangles[is_off[triangles].any(axis=1)], False, " at a wrongly stored height")
        return None, ""

    def _mesh_detail(self, record: str, mesh: jcol.MeshGeometry, code: str) -> tuple[Piece | None, str]:
        triangles = mesh.triangles.astype(np.intp)
        if record not in self._mesh_faults:
            faults = meshes.mesh_faults(mesh.vertices, triangles) if len(triangles) else ()
            found = self._mesh_faults[record] = {}
            for problem, numbers in faults:
                found[problem.rule.code] = np.union1d(found.get(problem.rule.code, numbers), numbers)
        faulty = triangles[self._mesh_faults[record].get(code, [])]
        vertices = mesh.vertices.astype(np.float64)
        if code == meshes.INDEX_OUT_OF_RANGE.code:
            corners = np.unique(faulty[faulty < len(vertices)])[:_MOST_MARKED]
            return dots(vertices[corners]), f"The corners that do exist, of {counted(len(faulty), 'triangle')}."
        return _triangles(vertices, faulty, code in _WINDING_CODES)


def _triangles(vertices: Floats, triangles: Indices, stalks: bool, which: str = "") -> tuple[Piece | None, str]:
    if not len(triangles):
        return None, ""
    caption = counted(len(triangles), "triangle") + which
    if len(triangles) > MOST_TRIANGLES:
        caption = f"The first {MOST_TRIANGLES:,} of {caption}"
    size = float(np.ptp(vertices[are_finite(vertices)], axis=0).max(initial=0)) if are_finite(vertices).any() else 0.0
    if stalks:
        caption += _STALKS
    return _marked(vertices, triangles[:MOST_TRIANGLES], size, stalks), f"{caption}."


def _marked(vertices: Floats, triangles: Indices, size: float, stalks: bool) -> Piece:
    """Return the triangles as a piece. Some get an outline, a dot if they are tiny, and with `stalks` a normal."""
    faces = solid(vertices, triangles)
    marked = faces.triangles[:: -(-len(triangles) // _MOST_MARKED)]
    a, b, c = faces.vertices[marked.T]
    middles = (a + b + c) / 3
    normals = cross(b - a, c - a)
    widths = np.sqrt(length(normals))
    pieces = [replace(faces, edges=sides(marked)), dots(middles[widths <= _TOO_SMALL_TO_SEE * size])]
    if stalks:
        pieces.append(segments(np.stack([middles, middles + unit(normals) * widths[:, None] * 0.4], axis=1)))
    return joined(pieces)
