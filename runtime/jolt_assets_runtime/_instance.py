"""One copy of an asset in a world."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jolt_assets import Document, JoltAssetsError, models
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._values import IDENTITY, ORIGIN
from jolt_assets_runtime import _arguments as check
from jolt_assets_runtime._body import Body
from jolt_assets_runtime._body_spec import BodySpec
from jolt_assets_runtime._conveyor import Conveyor
from jolt_assets_runtime._conveyor_spec import conveyor_specs
from jolt_assets_runtime._errors import InvalidOperationError, InvalidValueError, PhysicsError
from jolt_assets_runtime._math import Floats, multiply, to_matrix

if TYPE_CHECKING:
    from jolt_assets_runtime._world import World


@dataclass(frozen=True, eq=False)
class Instance:
    """What `World.instantiate` made of a document."""

    configuration_id: str
    name: str | None
    bodies: Mapping[str, Body]
    """By key, in the document's order. The document's own shapes, if it has any, are "root"."""
    conveyors: Mapping[str, Conveyor]
    """By key, or by id for one that has no key."""

    def destroy(self) -> None:
        """Destroy whichever of its bodies still exist. Its layers and settings stay with the world."""
        for body in self.bodies.values():
            body.destroy()


def mechanisms_of(document: Document) -> str:
    """Such as "2 joints and 1 control"; empty if it has none."""
    counts = {"joint": len(document.joints), "control": len(document.controls)}
    found = [f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    return " and ".join([", ".join(found[:-1]), found[-1]]) if len(found) > 1 else "".join(found)


def instantiate(world: World, document: Document, position: Floats, rotation: Floats, bodies_only: bool) -> Instance:
    if not bodies_only and (mechanisms := mechanisms_of(document)):
        message = f"the runtime can't simulate the asset's {mechanisms} yet; bodies_only=True makes its bodies alone"
        raise InvalidOperationError("unsupported-mechanism", message, document.name or "")
    settings = world._settings_with(document)
    new_layers = world.layers._missing(layer.key for layer in document.layers)
    records = _body_records(document)
    world._require_room(len(records), settings)
    used = [record.layer for record, _ in records.values()] + [key for one in document.layers for key in one.ignores]
    for name in used:
        if name not in new_layers:
            world.layers._index(name)

    specs = {}
    with _undoing_cache(world):
        for key, (record, shapes) in records.items():
            with _naming(key):
                shape = world._shape_cache.for_body(shapes, document.folder)
                specs[key] = BodySpec.checked(shape, _options(record, position, rotation))
        belts = {} if bodies_only else conveyor_specs(document, specs, [*world.layers, *new_layers])

    # Nothing can fail from here on.
    if document.settings is not None:
        world._adopt(settings, document)
    for name in new_layers:
        world.layers.create(name)
    for layer in document.layers:
        for other in layer.ignores:
            world.layers.set_collision(layer.key, other, False)
    bodies = {key: world._make(spec, records[key][0].layer) for key, spec in specs.items()}
    conveyors = {name: Conveyor(bodies[host], spec) for name, (host, spec) in belts.items()}
    return Instance(document.configuration_id, document.name, bodies, conveyors)


def _body_records(document: Document) -> dict[str, tuple[models.BodyOptions, Sequence[models.Shape]]]:
    records: dict[str, tuple[models.BodyOptions, Sequence[models.Shape]]] = {}
    if document.shapes:
        records[ROOT_KEY] = document.body, document.shapes
    for body in document.bodies:
        if body.key in records or body.key == ROOT_KEY:
            raise InvalidValueError("duplicate-key", "another body has this key", f"body {body.key}")
        records[body.key] = body, body.shapes
    return records


def _options(record: models.BodyOptions, position: Floats, rotation: Floats) -> dict[str, object]:
    """A record's options, taken from the asset's frame to the world's."""
    options, matrix = dict(vars(record)), to_matrix(rotation)
    place, turn = (record.position, record.rotation) if isinstance(record, models.Body) else (ORIGIN, IDENTITY)
    options["position"] = position + matrix @ check.vector(place, "position")
    options["rotation"] = multiply(rotation, check.rotation(turn, "rotation"))
    for name in ("velocity", "angular_velocity"):
        options[name] = ORIGIN if record.motion == "static" else matrix @ check.vector(options[name], name)
    options["impact_threshold"] = record.impact_sensor and record.impact_sensor.min_value
    return options


@contextmanager
def _undoing_cache(world: World) -> Iterator[None]:
    """If the asset is refused, so are the shapes that it cached."""
    by_key = world._shape_cache.by_key
    known = len(by_key)
    try:
        yield
    except JoltAssetsError:
        while len(by_key) > known:
            by_key.popitem()
        raise


@contextmanager
def _naming(key: str) -> Iterator[None]:
    try:
        yield
    except PhysicsError as error:
        raise type(error)(error.code, error.message, f"body {key}, {error.context}") from None
