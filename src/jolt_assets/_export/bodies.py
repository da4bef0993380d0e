"""A body as a node, with a child for each shape, or as one node with its only shape."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from jolt_assets import models
from jolt_assets._export.extras import identity, known_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.shapes import Form
from jolt_assets._export.space import Space
from jolt_assets._geometry.effective_mass import solid_of
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties


@dataclass(frozen=True)
class PlacedBody:
    """The root or another body, with its geometry read."""

    options: models.BodyOptions
    frame: Frame
    shapes: list[tuple[models.Shape, Form]]
    is_one_node: bool
    """Whether its only shape is on its own node."""

    @cached_property
    def node_frame(self) -> Frame:
        """Where its node is. A collider has no offset from its node, so a node with one stands where that is."""
        return self.frame @ _frame_of(self.shapes[0][0]) if self.is_one_node else self.frame

    @cached_property
    def mass(self) -> MassProperties | None:
        """The body's mass properties in its own frame, if it moves."""
        if self.options.motion == "static":
            return None
        solid = solid_of((form.type, form.fields, _frame_of(shape)) for shape, form in self.shapes)
        whole = solid.with_center_offset(self.options.center_of_mass_offset)
        return whole.with_mass(self.options.mass or whole.mass)


def _frame_of(shape: models.Shape) -> Frame:
    return Frame.at(shape.position, shape.rotation)


def option_properties(options: models.BodyOptions, space: Space, *, has_layers: bool) -> Json:
    """Return the options that are not the default, and the motion, which makes the object a body."""
    others = set(type(options).model_fields) - set(models.BodyOptions.model_fields)
    fields = {"motion": options.motion, **known_fields(options, without=others, defaults=False)}
    for name in ("center_of_mass_offset", "velocity", "angular_velocity"):
        if name in fields:
            fields[name] = space.in_blender(fields[name], axial=name == "angular_velocity")
    return {**fields, "layer": options.layer} if has_layers else fields


def shape_properties(shape: models.Shape, form: Form, order: int) -> Json:
    cached = {} if shape.cache_key is None else {"cache_key": shape.cache_key}
    return {**identity(shape, order), **form.properties, **cached}


def add_shape_node(glb: Glb, space: Space, shape: models.Shape, properties: Json, parent: int) -> int:
    """Add a shape's node, without its mesh, below that of its body or control."""
    name = shape.name or shape.key or f"{glb.node(parent)['name']} {shape.type}"
    return glb.add_node(name, parent, space.pose(_frame_of(shape)), {**properties, "shape": shape.type})


def add_physics(glb: Glb, space: Space, body: PlacedBody, node: int, rules: Json | None, inward: set[str]) -> None:
    """Give a body's node its motion and its shapes. `inward` has the ids of the meshes that are inside out."""
    options = body.options
    shapes = []
    volume: Json = {} if rules is None else {"collisionFilter": glb.share("collisionFilters", rules)}
    if not options.sensor:
        volume["physicsMaterial"] = glb.share("physicsMaterials", _material(options))
    parent = glb.dialect.parent_of_shapes(glb, body, node)
    for order, (shape, form) in enumerate(body.shapes):
        properties = shape_properties(shape, form, order)
        if shape.id in inward:
            properties["faces_inward"] = True
        if body.is_one_node:
            child = node
            properties |= space.pose_in_blender(_frame_of(shape))
            glb.add_properties(node, {"shape": shape.type, **{f"shape_{name}": to for name, to in properties.items()}})
        else:
            child = add_shape_node(glb, space, shape, properties, parent)
        if len(form.surface.triangles):  # a height field may be all holes
            glb.set_mesh(child, space.surface(form.surface), "sensor" if options.sensor else options.motion)
        if geometry := glb.dialect.geometry(glb, space, form, child):
            glb.set_physics(child, "trigger" if options.sensor else "collider", geometry | volume)
            shapes.append(child)
    if options.sensor and shapes and not body.is_one_node:
        glb.set_physics(parent, "trigger", {"nodes": shapes})
    if (motion := glb.dialect.motion(body, space)) is not None:
        glb.set_physics(node, "motion", motion)


def collision_filters(document: models.Document) -> dict[str, Json]:
    """Return a collision filter for each layer of the document."""
    if not document.layers:
        return {}
    ignored: dict[str, set[str]] = {key: set() for key in ("default", *(layer.key for layer in document.layers))}
    for layer in document.layers:
        for other in layer.ignores:
            ignored[layer.key].add(other)
            ignored[other].add(layer.key)
    return {
        key: {"collisionSystems": [key], **({"notCollideWithSystems": sorted(others)} if others else {})}
        for key, others in ignored.items()
    }


def _material(options: models.BodyOptions) -> Json:
    """Return a body's physics material. No rule for combining frictions is Jolt's, except for a friction of 0."""
    friction: Json = {"staticFriction": options.friction, "dynamicFriction": options.friction}
    if not options.friction:
        friction["frictionCombine"] = "minimum"
    return {**friction, "restitution": options.restitution, "restitutionCombine": "maximum"}
