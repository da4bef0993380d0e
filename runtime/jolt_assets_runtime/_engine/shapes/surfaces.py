"""Triangles that show a part, in its shape's frame."""

from __future__ import annotations

from typing import Final

import numpy as np

from jolt_assets._geometry.toolkit import lathe, two_balls, two_discs
from jolt_assets_runtime._engine.math import Floats, Indices
from jolt_assets_runtime._engine.shapes.parts import Polytope, Round
from jolt_assets_runtime._engine.shapes.shape import Part

_AROUND: Final = 16
_RINGS_PER_END: Final = 4


def surface(part: Part) -> tuple[Floats, Indices]:
    """Return a part's vertices, and triangles that are counter-clockwise seen from outside."""
    if isinstance(part, Polytope):
        fans = [(face[0], face[i], face[i + 1]) for face in part.faces for i in range(1, len(face) - 1)]
        return part.points, np.array(fans, np.intp)
    if isinstance(part, Round):
        return _round_surface(part)
    return part.vertices, part.triangles


def _round_surface(part: Round) -> tuple[Floats, Indices]:
    distance = float(part.frame[2] @ (part.points[1] - part.points[0]))
    if part.discs.any():
        outline = two_discs(part.discs[1], part.discs[0], distance)
    else:
        outline = two_balls(part.balls[1], part.balls[0], distance, _RINGS_PER_END)
    vertices, triangles = lathe(outline, _AROUND)
    return vertices @ part.frame + part.points.mean(axis=0), triangles
