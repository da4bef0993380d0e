"""A finished shape, and the task of making an object's shapes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from jolt_assets._base import limits
from jolt_assets._convert.objects.marks import Mark
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.placement import rounded
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.primitive_fit import Primitive
from jolt_assets._geometry.tessellation import end_radii
from jolt_assets._geometry.vectors import Floats
from jolt_assets._geometry.winding.shells import RoomTest


@dataclass(frozen=True, eq=False)
class Union:
    """What the shapes of one automatic collider come to together, with their overlaps counted once."""

    volume: float
    center: Floats
    """The centre of mass, in the asset's frame."""
    fit: str
    """How far they are from the model at most, in words."""


@dataclass(frozen=True)
class Collider:
    """One shape. Its geometry is still in arrays, and its frame is in the asset's."""

    part: Part
    type: str
    fields: dict[str, Any]
    frame: Frame
    union: Union | None = None
    """The automatic collider that it is a part of."""


def primitive_fields(primitive: Primitive) -> dict[str, Any]:
    """Return a primitive's dimensions as a document holds them."""
    fields = {name: rounded(value).tolist() for name, value in primitive.dimensions.items()}
    if primitive.type.endswith("capsule"):
        fields["height"] = max(fields["height"], sum(end_radii(fields)))  # also after rounding
    return fields


@dataclass(frozen=True)
class Task:
    """An object to make colliders of, and how to make them."""

    part: Part
    mark: Mark
    most_parts: int = limits.MAX_SHAPES_PER_BODY
    """How many hulls a decomposition may have."""
    mends_flat: bool = False
    """Whether what is flat is thickened, and what is a line left out. If not, either is an error."""
    is_room: RoomTest | None = None
    """Tells whether other objects furnish a shell, which is given in the object's frame."""


@dataclass
class Orientation:
    """An object's axes, and how far its shapes turned out to depend on them. Most do not."""

    axes: Floats
    up_matters: bool = False
    heading_matters: bool = False

    def up(self) -> Floats:
        """Return the world's up in the object's frame, and note that its shapes depend on it."""
        self.up_matters = True
        up: Floats = self.axes[2]
        return up

    def is_as_good_as(self, axes: Floats, tolerance: float) -> bool:
        """Return whether an object with those axes would get the same shapes."""
        rows = [self.heading_matters, self.heading_matters, self.up_matters]
        return bool((np.abs(self.axes - axes)[rows] <= tolerance).all())
