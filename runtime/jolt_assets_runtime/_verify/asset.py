"""A valid document, made ready to be cut into the scenes of its trials."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Final, NamedTuple

import numpy as np

from jolt_assets import Document, models
from jolt_assets._base.rule import JsonPath
from jolt_assets._base.wording import show
from jolt_assets._geometry.toolkit import Frame, turn_onto
from jolt_assets.models._shared import DEFAULT_LAYER, ORIGIN, ROOT_KEY
from jolt_assets_runtime._verify.coverage import Coverage
from jolt_assets_runtime._verify.engine import (
    Floats,
    Shape,
    ShapeCache,
    extreme_points,
    layout_of,
    local_bounds,
    to_matrix,
    unit,
    with_inline_hulls,
)
from jolt_assets_runtime._verify.rigs import Mounts, Rig
from jolt_assets_runtime._verify.scenery import Scenery, Solid

UP: Final = np.array([0.0, 0.0, 1.0])
_NOTHING: Final[dict[str, Any]] = {name: [] for name in ("shapes", "bodies", "joints", "conveyors", "controls")}
_COSTLY_SHAPES: Final = (models.Convex, models.Mesh, models.HeightField)


class Member(NamedTuple):
    """One of an asset's bodies. The root is given a record like the others'."""

    record: models.Body
    options_path: JsonPath
    shapes_path: JsonPath


class Asset:
    def __init__(self, document: Document, acceleration: float = 0.0, tilt: float = 0.0) -> None:
        controls = [with_inline_hulls(record, document.folder) for record in document.controls]
        self.document = document.model_copy(update={"controls": controls})
        self.mounts = Mounts(controls)
        self.acceleration = acceleration
        """How hard the parent of its controls may accelerate in any direction, in m/s². 0 if it stands still."""
        self.tilt = tilt
        """How far the parent of its controls may lean in any direction, in degrees."""
        self.coverage = Coverage()
        self.settings = document.settings or models.Settings()
        self.shapes = ShapeCache()
        """The asset's own shape cache, since two files may use one `cache_key` for different shapes."""
        self.members: dict[str, Member] = {}
        if document.shapes:
            options = {name: getattr(document.body, name) for name in models.BodyOptions.model_fields}
            root = models.Body.model_construct(key=ROOT_KEY, shapes=_keyed(document.shapes), **options)
            self.members[ROOT_KEY] = Member(root, ("body",), ("shapes",))
        for index, body in enumerate(document.bodies):
            record = body.model_copy(update={"shapes": _keyed(body.shapes)})
            self.members[body.key] = Member(record, ("bodies", index), ("bodies", index, "shapes"))
        # The first shape under a key wins, so they are built in the document's order.
        self._local_bounds = {body.key: local_bounds(self.shape_of(body)) for body in self.bodies}
        # The cache keeps a compound only while it is in use, and these are needed for trial after trial.
        self._moving_shapes = [self.shape_of(body) for body in self.bodies if body.motion == "dynamic"]

    @property
    def bodies(self) -> list[models.Body]:
        return [member.record for member in self.members.values()]

    def rig(self, record: models.Control) -> Rig:
        return Rig(record, self.mounts)

    def rigs(self) -> Iterator[tuple[int, Rig]]:
        """Yield each control that is to be tried, after its index."""
        for index, record in enumerate(self.document.controls):
            if record.key not in self.mounts.too_deep:
                yield index, self.rig(record)

    def with_mounts(self, mounts: Mounts) -> Asset:
        """Return this asset with its controls changed, or held at other values."""
        changed = copy(self)
        changed.mounts = mounts
        return changed

    def scene(self, *bodies: models.Body, **content: Any) -> Document:
        """Return a document with only these bodies and `content`. It has no layers unless `content` brings some."""
        fields = {**_NOTHING, "layers": [], "settings": None, **content}
        if not fields["layers"]:
            bodies = tuple(body.model_copy(update={"layer": DEFAULT_LAYER}) for body in bodies)
        fields["bodies"] = [body for body in bodies if body.key != ROOT_KEY]
        for root in bodies:
            if root.key == ROOT_KEY:
                # A root's options can't hold a pose, which is why trials move the floor and never the body.
                fields |= {"body": root, "shapes": root.shapes}
        return self.document.model_copy(update=fields)

    def path_in_document(self, path: JsonPath) -> JsonPath:
        """Return a path with a leading `("bodies", key)` replaced by where the document keeps that body's field."""
        if path[0] != "bodies" or isinstance(path[1], int):
            return path
        member = self.members[path[1]]
        return (*member.shapes_path, *path[3:]) if path[2] == "shapes" else (*member.options_path, *path[2:])

    def shape_of(self, body: models.Body) -> Shape:
        return self.shapes.for_body(body.shapes, self.document.folder)

    def gravity_on(self, body: models.Body) -> Floats:
        gravity = self.settings.character_gravity if body.character else self.settings.object_gravity
        return np.array(gravity, np.float64) * np.float64(body.gravity_factor)

    @cached_property
    def gravity(self) -> float:
        return math.hypot(*self.settings.object_gravity)

    @cached_property
    def up(self) -> Floats:
        return -unit(np.array(self.settings.object_gravity)) if self.gravity else UP

    def layers_meet(self, one: str, other: str) -> bool:
        pairs = ((layer.key, ignored) for layer in self.document.layers for ignored in layer.ignores)
        return not any({*pair} == {one, other} for pair in pairs)

    def center_of_mass(self, body: models.Body) -> Floats:
        """Return a body's centre of mass, in the asset's frame."""
        return placed(body, np.add(self.shape_of(body).center_of_mass, body.center_of_mass_offset))

    def extremes(self, body: models.Body, direction: Floats) -> Floats:
        """Return points of a body in the asset's frame, among which are all its farthest along a unit direction."""
        return placed(body, extreme_points(self.shape_of(body), direction @ frame_of(body)))

    def bounds(self, body: models.Body) -> Floats:
        """Return the least and the greatest corner of a box around a body, in the asset's frame."""
        low, high = self._local_bounds[body.key]
        center, extent = placed(body, (low + high) / 2), np.abs(frame_of(body)) @ (high - low) / 2
        return np.array([center - extent, center + extent])

    @cached_property
    def fixed_scenery(self) -> Scenery:
        """The solid bodies that are static or kinematic."""
        return self.scenery_of(body for body in self.bodies if body.motion != "dynamic")

    @cached_property
    def whole_scenery(self) -> Scenery:
        """Every solid body, where it starts."""
        return self.scenery_of(self.bodies)

    def scenery_of(self, bodies: Iterable[models.Body]) -> Scenery:
        """Return an index of the solid ones among some bodies."""
        solids = []
        for body in (held_still(body) for body in bodies if not body.sensor):
            frame = frame_of(body)
            for number, record in enumerate(body.shapes):
                shape = self.shapes.for_record(record, self.document.folder)
                offset = frame @ record.position + body.position
                solids.append(Solid(body, number, shape, frame @ frame_of(record), offset))
        return Scenery(solids)

    @cached_property
    def reach(self) -> float:
        """The greatest distance of its bodies and mechanisms from its origin, along any axis."""
        places = [self.bounds(body) for body in self.bodies]
        for control in self.document.controls:
            size = np.abs(layout_of(control).shape.bounds).max(axis=0).sum() + getattr(control, "travel", 0)
            places.append(np.abs(control.position) + size)
        for joint in self.document.joints:
            span = getattr(joint, "length", None) or getattr(joint, "limits", None) or ()
            places.append(np.array([*joint.anchor_a, *joint.anchor_b, *(() if joint.type == "hinge" else span)]))
        return max(float(np.abs(place).max()) for place in places)


def label(body: models.Body) -> str:
    return "the root body" if body.key == ROOT_KEY else f"the body {show(body.key)}"


def frame_of(record: models.Body | models.Shape | models.Control) -> Floats:
    return to_matrix(unit(np.array(record.rotation, float)))


def placed(record: models.Body | models.Shape | models.Control, points: Floats) -> Floats:
    """Return points that are given in a record's frame, in its parent's frame."""
    moved: Floats = points @ frame_of(record).T + record.position
    return moved


def held_still(body: models.Body) -> models.Body:
    return body.model_copy(update={"motion": "static", "ccd": False})


def at_rest(body: models.Body) -> models.Body:
    return body.model_copy(update={"velocity": ORIGIN, "angular_velocity": ORIGIN, "impact_sensor": None})


def turn_from_z(direction: Floats) -> Floats:
    """Return the shortest rotation that takes +Z to a unit direction."""
    return Frame(axes=turn_onto(2, direction)).quaternion()


def _keyed(shapes: Sequence[models.Shape]) -> list[models.Shape]:
    """Return the shapes with a cache key on each costly one, so that its buffer is read only once."""
    return [
        shape.model_copy(update={"cache_key": shape.id})
        if isinstance(shape, _COSTLY_SHAPES) and not shape.cache_key
        else shape
        for shape in shapes
    ]
