"""A control as an object that an artist might have modelled: its moving part, at rest, with custom properties."""

from __future__ import annotations

import numpy as np

from jolt_assets import models
from jolt_assets._export.extras import IDENTITY_FIELDS, POSE_FIELDS, flattened, identity, known_fields
from jolt_assets._export.glb import Glb
from jolt_assets._export.space import Space
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.tessellation import solid_triangles
from jolt_assets._parts.controls import PlacedPrimitive, part_of
from jolt_assets._scene.scene import Surface, joined


def add_control(glb: Glb, space: Space, control: models.Control, order: int, parent: int) -> None:
    fields = known_fields(control, without=(*IDENTITY_FIELDS, *POSE_FIELDS))
    if not fields.get("detents"):
        fields.pop("detents", None)
    pose = space.pose(Frame.at(control.position, control.rotation))
    node = glb.add_node(control.name or control.key, parent, pose, identity(control, order) | flattened(fields))
    surface = joined([_surface(primitive) for primitive in part_of(control).primitives])
    glb.set_mesh(node, space.surface(surface), "control")


def _surface(primitive: PlacedPrimitive) -> Surface:
    vertices, triangles = solid_triangles(primitive.solid)
    return Surface(np.add(vertices, primitive.position), triangles)
