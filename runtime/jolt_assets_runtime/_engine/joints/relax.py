"""How a joint chooses its impulses: for its motor, a stick's cone, its locks, and last its limit.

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

from jolt_assets_runtime._engine.constants import BAUMGARTE
from jolt_assets_runtime._engine.dynamics.solver import Block, Lane, Lanes, Relax, still_wanted
from jolt_assets_runtime._engine.math import TINY, Floats

_NEARLY_RIGID: Final = 1e-12
# A joint's parameters are its limit's softness, least and greatest impulse, and from here on its motor's.
MOTOR_PARAMETERS: Final = 3


def spring(frequency: Floats, damping: Floats, seconds: float) -> tuple[Floats, Floats]:
    """Return a spring's softness, and its rate b/C. Both are 0 at a frequency of 0, which is rigid."""
    omega = math.tau * frequency
    soft = frequency > 0
    drag = np.where(soft, 2 * damping + seconds * omega, 1)
    return soft / (seconds * omega * drag + TINY), omega / drag


def for_velocity(motor_rows: int, *, is_held: bool, has_cone: bool, has_limit: bool) -> Relax:
    """Return the `relax` for blocks with so many motor rows, perhaps a cone, any locks, and perhaps a limit."""
    motor = _stick_motor if motor_rows == 2 else _held_motor if is_held else _motor
    locks = slice(motor_rows + has_cone, -1 if has_limit else None)

    def relax(wanted: Lanes, block: Block) -> list[Lane]:
        impulse = block.impulse
        driven = motor(wanted, block) if motor_rows else []
        if has_cone:
            cone = motor_rows
            driven.append(block.smaller(still_wanted(wanted[cone], block.coupling[cone], driven), -impulse[cone]))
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
    """Return a position pass's changes for locks and a limit, whose row measures how far the joint has moved."""
    *changes, back = wanted
    low, high = block.parameters
    mass = block.mass[-1]
    larger = block.larger
    return [*changes, BAUMGARTE * (larger(low * mass + back, 0.0) - larger(-back - high * mass, 0.0))]


def _motor(wanted: Lanes, block: Block) -> list[Lane]:
    """The change for a motor, a drive or friction: |λ| ≤ effort·h."""
    softness, most = block.parameters[MOTOR_PARAMETERS:]
    old = block.impulse[0]
    return [_capped((old + wanted[0]) / (1 + softness), most, block) - old]


def _held_motor(wanted: Lanes, block: Block) -> list[Lane]:
    """Solve a motor and a hand on one row together. In turns they would take many passes to agree.

    At the hand's speed, which exceeds the motor's by u, the motor gives −u/(K·s) up to its limit. The hand adds
    what is missing for that speed, up to its own limit. Then the motor answers to what the hand could give.
    """
    softness, most, hand_most, excess = block.parameters[MOTOR_PARAMETERS:]
    old = block.impulse[0]
    stopping = old + wanted[0]
    ahead = excess * block.mass[0]
    against = _capped(ahead / (softness + _NEARLY_RIGID), most, block)
    hand = _capped(stopping + ahead + against, hand_most, block)
    return [hand + _capped((stopping - hand) / (1 + softness), most, block) - old]


def _stick_motor(wanted: Lanes, block: Block) -> list[Lane]:
    """Solve a stick's motor and hand. Jolt limits the motor on each row, but a hand is as strong every way."""
    softness, most, hand_most, *excess = block.parameters[MOTOR_PARAMETERS:]
    needed = []
    for row in (0, 1):
        ahead = excess[row] * block.mass[row]
        against = _capped(ahead / (softness + _NEARLY_RIGID), most, block)
        needed.append(block.impulse[row] + wanted[row] + ahead + against)
    share = hand_most / (block.larger(abs(needed[0] + 1j * needed[1]), hand_most) + TINY)
    changes: list[Lane] = []
    for row in (0, 1):
        old = block.impulse[row]
        hand = needed[row] * share
        stopping = old + still_wanted(wanted[row], block.coupling[row], changes)
        changes.append(hand + _capped((stopping - hand) / (1 + softness), most, block) - old)
    return changes


def _capped(impulse: Lane, most: Lane, block: Block) -> Lane:
    return block.larger(block.smaller(impulse, most), -most)
