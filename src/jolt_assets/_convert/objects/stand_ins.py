"""Stand-ins: objects that are there only to collide in place of a visible mesh, and the check that they are on it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from jolt_assets._base.rule import PROJECT, WARNING, Rules
from jolt_assets._base.wording import length
from jolt_assets._convert.log import NOT_CONVERTED, Log, quoted
from jolt_assets._convert.objects.marks import MEASURED_PROPERTY, NO_SHAPE
from jolt_assets._convert.objects.parts import Part
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats, dot
from jolt_assets._scene.names import PREFIX

_COLLIDER_WORD = re.compile(r"collider|collision|hitbox|proxy", re.IGNORECASE)
# A rough collider is larger or smaller than its mesh. One that was moved has both ends displaced the same way.
_LEAST_SHIFT_OF_SIDE = 0.2
_LEAST_SHIFT_OF_DIAGONAL = 0.1
# Several colliders that reach this many times as far as a mesh only borrow its name.
_SPREAD_OUT = 1.5
_ALIKE = 0.125  # of the diagonal: how far two sets of bounds may differ and still be those of one thing

RULES = Rules("Converting")
COLLIDER_OFF_MESH = RULES.define(
    "collider-off-mesh",
    WARNING,
    PROJECT,
    summary="A marked collider is far from the visible mesh that it belongs to.",
    explanation="One of the two was probably moved without the other, so the game would have an invisible wall beside "
    "a prop that nothing hits. A collider that is only larger or smaller than its mesh passes here: see `check-fit`.",
    hint="Move the collider onto its mesh, and parent it to the mesh so that they move together.",
)


def is_stand_in(part: Part) -> bool:
    """Return whether an object is only a collider, which the game does not draw."""
    if _is_named_stand_in(part):
        return True
    parent = part.parent
    if not (_is_marked(part) and parent and _is_bare_mesh(parent)) or part.is_explicit or not _has_mesh(part):
        return False
    return _are_alike(_bounds([part], parent.frame), _bounds([parent], parent.frame))


def check_stand_ins(parts: list[Part], log: Log) -> None:
    """Warn of each collider that is far from its own visible mesh, or is gone. Only bounding boxes are compared."""
    for part in filter(_has_lost_its_colliders, parts):
        message = "it no longer collides, as the colliders that Auto Collider made are not below it"
        hint = f"Copy a model with its children, or fit it again. If that is meant, delete {PREFIX}{MEASURED_PROPERTY}."
        log.report(NOT_CONVERTED, part.label, message, hint)
    stand_ins = [part for part in parts if _is_marked(part) and _has_mesh(part) and _is_named_stand_in(part)]
    if not stand_ins:
        return
    meshes = _Meshes([part for part in parts if _is_bare_mesh(part) and not _is_named_stand_in(part)])
    served: defaultdict[Part, list[Part]] = defaultdict(list)
    for part in stand_ins:
        if not is_trigger(part) and (owner := meshes.owner_of(part)):
            served[owner].append(part)
    for owner, colliders in served.items():
        seen = _bounds([owner], owner.frame)
        each = np.array([_bounds([part], owner.frame) for part in colliders])
        whole = np.array([each[:, 0].min(axis=0), each[:, 1].max(axis=0)])
        if _are_alike(whole, seen) and len(colliders) == 1:
            continue
        mesh = f"its visible mesh {quoted(owner.label)}"
        is_spread_out = len(colliders) > 1 and _diagonal(whole) > _SPREAD_OUT * _diagonal(seen)
        if _is_shifted(whole, seen) and not is_spread_out and not meshes.has_another_at(colliders, owner):
            distance = float(np.linalg.norm((whole - seen).mean(axis=0)))
            subject = "it is" if len(colliders) == 1 else "it and the mesh's other colliders are"
            log.report(COLLIDER_OFF_MESH, colliders[0].label, f"{subject} {length(distance)} off {mesh}")
            continue
        for index in _strays(each, seen):
            if not meshes.has_bare_one_around(colliders[index], served):
                gap = float(_gaps(each[index], seen))
                log.report(COLLIDER_OFF_MESH, colliders[index].label, f"it is {length(gap)} clear of {mesh}")


def is_trigger(part: Part) -> bool:
    """Return whether an object is on a sensor."""
    return bool(part.holder and part.holder.options.get("sensor"))


def with_groups(part: Part) -> list[Part]:
    """Return a part and the empties above it, whose marks it takes."""
    return [one for one in part.lineage() if one is part or one.item.kind == "empty"]


class _Meshes:
    """The visible meshes that are no colliders themselves."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self._by_name = {(part.parent, part.item.name): part for part in parts}

    @cached_property
    def _bounds(self) -> Floats:
        return np.array([_bounds([part], Frame()) for part in self._parts])

    def owner_of(self, stand_in: Part) -> Part | None:
        """Return the mesh that a collider is named after, or else its parent if that is a mesh of its size."""
        parent = stand_in.parent
        if not parent or not _is_bare_mesh(parent) or _is_named_stand_in(parent):
            return self._by_name.get((parent, stand_in.plain_name))
        if parent.item.name in (*stand_in.owner_names, stand_in.plain_name):
            return parent
        own, parents = (_bounds([part], parent.frame) for part in (stand_in, parent))
        is_its_size = _are_alike(own - own[0], parents - parents[0])
        return self._by_name.get((parent, stand_in.plain_name), parent if is_its_size else None)

    def has_another_at(self, colliders: list[Part], owner: Part) -> bool:
        """Return whether colliders fit some other mesh. Blender numbers copies apart, so a name can mislead."""
        bounds = _bounds(colliders, Frame())
        gaps = np.abs(self._bounds - bounds).max(axis=(1, 2))
        return any(self._parts[index] is not owner for index in np.flatnonzero(gaps < _ALIKE * _diagonal(bounds)))

    def has_bare_one_around(self, collider: Part, served: Iterable[Part]) -> bool:
        """Return whether a collider's middle is within a mesh that has no collider of its own."""
        middle = _bounds([collider], Frame()).mean(axis=0)
        holders = np.flatnonzero(((self._bounds[:, 0] <= middle) & (middle <= self._bounds[:, 1])).all(axis=1))
        return any(self._parts[index] not in served for index in holders)


def _has_lost_its_colliders(part: Part) -> bool:
    was_fitted = MEASURED_PROPERTY in part.properties and part.properties.peek("shape") == NO_SHAPE
    return was_fitted and not any(child.mark for child in part.children)


def _is_named_stand_in(part: Part) -> bool:
    if part.reads_name and _is_marked(part) and _COLLIDER_WORD.search(part.item.name):
        return True
    return any(one.owner_names or one.hint in ("colonly", "convcolonly") for one in with_groups(part))


def _is_marked(part: Part) -> bool:
    return part.mark is not None and not part.mark.is_default


def _has_mesh(part: Part) -> bool:
    return part.item.surface is not None and len(part.item.surface.vertices) > 0


def _is_bare_mesh(part: Part) -> bool:
    return part.mark is None and part.control is None and _has_mesh(part)


def _bounds(parts: Iterable[Part], frame: Frame) -> Floats:
    """Return the low and the high corner of some meshes, in a frame."""
    into_frame = frame.inverse().matrix()
    placed = [(part.item.surface, into_frame @ part.item.matrix) for part in parts]
    points = np.concatenate([mesh.used_points() @ matrix[:3, :3].T + matrix[:3, 3] for mesh, matrix in placed if mesh])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _diagonal(bounds: Floats) -> float:
    return float(np.linalg.norm(bounds[1] - bounds[0]))


def _are_alike(bounds: Floats, others: Floats) -> bool:
    return bool(np.abs(bounds - others).max() < _ALIKE * _diagonal(others))


def _is_shifted(bounds: Floats, seen: Floats) -> bool:
    """Return whether both ends of a collider lie well to one side of those of its mesh, along some axis."""
    low, high = bounds - seen
    shifts = np.where(low * high > 0, np.minimum(np.abs(low), np.abs(high)), 0)
    sides = np.maximum(bounds[1] - bounds[0], seen[1] - seen[0])
    return bool((shifts > np.maximum(_LEAST_SHIFT_OF_SIDE * sides, _LEAST_SHIFT_OF_DIAGONAL * _diagonal(seen))).any())


def _gaps(bounds: Floats, other: Floats) -> Floats:
    """Return how far each of some bounding boxes is from another."""
    apart = np.maximum(np.maximum(bounds[..., 0, :] - other[1], other[0] - bounds[..., 1, :]), 0)
    gaps: Floats = np.sqrt(dot(apart, apart))
    return gaps


def _strays(each: Floats, seen: Floats) -> list[int]:
    """Return the few of a mesh's colliders that are well clear of it and of the rest, if those are on it."""
    least = _LEAST_SHIFT_OF_DIAGONAL * _diagonal(seen)
    gaps = _gaps(each, seen)
    is_clear = gaps > least
    if 2 * is_clear.sum() > len(each) or not (gaps == 0).any():
        return []
    return [int(index) for index in np.flatnonzero(is_clear) if _gaps(each[~is_clear], each[index]).min() > least]
