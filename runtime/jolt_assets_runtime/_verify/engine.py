"""The door to the engine: all that trials, scenarios and the report may use of it.

No other module of theirs imports from `_engine` or touches its private attributes. The accessors read its tables
directly, because the checks that a handle makes would cost more than a step does.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from jolt_assets_runtime._engine import arguments
from jolt_assets_runtime._engine.arguments import Vector, as_vector
from jolt_assets_runtime._engine.bodies.body import Body
from jolt_assets_runtime._engine.bodies.table import SLOT_MASK
from jolt_assets_runtime._engine.box_tree import BoxTree
from jolt_assets_runtime._engine.constants import SPECULATIVE_DISTANCE
from jolt_assets_runtime._engine.controls.control import Control
from jolt_assets_runtime._engine.controls.layout import Layout, layout_of
from jolt_assets_runtime._engine.controls.records import with_inline_hulls
from jolt_assets_runtime._engine.controls.table import DEFAULT_HAND_FORCE
from jolt_assets_runtime._engine.conveyors.conveyor import Conveyor
from jolt_assets_runtime._engine.debug import whole_surface
from jolt_assets_runtime._engine.errors import InvalidOperationError
from jolt_assets_runtime._engine.instance import Instance
from jolt_assets_runtime._engine.joints.joint import Joint
from jolt_assets_runtime._engine.math import (
    Floats,
    Indices,
    Mask,
    cross,
    dot,
    length,
    make_boxes,
    multiply,
    perpendicular,
    placed_boxes,
    rotate,
    to_matrix,
    transposed,
    turn_between,
    unit,
)
from jolt_assets_runtime._engine.shapes.cache import ShapeCache
from jolt_assets_runtime._engine.shapes.parts import Round
from jolt_assets_runtime._engine.shapes.rays import entries
from jolt_assets_runtime._engine.shapes.shape import Shape
from jolt_assets_runtime._engine.shapes.triangles import TriangleMesh, height_field_triangles
from jolt_assets_runtime._engine.world import World

__all__ = [
    "DEFAULT_HAND_FORCE",
    "SPECULATIVE_DISTANCE",
    "Body",
    "BodyGroup",
    "BodyState",
    "BoxTree",
    "Contact",
    "Control",
    "ControlState",
    "Conveyor",
    "Floats",
    "Indices",
    "Instance",
    "InvalidOperationError",
    "Joint",
    "JointState",
    "Layout",
    "Mask",
    "Shape",
    "ShapeCache",
    "Touch",
    "TriangleMesh",
    "Vector",
    "World",
    "as_quaternion",
    "as_vector",
    "center_and_extent",
    "contacts_of",
    "cross",
    "dot",
    "extreme_points",
    "height_field_triangles",
    "is_finite",
    "layout_of",
    "length",
    "local_bounds",
    "make_boxes",
    "manifolds_of",
    "multiply",
    "perpendicular",
    "placed_boxes",
    "ray_entries",
    "rotate",
    "surface_mesh",
    "to_matrix",
    "touches_on",
    "transposed",
    "triangle_count",
    "turn_between",
    "unit",
    "use_shape_cache",
    "whole_surface",
    "with_inline_hulls",
]

_WORLD_SLOT = 0


class BodyState:
    """The present state of one body, in the world's frame."""

    def __init__(self, world: World, body: Body) -> None:
        self._table = world._simulation().bodies
        self._slot = body.handle & SLOT_MASK

    @property
    def center(self) -> Floats:
        """The position of its centre of mass."""
        return self._table.position[self._slot, :]

    @property
    def frame(self) -> Floats:
        """Its rotation, as a matrix."""
        return self._table.matrix[self._slot, :]

    @property
    def velocity(self) -> Floats:
        return self._table.velocity[self._slot, :3]

    @property
    def overall_speed(self) -> float:
        """The length of its linear and angular velocity, taken as one vector."""
        return float(length(self._table.velocity[self._slot]))

    @property
    def is_awake(self) -> bool:
        return bool(self._table.active[self._slot])

    @property
    def diameter(self) -> float:
        """The diagonal of its bounding box."""
        return 2 * float(length(self._table.box_extent[self._slot]))

    @property
    def center_offset(self) -> float:
        """The distance by which its centre of mass was moved from that of its shape."""
        return float(length(self._table.center_offset[self._slot]))

    def stop(self) -> None:
        """Take away its linear and angular velocity, without waking it."""
        self._table.velocity[self._slot] = 0


class BodyGroup:
    """The present poses of several bodies, with a row for each. None stands for the world."""

    def __init__(self, world: World, bodies: Iterable[Body | None]) -> None:
        self._table = world._simulation().bodies
        self._slots = np.array([body.handle & SLOT_MASK if body else _WORLD_SLOT for body in bodies])

    @property
    def centers(self) -> Floats:
        """The positions of their centres of mass."""
        return self._table.position.take(self._slots, axis=0)

    @property
    def origins(self) -> Floats:
        return self._table.origin.take(self._slots, axis=0)

    @property
    def frames(self) -> Floats:
        """Their rotations, as matrices."""
        return self._table.matrix.take(self._slots, axis=0)

    @property
    def is_any_awake(self) -> bool:
        return bool(self._table.active.take(self._slots).any())


class ControlState:
    """The present state of one control."""

    def __init__(self, control: Control) -> None:
        self._table = control._table
        self._row = control._row

    @property
    def value(self) -> complex:
        """Its value. The imaginary part is a joystick's second axis."""
        return complex(*self._table.value[self._row].tolist())

    @property
    def event_counts(self) -> tuple[int, int]:
        """The numbers of presses and of releases that it has fired."""
        return int(self._table.press_count[self._row]), int(self._table.release_count[self._row])

    @property
    def hand_speed(self) -> float:
        """The greatest speed of the hand in its present move, in the control's value units a second."""
        return float(self._table.hand_speed[self._row] / self._table.scale[self._row, 0])

    def keep_awake(self, stays_awake: bool) -> None:
        """Set whether its motors keep it awake. In Jolt they do not."""
        self._table.stays_awake[self._row] = stays_awake


class JointState:
    """The present state of one hinge or slider, in radians or metres."""

    def __init__(self, world: World, joint: Joint) -> None:
        self._table = world._simulation().joints
        self._row = joint._row

    @property
    def coordinate(self) -> float:
        """Its angle, within half a turn of 0, or its travel, after the last step."""
        return float(self._table.coordinate[self._row, 0])

    @property
    def motor_impulse(self) -> float:
        """The impulse that its motor or drive gave in the last step."""
        return float(self._table.motor_impulse[self._row, 0])

    def push(self, effort: float, speed: float) -> None:
        """Have a hand move it at a speed, with at most some effort, and keep its bodies awake."""
        self._table.hand_effort[self._row] = effort
        self._table.hand_velocity[self._row, 0] = speed
        self._table.bodies.wake(self._table.ends[self._row])

    def let_go(self) -> None:
        self._table.hand_effort[self._row] = 0
        self._table.motor_impulse[self._row] = 0


class Contact(NamedTuple):
    other: int
    """The handle of the other body."""
    depth: float
    """The overlap in metres, which is negative for a gap."""
    away: Floats
    """The direction that leads away from the other body."""


def contacts_of(world: World, body: Body) -> Iterator[Contact]:
    """Yield the contacts that a moving body had with static ones in the last step."""
    touches = world._touches
    for row in np.flatnonzero(touches.handles[:, 0] == body.handle):
        depth = float(touches.depth[row][touches.used[row]].max())
        yield Contact(int(touches.handles[row, 1]), depth, -touches.normal[row])


class Touch(NamedTuple):
    other: int
    """The handle of the other body."""
    point: Floats
    towards: Floats
    """The direction that leads into the other body."""


def touches_on(world: World, handles: list[int], gap: float) -> Iterator[Touch]:
    """Yield the points at which other solid bodies were within `gap` of some bodies in the last step."""
    touches = world._touches
    is_own = np.isin(touches.handles, handles)
    is_close = (touches.depth > -gap) & touches.used
    is_outer = (is_own[:, 0] != is_own[:, 1]) & ~touches.sensors.any(axis=1)
    for row, point in np.argwhere(is_close & is_outer[:, None]):
        other, sign = (1, 1) if is_own[row, 0] else (0, -1)
        yield Touch(int(touches.handles[row, other]), touches.on_a[row, point], sign * touches.normal[row])


class Manifold(NamedTuple):
    """A patch of contact, seen from one of its two bodies."""

    body: int
    other: int
    """The handle of the other body."""
    depth: float
    """The overlap in metres, which is negative for a gap."""
    away: Floats
    """The direction that leads away from the other body."""
    point: Floats
    """The middle of the patch, in the world's frame."""


def manifolds_of(world: World, handles: Indices) -> Iterator[Manifold]:
    """Yield the contacts that some bodies had in the last step, with each other and with sensors too."""
    touches = world._touches
    for row, side in np.argwhere(np.isin(touches.handles, handles)).tolist():
        used = touches.used[row]
        away = touches.normal[row] if side else -touches.normal[row]
        pair = touches.handles[row].tolist()
        depth = float(touches.depth[row][used].max())
        yield Manifold(pair[side], pair[1 - side], depth, away, touches.on_a[row][used].mean(axis=0))


def is_finite(world: World) -> bool:
    """Return whether every body's position is a finite number."""
    return bool(np.isfinite(world._simulation().bodies.position).all())


def use_shape_cache(world: World, cache: ShapeCache) -> None:
    """Make a world take the shapes of the assets that are added next from this cache."""
    world._shape_cache = cache


def as_quaternion(rotation: arguments.VectorLike) -> Floats:
    """Return the unit quaternion for a quaternion or three Euler angles in degrees."""
    return arguments.rotation(rotation, "rotation")


def local_bounds(shape: Shape) -> tuple[Floats, Floats]:
    """Return the least and the greatest corner of a shape's bounding box."""
    low, high = shape._bounds
    return low, high


def center_and_extent(shape: Shape) -> tuple[Floats, Floats]:
    """Return the centre and the half size of a shape's bounding box."""
    center, extent = shape._extents
    return center, extent


def extreme_points(shape: Shape, direction: Floats) -> Floats:
    """Return points of a shape, among which are all its farthest along a unit direction."""
    points = []
    for part in shape._parts:
        if isinstance(part, Round):
            across = direction - part.frame[2] * (part.frame[2] @ direction)
            rim = unit(across) if length(across) > 1e-6 else np.zeros(3)
            points.append(part.points + part.balls[:, None] * direction + part.discs[:, None] * rim)
        else:
            points.append(part.points if hasattr(part, "points") else part.vertices)
    return np.concatenate(points)


def ray_entries(shape: Shape, start: Floats, motion: Floats) -> list[tuple[float, Floats]]:
    """Return the fraction of the way and the normal for each place where a segment enters a shape."""
    return [hit for part in shape._parts for hit in entries(part, start, motion)]


def surface_mesh(shape: Shape) -> TriangleMesh:
    """Return the surface of a solid, a compound of solids or one mesh, as triangles."""
    part = shape._parts[0]
    return part if isinstance(part, TriangleMesh) else TriangleMesh(*whole_surface(shape))


def triangle_count(shape: Shape) -> int:
    """Return the number of triangles in a shape's meshes and height fields."""
    return sum(len(part.triangles) for part in shape._parts if isinstance(part, TriangleMesh))
