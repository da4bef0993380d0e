"""The state of all bodies, one array a property, with a slot for each body."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

import numpy as np

from jolt_assets._base import limits
from jolt_assets_runtime._engine.arrays import make_room
from jolt_assets_runtime._engine.math import Floats, Indices, Mask, gathered, placed_boxes, rotate, to_matrix, transform
from jolt_assets_runtime._engine.shapes.shape import Shape, inverted_inertia
from jolt_assets_runtime._engine.shapes.table import PartTable

SLOT_BITS: Final = 24
SLOT_MASK: Final = (1 << SLOT_BITS) - 1

_FIRST_CAPACITY: Final = 8


class Motion(IntEnum):
    STATIC = 0
    KINEMATIC = 1
    DYNAMIC = 2


# For arrays, which numpy compares with a plain number five times as fast.
STATIC, KINEMATIC, DYNAMIC = map(int, Motion)


class Bodies:
    """The state of all bodies. Slot 0 is no body: it stays at the origin, and stands for the world in constraints."""

    def __init__(self) -> None:
        self.table = PartTable()
        self.shapes: dict[int, Shape] = {}
        """The shape of each body that exists, by slot."""
        self._free: list[int] = []

        size = _FIRST_CAPACITY
        self.handle: Indices = np.zeros(size, np.intp)
        """The slot, below a generation that counts its owners. Negative while the slot is free."""
        self.revision: Indices = np.zeros(size, np.intp)
        """A count that rises when contacts found earlier stop holding for this slot."""

        self.position: Floats = np.zeros((size, 3))
        """The position of the centre of mass."""
        self.rotation: Floats = np.zeros((size, 4))
        self.velocity: Floats = np.zeros((size, 6))
        """The linear velocity, then the angular."""
        self.force: Floats = np.zeros((size, 6))
        """Force, then torque, for the next step."""

        # What `refresh` derives from the pose.
        self.matrix: Floats = np.zeros((size, 3, 3))
        self.origin: Floats = np.zeros((size, 3))
        self.box: Floats = np.zeros((size, 6))
        self.inverse_inertia: Floats = np.zeros((size, 3, 3))

        # These two are zero unless the body is dynamic.
        self.inverse_mass: Floats = np.zeros(size)
        self.local_inverse_inertia: Floats = np.zeros((size, 3, 3))

        self.mass: Floats = np.zeros(size)
        self.center_offset: Floats = np.zeros((size, 3))
        self.local_center: Floats = np.zeros((size, 3))
        """The centre of mass in the shape's frame, with the offset."""
        self.box_center: Floats = np.zeros((size, 3))
        self.box_extent: Floats = np.zeros((size, 3))
        self.inner_radius: Floats = np.zeros(size)
        self.first_part: Indices = np.zeros(size, np.intp)
        self.part_count: Indices = np.zeros(size, np.intp)

        self.motion: Indices = np.zeros(size, np.intp)
        self.layer: Indices = np.zeros(size, np.intp)
        self.friction: Floats = np.zeros(size)
        self.restitution: Floats = np.zeros(size)
        self.linear_damping: Floats = np.zeros(size)
        self.angular_damping: Floats = np.zeros(size)
        self.gravity_factor: Floats = np.zeros(size)
        self.character: Mask = np.zeros(size, bool)
        self.sensor: Mask = np.zeros(size, bool)
        self.ccd: Mask = np.zeros(size, bool)
        self.senses_impacts: Mask = np.zeros(size, bool)
        self.least_impact: Floats = np.zeros(size)

        self.active: Mask = np.zeros(size, bool)
        self.allow_sleeping: Mask = np.zeros(size, bool)
        self.sleep_probes: Floats = np.zeros((size, 3, 3))
        """Three points that the sleep test follows, relative to the centre of mass, in the body's frame."""
        self.sleep_centers: Floats = np.zeros((size, 3, 3))
        self.sleep_radii: Floats = np.zeros((size, 3))
        self.sleep_timer: Floats = np.zeros(size)

        self.rotation[0, 3] = 1
        self.matrix[0] = np.eye(3)

    def __len__(self) -> int:
        return len(self.shapes)

    def add(self, shape: Shape, center_offset: Floats) -> int:
        """Take a slot for a static body. The caller goes on to set its pose, motion and options."""
        slot = self._free.pop() if self._free else len(self.shapes) + 1
        if slot == len(self.handle):
            make_room(self, slot + 1)
        self.handle[slot] = (abs(self.handle[slot]) or slot) + (1 << SLOT_BITS)
        self._take_shape(slot, shape, center_offset)
        return slot

    def set_shape(self, slot: int, shape: Shape, mass: float) -> None:
        """Give a body a shape. Its origin stays where it is, so its centre of mass may move."""
        old = self.shapes[slot]
        origin = self.origin[slot].copy()
        self._take_shape(slot, shape, self.center_offset[slot].copy())
        self._release_shape(old)
        self.set_pose(slot, origin, self.rotation[slot].copy())
        self.set_mass(slot, mass)

    def _take_shape(self, slot: int, shape: Shape, center_offset: Floats) -> None:
        self.shapes[slot] = shape
        self.table.acquire(shape)
        self.first_part[slot] = self.table.first_part[shape]
        self.part_count[slot] = len(shape._parts)
        self.mass[slot] = shape.mass
        self.inner_radius[slot] = shape.inner_radius
        self.center_offset[slot] = center_offset
        self.local_center[slot] = shape._mass.center + center_offset
        self.box_center[slot], self.box_extent[slot] = shape._extents
        self.sleep_probes[slot] = shape._sleep_probes

    def _release_shape(self, shape: Shape) -> None:
        if self.table.release(shape):
            for slot, kept in self.shapes.items():
                self.first_part[slot] = self.table.first_part[kept]

    def remove(self, slot: int) -> None:
        self.set_motion(slot, Motion.STATIC)
        self.handle[slot] *= -1
        self.ccd[slot] = self.senses_impacts[slot] = False
        self._free.append(slot)
        self._release_shape(self.shapes.pop(slot))

    def set_pose(self, slot: int, origin: Floats, rotation: Floats) -> None:
        self.set_poses(np.array([slot]), origin[None], rotation[None])

    def set_poses(self, slots: Indices, origins: Floats, rotations: Floats) -> None:
        matrix = to_matrix(rotations)
        self.rotation[slots] = rotations
        self.position[slots] = origins + rotate(matrix, self.local_center.take(slots, axis=0))
        self.revision[slots] += 1
        self._derive(slots, matrix, origins)

    def set_motion(self, slot: int, motion: Motion) -> None:
        self.motion[slot] = motion
        self.revision[slot] += 1
        self.force[slot] = 0
        if motion is Motion.STATIC:
            self.put_to_sleep(slot)
        self.set_mass(slot, float(self.mass[slot]))

    def set_mass(self, slot: int, mass: float) -> None:
        self.mass[slot] = mass
        if self.motion[slot] == DYNAMIC:
            inverse_inertia = _inverse_inertia(self.shapes[slot], self.center_offset[slot], mass)
            self.inverse_mass[slot] = 1 / mass
            self.local_inverse_inertia[slot] = inverse_inertia
        else:
            self.inverse_mass[slot] = self.local_inverse_inertia[slot] = 0
        self.inverse_inertia[slot] = self.matrix[slot].dot(self.local_inverse_inertia[slot]).dot(self.matrix[slot].T)

    def refresh(self, slots: Indices) -> None:
        matrix = to_matrix(gathered(self.rotation, slots))
        origin = gathered(self.position, slots) - rotate(matrix, gathered(self.local_center, slots))
        self._derive(slots, matrix, origin)

    def _derive(self, slots: Indices, matrix: Floats, origin: Floats) -> None:
        self.matrix[slots] = matrix
        self.origin[slots] = origin
        half_turned = np.einsum("nij,njk->nik", matrix, gathered(self.local_inverse_inertia, slots))
        self.inverse_inertia[slots] = np.einsum("nik,nlk->nil", half_turned, matrix)
        self.box[slots] = placed_boxes(
            gathered(self.box_center, slots), gathered(self.box_extent, slots), matrix, origin
        )

    def wake(self, slots: Indices) -> None:
        """Wake those that are not static, and restart their sleep tests."""
        slots = slots[self.motion[slots] != STATIC]
        if not len(slots):
            return
        self.active[slots] = True
        self.sleep_centers[slots] = self.probe_positions(slots)
        self.sleep_radii[slots] = self.sleep_timer[slots] = 0

    def put_to_sleep(self, slots: Indices | int) -> None:
        self.active[slots] = False
        self.velocity[slots] = self.force[slots] = 0

    def probe_positions(self, slots: Indices) -> Floats:
        return transform(*(array.take(slots, axis=0) for array in (self.sleep_probes, self.matrix, self.position)))


def _inverse_inertia(shape: Shape, center_offset: Floats, mass: float) -> Floats:
    is_offset = np.count_nonzero(center_offset)
    properties = (shape._mass.with_center_offset(center_offset) if is_offset else shape._mass).with_mass(mass)
    if properties.gets_false_inertia:
        return np.eye(3) / (0.4 * mass)
    return inverted_inertia(properties.inertia) if is_offset else shape._inverse_inertia * (shape.mass / mass)


SPEED_LIMITS: Final = np.array([limits.MAX_LINEAR_SPEED, limits.MAX_ANGULAR_SPEED])
