"""What tells one asset from another whose source has the same file name."""

from __future__ import annotations

import json
import math

import numpy as np

from jolt_assets._convert.assemble import Content
from jolt_assets._convert.control_pose import moving_parts
from jolt_assets._convert.roles import Part
from jolt_assets._geometry.vectors import cross

# An OBJ, STL or PLY has each pose in its vertices, so moving an object changes its size by the exporter's rounding.
# Sizes are told apart in steps far above that, on a logarithmic scale, where no round number lies on an edge.
_SIZE_STEP = 0.02
_LEAST_SIZE = 1e-9


def fingerprint(content: Content) -> list[str]:
    """The name, size and settings of each object in a document, but nothing of where it stands or how it is turned."""
    parts = {collider.part for collider in content.colliders}
    parts |= {part.body for part in parts if part.body}
    parts |= {
        part for control in content.controls for part in moving_parts(control) if part is control or not part.left_out
    }
    parts |= {link.part for link in content.links}
    return sorted(
        json.dumps([part.label, _size(part), part.properties.as_typed(), part.options], sort_keys=True)
        for part in parts
    )


def _size(part: Part) -> int:
    """The step of its surface's area; with no faces, of a square measure of its extent."""
    surface, linear = part.item.surface, part.item.matrix[:3, :3]
    if surface is None or not len(surface.vertices):
        size = np.square(part.item.drawn_half_size * linear).sum()
    elif len(surface.triangles):
        a, b, c = (surface.vertices @ linear.T)[surface.triangles.T]
        size = np.linalg.norm(cross(b - a, c - a), axis=1).sum() / 2
    else:
        size = (surface.vertices @ linear.T).var(axis=0).sum()
    return round(math.log(max(size, _LEAST_SIZE)) / _SIZE_STEP)
