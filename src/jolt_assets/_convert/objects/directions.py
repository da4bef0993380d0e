"""Directions that an artist gives along an object's own axes."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import ArrayLike

from jolt_assets._base.wording import show
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.objects.typed_values import BadValueError, read_field
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.names import PREFIX
from jolt_assets._scene.placement import mirrored
from jolt_assets.models import Body

_NAMED_AXIS = re.compile(r"\s*([-+−]?)\s*([xyz])\s*", re.IGNORECASE)


def typed_direction(properties: Properties, name: str) -> Floats | None:
    """Return a property that is three numbers or an axis such as -Y, or None if it is missing or has an error."""
    typed = properties.take(name)
    if name not in properties:
        return None
    if isinstance(typed, str) and (named := _NAMED_AXIS.fullmatch(typed)):
        axis: Floats = np.eye(3)["xyz".index(named[2].lower())] * (1 if named[1] in "+" else -1)
        return axis
    try:
        direction = np.array(read_field(Body, "position", typed).value)
    except BadValueError:
        properties.error(f"{PREFIX}{name} is {show(typed)}, but must be three numbers, or an axis such as -Y")
        return None
    if not np.linalg.norm(direction) > 0:
        properties.error(f"{PREFIX}{name} is {show(direction.tolist())}, which has no direction")
        return None
    return direction


def in_asset(part: Part, direction: ArrayLike, mirror_x: bool, *, axial: bool = False) -> Floats:
    """Return a direction along an object's axes in the asset's frame. A negative scale mirrors it with the object."""
    return part.frame.axes @ mirrored(direction, mirror_x != part.is_mirrored, axial=axial)
