"""A control as an object that an artist might have modelled: its moving part, at rest, with custom properties."""

from __future__ import annotations

import numpy as np

from jolt_assets import models
from jolt_assets._export.extras import IDENTITY_FIELDS, POSE_FIELDS, flattened, identity, known_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.space import Space
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.tessellation import primitive_triangles
from jolt_assets._scene.scene import Surface, joined


def add_control(glb: Glb, space: Space, control: models.Control, order: int, parent: int) -> None:
    fields = known_fields(control, without=(*IDENTITY_FIELDS, *POSE_FIELDS))
    if not fields.get("detents"):
        fields.pop("detents", None)
    pose = space.pose(Frame.at(control.position, control.rotation))
    node = glb.add_node(control.name or control.key, parent, pose, identity(control, order) | flattened(fields))
    glb.set_mesh(node, space.surface(_moving_part(control.type, fields)), "control")


def _moving_part(kind: str, fields: Json) -> Surface:
    if kind == "crank":
        reach, radius, height = fields["radius"], fields["handle_radius"], fields["handle_height"]
        arm = _solid("box", {"size": (reach, 2 * radius, radius)}, reach / 2, 0)
        return joined([arm, _solid("cylinder", {"radius": radius, "height": height}, reach, height / 2)])
    shape, height = ("box", fields["size"][2]) if "size" in fields else ("cylinder", fields["height"])
    return _solid(shape, fields, 0, height / 2 if kind in ("lever", "switch", "joystick") else 0)


def _solid(kind: str, dimensions: Json, x: float, z: float) -> Surface:
    vertices, triangles = primitive_triangles(kind, dimensions)
    return Surface(np.add(vertices, (x, 0, z)), triangles)
