"""What a family of physics extensions spells in its own way. Materials, filters and joints are alike in both."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from jolt_assets._export.space import Space, tidy

if TYPE_CHECKING:
    from jolt_assets._export.bodies import PlacedBody
    from jolt_assets._export.glb import Glb, Json
    from jolt_assets._export.shapes import Form
    from jolt_assets._geometry.frames import Frame


class Dialect(ABC):
    extensions: ClassVar[tuple[str, ...]]
    """The extensions that any file with physics uses."""
    extension_of: ClassVar[Mapping[str, str]]
    """The extension that holds each list of shared records."""
    joins_lone_shape: ClassVar[bool]
    """Whether a body with one shape is one node."""

    def node_name(self, name: str) -> str:
        """Return a name in which the file's readers see no instruction."""
        return name

    def parent_of_shapes(self, glb: Glb, body: PlacedBody, node: int) -> int:
        """Return the node that a body's shapes go below. `node` is the body's own."""
        return node

    def world_node(self, glb: Glb) -> int | None:
        """Return the parent for the end of a joint that is on no body."""
        return None

    def carry_mesh(self, node: Json) -> None:
        """Prepare a node for having a visible mesh below it, such as a control's."""
        return

    @abstractmethod
    def put(self, extensions: Json, name: str, value: Json) -> None:
        """Put a motion, collider, trigger or joint into a node's extensions."""

    @abstractmethod
    def geometry(self, glb: Glb, space: Space, form: Form, node: int) -> Json | None:
        """Return the fields that give a shape to the collider or trigger of the node that shows it, if it has one."""

    @abstractmethod
    def motion(self, body: PlacedBody, space: Space) -> Json | None:
        """Return the motion of a body's node, if it needs one."""


def motion_fields(body: PlacedBody, space: Space, *, velocities_in: Frame, needs_center: bool) -> Json:
    """Return the fields of a moving body's motion that both families have."""
    options = body.options
    motion: Json = {}
    if body.mass is None:
        return motion
    if options.mass or options.motion == "dynamic":  # the extensions have no density
        motion["mass"] = options.mass or tidy(body.mass.mass)
    if needs_center or any(options.center_of_mass_offset):
        motion["centerOfMass"] = space.vector((body.node_frame.inverse() @ body.frame).place(body.mass.center))
    for name, vector in (("linearVelocity", options.velocity), ("angularVelocity", options.angular_velocity)):
        if any(vector):
            motion[name] = space.vector(np.array(vector) @ velocities_in.axes, axial=name == "angularVelocity")
    if options.gravity_factor != 1:
        motion["gravityFactor"] = options.gravity_factor
    return motion
