"""The contacts of a step, and what they keep from the step before: their geometry, and their impulses."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from jolt_assets_runtime._engine.arrays import Columns, Runs, expand, find_sorted
from jolt_assets_runtime._engine.bodies.table import Bodies
from jolt_assets_runtime._engine.collision.broad_phase import may_touch, pair_keys
from jolt_assets_runtime._engine.collision.manifolds import Manifolds, find_manifolds
from jolt_assets_runtime._engine.collision.part_pairs import Placements
from jolt_assets_runtime._engine.constants import (
    CACHE_ANGLE,
    CACHE_DISTANCE,
    MANIFOLD_POINTS,
    SAME_POINT_DISTANCE,
    SPECULATIVE_DISTANCE,
)
from jolt_assets_runtime._engine.math import (
    Floats,
    Indices,
    Mask,
    dot,
    dots,
    gathered,
    rotate,
    transform,
    transposed,
    unrotate,
)

# Jolt knows a manifold by the parts that touch. Ours are merged first, so they go by their normals.
_SAME_CONTACT_COSINE: Final = math.cos(math.radians(30))
_WORTH_SIFTING: Final = 64  # pairs beyond twice the number of contacts
_CACHE_TRACE: Final = 1 + 2 * math.cos(CACHE_ANGLE)


@dataclass
class Contacts(Columns):
    """The contact manifolds, one a row. Body A is at least as free to move as B."""

    key: Indices
    a: Indices
    b: Indices
    handles: Indices
    """The (n, 2) handles of the bodies, which outlive their slots."""
    parts: Indices
    """The (n, 2) numbers of the parts that touch, each within its body's shape."""
    sensor: Mask
    is_new: Mask
    local_normal: Floats
    """The normal from A to B, in B's frame."""
    local_a: Floats
    local_b: Floats
    """The (n, 4, 3) points on B, from its centre of mass and in its frame. `local_a` has those on A."""
    used: Mask
    normal_impulse: Floats
    friction_impulse: Floats
    """The impulse of friction on B, in the world's frame."""
    twist_impulse: Floats

    @staticmethod
    def of(bodies: Bodies, placements: Placements, manifolds: Manifolds) -> Contacts:
        placed = placements.take(manifolds.placement)
        count = len(manifolds)
        a, b = placed.a, placed.b
        local_a = (manifolds.on_a - placed.offset[:, None]) @ placed.matrix - bodies.local_center[a, None]
        ends = np.column_stack([a, b])
        return Contacts(
            pair_keys(a, b),
            a,
            b,
            bodies.handle[ends],
            manifolds.parts - bodies.first_part[ends],
            bodies.sensor[a] | bodies.sensor[b],
            np.ones(count, bool),
            manifolds.normal,
            local_a,
            manifolds.on_b - bodies.local_center[b, None],
            manifolds.used,
            np.zeros((count, MANIFOLD_POINTS)),
            np.zeros((count, 3)),
            np.zeros(count),
        )

    @staticmethod
    def none(bodies: Bodies) -> Contacts:
        slots = np.zeros(0, np.intp)
        points = np.zeros((0, MANIFOLD_POINTS, 3))
        used = np.zeros((0, MANIFOLD_POINTS), bool)
        manifolds = Manifolds(slots, points[:, 0], points, points, used, slots.reshape(0, 2))
        return Contacts.of(bodies, Placements.of(bodies, slots, slots, np.zeros(0)), manifolds)

    def in_key_order(self) -> Contacts:
        return self.take(self.key.argsort(kind="stable")) if np.count_nonzero(self.key[1:] < self.key[:-1]) else self

    def located(self, bodies: Bodies) -> ContactPoints:
        frame_b = gathered(bodies.matrix, self.b)
        on_a = transform(self.local_a, gathered(bodies.matrix, self.a), gathered(bodies.position, self.a))
        on_b = transform(self.local_b, frame_b, gathered(bodies.position, self.b))
        normal = rotate(frame_b, np.asfortranarray(self.local_normal))
        return ContactPoints(normal, on_a, on_b, dots(on_a - on_b, normal), np.asfortranarray(self.used))

    def depths(self, bodies: Bodies) -> Floats:
        """Return the depths that `located` gives, for less work."""
        normal = rotate(bodies.matrix.take(self.b, axis=0), self.local_normal)
        apart = dot(bodies.position.take(self.a, axis=0) - bodies.position.take(self.b, axis=0), normal)
        along_a = dots(self.local_a, unrotate(bodies.matrix.take(self.a, axis=0), normal))
        depths: Floats = along_a - dots(self.local_b, self.local_normal) + apart[:, None]
        return depths


@dataclass
class ContactPoints(Columns):
    """Contacts in the world's frame, at one moment."""

    normal: Floats
    on_a: Floats
    on_b: Floats
    """The (n, 4, 3) points on B. `on_a` has those on A."""
    depth: Floats
    """The (n, 4) depths of the points, negative across a gap."""
    used: Mask

    def means(self) -> tuple[Floats, Floats]:
        """The mean of each manifold's points on A, and on B."""
        shares = self.used / np.add.reduce(self.used, axis=1, keepdims=True)
        return np.einsum("nk,nkj->nj", shares, self.on_a), np.einsum("nk,nkj->nj", shares, self.on_b)

    @property
    def center(self) -> Floats:
        on_a, on_b = self.means()
        return (on_a + on_b) / 2


@dataclass
class _Poses(Columns):
    """How each pair stood when its contacts were last found."""

    key: Indices
    revision: Indices
    matrix: Floats
    offset: Floats


class ContactCache:
    """Finds contacts. Like Jolt, it reuses those of a pair that has hardly moved since they were found."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self.none = Contacts.none(bodies)
        self._contacts = self.none
        self._poses: _Poses | None = None
        self._next_poses: list[_Poses] = []

    def find(self, a: Indices, b: Indices) -> Contacts:
        """The contacts of some pairs, given in key order. A step may ask several times, for different pairs."""
        if len(a) > 2 * len(self._contacts) + _WORTH_SIFTING:
            near = may_touch(self._bodies, a, b)
            a, b = a[near], b[near]
        if not len(a):
            return self.none
        # In B's frame, since in a rolling body's the distant origin of its floor would swing about.
        bodies = self._bodies
        frame = self._bodies.matrix.take(b, axis=0)
        poses = _Poses(
            pair_keys(a, b),
            bodies.revision[a] + bodies.revision[b],
            transposed(frame) @ bodies.matrix.take(a, axis=0),
            unrotate(frame, bodies.position.take(a, axis=0) - bodies.position.take(b, axis=0)),
        )
        self._next_poses.append(poses)
        unmoved = self._keep_unmoved(poses)
        settled = np.count_nonzero(unmoved)
        if not settled:
            return self._fresh(a, b)
        if settled == len(a):
            return self._reused(poses.key)
        return Contacts.join([self._reused(poses.key[unmoved]), self._fresh(a[~unmoved], b[~unmoved])])

    def finish(self, contacts: Contacts) -> None:
        """End the step. `contacts` are all that it had, with their impulses."""
        self._contacts = contacts.in_key_order()
        self._poses = None
        if self._next_poses:
            poses = _Poses.join(self._next_poses)
            self._poses = poses if len(self._next_poses) == 1 else poses.take(poses.key.argsort())
        self._next_poses = []

    def _keep_unmoved(self, poses: _Poses) -> Mask:
        """Which pairs stand as they did. These take their old poses, so that a slow drift adds up."""
        if self._poses is None:
            return np.zeros(len(poses), bool)
        rows, known = find_sorted(self._poses.key, poses.key)
        old = self._poses.take(rows)
        shift = poses.offset - old.offset
        unmoved: Mask = known & (old.revision == poses.revision) & (dot(shift, shift) < CACHE_DISTANCE**2)
        unmoved &= dot(old.matrix.reshape(-1, 9), poses.matrix.reshape(-1, 9)) > _CACHE_TRACE
        np.copyto(poses.matrix, old.matrix, where=unmoved[:, None, None])
        np.copyto(poses.offset, old.offset, where=unmoved[:, None])
        return unmoved

    def _reused(self, keys: Indices) -> Contacts:
        reused = self._contacts.take(find_sorted(keys, self._contacts.key)[1].nonzero()[0])
        reused.is_new[:] = False
        return reused

    def _fresh(self, a: Indices, b: Indices) -> Contacts:
        bodies = self._bodies
        # A sensor needs a true overlap.
        placements = Placements.of(
            bodies, a, b, np.where(bodies.sensor[a] | bodies.sensor[b], 0.0, SPECULATIVE_DISTANCE)
        )
        manifolds = find_manifolds(bodies, placements)
        if manifolds is None:
            return self.none
        contacts = Contacts.of(bodies, placements, manifolds)
        self.inherit(contacts)
        return contacts

    def inherit(self, new: Contacts) -> None:
        """Find each manifold's forerunner in the last step, and start its points from the impulses of those nearby."""
        old = self._contacts
        firsts = old.key.searchsorted(new.key)
        rows, forerunners = expand(firsts, old.key.searchsorted(new.key, "right") - firsts)
        if not len(rows):
            return
        likeness = dot(new.local_normal[rows], old.local_normal[forerunners])
        likeness[(new.handles[rows] != old.handles[forerunners]).any(axis=1)] = -1
        likeness[new.sensor[rows] != old.sensor[forerunners]] = -1
        best = Runs(rows).argmax(likeness)
        best = best[likeness[best] > _SAME_CONTACT_COSINE]
        rows = rows[best]
        old = old.take(forerunners[best])

        on_a = _squared_distances(gathered(new.local_a, rows), old.local_a)
        on_b = _squared_distances(gathered(new.local_b, rows), old.local_b)
        distances = np.where(old.used[:, None], np.maximum(on_a, on_b), np.inf)
        nearest = np.arange(len(rows))[:, None], distances.argmin(axis=2)
        close = new.used[rows] & (distances.min(axis=2) < SAME_POINT_DISTANCE**2)
        new.normal_impulse[rows] = old.normal_impulse[nearest] * close
        # Two manifolds may share a forerunner; the friction goes with the load.
        gripping = close.any(axis=1)
        new.friction_impulse[rows] = np.where(gripping[:, None], old.friction_impulse, 0)
        new.twist_impulse[rows] = np.where(gripping, old.twist_impulse, 0)
        new.is_new[rows] = False


def _squared_distances(points: Floats, others: Floats) -> Floats:
    """Return as (n, 4, 4) the squared distance from each of (n, 4, 3) points to each of the others in its row."""
    gaps = points[:, :, None] - np.asfortranarray(others)[:, None]
    squared: Floats = np.einsum("nkmj,nkmj->nkm", gaps, gaps)
    return squared
