"""Building the shapes of a mesh once, however many objects use it."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from jolt_assets._convert.colliders.builder import local_colliders
from jolt_assets._convert.colliders.collider import Collider, Orientation, Task
from jolt_assets._convert.colliders.empties import drawn_points
from jolt_assets._convert.log import Entry, Log
from jolt_assets._convert.objects.parts import Part
from jolt_assets._convert.options import Options
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._geometry.winding.rooms import Furniture, things_in_mesh
from jolt_assets._scene.scene import Surface

# Files hold transforms in float32, so turning a copy changes its scale by about this share.
_FLOAT32_NOISE = 1e-6
_BUCKET_DECIMALS = 3
_MOST_VARIANTS = 32  # that are tried, so that copies which all differ do not take quadratic time


@dataclass(frozen=True)
class _Built:
    """The shapes of the first object of its kind, in its frame, and what was reported of it."""

    stretch: Floats
    orientation: Orientation
    colliders: list[Collider]
    entries: list[Entry]
    shells: list[tuple[Floats, bool]]
    """The corners of each shell that faces inward, and whether other objects made it a room."""


class SharedColliders:
    """Builds colliders. Objects with the same mesh, scale and mark share the very same `fields`."""

    def __init__(self, parts: Sequence[Part], options: Options, log: Log) -> None:
        self._furniture = Furniture(lambda: _things(parts))
        self._options = options
        self._log = log
        self._digests: dict[Surface, bytes] = {}
        self._built: defaultdict[object, list[_Built]] = defaultdict(list)

    def colliders_of(self, task: Task) -> list[Collider]:
        """Return an object's shapes; none if it has an error, or nothing to collide with."""
        part = task.part
        stretch = part.frame.axes.T @ part.item.matrix[:3, :3]
        known = self._known(task, stretch)
        if built := next((built for built in known[:_MOST_VARIANTS] if self._serves(built, stretch, part.frame)), None):
            for rule, message, hint in built.entries:
                self._log.report(rule, part.label, message, hint)
        else:
            built = self._build(task, stretch)
            known.append(built)
        origin = Frame() if task.mark.implicit else part.frame
        return [replace(collider, part=part, frame=origin @ collider.frame) for collider in built.colliders]

    def _build(self, task: Task, stretch: Floats) -> _Built:
        frame = task.part.frame
        shells: list[tuple[Floats, bool]] = []

        def is_room(corners: Floats) -> bool:
            is_furnished = self._furniture.is_in(frame.place(corners))
            shells.append((corners, is_furnished))
            return is_furnished

        orientation = Orientation(frame.axes)
        with self._log.recording() as entries:
            colliders = local_colliders(replace(task, is_room=is_room), orientation, self._options, self._log)
        return _Built(stretch, orientation, colliders, entries, shells)

    def _serves(self, built: _Built, stretch: Floats, frame: Frame) -> bool:
        """Return whether a copy with that scale and frame would get the same shapes."""
        is_scaled_alike = np.abs(built.stretch - stretch) <= _FLOAT32_NOISE * np.abs(stretch).max(axis=0)
        return (
            bool(is_scaled_alike.all())
            and built.orientation.is_as_good_as(frame.axes, _FLOAT32_NOISE)
            and all(self._furniture.is_in(frame.place(corners)) == is_room for corners, is_room in built.shells)
        )

    def _known(self, task: Task, stretch: Floats) -> list[_Built]:
        """Return the list of what has been built for much the same task."""
        part = task.part
        surface = task.part.item.surface
        if surface is None or task.mark.implicit or part.is_exported:  # their shapes depend on more than a mesh
            return []
        # By content, since a modifier or a glTF collider gives each copy a surface of its own.
        if surface not in self._digests:
            self._digests[surface] = hashlib.sha256(surface.vertices.tobytes() + surface.triangles.tobytes()).digest()
        scale = (stretch.round(_BUCKET_DECIMALS) + 0.0).tobytes()
        how = replace(task.mark, source=""), task.most_parts, task.mends_flat, part.moves, part.is_explicit
        return self._built[self._digests[surface], len(surface.vertices), scale, how]


def _things(parts: Sequence[Part]) -> Iterator[Floats]:
    """Yield the points of all that can furnish a room. Other props count under --split too, as a floor is at stake."""
    for part in parts:
        if part.control is part:
            yield part.frame.position[None]
        elif part.mark and part.mark.shape != "plane" and not (part.control or part.left_out):
            surface = (part.item.surface or drawn_points(part, part.mark)).transformed(part.item.matrix)
            if part.mark.shape == "mesh" and not part.moves:
                yield from things_in_mesh(surface.vertices, surface.triangles)
            else:
                yield surface.used_points()
