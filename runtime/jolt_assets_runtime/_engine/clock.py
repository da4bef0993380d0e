"""Cuts the time of a frame into steps."""

from __future__ import annotations

from typing import Final

from jolt_assets.models import Settings

_LEAST_SEMI_FIXED_STEP: Final = 0.25  # of the nominal one
# Of a step. Three frames of 1/180 s make one of 1/60 s, although their floats add up to a little less.
_ROUNDING: Final = 1e-9
# Jolt's float32 step would be zero.
_SHORTEST_STEP: Final = 1e-38  # s


def plan_steps(settings: Settings, owed: float) -> tuple[list[float], float]:
    """The lengths of the steps to take when `owed` seconds are due, and what carries over."""
    nominal = 1 / settings.fixed_frame_rate
    most = settings.max_sub_steps
    if settings.stepping_mode == "variable":
        return ([owed], 0.0) if owed >= _SHORTEST_STEP else ([], owed)
    if settings.stepping_mode == "fixed":
        count = min(int(owed / nominal + _ROUNDING), most)
        return [nominal] * count, max(owed - count * nominal, 0.0)
    longest = max(nominal, owed / most)
    steps = list[float]()
    while owed > nominal * (_LEAST_SEMI_FIXED_STEP + _ROUNDING) and len(steps) < most:
        steps.append(min(longest, owed))
        owed -= steps[-1]
    return steps, owed
