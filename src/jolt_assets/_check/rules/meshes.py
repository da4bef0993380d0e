"""Triangle meshes: what Jolt rejects, drops, or takes although it won't work. Paths start at the shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from jolt_assets._base.rule import ENGINE, ERROR, WARNING, Problem, Problems, Rule, Rules
from jolt_assets._base.wording import counted, length, listed
from jolt_assets._geometry.mesh_sanitize import Sanitized, collapsed_triangles, sanitize
from jolt_assets._geometry.mesh_topology import find_seams, joining_triangles
from jolt_assets._geometry.vectors import Floats32, Indices, Mask
from jolt_assets._geometry.winding import Winding, judge_winding
from jolt_assets._geometry.winding.rooms import may_be_room_sized

RULES = Rules("Meshes")
_TRIANGLES_NAMED = 5
_IF_IN_DOUBT = (
    "In Blender, turn on the Face Orientation overlay, and flip the faces that are red where things should hit them. "
    "If there are none, ignore this rule for the file."
)
_IF_A_ROOM = "If it is a room, ignore this rule for the file. If it is a solid, flip its normals."

_Faults: TypeAlias = Iterator[tuple[Problem, Indices]]

INDEX_OUT_OF_RANGE = RULES.define(
    "index-out-of-range",
    ERROR,
    ENGINE,
    summary="A triangle names a vertex that the mesh does not have.",
    explanation="Jolt reads the vertex before it checks the index, so the game reads out of bounds and may crash.",
    hint="Count vertices from 0, and check that the list is complete.",
    example=('"triangles": [[1, 2, 3]]', '"triangles": [[0, 1, 2]]'),
)
MESH_REJECTED = RULES.define(
    "mesh-rejected",
    ERROR,
    ENGINE,
    summary="Jolt can't build a mesh after dropping its bad triangles.",
    explanation="Either none is left, or dropping some has moved the grid that vertices are stored on, and another "
    "has collapsed on the new grid. Jolt cleans a mesh only once, and then fails.",
    hint="Remove the triangles that Jolt drops, and check the units, which are metres.",
)
DEGENERATE_TRIANGLE = RULES.define(
    "degenerate-triangle",
    WARNING,
    ENGINE,
    summary="Jolt drops triangles with an area of 0.5 mm² or less.",
    explanation="The limit is the same whatever the size of the mesh, so finely modelled detail leaves holes.",
    hint="In Blender use Mesh > Clean Up > Degenerate Dissolve and Merge by Distance, or model a coarser collider.",
)
COLLAPSED_TRIANGLE = RULES.define(
    "collapsed-triangle",
    WARNING,
    ENGINE,
    summary="Jolt drops triangles that are too small for the size of their mesh.",
    explanation="Vertices are stored on a grid of 2²¹ steps across the mesh, 0.48 mm per km, and a triangle with two "
    "corners on one grid point is dropped. One stray, distant triangle makes the grid coarse for all.",
    hint="Remove stray triangles far from the rest, or split the mesh into smaller shapes.",
)
DUPLICATE_TRIANGLE = RULES.define(
    "duplicate-triangle",
    WARNING,
    ENGINE,
    summary="Jolt drops triangles that repeat an earlier one.",
    explanation="A repeat has the same indices in the same cyclic order. A reversed copy makes a face two-sided, "
    "and stays.",
    hint="Remove the repeats.",
)
INSIDE_OUT_MESH = RULES.define(
    "inside-out-mesh",
    WARNING,
    ENGINE,
    summary="A closed shell faces inward.",
    explanation="Triangles collide from their counter-clockwise side only, so objects pass in from outside. Applying "
    "a negative scale in Blender does this. A cavity inside another shell is not reported; for a room that is meant "
    "to be used from within, ignore this rule.",
    hint="Reverse the winding. In Blender use Mesh > Normals > Recalculate Outside.",
)
MIXED_WINDING = RULES.define(
    "mixed-winding",
    WARNING,
    ENGINE,
    summary="Neighbouring triangles face opposite ways.",
    explanation="Triangles collide from their counter-clockwise side only, so the reversed ones are holes. A ramp, "
    "kerb or wall with no underside that shares an edge with its floor is sound, and is not reported.",
    hint="Reverse those triangles. In Blender, turn on the Face Orientation overlay, select the red faces, and use "
    "Mesh > Normals > Flip.",
)
UNWELDED_SEAM = RULES.define(
    "unwelded-seam",
    WARNING,
    ENGINE,
    summary="Triangles meet along an edge without sharing its vertices.",
    explanation="Jolt finds neighbours by index, so it takes each side of a seam as an exposed edge, on which sliding "
    "objects can catch. Exporters split vertices wherever normals or UVs differ.",
    hint="Weld the vertices that are within 0.1 mm of each other.",
)


def check_mesh(vertices: Floats32, triangles: Indices) -> Problems:
    """Check (n, 3) finite vertices and at least one triangle."""
    return (problem for problem, _ in mesh_faults(vertices, triangles))


def mesh_faults(vertices: Floats32, triangles: Indices) -> _Faults:
    """Yield each problem of a mesh, with the numbers of all the triangles that have it."""
    numbers = np.arange(len(triangles))
    if triangles.max() >= len(vertices):
        beyond = triangles.max(axis=1) >= len(vertices)
        yield _bad_indices(triangles, beyond, len(vertices)), numbers[beyond]
        triangles, numbers = triangles[~beyond], numbers[~beyond]
        if not len(triangles):
            return

    fates = sanitize(vertices, triangles)
    kept = fates.kept
    inside_out = _inside_out_before_dropping(vertices, triangles, fates)[kept]
    if not kept.all():
        yield from _dropped(fates, numbers)
        if not kept.any():
            message = "Jolt will drop every triangle, and then reject the mesh as empty"
            yield MESH_REJECTED.at(("triangles",), message, "0 triangles left", "at least 1"), numbers
            return
        triangles, numbers = triangles[kept], numbers[kept]
        effect = "Jolt will reject the mesh: once the others are dropped, {} will collapse on the new grid"
        yield from _report(MESH_REJECTED, collapsed_triangles(vertices, triangles)[0], numbers, effect)

    on_seam, winding = _inspect(vertices, triangles)
    inside_out |= _inside_out(winding)
    effect = "a closed shell is inside out, so objects will pass in through {}"
    empty = inside_out & ~winding.may_be_room
    # Its furniture may be in other shapes.
    hint = _IF_A_ROOM if may_be_room_sized(vertices[triangles[empty].ravel()]) else ""
    yield from _report(INSIDE_OUT_MESH, empty, numbers, effect, hint)
    effect = "a closed shell with things in it faces inward, so objects from outside will pass through {}"
    yield from _report(INSIDE_OUT_MESH, winding.may_be_room, numbers, effect, _IF_A_ROOM)
    flipped = winding.to_reverse() & winding.is_mixed
    yield from _report(MIXED_WINDING, flipped, numbers, "the winding is mixed, so objects will fall through {}")
    effect = "the winding is mixed, so objects may fall through either {} or the faces around"
    yield from _report(MIXED_WINDING, winding.doubtful, numbers, effect, _IF_IN_DOUBT)
    effect = "the mesh has unwelded seams, so sliding objects can catch on the edges of {}"
    yield from _report(UNWELDED_SEAM, on_seam, numbers, effect)


def _inspect(vertices: Floats32, triangles: Indices) -> tuple[Mask, Winding]:
    """Return which triangles lie on a seam, and the winding as judged across seams."""
    points = vertices.astype(np.float64)
    on_seam, joined = find_seams(points, triangles)
    return on_seam, judge_winding(points, joined)


def _inside_out(winding: Winding) -> Mask:
    return winding.inside_out & ~winding.is_mixed


def _inside_out_before_dropping(vertices: Floats32, triangles: Indices, fates: Sanitized) -> Mask:
    """Return which triangles are inside out, judged with the slivers still in place.

    Dropping a sliver opens its shell, which then could not be told from a surface seen from behind.
    """
    inside_out = np.zeros(len(triangles), bool)
    joining = joining_triangles(triangles, fates.duplicate)
    if (joining & ~fates.kept).any():
        inside_out[joining] = _inside_out(_inspect(vertices, triangles[joining])[1])
    return inside_out


def _bad_indices(triangles: Indices, beyond: Mask, vertex_count: int) -> Problem:
    first = int(beyond.argmax())
    others = int(beyond.sum()) - 1
    corner = int((triangles[first] >= vertex_count).argmax())
    index = int(triangles[first, corner])
    message = f"triangle {first} has the index {index}, but the mesh has {counted(vertex_count, 'vertex', 'vertices')}"
    if others:
        message += f"; so too for {counted(others, 'more triangle')}"
    from_one = triangles.min() == 1 and triangles.max() == vertex_count
    hint = "The indices seem to count from 1, as in OBJ files. Subtract 1 from each." if from_one else ""
    return INDEX_OUT_OF_RANGE.at(("triangles", first, corner), message, str(index), f"below {vertex_count}", hint=hint)


def _dropped(fates: Sanitized, numbers: Indices) -> _Faults:
    effect = "Jolt will drop {} as degenerate, with an area of 0.5 mm² or less"
    yield from _report(DEGENERATE_TRIANGLE, fates.too_small, numbers, effect)
    effect = f"Jolt will drop {{}}: the mesh is so large that vertices snap to a grid of {length(fates.grid_step)}"
    yield from _report(COLLAPSED_TRIANGLE, fates.collapsed, numbers, effect)
    yield from _report(DUPLICATE_TRIANGLE, fates.duplicate, numbers, "Jolt will drop {} as duplicate")


def _report(rule: Rule, faulty: Mask, numbers: Indices, effect: str, hint: str = "") -> _Faults:
    """One finding for all the triangles with a fault, at the first of them."""
    if faulty.any():
        found = numbers[faulty].tolist()
        count = counted(len(found), "triangle")
        which = f"{count} ({'numbers' if len(found) > 1 else 'number'} {listed(found, 'and', _TRIANGLES_NAMED)})"
        yield rule.at(("triangles", found[0]), effect.format(which), count, "none", hint=hint), numbers[faulty]
