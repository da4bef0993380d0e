"""The mass that Jolt works out from the volume, for a dynamic body that is given none."""

from __future__ import annotations

from contextlib import suppress

from jolt_assets._base import limits
from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._check.rules.tree import Node
from jolt_assets._diff.asset import Asset, body_options
from jolt_assets._diff.places import Place
from jolt_assets._diff.result import Difference
from jolt_assets._diff.values import from_to, in_short
from jolt_assets._parts.shapes import PRIMITIVE_TYPES, dimensions_of, primitive_solid


def derived_mass_change(old: Asset, new: Asset, owners: tuple[Node, Node], place: Place) -> Difference | None:
    """Return the change in a body's mass, if that follows from its volume on either side."""
    before, after = map(body_options, owners)
    if not (_is_derived(before) or _is_derived(after)):
        return None
    old_mass, new_mass = _mass(old, owners[0]), _mass(new, owners[1])
    if old_mass is None or new_mass is None:
        return None
    paths = (before.at("mass"), after.at("mass"))
    first, second = in_short(old_mass), in_short(new_mass)
    if _is_derived(before) and _is_derived(after):
        words = f"mass {from_to(old_mass, new_mass, ' kg')} by its volume"
        return place.difference("derived", words, ("mass",), paths, (old_mass, new_mass)) if first != second else None
    words = f"{first} kg by its volume → {second} kg" if _is_derived(before) else f"{first} → {second} kg by its volume"
    return place.difference("changed", f"mass {words}", ("mass",), paths, (before.get("mass"), after.get("mass")))


def _is_derived(options: Node) -> bool:
    return options.get("motion") == "dynamic" and "mass" not in options.raw


def _mass(asset: Asset, owner: Node) -> float | None:
    options = body_options(owner)
    if not _is_derived(options):
        given: float | None = options.get("mass")
        return given
    masses = [_shape_mass(asset, shape) for shape in owner.children("shapes")]
    return sum(masses) if masses and all(masses) else None


def _shape_mass(asset: Asset, shape: Node) -> float:
    """Return a shape's mass, or 0 if it has no volume or is not valid."""
    kind = shape.get("type")
    with suppress(JoltAssetsError, ZeroDivisionError):
        if kind in PRIMITIVE_TYPES and None not in dimensions_of(kind, shape.values).values():
            return primitive_solid(kind, shape.values).mass().mass
        if kind == "convex":
            from jolt_assets._diff.hulls import hull_volume  # brings in numpy
            from jolt_assets.jcol import ConvexGeometry

            if isinstance(geometry := asset.geometry(shape), ConvexGeometry):
                return limits.DENSITY * hull_volume(geometry.points)
    return 0.0
