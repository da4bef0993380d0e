"""Continuous collision detection, as Jolt's LinearCast does it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from jolt_assets._base import limits
from jolt_assets_runtime._engine.arrays import Runs
from jolt_assets_runtime._engine.bodies.table import DYNAMIC, Bodies
from jolt_assets_runtime._engine.box_tree import BoxTree
from jolt_assets_runtime._engine.collision.broad_phase import BroadPhase
from jolt_assets_runtime._engine.collision.contacts import Contacts
from jolt_assets_runtime._engine.collision.manifolds import Manifolds
from jolt_assets_runtime._engine.collision.part_pairs import Placements
from jolt_assets_runtime._engine.collision.sweeps import sweep
from jolt_assets_runtime._engine.constants import MANIFOLD_POINTS, SWEEP_OVERLAP, SWEEP_THRESHOLD
from jolt_assets_runtime._engine.math import TINY, Floats, Indices, Mask, dot, length, swept_boxes, unrotate


def needs_sweep(bodies: Bodies, slots: Indices, paths: Floats) -> Mask:
    """Which bodies have CCD, and move far enough in this step to pass through something."""
    wanted = bodies.ccd[slots]
    return wanted & (length(paths) > SWEEP_THRESHOLD * bodies.inner_radius[slots]) if wanted.any() else wanted


def first_hits(
    bodies: Bodies,
    broad_phase: BroadPhase,
    may_collide: Callable[[Indices, Indices], Mask],
    slots: Indices,
    paths: Floats,
) -> tuple[Floats, Contacts | None]:
    """How much of its path each body may travel, and a contact for each hit, which holds once they have.

    All other bodies have moved already. A swept body is stopped a little inside what it hits, so that the
    next step finds the contact.
    """
    travelled = np.ones(len(slots))
    path_of = np.zeros_like(bodies.position)
    path_of[slots] = paths
    rows, others = _candidates(bodies, broad_phase, slots, paths)
    wanted = (slots[rows] != others) & ~bodies.sensor[others] & may_collide(slots[rows], others)
    if not wanted.any():
        return travelled, None
    rows, others = rows[wanted], others[wanted]
    placements = Placements.of(bodies, slots[rows], others, np.zeros(len(rows)))
    relative = unrotate(bodies.matrix[others], paths[rows] - path_of[others])
    hits = sweep(bodies, placements, relative)
    if not hits:
        return travelled, None

    allowed = np.minimum(SWEEP_OVERLAP * bodies.inner_radius[placements.a[hits.placement]], limits.PENETRATION_SLOP)
    stops = hits.fraction + allowed / np.maximum(dot(relative[hits.placement], hits.normal), TINY)
    order = rows[hits.placement].argsort(kind="stable")
    earliest = order[Runs(rows[hits.placement[order]]).argmax(-stops[order])]
    earliest = earliest[stops[earliest] < 1]
    if not len(earliest):
        return travelled, None
    hits = hits.take(earliest)
    stops = stops[earliest]
    travelled[rows[hits.placement]] = stops

    # The contact is the point that met, on each body as it stood at that moment.
    placements = placements.take(hits.placement)
    placements.offset += hits.fraction[:, None] * relative[hits.placement]
    points = hits.point[:, None].repeat(MANIFOLD_POINTS, axis=1)
    used = np.tile(np.arange(MANIFOLD_POINTS) == 0, (len(hits), 1))
    manifolds = Manifolds(np.arange(len(hits)), hits.normal, points, points, used, hits.parts)
    contacts = Contacts.of(bodies, placements, manifolds)
    # Of two dynamic bodies, a step takes the earlier slot for A. Match it, so that the next step knows the contact.
    flip = (bodies.motion[contacts.b] == DYNAMIC) & (contacts.b < contacts.a)
    contacts.local_normal[flip] = -unrotate(placements.matrix[flip], contacts.local_normal[flip])
    contacts.handles[flip] = contacts.handles[flip, ::-1]
    contacts.parts[flip] = contacts.parts[flip, ::-1]
    for one, other in ((contacts.a, contacts.b), (contacts.local_a, contacts.local_b)):
        one[flip], other[flip] = other[flip], one[flip]
    # Two swept bodies that hit each other have one contact.
    return travelled, contacts.take(np.unique(contacts.key, return_index=True)[1])


def _candidates(bodies: Bodies, broad_phase: BroadPhase, slots: Indices, paths: Floats) -> tuple[Indices, Indices]:
    """Return the (swept row, slot) pairs that may meet. Two swept bodies are paired without the tree."""
    boxes = swept_boxes(bodies.box[slots], paths)
    rows, others = broad_phase.overlapping(boxes)
    still = ~np.isin(others, slots)
    one, other = BoxTree(boxes).overlapping(boxes)
    return np.concatenate([rows[still], one]), np.concatenate([others[still], slots[other]])
