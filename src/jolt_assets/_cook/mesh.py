"""Repairing a triangle mesh, so that Jolt drops nothing and every face collides from the right side."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._check.rules import meshes as rules
from jolt_assets._cook.strays import part_from_strays
from jolt_assets._cook.winding import Turner
from jolt_assets._geometry.clusters import coincident_leaders
from jolt_assets._geometry.compaction import compacted, used_vertices
from jolt_assets._geometry.mesh_sanitize import collapsed_triangles, duplicate_triangles, small_triangles
from jolt_assets._geometry.mesh_topology import joining_triangles, measure_triangles, turned
from jolt_assets._geometry.vectors import Floats, Floats32, Indices, Mask
from jolt_assets._geometry.winding import UP
from jolt_assets._geometry.winding.shells import RoomTest

# Pieces repeat the vertices along their cuts, so aim a little under the limit.
_HEADROOM = 1.03


class Piece(NamedTuple):
    """A mesh within the limits, which Jolt takes as it is."""

    vertices: Floats32
    triangles: Indices


@dataclass(frozen=True)
class MeshRepairs:
    """How much of each repair a mesh needed."""

    welded_vertices: int = 0
    loose_vertices: int = 0
    """The vertices that no triangle used, or only one that was dropped."""
    degenerate_triangles: int = 0
    collapsed_triangles: int = 0
    """The triangles with two corners on one point of Jolt's grid."""
    duplicate_triangles: int = 0
    reversed_triangles: int = 0


@dataclass(frozen=True)
class RepairedMesh:
    """What became of a mesh."""

    pieces: list[Piece]
    """The repaired mesh, largest piece first. It has several if it is past the limits or has strays, or even none."""
    repairs: MeshRepairs
    has_strays: bool = False
    """Whether distant triangles got a piece of their own, because they would have made Jolt drop good ones."""
    area_lost: float = 0.0
    """The share of the surface that the degenerate and collapsed triangles made up."""
    turned_outward: bool = False
    """Whether a closed shell that faced inward was reversed."""
    depends_on_up: bool = False
    """Whether the same mesh might be repaired otherwise if it stood another way up."""


class Welded(NamedTuple):
    """A welded mesh's triangles, and which of them to drop wherever they end up."""

    triangles: Indices
    degenerate: Mask
    duplicate: Mask
    welded_vertices: int

    @property
    def joining(self) -> Mask:
        return joining_triangles(self.triangles, self.duplicate)


class Settled(NamedTuple):
    """Pieces in which no triangle collapses."""

    pieces: list[Piece]
    used_vertices: int
    """How many vertices the pieces use. Those along a cut count once."""
    has_strays: bool = False


def repair_mesh(
    vertices: ArrayLike,
    triangles: ArrayLike,
    *,
    ignored: Container[str] = (),
    up: ArrayLike = UP,
    is_room: RoomTest | None = None,
) -> RepairedMesh:
    """Weld, drop what Jolt would drop, and mend the winding. Repairing a piece again changes nothing.

    Takes (n, 3) vertices that are finite as float32, and (m, 3) indices in range. What stays keeps its order.
    A fault whose code is in `ignored` is left as it is. `up` is the world's up in the mesh's frame.
    A shell that `is_room` accepts keeps facing inward.
    """
    points = np.asarray(vertices, np.float32).reshape(-1, 3)
    given = np.asarray(triangles, np.intp).reshape(-1, 3)
    if not len(given):
        return RepairedMesh([], MeshRepairs(loose_vertices=len(points)))
    turner = Turner(ignored, up, is_room)
    welded, reverse = _welded_and_wound(points, given, turner)
    if rules.UNWELDED_SEAM.code in ignored:
        welded = _marked(points, turned(given, reverse), 0)
    degenerate = welded.degenerate & (rules.DEGENERATE_TRIANGLE.code not in ignored)
    duplicate = welded.duplicate & ~welded.degenerate & (rules.DUPLICATE_TRIANGLE.code not in ignored)
    sound = ~(degenerate | duplicate)
    pieces, vertices_kept, has_strays = settle(points, welded.triangles.compress(sound, axis=0), ignored)

    kept = sum(len(piece.triangles) for piece in pieces)
    reversed_triangles = int((reverse & sound).sum())
    has_dropped = kept < sound.sum() or (degenerate & welded.joining).any()
    if len(pieces) > 1 or has_dropped:
        # Dropping and cutting make new shells. But a cut can part a cavity or a room from what shows it to be one.
        turner.turns_outward &= len(pieces) == 1
        for index, (corners, faces) in enumerate(pieces):
            wrong = turner.wrongly_wound(corners.astype(np.float64), faces)
            pieces[index] = Piece(corners, turned(faces, wrong))
            reversed_triangles += int(wrong.sum())
    area_lost = 0.0
    if has_dropped and (whole := _area(points, welded.triangles[~duplicate])):
        area_lost = max(1 - sum(_area(*piece) for piece in pieces) / whole, 0.0)
    repairs = MeshRepairs(
        welded_vertices=welded.welded_vertices,
        loose_vertices=len(points) - welded.welded_vertices - vertices_kept,
        degenerate_triangles=int(degenerate.sum()),
        collapsed_triangles=int(sound.sum()) - kept,
        duplicate_triangles=int(duplicate.sum()),
        reversed_triangles=reversed_triangles,
    )
    return RepairedMesh(pieces, repairs, has_strays, area_lost, turner.has_turned_outward, turner.has_seen_mixed)


def weld_and_mark(vertices: Floats32, triangles: Indices) -> Welded:
    """Point each triangle at the first of the vertices that coincide, and find the faults that remain."""
    used = np.flatnonzero(used_vertices(len(vertices), triangles))
    if len(used) == len(vertices):
        leaders = merged = coincident_leaders(vertices, limits.WELD_DISTANCE)
    else:  # a loose vertex must not draw two others together
        leaders = used[coincident_leaders(vertices.take(used, axis=0), limits.WELD_DISTANCE)]
        merged = np.arange(len(vertices))
        merged[used] = leaders
    welded_vertices = int(np.count_nonzero(leaders != used))
    if welded_vertices:
        triangles = merged.take(triangles)
    return _marked(vertices, triangles, welded_vertices)


def settle(vertices: Floats32, triangles: Indices, ignored: Container[str] = ()) -> Settled:
    """Cut a mesh into pieces within the limits, and drop the triangles that collapse on their piece's grid."""
    if not len(triangles):
        return Settled([], 0)
    whole = Piece(*compacted(vertices, triangles))
    fits = len(whole.vertices) <= limits.MAX_MESH_VERTICES and len(triangles) <= limits.MAX_MESH_TRIANGLES
    if fits and not _collapsed(*whole, ignored).any():
        return Settled([whole], len(whole.vertices))
    parts = [whole.triangles] if rules.COLLAPSED_TRIANGLE.code in ignored else part_from_strays(*whole)
    chunks = (chunk for part in parts for chunk in _within_limits(whole.vertices.astype(np.float64), part))
    stable = (_without_collapsed(points.astype(np.float32), faces, ignored) for points, faces in chunks)
    pieces = sorted((piece for piece in stable if len(piece.triangles)), key=lambda piece: -len(piece.triangles))
    used = len(whole.vertices)
    if sum(len(piece.triangles) for piece in pieces) < len(triangles):
        used = len(np.unique(np.concatenate([piece.vertices for piece in pieces]), axis=0)) if pieces else 0
    return Settled(pieces, used, has_strays=len(parts) > 1)


def _marked(vertices: Floats32, triangles: Indices, welded_vertices: int) -> Welded:
    return Welded(triangles, small_triangles(vertices, triangles), duplicate_triangles(triangles), welded_vertices)


def _welded_and_wound(points: Floats32, triangles: Indices, turner: Turner) -> tuple[Welded, Mask]:
    """Return the welded mesh with its winding mended, and which triangles that reversed."""
    exact = points.astype(np.float64)
    welded = weld_and_mark(points, triangles)
    reverse = np.zeros(len(triangles), bool)
    is_soup = np.bincount(triangles.ravel()).max() < 3  # as an STL is, so that no shell is closed yet
    if welded.welded_vertices and not is_soup:
        reverse = turner.inside_out_before_welding(exact, triangles, welded.triangles)
        if reverse.any():
            welded = weld_and_mark(points, turned(triangles, reverse))
    wrong = turner.wrongly_wound(exact, welded.triangles)
    return welded._replace(triangles=turned(welded.triangles, wrong)), reverse ^ wrong


def _collapsed(vertices: Floats32, triangles: Indices, ignored: Container[str]) -> Mask:
    """Return which triangles to drop because they collapse on Jolt's grid."""
    if rules.COLLAPSED_TRIANGLE.code in ignored:
        return np.zeros(len(triangles), bool)
    collapsed, _ = collapsed_triangles(vertices, triangles)
    if rules.DEGENERATE_TRIANGLE.code in ignored:
        collapsed &= ~small_triangles(vertices, triangles)
    return collapsed


def _without_collapsed(vertices: Floats32, triangles: Indices, ignored: Container[str]) -> Piece:
    # Each drop can shrink the bounds, and so move the grid.
    while len(triangles) and (collapsed := _collapsed(vertices, triangles, ignored)).any():
        triangles = triangles[~collapsed]
    return Piece(*compacted(vertices, triangles))


def _area(vertices: Floats32, triangles: Indices) -> float:
    areas, _ = measure_triangles(vertices.astype(np.float64), triangles, np.zeros(len(triangles), np.intp))
    return float(areas.sum() / 2)


def _within_limits(vertices: Floats, triangles: Indices) -> Iterator[tuple[Floats, Indices]]:
    """Yield compact pieces within the limits, which hold each triangle once and only the vertices that they use."""
    vertices, triangles = compacted(vertices, triangles)
    load = max(len(vertices) / limits.MAX_MESH_VERTICES, len(triangles) / limits.MAX_MESH_TRIANGLES)
    if load <= 1:
        yield vertices, triangles
        return
    pieces = math.ceil(load * _HEADROOM)
    longest = np.ptp(vertices, axis=0).argmax()
    order = np.argsort(vertices[:, longest][triangles].sum(axis=1), kind="stable")
    for half in np.split(order, [len(order) * (pieces // 2) // pieces]):
        yield from _within_limits(vertices, triangles[np.sort(half)])
