"""Masses, drives, detents and friction that let a control work under gravity, however it is mounted."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from jolt_assets._base import limits
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.vectors import Floats
from jolt_assets._parts.controls import ControlPart, Motion, X, Y

GRAVITY = 9.81
_LIGHTEST, _HEAVIEST = 0.05, 5.0  # kg
_SOFTEST, _STIFFEST = 8.0, 240.0  # Hz. Much softer, and Jolt puts the part to sleep before it is home.
# Efforts, as multiples of what gravity takes at worst.
_DRIVE_STRENGTH = 8.0
_DETENT_STRENGTH = 4.0
_FRICTION_STRENGTH = 1.5
_LEAST_STRENGTH = 2.0
_COMFORTABLE_FORCE = 80.0  # N at the grip
# Gravity does not turn a balanced disc, so its efforts are based on this share of its weight at the rim.
_BALANCED_SHARE = 0.1
_DRIVE_SAG = 0.03  # of the range
_WIDEST_CAPTURE = 0.06  # of the range
_WIDEST_CAPTURE_ANGLE = 10.0
_CAPTURE_PER_GAP = 0.3
_RELEASE_PER_CAPTURE = 1.5
_SAG_PER_CAPTURE = 0.2


def default_mass(part: ControlPart, shapes: MassProperties | None) -> float:
    """Return the solid part's mass, kept within what a hand moves and above where Jolt falsifies its inertia."""
    solid = shapes or part.nominal_mass
    inertia = shapes.inertia_size if shapes else math.hypot(*part.nominal_mass.moments)
    enough = 2 * limits.MIN_INERTIA * solid.mass / inertia
    return tidy(min(max(solid.mass, _LIGHTEST, enough), _HEAVIEST))


@dataclass(frozen=True)
class Mechanics:
    """What a control's motor works against, in N, kg and m if it slides, and N·m, kg·m² and radians if it turns."""

    effort_field: str
    load: float
    """The greatest effort that gravity puts on it."""
    inertia: float
    """The inertia about the centre of mass, which is all that Jolt's spring counts."""
    true_inertia: float
    """The inertia about the pivot, with that of the controls that ride on it."""
    span: float
    """The distance or angle of one unit of the control's value."""
    grip: float
    """The factor that turns a force at the grip into an effort."""

    @classmethod
    def of(
        cls, part: ControlPart, mass: float, shapes: MassProperties | None, riders: Sequence[tuple[float, Floats]]
    ) -> Mechanics:
        """Return a part's mechanics. Its own `shapes`, and each rider's mass and place, are in its frame."""
        if part.motion is Motion.SLIDES:
            whole = mass + sum(weight for weight, _ in riders)
            return cls("max_force", whole * GRAVITY, mass, whole, part.scale, part.grip_arm)
        axes = (X, Y) if part.motion is Motion.TILTS else (part.axis,)
        if shapes:
            inertia = min(float(shapes.inertia[axis, axis]) for axis in axes) * mass / shapes.mass
            arm = part.leverage(shapes.center.tolist())
        else:
            inertia = part.nominal_mass.moments[axes[0]] * mass / part.nominal_mass.mass
            arm = part.weight_arm
        arms = [(mass, arm), *((weight, part.leverage(place.tolist())) for weight, place in riders)]
        load = sum(weight * GRAVITY * reach for weight, reach in arms)
        load = max(load, _BALANCED_SHARE * (mass * GRAVITY) * part.grip_arm)
        true_inertia = inertia + sum(weight * reach**2 for weight, reach in arms)
        return cls("max_torque", load, inertia, true_inertia, part.scale, part.grip_arm)

    def friction(self) -> float:
        """Return enough friction for the control to stay where it is left."""
        return tidy(_FRICTION_STRENGTH * self.load)

    def drive(self, most_sag: float = math.inf) -> dict[str, float]:
        return self._motor(_DRIVE_STRENGTH, min(_DRIVE_SAG, most_sag))

    def detent(self, gap: float, typed: Mapping[str, float]) -> dict[str, float]:
        """Return a detent whose nearest neighbour is `gap` away."""
        return self._notch("range", min(_WIDEST_CAPTURE, _CAPTURE_PER_GAP * gap), typed)

    def periodic_detents(self, typed: Mapping[str, float]) -> dict[str, float]:
        return self._notch("angle", min(_WIDEST_CAPTURE_ANGLE, _CAPTURE_PER_GAP * 360 / typed["count"]), typed)

    def _notch(self, unit: str, capture: float, typed: Mapping[str, float]) -> dict[str, float]:
        capture = min(capture, typed.get(f"release_{unit}", math.inf) / _RELEASE_PER_CAPTURE)
        capture = typed.get(f"capture_{unit}", tidy(capture))
        reach = {f"capture_{unit}": capture, f"release_{unit}": tidy(_RELEASE_PER_CAPTURE * capture)}
        return {**reach, **self._motor(_DETENT_STRENGTH, _SAG_PER_CAPTURE * capture), **typed}

    def _motor(self, strength: float, sag: float) -> dict[str, float]:
        # Jolt's stiffness is inertia · ω², so the part sags by load / (inertia · ω²). Its damping has the same
        # inertia in it, so an arm needs a higher ratio than 1 to settle without swinging.
        omega = math.sqrt(self.load / (self.inertia * sag * self.span))
        effort = max(min(strength * self.load, _COMFORTABLE_FORCE * self.grip), _LEAST_STRENGTH * self.load)
        return {
            self.effort_field: tidy(effort),
            "frequency": math.ceil(min(max(omega / math.tau, _SOFTEST), _STIFFEST)),
            "damping": round(math.sqrt(self.true_inertia / self.inertia), 1),
        }


def tidy(value: float) -> float:
    """Round to three significant digits, so that a default is easy to read and edit."""
    return float(f"{value:.3g}")
