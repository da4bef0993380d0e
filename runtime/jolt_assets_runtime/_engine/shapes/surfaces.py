"""Triangles that show a part, in its shape's frame."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.math import TINY, Floats, Indices
from jolt_assets_runtime._engine.shapes.parts import Polytope, Round
from jolt_assets_runtime._engine.shapes.shape import Part

_AROUND: Final = 16
_RINGS_PER_BALL: Final = 5


def surface(part: Part) -> tuple[Floats, Indices]:
    """Vertices, and triangles that are counter-clockwise seen from outside."""
    if isinstance(part, Polytope):
        fans = [(face[0], face[i], face[i + 1]) for face in part.faces for i in range(1, len(face) - 1)]
        return part.points, np.array(fans, np.intp)
    if isinstance(part, Round):
        return _lathe(part)
    return part.vertices, part.triangles


def _outline(part: Round) -> Floats:
    """(radius, height) from the bottom of the axis to its top."""
    height = float(part.frame[2] @ (part.points[1] - part.points[0]))
    if part.discs.any():
        return np.array([(0, 0), (part.discs[0], 0), (part.discs[1], height), (0, height)])
    seam = math.asin(min(max((part.balls[0] - part.balls[1]) / (height + TINY), -1), 1))
    latitudes = np.linspace([-math.pi / 2, seam], [seam, math.pi / 2], _RINGS_PER_BALL, axis=1)
    radii = part.balls[:, None]
    return np.stack([radii * np.cos(latitudes), radii * np.sin(latitudes) + [[0], [height]]], axis=-1).reshape(-1, 2)


def _lathe(part: Round) -> tuple[Floats, Indices]:
    radii, heights = _outline(part).T[:, :, None]
    angles = np.arange(_AROUND) * (2 * math.pi / _AROUND)
    local = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights.repeat(_AROUND, axis=1)], axis=-1)
    grid = np.arange(local.size // 3).reshape(-1, _AROUND)
    after = np.roll(grid, -1, axis=1)
    # The first and the last ring are single points, where one triangle of each quad has no area.
    lower = np.stack([grid[1:-1], after[1:-1], after[2:]], axis=-1)
    upper = np.stack([grid[:-2], after[1:-1], grid[1:-1]], axis=-1)
    return local.reshape(-1, 3) @ part.frame + part.points[0], np.concatenate([lower, upper]).reshape(-1, 3)
