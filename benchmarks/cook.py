"""Cooking meshes and hulls, against trimesh's clean-up and its unreduced hull."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.ground import rough_ground
from benchmarks.harness import Comparison, Measure, allocated_megabytes, side_by_side, time_call
from jolt_assets._base import limits
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.mesh import Piece, repair_mesh, settle, weld_and_mark
from jolt_assets._geometry.vectors import Floats

_ROUNDS = 9


def run(scratch: Path) -> Iterator[Comparison]:
    indexed = _dirty_terrain()
    soup = Piece(indexed.vertices[indexed.triangles.ravel()], np.arange(indexed.triangles.size).reshape(-1, 3))
    for label, mesh in (("indexed", indexed), ("unwelded", soup)):
        if _sanitize(mesh) != _trimesh_clean_up(mesh):
            raise RuntimeError("trimesh keeps other triangles, so its time means nothing")
        work = f"Sanitise {len(mesh.triangles):,} triangles ({label})"
        peer = partial(_trimesh_clean_up, mesh)
        yield _compare(work, partial(_sanitize, mesh), "trimesh's clean-up", peer, 1)
        yield _compare(f"{work}, and mend the winding", partial(repair_mesh, *mesh), "the same, without", peer, 1.5)
    for label, points in _clouds():
        ours, peer_hull = partial(cook_hull, points), partial(trimesh.convex.convex_hull, points)
        yield _compare(f"Cook a hull of {len(points):,} points ({label})", ours, "trimesh's hull", peer_hull, 5)


def _compare(work: str, ours: Callable[[], object], name: str, peer: Callable[[], object], target: float) -> Comparison:
    our_time, peer_time = side_by_side(lambda: time_call(ours), lambda: time_call(peer), _ROUNDS)
    our_cost = Measure(our_time.seconds, allocated_megabytes(ours))
    return Comparison(work, our_cost, name, Measure(peer_time.seconds, allocated_megabytes(peer)), target)


def _sanitize(mesh: Piece) -> int:
    """Do all of `repair_mesh` but the winding, as trimesh's passes do, and return how many triangles stay."""
    welded = weld_and_mark(*mesh)
    sound = welded.triangles.compress(~(welded.degenerate | welded.duplicate), axis=0)
    return sum(len(piece.triangles) for piece in settle(mesh.vertices, sound).pieces)


def _trimesh_clean_up(mesh: Piece) -> int:
    peer = trimesh.Trimesh(*mesh, process=False)
    peer.merge_vertices()
    peer.update_faces(peer.nondegenerate_faces())
    peer.update_faces(peer.unique_faces())
    return len(peer.faces)


def _dirty_terrain() -> Piece:
    """Return the largest mesh that the limits allow. About 0.8% of its triangles are repeats or degenerate."""
    vertices, sound = rough_ground(256)
    faulty = sound[np.random.default_rng(1).choice(len(sound), limits.MAX_MESH_TRIANGLES - len(sound), replace=False)]
    faulty[::2, 2] = faulty[::2, 1]
    return Piece(vertices.astype(np.float32), np.concatenate([sound, faulty]))


def _clouds() -> Iterator[tuple[str, Floats]]:
    cloud = np.random.default_rng(1).normal(size=(limits.MAX_CONVEX_POINTS, 3))
    ball = cloud / np.linalg.norm(cloud, axis=1, keepdims=True)
    yield "all on a ball of radius 1 m", ball
    yield "all on a ball of radius 10 cm", ball / 10
    yield "most inside", cloud
