"""Collision layers: those that a file declares, and the records that a document needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from jolt_assets._base.wording import closest, show
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.typed_values import as_names, as_structure
from jolt_assets._scene.names import PREFIX, derived_id
from jolt_assets.models import Conveyor, Layer
from jolt_assets.models._world import DEFAULT_LAYER

_EXAMPLE = '[{"key": "debris", "ignores": ["player"]}]'


def declared_layers(scene: Properties, parts: Sequence[Part]) -> list[dict[str, Any]]:
    """Return the layers of `jolt_layers`, `jolt_layer_ignores` and collision collections, with each key once."""
    holders = [scene, *(part.properties for part in parts if part.properties)]
    typed = [(holder, layer) for holder in holders for layer in _listed_layers(holder)]
    typed += [(part.properties, layer) for part in parts if part.body is part and (layer := _own_layer(part))]
    # What the model's .toml says that a layer ignores is not added to what the model says, but replaces it.
    tuners = {part.properties for part in parts if part.tuned & {"layers", "layer_ignores"}}
    tuned = {layer["key"] for holder, layer in typed if holder in tuners and "ignores" in layer}
    for holder, layer in typed:
        if layer["key"] in tuned and holder not in tuners:
            layer.pop("ignores", None)
    layers: dict[str, dict[str, Any]] = {}
    speakers: dict[str, tuple[Properties, set[str]]] = {}
    for holder, layer in typed:
        key = layer["key"]
        earlier = layers.get(key, {"id": derived_id("layer", key)} if "id" not in layer else {})
        layers[key] = layer | earlier
        if "ignores" in layer:
            layers[key]["ignores"] = list(dict.fromkeys([*earlier.get("ignores", ()), *layer["ignores"]]))
            speaker, ignored = speakers.setdefault(key, (holder, set(layer["ignores"])))
            if ignored != set(layer["ignores"]):
                message = f"it and {speaker.owner} differ on what the layer {show(key)} ignores; using both lists"
                holder.repaired(message, "All the bodies on a layer ignore the same layers. Give one a new layer.")
    known = {DEFAULT_LAYER, *layers, *(part.options.get("layer", DEFAULT_LAYER) for part in parts)}
    for holder, layer in typed:
        _report_misspelt(holder, f"the layer {show(layer['key'])} ignores", layer.get("ignores", ()), known)
    for part in parts:
        if part.body is part and part.is_conveyor:
            carried = part.properties.fields(Conveyor, ["layers"], "conveyor_").get("layers", ())
            _report_misspelt(part.properties, "the belt carries the layer", carried, known)
    for key, ignores in _collection_layers(parts).items():
        layer = layers.setdefault(key, {"id": derived_id("layer", key), "key": key})
        layer["ignores"] = list(dict.fromkeys([*layer.get("ignores", ()), *(() if key in tuned else ignores)]))
    return list(layers.values())


def layer_records(
    declared: list[dict[str, Any]], bodies: list[Part], conveyors: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Return the layers that the file declares, then those that a body, a layer, a filter or a conveyor names."""
    ignores = next((body.ignores for body in bodies if body.ignores), {})
    named = {body.options.get("layer", DEFAULT_LAYER) for body in bodies} | set(ignores)
    named.update(key for conveyor in conveyors for key in conveyor.get("layers", ()))
    named.update(key for layer in declared for key in layer.get("ignores", ()))
    layers = {layer["key"]: layer for layer in declared}
    for key in sorted(named - set(layers)):
        if key != DEFAULT_LAYER or ignores.get(key):
            layers[key] = {"id": derived_id("layer", key), "key": key}
    return [
        {**layer, "ignores": sorted({*layer.get("ignores", ()), *ignores[key]})} if ignores.get(key) else layer
        for key, layer in layers.items()
    ]


def _listed_layers(properties: Properties) -> Iterator[dict[str, Any]]:
    """Yield the layers of `jolt_layers`: a list of records or of keys, or a group with what each key ignores."""
    entries = as_names(as_structure(properties.take("layers")))
    if "layers" not in properties:
        return
    if isinstance(entries, dict):
        entries = [entries] if "key" in entries else [{"key": key, "ignores": value} for key, value in entries.items()]
    if isinstance(entries, list):
        entries = [{"key": entry} if isinstance(entry, str) else entry for entry in entries]
    if not isinstance(entries, list) or not all(isinstance(entry, dict) and "key" in entry for entry in entries):
        properties.error(f"{PREFIX}layers must be a list of layers, each with a key", f"For example: {_EXAMPLE}")
        return
    for index, entry in enumerate(entries):
        if "key" in (layer := properties.read_group(Layer, entry, f"{PREFIX}layers[{index}] ")):
            yield layer


def _own_layer(body: Part) -> dict[str, Any] | None:
    """Return a body's layer, if the body says what that ignores."""
    fields = body.properties.fields(Layer, ["ignores"], "layer_")
    if not fields.get("ignores"):
        return None
    if "layer" not in body.options:
        message = f"{PREFIX}layer_ignores needs a {PREFIX}layer, or it would hold for every body that has none"
        body.properties.error(message, f"Add {PREFIX}layer, with a name of your choice such as debris.")
        return None
    return {"key": body.options["layer"], **fields}


def _collection_layers(parts: Sequence[Part]) -> dict[str, list[str]]:
    """Return what the layer of each set of Blender's collision collections ignores: those that share none with it."""
    sets = {DEFAULT_LAYER: frozenset({1})}
    for part in parts:
        if (rigid := part.item.rigid_body) and part.options.get("layer") == rigid.layer:
            sets[rigid.layer] = rigid.collections
    keys = sorted(sets)
    return {key: [other for other in keys if not sets[key] & sets[other]] for key in keys if key != DEFAULT_LAYER}


def _report_misspelt(holder: Properties, said: str, keys: Iterable[str], known: set[str]) -> None:
    """Warn of a layer that is nearly one of the file's. Any other may well be one of the game's."""
    for key in keys:
        if key not in known and (meant := closest(key, sorted(known))):
            hint = f"Did you mean {show(meant)}? If it is the game's, list it in {PREFIX}layers."
            holder.unused(f"{said} {show(key)}, which no body of the file is on", hint)
