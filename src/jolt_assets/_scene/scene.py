"""What every reader returns: named objects, placed in a right-handed Z-up world as Blender has them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from jolt_assets._base import limits
from jolt_assets._base.errors import JoltAssetsError
from jolt_assets._geometry.compaction import used_vertices
from jolt_assets._geometry.vectors import Floats, Indices
from jolt_assets.models._world import DEFAULT_LAYER

if TYPE_CHECKING:
    from jolt_assets._scene.gltf_physics.reader import NodePhysics

EXPORT_AGAIN = "Export the file again."
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""The transform from Blender's axes to glTF's."""


class MeshFileError(JoltAssetsError):
    """A mesh file is damaged, past a limit, or of a kind that we do not read."""

    def __init__(self, message: str, hint: str = EXPORT_AGAIN, line: int | None = None, pointer: str = "") -> None:
        super().__init__("bad-mesh-file", message)
        self.pointer = pointer
        """The place of the fault in a glTF's JSON."""
        self.hint = hint
        self.line = line


@dataclass(frozen=True, eq=False)
class Surface:
    """Vertices (n, 3) and counter-clockwise triangles (m, 3). With no triangles it is a point cloud."""

    vertices: Floats
    triangles: Indices

    def transformed(self, matrix: Floats) -> Surface:
        """Return the surface under a 4 × 4 matrix, still facing the same side of itself if that mirrors it."""
        vertices = self.vertices @ matrix[:3, :3].T + matrix[:3, 3]
        mirrors = np.linalg.det(matrix[:3, :3]) < 0
        return Surface(vertices, self.triangles[:, ::-1] if mirrors else self.triangles)

    def used_points(self) -> Floats:
        """Return the vertices that faces use, or all those of a point cloud."""
        if not len(self.triangles):
            return self.vertices
        return self.vertices[used_vertices(len(self.vertices), self.triangles)]


def joined(surfaces: Iterable[Surface]) -> Surface:
    """Return several surfaces as one."""
    vertices = [np.empty((0, 3))]
    triangles = [np.empty((0, 3), np.int64)]
    offset = 0
    for surface in surfaces:
        vertices.append(surface.vertices)
        triangles.append(surface.triangles + offset)
        offset += len(surface.vertices)
    return Surface(np.concatenate(vertices), np.concatenate(triangles))


@dataclass(frozen=True, kw_only=True)
class RigidBody:
    """Blender's rigid-body settings."""

    shape: str
    """A value of `jolt_shape`, or "compound" for a body made of its children."""
    options: dict[str, Any]
    """Body options, named as in a document."""
    collections: frozenset[int] = frozenset({1})
    """Its collision collections, from 1 to 20. Two bodies collide if they share one."""

    @property
    def layer(self) -> str:
        """The key of the layer that stands for its collections."""
        numbers = "_".join(map(str, sorted(self.collections))) or "none"
        return DEFAULT_LAYER if numbers == "1" else f"collection_{numbers}"


class ConstraintAxis(NamedTuple):
    """What a constraint says of travel along one axis, or of turning about it, in radians.

    As in Blender, travel is that of the second object seen from the first, and a turn is the first's from the second.
    """

    limits: tuple[float, float] | None
    spring: tuple[float, float] | None = None
    """The stiffness and the damping, per unit of travel or turn and of its speed."""
    motor: tuple[float, float] | None = None
    """The speed, and the most force or torque."""


@dataclass(frozen=True, kw_only=True)
class Constraint:
    """Blender's rigid-body constraint, in the frame of the object that has it."""

    type: str
    """Blender's name for it, such as HINGE."""
    ends: tuple[SceneObject | None, SceneObject | None]
    linear: tuple[ConstraintAxis, ...]
    angular: tuple[ConstraintAxis, ...]
    collide: bool


@dataclass(kw_only=True, eq=False)
class SceneObject:
    """One placed object. Names need not be unique."""

    name: str
    kind: str = "mesh"
    """What the object is: mesh, empty, or a word for what else it is, such as camera."""
    parent: SceneObject | None = None
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    """The matrix from the object's frame to the world's."""
    surface: Surface | None = None
    """The object's mesh, in its own frame. Instances share one."""
    properties: dict[str, Any] = field(default_factory=dict)
    mesh_properties: dict[str, Any] = field(default_factory=dict)
    drawn_as: str | None = None
    """How Blender draws an empty, if it is known to be as a "box" or a "sphere"."""
    drawn_half_size: float = 1.0
    is_cutter: bool = False
    """Whether it is only there as the operand of another object's Boolean modifier."""
    rigid_body: RigidBody | None = None
    constraint: Constraint | None = None
    physics: NodePhysics | None = None
    """What glTF's physics extensions say of it."""
    losses: list[str] = field(default_factory=list)
    """The object's physics settings that the reader left out."""
    split_from: SceneObject | None = None
    """The file's object that the reader took it from, if the file does not have it."""

    def ancestors(self) -> Iterator[SceneObject]:
        """Yield the objects above this one, its parent first."""
        above = self.parent
        while above is not None:
            yield above
            above = above.parent


@dataclass(kw_only=True)
class Scene:
    """The content of one file."""

    objects: list[SceneObject]
    metres_per_unit: float = 1.0
    properties: dict[str, Any] = field(default_factory=dict)
    """The custom properties of the scene itself."""
    losses: list[str] = field(default_factory=list)
    """What the file holds that may matter, and that the reader left out."""
    notes: list[str] = field(default_factory=list)
    """Details of its physics that the reader had to interpret."""
    has_lost_names: bool = False
    """Whether a packer has merged its objects, and dropped their names and properties."""


class Allowance:
    """A running total of what a file claims, checked before anything is allocated for it."""

    def __init__(self, what: str, limit: int) -> None:
        self._what = what
        self._limit = limit
        self._claimed = 0

    def claim(self, count: int) -> None:
        self._claimed += count
        if self._claimed > self._limit:
            message = f"the file claims {self._claimed:,} {self._what} or more, and the limit is {self._limit:,}"
            raise MeshFileError(message, "If that is right, export the scene in parts.")


def triangle_allowance() -> Allowance:
    return Allowance("triangles", limits.MAX_SCENE_TRIANGLES)


def vertex_allowance() -> Allowance:
    return Allowance("vertices", limits.MAX_SCENE_VERTICES)


def object_allowance() -> Allowance:
    return Allowance("objects", limits.MAX_SCENE_OBJECTS)


def excerpt(text: str) -> str:
    """Return a file's own text, quoted and cut short for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
