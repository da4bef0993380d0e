"""A concave model as convex parts, which a dynamic body can be made of."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base import limits
from jolt_assets._base.errors import InputError
from jolt_assets._check.rules.hulls import check_hull
from jolt_assets._cook.hull import cook_hull
from jolt_assets._cook.hull_reduction import Cloud
from jolt_assets._cook.merging import merged_down
from jolt_assets._cook.mesh import Piece, weld_and_mark
from jolt_assets._geometry.compaction import compacted
from jolt_assets._geometry.hull import engine_hull, find_seed
from jolt_assets._geometry.mesh_topology import label_shells, measure_triangles, members_by, turned
from jolt_assets._geometry.vectors import Floats, Floats32, Indices
from jolt_assets._geometry.winding import judge_winding

# A shell whose volume and area are this close to its hull's is taken as convex.
_CONVEX_WITHIN = 0.002


@dataclass(frozen=True)
class Decomposition:
    """A model's convex parts, of which there are none if it has no volume."""

    parts: list[Floats32]
    """The vertices of each hull, as `cook_hull` gives them."""
    flat: list[Piece]
    """The separate surfaces of the model that were left out, because they have no volume."""
    thickened_shells: int
    """How many separate surfaces were given the thickness that was asked for."""


def decompose(
    vertices: ArrayLike,
    triangles: ArrayLike,
    *,
    max_parts: int = limits.MAX_SHAPES_PER_BODY,
    max_vertices: int = limits.MAX_HULL_VERTICES,
    thicken: float | None = None,
) -> Decomposition:
    """Return at most `max_parts` hulls that follow a mesh, welded or not. The same mesh gives the same parts.

    Each separate shell is taken on its own, and a convex one stays exactly as it is. Raises InputError if
    CoACD is not installed, or fails.
    """
    if find_spec("coacd") is None:
        message = 'decomposing needs CoACD: install the extra with pip install "jolt-assets[decompose]"'
        raise InputError("missing-extra", message)
    solids: list[Floats] = []
    concave: list[Piece] = []
    flat: list[Piece] = []
    thickened_shells = 0
    for shell in _shells(np.asarray(vertices, np.float32).reshape(-1, 3), np.asarray(triangles, np.intp)):
        hull = cook_hull(shell.vertices, thicken=thicken)
        if hull.flaw:
            flat.append(shell)
        elif hull.thickened or _is_convex(shell):
            thickened_shells += int(hull.thickened)
            solids.append(hull.points.astype(np.float64))
        else:
            concave.append(shell)
    # Cuts leave the odd chip without volume.
    solids += [points for points in _run_coacd(concave, max_parts) if not find_seed(points).flaw]
    hulls = [cook_hull(points, max_vertices) for points in merged_down(solids, max_parts)]
    return Decomposition([_as_jolt_builds(hull.points) for hull in hulls if not hull.flaw], flat, thickened_shells)


def _shells(vertices: Floats32, triangles: Indices) -> list[Piece]:
    """Return the connected surfaces of a mesh, facing outward. Tiny triangles stay, to keep them closed."""
    if not triangles.size:
        return []
    clean = weld_and_mark(vertices, triangles.reshape(-1, 3))
    faces = clean.triangles[clean.joining]
    if not len(faces):
        return []
    winding = judge_winding(vertices.astype(np.float64), faces)
    faces = turned(faces, winding.flipped ^ winding.doubtful ^ winding.inside_out)  # a hull has no back to harm
    shells = members_by(label_shells(len(vertices), faces), np.ones(len(faces), bool))
    return [Piece(*compacted(vertices, faces[shell])) for shell in shells]


def _is_convex(shell: Piece) -> bool:
    points = shell.vertices.astype(np.float64)
    hull = Cloud(points)
    areas, volumes = measure_triangles(points, shell.triangles, np.zeros(len(shell.triangles), np.intp))
    shares = np.array([areas.sum() / 2 / hull.area, abs(volumes.sum()) / 6 / hull.volume])
    return bool((abs(shares - 1) <= _CONVEX_WITHIN).all())


def _run_coacd(shells: list[Piece], max_parts: int) -> list[Floats]:
    if not shells:
        return []
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "shells.npz"), Path(folder, "parts.npz")
        np.savez(source, *(array for shell in shells for array in shell))
        worker = Path(__file__).with_name("coacd_worker.py")
        command = [sys.executable, "-P", str(worker), str(source), str(target), str(max_parts)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit status {done.returncode}"]
            message = f"CoACD failed ({said[-1].strip()}). Close the mesh's holes, or model convex parts yourself."
            raise InputError("decompose-failed", message)
        with np.load(target) as file:
            return [file[name] for name in file.files]


def _as_jolt_builds(points: Floats32) -> Floats32:
    """Return a small or thin part without the vertices that Jolt would leave out, which would draw a warning."""
    while any(check_hull(points)):
        built = cook_hull(engine_hull(points).vertices)
        if built.flaw or len(built.points) == len(points):
            break
        points = built.points
    return points
