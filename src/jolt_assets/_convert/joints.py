"""From Blender's rigid-body constraints to joints."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jolt_assets._convert.log import Log
from jolt_assets._convert.placement import mirrored, rounded
from jolt_assets._convert.roles import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._mesh_files.scene import Constraint
from jolt_assets._rules.conversion import NOT_CONVERTED

_JOINT_TYPES = {"FIXED": "weld", "POINT": "ball", "HINGE": "hinge", "SLIDER": "slider"}


@dataclass(frozen=True)
class Link:
    """A constraint that has a joint, between the objects of two bodies. Limits measure `a` relative to `b`."""

    part: Part
    constraint: Constraint
    a: Part
    b: Part


def find_links(parts: list[Part], bodies: set[Part | None], log: Log) -> list[Link]:
    """The constraints that join two of `bodies`; the others are reported."""
    body_of = {part.item: part.body for part in parts if part.body in bodies}
    links = []
    for part in parts:
        if (constraint := part.item.constraint) is None:
            continue
        a, b = (body_of.get(end) if end else None for end in constraint.ends)
        if constraint.type not in _JOINT_TYPES:
            kind = constraint.type.lower().replace("_", " ")
            hint = "Use a Fixed, Point, Hinge or Slider constraint."
            log.report(NOT_CONVERTED, part.label, f"there is no joint for a {kind} constraint", hint)
        elif a is None or b is None or a is b or not (a.moves or b.moves):
            message = "the constraint does not join two bodies of which one moves"
            log.report(NOT_CONVERTED, part.label, message, "Set its First and Second to two rigid bodies.")
        else:
            # Blender measures a hinge from its second object to its first, and a slider the other way round.
            links.append(Link(part, constraint, *((b, a) if constraint.type == "SLIDER" else (a, b))))
            if part.mark is None:
                log.used(part.label, f"a {_JOINT_TYPES[constraint.type]} joint", "it is a rigid-body constraint")
    return links


def joint_fields(
    link: Link, bodies: Mapping[Part | None, tuple[str, Frame]], mirror_x: bool, log: Log
) -> dict[str, Any]:
    """All the fields of a joint but its id, key and name. `bodies` has each body's key and frame."""
    kind = _JOINT_TYPES[link.constraint.type]
    axis = mirrored((0, 0, 1), mirror_x, axial=True) if kind == "hinge" else mirrored((1, 0, 0), mirror_x)
    fields: dict[str, Any] = {"type": kind, "collide": link.constraint.collide}
    for end, body in (("a", link.a), ("b", link.b)):
        key, frame = bodies[body]
        within = frame.inverse() @ link.part.frame
        fields |= {f"body_{end}": key, f"anchor_{end}": rounded(within.position).tolist()}
        if kind in ("hinge", "slider"):
            fields[f"axis_{end}"] = rounded(within.axes @ axis).tolist()
    if link.constraint.limits and link.constraint.limits[0] <= link.constraint.limits[1]:  # else Blender has none
        low, high = link.constraint.limits
        fields["limits"] = (
            _hinge_limits(low, high, link.part, log) if kind == "hinge" else rounded([low, high]).tolist()
        )
    return fields


def _hinge_limits(low: float, high: float, part: Part, log: Log) -> list[float]:
    wanted = [round(math.degrees(limit), 4) for limit in (low, high)]
    possible = [min(max(wanted[0], -180.0), 0.0), max(min(wanted[1], 180.0), 0.0)]
    if possible != wanted:
        message = "the limits {:g}° to {:g}° become {:g}° to {:g}°".format(*wanted, *possible)
        log.report(NOT_CONVERTED, part.label, message, "A hinge's limits lie within ±180°, and include its pose.")
    return possible
