"""`KHR_physics_rigid_bodies` and `KHR_implicit_shapes`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from jolt_assets._export.bodies import PlacedBody
from jolt_assets._export.dialects.dialect import Dialect, motion_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.shapes import Form
from jolt_assets._export.space import Space, tidy
from jolt_assets._parts.shapes import STORED_TYPES, Block, Discs, primitive_solid
from jolt_assets._scene.gltf_json import IMPLICIT_SHAPES, RIGID_BODIES


class Khr(Dialect):
    extensions = (IMPLICIT_SHAPES, RIGID_BODIES)  # the second depends on the first
    extension_of: ClassVar[Mapping[str, str]] = {
        "shapes": IMPLICIT_SHAPES,
        **dict.fromkeys(("physicsMaterials", "collisionFilters", "physicsJoints"), RIGID_BODIES),
    }
    joins_lone_shape = True  # Blender gives a rigid body only to a mesh, so the draft's importer fails on an empty

    def carry_mesh(self, node: Json) -> None:
        # `geometry.node` would take in that mesh too, so only `geometry.mesh` is left.
        for volume in node.get("extensions", {}).get(RIGID_BODIES, {}).values():
            if "mesh" in volume.get("geometry", ()):
                volume["geometry"].pop("node", None)

    def put(self, extensions: Json, name: str, value: Json) -> None:
        extensions.setdefault(RIGID_BODIES, {})[name] = value

    def geometry(self, glb: Glb, space: Space, form: Form, node: int) -> Json:
        if form.type in STORED_TYPES:
            # A later draft has `mesh` in place of `node`. With both, readers of either find theirs.
            mesh = {"mesh": glb.node(node)["mesh"]} if "mesh" in glb.node(node) else {}
            return {"geometry": {"node": node, **mesh, "convexHull": form.type == "convex"}}
        kind, dimensions = implicit_shape(form)
        return {"geometry": {"shape": glb.share("shapes", {"type": kind, kind: dimensions})}}

    def motion(self, body: PlacedBody, space: Space) -> Json | None:
        if body.options.motion == "static":
            return None
        kinematic = {"isKinematic": True} if body.options.motion == "kinematic" else {}
        return kinematic | motion_fields(body, space, velocities_in=body.node_frame, needs_center=False)


def implicit_shape(form: Form) -> tuple[str, Json]:
    """Return the type and the parameters of an implicit shape, which runs along Y."""
    if form.type == "plane":
        return form.type, {}
    solid = primitive_solid(form.type, form.fields)
    if isinstance(solid, Block):
        x, y, z = solid.size
        return "box", {"size": [x, z, y]}
    top, bottom = solid.top_radius, solid.bottom_radius
    radii = {"radiusTop": top, "radiusBottom": bottom}
    if isinstance(solid, Discs):
        return "cylinder", {"height": solid.height, **radii}
    between_centres = solid.height - (top + bottom)
    if between_centres <= 0:  # a glTF capsule must have a length
        return "sphere", {"radius": max(top, bottom)}
    return "capsule", {"height": tidy(between_centres), **radii}
