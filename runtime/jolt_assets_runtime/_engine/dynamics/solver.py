"""Sequential impulses: the one solver for every kind of constraint.

A *block* is a few rows between two bodies, such as a contact manifold or a joint. With J its Jacobian, M the
two bodies' mass matrix, v their twelve velocities and K = J·M⁻¹·Jᵀ, a pass measures for each row of a block the
impulse that it *wants*, (target − J·v)/K[i][i], lets the block's own `relax` choose the impulses Δλ that it
gets, and applies v += M⁻¹·Jᵀ·Δλ.

Blocks that share no dynamic body don't affect each other, so the blocks are coloured and each colour is
relaxed as arrays. A numpy call costs as much as twenty float operations, so the blocks of a colour with
few members go through the same `relax` one at a time, as floats.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any, Final, TypeAlias

import numpy as np

from jolt_assets_runtime._engine.dynamics.schedule import groups_of
from jolt_assets_runtime._engine.math import TINY, Floats, Indices

_SETTLED: Final = 1e-9**2  # a squared change of speed, far below what Jolt's float32 can tell
_SIX: Final = np.arange(6)[:, None]
# The columns of a batch's system: a row's Jacobian, minus its target, and its row of K.
_BIAS: Final = 12
_COUPLING: Final = 13

Lane: TypeAlias = Any
"""A float for one block, or an array with an element for each of many."""
Lanes: TypeAlias = Sequence[Lane]


@dataclass(slots=True)
class Block:
    """What `relax` knows of one block, or of many side by side."""

    impulse: list[Lane]
    """Each row's impulse so far."""
    coupling: Sequence[Lanes]
    """How much more row i wants for each unit of impulse that row j gets, as [i][j]."""
    mass: Lanes
    """Each row's effective mass 1/K[i][i], or 0 for a row of zeros."""
    parameters: Lanes
    larger: Callable[[Lane, Lane], Lane]
    smaller: Callable[[Lane, Lane], Lane]


Relax: TypeAlias = Callable[[Lanes, Block], list[Lane]]
"""A function that takes what each row wants, replaces the block's impulses, and returns the changes.

It may use only arithmetic, `larger` and `smaller`, and must not change a lane in place.
"""


@dataclass
class Blocks:
    """Constraints of one kind. The last axis of every array runs over the blocks."""

    a: Indices
    b: Indices
    jacobian: Floats
    """The (rows, 12, n) Jacobian: A's linear and angular part, then B's. A row of zeros does nothing."""
    target: Floats
    """The (rows, n) speeds that the rows aim at."""
    impulse: Floats
    """The (rows, n) impulses: those applied before the first pass, and the totals after the last."""
    parameters: Floats
    """The (any, n) numbers that `relax` needs."""
    relax: Relax
    locks: Sequence[slice] = ()
    """Runs of rows that have no bounds. The rows of a run are solved at once, and `relax` must give them what they
    want. What later rows want already allows for that, so only their coupling to rows outside the runs is left."""
    lock_share: float = 1.0
    """The share of its error that a lock wants to remove."""
    row_counts: Indices | None = None
    """How many rows each block has before its rows of zeros. If given, `relax` may be spared those."""


@dataclass
class Masses:
    """The inverse masses and inertias of the bodies that blocks refer to. Zero for one that can't be moved."""

    inverse_mass: Floats
    inverse_inertia: Floats


def solve(velocity: Floats, masses: Masses, kinds: Sequence[Blocks], passes: int) -> None:
    """Change the contiguous (bodies, 6) `velocity`, and each kind's impulses. A pass takes the kinds in order.

    As in Jolt, a pass that changes nothing is the last.
    """
    flat = velocity.reshape(-1)
    batches: list[_Batch] = []
    for blocks in kinds:
        for group in groups_of(blocks.a, blocks.b, masses.inverse_mass, blocks.row_counts):
            system = _System(blocks, group.members, masses)
            system.warm_start(flat)
            batches += [_SideBySide(system, colour) for colour in group.colours]
            if group.narrow.start < group.narrow.stop:
                batches.append(_OneByOne(system, group.narrow))
    for _ in range(passes):
        changed = False
        for batch in batches:
            changed = batch.relax(flat, changed)
        if not changed:
            break
    for batch in batches:
        batch.store()


def still_wanted(wanted: Lane, coupling: Lanes, changes: Lanes) -> Lane:
    """What a row wants after the changes that this pass has made to the rows before it."""
    return sum(map(mul, coupling, changes), wanted)


class _System:
    """The rows of some blocks, scaled to give the impulses that they want. The last axis runs over the blocks."""

    def __init__(self, blocks: Blocks, members: Indices, masses: Masses) -> None:
        self.blocks = blocks
        self.members = members
        ends = np.array([blocks.a[members], blocks.b[members]])
        rows = len(blocks.target)
        count = len(members)
        self.index = (ends[:, None] * 6 + _SIX).reshape(12, count)
        jacobian = blocks.jacobian.take(members, axis=-1)
        halves = jacobian.reshape(rows, 2, 2, 3, count)  # row, end, linear or angular, axis
        inertia = np.ascontiguousarray(masses.inverse_inertia.take(ends, axis=0).transpose(0, 2, 3, 1))
        response = np.empty_like(halves)
        np.multiply(halves[:, :, 0], masses.inverse_mass[ends][:, None], out=response[:, :, 0])
        np.einsum("eijn,rejn->rein", inertia, halves[:, :, 1], out=response[:, :, 1])
        self.response = response.reshape(jacobian.shape)  # (M⁻¹·Jᵀ)ᵀ

        coupling = np.einsum("rkn,skn->rsn", jacobian, self.response)
        self.mass = _reciprocal(coupling.reshape(-1, count)[:: rows + 1])
        bias = -blocks.target.take(members, axis=-1)
        scale = -self.mass
        if blocks.locks:
            system = np.concatenate([jacobian, bias[:, None], coupling], axis=1)
            for lock in blocks.locks:
                _eliminate(system, lock, blocks.lock_share)
                scale[lock] = 1
            jacobian, bias, coupling = system[:, :_BIAS], system[:, _BIAS], system[:, _COUPLING:]
        self.gauge = np.multiply(jacobian, scale[:, None], out=jacobian)
        self.bias = bias * scale
        self.coupling = np.multiply(coupling, scale[:, None], out=coupling)
        self.parameters = blocks.parameters.take(members, axis=-1)
        self.first_impulse = blocks.impulse.take(members, axis=-1)

    def warm_start(self, velocity: Floats) -> None:
        if np.count_nonzero(self.first_impulse):
            kick = np.einsum("rkn,rn->kn", self.response, self.first_impulse)
            np.add.at(velocity, self.index.ravel(), kick.ravel())


def _reciprocal(values: Floats) -> Floats:
    reciprocal: Floats = (values > TINY) / np.maximum(values, TINY)
    return reciprocal


def _eliminate(system: Floats, lock: slice, share: float) -> None:
    """Turn the rows of a lock into the impulses that they want, by Gauss-Jordan, and let later rows feel those."""
    own = system[lock]
    later = system[lock.stop :]
    earlier = _COUPLING + lock.start
    for row in range(len(own)):
        pivot = own[row] * _reciprocal(own[row, earlier + row])
        own -= own[:, earlier + row, None] * pivot
        own[row] = pivot
    own *= -share
    if len(later):
        later[:, :earlier] += np.einsum("rsn,skn->rkn", later[:, earlier : earlier + len(own)], own[:, :earlier])


class _Batch:
    """Some members of a system, without the rows that none of them uses."""

    def __init__(self, system: _System, lanes: slice) -> None:
        self._blocks = system.blocks
        self._members = system.members[lanes]
        counts = self._blocks.row_counts
        self._rows = slice(None if counts is None else max(counts[self._members].tolist()))

    def relax(self, velocity: Floats, changed: bool) -> bool:
        """Run one pass, and return whether it, or a batch before it, has `changed` anything."""
        raise NotImplementedError

    def store(self) -> None:
        raise NotImplementedError


class _SideBySide(_Batch):
    def __init__(self, system: _System, lanes: slice) -> None:
        super().__init__(system, lanes)
        rows = self._rows
        self._index = np.ascontiguousarray(system.index[:, lanes])
        self._gauge = np.ascontiguousarray(system.gauge[rows, :, lanes])
        self._bias = np.ascontiguousarray(system.bias[rows, lanes])
        self._response = np.ascontiguousarray(system.response[rows, :, lanes])
        self._block = Block(
            list(system.first_impulse[rows, lanes]),
            [list(row) for row in system.coupling[rows, rows, lanes]],
            list(system.mass[rows, lanes]),
            list(system.parameters[:, lanes]),
            np.maximum,
            np.minimum,
        )

    def relax(self, velocity: Floats, changed: bool) -> bool:
        current = velocity.take(self._index)
        wanted = np.einsum("rkn,kn->rn", self._gauge, current)
        wanted += self._bias
        kick = np.einsum("rkn,rn->kn", self._response, np.array(self._blocks.relax(list(wanted), self._block)))
        current += kick
        velocity[self._index] = current
        return changed or bool(np.einsum("kn,kn->", kick, kick) > _SETTLED)

    def store(self) -> None:
        self._blocks.impulse[self._rows, self._members] = self._block.impulse


class _OneByOne(_Batch):
    def __init__(self, system: _System, lanes: slice) -> None:
        super().__init__(system, lanes)
        rows = self._rows
        self._impulses = system.first_impulse[rows, lanes].T.tolist()
        couplings = system.coupling[rows, rows, lanes].transpose(2, 0, 1).tolist()
        constants = couplings, system.mass[rows, lanes].T.tolist(), system.parameters[:, lanes].T.tolist()
        each = [Block(i, c, m, p, _larger, _smaller) for i, c, m, p in zip(self._impulses, *constants, strict=True)]
        arrays = (
            system.index[:, lanes].T,
            system.gauge[rows, :, lanes].transpose(2, 0, 1),
            system.bias[rows, lanes].T,
            system.response[rows, :, lanes].T,
        )
        self._each = list(zip(*map(np.ascontiguousarray, arrays), each, strict=True))
        self._settled_at = [b""] * len(each)
        """The velocities at which a block last wanted no change. While they stay, so does its answer."""

    def relax(self, velocity: Floats, changed: bool) -> bool:
        relax = self._blocks.relax
        settled_at = self._settled_at
        for number, (index, gauge, bias, response, block) in enumerate(self._each):
            current = velocity[index]
            if current.tobytes() == settled_at[number]:
                continue
            kick = response.dot(relax((gauge.dot(current) + bias).tolist(), block))
            if kick.dot(kick) <= _SETTLED:
                settled_at[number] = current.tobytes()
            else:
                velocity[index] = current + kick
                settled_at[number] = b""
                changed = True
        return changed

    def store(self) -> None:
        self._blocks.impulse.T[self._members, self._rows] = self._impulses


def _larger(a: float, b: float) -> float:
    return a if a > b else b  # faster than max()


def _smaller(a: float, b: float) -> float:
    return a if a < b else b
