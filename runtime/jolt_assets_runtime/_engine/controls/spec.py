"""A control that has been checked but not yet made. One spec can make any number of controls."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from jolt_assets import Document, models
from jolt_assets_runtime._engine.bodies.spec import BodySpec
from jolt_assets_runtime._engine.controls.detents import Detents
from jolt_assets_runtime._engine.controls.layout import Layout, layout_of
from jolt_assets_runtime._engine.controls.records import checked_copy, with_inline_hulls
from jolt_assets_runtime._engine.math import Floats, unit

_PART_OPTIONS: Final[dict[str, Any]] = {"motion": "dynamic", "position": (0, 0, 0), "rotation": (0, 0, 0, 1)}


@dataclass(frozen=True)
class ControlSpec:
    record: models.Control
    configuration_id: str | None
    layout: Layout
    detents: Detents
    part: BodySpec
    """The moving body, with Jolt's defaults and as yet no place."""
    inertia: float
    position: Floats
    rotation: Floats
    start: Floats
    """The first value, as a pair."""

    @staticmethod
    def checked(record: models.Control, options: dict[str, Any], document: Document | None) -> ControlSpec:
        record = with_inline_hulls(checked_copy(record, options), document.folder if document else None)
        layout = layout_of(record)
        defaults = vars(models.BodyOptions()) | {"impact_threshold": None}
        return ControlSpec(
            record,
            document.configuration_id if document else None,
            layout,
            Detents.of(record),
            BodySpec.checked(layout.shape, defaults | _PART_OPTIONS | {"mass": record.mass}),
            layout.inertia(record.mass),
            np.array(record.position),
            unit(np.array(record.rotation)),
            as_pair(layout.part.initial_value),
        )


def as_pair(value: float | tuple[float, float]) -> Floats:
    """Return a value as two numbers, which is how all are held. Only a joystick uses the second."""
    return np.array(value if isinstance(value, tuple) else (value, 0.0))
