"""The game's own data, from `jolt_extras_` properties, and the shapes that it reaches."""

from __future__ import annotations

import json
from typing import Any

from jolt_assets._convert.log import quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._scene.names import PREFIX

_WHERE_THEY_COUNT = "Put it on a collider, or on the scene for the whole asset."


def spread_extras(parts: list[Part]) -> None:
    """Give each object its `extras`. A collider also gets those of what it stands for, so that a hit finds them."""
    own = {part: extras for part in parts if (extras := part.properties.extras()) is not None}
    if not own:
        return
    visible = {(part.parent, part.item.name): part for part in own if part.item.surface and not part.mark}
    reached: set[Part] = set()
    for part in parts:
        part.extras = own.get(part)
        sources = [part] if part.is_exported or not part.mark else _sources(part, visible)
        reached.update(sources if part.mark else ())
        if layers := [own[source] for source in reversed(sources) if source in own]:
            part.shape_extras = merged_extras(*layers)
    for part in own:
        if part not in reached and not _has_record(part):
            hint = f"Put it on {quoted(part.control.label)}." if part.control else _WHERE_THEY_COUNT
            for name in part.properties.names_within("extras"):
                part.properties.unused(f"{PREFIX}{name} has no effect, as no shape, body or joint gets it", hint)


def merged_extras(*layers: dict[str, Any] | None) -> dict[str, Any] | None:
    """Return several objects' extras as one, the later winning, or None if none has any."""
    given = [layer for layer in layers if layer is not None]
    return {key: value for layer in given for key, value in layer.items()} if given else None


def extras_field(extras: dict[str, Any] | None) -> dict[str, Any]:
    return {} if extras is None else {"extras": extras}


def extras_digest(part: Part) -> str:
    """Return text that is the same for objects whose shapes may be joined without losing any extras."""
    return json.dumps([part.shape_extras, part.body and part.body.extras], sort_keys=True)


def _has_record(part: Part) -> bool:
    """Return whether an object is a body, a control, a joint's end or the document, and so keeps its own extras."""
    item = part.item
    is_joint = "joint" in part.properties or "end_of" in part.named or (item.physics and item.physics.joint)
    is_constraint = item.constraint and item.constraint.type != "MOTOR"
    return bool(part.holder is part or is_joint or is_constraint or part.is_exported or part.stands_for_scene)


def _sources(collider: Part, visible: dict[tuple[Part | None, str], Part]) -> list[Part]:
    """Return the objects whose extras a collider has, nearest first.

    Those are its visible mesh, the groups above it, and its body or control; not a table that it is parented to.
    """
    sources = [collider]
    if namesake := visible.get((collider.parent, collider.plain_name)):
        sources.append(namesake)
    has_mesh = bool(namesake) or collider.body is collider or bool(collider.mark and collider.mark.is_default)
    for above in collider.lineage():
        if above is collider or above.is_exported:
            continue
        is_group = above.item.surface is None and not above.control and "joint" not in above.properties
        is_its_mesh = not has_mesh and above.item.surface is not None and above.control is collider.control
        is_its_mesh &= above.mark is None or above.item.name in collider.owner_names
        if is_group or is_its_mesh or above is collider.holder:
            sources.append(above)
        has_mesh |= above.item.surface is not None
    return sources
