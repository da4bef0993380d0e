"""Making the source map of a document as it is assembled."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._convert.tuning.source_map import SourceMap
from jolt_assets._scene.placement import mirrored
from jolt_assets.models._bodies import ROOT_KEY

if TYPE_CHECKING:
    from jolt_assets._convert.documents.assemble import Assembly, Content

_OFFSET = "center_of_mass_offset"


def map_sources(content: Content, assembly: Assembly, mirror_x: bool) -> SourceMap:
    """Return what it takes to trace a document's values, beyond the document."""
    fields = assembly.fields
    parts = {record["id"]: collider.part for record, collider in assembly.shapes}
    on_root = [parts[record["id"]] for record in fields["shapes"]]
    root = on_root[0].body or _shared_parent(on_root) if on_root else None
    bodies = {ROOT_KEY: (root, fields.get("body", {}))}
    bodies |= {body["key"]: (parts[body["shapes"][0]["id"]].body, body) for body in fields["bodies"]}
    shifts = {}
    for key, (part, options) in bodies.items():
        if part and _OFFSET in options and not _has_own_center(part):
            typed = mirrored(part.options.get(_OFFSET, (0, 0, 0)), mirror_x)
            if (shift := rounded(options[_OFFSET] - (part.frame.axes @ typed if key == ROOT_KEY else typed))).any():
                shifts[key] = tuple(shift.tolist())
    records = [*(record for record, _ in assembly.shapes), *fields["bodies"], *fields["joints"], *fields["controls"]]
    labels = ((record, assembly.sources.get(record["id"])) for record in records)
    axes = root.frame.axes.T.round(9) if root else np.eye(3)
    world = next(filter(None, [*(asset.part for asset in content.assets), root, *parts.values(), *content.controls]))
    if world.item.split_from and world.parent:
        world = world.parent
    return SourceMap(
        mirror_x=mirror_x,
        root=root.label if root else None,
        world=world.label,
        objects={record["id"]: label for record, label in labels if label and label != record.get("name")},
        one_node_bodies=tuple(assembly.sources[id_] for id_, part in parts.items() if part.item.split_from),
        root_axes=() if np.array_equal(axes, np.eye(3)) else tuple(map(tuple, axes.tolist())),
        shifts=shifts,
        flipped=tuple(key for key, (part, _) in bodies.items() if part and part.is_conveyor and part.is_mirrored),
    )


def _has_own_center(body: Part) -> bool:
    return bool(body.item.physics and body.item.physics.motion and body.item.physics.motion.center_of_mass)


def _shared_parent(parts: list[Part]) -> Part | None:
    """Return the lowest object that all of some parts belong to. Body options there put them on one body."""
    shared = set.intersection(*(set(part.lineage()) for part in parts))
    return next((above for above in parts[0].lineage() if above in shared), None)
