"""The separate pieces of one mesh, and whether one hull around them all closes an opening."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from jolt_assets._geometry.clusters import coincident_leaders, label_components
from jolt_assets._geometry.compaction import compacted
from jolt_assets._geometry.hull import Hull, exact_hull, find_seed
from jolt_assets._geometry.vectors import Floats, Indices, cross, dot
from jolt_assets._scene.scene import Surface

_SAME_VERTEX = 1e-4  # metres
# A gap is an opening from this share of the mesh's diagonal, and in a large mesh from so many metres.
_OPENING_SHARE = 0.05
_ALWAYS_AN_OPENING = 0.25
_PROBES = 4096
_MOST_PAIRS = 256


def islands_of(surface: Surface) -> list[Surface]:
    """Return the connected pieces of a surface. Vertices in one place count as one, since exporters split them."""
    vertices = surface.vertices
    faces = coincident_leaders(vertices, _SAME_VERTEX)[surface.triangles]
    corners = np.sort(faces, axis=1)
    has_area = (np.diff(corners, axis=1) > 0).all(axis=1)
    faces = faces[has_area][np.sort(np.unique(corners[has_area], axis=0, return_index=True)[1])]
    if not len(faces):
        return [surface]
    labels = label_components(len(vertices), faces[:, :2].ravel(), faces[:, 1:].ravel())[faces[:, 0]]
    pieces = [piece for joined in _grouped(faces, labels) for piece in _touching_solids(vertices, joined)]
    return [Surface(*compacted(vertices, piece)) for piece in pieces] if len(pieces) > 1 else [surface]


def _grouped(faces: Indices, labels: Indices) -> list[Indices]:
    order = np.argsort(labels, kind="stable")
    return np.split(faces[order], np.flatnonzero(np.diff(labels[order])) + 1)


def _touching_solids(vertices: Floats, faces: Indices) -> list[Indices]:
    """Part the solids that only touch at a corner, an edge or a face, as a lintel that is flush with its posts does."""
    ends = np.sort(np.stack([faces, np.roll(faces, 1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    _, edges, uses = np.unique(ends[:, 0] * len(vertices) + ends[:, 1], return_inverse=True, return_counts=True)
    order = np.argsort(edges, kind="stable")
    first, second = (order[uses[edges[order]] == 2] // 3).reshape(-1, 2).T
    patches = _grouped(faces, label_components(len(faces), first, second))
    if len(patches) == 1:
        return patches
    solids = [patch for patch in patches if not find_seed(vertices[np.unique(patch)]).flaw]
    is_whole = len(solids) > 1 and np.isin(faces, np.concatenate(solids)).all()
    return solids if is_whole else [faces]


def has_opening(islands: list[Surface]) -> bool:
    """Return whether there is open space between two solid islands, which their common hull would fill."""
    if len(islands) < 2:
        return False
    hulls = [exact_hull(island.vertices) for island in islands if not find_seed(island.vertices).flaw]
    diagonal = np.linalg.norm(np.ptp(np.concatenate([island.vertices for island in islands]), axis=0))
    opening = min(_OPENING_SHARE * float(diagonal), _ALWAYS_AN_OPENING)
    random = np.random.default_rng(0)
    pairs = list(combinations(hulls, 2)) if len(hulls) ** 2 <= 2 * _MOST_PAIRS else _some_pairs(hulls, random)
    apart = [(a, b) for a, b in pairs if max(_gap(a, b), _gap(b, a)) > opening]
    if not apart:
        return False
    probes = np.concatenate([_points_between(a, b, _PROBES // len(apart), random) for a, b in apart])
    for hull in hulls:
        probes = probes[_heights(hull, probes).max(axis=1) > opening / 2]
    return len(probes) > 0


def _some_pairs(hulls: list[Hull], random: np.random.Generator) -> list[tuple[Hull, Hull]]:
    return [(hulls[a], hulls[b]) for a, b in random.integers(len(hulls), size=(_MOST_PAIRS, 2))]


def _points_between(a: Hull, b: Hull, count: int, random: np.random.Generator) -> Floats:
    """Return points on lines from within one hull to within another."""
    corners = np.concatenate([random.choice(hull.vertices, (count, 3)) for hull in (a, b)], axis=1)
    points: Floats = np.einsum("ij,ijk->ik", random.dirichlet(np.ones(6), count), corners)
    return points


def _gap(hull: Hull, other: Hull) -> float:
    """Return how far `other` lies beyond a face of `hull`."""
    return float(_heights(hull, other.vertices).min(axis=0).max())


def _heights(hull: Hull, points: Floats) -> Floats:
    """Return the (points, faces) distances of some points above the planes of a hull's faces."""
    a, b, c = hull.vertices[hull.triangles.T]
    normals = cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=np.finfo(float).tiny)
    heights: Floats = points @ normals.T - dot(a, normals)
    return heights
