"""A conversion's documents as the viewport needs them: with or without errors, and tied to Blender's objects."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from jolt_assets._convert.documents.assemble import Assembly
from jolt_assets._convert.documents.storage import inline_fields
from jolt_assets._convert.steps import Draft
from jolt_assets._export.extras import flattened
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.placement import mirrored
from jolt_assets._scene.scene import Y_UP
from jolt_assets.models._bodies import ROOT_KEY
from jolt_assets.models._values import IDENTITY, ORIGIN

_PREFIXES = {"bodies": "", "controls": "", "joints": "joint_", "conveyors": "conveyor_"}


@dataclass(frozen=True)
class Sketch:
    """One document, with its geometry inline."""

    data: dict[str, Any]
    to_blender: Floats
    """The 4 × 4 matrix from its frame to Blender's world."""
    objects: dict[str, str]
    """The object of each record, by the record's JSON Pointer."""

    def values(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield objects with what their properties come to. Directions and other objects are left out."""
        records = [("/body", "", {"key": ROOT_KEY, **self.data.get("body", {})})]
        for category, prefix in _PREFIXES.items():
            records += [(f"/{category}/{n}", prefix, one) for n, one in enumerate(self.data.get(category, ()))]
        for pointer, prefix, record in records:
            fields = {name: value for name, value in record.items() if _is_as_typed(name)}
            if prefix == "joint_":
                fields = {"length": self._length(record), **fields}
            values = flattened(fields, prefix) | ({"key": record.get("key")} if prefix == "joint_" else {})
            if pointer in self.objects:
                yield self.objects[pointer], values

    def _length(self, joint: dict[str, Any]) -> list[float]:
        """Return the length that a rope or spring has if none is given."""
        bodies = {body["key"]: body for body in self.data.get("bodies", ())}
        ends = ((bodies.get(joint.get(f"body_{end}"), {}), joint.get(f"anchor_{end}", ORIGIN)) for end in "ab")
        points = [Frame.at(body.get("position", ORIGIN), body.get("rotation", IDENTITY)).place(at) for body, at in ends]
        distance = round(math.dist(*points), 4)
        return [0.0 if joint["type"] == "rope" else distance, distance]


def sketches_of(draft: Draft, metres_per_unit: float) -> Iterator[Sketch]:
    """Yield a sketch of each document. `metres_per_unit` is the scene's own."""
    options = draft.options
    unplace = np.eye(4)
    unplace[:3, :3] = np.diag(mirrored(np.ones(3), options.mirror_x)) / (options.scale or metres_per_unit)
    if options.up == "y":
        unplace[:3, :3] = Y_UP @ unplace[:3, :3]
    for assembly in draft.log.assemblies:
        for record, collider in assembly.shapes:
            record.pop("buffer", None)
            record |= inline_fields(collider)
        objects = dict(_objects(assembly, assembly.fields, ""))
        yield Sketch(assembly.fields, unplace @ assembly.origin.matrix(), objects)


def _objects(assembly: Assembly, owner: dict[str, Any], pointer: str) -> Iterator[tuple[str, str]]:
    if assembly.root and not pointer:
        yield "/body", assembly.root
    for category in ("shapes", *_PREFIXES):
        for index, record in enumerate(owner.get(category, ())):
            if label := assembly.sources.get(record["id"]):
                yield f"{pointer}/{category}/{index}", label
            yield from _objects(assembly, record, f"{pointer}/{category}/{index}")


def _is_as_typed(name: str) -> bool:
    placed = ("shapes", "position", "rotation", "direction", "velocity", "angular_velocity", "center_of_mass_offset")
    return name not in (*placed, "extras") and not name.startswith(("body", "anchor_", "axis_", "parent_"))
