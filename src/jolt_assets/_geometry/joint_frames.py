"""The frames of a joint's two ends."""

from __future__ import annotations

import numpy as np

from jolt_assets._geometry.frames import turn_onto
from jolt_assets._geometry.vectors import Floats


def swing(start: Floats, end: Floats) -> Floats:
    """The shortest rotation from one unit vector to another, which leaves no twist about either."""
    axes = turn_onto(2, start)
    turn: Floats = axes @ turn_onto(2, end @ axes) @ np.transpose(axes)
    return turn
