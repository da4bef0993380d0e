"""The fields that joints from every source share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from jolt_assets._base import limits
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats

ENDLESS = limits.MAX_COORDINATE
"""What stands for a length or an effort without a limit."""


def end_fields(
    kind: str, bodies: Sequence[tuple[str | None, Frame]], anchors: Sequence[Floats], axes: Sequence[Floats]
) -> dict[str, Any]:
    """Return the fields of a joint's two ends, from their bodies and their anchors and axes in the asset's frame."""
    fields: dict[str, Any] = {}
    for end, (key, frame), anchor, axis in zip("ab", bodies, anchors, axes, strict=True):
        fields |= {f"body_{end}": key, f"anchor_{end}": rounded((anchor - frame.position) @ frame.axes).tolist()}
        if kind in ("hinge", "slider"):
            fields[f"axis_{end}"] = rounded(axis @ frame.axes).tolist()
    return fields


def hinge_limits(low: float, high: float, part: Part, log: Log) -> list[float]:
    """Return the limits in degrees that a hinge can have, nearest to those given in radians."""
    wanted = [round(math.degrees(limit), 4) + 0.0 for limit in (low, high)]
    possible = [min(max(wanted[0], -180.0), 0.0), max(min(wanted[1], 180.0), 0.0)]
    if possible != wanted:
        message = "the limits {:g}° to {:g}° become {:g}° to {:g}°".format(*wanted, *possible)
        log.report(NOT_CONVERTED, part.label, message, "A hinge's limits lie within ±180°, and include its pose.")
    return possible


def oscillator(stiffness: float, damping: float) -> dict[str, float]:
    """Return the frequency and damping ratio of a spring, from its constants for a unit of mass."""
    omega = math.sqrt(stiffness)
    return {"frequency": significant(omega / math.tau), "damping": significant(damping / (2 * omega)) if omega else 0}


def significant(value: float) -> float:
    return float(f"{value:.6g}")
