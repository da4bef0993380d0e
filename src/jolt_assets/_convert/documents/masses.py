"""`--mass` and `--density`, and the note on a mass that is implausible for a prop."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.rule import NOTE, PROJECT, Rules
from jolt_assets._convert.colliders.collider import Collider
from jolt_assets._convert.gltf_physics.motion import solid_mass
from jolt_assets._convert.log import NOT_CONVERTED, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options, Rank
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.mass import MassProperties
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.vectors import Floats

_UNNOTICED = 2e-3  # of the mass, and of the size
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


def settle_mass(
    body: Part, colliders: Sequence[Collider], frame: Frame, fields: dict[str, Any], options: Options, log: Log
) -> None:
    """Put the mass that the flags ask for into a dynamic body's `fields`, and note an implausible one.

    Jolt counts overlapping shapes twice, so a body is told its true mass and centre if it has an automatic collider,
    or with `--density` or `--motion`. `frame` is that of the body's record.
    """
    if fields.get("motion") != "dynamic" or (solid := solid_mass(colliders)) is None:
        return
    is_one_fit = len({collider.union for collider in colliders}) == 1 and colliders[0].union
    if (options.density or options.motion) and len(colliders) > 1 and not is_one_fit:
        volume, center = _union(colliders, solid)
    else:
        volume, center = _counted_once(colliders, solid)
    has_own_center = body.item.physics and body.item.physics.motion and body.item.physics.motion.center_of_mass
    shift = (center - solid.center) @ frame.axes
    if np.linalg.norm(shift) > _UNNOTICED * volume ** (1 / 3) and not has_own_center:
        fields["center_of_mass_offset"] = rounded(shift + fields.get("center_of_mass_offset", 0)).tolist()
    if body.rank_of("mass") > options.rank("mass", "density"):
        options = replace(options, mass=None, density=None)
    if options.mass is not None:
        fields["mass"] = options.mass
    elif options.density is not None:
        fields["mass"] = float(f"{options.density * volume:.6g}")
    # A physics tool wrote it, with the mass that it meant.
    is_meant = body.is_explicit and not (options.mass or options.density or options.motion)
    if not is_meant and (doubt := _doubt(fields.get("mass"), volume)):
        log.report(IMPLAUSIBLE_MASS, body.label, doubt)
    if not math.isclose(limits.DENSITY * volume, solid.mass, rel_tol=_UNNOTICED):
        fields.setdefault("mass", float(f"{limits.DENSITY * volume:.4g}"))


def _union(colliders: Sequence[Collider], solid: MassProperties) -> tuple[float, Floats]:
    """Return the volume and centre of the space that a body's shapes fill. Without overlaps they are Jolt's own."""
    from jolt_assets._cook.auto.union import union_of
    from jolt_assets._geometry.fit.solids import HullSolid, PrimitiveSolid

    solids = [
        HullSolid(collider.frame.place(collider.fields["points"]))
        if collider.type == "convex"
        else PrimitiveSolid(Primitive(collider.type, collider.fields, collider.frame))
        for collider in colliders
    ]
    volume, center = union_of(solids)
    summed = solid.mass / limits.DENSITY
    return (volume, center) if volume < (1 - _UNNOTICED) * summed else (summed, solid.center)


def _counted_once(colliders: Sequence[Collider], solid: MassProperties) -> tuple[float, Floats]:
    """Return the volume and centre of a body's shapes, counting once what overlaps within its automatic collider."""
    union = next((collider.union for collider in colliders if collider.union), None)
    if union is None:
        return solid.mass / limits.DENSITY, solid.center
    others = [collider for collider in colliders if not collider.union]
    if not others or (rest := solid_mass(others)) is None:
        return union.volume, union.center
    volumes = [union.volume, rest.mass / limits.DENSITY]
    return sum(volumes), np.average([union.center, rest.center], axis=0, weights=volumes)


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
    is_asked_for = options.rank("mass", "density") > Rank.MODEL  # a recipe is for all sorts of models
    if is_asked_for and not any(part.options.get("motion") == "dynamic" for part in parts):
        message = f"{options.named('mass' if options.mass else 'density')} has no effect, because no body is dynamic"
        log.report(NOT_CONVERTED, None, message, "Pass --motion dynamic.")
