"""The mass that a joint's spring works against, which turns a frequency into a stiffness and back.

Jolt's spring has the stiffness m·ω² and the damping 2·m·ζ·ω, where 1/m = J·M⁻¹·Jᵀ for the joint's one row.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from jolt_assets._geometry import mass
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.hull import engine_hull
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats, cross
from jolt_assets._parts.shapes import primitive_solid


def solid_of(shapes: Iterable[tuple[str, Mapping[str, Any], Frame]]) -> MassProperties:
    """Return the combined mass properties of primitives and hulls, each given by its type, fields and frame."""
    parts = []
    for kind, fields, frame in shapes:
        if kind == "convex":
            own = mass.convex(engine_hull(fields["points"]))
        else:
            own = mass.primitive(primitive_solid(kind, fields).mass())
        parts.append(own.placed(frame.position, frame.quaternion()))
    return mass.compound(parts)


def mass_about(axis: Floats, bodies: Sequence[MassProperties | None]) -> float | None:
    """Return the inertia that resists a turn about a unit axis, in kg·m².

    A body that is not dynamic is None, and so is the result if both are.
    """
    return _inverse(sum(_yield_to(axis, body) for body in bodies if body))


def mass_along(direction: Floats, bodies: Sequence[MassProperties | None], anchors: Sequence[Floats]) -> float | None:
    """Return the mass that resists a push along a unit direction at each body's anchor, in kg."""
    ends = [(body, anchor) for body, anchor in zip(bodies, anchors, strict=True) if body]
    return _inverse(sum(1 / body.mass + _yield_to(cross(at - body.center, direction), body) for body, at in ends))


def mass_between(bodies: Sequence[MassProperties | None], anchors: Sequence[Floats]) -> float | None:
    """Return the mass that resists a pull between two anchors. Anchors that start together part vertically."""
    span = anchors[0] - anchors[1]
    distance = np.linalg.norm(span)
    return mass_along(span / distance if distance > 0 else np.eye(3)[2], bodies, anchors)


def _yield_to(torque: Floats, body: MassProperties) -> float:
    inertia = 0.4 * body.mass * np.eye(3) if body.gets_false_inertia else body.inertia
    return float(torque @ np.linalg.pinv(inertia) @ torque)


def _inverse(value: float) -> float | None:
    return 1 / value if value > 0 else None
