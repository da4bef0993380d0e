"""What each object of the open scene becomes, and the lines that show it. They are those of the HTML report."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any, Final

import numpy as np

from jolt_assets._addon.toolkit import UNMARKED, OpenScene, Sketch, sketches_of
from jolt_assets._geometry.toolkit import find_edges
from jolt_assets._parts.controls import Motion
from jolt_assets_runtime._addon.findings import listed_findings
from jolt_assets_runtime._report.drawing import Drawing, draw_document
from jolt_assets_runtime._report.guides import pose_at
from jolt_assets_runtime._report.pieces import Piece, sides
from jolt_assets_runtime._verify.engine import Floats, Layout, cross, dot, length
from jolt_assets_runtime._verify.rigs import as_point

_MOST_LINES: Final = 100_000  # the add-on reads them in one go, while the window stands still
_MOST_FACETS: Final = 1200  # triangles; a larger surface shows only its rims and creases
_FLAT_COSINE: Final = 0.9999
_MARK: Final = 0.04  # the size of a dot's cross, as a share of the piece that it is in
_LONE_MARK: Final = 0.04  # m


def survey(scene: OpenScene) -> dict[str, Any]:
    """Return the answer's `objects`. Each has the fields of the add-on's `Sight`."""
    draft = scene.draft()
    objects: defaultdict[str, dict[str, Any]] = defaultdict(lambda: {"values": {}, "problems": [], "strokes": []})
    for outcome in draft.log.outcomes():
        objects[outcome.name] |= {"became": outcome.became, "reason": outcome.reason}
        objects[outcome.name]["is_unmarked"] = outcome.reason == UNMARKED
    for label, settings in draft.log.tuned.items():
        objects[label]["tuned"] = sorted(settings)
    for finding in listed_findings(draft.log.findings()):
        if finding["severity"] != "note" and finding["code"] != "nothing-to-convert":
            objects[finding["object"]]["problems"].append(finding)
    strokes = []
    for sketch in sketches_of(draft, scene.metres_per_unit):
        drawing = draw_document(sketch.data, Path())
        for label, values in sketch.values():
            objects[label]["values"] |= values
        for pointer, mass in drawing.masses.items():
            objects[sketch.objects.get(pointer, "")]["values"]["mass"] = float(f"{mass:.4g}")
        for pointer, layout in drawing.layouts.items():
            objects[sketch.objects[pointer]]["motion"] = _motion(sketch, drawing, pointer, layout)
        strokes += [(sketch, piece, _lines(piece)) for piece in drawing.pieces]
    room = _MOST_LINES
    for sketch, piece, lines in sorted(strokes, key=lambda stroke: (stroke[1].role == "static", len(stroke[2]))):
        if (room := room - len(lines)) < 0:
            break
        owner = sketch.objects.get(piece.pointer) or sketch.objects.get(piece.body, "")
        points = lines.reshape(-1, 3) @ sketch.to_blender[:3, :3].T + sketch.to_blender[:3, 3]
        carrier = sketch.objects.get((piece.carriers or [piece.body])[0], "")
        objects[owner]["strokes"].append({"role": piece.role, "carrier": carrier, "points": points.round(6).tolist()})
    return {"objects": objects}


def _lines(piece: Piece) -> Floats:
    """Return a piece as (n, 2, 3) line segments, with a small cross for each dot."""
    edges = piece.edges
    if 0 < len(piece.triangles) <= _MOST_FACETS:  # creases alone would leave nothing of a sphere
        a, b, c = piece.vertices[piece.triangles.T]
        normals, found = cross(b - a, c - a), find_edges(piece.triangles)
        one, other = normals[found.first // 3], normals[found.second // 3]
        is_bent = dot(one, other) < _FLAT_COSINE * length(one) * length(other)
        edges = sides(piece.triangles)[np.concatenate([found.first[is_bent], found.open])]
    size = _MARK * np.ptp(piece.vertices, axis=0).max() or _LONE_MARK
    arms = size * np.eye(3)[:, None] * np.array([[-1], [1]])
    crosses = piece.vertices[piece.dots][:, None, None] + arms
    return np.concatenate([piece.vertices[edges], crosses.reshape(-1, 2, 3)])


def _motion(sketch: Sketch, drawing: Drawing, pointer: str, layout: Layout) -> dict[str, Any]:
    """Return how a control moves as its sliders do: the twist with all at 0, and what each adds on its way to 1."""
    start = as_point(layout.part.initial_value)
    mount = drawing.rests[pointer] @ pose_at(layout, start).inverse()
    if layout.part.motion is Motion.TILTS:
        rest = [start.real, start.imag]
        twists = [np.zeros(6), np.array([0, 0, 0, 0, layout.scale, 0]), np.array([0, 0, 0, -layout.scale, 0, 0])]
    else:
        low, high = (layout.low, layout.high) if np.isfinite(layout.low) else (start.real, start.real + 360)
        rest = [(start.real - low) / (high - low)]
        axis = np.roll([*layout.frame[:, 2], 0, 0, 0], 0 if layout.part.motion is Motion.SLIDES else 3)
        twists = [axis * (layout.offset + layout.scale * low), axis * layout.scale * (high - low)]
    controls = {control["key"]: f"/controls/{index}" for index, control in enumerate(sketch.data["controls"])}
    parent = controls.get(sketch.data["controls"][int(pointer.rpartition("/")[2])].get("parent_control"))
    return {
        "mount": (sketch.to_blender @ mount.matrix()).tolist(),
        "twists": np.array(twists).tolist(),
        "rest": rest,
        "parent": parent and sketch.objects[parent],
    }
