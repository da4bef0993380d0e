"""A control as an artist might have modelled it: its moving part, with custom properties, parented to its mount."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from jolt_assets import models
from jolt_assets._export.bodies import add_shape_node, shape_properties
from jolt_assets._export.extras import IDENTITY_FIELDS, POSE_FIELDS, flattened, identity, known_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.shapes import form_of
from jolt_assets._export.space import Space
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.tessellation import solid_triangles
from jolt_assets._parts.controls import PlacedPrimitive, part_of
from jolt_assets._parts.mounting import parents_first
from jolt_assets._scene.scene import Surface, joined
from jolt_assets.models._bodies import ROOT_KEY

_SHOWN_BY_NODES = (*IDENTITY_FIELDS, *POSE_FIELDS, "parent_body", "parent_control", "shapes")


def add_controls(glb: Glb, space: Space, document: models.Document, bodies: Mapping[str, tuple[int, Frame]]) -> None:
    """Add the nodes of a document's controls. `bodies` has each body's node and that node's frame, by key."""
    numbered = {control.key: (order, control) for order, control in enumerate(document.controls)}
    added: dict[str, tuple[int, Frame]] = {}
    for key in parents_first({control.key: control.parent_control for control in document.controls})[0]:
        order, control = numbered[key]
        rides_on = control.parent_control
        parent, outer = added[rides_on] if rides_on else bodies[control.parent_body or ROOT_KEY]
        frame = Frame.at(control.position, control.rotation)
        node = glb.add_node(
            control.name or key, parent, space.pose(outer.inverse() @ frame), _properties(control, order)
        )
        added[key] = node, frame
        for index, shape in enumerate(control.shapes):
            form = form_of(shape, document.folder)
            child = add_shape_node(glb, space, shape, shape_properties(shape, form, index), node)
            glb.set_mesh(child, space.surface(form.surface), "control")
        if not control.shapes:
            surface = joined([_part_surface(primitive) for primitive in part_of(control).primitives])
            glb.set_mesh(node, space.surface(surface), "control")


def _properties(control: models.Control, order: int) -> Json:
    fields = known_fields(control, without=_SHOWN_BY_NODES)
    if not fields.get("detents"):
        fields.pop("detents", None)
    if control.parent_body == ROOT_KEY:  # which its parent alone would not tell from leaving it out
        fields["parent_body"] = ROOT_KEY
    return identity(control, order) | flattened(fields)


def _part_surface(primitive: PlacedPrimitive) -> Surface:
    vertices, triangles = solid_triangles(primitive.solid)
    return Surface(np.add(vertices, primitive.position), triangles)
