"""How a joint chooses its impulses: for its motor, then its locks, and last its limit.

Jolt's spring has stiffness k = ω²/K and damping c = 2ζω/K, where K = J·M⁻¹·Jᵀ. Implicit Euler makes that
Δλ = −(J·v + b + γ·λ)/(K + γ), with γ = 1/(h·(c + h·k)) and b = C·k/(c + h·k) for a position error C.
K cancels out of both b and the *softness* s = γ/K, so for a row that aims at −b and wants w, a pass sets
λ ← (λ + w)/(1 + s). A rigid row has s = 0.
"""

from __future__ import annotations

import math
from operator import add
from typing import Final

import numpy as np

from jolt_assets_runtime._constants import BAUMGARTE
from jolt_assets_runtime._dynamics.solver import Block, Lane, Lanes, Relax, still_wanted
from jolt_assets_runtime._math import TINY, Floats

_NEARLY_RIGID: Final = 1e-12
# A joint's parameters are its limit's softness, least and greatest impulse, and from here on its motor's.
MOTOR_PARAMETERS: Final = 3


def spring(frequency: Floats, damping: Floats, seconds: float) -> tuple[Floats, Floats]:
    """The softness, and b/C. Both are 0 at a frequency of 0, which is rigid."""
    omega, soft = math.tau * frequency, frequency > 0
    drag = np.where(soft, 2 * damping + seconds * omega, 1)
    return soft / (seconds * omega * drag + TINY), omega / drag


def for_velocity(motor_rows: int, *, is_held: bool, has_limit: bool) -> Relax:
    """For blocks with so many rows of a motor, then any number of locks, and then perhaps a limit."""
    motor = _stick_motor if motor_rows == 2 else _held_motor if is_held else _motor
    locks = slice(motor_rows, -1 if has_limit else None)

    def relax(wanted: Lanes, block: Block) -> list[Lane]:
        impulse, driven = block.impulse, motor(wanted, block) if motor_rows else []
        changes = wanted[locks]
        for column, change in enumerate(driven):
            changes = [each + row[column] * change for each, row in zip(changes, block.coupling[locks], strict=True)]
        changes = [*driven, *changes]
        if has_limit:
            softness, least, most = block.parameters[:MOTOR_PARAMETERS]
            total = (impulse[-1] + still_wanted(wanted[-1], block.coupling[-1], driven)) / (1 + softness)
            changes.append(block.larger(block.smaller(total, most), least) - impulse[-1])
        impulse[:] = map(add, impulse, changes)
        return changes

    return relax


def for_position(wanted: Lanes, block: Block) -> list[Lane]:
    """Locks, and a limit. Its row measures how far the pass has moved the joint, which may go from low to high."""
    *changes, back = wanted
    low, high = block.parameters
    mass, larger = block.mass[-1], block.larger
    return [*changes, BAUMGARTE * (larger(low * mass + back, 0.0) - larger(-back - high * mass, 0.0))]


def _motor(wanted: Lanes, block: Block) -> list[Lane]:
    """The change for a motor, a drive or friction: |λ| ≤ effort·h."""
    (softness, most), old = block.parameters[MOTOR_PARAMETERS:], block.impulse[0]
    return [_capped((old + wanted[0]) / (1 + softness), most, block) - old]


def _held_motor(wanted: Lanes, block: Block) -> list[Lane]:
    """A motor and a hand on the same row. In turns they would take many passes to agree, so they go together.

    At the hand's speed, which exceeds the motor's by u, the motor gives −u/(K·s) up to its limit. The hand adds
    what is missing for that speed, up to its own limit. Then the motor answers to what the hand could give.
    """
    (softness, most, hand_most, excess), old = block.parameters[MOTOR_PARAMETERS:], block.impulse[0]
    stopping, ahead = old + wanted[0], excess * block.mass[0]
    against = _capped(ahead / (softness + _NEARLY_RIGID), most, block)
    hand = _capped(stopping + ahead + against, hand_most, block)
    return [hand + _capped((stopping - hand) / (1 + softness), most, block) - old]


def _stick_motor(wanted: Lanes, block: Block) -> list[Lane]:
    """The same on two rows, whose impulses are limited together. As a complex number, the pair is one lane."""
    softness, most, hand_most, excess_x, excess_y = block.parameters[MOTOR_PARAMETERS:]
    old = block.impulse[0] + 1j * block.impulse[1]
    stopping, ahead = old + wanted[0] + 1j * wanted[1], excess_x * block.mass[0] + 1j * (excess_y * block.mass[1])
    against = _shortened(ahead / (softness + _NEARLY_RIGID), most, block)
    hand = _shortened(stopping + ahead + against, hand_most, block)
    change = hand + _shortened((stopping - hand) / (1 + softness), most, block) - old
    return [change.real, change.imag]


def _capped(impulse: Lane, most: Lane, block: Block) -> Lane:
    return block.larger(block.smaller(impulse, most), -most)


def _shortened(pair: Lane, most: Lane, block: Block) -> Lane:
    return pair * (most / (block.larger(abs(pair), most) + TINY))
