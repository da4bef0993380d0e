"""What a 3D view is made of, and how the page gets it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._geometry.toolkit import Frame, find_edges
from jolt_assets_runtime._report.store import Store
from jolt_assets_runtime._verify.engine import (
    Floats,
    Indices,
    cross,
    dot,
    length,
    perpendicular,
    unit,
)

FARTHEST: Final = 1e12  # m; much beyond, the float32 of a graphics card overflows
_NONE: Final = np.empty(0, np.intp)
_CREASE_COSINE: Final = 0.85  # a little over the 22.5° between the facets of a round shape
_MOST_EDGES: Final = 12_000  # of one view; plotly draws lines far more slowly than triangles
_GROUND_MARGIN: Final = 0.55  # of the size of what stands on it


@dataclass(frozen=True, eq=False)
class Piece:
    """Triangles, lines and dots on one set of vertices."""

    vertices: Floats
    triangles: Indices = field(default_factory=lambda: _NONE.reshape(0, 3))
    edges: Indices = field(default_factory=lambda: _NONE.reshape(0, 2))
    dots: Indices = field(default_factory=lambda: _NONE)
    role: str = ""
    """Its entry in the legend; `page/traces.js` lists them."""
    pointer: str = ""
    """The JSON Pointer of the record that it shows."""
    label: str = ""
    body: str = ""
    """The pointer of the body or control with which it appears in a replay."""
    carriers: Sequence[str] = ()
    """The bodies that move its vertices, taken in turn, if that is not `body`. "" is the world."""

    def placed(self, pose: Frame) -> Piece:
        return replace(self, vertices=pose.place(self.vertices))

    def named(self, role: str, pointer: str, label: str, body: str, carriers: Sequence[str] = ()) -> Piece:
        return replace(self, role=role, pointer=pointer, label=label, body=body, carriers=carriers)

    @property
    def is_drawable(self) -> bool:
        return bool(len(self.vertices) and (np.abs(self.vertices) <= FARTHEST).all())


def dots(points: ArrayLike) -> Piece:
    vertices = np.asarray(points, np.float64).reshape(-1, 3)
    return Piece(vertices, dots=np.arange(len(vertices)))


def segments(ends: ArrayLike) -> Piece:
    vertices = np.asarray(ends, np.float64).reshape(-1, 3)
    return Piece(vertices, edges=np.arange(len(vertices)).reshape(-1, 2))


def path(points: ArrayLike) -> Piece:
    vertices = np.asarray(points, np.float64)
    return Piece(vertices, edges=np.arange(len(vertices) - 1)[:, None] + np.array([0, 1]))


def arrowhead(tip: Floats, direction: Floats, size: float) -> Piece:
    along = unit(direction)
    side = perpendicular(along)
    barbs = [tip - size * (along + 0.4 * way) for across in (side, cross(along, side)) for way in (across, -across)]
    return segments([(tip, barb) for barb in barbs])


def arrow(start: Sequence[float], end: Sequence[float]) -> Piece:
    shaft = segments([start, end])
    tail, tip = shaft.vertices
    return joined([shaft, arrowhead(tip, tip - tail, float(length(tip - tail)) / 20)])


def solid(vertices: Floats, triangles: Indices) -> Piece:
    """Return triangles as a piece, with lines along its rims and creases, and without unused vertices."""
    is_used = np.zeros(len(vertices), bool)
    is_used[triangles] = True
    vertices = np.asarray(vertices[is_used], np.float64)
    triangles = (is_used.cumsum() - 1)[triangles]
    if not len(triangles):
        return Piece(vertices)
    a, b, c = vertices[triangles.T]
    normals = cross(b - a, c - a)
    edges = find_edges(triangles)
    one, other = normals[edges.first // 3], normals[edges.second // 3]
    is_crease = np.abs(dot(one, other)) < _CREASE_COSINE * length(one) * length(other)
    shown = np.concatenate([edges.first[is_crease], edges.open])
    return Piece(vertices, triangles, sides(triangles)[shown])


def rim(points: Floats) -> Piece:
    """Return the outline of points that lie in a plane, on a line or in one place."""
    from scipy.spatial import ConvexHull, QhullError

    along = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0][:, :2]
    try:
        corners = ConvexHull(along).vertices
    except (QhullError, ValueError):
        ends = points[[along[:, 0].argmin(), along[:, 0].argmax()]]
        return joined([segments(ends), dots(ends)])
    return path(points[[*corners, corners[0]]])


def sides(triangles: Indices) -> Indices:
    """Return the three sides of each triangle, as pairs of vertex indices."""
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def coarsened(piece: Piece, most: int) -> Piece:
    """Return a piece with at most so many triangles, by merging the vertices in each cell of an ever coarser grid."""
    vertices = piece.vertices
    cells = 2 * np.sqrt(most)
    low = vertices.min(axis=0)
    size = np.ptp(vertices, axis=0).max() or 1.0
    triangles = piece.triangles
    while len(triangles) > most:
        x, y, z = ((vertices - low) / size * cells).astype(np.int64).T
        _, firsts, merged = np.unique((x << 40) | (y << 20) | z, return_index=True, return_inverse=True)
        triangles = firsts[merged][piece.triangles]
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
        cells *= min(np.sqrt(most / max(len(triangles), 1)), 0.8)
    coarse = solid(vertices, triangles)
    return replace(piece, vertices=coarse.vertices, triangles=coarse.triangles, edges=coarse.edges, dots=_NONE)


def within(pieces: Sequence[Piece], budget: int) -> tuple[list[Piece], str]:
    """Return the pieces cut to about `budget` triangles in all, and a note if any was. The largest lose most."""
    counts = np.sort([len(piece.triangles) for piece in pieces])
    if counts.sum() <= budget:
        return list(pieces), ""
    shares = (budget - (counts.cumsum() - counts)) // np.arange(len(counts), 0, -1)
    most = max(int(shares[(shares < counts).argmax()]), 24)
    kept = [coarsened(piece, most) if len(piece.triangles) > most else piece for piece in pieces]
    return kept, f"drawn coarsely, with {sum(len(piece.triangles) for piece in kept):,} of {counts.sum():,} triangles"


def bounds(pieces: Iterable[Piece]) -> Floats:
    """Return the least and the greatest corner of the pieces, or of a metre around the origin if there are none."""
    corners = [extreme(piece.vertices, axis=0) for piece in pieces if piece.is_drawable for extreme in (np.min, np.max)]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)] if corners else [[-0.5] * 3, [0.5] * 3])


def ground(pose: Frame, box: Floats) -> Piece:
    """Return a square of an endless plane, below a box, with a stalk on the side that it faces."""
    normal = pose.turn((0, 0, 1))
    middle = box.mean(axis=0)
    half = float(length(box[1] - box[0])) * _GROUND_MARGIN or 0.5
    middle = middle - normal * ((middle - pose.position) @ normal)
    across = perpendicular(normal)
    corners = middle + half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [across, cross(normal, across)]
    square = solid(corners, np.array([[0, 1, 2], [0, 2, 3]]))
    return joined([square, segments([corners[0], corners[0] + normal * half / 5])])


def joined(pieces: Sequence[Piece]) -> Piece:
    firsts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])

    def renumbered(name: str) -> Indices:
        return np.concatenate([getattr(piece, name) + first for piece, first in zip(pieces, firsts, strict=True)])

    vertices = np.concatenate([piece.vertices for piece in pieces])
    return Piece(vertices, renumbered("triangles"), renumbered("edges"), renumbered("dots"))


def packed(pieces: Iterable[Piece], store: Store) -> list[dict[str, Any]]:
    """Return the pieces as one layer for each role, since a view's cost grows with its number of traces."""
    by_role = defaultdict(list)
    edges_left = _MOST_EDGES
    for piece in sorted(pieces, key=lambda piece: len(piece.edges)):
        edges_left -= len(piece.edges)
        if piece.is_drawable:
            is_outline = edges_left < 0 and len(piece.triangles)  # which the shading makes up for
            by_role[piece.role].append(replace(piece, edges=piece.edges[:0]) if is_outline else piece)
    layers = []
    for role, members in by_role.items():
        whole = joined(members)
        arrays = {name: store.indices(getattr(whole, name)) for name in ("triangles", "edges", "dots")}
        parts = [*map(_part, members)]
        layers.append({"role": role, "vertices": store.floats(whole.vertices), **arrays, "parts": parts})
    return layers


def _part(piece: Piece) -> dict[str, Any]:
    counts = [len(array) for array in (piece.vertices, piece.triangles, piece.edges, piece.dots)]
    carriers = piece.carriers or [piece.body]
    return {"pointer": piece.pointer, "label": piece.label, "body": piece.body, "carriers": carriers, "counts": counts}
