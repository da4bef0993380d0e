"""A whole document as a glTF scene."""

from __future__ import annotations

from jolt_assets import models
from jolt_assets._export.bodies import PlacedBody, add_physics, collision_filters, option_properties
from jolt_assets._export.controls import add_controls
from jolt_assets._export.dialects.dialect import Dialect
from jolt_assets._export.extras import flattened, game_data, identity, known_fields
from jolt_assets._export.glb import Glb, Json
from jolt_assets._export.joints import add_joint
from jolt_assets._export.shapes import form_of
from jolt_assets._export.space import Space
from jolt_assets._geometry.frames import Frame
from jolt_assets.models._bodies import ROOT_KEY


def glb_bytes(document: models.Document, dialect: Dialect, mirror_x: bool, inward: set[str]) -> bytes:
    """Return the GLB of a valid document. `inward` has the ids of the meshes that are inside out."""
    glb = Glb(dialect)
    space = Space(mirror_x)
    filters = collision_filters(document)
    conveyors = {belt.body: _conveyor_properties(belt, order, space) for order, belt in enumerate(document.conveyors)}
    bodies: dict[str, tuple[PlacedBody, int]] = {}

    def add_body(key: str, name: str, body: PlacedBody, properties: Json) -> None:
        if body.shapes:
            properties |= option_properties(body.options, space, has_layers=bool(filters)) | conveyors.get(key, {})
        node = glb.add_node(name, None, space.pose(body.node_frame), flattened(properties))
        if body.shapes:
            add_physics(glb, space, body, node, filters.get(body.options.layer), inward)
        bodies[key] = body, node

    def placed(options: models.BodyOptions, frame: Frame, shapes: list[models.Shape]) -> PlacedBody:
        is_plain_root = options is document.body and options.motion == "static" and not options.sensor
        forms = [(shape, form_of(shape, document.folder)) for shape in shapes]
        return PlacedBody(
            options, frame, forms, is_one_node=dialect.joins_lone_shape and len(shapes) == 1 and not is_plain_root
        )

    # The other bodies are not below the root, since the extension would make static ones a part of it.
    whole = placed(document.body, Frame(), document.shapes)
    add_body(ROOT_KEY, document.name or ROOT_KEY, whole, _document_properties(document, space))
    for order, body in enumerate(document.bodies):
        own = placed(body, Frame.at(body.position, body.rotation), body.shapes)
        add_body(body.key, body.name or body.key, own, identity(body, order))
    add_controls(glb, space, document, {key: (node, body.node_frame) for key, (body, node) in bodies.items()})
    for order, joint in enumerate(document.joints):
        add_joint(glb, space, joint, order, bodies)
    return glb.to_bytes()


def _document_properties(document: models.Document, space: Space) -> Json:
    properties: Json = {"configuration_id": document.configuration_id}
    if document.name is not None:
        properties["name"] = document.name
    if document.extras is not None:
        properties["extras"] = game_data(document.extras)
    if document.layers:
        layers = (known_fields(layer) for layer in document.layers)
        properties["layers"] = [{name: value for name, value in layer.items() if value != []} for layer in layers]
    if document.settings is not None:
        settings = properties["settings"] = known_fields(document.settings, defaults=False)
        for name in settings.keys() & ("object_gravity", "character_gravity"):
            settings[name] = space.in_blender(settings[name])
    return properties


def _conveyor_properties(conveyor: models.Conveyor, order: int, space: Space) -> Json:
    fields = known_fields(conveyor, without=("body",), defaults=False)
    return {"conveyor": {**fields, "direction": space.in_blender(conveyor.direction), "order": order}}
