"""The layers of a document."""

from __future__ import annotations

from typing import Any

from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import derived_id
from jolt_assets.models._world import DEFAULT_LAYER


def layer_records(
    declared: list[dict[str, Any]], bodies: list[Part], conveyors: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Return the layers that the file declares, then those that a body, a collision filter or a conveyor names."""
    ignores = next((body.ignores for body in bodies if body.ignores), {})
    named = {body.options.get("layer", DEFAULT_LAYER) for body in bodies} | set(ignores)
    named.update(key for conveyor in conveyors for key in conveyor.get("layers", ()))
    layers = {layer["key"]: layer for layer in declared}
    for key in sorted(named - set(layers)):
        if key != DEFAULT_LAYER or ignores.get(key):
            layers[key] = {"id": derived_id("layer", key), "key": key}
    return [
        {**layer, "ignores": sorted({*layer.get("ignores", ()), *ignores[key]})} if ignores.get(key) else layer
        for key, layer in layers.items()
    ]
