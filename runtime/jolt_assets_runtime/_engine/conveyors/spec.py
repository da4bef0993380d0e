"""A conveyor's settings, checked, from a call or from a document."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from jolt_assets import Document
from jolt_assets._base import limits
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine.arguments import Vector
from jolt_assets_runtime._engine.bodies.spec import BodySpec
from jolt_assets_runtime._engine.bodies.table import Motion
from jolt_assets_runtime._engine.conveyors.belts import BeltRows
from jolt_assets_runtime._engine.errors import InvalidOperationError, InvalidValueError, PhysicsError
from jolt_assets_runtime._engine.layers import Layers

Space: TypeAlias = Literal["local", "world"]


@dataclass(frozen=True)
class ConveyorSpec:
    direction: Vector
    speed: float
    space: Space
    layers: tuple[str, ...] | None
    center_objects: bool
    center_strength: float
    align_rotation: bool
    rotation_step: float
    rotation_strength: float

    @staticmethod
    def checked(options: Mapping[str, Any], known_layers: Collection[str]) -> ConveyorSpec:
        direction = check.vector(options["direction"], "direction")
        if math.hypot(*direction) <= limits.FLOAT32_UNDERFLOW:
            raise check.bad_value("direction", "a vector with a length above 0", options["direction"])
        if not isinstance(space := options["space"], str) or space not in ("local", "world"):
            raise check.bad_value("space", '"local" or "world"', space)
        step = check.positive(options["rotation_step"], "rotation_step")
        return ConveyorSpec(
            check.as_vector(direction),
            check.number(options["speed"], "speed"),
            options["space"],
            _layer_names(options["layers"], known_layers),
            check.flag(options["center_objects"], "center_objects"),
            check.number(options["center_strength"], "center_strength", 0),
            check.flag(options["align_rotation"], "align_rotation"),
            check.number(step, "rotation_step", 0, 360),
            check.number(options["rotation_strength"], "rotation_strength", 0),
        )

    def layer_mask(self, layers: Layers) -> int:
        return (1 << limits.MAX_LAYERS) - 1 if self.layers is None else layers.mask(*self.layers)

    def belt(self, host: int, layers: Layers) -> BeltRows:
        return BeltRows(
            np.array([host]),
            np.array([self.direction]) / math.hypot(*self.direction),
            np.array([self.space == "local"]),
            np.array([self.speed]),
            np.array([self.layer_mask(layers)]),
            np.array([self.center_strength if self.center_objects else 0.0]),
            np.array([self.rotation_strength if self.align_rotation else 0.0]),
            np.array([math.radians(self.rotation_step)]),
        )


def require_host(*, is_dynamic: bool, is_sensor: bool, is_taken: bool) -> None:
    if is_dynamic or is_sensor:
        found = "a sensor" if is_sensor else "a dynamic one"
        message = f"a conveyor needs a solid static or kinematic body, not {found}"
        raise InvalidOperationError("conveyor-host", message, "body")
    if is_taken:
        raise InvalidOperationError("duplicate-conveyor", "the body has a conveyor already", "body")


def conveyor_specs(
    document: Document, bodies: Mapping[str, BodySpec], known_layers: Collection[str]
) -> dict[str, tuple[str, ConveyorSpec]]:
    """Each conveyor's host and settings, under its key or else its id. Once these exist, making them can't fail."""
    specs: dict[str, tuple[str, ConveyorSpec]] = {}
    hosts: set[str] = set()
    for record in document.conveyors:
        name = record.key or record.id
        try:
            if name in specs:
                raise InvalidValueError("duplicate-key", "another conveyor has this key", "key")
            if (host := bodies.get(record.body)) is None:
                raise InvalidValueError("unknown-body", f"the asset has no body {record.body!r}", "body")
            is_sensor = bool(host.plain["sensor"])
            require_host(is_dynamic=host.motion is Motion.DYNAMIC, is_sensor=is_sensor, is_taken=record.body in hosts)
            specs[name] = record.body, ConveyorSpec.checked(vars(record), known_layers)
        except PhysicsError as error:
            raise type(error)(error.code, error.message, f"conveyor {name}, {error.context}") from None
        hosts.add(record.body)
    return specs


def _layer_names(given: object, known: Collection[str]) -> tuple[str, ...] | None:
    if given is None:
        return None
    if not isinstance(given, Iterable):
        raise check.bad_value("layers", "the names of layers, or None", given)
    names = (given,) if isinstance(given, str) else tuple(given)
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise InvalidValueError("unknown-layer", f"there is no {name!r}, only {', '.join(known)}", "layers")
    return names
