"""Looking a control up in an asset, and overriding its fields."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, get_args

from jolt_assets import Document, jcol, models
from jolt_assets._base import limits
from jolt_assets._check.records import is_below
from jolt_assets._format.shape_geometry import shape_geometry
from jolt_assets_runtime._engine import arguments as check
from jolt_assets_runtime._engine import records
from jolt_assets_runtime._engine.errors import InvalidValueError

_MODELS: Final[tuple[type[models.Control], ...]] = get_args(get_args(models.Control)[0])
_FIXED_FIELDS: Final = ("id", "key", "name", "type", "parent_body", "parent_control")

_PERIODIC_MOTOR: Final = {"max_torque": 2.0, "frequency": 8.0, "damping": 1.0}
_CAPTURED_SHARE: Final = 0.25  # of a step
_WIDEST_CAPTURE: Final = 15.0  # degrees
_RELEASE_RATIO: Final = 1.6


def get_control(document: Document, reference: str) -> models.Control:
    """An independent, validated copy of the asset's control with this key, or this id in any letter case.

    Its hulls are inline, so that it does not depend on the asset's folder.
    """
    return with_inline_hulls(checked_copy(find_control(document, reference), {}), document.folder)


def with_inline_hulls(record: models.Control, folder: Path | None) -> models.Control:
    """Return a control with the points of its hulls in the place of their buffers."""
    shapes = list(record.shapes)
    for index, shape in enumerate(shapes):
        if isinstance(shape, models.Convex) and shape.buffer:
            hull = shape_geometry(shape, folder)
            if not isinstance(hull, jcol.ConvexGeometry):
                raise InvalidValueError("bad-shape", "the buffer holds no convex hull", shape.buffer)
            shapes[index] = shape.model_copy(update={"buffer": None, "points": list(map(tuple, hull.points.tolist()))})
    return record.model_copy(update={"shapes": shapes}) if shapes else record


def find_control(document: Document, reference: str) -> models.Control:
    check.document(document)
    if not isinstance(reference, str):
        raise check.bad_value("reference", "a control's key or id", reference)
    for record in document.controls:
        if reference == record.key or reference.lower() == str(record.id).lower():
            return record
    keys = ", ".join(str(record.key) for record in document.controls) or "none"
    message = f"the asset has no control with this key or id; it has {keys}"
    raise InvalidValueError("unknown-control", message, reference)


def checked_copy(record: models.Control, options: Mapping[str, Any]) -> models.Control:
    model = next((model for model in _MODELS if isinstance(record, model)), None)
    if model is None:
        raise check.bad_value("record", "a control of jolt_assets.models, such as a Button", record)
    allowed = [name for name in model.model_fields if name not in _FIXED_FIELDS]
    for name in options:
        if name not in allowed:
            message = f"a {record.type} has no such option; it has {', '.join(allowed)}"
            raise InvalidValueError("unknown-option", message, name)
    changes = dict(options)
    periodic = options.get("periodic_detents")
    if periodic is False:
        changes["periodic_detents"] = None
    if "rotation" in options:
        changes["rotation"] = check.rotation(options["rotation"], "rotation")
    data = records.with_changes(record, changes)
    if isinstance(periodic, dict):
        data["periodic_detents"] = _completed(data["periodic_detents"], periodic)
    return records.checked(model, data, "controls", record)


def _completed(merged: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Return periodic detents with all their fields. The record's own angles stay while they fit what was given."""
    count = check.number(merged.get("count", 0), "periodic_detents.count", 1, limits.MAX_PERIODIC_DETENTS)
    step = 360 / count
    widest = min(step, limits.MAX_RELEASE_ANGLE)
    names = "capture_angle", "release_angle"
    angles = {name: check.positive(merged[name], f"periodic_detents.{name}") for name in names if name in merged}
    capture, release = (angles.get(name) for name in names)
    if not (capture and release and capture <= step / 2 and is_below(capture, release) and is_below(release, widest)):
        capture, release = (angles[name] if name in given else None for name in names)
        capture = capture or min(step * _CAPTURED_SHARE, _WIDEST_CAPTURE, (release or widest) / _RELEASE_RATIO)
        release = release or min(capture * _RELEASE_RATIO, (capture + widest) / 2)
    return _PERIODIC_MOTOR | merged | {"capture_angle": capture, "release_angle": release}
