"""An object of a scene, and its place in the asset."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from jolt_assets._convert.objects.marks import Mark, godot_hint, owner_names, without_mark
from jolt_assets._convert.objects.properties import Properties
from jolt_assets._convert.options import Hints, Rank
from jolt_assets._geometry.frames import Frame
from jolt_assets._geometry.vectors import Floats
from jolt_assets._scene.scene import SceneObject
from jolt_assets.models._values import UUID_PATTERN

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.reader import Volume


@dataclass(eq=False)
class Part:
    """An object, and its place in the asset."""

    item: SceneObject
    label: str
    properties: Properties
    hints: Hints
    """Which conventions its name is read by."""
    parent: Part | None = None
    """What it belongs to: the object that an Unreal name points to, else its parent."""
    children: list[Part] = field(default_factory=list)
    mark: Mark | None = None
    """The instruction that makes it a collider, if it is one."""
    control: Part | None = None
    """The control that it is, or moves with."""
    body: Part | None = None
    """The object whose body it is on, which may be itself. None for plain static content."""
    carrier: Part | None = None
    """The body that a joint's end is fixed to, if this is one. None for the world."""
    options: dict[str, Any] = field(default_factory=dict)
    """Body options, if it is a body, in Blender's frame."""
    ignores: dict[str, list[str]] = field(default_factory=dict)
    """The layers of the file's collision filters and those that each ignores, if it is a body with a filter."""
    tuned: set[str] = field(default_factory=set)
    """The names of the properties that it has from the model's `.toml`, and of the body options that it inherits so."""
    left_out: str = ""
    """Why its mesh does not count towards the size of its control."""
    named: dict[str, Part | None] = field(default_factory=dict)
    """The object that each of its properties names, such as `joint_body_a`. None is the world, or an error."""
    extras: dict[str, Any] | None = None
    """The game's own data, for the body, control or joint that it is."""
    shape_extras: dict[str, Any] | None = None
    """The same for its shapes."""
    is_joined: bool = False
    """Whether a joint names it as one of its bodies."""

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.item.matrix)

    @property
    def is_mirrored(self) -> bool:
        """Whether it has a negative scale, which its `frame` takes as one in X."""
        return bool(np.linalg.det(self.item.matrix[:3, :3]) < 0)

    @cached_property
    def size(self) -> float:
        """The diagonal of its mesh's bounds, rounded so that noise does not choose between equals."""
        surface = self.item.surface
        if surface is None or not len(surface.vertices):
            return 0.0
        scale = np.linalg.norm(self.item.matrix[:3, :3], axis=0)
        return round(float(np.linalg.norm(np.ptp(surface.vertices, axis=0) * scale)), 3)

    @property
    def moves(self) -> bool:
        """Whether it belongs to a control, or to a body that is not static."""
        return self.control is not None or (
            self.body is not None and self.body.options.get("motion", "static") != "static"
        )

    @property
    def holder(self) -> Part | None:
        """The control or body that its shapes are on."""
        return self.control or self.body

    @property
    def rides_on(self) -> Part | None:
        """The control that this control is mounted on, if it is on one."""
        return self.parent.control if self.parent else None

    @property
    def is_on_root(self) -> bool:
        """Whether a property mounts this control on the root body, whichever that will be."""
        return self.named.get("parent_body", self) is None

    @property
    def prop(self) -> str:
        """The name that it shares with the other parts of its prop."""
        *_, top = self.lineage()
        # Unreal colliders with one owner belong together, even if the export lacks the owner.
        return without_mark(top.item.name) if top.owner_names else top.label

    @property
    def volume(self) -> Volume | None:
        """The collider or trigger that glTF's physics extensions give it."""
        return self.item.physics.volume if self.item.physics else None

    @cached_property
    def is_exported(self) -> bool:
        """Whether it stands for something in a document, as the objects that `export` writes do."""
        return any(self.uuid(name) for name in ("id", "configuration_id", "end_of"))

    @property
    def is_conveyor(self) -> bool:
        return self.properties.has_any(["conveyor"]) and self.properties.peek("conveyor") is not False

    @property
    def stands_for_scene(self) -> bool:
        """Whether it is a lone empty that holds what is for the whole document."""
        return self.item.surface is None and not self.children and self.properties.has_any(("settings", "layers"))

    @property
    def is_explicit(self) -> bool:
        """Whether the file says what it is in other ways, so that its name means nothing."""
        return self.item.physics is not None or self.is_exported

    @property
    def reads_name(self) -> bool:
        return self.hints != "none" and not self.is_explicit

    @cached_property
    def hint(self) -> str | None:
        """Godot's hint in its name, in lower case, such as "noimp"."""
        found = godot_hint(self.item, self.hints) if self.reads_name else None
        return found[1].lower() if found else None

    @property
    def plain_name(self) -> str:
        """The object's label without its collider mark."""
        return without_mark(self.label, self.hints)

    @property
    def owner_names(self) -> list[str]:
        return owner_names(self.item.name) if self.reads_name else []

    def rank_of(self, option: str) -> Rank:
        """Return who gives this body an option: the model, its `.toml`, or nobody."""
        motion = self.item.physics.motion if self.item.physics else None
        if option not in self.options:
            return Rank.MODEL if option == "mass" and motion and motion.mass else Rank.NOBODY
        return Rank.TUNED_OBJECT if option in self.tuned else Rank.MODEL

    def uuid(self, name: str) -> str | None:
        """Return a property's value if it is a UUID. Anything else is left to be reported as unused."""
        typed = self.properties.peek(name)
        return typed if isinstance(typed, str) and re.fullmatch(UUID_PATTERN, typed) else None

    def rank(self, name: str = "order") -> float:
        """Return its place in its document's list. An object without one comes last."""
        typed = self.properties.take(name) if self.is_exported else None
        return typed if isinstance(typed, int | float) and typed >= 0 else math.inf

    def can_collide(self, mark: Mark | None) -> bool:
        """Return whether it has a mesh, or is a lone, marked empty that stands for a shape."""
        item = self.item
        if item.surface is not None:
            return len(item.surface.vertices) > 0
        if mark is None or item.kind != "empty" or self.children:
            return False
        return item.drawn_as is not None or mark.shape in ("box", "sphere", "plane")

    def members(self) -> list[Part]:
        """Return this control or body, and then the objects below it that are a part of it."""
        members = [self]
        for part in members:
            members.extend(child for child in part.children if child.holder is self)
        return members

    def points(self) -> Floats:
        """Return the vertices of the colliders on this body, in the asset's frame."""
        items = (part.item for part in self.members() if part.mark)
        meshes = (item.surface.transformed(item.matrix) for item in items if item.surface)
        return np.concatenate([np.empty((0, 3)), *(mesh.used_points() for mesh in meshes)])

    def lineage(self) -> Iterator[Part]:
        """Yield this part, and then each that it belongs to, upwards."""
        part: Part | None = self
        while part is not None:
            yield part
            part = part.parent
