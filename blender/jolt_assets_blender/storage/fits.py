"""A model's fitted colliders, and their fit as it was last measured."""

import zlib
from array import array

import bpy
from bpy.types import Object

from . import properties
from .forms import FIT_PROPERTY, MEASURED_PROPERTY


def is_fitted(item: Object) -> bool:
    """Return whether Auto Collider made an object."""
    return properties.has_any(item, [FIT_PROPERTY])


def fitted_colliders(model: Object) -> list[Object]:
    return [child for child in model.children if is_fitted(child)]


def colliders_of(model: Object) -> list[Object]:
    """Return the colliders that stand for a model: the fitted ones, and any other marked child that is not rendered."""
    return [one for one in model.children if (is_fitted(one) or one.hide_render) and properties.has_any(one, ["shape"])]


def record_fit(model: Object, summary: str, state: str) -> None:
    properties.write(model, MEASURED_PROPERTY, {"summary": summary, "state": state})


def current_fit(model: Object) -> str | None:
    """Return the fit in words, or None if the model or its colliders have changed since it was measured."""
    fit = properties.read(model, MEASURED_PROPERTY)
    return str(fit.get("summary")) if isinstance(fit, dict) and fit.get("state") == fit_state(model) else None


def fit_state(model: Object) -> str:
    """Return a checksum of what the fit depends on. Moving or turning the model with its colliders keeps it."""
    metres = bpy.context.scene.unit_settings.scale_length
    size = [f"{side * metres:.4g}" for side in model.dimensions]
    colliders = sorted(
        str((properties.read(one, "shape"), [*map(tuple, one.matrix_parent_inverse @ one.matrix_basis)], _mesh(one)))
        for one in colliders_of(model)
    )
    return f"{zlib.crc32(str((size, _mesh(model), colliders)).encode()):08x}"


def _mesh(item: Object) -> tuple[int, list[str]]:
    """Return a checksum of an object's vertices, and its modifiers."""
    numbers = array("f")
    if item.type == "MESH":
        numbers = array("f", [0]) * (3 * len(item.data.vertices))
        item.data.vertices.foreach_get("co", numbers)
    return zlib.crc32(numbers), [one.type for one in item.modifiers if one.show_viewport]
