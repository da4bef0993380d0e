"""Finding which of a document's meshes are rooms, with its other shapes or its controls in them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from jolt_assets import jcol
from jolt_assets._base import limits
from jolt_assets._check.rules.tree import Node, Tree
from jolt_assets._cook.source_geometry import read_geometry
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.tessellation import height_field_triangles, primitive_triangles
from jolt_assets._geometry.vectors import Floats
from jolt_assets._geometry.winding.rooms import Furniture, things_in_mesh
from jolt_assets.models import Plane

_DIMENSIONS = ("size", "radius", "top_radius", "bottom_radius", "height")


class Rooms:
    """Tells whether a shell of a document's mesh is a room. `folder` holds the document's buffers."""

    def __init__(self, tree: Tree, folder: Path | None) -> None:
        self._tree = tree
        self._folder = folder
        self._owned = tree.owned_shapes()
        self._furniture = Furniture(self._things)

    def is_room(self, shape: Node, body: Node, corners: Floats) -> bool:
        """Return whether a shell of a shape is furnished. Shapes with one `cache_key` get the same answer."""
        key = shape.get("cache_key")
        copies = [pair for pair in self._owned if pair[0].get("cache_key") == key] if key else [(shape, body)]
        return any(self._furniture.is_in(frame_of(*copy).place(corners)) for copy in copies)

    def _things(self) -> Iterator[Floats]:
        for shape, body in self._owned:
            yield from map(frame_of(shape, body).place, self._things_of(shape))
        yield from (np.array([at], float) for control in self._tree.controls if (at := control.get("position")))

    def _things_of(self, shape: Node) -> Iterator[Floats]:
        """Yield the points of each piece of a shape in its own frame, or nothing if it is broken."""
        geometry = read_geometry(shape, self._folder)
        dimensions = {name: shape.get(name) for name in _DIMENSIONS if name in shape.model.model_fields}
        if isinstance(geometry, jcol.MeshGeometry):
            if geometry.triangles.max(initial=0) < len(geometry.vertices):
                yield from things_in_mesh(geometry.vertices.astype(np.float64), geometry.triangles.astype(np.intp))
        elif isinstance(geometry, jcol.ConvexGeometry):
            yield geometry.points.astype(np.float64)
        elif isinstance(geometry, jcol.HeightFieldGeometry):
            heights = np.where(geometry.heights < limits.FLOAT32_MAX, geometry.heights, np.nan).astype(np.float64)
            yield height_field_triangles(heights, geometry.cell_size)[0]
        elif dimensions and None not in dimensions.values() and shape.model is not Plane:
            yield primitive_triangles(shape.get("type"), dimensions)[0]


def frame_of(shape: Node, body: Node) -> Frame:
    """Return a shape's frame in the asset's. A position or rotation that is broken counts as none."""
    frame = Frame()
    for node in (body, shape):
        rotation = node.get("rotation")
        frame @= Frame.at(node.get("position") or (0, 0, 0), rotation if rotation and any(rotation) else (0, 0, 0, 1))
    return frame
