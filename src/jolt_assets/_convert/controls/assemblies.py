"""The controls of a model together: what each carries, and whether one shuts another in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.controls.fields import Control, complete_motors, read_control
from jolt_assets._convert.controls.pose import moving_surface
from jolt_assets._convert.gltf_physics.motion import solid_mass
from jolt_assets._convert.log import Log, quoted
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.hull import exact_hull, find_seed
from jolt_assets._geometry.tessellation import primitive_triangles, solid_triangles
from jolt_assets._geometry.vectors import Floats
from jolt_assets._geometry.winding.standing import covered_shares
from jolt_assets._scene.names import PREFIX

_ENCLOSED = 0.98  # the share of all directions in which a point within a solid mesh sees its inside

RULES = Rules("Converting")
SWALLOWED_CONTROL = RULES.define(
    "swallowed-control",
    WARNING,
    PROJECT,
    summary="A hollow control collides as a solid, and another control is within it.",
    explanation="A control collides as one box or cylinder unless it has shapes of its own. A guard would then jam "
    "the switch that it covers.",
    hint=f"Set its {PREFIX}shape to auto, or give it a UBX_ collider for each wall.",
)


def build_controls(
    parts: Sequence[Part], colliders: Sequence[Collider], mirror_x: bool, log: Log
) -> dict[Part, dict[str, Any] | None]:
    """Return all the fields of each control but its id, key, name, parent and shapes, or None if it has an error."""
    shapes: defaultdict[Part | None, list[Collider]] = defaultdict(list)
    for collider in colliders:
        shapes[collider.part.control].append(collider)
    read = {
        part: read_control(part, solid_mass(shapes[part]) if shapes[part] else None, mirror_x, log)
        for part in parts
        if part.control is part
    }
    sound = {part: control for part, control in read.items() if control}
    riders: defaultdict[Part, list[Control]] = defaultdict(list)
    for part, control in sound.items():
        for above in part.lineage():
            if above is not part and above in sound:
                riders[above].append(control)
    for part, control in sound.items():
        complete_motors(control, riders[part])
    _report_swallowed(sound, shapes, log)
    return {part: control.fields if control else None for part, control in read.items()}


def _report_swallowed(controls: dict[Part, Control], shapes: dict[Part | None, list[Collider]], log: Log) -> None:
    """Warn of each control whose collider holds the middle or the grip of another, where its mesh has room for it."""
    owners = [part for part in controls for _ in range(2)]
    probes = np.array([point for one in controls.values() for point in (one.center, one.frame.place(one.moving.grip))])
    for part, control in controls.items() if len(controls) > 1 else ():
        inside: set[int] = set()
        for points in _solids(control, shapes[part]):
            near = np.flatnonzero(((points.min(axis=0) < probes) & (probes < points.max(axis=0))).all(axis=1))
            # A control does not collide with the one that it rides on.
            near = near[
                [part not in (owners[at], owners[at].rides_on) and part.rides_on is not owners[at] for at in near]
            ]
            inside.update(near[_is_within(probes[near], points)] if len(near) else ())
        if inside and len((mesh := moving_surface(part)).triangles):
            for index in sorted(inside):
                if abs(covered_shares(probes[index][None], mesh.vertices[mesh.triangles]).sum()) < _ENCLOSED:
                    message = f"it is hollow, but collides as a solid that has {quoted(owners[index].label)} inside it"
                    log.report(SWALLOWED_CONTROL, part.label, message)


def _solids(control: Control, shapes: list[Collider]) -> Iterator[Floats]:
    """Yield the corners of each convex solid that a control collides as, in the asset's frame."""
    for shape in shapes:
        is_hull = shape.type == "convex"
        yield shape.frame.place(shape.fields["points"] if is_hull else primitive_triangles(shape.type, shape.fields)[0])
    for primitive in () if shapes else control.moving.primitives:
        yield control.frame.place(np.add(solid_triangles(primitive.solid)[0], primitive.position))


def _is_within(probes: Floats, corners: Floats) -> Any:
    """Return which points are in the hull of some corners, and not merely on it."""
    if find_seed(corners - corners.mean(axis=0)).flaw:
        return np.zeros(len(probes), bool)
    hull = exact_hull(corners)
    a, b, c = hull.vertices[hull.triangles.T]
    normals = np.cross(b - a, c - a)
    heights = probes @ normals.T - (a * normals).sum(axis=1)
    return (heights <= -limits.WELD_DISTANCE * np.linalg.norm(normals, axis=1)).all(axis=1)
