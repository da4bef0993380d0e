"""The cube or sphere that Blender draws for an empty, which can stand for a collider."""

from __future__ import annotations

import numpy as np

from jolt_assets._convert.objects.marks import Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.scene import Surface

_SPHERE_STEPS = 7  # along the edge of a cube that is blown up to a sphere: 218 points, one on each axis


def drawn_shape(part: Part, mark: Mark) -> str:
    return mark.shape if mark.shape in ("box", "sphere") else part.item.drawn_as or "box"


def drawn_points(part: Part, mark: Mark) -> Surface:
    """Points on the cube or sphere that Blender draws for an empty."""
    is_sphere = drawn_shape(part, mark) == "sphere"
    steps = np.linspace(-1, 1, _SPHERE_STEPS if is_sphere else 2)
    points = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3)
    if is_sphere:
        points = points[np.abs(points).max(axis=1) == 1]
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    return Surface(points * part.item.drawn_half_size, np.empty((0, 3), np.intp))
