"""Comparing the arrays of two shapes, wherever they are kept."""

from __future__ import annotations

from jolt_assets import jcol
from jolt_assets._check.rules.tree import Node
from jolt_assets._cook.buffer_names import was_cooked_from
from jolt_assets._diff.asset import Asset, geometry_fields
from jolt_assets._diff.geometry import NOT_VALID, reshaping
from jolt_assets._diff.hulls import hull_gap, hull_volume
from jolt_assets._diff.values import Reshaping, is_rotation, same_json
from jolt_assets._geometry.frames import Frame


def shape_change(old: Asset, new: Asset, before: Node, after: Node) -> Reshaping | None:
    """Return how the arrays of a shape changed, or None. Raises InputError if a buffer can't be read."""
    first, second = old.geometry(before), new.geometry(after)
    if first is None or second is None:
        is_same = all(same_json(before.raw.get(name), after.raw.get(name)) for name in geometry_fields(after.model))
        return None if is_same else NOT_VALID
    if _is_cooked_from(first, new, after) or _is_cooked_from(second, old, before):
        return None
    return reshaping(first, second)


def is_same_in_place(old: Asset, new: Asset, before: Node, after: Node) -> bool:
    """Return whether two hulls fill the same space in their bodies, as when cooking moves a distant one's origin."""
    placed = []
    for asset, shape in ((old, before), (new, after)):
        geometry, position, rotation = asset.geometry(shape), shape.get("position"), shape.get("rotation")
        if not (isinstance(geometry, jcol.ConvexGeometry) and hull_volume(geometry.points)):
            return False
        if not (position and is_rotation("rotation", rotation)):
            return False
        placed.append(Frame.at(position, rotation).place(geometry.points))
    return not hull_gap(*placed)


def _is_cooked_from(source: jcol.Geometry, asset: Asset, shape: Node) -> bool:
    names = asset.buffer_names(shape)
    return bool(names) and was_cooked_from(source, {name: asset.read_buffer(name) or b"" for name in names})
