"""Geometry for drawing a world."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets._geometry.toolkit import lathe, two_balls, two_discs
from jolt_assets.models._shared import Motion
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.math import Floats, Indices
from jolt_assets_runtime._engine.shapes.parts import Polytope, Round
from jolt_assets_runtime._engine.shapes.shape import Part, Shape

# From Okabe and Ito's palette, whose colours stay apart for colour-blind eyes.
_STATIC: Final = (153, 153, 153)
_KINEMATIC: Final = (0, 158, 115)
_DYNAMIC: Final = (230, 159, 0)
_ASLEEP: Final = (0, 114, 178)
_SENSOR: Final = (204, 121, 167)
_AROUND: Final = 16
_RINGS_PER_END: Final = 4


@dataclass(frozen=True, eq=False)
class DebugShape:
    """The triangles and state of one body, as it stood when this was made."""

    body: Body
    vertices: Floats
    """The (n, 3) vertices, in the world's frame."""
    triangles: Indices
    """The (m, 3) triangles, counter-clockwise from outside. Read-only, and shared by the bodies of one shape."""
    motion: Motion
    is_active: bool
    sensor: bool

    @property
    def color(self) -> tuple[int, int, int]:
        """The RGB colour, 0 to 255: one each for sensors, and for static, sleeping, kinematic and dynamic bodies."""
        if self.sensor:
            return _SENSOR
        if self.motion == "static":
            return _STATIC
        if not self.is_active:
            return _ASLEEP
        return _KINEMATIC if self.motion == "kinematic" else _DYNAMIC


def debug_shapes(drawn: Iterable[Body]) -> list[DebugShape]:
    surfaces: dict[Shape, tuple[Floats, Indices]] = {}
    shapes = []
    for body in drawn:
        if body.shape not in surfaces:
            surfaces[body.shape] = whole_surface(body.shape)
        vertices, triangles = surfaces[body.shape]
        bodies, slot = body._place()
        placed = vertices @ bodies.matrix[slot].T + bodies.origin[slot]
        shapes.append(DebugShape(body, placed, triangles, body.motion, body.is_active, body.sensor))
    return shapes


def whole_surface(shape: Shape) -> tuple[Floats, Indices]:
    vertices, triangles = zip(*map(_surface, shape._parts), strict=True)
    firsts = np.cumsum([0, *map(len, vertices[:-1])])
    joined = np.concatenate([some + first for some, first in zip(triangles, firsts, strict=True)])
    joined.flags.writeable = False
    return np.concatenate(vertices), joined


def _surface(part: Part) -> tuple[Floats, Indices]:
    """Return a part's vertices, in its shape's frame, and triangles that are counter-clockwise seen from outside."""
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
