"""Cooking one shape of a document."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._base.rule import ENGINE, NOTE, Problem, Rules
from jolt_assets._base.wording import length, show
from jolt_assets._check.geometry import CheckedGeometry
from jolt_assets._check.rules import hulls, meshes
from jolt_assets._check.rules.tree import Node
from jolt_assets._cook.buffer_names import BufferNames, source_digest
from jolt_assets._cook.furniture import Rooms, frame_of
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.mesh import repair_mesh
from jolt_assets._cook.notes import hull_problems, mesh_problems
from jolt_assets._cook.options import CookOptions
from jolt_assets._cook.source_geometry import INLINE_FIELDS, read_geometry
from jolt_assets._geometry.hull import Flaw, find_seed
from jolt_assets._geometry.rotations import rotation_matrix
from jolt_assets._geometry.vectors import Floats
from jolt_assets._geometry.winding.shells import RoomTest

RULES = Rules("Cooking")

HULL_RECENTRED = RULES.define(
    "hull-recentred",
    NOTE,
    ENGINE,
    summary="Cooking moved a distant hull's offset from its points into the shape's `position`.",
    explanation="Jolt's hull builder loses precision far from the shape's origin. The collider stays where it was.",
    hint="Keep the points near the origin, and place the shape with `position`.",
)

# Changing this changes the id of every piece that `cook` has ever split off.
_ID_NAMESPACE = uuid.UUID("0c9d5f3e-6a27-4b18-8e54-2d7b9a41c6f0")
# A hull this many times its own size from the origin is better placed by `position`.
_FAR = 4
_FLAT_ASPECT = 0.02


@dataclass
class CookedShape:
    """A cooked shape and its buffers, of which it has none if an error is among its problems."""

    records: list[dict[str, Any]]
    """The shape as JSON data, followed by one more for each further piece."""
    buffers: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    hull_points: list[Any] | None = None


def cook_shape(
    shape: Node, body: Node, folder: Path | None, names: BufferNames, rooms: Rooms, options: CookOptions
) -> CookedShape | None:
    """Return the cooked shape, or None if it has no geometry for a buffer, or is too broken to tell."""
    geometry = read_geometry(shape, folder)
    if geometry is None:
        return None
    result = CookedShape([])
    record = shape.raw
    if isinstance(geometry, list):
        result.problems += geometry
    else:
        if isinstance(geometry, jcol.ConvexGeometry) and _is_too_distant(shape, geometry, options):
            record, geometry = _recentred(shape, geometry, result.problems)
        up = frame_of(shape, body).axes[2]
        is_room = partial(rooms.is_room, shape, body)
        result.buffers = _buffers(geometry, up, is_room, shape.get("buffer"), names, options, result.problems)
    for content in result.buffers.values():
        checked = CheckedGeometry()
        found = checked.check(jcol.decode(content))
        result.problems += (problem._replace(path=problem.path[:1]) for problem in found)  # its numbers are new
        result.hull_points = checked.hull_points
    # A shape that failed gets a name all the same, so that the rules on fields can run on the rest of it.
    first, *others = result.buffers or ["failed.jcol"]
    result.records = [_with_buffer(record, shape, first)]
    result.records += (piece_record(result.records[0], number, name) for number, name in enumerate(others, 2))
    result.problems = [_placed(problem, shape) for problem in result.problems]
    return result


def _buffers(
    geometry: jcol.Geometry,
    up: Floats,
    is_room: RoomTest,
    reference: str | None,
    names: BufferNames,
    options: CookOptions,
    problems: list[Problem],
) -> dict[str, bytes]:
    source = source_digest(geometry, options)
    earlier = names.cooked_before(source)
    # A mesh is quick to repair, and doing so shows up a buffer that an earlier release repaired wrongly.
    if earlier and not isinstance(geometry, jcol.MeshGeometry):
        return earlier
    changes: list[Problem] = []
    contents = list(map(jcol.encode, _cooked(geometry, up, is_room, options, changes)))
    if earlier and contents == list(earlier.values()):
        return earlier
    problems += changes
    # What is cooked already keeps its name, or cooking twice would change the document.
    if reference and len(contents) == 1 and names.is_own(reference, contents[0]):
        return {reference: contents[0]}
    return names.name(source, contents)


def _cooked(
    geometry: jcol.Geometry, up: Floats, is_room: RoomTest, options: CookOptions, problems: list[Problem]
) -> list[jcol.Geometry]:
    if isinstance(geometry, jcol.HeightFieldGeometry):
        return [geometry]
    if isinstance(geometry, jcol.ConvexGeometry):
        hull = cook_hull(geometry.points, options.max_vertices, options.thicken, pad=options.pad)
        problems += hull_problems(hull, options)
        return [] if hull.flaw else [jcol.ConvexGeometry(hull.points)]
    triangles = geometry.triangles.astype(np.intp)
    if triangles.max(initial=-1) >= len(geometry.vertices):
        problems.append(next(meshes.check_mesh(geometry.vertices, triangles)))
        return []
    mesh = repair_mesh(geometry.vertices, triangles, ignored=options.ignored, up=up, is_room=is_room)
    problems += mesh_problems(mesh)
    return [jcol.MeshGeometry(*piece) for piece in mesh.pieces]


def _is_too_distant(shape: Node, geometry: jcol.ConvexGeometry, options: CookOptions) -> bool:
    """Return whether Jolt would spoil the hull, and its distance from the shape's origin may be the cause."""
    points = geometry.points
    if hulls.DISTANT_HULL.code in options.ignored:
        return False
    if shape.get("position") is None or shape.get("rotation") is None or not any(shape.get("rotation")):
        return False
    seed = find_seed(points)
    if seed.noise_floor < limits.HULL_TOLERANCE / 100:
        return False
    width = np.ptp(points.astype(np.float64), axis=0).max()
    # Near the origin, the rounding in a flat hull's points would pass for a thickness.
    is_flat = seed.flaw is Flaw.FLAT and seed.thickness < _FLAT_ASPECT * width
    if np.abs(points).max() <= _FAR * width or (is_flat and not options.thicken):
        return False
    return any(problem.rule is not hulls.HULL_VERTEX_LIMIT for problem in hulls.check_hull(points))


def _recentred(
    shape: Node, geometry: jcol.ConvexGeometry, problems: list[Problem]
) -> tuple[dict[str, Any], jcol.ConvexGeometry]:
    # Inline points may hold digits that float32 loses out there.
    points = np.array(shape.raw.get("points", geometry.points), np.float64)
    centre = ((points.min(axis=0) + points.max(axis=0)) / 2).astype(np.float32).astype(np.float64)
    offset = (rotation_matrix(shape.get("rotation")) * centre).sum(axis=1)
    position = [round(float(part), 6) for part in shape.get("position") + offset]
    message = f"the points were {length(float(np.linalg.norm(centre)))} from the shape's origin: moved it to them"
    problems.append(HULL_RECENTRED.at(("points",), message))
    return shape.raw | {"position": position}, jcol.ConvexGeometry(points - centre)


def _with_buffer(record: dict[str, Any], shape: Node, name: str) -> dict[str, Any]:
    """Return a shape's record with `buffer` in the place of the inline fields, and all else in its own."""
    fields = ("buffer", *INLINE_FIELDS[shape.model])
    return dict(("buffer", name) if key in fields else (key, value) for key, value in record.items())


def piece_record(first: dict[str, Any], number: int, name: str) -> dict[str, Any]:
    """Return the record of a further piece of a mesh, whose buffer has that name. The first piece is number 1."""
    piece = first | {"id": str(uuid.uuid5(_ID_NAMESPACE, ascii((first.get("id"), number)))), "buffer": name}
    for unique, most in (("key", limits.MAX_KEY_LENGTH), ("cache_key", limits.MAX_CACHE_KEY_LENGTH)):
        if isinstance(text := first.get(unique), str) and text:
            ending = f"_piece_{number}"
            piece[unique] = text[: most - len(ending)] + ending
    return piece


def _placed(problem: Problem, shape: Node) -> Problem:
    if reference := shape.get("buffer"):
        return problem._replace(path=shape.at("buffer"), message=f"{show(reference)}: {problem.message}")
    return problem._replace(path=shape.path + problem.path)
