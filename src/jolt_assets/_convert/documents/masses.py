"""`--mass` and `--density`, and the note on a mass that is implausible for a prop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jolt_assets._base import limits
from jolt_assets._base.rule import NOTE, PROJECT, Rules
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.gltf_physics.motion import solid_mass
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options

_FOAM_DENSITY = 10.0
_LEAD_DENSITY = 11_340.0
_HEAVIEST_DEFAULT_MASS = 250.0

RULES = Rules("Converting")
IMPLAUSIBLE_MASS = RULES.define(
    "implausible-mass",
    NOTE,
    PROJECT,
    summary="A dynamic body is far heavier or lighter than a prop of its size would be.",
    explanation="Without a mass a body weighs as much as water that fills its colliders, so a wardrobe weighs a tonne. "
    f"That is noted above {_HEAVIEST_DEFAULT_MASS:g} kg. A mass that you give is noted if it makes the colliders "
    f"lighter than foam ({_FOAM_DENSITY:g} kg/m³) or heavier than lead ({_LEAD_DENSITY:,g} kg/m³).",
    hint="Pass --mass or --density, or set jolt_mass. Hollow furniture has about 100 kg/m³, and solid wood 600.",
)


def settle_mass(body: Part, colliders: Sequence[Collider], fields: dict[str, Any], options: Options, log: Log) -> None:
    """Put the mass that the flags ask for into a dynamic body's `fields`, and note an implausible one."""
    if fields.get("motion") != "dynamic" or (solid := solid_mass(colliders)) is None:
        return
    volume = solid.mass / limits.DENSITY
    if options.mass is not None:
        fields["mass"] = options.mass
    elif options.density is not None:
        fields["mass"] = float(f"{options.density * volume:.6g}")
    elif options.motion is None and body.is_explicit:  # a physics tool wrote it, with the mass that it meant
        return
    if doubt := _doubt(fields.get("mass"), volume):
        log.report(IMPLAUSIBLE_MASS, body.label, doubt)


def _doubt(mass: float | None, volume: float) -> str | None:
    """Return what is implausible about a mass, or about the default if it is None."""
    if mass is None:
        default = volume * limits.DENSITY
        message = f"it has no mass of its own, so it weighs {default:,.0f} kg, as if it were full of water"
        return message if default > _HEAVIEST_DEFAULT_MASS else None
    density = float(f"{mass / volume:.4g}")
    if _FOAM_DENSITY <= density <= _LEAD_DENSITY:
        return None
    verdict = "lighter than foam" if density < _FOAM_DENSITY else "heavier than lead"
    return f"{mass:,g} kg in {volume:.3g} m³ of colliders is {density:,g} kg/m³, which is {verdict}"


def report_idle_flag(parts: list[Part], options: Options, log: Log) -> None:
    """Warn if `--mass` or `--density` is given and no body is dynamic."""
    if (options.mass or options.density) and not any(part.options.get("motion") == "dynamic" for part in parts):
        message = f"{'--mass' if options.mass else '--density'} has no effect, because no body is dynamic"
        log.report(NOT_CONVERTED, None, message, "Pass --motion dynamic.")
