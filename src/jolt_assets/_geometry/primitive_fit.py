"""Boxes, spheres and round shapes that stand in for a convex solid, whichever way it is turned."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from jolt_assets._geometry import mass
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import Hull, rounded_out
from jolt_assets._geometry.rotations import about_z, least_turned, turn_onto
from jolt_assets._geometry.vectors import Floats, cross

# The least share of a primitive's volume that the solid must fill. A box may be bevelled, a sphere an
# icosahedron (0.61) but no cylinder (0.58 at most), and a cylinder six-sided (0.83) but not four (0.64).
_LEAST_FILL = {"box": 0.97, "sphere": 0.59, "capsule": 0.59, "cylinder": 0.8, "tapered_cylinder": 0.8}
# How far a vertex may be from a round surface, as a share of the radius.
_MOST_STRAY = 0.04
_NORMALS_TRIED = 12
# A turned primitive must be this much better to replace one on the object's own axes.
_WORTH_TURNING = 0.002
_CAP_DEPTH = 0.01

PRIMITIVES = tuple(_LEAST_FILL)


@dataclass(frozen=True)
class Primitive:
    """A shape's type and dimensions, named as in a document, and its frame among the points."""

    type: str
    dimensions: dict[str, Any]
    frame: Frame


@dataclass(frozen=True)
class Fit:
    primitive: Primitive
    fill: float
    """The solid's volume as a share of the primitive's."""
    stray: float = 0.0
    """How far the solid is from round, as a share of the radius."""

    @property
    def flaw(self) -> str | None:
        """Why the primitive would misrepresent the solid, if it would."""
        if self.stray > _MOST_STRAY:
            return f"it is out of shape by {self.stray:.0%} of the radius"
        if self.fill < _LEAST_FILL[self.primitive.type]:
            return f"it fills only {self.fill:.0%} of the best one"
        return None


def fit(kind: str, hull: Hull) -> Fit:
    """Return the best fit to a hull of one kind of primitive, from PRIMITIVES."""
    if kind == "box":
        return _fit_box(hull)
    if kind == "sphere":
        return _fit_sphere(hull)
    return _fit_round(hull, {"capsule": _capsule, "cylinder": _cylinder, "tapered_cylinder": _cone}[kind])


def on_bounds(kind: str, points: Floats) -> Primitive:
    """Return the primitive that Blender's rigid bodies make of an object's dimensions, centred on the points."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = high - low
    radius = size[:2].max() / 2
    height = size[2]
    dimensions = {
        "box": {"size": size},
        "sphere": {"radius": size.max() / 2},
        "capsule": {"radius": radius, "height": max(height, 2 * radius)},
        "cylinder": {"radius": radius, "height": height},
        "tapered_cylinder": {"top_radius": 0.0, "bottom_radius": radius, "height": height},
    }
    return Primitive(kind, dict(dimensions[kind]), Frame((low + high) / 2))


def _fit_box(hull: Hull) -> Fit:
    volume = hull.volume

    def along(axes: Floats) -> Fit:
        box = on_bounds("box", hull.vertices @ axes)
        primitive = Primitive("box", box.dimensions, Frame(axes=axes) @ box.frame)
        return Fit(primitive, volume / box.dimensions["size"].prod())

    best = along(np.eye(3))
    for normal in _main_normals(hull) if best.fill < 1 - _WORTH_TURNING else ():
        upright = turn_onto(2, normal)
        turned = along(least_turned(upright @ about_z(_tightest_angle(hull.vertices @ upright[:, :2]))))
        if turned.fill > best.fill + _WORTH_TURNING:
            best = turned
        if best.fill > 1 - _WORTH_TURNING:
            break
    return best


def _main_normals(hull: Hull) -> Floats:
    """Return the normals of the largest flat sides, with opposite sides counted as one."""
    a, b, c = hull.vertices[hull.triangles.T]
    scaled = cross(b - a, c - a)
    areas = np.linalg.norm(scaled, axis=1)
    scaled = scaled[areas > 0]
    areas = areas[areas > 0]
    scaled *= np.where(scaled @ [0.11, 0.31, 0.94] < 0, -1, 1)[:, None]  # any direction that is no likely edge
    side = np.unique((scaled / areas[:, None]).round(2) + 0.0, axis=0, return_inverse=True)[1].ravel()
    sums = np.column_stack([np.bincount(side, component) for component in scaled.T])
    totals = np.linalg.norm(sums, axis=1)
    normals: Floats = (sums / totals[:, None])[np.argsort(-totals, kind="stable")[:_NORMALS_TRIED]]
    return normals


def _tightest_angle(points: Floats) -> float:
    """Return the angle of the smallest rectangle round 2D points. One side lies along an edge of their outline."""
    from scipy.spatial import ConvexHull

    outline = points[ConvexHull(rounded_out(points)[0]).vertices]
    edges = np.roll(outline, -1, axis=0) - outline
    longest = edges[np.argsort(-np.linalg.norm(edges, axis=1), kind="stable")[:256]]
    angles = np.arctan2(longest[:, 1], longest[:, 0])
    cos, sin = np.cos(angles), np.sin(angles)
    areas = np.ptp(outline @ [cos, sin], axis=0) * np.ptp(outline @ [-sin, cos], axis=0)
    return float(angles[areas.argmin()])


def _fit_sphere(hull: Hull) -> Fit:
    # |p|² = 2 p·c + (r² − |c|²) is linear in the centre c.
    middle = hull.vertices.mean(axis=0)
    points = hull.vertices - middle
    system = np.column_stack([2 * points, np.ones(len(points))])
    centre = np.linalg.lstsq(system, (points**2).sum(axis=1))[0][:3]
    distances = np.linalg.norm(points - centre, axis=1)
    radius = float(distances.mean())
    sphere = Primitive("sphere", {"radius": radius}, Frame(middle + centre))
    return Fit(sphere, hull.volume / (4 / 3 * math.pi * radius**3), float(np.ptp(distances)) / radius)


_Profile = Callable[[Floats, Floats], tuple[str, dict[str, float], float, float]]
"""Gives a round shape's type, dimensions, volume and stray, from each vertex's radius and height above the middle."""


def _fit_round(hull: Hull, profile: _Profile) -> Fit:
    solid = mass.convex(hull)
    volume = hull.volume
    spread = np.trace(solid.inertia) / 2 * np.eye(3) - solid.inertia

    def along(direction: Floats) -> Fit:
        axes = turn_onto(2, direction * np.sign(direction[np.abs(direction).argmax()]))
        points = (hull.vertices - solid.center) @ axes
        middle = (points[:, 2].min() + points[:, 2].max()) / 2
        kind, dimensions, full, stray = profile(np.hypot(points[:, 0], points[:, 1]), points[:, 2] - middle)
        narrow, wide = np.linalg.eigvalsh(axes[:, :2].T @ spread @ axes[:, :2])
        oval = 1 - math.sqrt(max(narrow, 0) / wide)
        frame = Frame(solid.center + middle * axes[:, 2], axes)
        return Fit(Primitive(kind, dimensions, frame), volume / full if full else 0.0, max(stray, oval))

    own, *others = map(along, [*np.eye(3)[::-1], *np.linalg.eigh(spread)[1].T, *_main_normals(hull)])
    for other in others:
        if _shortfall(other) < _shortfall(own) - _WORTH_TURNING:
            own = other
    return own


def _shortfall(candidate: Fit) -> float:
    return abs(1 - candidate.fill) + 10 * candidate.stray


def _capsule(radial: Floats, axial: Floats) -> tuple[str, dict[str, float], float, float]:
    radius = float(radial.max())
    half_shaft = max(float(axial.max()) - radius, 0.0)
    distances = np.hypot(radial, np.maximum(np.abs(axial) - half_shaft, 0))
    volume = math.pi * radius**2 * (2 * half_shaft + 4 / 3 * radius)
    dimensions = {"radius": radius, "height": 2 * (half_shaft + radius)}
    return "capsule", dimensions, volume, float(np.abs(distances - radius).max()) / radius


def _cylinder(radial: Floats, axial: Floats) -> tuple[str, dict[str, float], float, float]:
    radius = float(radial.max())
    height = 2 * float(axial.max())
    # Vertices on the rim of a cap must all be on one circle, which a cone's are not.
    rims = [radial[side * axial > axial.max() * (1 - _CAP_DEPTH)].max() for side in (1, -1)]
    volume = math.pi * radius**2 * height
    return "cylinder", {"radius": radius, "height": height}, volume, abs(rims[0] - rims[1]) / radius


def _cone(radial: Floats, axial: Floats) -> tuple[str, dict[str, float], float, float]:
    half = float(axial.max())
    top, bottom = (float(radial[side * axial > half * (1 - _CAP_DEPTH)].max()) for side in (1, -1))
    widest = float(radial.max())
    top, bottom = (radius if radius > _CAP_DEPTH * widest else 0.0 for radius in (top, bottom))
    outside = radial - (bottom + (top - bottom) * (axial + half) / (2 * half))
    volume = 2 * half * math.pi * (top**2 + top * bottom + bottom**2) / 3
    dimensions = {"top_radius": top, "bottom_radius": bottom, "height": 2 * half}
    return "tapered_cylinder", dimensions, volume, float(outside.max()) / widest
