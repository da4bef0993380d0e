"""How each stage of a joint chooses its impulses.

Jolt's spring has stiffness k = ω²/K and damping c = 2ζω/K, where K = J·M⁻¹·Jᵀ. Implicit Euler makes that
Δλ = −(J·v + b + γ·λ)/(K + γ), with γ = 1/(h·(c + h·k)) and b = C·k/(c + h·k) for a position error C.
K cancels out of both b and the *softness* s = γ/K, so with the error e = J·v + b a pass sets
λ ← (λ − e/K)/(1 + s). A rigid row has s = 0.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul, sub
from typing import Final, TypeAlias

import numpy as np

from jolt_assets_runtime._constants import BAUMGARTE
from jolt_assets_runtime._dynamics.solver import Lane, Larger
from jolt_assets_runtime._math import TINY, Floats

_Lanes: TypeAlias = Sequence[Lane]
_NEARLY_RIGID: Final = 1e-12


def spring(frequency: Floats, damping: Floats, seconds: float) -> tuple[Floats, Floats]:
    """The softness, and b/C. Both are 0 at a frequency of 0, which is rigid."""
    omega, soft = math.tau * frequency, frequency > 0
    drag = np.where(soft, 2 * damping + seconds * omega, 1)
    return soft / (seconds * omega * drag + TINY), omega / drag


def relax_lock(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    """Rigid rows that are not coupled with each other."""
    changes = [-each * share for each, share in zip(error, mass, strict=True)]
    impulse[:] = [total + change for total, change in zip(impulse, changes, strict=True)]
    return changes


def relax_drift(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    """Such rows in a position pass, which removes a share of their error."""
    return [-BAUMGARTE * each * share for each, share in zip(error, mass, strict=True)]


def relax_overshoot(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    """A limit in a position pass. The error is how far the pass has moved the joint, which may go from low to high."""
    low, high = parameters
    return [BAUMGARTE * mass[0] * (larger(low - error[0], 0.0) - larger(error[0] - high, 0.0))]


def relax_limit(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    softness, least, most = parameters
    old = impulse[0]
    impulse[0] = larger(-larger((error[0] * mass[0] - old) / (1 + softness), -most), least)
    return [impulse[0] - old]


def relax_motor(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    """A motor, a drive or friction: |λ| ≤ effort·h."""
    softness, most = parameters
    stopping = [total - each * share for total, each, share in zip(impulse, error, mass, strict=True)]
    return _replace(impulse, _capped([each / (1 + softness) for each in stopping], most, larger))


def relax_held_motor(
    error: _Lanes, impulse: list[Lane], coupling: Sequence[_Lanes], mass: _Lanes, parameters: _Lanes, larger: Larger
) -> list[Lane]:
    """A motor and a hand on the same rows. In turns they would take many passes to agree, so they go together.

    At the hand's speed, which exceeds the motor's by u, the motor gives −u/(K·s) up to its limit. The hand adds
    what is missing for that speed, up to its own limit. Then the motor answers to what the hand could give.
    """
    softness, most, hand_most, *excess = parameters
    stopping = [total - each * share for total, each, share in zip(impulse, error, mass, strict=True)]
    ahead = list(map(mul, excess, mass))
    against = _capped([each / (softness + _NEARLY_RIGID) for each in ahead], most, larger)
    hand = _capped([sum(parts) for parts in zip(stopping, ahead, against, strict=True)], hand_most, larger)
    motor = _capped([each / (1 + softness) for each in map(sub, stopping, hand)], most, larger)
    return _replace(impulse, [one + other for one, other in zip(hand, motor, strict=True)])


def _capped(impulses: list[Lane], most: Lane, larger: Larger) -> list[Lane]:
    """Shortened to a length of `most`, where longer."""
    if len(impulses) == 1:
        return [larger(-larger(-impulses[0], -most), -most)]
    x, y = impulses
    scale = most / (larger((x * x + y * y) ** 0.5, most) + TINY)
    return [x * scale, y * scale]


def _replace(impulse: list[Lane], new: list[Lane]) -> list[Lane]:
    changes = list(map(sub, new, impulse))
    impulse[:] = new
    return changes
