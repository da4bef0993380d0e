"""One copy of an asset in a world."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jolt_assets import Document, JoltAssetsError, models
from jolt_assets.models._shared import IDENTITY, ORIGIN, ROOT_KEY
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.bodies.spec import BodySpec
from jolt_assets_runtime._engine.controls.control import Control, make_control
from jolt_assets_runtime._engine.controls.mounts import Mount, Pose, mounts_of
from jolt_assets_runtime._engine.controls.spec import ControlSpec
from jolt_assets_runtime._engine.conveyors.conveyor import Conveyor
from jolt_assets_runtime._engine.conveyors.spec import conveyor_specs
from jolt_assets_runtime._engine.errors import InvalidValueError, PhysicsError
from jolt_assets_runtime._engine.extras import BodyExtras, Extras, copied
from jolt_assets_runtime._engine.joints.handle import require_two_ends
from jolt_assets_runtime._engine.joints.joint import Joint, make_joint
from jolt_assets_runtime._engine.joints.settings import checked_copy
from jolt_assets_runtime._engine.math import Floats, multiply, to_matrix

if TYPE_CHECKING:
    from jolt_assets_runtime._engine.world import World


@dataclass(frozen=True, eq=False)
class Instance:
    """The bodies, joints, controls and conveyors that `World.instantiate` made of a document."""

    configuration_id: str
    name: str | None
    bodies: Mapping[str, Body]
    """The bodies by key, in the document's order. The document's own shapes, if it has any, are "root"."""
    conveyors: Mapping[str, Conveyor]
    """The conveyors by key, or by id for one that has no key."""
    joints: Mapping[str, Joint]
    """The joints by key, or by id for one that has no key."""
    controls: Mapping[str, Control]
    """The controls by key."""
    extras: Extras = field(default_factory=dict)
    """Its own copy of the document's `extras`, or an empty dict."""

    def destroy(self) -> None:
        """Destroy whichever of its parts still exist. Its layers and settings stay with the world."""
        for control in self.controls.values():
            control.destroy()
        for body in self.bodies.values():
            body.destroy()


def instantiate(world: World, document: Document, position: Floats, rotation: Floats, bodies_only: bool) -> Instance:
    settings = world._settings.with_asset(document)
    new_layers = world.layers._missing(layer.key for layer in document.layers)
    records = _body_records(document)
    joints = {} if bodies_only else _joint_settings(document, records, position, rotation)
    controls = {} if bodies_only else _control_specs(document)
    mounts = mounts_of(document, [spec.record for spec in controls.values()])
    world._require_room(len(records) + len(controls), settings)
    used = [record.layer for record, _ in records.values()] + [key for one in document.layers for key in one.ignores]
    for name in used:
        if name not in new_layers:
            world.layers._index(name)

    specs = {}
    matrix = to_matrix(rotation)
    folder = document.folder
    with _undoing_cache(world):
        for key, (record, shapes) in records.items():
            with _naming(key):
                shape = world._shape_cache.for_body(shapes, folder)
                specs[key] = BodySpec.checked(shape, _options(record, position, rotation, matrix))
        belts = {} if bodies_only else conveyor_specs(document, specs, [*world.layers, *new_layers])

    # Nothing can fail from here on.
    if settings is not world._settings:
        world._use(settings)
    for name in new_layers:
        world.layers.create(name)
    for layer in document.layers:
        for other in layer.ignores:
            world.layers.set_collision(layer.key, other, False)
    made = world._make_all(list(specs.values()), [record.layer for record, _ in records.values()])
    bodies = dict(zip(specs, made, strict=True))
    extras = {record.key or record.id: record.extras for record in document.conveyors}
    conveyors = {name: Conveyor(bodies[host], spec, extras[name]) for name, (host, spec) in belts.items()}
    _name_bodies(world, document, bodies)
    slots = {None: 0} | {key: body._place()[1] for key, body in bodies.items()}
    _keep_extras(world, document, slots)
    return Instance(
        document.configuration_id,
        document.name,
        bodies,
        conveyors,
        {name: make_joint(world, one, (slots[one.body_a], slots[one.body_b])) for name, one in joints.items()},
        _make_controls(world, controls, mounts, slots, (position, rotation)),
        copied(document.extras),
    )


def _make_controls(
    world: World,
    specs: Mapping[str, ControlSpec],
    mounts: Mapping[str, Mount],
    slots: Mapping[str | None, int],
    pose: Pose,
) -> dict[str, Control]:
    """Make each control on its parent, and return them in the document's order. `pose` is the instance's."""
    made: dict[str, Control] = {}
    for key, mount in mounts.items():
        parent = made[mount.control].body._place()[1] if mount.control else slots[mount.body]
        made[key] = make_control(world, specs[key], parent, mount.frame if parent else pose)
    return {key: made[key] for key in specs}


def _keep_extras(world: World, document: Document, slots: Mapping[str | None, int]) -> None:
    owners: dict[str, Document | models.Body] = {ROOT_KEY: document, **{body.key: body for body in document.bodies}}
    for key, owner in owners.items():
        if key in slots and (owner.extras or any(shape.extras for shape in owner.shapes)):
            of_parts = [copied(one.extras) for one in owner.shapes for _ in range(world._shape_cache.part_count(one))]
            world._extras[slots[key]] = BodyExtras(copied(owner.extras), of_parts)


def _name_bodies(world: World, document: Document, bodies: Mapping[str, Body]) -> None:
    """Give each body its authored UUID, so that links find it again. A second copy at one time goes without."""
    ids = {ROOT_KEY: document.configuration_id} | {record.key: record.id for record in document.bodies}
    for key, body in bodies.items():
        if (uuid := str(ids[key]).lower()) not in world._uuids.slots:
            world._uuids.assign(body._place()[1], uuid)


def _joint_settings(
    document: Document, keys: Container[str], position: Floats, rotation: Floats
) -> dict[str, models.Joint]:
    """Return checked copies of the joints, with their pins taken from the asset's frame to the world's."""
    copies: dict[str, models.Joint] = {}
    matrix = to_matrix(rotation)
    for record in document.joints:
        joint = checked_copy(record)
        name = joint.key or joint.id
        if name in copies:
            raise InvalidValueError("duplicate-key", "another joint has this key or id", f"joint {name}")
        require_two_ends(joint.body_a, joint.body_b, f"joint {name}")
        for end, key in (("a", joint.body_a), ("b", joint.body_b)):
            if key is None:
                setattr(joint, f"anchor_{end}", check.as_vector(position + matrix @ getattr(joint, f"anchor_{end}")))
                setattr(joint, f"axis_{end}", check.as_vector(matrix @ getattr(joint, f"axis_{end}")))
            elif key not in keys:
                raise InvalidValueError("bad-value", f"the asset has no body {key}", f"joint {name}, body_{end}")
        copies[name] = joint
    return copies


def _control_specs(document: Document) -> dict[str, ControlSpec]:
    specs: dict[str, ControlSpec] = {}
    for record in document.controls:
        spec = ControlSpec.checked(record, {}, document)
        if specs.setdefault(record.key, spec) is not spec:
            raise InvalidValueError("duplicate-key", "another control has this key", f"control {record.key}")
    return specs


def _body_records(document: Document) -> dict[str, tuple[models.BodyOptions, Sequence[models.Shape]]]:
    records: dict[str, tuple[models.BodyOptions, Sequence[models.Shape]]] = {}
    if document.shapes:
        records[ROOT_KEY] = document.body, document.shapes
    for body in document.bodies:
        if body.key in records or body.key == ROOT_KEY:
            raise InvalidValueError("duplicate-key", "another body has this key", f"body {body.key}")
        records[body.key] = body, body.shapes
    return records


def _options(record: models.BodyOptions, position: Floats, rotation: Floats, matrix: Floats) -> dict[str, object]:
    """A record's options, taken from the asset's frame to the world's."""
    options = dict(vars(record))
    place, turn = (record.position, record.rotation) if isinstance(record, models.Body) else (ORIGIN, IDENTITY)
    options["position"] = position + matrix @ check.vector(place, "position")
    options["rotation"] = multiply(rotation, check.rotation(turn, "rotation"))
    for name in ("velocity", "angular_velocity"):
        options[name] = ORIGIN if record.motion == "static" else matrix @ check.vector(options[name], name)
    options["impact_threshold"] = record.impact_sensor and record.impact_sensor.min_value
    return options


@contextmanager
def _undoing_cache(world: World) -> Iterator[None]:
    """Remove the shapes that an asset has cached, if the asset is refused."""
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
