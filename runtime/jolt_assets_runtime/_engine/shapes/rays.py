"""Where a segment enters one part. All is in the shape's frame, and a hit is (fraction, outward normal)."""

from __future__ import annotations

import math
from typing import Final, TypeAlias

import numpy as np

from jolt_assets_runtime._engine.math import TINY, Floats, cross, dot, unit
from jolt_assets_runtime._engine.shapes.parts import Polytope, Round
from jolt_assets_runtime._engine.shapes.shape import Part
from jolt_assets_runtime._engine.shapes.triangles import TriangleMesh

Entry: TypeAlias = tuple[float, Floats]

_EDGE_SLACK: Final = 1e-9  # as a barycentric weight, so that no ray slips between two triangles


def entries(part: Part, start: Floats, motion: Floats) -> list[Entry]:
    """Return where a segment enters a part: a solid once, at 0 if it starts inside; triangles from the front."""
    if isinstance(part, TriangleMesh):
        return _triangles(part, start, motion)
    found = _polytope(part, start, motion) if isinstance(part, Polytope) else _round(part, start, motion)
    return [min(found, key=lambda entry: entry[0])] if found else []


def _polytope(part: Polytope, start: Floats, motion: Floats) -> list[Entry]:
    normals = part.planes[:, :3]
    heights = normals @ start - part.planes[:, 3]
    descents = -(normals @ motion)
    outside = heights > 0
    if not outside.any():
        return [(0.0, unit(-motion))]
    if (heights > descents)[outside].any():  # it ends before it reaches one of the planes
        return []
    crossings = np.where(outside, heights, 0) / np.maximum(descents, TINY)
    face = crossings.argmax()
    leaves_first = (heights - crossings[face] * descents)[descents < 0] > 0
    return [] if leaves_first.any() else [(float(crossings[face]), normals[face])]


def _round(part: Round, start: Floats, motion: Floats) -> list[Entry]:
    """Return where a segment enters a round solid: the union of a cut cone and, for a capsule, two balls."""
    origin = part.frame @ (start - part.points[0])
    step = part.frame @ motion
    height = float(part.frame[2] @ (part.points[1] - part.points[0]))
    found = []
    ends = np.array([0.0, height])
    radii = part.discs
    if part.balls.any():
        for end, radius in zip(ends, part.balls, strict=True):
            found += _ball(origin - (0, 0, end), step, radius)
        # The cone meets each ball where their surfaces are parallel.
        sine = float(part.balls[0] - part.balls[1]) / (height + TINY)
        ends = ends + sine * part.balls
        radii = math.sqrt(max(1 - sine * sine, 0)) * part.balls
    if ends[1] > ends[0]:
        found += _cone(origin - (0, 0, ends[0]), step, float(ends[1] - ends[0]), float(radii[0]), float(radii[1]))
    return [(fraction, unit(normal) @ part.frame) for fraction, normal in found]


def _ball(start: Floats, motion: Floats, radius: float) -> list[Entry]:
    if start @ start <= radius * radius:
        return [(0.0, -motion)]
    fraction = _first_root(start, motion, np.ones(3), radius, 0.0)
    return [] if fraction is None else [(fraction, start + fraction * motion)]


def _cone(start: Floats, motion: Floats, height: float, bottom: float, top: float) -> list[Entry]:
    """Return where a segment enters the cone x² + y² ≤ (bottom + slope·z)², between z = 0 and z = height."""
    slope = (top - bottom) / height
    if 0 <= start[2] <= height and math.hypot(*start[:2]) <= bottom + slope * start[2]:
        return [(0.0, -motion)]
    found = []
    for level, radius, outward in ((0.0, bottom, -1.0), (height, top, 1.0)):
        above = outward * (start[2] - level)
        descent = -outward * motion[2]
        if 0 < above <= descent and math.hypot(*(start + above / descent * motion)[:2]) <= radius:
            found.append((float(above / descent), np.array([0.0, 0.0, outward])))
    across = np.array([1.0, 1.0, 0.0])
    fraction = _first_root(start, motion, across, bottom + slope * start[2], slope * motion[2])
    if fraction is not None and 0 <= (point := start + fraction * motion)[2] <= height:
        found.append((fraction, unit(point * across) - (0, 0, slope)))
    return found


def _first_root(start: Floats, motion: Floats, axes: Floats, radius: float, growth: float) -> float | None:
    """The t in [0, 1] at which |axes·(start + t·motion)| falls to radius + t·growth."""
    p, d = start * axes, motion * axes
    a, b, c = float(d @ d - growth**2), float(p @ d - radius * growth), float(p @ p - radius**2)
    # b² − a·c by Lagrange's identity, which keeps its digits when a long ray meets a small shape.
    skew = cross(p, d)
    widening = radius * d - growth * p
    discriminant = float(widening @ widening - skew @ skew)
    if discriminant < 0:
        return None
    root = math.sqrt(discriminant)
    numerator, denominator = (c, root - b) if b < 0 else (-b - root, a)
    return numerator / denominator if denominator and 0 <= numerator / denominator <= 1 else None


def _triangles(mesh: TriangleMesh, start: Floats, motion: Floats) -> list[Entry]:
    near = mesh.tree.along(start, motion)
    corners = mesh.corners(near) - start
    normals = mesh.normals[near]
    heights = -dot(corners[:, 0], normals)
    descents = -(normals @ motion)
    crossed = (heights >= 0) & (heights <= descents) & (descents > 0)
    fractions = heights[crossed] / descents[crossed]
    normals = normals[crossed]
    corners = corners[crossed] - fractions[:, None, None] * motion
    areas = dot(cross(corners, corners[:, [1, 2, 0]]), normals[:, None])
    inside = areas.min(axis=1, initial=np.inf) >= -_EDGE_SLACK * areas.sum(axis=1)
    return list(zip(fractions[inside].tolist(), normals[inside], strict=True))
