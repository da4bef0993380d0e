"""OMI's physics extensions, as Godot's importer reads them from 4.3 on. docs/godot.md has its rules."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

from jolt_assets._base.limits import PLANE_HALF_EXTENT
from jolt_assets._export.bodies import PlacedBody
from jolt_assets._export.dialects.dialect import Dialect, motion_fields
from jolt_assets._export.dialects.khr import implicit_shape
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.shapes import Form
from jolt_assets._export.space import Space
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.tessellation import rectangle_triangles
from jolt_assets._parts.shapes import STORED_TYPES
from jolt_assets._scene.gltf_json import OMI_BODY, OMI_JOINT, OMI_SHAPE
from jolt_assets._scene.scene import Surface

PLANE_WIDTH = 2 * PLANE_HALF_EXTENT

# Godot's editor replaces or removes a node with such a name: a body called front_wheel would lose its shapes.
_HINT = "(?:noimp|(?:conv)?col(?:only)?|rigid|navmesh|occ(?:only)?|vehicle|wheel)"
_BEFORE_HINT = re.compile(rf"[-_](?={_HINT}[\d\s._]*\Z)|\$(?={_HINT})", re.IGNORECASE)


class Omi(Dialect):
    extensions = (OMI_BODY, OMI_SHAPE)
    extension_of: ClassVar[Mapping[str, str]] = {
        "shapes": OMI_SHAPE,
        "physicsMaterials": OMI_BODY,
        "collisionFilters": OMI_BODY,
        "physicsJoints": OMI_JOINT,
    }
    joins_lone_shape = False

    def __init__(self) -> None:
        self._world: int | None = None

    def node_name(self, name: str) -> str:
        return _BEFORE_HINT.sub(" ", name)

    def parent_of_shapes(self, glb: Glb, body: PlacedBody, node: int) -> int:
        # Godot makes either a moving body or an area of a node, and a shape must be its direct child.
        if body.options.sensor and body.options.motion != "static":
            return glb.add_node(f"{glb.node(node)['name']} area", node, {}, {})
        return node

    def world_node(self, glb: Glb) -> int:
        if self._world is None:  # each end of a joint must be on a body
            self._world = glb.add_node("world", None, {}, {})
            glb.set_physics(self._world, "motion", {"type": "static"})
        return self._world

    def put(self, extensions: Json, name: str, value: Json) -> None:
        if name == "joint":
            extensions[OMI_JOINT] = value
        else:
            extensions.setdefault(OMI_BODY, {})[name] = value

    def geometry(self, glb: Glb, space: Space, form: Form, node: int) -> Json | None:
        if (mesh := glb.node(node).get("mesh")) is None:
            return None
        if form.type == "plane":
            ground = Surface(*rectangle_triangles(PLANE_WIDTH, PLANE_WIDTH))
            kind, dimensions = "trimesh", {"mesh": glb.share_mesh(space.surface(ground), "static", node)}
        elif form.type in STORED_TYPES or is_tapered(form.fields):
            kind, dimensions = "trimesh" if form.type in ("mesh", "heightfield") else "convex", {"mesh": mesh}
        else:
            kind, dimensions = _primitive(form)
        return {"shape": glb.share("shapes", {"type": kind, kind: dimensions})}

    def motion(self, body: PlacedBody, space: Space) -> Json | None:
        options = body.options
        if options.sensor and options.motion == "static":
            return None
        # Godot takes velocities in the world's space, and puts a centre of mass that is left out at the origin.
        fields = motion_fields(body, space, velocities_in=Frame(), needs_center=options.motion == "dynamic")
        return {"type": options.motion, **fields}


def is_tapered(fields: Mapping[str, object]) -> bool:
    return fields.get("top_radius") != fields.get("bottom_radius")


def _primitive(form: Form) -> tuple[str, Json]:
    """Return the type and the dimensions of a box, sphere, capsule or cylinder.

    Godot reads one `radius` and a full height, where OMI has since moved to two radii and a capsule's mid-height.
    A cylinder can say both. A capsule with two radii would claim the newer height.
    """
    kind, dimensions = implicit_shape(form)
    if kind == "capsule":
        return kind, {"height": form.fields["height"], "radius": dimensions["radiusTop"]}
    if kind == "cylinder":
        return kind, {**dimensions, "radius": dimensions["radiusTop"]}
    return kind, dimensions
