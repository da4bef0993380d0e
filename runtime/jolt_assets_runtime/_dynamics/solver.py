"""Sequential impulses: the one solver for every kind of constraint.

A *block* is a few rows between two bodies, such as a contact manifold. With J its Jacobian, M the
two bodies' mass matrix and v their twelve velocities, a pass measures the error J·v − target of each
block in turn, lets the block's own `relax` choose impulses Δλ, and applies v += M⁻¹·Jᵀ·Δλ.

Blocks that share no dynamic body don't affect each other, so the blocks are coloured and each colour is
relaxed as arrays. A numpy call costs as much as twenty float operations, so the blocks of a colour with
few members go through the same `relax` one at a time, as floats.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import Any, Final, Protocol, TypeAlias

import numpy as np

from jolt_assets_runtime._math import TINY, Floats, Indices

_NARROWEST_BATCH: Final = 10
_WIDEST_BATCH: Final = 1024  # more would not fit in the processor's cache
_SIX: Final = np.arange(6)[:, None]

Lane: TypeAlias = Any
"""A float for one block, or an array with an element for each of many."""
Larger: TypeAlias = Callable[[Lane, Lane], Lane]


class Relax(Protocol):
    def __call__(
        self,
        error: Sequence[Lane],
        impulse: list[Lane],
        coupling: Sequence[Sequence[Lane]],
        mass: Sequence[Lane],
        parameters: Sequence[Lane],
        larger: Larger,
        /,
    ) -> list[Lane]:
        """Replace each row's accumulated `impulse`, and return the changes.

        `coupling` is K = J·M⁻¹·Jᵀ, and `mass` is 1/K[i][i], or 0 for a row of zeros. It may use only
        arithmetic and `larger`, and must not change a lane in place.
        """


@dataclass
class Blocks:
    """Constraints of one kind. The last axis of every array runs over the blocks."""

    a: Indices
    b: Indices
    jacobian: Floats
    """(rows, 12, n): A's linear and angular part, then B's. A row of zeros does nothing."""
    target: Floats
    """(rows, n)"""
    impulse: Floats
    """(rows, n): applied before the first pass, and the total after the last."""
    parameters: Floats
    """(any, n), for `relax`."""
    relax: Relax


@dataclass
class Masses:
    """Of the bodies that blocks refer to. Zero for one that constraints cannot move."""

    inverse_mass: Floats
    inverse_inertia: Floats


def solve(velocity: Floats, masses: Masses, kinds: Sequence[Blocks], passes: int) -> None:
    """Change the contiguous (bodies, 6) `velocity`, and each kind's impulses. A pass takes the kinds in order."""
    flat = velocity.reshape(-1)
    batches: list[_Batch] = []
    for blocks in kinds:
        movable_a, movable_b = (np.where(masses.inverse_mass[side] > 0, side, -1) for side in (blocks.a, blocks.b))
        wide, narrow = _schedule(movable_a.tobytes(), movable_b.tobytes())
        batches += [_SideBySide(blocks, members, masses) for members in wide]
        if len(narrow):
            batches.append(_OneByOne(blocks, narrow, masses))
    for batch in batches:
        batch.warm_start(flat)
    for _ in range(passes):
        for batch in batches:
            batch.relax(flat)
    for batch in batches:
        batch.store()


def remaining_error(error: Lane, coupling: Sequence[Lane], changes: Sequence[Lane]) -> Lane:
    """A row's error after the changes that this pass has made to the rows before it."""
    return sum(map(mul, coupling, changes), error)


@lru_cache(maxsize=24)  # from one step to the next, most scenes keep their contacts and joints
def _schedule(bodies_a: bytes, bodies_b: bytes) -> tuple[list[Indices], Indices]:
    """Colour greedily. Returns the blocks of each wide colour, and all the rest. Body -1 cannot move."""
    taken: dict[int, int] = {}
    colours = []
    for a, b in zip(np.frombuffer(bodies_a, np.intp).tolist(), np.frombuffer(bodies_b, np.intp).tolist(), strict=True):
        taken[-1] = 0
        by_a, by_b = taken.get(a, 0), taken.get(b, 0)
        lowest_free = ~(by_a | by_b) & ((by_a | by_b) + 1)
        taken[a], taken[b] = by_a | lowest_free, by_b | lowest_free
        colours.append(lowest_free.bit_length())
    colour = np.array(colours, np.intp)
    sizes = np.bincount(colour)
    wide = [
        members
        for number in np.flatnonzero(sizes >= _NARROWEST_BATCH)
        for members in np.array_split(np.flatnonzero(colour == number), -(-sizes[number] // _WIDEST_BATCH))
    ]
    return wide, np.flatnonzero(sizes[colour] < _NARROWEST_BATCH)


class _Batch:
    def __init__(self, blocks: Blocks, members: Indices, masses: Masses) -> None:
        self._blocks, self._members = blocks, members
        sides = blocks.a[members], blocks.b[members]
        self._index = np.concatenate([side * 6 + _SIX for side in sides])
        self._jacobian = jacobian = blocks.jacobian.take(members, axis=-1)
        self._response = response = np.empty_like(jacobian)  # (M⁻¹·Jᵀ)ᵀ
        for first, side in zip((0, 6), sides, strict=True):
            linear, angular = slice(first, first + 3), slice(first + 3, first + 6)
            inertia = np.ascontiguousarray(masses.inverse_inertia.take(side, axis=0).transpose(1, 2, 0))
            np.multiply(jacobian[:, linear], masses.inverse_mass[side], out=response[:, linear])
            np.einsum("ijn,rjn->rin", inertia, jacobian[:, angular], out=response[:, angular])
        self._coupling = np.einsum("rkn,skn->rsn", jacobian, response)
        diagonal = self._coupling.diagonal().T
        self._mass = np.ascontiguousarray((diagonal > TINY) / np.maximum(diagonal, TINY))
        self._target = blocks.target.take(members, axis=-1)
        self._parameters = blocks.parameters.take(members, axis=-1)
        self._first_impulse = blocks.impulse.take(members, axis=-1)

    def warm_start(self, velocity: Floats) -> None:
        np.add.at(velocity, self._index.ravel(), np.einsum("rkn,rn->kn", self._response, self._first_impulse).ravel())

    def relax(self, velocity: Floats) -> None:
        raise NotImplementedError

    def store(self) -> None:
        raise NotImplementedError


class _SideBySide(_Batch):
    def __init__(self, blocks: Blocks, members: Indices, masses: Masses) -> None:
        super().__init__(blocks, members, masses)
        self._impulse = list(self._first_impulse)
        self._lanes = [list(row) for row in self._coupling], list(self._mass), list(self._parameters)

    def relax(self, velocity: Floats) -> None:
        current = velocity.take(self._index)
        error = np.einsum("rkn,kn->rn", self._jacobian, current) - self._target
        changes = self._blocks.relax(list(error), self._impulse, *self._lanes, np.maximum)
        velocity[self._index] = current + np.einsum("rkn,rn->kn", self._response, np.array(changes))

    def store(self) -> None:
        self._blocks.impulse[:, self._members] = self._impulse


class _OneByOne(_Batch):
    def __init__(self, blocks: Blocks, members: Indices, masses: Masses) -> None:
        super().__init__(blocks, members, masses)
        self._impulses = self._first_impulse.T.tolist()
        arrays = self._index.T, self._jacobian.transpose(2, 0, 1), self._response.transpose(2, 1, 0), self._target.T
        lanes = self._coupling.transpose(2, 0, 1).tolist(), self._mass.T.tolist(), self._parameters.T.tolist()
        self._each = list(zip(*map(np.ascontiguousarray, arrays), self._impulses, *lanes, strict=True))

    def relax(self, velocity: Floats) -> None:
        relax = self._blocks.relax
        for index, jacobian, response, target, impulse, coupling, mass, parameters in self._each:
            current = velocity[index]
            changes = relax((jacobian.dot(current) - target).tolist(), impulse, coupling, mass, parameters, _larger)
            if any(changes):
                velocity[index] = current + response.dot(changes)

    def store(self) -> None:
        self._blocks.impulse[:, self._members] = np.transpose(self._impulses)


def _larger(a: float, b: float) -> float:
    return a if a > b else b  # faster than max()
