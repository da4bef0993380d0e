"""Objects that are fitted together, seen from a frame in which all their copies look alike."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import Surface, joined

# Copies that agree to a tenth of a millimetre are the same.
_DECIMALS = 4
_DIAGONAL_STEP = 0.95


@dataclass(frozen=True, eq=False)
class SharedMesh:
    """A surface with faces, and what is worked out once for all the objects that use it."""

    surface: Surface

    @cached_property
    def points(self) -> Floats:
        return self.surface.used_points()

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.surface.vertices.tobytes() + self.surface.triangles.tobytes()).digest()

    @cached_property
    def landmarks(self) -> Floats:
        """Four corners of its bounding box, as (4, 4) columns. Where they go tells where all of it goes."""
        corners = self.points.min(axis=0) + np.eye(4, 3) * np.ptp(self.points, axis=0)
        return np.vstack([corners.T, np.ones(4)])

    def bounds(self, matrix: Floats) -> Floats:
        """Return its low and high corner under a 4 × 4 matrix."""
        rows = matrix[:3, :3] @ self.points.T
        bounds: Floats = np.array([rows.min(axis=1), rows.max(axis=1)]) + matrix[:3, 3]
        return bounds


class PosedGroup:
    """Objects in the frame of the largest, with any mirroring undone, so that a mirror image gets mirrored shapes."""

    def __init__(self, meshes: dict[Part, SharedMesh]) -> None:
        self.meshes = meshes
        self.leader = max(meshes, key=lambda part: part.size)
        """The object that the shapes are named after."""
        self.flip = np.array([-1.0 if np.linalg.det(self.leader.item.matrix) < 0 else 1.0, 1.0, 1.0])
        self._from_asset = np.diag([*self.flip, 1]) @ self.leader.frame.inverse().matrix()

    @cached_property
    def likeness(self) -> Hashable:
        """A value that is equal for copies, wherever they stand."""
        return tuple(
            (mesh.digest, ((self._matrix(part) @ mesh.landmarks).round(_DECIMALS) + 0.0).tobytes())
            for part, mesh in self.meshes.items()
        )

    def surface(self) -> Surface:
        """Return all the objects' triangles in the group's frame."""
        whole = joined(mesh.surface.transformed(self._matrix(part)) for part, mesh in self.meshes.items())
        return Surface(rounded(whole.vertices), whole.triangles)

    def up(self, *, has_copies: bool) -> Floats:
        """Return the direction to take for up. Tilted static copies, such as rocks, all take their own Z."""
        up: Floats = self._from_asset[:3, 2].round(_DECIMALS) + 0.0
        is_tilted = np.count_nonzero(up) > 1
        return np.eye(3)[2] if is_tilted and has_copies and not self.leader.moves else up

    def diagonal(self) -> float:
        """Return the diagonal that a percentage is taken of: that of its own bounds, or of smaller ones in the asset.

        It shrinks in steps, so that copies which are turned differently still share a fit.
        """
        own = _diagonal([mesh.bounds(self._matrix(part)) for part, mesh in self.meshes.items()])
        placed = _diagonal([mesh.bounds(part.item.matrix) for part, mesh in self.meshes.items()])
        steps = round(math.log(placed / own, _DIAGONAL_STEP)) if 0 < placed < own < math.inf else 0
        return float(f"{own * _DIAGONAL_STEP**steps:.4g}")

    def in_asset(self, frame: Frame) -> Frame:
        """Return the pose in the asset of a shape in the group's frame. A hull's points must be flipped as well."""
        return self.leader.frame @ Frame(frame.position * self.flip, frame.axes * np.outer(self.flip, self.flip))

    def _matrix(self, part: Part) -> Floats:
        matrix: Floats = self._from_asset @ part.item.matrix
        return matrix


def _diagonal(bounds: list[Floats]) -> float:
    return float(np.linalg.norm(np.ptp(bounds, axis=(0, 1))))
