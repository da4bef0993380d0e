"""Masses, drives, detents and friction that let a control work under gravity, however it is mounted."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jolt_assets._base import limits
from jolt_assets._parts.primitives import Solid, box, cylinder

_GRAVITY = 9.81
_LIGHTEST, _HEAVIEST = 0.05, 5.0  # kg
_SOFTEST, _STIFFEST = 8.0, 240.0  # Hz. Much softer, and Jolt puts the part to sleep before it is home.
# Efforts, as multiples of what gravity takes at worst.
_DRIVE_STRENGTH, _DETENT_STRENGTH, _FRICTION_STRENGTH, _LEAST_STRENGTH = 8.0, 4.0, 1.5, 2.0
_COMFORTABLE_FORCE = 80.0  # N at the grip
# Gravity does not turn a balanced disc, so its efforts are based on this share of its weight at the rim.
_BALANCED_SHARE = 0.1
_DRIVE_SAG = 0.03  # of the range
_WIDEST_CAPTURE = 0.06  # of the range
_WIDEST_CAPTURE_ANGLE = 10.0
_CAPTURE_PER_GAP, _RELEASE_PER_CAPTURE, _SAG_PER_CAPTURE = 0.3, 1.5, 0.2


def default_mass(kind: str, fields: Mapping[str, Any]) -> float:
    """That of the solid part, within what a hand moves, but never so little that Jolt falsifies its inertia."""
    solid = _solid(kind, fields)
    enough = 2 * limits.MIN_INERTIA * solid.mass / math.hypot(*solid.moments)
    return _tidy(min(max(solid.mass, _LIGHTEST, enough), _HEAVIEST))


@dataclass(frozen=True)
class Mechanics:
    """What a control's motor works against, in N, kg and m if it slides, and N·m, kg·m² and radians if it turns."""

    effort_field: str
    load: float
    """The most that gravity pulls."""
    inertia: float
    """About the centre of mass, which is all that Jolt's spring counts."""
    true_inertia: float
    """About the pivot."""
    span: float
    """One unit of the control's value."""
    grip: float
    """From a force at the grip to an effort."""

    @classmethod
    def of(cls, kind: str, fields: Mapping[str, Any]) -> Mechanics:
        kilograms = fields["mass"]
        weight = kilograms * _GRAVITY
        if "travel" in fields:
            return cls("max_force", weight, kilograms, kilograms, fields["travel"], 1.0)
        if kind in ("wheel", "crank"):
            span = math.radians(1)
        else:
            span = math.radians(fields["max_angle"] - fields.get("min_angle", 0))
        solid = _solid(kind, fields)
        inertia = [moment * kilograms / solid.mass for moment in solid.moments]
        if kind in ("knob", "wheel"):
            radius = fields["radius"]
            return cls("max_torque", _BALANCED_SHARE * weight * radius, inertia[2], inertia[2], span, radius)
        if kind == "crank":
            own, offset, grip = inertia[2], fields["radius"], fields["radius"]
        else:
            grip = fields["height"] if kind == "joystick" else fields["size"][2]
            own, offset = inertia[0], grip / 2
        return cls("max_torque", weight * offset, own, own + kilograms * offset**2, span, grip)

    def friction(self) -> float:
        """Enough to stay where it is left."""
        return _tidy(_FRICTION_STRENGTH * self.load)

    def drive(self, most_sag: float = math.inf) -> dict[str, float]:
        return self._motor(_DRIVE_STRENGTH, min(_DRIVE_SAG, most_sag))

    def detent(self, gap: float, typed: Mapping[str, float]) -> dict[str, float]:
        """A detent whose nearest neighbour is `gap` away."""
        return self._notch("range", min(_WIDEST_CAPTURE, _CAPTURE_PER_GAP * gap), typed)

    def periodic_detents(self, typed: Mapping[str, float]) -> dict[str, float]:
        return self._notch("angle", min(_WIDEST_CAPTURE_ANGLE, _CAPTURE_PER_GAP * 360 / typed["count"]), typed)

    def _notch(self, unit: str, capture: float, typed: Mapping[str, float]) -> dict[str, float]:
        capture = min(capture, typed.get(f"release_{unit}", math.inf) / _RELEASE_PER_CAPTURE)
        capture = typed.get(f"capture_{unit}", _tidy(capture))
        reach = {f"capture_{unit}": capture, f"release_{unit}": _tidy(_RELEASE_PER_CAPTURE * capture)}
        return {**reach, **self._motor(_DETENT_STRENGTH, _SAG_PER_CAPTURE * capture), **typed}

    def _motor(self, strength: float, sag: float) -> dict[str, float]:
        # Jolt's stiffness is inertia · ω², so the part sags by load / (inertia · ω²). Its damping has the same
        # inertia in it, so an arm needs a higher ratio than 1 to settle without swinging.
        omega = math.sqrt(self.load / (self.inertia * sag * self.span))
        effort = max(min(strength * self.load, _COMFORTABLE_FORCE * self.grip), _LEAST_STRENGTH * self.load)
        return {
            self.effort_field: _tidy(effort),
            "frequency": math.ceil(min(max(omega / math.tau, _SOFTEST), _STIFFEST)),
            "damping": round(math.sqrt(self.true_inertia / self.inertia), 1),
        }


def _solid(kind: str, fields: Mapping[str, Any]) -> Solid:
    if "size" in fields:
        return box(fields["size"])
    if kind == "crank":  # a bar as long as the arm
        return box((fields["radius"], 2 * fields["handle_radius"], fields["handle_height"]))
    return cylinder(fields["radius"], fields["height"])


def _tidy(value: float) -> float:
    """Three digits, since a default is a round figure that someone may edit."""
    return float(f"{value:.3g}")
